//! The way from the numbers in an archive to those of the play that is running.

use std::cell::Cell;
use std::collections::BTreeMap;

use pathema_grammar::play::Index;
use pathema_protocol::Name;
use rustc_hash::FxHashMap;

use crate::engine::Engine;
use crate::engine::starting_values::take_starting_values;
use crate::state::{Archive, Archived, Entry, Event, Id, NameTable, Record, Value, World};

/// An archive, and what its numbers now mean.
pub(crate) struct Migration<'a> {
    pub old: &'a Archive,
    pub was: &'a NameTable,
    pub is: &'a NameTable,
    /// Whether the body is still performing the archive's directives.
    pub is_live: bool,
    /// By serial number.
    pub entities: FxHashMap<u32, Id>,
    attributes: Vec<Option<Index>>,
    pub facts: Vec<Option<Index>>,
    pub actions: Vec<Option<Index>>,
    pub sources: Vec<Option<Index>>,
    topics: Vec<Option<Index>>,
    /// What has been dropped, each with the first that had it and how many did.
    pub dropped: BTreeMap<String, (Name, usize)>,
    /// Set whenever something is found to have no place in the play.
    pub has_lost: Cell<bool>,
    /// The directives that go on under new ids, of which the body has yet to hear.
    pub resumed: Vec<u64>,
}

/// For each item of one list, its position in another.
pub(super) fn positions<T: std::hash::Hash + Eq>(old: &[T], new: &[T]) -> Vec<Option<Index>> {
    if std::ptr::eq(old, new) {
        return (0..old.len() as Index).map(Some).collect();
    }
    let new = FxHashMap::from_iter(new.iter().zip(0..));
    old.iter().map(|item| new.get(item).copied()).collect()
}

impl<'a> Migration<'a> {
    /// It knows no entity until [`Engine::find_names`].
    pub fn new(old: &'a Archive, was: &'a NameTable, is: &'a NameTable) -> Self {
        Self {
            old,
            was,
            is,
            is_live: false,
            entities: FxHashMap::default(),
            attributes: positions(&was.attributes, &is.attributes),
            facts: positions(&was.facts, &is.facts),
            actions: positions(&was.actions, &is.actions),
            sources: positions(&was.sources, &is.sources),
            topics: positions(&was.topics, &is.topics),
            dropped: BTreeMap::new(),
            has_lost: Cell::new(false),
            resumed: Vec::new(),
        }
    }

    pub fn id(&self, old: Id) -> Option<Id> {
        self.numbered(old.serial())
    }

    /// The entity that had a serial number.
    pub fn numbered(&self, serial: u32) -> Option<Id> {
        let id = self.entities.get(&serial).copied();
        if id.is_none() && self.old.names.contains_key(&serial) {
            self.has_lost.set(true);
        }
        id
    }

    pub fn attribute(&self, old: Index) -> Option<Index> {
        self.attributes.get(old as usize).copied().flatten()
    }

    pub fn topic(&self, old: u32) -> Option<u32> {
        self.topics.get(old as usize).copied().flatten()
    }

    /// An entity that is gone becomes `none`.
    pub fn value(&self, old: Value, world: &World) -> Value {
        match (old.entity(), old.text_index()) {
            (Some(id), _) => self.id(id).into(),
            (_, Some(number)) => {
                let text = self.old.texts.get(&number);
                text.and_then(|text| world.texts().intern(text)).unwrap_or_default()
            }
            _ => old,
        }
    }

    /// Unless one is an entity that is gone.
    pub fn values(&self, old: &[Value], world: &World) -> Option<Vec<Value>> {
        let kept = |&old: &Value| {
            Some(self.value(old, world)).filter(|&new| new != Value::NONE || old == Value::NONE)
        };
        old.iter().map(kept).collect()
    }

    /// The kinds of an event's subject, as [`Event::kinds`] has them.
    pub fn kinds(subject: Value, world: &World) -> u64 {
        subject.entity().map_or(u64::MAX, |id| world.entities[id.slot()].kinds)
    }

    /// Unless it names something that is gone.
    pub fn event(&self, old: &Event, world: &World) -> Option<Event> {
        let subject = self.values(&[old.subject], world)?[0];
        let arguments = self.values(&old.arguments, world)?;
        let area = |old: Index| Some(self.id(Id::declared(old))?.slot() as Index);
        Some(Event {
            topic: self.topic(old.topic)?,
            subject,
            kinds: Self::kinds(subject, world),
            first: arguments.first().copied().unwrap_or_default(),
            arguments: arguments.into(),
            areas: match old.areas {
                Some([began, ended]) => Some([area(began)?, area(ended)?]),
                None => None,
            },
            ..*old
        })
    }

    pub fn drop(&mut self, what: String, whose: &Name) {
        self.has_lost.set(true);
        self.dropped.entry(what).or_insert((whose.clone(), 0)).1 += 1;
    }

    /// Gives a record's entries this play's numbers. `has_same_parts` unless houses may have changed.
    pub fn translate(&self, record: &mut Record, world: &World, has_same_parts: bool) {
        let value = |value: Value| match value.entity() {
            Some(id) if id.serial() == Id::SERIALS => value,
            _ => self.value(value, world),
        };
        let entries = record.entries.iter().filter(|_| has_same_parts).filter_map(|&entry| {
            Some(match entry {
                Entry::Own(part, old, held) => Entry::Own(part, self.attribute(old)?, value(held)),
                Entry::Opinion(part, whom, old, held) => {
                    Entry::Opinion(part, whom, self.attribute(old)?, value(held))
                }
                Entry::Mood(..) | Entry::Gone(_) => entry,
            })
        });
        record.entries = entries.collect();
    }
}

impl Engine {
    /// Finds each entity that an archive names. A name that has gone from an area to an entity, or
    /// back, is another's.
    pub(crate) fn find_names(&mut self, migration: &mut Migration<'_>) {
        for (&serial, name) in &migration.old.names {
            migration.entities.extend(self.named(name).map(|id| (serial, id)));
        }
        for Archived { id: old, area, .. } in &migration.old.entities {
            let new = migration.entities.get(&old.serial());
            if new.is_some_and(|&new| self.state.world.is_area(new) != (old == area)) {
                migration.entities.remove(&old.serial());
            }
        }
    }

    /// Creates again one who was spawned, if it is not there, and the play has its kind and its area.
    pub(crate) fn respawn(&mut self, migration: &Migration<'_>, old: &Archived) -> Option<Id> {
        let kind = migration.was.personas[old.persona as usize].kind.as_ref()?;
        // A part of a house is not named for its kind, as the spawned are.
        let number = || old.name.strip_prefix(&**kind)?.strip_prefix('_')?.parse::<u64>().ok();
        let is_spawned = (number().is_some() || self.state.given_names.contains(&old.name))
            && old.id.serial() as usize >= migration.was.declared.len();
        if !is_spawned || self.named(&old.name).is_some() {
            return None;
        }
        let area = self.named(migration.old.names.get(&old.area.serial())?)?;
        let persona = self.compiled.play.kinds.iter().find(|known| known.name == *kind)?.persona;
        let world = &self.state.world;
        let is_possible = self.compiled.play.personas[persona as usize].used
            && world.is_area(area)
            && world.limit_passed(world.entities.len() - world.vacant.len(), 1).is_none();
        is_possible.then(|| {
            let id = self.create(old.name.clone(), persona, area.slot() as Index);
            take_starting_values(&mut self.truth(id), &[], &[]);
            self.work_out_cone(id);
            id
        })
    }
}
