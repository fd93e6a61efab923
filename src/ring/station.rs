//! Each module's place in the ring: what is done there in a tick, on whichever thread.

use std::collections::VecDeque;
use std::sync::Arc;

use pathema_protocol::{Fault, Frame, Input, Module, Report, Script, Time};
use pathema_stage::Stage;

use super::cut::Cut;
use super::packet::{Packet, Staging, merged};
use super::{AnyBody, AnyMind, Beat, Cause, Chronicler, Edit, Stagehand, Tempo};
use crate::Play;

pub(super) struct BodyStation {
    body: AnyBody,
    pub staging: Staging,
    pub tempo: Tempo,
    /// Whether each beat is to hold its frame.
    pub keeps_frames: bool,
}

pub(super) struct StageStation {
    pub stage: Stage,
    pub staging: Staging,
}

pub(super) struct MindStation {
    pub mind: AnyMind,
    play: Play,
    pub staging: Staging,
    /// The time of its last step.
    pub time: Time,
    /// Whether the play has come to its end.
    pub is_over: bool,
}

impl BodyStation {
    pub fn new(body: AnyBody, staging: Staging, tempo: Tempo) -> Self {
        Self { body, staging, tempo, keeps_frames: false }
    }

    /// How many of some scripts take effect in the next tick, unless the last of those is yet to come.
    pub fn due(&self, scripts: &VecDeque<Packet<Script>>) -> Option<usize> {
        let awaited = self.tempo.played[0];
        if self.tempo.heard >= awaited {
            return Some(0);
        }
        scripts.iter().position(|script| Some(script.message.time) >= awaited).map(|at| at + 1)
    }

    /// Plays the next tick. A frame that was recorded is taken in place of the body's.
    pub fn play(
        &mut self,
        scripts: impl Iterator<Item = Packet<Script>>,
        recorded: Option<Frame>,
    ) -> Result<Packet<Frame>, Fault> {
        let time = self.tempo.time;
        let mut beat = Beat { scripts: 0, ..Beat::plain(time) };
        let mut script = Script::default();
        if let Some(packet) = scripts.reduce(|earlier, later| merged(Some(earlier), later)) {
            if !Arc::ptr_eq(&self.staging, &packet.staging) {
                self.body.open(&packet.staging)?;
                self.staging = packet.staging;
            }
            self.tempo.heard = Some(packet.message.time);
            (script, beat.scripts) = (packet.message, packet.count);
        }
        let frame = match recorded {
            Some(frame) => Frame { time, ..frame },
            None => self.body.step(time, script)?,
        };
        beat.frame = self.keeps_frames.then(|| frame.clone());
        self.tempo.played = [self.tempo.played[1], Some(time)];
        self.tempo.time += self.staging.tick;
        Ok(Packet { beats: vec![beat], ..Packet::new(frame, &self.staging) })
    }

    pub fn cut(&mut self) -> Cut {
        Cut::new(self.body.save(), &self.staging, self.tempo)
    }
}

impl StageStation {
    /// Shows a frame. Inputs that were recorded are taken in place of the stagehand's.
    pub fn show(
        &mut self,
        Packet { message: frame, staging, mut beats, .. }: Packet<Frame>,
        hand: &mut impl Stagehand,
        recorded: Option<Vec<Input>>,
    ) -> Result<Packet<Report>, Fault> {
        if !Arc::ptr_eq(&self.staging, &staging) {
            self.stage.reopen(&staging)?;
            hand.restage(&staging);
            self.staging = staging;
        }
        let arrived = hand.before(&frame);
        let inputs = recorded.unwrap_or(arrived);
        inputs.iter().for_each(|input| self.stage.input(input.clone()));
        if let Some((last, missed)) = beats.split_last_mut() {
            last.inputs = inputs;
            missed.iter_mut().for_each(|beat| beat.stage_is_behind = true);
        }
        let report = self.stage.step(frame.time, frame)?;
        hand.after(&self.stage);
        Ok(Packet { beats, ..Packet::new(report, &self.staging) })
    }

    pub fn cut(&self, cut: &mut Cut) {
        cut.stage = Some(self.stage.snapshot());
    }
}

impl MindStation {
    pub fn new(mind: AnyMind, play: Play, staging: Staging, time: Time) -> Self {
        Self { mind, play, staging, time, is_over: false }
    }

    /// Answers a report. A script that was recorded is taken in place of the mind's.
    pub fn think(
        &mut self,
        Packet { message: mut report, staging, mut beats, .. }: Packet<Report>,
        recorded: Option<Script>,
        chronicler: &mut impl Chronicler,
    ) -> Result<Packet<Script>, Fault> {
        // The news of a body that has since opened again is of a set that is gone.
        if !Arc::ptr_eq(&self.staging, &staging) {
            report.news.clear();
        }
        beats.iter_mut().rev().skip(1).for_each(|beat| beat.mind_is_behind = true);
        self.time = report.time;
        let script = match recorded {
            Some(script) => script,
            None => self.mind.step(self.time, report)?,
        };
        Ok(self.send(script, Cause::Beats(&beats), chronicler))
    }

    /// Goes on with another play. Gives what had to be dropped, in words, beside the script.
    pub fn edit(
        &mut self,
        edit: &Edit,
        chronicler: &mut impl Chronicler,
    ) -> Result<(Packet<Script>, Vec<String>), Fault> {
        let why = || Fault::new("only the built-in mind can take up another play");
        let writer = self.mind.writer().ok_or_else(why)?;
        let dropped = writer.reload(edit.play.program.clone(), edit.play.sources.clone())?;
        edit.encore.map_or(Ok(()), |encore| writer.encore(encore.start, encore.remembers))?;
        if edit.restages {
            self.staging = writer.restage().into();
        }
        self.play = edit.play.clone();
        // It thinks at once, so that an edit shows even while the clock is paused.
        let script = writer.write(self.time, Report { time: self.time, ..Report::default() });
        Ok((self.send(script, Cause::Edit(edit), chronicler), dropped))
    }

    fn send(
        &mut self,
        script: Script,
        cause: Cause<'_>,
        chronicler: &mut impl Chronicler,
    ) -> Packet<Script> {
        // A live body is a tick or two past the curtain before it hears of it. That is not story.
        if !self.is_over {
            chronicler.note(cause, &script);
        }
        self.is_over |= script.curtain;
        let script = Script { trace: Vec::new(), errors: Vec::new(), ..script };
        Packet::new(script, &self.staging)
    }

    pub fn cut(&mut self, cut: &mut Cut) {
        cut.mind = Some((self.mind.save(), self.play.clone(), self.staging.clone()));
    }
}
