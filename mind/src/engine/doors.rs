//! Keeps actors out of where they cannot go: past a locked door, or into an area whose action is refused.
//!
//! The mind picks the way that the actor believes to be open, and has the body follow it
//! as far as it really is.

use pathema_grammar::play::{Assign, Index};
use pathema_grammar::stand_in::Journey;

use super::Engine;
use super::settle::Failure;
use crate::act::{new_directive, send_again};
use crate::eval::{Outgoing, imagine};
use crate::state::{Detour, Entity, Id, Running, Value};

impl Engine {
    fn is_locked(&self, door: Id) -> bool {
        let slot = self.state.world.present(door).zip(self.compiled.play.locked);
        let slot = slot.map(|(it, locked)| self.compiled.persona(it.persona).slots.get(locked));
        slot.and_then(|it| it.read(&self.state.characters[door.slot()], &self.state.world))
            .is_some_and(Value::holds)
    }

    pub(crate) fn locked_doors(&self) -> impl Iterator<Item = Id> {
        self.compiled.places.all_doors.iter().copied().filter(|&it| self.is_locked(it))
    }

    /// The doors that a character believes to be locked.
    fn locks_known_to(&mut self, who: Id) -> Vec<Id> {
        let cx = self.context(who);
        let (play, doors) = (&cx.compiled.play, cx.compiled.places.all_doors.iter().copied());
        doors
            .filter(|&it| play.locked.is_some_and(|locked| cx.attribute(it.into(), locked).holds()))
            .collect()
    }

    fn learn_lock(&mut self, who: Id, door: Id) {
        if let Some(locked) = self.compiled.play.locked {
            let value = Value::truth(self.is_locked(door));
            self.state.characters[who.slot()].disturb();
            imagine(&mut self.context(who), door, locked, Assign::Set, value);
        }
    }

    fn is_allowed(&mut self, who: Id, action: Index, arguments: &[Value]) -> bool {
        let mut cx = self.truth(who);
        let action = &cx.compiled.actions[action as usize];
        cx.rebind(&action.parameters, arguments);
        action.requires.as_ref().is_none_or(|it| it.holds(&mut cx))
    }

    /// Whether an action would have its actor take a place that it is refused.
    fn is_refused(&mut self, who: Id, action: Index, arguments: &[Value], target: Id) -> bool {
        let it = &self.compiled.actions[action as usize];
        it.is_guarded
            && (it.sits || self.state.world.is_area(target))
            && !self.is_allowed(who, action, arguments)
    }

    /// Moves a player for what it has chosen, which has no directive, unless it is kept out.
    pub(super) fn travel_by_choice(
        &mut self,
        who: Id,
        action: Index,
        arguments: &[Value],
        target: Value,
    ) -> Failure {
        let world = &self.state.world;
        if let Some(&Entity { id, area, .. }) = target.entity().and_then(|it| world.present(it)) {
            let here = world.entities[who.slot()].area;
            let places = &self.compiled.places;
            if self.locked_doors().next().is_some()
                && places.route(world, here, area, |door| self.is_locked(door)).is_none()
                && let Some(areas) = places.route(world, here, area, |_| false)
                && let Some(door) = areas
                    .array_windows()
                    .filter_map(|&[from, to]| places.door(from, to))
                    .find(|&it| self.is_locked(it))
            {
                return self.meet_lock(who, door);
            } else if self.is_refused(who, action, arguments, id) {
                return None;
            }
        }
        self.travel(who, Journey { target, needs_path: false })
    }

    fn meet_lock(&mut self, who: Id, door: Id) -> Failure {
        self.learn_lock(who, door);
        Some(format!("{} is locked", self.state.world.entities[door.slot()].name).into())
    }

