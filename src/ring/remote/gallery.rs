//! Stages that are outside the host. They are shown scenes and send inputs, and the host's own
//! stage does the rest, so they can come and go.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use pathema_protocol::{Control, Fault, Frame, Input, Message, Programme, Scene, Wire};
use pathema_stage::View;

use super::repertory::Repertory;
use super::source::{GLANCE, GRACE, Source};
use crate::link::{Cause, Peer};

/// How many stages may watch at once. The oldest makes room, as it may be long dead.
const VIEWERS: usize = 8;
/// How many inputs one may send in a tick.
const INPUTS: usize = 64;
/// How many sounds, effects and cues are kept for one that is behind.
const PASSING: usize = 256;

/// Those who watch from outside.
pub(crate) struct Gallery {
    source: Source,
    repertory: Repertory,
    viewers: Vec<Viewer>,
}

struct Viewer {
    peer: Peer,
    /// Those in the cast of its programme, by their places in cast order.
    told: BTreeSet<u64>,
    /// The sounds, effects and cues that it has yet to be sent, if it has missed a scene.
    passing: Option<Scene>,
}

impl Gallery {
    /// Fetches the stage. A live show is held only a moment for one, and not for one that is to connect.
    pub fn open(source: Source, programme: &Programme) -> Result<Self, Fault> {
        let mut gallery =
            Self { source, repertory: Repertory::new(programme), viewers: Vec::new() };
        let until = gallery.source.terms.curtain_call();
        if until.is_some() && gallery.source.is_listening() {
            return Ok(gallery);
        }
        let opened = gallery.source.await_call(until).and_then(|peer| {
            peer.into_iter().try_for_each(|peer| gallery.seat(peer))?;
            let Some(Viewer { peer, .. }) = gallery.viewers.first_mut() else { return Ok(()) };
            let is_over = || {
                gallery.source.terms.is_stopped() || until.is_some_and(|at| Instant::now() >= at)
            };
            while !peer.is_ready && !is_over() {
                peer.hear(Instant::now() + GLANCE)?;
            }
            Ok(())
        });
        if let Err(cause) = opened {
            gallery.source.lose(gallery.viewers.pop().map(|viewer| viewer.peer), &cause)?;
        }
        Ok(gallery)
    }

    fn seat(&mut self, mut peer: Peer) -> Result<(), Cause> {
        let (programme, told) = self.repertory.programme();
        peer.ask(&Wire::Programme(programme.into()), self.source.terms.to_start())?;
        if self.viewers.len() == VIEWERS {
            let cause = format!("has made room for another: {VIEWERS} may watch at once");
            self.source.cut(self.viewers.remove(0).peer, &cause);
        }
        self.viewers.push(Viewer { peer, told, passing: None });
        Ok(())
    }

    /// Takes the frame of a tick, and gives what the stages have sent since the last.
    pub fn follow(&mut self, frame: &Frame) -> Result<Vec<Input>, Fault> {
        self.repertory.follow(frame);
        if self.viewers.is_empty() || self.source.is_listening() {
            let seated =
                self.source.call().and_then(|peer| peer.map_or(Ok(()), |peer| self.seat(peer)));
            seated.or_else(|cause| self.source.lose(None, &cause))?;
        }
        let mut inputs = Vec::new();
        self.attend(|viewer, _, source| {
            viewer.keep(frame);
            inputs.extend(viewer.inputs()?);
            if viewer.peer.is_ready {
                source.welcome();
            }
            Ok(())
        })?;
        Ok(inputs)
    }

    /// Sends the scene to each stage that has taken those before. A run that waits for its
    /// modules waits for a stage that it has fetched, which so sees every scene.
    pub fn show(&mut self, view: &View) -> Result<(), Fault> {
        self.attend(|viewer, repertory, source| {
            if !source.terms.is_live && !source.is_listening() {
                viewer.await_room(source)?;
            }
            if viewer.peer.link.backlog() < 2 {
                viewer.show(repertory, view);
            }
            Ok(())
        })
    }

