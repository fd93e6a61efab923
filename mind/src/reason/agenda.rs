//! One rule's bindings that may be due to fire, and the searches that find them.
//!
//! A search is put off until the rule's turn, and then stops after a few bindings, leaving a note to go
//! on. A binding that may have stopped holding is left where it is, and tried again as it comes up.

use pathema_grammar::play::Variable;
use smallvec::SmallVec;

use super::queue::Queue;
use crate::eval::{Context, JoinPlan as Plan, Joins, Rule};
use crate::state::{Value, Values, few};

/// How many bindings a search first looks for. Each that goes on from it looks for twice as many.
const FIRST_BATCH: u32 = 16;
/// With fewer facts than this, one order of joins is about as good as another.
const WORTH_PLANNING: usize = 64;
/// How many candidates it counts as to keep a binding, since that takes room.
const KEEPING: i64 = 8;

#[derive(Default)]
pub(super) struct Agenda {
    due: Queue<Entry>,
    /// The searches that have not begun: a pinning, and its variables' values.
    seeds: Vec<(usize, Values)>,
    /// Whether one of those has nothing pinned, so that no other is needed.
    is_stale: bool,
    batch: u32,
    /// How many changes may have taken bindings away.
    losses: u32,
    /// Whether any in this phase may have taken one that was queued, or had fired.
    has_lost: bool,
}

/// A binding, or a search that is to go on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The ranks; then 0 and the binding, or 1 more than a pinning and its variables' values.
    key: SmallVec<[Value; 8]>,
    /// The agenda's losses when the binding was found, or how many the search is to look for.
    count: u32,
}

impl Entry {
    #[inline(always)]
    fn is_binding(&self, ranks: &[Value]) -> bool {
        self.key.iter().zip(ranks).all(|(own, rank)| own == rank)
            && self.key[ranks.len()].bits() == 0
    }
}

/// One search of a rule's bindings.
struct Search<'a> {
    pinning: usize,
    values: &'a [Value],
    most: u32,
    /// Whether it is likely to meet bindings that have fired.
    is_repeated: bool,
}

impl Agenda {
    #[inline]
    pub fn clear(&mut self) {
        self.due.clear();
        self.seeds.clear();
        self.is_stale = false;
    }

    /// Begins a phase.
    pub fn reset(&mut self) {
        self.clear();
        (self.batch, self.has_lost) = (FIRST_BATCH, false);
    }

    /// There may be new bindings in which a pinning's variables have some values.
    #[inline]
    pub fn may_gain(&mut self, pinning: usize, values: Values, facts: usize) {
        if self.is_stale {
            return;
        }
        if pinning == Joins::UNPINNED || self.seeds.len() > WORTH_PLANNING + facts / 2 {
            self.clear();
            self.seeds.push((Joins::UNPINNED, Values::new()));
            self.is_stale = true;
        } else {
            self.seeds.push((pinning, values));
        }
    }

    /// Bindings in which a pinning's variables have some values may have stopped holding. Those of them
    /// that have fired are freed to fire again.
    #[inline]
    pub fn may_lose(
        &mut self,
        cx: &mut Context<'_>,
        position: usize,
        pinning: usize,
        values: &[Value],
    ) {
        self.losses = self.losses.wrapping_add(1);
        self.has_lost |= cx.me.fired[position].len() + self.due.len() > 0;
        if cx.me.fired[position].len() > 0 {
            self.prune(cx, position, pinning, values);
        }
    }

    fn prune(&mut self, cx: &mut Context<'_>, position: usize, pinning: usize, values: &[Value]) {
        let rule = &*cx.persona.rules[position];
        if self.is_stale && pinning == Joins::UNPINNED {
            // The search that is due in any case shows which hold, unless it stops early.
            self.clear();
            let most = self.batch + cx.me.fired[position].len() as u32;
            let search = Search { pinning, values, most, is_repeated: true };
            let mut held =
                SmallVec::<[u64; 2]>::from_elem(0, cx.me.fired[position].extent().div_ceil(64));
            let is_cut =
                self.search(cx, position, search, |row| held[row / 64] |= 1 << (row % 64)).1;
            if !is_cut && cx.has_budget() {
                return cx.me.fired[position].keep_only(&held);
            }
        }
        let mut keys = Values::from_elem(Value::BLANK, rule.variables.len());
        for (&place, &value) in rule.joins.pinnings[pinning].places.iter().zip(values) {
            keys[place] = value;
        }
        let mut cursor = cx.me.fired[position].search(&keys);
        while let Some(row) = cx.me.fired[position].next(&mut cursor, &keys, &mut cx.budget) {
            let binding = few(cx.me.fired[position].row(row)[1..].iter().copied());
            if !holds(cx, rule, &binding, |_| true) {
                if !cx.has_budget() {
                    return;
                }
                cx.me.fired[position].remove(row);
            }
        }
    }

