//! How entities come into the world, move about in it, and leave it.

use glam::DVec3;
use pathema_grammar::play::{Expr, FACTORS, Index};
use pathema_grammar::{Span, limits};
use pathema_protocol::{Change, Dice, Name, seconds};

use super::Engine;
use crate::character::attributes::{HIGH, LOW, RATE, SINCE, kept_in_range, on_curve, within};
use crate::character::feelings;
use crate::character::notes::HALF_LIFE;
use crate::character::{Character, Pursuit};
use crate::compile::{Attribute, Code, Compiler, Slot, own_names};
use crate::output::Order;
use crate::rows::Rows;
use crate::thought::Thought;
use crate::value::{Id, Value};
use crate::world::{Entity, World};

/// The half-life of mood's return, in seconds, unless a character says otherwise.
const MOOD_HALF_LIFE: f64 = 300.0;

impl Engine {
    /// Creates all that the play declares.
    pub(super) fn open(&mut self) {
        let program = self.program.clone();
        self.state.narrator.dice = Some(Box::new(Dice::new(self.state.world.seed, "world", "")));
        self.state.world.entities.reserve_exact(program.play.entities.len());
        self.state.characters.reserve_exact(program.play.entities.len());
        let declared = || (0..).map(Id::declared).zip(&program.play.entities);
        for (_, entity) in declared() {
            self.create(entity.name.clone(), entity.persona, entity.area);
        }
        self.schedule_happenings();
        for (id, entity) in declared() {
            let mut thought = self.truth(id);
            thought.take_starting_values(&entity.starts, &[]);
            let at = entity.at.as_deref().map(|at| {
                at.each_ref()
                    .map(|axis| Compiler::new(&program.play).code(axis).get(&mut thought).or(0.0))
            });
            if let Some(at) = at {
                self.state.world.entities[id.slot()].position = DVec3::from_array(at);
            }
            self.open_eyes(id);
            self.publish(id);
        }
        declared().for_each(|(id, _)| self.thought(id).take_starting_knowledge());
        self.wake_everyone();
    }

    /// Creates an entity, with no values yet.
    pub(super) fn create(&mut self, name: Name, persona: Index, area: Index) -> Id {
        let world = &mut self.state.world;
        let id = Id::new(world.serials, world.vacant.pop().unwrap_or(world.entities.len()));
        let centre = self.program.places.centre(area);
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
        world.occupants.resize(world.occupants.len().max(area as usize + 1), Vec::new());
        world.log.cover(world.occupants.len());
        self.install(Id::declared(area), name, persona, area, centre);
        Id::declared(area)
    }

    fn install(&mut self, id: Id, name: Name, persona: Index, area: Index, position: DVec3) {
        let (world, compiled, slot) =
            (&mut self.state.world, self.program.persona(persona), id.slot());
        world.serials += 1;
        if slot == world.entities.len() {
            world.entities.push(Entity::default());
            self.state.characters.push(Character::default());
        }
        if area as usize != slot {
            world.occupants[area as usize].push(id);
        }
        self.names.iter_mut().for_each(|names| _ = names.insert(name.clone(), id));
        world.entities[slot] = Entity {
            id,
            kinds: compiled.kinds,
            persona,
            area,
            present: true,
            label: crate::label::Label::of_entity(&name),
            name,
            position,
            ..Entity::default()
        };
        let goal = Pursuit { since: world.now, likelihood: 1.0, ..Pursuit::default() };
        self.state.characters[slot] = Character {
            issued: self.state.characters[slot].issued,
            values: vec![Value::NONE; compiled.values].into(),
            fired: compiled.rules.iter().map(|rule| Rows::new(rule.variables.len())).collect(),
            goals: vec![goal; compiled.goals.len()].into(),
            kept: vec![Value::NONE; compiled.kept].into(),
            last_cycle: world.now,
            perceived: world.log.end(),
            removals: world.removals,
            ..Character::default()
        };
        self.state.characters[slot].feelings.time = world.now;
        if compiled.is_character {
            self.state.pace.enrol(id, !compiled.senses.is_empty());
        }
    }

    /// `spawn kind in place`
    pub(super) fn spawn(&mut self, actor: Id, kind: Index, place: Id, span: Span) -> Option<Id> {
        let (program, world) = (self.program.clone(), &self.state.world);
        if world.entities.len() - world.vacant.len() >= limits::CAST || world.serials >= Id::SERIALS
        {
            self.thought(actor).report(
                span,
                true,
                format!("nothing can be spawned: the limit is {} entities at once", limits::CAST),
            );
            return None;
        }
        let (area, checked) =
            (world.entities[place.slot()].area, &program.play.kinds[kind as usize]);
        let name = loop {
            let number =
                self.state.world.spawned.entry(kind).and_modify(|last| *last += 1).or_insert(1);
            let name = format!("{}_{number}", checked.name);
            if !program.declares(&name) {
                break name;
            }
        };
        let id = self.create(name.into(), checked.persona, area);
        self.truth(id).take_starting_values(&[], &[]);
        self.open_eyes(id);
        self.publish(id);
        self.thought(id).take_starting_knowledge();
        self.out().orders.push((id, Order::Enter));
        if !self.state.world.is_area(place) {
            self.put(id, place);
        }
        self.wake(id);
        Some(id)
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
        self.out().orders.push((what, Order::Put(place)));
        true
    }

