//! Runs the rules in a busy cycle. Each keeps an agenda of bindings that held when they were found:
//!
//! - a new fact adds just the bindings that use it, found with its values pinned;
//! - a change that can only take bindings away leaves the agenda alone, and each binding is tried
//!   again as it comes up;
//! - after any other change the agenda is found anew, a few bindings at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pathema_grammar::limits::FIRINGS;
use smallvec::SmallVec;

use crate::eval::{Changed, Context, Dependency, Observed, Rule, Sense, apply};
use crate::state::Value;

/// How many bindings are sought at the start of the phase. Each further search seeks twice as many.
const FIRST_BATCH: usize = 8;
/// The most that one search puts on an agenda.
const LARGEST_BATCH: usize = 1 << 16;

/// Where a binding comes in the order of search: the rank of each candidate that led to it.
type Ranks = SmallVec<[u64; 4]>;

/// The working space of the reasoning phase, which no other may touch.
#[derive(Default)]
pub(crate) struct Agendas {
    /// For each rule, while the cycle is not busy.
    pub(super) due: Vec<super::Due>,
    /// The rule of each firing before the cycle was found to be busy.
    pub(super) early_firings: Vec<usize>,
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
    #[inline(never)]
    pub(super) fn fire_from_agendas(&mut self, cx: &mut Context<'_>) {
        let rules = &cx.persona.rules;
        self.rules.resize_with(self.rules.len().max(rules.len()), Agenda::default);
        self.first_open = 0;
        for (agenda, rule) in self.rules.iter_mut().zip(rules) {
            let is_open =
                !(rule.is_factual && cx.me.facts.reasoned && self.early_firings.is_empty());
            agenda.due.clear();
            agenda.is_stale = is_open;
            agenda.is_unpruned = is_open;
            agenda.horizon = None;
            agenda.batch = FIRST_BATCH;
            agenda.firings = 0;
        }
        for &position in &self.early_firings {
            self.rules[position].firings += 1;
        }
        let mut firings = self.early_firings.len();
        while let Some((position, entry)) = self.next_firing(cx) {
            if firings == FIRINGS {
                let what = format!("stopped reasoning after {FIRINGS} firings in one cycle");
                self.report_runaway(cx, &what);
                break;
            }
            self.fire(cx, position, &entry.binding);
            firings += 1;
        }
        if cx.budget < 0 {
            let what = "stopped reasoning: its rules tried too many bindings in one cycle";
            self.report_runaway(cx, what);
            // The rest of its cycle goes on, and has a budget of its own.
            cx.budget = pathema_grammar::limits::MATCHES / 10;
        }
        for position in 0..rules.len() {
            self.prune(cx, position);
        }
    }

    fn report_runaway(&mut self, cx: &mut Context<'_>, what: &str) {
        let counts = self.rules.iter().map(|agenda| agenda.firings);
        let mut busiest =
            Vec::from_iter(counts.zip(&cx.persona.rules).filter(|(firings, _)| *firings > 0));
        busiest.sort_by_key(|(firings, _)| Reverse(*firings));
        let rules = &cx.persona.rules;
        let blamed =
            busiest.first().map_or(&rules[self.first_open.min(rules.len() - 1)], |busy| busy.1);
        let tally =
            busiest.iter().map(|(count, it)| format!("; `{}` fired {count} times", it.name));
        let tally = String::from_iter(tally.take(5));
        cx.give_up(blamed.span, format!("{} {what}{tally}", cx.name()));
    }

    /// The rule and the binding that are to fire next.
    fn next_firing(&mut self, cx: &mut Context<'_>) -> Option<(usize, Entry)> {
        while self.first_open < cx.persona.rules.len()
            && !cx.scratch.firing.is_abandoned
            && cx.budget >= 0
        {
            let position = self.first_open;
            let agenda = &mut self.rules[position];
            let is_past = |horizon: &Ranks| {
                agenda.due.peek().is_none_or(|Reverse(next)| next.ranks > *horizon)
            };
            if agenda.is_stale || agenda.horizon.as_ref().is_some_and(is_past) {
                self.refill(cx, position);
                continue;
            }
            let Some(Reverse(entry)) = agenda.due.pop() else {
                self.first_open += 1;
                continue;
            };
            let losses = agenda.losses;
            if cx.me.fired[position].position(&entry.binding).is_some() {
                continue;
            }
            if entry.losses == losses {
                return Some((position, entry));
            }
            // It may hold through newer facts than before, which gives it a later turn.
            if let Some(ranks) = ranks_of(cx, &cx.persona.rules[position], &entry.binding) {
                self.rules[position].due.push(Reverse(Entry { ranks, losses, ..entry }));
            }
        }
        None
    }

