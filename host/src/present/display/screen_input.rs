//! Passes on what visitors do at the screen, as far as they may do it, and keeps the window fit.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use pathema_protocol::{Fault, Input};
use pathema_stage::{Screen, Touch, View};

use crate::process::STOP;
use crate::settings::Presentation;
use crate::venue::Wiring;
use crate::vitals::{Health, Vitals};

/// The keys that end an exhibit.
const CHORD: [&str; 3] = ["CTRL", "ALT", "Q"];

/// How long they must be held, since an arcade encoder can send all three.
const HOLD: Duration = Duration::from_secs(2);

/// The time between looks at the window.
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// For how many checks an exhibit lets another window have the keyboard.
const UNFOCUSED_CHECKS: u32 = 30;

/// Stands between the screen and the rest of the run.
pub(super) struct ScreenInput {
    /// Takes the moves of the camera.
    touches: Sender<Input>,
    /// Takes the keys and the fingers.
    wiring: Wiring,
    vitals: Arc<Vitals>,
    is_exhibit: bool,
    is_full_screen: bool,
    chord: Chord,
    /// When the window was last looked at.
    checked: Option<Instant>,
    /// For how many checks another window has had the keyboard.
    unfocused: u32,
}

impl ScreenInput {
    pub fn new(
        options: &Presentation,
        touches: Sender<Input>,
        wiring: Wiring,
        vitals: Arc<Vitals>,
    ) -> Self {
        Self {
            touches,
            wiring,
            vitals,
            is_exhibit: options.is_exhibit,
            is_full_screen: options.full_screen,
            chord: Chord::default(),
            checked: None,
            unfocused: 0,
        }
    }

    /// Deals with all that has happened at a screen since its last picture.
    pub fn poll(
        &mut self,
        screen: &mut Screen,
        shown: Option<&View>,
        now: Instant,
    ) -> Result<(), Fault> {
        for touch in screen.listen(shown, |touch| self.wiring.claims(touch))? {
            self.chord.hear(&touch, now);
            self.pass_on(touch);
        }
        // A venue that has made buttons of all three has put them in the public's reach.
        let is_public = |name| self.wiring.claims(&Touch::Key { name, is_down: true });
        if self.chord.is_held(now) && !CHORD.into_iter().all(is_public) {
            STOP.store(true, Ordering::Relaxed);
        }
        if self.checked.is_none_or(|checked| now - checked >= CHECK_EVERY) {
            self.checked = Some(now);
            self.look_at(screen)?;
        }
        Ok(())
    }

    fn pass_on(&self, touch: Touch) {
        let is_escape = matches!(touch, Touch::Key { name: "ESCAPE", is_down: true });
        if !self.is_exhibit && (touch == Touch::Close || is_escape && !self.wiring.claims(&touch)) {
            return STOP.store(true, Ordering::Relaxed);
        }
        match touch {
            Touch::Key { .. } | Touch::Finger { .. } => self.wiring.hear(touch),
            Touch::Ask(Input::Pace { .. }) if self.is_exhibit => {}
            // If the stage is so far behind that this is full, one more move is not missed.
            Touch::Ask(input) => _ = self.touches.try_send(input),
            Touch::Close => {}
        }
    }

    /// Keeps a full screen on its monitor and an exhibit's buttons alive, and says how it is.
    fn look_at(&mut self, screen: &mut Screen) -> Result<(), Fault> {
        if self.is_full_screen {
            screen.keep_monitor()?;
        }
        self.unfocused =
            if self.is_exhibit && !screen.has_keyboard() { self.unfocused + 1 } else { 0 };
        if self.unfocused >= UNFOCUSED_CHECKS {
            screen.take_keyboard()?;
        }
        let health = match self.unfocused > UNFOCUSED_CHECKS + 1 {
            true => {
                Health::Ailing("another window has the keyboard, and will not give it back".into())
            }
            false => Health::Well(screen.describe()),
        };
        self.vitals.report("display", health);
        Ok(())
    }
}

/// When each of the chord's keys went down, if it is down.
#[derive(Default)]
struct Chord([Option<Instant>; CHORD.len()]);

impl Chord {
    fn hear(&mut self, touch: &Touch, now: Instant) {
        if let Touch::Key { name, is_down } = touch
            && let Some(place) = CHORD.iter().position(|key| key == name)
        {
            self.0[place] = is_down.then_some(now);
        }
    }

    /// Whether all have been down for long enough.
    fn is_held(&self, now: Instant) -> bool {
        self.0.iter().all(|since| since.is_some_and(|since| now - since >= HOLD))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chord_counts_only_when_all_of_it_has_been_held_without_a_break() {
        let (start, mut chord) = (Instant::now(), Chord::default());
        let mut after = |seconds, name, is_down| {
            let now = start + Duration::from_secs(seconds);
            chord.hear(&Touch::Key { name, is_down }, now);
            chord.is_held(now)
        };
        assert!(!after(0, "CTRL", true) && !after(0, "ALT", true) && !after(9, "Q", true));
        assert!(!after(10, "Q", false) && !after(10, "Q", true) && !after(11, "A", true));
        assert!(after(12, "A", false));
    }
}