    pub(super) fn hand_over(&mut self, what: Id, holder: Option<Id>) {
        let entities = &mut self.state.world.entities;
        if let Some(former) = std::mem::replace(&mut entities[what.slot()].holder, holder) {
            entities[former.slot()].carries.retain(|&carried| carried != what);
        }
        holder.into_iter().for_each(|holder| entities[holder.slot()].carries.push(what));
        self.publish(what);
    }

    /// `remove id`. What it carried stays where it is.
    pub(super) fn remove(&mut self, id: Id) {
        self.withdraw(id);
        self.state.world.departed.push_back((self.now(), id));
        self.out().orders.push((id, Order::Leave));
    }

    /// Removes something with its house. No one is left to appraise its last events, so its slot is
    /// free at once.
    pub(super) fn banish(&mut self, id: Id) {
        if self.state.world.is_present(id) {
            self.withdraw(id);
            let who = self.state.world.entities[id.slot()].name.clone();
            self.out().orders.push((id, Order::Stage(Box::new(Change::Leave { who }))));
            vacate(&mut self.state.world, &mut self.state.characters, id);
        }
    }

    /// Removes a room that is empty.
    pub(super) fn vacate_room(&mut self, room: Id) {
        let world = &mut self.state.world;
        world.rooms.remove(&(room.slot() as Index));
        world.seats().remove(&room);
        let entity = &mut world.entities[room.slot()];
        entity.present = false;
        self.names.iter_mut().for_each(|names| _ = names.remove(&entity.name));
    }

    fn withdraw(&mut self, id: Id) {
        let mut thought = self.thought(id);
        while !thought.me.running.is_empty() {
            thought.cancel(0);
            self.state.pace.running -= 1;
            thought = self.thought(id);
        }
        thought.me.release(id, thought.world, |_| true);
        self.blind(id);
        self.hand_over(id, None);
        for carried in self.state.world.entities[id.slot()].carries.clone() {
            self.hand_over(carried, None);
        }
        let world = &mut self.state.world;
        let entity = &mut world.entities[id.slot()];
        (entity.present, entity.doing) = (false, Vec::new());
        self.names.iter_mut().for_each(|names| _ = names.remove(&entity.name));
        let area = entity.area;
        world.leave_area(id, area);
        world.seats().remove(&id);
        world.removals += 1;
        self.state.pace.dismiss(id);
    }

    /// Lets others see an entity's attributes as they now are.
    pub(super) fn publish(&mut self, id: Id) {
        let (entity, character) =
            (&mut self.state.world.entities[id.slot()], &mut self.state.characters[id.slot()]);
        entity.shown = character.shown(self.program.persona(entity.persona), entity.holder);
        character.changed_in_public = false;
    }

    /// Publishes whatever has been set since this was last done.
    pub(crate) fn publish_changes(&mut self) {
        while let Some(id) = self.out().changed.pop() {
            if self.state.characters[id.slot()].changed_in_public {
                self.publish(id);
            }
        }
    }
}

/// Frees the slot of an entity that has been removed.
pub(super) fn vacate(world: &mut World, characters: &mut [Character], id: Id) {
    world.vacant.push(id.slot());
    world.entities[id.slot()].id = Id::new(Id::SERIALS, id.slot());
    let character = &mut characters[id.slot()];
    *character = Character { issued: character.issued, ..Character::default() };
}

