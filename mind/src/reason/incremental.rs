//! Runs the rules of a character with many facts, rules or firings, by matching only what has changed.
//!
//! A change is a fact that has come or gone, or an attribute that has been set. It fixes the values of
//! the variables that a rule has in that place, so only the bindings with those values can have come or
//! gone. No partial match is kept.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pathema_grammar::limits;

use super::agenda::Agenda;
use super::fire;
use crate::eval::{Context, Joins, Sense};
use crate::state::{Change, Matched, Value, Values, few};

/// The working space for that.
#[derive(Default)]
pub(super) struct Matcher {
    /// By the position of each rule.
    rules: Vec<Standing>,
    /// Those that have been concerned in this phase.
    touched: Vec<usize>,
    /// Those that may have a binding to fire.
    open: BinaryHeap<Reverse<usize>>,
    /// Those that are to be looked at as a whole, once all of a firing's changes are known.
    doubted: Vec<usize>,
    changes: Vec<Change>,
}

/// Where one rule stands in this phase.
#[derive(Default)]
struct Standing {
    agenda: Agenda,
    firings: usize,
    is_touched: bool,
    is_open: bool,
    /// If it is doubted, whether it may have gained bindings, and lost them, even with the same guard
    /// and readings.
    doubt: Option<(bool, bool)>,
}

impl Matcher {
    /// `early` has the rule of each firing that there has been in this phase.
    #[inline(never)]
    pub fn fire_all(&mut self, cx: &mut Context<'_>, early: &[usize]) {
        self.begin(cx);
        early.iter().for_each(|&position| self.touch(position).firings += 1);
        let mut firings = early.len();
        while let Some((position, binding)) = self.next_firing(cx) {
            if firings >= limits::FIRINGS_AFTER_A_RUNAWAY
                && (firings == limits::FIRINGS || !cx.is_trusted())
            {
                self.report_runaway(
                    cx,
                    &format!("stopped reasoning after {firings} firings in one cycle"),
                );
                break;
            }
            cx.is_firing = true;
            fire(cx, position, &binding);
            cx.is_firing = false;
            self.rules[position].firings += 1;
            firings += 1;
        }
        if !cx.has_budget() {
            self.report_runaway(
                cx,
                "stopped reasoning: its rules tried too many bindings in one cycle",
            );
            // The rest of its cycle goes on, and has a budget of its own.
            cx.budget = limits::MATCHES_AFTER_A_RUNAWAY;
        }
        self.open.clear();
        self.doubted.clear();
        for position in self.touched.drain(..) {
            self.rules[position].is_touched = false;
        }
    }

    fn begin(&mut self, cx: &mut Context<'_>) {
        let persona = cx.persona;
        if self.rules.len() < persona.rules.len() {
            self.rules.resize_with(persona.rules.len(), Standing::default);
        }
        if !persona.senses.is_empty() {
            // An attribute may be tested before the `sees` that it is written after.
            cx.look();
        }
        if cx.me.facts.matched.is_none() {
            let guards = vec![true; persona.rules.len()];
            let readings = vec![Value::BLANK; persona.readings_at[persona.rules.len()]];
            cx.me.facts.matched =
                Some(Box::new(Matched { guards, readings, ..Matched::default() }));
            return (0..persona.rules.len()).for_each(|position| self.doubt(position, true, true));
        }
        for &position in &persona.polled_rules {
            let is_volatile = persona.rules[position].is_volatile;
            self.doubt(position, is_volatile, is_volatile);
        }
    }

    #[inline(always)]
    fn touch(&mut self, position: usize) -> &mut Standing {
        let it = &mut self.rules[position];
        if !it.is_touched {
            it.agenda.reset();
            (it.firings, it.is_touched, it.is_open, it.doubt) = (0, true, false, None);
            self.touched.push(position);
        }
        it
    }

    #[inline(always)]
    fn doubt(&mut self, position: usize, gains: bool, loses: bool) {
        let before = self.touch(position).doubt;
        let (gained, lost) = before.unwrap_or_default();
        self.rules[position].doubt = Some((gained | gains, lost | loses));
        self.doubted.extend(before.is_none().then_some(position));
    }

