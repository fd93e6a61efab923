//! The show's side of being supervised: its heartbeat, its opening hours, and its leave to go.

use std::io;
use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use pathema_host::{Hours, Opening, RingHandle, STOP, Vitals, detach, is_stopped, locked, remark};
use pathema_protocol::Fault;

use crate::messages::{Ending, Heartbeat, Instructions, MARK, Phase};
use crate::time_zone;

/// The time between beats.
const BEAT: Duration = Duration::from_millis(100);
/// The time between looks at the wall clock, which may be set at any moment.
const WATCH: Duration = Duration::from_secs(1);
/// How long the ring has to stop once the supervisor has let go, and how much longer the disk has.
const GRACES: [Duration; 2] = [Duration::from_secs(4), Duration::from_secs(15)];

/// Looks after a show from within its process.
pub(crate) struct Supervised {
    pub vitals: Arc<Vitals>,
    /// Why the ring was told to stop, if that was done from here.
    dismissal: OnceLock<&'static str>,
    /// The ring, once it is open, and whether it is drawn.
    ring: OnceLock<(RingHandle, bool)>,
    /// The last beat.
    beat: Mutex<Heartbeat>,
}

impl Supervised {
    /// Reads the supervisor's instructions, and begins to beat.
    pub fn start() -> Result<(Arc<Self>, Instructions), Fault> {
        let line = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
        let instructions: Instructions = serde_json::from_str(&line)
            .map_err(|_| Fault::new("a supervised show is started only by `pathema exhibit`"))?;
        let vitals = Arc::<Vitals>::default();
        let _ = vitals.supervision.set(instructions.supervision.clone());
        let (dismissal, ring, beat) = Default::default();
        let supervised = Arc::new(Self { vitals, dismissal, ring, beat });

        let [signalled, beating, following] = [(); 3].map(|()| supervised.clone());
        // Without a handler a signal still ends the show, only with no last save.
        let _ = ctrlc::set_handler(move || signalled.dismiss("it was sent a signal"));
        detach("heartbeat", move || {
            loop {
                beating.send(|beat| beating.refresh(beat));
                sleep(BEAT);
            }
        })?;
        detach("supervisor", move || following.follow_supervisor())?;
        Ok((supervised, instructions))
    }

    /// From here on the beats are of a ring, which has yet to begin.
    pub fn attach(&self, handle: RingHandle, is_drawn: bool) {
        let time = handle.clock.time();
        self.send(|beat| (beat.from, beat.time) = (time, time));
        let _ = self.ring.set((handle, is_drawn));
    }

    /// The ring has stopped, and only the last save is left.
    pub fn note_saving(&self) {
        STOP.store(true, Relaxed);
        // A show that was over between two beats has still been on.
        self.send(|beat| self.refresh(beat));
        self.send(|beat| beat.phase = Phase::Saving);
    }

    /// The last beat.
    pub fn end(&self, ending: Ending) {
        self.send(|beat| {
            self.refresh(beat);
            beat.ending = Some(ending);
        });
    }

    /// Why the ring was stopped, unless it was by the play or by someone at the keys.
    pub fn dismissal(&self) -> Option<&'static str> {
        self.dismissal.get().copied()
    }

    fn dismiss(&self, why: &'static str) {
        if !is_stopped() {
            let _ = self.dismissal.set(why);
        }
        STOP.store(true, Relaxed);
    }

    /// Changes the beat, and sends it.
    pub fn send(&self, change: impl FnOnce(&mut Heartbeat)) {
        let mut beat = locked(&self.beat);
        change(&mut beat);
        let line = format!("{MARK}{}\n", serde_json::to_string(&*beat).unwrap_or_default());
        // If the supervisor has gone, `follow_supervisor` knows.
        let _ = io::stdout().write_all(line.as_bytes());
    }

    /// Brings a beat up to date.
    fn refresh(&self, beat: &mut Heartbeat) {
        if self.vitals.is_restart_asked.load(Relaxed) {
            self.dismiss("the operator asked");
        }
        let Some((handle, is_drawn)) = self.ring.get() else { return };
        let [mind, body, stage] = handle.clock.pulses();
        // The first picture or two may wait for shaders, which is a slow start and no hang.
        let frames = self.vitals.frames().saturating_sub(2);
        let drawing = if *is_drawn { frames } else { beat.pulses[3] + 1 };
        beat.pulses = [mind, body, stage, drawing];
        beat.time = handle.clock.time();
        beat.cannot_save = self.vitals.saving().error.is_some();
        beat.is_closed = self.vitals.is_dark();
        beat.phase = match beat.phase {
            Phase::Starting if !beat.pulses.contains(&0) => Phase::On,
            Phase::On if is_stopped() => Phase::Closing,
            phase => phase,
        };
    }

    /// Standard input closes when the supervisor wants the show to end, and also however the
    /// supervisor itself ends. No one may then be left to kill a show that has hung.
    fn follow_supervisor(&self) {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        self.dismiss("the exhibit is stopping");
        sleep(GRACES[0]);
        if locked(&self.beat).phase == Phase::Saving {
            sleep(GRACES[1]);
        }
        // A graphics driver that has hung would hang a tidy exit too.
        #[cfg(unix)]
        let _ = nix::sys::signal::raise(nix::sys::signal::SIGKILL);
        std::process::exit(1);
    }

    /// From now on, darkens the show and holds its story whenever the venue is closed.
    pub fn keep_hours(&self, hours: Hours, handle: RingHandle) -> Result<(), Fault> {
        let (vitals, mut was) = (self.vitals.clone(), None::<Opening>);
        let mut look = move || {
            let now = Timestamp::try_from(SystemTime::now()).unwrap_or_default();
            let now = ZonedDateTime::new(now, TimeZone::system());
            let opening = hours.at(&now);
            // Only at a change, so that a pause from the control room is not undone.
            if was.as_ref() != Some(&opening) {
                remark(format!("the venue is {opening} ({})", time_zone::name(&now)));
                vitals.set_dark(!opening.is_open);
                *locked(&vitals.next_change) = opening.until.as_ref().map(ZonedDateTime::timestamp);
                handle.clock.set_paused(!opening.is_open);
                was = Some(opening);
            }
        };
        look();
        detach("hours", move || {
            loop {
                sleep(WATCH);
                look();
            }
        })
    }
}