    /// Finds the first batch of a rule's bindings that have not fired.
    fn refill(&mut self, cx: &mut Context<'_>, position: usize) {
        let agenda = &mut self.rules[position];
        agenda.due.clear();
        let batch = agenda.batch;
        let (horizon, held) = self.gather(cx, position, batch);
        let agenda = &mut self.rules[position];
        let fired = &mut cx.me.fired[position];
        // A whole search has also shown which of the fired bindings hold, if they are few.
        if horizon.is_none()
            && fired.extent() <= super::BITS
            && cx.budget >= 0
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
    fn gather(
        &mut self,
        cx: &mut Context<'_>,
        position: usize,
        mut most: usize,
    ) -> (Option<Ranks>, u64) {
        let rule = &*cx.persona.rules[position];
        let mut horizon = None;
        let mut held = 0_u64;
        cx.scratch.firing.is_ranking = true;
        rule.when.search(cx, |cx| {
            let binding = cx.binding(&rule.variables);
            if let Some(row) = cx.me.fired[position].position(&binding) {
                held |= 1_u64.checked_shl(row as u32).unwrap_or(0);
                cx.budget -= 2;
                return false;
            }
            let ranks = Ranks::from_slice(&cx.scratch.firing.ranks);
            let agenda = &mut self.rules[position];
            most -= 1;
            horizon = (most == 0).then(|| ranks.clone());
            agenda.due.push(Reverse(Entry { ranks, binding, losses: agenda.losses }));
            most == 0
        });
        cx.scratch.firing.is_ranking = false;
        (horizon, held)
    }

    /// Lets a rule fire again for the bindings that no longer hold.
    #[inline]
    fn prune(&mut self, cx: &mut Context<'_>, position: usize) {
        if std::mem::take(&mut self.rules[position].is_unpruned) && cx.me.fired[position].len() > 0
        {
            let rule = &cx.persona.rules[position];
            let mut fired = std::mem::take(&mut cx.me.fired[position]);
            fired.retain(|binding| ranks_of(cx, rule, binding).is_some() || cx.budget < 0);
            cx.me.fired[position] = fired;
        }
    }

    fn fire(&mut self, cx: &mut Context<'_>, position: usize, binding: &[Value]) {
        let (persona, rule) = (cx.persona, &*cx.persona.rules[position]);
        // What has stopped holding must be noted before this firing can make it hold again.
        for &(input, adds) in &rule.writes {
            let regains = |sense: &Sense| {
                !matches!((sense, adds), (Sense::Positive(_), false) | (Sense::Negative, true))
            };
            for (watcher, _) in persona.watching(input).filter(|(_, sense)| regains(sense)) {
                self.prune(cx, *watcher);
            }
        }
        cx.me.fired[position].push(0, binding);
        cx.rebind(&rule.variables, binding);
        cx.observe(|_| Observed::Firing(rule));
        cx.scratch.firing.is_firing = true;
        for effect in &rule.effects {
            apply(cx, effect, binding);
        }
        cx.scratch.firing.is_firing = false;
        self.rules[position].firings += 1;

        let mut changes = std::mem::take(&mut cx.scratch.firing.changes);
        for change in changes.drain(..) {
            let input = match change {
                Changed::Believed(fact, _) | Changed::Forgot(fact) => Dependency::Fact(fact),
                Changed::Attribute(name) => Dependency::Attribute(name),
                Changed::Feeling => Dependency::Feelings,
                Changed::Acquaintance => Dependency::Acquaintance,
            };
            for (watcher, sense) in persona.watching(input) {
                self.update_agenda(cx, *watcher, sense, &change);
            }
        }
        cx.scratch.firing.changes = changes;
    }

    fn update_agenda(
        &mut self,
        cx: &mut Context<'_>,
        position: usize,
        sense: &Sense,
        change: &Changed,
    ) {
        self.first_open = self.first_open.min(position);
        let agenda = &mut self.rules[position];
        let (gains_any, loses) = match (sense, change) {
            (Sense::Positive(pins), Changed::Believed(_, values))
                if !agenda.is_stale
                    && !pins.is_empty()
                    && agenda.due.len() < 16 * LARGEST_BATCH =>
            {
                let pins = pins.iter().map(|&(column, variable)| (variable, values[column]));
                let (horizon, _) =
                    with_pins(cx, pins, |cx| self.gather(cx, position, LARGEST_BATCH));
                (horizon.is_some(), false)
            }
            (Sense::Positive(_), Changed::Believed(..)) | (Sense::Negative, Changed::Forgot(_)) => {
                (true, false)
            }
            (Sense::Positive(_) | Sense::Negative, _) => (false, true),
            (Sense::Either, _) => (true, true),
        };
        let agenda = &mut self.rules[position];
        if gains_any {
            agenda.is_stale = true;
            agenda.batch = 1;
        }
        agenda.losses = agenda.losses.wrapping_add(loses.into());
        agenda.is_unpruned |= loses;
    }
}

/// Runs a search with some variables fixed.
fn with_pins<T>(
    cx: &mut Context<'_>,
    pins: impl Iterator<Item = (u32, Value)> + Clone,
    search: impl FnOnce(&mut Context<'_>) -> T,
) -> T {
    for (variable, value) in pins.clone() {
        cx.scratch.pinned[variable as usize] = true;
        cx.scratch.variables[variable as usize] = value;
    }
    let found = search(cx);
    for (variable, _) in pins {
        cx.scratch.pinned[variable as usize] = false;
    }
    found
}

/// Where a binding now comes in the order of search, if it holds.
fn ranks_of(cx: &mut Context<'_>, rule: &Rule, binding: &[Value]) -> Option<Ranks> {
    let mut ranks = None;
    cx.scratch.firing.is_ranking = true;
    cx.budget -= 4;
    with_pins(cx, rule.variables.iter().copied().zip(binding.iter().copied()), |cx| {
        rule.when.search(cx, |cx| {
            ranks = Some(Ranks::from_slice(&cx.scratch.firing.ranks));
            true
        })
    });
    cx.scratch.firing.is_ranking = false;
    ranks
}
