//! Finds room for whatever comes with no point of its own.

use std::f32::consts::PI;

use glam::{Vec2, vec2};
use pathema_crowd::RADIUS;
use pathema_crowd::plot::{Plot, around, direction, heading_of, ring};
use pathema_protocol::{Dice, Surface};

use super::{Entities, Entity, Lot, Sort};
use crate::skills::Key;

/// Walkers are placed in rows this many metres apart, so that a room fills without gaps.
const PITCH: Vec2 = vec2(0.52, 0.455);
/// The most places that are looked at in a crowded area.
const LONGEST_SEARCH: u64 = 20_000;
/// The metres to leave round a prop that blocks: for two to pass, for one, or as little as will do.
const AISLES: [f32; 3] = [1.1, 0.65, 0.02];
/// The width of a lane, in metres.
const LANE: f32 = 3.0;

impl Lot {
    /// A place in its area for a thing that is not on the ground, and the heading to have there.
    pub fn room_for(&self, key: Key, entities: &Entities, dice: &mut Dice) -> (Vec2, f32) {
        let entity = &entities[key];
        match entity.sort {
            Sort::Walker => (self.room_for_walker(key, entities, dice), dice.between(-PI, PI)),
            Sort::Driver => self.room_for_car(key, entities, dice),
            _ => (self.room_for_prop(key, entities, dice), entity.role.look.heading),
        }
    }

    /// A place for a thing that has been carried, beside where it is.
    pub fn room_beside(&self, key: Key, entities: &Entities) -> Option<Vec2> {
        let (entity, plot) = (&entities[key], entities[key].plot());
        let rings = (0..6).map(|ring| plot.half.max_element() + 0.1 + 0.4 * ring as f32);
        let mut places =
            rings.flat_map(|radius| ring(plot.centre, radius, entity.pose.heading, 12));
        places.find(|&centre| {
            let plot = Plot { centre, ..plot };
            self.area_at(centre) == Some(entity.area)
                && !self.is_walled(entity.at(), centre)
                && self.fits(plot, key, entities)
                && !(entity.blocks() && self.is_by_a_door(plot))
        })
    }

    /// Whether a plot is clear of walls, furniture and people. Only a car fits on a road.
    pub fn fits(&self, plot: Plot, key: Key, entities: &Entities) -> bool {
        let drives = entities[key].sort == Sort::Driver;
        let mut others = self.characters_by(entities, plot);
        !self.obstacles(plot.bounds(), drives).any(|(_, obstacle)| obstacle.overlaps(plot))
            && others.all(|(other, entity)| other == key || !touches(entity, plot))
    }

    /// Whether a point is so far from every barrier. This cannot ask the map, which is made only when
    /// all of a script's props are in.
    fn is_open(&self, point: Vec2, gap: f32) -> bool {
        self.obstacles(around(point, gap), false).all(|(_, plot)| plot.distance(point) >= gap)
    }

    /// Whether a barrier on a plot could cut one part of the ground off from another. It cannot if the
    /// way round it is all of one piece.
    fn would_divide(&self, plot: Plot) -> bool {
        let has_floor =
            |point| ring(point, RADIUS, 0.0, 4).all(|side| self.area_at(side).is_some());
        let way = plot.grown(RADIUS + 0.02).rim(0.08);
        let open =
            Vec::from_iter(way.map(|point| self.is_open(point, RADIUS + 0.02) && has_floor(point)));
        open.iter().zip(open.iter().cycle().skip(1)).filter(|(one, next)| one != next).count() > 2
    }

    fn room_for_walker(&self, key: Key, entities: &Entities, dice: &mut Dice) -> Vec2 {
        let area = entities[key].area;
        let floor = Plot::of_area(&self.areas[area]).grown(-RADIUS - 0.01);
        let counts = (2.0 * floor.half / PITCH).as_uvec2().as_u64vec2() + 1;
        let places = counts.x.saturating_mul(counts.y);
        let place = |number: u64| {
            let (column, row) = (number % counts.x, number % places / counts.x);
            let stagger = if counts.x > 1 { (row % 2) as f32 / 2.0 - 0.25 } else { 0.0 };
            let from_middle =
                vec2(column as f32 + stagger, row as f32) - (counts - 1).as_vec2() / 2.0;
            floor.centre + from_middle * PITCH
        };
        let is_free = |point: Vec2, gap: f32| {
            floor.distance(point) < 0.005
                && self.characters_near(entities, point, gap).all(|(other, _)| other == key)
                && self.is_open(point, gap)
        };
        let is_own = |&point: &Vec2| self.area_at(point) == Some(area);
        let mut any = || (dice.unit() * places as f64) as u64;
        let at_ease = (0..12).map(|_| place(any())).filter(is_own).find(|&point| {
            is_free(point, 3.0 * RADIUS) && !self.is_by_a_door(Plot::upright([point; 2]))
        });
        let has_room = |&point: &Vec2| is_free(point, RADIUS + 0.01);
        let first = any();
        let all = || (0..places.min(LONGEST_SEARCH)).map(|number| place(first + number));
        at_ease
            .or_else(|| (0..40).map(|_| place(any())).chain(all()).filter(is_own).find(has_room))
            .or_else(|| all().find(has_room))
            .unwrap_or(place(first))
    }

