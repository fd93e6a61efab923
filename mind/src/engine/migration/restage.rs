//! Tells a body that knows nothing how things stand.

use std::sync::Arc;

use pathema_protocol::{Change, Entrance, Programme};
use rustc_hash::FxHashSet;

use crate::engine::Engine;
use crate::eval::Outgoing;
use crate::state::Id;

impl Engine {
    /// Gives a programme for such a body, and queues all else that it must be told. Whatever was
    /// being done goes on for the time that it has left.
    pub(crate) fn restage(&mut self) -> Programme {
        let present = Vec::from_iter(self.state.world.all_present().map(|it| (it.id, it.holder)));
        for &(id, _) in &present {
            // It sees no one until the body says. With no vision at all it would see its whole area.
            if self.state.characters[id.slot()].vision.is_some() {
                self.clear_sight(id);
                self.state.characters[id.slot()].vision = Some(Box::default());
            }
        }
        self.out().orders.clear();
        self.state.world.ways = Default::default();
        let (mut programme, mut changes) = (self.programme(), self.houses_afresh());
        let mut told = FxHashSet::default();
        for (_, change) in &mut changes {
            if let Change::Enter(entrance) = change {
                self.pin(entrance);
                told.insert(entrance.name.clone());
            }
        }
        programme.cast.retain(|entrance| !told.contains(&entrance.name));
        for entrance in &mut programme.cast {
            self.pin(entrance);
        }
        let changes =
            changes.into_iter().map(|(id, change)| (id, Outgoing::Change(Box::new(change))));
        let held = present.iter().filter_map(|&(id, holder)| Some((id, Outgoing::Put(holder?))));
        self.out().orders.extend(changes.chain(held));
        let running = present.iter().flat_map(|(id, _)| &self.state.characters[id.slot()].running);
        self.send_again(&Vec::from_iter(running.map(|running| running.id)), false);
        self.offer_afresh();
        self.state.schedule.is_prompted = false;
        programme
    }

    /// The sites of the houses that are awake, and then all that belongs to them or is in them.
    fn houses_afresh(&mut self) -> Vec<(Id, Change)> {
        let compiled = Arc::clone(&self.compiled);
        let awake = std::mem::take(&mut self.state.town.awake);
        for (town, (&number, household)) in compiled.play.town.iter().cycle().zip(&awake) {
            // It was built from the same tables a moment ago.
            let Ok(house) = town.house(self.state.world.seed, number) else { continue };
            self.stage_house(house, household);
        }
        let parts = FxHashSet::from_iter(awake.values().flat_map(|it| it.parts.iter().copied()));
        self.state.town.awake = awake;
        let staged = |(id, order)| match order {
            Outgoing::Change(change) => Some((id, *change)),
            _ => None,
        };
        let mut changes = Vec::from_iter(self.out().orders.drain(..).filter_map(staged));
        changes.sort_by_key(|(_, change)| !matches!(change, Change::Build(_)));
        let world = &self.state.world;
        let indoors = world.all_present().filter(|entity| entity.area as usize >= world.areas);
        let guests = indoors.filter(|entity| !parts.contains(&entity.id));
        changes.extend(guests.map(|guest| (guest.id, Change::Enter(self.entrance(guest)))));
        changes
    }

    /// Has a character come on where it is now.
    pub(crate) fn pin(&mut self, entrance: &mut Entrance) {
        let [at, centre] = [&entrance.name, &entrance.area].map(|name| {
            self.named(name).map(|id| self.state.world.entities[id.slot()].position.as_vec3())
        });
        // One whom the body has never placed is still at the middle of its area.
        entrance.at = at.filter(|_| entrance.character && at != centre).or(entrance.at);
    }
}
