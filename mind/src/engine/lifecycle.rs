//! How entities come into the world, move about in it, and leave it.

use glam::DVec3;
use pathema_grammar::Span;
use pathema_grammar::play::Index;
use pathema_protocol::{Change, Dice, Name};

use super::Engine;
use super::starting_values::{take_starting_knowledge, take_starting_values};
use crate::act::cancel;
use crate::eval::hearsay::{Telling, hear};
use crate::eval::{Compiler, Outgoing};
use crate::state::{Character, Entity, GoalState, Id, Label, Rows, Value, World};

impl Engine {
    /// Creates all that the play declares.
    pub(super) fn open(&mut self) {
        let compiled = self.compiled.clone();
        self.state.world_dice.dice = Some(Box::new(Dice::new(self.state.world.seed, "world", "")));
        self.state.world.entities.reserve_exact(compiled.play.entities.len());
        self.state.characters.reserve_exact(compiled.play.entities.len());
        let declared = || (0..).map(Id::declared).zip(&compiled.play.entities);
        for (_, entity) in declared() {
            self.create(entity.name.clone(), entity.persona, entity.area);
        }
        // A room's serial number is its slot, so whatever else comes later is numbered beyond those.
        self.state.world.serials = Id::SLOTS;
        self.schedule_happenings();
        for (id, entity) in declared() {
            let mut cx = self.truth(id);
            take_starting_values(&mut cx, &entity.starts, &[]);
            let at = entity.at.as_deref().map(|at| {
                at.each_ref()
                    .map(|axis| Compiler::new(&compiled.play).code(axis).get(&mut cx).or(0.0))
            });
            if let Some(at) = at {
                self.state.world.entities[id.slot()].position = DVec3::from_array(at);
            }
            self.work_out_cone(id);
            self.publish(id);
        }
        for (id, _) in declared() {
            take_starting_knowledge(&mut self.context(id));
        }
        self.wake_everyone();
    }

    /// Creates an entity, with no values yet.
    pub(super) fn create(&mut self, name: Name, persona: Index, area: Index) -> Id {
        let world = &mut self.state.world;
        let id = Id::new(world.serials, world.vacant.pop().unwrap_or(world.entities.len()));
        let centre = self.compiled.places.centre(area);
        let position = centre.unwrap_or_else(|| world.entities[area as usize].position);
        self.install(id, name, persona, area, position);
        id
    }

    /// Creates a room of a house, in a slot that a room has had or else in a new one. Its key is
    /// like that of a declared area, so that an area's number is all that is needed to find it.
    pub(super) fn create_room(
        &mut self,
        name: Name,
        persona: Index,
        slot: Option<Index>,
        centre: DVec3,
    ) -> Id {
        let world = &mut self.state.world;
        let area = slot.unwrap_or(world.entities.len() as Index);
        world.occupants.resize(world.occupants.len().max(area as usize + 1), Default::default());
        world.log.cover(world.occupants.len());
        self.install(Id::declared(area), name, persona, area, centre);
        Id::declared(area)
    }

    fn install(&mut self, id: Id, name: Name, persona: Index, area: Index, position: DVec3) {
        let world = &mut self.state.world;
        let tables = self.compiled.persona(persona);
        let slot = id.slot();
        world.serials += 1;
        if slot == world.entities.len() {
            world.entities.push(Entity::default());
            self.state.characters.push(Character::default());
        }
        if let Some(names) = &mut self.names {
            names.insert(name.clone(), id);
        }
        world.entities[slot] = Entity {
            id,
            kinds: tables.kinds,
            persona,
            area,
            present: true,
            label: Label::of_entity(&name),
            name,
            position,
            ..Entity::default()
        };
        if area as usize != slot {
            world.note_move(id, area, true);
            world.members.note_presence(id, persona, true);
        }
        let goal = GoalState { since: world.now, likelihood: 1.0, ..GoalState::default() };
        self.state.characters[slot] = Character {
            issued: self.state.characters[slot].issued,
            values: vec![Value::NONE; tables.values].into(),
            fired: tables.rules.iter().map(|rule| Rows::new(rule.variables.len())).collect(),
            goals: vec![goal; tables.goals.len()].into(),
            kept: vec![Value::NONE; tables.kept].into(),
            last_cycle: world.now,
            perceived: world.log.end(),
            removals: world.removals,
            ..Character::default()
        };
        self.state.characters[slot].feelings.time = world.now;
        if tables.is_character {
            self.state.schedule.enrol(id, !tables.senses.is_empty());
        }
    }

    /// `spawn kind in place`
    pub(super) fn spawn(&mut self, actor: Id, kind: Index, place: Id, span: Span) -> Option<Id> {
        let (compiled, world) = (self.compiled.clone(), &self.state.world);
        if let Some(limit) = world.limit_passed(world.entities.len() - world.vacant.len(), 1) {
            self.context(actor).report(span, true, format!("nothing can be spawned: {limit}"));
            return None;
        }
        let checked = &compiled.play.kinds[kind as usize];
        let name = loop {
            let number =
                self.state.world.spawned.entry(kind).and_modify(|last| *last += 1).or_insert(1);
            let name = format!("{}_{number}", checked.name);
            if !compiled.declares(&name) && !self.state.given_names.contains(&*name) {
                break name;
            }
        };
        Some(self.bring_on(name.into(), kind, place, None))
    }

