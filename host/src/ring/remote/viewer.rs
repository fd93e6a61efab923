//! One stage that is outside the host: what it has yet to be shown, and what it has sent.

use std::time::{Duration, Instant};

use pathema_protocol::{Frame, Input, Message, Scene, Wire};
use pathema_stage::View;

use super::source::POLL;
use crate::link::{Cause, Peer};
use crate::process::is_stopped;
use crate::ring::{Ledger, Source};

/// How many inputs one may send in a tick.
const INPUTS: usize = 64;
/// How many sounds, effects and cues are kept for one that is behind.
const PASSING: usize = 256;
/// With this many scenes unwritten, the next would only be stale when it came.
const BACKLOG: usize = 2;

/// A stage that is watching.
pub(super) struct Viewer {
    pub peer: Peer,
    /// What it has sent, for the next tick.
    pub inputs: Vec<Input>,
    /// How many entrances there had been when it was sent its programme.
    told: u64,
    /// The sounds, effects and cues that it has yet to be sent, if a tick has come since its last scene.
    passing: Option<Scene>,
    /// Since when it has had no room for a scene.
    stalled: Option<Instant>,
}

impl Viewer {
    pub fn new(peer: Peer, told: u64) -> Self {
        Self { peer, inputs: Vec::new(), told, passing: None, stalled: None }
    }

    /// Sends another programme. The scenes that follow do not wait for its `ready`.
    pub fn restage(&mut self, ledger: &Ledger) -> Result<(), Cause> {
        let (programme, told) = ledger.stage_programme();
        (self.told, self.passing) = (told, None);
        let is_sent = self.peer.link.offer(Wire::Programme(programme.into()).text());
        is_sent.then_some(()).ok_or("has no room for the programme of the edited play".into())
    }

    /// Keeps a frame's passing things for the next scene.
    pub fn keep(&mut self, frame: &Frame) {
        let Scene { sounds, effects, cues, .. } = self.passing.get_or_insert_default();
        keep_latest(sounds, &frame.sounds);
        keep_latest(effects, &frame.effects);
        keep_latest(cues, &frame.cues);
    }

    /// Takes what it has sent. Whatever is over the limit is read too, so that no backlog builds up.
    pub fn listen(&mut self, ledger: &Ledger) -> Result<(), Cause> {
        for count in 0..INPUTS * 4 {
            // More may be on its way, behind a queue that is shorter than the limit.
            let wait = Duration::from_micros(if count == 0 { 0 } else { 100 });
            let Some(inputs) = self.peer.hear_inputs(Instant::now() + wait)? else { break };
            for input in inputs {
                match super::validation::objection(ledger, &input) {
                    Some(why) => self.peer.warn(format!("sent an input that is dropped: {why}")),
                    None if self.inputs.len() < INPUTS => self.inputs.push(input),
                    None => self.peer.warn(format!(
                        "floods the host: inputs beyond {INPUTS} in a tick are dropped"
                    )),
                }
            }
        }
        Ok(())
    }

    /// Whether it can take a scene. One that came by itself may stop reading, as a hidden tab does.
    /// One that was fetched may not for long, and a run that waits for its modules waits for it.
    pub fn has_room(&mut self, ledger: &Ledger, source: &Source) -> Result<bool, Cause> {
        while self.peer.link.backlog() >= BACKLOG {
            let (stalled, patience) = (
                self.stalled.get_or_insert_with(Instant::now).elapsed(),
                source.policy.to_answer(),
            );
            if stalled > patience && !source.is_listening() {
                return Err(format!("has read no scene for {} s", patience.as_secs_f64()));
            } else if source.policy.is_live || source.is_listening() || is_stopped() {
                return Ok(false);
            }
            // It may itself be waiting for room.
            self.listen(ledger)?;
            std::thread::sleep((stalled / 8).clamp(Duration::from_micros(50), POLL / 10));
        }
        self.stalled = None;
        Ok(true)
    }

    /// Sends the present scene, unless it has been sent already.
    pub fn show(&mut self, ledger: &Ledger, view: &View) {
        if let Some(mut scene) = self.passing.take_if(|_| self.peer.is_ready) {
            scene.merge(ledger.scene(self.told, view));
            self.peer.tell(&scene.into());
        }
    }
}

fn keep_latest<T: Clone>(kept: &mut Vec<T>, more: &[T]) {
    kept.extend_from_slice(more);
    kept.drain(..kept.len().saturating_sub(PASSING));
}
