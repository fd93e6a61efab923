//! Stops whatever runs away, and keeps a crowd from paying for that over and over.
//!
//! Everyone begins a cycle with a small allowance. One who needs more is given it, unless someone of the
//! same persona has lately run away. So that any number of threads agree on that, it first waits for all
//! who come before it.

use std::sync::{Arc, OnceLock};

use pathema_grammar::limits;
use pathema_protocol::Time;

use super::{Context, Problem};

/// How long after its last runaway a persona is trusted again.
const PROBATION: Time = 60_000;
/// How deeply features, likings and half-lives may call one another in a circle that the checker
/// cannot see, such as a `likes` whose condition reads `liking`.
const DEEPEST: u32 = 10_000;

/// A cell for each share of a cycle, which is set when that is over, and the position of one.
pub(crate) struct Share(pub Arc<[OnceLock<()>]>, pub usize);

impl Drop for Share {
    fn drop(&mut self) {
        self.0[self.1].get_or_init(|| ());
    }
}

impl Context<'_> {
    /// Whether it may try more candidates.
    #[inline(always)]
    pub fn has_budget(&mut self) -> bool {
        self.budget >= 0 || self.extend_budget()
    }

    #[cold]
    fn extend_budget(&mut self) -> bool {
        self.is_trusted();
        self.budget >= 0
    }

    /// Whether it may go on to the full limits. If so, it now has them.
    pub fn is_trusted(&mut self) -> bool {
        *self.trust.get_or_insert_with(|| {
            if let Some(Share(shares, own)) = &self.scratch.share {
                shares[..*own].iter().for_each(|share| *share.wait());
            }
            let persona = self.world.entities.get(self.id.slot()).map(|it| it.persona);
            let last = persona.and_then(|it| self.world.runaways().get(&it).copied());
            let patience = PROBATION + self.compiled.play.every;
            let is_trusted = last.is_none_or(|last| self.world.now > last + patience);
            self.budget += i64::from(is_trusted) * limits::MATCHES;
            is_trusted
        })
    }

    pub fn note_runaway(&mut self) {
        self.is_trusted();
        self.unsteady();
        self.world.runaways().insert(self.world.entities[self.id.slot()].persona, self.world.now);
    }

    /// Runs something that may lead back to itself, or branch without end, unless that has happened.
    pub fn guarded<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.budget -= 2;
        if self.depth > DEEPEST {
            self.is_trusted();
            self.budget = -1;
        }
        self.has_budget().then(|| {
            self.depth += 1;
            let result = self.with_stack(run);
            self.depth -= 1;
            result
        })
    }

    /// Reports a search that has run out of candidates to try.
    #[inline(always)]
    pub fn check_budget(&mut self) {
        if !self.has_budget() {
            self.report_search();
        }
    }

    #[cold]
    fn report_search(&mut self) {
        self.note_runaway();
        let message = format!(
            "{} gave up a search: it had tried {} candidates in one cycle, or something depends on itself",
            self.name(),
            if self.is_trusted() { limits::MATCHES } else { limits::MATCHES_AFTER_A_RUNAWAY }
        );
        self.scratch.out.report(self.id, Problem { span: None, is_error: true, message });
    }
}
