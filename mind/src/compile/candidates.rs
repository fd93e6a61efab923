//! What a search goes through: the seen, the known, facts and deeds.

use pathema_grammar::play::Index;
use smallvec::SmallVec;

use super::Condition;
use super::pattern::{EventPattern, Occurrence, Pattern};
use super::search::{Found, Sieve};
use crate::thought::Thought;
use crate::value::{Id, Value};

impl Thought<'_> {
    /// Goes on with one candidate. Its rank among the others orders a rule's bindings.
    #[inline(always)]
    fn offer(
        &mut self,
        rank: impl FnOnce(&Self) -> u64,
        found: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        self.budget -= 1;
        let is_ranking = self.desk.agendas.is_ranking;
        if is_ranking {
            let rank = rank(self);
            self.desk.agendas.ranks.push(rank);
        }
        let stopped = self.budget >= 0 && found(self);
        if is_ranking {
            self.desk.agendas.ranks.pop();
        }
        stopped
    }

    #[inline(always)]
    fn passes(&self, value: Value, sieve: Option<Sieve>) -> bool {
        sieve.is_none_or(|(name, limit)| limit.admits(self.attribute(value, name).float()))
    }

    #[inline(never)]
    pub(super) fn each_branch(&mut self, branches: &[Condition], found: Found<'_>) -> bool {
        (0..).zip(branches).any(|(rank, branch)| {
            self.offer(|_| rank, |thought| branch.search(thought, &mut *found))
        })
    }

    /// The position of the next of the seen that a search could want, from a position on.
    #[inline(always)]
    fn next_seen(
        &self,
        from: usize,
        end: usize,
        pattern: &Pattern,
        sieve: Option<Sieve>,
    ) -> Option<usize> {
        let mut seen = self.desk.seen[from..end].iter();
        let models = &self.me.models;
        let hints = &self.desk.hints;
        let found = match sieve {
            Some((name, limit)) if Some(name) == self.program.chief_opinion => {
                seen.position(|&id| {
                    let opinion = models.find(id, hints).map(|model| model.opinion);
                    limit.admits(opinion.unwrap_or_else(|| self.modelled(id, name)).float())
                        && pattern.admits_present(self, id)
                })
            }
            _ => seen
                .position(|&id| pattern.admits_present(self, id) && self.passes(id.into(), sieve)),
        };
        Some(from + found?)
    }

    #[inline(always)]
    pub(super) fn each_seen(
        &mut self,
        pattern: &Pattern,
        sieve: Option<Sieve>,
        mut found: impl FnMut(&mut Thought<'_>, Id) -> bool,
    ) -> bool {
        self.look();
        if !pattern.may_admit(self.desk.seen_kinds) {
            return false;
        }
        let (mut from, end) = match pattern.key(self) {
            Value::BLANK => (0, self.desk.seen.len()),
            key => {
                let position = key.entity().and_then(|id| self.desk.seen.binary_search(&id).ok());
                position.map_or((0, 0), |position| (position, position + 1))
            }
        };
        self.budget -= (end - from) as i64;
        while let Some(position) =
            self.next_seen(from, end, pattern, sieve).filter(|_| self.budget >= 0)
        {
            let id = self.desk.seen[position];
            if pattern.binds(self, id.into())
                && self.offer(|_| id.serial().into(), |thought| found(thought, id))
            {
                return true;
            }
            from = position + 1;
        }
        false
    }

    #[inline(never)]
    pub(super) fn each_known(&mut self, pattern: &Pattern, areas: bool, found: Found<'_>) -> bool {
        let mut offer = |thought: &mut Self, id: Id| {
            pattern.accepts(thought, id.into())
                && thought.offer(|_| id.serial().into(), |thought| found(thought))
        };
        let key = pattern.key(self);
        if key != Value::BLANK {
            let known = key.entity().filter(|&id| {
                self.world.is_area(id) || self.model(id).is_some_and(|model| model.known)
            });
            return known.is_some_and(|id| offer(self, id));
        }
        let world = self.world;
        if areas && world.areas_around(self.area()).any(|area| offer(self, Id::declared(area))) {
            return true;
        }
        let mut from = 0;
        while let Some(skipped) = self.me.models.list[from..]
            .iter()
            .position(|model| pattern.admits(self, model.id.into()) && model.known)
        {
            if offer(self, self.me.models.list[from + skipped].id) {
                return true;
            }
            from += skipped + 1;
        }
        false
    }

    /// Calls `found` with the row of each fact that matches. A sieve is for a fact of one value.
    #[inline(always)]
    pub(super) fn each_fact(
        &mut self,
        fact: Index,
        patterns: &[Pattern],
        sieve: Option<Sieve>,
        mut found: impl FnMut(&mut Thought<'_>, usize) -> bool,
    ) -> bool {
        let facts = &self.me.facts;
        let Some(relation) = facts.find(fact).filter(|&relation| facts.rows(relation).len() > 0)
        else {
            return false;
        };
        let only = match patterns {
            [only] if only.is_open(self) => only,
            _ => return self.each_keyed_fact(relation, patterns, sieve, &mut found),
        };
        self.budget -= facts.rows(relation).len() as i64;
        let mut from = 0;
        while let Some((row, value)) = self
            .me
            .facts
            .rows(relation)
            .next_single(from, |value| self.passes(value, sieve) && only.admits(self, value))
        {
            let age = |thought: &Self| thought.me.facts.rows(relation).age(row);
            if only.binds(self, value) && self.offer(age, |thought| found(thought, row)) {
                return true;
            }
            from = row + 1;
        }
        false
    }

    #[inline(never)]
    fn each_keyed_fact(
        &mut self,
        relation: usize,
        patterns: &[Pattern],
        sieve: Option<Sieve>,
        found: &mut dyn FnMut(&mut Thought<'_>, usize) -> bool,
    ) -> bool {
        let keys: SmallVec<[Value; 4]> = patterns.iter().map(|pattern| pattern.key(self)).collect();
        let keys = if keys.iter().all(|&key| key == Value::BLANK) { &[] } else { &keys[..] };
        let mut cursor = self.me.facts.rows(relation).search(keys);
        while let Some(row) = self
            .me
            .facts
            .rows(relation)
            .next(&mut cursor, keys, &mut self.budget)
            .filter(|_| self.budget >= 0)
        {
            let matches = patterns.iter().enumerate().all(|(column, pattern)| {
                let value = self
                    .me
                    .facts
                    .rows(relation)
                    .get(row)
                    .map_or(Value::NONE, |values| values[column]);
                pattern.accepts(self, value) && self.passes(value, sieve)
            });
            let age = |thought: &Self| thought.me.facts.rows(relation).age(row);
            if matches && self.offer(age, |thought| found(thought, row)) {
                return true;
            }
        }
        false
    }

    /// One's own running directives; or another's, and what it has done since one's last cycle.
    #[inline(never)]
    pub(super) fn each_deed(&mut self, event: &EventPattern, found: Found<'_>) -> bool {
        let (world, action) = (self.world, event.topic);
        let objects = self.program.actions[action as usize].objects.len();
        let mut try_all =
            |thought: &mut Thought<'_>, subject: Id, deeds: &[SmallVec<[Value; 2]>]| {
                let kinds = world.entities[subject.slot()].kinds;
                (0..).zip(deeds).any(|(rank, arguments)| {
                    let deed = Occurrence {
                        subject: subject.into(),
                        first: arguments.first().copied().unwrap_or_default(),
                        kinds,
                        arguments,
                        objects,
                    };
                    event.arguments_match(thought, deed)
                        && thought.offer(|_| rank, |thought| found(thought))
                })
            };
        if event.subject.key(self) == self.id.into() {
            let running = self.me.running.iter().filter(|running| running.action == action);
            let deeds: SmallVec<[_; 2]> =
                running.map(|running| running.arguments.clone()).collect();
            return event.subject.accepts(self, self.id.into()) && try_all(self, self.id, &deeds);
        }
        self.each_seen(&event.subject, None, |thought, id| {
            let other = &world.entities[id.slot()];
            let from = if thought.in_cycle { thought.me.perceived } else { u64::MAX };
            let done =
                world.log.chain(other.last_event, from).filter(|(_, done)| done.topic == action);
            let mut deeds: SmallVec<[_; 2]> =
                done.map(|(_, done)| done.arguments.clone()).collect();
            deeds.reverse();
            deeds.extend(
                other.doing.iter().filter(|doing| doing.0 == action).map(|doing| doing.1.clone()),
            );
            try_all(thought, id, &deeds)
        })
    }
}
