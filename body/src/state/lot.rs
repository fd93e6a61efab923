//! One piece of ground, with all that is on it: the programme's set, or a site.

use glam::Vec2;
use pathema_catalog::Shape;
use pathema_crowd::ground::Bar;
use pathema_crowd::plot::{Bounds, Plot, around, bounds_of, union};
use pathema_crowd::{Costs, Crowd, Map, RADIUS, Screens, ground};
use pathema_protocol::{Area, Ground, Name, News, Surface, Wall};

use super::entity::EYE_LEVEL;
use super::grid::Grid;
use super::{Entities, Entity, Sort};
use crate::skills::Key;

/// How far someone may have moved since they were filed, in metres.
const DRIFT: f32 = 0.5;
/// Whoever is within this many metres of the side of a door is in the way.
const DOORWAY: f32 = 1.3;
/// The widest doorway that can be shut, in metres.
const WIDEST_DOOR: f32 = 4.0;
/// Walls that come within this many metres of one another meet.
const JOINT: f32 = 0.1;

slotmap::new_key_type! {
    /// A lot's place among the others.
    pub(crate) struct LotKey;
}

/// A piece of ground that no one walks off.
#[derive(Default)]
pub(crate) struct Lot {
    /// Its name, unless it is the programme's.
    pub site: Option<Name>,
    /// The height of its floors. Each level of the programme's set is a lot.
    pub level: f32,
    /// Its floors.
    pub areas: Vec<Area>,
    /// Its walls.
    pub walls: Vec<Wall>,
    /// Its walkers.
    pub crowd: Crowd,
    /// The characters, in the order that they came.
    pub cast: Vec<Key>,
    /// The props that no one holds, likewise.
    pub props: Vec<Key>,
    /// Where a walker can go, as the mind was last told.
    pub ground: Option<Ground>,
    /// The doorways that are shut, each from side to side.
    pub shut: Vec<[Vec2; 2]>,
    /// Whether either may have changed.
    pub is_stale: bool,
    /// What follows from all that.
    pub index: LotIndex,
}

/// What is worked out from a lot, to answer questions quickly. It is the same after a restore.
#[derive(Default)]
pub(crate) struct LotIndex {
    /// Where a walker fits, and the ways between.
    pub map: Map,
    /// Which floors walkers prefer.
    pub costs: Costs,
    /// Whether any floor slopes.
    has_slopes: bool,
    /// What cannot be seen through.
    pub screens: Screens,
    /// What cannot be reached through.
    pub walls: Screens,
    /// Smallest first.
    pub areas: Grid<usize>,
    /// The walls, the roads and the ponds.
    pub bars: Grid<Bar>,
    /// The ends of walls that meet no other, which is to say the sides of doors.
    jambs: Grid<Vec2>,
    /// The props that no one holds.
    pub props: Grid<Filed>,
    /// With the height of each one's top.
    platforms: Grid<(Key, Plot, f32)>,
    /// The characters that no one holds.
    pub characters: Grid<Filed>,
    /// The drivers among them.
    pub cars: Vec<Key>,
    /// Whether someone has come or gone since they were filed.
    pub is_shuffled: bool,
}

/// A thing as it was filed.
#[derive(Clone, Copy)]
pub(crate) struct Filed {
    /// Which it is.
    pub key: Key,
    /// What it is.
    pub sort: Sort,
    /// The ground that it covered.
    pub plot: Plot,
    /// Whether it is a prop that must be walked round.
    pub blocks: bool,
}

impl Lot {
    /// Whether walkers are given a map of it. The programme's lot is not, if its terrain is open.
    pub fn is_mapped(&self) -> bool {
        self.is_stale || self.ground.is_some()
    }

    /// Works out the whole index.
    pub fn reindex(&mut self, entities: &Entities) {
        let bounds = self.areas.iter().map(bounds_of).reduce(union).unwrap_or_default();
        let mut index = LotIndex {
            walls: Screens::new(self.walls.iter().map(|wall| [wall.from, wall.to])),
            costs: Costs::new(&self.areas),
            has_slopes: self.areas.iter().any(|it| it.surface().is_some_and(Surface::is_sloped)),
            areas: Grid::over(bounds),
            bars: Grid::over(bounds),
            jambs: Grid::over(bounds),
            props: Grid::over(bounds),
            platforms: Grid::over(bounds),
            characters: Grid::over(bounds),
            ..LotIndex::default()
        };
        let mut areas = Vec::from_iter(
            self.areas.iter().enumerate().filter(|it| it.1.surface() != Some(Surface::Air)),
        );
        areas.sort_by(|one, other| ground::size(one.1).total_cmp(&ground::size(other.1)));
        for (number, area) in areas {
            index.areas.insert(bounds_of(area), number);
        }
        for bar in ground::bars(&self.areas, &self.walls) {
            index.bars.insert(bar.plot.bounds(), bar);
        }
        for wall in &self.walls {
            index.file_jamb(wall.from, wall.to);
            index.file_jamb(wall.to, wall.from);
        }
        for &key in &self.props {
            index.file(key, &entities[key]);
        }
        self.index = index;
        self.refile(entities);
        if let Some(ground) = &self.ground {
            self.index.map = Map::new(ground);
        }
        self.rescreen(entities);
    }