    /// Sends the last scene, and ends each conversation.
    pub fn finish(mut self, last: &View) {
        for viewer in &mut self.viewers {
            viewer.show(&self.repertory, last);
            if !viewer.peer.is_ready && viewer.peer.silence() > Some(GRACE / 2) {
                self.source.warn(&viewer.peer.why_silent());
            }
            viewer.peer.link.offer(Wire::Control(Control::End).text());
        }
        // A stage may have pictures to save.
        let until = Instant::now() + if self.source.is_listening() { GRACE / 4 } else { GRACE * 2 };
        for viewer in self.viewers.iter_mut().filter(|viewer| viewer.peer.is_ready) {
            viewer.peer.link.close(until.saturating_duration_since(Instant::now()));
        }
    }

    /// Does something for each stage, and lets go of those for which it fails.
    fn attend(
        &mut self,
        mut deed: impl FnMut(&mut Viewer, &Repertory, &mut Source) -> Result<(), Cause>,
    ) -> Result<(), Fault> {
        for mut viewer in std::mem::take(&mut self.viewers) {
            match deed(&mut viewer, &self.repertory, &mut self.source) {
                Ok(()) => {
                    self.source.show_warnings(&mut viewer.peer);
                    self.viewers.push(viewer);
                }
                // A tab that is closed or reloaded ends no run.
                Err(cause) if self.source.is_listening() => {
                    self.source.cut(viewer.peer, &cause);
                    self.source.warn(&format!("{cause}\n  the show goes on; it may reconnect"));
                }
                Err(cause) => self.source.lose(Some(viewer.peer), &cause)?,
            }
        }
        Ok(())
    }
}

impl Viewer {
    /// Keeps a frame's passing things for the next scene.
    fn keep(&mut self, frame: &Frame) {
        let Scene { sounds, effects, cues, .. } = self.passing.get_or_insert_default();
        fn keep_latest<T: Clone>(kept: &mut Vec<T>, more: &[T]) {
            kept.extend_from_slice(more);
            kept.drain(..kept.len().saturating_sub(PASSING));
        }
        keep_latest(sounds, &frame.sounds);
        keep_latest(effects, &frame.effects);
        keep_latest(cues, &frame.cues);
    }

    /// What it has sent. Whatever is over the limit is read too, so that no backlog builds up.
    fn inputs(&mut self) -> Result<Vec<Input>, Cause> {
        let mut inputs = Vec::new();
        for _ in 0..INPUTS * 4 {
            // More may be on its way, behind a queue that is shorter than the limit.
            let wait = Duration::from_micros(if inputs.is_empty() { 0 } else { 200 });
            match self.peer.hear(Instant::now() + wait)? {
                Some(Wire::Input(input)) => inputs.push(input),
                Some(Wire::Report(report)) => inputs.extend(report.inputs),
                Some(Wire::Control(Control::Ready { .. })) => {}
                Some(other) => {
                    self.peer.warn(format!("sent a `{}`, which is not an input", other.kind()))
                }
                None => break,
            }
        }
        if inputs.len() > INPUTS {
            self.peer
                .warn(format!("floods the host: inputs beyond {INPUTS} in a tick are dropped"));
            inputs.truncate(INPUTS);
        }
        Ok(inputs)
    }

    fn await_room(&mut self, source: &Source) -> Result<(), Cause> {
        let began = Instant::now();
        while self.peer.link.backlog() >= 2 && !source.terms.is_stopped() {
            if began.elapsed() > source.terms.to_answer() {
                let seconds = source.terms.to_answer().as_secs_f64();
                return Err(format!("has read no scene for {seconds} s"));
            }
            std::thread::sleep(Duration::from_micros(50).max(began.elapsed() / 8).min(GLANCE));
        }
        Ok(())
    }

    fn show(&mut self, repertory: &Repertory, view: &View) {
        if let Some(mut scene) = self.passing.take_if(|_| self.peer.is_ready) {
            scene.merge(repertory.scene(&self.told, view));
            self.peer.link.offer(Wire::Scene(scene).text());
        }
    }
}
