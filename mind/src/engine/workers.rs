//! Shares a cycle out among threads.

use std::sync::{Arc, OnceLock};

use pathema_protocol::Fault;
use rayon::prelude::*;

use super::cycle::{Shared, think_apart};
use crate::eval::{Output, Scratch, Share, stack};
use crate::reason::Agendas;
use crate::state::{Character, Id};

/// A smaller share of a cycle is not worth handing to another thread.
const LEAST_SHARE: usize = 32;
/// Shares for each thread, so that one that is held up does not hold up the cycle.
const SHARES_PER_THREAD: usize = 32;

/// The threads that think.
pub(super) struct Workers {
    pool: rayon::ThreadPool,
    /// The working space of each share.
    rooms: Vec<(Scratch, Agendas)>,
}

impl Workers {
    pub fn new(threads: usize) -> Result<Self, Fault> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(stack::THINKING)
            .build();
        let pool =
            pool.map_err(|why| Fault::new(format!("cannot start {threads} threads: {why}")))?;
        Ok(Self { pool, rooms: Vec::new() })
    }

    /// The same threads, for another play.
    pub fn emptied(self) -> Self {
        Self { rooms: Vec::new(), ..self }
    }

    pub fn is_worth_it(&self, called: &[(Id, bool)]) -> bool {
        called.len() >= 2 * LEAST_SHARE
    }

    /// Has those who are called, in the order of their slots, do all that they can apart.
    pub fn think(
        &mut self,
        shared: Shared<'_>,
        called: &[(Id, bool)],
        mut rest: &mut [Character],
        out: &mut Output,
    ) {
        let size = called
            .len()
            .div_ceil(self.pool.current_num_threads() * SHARES_PER_THREAD)
            .max(LEAST_SHARE);
        let tracing = out.tracing;
        self.rooms.resize_with(self.rooms.len().max(called.len().div_ceil(size)), || {
            (Scratch::new(shared.compiled, tracing), Agendas::default())
        });

        let mut first = 0;
        let mut shares = Vec::new();
        let cells = Arc::<[_]>::from_iter(called.chunks(size).map(|_| OnceLock::new()));
        for (called, scratch) in called.chunks(size).zip(&mut self.rooms) {
            scratch.0.share = Some(Share(cells.clone(), shares.len()));
            let end = called.last().map_or(first, |(id, _)| id.slot() + 1);
            let (characters, later) = rest.split_at_mut(end - first);
            shares.push((called, characters, first, scratch));
            rest = later;
            first = end;
        }
        // They are begun in order, since one may wait for those before it.
        let shares = shares.into_iter().par_bridge();
        self.pool.install(|| {
            shares.for_each(|(called, characters, first, (scratch, agendas))| {
                think_apart(shared, called, characters, first, (scratch, agendas));
                scratch.share = None;
            })
        });
        for (scratch, _) in &mut self.rooms {
            out.append(&mut scratch.out);
        }
    }
}
