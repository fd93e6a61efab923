//! Draws the characters and the props.

use glam::Vec3;
use pathema_catalog::joints::bird::ALOFT;
use pathema_catalog::joints::dolphin::{
    ARCH, BEND, EYES, JAW, LEFT_FLIPPER, NOD, RIGHT_FLIPPER, S_POSTURE, STROKE, SWEEP, TAIL, TURN,
};
use pathema_catalog::joints::person::SIT;
use pathema_catalog::{Details, Shape, Solid, solids};
use pathema_protocol::{Dice, Look, Pose, Posture};

use super::batch::{Batches, Instance, instance, rgb};
use super::gpu::{Buffers, Gpu};
use super::mesh::Mesh;
use super::scene::Scene;
use super::technique::Technique;
use super::{land, shapes};
use crate::view::{Figure, View};

/// The meshes of every shape.
pub(super) struct Cast {
    /// Whether figures cast true shadows.
    shadowed: bool,
    /// Every dolphin. The shader gives each its girth and its beak.
    dolphin: Buffers,
    /// Every fish.
    fish: Buffers,
    /// The aeroplane.
    plane: Buffers,
    /// Its lost wing.
    wing: Buffers,
    /// The ball from which the shader cuts each rock.
    rock: Buffers,
    /// A character with no look.
    pawn: Buffers,
    /// A prop with no look.
    block: Buffers,
    /// A soft shadow.
    blob: Buffers,
    bird: Buffers,
    quadruped: Buffers,
    frond: Buffers,
}

impl Cast {
    /// Makes the built-in shapes.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            shadowed: gpu.quality.is_fine(),
            dolphin: gpu.upload(&shapes::dolphin(gpu.quality.pick(1, 2, 2))),
            fish: gpu.upload(&shapes::fish()),
            plane: gpu.upload(&shapes::plane()),
            wing: gpu.upload(&shapes::wing()),
            rock: gpu.upload(&shapes::ball(gpu.quality.pick(20, 40, 56))),
            pawn: gpu.upload(&shapes::pawn()),
            block: gpu.upload(&shapes::block()),
            blob: gpu.upload(&Mesh::grid(6, 6)),
            frond: gpu.upload(&shapes::frond()),
            bird: gpu.upload(&shapes::bird()),
            quadruped: gpu.upload(&shapes::quadruped()),
        }
    }

    /// Adds the figures that can be seen: characters first, since they are usually the nearer.
    pub fn add_figures<'a>(&'a self, batches: &mut Batches<'a>, view: &View, scene: &Scene) {
        let is_on_land = scene.daylight.is_some();
        let is_ours = |figure: &&Figure| !(is_on_land && land::draws(&figure.role.look));
        let props = view.figures.iter().filter(|figure| !figure.character);
        for figure in view.characters().chain(props).filter(is_ours) {
            let look = &figure.role.look;
            // A ring is drawn among the effects.
            if look.file.is_some() || Shape::of(look) == Shape::Ring || !scene.shows(figure) {
                continue;
            }
            let posture = if figure.character { figure.pose.posture } else { Posture::default() };
            let pose =
                Pose { position: figure.pose.position - scene.origin, ..figure.pose.clone() };
            let (technique, mesh) = self.mesh(figure);
            batches.add(
                if is_on_land { technique.on_land() } else { technique },
                mesh,
                [posed(look, &pose, posture)],
            );
        }
    }

    /// Adds soft shadows on the sand: the only ones at low quality, and otherwise the gloom under
    /// the props.
    pub fn add_shadows<'a>(&'a self, batches: &mut Batches<'a>, view: &View, scene: &Scene) {
        if !scene.wet {
            return;
        }
        let blob = |solid: &Solid, darkness| {
            instance([solid.from.extend(solid.radius), solid.to.extend(darkness)])
        };
        for Figure { character, role, pose, .. } in &view.figures {
            let length = role.look.length;
            if !character {
                let solids = solids(&role.look, pose.position, pose.heading);
                let darkness = if self.shadowed { 0.25 } else { 0.55 };
                let blobs = solids.iter().map(|solid| blob(solid, darkness));
                batches.add(Technique::BLOB, &self.blob, blobs);
            } else if !self.shadowed {
                let half = pose.rotation() * Vec3::Z * length * 0.36;
                let (from, to) = (pose.position - half, pose.position + half);
                let body = Solid { from, to, radius: length * 0.1 };
                batches.add(Technique::BLOB, &self.blob, [blob(&body, (length * 0.45).min(0.9))]);
            }
        }
    }

    /// How a figure is drawn, and its mesh.
    fn mesh(&self, figure: &Figure) -> (Technique, &Buffers) {
        match Shape::of(&figure.role.look) {
            Shape::Token if figure.character => (Technique::PLAIN, &self.pawn),
            Shape::Dolphin => (Technique::DOLPHIN, &self.dolphin),
            Shape::Fish => (Technique::FISH, &self.fish),
            Shape::Plane => (Technique::WRECK, &self.plane),
            Shape::Wing => (Technique::WRECK, &self.wing),
            Shape::Rock => (Technique::ROCK, &self.rock),
            Shape::Frond => (Technique::FROND, &self.frond),
            Shape::Bird => (Technique::BIRD, &self.bird),
            Shape::Quadruped => (Technique::QUADRUPED, &self.quadruped),
            _ => (Technique::PLAIN, &self.block),
        }
    }
}

/// A look in a pose, as `Figure` in `figure.wgsl`.
pub(super) fn posed(look: &Look, pose: &Pose, posture: Posture) -> Instance {
    let Details { girth, beak, belly, hourglass, .. } = Details::of(look);
    let joints = |joints: [_; 4]| joints.map(|joint| posture[joint]).into();
    let variety = match Shape::of(look) {
        Shape::Rock => Dice::new(0, "rock", &pose.who).between(0.0, 65_536.0).floor(),
        _ => beak,
    };
    instance([
        pose.position.extend(look.length),
        pose.rotation().into(),
        joints([STROKE, SWEEP, BEND, ARCH]),
        joints([S_POSTURE, NOD, TURN, JAW]),
        joints([EYES, LEFT_FLIPPER, RIGHT_FLIPPER, TAIL]),
        rgb(look.colour).extend(girth),
        rgb(belly).extend(variety),
        match Shape::of(look) {
            Shape::Bird | Shape::Quadruped => glam::vec4(posture[ALOFT], posture[SIT], 0.0, 0.0),
            _ => hourglass.map(|colour| rgb(colour).extend(1.0)).unwrap_or_default(),
        },
    ])
}

/// The top of a figure in open terrain.
pub(super) fn top(Figure { character, role, pose, .. }: &Figure) -> Vec3 {
    let share = match Shape::of(&role.look) {
        Shape::Dolphin | Shape::Fish => 0.15,
        Shape::Model => role.look.height / role.look.length / 2.0,
        _ if *character => 0.5,
        _ => shapes::BLOCK_HALF,
    };
    pose.position + Vec3::Y * role.look.length * share
}
