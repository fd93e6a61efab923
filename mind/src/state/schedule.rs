//! Who is due to think, and who dozes.

use std::collections::{BTreeSet, VecDeque};

use pathema_grammar::play::Index;
use pathema_protocol::Time;

use super::{Id, IdList};

/// Who is due to think.
#[derive(Default)]
pub(crate) struct Schedule {
    /// Every character, in cast order.
    pub cast: IdList,
    /// Those that sense things from afar, and so may keep an event anywhere.
    pub sensers: IdList,
    /// How many directives are running.
    pub running: usize,
    /// Whether everyone is due at once.
    pub is_everyone_due: bool,
    /// In an ensemble, when the next cycle comes at the latest.
    pub latest: Time,
    /// In solo, the characters that are due at once.
    pub woken: Vec<Id>,
    /// In solo, those who have seen an event that they may keep.
    pub alerted: Vec<Id>,
    /// In solo, who thought when, oldest first.
    pub history: VecDeque<(Time, Vec<Id>)>,
    /// In solo, the first event whose witnesses have not been called.
    pub unannounced: u64,
    /// When each directive that was sent again is to end, if the body has not ended it by then.
    pub deadlines: BTreeSet<(Time, u64)>,
    /// Those who are in the middle of making a plan, and when each is to go on.
    pub alarms: BTreeSet<(Time, Id)>,
    /// Whether a door may have been locked since the last cycle.
    pub has_new_locks: bool,
    /// The most characters that think at one instant, and the entity near which they go first.
    pub budget: Option<u32>,
    pub focus: Option<Id>,
    /// Those who are more than so many metres from an entity think once in so long at most.
    pub throttle: Option<(Id, f64, Time)>,
    /// Those who did not fit, in cast order: whether each is sure to think, and when it was called.
    pub put_off: Vec<(Id, bool, Time)>,
    /// Whether an input or a happening has called for the next cycle, so that it may not matter to many.
    pub is_prompted: bool,
}

impl Schedule {
    pub fn enrol(&mut self, id: Id, senses: bool) {
        self.cast.file(id, true);
        self.sensers.file(id, senses);
    }

    pub fn dismiss_all(&mut self, is_gone: impl Fn(Id) -> bool) {
        for list in [&mut self.cast, &mut self.sensers] {
            *list = Vec::from_iter(list.iter().copied().filter(|&id| !is_gone(id))).into();
        }
    }

    pub fn dismiss(&mut self, id: Id) {
        self.cast.file(id, false);
        self.sensers.file(id, false);
    }
}

/// Where dormancy stands.
#[derive(Default)]
pub(crate) struct Dormancy {
    /// The areas that are watched, or hold something that is, in order.
    pub lit: Vec<Index>,
    /// Those who have woken and have yet to think.
    pub roused: Vec<Id>,
    /// The directives that are taken to have begun while no one was watching, until the body is told.
    pub under_way: Vec<u64>,
}
