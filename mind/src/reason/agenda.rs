//! Runs the rules in a busy cycle. Each keeps an agenda of bindings that held when they were found:
//!
//! - a new fact adds just the bindings that use it, found with its values pinned;
//! - a change that can only take bindings away leaves the agenda alone, and each binding is tried
//!   again as it comes up;
//! - after any other change the agenda is found anew, a few bindings at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pathema_grammar::limits::FIRINGS;
use pathema_grammar::play::Index;
use smallvec::SmallVec;

use crate::compile::{Input, Rule, Sense};
use crate::thought::Thought;
use crate::value::Value;

/// How many bindings are sought at the start of the phase. Each further search seeks twice as many.
const FIRST_BATCH: usize = 8;
/// The most that one search puts on an agenda.
const LARGEST_BATCH: usize = 1 << 16;

/// Something that a firing has changed.
pub(crate) enum Change {
    Believed(Index, SmallVec<[Value; 4]>),
    Forgot(Index),
    Attribute(Index),
    Feeling,
    Acquaintance,
}

/// Where a binding comes in the order of search: the rank of each candidate that led to it.
type Ranks = SmallVec<[u64; 4]>;

/// The state of one reasoning phase.
#[derive(Default)]
pub(crate) struct Agendas {
    /// Whether searches are to keep `ranks`.
    pub is_ranking: bool,
    pub ranks: Vec<u64>,
    is_firing: bool,
    pub(super) is_abandoned: bool,
    /// The rule of each firing before the cycle was found to be busy.
    pub(super) early_firings: Vec<usize>,
    changes: Vec<Change>,
    rules: Vec<Agenda>,
    /// No rule before this one has anything to fire.
    first_open: usize,
}

/// One rule's bindings that may be due to fire.
#[derive(Default)]
struct Agenda {
    due: BinaryHeap<Reverse<Entry>>,
    /// Whether it must be found anew.
    is_stale: bool,
    /// If the last search stopped early, the last binding that it found.
    horizon: Option<Ranks>,
    batch: usize,
    /// How many changes may have taken bindings away.
    losses: u32,
    /// Whether a binding that has fired may have stopped holding without that being noted.
    is_unpruned: bool,
    firings: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    ranks: Ranks,
    binding: SmallVec<[Value; 4]>,
    /// The agenda's losses when it was found.
    losses: u32,
}

impl Agendas {
    /// Stops the phase, if one is under way, after the present firing.
    pub fn abandon(&mut self) {
        self.is_abandoned = true;
    }
}

