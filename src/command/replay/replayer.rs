//! Has a ring do again what a recording says that one did.

use std::path::Path;

use pathema_body::{Company, StandIn};
use pathema_protocol::{Fault, Frame, Script, Time, clock, excerpt};

use crate::Play;
use crate::command::output::remark;
use crate::command::{Failure, has_colour, is_stopped};
use crate::ring::{Absent, AnyBody, AnyMind, Cause, Chronicler, Edit, Ring, Stagehand};
use crate::store::{Casting, Digest, Passage, Recording};

/// A recording, and a ring that is as far on as it has been read.
pub(in crate::command) struct Replayer {
    pub ring: Ring,
    /// The story that a resumed run told before its first tick.
    pub prologue: Script,
    /// Whether the story has come out otherwise than it did.
    pub has_strayed: bool,
    /// Whether all of the recording has been played.
    pub is_at_end: bool,
    recording: Recording,
    digest: Digest,
}

/// Passes each script on, having added it to a digest.
struct Auditor<'a, C>(&'a mut Digest, &'a mut C);

impl<C: Chronicler> Chronicler for Auditor<'_, C> {
    fn note(&mut self, cause: Cause<'_>, script: &Script) {
        self.0.add(script);
        self.1.note(cause, script);
    }
}

impl Replayer {
    /// With `trace`, the mind's scripts carry the story.
    pub fn open(path: &Path, trace: bool, threads: usize) -> Result<Self, Failure> {
        let mut recording = Recording::open(path)?;
        let (play, bill) =
            (Play::from_draft(recording.play.clone(), has_colour())?, recording.bill.clone());
        let mut writer = play.writer(bill.seed, bill.start, trace);
        writer.set_threads(threads)?;
        let programme = writer.programme();
        let mind: AnyMind = match bill.mind {
            Casting::Outside => Box::new(Absent::<Script>::default()),
            _ => Box::new(writer),
        };
        let body: AnyBody = match bill.body {
            Casting::BuiltIn => Box::new(Company::default()),
            Casting::StandIn => Box::new(StandIn::default()),
            Casting::Outside => Box::new(Absent::<Frame>::default()),
        };
        let ring = match recording.state.take() {
            Some(mut state) => {
                std::sync::Arc::make_mut(&mut state.programme).trace = trace;
                Ring::resume(state, &play, None, mind, body, &mut ())?.0
            }
            None => Ring::open(bill, &play, programme, mind, body)?,
        };
        let prologue =
            Script { trace: std::mem::take(&mut recording.prologue), ..Script::default() };
        let digest = Digest::default();
        Ok(Self { ring, prologue, has_strayed: false, is_at_end: false, recording, digest })
    }

    /// Plays the ticks before a time, and calls `after` after each.
    pub fn play(
        &mut self,
        end: Time,
        hand: &mut impl Stagehand,
        chronicler: &mut impl Chronicler,
        mut after: impl FnMut(&Ring) -> Result<(), Fault>,
    ) -> Result<(), Failure> {
        while !is_stopped() && !self.is_at_end {
            let mut auditor = Auditor(&mut self.digest, &mut *chronicler);
            match self.recording.next_passage()? {
                Passage::Beat(beat, _) if beat.time >= end => break,
                Passage::Beat(beat, _) if !self.ring.can_repeat(&beat) => {
                    return Err(self
                        .recording
                        .blame("it does not follow from what is before it")
                        .into());
                }
                Passage::Beat(beat, digest) => {
                    self.ring.repeat(*beat, hand, &mut auditor)?;
                    self.compare(digest);
                    after(&self.ring)?;
                }
                Passage::Edit { play, restages } => {
                    let play = Play::from_draft(play, has_colour())?;
                    self.ring.edit(&Edit { play, restages, encore: None }, &mut auditor)?;
                }
                Passage::End => self.is_at_end = true,
                Passage::CutShort => {
                    let time = clock(self.ring.time());
                    remark(format!(
                        "note: the recording stops at {time}, before its run had ended"
                    ));
                    self.is_at_end = true;
                }
            }
        }
        Ok(())
    }

    /// Says so, once, if the story is not the one that was recorded.
    fn compare(&mut self, recorded: Option<Digest>) {
        if recorded.is_some_and(|recorded| recorded != self.digest) && !self.has_strayed {
            self.has_strayed = true;
            remark(format!(
                "warning: by {} the story differs from the one that was recorded, by Pathema {}\n\
                 help: the recording has been changed, or this release or this machine moves the \
                 actors a little otherwise",
                clock(self.ring.time()),
                excerpt(&self.recording.written_by)
            ));
        }
    }
}
