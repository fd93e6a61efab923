//! Who has found a seat taken, and is to think again as soon as it is given up.

use std::collections::BTreeMap;

use pathema_protocol::Time;

use crate::state::Id;

/// How often seats may change hands in one instant. Two plans could pass them to and fro for ever.
const MOST_ROUNDS: u32 = 64;

/// Each character is noted with its own cycle, since one that has thought again may no longer care.
#[derive(Debug, Default)]
pub(crate) struct Waiters {
    pub by_seat: BTreeMap<Id, BTreeMap<Id, u64>>,
    /// Those whose seat has been given up.
    pub due: Vec<(Id, u64)>,
    /// The last instant at which any were taken, and how many times they were.
    pub rounds: (Time, u32),
}

impl Waiters {
    pub fn note(&mut self, seat: Id, who: Id, cycle: u64) {
        self.by_seat.entry(seat).or_default().insert(who, cycle);
    }

    /// A seat of something has been given up, or the thing has gone.
    pub fn release(&mut self, seat: Id) {
        self.due.extend(self.by_seat.remove(&seat).unwrap_or_default());
    }

    pub fn are_due(&self) -> bool {
        !self.due.is_empty()
    }

    pub fn take_due(&mut self, now: Time) -> Vec<(Id, u64)> {
        if self.are_due() {
            self.rounds = (now, if self.rounds.0 == now { self.rounds.1 + 1 } else { 0 });
        }
        let due = std::mem::take(&mut self.due);
        if self.rounds.1 < MOST_ROUNDS { due } else { Vec::new() }
    }
}
