//! Going to something: into an area, on to a mark, beside a prop, or up to a character.

use glam::{Vec2, vec2};
use pathema_catalog::skills::Travel;
use pathema_catalog::{Seating, Shape};
use pathema_crowd::RADIUS;
use pathema_crowd::ground::bears;
use pathema_crowd::plot::{Plot, around, ring};
use pathema_grammar::stand_in::{NO_ROUTE, Reason};
use pathema_protocol::{Surface, Time};

use super::turn::Turn;
use crate::skills::{Key, Move, Target};
use crate::state::{Arrival, Entity, Sort, Stance};

/// How near to a mark is near enough unless a play says, in metres.
const NEAR_MARK: f32 = 0.25;
/// The same for the edge of a prop.
const NEAR_PROP: f32 = 0.5;
/// The same for the middle of a character who is approached.
const NEAR_CHARACTER: f32 = 0.9;
/// The same for one who is chased.
const NEAR_QUARRY: f32 = 0.7;
/// Someone who has stopped within this many metres of the spot that it chose has got there.
const ON_THE_SPOT: f32 = 0.5;
/// A target that has moved by fewer metres than this is where it was.
const SAME_PLACE: f32 = 0.5;
/// So is a walker that has been pushed by fewer than this.
const JOSTLED: f32 = 1.5;
/// Within how many metres of the nearest edge of an area a spot is first looked for.
const JUST_INSIDE: f32 = 12.0;
/// The milliseconds that a walker carries on toward a mark: about what its mind takes to send it on.
const FOLLOW_THROUGH: Time = 400;
/// How many random points of an area are looked at.
const MOST_THROWS: usize = 200;
/// How many of those that suit are kept to choose from.
const MOST_SPOTS: usize = 8;
/// How many spots are tried before it settles for where it is, or gives up.
const TRIES: u8 = 4;

