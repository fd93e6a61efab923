//! The motor skills that work at arm's length, and so also from a seat: `talk` and `carry`.

use std::f32::consts::TAU;

use pathema_grammar::stand_in::Reason;

use super::turn::Turn;
use crate::skills::{Key, Move, Target};
use crate::state::Stance;

/// How near two come to talk, in metres.
const TALKING: f32 = 1.1;
/// How many metres farther a voice does: for someone who has a place, or across furniture.
const EARSHOT: f32 = 1.3;
/// How far off a thing can be reached for, in metres.
const REACH: f32 = 0.7;
/// The seconds that reaching takes.
const REACHING: f32 = 0.6;

impl Turn<'_> {
    /// Comes up to a target, faces it and gesticulates.
    pub fn talk(&mut self, step: &mut Move, target: Target) -> Result<(), Reason> {
        if let Some(key) = target.entity().filter(|&key| key != self.key) {
            let near = step.option("near").unwrap_or(TALKING);
            let is_across = || !self.lot.index.map.is_clear(self.at(), self.entities[key].at());
            let is_heard = self.is_beside(key, near + EARSHOT)
                && (step.spent > 0.0 || self.has_place() || is_across());
            if !is_heard && !self.draw_near(step, key, near)? {
                // Once it has begun, it does not chase the other for longer than it meant to talk.
                if step.spent > 0.0 {
                    step.spent += self.slice.seconds;
                }
                return Ok(());
            }
        }
        self.face(self.point_of(target), 0.0);
        step.spent += self.slice.seconds;
        // The hands take turns, each in its own time, so that two talkers are never in step.
        let time = step.spent + (self.me().serial % 16) as f32 * 0.37;
        let wave = |hertz: f32| (TAU * hertz * time).sin();
        let joints = &mut self.expression;
        joints.jaw += (0.25 + 0.3 * wave(2.3)) * (0.6 + wave(0.21)).clamp(0.0, 1.0);
        joints.nod += 0.07 * wave(0.8);
        joints.left_elbow += 0.35 + 0.3 * wave(0.43);
        joints.right_elbow += 0.45 + 0.25 * wave(0.67);
        joints.right_limb += 0.1 + 0.1 * wave(0.31);
        Ok(())
    }

    /// Says whether it has the thing in its grasp. It is the mind that then hands it over.
    pub fn reach_for(&mut self, step: &mut Move, target: Target) -> Result<bool, Reason> {
        let Some(key) = target.entity() else {
            self.leave_station();
            return self.approach(step, target);
        };
        let is_at_hand = step.spent > 0.0
            || key == self.key
            || self.has_place() && self.is_beside(key, REACH + 0.3);
        if is_at_hand || self.draw_near(step, key, REACH)? {
            step.spent += self.slice.movement();
            self.expression.right_limb += 0.4;
            self.expression.arch -= 0.2;
        }
        Ok(step.spent >= REACHING - 0.001)
    }

    /// Whether it has a seat, a post or the head of a line, which it would rather not leave.
    fn has_place(&self) -> bool {
        self.own.station.is_some_and(|station| station.is_reached)
            && !matches!(self.own.stance, Stance::Rising(_))
    }

    fn draw_near(&mut self, step: &mut Move, key: Key, near: f32) -> Result<bool, Reason> {
        self.leave_station();
        let there = self.entities[key].at();
        self.unless_there(there, Some(near), None, |turn| turn.come_up_to(step, key, near))
    }
}
