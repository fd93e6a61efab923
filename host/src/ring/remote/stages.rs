//! Stages that are outside the host. They are shown scenes and send inputs, and the host's own
//! stage does the rest, so they can come and go.

use std::time::Instant;

use pathema_protocol::{Control, Fault, Frame, Input, Programme, Wire};
use pathema_stage::View;

use super::source::{GRACE, POLL};
use super::viewer::Viewer;
use crate::link::{Cause, Peer};
use crate::process::is_stopped;
use crate::ring::{Ledger, Source};

/// How many stages may watch at once. The oldest makes room, as it may be long dead.
const VIEWERS: usize = 8;

/// Those who watch from outside.
pub(crate) struct Stages {
    source: Source,
    ledger: Ledger,
    viewers: Vec<Viewer>,
}

impl Stages {
    /// Fetches the stage. A live show is held only a moment for one, and not for one that is to connect.
    ///
    /// A run that is resumed gives the view that it has come to since it opened with the programme.
    pub fn open(source: Source, programme: &Programme, view: Option<&View>) -> Result<Self, Fault> {
        let mut ledger = Ledger::new(programme);
        if let Some(view) = view {
            ledger.follow(&view.changes_since(programme));
        }
        let mut stages = Self { source, ledger, viewers: Vec::new() };
        let until = stages.source.policy.start_deadline();
        if until.is_some() && stages.source.is_listening() {
            return Ok(stages);
        }
        let opened = stages.source.await_call(until).and_then(|peer| {
            peer.into_iter().try_for_each(|peer| stages.admit(peer))?;
            let Some(Viewer { peer, .. }) = stages.viewers.first_mut() else { return Ok(()) };
            let is_over = || is_stopped() || until.is_some_and(|at| Instant::now() >= at);
            while !peer.is_ready && !is_over() {
                peer.hear(Instant::now() + POLL)?;
            }
            Ok(())
        });
        if let Err(cause) = opened {
            stages.source.lose(stages.viewers.pop().map(|viewer| viewer.peer), &cause)?;
        }
        Ok(stages)
    }

    fn admit(&mut self, mut peer: Peer) -> Result<(), Cause> {
        let (programme, told) = self.ledger.stage_programme();
        peer.ask(&Wire::Programme(programme.into()), self.source.policy.to_start())?;
        if self.viewers.len() == VIEWERS {
            let cause = format!("has made room for another: {VIEWERS} may watch at once");
            self.source.disconnect(self.viewers.remove(0).peer, &cause);
        }
        self.viewers.push(Viewer::new(peer, told));
        Ok(())
    }

    /// Gives each stage the programme of a play that has been edited.
    pub fn restage(&mut self, programme: &Programme) -> Result<(), Fault> {
        self.ledger = Ledger::new(programme);
        self.for_each_viewer(|viewer, ledger, _| viewer.restage(ledger))
    }

    /// Takes the frame of a tick, and gives what the stages have sent since the last.
    pub fn follow(&mut self, frame: &Frame) -> Result<Vec<Input>, Fault> {
        self.ledger.follow(frame);
        if self.viewers.is_empty() || self.source.is_listening() {
            let admitted =
                self.source.call().and_then(|peer| peer.map_or(Ok(()), |peer| self.admit(peer)));
            admitted.or_else(|cause| self.source.lose(None, &cause))?;
        }
        let mut inputs = Vec::new();
        self.for_each_viewer(|viewer, ledger, source| {
            viewer.keep(frame);
            viewer.listen(ledger)?;
            inputs.append(&mut viewer.inputs);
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
        self.for_each_viewer(|viewer, ledger, source| {
            if viewer.has_room(ledger, source)? {
                viewer.show(ledger, view);
            }
            Ok(())
        })
    }

    /// Sends the last scene, and ends each conversation.
    pub fn finish(mut self, last: &View) -> Result<(), Fault> {
        self.for_each_viewer(|viewer, ledger, _| viewer.listen(ledger))?;
        for viewer in &mut self.viewers {
            viewer.show(&self.ledger, last);
            if !viewer.peer.is_ready && viewer.peer.silence() > Some(GRACE / 2) {
                self.source.warn(&viewer.peer.why_silent());
            }
            viewer.peer.tell(&Wire::Control(Control::End));
        }
        // A stage may have pictures to save.
        let until = Instant::now() + if self.source.is_listening() { GRACE / 4 } else { GRACE * 2 };
        for viewer in self.viewers.iter_mut().filter(|viewer| viewer.peer.is_ready) {
            viewer.peer.link.close(until.saturating_duration_since(Instant::now()));
        }
        Ok(())
    }

    /// Does something for each stage, and lets go of those for which it fails.
    fn for_each_viewer(
        &mut self,
        mut action: impl FnMut(&mut Viewer, &Ledger, &mut Source) -> Result<(), Cause>,
    ) -> Result<(), Fault> {
        for mut viewer in std::mem::take(&mut self.viewers) {
            match action(&mut viewer, &self.ledger, &mut self.source) {
                Ok(()) => {
                    self.source.show_warnings(&mut viewer.peer);
                    self.viewers.push(viewer);
                }
                // A tab that is closed or reloaded ends no run.
                Err(cause) if self.source.is_listening() => {
                    self.source.disconnect(viewer.peer, &cause);
                    self.source.warn(&format!("{cause}\n  the show goes on; it may reconnect"));
                }
                Err(cause) => self.source.lose(Some(viewer.peer), &cause)?,
            }
        }
        Ok(())
    }
}
