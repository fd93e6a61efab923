//! Checks a state that has been read from a snapshot, which may have come from anywhere.

use pathema_protocol::{Fault, Snapshot};

use super::State;
use super::actor::Actor;
use super::set::Set;
use crate::craft::{Key, Target};

impl State {
    /// The state in a snapshot, if it is whole and fits the set.
    pub(super) fn read(snapshot: &Snapshot, set: &Set) -> Result<Self, Fault> {
        let state: Self = snapshot.state()?;
        if !state.is_whole(set) {
            return Err(Fault::new("damaged snapshot: it refers to something that it lacks"));
        }
        Ok(state)
    }

    /// Whether each key and position that is used without a check leads somewhere.
    fn is_whole(&self, set: &Set) -> bool {
        let is_actor = |key: &Key| self.actors.contains_key(*key);
        let is_sound = |actor: &Actor| actor.holder.iter().all(is_actor) && actor.fits(set);
        self.keys.values().chain(&self.cast).all(is_actor)
            && self.actors.values().all(is_sound)
            // Nothing holds itself, by way of however many others.
            && self.actors.keys().all(|key| self.holders(Some(key)).nth(self.actors.len()).is_none())
    }
}

impl Actor {
    /// Whether the set has every area that it is in or is going to.
    fn fits(&self, set: &Set) -> bool {
        let steps = self.performances.iter().flat_map(|playing| playing.lines.iter().flatten());
        let aims = steps.filter_map(|step| match step.target {
            Target::Area(area) => Some(area),
            Target::Nothing | Target::Entity(_) | Target::Audience => None,
        });
        aims.chain([self.area]).chain(self.bound_for).all(|area| area < set.areas.len())
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use pathema_protocol::{Area, Entrance, Module, Programme};

    use super::*;
    use crate::swimming::Pod;

    /// Restores the snapshot of a pool with one fish, after something has been done to it.
    fn restore_after(damage: impl FnOnce(&mut State, Key)) -> Result<(), Fault> {
        let (from, to) = (Vec3::ZERO, Vec3::splat(9.0));
        let pool = Area { name: "pool".into(), from, to, paths: Vec::new(), floor: None };
        let (name, area, role) = ("fish".into(), pool.name.clone(), Default::default());
        let fish = Entrance { name, character: true, area, at: None, role, sight: None };
        let mut pod = Pod::default();
        pod.open(&Programme { areas: vec![pool], cast: vec![fish], ..Programme::default() })?;
        let fish = pod.state.cast[0];
        damage(&mut pod.state, fish);
        pod.restore(&pod.snapshot()?)
    }

    #[test]
    fn a_snapshot_that_refers_to_what_it_lacks_is_refused() {
        assert_eq!(restore_after(|_, _| {}), Ok(()));
        let damages: [fn(&mut State, Key); 5] = [
            |state, _| state.actors.clear(),
            |state, fish| state.actors[fish].area = 1,
            |state, fish| state.actors[fish].bound_for = Some(1),
            |state, fish| state.actors[fish].holder = Some(Key::default()),
            |state, fish| state.actors[fish].holder = Some(fish),
        ];
        for damage in damages {
            assert!(restore_after(damage).unwrap_err().to_string().contains("damaged snapshot"));
        }
    }
}
