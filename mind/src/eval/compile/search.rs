//! Compiled conditions, and how they run: tests that hold or do not, and searches that hold in
//! several ways.

use pathema_grammar::play::{Comparison, Index, Variable};
use smallvec::SmallVec;

use super::candidates::{each_branch, each_deed, each_fact, each_known, each_seen};
use super::pattern::Pattern;
use crate::eval::{Code, Context, EventPattern};
use crate::state::{TOLERANCE, Value};

/// Is called with each binding in turn, and says whether to stop at that one.
pub(crate) type Found<'f> = &'f mut dyn FnMut(&mut Context<'_>) -> bool;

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
    Run(Box<dyn Fn(&mut Context<'_>) -> bool + Send + Sync>),
}

/// An operand that binds. A filter is a test of the entity's attribute that follows at once, and
/// is made in the search's own loop.
pub(super) enum Search {
    Seen(Pattern, Option<Filter>),
    Known(Pattern, bool),
    Facts(Index, Vec<Pattern>, Option<Filter>),
    Deeds(EventPattern),
    Either(Vec<Condition>),
}

pub(super) type Filter = (Index, Limit);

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
    fn passes_tests(&self, cx: &mut Context<'_>) -> bool {
        for test in &self.tests {
            let holds = match test {
                Test::Own(name, limit) => limit.admits(cx.own_number(*name)),
                Test::Run(test) => test(cx),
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
        cx: &mut Context<'_>,
        mut found: impl FnMut(&mut Context<'_>) -> bool,
    ) -> bool {
        self.passes_tests(cx)
            && match &self.search {
                None => found(cx),
                Some(search) => search.0.run(cx, &search.1, &mut found),
            }
    }

    /// Whether it holds. If so, its first binding stays bound.
    #[inline(always)]
    pub fn holds(&self, cx: &mut Context<'_>) -> bool {
        self.search(cx, |_| true)
    }

    /// The test that it begins with, if that is of one's own name against a number.
    pub fn first_limit(&self) -> Option<(Index, Limit)> {
        let Some(&Test::Own(name, limit)) = self.tests.first() else { return None };
        Some((name, limit))
    }
}

impl Search {
    #[inline(never)]
    pub fn run(&self, cx: &mut Context<'_>, rest: &Condition, found: Found<'_>) -> bool {
        let mut go_on = |cx: &mut Context<'_>| rest.search(cx, &mut *found);
        match self {
            Self::Seen(pattern, filter) => each_seen(cx, pattern, *filter, |cx, _| go_on(cx)),
            Self::Known(pattern, areas) => each_known(cx, pattern, *areas, &mut go_on),
            Self::Facts(fact, patterns, filter) => {
                each_fact(cx, *fact, patterns, *filter, |cx, _| go_on(cx))
            }
            Self::Deeds(event) => each_deed(cx, event, &mut go_on),
            Self::Either(branches) => each_branch(cx, branches, &mut go_on),
        }
    }
}

impl Choice {
    /// Leaves the winner of a search's bindings bound, and says whether there was any.
    #[inline(always)]
    pub fn make(
        &self,
        cx: &mut Context<'_>,
        search: impl FnOnce(&mut Context<'_>, Found<'_>) -> bool,
    ) -> bool {
        let (mut best, mut count) = (None::<(f64, SmallVec<[Value; 4]>)>, 0.0);
        let stopped = search(cx, &mut |cx| {
            let Self::Best(rank, variables) = self else { return true };
            count += 1.0;
            let score = rank.as_ref().map_or(0.0, |rank| rank.get(cx).or(f64::INFINITY));
            let wins = match (&best, rank) {
                (None, _) => true,
                (Some((least, _)), Some(_)) => score < least - TOLERANCE,
                (Some(_), None) => cx.draw() * count < 1.0,
            };
            if wins {
                best = Some((score, cx.binding(variables)));
            }
            false
        });
        let (Self::Best(_, variables), Some((_, binding))) = (self, &best) else { return stopped };
        cx.rebind(variables, binding);
        true
    }
}