    fn room_for_prop(&self, key: Key, entities: &Entities, dice: &mut Dice) -> Vec2 {
        let entity = &entities[key];
        let floor = Plot::of_area(&self.areas[entities[key].area]);
        let own = Plot { ahead: direction(entity.role.look.heading), ..entity.plot() };
        // Its chairs need room too.
        let own = if entity.role.seats.is_some() { own.grown(0.3) } else { own };
        for &aisle in if entity.blocks() { &AISLES[..] } else { &[0.3, 0.02] } {
            let own = own.grown(aisle);
            let slack = (floor.half - vec2(own.reach(Vec2::X), own.reach(Vec2::Y))).max(Vec2::ZERO);
            for _ in 0..100 {
                let centre =
                    floor.centre + slack * vec2(dice.between(-1.0, 1.0), dice.between(-1.0, 1.0));
                let plot = Plot { centre, ..own };
                let mut props = self.index.props.within(plot.bounds());
                if self.area_at(centre) == Some(entity.area)
                    && !self.is_by_a_door(plot.grown(-aisle))
                    && !props.any(|prop| prop.plot.overlaps(plot))
                    && self.fits(plot, key, entities)
                    && !(entity.blocks()
                        && aisle < 2.0 * RADIUS
                        && self.would_divide(Plot { half: entity.plot().half, ..plot }))
                {
                    return centre;
                }
            }
        }
        floor.centre + floor.half * vec2(dice.between(-0.5, 0.5), dice.between(-0.5, 0.5))
    }

    /// In a lane, facing along the road. If the area is full it waits its turn behind it.
    fn room_for_car(&self, key: Key, entities: &Entities, dice: &mut Dice) -> (Vec2, f32) {
        let entity = &entities[key];
        let floor = Plot::of_area(&self.areas[entities[key].area]);
        let ahead = self.way_of_road(floor, direction(entity.role.look.heading));
        let half = vec2(floor.reach(ahead.perp()), floor.reach(ahead));
        let road = Plot { ahead, half, ..floor };
        let own = Plot { ahead, ..entity.plot() };
        let lanes = (2.0 * half.x / LANE).floor().max(1.0);
        let slack = (half.y - own.half.y).max(0.0);
        let mut place = |attempt: i32| {
            let lane = (dice.between(0.0, lanes).floor() + 0.5) / lanes * 2.0 - 1.0;
            let behind = (attempt - 20) as f32;
            let along = if behind < 0.0 { dice.between(-slack, slack) } else { -slack - behind };
            road.world(vec2(lane * half.x, along))
        };
        let is_free = |&centre: &Vec2| {
            let half = own.half + vec2(0.1, 1.0);
            self.fits(Plot { centre, half, ..own }, key, entities)
        };
        ((0..2000).map(&mut place).find(is_free).unwrap_or(floor.centre), heading_of(ahead))
    }

    /// The direction of the road at a floor: its own if it is long, and else that of the longest road
    /// that it touches. It is the way that a car was meant to face, if that is along the road, and
    /// else the way to the road's middle.
    fn way_of_road(&self, floor: Plot, meant: Vec2) -> Vec2 {
        let longest = self
            .floors_under(floor.grown(0.1), Surface::Road)
            .max_by(|one, other| one.half.max_element().total_cmp(&other.half.max_element()));
        let is_long = floor.half.max_element() > 2.0 * floor.half.min_element();
        let Some(road) = longest.map(|road| if is_long { floor } else { road }) else {
            return meant;
        };
        let axis = if road.half.x > road.half.y { Vec2::X } else { Vec2::Y };
        let hint = if meant.dot(axis).abs() > 0.5 { meant } else { road.centre - floor.centre };
        if hint.dot(axis) < 0.0 { -axis } else { axis }
    }
}

/// Whether a character is on a plot.
fn touches(entity: &Entity, plot: Plot) -> bool {
    match entity.sort {
        Sort::Walker => plot.distance(entity.at()) < RADIUS,
        _ => entity.plot().overlaps(plot),
    }
}
