//! Each module's place in the ring: what is done there in a tick, on whichever thread.

use std::collections::VecDeque;
use std::sync::Arc;

use pathema_protocol::{Fault, Frame, Input, Module, Report, Script, Time};
use pathema_stage::Stage;

use super::checkpoint::Checkpoint;
use super::packet::{Packet, Staging, merged};
use super::{AnyBody, AnyMind, MindObserver, StageObserver};
use crate::play::PlayWithFiles;
use crate::tick::{Edit, Tick, TickTimes, Trigger};

pub(super) struct BodyStation {
    pub body: AnyBody,
    pub staging: Staging,
    pub times: TickTimes,
    /// Whether each tick is to hold its frame.
    pub keeps_frames: bool,
}

pub(super) struct StageStation {
    pub stage: Stage,
    pub staging: Staging,
}

pub(super) struct MindStation {
    pub mind: AnyMind,
    play: PlayWithFiles,
    pub staging: Staging,
    /// The time of its last step.
    pub time: Time,
    /// Whether the play has come to its end.
    pub is_over: bool,
}

impl BodyStation {
    /// How many of some scripts take effect in the next tick, unless the last of those is yet to come.
    pub fn due(&self, scripts: &VecDeque<Packet<Script>>) -> Option<usize> {
        let awaited = self.times.played[0];
        if self.times.heard >= awaited {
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
        let time = self.times.time;
        let mut tick = Tick { scripts: 0, ..Tick::plain(time) };
        let mut script = Script::default();
        if let Some(packet) = scripts.reduce(|earlier, later| merged(Some(earlier), later)) {
            if !Arc::ptr_eq(&self.staging, &packet.staging) {
                self.body.open(&packet.staging)?;
                self.staging = packet.staging;
            }
            self.times.heard = Some(packet.message.time);
            (script, tick.scripts) = (packet.message, packet.count);
        }
        let frame = match recorded {
            Some(frame) => Frame { time, ..frame },
            None => self.body.step(time, script)?,
        };
        tick.frame = self.keeps_frames.then(|| frame.clone());
        self.times.played = [self.times.played[1], Some(time)];
        self.times.time += self.staging.tick;
        Ok(Packet { ticks: vec![tick], ..Packet::new(frame, &self.staging) })
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        Checkpoint::new(self.body.save(), &self.staging, self.times)
    }
}

impl StageStation {
    /// Shows a frame. Inputs that were recorded are taken in place of the observer's.
    pub fn show(
        &mut self,
        Packet { message: frame, staging, mut ticks, .. }: Packet<Frame>,
        stage_observer: &mut impl StageObserver,
        recorded: Option<Vec<Input>>,
    ) -> Result<Packet<Report>, Fault> {
        if !Arc::ptr_eq(&self.staging, &staging) {
            self.stage.reopen(&staging)?;
            stage_observer.restage(&staging);
            self.staging = staging;
        }
        let arrived = stage_observer.before(&frame);
        let inputs = recorded.unwrap_or(arrived);
        inputs.iter().for_each(|input| self.stage.input(input.clone()));
        if let Some((last, missed)) = ticks.split_last_mut() {
            last.inputs = inputs;
            missed.iter_mut().for_each(|tick| tick.stage_is_behind = true);
        }
        let report = self.stage.step(frame.time, frame)?;
        stage_observer.after(&self.stage);
        Ok(Packet { ticks, ..Packet::new(report, &self.staging) })
    }

    pub fn checkpoint(&self, checkpoint: &mut Checkpoint) {
        checkpoint.stage = Some(self.stage.snapshot());
    }
}

impl MindStation {
    pub fn new(mind: AnyMind, play: PlayWithFiles, staging: Staging, time: Time) -> Self {
        Self { mind, play, staging, time, is_over: false }
    }

    /// Answers a report. A script that was recorded is taken in place of the mind's.
    pub fn think(
        &mut self,
        Packet { message: mut report, staging, mut ticks, .. }: Packet<Report>,
        recorded: Option<Script>,
        observer: &mut impl MindObserver,
    ) -> Result<Packet<Script>, Fault> {
        // The news of a body that has since opened again is of a set that is gone.
        if !Arc::ptr_eq(&self.staging, &staging) {
            report.news.clear();
        }
        ticks.iter_mut().rev().skip(1).for_each(|tick| tick.mind_is_behind = true);
        self.time = report.time;
        let script = match recorded {
            Some(script) => script,
            None => self.mind.step(self.time, report)?,
        };
        Ok(self.send(script, Trigger::Ticks(&ticks), observer))
    }

    /// Goes on with another play. Gives what had to be dropped, in words, beside the script.
    pub fn edit(
        &mut self,
        edit: &Edit,
        observer: &mut impl MindObserver,
    ) -> Result<(Packet<Script>, Vec<String>), Fault> {
        let why = || Fault::new("only the built-in mind can take up another play");
        let built_in = self.mind.built_in().ok_or_else(why)?;
        let dropped = built_in.reload(&edit.play);
        if let Some(restart) = edit.restart {
            built_in.restart(restart.start, restart.remembers);
        }
        if edit.restages {
            self.staging = built_in.restage().into();
        }
        self.play = edit.play.clone();
        // It thinks at once, so that an edit shows even while the clock is paused.
        let script = built_in.write(self.time, Report { time: self.time, ..Report::default() });
        Ok((self.send(script, Trigger::Edit(edit), observer), dropped))
    }

    fn send(
        &mut self,
        script: Script,
        trigger: Trigger<'_>,
        observer: &mut impl MindObserver,
    ) -> Packet<Script> {
        // A live body is a tick or two past the play's end before it hears of it. That is not story.
        if !self.is_over {
            observer.note(trigger, &script);
        }
        self.is_over |= script.curtain;
        let script = Script { trace: Vec::new(), errors: Vec::new(), ..script };
        Packet::new(script, &self.staging)
    }

    pub fn checkpoint(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.mind = Some((self.mind.save(), self.play.clone(), self.staging.clone()));
    }
}
