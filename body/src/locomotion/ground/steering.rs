//! Gets a walker to a point: with the crowd, or in a long step by a leap along its path.

use glam::Vec2;
use pathema_crowd::plot::{heading_of, ring};
use pathema_crowd::{Errand, Progress, RADIUS, Walker};
use pathema_grammar::stand_in::{NO_ROUTE, Reason};
use pathema_protocol::{Surface, Time};

use super::turn::Turn;
use crate::skills::{Move, wrapped};
use crate::state::Stance;

/// To have come this far is to have made headway, in metres.
const HEADWAY: f32 = 0.8;
/// The milliseconds that someone may go without making any before it counts against them. The back
/// of a crowd at one door can stand for minutes.
const JAM: Time = 300_000;
/// The milliseconds that someone who is asked to make way has to do it.
const STEP_ASIDE: Time = 2500;
/// How many times others are asked to make room before a place is given up.
const REQUESTS: u8 = 12;
/// The share of its usual speed at which someone steps aside, or goes back to its place.
pub(crate) const AMBLE: f32 = 0.7;
/// A goal that has moved by fewer metres than this is the same goal.
const SAME_GOAL: f32 = 0.15;
/// One that has moved by more than this needs a new choice of paths.
const NEW_GOAL: f32 = 2.0;
/// The metres from a point of that way at which a walker turns for the next.
const WAYPOINT: f32 = 1.0;
/// Someone who goes faster than this many times its usual speed does not keep to the paths.
const HURRY: f32 = 1.25;
/// How far a head turns, in radians.
pub(crate) const NECK: f32 = 1.2;

