//! What fliers do that swimmers do not: beat their wings, perch, and flock.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles, vec3};
use pathema_catalog::joints::bird::ALOFT;
use pathema_catalog::joints::dolphin::{STROKE, SWEEP};
use pathema_protocol::{Dice, seconds};

use super::momentum::{Wish, direction};
use super::turn::Turn;
use super::view::View;
use crate::skills::{Move, Target, ease, wrapped};
use crate::state::Entity;

/// The quickest beat, in hertz. Ticks could not show a quicker one.
const QUICKEST_BEAT: f32 = 3.8;

/// It flaps to climb, to speed up and to hover, and glides when it sinks. On the level it does each by turns.
pub(super) fn beat_wings(me: &mut Entity, acceleration: f32, seconds: f32) {
    let (climb, pace) = (me.momentum.ahead.y, me.momentum.speed / me.role.gait.cruise);
    let wavelength = 30.0 * me.length().sqrt();
    let is_its_turn =
        ((me.pose.position.xz().element_sum() + me.serial as f32 * 2.7) * TAU / wavelength).sin()
            > -0.2;
    let flaps = climb > 0.12 || pace < 0.55 || acceleration > 1.0 || climb > -0.08 && is_its_turn;
    let hertz = (2.0 / me.length().sqrt()).min(QUICKEST_BEAT);
    let posture = &mut me.pose.posture;
    posture[STROKE] = (posture[STROKE] + hertz * seconds).fract();
    ease(&mut posture[SWEEP], f32::from(flaps), 7.0, seconds);
    ease(&mut posture[ALOFT], 1.0, 14.0, seconds);
}

/// Settles on a perch, and turns there as it is asked.
pub(super) fn sit_on(me: &mut Entity, spot: Vec3, wish: &Wish, seconds: f32) {
    let off = wrapped(wish.direction.x.atan2(wish.direction.z) - me.pose.heading);
    me.pose.heading = wrapped(me.pose.heading + off.clamp(-4.0 * seconds, 4.0 * seconds));
    me.pose.position = me.pose.position.move_towards(spot, 2.0 * seconds);
    let is_down = me.pose.position.distance(spot) < 0.1;
    for (part, rest) in
        [(&mut me.pose.pitch, 0.0), (&mut me.pose.roll, 0.0), (&mut me.momentum.speed, 0.0)]
    {
        ease(part, rest, 12.0, seconds);
    }
    ease(&mut me.pose.posture[ALOFT], f32::from(!is_down), 9.0, seconds);
    ease(&mut me.pose.posture[SWEEP], f32::from(!is_down), 9.0, seconds);
    (me.momentum.turning, me.momentum.ahead) = (Vec3::ZERO, direction(me.pose.heading, 0.0));
}

impl Turn<'_> {
    /// Comes down on a spot of its own: on top of a prop or a character, or on the floor of an area.
    pub fn perch(&mut self, step: &mut Move, view: View, speed: f32) -> Wish {
        let (me, dice) = (self.me, &mut self.own.dice);
        let area = view.area.unwrap_or(me.area);
        let other = step.target.entity().map(|key| &self.entities[key]);
        if step.stage == 0 {
            let spot = match other {
                Some(it) => pathema_catalog::perch(
                    &it.role.look,
                    dice.between(0.0, TAU),
                    dice.unit().sqrt() as f32,
                ),
                None if step.target == Target::Audience => view.at,
                None => {
                    let spot = self.set.spot_in(area, me.length(), dice);
                    spot.with_y(self.set.areas[area].height_at(spot.xz()))
                }
            };
            (step.stage, step.point) = (1, spot + Vec3::Y * me.height() / 2.0);
        }
        let spot = step.point + other.map_or(Vec3::ZERO, |it| it.pose.position);
        let (way, gap) = (spot - me.pose.position, spot.distance(me.pose.position));
        self.own.bound_for = Some(area);
        if gap < 0.4 + me.length() {
            (self.own.perch, step.is_over) = (Some((spot, area)), true);
            return Wish::toward(me.level(), 0.0);
        }
        let wish = Wish::toward(
            way + Vec3::Y * (0.15 * way.xz().length()).min(1.0),
            speed.min(0.8 + 0.9 * gap),
        );
        Wish { lands: gap < 3.0, steepest: 1.2, urgency: 0.7, ..wish }
    }

    /// Keeps its own place about a point that sweeps round its area. All who cruise as fast there follow the same
    /// point, so they wheel together, and none has to look at another.
    pub fn flock(&self, step: &Move) -> Wish {
        let (area, gait, at) =
            (&self.set.areas[self.me.area], self.me.role.gait, self.me.pose.position);
        let spread = step.option("spread").unwrap_or(5.0 * self.me.length());
        let reach = ((area.to - area.from) / 2.0 - spread * vec3(1.0, 0.4, 1.0))
            .max(Vec3::splat(0.2))
            * 0.8;
        let rate = f64::from(gait.cruise / reach.xz().length());
        let mut dice = Dice::new(0, "flock", &self.me.pose.who);
        let (place, drift) = (
            Vec3::from_array([1.0, 0.4, 1.0].map(|it| dice.between(-it, it))) * spread,
            dice.unit(),
        );
        let point = |ahead: f64| {
            let turn = (seconds(self.slice.now) + ahead) * rate;
            let round = turn + 0.5 * (0.37 * turn).sin();
            let size = 0.8 + 0.2 * (0.61 * turn).sin();
            let sway = (0.9 * turn + 6.0 * drift).sin() as f32;
            let share =
                glam::dvec3(round.sin() * size, (0.83 * turn).sin(), round.cos() * size).as_vec3();
            area.centre() + share * reach + place * (1.0 + 0.3 * sway)
        };
        let course = point(1.0) - point(0.0) + (point(0.0) - at).clamp_length_max(gait.top) * 0.7;
        Wish { urgency: 0.5, ..Wish::toward(course, course.length().max(0.5 * gait.cruise)) }
    }
}
