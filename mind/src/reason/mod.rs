//! The third phase: production rules, run to a fixed point.
//!
//! The language speaks as if every rule were matched afresh after every firing. In most cycles few
//! rules fire, and that is nearly what is done here: a rule is matched again after each firing that
//! could affect it. That takes quadratic time, so a cycle that turns out to be busy is handed over
//! to `agenda`.

mod agenda;

pub(crate) use agenda::{Agendas, Change};

use crate::thought::Thought;
use crate::value::Value;

/// A cycle is busy after this many firings, or once a rule has this many bindings due.
const FEW: usize = 16;
/// The most rules, and fired bindings of one rule, that have a bit each.
pub(crate) const BITS: usize = u64::BITS as usize;

/// The bindings of one rule that held, and had not fired, when it was last matched.
#[derive(Default)]
pub(crate) struct Due {
    /// One after another.
    values: Vec<Value>,
    count: usize,
    /// How many have fired since.
    fired: usize,
}

impl Thought<'_> {
    /// Fires the rules until none is due, and lets the goals take account of that.
    pub fn reason(&mut self) {
        let rules = self.persona.rules.len();
        if rules > 0 {
            self.desk.agendas.is_abandoned = false;
            self.desk.agendas.early_firings.clear();
            if rules > BITS || !self.fire_a_few() {
                self.fire_from_agendas();
            }
            self.me.facts.reasoned = !self.desk.agendas.is_abandoned;
        }
        if self.persona.may_unsettle || self.is_unsettled {
            self.settle_goals(false);
        }
    }

    /// Runs the rules, unless the cycle turns out to be busy. Says whether it finished.
    #[inline(never)]
    fn fire_a_few(&mut self) -> bool {
        let persona = self.persona;
        let all = u64::MAX >> (BITS - self.persona.rules.len());
        if self.desk.due.len() < persona.rules.len() {
            self.desk.due.resize_with(persona.rules.len(), Due::default);
        }
        // A bit for each rule: whether it must be matched again, and whether it may have to fire.
        let mut stale = if self.me.facts.reasoned { all & !persona.factual_rules } else { all };
        let (mut open, mut firings) = (stale, 0);
        while open != 0 {
            let position = open.trailing_zeros() as usize;
            if stale >> position & 1 == 1 && !self.match_afresh(position) {
                return false;
            }
            stale &= !(1 << position);
            if self.desk.due[position].fired == self.desk.due[position].count {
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
                if self.me.fired[other].len() > 0 && !self.match_afresh(other) {
                    return false;
                }
                unnoted &= unnoted - 1;
            }
            self.fire_next(position);
            if self.desk.agendas.is_abandoned {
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
    fn match_afresh(&mut self, position: usize) -> bool {
        let rule = &*self.persona.rules[position];
        let due = &mut self.desk.due[position];
        let mut held = 0_u64;
        due.values.clear();
        due.count = 0;
        due.fired = 0;
        let is_busy = self.me.fired[position].extent() > BITS
            || rule.when.search(self, |thought| {
                let due = &mut thought.desk.due[position];
                let variables = &thought.desk.variables;
                let start = due.values.len();
                for &variable in &rule.variables {
                    due.values.push(variables[variable as usize]);
                }
                match thought.me.fired[position].position(&due.values[start..]) {
                    Some(row) => {
                        held |= 1 << row;
                        due.values.truncate(start);
                    }
                    None => due.count += 1,
                }
                due.count > FEW
            });
        if is_busy || self.budget < 0 {
            return false;
        }
        self.me.fired[position].keep_only(held);
        true
    }

    #[inline(always)]
    fn fire_next(&mut self, position: usize) {
        let rule = &*self.persona.rules[position];
        let due = &mut self.desk.due[position];
        let values = std::mem::take(&mut due.values);
        let width = rule.variables.len();
        let binding = &values[due.fired * width..][..width];
        due.fired += 1;
        // A search may come to one binding in two ways.
        if due.fired == 1 || self.me.fired[position].position(binding).is_none() {
            self.me.fired[position].push(0, binding);
            self.rebind(&rule.variables, binding);
            if self.is_witnessed {
                self.note_firing(rule);
            }
            for effect in &rule.effects {
                self.apply(effect, binding);
            }
            self.desk.agendas.early_firings.push(position);
        }
        self.desk.due[position].values = values;
    }
}