impl Turn<'_> {
    /// Walks on, after getting up if need be. Says whether it is as near as it can get.
    pub fn walk(&mut self, to: Vec2, speed: f32, within: f32) -> Result<bool, Reason> {
        let errand = Errand { to, speed, within };
        let is_fresh = std::mem::take(&mut self.is_fresh);
        (self.is_sent, self.own.arrival) = (true, None);
        let Some(walker) = self.own.walker.filter(|_| self.own.stance == Stance::Afoot) else {
            return Ok(false);
        };
        self.note_headway();
        if let Some(seconds) = self.slice.leap {
            return self.leap(errand, speed * seconds);
        }
        if self.lot.index.costs.differ() && self.keeps_to_paths(walker, errand) {
            return Ok(false);
        }
        let last = self.own.errand.filter(|_| !is_fresh);
        let is_same = last.is_some_and(|last| {
            last.to.distance(to) < SAME_GOAL
                && (last.speed - speed).abs() <= 0.01 * speed
                && last.within == within
        });
        match self.lot.crowd.progress(walker) {
            Progress::Unreachable if last.is_some() => {
                self.halt();
                return Err(NO_ROUTE);
            }
            Progress::Arrived if is_same => {
                self.halt();
                return Ok(true);
            }
            Progress::Walking if is_same => {}
            _ => {
                self.lot.crowd.send(walker, errand);
                self.own.errand = Some(errand);
                self.own.facing = None;
            }
        }
        Ok(false)
    }

    /// Makes for the next point of the cheapest way, and says whether there is one. Whoever hurries cuts across.
    fn keeps_to_paths(&mut self, walker: Walker, Errand { to, speed, .. }: Errand) -> bool {
        let (at, me) = (self.at(), &self.entities[self.key]);
        if speed > HURRY * me.role.gait.cruise {
            self.own.via = None;
            return false;
        }
        self.own.via.take_if(|it| it.0.distance(to) > NEW_GOAL);
        let side = (me.serial % 16 * 7 % 16) as f32 / 15.0;
        let (_, points) =
            self.own.via.get_or_insert_with(|| (to, self.lot.index.costs.via(at, to, side)));
        let is_sent = |point: Vec2| self.own.errand.is_some_and(|it| it.to == point);
        let has_stopped = self.lot.crowd.progress(walker) != Progress::Walking;
        let mut was_sent = false;
        while let Some(point) =
            points.pop_if(|it| it.distance(at) < WAYPOINT || has_stopped && is_sent(*it))
        {
            was_sent |= is_sent(point);
        }
        let errand = points.last().map(|&to| Errand { to, speed, within: 0.3 });
        if let Some(errand) = errand.filter(|it| {
            self.own.errand.is_none_or(|last| last.to != it.to || (last.speed - speed).abs() > 0.05)
        }) {
            self.lot.crowd.send(walker, errand);
            (self.own.errand, self.own.facing) = (Some(errand), None);
        } else if was_sent {
            self.own.errand = None;
        }
        errand.is_some()
    }

    /// Takes a visitor toward where it has been said to be, the faster the farther that is.
    pub fn follow_lead(&mut self) {
        if let Some(to) = self.actor.led_to.filter(|_| !self.is_sent) {
            let speed = (2.0 * to.distance(self.at())).clamp(0.5, self.me().role.gait.top.max(0.5));
            if self.walk(to, speed, 0.15).unwrap_or(true) {
                self.actor.led_to = None;
            }
        }
    }

    /// Ends its errand, if it has one.
    pub fn halt(&mut self) {
        if self.own.errand.take().is_some()
            && let Some(walker) = self.own.walker
        {
            self.lot.crowd.hold(walker);
        }
    }

    /// Puts it somewhere, without the crowd.
    pub fn step_to(&mut self, point: Vec2) {
        if let Some(walker) = self.own.walker {
            self.lot.crowd.place(walker, point);
        }
        self.entities[self.key].shift(point);
        if self.slice.leap.is_some() {
            self.lot.index.file_again(self.key, &self.entities[self.key]);
        }
    }

    /// Goes some metres along the path, past anyone on it, and lands clear of them.
    fn leap(&mut self, errand: Errand, metres: f32) -> Result<bool, Reason> {
        self.halt();
        let path = self.lot.index.map.path(self.at(), errand.to).ok_or(NO_ROUTE)?;
        let legs = || path.windows(2).map(|leg| (leg[0], leg[1], leg[0].distance(leg[1])));
        let short = errand.within - path.last().map_or(0.0, |end| end.distance(errand.to));
        let whole = legs().map(|leg| leg.2).sum::<f32>() - 0.9 * short.max(0.0);
        let (mut left, mut point) = (metres.min(whole), self.at());
        for (from, to, length) in legs().filter(|leg| leg.2 > 0.0) {
            if left > 0.0 {
                point = from.move_towards(to, left);
                self.own.facing = Some(heading_of(to - from));
            }
            left -= length;
        }
        if let Some(landing) = self.room_near(point, |_| true) {
            self.step_to(landing);
        }
        Ok(metres >= whole)
    }

    /// The nearest point to another that suits, and where it can stand.
    fn room_near(&self, centre: Vec2, suits: impl Fn(Vec2) -> bool) -> Option<Vec2> {
        let map = &self.lot.index.map;
        let first = heading_of(self.at() - centre);
        let rings =
            (1..24).flat_map(|number| ring(centre, 0.28 * number as f32, first, 6 * number.min(4)));
        std::iter::once(centre).chain(rings).find(|&point| {
            suits(point)
                && (point == centre || map.is_free(point) && !self.lot.is_walled(centre, point))
                && self.lot.is_vacant(self.entities, point, self.key)
        })
    }

    /// Asks whoever stands about on a point to move.
    pub fn clear_spot(&mut self, point: Vec2) {
        let near =
            self.lot.characters_near(self.entities, point, RADIUS + 0.05).map(|(key, _)| key);
        for key in Vec::from_iter(near.filter(|&key| key != self.key)) {
            self.entities[key].nudge = Some(point);
        }
    }

    /// The same, for one who has been stopped short of a place. Fails once it has asked too often.
    pub fn ask_for_room(
        &mut self,
        step: &mut Move,
        place: Vec2,
        failure: Reason,
    ) -> Result<(), Reason> {
        if step.stage >= REQUESTS {
            return Err(failure);
        }
        step.stage += 1;
        self.clear_spot(place);
        Ok(())
    }

    /// What its legs do when no skill has a use for them.
    pub fn linger(&mut self) {
        let nudge = self.entities[self.key].nudge.take();
        if self.is_sent || self.own.stance != Stance::Afoot {
            return;
        }
        if let Some(point) = nudge.filter(|_| self.own.errand.is_none()) {
            let aside = self.room_near(self.at(), |aside| aside.distance(point) > 3.2 * RADIUS);
            let speed = AMBLE * self.me().role.gait.cruise;
            if aside.is_some_and(|aside| self.walk(aside, speed, 0.1).is_ok()) {
                self.own.lingers_until = self.slice.now + STEP_ASIDE;
            }
        } else if self.own.errand.is_some()
            && let Some(walker) = self.own.walker
        {
            // No one stops to think in front of the cars.
            let is_crossing = self.lot.surface(self.me().area) == Some(Surface::Crossing);
            let goes_on = is_crossing || self.slice.now < self.own.lingers_until;
            if !goes_on
                || self.slice.leap.is_some()
                || self.lot.crowd.progress(walker) != Progress::Walking
            {
                self.halt();
            }
        }
    }

    /// Gives it more time if it has got somewhere.
    pub fn note_headway(&mut self) {
        if self.at().distance_squared(self.own.foothold) > HEADWAY * HEADWAY {
            self.make_headway();
        }
    }

    /// Gives it more time, from here and now.
    pub fn make_headway(&mut self) {
        self.own.foothold = self.at();
        self.own.patient_until = self.slice.now + JAM;
    }

    /// Turns to a point, or so many radians short of it. In a seat, only the head turns.
    pub fn face(&mut self, point: Vec2, aside: f32) {
        if point.distance_squared(self.at()) < 0.01 {
            return;
        }
        let heading = heading_of(point - self.at());
        let own = self.me().pose.heading;
        if self.own.stance == Stance::Afoot {
            self.own.facing = Some(heading - aside * wrapped(heading - own).signum());
        } else {
            self.own.glance += wrapped(heading - own).clamp(-NECK, NECK);
        }
    }
}
