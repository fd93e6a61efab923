//! The motor skills that need water: surfacing, diving, leaping, looping and spinning.

use std::f32::consts::TAU;

use glam::Vec3;

use super::actor::Actor;
use super::swim::{GRAVITY, Wish};
use super::turn::Scene;
use crate::craft::{Move, Travel};

/// The angle at which a leap leaves the water, in radians.
const TAKE_OFF: f32 = 1.0;

impl Actor {
    /// `level` is its heading, as a direction.
    pub fn stunt(
        &mut self,
        stunt: Travel,
        step: &mut Move,
        level: Vec3,
        speed: f32,
        scene: &Scene<'_>,
    ) -> Wish {
        let Some(water) = &scene.set.water else {
            step.is_over = true;
            return Wish::toward(level, 0.0);
        };
        let (y, length) = (self.pose.position.y, self.length());
        match stunt {
            Travel::Surface => {
                // It levels off as it arrives, so that its back rolls through the surface.
                step.is_over = y > -0.14 * length;
                Wish {
                    surfaces: true,
                    steepest: 0.95,
                    urgency: 0.3,
                    ..Wish::toward(level + Vec3::Y * (0.1 - 0.6 * y).min(1.5), speed)
                }
            }
            Travel::Dive => {
                let depth = step
                    .option("depth")
                    .map_or(f32::MIN, |depth| -depth)
                    .max(water.floor() + 0.8 * length);
                step.is_over = y < depth + 0.2 * length;
                Wish {
                    steepest: 1.15,
                    ..Wish::toward(level + Vec3::Y * (0.7 * (depth - y)).clamp(-2.2, -0.2), speed)
                }
            }
            Travel::Leap => self.leap(step, level, water.floor()),
            Travel::Loop => {
                let radius = step.option("radius").unwrap_or(0.6 * length).max(0.2 * length);
                if step.stage == 0 {
                    // Backward over the top if there is room above, and else forward underneath.
                    step.stage = if -y > 2.0 * radius + 0.4 * length || -y > y - water.floor() {
                        1
                    } else {
                        2
                    };
                    step.tally = self.pose.pitch;
                }
                let way = if step.stage == 1 { 1.0 } else { -1.0 };
                step.tally += self.turning.y * scene.seconds;
                step.is_over = step.tally * way > TAU - 0.35;
                Wish {
                    tumble: Some(way * (self.speed.max(0.7 * speed) / radius).clamp(1.0, 4.0)),
                    urgency: 0.8,
                    ..Wish::toward(level, speed)
                }
            }
            _ => {
                let turns = step.option("turns").unwrap_or(1.0);
                step.tally += self.turning.z * scene.seconds;
                step.is_over = (self.pose.roll.abs() < 1.0
                    && step.tally.abs() > TAU * (turns.abs() - 0.5))
                    || turns == 0.0;
                Wish {
                    spin: Some(7.0 * turns.signum()),
                    urgency: 0.5,
                    ..Wish::toward(level + Vec3::Y * 0.25, speed)
                }
            }
        }
    }

    /// Goes deep enough for a run-up, climbs at the speed that the height needs, and flies.
    fn leap(&mut self, step: &mut Move, level: Vec3, floor: f32) -> Wish {
        let (y, length) = (self.pose.position.y, self.length());
        let height = step.option("height").unwrap_or(0.7 * length).max(0.3);
        let speed = (2.0 * GRAVITY * height).sqrt() / TAKE_OFF.sin();
        step.stage = match step.stage {
            _ if self.flight.is_some() => 2,
            0 if y < (-1.1 * length).max(floor + length) => 1,
            // Too slow to clear the water, it has at least broken the surface.
            1 if y > -0.02 * length => 2,
            stage => stage,
        };
        step.is_over =
            step.stage == 2 && self.flight.is_none() && (y < -0.2 * length || self.ahead.y > -0.2);
        match step.stage {
            0 => Wish { urgency: 0.8, ..Wish::toward(level - Vec3::Y * 0.8, 0.6 * speed) },
            1 => Wish {
                surfaces: true,
                steepest: TAKE_OFF,
                urgency: 1.0,
                ..Wish::toward(level + Vec3::Y * TAKE_OFF.tan(), speed)
            },
            _ => {
                // The flight lasts this long, and the turns are fitted into it.
                let spin = step.option("turns").filter(|_| self.flight.is_some()).map(|turns| {
                    (turns * TAU / (8.0 * height / GRAVITY).sqrt()).clamp(-14.0, 14.0)
                });
                Wish {
                    spin,
                    surfaces: true,
                    urgency: 0.6,
                    ..Wish::toward(level - Vec3::Y * 0.5, 0.5 * speed)
                }
            }
        }
    }
}
