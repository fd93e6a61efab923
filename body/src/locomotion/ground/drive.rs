//! A driver's one motor skill: it goes straight to its target, or keeps to a lane that leads there.

use glam::{Vec2, vec2};
use pathema_catalog::skills::Travel;
use pathema_crowd::Errand;
use pathema_crowd::plot::Plot;
use pathema_grammar::stand_in::{NO_ROUTE, Reason};

use super::car::STANDOFF;
use super::turn::Turn;
use crate::skills::{Key, Move, Target};
use crate::state::Sort;

/// A target this many metres to one side is in another lane of the same road.
const LANES: f32 = 2.6;
/// How near is near enough unless a play says, in metres.
const NEAR: f32 = 0.5;

impl Turn<'_> {
    /// Gives a driver its errand, and says whether it has arrived.
    pub fn drive(&mut self, step: &mut Move, target: Target) -> Result<bool, Reason> {
        if !matches!(step.travel(), Some(Travel::Approach | Travel::Chase | Travel::Follow)) {
            return Err("a driver cannot do that");
        }
        let (own, there) = (self.me().plot(), self.point_of(target));
        if step.stage == 0 || step.aim.truncate() != there {
            let end = self.end_of_drive(target, own);
            if step.stage == 0 && self.is_barred(Plot::strip(own.centre, end, own.half.x), target) {
                return Err(NO_ROUTE);
            }
            step.stage = 1;
            step.point = end.extend(0.0);
            step.aim = there.extend(0.0);
        }
        let to = step.point.truncate();
        let near = step.option("near").unwrap_or(NEAR).max(0.1);
        let has_arrived = to.distance(own.centre) <= near
            || match target {
                Target::Area(area) => {
                    let tail = own.world(vec2(0.0, -own.half.y));
                    self.me().area == area
                        && Plot::of_area(&self.lot.areas[area]).distance(tail) == 0.0
                }
                Target::Entity(key)
                    if self.entities[key].sort != Sort::Prop || self.entities[key].blocks() =>
                {
                    self.entities[key].plot().overlaps(own.grown(STANDOFF + near))
                }
                _ => false,
            };
        self.note_headway();
        self.own.errand = Some(Errand { to, speed: self.speed(step), within: near });
        self.is_sent = true;
        Ok(has_arrived && step.travel() != Some(Travel::Follow))
    }

    /// Level with a target that its lane leads to, and else at the target itself.
    fn end_of_drive(&self, target: Target, own: Plot) -> Vec2 {
        let there = self.point_of(target);
        let local = own.local(there);
        let width = match target {
            Target::Area(area) => Plot::of_area(&self.lot.areas[area]).reach(own.left()),
            _ => LANES,
        };
        // Roads run along x or z, so a car at any other angle is in no lane.
        let is_square = own.ahead.abs().min_element() < 0.002;
        let is_in_lane = is_square && local.x.abs() <= width && local.y > -own.half.y;
        if is_in_lane { own.world(Vec2::Y * local.y.max(0.0)) } else { there }
    }

    /// Whether a wall, a pond or a prop is in the way.
    fn is_barred(&self, way: Plot, target: Target) -> bool {
        let is_target = |key: Key| target == Target::Entity(key);
        let mut obstacles = self.lot.obstacles(way.bounds(), true);
        obstacles.any(|(key, plot)| !key.is_some_and(is_target) && plot.overlaps(way))
    }
}
