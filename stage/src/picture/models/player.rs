//! Samples a model's clips with kiss3d's player, and mixes them, which that cannot.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles, Vec4Swizzles};
use kiss3d::scene::{AnimationChannel, AnimationClip, AnimationPlayer, Interpolation, SceneNode3d};

use crate::model::{Clip, Local, Model, Moves, Track};

/// How many times a gait's clip is looked at to find its stride.
const SAMPLES: usize = 32;

/// Every node's place in its parent, and every morph target's weight.
#[derive(Clone)]
pub(super) struct Pose {
    pub nodes: Vec<Local>,
    pub morphs: Vec<f32>,
}

/// How a clip carries its model along, in units of the model's longest side.
#[derive(Clone, Copy, Default)]
pub(super) struct Stride {
    /// How far one round of it should take the model, if the feet are not to slide.
    pub length: f32,
    /// How far the clip itself moves the model in that time.
    pub drift: Vec3,
}

pub(super) struct Player {
    player: AnimationPlayer,
    /// One for each of the model's nodes, and then one for each morph target, whose x is its weight.
    nodes: Vec<SceneNode3d>,
    pub rest: Pose,
}

impl Player {
    pub fn new(model: &Model) -> Self {
        let rest =
            Pose { nodes: model.rest(), morphs: model.morphs.iter().map(|it| it.1).collect() };
        let nodes =
            Vec::from_iter((0..rest.nodes.len() + rest.morphs.len()).map(|_| SceneNode3d::empty()));
        let channel = |Track { moves, interpolation, times, values }: &Track| {
            let between = match interpolation {
                gltf::animation::Interpolation::Linear => Interpolation::Linear,
                gltf::animation::Interpolation::Step => Interpolation::Step,
                gltf::animation::Interpolation::CubicSpline => Interpolation::CubicSpline,
            };
            let (times, points) = (times.clone(), values.iter().map(|it| it.xyz()).collect());
            match *moves {
                Moves::Translation(node) => {
                    AnimationChannel::translation(nodes[node].clone(), times, points, between)
                }
                Moves::Scale(node) => {
                    AnimationChannel::scale(nodes[node].clone(), times, points, between)
                }
                Moves::Morph(morph) => AnimationChannel::translation(
                    nodes[rest.nodes.len() + morph].clone(),
                    times,
                    points,
                    between,
                ),
                Moves::Rotation(node) => AnimationChannel::rotation(
                    nodes[node].clone(),
                    times,
                    values.iter().map(|&it| Quat::from_vec4(it)).collect(),
                    between,
                ),
            }
        };
        let clip = |it: &Clip| {
            AnimationClip::new(it.name.to_string(), it.tracks.iter().map(channel).collect())
        };
        Self { player: AnimationPlayer::new(model.clips.iter().map(clip).collect()), nodes, rest }
    }

    /// Moves a pose some share of the way to a clip's at a time. What the clip does not move goes back to rest.
    pub fn mix(&mut self, model: &Model, pose: &mut Pose, (clip, time): (usize, f32), share: f32) {
        if share <= 0.0 {
            return;
        }
        self.player.play_index(clip);
        self.player.seek(time);
        let mut own = self.rest.clone();
        for track in model.clips[clip].tracks.iter().filter(|it| !it.times.is_empty()) {
            match track.moves {
                Moves::Translation(node) => {
                    own.nodes[node].translation = self.nodes[node].position()
                }
                Moves::Rotation(node) => own.nodes[node].rotation = self.nodes[node].rotation(),
                Moves::Scale(node) => own.nodes[node].scale = self.nodes[node].local_scale(),
                Moves::Morph(morph) => {
                    own.morphs[morph] = self.nodes[own.nodes.len() + morph].position().x
                }
            }
        }
        if share >= 1.0 {
            return *pose = own;
        }
        for (node, own) in pose.nodes.iter_mut().zip(own.nodes) {
            node.translation = node.translation.lerp(own.translation, share);
            node.rotation = node.rotation.lerp(own.rotation, share);
            node.scale = node.scale.lerp(own.scale, share);
        }
        pose.morphs
            .iter_mut()
            .zip(own.morphs)
            .for_each(|(weight, own)| *weight += (own - *weight) * share);
    }

    /// The stride of a walk or a run: how far the clip moves the model, or else how far it pushes the ground back.
    pub fn stride(&mut self, model: &Model, clip: usize) -> Stride {
        let frames = Vec::from_iter((0..=SAMPLES).map(|frame| {
            let mut pose = self.rest.clone();
            self.mix(
                model,
                &mut pose,
                (clip, model.clips[clip].length * frame as f32 / SAMPLES as f32),
                1.0,
            );
            Vec::from_iter(
                model
                    .place(model.fit, &pose.nodes, |_, it| it)
                    .iter()
                    .map(|it: &Affine3A| Vec3::from(it.translation)),
            )
        }));
        let middle = |mut all: Vec<Vec3>| {
            all.sort_by(|one, other| one.length().total_cmp(&other.length()));
            all.get(all.len() / 2).copied().unwrap_or_default()
        };
        let drift = middle(
            frames[SAMPLES]
                .iter()
                .zip(&frames[0])
                .map(|(last, first)| (*last - *first).with_y(0.0))
                .collect(),
        );
        if drift.length() > 0.1 {
            return Stride { length: drift.length(), drift };
        }
        // A foot is a node that moves and comes near the ground. It is down in the lowest part of its round.
        let paths =
            (0..model.nodes.len()).map(|node| Vec::from_iter(frames.iter().map(|it| it[node])));
        let paths = Vec::from_iter(
            paths.filter(|path| path.iter().any(|it| it.xz().distance(path[0].xz()) > 0.03)),
        );
        let low = |path: &Vec<Vec3>| path.iter().map(|it| it.y).fold(f32::MAX, f32::min);
        let ground = paths.iter().map(low).fold(f32::MAX, f32::min);
        let steps =
            paths.iter().filter(|it| low(it) < ground + 0.05 * model.size.y).flat_map(|path| {
                let down = low(path)
                    + 0.2 * (path.iter().map(|it| it.y).fold(f32::MIN, f32::max) - low(path))
                    + 1e-4;
                path.array_windows()
                    .filter(move |[a, b]| a.y.max(b.y) <= down)
                    .map(|[a, b]| (*b - *a).with_y(0.0))
            });
        let length = middle(steps.collect()).length() * SAMPLES as f32;
        Stride { length: if length > 0.05 { length } else { 0.8 }, drift: Vec3::ZERO }
    }
}
