//! Poses a model as its figure asks: by its gait, its clips, its features and its head.

use glam::{Affine3A, Quat, Vec3};
use pathema_catalog::joints::bird::ALOFT;
use pathema_catalog::joints::dolphin::SWEEP;
use pathema_catalog::joints::person::{NOD, SIT, TURN};
use pathema_catalog::rig::{BONES, CLIPS, Rig, find_name};
use pathema_protocol::{Look, Time, seconds};

use super::player::{Player, Stride};
use crate::model::Model;
use crate::picture::mesh::ease;
use crate::view::Figure;

/// The seconds for which a clip that has ended holds its last pose, as it may yet be faded out.
const HELD: f32 = 0.15;

/// Which of a model's clips and bones serve for what, under one look.
pub(super) struct Casting {
    idle: Option<usize>,
    /// The walk and the run.
    gaits: [Option<(usize, Stride)>; 2],
    fly: Option<usize>,
    glide: Option<usize>,
    swim: Option<usize>,
    sit: Option<usize>,
    head: Option<usize>,
    pub holds: Option<usize>,
    /// Turns it to face +z.
    pub facing: Quat,
}

impl Casting {
    pub fn new(model: &Model, player: &mut Player, look: &Look) -> Self {
        let rig = Rig::of(look);
        let all @ [idle, walk, run, fly, glide, swim, sit] =
            CLIPS.map(|it| rig.serving(it.0, model.clips.iter().map(|it| &it.name)));
        let [head, holds] =
            BONES.map(|it| rig.serving(it.0, model.nodes.iter().map(|it| &it.name)));
        // A lone clip, whatever its name, is what the thing does.
        let idle = idle.or((model.clips.len() == 1 && all == [None; 7]).then_some(0));
        let gaits = [walk.or(run), run].map(|clip| clip.map(|it| (it, player.stride(model, it))));
        Self {
            idle,
            gaits,
            fly,
            glide,
            swim,
            sit,
            head,
            holds,
            facing: Quat::from_rotation_y(-rig.faces),
        }
    }

    /// Whether a figure needs a pose of its own. One that does not is drawn at rest, with a swimmer's spine.
    pub fn moves(&self, figure: &Figure) -> bool {
        let has_gait = self.gaits[0].is_some() || self.fly.is_some() || self.swim.is_some();
        figure.pose.holder.is_none()
            && (self.idle.is_some()
                || figure.character && has_gait
                || !figure.pose.blends.is_empty())
    }

    /// Where each node is, with the figure's centre at a point; and each morph target's weight.
    pub fn pose(
        &self,
        model: &Model,
        player: &mut Player,
        figure: &Figure,
        (centre, time): (Vec3, Time),
    ) -> (Vec<Affine3A>, Vec<f32>) {
        let (look, posture, mut pose) =
            (&figure.role.look, figure.pose.posture, player.rest.clone());
        // Each has its own moment in a loop, so that a herd does not breathe as one.
        let now = seconds(time) + figure.serial as f64 * 0.618;
        let round =
            |clip: usize, rounds: f64| (clip, rounds.fract() as f32 * model.clips[clip].length);
        let looped = |clip: usize| round(clip, now / f64::from(model.clips[clip].length.max(0.01)));

        let aloft = posture[ALOFT].clamp(0.0, 1.0);
        let swims = self.swim.is_some() && figure.pose.position.y < 0.3 * look.height;
        let cruise = figure.role.gait.cruise;
        let moving = ease(0.03 * cruise, 0.3 * cruise, figure.speed) * (1.0 - aloft);
        let shares = [moving, moving * ease(1.4 * cruise, 1.8 * cruise, figure.speed)];
        let mut layers = Vec::from_iter(
            self.idle
                .map(looped)
                .or(self.gaits[0].map(|it| (it.0, 0.0)))
                .map(|it| (it, 1.0, Vec3::ZERO)),
        );
        for ((clip, stride), share) in
            self.gaits.into_iter().zip(shares).filter_map(|it| Some((it.0?, it.1)))
        {
            let rounds = figure.travelled / f64::from(stride.length * look.length);
            layers.push((round(clip, rounds), share, stride.drift * rounds.fract() as f32));
        }
        let others = [
            (self.swim, f32::from(swims)),
            (self.fly, aloft),
            (self.glide, aloft * (1.0 - posture[SWEEP])),
        ];
        layers.extend(
            others.into_iter().filter_map(|(clip, share)| Some((looped(clip?), share, Vec3::ZERO))),
        );
        layers.extend(
            self.sit.map(|clip| ((clip, model.clips[clip].length), posture[SIT], Vec3::ZERO)),
        );
        for blend in &figure.pose.blends {
            if let Some(clip) = find_name(&blend.name, model.clips.iter().map(|it| &it.name)) {
                let length = model.clips[clip].length.max(0.01);
                let time =
                    if blend.time < length + HELD { blend.time } else { blend.time % length };
                layers.push(((clip, time), blend.weight, Vec3::ZERO));
            }
        }

        let mut drift = Vec3::ZERO;
        for &(clip, share, own) in &layers[layers.iter().rposition(|it| it.1 >= 1.0).unwrap_or(0)..]
        {
            player.mix(model, &mut pose, clip, share);
            drift = drift.lerp(own, share.clamp(0.0, 1.0));
        }
        for blend in &figure.pose.blends {
            let named = model
                .morphs
                .iter()
                .zip(&mut pose.morphs)
                .filter(|it| find_name(&blend.name, [&it.0.0].into_iter()).is_some());
            named.for_each(|(_, weight)| *weight = weight.max(blend.weight));
        }

        let turn = figure.pose.rotation();
        let root = Affine3A::from_scale_rotation_translation(
            Vec3::splat(look.length),
            turn * self.facing,
            centre,
        );
        let glance = turn
            * Quat::from_rotation_y(0.8 * posture[TURN])
            * Quat::from_rotation_x(-posture[NOD])
            * turn.inverse();
        let places = model.place(
            root * Affine3A::from_translation(-drift) * model.fit,
            &pose.nodes,
            |node, place| match Some(node) == self.head {
                true => {
                    Affine3A { matrix3: glam::Mat3A::from_quat(glance) * place.matrix3, ..place }
                }
                false => place,
            },
        );
        (places, pose.morphs)
    }
}
