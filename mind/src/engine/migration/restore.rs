//! Brings entities back from an archive, and gives those who stayed what they had known of them.

use pathema_grammar::Span;
use pathema_grammar::play::{Assign, Index};

use super::Migration;
use super::entity::{Former, inherit_feelings, inherit_fired, inherit_models, inherit_value};
use crate::engine::Engine;
use crate::eval::{Context, believe, fade, imagine};
use crate::perceive::forget_the_removed;
use crate::state::{ArchivePart, Archived, Detail, Felt, Id, Lost, Model, Shown, Value};

impl Engine {
    /// Gives a part of an archive to the entities of the same names, which must be in the world.
    pub(crate) fn bring_back(&mut self, migration: &mut Migration<'_>, returning: &ArchivePart) {
        let archive = migration.old;
        let found = archive.entities.iter().filter_map(|old| Some((old, migration.id(old.id)?)));
        let (back, stayed): (Vec<_>, Vec<_>) =
            found.partition(|(old, _)| returning.includes(old.id.into()));
        for &(old, id) in &back {
            self.inherit_place(migration, old, id);
        }
        self.as_of(archive.time, |engine| {
            for &(old, id) in &back {
                crate::eval::stack::to_think(|| engine.inherit_character(migration, old, id));
            }
        });
        for (old, id) in stayed {
            let former = self.former(migration, old, id);
            self.context(id).with_stack(|it| remember(it, migration, &former, returning));
            self.publish(id);
        }
    }

    /// What an entity that is still in the play has had to do without.
    pub(super) fn lost_by(&self, migration: &Migration<'_>, old: &Archived, id: Id) -> Vec<Lost> {
        let state = &old.state;
        let notes = state.models.details.iter().flat_map(Detail::notes);
        let chief = migration.was.chief_opinion.filter(|_| state.models.iter().next().is_some());
        let opinions = notes.map(|note| note.0).filter(|&name| name != Shown::HOLDER).chain(chief);
        let goals = state.goals.iter().enumerate().filter(|it| it.1.ready > migration.old.time);
        let rules = state.fired.iter().enumerate().filter(|it| it.1.len() > 0);
        let lost_parts = (opinions.map(Lost::Opinion).chain([Lost::Place]))
            .chain(goals.map(|goal| Lost::Goal(goal.0)))
            .chain(rules.map(|rule| Lost::Rule(rule.0)));
        lost_parts.filter(|&lost| self.place_for(lost, migration, old, id).is_none()).collect()
    }

    /// The number that the play now has for something lost, if it has any.
    fn place_for(
        &self,
        lost: Lost,
        migration: &Migration<'_>,
        old: &Archived,
        id: Id,
    ) -> Option<usize> {
        let Former { was, is, .. } = self.former(migration, old, id);
        match lost {
            Lost::Opinion(name) => migration.attribute(name).map(|name| name as usize),
            Lost::Goal(old) => is.goals.iter().position(|goal| goal.name == was.goals[old].name),
            Lost::Rule(old) => is.rules.iter().position(|rule| *rule == was.rules[old]),
            Lost::Place => migration.id(old.holder.unwrap_or(old.area)).map(Id::slot),
        }
    }

    /// Gives an entity back something lost if both have a place, and says whether they have.
    pub(super) fn restore_lost(
        &mut self,
        lost: Lost,
        migration: &Migration<'_>,
        old: &Archived,
    ) -> bool {
        let Some(id) = migration.id(old.id) else { return false };
        let Some(place) = self.place_for(lost, migration, old, id) else { return false };
        let (former, state) = (self.former(migration, old, id), &old.state);
        match lost {
            Lost::Opinion(name) => {
                for (position, model) in state.models.iter().enumerate() {
                    let is_chief = migration.was.chief_opinion == Some(name)
                        && model.ties & Model::CHIEF_OPINION != 0;
                    let mut notes =
                        state.models.details.get(position).into_iter().flat_map(Detail::notes);
                    let noted = notes.find(|note| note.0 == name).map(|note| note.1);
                    let value = is_chief.then_some(model.opinion).or(noted);
                    if let Some((whom, value)) = migration.id(model.id).zip(value) {
                        let value = migration.value(value, &self.state.world);
                        imagine(&mut self.context(id), whom, place as Index, Assign::Set, value);
                    }
                }
            }
            Lost::Goal(old) => {
                self.state.characters[id.slot()].goals[place].ready = state.goals[old].ready;
            }
            Lost::Rule(_) => {
                inherit_fired(&mut self.context(id), migration, &former, |rule, _| rule == place)
            }
            Lost::Place if self.state.world.entities[id.slot()].holder.is_some() => {}
            Lost::Place => {
                self.inherit_place(migration, old, id);
                self.join_holder(id);
            }
        }
        true
    }

    /// Takes a thing to where its holder now is.
    pub(super) fn join_holder(&mut self, id: Id) {
        if let Some(holder) = self.state.world.entities[id.slot()].holder {
            self.put(id, holder);
        }
    }
}

/// Takes what it had that concerns whatever is returning, and keeps all else as it now is.
fn remember(
    cx: &mut Context<'_>,
    migration: &mut Migration<'_>,
    former: &Former<'_>,
    returning: &ArchivePart,
) {
    let state = &former.entity.state;
    for old in &former.was.values {
        let Some(new) = former.is.cell(migration.attribute(old.name)) else { continue };
        let is_empty = cx.own(new.name) == Some(Value::NONE);
        if returning.attributes.contains(&(former.entity.id.serial(), old.name))
            || (is_empty && returning.includes(state.values[old.at as usize]))
        {
            inherit_value(cx, migration, former, old, new);
        }
    }
    if !cx.persona.is_character {
        return;
    }
    forget_the_removed(cx);
    for (old, rows) in state.facts.relations() {
        let Some(fact) = migration.facts[old as usize] else { continue };
        let is_back = |row: &&[Value]| {
            returning.facts.contains(&old) || row.iter().any(|&it| returning.includes(it))
        };
        let rows = rows.iter().filter(is_back).filter_map(|row| migration.values(row, cx.world));
        for row in Vec::from_iter(rows) {
            believe(cx, fact, &row, Span::default());
        }
    }
    inherit_fired(cx, migration, former, |_, row| row.iter().any(|&it| returning.includes(it)));
    inherit_models(cx, migration, former, |id| returning.includes(id.into()));
    feel_again(cx, migration, former, returning);
}

/// Takes back its emotions toward those who are returning, as faded as they would be by now.
fn feel_again(
    cx: &mut Context<'_>,
    migration: &Migration<'_>,
    former: &Former<'_>,
    returning: &ArchivePart,
) {
    let is_back = |felt: &Felt| felt.direction().is_some_and(|it| returning.entities.contains(&it));
    fade(cx);
    let (mut felt, mood) = (std::mem::take(&mut cx.me.feelings.felt), cx.me.feelings.mood);
    // With no edit in between, it still has them toward the keys that those entities had.
    if std::ptr::eq(migration.was, migration.is) {
        felt.retain(|felt| !is_back(felt));
    }
    inherit_feelings(cx, migration, former, is_back);
    fade(cx);
    felt.append(&mut cx.me.feelings.felt);
    cx.me.feelings.replace(felt);
    cx.me.feelings.mood = mood;
}
