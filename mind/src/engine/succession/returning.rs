//! Brings entities back from an archive, and gives those who stayed what they had known of them.

use std::collections::BTreeSet;

use pathema_grammar::Span;
use pathema_grammar::play::Index;
use serde::{Deserialize, Serialize};

use super::heir::Forebear;
use super::{Engine, Estate};
use crate::character::feelings::Felt;
use crate::thought::Thought;
use crate::value::Value;

/// A part of an archive, by the archive's own numbers.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::engine) struct Returning {
    /// By serial number.
    pub entities: BTreeSet<u32>,
    pub facts: BTreeSet<Index>,
    /// Each with the serial number of its owner.
    pub attributes: BTreeSet<(u32, Index)>,
}

impl Returning {
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty() && self.facts.is_empty() && self.attributes.is_empty()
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
        self.inherit_fired(estate, forebear, |row| row.iter().any(|&it| returning.includes(it)));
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
