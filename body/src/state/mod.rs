//! All that the body keeps: one table of entities, and the space that they are in.
//!
//! That is open space, which `set` describes, and a `lot` of ground for the programme and for each site.

pub(crate) mod actor;
pub(crate) mod entity;
mod grid;
pub(crate) mod lot;
mod placing;
mod routes;
pub(crate) mod set;
pub(crate) mod sight;
mod solids;
pub(crate) mod stored;
pub(crate) mod storeys;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use pathema_protocol::{Area, Gait, Name, Role, Time, Wall, Way};
use slotmap::{SecondaryMap, SlotMap};

use crate::skills::Key;
pub(crate) use actor::{Actor, Arrival, Intent, Legs, Stance, Station, Swimmer};
pub(crate) use entity::{Entities, Entity, Place, Sort, User, all_held, bearer, holders, name_of};
pub(crate) use lot::Lot;
use lot::LotKey;
pub(crate) use set::{Medium, Set};
pub(crate) use sight::Eyes;
pub(crate) use solids::nearest;

/// All that changes as the body runs.
#[derive(Default)]
pub(crate) struct State {
    /// Of the stored form.
    pub version: u32,
    /// The story time that it has come to.
    pub now: Time,
    /// The run's, from which all dice are made.
    pub seed: u64,
    /// Every character and prop.
    pub entities: Entities,
    /// The same, by name.
    pub keys: BTreeMap<Name, Key>,
    /// The characters among them.
    pub actors: SecondaryMap<Key, Actor>,
    /// What each locomotion keeps of its own: on the ground, and in open space.
    pub legs: SecondaryMap<Key, Legs>,
    pub swimmers: SecondaryMap<Key, Swimmer>,
    /// How many entities have come on.
    pub entrances: u64,
    /// The characters, in cast order, with any that have left in this step.
    pub cast: Vec<Key>,
    /// The programme's areas, as open space.
    pub set: Set,
    /// The programme's ground, and each site's.
    pub lots: SlotMap<LotKey, Lot>,
    /// The lots by name. The programme's has an empty one.
    pub sites: BTreeMap<Name, LotKey>,
    /// Each area's lot, and its position there.
    pub areas: BTreeMap<Name, (LotKey, usize)>,
    /// The actor of each directive.
    pub directives: BTreeMap<u64, Key>,
    /// The props that have been placed or moved since the last frame.
    pub placed: Vec<Key>,
    /// Those who have been placed on the ground since the map was last brought up to date.
    pub newcomers: Vec<Key>,
    /// Those who have just been given a directive that is under way. None outlasts a step.
    pub late: Vec<Key>,
    /// Where the camera was last said to be.
    pub audience: Vec3,
    /// Whether the mind has yet to be told that the body supplies sight.
    pub is_opening: bool,
}

impl State {
    /// Lays out a site, or the programme's own ground.
    pub fn build(&mut self, site: Option<Name>, areas: Vec<Area>, walls: Vec<Wall>) -> LotKey {
        let name = site.clone().unwrap_or_default();
        let lot = self.lots.insert(Lot { site, areas, walls, is_stale: true, ..Lot::default() });
        self.lots[lot].reindex(&self.entities);
        for (number, area) in self.lots[lot].areas.iter().enumerate() {
            self.areas.entry(area.name.clone()).or_insert((lot, number));
        }
        self.sites.insert(name, lot);
        lot
    }

    /// Lays out the programme's own set, with a lot for each of its levels.
    pub fn build_set(&mut self, walls: &[Wall], has_floors: bool) {
        let (areas, walls_below) = storeys::storey(&self.set.areas, walls, 0.0);
        let ground = self.build(None, areas, walls_below);
        self.lots[ground].is_stale = has_floors;
        for level in self.set.levels.clone().into_iter().filter(|&it| has_floors && it != 0.0) {
            let (areas, walls) = storeys::storey(&self.set.areas, walls, level);
            let lot =
                self.lots.insert(Lot { level, areas, walls, is_stale: true, ..Lot::default() });
            self.lots[lot].reindex(&self.entities);
            self.sites.insert(format!(" level {level}").into(), lot);
            let own = self
                .set
                .areas
                .iter()
                .enumerate()
                .filter(|it| it.1.floor.is_some_and(|it| it.level == level));
            self.areas.extend(own.map(|(number, area)| (area.name.clone(), (lot, number))));
        }
    }

