//! The ring: mind, body and stage, and the messages that go round.
//!
//! In each tick the body plays the script that the mind wrote two ticks before, the stage takes
//! the body's frame, and the mind takes the stage's report. This file does that on one thread, and
//! `live` on three. Both give the same story, unless the mind is late in a live run. Even then the
//! run's [`Beat`]s say what happened, so that one thread can do the same again.

mod beat;
mod cut;
mod hands;
pub(crate) mod live;
mod packet;
mod player;
mod prompt;
pub(crate) mod remote;
mod station;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use pathema_mind::Scriptwriter;
use pathema_protocol::{Fault, Frame, Module, Programme, Report, Script, Time};
use pathema_stage::Stage;

use crate::Play;
use crate::store::{Bill, Casting, State};
pub(crate) use beat::{Beat, Cause, Edit, Encore, Tempo};
pub(crate) use hands::{Chronicler, Stagehand};
use packet::{Packet, merged};
pub(crate) use player::{Absent, AnyBody, AnyMind};
pub(crate) use prompt::{Clock, Prompter, Prompts};
use station::{BodyStation, MindStation, StageStation};

/// The three modules, between ticks.
pub(crate) struct Ring {
    bill: Bill,
    mind: MindStation,
    body: BodyStation,
    stage: StageStation,
    /// The scripts that have yet to take effect, oldest first.
    in_flight: VecDeque<Packet<Script>>,
    /// In a replay, the frames that wait for a stage that was behind.
    unshown: Option<Packet<Frame>>,
    /// Likewise, the reports that wait for the mind.
    unheard: Option<Packet<Report>>,
}

/// How a run went.
pub(crate) struct Played {
    /// A fault of a module, after which the ring has no whole state.
    pub ring: Result<(), Fault>,
    /// A fault of a screen, a file or an outside stage, which leaves the ring whole.
    pub around: Result<(), Fault>,
}

impl Default for Played {
    fn default() -> Self {
        Self { ring: Ok(()), around: Ok(()) }
    }
}

impl Played {
    pub fn around(fault: Fault) -> Self {
        Self { ring: Ok(()), around: Err(fault) }
    }

    pub fn is_faulty(&self) -> bool {
        self.ring.is_err() || self.around.is_err()
    }
}

impl Ring {
    /// Gives each module the programme.
    pub fn open(
        bill: Bill,
        play: &Play,
        programme: Programme,
        mut mind: AnyMind,
        mut body: AnyBody,
    ) -> Result<Self, Fault> {
        mind.open(&programme)?;
        body.open(&programme)?;
        let tempo = Tempo::from(programme.start);
        let mind = MindStation::new(mind, play.clone(), programme.into(), tempo.time);
        Self::join(bill, mind, body, tempo)
    }

    /// Carries on from a state. With `edit` the mind first takes up another play, and the second
    /// result is what it had to drop.
    pub fn resume(
        mut state: State,
        play: &Play,
        edit: Option<Edit>,
        mut mind: AnyMind,
        mut body: AnyBody,
        chronicler: &mut impl Chronicler,
    ) -> Result<(Self, Vec<String>), Fault> {
        let (staging, now) = (state.programme.clone(), state.tempo.last());
        mind.resume(&staging, &state.mind)?;
        let mut mind = MindStation::new(mind, play.clone(), staging.clone(), now);
        let mut in_flight = VecDeque::from_iter(
            state.in_flight.drain(..).map(|script| Packet::new(script, &staging)),
        );
        let mut dropped = Vec::new();
        if let Some(edit) = edit {
            if edit.restages {
                in_flight.clear();
                (state.body, state.stage) = (None, None);
            }
            let script;
            (script, dropped) = mind.edit(&edit, chronicler)?;
            in_flight.push_back(script);
        }
        match &state.body {
            Some(snapshot) => body.resume(&mind.staging, snapshot)?,
            None => body.open(&mind.staging)?,
        }
        let mut ring = Self { in_flight, ..Self::join(state.bill, mind, body, state.tempo)? };
        if let Some(snapshot) = &state.stage {
            ring.stage.stage.restore(snapshot)?;
        }
        Ok((ring, dropped))
    }

