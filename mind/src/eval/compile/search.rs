//! Compiled conditions, and how they run: tests that hold or do not, and searches that hold in
//! several ways.

use std::ops::Range;

use pathema_grammar::play::{Comparison, Index, Variable};
use smallvec::SmallVec;

use super::candidates::{each_deed, each_fact, each_known, each_seen};
use super::pattern::Pattern;
use super::sieve::Sieve;
use crate::eval::{Code, Context, EventPattern};
use crate::state::{TOLERANCE, Value};

/// How many of a crowd are tried at random, before they are all gone through.
const DRAWS: usize = 32;

/// Is called with each binding in turn, and says whether to stop at that one.
pub(crate) type Found<'f> = &'f mut dyn FnMut(&mut Context<'_>) -> bool;

/// The operands of an `and`: the tests that it begins with, and then a search, with all that
/// follows that.
#[derive(Default)]
pub(crate) struct Condition {
    pub(super) tests: Vec<Test>,
    pub(super) search: Option<Box<Stage>>,
}

/// A search, and all that follows it.
#[derive(Default)]
pub(super) struct Stage {
    pub search: Search,
    /// Where it leaves its candidate's rank, and for an `or` those of its branch. Only a rule has any.
    pub ranks: Range<usize>,
    /// Whether only its first candidate counts, since all would bind the same.
    pub is_single: bool,
    pub rest: Condition,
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

impl Default for Search {
    fn default() -> Self {
        Self::Either(Vec::new())
    }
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
    /// The one that ranks lowest. The variables are those that the search binds.
    Lowest(Code, Vec<Variable>),
    /// Any. If its only search is a `sees`, it has the sieve and the variable of that.
    Random(Option<(Sieve, usize)>, Vec<Variable>),
}

impl Condition {
    #[inline(always)]
    fn passes_tests(&self, cx: &mut Context<'_>) -> bool {
        for test in &self.tests {
            let holds = match test {
                Test::Own(name, limit) => limit.admits(cx.own_for_limit(*name)),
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
                Some(search) => search.run(cx, &mut found),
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

impl Stage {
    #[inline(never)]
    pub fn run(&self, cx: &mut Context<'_>, found: Found<'_>) -> bool {
        let mut stopped = false;
        let mut go_on = |cx: &mut Context<'_>, rank: Value| {
            if !self.ranks.is_empty() {
                cx.scratch.ranks[self.ranks.start] = rank;
            }
            stopped = self.rest.search(cx, &mut *found);
            stopped | self.is_single
        };
        match &self.search {
            Search::Seen(pattern, filter) => each_seen(cx, pattern, *filter, go_on),
            Search::Known(pattern, areas) => each_known(cx, pattern, *areas, &mut go_on),
            Search::Facts(fact, patterns, filter) => {
                each_fact(cx, *fact, patterns, *filter, |cx, serial, _| go_on(cx, serial))
            }
            Search::Deeds(event) => each_deed(cx, event, &mut go_on),
            Search::Either(branches) => (0..).zip(branches).any(|(rank, branch)| {
                cx.budget -= 1;
                cx.scratch.ranks[self.ranks.clone()].fill(Value::from_bits(0));
                cx.has_budget() && branch.search(cx, |cx| go_on(cx, Value::from_bits(rank)))
            }),
        };
        stopped
    }
}

impl Choice {
    /// Leaves the winner of a search's bindings bound, and says whether there was any.
    #[inline(always)]
    pub fn make(
        &self,
        cx: &mut Context<'_>,
        mut search: impl FnMut(&mut Context<'_>, Found<'_>) -> bool,
    ) -> bool {
        match self {
            Self::First => search(cx, &mut |_| true),
            Self::Lowest(rank, variables) => best(cx, Some(rank), variables, &mut search),
            Self::Random(sieve, variables) => {
                sieve
                    .as_ref()
                    .is_some_and(|(sieve, it)| draw_from_a_crowd(cx, sieve, *it, &mut search))
                    || best(cx, None, variables, &mut search)
            }
        }
    }
}

type Searching<'s> = &'s mut dyn FnMut(&mut Context<'_>, Found<'_>) -> bool;

/// Tries a few at random, one at a time, which is as fair as going through them all.
fn draw_from_a_crowd(
    cx: &mut Context<'_>,
    sieve: &Sieve,
    variable: usize,
    search: Searching<'_>,
) -> bool {
    for _ in 0..DRAWS {
        let Some(position) = sieve.draw(cx) else { break };
        let outer = cx.scratch.drawn.replace((variable, position));
        let is_found = search(cx, &mut |_| true);
        cx.scratch.drawn = outer;
        if is_found {
            return true;
        }
    }
    false
}

fn best(
    cx: &mut Context<'_>,
    rank: Option<&Code>,
    variables: &[Variable],
    search: Searching<'_>,
) -> bool {
    let (mut best, mut count) = (None::<(f64, SmallVec<[Value; 4]>)>, 0.0);
    search(cx, &mut |cx| {
        count += 1.0;
        let score = rank.map_or(0.0, |rank| rank.get(cx).or(f64::INFINITY));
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
    best.inspect(|(_, binding)| cx.rebind(variables, binding)).is_some()
}