    /// The lot of the programme's ground.
    pub fn ground(&self) -> LotKey {
        self.sites.get("").copied().unwrap_or_default()
    }

    /// That of one of the programme's areas.
    pub fn lot_of(&self, area: usize) -> LotKey {
        self.areas.get(&self.set.areas[area].name).map_or(self.ground(), |it| it.0)
    }

    /// That of one of its levels.
    pub fn storey(&self, level: f32) -> Option<LotKey> {
        Some(
            self.lots
                .iter()
                .find(|it| it.1.site.is_none() && storeys::is_level(it.1.level, level))?
                .0,
        )
    }

    /// Whether there may be a way between two lots.
    pub fn are_joined(&self, one: LotKey, other: LotKey) -> bool {
        one == other || self.lots[one].site.is_none() && self.lots[other].site.is_none()
    }

    /// A role with whichever of its gaits suits an area first.
    pub fn suited(&self, role: &Arc<Role>, (lot, area): (LotKey, usize)) -> Arc<Role> {
        let suits = |gait: Gait| self.lots[lot].site.is_some() || self.set.suits(gait.way, area);
        match role.other_gait.filter(|&other| !suits(role.gait) && suits(other)) {
            Some(gait) => Role { gait, other_gait: Some(role.gait), ..Role::clone(role) }.into(),
            None => role.clone(),
        }
    }

    /// How an entity gets about in an area. Where there are floors, only a flier, and a swimmer in water, do not walk.
    pub fn sort_in(&self, (lot, area): (LotKey, usize), is_prop: bool, gait: Gait) -> Sort {
        let is_in_set = self.lots[lot].site.is_none();
        let is_free = is_in_set
            && (gait.way == Way::Flying
                || gait.way == Way::Swimming && self.set.is_submerged(area));
        let is_open = !self.lots[lot].is_mapped() || is_free;
        match (is_open, is_prop, gait.way) {
            (true, true, _) => Sort::OpenProp,
            (true, false, _) => Sort::Swimmer,
            (false, true, _) => Sort::Prop,
            (false, false, Way::Driving) => Sort::Driver,
            (false, false, _) => Sort::Walker,
        }
    }

    /// Lists again the props that stand in the way of swimmers.
    pub fn list_solids(&mut self) {
        self.set.solids = solids::Solids::default();
        let all = self
            .entities
            .keys()
            .filter(|&key| self.set.has_fliers || self.swimmers.contains_key(key));
        for key in Vec::from_iter(all) {
            let who = self.entities[key].pose.who.clone();
            self.relist(&who);
        }
    }

    /// The same for one entity, which may have come, gone, moved or changed hands.
    pub fn relist(&mut self, who: &Name) {
        let key = self
            .keys
            .get(who)
            .filter(|&&key| self.set.has_fliers || self.swimmers.contains_key(key));
        let parts =
            key.map(|&key| &self.entities[key]).filter(|it| it.holder.is_none()).and_then(|it| {
                match it.sort {
                    Sort::OpenProp => Some(pathema_catalog::solids(
                        &it.role.look,
                        it.pose.position,
                        it.pose.heading,
                    )),
                    Sort::Prop => it
                        .blocks()
                        .then(|| pathema_catalog::standing_solids(&it.role.look, it.pose.position)),
                    _ => None,
                }
            });
        self.set.solids.file(who, &parts.unwrap_or_default());
    }

    /// Files the characters again on each lot where someone has come or gone.
    pub fn refile(&mut self) {
        for lot in self.lots.values_mut().filter(|lot| lot.index.is_shuffled) {
            lot.refile(&self.entities);
        }
    }
}