impl Turn<'_> {
    /// Goes to a target, and says whether it has arrived.
    pub fn approach(&mut self, step: &mut Move, target: Target) -> Result<bool, Reason> {
        let area = if let Target::Area(area) = target { Some(area) } else { None };
        let (there, near) = (self.point_of(target), step.option("near"));
        self.unless_there(there, near, area, |turn| turn.go_to(step, target))
    }

    /// Goes to a point or an area in some way, unless it has come there already and can get no nearer.
    /// Without this, a group that is sent there again and again would never stand still.
    pub fn unless_there(
        &mut self,
        there: Vec2,
        near: Option<f32>,
        area: Option<usize>,
        go: impl FnOnce(&mut Self) -> Result<bool, Reason>,
    ) -> Result<bool, Reason> {
        let at = self.at();
        let is_again = self.own.arrival.is_some_and(|last| {
            last.there.distance(there) < SAME_PLACE
                && last.at.distance(at) < JOSTLED
                && last.near == near
        });
        let is_hemmed_in = || {
            let mut others = self.lot.characters_near(self.entities, at, 3.0 * RADIUS);
            others.any(|(_, other)| other.at().distance(there) < at.distance(there))
        };
        if is_again
            && self.own.stance == Stance::Afoot
            && area.map_or_else(is_hemmed_in, |area| self.me().area == area)
        {
            return Ok(true);
        }
        let has_arrived = go(self)?;
        self.own.arrival = has_arrived.then_some(Arrival { there, at, near });
        Ok(has_arrived)
    }

    fn go_to(&mut self, step: &mut Move, target: Target) -> Result<bool, Reason> {
        let near = step.option("near").map(|near| near.max(0.02));
        match target {
            Target::Entity(key) if key == self.key => Ok(true),
            // A locked door's prop may stand on its far side.
            Target::Entity(key) if step.option("barred").is_some() => {
                if step.stage == 0 {
                    let room = Plot::of_area(&self.lot.areas[self.me().area]).grown(-2.0 * RADIUS);
                    let spot = room.nearest(self.entities[key].at());
                    step.point = self.lot.index.map.nearest_free(spot).unwrap_or(spot).extend(0.0);
                    step.stage = 1;
                }
                self.walk_to_point(step, near.unwrap_or(NEAR_PROP) / 2.0)
            }
            Target::Entity(key) => {
                let other = &self.entities[key];
                let usual = match other.sort {
                    Sort::Prop if other.seating() == Seating::Within => {
                        return self.step_on(key, near.unwrap_or(NEAR_MARK), self.speed(step));
                    }
                    Sort::Walker if step.travel() == Some(Travel::Chase) => NEAR_QUARRY,
                    Sort::Walker => NEAR_CHARACTER,
                    _ => NEAR_PROP,
                };
                self.come_up_to(step, key, near.unwrap_or(usual))
            }
            Target::Area(area) => self.go_into(step, area),
            Target::Audience | Target::Nothing => {
                if step.stage == 0 {
                    step.stage = 1;
                    step.point = self.point_of(target).extend(0.0);
                }
                self.walk_to_point(step, near.unwrap_or(NEAR_CHARACTER))
            }
        }
    }

    /// Walks on to the `point` that a move has chosen.
    pub fn walk_to_point(&mut self, step: &Move, within: f32) -> Result<bool, Reason> {
        self.walk(step.point.truncate(), self.speed(step), within)
    }

    /// How far it is from a walker's middle, or from anything else's edge.
    pub fn gap_to(&self, key: Key) -> f32 {
        let other = &self.entities[key];
        other.distance(self.at()) + if other.sort == Sort::Walker { RADIUS } else { 0.0 }
    }

    /// Whether it is so near, with no wall between.
    pub fn is_beside(&self, key: Key, near: f32) -> bool {
        self.gap_to(key) <= near && !self.is_walled_from(self.at(), &self.entities[key])
    }

    fn is_walled_from(&self, point: Vec2, entity: &Entity) -> bool {
        // Its back may be in the wall, so this looks a little way into it.
        self.lot.is_walled(point, entity.plot().grown(-RADIUS).nearest(point))
    }

    /// To the middle of a mark, or just on to something wider, such as an exit or a platform.
    fn step_on(&mut self, key: Key, near: f32, speed: f32) -> Result<bool, Reason> {
        let (mark, at) = (&self.entities[key], self.at());
        let is_point = mark.shape() == Shape::Mark && mark.role.seats.is_none();
        // A plot shrinks no further than to its middle.
        let plot = mark.plot().grown(if is_point { f32::MIN } else { -2.0 * RADIUS });
        let to = plot.nearest(at);
        if to.distance(at) <= near && !self.lot.is_walled(at, to) {
            self.own.lingers_until = self.slice.now + FOLLOW_THROUGH;
            return Ok(true);
        }
        let is_out_of_reach = |free: Vec2| free.distance(to) > near + 1.0;
        if self.is_fresh && self.lot.index.map.nearest_free(to).is_none_or(is_out_of_reach) {
            return Err(NO_ROUTE);
        }
        self.walk(to, speed, near.min(NEAR_MARK) - 0.01)
    }

    /// Comes within a gap of something, and turns to it.
    pub fn come_up_to(&mut self, step: &mut Move, key: Key, near: f32) -> Result<bool, Reason> {
        let other = &self.entities[key];
        let near = near.max(if other.sort == Sort::Walker { 2.4 * RADIUS } else { 1.2 * RADIUS });
        let (to, speed) = (other.at(), self.speed(step));
        let is_moving = other.velocity.length_squared() > 0.25;
        let has_arrived = if self.own.stance == Stance::Afoot && self.is_beside(key, near) {
            true
        } else if other.sort == Sort::Prop || other.is_settled {
            self.go_beside(step, key, near)?
        } else {
            // It heads off someone who is moving, and cannot be kept at that for ever.
            let lead = to + other.velocity * (self.gap_to(key) / speed.max(0.1)).min(1.0) / 2.0;
            // From straight behind, the crowd would only let it follow, so it draws alongside.
            let flank = other.velocity.normalize_or_zero().perp();
            let lead = lead + flank * (2.3 * RADIUS).copysign(flank.dot(self.at() - to));
            let to = if is_moving && self.lot.index.map.is_clear(to, lead) { lead } else { to };
            let has_stopped = self.walk(to, speed, if is_moving { 0.1 } else { near - 0.05 })?;
            if is_moving {
                self.own.patient_until = 0;
            }
            has_stopped && (!is_moving || self.slice.leap.is_some())
        };
        if has_arrived {
            self.face(self.entities[key].plot().grown(-0.3).nearest(self.at()), 0.0);
        }
        Ok(has_arrived)
    }

    /// Goes to stand by something that will not move, and says whether it has arrived.
    fn go_beside(&mut self, step: &mut Move, key: Key, near: f32) -> Result<bool, Reason> {
        let there = self.entities[key].at();
        if step.stage == 0 || step.aim.truncate() != there {
            self.choose_side(step, key, near, 1)?;
        }
        match self.walk_to_point(step, 0.1) {
            Ok(false) => return Ok(false),
            Ok(true)
                if step.stage >= TRIES
                    || self.at().distance(step.point.truncate()) < ON_THE_SPOT =>
            {
                return Ok(true);
            }
            Err(reason) if step.stage >= TRIES => return Err(reason),
            _ => self.choose_side(step, key, near, step.stage + 1)?,
        }
        Ok(false)
    }

    /// Chooses where to stand by a thing.
    fn choose_side(
        &mut self,
        step: &mut Move,
        key: Key,
        near: f32,
        attempt: u8,
    ) -> Result<(), Reason> {
        let entity = &self.entities[key];
        let at = self.at();
        let map = &self.lot.index.map;
        let plot = entity.plot();
        let has_front = entity.sort == Sort::Prop
            && entity
                .shape()
                .piece()
                .is_some_and(|piece| piece.blocks && piece.seating != Seating::Around);
        let count = entity.role.seats.filter(|_| entity.sort == Sort::Prop).unwrap_or(0);
        let seats = Vec::from_iter((0..count.min(64)).map(|number| entity.seat_at(number)));
        let cost = |point: Vec2| {
            let is_behind = has_front && plot.local(point).y <= plot.half.y;
            let is_a_seat = seats.iter().any(|seat| seat.distance(point) < 2.0 * RADIUS);
            point.distance(at) + f32::from(is_behind) + 2.0 * f32::from(is_a_seat)
        };
        let mut crowded = None;
        for gap in [RADIUS + 0.08, 0.65, 1.0, near.max(1.4)] {
            let mut spots =
                Vec::from_iter(plot.grown(gap).rim(2.0 * RADIUS).map(|point| (cost(point), point)));
            spots.sort_by(|one, other| one.0.total_cmp(&other.0));
            let open = spots.into_iter().map(|spot| spot.1).filter(|&point| {
                map.is_free(point) && !self.is_walled_from(point, entity) && map.connects(at, point)
            });
            let mut open = open.peekable();
            crowded = crowded.or(open.peek().copied());
            let vacant = open.find(|&point| self.lot.is_vacant(self.entities, point, self.key));
            if vacant.is_some() {
                crowded = vacant;
                break;
            }
        }
        step.point = crowded.ok_or(NO_ROUTE)?.extend(0.0);
        step.aim = plot.centre.extend(0.0);
        step.stage = attempt;
        self.is_fresh = true;
        Ok(())
    }

    /// Goes well inside an area, or to the edge of one that bears no walkers.
    fn go_into(&mut self, step: &mut Move, area: usize) -> Result<bool, Reason> {
        let (floor, at) = (Plot::of_area(&self.lot.areas[area]), self.at());
        if step.stage == 0 {
            let is_inside =
                floor.grown(-0.5).distance(at) == 0.0 && !self.lot.is_by_a_door(self.me().plot());
            if self.me().area == area && is_inside {
                return Ok(self.own.stance == Stance::Afoot);
            }
            self.choose_spot(step, area, 1)?;
        }
        match self.walk_to_point(step, 0.2) {
            Ok(false) => return Ok(false),
            Ok(true) => {
                // Short of the spot, it has been stopped by others, and the doorway is no place to stay.
                let is_there = self.at().distance(step.point.truncate()) < ON_THE_SPOT;
                let is_in = self.lot.area_at(self.at()) == Some(area)
                    && !self.lot.is_by_a_door(self.me().plot());
                if is_there || is_in || step.stage >= TRIES && floor.distance(self.at()) == 0.0 {
                    self.arrived_in = Some(area);
                    return Ok(true);
                }
            }
            Err(reason) if step.stage >= TRIES => return Err(reason),
            Err(_) => {}
        }
        self.choose_spot(step, area, (step.stage + 1).min(TRIES))?;
        Ok(false)
    }

    /// The best of a few random spots: out of the way, not crowded, and not far.
    fn choose_spot(&mut self, step: &mut Move, area: usize, attempt: u8) -> Result<(), Reason> {
        let (floor, at) = (Plot::of_area(&self.lot.areas[area]), self.at());
        let spots = if bears(&self.lot.areas[area]) {
            // One who leaves a house for good goes to the far end of its street.
            let is_away = self.lot.site.is_some() && self.lot.areas[area].floor.is_none();
            let centre = floor.nearest(if is_away { floor.centre + floor.half } else { at });
            let near = if attempt == 1 {
                self.spots_in(area, centre, JUST_INSIDE, true)
            } else {
                Vec::new()
            };
            let own =
                if near.is_empty() { self.spots_in(area, centre, f32::MAX, true) } else { near };
            // An area may be wholly made up of smaller ones.
            if own.is_empty() { self.spots_in(area, centre, f32::MAX, false) } else { own }
        } else {
            let shore = floor.grown(2.0 * RADIUS);
            let near = ring(at, 1.5, 0.0, 6).map(|point| shore.nearest(point));
            near.chain(shore.rim(2.0 * RADIUS))
                .filter(|&point| self.lot.index.map.is_free(point))
                .collect()
        };
        let cost = |point: Vec2| {
            let inset = (floor.half - floor.local(point).abs()).min_element();
            let others = self.lot.characters_near(self.entities, point, 0.8).count();
            // It may stop a little short, so the edge of a doorway is nearly as bad as its middle.
            let margins = [0.0, 2.0 * RADIUS].into_iter();
            let in_the_way = margins
                .filter(|&margin| self.lot.is_by_a_door(Plot::upright(around(point, margin))));
            0.15 * point.distance(at)
                + others as f32
                + 2.0 * (1.5 - inset).max(0.0)
                + 3.0 * in_the_way.count() as f32
        };
        let mut spots = Vec::from_iter(spots.into_iter().map(|point| (cost(point), point)));
        spots.sort_by(|one, other| one.0.total_cmp(&other.0));
        let has_way = |point: &Vec2| self.lot.index.map.connects(at, *point);
        let spot = spots.into_iter().map(|spot| spot.1).find(has_way).ok_or(NO_ROUTE)?;
        step.stage = attempt;
        step.point = spot.extend(0.0);
        self.is_fresh = true;
        Ok(())
    }

    /// A few random points of an area where a walker fits, within a reach of `centre` on each axis.
    /// If `is_strict`, none is in a smaller area.
    pub fn spots_in(
        &mut self,
        area: usize,
        centre: Vec2,
        reach: f32,
        is_strict: bool,
    ) -> Vec<Vec2> {
        let (lot, dice) = (&*self.lot, &mut self.own.dice);
        let [least, most] = Plot::of_area(&lot.areas[area]).grown(-RADIUS - 0.05).bounds();
        let least = least.max(centre - reach);
        let most = most.min(centre + reach);
        let any = (0..MOST_THROWS)
            .map(|_| vec2(dice.between(least.x, most.x), dice.between(least.y, most.y)));
        let suits = |&point: &Vec2| {
            let is_open = |other| !is_strict && lot.surface(other) != Some(Surface::Crossing);
            lot.area_at(point).is_some_and(|other| other == area || is_open(other))
                && lot.index.map.is_free(point)
        };
        any.filter(suits).take(MOST_SPOTS).collect()
    }
}