impl Thought<'_> {
    /// Records a change, if a rule is making it.
    #[inline(always)]
    pub fn notice(&mut self, change: Change) {
        if self.desk.agendas.is_firing {
            self.desk.agendas.changes.push(change);
        }
    }

    #[inline(never)]
    pub(super) fn fire_from_agendas(&mut self) {
        let (rules, agendas) = (&self.persona.rules, &mut self.desk.agendas);
        agendas.rules.resize_with(agendas.rules.len().max(rules.len()), Agenda::default);
        agendas.first_open = 0;
        for (agenda, rule) in agendas.rules.iter_mut().zip(rules) {
            let is_open =
                !(rule.is_factual && self.me.facts.reasoned && agendas.early_firings.is_empty());
            agenda.due.clear();
            agenda.is_stale = is_open;
            agenda.is_unpruned = is_open;
            agenda.horizon = None;
            agenda.batch = FIRST_BATCH;
            agenda.firings = 0;
        }
        for &position in &agendas.early_firings {
            agendas.rules[position].firings += 1;
        }
        let mut firings = agendas.early_firings.len();
        while let Some((position, entry)) = self.next_firing() {
            if firings == FIRINGS {
                self.report_runaway(&format!(
                    "stopped reasoning after {FIRINGS} firings in one cycle"
                ));
                break;
            }
            self.fire(position, &entry.binding);
            firings += 1;
        }
        if self.budget < 0 {
            self.report_runaway(
                "stopped reasoning: its rules tried too many bindings in one cycle",
            );
            // The rest of its cycle goes on, and has a budget of its own.
            self.budget = pathema_grammar::limits::MATCHES / 10;
        }
        for position in 0..rules.len() {
            self.prune(position);
        }
    }

    fn report_runaway(&mut self, what: &str) {
        let counts = self.desk.agendas.rules.iter().map(|agenda| agenda.firings);
        let mut busiest =
            Vec::from_iter(counts.zip(&self.persona.rules).filter(|(firings, _)| *firings > 0));
        busiest.sort_by_key(|(firings, _)| Reverse(*firings));
        let rules = &self.persona.rules;
        let blamed = busiest
            .first()
            .map_or(&rules[self.desk.agendas.first_open.min(rules.len() - 1)], |busy| busy.1);
        let tally = Vec::from_iter(
            busiest
                .iter()
                .take(5)
                .map(|(firings, rule)| format!("; `{}` fired {firings} times", rule.name)),
        );
        self.give_up(blamed.span, format!("{} {what}{}", self.name(), tally.concat()));
    }

    /// The rule and the binding that are to fire next.
    fn next_firing(&mut self) -> Option<(usize, Entry)> {
        while self.desk.agendas.first_open < self.persona.rules.len()
            && !self.desk.agendas.is_abandoned
            && self.budget >= 0
        {
            let position = self.desk.agendas.first_open;
            let agenda = &mut self.desk.agendas.rules[position];
            let is_past = |horizon: &Ranks| {
                agenda.due.peek().is_none_or(|Reverse(next)| next.ranks > *horizon)
            };
            if agenda.is_stale || agenda.horizon.as_ref().is_some_and(is_past) {
                self.refill(position);
                continue;
            }
            let Some(Reverse(entry)) = agenda.due.pop() else {
                self.desk.agendas.first_open += 1;
                continue;
            };
            let losses = agenda.losses;
            if self.me.fired[position].position(&entry.binding).is_some() {
                continue;
            }
            if entry.losses == losses {
                return Some((position, entry));
            }
            // It may hold through newer facts than before, which gives it a later turn.
            if let Some(ranks) = self.ranks_of(&self.persona.rules[position], &entry.binding) {
                self.desk.agendas.rules[position].due.push(Reverse(Entry {
                    ranks,
                    losses,
                    ..entry
                }));
            }
        }
        None
    }

    /// Finds the first batch of a rule's bindings that have not fired.
    fn refill(&mut self, position: usize) {
        let agenda = &mut self.desk.agendas.rules[position];
        agenda.due.clear();
        let batch = agenda.batch;
        let (horizon, held) = self.gather(position, batch);
        let agenda = &mut self.desk.agendas.rules[position];
        let fired = &mut self.me.fired[position];
        // A whole search has also shown which of the fired bindings hold, if they are few.
        if horizon.is_none()
            && fired.extent() <= super::BITS
            && self.budget >= 0
            && std::mem::take(&mut agenda.is_unpruned)
        {
            fired.keep_only(held);
        }
        agenda.is_stale = false;
        agenda.horizon = horizon;
        agenda.batch = (batch * 2).min(LARGEST_BATCH);
    }

    /// Adds up to `most` bindings to an agenda. Gives the last, if it stopped there, and a bit for
    /// each of the first 64 fired rows that it came across.
    fn gather(&mut self, position: usize, mut most: usize) -> (Option<Ranks>, u64) {
        let rule = &*self.persona.rules[position];
        let mut horizon = None;
        let mut held = 0_u64;
        self.desk.agendas.is_ranking = true;
        rule.when.search(self, |thought| {
            let binding = thought.binding(&rule.variables);
            if let Some(row) = thought.me.fired[position].position(&binding) {
                held |= 1_u64.checked_shl(row as u32).unwrap_or(0);
                thought.budget -= 2;
                return false;
            }
            let agendas = &mut thought.desk.agendas;
            let ranks = Ranks::from_slice(&agendas.ranks);
            let agenda = &mut agendas.rules[position];
            most -= 1;
            horizon = (most == 0).then(|| ranks.clone());
            agenda.due.push(Reverse(Entry { ranks, binding, losses: agenda.losses }));
            most == 0
        });
        self.desk.agendas.is_ranking = false;
        (horizon, held)
    }

    /// Runs a search with some variables fixed.
    fn with_pins<T>(
        &mut self,
        pins: impl Iterator<Item = (u32, Value)> + Clone,
        search: impl FnOnce(&mut Self) -> T,
    ) -> T {
        for (variable, value) in pins.clone() {
            self.desk.pinned[variable as usize] = true;
            self.desk.variables[variable as usize] = value;
        }
        let found = search(self);
        for (variable, _) in pins {
            self.desk.pinned[variable as usize] = false;
        }
        found
    }

    /// Where a binding now comes in the order of search, if it holds.
    fn ranks_of(&mut self, rule: &Rule, binding: &[Value]) -> Option<Ranks> {
        let mut ranks = None;
        self.desk.agendas.is_ranking = true;
        self.budget -= 4;
        self.with_pins(rule.variables.iter().copied().zip(binding.iter().copied()), |thought| {
            rule.when.search(thought, |thought| {
                ranks = Some(Ranks::from_slice(&thought.desk.agendas.ranks));
                true
            })
        });
        self.desk.agendas.is_ranking = false;
        ranks
    }

    /// Lets a rule fire again for the bindings that no longer hold.
    #[inline]
    fn prune(&mut self, position: usize) {
        if std::mem::take(&mut self.desk.agendas.rules[position].is_unpruned)
            && self.me.fired[position].len() > 0
        {
            let rule = &self.persona.rules[position];
            let mut fired = std::mem::take(&mut self.me.fired[position]);
            fired.retain(|binding| self.ranks_of(rule, binding).is_some() || self.budget < 0);
            self.me.fired[position] = fired;
        }
    }

    fn fire(&mut self, position: usize, binding: &[Value]) {
        let (persona, rule) = (self.persona, &*self.persona.rules[position]);
        // What has stopped holding must be noted before this firing can make it hold again.
        for &(input, adds) in &rule.writes {
            let regains = |sense: &Sense| {
                !matches!((sense, adds), (Sense::Positive(_), false) | (Sense::Negative, true))
            };
            for (watcher, _) in persona.watching(input).filter(|(_, sense)| regains(sense)) {
                self.prune(*watcher);
            }
        }
        self.me.fired[position].push(0, binding);
        self.rebind(&rule.variables, binding);
        if self.is_witnessed {
            self.note_firing(rule);
        }
        self.desk.agendas.is_firing = true;
        for effect in &rule.effects {
            self.apply(effect, binding);
        }
        self.desk.agendas.is_firing = false;
        self.desk.agendas.rules[position].firings += 1;

        let mut changes = std::mem::take(&mut self.desk.agendas.changes);
        for change in changes.drain(..) {
            let input = match change {
                Change::Believed(fact, _) | Change::Forgot(fact) => Input::Fact(fact),
                Change::Attribute(name) => Input::Attribute(name),
                Change::Feeling => Input::Feelings,
                Change::Acquaintance => Input::Acquaintance,
            };
            for (watcher, sense) in persona.watching(input) {
                self.update_agenda(*watcher, sense, &change);
            }
        }
        self.desk.agendas.changes = changes;
    }

    fn update_agenda(&mut self, position: usize, sense: &Sense, change: &Change) {
        let agendas = &mut self.desk.agendas;
        agendas.first_open = agendas.first_open.min(position);
        let agenda = &mut agendas.rules[position];
        let (gains_any, loses) = match (sense, change) {
            (Sense::Positive(pins), Change::Believed(_, values))
                if !agenda.is_stale
                    && !pins.is_empty()
                    && agenda.due.len() < 16 * LARGEST_BATCH =>
            {
                let pins = pins.iter().map(|&(column, variable)| (variable, values[column]));
                let (horizon, _) =
                    self.with_pins(pins, |thought| thought.gather(position, LARGEST_BATCH));
                (horizon.is_some(), false)
            }
            (Sense::Positive(_), Change::Believed(..)) | (Sense::Negative, Change::Forgot(_)) => {
                (true, false)
            }
            (Sense::Positive(_) | Sense::Negative, _) => (false, true),
            (Sense::Either, _) => (true, true),
        };
        let agenda = &mut self.desk.agendas.rules[position];
        if gains_any {
            agenda.is_stale = true;
            agenda.batch = 1;
        }
        agenda.losses = agenda.losses.wrapping_add(loses.into());
        agenda.is_unpruned |= loses;
    }
}
