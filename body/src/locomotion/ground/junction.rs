//! Lets cars whose ways cross take turns.
//!
//! A car does not enter another's way until it has booked a passage right through to where it is
//! clear of every such way. Passages that cross are never booked at once, so none is left stuck in the
//! middle. A car that is sent to a point on a cross road is taken to be turning there, and books the
//! whole corner.

use glam::Vec2;
use pathema_crowd::plot::{Bounds, Plot, around, union};
use pathema_protocol::Surface;

use super::car::{BEND, STANDOFF, STOP_LINE};
use crate::skills::Key;
use crate::state::{Entities, Entity, Intent, Lot};

/// How many metres along its own way a car looks, and how far along theirs it reckons on others.
const LOOKOUT: f32 = 60.0;
/// How many metres before it would have to brake it asks for a passage.
const EARLY: f32 = 3.0;
/// The metres that it leaves on each side of a way.
const BERTH: f32 = 0.2;
/// By how many seconds another must have waited longer for it to go first. Until then a line of cars
/// follows its leader through.
const PRECEDENCE: f32 = 6.0;
/// The seconds that a car keeps its corner while it has no directive.
const HESITATION: f32 = 3.0;

/// The ground that a car covers in going some metres toward a point, from its tail on.
fn sweep(car: &Entity, to: Vec2, metres: f32) -> Plot {
    let (own, way) = (car.plot(), (to - car.at()).normalize_or(car.ahead));
    let ahead = metres.min(to.distance(own.centre)) + own.half.y;
    Plot::strip(own.centre - way * own.half.y, own.centre + way * ahead, own.half.x + BERTH)
}

/// How many metres a car may go before it must give way. It needs `notice` metres to stop.
pub(crate) fn room(
    key: Key,
    to: Option<Vec2>,
    notice: f32,
    seconds: f32,
    entities: &mut Entities,
    lot: &Lot,
) -> f32 {
    let mut signal = entities[key].signal.take().unwrap_or_default();
    let car = &entities[key];
    signal.to = to.unwrap_or(car.at());
    let way = sweep(car, signal.to, LOOKOUT);
    let room = if signal.booked_corner().is_some_and(|corner| corner.overlaps(way)) {
        signal.waited = if to.is_some() { 0.0 } else { signal.waited + seconds };
        (signal.waited < HESITATION).then_some(f32::MAX)
    } else {
        let is_ahead =
            |end: &Vec2| way.local(*end).x.abs() < 1.0 && (*end - car.at()).dot(way.ahead) > 0.0;
        signal.passage = signal.passage.filter(is_ahead);
        to.map(|_| Approach { key, car, way, entities, lot }.ask(&mut signal, notice, seconds))
    };
    entities[key].signal = room.and(Some(signal));
    room.unwrap_or(f32::MAX)
}

/// A car, and the way that it means to go.
struct Approach<'a> {
    key: Key,
    car: &'a Entity,
    way: Plot,
    entities: &'a Entities,
    lot: &'a Lot,
}

/// Another car whose way is at odds with that.
struct Rival {
    /// The ground that it means to cover.
    way: Plot,
    /// And that which it has booked.
    passage: Option<Plot>,
    waited: f32,
}

