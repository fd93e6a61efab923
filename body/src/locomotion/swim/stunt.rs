//! The motor skills that need water: surfacing, diving, leaping, looping and spinning.

use std::f32::consts::TAU;

use crate::state::Medium;
use glam::Vec3;

use super::momentum::{GRAVITY, Wish};
use super::turn::Turn;
use crate::skills::Move;

/// The angle at which a leap leaves the water, in radians.
const TAKE_OFF: f32 = 1.0;

/// The stage of a leap in which it goes down for a run-up.
const DESCENDING: u8 = 0;
/// That in which it climbs to the surface.
const CLIMBING: u8 = 1;
/// That in which it flies, and comes down again.
const FLYING: u8 = 2;

/// The stage of a loop that goes backward over the top.
const OVER: u8 = 1;
/// That of one that goes forward underneath.
const UNDER: u8 = 2;

impl Turn<'_> {
    /// Rises, and levels off as it arrives, so that its back rolls through the surface.
    pub fn surface(&self, step: &mut Move, speed: f32) -> Wish {
        let y = self.me.pose.position.y;
        step.is_over = y > -0.14 * self.me.length();
        let wish = Wish::toward(self.me.level() + Vec3::Y * (0.1 - 0.6 * y).min(1.5), speed);
        Wish { surfaces: true, steepest: 0.95, urgency: 0.3, ..wish }
    }

    /// Goes down to a depth, or else to just above the seabed.
    pub fn dive(&self, step: &mut Move, speed: f32, water: &Medium) -> Wish {
        let (y, length) = (self.me.pose.position.y, self.me.length());
        let asked = step.option("depth").map_or(f32::MIN, |depth| -depth);
        let bottom = asked.max(water.floor() + 0.8 * length);
        step.is_over = y < bottom + 0.2 * length;
        let descent = (0.7 * (bottom - y)).clamp(-2.2, -0.2);
        Wish { steepest: 1.15, ..Wish::toward(self.me.level() + Vec3::Y * descent, speed) }
    }

    /// Loops the loop, over the top if there is room. The move's `tally` is its pitch, unwrapped.
    pub fn tumble(&self, step: &mut Move, speed: f32, water: &Medium) -> Wish {
        let (y, length) = (self.me.pose.position.y, self.me.length());
        let radius = step.option("radius").unwrap_or(0.6 * length).max(0.2 * length);
        if step.stage == 0 {
            let has_room_above =
                self.is_flying() || -y > 2.0 * radius + 0.4 * length || -y > y - water.floor();
            step.stage = if has_room_above { OVER } else { UNDER };
            step.tally = self.me.pose.pitch;
        }
        let way = if step.stage == OVER { 1.0 } else { -1.0 };
        step.tally += self.me.momentum.turning.y * self.slice.seconds;
        step.is_over = step.tally * way > TAU - 0.35;
        let rate = (self.me.momentum.speed.max(0.7 * speed) / radius).clamp(1.0, 4.0);
        Wish { tumble: Some(way * rate), urgency: 0.8, ..Wish::toward(self.me.level(), speed) }
    }

    /// Rolls over some times, and ends upright. The move's `tally` is how far it has rolled.
    pub fn spin(&self, step: &mut Move, speed: f32) -> Wish {
        let turns = step.option("turns").unwrap_or(1.0);
        step.tally += self.me.momentum.turning.z * self.slice.seconds;
        let is_in_last_turn = step.tally.abs() > TAU * (turns.abs() - 0.5);
        step.is_over = (is_in_last_turn && self.me.pose.roll.abs() < 1.0) || turns == 0.0;
        let wish = Wish::toward(self.me.level() + Vec3::Y * 0.25, speed);
        Wish { spin: Some(7.0 * turns.signum()), urgency: 0.5, ..wish }
    }

    /// Goes deep enough for a run-up, climbs at the speed that the height needs, and flies.
    pub fn leap(&self, step: &mut Move, water: &Medium) -> Wish {
        let (y, length, level) = (self.me.pose.position.y, self.me.length(), self.me.level());
        let height = step.option("height").unwrap_or(0.7 * length).max(0.3);
        let speed = (2.0 * GRAVITY * height).sqrt() / TAKE_OFF.sin();
        // It cannot steer in the air, so it first turns inward if it would come down outside the water.
        let (position, (low, high)) = (self.me.pose.position, water.bounds);
        let range = (4.0 * height - y) / TAKE_OFF.tan() + length;
        let landing = (position + level * range).with_y(low.y);
        let inward = (low.midpoint(high) - position).with_y(0.0);
        // In a small pool, it is enough to be making for the middle, or to be there.
        let is_clear = landing.clamp(low, high) == landing
            || inward.dot(level) > 0.7 * inward.length()
            || inward.length() < length;
        let is_deep_enough = y < (-1.1 * length).max(water.floor() + length);
        step.stage = match step.stage {
            _ if self.me.momentum.flight.is_some() => FLYING,
            DESCENDING if is_deep_enough && is_clear => CLIMBING,
            // Too slow to clear the water, it has at least broken the surface.
            CLIMBING if y > -0.02 * length => FLYING,
            stage => stage,
        };
        let is_down = self.me.momentum.flight.is_none()
            && (y < -0.2 * length || self.me.momentum.ahead.y > -0.2);
        step.is_over = step.stage == FLYING && is_down;
        match step.stage {
            DESCENDING => {
                let way = if is_clear { level } else { inward.normalize_or(level) };
                let sinking = if is_deep_enough { 0.0 } else { 0.8 };
                Wish { urgency: 0.8, ..Wish::toward(way - Vec3::Y * sinking, 0.6 * speed) }
            }
            CLIMBING => {
                let wish = Wish::toward(level + Vec3::Y * TAKE_OFF.tan(), speed);
                Wish { surfaces: true, steepest: TAKE_OFF, urgency: 1.0, ..wish }
            }
            _ => {
                let aloft = (8.0 * height / GRAVITY).sqrt();
                let turns = step.option("turns").filter(|_| self.me.momentum.flight.is_some());
                let spin = turns.map(|turns| (turns * TAU / aloft).clamp(-14.0, 14.0));
                let wish = Wish::toward(level - Vec3::Y * 0.5, 0.5 * speed);
                Wish { spin, surfaces: true, urgency: 0.6, ..wish }
            }
        }
    }
}
