//! Draws a play on land: its floors and walls, its people and furniture, and its town.

mod building;
mod draw_list;
mod figures;
mod landscape;
mod mesh_builder;
mod mesh_cache;
mod name_hash;
mod outfit;
mod person;
mod props;
mod stairs;
mod streets;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles, Vec4, vec3, vec4};
use pathema_protocol::{Floor, Name, Programme, Site, Sky, Surface, Time, Water};

pub(super) use self::figures::{crown, draws, under};
use super::batch::{Batches, instance};
use super::daylight::{DAY, Daylight, time_of_day};
use super::gpu::Gpu;
use super::models::Models;
use super::scene::{Scene, TILE};
use super::technique::Technique;
use crate::lots::Lots;
use crate::view::View;
use building::Building;
use draw_list::{DrawList, Slab};
use landscape::Landscape;
use mesh_cache::MeshCache;

/// The colour of a town's lawns.
const LAWN: Vec3 = vec3(0.47, 0.63, 0.35);
/// The colour of the ground round a set that is all indoors.
const BOARDS: Vec3 = vec3(0.17, 0.19, 0.24);

/// The set of a play on land.
pub(super) struct Land {
    /// The programme's floors and walls, a level at a time from the lowest.
    set: Vec<Building>,
    landscape: Landscape,
    sky: Option<Sky>,
    /// Those of the sites in the last picture.
    sites: BTreeMap<Name, (Arc<Site>, Building)>,
    /// The town, if there is one.
    lots: Option<Lots>,
    /// The milliseconds since midnight at story time 0.
    clock: Time,
    /// The colour of the grass that runs to the horizon, if the set is out of doors.
    meadow: Option<Vec3>,
    /// The meshes of the people and the things.
    meshes: MeshCache,
}

impl Land {
    /// Builds a play's set.
    pub fn new(gpu: &Gpu, programme: &Programme) -> Self {
        let mut areas = programme.areas.clone();
        for area in areas.iter_mut().filter(|area| area.centre().y < 0.0) {
            let pond = |water: &Water| Floor::new(Surface::Pond, water.colour);
            area.floor = area.floor.or(programme.water.as_ref().map(pond));
        }
        let mut levels =
            Vec::from_iter(areas.iter().map(|it| it.floor.map_or(0.0, |it| it.level)).chain([0.0]));
        levels.sort_by(f32::total_cmp);
        levels.dedup();
        let set = Vec::from_iter(
            levels.into_iter().map(|level| Building::new(gpu, &areas, &programme.walls, level)),
        );
        let lots = programme.town.as_ref().map(Lots::of);
        let largest = set[0].slabs.last().filter(|slab| slab.surface == Some(Surface::Grass));
        let meadow = lots
            .as_ref()
            .map(|_| LAWN)
            .or(largest.map(|slab| slab.colour * if programme.sky.is_some() { 1.0 } else { 0.86 }));
        let meadow =
            meadow.or((programme.sky.is_some() || !programme.scenery.is_empty()).then_some(LAWN));
        let (sites, meshes) = (BTreeMap::new(), MeshCache::default());
        Self {
            set,
            landscape: Landscape::new(gpu, programme),
            sky: programme.sky,
            sites,
            lots,
            clock: programme.clock,
            meadow,
            meshes,
        }
    }

    /// The light of a view. Only a town, and a play with a sky, have day and night.
    pub fn daylight(&self, view: &View) -> Daylight {
        match (self.sky, &self.lots) {
            (Some(sky), _) => Daylight::under(sky, self.hour(view)).cued(view),
            (_, Some(_)) => Daylight::at(self.hour(view)).cued(view),
            _ => Daylight::steady(self.meadow.is_none()).cued(view),
        }
    }

    /// The lowest storey that is over whoever the camera follows.
    pub fn ceiling(&self, view: &View) -> f32 {
        let followed =
            view.followed.and_then(|it| view.figures.get(it)).map(|it| it.pose.position.y);
        let mut levels = self.set.iter().map(Building::level);
        followed.and_then(|y| levels.find(|&level| level > y + 0.9)).unwrap_or(f32::INFINITY)
    }

    /// Adds all that can be seen: the solids, then the floors under them, then what is blended.
    pub fn add<'a>(
        &'a mut self,
        gpu: &'a Gpu,
        batches: &mut Batches<'a>,
        (view, scene): (&View, &Scene),
        models: &'a mut Models,
    ) {
        self.rebuild(gpu, view);
        self.meshes.clear();
        let hour = self.hour(view);
        let surround = self.surround(view, scene);
        let Self { set, landscape, sites, lots, meshes, .. } = self;
        let all = Vec::from_iter(
            sites
                .values()
                .map(|site| &site.1)
                .chain(set.iter().filter(|it| it.level() < scene.ceiling)),
        );
        let mut list = DrawList { gpu, scene, meshes, slabs: vec![surround], decals: Vec::new() };
        for building in &all {
            building.gather(&mut list);
        }
        if let Some(lots) = lots {
            streets::add(&mut list, lots, view, hour);
        }
        figures::add(&mut list, view);
        landscape.gather(&mut list, models);
        let models: &Models = models;

        let DrawList { mut slabs, decals, .. } = list;
        models.add(batches, scene, false);
        meshes.add(batches);
        landscape.add_hills(batches, scene);
        for building in &all {
            building.add(batches, scene, false);
        }
        slabs.sort_by_key(|slab| (slab.layer, slab.surface.map(|surface| surface as u8)));
        for slab in slabs {
            let [least, most] = slab.corners.map(|corner| corner - scene.origin.xz());
            let lie = vec4(slab.layer as f32, f32::from(slab.is_indoors()), slab.level, 0.0);
            let copy = instance([Vec4::from((least, most)), slab.colour.extend(0.0), lie]);
            batches.add(Technique::floor(slab.surface), &gpu.square, [copy]);
        }
        batches.add_alone(Technique::SKY, &gpu.square);
        batches.add(Technique::DECAL, &gpu.square, decals);
        for building in &all {
            building.add(batches, scene, true);
        }
        models.add(batches, scene, true);
    }

    /// The hour of the day in a view, from 0 to 24.
    fn hour(&self, view: &View) -> f32 {
        24.0 * time_of_day(self.clock, view) as f32 / DAY as f32
    }

    /// Builds the sites that are new in a view, and forgets those that have gone.
    fn rebuild(&mut self, gpu: &Gpu, view: &View) {
        let mut before = std::mem::take(&mut self.sites);
        for site in &view.sites {
            let kept = before.remove(&site.name).filter(|known| Arc::ptr_eq(&known.0, site));
            let built = || {
                // The town has its own lawns, and an area with no floor is off stage.
                let is_laid = |floor: Floor| self.lots.is_none() || floor.surface != Surface::Grass;
                let areas = site.areas.iter().filter(|area| area.floor.is_some_and(is_laid));
                let areas = Vec::from_iter(areas.cloned());
                (Arc::clone(site), Building::new(gpu, &areas, &site.walls, 0.0))
            };
            self.sites.insert(site.name.clone(), kept.unwrap_or_else(built));
        }
    }

    /// The ground that runs to the horizon.
    fn surround(&self, view: &View, scene: &Scene) -> Slab {
        let (eye, reach) = (view.lens.eye.xz(), scene.visibility() * 2.0);
        Slab {
            corners: [((eye - reach) / TILE).floor() * TILE, eye + reach],
            surface: self.meadow.map(|_| Surface::Grass),
            colour: self.meadow.unwrap_or(BOARDS),
            layer: Slab::LOWEST,
            level: 0.0,
        }
    }
}
