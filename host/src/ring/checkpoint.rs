//! Takes the state of a ring without stopping it.
//!
//! A checkpoint sets out from the body between two ticks, and goes round behind the last tick's
//! messages. So each module adds its snapshot having heard all that the others had said when they
//! added theirs. Only scripts can then be in flight: those that reach the body before it does.

use std::sync::Arc;

use pathema_protocol::{Fault, Script, Snapshot};

use super::packet::{Packet, Staging};
use crate::play::PlayWithFiles;
use crate::store::{RunInfo, State};
use crate::tick::TickTimes;

/// A state that is being gathered.
pub(super) struct Checkpoint {
    body: Result<Snapshot, Fault>,
    /// The body's.
    staging: Staging,
    times: TickTimes,
    pub stage: Option<Result<Snapshot, Fault>>,
    /// With the play and the staging that the mind had.
    pub mind: Option<(Result<Snapshot, Fault>, PlayWithFiles, Staging)>,
}

impl Checkpoint {
    pub fn new(body: Result<Snapshot, Fault>, staging: &Staging, times: TickTimes) -> Self {
        Self { body, staging: staging.clone(), times, stage: None, mind: None }
    }

    /// The state, once the checkpoint has come round.
    pub fn close<'a>(
        self,
        info: &RunInfo,
        in_flight: impl IntoIterator<Item = &'a Packet<Script>>,
    ) -> Result<State, Fault> {
        let (mind, play, programme) = self.mind.ok_or(Fault::new("the mind was not saved"))?;
        // If an edit has yet to reach the body and the stage, they were about to open afresh.
        let is_staged = Arc::ptr_eq(&programme, &self.staging);
        let in_flight = in_flight.into_iter().filter(|it| Arc::ptr_eq(&it.staging, &programme));
        Ok(State {
            info: info.clone(),
            play: play.files,
            times: self.times,
            in_flight: in_flight.map(|packet| packet.message.clone()).collect(),
            mind: mind?,
            body: is_staged.then_some(self.body).transpose()?,
            stage: self.stage.filter(|_| is_staged).transpose()?,
            programme,
        })
    }
}