    /// The first binding that holds and has not fired.
    #[inline]
    pub fn next(&mut self, cx: &mut Context<'_>, position: usize) -> Option<Values> {
        let rule = &*cx.persona.rules[position];
        let mut seeds = std::mem::take(&mut self.seeds);
        for (pinning, values) in seeds.drain(..) {
            let is_repeated = std::mem::take(&mut self.is_stale);
            let search = Search { pinning, values: &values, most: self.batch, is_repeated };
            self.search(cx, position, search, |_| {});
        }
        self.seeds = seeds;
        while let Some(mut entry) = self.due.pop().filter(|_| cx.has_budget()) {
            let (ranks, rest) = entry.key.split_at_mut(rule.joins.ranks);
            let values = &rest[1..];
            if let Some(pinning) = (rest[0].bits() as usize).checked_sub(1) {
                let mut most = entry.count;
                if pinning == Joins::UNPINNED {
                    // It finds all that are queued, and must get past them or it would never end.
                    most = most.saturating_add(self.due.len() as u32);
                    self.due.clear();
                }
                let search = Search { pinning, values, most, is_repeated: true };
                if self.search(cx, position, search, |_| {}).0 > 0 {
                    self.batch = self.batch.max(entry.count.min(8 * FIRST_BATCH));
                }
                continue;
            }
            if rule.is_plain_join && !self.has_lost {
                // It rests on a new fact, or has been looked up already. So it has not fired.
                while self.due.peek().is_some_and(|next| next.is_binding(ranks)) {
                    self.due.pop();
                }
                return Some(few(values.iter().copied()));
            }
            if cx.me.fired[position].position(values).is_some() {
                continue;
            }
            // It may hold through newer facts than before, which gives it a later turn.
            let mut is_on_time = true;
            let is_alive = entry.count == self.losses
                || holds(cx, rule, values, |now| {
                    is_on_time = now == ranks;
                    ranks.copy_from_slice(now);
                    true
                });
            match (is_alive, is_on_time) {
                (true, true) => return Some(few(values.iter().copied())),
                (true, false) => self.due.push(Entry { count: self.losses, ..entry }),
                (false, _) => self.batch = (self.batch - 1).max(1),
            }
        }
        None
    }

    /// Queues bindings, and tells `has_fired` the row of each that it passes over. Gives how many it
    /// queued, and whether it stopped early.
    #[inline]
    fn search(
        &mut self,
        cx: &mut Context<'_>,
        position: usize,
        Search { pinning, values, most, is_repeated }: Search<'_>,
        mut has_fired: impl FnMut(usize),
    ) -> (u32, bool) {
        let rule = &*cx.persona.rules[position];
        let (plan, ranks) = (plan(cx, position, pinning), rule.joins.ranks);
        let (sorted, mut count, mut bound) = (plan.sorted_ranks, 0, Values::new());
        let is_cut = run(cx, rule, plan, &rule.joins.pinnings[pinning].variables, values, |cx| {
            let mut key = SmallVec::<[Value; 8]>::new();
            cx.scratch.ranks[..ranks].iter().for_each(|&rank| key.push(rank));
            key.push(Value::from_bits(0));
            rule.variables.iter().for_each(|&it| key.push(cx.scratch.variables[it as usize]));
            if is_repeated && let Some(row) = cx.me.fired[position].position(&key[ranks + 1..]) {
                has_fired(row);
                cx.budget -= 2;
                return false;
            }
            count += 1;
            if count > most && bound[..] != key[..sorted] {
                bound = key[..sorted].into();
                return true;
            } else if count == most {
                bound = key[..sorted].into();
            }
            cx.budget -= KEEPING;
            self.due.push(Entry { key, count: self.losses });
            count == most && sorted == ranks && ranks > 0
        });
        if is_cut {
            let mut key = SmallVec::from_slice(&bound);
            key.resize(ranks, Value::from_bits(0));
            key.push(Value::from_bits(1 + pinning as u64));
            key.extend_from_slice(values);
            self.due.push(Entry { key, count: count.saturating_mul(2) });
        }
        (count, is_cut)
    }
}

/// The order of joins that suits the character's facts. It is chosen again as they double or halve.
#[inline(always)]
fn plan<'a>(cx: &mut Context<'a>, position: usize, pinning: usize) -> &'a Plan {
    let (joins, play) = (&cx.persona.rules[position].joins, &*cx.compiled.play);
    let facts = &mut cx.me.facts;
    if !joins.pinnings[pinning].has_choice || facts.count < WORTH_PLANNING {
        return joins.plan(play, pinning, 0);
    }
    let key = (position as u32, pinning as u32);
    let known = facts.matched.as_ref().and_then(|it| it.plans.get(&key));
    let known = known.filter(|(_, then)| (then / 2..then * 2).contains(&facts.count));
    let number = known.map(|known| known.0).unwrap_or_else(|| {
        let number = joins.choose(play, pinning, |fact, columns| {
            facts.find(fact).map_or(0.0, |found| facts.rows(found).rows_per_key(columns))
        });
        facts.matched.get_or_insert_default().plans.insert(key, (number, facts.count));
        number
    });
    joins.plan(play, pinning, number)
}

#[inline(always)]
fn run(
    cx: &mut Context<'_>,
    rule: &Rule,
    plan: &Plan,
    pinned: &[Variable],
    values: &[Value],
    found: impl FnMut(&mut Context<'_>) -> bool,
) -> bool {
    if cx.scratch.ranks.len() < rule.joins.ranks {
        cx.scratch.ranks.resize(rule.joins.ranks, Value::NONE);
    }
    cx.budget -= 1;
    cx.rebind(pinned, values);
    plan.condition.search(cx, found)
}

/// Whether a binding holds. If so, `ranked` is given its ranks.
#[inline(always)]
fn holds(
    cx: &mut Context<'_>,
    rule: &Rule,
    binding: &[Value],
    mut ranked: impl FnMut(&[Value]) -> bool,
) -> bool {
    let plan = rule.joins.plan(&cx.compiled.play, Joins::PINNED, 0);
    let found = |cx: &mut Context<'_>| ranked(&cx.scratch.ranks[..rule.joins.ranks]);
    run(cx, rule, plan, &rule.variables, binding, found)
}
