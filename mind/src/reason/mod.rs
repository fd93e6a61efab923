//! The third phase: production rules, run to a fixed point.
//!
//! The language speaks as if every rule were matched afresh after every firing. In most cycles few
//! rules fire on few facts, and that is nearly what is done here: a rule is matched again after each
//! firing that could affect it. That takes quadratic time, so anything larger is handed over to
//! `incremental`, which runs the same conditions.

mod agenda;
mod incremental;
mod queue;

use crate::eval::{BITS, Context, Observed, apply};
use crate::react::settle_goals;
use crate::state::Value;
use incremental::Matcher;

/// A cycle is busy after this many firings, or once a rule has this many bindings due.
const FEW: usize = 16;
/// With more facts than this, it costs more to match them all than to note what changes.
const FEW_FACTS: usize = 32;

/// The working space of the reasoning phase, which no other may touch.
#[derive(Default)]
pub(crate) struct Agendas {
    /// For each rule, while the cycle is not busy.
    due: Vec<Due>,
    /// The rule of each firing before the cycle was found to be busy.
    early_firings: Vec<usize>,
    matcher: Matcher,
}

/// The bindings of one rule that held, and had not fired, when it was last matched.
#[derive(Default)]
struct Due {
    /// One after another.
    values: Vec<Value>,
    count: usize,
    /// How many have fired since.
    fired: usize,
}

impl Agendas {
    /// Fires the rules until none is due, and lets the goals take account of that.
    pub fn reason(&mut self, cx: &mut Context<'_>) {
        if !cx.persona.rules.is_empty() {
            cx.is_abandoned = false;
            self.early_firings.clear();
            let is_large = cx.persona.has_large_rules || cx.me.facts.count > FEW_FACTS;
            if !is_large {
                cx.me.facts.matched = None;
            }
            if is_large || !self.fire_a_few(cx) {
                self.matcher.fire_all(cx, &self.early_firings);
                cx.me.facts.matched.take_if(|_| cx.is_abandoned);
            }
            cx.me.facts.reasoned = !cx.is_abandoned;
        }
        if cx.persona.may_unsettle || cx.is_unsettled {
            settle_goals(cx, false);
        }
    }

    /// Runs the rules, unless the cycle turns out to be busy. Says whether it finished.
    #[inline(never)]
    fn fire_a_few(&mut self, cx: &mut Context<'_>) -> bool {
        let persona = cx.persona;
        let all = u64::MAX >> (BITS - cx.persona.rules.len());
        if self.due.len() < persona.rules.len() {
            self.due.resize_with(persona.rules.len(), Due::default);
        }
        // A bit for each rule: whether it must be matched again, and whether it may have to fire.
        let mut stale = if cx.me.facts.reasoned { all & !persona.factual_rules } else { all };
        let (mut open, mut firings) = (stale, 0);
        while open != 0 {
            let position = open.trailing_zeros() as usize;
            if stale >> position & 1 == 1 && !self.match_afresh(cx, position) {
                return false;
            }
            stale &= !(1 << position);
            if self.due[position].fired == self.due[position].count {
                open &= !(1 << position);
                continue;
            }
            if firings == FEW {
                return false;
            }
            // What has stopped holding must be noted before this firing can make it hold again.
            let affected = persona.affected_rules[position];
            let mut unnoted = affected & stale;
            while unnoted != 0 {
                let other = unnoted.trailing_zeros() as usize;
                if cx.me.fired[other].len() > 0 && !self.match_afresh(cx, other) {
                    return false;
                }
                unnoted &= unnoted - 1;
            }
            self.fire_next(cx, position);
            if cx.is_abandoned {
                return false;
            }
            stale |= affected;
            open |= affected;
            firings += 1;
        }
        true
    }

    /// Finds a rule's bindings that are due, and frees those that have fired and no longer hold.
    /// Says whether they were few enough.
    #[inline(always)]
    fn match_afresh(&mut self, cx: &mut Context<'_>, position: usize) -> bool {
        let rule = &*cx.persona.rules[position];
        let due = &mut self.due[position];
        let mut held = 0_u64;
        due.values.clear();
        due.count = 0;
        due.fired = 0;
        if cx.me.fired[position].extent() > BITS {
            cx.me.fired[position].compact();
        }
        let is_busy = cx.me.fired[position].len() > BITS
            || rule.when.search(cx, |cx| {
                let due = &mut self.due[position];
                let variables = &cx.scratch.variables;
                let start = due.values.len();
                for &variable in &rule.variables {
                    due.values.push(variables[variable as usize]);
                }
                match cx.me.fired[position].position(&due.values[start..]) {
                    Some(row) => {
                        held |= 1 << row;
                        due.values.truncate(start);
                    }
                    None => due.count += 1,
                }
                due.count > FEW
            });
        if is_busy || !cx.has_budget() {
            return false;
        }
        cx.me.fired[position].keep_only(&[held]);
        true
    }

    #[inline(always)]
    fn fire_next(&mut self, cx: &mut Context<'_>, position: usize) {
        let rule = &*cx.persona.rules[position];
        let due = &mut self.due[position];
        let values = std::mem::take(&mut due.values);
        let width = rule.variables.len();
        let binding = &values[due.fired * width..][..width];
        due.fired += 1;
        // A search may come to one binding in two ways.
        if due.fired == 1 || cx.me.fired[position].position(binding).is_none() {
            fire(cx, position, binding);
            self.early_firings.push(position);
        }
        self.due[position].values = values;
    }
}

#[inline(always)]
fn fire(cx: &mut Context<'_>, position: usize, binding: &[Value]) {
    let rule = &*cx.persona.rules[position];
    cx.me.fired[position].push(0, binding);
    cx.rebind(&rule.variables, binding);
    cx.observe(|_| Observed::Firing(rule));
    for effect in &rule.effects {
        apply(cx, effect, binding);
    }
}
