//! The motor skills that take an actor somewhere.

use glam::{Quat, Vec3};

use super::actor::Actor;
use super::swim::Wish;
use super::turn::Scene;
use crate::craft::{Move, Target, Travel};

/// Where a target is, as an actor sees it.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub at: Vec3,
    pub velocity: Vec3,
    /// How far the actor's centre is from it: from the surface of a prop, and else from its centre.
    pub gap: f32,
    pub ahead: Vec3,
    pub stroke: f32,
    pub area: Option<usize>,
}

impl Actor {
    /// One step of a skill. It marks the move as over when it has arrived.
    pub fn travel(
        &mut self,
        travel: Travel,
        step: &mut Move,
        mark: Mark,
        scene: &Scene<'_>,
    ) -> Wish {
        let (gait, length, position) = (self.role.gait, self.length(), self.pose.position);
        let usual = if matches!(travel, Travel::Chase | Travel::Flee | Travel::Hide) {
            gait.top * 0.85
        } else {
            gait.cruise * self.bearing.tempo()
        };
        let (speed, near, way) = (
            step.option("speed").unwrap_or(usual).max(0.0),
            step.option("near"),
            mark.at - position,
        );
        let level = self.ahead.with_y(0.0).normalize_or(self.left().cross(Vec3::Y));
        let partner = step.target.entity();
        match travel {
            Travel::Talk if mark.gap <= near.unwrap_or(length) + length => {
                step.spent += scene.seconds;
                Wish { urgency: 0.9, steepest: 0.3, partner, ..Wish::toward(way, 0.0) }
            }
            // There are no seats or posts here, so it is enough to get there.
            Travel::Approach
            | Travel::Sit
            | Travel::Queue
            | Travel::Attend
            | Travel::Talk
            | Travel::Carry => self.approach(step, mark, speed, scene),
            Travel::Chase => {
                step.is_over = self.nose().distance(mark.at) <= near.unwrap_or(0.25 * length);
                let lead = mark.velocity * (mark.gap / speed.max(0.1)).min(1.0) * 0.6;
                let closing = speed.min(mark.velocity.length() + 1.0 + 1.2 * mark.gap);
                Wish { urgency: 1.0, steepest: 1.2, partner, ..Wish::toward(way + lead, closing) }
            }
            Travel::Follow => {
                let pace = mark.velocity.length() + 0.6 * (mark.gap - near.unwrap_or(2.0 * length));
                Wish::toward(
                    way,
                    pace.clamp(
                        0.25 * gait.cruise,
                        step.option("speed").unwrap_or(1.5 * usual).max(0.25 * gait.cruise),
                    ),
                )
            }
            Travel::Escort => {
                let across = Vec3::Y.cross(mark.ahead).normalize_or(Vec3::X);
                let beside = way
                    + across
                        * near.unwrap_or(0.5 * length)
                        * if way.dot(across) > 0.0 { -1.0 } else { 1.0 };
                // Two who escort each other would both slow to a stop, if each only matched the other.
                let onward =
                    (mark.ahead + 0.4 * self.ahead).with_y(mark.ahead.y * 0.5).normalize_or(level)
                        * mark.velocity.length().midpoint(speed);
                let course = onward + (beside * 1.1).clamp_length_max(1.2 * gait.cruise);
                Wish {
                    stroke: Some(mark.stroke),
                    urgency: 0.3,
                    partner,
                    ..Wish::toward(course, course.length())
                }
            }
            Travel::Flee => Wish {
                urgency: 1.0,
                ..Wish::toward(
                    (-way).normalize_or(level) * Vec3::new(1.0, 0.4, 1.0) + 0.5 * level,
                    speed,
                )
            },
            Travel::Orbit => {
                let (inward, radius) = (
                    way.with_y(0.0).normalize_or(level),
                    step.option("radius").unwrap_or(1.5 * length),
                );
                if step.stage == 0 {
                    (step.stage, step.tally) = (1, Vec3::Y.cross(inward).dot(level).signum());
                }
                let pull = ((mark.gap - radius) / radius.max(0.5) + 0.25).clamp(-1.0, 3.0);
                Wish {
                    urgency: 0.35,
                    ..Wish::toward(
                        Vec3::Y.cross(inward) * step.tally
                            + inward * pull
                            + Vec3::Y * (0.25 * way.y).clamp(-1.0, 1.0),
                        speed,
                    )
                }
            }
            Travel::Face => {
                if step.stage == 0 {
                    (step.stage, step.tally) = (1, way.cross(level).y.signum());
                }
                let turned = Quat::from_rotation_y(
                    step.tally * step.option("angle").unwrap_or(0.0).to_radians(),
                ) * way;
                Wish {
                    urgency: 0.9,
                    steepest: 0.3,
                    partner,
                    ..Wish::toward(turned, step.option("speed").unwrap_or(0.0))
                }
            }
            Travel::Hide => {
                // The nearest cover, on its far side from the threat, or else the seabed.
                let cover = scene.set.solids.iter().min_by(|one, other| {
                    one.clearance(position).total_cmp(&other.clearance(position))
                });
                let behind = cover.map_or(position + level, |cover| {
                    cover.nearest(position)
                        + (cover.nearest(position) - mark.at).with_y(0.0).normalize_or(level)
                            * (cover.radius + 0.7 * length)
                });
                let spot = scene
                    .set
                    .water
                    .as_ref()
                    .map_or(behind, |water| behind.with_y(water.floor() + 0.45 * length))
                    - position;
                let is_there = spot.length() < 0.7 * length;
                Wish {
                    urgency: 0.8,
                    steepest: 1.0,
                    ..Wish::toward(
                        if is_there { level } else { spot },
                        if is_there { 0.0 } else { speed.min(1.5 * spot.length()) },
                    )
                }
            }
            Travel::Wander => self.roam(scene.set, speed),
            Travel::Hold => Wish { urgency: 0.5, ..Wish::toward(level, 0.0) },
            Travel::Surface | Travel::Dive | Travel::Leap | Travel::Loop | Travel::Spin => {
                self.stunt(travel, step, level, speed, scene)
            }
        }
    }

    fn approach(&mut self, step: &mut Move, mut mark: Mark, speed: f32, scene: &Scene<'_>) -> Wish {
        let (set, position, length) = (scene.set, self.pose.position, self.length());
        // Swimmers go straight. Walkers go by the paths, from floor to floor.
        self.bound_for = match (mark.area, &set.water) {
            (Some(area), None) => set.next_on_route(self.area, area),
            _ => mark.area.filter(|_| matches!(step.target, Target::Area(_))),
        };
        let is_on_the_way = self.bound_for.is_some_and(|next| Some(next) != mark.area);
        if is_on_the_way || matches!(step.target, Target::Area(_)) {
            let area = self.bound_for.unwrap_or(self.area);
            if step.stage == 0 || step.tally as usize != area {
                (step.stage, step.tally, step.point) =
                    (1, area as f32, set.spot_in(area, length, &mut self.dice));
            }
            // Anywhere well inside an area will do.
            (mark.at, mark.gap) = (step.point, step.point.distance(position) - 1.5 * length);
        }
        let left = mark.gap - step.option("near").unwrap_or(length);
        let is_in_area = self.bound_for.is_none_or(|area| area == self.area) && !is_on_the_way;
        step.is_over = left <= 0.0 && is_in_area;
        let partner = step.target.entity();
        let easing =
            speed.min(mark.velocity.length() + 0.6 * self.role.gait.cruise + left.max(0.0));
        Wish { partner, ..Wish::toward(mark.at - position, easing) }
    }
}
