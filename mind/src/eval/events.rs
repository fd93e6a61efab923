//! The events that a character keeps for one cycle.

use super::Occurrence;
use crate::state::{Id, World};

/// An event that a character keeps for one cycle.
#[derive(Clone, Copy)]
pub(crate) struct KeptEvent {
    pub topic: u32,
    /// Its number in the log. A goal's event is not there.
    pub number: u64,
}

impl KeptEvent {
    #[inline(always)]
    pub fn occurrence(self, world: &World, me: Id) -> Occurrence<'_> {
        match world.log.get(self.number) {
            Some(event) => Occurrence {
                subject: event.subject,
                first: event.first,
                kinds: event.kinds,
                arguments: &event.arguments,
                objects: event.objects as usize,
            },
            None => Occurrence::new(me.into(), world.entities[me.slot()].kinds, &[], 0),
        }
    }
}
