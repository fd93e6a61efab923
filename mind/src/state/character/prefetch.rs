//! Asks the processor for a character's state before it is needed. A cast of more than a few
//! hundred does not stay in the nearest caches.

use crate::state::Character;

/// Bytes in a cache line.
const LINE: usize = 64;

#[inline(always)]
fn fetch<T>(item: &T) {
    #[cfg(all(feature = "prefetch", target_arch = "x86_64"))]
    safe_arch::prefetch_t0(item);
    #[cfg(not(all(feature = "prefetch", target_arch = "x86_64")))]
    let _ = item;
}

/// Fetches about so many lines from the start of a list, with no branch on its length.
#[inline(always)]
fn fetch_lines<T>(list: &[T], lines: usize) {
    let Some(last) = list.len().checked_sub(1) else { return };
    let step = (LINE / size_of::<T>()).max(1);
    for line in 0..lines {
        fetch(&list[(line * step).min(last)]);
    }
}

impl Character {
    /// The first of three steps, each of which follows the pointers that the one before fetched.
    #[inline(always)]
    pub fn fetch_itself(&self) {
        self.fetch_running();
        fetch(&self.values);
        fetch(&self.models);
        fetch(&self.feelings.felt);
        fetch(&self.feelings.mood);
        fetch(&self.facts);
        fetch(&self.goals);
        fetch(&self.goal_events);
        fetch(&self.screened);
    }

    #[inline(always)]
    pub fn fetch_running(&self) {
        fetch(&self.running);
        fetch(&self.issued);
    }

    /// The second step for a character whose directives are about to end.
    #[inline(always)]
    pub fn fetch_directives(&self) {
        for running in &self.running {
            fetch(&running.id);
            fetch(&running.arguments);
        }
    }

    #[inline(always)]
    pub fn fetch_lists(&self) {
        fetch_lines(&self.values, 4);
        self.models.each_warm(|_, model| fetch(model));
        fetch_lines(&self.feelings.felt, 6);
        fetch_lines(&self.kept, 1);
        fetch_lines(&self.fired, 2);
        fetch_lines(&self.facts.relations, 1);
        for goal in self.goals.iter().take(16) {
            fetch(&goal.active);
            fetch(&goal.prospect);
        }
    }

    #[inline(always)]
    pub fn fetch_rows(&self) {
        let relations = self.facts.relations.iter().take(4).map(|(_, rows)| rows);
        for rows in relations {
            fetch_lines(&rows.cells, 2);
        }
        for rows in self.fired.iter().take(4) {
            fetch_lines(&rows.cells, 1);
        }
    }
}