    /// The way for a directive, if it is to be any but the body's own. One who knows of no open way tries a locked
    /// door again, unless it `is_turned_back` from one, and then there is none.
    fn detour(
        &mut self,
        who: Id,
        running: &Running,
        is_turned_back: bool,
    ) -> Result<Option<Detour>, ()> {
        let (compiled, world) = (self.compiled.clone(), &self.state.world);
        let target = self.journey(running).and_then(|it| world.present(it.target.entity()?));
        let Some(target) = target else { return Ok(None) };
        let (here, there) = (world.entities[who.slot()].area, target.area);
        if self.is_refused(who, running.action, &running.arguments, target.id) {
            return Ok(Some(Detour {
                via: Vec::new(),
                stop: Some(Id::declared(here)),
                door: None,
            }));
        } else if here == there || compiled.play.doors.is_empty() {
            return Ok(None);
        }
        let known = self.locks_known_to(who);
        let route = |known: &[Id]| {
            compiled.places.route(&self.state.world, here, there, |door| known.contains(&door))
        };
        let areas = match route(&known) {
            None if is_turned_back => return Err(()),
            found => found.or_else(|| route(&[])).unwrap_or_default(),
        };
        let mut detour = Detour::default();
        for &[from, to] in areas.array_windows::<2>() {
            detour.via.extend((from != here).then_some(Id::declared(from)));
            match compiled.places.door(from, to) {
                Some(door) if self.is_locked(door) => {
                    (detour.stop, detour.door) = (Some(Id::declared(from)), Some(door));
                    break;
                }
                Some(door) if known.contains(&door) => self.learn_lock(who, door),
                _ => {}
            }
        }
        let matters = !detour.via.is_empty() && self.locked_doors().next().is_some();
        Ok((matters || detour.stop.is_some()).then_some(detour))
    }

    /// Finds the way for a directive that has just been issued.
    #[inline(never)]
    pub(super) fn find_way(&mut self, id: u64) {
        let Some((who, running)) = self.directive(id).map(|(who, it)| (who, it.clone())) else {
            return;
        };
        if let Ok(Some(detour)) = self.detour(who, &running, false) {
            self.state.detours.insert(id, detour);
        }
    }

    /// Gives the body a directive again, under a new id. The story has it only once.
    fn send_on(
        &mut self,
        who: Id,
        mut running: Running,
        detour: Option<Detour>,
        left: Option<u64>,
    ) {
        let old = std::mem::replace(&mut running.id, new_directive(&mut self.context(who)));
        for talk in self.state.talks.all.values_mut() {
            talk.pending.iter_mut().filter(|it| **it == old).for_each(|it| *it = running.id);
        }
        self.state.detours.extend(detour.map(|it| (running.id, it)));
        self.state.characters[who.slot()].running.push(running.clone());
        self.state.schedule.running += 1;
        let takes = self.work_out(who, running.id, left);
        send_again(&mut self.context(who), &running, takes);
    }

    /// A directive has come to the end of a way that stops short. Gives how it ends, unless it goes on by another.
    pub(super) fn come_to_a_stop(
        &mut self,
        who: Id,
        running: &Running,
        door: Option<Id>,
    ) -> Option<Failure> {
        let Some(door) = door else {
            // What it requires has come about in the meantime.
            let area = running.goes_to.entity().filter(|&it| self.state.world.is_area(it));
            if let Some(area) =
                area.filter(|_| self.is_allowed(who, running.action, &running.arguments))
            {
                let failure = self.journey(running).and_then(|journey| self.travel(who, journey));
                self.out().orders.extend(failure.is_none().then_some((who, Outgoing::Put(area))));
                return Some(failure);
            }
            return Some(None);
        };
        let failure = self.meet_lock(who, door);
        let Ok(detour) = self.detour(who, running, true) else { return Some(failure) };
        self.send_on(who, running.clone(), detour, None);
        None
    }

    /// Stops at a door whoever was to go through it, now that it may have been locked.
    #[inline(never)]
    pub(super) fn heed_new_locks(&mut self) {
        let running = self.state.characters.iter().flat_map(|it| &it.running);
        let is_free = |id: &u64| self.state.detours.get(id).is_none_or(|it| it.stop.is_none());
        for id in Vec::from_iter(running.map(|it| it.id).filter(is_free)) {
            let Some((who, running)) = self.directive(id).map(|(who, it)| (who, it.clone())) else {
                continue;
            };
            let Ok(Some(detour @ Detour { door: Some(_), .. })) = self.detour(who, &running, false)
            else {
                continue;
            };
            self.state.characters[who.slot()].running.retain(|it| it.id != id);
            self.state.schedule.running -= 1;
            self.state.detours.remove(&id);
            self.out().orders.push((who, Outgoing::Cancel(id)));
            let left = running.ends.saturating_sub(self.now()).max(1);
            self.send_on(who, running, Some(detour), Some(left));
        }
    }

    /// Whether an entity is on a path.
    pub(super) fn is_door(&self, id: Id) -> bool {
        self.compiled.places.all_doors.contains(&id)
    }
}
