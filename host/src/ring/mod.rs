//! The ring: mind, body and stage, and the messages that go round.
//!
//! In each tick the body plays the script that the mind wrote two ticks before, the stage takes
//! the body's frame, and the mind takes the stage's report. This file does that on one thread, and
//! `live` on three. Both give the same story, unless the mind is late in a live run. Even then the
//! run's [`Tick`]s say what happened, so that one thread can do the same again.

mod checkpoint;
pub(crate) mod control;
mod hosted;
pub(crate) mod live;
mod observers;
mod packet;
pub(crate) mod remote;
mod station;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use pathema_mind::hosting::MindModule;
use pathema_protocol::{Fault, Frame, Module, Programme, Report, Script, Time};
use pathema_stage::Stage;

use crate::play::PlayWithFiles;
use crate::store::{ModuleKind, RunInfo, State};
use crate::tick::{Edit, Tick, TickTimes};
pub(crate) use control::{Clock, RingHandle, RingInbox};
pub(crate) use hosted::{Absent, AnyBody, AnyMind};
pub(crate) use live::GREATEST_PACE;
pub(crate) use observers::{MindObserver, StageObserver};
use packet::{Packet, merged};
pub(crate) use remote::body::RemoteBody;
pub(crate) use remote::ledger::Ledger;
pub(crate) use remote::mind::RemoteMind;
pub(crate) use remote::source::{LinkPolicy, Source};
pub(crate) use remote::stages::Stages;
pub(crate) use remote::validation::{Validator, check_frame};
use station::{BodyStation, MindStation, StageStation};

/// The three modules, between ticks.
pub(crate) struct Ring {
    info: RunInfo,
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

impl Played {
    pub fn is_faulty(&self) -> bool {
        self.ring.is_err() || self.around.is_err()
    }
}

impl Ring {
    /// Gives each module the programme.
    pub fn open(
        info: RunInfo,
        play: &PlayWithFiles,
        mut programme: Programme,
        mut mind: AnyMind,
        mut body: AnyBody,
    ) -> Result<Self, Fault> {
        programme.locale.clone_from(&info.locale);
        mind.open(&programme)?;
        body.open(&programme)?;
        let times = TickTimes::from(programme.start);
        let mind = MindStation::new(mind, play.clone(), programme.into(), times.time);
        Self::join(info, mind, body, times)
    }

    /// Carries on from a state. With `edit` the mind first takes up another play, and the second
    /// result is what it had to drop.
    pub fn resume(
        mut state: State,
        play: &PlayWithFiles,
        edit: Option<Edit>,
        mut mind: AnyMind,
        mut body: AnyBody,
        observer: &mut impl MindObserver,
    ) -> Result<(Self, Vec<String>), Fault> {
        let (staging, now) = (state.programme.clone(), state.times.last());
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
            (script, dropped) = mind.edit(&edit, observer)?;
            in_flight.push_back(script);
        }
        match &state.body {
            Some(snapshot) => body.resume(&mind.staging, snapshot)?,
            None => body.open(&mind.staging)?,
        }
        let mut ring = Self { in_flight, ..Self::join(state.info, mind, body, state.times)? };
        if let Some(snapshot) = &state.stage {
            ring.stage.stage.restore(snapshot)?;
        }
        Ok((ring, dropped))
    }

    /// Adds a stage to a mind and a body that have opened.
    fn join(
        info: RunInfo,
        mind: MindStation,
        body: AnyBody,
        times: TickTimes,
    ) -> Result<Self, Fault> {
        let (staging, mut stage) = (&mind.staging, Stage::new(info.size));
        stage.open(staging)?;
        Ok(Self {
            body: BodyStation { body, staging: staging.clone(), times, keeps_frames: false },
            stage: StageStation { stage, staging: staging.clone() },
            in_flight: VecDeque::new(),
            unshown: None,
            unheard: None,
            mind,
            info,
        })
    }

    pub fn info(&self) -> &RunInfo {
        &self.info
    }

    /// The time of the next tick.
    pub fn time(&self) -> Time {
        self.body.times.time
    }

    /// The time of the last tick, if there has been one.
    pub fn last_tick(&self) -> Option<Time> {
        self.body.times.played[1]
    }

    /// The programme that the body and the stage opened with.
    pub fn programme(&self) -> &Arc<Programme> {
        &self.stage.staging
    }

    /// The same, for a screen or a mixer that joins the run now.
    pub fn programme_now(&self) -> Programme {
        Programme { start: self.time(), ..Programme::clone(self.programme()) }
    }

    pub fn stage(&self) -> &Stage {
        &self.stage.stage
    }

    /// The mind, if it is the built-in one.
    pub fn built_in(&mut self) -> Option<&mut MindModule> {
        self.mind.mind.built_in()
    }

    /// Whether the play has come to its end.
    pub fn is_over(&self) -> bool {
        self.mind.is_over
    }

    /// Has the camera frame a picture of another size.
    pub fn resize(&mut self, size: (u32, u32)) {
        self.info.size = size;
        self.stage.stage.resize(size);
    }

    /// From now on the ticks hold all that a replay needs.
    pub fn prepare_to_record(&mut self) {
        self.body.keeps_frames = self.info.body == ModuleKind::Outside;
    }

    /// Plays one tick.
    pub fn step(
        &mut self,
        stage_observer: &mut impl StageObserver,
        observer: &mut impl MindObserver,
    ) -> Result<(), Fault> {
        let due = self.body.due(&self.in_flight).unwrap_or(self.in_flight.len());
        let frame = self.body.play(self.in_flight.drain(..due), None)?;
        let report = self.stage.show(frame, stage_observer, None)?;
        self.in_flight.push_back(self.mind.think(report, None, observer)?);
        Ok(())
    }

    /// Whether a tick could have come next.
    pub fn can_repeat(&self, tick: &Tick) -> bool {
        tick.scripts <= self.in_flight.len() && Some(tick.time) > self.last_tick()
    }

    /// Plays such a tick as it once was played.
    pub fn repeat(
        &mut self,
        tick: Tick,
        stage_observer: &mut impl StageObserver,
        observer: &mut impl MindObserver,
    ) -> Result<(), Fault> {
        self.body.times.time = tick.time;
        let frame = self.body.play(self.in_flight.drain(..tick.scripts), tick.frame)?;
        let frame = merged(self.unshown.take(), frame);
        if tick.stage_is_behind {
            self.unshown = Some(frame);
            return Ok(());
        }
        let report = self.stage.show(frame, stage_observer, Some(tick.inputs))?;
        let report = merged(self.unheard.take(), report);
        if tick.mind_is_behind {
            self.unheard = Some(report);
            return Ok(());
        }
        self.in_flight.push_back(self.mind.think(report, tick.script, observer)?);
        Ok(())
    }

    /// Has the mind go on with another play. The body and the stage follow in their turn.
    pub fn edit(&mut self, edit: &Edit, observer: &mut impl MindObserver) -> Result<(), Fault> {
        self.in_flight.push_back(self.mind.edit(edit, observer)?.0);
        Ok(())
    }

    /// Its whole state.
    pub fn save(&mut self) -> Result<State, Fault> {
        let mut checkpoint = self.body.checkpoint();
        self.stage.checkpoint(&mut checkpoint);
        self.mind.checkpoint(&mut checkpoint);
        checkpoint.close(&self.info, &self.in_flight)
    }
}
