//! How a walker plays each motor skill. Here are those that keep it on the move until their time is up.

use glam::Vec2;
use pathema_catalog::skills::Travel;
use pathema_crowd::RADIUS;
use pathema_crowd::plot::{Plot, around, direction, heading_of, ring};
use pathema_grammar::stand_in::Reason;

use super::turn::Turn;
use crate::skills::{Move, Target};
use crate::state::Sort;

/// The seconds for which someone in flight keeps to a plan.
const RETHINK: f32 = 1.0;
/// How far off cover is looked for, in metres.
const COVER: f32 = 12.0;
/// How far off the next spot is looked for by someone who wanders, in metres.
const STROLL: f32 = 15.0;
/// The metres that a follower keeps behind, unless a play says.
const BEHIND: f32 = 1.2;
/// The same for an escort, to one side.
const BESIDE: f32 = 0.7;
/// The same for someone who circles.
const AROUND: f32 = 1.5;

/// The stage of an escape in which it is on its way.
const RUNNING: u8 = 1;
/// The one in which it has got there, until it thinks again.
const WATCHING: u8 = 2;

impl Turn<'_> {
    /// One step of a skill. Says whether it has come to its end.
    pub fn walker_skill(
        &mut self,
        travel: Travel,
        step: &mut Move,
        target: Target,
    ) -> Result<bool, Reason> {
        use Travel::*;
        if !matches!(travel, Sit | Queue | Attend | Talk | Carry) {
            self.leave_station();
        }
        let there = self.point_of(target);
        match travel {
            Approach | Chase | Perch => return self.approach(step, target),
            Sit => return self.sit(step, self.speed(step)),
            Queue => return self.queue(step, target),
            Attend => return self.attend(step, target),
            Carry => return self.reach_for(step, target),
            Talk => self.talk(step, target)?,
            Follow | Escort => self.accompany(travel, step, target)?,
            Orbit => {
                let radius = step.option("radius").unwrap_or(self.size_of(target) + AROUND);
                self.orbit(step, there, radius)?
            }
            Wander | Flock => self.wander(step)?,
            Flee | Hide => self.escape(step, there, travel == Hide)?,
            // See `goes_somewhere`.
            Face | Hold | Surface | Dive | Leap | Loop | Spin => {}
        }
        Ok(false)
    }

    /// The metres from the middle of a target to its corners. A walker has none.
    fn size_of(&self, target: Target) -> f32 {
        let other = target.entity().map(|key| &self.entities[key]);
        other.filter(|it| it.sort != Sort::Walker).map_or(0.0, |it| it.plot().half.length())
    }

    /// Keeps behind another, or beside it.
    fn accompany(&mut self, travel: Travel, step: &Move, target: Target) -> Result<(), Reason> {
        let (there, size) = (self.point_of(target), self.size_of(target));
        let other = target.entity().map(|key| &self.entities[key]);
        let (velocity, ahead) =
            other.map_or((Vec2::ZERO, Vec2::Y), |other| (other.velocity, other.ahead));
        let speed = self.speed(step);
        let most =
            step.option("speed").map_or((1.5 * speed).min(self.me().role.gait.top), |_| speed);
        if travel == Travel::Follow {
            let near = size + step.option("near").unwrap_or(BEHIND).max(2.4 * RADIUS);
            return self.keep_up(there, there, near, velocity, most);
        }
        let apart = size + step.option("near").unwrap_or(BESIDE).max(2.4 * RADIUS);
        let aside = ahead.perp() * apart.copysign(ahead.perp_dot(self.at() - there));
        // Where there is no room beside, it drops behind.
        let beside = there + aside + velocity * 0.5;
        if self.lot.index.map.is_clear(there, beside) {
            self.keep_up(beside, self.at() + ahead, 0.15, velocity, most)
        } else {
            self.keep_up(there, there, apart + 0.3, velocity, most)
        }
    }

    /// Stays within a distance of a point that moves, and faces `sight` when it stands.
    fn keep_up(
        &mut self,
        point: Vec2,
        sight: Vec2,
        near: f32,
        velocity: Vec2,
        most: f32,
    ) -> Result<(), Reason> {
        // Once it has stopped it lets a gap open, so that it does not start and stop at every step.
        let slack = if self.own.errand.is_some() { 0.05 } else { 0.3 };
        let behind = point.distance(self.at()) - near;
        if behind < slack && !self.lot.is_walled(self.at(), point) {
            self.face(sight, 0.0);
            return Ok(());
        }
        let speed = (velocity.length() + behind - 0.5).max(0.4 * most).min(most);
        self.unless_there(point, Some(near), None, |turn| turn.walk(point, speed, near)).map(drop)
    }

    fn orbit(&mut self, step: &mut Move, centre: Vec2, radius: f32) -> Result<(), Reason> {
        let (out, radius) = (self.at() - centre, radius.max(3.0 * RADIUS));
        if step.stage == 0 {
            step.stage = 1;
            step.tally = self.me().ahead.perp_dot(out).signum();
        }
        let ahead =
            centre + direction(heading_of(out) + step.tally * (1.0 / radius).min(0.7)) * radius;
        // It turns back from whatever is in the way.
        if self.walk(ahead, self.speed(step), 0.1).unwrap_or(true) && self.slice.leap.is_none() {
            step.tally = -step.tally;
        }
        Ok(())
    }

    fn wander(&mut self, step: &mut Move) -> Result<(), Reason> {
        let (area, at) = (self.me().area, self.at());
        if step.stage == 0 {
            // A spot in plain view cannot lead it out of its area and round by another.
            let spots = self.spots_in(area, at, STROLL, true);
            let ahead = self.me().ahead;
            let worth = |point: Vec2| {
                let onward = (point - at).normalize_or_zero().dot(ahead);
                4.0 * f32::from(self.lot.index.map.is_clear(at, point))
                    + point.distance(at).min(3.0) / 2.0
                    + onward / 2.0
            };
            let best = spots
                .into_iter()
                .map(|point| (worth(point), point))
                .max_by(|one, other| one.0.total_cmp(&other.0));
            step.stage = 1;
            step.point = best.map_or(at, |best| best.1).extend(0.0);
            self.is_fresh = true;
        }
        let has_arrived = self.walk_to_point(step, 0.2).unwrap_or(true);
        step.stage = u8::from(!has_arrived && step.point.truncate().distance(at) > 0.6);
        Ok(())
    }

    /// Runs from a threat, or to where the threat cannot see it.
    fn escape(&mut self, step: &mut Move, threat: Vec2, hides: bool) -> Result<(), Reason> {
        step.tally -= self.slice.seconds;
        if step.stage == 0 || step.tally <= 0.0 {
            let is_hidden =
                step.stage > 0 && self.lot.index.screens.hide(threat, step.point.truncate());
            if !(hides && is_hidden) {
                let cover = hides.then(|| self.cover(threat)).flatten();
                step.point =
                    cover.or_else(|| self.way_out(threat)).unwrap_or(self.at()).extend(0.0);
            }
            step.stage = RUNNING;
            step.tally = RETHINK;
        }
        if step.stage == RUNNING && self.walk_to_point(step, 0.15).unwrap_or(true) {
            step.stage = WATCHING;
            self.face(threat, 0.0);
        }
        Ok(())
    }

    /// Somewhere farther from a threat, and not by way of it.
    fn way_out(&self, threat: Vec2) -> Option<Vec2> {
        let (at, away) = (self.at(), heading_of(self.at() - threat));
        let spots = [6.0, 3.0, 1.2].into_iter().flat_map(|radius| ring(at, radius, away, 12));
        let is_better = |&point: &Vec2| {
            point.distance(threat) > at.distance(threat) + 0.3
                && point.distance(threat) > point.distance(at)
        };
        self.first_in_reach(spots.filter(is_better), |point| -point.distance(threat))
    }

    /// The nearest spot behind a tall prop or a wall.
    fn cover(&self, threat: Vec2) -> Option<Vec2> {
        let (at, index) = (self.at(), &self.lot.index);
        let behind = |plot: Plot| {
            let away = (plot.centre - threat).normalize_or(Vec2::Y);
            plot.centre + away * (plot.reach(away) + 2.0 * RADIUS)
        };
        let props = index.props.within(around(at, COVER)).filter(|prop| prop.blocks);
        let rings = [2.0, 5.0, 9.0].into_iter().flat_map(|radius| ring(at, radius, 0.0, 12));
        let is_hidden = |&point: &Vec2| {
            let flank = (point - threat).normalize_or_zero().perp() * 0.9 * RADIUS;
            [point + flank, point - flank]
                .into_iter()
                .all(|point| index.screens.hide(threat, point))
        };
        let spots = props.map(|prop| behind(prop.plot)).chain(rings).filter(is_hidden);
        self.first_in_reach(spots, |point| point.distance(at))
    }

    /// The cheapest of some points that is not a long way round.
    fn first_in_reach(
        &self,
        points: impl Iterator<Item = Vec2>,
        cost: impl Fn(Vec2) -> f32,
    ) -> Option<Vec2> {
        let (at, map) = (self.at(), &self.lot.index.map);
        let mut points = Vec::from_iter(points.filter(|&point| map.is_free(point)));
        points.sort_by(|&one, &other| cost(one).total_cmp(&cost(other)));
        // A search for a way costs far more than a look, so only the best few get one.
        let is_near = |point: Vec2| {
            map.route(at, point).is_some_and(|route| route < 2.0 * point.distance(at) + 3.0)
        };
        let mut points = points.into_iter().enumerate();
        points
            .find(|&(rank, point)| map.is_clear(at, point) || rank < 4 && is_near(point))
            .map(|best| best.1)
    }
}

/// Whether a skill takes one on the ground anywhere. The stunts need water.
pub(super) fn goes_somewhere(travel: Travel) -> bool {
    use Travel::*;
    !matches!(travel, Face | Hold | Surface | Dive | Leap | Loop | Spin)
}
