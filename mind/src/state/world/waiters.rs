//! Who has found a seat taken, and is to think again as soon as it is given up.

use std::collections::BTreeMap;

use pathema_protocol::Time;

use crate::state::Id;

/// How often seats may change hands in one instant. Two plans could pass them to and fro for ever.
const MOST_ROUNDS: u32 = 64;

/// By a block of 64 slots and then by character, its cycle and a bit for each seat that it found taken.
/// One that has thought again may no longer care.
pub(crate) type Blocks = BTreeMap<usize, BTreeMap<Id, (u64, u64)>>;

#[derive(Debug, Default)]
pub(crate) struct Waiters {
    pub by_block: Blocks,
    /// Those whose seat has been given up.
    pub due: Vec<(Id, u64)>,
    /// The last instant at which any were taken, and how many times they were.
    pub rounds: (Time, u32),
    /// The block, character and cycle of the latest notes, and their bits. A search makes many in a row.
    pub unfiled: Option<((usize, Id, u64), u64)>,
}

impl Waiters {
    #[inline]
    pub fn note(&mut self, seat: Id, who: Id, cycle: u64) {
        let key = (seat.slot() / 64, who, cycle);
        if self.unfiled.is_some_and(|latest| latest.0 != key) {
            self.file();
        }
        self.unfiled.get_or_insert((key, 0)).1 |= seat.bit();
    }

    pub fn file(&mut self) {
        if let Some(((block, who, cycle), bits)) = self.unfiled.take() {
            let noted = self.by_block.entry(block).or_default().entry(who).or_default();
            *noted = (cycle, if noted.0 == cycle { noted.1 | bits } else { bits });
        }
    }

    /// A seat of something has been given up, or the thing has gone.
    pub fn release(&mut self, seat: Id) {
        self.file();
        if let Some(block) = self.by_block.get_mut(&(seat.slot() / 64)) {
            let waiting = block.extract_if(.., |_, (_, bits)| *bits & seat.bit() != 0);
            self.due.extend(waiting.map(|(who, (cycle, _))| (who, cycle)));
        }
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
