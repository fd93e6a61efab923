//! Brings entities back from an archive, and gives those who stayed what they had known of them.

use std::collections::BTreeSet;

use pathema_grammar::Span;
use pathema_grammar::play::{Assign, Index};
use serde::{Deserialize, Serialize};

use super::heir::Forebear;
use super::{Archived, Engine, Estate};
use crate::character::feelings::Felt;
use crate::character::models::Model;
use crate::character::notes::Detail;
use crate::thought::Thought;
use crate::value::{Id, Value};
use crate::world::Shown;

/// A part of an archive, by the archive's own numbers.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::engine) struct Returning {
    /// By serial number.
    pub entities: BTreeSet<u32>,
    pub facts: BTreeSet<Index>,
    /// Each with the serial number of its owner.
    pub attributes: BTreeSet<(u32, Index)>,
    /// Likewise.
    #[serde(default)]
    pub remnants: BTreeSet<(u32, Remnant)>,
}

/// Something that an entity had by way of a line of the play, and lost with it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::engine) enum Remnant {
    /// What it thought of others under this name.
    Opinion(Index),
    /// The cooldown of its goal at this position.
    Goal(usize),
    /// The bindings for which its rule at this position had fired.
    Rule(usize),
    /// Its area, or its holder.
    Place,
}

impl Returning {
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
            && self.facts.is_empty()
            && self.attributes.is_empty()
            && self.remnants.is_empty()
    }

    fn includes(&self, value: Value) -> bool {
        value.entity().is_some_and(|id| self.entities.contains(&id.serial()))
    }
}

impl Engine {
    /// Gives a part of an archive to the entities of the same names, which must be in the world.
    pub(in crate::engine) fn bring_back(&mut self, estate: &mut Estate<'_>, returning: &Returning) {
        let archive = estate.old;
        let found = archive.entities.iter().filter_map(|old| Some((old, estate.id(old.id)?)));
        let (back, stayed): (Vec<_>, Vec<_>) =
            found.partition(|(old, _)| returning.includes(old.id.into()));
        for &(old, id) in &back {
            self.inherit_place(estate, old, id);
        }
        self.as_of(archive.time, |engine| {
            for &(old, id) in &back {
                crate::stack::to_think(|| engine.inherit_character(estate, old, id));
            }
        });
        for (old, id) in stayed {
            let forebear = self.forebear(estate, old, id);
            self.thought(id).with_stack(|it| it.remember(estate, &forebear, returning));
            self.publish(id);
        }
    }
    /// What an entity that is still in the play has had to do without.
    pub(super) fn remnants_of(&self, estate: &Estate<'_>, old: &Archived, id: Id) -> Vec<Remnant> {
        let state = &old.state;
        let notes = state.models.details.iter().flat_map(Detail::notes);
        let chief = estate.was.chief_opinion.filter(|_| state.models.iter().next().is_some());
        let opinions = notes.map(|note| note.0).filter(|&name| name != Shown::HOLDER).chain(chief);
        let goals = state.goals.iter().enumerate().filter(|it| it.1.ready > estate.old.time);
        let rules = state.fired.iter().enumerate().filter(|it| it.1.len() > 0);
        let remnants = (opinions.map(Remnant::Opinion).chain([Remnant::Place]))
            .chain(goals.map(|goal| Remnant::Goal(goal.0)))
            .chain(rules.map(|rule| Remnant::Rule(rule.0)));
        remnants.filter(|&remnant| self.place_for(remnant, estate, old, id).is_none()).collect()
    }

    /// The number that the play now has for a remnant, if it has any.
    fn place_for(
        &self,
        remnant: Remnant,
        estate: &Estate<'_>,
        old: &Archived,
        id: Id,
    ) -> Option<usize> {
        let Forebear { was, is, .. } = self.forebear(estate, old, id);
        match remnant {
            Remnant::Opinion(name) => estate.attribute(name).map(|name| name as usize),
            Remnant::Goal(old) => is.goals.iter().position(|goal| goal.name == was.goals[old].name),
            Remnant::Rule(old) => is.rules.iter().position(|rule| *rule == was.rules[old]),
            Remnant::Place => estate.id(old.holder.unwrap_or(old.area)).map(Id::slot),
        }
    }

