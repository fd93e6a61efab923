//! Looking into a mind: how a character is, why it does what it does, and why not something else.
//! Looking changes nothing, not even the dice.

mod beliefs;
mod cause_log;
mod conversation;
pub(crate) mod describe;
mod explainer;
mod inactivity;
mod inspection;
mod sample;
mod speech;
pub(crate) mod status;
mod surroundings;
mod why_not;

use pathema_grammar::play::{Call, Expr, Goal, Step};
use pathema_grammar::{Sources, Span};
use pathema_protocol::Time;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::eval::Context;
pub(crate) use cause_log::CauseLog;
pub(crate) use explainer::Explainer;
pub use inspection::Inspection;
pub use sample::{GoalSummary, Sample};
pub use surroundings::Surroundings;

/// One link in a chain of causes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// What is so.
    pub text: String,
    /// The `file:line:column` of the line that has to do with it.
    pub place: Option<String>,
    /// What made it so.
    pub because: Vec<Reason>,
}

/// A directive, a line or a caption of a character that is witnessed.
#[derive(Clone, Debug, Serialize)]
pub struct Explained {
    /// The directive, or a number that no directive has.
    pub id: u64,
    /// Whether it is a line or a caption.
    pub is_words: bool,
    /// When it was issued.
    pub time: Time,
    /// Its text.
    pub text: String,
    /// Why, as things stood then.
    pub reason: Reason,
}

impl std::fmt::Display for Reason {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.lines().join("\n"))
    }
}

impl Reason {
    /// It as lines of text, each indented under what it explains. No cause is gone into twice.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        self.write(0, &mut FxHashSet::default(), &mut lines);
        lines
    }

    fn write<'r>(&'r self, depth: usize, told: &mut FxHashSet<&'r Self>, lines: &mut Vec<String>) {
        let is_repeat = !self.because.is_empty() && !told.insert(self);
        let place = self.place.as_ref().map(|place| format!("  ({place})")).unwrap_or_default();
        let text = self.text.replace(char::is_control, " ");
        let ending = if is_repeat { ", as above" } else { &place };
        lines.push(format!("{}{text}{ending}", "  ".repeat(depth)));
        if !is_repeat {
            for cause in &self.because {
                cause.write(depth + 1, told, lines);
            }
        }
    }

    fn because(self, because: impl IntoIterator<Item = Self>) -> Self {
        let mut causes = Vec::from_iter(because);
        if causes.len() > 1 {
            let mut are_new = {
                let mut seen = FxHashSet::<&Self>::default();
                Vec::from_iter(causes.iter().map(|cause| seen.insert(cause))).into_iter()
            };
            causes.retain(|_| are_new.next() == Some(true));
        }
        Self { because: causes, ..self }
    }

    /// A copy that goes only so deep. One cause can have another for ever.
    fn pruned(&self, depth: usize) -> Self {
        let causes = self.because.iter().filter(|_| depth > 0).map(|cause| cause.pruned(depth - 1));
        Self { text: self.text.clone(), place: self.place.clone(), because: causes.collect() }
    }
}

/// A `do` line, or a `do` step with the steps that lead to it.
pub(crate) struct DoLine<'p> {
    calls: &'p [Call],
    /// The position of a `do` line.
    line: Option<usize>,
    /// The conditions on the way to a step, each with whether it has to hold.
    tests: Vec<(&'p Expr, bool)>,
}

impl DoLine<'_> {
    /// As it is written, less its condition.
    fn text(&self, sources: &Sources) -> String {
        let words =
            |call: &Call| Vec::from_iter(sources.text(call.span).split_whitespace()).join(" ");
        let is_planned = self
            .calls
            .iter()
            .any(|it| it.objects.is_empty() && sources.line(it.span).contains("achieve"));
        format!(
            "`{} {}`",
            if is_planned { "achieve … with" } else { "do" },
            Vec::from_iter(self.calls.iter().map(words)).join(", ")
        )
    }

    pub fn span(&self) -> Span {
        self.calls.first().map(|call| call.span).unwrap_or_default()
    }
}

/// Every way in which a goal issues directives, in written order.
pub(crate) fn ways(goal: &Goal) -> Vec<DoLine<'_>> {
    fn walk<'p>(steps: &'p [Step], mut tests: Vec<(&'p Expr, bool)>, ways: &mut Vec<DoLine<'p>>) {
        for step in steps {
            let with = |test, holds| tests.iter().copied().chain([(test, holds)]).collect();
            match step {
                Step::Do(calls) => ways.push(DoLine { calls, line: None, tests: tests.clone() }),
                Step::Achieve(_, calls) => {
                    ways.push(DoLine { calls, line: None, tests: tests.clone() })
                }
                Step::Find(test, _) => tests = with(test, true),
                Step::While(test, body) => walk(body, with(test, true), ways),
                Step::If(test, then, otherwise) => {
                    walk(then, with(test, true), ways);
                    walk(otherwise, with(test, false), ways);
                }
                Step::Try(body, otherwise) => {
                    walk(body, tests.clone(), ways);
                    walk(otherwise, tests.clone(), ways);
                }
                _ => {}
            }
        }
    }
    let lines = goal.acts.iter().enumerate().map(|(line, act)| DoLine {
        calls: &act.calls,
        line: Some(line),
        tests: act.when.iter().map(|when| (when, true)).collect(),
    });
    let mut ways = Vec::from_iter(lines);
    if let Some(steps) = &goal.plan {
        walk(steps, Vec::new(), &mut ways);
    }
    ways
}

/// Asks about this character, and then puts back all that the asking disturbed.
pub(crate) fn inquire<T>(
    cx: &mut Context<'_>,
    log: Option<&CauseLog>,
    ask: impl FnOnce(&mut Explainer<'_, '_>) -> T,
) -> T {
    let variables = cx.scratch.variables.clone();
    let draws = cx.scratch.draws.clone();
    let objects = cx.scratch.objects.clone();
    let problems = cx.scratch.out.problems.len();
    let Context { goal, budget, trust, has_seen, has_totals, observer, .. } = *cx;
    cx.observer = None;

    let answer = cx.aside(|cx| ask(&mut Explainer::new(cx, log)));

    cx.scratch.variables = variables;
    cx.scratch.draws = draws;
    cx.scratch.objects = objects;
    cx.scratch.out.problems.truncate(problems);
    cx.goal = goal;
    (cx.budget, cx.trust) = (budget, trust);
    // What the asking has worked out is worked out again when it would have been.
    cx.has_seen = has_seen;
    cx.has_totals = has_totals;
    cx.observer = observer;
    answer
}
