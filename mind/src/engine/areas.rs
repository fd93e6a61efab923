//! The areas and the paths that a game adds as its level streams in, and takes away again.

use glam::{DVec3, Vec3};
use pathema_grammar::play::Index;
use pathema_protocol::{Fault, Name};

use super::starting_values::take_starting_values;
use super::{Engine, find};
use crate::state::{AddedArea, Id, State};

impl Engine {
    /// Adds an area with the traits of one that the play declares.
    pub(crate) fn add_area(&mut self, name: &str, like: &str, centre: Vec3) -> Result<(), Fault> {
        let (model, name) = (self.declared_area(like)?, self.new_name(name)?);
        if !centre.is_finite() {
            return Err(Fault::new("an area's centre must be finite"));
        }
        let area = self.create_area(name, model, centre.as_dvec3());
        self.link(area);
        Ok(())
    }

    fn declared_area(&self, name: &str) -> Result<Index, Fault> {
        let play = &self.compiled.play;
        find("area", name, play.entities[..play.areas.len()].iter().map(|it| &it.name))
    }

    fn create_area(&mut self, name: Name, model: Index, centre: DVec3) -> Id {
        let compiled = self.compiled.clone();
        let model = &compiled.play.entities[model as usize];
        let slot = self.state.added_areas.get(&name).and_then(|it| it.slot);
        let id = self.create_room(name.clone(), model.persona, slot, centre);
        let (like, centre, slot) = (model.name.clone(), centre.into(), id.slot() as Index);
        self.state
            .added_areas
            .insert(name, AddedArea { like, centre, slot: Some(slot), is_present: true });
        self.state.world.added.insert(slot);
        self.state.world.paths.insert(slot, Vec::new());
        take_starting_values(&mut self.truth(id), &model.starts, &[]);
        self.publish(id);
        id
    }

    /// Takes away an area that was added, with all that is in it, and its paths.
    pub(super) fn remove_area(&mut self, area: Id) {
        while let Some(&id) = self.state.world.occupants[area.slot()].last() {
            self.remove(id);
        }
        let (slot, name) =
            (area.slot() as Index, self.state.world.entities[area.slot()].name.clone());
        for other in self.state.changed_paths.remove(&name).unwrap_or_default().into_keys() {
            self.state.changed_paths.entry(other.clone()).or_default().remove(&name);
            self.named(&other).into_iter().for_each(|other| self.join(other, area, false));
        }
        self.state.added_areas.entry(name).and_modify(|it| it.is_present = false);
        self.state.world.added.remove(&slot);
        self.state.world.paths.remove(&slot);
        self.vacate_room(area);
        self.publish(area);
    }

    /// Adds a two-way path, or removes one.
    pub(crate) fn set_path(&mut self, from: &str, to: &str, is_open: bool) -> Result<(), Fault> {
        let ends = [self.path_end(from)?, self.path_end(to)?];
        if ends[0] == ends[1] {
            return Err(Fault::new(format!("a path cannot lead from `{from}` to itself")));
        }
        for [from, to] in [ends, [ends[1], ends[0]]] {
            let [one, other] =
                [from, to].map(|it| self.state.world.entities[it.slot()].name.clone());
            self.state.changed_paths.entry(one).or_default().insert(other, is_open);
            self.join(from, to, is_open);
            self.publish(from);
        }
        Ok(())
    }

    fn path_end(&mut self, name: &str) -> Result<Id, Fault> {
        let id =
            Some(self.find(name)?).filter(|it| self.state.world.is_outdoors(it.slot() as Index));
        id.ok_or_else(|| Fault::new(format!("`{name}` is not an area of the play's or the game's")))
    }

    fn join(&mut self, from: Id, to: Id, is_open: bool) {
        let (world, [from, to]) = (&mut self.state.world, [from, to].map(|it| it.slot() as Index));
        if !world.paths.contains_key(&from) {
            world.paths.insert(from, self.compiled.places.paths(world, from).to_vec());
        }
        let paths = world.paths.entry(from).or_default();
        match (paths.binary_search(&to), is_open) {
            (Err(place), true) => paths.insert(place, to),
            (Ok(place), false) => _ = paths.remove(place),
            _ => {}
        }
    }

    /// Gives an area the paths that the game has changed, as far as their other ends are present.
    fn link(&mut self, area: Id) {
        let name = &self.state.world.entities[area.slot()].name;
        for (other, is_open) in self.state.changed_paths.get(name).cloned().unwrap_or_default() {
            if let Some(other) = self.outdoor_area(&other) {
                self.join(area, other, is_open);
                self.join(other, area, is_open);
            }
        }
    }

    fn outdoor_area(&mut self, name: &str) -> Option<Id> {
        self.named(name).filter(|it| self.state.world.is_outdoors(it.slot() as Index))
    }

    /// Builds again what a snapshot leaves out.
    pub(super) fn list_added_areas(&mut self) {
        let present = self.state.added_areas.values().filter(|it| it.is_present);
        let world = &mut self.state.world;
        world.added = present.filter_map(|it| it.slot).collect();
        world.paths = world.added.iter().map(|&area| (area, Vec::new())).collect();
        for name in Vec::from_iter(self.state.changed_paths.keys().cloned()) {
            self.outdoor_area(&name).into_iter().for_each(|area| self.link(area));
        }
    }

    /// Takes over those of another play's state. One whose model has gone waits for it to come back.
    pub(super) fn inherit_added_areas(&mut self, old: &mut State) {
        self.state.changed_paths = std::mem::take(&mut old.changed_paths);
        let mut areas = Vec::from_iter(std::mem::take(&mut old.added_areas));
        areas.sort_by_key(|it| it.1.slot);
        for (name, area) in areas.into_iter().filter(|it| it.1.is_present) {
            match self.declared_area(&area.like).ok().filter(|_| self.named(&name).is_none()) {
                Some(model) => _ = self.create_area(name, model, area.centre.into()),
                None => drop(self.state.added_areas.insert(name, AddedArea { slot: None, ..area })),
            }
        }
        self.list_added_areas();
    }
}
