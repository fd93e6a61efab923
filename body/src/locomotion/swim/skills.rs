//! The motor skills that take an actor somewhere. Each says what the actor wishes for one step.

use glam::{Quat, Vec3};
use pathema_catalog::skills::Travel;

use super::momentum::{Wish, direction, is_deep};
use super::turn::Turn;
use super::view::View;
use crate::skills::{Move, Target};

/// The most that a swimmer can be told to rear or sink, in radians. Upright, it would have no heading.
const STEEPEST: f32 = 1.4;

impl Turn<'_> {
    /// One step of a skill. It marks the move as over when it has arrived.
    pub fn swimmer_skill(&mut self, travel: Travel, step: &mut Move, view: View) -> Wish {
        let (usual, length) = (step.usual_speed(self.me.role.gait, self.mood), self.me.length());
        let speed = step.option("speed").unwrap_or(usual).max(0.0);
        let deep = self.medium.filter(|_| is_deep(self.medium));
        if self.set.has_crossings && travel.joins() {
            self.own.bound_for = view.area.filter(|&it| self.set.is_submerged(it));
        }
        match (travel, &deep) {
            (Travel::Perch, _) if self.is_flying() => self.perch(step, view, speed),
            (Travel::Flock, Some(_)) => self.flock(step),
            (Travel::Surface | Travel::Leap, _) if self.is_flying() => {
                step.is_over = true;
                Wish::toward(self.me.level(), speed)
            }
            (Travel::Talk, _) if view.gap <= step.option("near").unwrap_or(length) + length => {
                step.spent += self.slice.seconds;
                Wish::facing(self.way_to(view), 0.0, step.target)
            }
            // There are no seats or posts here, so it is enough to get there.
            (Travel::Approach | Travel::Talk | Travel::Carry | Travel::Perch, _)
            | (Travel::Sit | Travel::Queue | Travel::Attend, _) => self.approach(step, view, speed),
            (Travel::Chase, _) => self.chase(step, view, speed),
            (Travel::Follow, _) => self.follow(step, view, usual),
            (Travel::Escort, _) => self.escort(step, view, speed),
            (Travel::Flee, _) => self.flee(view, speed),
            (Travel::Orbit, _) => self.orbit(step, view, speed),
            (Travel::Face, _) => self.face(step, view),
            (Travel::Hide, _) => self.hide(view, speed),
            (Travel::Wander | Travel::Flock, _) => self.roam(speed),
            (Travel::Hold, _) => Wish { urgency: 0.5, ..Wish::toward(self.me.level(), 0.0) },
            (Travel::Surface, Some(_)) => self.surface(step, speed),
            (Travel::Dive, Some(water)) => self.dive(step, speed, water),
            (Travel::Leap, Some(water)) => self.leap(step, water),
            (Travel::Loop, Some(water)) => self.tumble(step, speed, water),
            (Travel::Spin, Some(_)) => self.spin(step, speed),
            (Travel::Surface | Travel::Dive | Travel::Leap | Travel::Loop | Travel::Spin, None) => {
                step.is_over = true;
                Wish::toward(self.me.level(), 0.0)
            }
        }
    }

    /// From its centre to a target.
    fn way_to(&self, view: View) -> Vec3 {
        view.at - self.me.pose.position
    }

    /// The area that is next on the way to one. It is looked up once in each area on that way.
    fn next_toward(&mut self, area: usize) -> Option<usize> {
        let ends = [self.me.area, area];
        if self.own.route.is_none_or(|(known, _)| known != ends) {
            self.own.route = Some((ends, self.set.next_on_route(self.me.area, area)));
        }
        self.own.route?.1
    }

    /// Goes up to something, or into an area. The move's `tally` is the area of its `point`.
    fn approach(&mut self, step: &mut Move, mut view: View, speed: f32) -> Wish {
        let (position, length) = (self.me.pose.position, self.me.length());
        let is_to_area = matches!(step.target, Target::Area(_));
        // Swimmers go straight. Pawns go by the paths, from floor to floor.
        self.own.bound_for = match (view.area, self.medium) {
            (Some(area), None) => self.next_toward(area),
            _ => view.area.filter(|_| is_to_area).or(self.own.bound_for),
        };
        let is_on_the_way = self.own.bound_for.is_some_and(|next| Some(next) != view.area);
        if is_on_the_way || is_to_area {
            let area = self.own.bound_for.unwrap_or(self.me.area);
            if step.stage == 0 || step.tally as usize != area {
                (step.stage, step.tally) = (1, area as f32);
                step.point = self.spot_in(area);
            }
            // Anywhere well inside an area will do.
            (view.at, view.gap) = (step.point, step.point.distance(position) - 1.5 * length);
            view.gap -= if self.is_flying() { 0.4 * speed } else { 0.0 };
        }
        let left = view.gap - step.option("near").unwrap_or(length);
        let is_in_area =
            self.own.bound_for.is_none_or(|area| area == self.me.area) && !is_on_the_way;
        step.is_over = left <= 0.0 && is_in_area;
        let easing =
            speed.min(view.velocity.length() + 0.6 * self.me.role.gait.cruise + left.max(0.0));
        Wish { partner: step.target.entity(), ..Wish::toward(self.way_to(view), easing) }
    }

    /// Heads off its quarry, until its nose is near enough.
    fn chase(&self, step: &mut Move, view: View, speed: f32) -> Wish {
        let near = step.option("near").unwrap_or(0.25 * self.me.length());
        step.is_over = self.me.nose().distance(view.at) <= near;
        let lead = view.velocity * (view.gap / speed.max(0.1)).min(1.0) * 0.6;
        let closing = speed.min(view.velocity.length() + 1.0 + 1.2 * view.gap);
        let wish = Wish::toward(self.way_to(view) + lead, closing);
        Wish { urgency: 1.0, steepest: 1.2, partner: step.target.entity(), ..wish }
    }

    /// Keeps its distance behind another. To catch up it may go faster than is `usual`.
    fn follow(&self, step: &Move, view: View, usual: f32) -> Wish {
        let near = step.option("near").unwrap_or(2.0 * self.me.length());
        let slowest = 0.25 * self.me.role.gait.cruise;
        let fastest = step.option("speed").unwrap_or(1.5 * usual).max(slowest);
        let pace = view.velocity.length() + 0.6 * (view.gap - near);
        Wish::toward(self.way_to(view), pace.clamp(slowest, fastest))
    }

    /// Swims abreast of another, on the side where it already is, and beats its tail in time.
    fn escort(&self, step: &Move, view: View, speed: f32) -> Wish {
        let (way, across) = (self.way_to(view), Vec3::Y.cross(view.ahead).normalize_or(Vec3::X));
        let side = if way.dot(across) > 0.0 { -1.0 } else { 1.0 };
        let beside = way + across * step.option("near").unwrap_or(0.5 * self.me.length()) * side;
        let heading = (view.ahead + 0.4 * self.me.momentum.ahead).with_y(view.ahead.y * 0.5);
        // Two who escort each other would both slow to a stop, if each only matched the other.
        let onward = heading.normalize_or(self.me.level()) * view.velocity.length().midpoint(speed);
        let course = onward + (beside * 1.1).clamp_length_max(1.2 * self.me.role.gait.cruise);
        let wish = Wish::toward(course, course.length());
        Wish { stroke: Some(view.stroke), urgency: 0.3, partner: step.target.entity(), ..wish }
    }

    /// Makes off, more across than up or down, and with no more of a turn than it needs.
    fn flee(&self, view: View, speed: f32) -> Wish {
        let level = self.me.level();
        let away = (-self.way_to(view)).normalize_or(level) * Vec3::new(1.0, 0.4, 1.0);
        let away = if self.is_flying() { away + 0.6 * Vec3::Y } else { away };
        Wish { urgency: 1.0, ..Wish::toward(away + 0.5 * level, speed) }
    }

    /// Circles something. The move's `tally` is the way round, which is the way that it was going.
    fn orbit(&self, step: &mut Move, view: View, speed: f32) -> Wish {
        let (way, level) = (self.way_to(view), self.me.level());
        let inward = way.with_y(0.0).normalize_or(level);
        let round = Vec3::Y.cross(inward);
        if step.stage == 0 {
            (step.stage, step.tally) = (1, round.dot(level).signum());
        }
        let radius = step.option("radius").unwrap_or(1.5 * self.me.length());
        let pull = ((view.gap - radius) / radius.max(0.5) + 0.25).clamp(-1.0, 3.0);
        let course = round * step.tally + inward * pull + Vec3::Y * (0.25 * way.y).clamp(-1.0, 1.0);
        Wish { urgency: 0.35, ..Wish::toward(course, speed) }
    }

    /// Turns to something, or to an angle from it. The move's `tally` is the nearer side.
    fn face(&self, step: &mut Move, view: View) -> Wish {
        let way = self.way_to(view);
        if step.stage == 0 {
            (step.stage, step.tally) = (1, way.cross(self.me.level()).y.signum());
        }
        let angle = step.tally * step.option("angle").unwrap_or(0.0).to_radians();
        let speed = step.option("speed").unwrap_or(0.0);
        let way = Quat::from_rotation_y(angle) * way;
        let Some(pitch) = step.option("pitch") else {
            return Wish::facing(way, speed, step.target);
        };
        let pitch = pitch.to_radians().clamp(-STEEPEST, STEEPEST);
        let way = direction(way.x.atan2(way.z), pitch);
        Wish { steepest: pitch.abs(), ..Wish::facing(way, speed, step.target) }
    }

    /// Goes behind the nearest cover, on its far side from the threat, or else down to the seabed.
    fn hide(&self, threat: View, speed: f32) -> Wish {
        let (position, level, length) = (self.me.pose.position, self.me.level(), self.me.length());
        let mut spot = position + level;
        if let Some(cover) = self.set.solids.nearest(position) {
            let middle = cover.nearest(position);
            let beyond = (middle - threat.at).with_y(0.0).normalize_or(level);
            spot = middle + beyond * (cover.radius + 0.7 * length);
        }
        if let Some(water) = self.medium.filter(|_| is_deep(self.medium)) {
            spot.y = water.floor() + 0.45 * length;
        }
        let way = spot - position;
        let wish = if way.length() < 0.7 * length {
            Wish::toward(level, 0.0)
        } else {
            Wish::toward(way, speed.min(1.5 * way.length()))
        };
        Wish { urgency: 0.8, steepest: 1.0, ..wish }
    }
}
