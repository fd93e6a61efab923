//! Carries a mind's state over to a play that has been edited, by name.
//!
//! The new play is opened afresh, and then given all that it still has a place for. So whatever the
//! edit added starts as it would at the opening, and whatever it took away is dropped and named.

mod heir;
mod legend;
mod restage;

use std::collections::BTreeMap;

use pathema_grammar::play::Index;
use pathema_protocol::Name;
use rustc_hash::FxHashMap;

pub(crate) use legend::Legend;

use super::{Engine, State};
use crate::character::Character;
use crate::output::Order;
use crate::value::{Id, Value};
use crate::world::{Entity, World};

/// How many of the entities that an edit has lost are named.
const NAMED: usize = 8;

/// A state, and the way from its numbers to those of the play that succeeds it.
struct Estate<'a> {
    old: &'a State,
    was: &'a Legend,
    is: &'a Legend,
    /// By serial number.
    entities: FxHashMap<u32, Id>,
    attributes: Vec<Option<Index>>,
    facts: Vec<Option<Index>>,
    actions: Vec<Option<Index>>,
    sources: Vec<Option<Index>>,
    /// What has been dropped, each with the first that had it and how many did.
    dropped: BTreeMap<String, (Name, usize)>,
}

/// For each item of one list, its position in another.
fn positions<T: std::hash::Hash + Eq>(old: &[T], new: &[T]) -> Vec<Option<Index>> {
    let new = FxHashMap::from_iter(new.iter().zip(0..));
    old.iter().map(|item| new.get(item).copied()).collect()
}

impl Estate<'_> {
    fn id(&self, old: Id) -> Option<Id> {
        self.entities.get(&old.serial()).copied()
    }

    fn area(&self, old: Index) -> Option<Id> {
        self.id(self.old.world.entities[old as usize].id)
    }

    fn attribute(&self, old: Index) -> Option<Index> {
        self.attributes.get(old as usize).copied().flatten()
    }

    /// An entity that is gone becomes `none`.
    fn value(&self, old: Value, world: &World) -> Value {
        match (old.entity(), old.text_index()) {
            (Some(id), _) => self.id(id).into(),
            (_, Some(text)) => {
                world.texts().intern(self.old.world.texts().get(text)).unwrap_or_default()
            }
            _ => old,
        }
    }

    /// Unless one is an entity that is gone.
    fn values(&self, old: &[Value], world: &World) -> Option<Vec<Value>> {
        let kept = |&old: &Value| {
            Some(self.value(old, world)).filter(|&new| new != Value::NONE || old == Value::NONE)
        };
        old.iter().map(kept).collect()
    }

    fn drop(&mut self, what: String, whose: &Name) {
        self.dropped.entry(what).or_insert((whose.clone(), 0)).1 += 1;
    }
}

impl Engine {
    /// Takes over from another play's state. It must have just opened, with that state's seed and
    /// time. Gives what it had to drop, in words.
    pub(crate) fn succeed(&mut self, old: &State, was: &Legend, is: &Legend) -> Vec<String> {
        let mut estate = Estate {
            old,
            was,
            is,
            entities: FxHashMap::default(),
            attributes: positions(&was.attributes, &is.attributes),
            facts: positions(&was.facts, &is.facts),
            actions: positions(&was.actions, &is.actions),
            sources: positions(&was.sources, &is.sources),
            dropped: BTreeMap::new(),
        };
        let mut cast = Vec::from_iter(old.world.entities.iter().filter(|entity| entity.present));
        cast.sort_by_key(|entity| entity.id);
        let mut notes = self.inherit_cast(&mut estate, &cast);
        for entity in &cast {
            if let Some(id) = estate.id(entity.id) {
                self.inherit_place(&estate, entity, id);
            }
        }
        self.inherit_gaze(&estate);
        self.inherit_world(&estate);
        // The body knows all this already, or is to be given a new programme.
        self.take_under_way();
        self.out().orders.clear();
        self.out().lines.clear();
        for entity in &cast {
            match estate.id(entity.id) {
                Some(id) => {
                    crate::stack::to_think(|| self.inherit_character(&mut estate, entity, id))
                }
                None => self.cancel_all(&old.characters[entity.id.slot()]),
            }
        }
        notes.extend(estate.dropped.into_iter().map(|(what, (first, count))| match count {
            1 => format!("{what} of {first}"),
            _ => format!("{what} of {first} and {} more", count - 1),
        }));
        notes
    }