    /// Gives an entity back a remnant if both have a place, and says whether they have.
    pub(super) fn restore_remnant(
        &mut self,
        remnant: Remnant,
        estate: &Estate<'_>,
        old: &Archived,
    ) -> bool {
        let Some(id) = estate.id(old.id) else { return false };
        let Some(place) = self.place_for(remnant, estate, old, id) else { return false };
        let (forebear, state) = (self.forebear(estate, old, id), &old.state);
        match remnant {
            Remnant::Opinion(name) => {
                for (position, model) in state.models.iter().enumerate() {
                    let is_chief = estate.was.chief_opinion == Some(name)
                        && model.ties & Model::CHIEF_OPINION != 0;
                    let mut notes =
                        state.models.details.get(position).into_iter().flat_map(Detail::notes);
                    let noted = notes.find(|note| note.0 == name).map(|note| note.1);
                    let value = is_chief.then_some(model.opinion).or(noted);
                    if let Some((whom, value)) = estate.id(model.id).zip(value) {
                        let value = estate.value(value, &self.state.world);
                        self.thought(id).imagine(whom, place as Index, Assign::Set, value);
                    }
                }
            }
            Remnant::Goal(old) => {
                self.state.characters[id.slot()].goals[place].ready = state.goals[old].ready;
            }
            Remnant::Rule(_) => {
                self.thought(id).inherit_fired(estate, &forebear, |rule, _| rule == place)
            }
            Remnant::Place if self.state.world.entities[id.slot()].holder.is_some() => {}
            Remnant::Place => {
                self.inherit_place(estate, old, id);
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

impl Thought<'_> {
    /// Takes what it had that concerns whatever is returning, and keeps all else as it now is.
    fn remember(
        &mut self,
        estate: &mut Estate<'_>,
        forebear: &Forebear<'_>,
        returning: &Returning,
    ) {
        let state = &forebear.entity.state;
        for old in &forebear.was.values {
            let Some(new) = forebear.is.cell(estate.attribute(old.name)) else { continue };
            let is_empty = self.own(new.name) == Some(Value::NONE);
            if returning.attributes.contains(&(forebear.entity.id.serial(), old.name))
                || (is_empty && returning.includes(state.values[old.at as usize]))
            {
                self.inherit_value(estate, forebear, old, new);
            }
        }
        if !self.persona.is_character {
            return;
        }
        self.forget_the_removed();
        for (old, rows) in state.facts.relations() {
            let Some(fact) = estate.facts[old as usize] else { continue };
            let is_back = |row: &&[Value]| {
                returning.facts.contains(&old) || row.iter().any(|&it| returning.includes(it))
            };
            let rows = rows.iter().filter(is_back).filter_map(|row| estate.values(row, self.world));
            for row in Vec::from_iter(rows) {
                self.believe(fact, &row, Span::default());
            }
        }
        self.inherit_fired(estate, forebear, |_, row| row.iter().any(|&it| returning.includes(it)));
        self.inherit_models(estate, forebear, |id| returning.includes(id.into()));
        self.feel_again(estate, forebear, returning);
    }

    /// Takes back its emotions toward those who are returning, as faded as they would be by now.
    fn feel_again(&mut self, estate: &Estate<'_>, forebear: &Forebear<'_>, returning: &Returning) {
        let is_back =
            |felt: &Felt| felt.direction().is_some_and(|it| returning.entities.contains(&it));
        self.fade();
        let (mut felt, mood) = (std::mem::take(&mut self.me.feelings.felt), self.me.feelings.mood);
        // With no edit in between, it still has them toward the keys that those entities had.
        if std::ptr::eq(estate.was, estate.is) {
            felt.retain(|felt| !is_back(felt));
        }
        self.inherit_feelings(estate, forebear, is_back);
        self.fade();
        felt.append(&mut self.me.feelings.felt);
        self.me.feelings.replace(felt);
        self.me.feelings.mood = mood;
    }
}
