//! Makes a state whole again from a snapshot, which may have come from anywhere.

use std::collections::BTreeMap;

use pathema_protocol::{Fault, Snapshot};

use super::{VERSION, version_1};
use crate::skills::{Key, Target};
use crate::state::lot::LotKey;
use crate::state::{Actor, Entity, Sort, State, holders};

impl State {
    /// Returns to a snapshot of the same programme, and works out again all that it leaves out.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        let mut state: Self = match snapshot.version("body", VERSION)? {
            1 => version_1::read(snapshot, self)?,
            _ => snapshot.state()?,
        };
        let ground = |state: &Self| {
            let lot = state.lots.get(*state.sites.get("")?)?;
            Some((lot.is_mapped(), lot.areas.len()))
        };
        if ground(&state) != ground(self) || !state.is_whole() {
            return Err(Fault::new("damaged snapshot: it refers to something that it lacks"));
        }
        let mut serials = BTreeMap::new();
        for (key, entity) in &state.entities {
            state.keys.insert(entity.pose.who.clone(), key);
            serials.insert(entity.serial, key);
        }
        for eyes in state.actors.values_mut().filter_map(|actor| actor.eyes.as_mut()) {
            eyes.recognise(&serials);
        }
        for lot in state.lots.values_mut() {
            lot.reindex(&state.entities);
        }
        *self =
            Self { version: VERSION, seed: self.seed, set: std::mem::take(&mut self.set), ..state };
        self.list_solids();
        Ok(())
    }

    /// Whether each key and position that is used without a check leads somewhere.
    fn is_whole(&self) -> bool {
        let is_actor = |key: &Key| self.actors.contains_key(*key);
        let is_person = |key: &Key| is_actor(key) && self.legs.contains_key(*key);
        let is_thing = |key: &Key| self.entities.contains_key(*key);
        let are_lots_whole = self.lots.values().all(|lot| {
            lot.crowd.is_whole() && lot.cast.iter().all(is_person) && lot.props.iter().all(is_thing)
        });
        are_lots_whole
            && self.cast.iter().all(is_actor)
            && self.legs.keys().all(|key| is_actor(&key))
            && self.swimmers.keys().all(|key| is_thing(&key))
            && self.sites.values().all(|&lot| self.lots.contains_key(lot))
            && self.areas.values().all(|&(lot, area)| self.has_area(lot, area))
            && self.entities.iter().all(|(key, entity)| self.is_whole_entity(key, entity))
            && self.actors.iter().all(|(key, actor)| self.is_whole_actor(key, actor))
            // Nothing holds itself, by way of however many others.
            && self.entities.keys().all(|key| holders(&self.entities, key).nth(self.entities.len()).is_none())
    }

    fn is_whole_entity(&self, key: Key, entity: &Entity) -> bool {
        let is_held =
            |&held: &Key| self.entities.get(held).is_some_and(|it| it.holder == Some(key));
        let holds_it = |holder| self.entities.get(holder).is_some_and(|it| it.load.contains(&key));
        let has_own = match entity.sort {
            Sort::Prop => true,
            Sort::Walker | Sort::Driver => self.legs.contains_key(key),
            Sort::Swimmer | Sort::OpenProp => self.swimmers.get(key).is_some_and(|own| {
                let mut areas =
                    own.bound_for.into_iter().chain(own.pool).chain(own.perch.map(|it| it.1));
                self.lots.get(entity.lot).is_some_and(|it| it.site.is_none())
                    && areas.all(|area| self.has_area(entity.lot, area))
            }),
        };
        has_own
            && self.has_area(entity.lot, entity.area)
            && entity.load.iter().all(is_held)
            && entity.holder.is_none_or(holds_it)
    }

    fn is_whole_actor(&self, key: Key, actor: &Actor) -> bool {
        let Some(&Entity { lot, .. }) = self.entities.get(key).filter(|it| !it.is_prop()) else {
            return false;
        };
        let is_there = |target| match target {
            Target::Area(area) => self.has_area(lot, area),
            Target::Nothing | Target::Entity(_) | Target::Audience => true,
        };
        actor.performances.iter().all(|performance| {
            performance.ends_in.is_none_or(|area| self.has_area(lot, area))
                && performance.lines.iter().flatten().all(|step| is_there(step.target))
        })
    }

    fn has_area(&self, lot: LotKey, area: usize) -> bool {
        self.lots.get(lot).is_some_and(|lot| area < lot.areas.len())
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use pathema_protocol::{Area, Entrance, Module, Programme};

    use super::*;

    /// Restores the snapshot of a pool with one fish, after something has been done to it.
    fn restore_after(damage: impl FnOnce(&mut State, Key)) -> Result<(), Fault> {
        let (from, to) = (Vec3::ZERO, Vec3::splat(9.0));
        let pool = Area { name: "pool".into(), from, to, paths: Vec::new(), floor: None };
        let (name, area, role) = ("fish".into(), pool.name.clone(), Default::default());
        let fish = Entrance { name, character: true, area, at: None, role, sight: None };
        let mut body = crate::Body::default();
        body.open(&Programme { areas: vec![pool], cast: vec![fish], ..Programme::default() })?;
        let mut state: State = body.snapshot()?.state()?;
        let fish = state.cast[0];
        damage(&mut state, fish);
        body.restore(&Snapshot::of(&state)?)
    }

    #[test]
    fn a_snapshot_that_refers_to_what_it_lacks_is_refused() {
        assert_eq!(restore_after(|_, _| {}), Ok(()));
        let damages: [fn(&mut State, Key); 6] = [
            |state, _| state.entities.clear(),
            |state, _| state.swimmers.clear(),
            |state, fish| state.entities[fish].area = 1,
            |state, fish| state.swimmers[fish].bound_for = Some(1),
            |state, fish| state.entities[fish].holder = Some(Key::default()),
            |state, fish| state.entities[fish].holder = Some(fish),
        ];
        for damage in damages {
            assert!(restore_after(damage).unwrap_err().to_string().contains("damaged snapshot"));
        }
    }
}
