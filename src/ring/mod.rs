//! The ring: mind, body and stage, and the messages that go round.
//!
//! In each tick the body plays the script that the mind wrote two ticks before, the stage takes
//! the body's frame, and the mind takes the stage's report. This file does that on one thread, and
//! `live` on three. Both give the same story, unless the mind is late in a live run.

pub(crate) mod live;
mod packet;
mod prompt;
pub(crate) mod remote;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use pathema_mind::Scriptwriter;
use pathema_protocol::{Fault, Frame, Input, Module, Programme, Report, Script, Snapshot, Time};
use pathema_stage::Stage;
use serde::{Deserialize, Serialize};

pub(crate) use prompt::{Prompter, Prompts};

/// How many ticks after a report the mind's answer takes effect.
const DELAY: Time = 2;

pub(crate) type AnyMind = Box<dyn Thinker>;
pub(crate) type AnyBody = Box<dyn Module<Input = Script, Output = Frame>>;

/// A module that is a mind.
pub(crate) trait Thinker: Module<Input = Report, Output = Script> {
    /// Itself, if it is the built-in one, which can be looked into and given another play.
    fn writer(&mut self) -> Option<&mut Scriptwriter> {
        None
    }
}

impl Thinker for remote::RemoteMind {}

impl Thinker for Scriptwriter {
    fn writer(&mut self) -> Option<&mut Scriptwriter> {
        Some(self)
    }
}

/// The three modules, between ticks.
pub(crate) struct Ring {
    mind: AnyMind,
    body: AnyBody,
    pub stage: Stage,
    tick: Time,
    /// The time of the next tick.
    pub time: Time,
    /// The scripts that have yet to take effect, oldest first.
    in_flight: VecDeque<Script>,
}

/// The whole state of a ring.
#[derive(Serialize, Deserialize)]
pub(crate) struct Save {
    time: Time,
    modules: [Snapshot; 3],
    in_flight: VecDeque<Script>,
}

/// What the host does beside the stage, in each tick.
pub(crate) trait Stagehand {
    /// Sees a frame before the stage does, and gives the stage the inputs that have arrived by then.
    fn before(&mut self, stage: &mut Stage, frame: &Frame) -> Result<(), Fault>;
    fn after(&mut self, stage: &Stage) -> Result<(), Fault>;
    /// The play has been edited, and the stage has opened again with this programme.
    fn restage(&mut self, _programme: &Programme) -> Result<(), Fault> {
        Ok(())
    }
    fn finish(self, stage: &Stage) -> Result<(), Fault>;
}

/// Inputs that are to arrive at set times, soonest first.
pub(crate) struct Agenda(VecDeque<(Time, Input)>);

impl Agenda {
    pub fn new(mut inputs: Vec<(Time, Input)>) -> Self {
        inputs.sort_by_key(|input| input.0);
        Self(inputs.into())
    }

    pub fn next_time(&self) -> Option<Time> {
        self.0.front().map(|input| input.0)
    }

    /// Takes those that are due by a time.
    pub fn due(&mut self, time: Time) -> impl Iterator<Item = Input> {
        std::iter::from_fn(move || self.0.pop_front_if(|input| input.0 <= time))
            .map(|input| input.1)
    }
}

impl Ring {
    /// Gives each module the programme.
    pub fn open(
        mut mind: AnyMind,
        mut body: AnyBody,
        mut stage: Stage,
        programme: &Programme,
    ) -> Result<Self, Fault> {
        mind.open(programme)?;
        body.open(programme)?;
        stage.open(programme)?;
        let in_flight = (0..DELAY).map(|_| Script::default()).collect();
        Ok(Self { mind, body, stage, tick: programme.tick, time: programme.start, in_flight })
    }

    /// Plays one tick. Gives what the mind wrote in it for the host: the trace, the errors and the curtain.
    pub fn step(&mut self, hand: &mut impl Stagehand) -> Result<Script, Fault> {
        let frame = self.body.step(self.time, self.in_flight.pop_front().unwrap_or_default())?;
        hand.before(&mut self.stage, &frame)?;
        let report = self.stage.step(self.time, frame)?;
        hand.after(&self.stage)?;
        let mut script = self.mind.step(self.time, report)?;
        let story = story_of(&mut script);
        self.in_flight.push_back(script);
        self.time += self.tick;
        Ok(story)
    }

    #[cfg_attr(not(test), expect(dead_code, reason = "no command saves a run yet"))]
    pub fn snapshot(&self) -> Result<Save, Fault> {
        let modules = [self.mind.snapshot()?, self.body.snapshot()?, self.stage.snapshot()?];
        Ok(Save { time: self.time, modules, in_flight: self.in_flight.clone() })
    }

    /// The ring must have opened with the programme of the one that was saved.
    #[cfg_attr(not(test), expect(dead_code, reason = "no command resumes a run yet"))]
    pub fn restore(&mut self, save: Save) -> Result<(), Fault> {
        let [mind, body, stage] = &save.modules;
        self.mind.restore(mind)?;
        self.body.restore(body)?;
        self.stage.restore(stage)?;
        (self.time, self.in_flight) = (save.time, save.in_flight);
        Ok(())
    }
}

/// Takes from a script the parts that are for the host.
fn story_of(script: &mut Script) -> Script {
    Script {
        trace: std::mem::take(&mut script.trace),
        errors: std::mem::take(&mut script.errors),
        curtain: script.curtain,
        ..Script::default()
    }
}
