//! Draws the characters and the props.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::Vec3;
use pathema_catalog::joints::dolphin::{
    ARCH, BEND, EYES, JAW, LEFT_FLIPPER, NOD, RIGHT_FLIPPER, S_POSTURE, STROKE, SWEEP, TAIL, TURN,
};
use pathema_catalog::{Details, Shape, Solid, solids};
use pathema_protocol::{Dice, Fault, Look, Pose, Posture};

use super::batch::{Batches, Instance, instance, rgb};
use super::gpu::{Buffers, Gpu};
use super::mesh::Mesh;
use super::scene::Scene;
use super::technique::Technique;
use super::{land, shapes};
use crate::view::{Figure, View};

/// How far outside the picture a figure may be and still cast a shadow into it, in metres.
const SHADOW_REACH: f32 = 10.0;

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
    /// The parts of each model that has been read.
    models: BTreeMap<PathBuf, Vec<Buffers>>,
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
            models: BTreeMap::new(),
        }
    }

    /// Reads a look's model, if it has one that has not been read.
    pub fn admit(&mut self, gpu: &Gpu, look: &Look) -> Result<(), Fault> {
        if let Some(path) = &look.file
            && !self.models.contains_key(path)
        {
            let parts = shapes::model(path)?.iter().map(|part| gpu.upload(part)).collect();
            self.models.insert(path.clone(), parts);
        }
        Ok(())
    }

    /// Adds the figures that can be seen: characters first, since they are usually the nearer.
    pub fn add_figures<'a>(&'a self, batches: &mut Batches<'a>, view: &View, scene: &Scene) {
        let margin = if self.shadowed { SHADOW_REACH } else { 0.0 };
        let is_on_land = scene.daylight.is_some();
        let is_ours = |figure: &&Figure| !(is_on_land && land::draws(&figure.role.look));
        let props = view.figures.iter().filter(|figure| !figure.character);
        for figure in view.characters().chain(props).filter(is_ours) {
            let look = &figure.role.look;
            if !scene.sees(figure.pose.position, look.length * 0.9 + margin) {
                continue;
            }
            let posture = if figure.character { figure.pose.posture } else { Posture::default() };
            let mut position = figure.pose.position - scene.origin;
            if is_on_land && figure.character {
                // Water cannot be seen into here, so a swimmer is shown at its surface.
                position.y = position.y.max(0.0);
            }
            let pose = Pose { position, ..figure.pose.clone() };
            let posed = posed(look, &pose, posture);
            let (technique, parts) = self.parts(figure);
            let technique = if is_on_land { technique.on_land() } else { technique };
            for part in parts {
                batches.add(technique, part, [posed]);
            }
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

    /// How a figure is drawn, and its meshes.
    fn parts(&self, figure: &Figure) -> (Technique, &[Buffers]) {
        let (technique, mesh) = match Shape::of(&figure.role.look) {
            Shape::Token if figure.character => (Technique::PLAIN, &self.pawn),
            Shape::Dolphin => (Technique::DOLPHIN, &self.dolphin),
            Shape::Fish => (Technique::FISH, &self.fish),
            Shape::Plane => (Technique::WRECK, &self.plane),
            Shape::Wing => (Technique::WRECK, &self.wing),
            Shape::Rock => (Technique::ROCK, &self.rock),
            Shape::Model => {
                let parts = figure.role.look.file.as_ref().and_then(|path| self.models.get(path));
                return (Technique::MODEL, parts.map(Vec::as_slice).unwrap_or_default());
            }
            _ => (Technique::PLAIN, &self.block),
        };
        (technique, std::slice::from_ref(mesh))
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
        hourglass.map(|colour| rgb(colour).extend(1.0)).unwrap_or_default(),
    ])
}

/// The top of a figure in open terrain.
pub(super) fn top(Figure { character, role, pose, .. }: &Figure) -> Vec3 {
    let share = match Shape::of(&role.look) {
        Shape::Dolphin | Shape::Fish => 0.15,
        _ if *character => 0.5,
        _ => shapes::BLOCK_HALF,
    };
    pose.position + Vec3::Y * role.look.length * share
}
