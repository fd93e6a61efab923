//! The body's thread, which is the one that keeps to the wall clock.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use pathema_protocol::{Fault, Frame, Script, Time};

use super::GLANCE;
use crate::ring::packet::{Mail, Outlet, Packet};
use crate::ring::prompt::{Clock, SaveRequest, Thread};
use crate::ring::station::BodyStation;
use crate::store::Bill;

/// If the body falls further behind than this, as when the machine has slept, the time is let go.
const GREATEST_LAG: Duration = Duration::from_secs(2);
/// The time between looks at a clock that is paused.
const PAUSE: Duration = Duration::from_millis(10);

pub(super) struct Timekeeper<'a> {
    station: &'a mut BodyStation,
    /// The scripts that have come, and have yet to take effect.
    arrived: &'a mut VecDeque<Packet<Script>>,
    bill: &'a Bill,
    scripts: Receiver<Mail<Script>>,
    saves: Receiver<SaveRequest>,
    /// Whoever waits for the cut that is going round, and the scripts that it has found in flight.
    saving: Option<(SaveRequest, Vec<Packet<Script>>)>,
    clock: &'a Clock,
}

impl<'a> Timekeeper<'a> {
    pub fn new(
        station: &'a mut BodyStation,
        arrived: &'a mut VecDeque<Packet<Script>>,
        bill: &'a Bill,
        scripts: Receiver<Mail<Script>>,
        saves: Receiver<SaveRequest>,
        clock: &'a Clock,
    ) -> Self {
        Self { station, arrived, bill, scripts, saves, saving: None, clock }
    }

    /// Plays until `end`, or until `stop` is set. Gives the number of ticks in which the mind was late.
    pub fn run(
        mut self,
        mut outlet: Outlet<Frame>,
        end: Time,
        stop: &AtomicBool,
    ) -> Result<u64, Fault> {
        let (mut due, mut late) = (Instant::now(), 0);
        while self.station.tempo.time < end && !stop.load(Ordering::Relaxed) {
            self.clock.pulse(Thread::Body);
            self.begin_cut(&mut outlet);
            if !self.clock.allows_tick(self.station.tempo.last()) {
                outlet.flush();
                self.listen(Instant::now() + PAUSE, stop, |_| false);
                due = Instant::now();
                continue;
            }
            let period = Duration::from_millis(self.station.staging.tick);
            // Even when it is catching up, the body gives the mind half a tick.
            let deadline = due.max(Instant::now() + period / 2);
            self.listen(deadline, stop, |it| it.station.due(it.arrived).is_some());
            self.listen(due, stop, |_| false);
            if stop.load(Ordering::Relaxed) {
                break;
            }
            due = if due.elapsed() > GREATEST_LAG { Instant::now() } else { due } + period;

            let ready = self.station.due(self.arrived);
            let scripts = self.arrived.drain(..ready.unwrap_or(self.arrived.len()));
            outlet.send(Mail::Packet(self.station.play(scripts, None)?));
            // The story does not race on from a mind that cannot keep up with it.
            match ready {
                Some(_) => self.leap(end),
                None => late += 1,
            }
        }
        outlet.close();
        // The mind answers the last ticks, and its scripts are a part of the ring's state.
        while let Ok(mail) = self.scripts.recv() {
            self.receive(mail);
        }
        Ok(late)
    }

    /// Puts off the next tick, as the clock's pace asks. It stops at the run's last, so that none
    /// of the story is left out.
    fn leap(&mut self, end: Time) {
        let (tempo, tick) = (&mut self.station.tempo, self.station.staging.tick);
        let pace = if self.clock.is_paused() { 1 } else { Time::from(self.clock.pace()) };
        let room = end.saturating_sub(tempo.time + 1) / tick;
        tempo.time += tick * pace.saturating_sub(1).min(room);
    }

    /// Takes what the mind sends until a deadline, or until there is enough.
    fn listen(&mut self, deadline: Instant, stop: &AtomicBool, is_enough: fn(&Self) -> bool) {
        while !is_enough(self) && !stop.load(Ordering::Relaxed) {
            self.clock.pulse(Thread::Body);
            match self.scripts.recv_deadline(deadline.min(Instant::now() + GLANCE)) {
                Ok(mail) => self.receive(mail),
                Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => {}
                Err(_) => return,
            }
        }
    }

    fn receive(&mut self, mail: Mail<Script>) {
        match mail {
            Mail::Packet(script) => {
                if let Some((_, in_flight)) = &mut self.saving {
                    in_flight.push(script.clone());
                }
                self.arrived.push_back(script);
            }
            Mail::Cut(cut) => {
                if let Some((reply, in_flight)) = self.saving.take() {
                    let _ = reply.send(cut.close(self.bill, &in_flight));
                }
            }
        }
    }

    /// Sends a cut round, if someone has asked for a state and none is on its way.
    fn begin_cut(&mut self, outlet: &mut Outlet<Frame>) {
        if self.saving.is_none()
            && let Ok(reply) = self.saves.try_recv()
        {
            self.saving = Some((reply, self.arrived.iter().cloned().collect()));
            outlet.send(Mail::Cut(self.station.cut().into()));
        }
    }
}