    /// Brings the map up to date, and gives the news if the ground has changed.
    pub fn resurvey(&mut self, entities: &mut Entities) -> Option<News> {
        if !std::mem::take(&mut self.is_stale) {
            return None;
        }
        // Heights are no part of the ground, so the view may have changed even if that has not.
        self.rescreen(entities);
        let props = self.props.iter().map(|&key| &entities[key]);
        let plots = props.filter(|prop| prop.blocks()).map(Entity::plot);
        let doors = self.shut.iter().map(|&[from, to]| Plot::strip(from, to, JOINT));
        let ground = ground::survey(&self.areas, &self.walls, plots.chain(doors));
        // A prop that is spawned into someone's hands has stood on the ground for no time at all.
        if self.ground.as_ref() == Some(&ground) {
            return None;
        }
        self.ground = Some(ground.clone());
        self.index.map = Map::new(&ground);
        for &key in &self.props {
            entities[key].line.clear();
        }
        // The mind measures `route` on one level.
        (self.level == 0.0).then(|| News::Surveyed { site: self.site.clone(), ground })
    }

    /// Shuts the doorways that are beside some points, and opens all others.
    pub fn shut_doors(&mut self, points: impl Iterator<Item = Vec2>) {
        let doorway = |point: Vec2| {
            let LotIndex { jambs, bars, .. } = &self.index;
            let near =
                jambs.within(around(point, DOORWAY)).filter(|it| it.distance(point) < DOORWAY);
            let gaps =
                near.flat_map(|&a| jambs.within(around(a, WIDEST_DOOR)).map(move |&b| [a, b]));
            gaps.filter(|[a, b]| {
                let middle = a.midpoint(*b);
                (RADIUS..WIDEST_DOOR).contains(&a.distance(*b))
                    && bars.at(middle).all(|it| it.plot.distance(middle) > 0.0)
            })
            .min_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)))
        };
        let shut = Vec::from_iter(points.filter_map(doorway));
        self.is_stale |= shut != self.shut;
        self.shut = shut;
    }

    /// Works out what cannot be seen through, from the walls and the props.
    fn rescreen(&mut self, entities: &Entities) {
        let walls = self.walls.iter().filter(|wall| !wall.clear && wall.height >= EYE_LEVEL);
        let props = self.props.iter().map(|&key| &entities[key]);
        // Both faces, so that a prop that is pushed into a wall is not seen from the other side.
        let faces = walls.flat_map(|wall| {
            let [a, b, c, d] = Plot::of_wall(wall).corners();
            [[a, b], [c, d]]
        });
        // Its diagonals hide all that a prop does. They stop short, to leave its own corners in sight.
        let diagonals = props.filter(|prop| prop.screens()).flat_map(|prop| {
            let [a, b, c, d] = prop.plot().grown(-0.02).corners();
            [[a, c], [b, d]]
        });
        self.index.screens = Screens::new(faces.chain(diagonals));
    }

    /// Files the characters where they now are.
    pub fn refile(&mut self, entities: &Entities) {
        self.index.characters.clear();
        self.index.cars.clear();
        self.index.is_shuffled = false;
        for &key in self.cast.iter().filter(|&&key| entities[key].holder.is_none()) {
            self.index.file(key, &entities[key]);
        }
    }

    /// Notes that a thing has been stood on the ground.
    pub fn stand(&mut self, key: Key, entity: &Entity) {
        self.index.file(key, entity);
        if entity.sort == Sort::Prop {
            self.props.push(key);
            self.is_stale |= entity.blocks();
        } else {
            self.index.is_shuffled = true;
        }
    }

    /// Notes that a thing is being taken off the ground.
    pub fn lift(&mut self, key: Key, entity: &Entity) {
        if entity.sort != Sort::Prop {
            self.index.is_shuffled = true;
        } else if let Some(position) = self.props.iter().rposition(|&other| other == key) {
            self.props.remove(position);
            self.index.props.remove(entity.plot().bounds(), |filed| filed.key == key);
            self.index.platforms.remove(entity.plot().bounds(), |platform| platform.0 == key);
            self.is_stale |= entity.blocks();
        }
    }

    /// The smallest area that holds a point.
    pub fn area_at(&self, point: Vec2) -> Option<usize> {
        self.index.areas.at(point).copied().find(|&area| {
            let [least, most] = bounds_of(&self.areas[area]);
            point.cmpge(least).all() && point.cmple(most).all()
        })
    }

    pub fn surface(&self, area: usize) -> Option<Surface> {
        self.areas[area].surface()
    }

    /// The height of what someone stands on at a point.
    pub fn height_at(&self, point: Vec2) -> f32 {
        let slope = self.index.has_slopes.then(|| self.area_at(point)).flatten();
        let floor = slope.map_or(self.level, |area| self.areas[area].height_at(point));
        let under =
            self.index.platforms.at(point).filter(|(_, plot, _)| plot.distance(point) == 0.0);
        under.map(|platform| platform.2).fold(floor, f32::max)
    }

    pub fn is_by_a_door(&self, plot: Plot) -> bool {
        let mut near = self.index.jambs.within(plot.grown(DOORWAY).bounds());
        near.any(|&jamb| plot.distance(jamb) < DOORWAY)
    }

    /// Whether a wall lies between two points.
    pub fn is_walled(&self, from: Vec2, to: Vec2) -> bool {
        self.index.walls.hide(from, to)
    }

    /// The walls, ponds and blocking props that may touch some bounds, and the roads too unless it is
    /// for one who `drives`. A prop comes with its key.
    pub fn obstacles(
        &self,
        bounds: Bounds,
        drives: bool,
    ) -> impl Iterator<Item = (Option<Key>, Plot)> {
        let bars = self.index.bars.within(bounds).filter(move |bar| !(drives && bar.is_road));
        let props = self.index.props.within(bounds).filter(|prop| prop.blocks);
        bars.map(|bar| (None, bar.plot)).chain(props.map(|prop| (Some(prop.key), prop.plot)))
    }

    /// The floors of some sort that overlap a plot.
    pub fn floors_under(&self, plot: Plot, surface: Surface) -> impl Iterator<Item = Plot> {
        let areas = self.index.areas.within(plot.bounds());
        let areas = areas.filter(move |&&area| self.surface(area) == Some(surface));
        areas.map(|&area| Plot::of_area(&self.areas[area])).filter(move |it| it.overlaps(plot))
    }

    /// The characters on the ground who may be near a plot.
    pub fn characters_by<'a>(
        &'a self,
        entities: &'a Entities,
        plot: Plot,
    ) -> impl Iterator<Item = (Key, &'a Entity)> {
        let near = self.index.characters.within(plot.grown(RADIUS + DRIFT).bounds());
        near.filter_map(|filed| Some((filed.key, entities.get(filed.key)?)))
            .filter(|(_, entity)| entity.holder.is_none())
    }

    /// The characters on the ground whose outsides are nearer than `gap` to a point.
    pub fn characters_near<'a>(
        &'a self,
        entities: &'a Entities,
        point: Vec2,
        gap: f32,
    ) -> impl Iterator<Item = (Key, &'a Entity)> {
        let near = self.characters_by(entities, Plot::upright(around(point, gap)));
        near.filter(move |(_, entity)| entity.distance(point) < gap)
    }

    /// Whether a walker could stand at a point without touching anyone else.
    pub fn is_vacant(&self, entities: &Entities, point: Vec2, walker: Key) -> bool {
        self.characters_near(entities, point, RADIUS).all(|(key, _)| key == walker)
    }
}