    /// Brings back those who were spawned, and takes away those whom the story had removed.
    fn inherit_cast(&mut self, estate: &mut Estate<'_>, cast: &[&Entity]) -> Vec<String> {
        let (old, was) = (estate.old, estate.was);
        for (index, (name, _)) in (0..).zip(&was.declared) {
            let id = self.named(name).filter(|&id| !self.state.world.is_area(id));
            match id {
                Some(id) if !old.world.is_present(Id::declared(index)) => self.remove(id),
                _ => estate.entities.extend(self.named(name).map(|id| (index, id))),
            }
        }
        let mut notes = Vec::from_iter(self.inherit_town(estate));
        let mut lost = Vec::new();
        for entity in cast {
            let id = self.named(&entity.name).or_else(|| self.respawn(estate, entity));
            match id.filter(|&id| self.state.world.is_area(id) == old.world.is_area(entity.id)) {
                Some(id) => {
                    estate.entities.insert(entity.id.serial(), id);
                }
                None => {
                    estate.entities.remove(&entity.id.serial());
                    lost.push(&*entity.name);
                }
            }
        }
        if lost.len() > NAMED {
            notes.push(format!("{} and {} more", lost[..NAMED].join(", "), lost.len() - NAMED));
        } else if !lost.is_empty() {
            notes.push(lost.join(", "));
        }
        notes
    }

    /// Creates again one who was spawned, if the play still has its kind.
    fn respawn(&mut self, estate: &Estate<'_>, old: &Entity) -> Option<Id> {
        let is_spawned = old.id.serial() as usize >= estate.was.declared.len()
            && !estate.old.town.parts().any(|part| part == old.id);
        let kind =
            estate.was.personas[old.persona as usize].kind.as_ref().filter(|_| is_spawned)?;
        let persona = self.program.play.kinds.iter().find(|known| known.name == *kind)?.persona;
        let area =
            estate.area(old.area).filter(|_| self.program.play.personas[persona as usize].used)?;
        let id = self.create(old.name.clone(), persona, area.slot() as Index);
        self.truth(id).take_starting_values(&[], &[]);
        self.open_eyes(id);
        Some(id)
    }

    /// Keeps the records of the houses, and opens those that were open. Says if they were lost.
    fn inherit_town(&mut self, estate: &Estate<'_>) -> Option<String> {
        let (town, world) = (&estate.old.town, &self.state.world);
        if estate.was.census != estate.is.census {
            return (!town.is_untouched()).then(|| {
                "what had happened in the town's houses, since its tables have changed".into()
            });
        }
        let packed = |value: Value| value.entity().is_some_and(|id| id.serial() == Id::SERIALS);
        let value = |value: Value| if packed(value) { value } else { estate.value(value, world) };
        self.state.town = town.translated(|name| estate.attribute(name), value);
        for &number in town.awake.keys() {
            // One that cannot be built now is left out, and its residents are named as lost.
            let _ = self.open_house(number);
            let parts = self
                .state
                .town
                .awake
                .get(&number)
                .map(|house| house.parts.clone())
                .unwrap_or_default();
            let gone = parts
                .iter()
                .zip(&town.awake[&number].parts)
                .filter(|(_, old)| !estate.old.world.is_present(**old));
            for (&id, _) in gone {
                self.banish(id);
            }
        }
        None
    }

    /// A character stays where it was. So does a prop that the story has moved, and any other goes
    /// where the play now puts it.
    fn inherit_place(&mut self, estate: &Estate<'_>, old: &Entity, id: Id) {
        let began_in = estate.was.declared.get(old.id.serial() as usize).map(|declared| declared.1);
        let is_as_declared =
            began_in == Some(old.area) && old.holder.is_none() && !self.is_character(id);
        let is_placed =
            self.program.play.entities.get(id.serial() as usize).is_some_and(|declared| {
                declared.at.is_some() || estate.area(old.area) != Some(Id::declared(declared.area))
            });
        if self.state.world.is_area(id) || (is_as_declared && is_placed) {
            return;
        }
        if let Some(area) = estate.area(old.area) {
            self.state.world.relocate(id, area.slot() as Index, old.position);
        }
        if let Some(holder) = old.holder.and_then(|holder| estate.id(holder)) {
            self.hand_over(id, Some(holder));
        }
    }

    fn inherit_gaze(&mut self, estate: &Estate<'_>) {
        let mut watched = Vec::from_iter(estate.old.watched.iter().filter_map(|&id| estate.id(id)));
        watched.sort_unstable();
        self.state.watched = watched;
        self.follow_the_watcher();
    }

    fn inherit_world(&mut self, estate: &Estate<'_>) {
        let (old, world) = (&estate.old.world, &mut self.state.world);
        for (happening, position) in
            old.happenings.iter().zip(positions(&estate.was.happenings, &estate.is.happenings))
        {
            if let Some(position) = position {
                world.happenings[position as usize] = happening.clone();
            }
        }
        let kinds = positions(&estate.was.kinds, &estate.is.kinds);
        world.spawned.extend(
            old.spawned.iter().filter_map(|(&kind, &last)| Some((kinds[kind as usize]?, last))),
        );
        world.cycles = old.cycles;
        world.ways = old.ways.clone();
        self.state.narrator.dice = estate.old.narrator.dice.clone();
        self.state.character_cycles = estate.old.character_cycles;
        // No new directive may take the id of one that the body has yet to hear is cancelled.
        for (new, old) in self.state.characters.iter_mut().zip(&estate.old.characters) {
            new.issued = old.issued;
        }
    }

    fn cancel_all(&mut self, old: &Character) {
        self.out()
            .orders
            .extend(old.running.iter().map(|running| (Id::default(), Order::Cancel(running.id))));
    }
}
