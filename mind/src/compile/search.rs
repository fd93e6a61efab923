//! Compiled conditions, and how they run: tests that hold or do not, and searches that hold in
//! several ways.

use pathema_grammar::play::{Comparison, Index, Variable};
use smallvec::SmallVec;

use super::Code;
use super::pattern::{EventPattern, Pattern};
use crate::thought::Thought;
use crate::value::{TOLERANCE, Value};

/// Is called with each binding in turn, and says whether to stop at that one.
pub(crate) type Found<'f> = &'f mut dyn FnMut(&mut Thought<'_>) -> bool;

/// The operands of an `and`: the tests that it begins with, and then a search, with all that
/// follows that.
#[derive(Default)]
pub(crate) struct Condition {
    pub(super) tests: Vec<Test>,
    pub(super) search: Option<Box<(Search, Condition)>>,
}

/// An operand that binds nothing. The commonest forms are told apart, to save a call.
pub(super) enum Test {
    /// Of one's own attribute, need or feature.
    Own(Index, Limit),
    Run(Box<dyn Fn(&mut Thought<'_>) -> bool + Send + Sync>),
}

/// An operand that binds. A sieve is a test of the entity's attribute that follows at once, and is
/// made in the search's own loop.
pub(super) enum Search {
    Seen(Pattern, Option<Sieve>),
    Known(Pattern, bool),
    Facts(Index, Vec<Pattern>, Option<Sieve>),
    Deeds(EventPattern),
    Either(Vec<Condition>),
}

pub(super) type Sieve = (Index, Limit);

/// `<`, `<=`, `>` or `>=` a number.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    number: f64,
    sign: f64,
    /// The excess over the number, in the direction of the sign, must be more than this.
    margin: f64,
}

impl Limit {
    pub fn new(comparison: Comparison, number: f64) -> Option<Self> {
        let (sign, margin) = match comparison {
            Comparison::Less => (-1.0, TOLERANCE),
            Comparison::Greater => (1.0, TOLERANCE),
            Comparison::AtMost => (-1.0, (-TOLERANCE).next_down()),
            Comparison::AtLeast => (1.0, (-TOLERANCE).next_down()),
            Comparison::Equal | Comparison::Unequal => return None,
        };
        Some(Self { number, sign, margin })
    }

    /// Not-a-number is within no limit.
    #[inline(always)]
    pub fn admits(self, number: f64) -> bool {
        (number - self.number) * self.sign > self.margin
    }
}

/// Which of a condition's bindings wins.
pub(crate) enum Choice {
    First,
    /// The one that ranks lowest, or else any. The variables are those that the search binds.
    Best(Option<Code>, Vec<Variable>),
}

impl Condition {
    #[inline(always)]
    fn passes_tests(&self, thought: &mut Thought<'_>) -> bool {
        for test in &self.tests {
            let holds = match test {
                Test::Own(name, limit) => limit.admits(thought.own_number(*name)),
                Test::Run(test) => test(thought),
            };
            if !holds {
                return false;
            }
        }
        true
    }

    /// Tries the bindings in order, and says whether `found` stopped at one. That one stays bound.
    #[inline(always)]
    pub fn search(
        &self,
        thought: &mut Thought<'_>,
        mut found: impl FnMut(&mut Thought<'_>) -> bool,
    ) -> bool {
        self.passes_tests(thought)
            && match &self.search {
                None => found(thought),
                Some(search) => search.0.run(thought, &search.1, &mut found),
            }
    }

    /// Whether it holds. If so, its first binding stays bound.
    #[inline(always)]
    pub fn holds(&self, thought: &mut Thought<'_>) -> bool {
        self.search(thought, |_| true)
    }

    /// The test that it begins with, if that is of one's own name against a number.
    pub fn first_limit(&self) -> Option<(Index, Limit)> {
        if let Some(&Test::Own(name, limit)) = self.tests.first() {
            Some((name, limit))
        } else {
            None
        }
    }
}

impl Search {
    #[inline(never)]
    pub fn run(&self, thought: &mut Thought<'_>, rest: &Condition, found: Found<'_>) -> bool {
        let mut go_on = |thought: &mut Thought<'_>| rest.search(thought, &mut *found);
        match self {
            Self::Seen(pattern, sieve) => {
                thought.each_seen(pattern, *sieve, |thought, _| go_on(thought))
            }
            Self::Known(pattern, areas) => thought.each_known(pattern, *areas, &mut go_on),
            Self::Facts(fact, patterns, sieve) => {
                thought.each_fact(*fact, patterns, *sieve, |thought, _| go_on(thought))
            }
            Self::Deeds(event) => thought.each_deed(event, &mut go_on),
            Self::Either(branches) => thought.each_branch(branches, &mut go_on),
        }
    }
}

impl Choice {
    /// Leaves the winner of a search's bindings bound, and says whether there was any.
    #[inline(always)]
    pub fn make(
        &self,
        thought: &mut Thought<'_>,
        search: impl FnOnce(&mut Thought<'_>, Found<'_>) -> bool,
    ) -> bool {
        let (mut best, mut count) = (None::<(f64, SmallVec<[Value; 4]>)>, 0.0);
        let stopped = search(thought, &mut |thought| {
            let Self::Best(rank, variables) = self else { return true };
            count += 1.0;
            let score = rank.as_ref().map_or(0.0, |rank| rank.get(thought).or(f64::INFINITY));
            let wins = match (&best, rank) {
                (None, _) => true,
                (Some((least, _)), Some(_)) => score < least - TOLERANCE,
                (Some(_), None) => thought.draw() * count < 1.0,
            };
            if wins {
                best = Some((score, thought.binding(variables)));
            }
            false
        });
        let (Self::Best(_, variables), Some((_, binding))) = (self, &best) else { return stopped };
        thought.rebind(variables, binding);
        true
    }
}