    #[inline(always)]
    fn may_gain(&mut self, position: usize, pinning: usize, values: Values, facts: usize) {
        let it = self.touch(position);
        it.agenda.may_gain(pinning, values, facts);
        if !std::mem::replace(&mut it.is_open, true) {
            self.open.push(Reverse(position));
        }
    }

    /// The rule and the binding that are to fire next.
    #[inline(always)]
    fn next_firing(&mut self, cx: &mut Context<'_>) -> Option<(usize, Values)> {
        let mut changes = std::mem::take(&mut self.changes);
        std::mem::swap(&mut changes, &mut cx.me.facts.matched.as_mut()?.changes);
        for change in &changes {
            let watchers = &cx.persona.watchers;
            watchers.each(change, |position, read| self.take_account(cx, position, read, change));
        }
        changes.clear();
        self.changes = changes;
        for next in 0..self.doubted.len() {
            self.review(cx, self.doubted[next]);
        }
        self.doubted.clear();
        while let Some(&Reverse(position)) = self.open.peek()
            && !cx.is_abandoned
            && cx.has_budget()
        {
            if let Some(binding) = self.rules[position].agenda.next(cx, position) {
                return Some((position, binding));
            }
            self.rules[position].is_open = false;
            self.open.pop();
        }
        None
    }

    #[inline(always)]
    fn take_account(
        &mut self,
        cx: &mut Context<'_>,
        position: usize,
        read: usize,
        change: &Change,
    ) {
        let read = &cx.persona.rules[position].reads[read];
        let (gains, loses) = match read.sense {
            Sense::Adds => (change.is_added, !change.is_added),
            Sense::Removes => (!change.is_added, change.is_added),
            Sense::Either => (true, true),
            Sense::Indirect => (false, false),
        };
        cx.budget -= 1;
        if read.columns.is_empty() {
            return self.doubt(position, gains, loses);
        }
        let is_guarded = cx.me.facts.matched.as_ref().is_some_and(|it| !it.guards[position]);
        if is_guarded || self.touch(position).doubt == Some((true, true)) {
            return;
        }
        let values = few(read.columns.iter().map(|&column| change.values[column]));
        if loses {
            self.rules[position].agenda.may_lose(cx, position, read.pinning, &values);
        }
        if gains {
            self.may_gain(position, read.pinning, values, cx.me.facts.count);
        }
    }

    /// Looks at a rule's guard and its readings.
    #[inline(always)]
    fn review(&mut self, cx: &mut Context<'_>, position: usize) -> Option<()> {
        let (rule, (gains, loses)) =
            (&*cx.persona.rules[position], self.rules[position].doubt.take()?);
        let holds = Some(rule.guard.holds(cx)).filter(|_| cx.has_budget())?;
        let held = std::mem::replace(&mut cx.me.facts.matched.as_mut()?.guards[position], holds);
        if !holds {
            cx.me.fired[position].clear();
            self.rules[position].agenda.clear();
            return None;
        }
        let mut differs = !held;
        for (at, reading) in (cx.persona.readings_at[position]..).zip(&rule.readings) {
            let value = reading.get(cx);
            differs |=
                std::mem::replace(&mut cx.me.facts.matched.as_mut()?.readings[at], value) != value;
        }
        if gains || differs {
            self.may_gain(position, Joins::UNPINNED, Values::new(), 0);
        }
        if loses || differs {
            self.rules[position].agenda.may_lose(cx, position, Joins::UNPINNED, &[]);
        }
        None
    }

    #[cold]
    fn report_runaway(&mut self, cx: &mut Context<'_>, what: &str) {
        let rules = &cx.persona.rules;
        let mut busiest =
            Vec::from_iter(self.touched.iter().map(|&it| (self.rules[it].firings, it)));
        busiest.retain(|&(firings, _)| firings > 0);
        busiest.sort_by_key(|&(firings, position)| (Reverse(firings), position));
        let searching = self.open.peek().map(|open| open.0);
        let blamed =
            busiest.first().map(|busy| busy.1).or(searching).or(self.touched.last().copied());
        let tally = busiest
            .iter()
            .map(|&(count, it)| format!("; `{}` fired {count} times", rules[it].name));
        let tally = String::from_iter(tally.take(5));
        cx.note_runaway();
        cx.give_up(rules[blamed.unwrap_or(0)].span, format!("{} {what}{tally}", cx.name()));
    }
}