impl LotIndex {
    /// Files a character who has gone far, so that it is found there too until all are filed afresh.
    pub fn file_again(&mut self, key: Key, entity: &Entity) {
        let (sort, plot) = (entity.sort, entity.plot());
        self.characters.insert(plot.bounds(), Filed { key, sort, plot, blocks: false });
    }

    /// Files the end of a wall as the side of a door, unless it meets another.
    fn file_jamb(&mut self, start: Vec2, end: Vec2) {
        // A wall that lies along this one, as two rooms' walls do, joins it only by going on past it.
        let way = (end - start).normalize_or_zero();
        let joins = |&Bar { plot, .. }: &Bar| {
            let is_across = plot.ahead.perp_dot(way).abs() > 0.1;
            plot.distance(end + JOINT * way) == 0.0 || is_across && plot.distance(end) < JOINT
        };
        if !self.bars.within(around(end, 2.0 * JOINT)).any(joins) {
            self.jambs.insert([end; 2], end);
        }
    }

    fn file(&mut self, key: Key, entity: &Entity) {
        let (sort, plot) = (entity.sort, entity.plot());
        let filed = Filed { key, sort, plot, blocks: sort == Sort::Prop && entity.blocks() };
        match sort {
            Sort::Walker => self.characters.insert([plot.centre; 2], filed),
            Sort::Driver => {
                self.characters.insert(plot.bounds(), filed);
                self.cars.push(key);
            }
            Sort::Prop => self.props.insert(plot.bounds(), filed),
            Sort::Swimmer | Sort::OpenProp => {}
        }
        if sort == Sort::Prop && entity.shape() == Shape::Platform {
            self.platforms.insert(plot.bounds(), (key, plot, entity.top()));
        }
    }
}
