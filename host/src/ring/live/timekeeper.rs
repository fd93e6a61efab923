//! The body's thread, which is the one that keeps to the wall clock.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use pathema_protocol::{Fault, Frame, Script, Time};

use super::POLL;
use crate::process::remark;
use crate::ring::Clock;
use crate::ring::control::{SaveRequest, Thread};
use crate::ring::packet::{Mail, Outlet, Packet};
use crate::ring::station::BodyStation;
use crate::store::RunInfo;

/// If the body falls further behind than this, as when the machine has slept, the time is let go.
const GREATEST_LAG: Duration = Duration::from_secs(2);
/// The time between looks at a clock that is paused.
const PAUSE: Duration = Duration::from_millis(10);

/// The time over which the pace that is reached is measured.
const LAP: Duration = Duration::from_millis(500);

/// Measures how fast the story goes, while it is meant to go at one pace.
struct Speedometer {
    pace: u32,
    /// When the lap began, by the wall clock and by the story's.
    began: (Instant, Time),
    /// Whether it has said that the pace cannot be kept.
    has_said: bool,
}

impl Speedometer {
    fn new(pace: u32, time: Time) -> Self {
        Self { pace, began: (Instant::now(), time), has_said: false }
    }

    /// Ends a lap, if it is as long as `least`.
    fn read(&mut self, time: Time, least: Duration, clock: &Clock) {
        let elapsed = self.began.0.elapsed();
        if self.pace == 1 || elapsed < least {
            return;
        }
        let speed = Duration::from_millis(time - self.began.1).div_duration_f64(elapsed);
        let reached = (speed < 0.8 * f64::from(self.pace)).then(|| (speed.round() as u32).max(1));
        clock.set_reached(reached);
        self.began = (Instant::now(), time);
        if let Some(reached) = reached.filter(|_| !self.has_said) {
            self.has_said = true;
            remark(format!(
                "note: this machine cannot keep a speed of {}; the same story is told at about {reached}",
                self.pace
            ));
        }
    }
}

pub(super) struct Timekeeper<'a> {
    pub station: &'a mut BodyStation,
    /// The scripts that have come, and have yet to take effect.
    pub arrived: &'a mut VecDeque<Packet<Script>>,
    pub info: &'a RunInfo,
    pub scripts: Receiver<Mail<Script>>,
    pub saves: Receiver<SaveRequest>,
    /// Whoever waits for the checkpoint that is going round, and the scripts that are in flight.
    pub saving: Option<(SaveRequest, Vec<Packet<Script>>)>,
    pub clock: &'a Clock,
}

impl Timekeeper<'_> {
    /// Plays until `end`, or until `stop` is set. The ticks are the same at any pace: only the time
    /// between them differs.
    pub fn run(
        mut self,
        mut outlet: Outlet<Frame>,
        end: Time,
        stop: &AtomicBool,
    ) -> Result<(), Fault> {
        let (mut due, mut late) = (Instant::now(), 0);
        let mut meter = Speedometer::new(1, self.station.times.time);
        while self.station.times.time < end && !stop.load(Ordering::Relaxed) {
            self.clock.pulse(Thread::Body);
            self.begin_checkpoint(&mut outlet);
            let (time, pace) = (self.station.times.time, self.clock.pace());
            if !self.clock.allows_tick(self.station.times.last()) {
                outlet.flush();
                self.listen(Instant::now() + PAUSE, stop, |_| false);
                (due, meter.began) = (Instant::now(), (Instant::now(), time));
                continue;
            } else if pace != meter.pace {
                (due, meter) = (Instant::now(), Speedometer::new(pace, time));
                self.clock.set_reached(None);
            }
            meter.read(time, LAP, self.clock);
            let period = Duration::from_millis(self.station.staging.tick) / pace;
            // Even when it is catching up, the body gives the mind half a tick. At speed no one is
            // watching it move, so it waits for as long as the mind takes.
            let deadline = due.max(Instant::now() + period / 2);
            self.listen(deadline, stop, Self::has_script);
            while self.clock.pace() > 1 && !self.has_script() && !stop.load(Ordering::Relaxed) {
                self.listen(Instant::now() + POLL, stop, Self::has_script);
            }
            self.listen(due, stop, |_| false);
            if stop.load(Ordering::Relaxed) {
                break;
            }
            due = if due.elapsed() > GREATEST_LAG { Instant::now() } else { due } + period;

            let ready = self.station.due(self.arrived);
            let scripts = self.arrived.drain(..ready.unwrap_or(self.arrived.len()));
            outlet.send(Mail::Packet(self.station.play(scripts, None)?));
            late += u64::from(ready.is_none());
        }
        meter.read(self.station.times.time, LAP / 5, self.clock);
        if late > 0 {
            remark(format!(
                "note: the mind was late in {late} ticks, so this run may differ from others with its seed"
            ));
        }
        outlet.close();
        // The mind answers the last ticks, and its scripts are a part of the ring's state.
        while let Ok(mail) = self.scripts.recv() {
            self.receive(mail);
        }
        Ok(())
    }

    /// Whether the script for the next tick has come.
    fn has_script(&self) -> bool {
        self.station.due(self.arrived).is_some()
    }

    /// Takes what the mind sends until a deadline, or until there is enough.
    fn listen(&mut self, deadline: Instant, stop: &AtomicBool, is_enough: fn(&Self) -> bool) {
        while !is_enough(self) && !stop.load(Ordering::Relaxed) {
            self.clock.pulse(Thread::Body);
            match self.scripts.recv_deadline(deadline.min(Instant::now() + POLL)) {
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
            Mail::Checkpoint(checkpoint) => {
                if let Some((reply, in_flight)) = self.saving.take() {
                    let _ = reply.send(checkpoint.close(self.info, &in_flight));
                }
            }
        }
    }

    /// Sends a checkpoint round, if someone has asked for a state and none is on its way.
    fn begin_checkpoint(&mut self, outlet: &mut Outlet<Frame>) {
        if self.saving.is_none()
            && let Ok(reply) = self.saves.try_recv()
        {
            self.saving = Some((reply, self.arrived.iter().cloned().collect()));
            outlet.send(Mail::Checkpoint(self.station.checkpoint().into()));
        }
    }
}
