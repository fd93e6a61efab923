//! Draws the marks left in the water. `effects.wgsl` places each particle from its age.

use glam::vec4;
use pathema_catalog::Shape;
use pathema_protocol::{Effect, EffectKind, seconds};

use super::batch::{Batches, instance};
use super::gpu::{Buffers, Gpu};
use super::mesh::Mesh;
use super::scene::Scene;
use super::technique::Technique;
use crate::view::{Figure, View};

/// The particles in each kind of effect, in the order of [`kind_number`].
const PARTICLES: [u32; 8] = [120, 14, 6, 72, 24, 24, 24, 3];

/// How far a particle may get from where its effect began, in metres.
const REACH: f32 = 5.0;

/// The meshes of the effects.
pub(super) struct Effects {
    /// A heap of squares for each kind.
    heaps: [Buffers; 8],
    /// The one square of a ring or a heart.
    square: Buffers,
}

impl Effects {
    /// Makes the meshes.
    pub fn new(gpu: &Gpu) -> Self {
        let squares = |count| gpu.upload(&Mesh::ribbons(count, 1));
        Self { heaps: PARTICLES.map(squares), square: squares(1) }
    }

    /// Adds a view's effects, the farthest first so that each blends over those behind it.
    pub fn add<'a>(&'a self, batches: &mut Batches<'a>, view: &View, scene: &Scene) {
        for Figure { role, pose, .. } in &view.figures {
            if Shape::of(&role.look) == Shape::Ring && scene.sees(pose.position, role.look.length) {
                let size = (pose.position - scene.origin).extend(role.look.length);
                batches.add(Technique::RING, &self.square, [instance([size])]);
            }
        }
        let showing = |effect: &&Effect| effect.time <= view.time && scene.sees(effect.at, REACH);
        let mut effects: Vec<_> = view.effects.iter().filter(showing).collect();
        effects.sort_by(|one, other| scene.distance(other.at).total_cmp(&scene.distance(one.at)));
        for effect in effects {
            let kind = kind_number(effect.kind);
            let mark = instance([
                effect.at.extend(seconds(view.time - effect.time) as f32),
                effect.toward.extend(effect.strength.clamp(0.0, 1.0)),
                vec4(kind as f32, seed(effect), 0.0, 0.0),
            ]);
            batches.add(Technique::EFFECT, &self.heaps[kind], [mark]);
            if matches!(effect.kind, EffectKind::Ring | EffectKind::Heart) {
                batches.add(Technique::HOOP, &self.square, [mark]);
            }
        }
    }
}

/// A kind of effect as `effects.wgsl` knows it.
fn kind_number(kind: EffectKind) -> usize {
    match kind {
        EffectKind::Splash => 0,
        EffectKind::Spout => 1,
        EffectKind::Bubbles => 2,
        EffectKind::Burst => 3,
        EffectKind::Ring => 4,
        EffectKind::Heart => 5,
        EffectKind::Silt => 6,
        EffectKind::Sonar => 7,
    }
}

/// A whole number that sets an effect apart from others. An `f32` holds 256 times it exactly.
fn seed(effect: &Effect) -> f32 {
    ((effect.time ^ u64::from(effect.at.x.to_bits())) % 65_521) as f32
}