    pub(super) fn bring_on(&mut self, name: Name, kind: Index, place: Id, at: Option<DVec3>) -> Id {
        let area = self.state.world.entities[place.slot()].area;
        let id = self.create(name, self.compiled.play.kinds[kind as usize].persona, area);
        at.into_iter().for_each(|at| self.state.world.relocate(id, area, at));
        take_starting_values(&mut self.truth(id), &[], &[]);
        self.work_out_cone(id);
        self.publish(id);
        take_starting_knowledge(&mut self.context(id));
        self.out().orders.push((id, Outgoing::Enter));
        if !self.state.world.is_area(place) {
            self.put(id, place);
        }
        self.wake(id);
        id
    }

    /// `put what in place`. Says whether it could be done: nothing can carry itself, or an area.
    pub(crate) fn put(&mut self, what: Id, place: Id) -> bool {
        let world = &self.state.world;
        let mut holders =
            std::iter::successors(Some(place), |holder| world.entities[holder.slot()].holder);
        if world.is_area(what) || holders.any(|holder| holder == what) {
            return false;
        }
        self.hand_over(what, (!world.is_area(place)).then_some(place));
        let Entity { area, position, .. } = self.state.world.entities[place.slot()];
        self.state.world.relocate(what, area, position);
        self.out().orders.push((what, Outgoing::Put(place)));
        true
    }

    pub(super) fn hand_over(&mut self, what: Id, holder: Option<Id>) {
        let entities = &mut self.state.world.entities;
        if let Some(former) = std::mem::replace(&mut entities[what.slot()].holder, holder) {
            entities[former.slot()].carries.retain(|&carried| carried != what);
        }
        if let Some(holder) = holder {
            entities[holder.slot()].carries.push(what);
        }
        self.publish(what);
    }

    /// `remove id`. What it carried stays where it is.
    pub(super) fn remove(&mut self, id: Id) {
        self.withdraw(id);
        self.state.given_names.remove(&self.state.world.entities[id.slot()].name);
        self.state.world.departed.push_back((self.now(), id));
        self.out().orders.push((id, Outgoing::Leave));
    }

    /// Removes something with its house. No one is left to appraise its last events, so its slot is
    /// free at once.
    pub(super) fn remove_with_house(&mut self, id: Id) {
        if self.state.world.is_present(id) {
            self.withdraw(id);
            let who = self.state.world.entities[id.slot()].name.clone();
            self.out().orders.push((id, Outgoing::Change(Box::new(Change::Leave { who }))));
            vacate(&mut self.state.world, &mut self.state.characters, id);
        }
    }

    /// Removes a room that is empty.
    pub(super) fn vacate_room(&mut self, room: Id) {
        self.state.world.rooms.remove(&(room.slot() as Index));
        self.mark_absent(room);
    }

    /// Takes an entity or a room out of the world, with its name and its seats.
    fn mark_absent(&mut self, id: Id) {
        let world = &mut self.state.world;
        world.seats().remove(&id);
        world.waiters().release(id);
        let entity = &mut world.entities[id.slot()];
        entity.present = false;

        if let Some(names) = &mut self.names {
            names.remove(&entity.name);
        }
    }

    fn withdraw(&mut self, id: Id) {
        self.state.world.first_names.remove(&id);
        self.state.schedule.running -= self.state.characters[id.slot()].running.len();
        let mut cx = self.context(id);
        while !cx.me.running.is_empty() {
            cancel(&mut cx, 0);
        }
        cx.me.release(id, cx.world, |_| true);
        self.leave_talks(id);
        self.clear_sight(id);
        self.hand_over(id, None);
        for carried in self.state.world.entities[id.slot()].carries.clone() {
            self.hand_over(carried, None);
        }
        self.mark_absent(id);
        let world = &mut self.state.world;
        world.entities[id.slot()].doing = Vec::new();
        world.note_removal(id);
        self.state.schedule.dismiss(id);
    }

    /// Lets others see an entity's attributes as they now are.
    pub(super) fn publish(&mut self, id: Id) {
        let entity = &mut self.state.world.entities[id.slot()];
        let character = &mut self.state.characters[id.slot()];
        entity.shown = self.compiled.persona(entity.persona).shown(character, entity.holder);
        character.changed_in_public = false;
        character.disturb();
        let (area, is_present, world) = (entity.area, entity.present, &mut self.state.world);
        world.note_looks(id, area, is_present);
        if area as usize == id.slot() {
            world.changes.of_areas = world.changes.count;
        }
    }

    /// Publishes whatever has been set since this was last done.
    pub(crate) fn publish_changes(&mut self) {
        while let Some(id) = self.out().changed.pop() {
            self.state.schedule.has_new_locks |= self.is_door(id);
            if self.state.characters[id.slot()].changed_in_public {
                self.publish(id);
            }
        }
        if !self.out().tellings.is_empty() {
            self.deliver();
        }
    }

    /// Takes what has been told to its hearers.
    #[inline(never)]
    fn deliver(&mut self) {
        let mut tellings = std::mem::take(&mut self.out().tellings);
        crate::eval::in_cast_order(&mut tellings);
        // An action may have more outcomes to come.
        let variables = self.scratch.variables.clone();
        for (teller, Telling { hearer, fact, values }) in tellings {
            if self.is_character(hearer)
                && self.context(hearer).with_stack(|cx| hear(cx, teller, fact, &values))
            {
                self.state.characters[hearer.slot()].disturb();
                self.wake(hearer);
            }
        }
        self.scratch.variables = variables;
    }
}

/// Frees the slot of an entity that has been removed.
pub(super) fn vacate(world: &mut World, characters: &mut [Character], id: Id) {
    world.vacant.push(id.slot());
    world.entities[id.slot()].id = Id::new(Id::SERIALS, id.slot());
    let character = &mut characters[id.slot()];
    *character = Character { issued: character.issued, ..Character::default() };
}