impl Approach<'_> {
    /// Books a passage if it needs one and can, and else gives the metres to where it must wait.
    fn ask(&self, signal: &mut Intent, notice: f32, seconds: f32) -> f32 {
        let (at, waited) = (self.car.at(), std::mem::take(&mut signal.waited));
        let booked = signal.passage.map_or(0.0, |end| end.distance(at));
        let others = self.lot.index.cars.iter().filter(|&&other| other != self.key);
        let near = |other: &&Entity| other.at().distance_squared(at) < 4.0 * LOOKOUT * LOOKOUT;
        let others = Vec::from_iter(others.map(|&other| &self.entities[other]).filter(near));
        let corner = self.corner(signal.to);
        let turn = corner.map(Plot::upright);
        let rivals = Vec::from_iter(others.iter().filter_map(|other| self.rival(other, turn)));
        let ways = rivals.iter().map(|rival| rival.way).filter(|way| way.overlaps(self.way));
        let lanes = Vec::from_iter(ways.chain(turn).map(|way| self.metres(way)));
        // A corner comes with a passage only if that was booked for it.
        signal.corner = corner.filter(|_| signal.passage.is_none());
        let next = self.junction(&lanes, booked).filter(|lanes| lanes[0] < notice + EARLY);
        let Some([start, end]) = next else { return f32::MAX };

        let passage = sweep(self.car, signal.to, end + STANDOFF);
        let turn = turn.filter(|&turn| self.metres(turn)[0] < end);
        let meets = |plot: Plot| plot.overlaps(passage) || turn.is_some_and(|it| it.overlaps(plot));
        let (mut is_behind, mut is_full) = (false, false);
        for other in others.iter().filter(|other| other.plot().overlaps(passage)) {
            let gap = self.metres(other.plot())[0];
            let is_going = other.signal.as_ref().is_some_and(|it| it.passage.is_some());
            is_behind |= gap > 0.0 && gap < start && !is_going;
            is_full |= gap > 0.0 && other.velocity.length() < BEND;
        }
        let is_taken = rivals.iter().any(|rival| {
            rival.passage.map_or(rival.waited > waited + PRECEDENCE && meets(rival.way), meets)
        });
        if is_behind || is_full || is_taken {
            signal.waited = if is_taken && !is_behind { waited + seconds } else { 0.0 };
            // One that is already in the junction waits clear of the lanes that it has yet to reach.
            let ahead = lanes.iter().map(|lane| lane[0]).filter(|&start| start > booked);
            return if start > 0.0 { start } else { ahead.fold(f32::MAX, f32::min) } - STOP_LINE;
        }
        signal.passage = Some(at + self.way.ahead * end.min(signal.to.distance(at)));
        signal.corner = turn.and(corner);
        f32::MAX
    }

    fn rival(&self, other: &Entity, turn: Option<Plot>) -> Option<Rival> {
        // One that is behind it in its own lane can go only after it.
        let place = self.way.local(other.at()) - self.way.local(self.car.at());
        let follows = place.y < 0.0
            && place.x.abs() < self.way.half.x
            && other.ahead.dot(self.way.ahead) > 0.9;
        let theirs = other.signal.as_ref().filter(|_| !follows)?;
        let meets =
            |plot: Plot| plot.overlaps(self.way) || turn.is_some_and(|it| it.overlaps(plot));
        if let Some(way) = theirs.corner.map(Plot::upright).filter(|&corner| meets(corner)) {
            return Some(Rival { way, passage: theirs.booked_corner(), waited: theirs.waited });
        }
        let way = sweep(other, theirs.to, LOOKOUT);
        let crosses = self.way.ahead.perp_dot(way.ahead).abs() > 0.2 && way.overlaps(self.way);
        let passage = theirs.passage.map(|end| sweep(other, end, LOOKOUT));
        let meets = crosses || turn.is_some_and(|turn| turn.overlaps(way));
        meets.then_some(Rival { way, passage, waited: theirs.waited })
    }

    /// The roads that lie across its way.
    fn cross_roads(&self) -> impl Iterator<Item = Plot> {
        let roads = self.lot.floors_under(self.way, Surface::Road);
        roads.filter(|road| road.reach(self.way.ahead) <= road.reach(self.way.left()))
    }

    /// The room to turn in at the end of its way, if that is on a cross road that it has yet to reach.
    fn corner(&self, to: Vec2) -> Option<Bounds> {
        let is_ahead = |road: &Plot| road.distance(to) == 0.0 && road.distance(self.car.at()) > 0.0;
        let road = self.cross_roads().find(is_ahead)?;
        let middle = to + self.way.ahead * (road.centre - to).dot(self.way.ahead);
        let crossing = around(middle, road.reach(self.way.ahead));
        // The ends of a bus swing out over where others would wait.
        let swing = around(to, (self.car.plot().half.length() + BERTH - STOP_LINE).max(0.0));
        Some(union(crossing, swing))
    }

    /// How far it will have gone when its nose reaches a plot, and when its tail has left it.
    fn metres(&self, plot: Plot) -> [f32; 2] {
        let [near, far] = self.way.stretch(plot);
        [near - 2.0 * self.car.plot().half.y, far]
    }

    /// The same for the first junction that lies beyond some metres: a lane, or else the road that it
    /// is on, and all the lanes and crossings that follow with no room to wait between.
    fn junction(&self, lanes: &[[f32; 2]], beyond: f32) -> Option<[f32; 2]> {
        let mut lanes = Vec::from_iter(lanes.iter().copied().filter(|lane| lane[1] > beyond + 0.1));
        lanes.first()?;
        for road in self.cross_roads().map(|road| self.metres(road)) {
            for lane in
                lanes.iter_mut().filter(|it| (road[0]..road[1]).contains(&it[0].midpoint(it[1])))
            {
                let is_wider = lane[1] - lane[0] > road[1] - road[0] + 0.1;
                *lane = if is_wider { [lane[0].min(road[0]), lane[1].max(road[1])] } else { road };
            }
        }
        let crossings = self.lot.floors_under(self.way, Surface::Crossing);
        lanes.extend(crossings.map(|crossing| self.metres(crossing)));
        lanes.retain(|lane| lane[1] > beyond + 0.1);
        lanes.sort_by(|one, other| one[0].total_cmp(&other[0]));
        lanes.into_iter().reduce(|all, lane| {
            if lane[0] - STOP_LINE < all[1] { [all[0], all[1].max(lane[1])] } else { all }
        })
    }
}