impl Thought<'_> {
    /// Evaluates what is evaluated once. `own` and `given` are starting values that replace the
    /// persona's: the play's for this entity, and the town's.
    pub(super) fn take_starting_values(&mut self, own: &[(Index, Expr)], given: &[(Index, Value)]) {
        let persona = self.persona;
        // In written order, but each waits for the values that it reads, if they ever come.
        let mut waiting: Vec<&Attribute> =
            persona.attributes.iter().map(|attribute| &**attribute).collect();
        let mut is_stuck = false;
        while !waiting.is_empty() {
            let mut later: Vec<&Attribute> = Vec::new();
            for (position, &attribute) in waiting.iter().enumerate() {
                let start =
                    own.iter().find(|start| start.0 == attribute.name).map(|start| &start.1);
                let mut needs = own_names(start).into_iter().chain(attribute.needs.iter().copied());
                if !is_stuck
                    && needs.any(|name| {
                        later.iter().chain(&waiting[position + 1..]).any(|other| other.name == name)
                    })
                {
                    later.push(attribute);
                    continue;
                }
                let start = start.map(|start| Compiler::new(&self.program.play).code(start));
                let given = given.iter().find(|given| given.0 == attribute.name);
                let start = given.map(|given| Code::Fixed(given.1)).or(start);
                self.start_attribute(attribute, start.as_ref().or(attribute.start.as_ref()));
            }
            is_stuck = later.len() == waiting.len();
            waiting = later;
        }
        for terms in &persona.opinion_terms {
            let at =
                persona.opinions.get(terms.name).as_ref().map_or(0, |opinion| opinion.at as usize);
            self.start_in_range(at, terms, terms.start.as_ref(), Value::NONE);
            self.me.values[at + HALF_LIFE] =
                terms.pace.as_ref().map_or(Value::NONE, |pace| pace.get(self));
        }
        persona.drawn.iter().for_each(|(at, code)| self.me.values[*at] = code.get(self));
        self.take_temperament();
    }

    fn start_attribute(&mut self, attribute: &Attribute, start: Option<&Code>) {
        match self.persona.slots.get(attribute.name) {
            &Slot::Has { at, ranged: true, .. } => {
                self.start_in_range(at as usize, attribute, start, Value::NONE)
            }
            &Slot::Has { at, .. } => {
                let value = start.map_or(Value::NONE, |start| start.get(self));
                let is_factor = (attribute.name as usize) < FACTORS.len();
                self.me.values[at as usize] =
                    if is_factor { Value::number(within(value.or(0.0), -1.0, 1.0)) } else { value };
            }
            Slot::Need { at, curve } => {
                let (at, now) = (*at as usize, self.world.now);
                let usual = curve
                    .as_ref()
                    .map_or(0.0, |curve| on_curve(curve, seconds(self.world.clock_at(now))));
                (self.me.values[at + LOW], self.me.values[at + HIGH]) =
                    (Value::number(0.0), Value::number(1.0));
                self.me.values[at + SINCE] = Value::number(now as f64);
                self.start_in_range(at, attribute, start, Value::number(usual));
                self.me.values[at + RATE] = Value::number(
                    attribute.pace.as_ref().map_or(0.0, |pace| pace.get(self).or(0.0)) / 1000.0,
                );
            }
            _ => {}
        }
    }

    fn start_in_range(
        &mut self,
        at: usize,
        attribute: &Attribute,
        start: Option<&Code>,
        usual: Value,
    ) {
        let value = Some(start.map_or(usual, |start| start.get(self)))
            .filter(|&value| value != Value::NONE)
            .unwrap_or(usual);
        for (end, code) in [LOW, HIGH].into_iter().zip(attribute.range.iter().flatten()) {
            self.me.values[at + end] = code.get(self);
        }
        self.me.values[at] = kept_in_range(value, &self.me.values[at..]);
    }

    /// What personality implies, where nothing else is stated.
    fn take_temperament(&mut self) {
        use pathema_grammar::play::Emotion;
        let factors = [0, 1, 2, 3, 4].map(|factor| self.own(factor).unwrap_or_default().or(0.0));
        let [openness, _, extraversion, agreeableness, neuroticism] = factors;
        let mut terms = [
            0.21 * extraversion + 0.59 * agreeableness - 0.19 * neuroticism,
            0.15 * openness + 0.30 * agreeableness + 0.57 * neuroticism,
            MOOD_HALF_LIFE,
        ];
        for (term, stated) in
            terms.iter_mut().zip(self.persona.temperament.iter().flat_map(|stated| stated.iter()))
        {
            *term = stated.as_ref().map_or(*term, |stated| stated.get(self).or(*term));
        }
        let (feelings, rest) =
            (&mut self.me.feelings, [terms[0], terms[1]].map(|term| within(term, -1.0, 1.0)));
        (feelings.mood, feelings.temperament) = (rest, (rest, terms[2]));
        feelings.usual_thresholds =
            [Emotion::Joy, Emotion::Distress].map(|emotion| emotion.usual_threshold(&factors));
        feelings.usual_half_life = feelings::HALF_LIFE * neuroticism.exp2();
    }

    pub(super) fn take_starting_knowledge(&mut self) {
        let (world, area) = (self.world, self.area());
        for whom in self.persona.knows.iter().filter(|_| self.persona.keeps_models) {
            let mut candidates = match whom.key(self).entity() {
                Some(id) => vec![id],
                None => Vec::from_iter(
                    world
                        .areas_around(area)
                        .flat_map(|area| &world.occupants[area as usize])
                        .copied(),
                ),
            };
            candidates.sort_unstable();
            let entities = candidates.into_iter().filter_map(|id| world.entity(id));
            for entity in entities.filter(|entity| entity.present && !world.is_area(entity.id)) {
                if entity.id != self.id && whom.matches(self, entity.id.into()) {
                    self.know_for_good(entity);
                }
            }
        }
        self.persona.believes.iter().for_each(|belief| self.apply(belief, &[]));
    }
}