    /// Adds a stage to a mind and a body that have opened.
    fn join(bill: Bill, mind: MindStation, body: AnyBody, tempo: Tempo) -> Result<Self, Fault> {
        let (staging, mut stage) = (&mind.staging, Stage::new(bill.size));
        stage.open(staging)?;
        Ok(Self {
            body: BodyStation::new(body, staging.clone(), tempo),
            stage: StageStation { stage, staging: staging.clone() },
            in_flight: VecDeque::new(),
            unshown: None,
            unheard: None,
            mind,
            bill,
        })
    }

    pub fn bill(&self) -> &Bill {
        &self.bill
    }

    /// The time of the next tick.
    pub fn time(&self) -> Time {
        self.body.tempo.time
    }

    /// The time of the last tick, if there has been one.
    pub fn last_tick(&self) -> Option<Time> {
        self.body.tempo.played[1]
    }

    /// The programme that the body and the stage opened with.
    pub fn programme(&self) -> &Arc<Programme> {
        &self.stage.staging
    }

    pub fn stage(&self) -> &Stage {
        &self.stage.stage
    }

    /// The mind, if it is the built-in one.
    pub fn writer(&mut self) -> Option<&mut Scriptwriter> {
        self.mind.mind.writer()
    }

    /// Whether the play has come to its end.
    pub fn is_over(&self) -> bool {
        self.mind.is_over
    }

    /// Has the camera frame a picture of another size.
    pub fn resize(&mut self, size: (u32, u32)) {
        self.bill.size = size;
        self.stage.stage.resize(size);
    }

    /// From now on the beats hold all that a replay needs.
    pub fn prepare_to_record(&mut self) {
        self.body.keeps_frames = self.bill.body == Casting::Outside;
    }

    /// Plays one tick.
    pub fn step(
        &mut self,
        hand: &mut impl Stagehand,
        chronicler: &mut impl Chronicler,
    ) -> Result<(), Fault> {
        let due = self.body.due(&self.in_flight).unwrap_or(self.in_flight.len());
        let frame = self.body.play(self.in_flight.drain(..due), None)?;
        let report = self.stage.show(frame, hand, None)?;
        self.in_flight.push_back(self.mind.think(report, None, chronicler)?);
        Ok(())
    }

    /// Whether a beat could have come next.
    pub fn can_repeat(&self, beat: &Beat) -> bool {
        beat.scripts <= self.in_flight.len() && Some(beat.time) > self.last_tick()
    }

    /// Plays such a beat as it once was played.
    pub fn repeat(
        &mut self,
        beat: Beat,
        hand: &mut impl Stagehand,
        chronicler: &mut impl Chronicler,
    ) -> Result<(), Fault> {
        self.body.tempo.time = beat.time;
        let frame = self.body.play(self.in_flight.drain(..beat.scripts), beat.frame)?;
        let frame = merged(self.unshown.take(), frame);
        if beat.stage_is_behind {
            self.unshown = Some(frame);
            return Ok(());
        }
        let report = self.stage.show(frame, hand, Some(beat.inputs))?;
        let report = merged(self.unheard.take(), report);
        if beat.mind_is_behind {
            self.unheard = Some(report);
            return Ok(());
        }
        self.in_flight.push_back(self.mind.think(report, beat.script, chronicler)?);
        Ok(())
    }

    /// Has the mind go on with another play. The body and the stage follow in their turn.
    pub fn edit(&mut self, edit: &Edit, chronicler: &mut impl Chronicler) -> Result<(), Fault> {
        self.in_flight.push_back(self.mind.edit(edit, chronicler)?.0);
        Ok(())
    }

    /// Its whole state.
    pub fn save(&mut self) -> Result<State, Fault> {
        let mut cut = self.body.cut();
        self.stage.cut(&mut cut);
        self.mind.cut(&mut cut);
        cut.close(&self.bill, &self.in_flight)
    }
}
