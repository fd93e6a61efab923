//! A user's glTF model, as plain data. It needs no graphics, since the checker asks about it too.

#![cfg_attr(not(feature = "graphics"), expect(dead_code, reason = "most of it is for drawing"))]

mod accessor;
mod file;
mod read;

use std::path::Path;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use pathema_catalog::rig::ModelInfo;
use pathema_protocol::{Fault, Name};

use crate::catch_panic::catch_panic;

/// A node's place in its parent.
#[derive(Clone, Copy)]
pub(crate) struct Local {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

pub(crate) struct Node {
    pub name: Name,
    /// It comes before its children.
    pub parent: Option<usize>,
    pub rest: Local,
}

/// A vertex. One of a rigid mesh has its node for its only joint.
#[derive(Clone, Copy, Default)]
pub(crate) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// In sRGB, with its opacity.
    pub colour: Vec4,
    /// Its place in the picture.
    pub spot: Vec2,
    /// Those that have any weight come first.
    pub joints: [(u32, f32); 4],
}

/// Triangles.
#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
    /// For each of some morph targets, the corners that it moves, and how far.
    pub morphs: Vec<(usize, Vec<(u32, Vec3)>)>,
}

/// How much of what is behind a surface shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Alpha {
    Opaque,
    /// All of it, where the opacity is under this.
    Mask(f32),
    Blend,
}

/// All that has one picture and one sort of transparency.
pub(crate) struct Part {
    /// Which of the model's images it has.
    pub image: Option<usize>,
    pub alpha: Alpha,
    pub shape: Shape,
}

/// What a track moves.
#[derive(Clone, Copy)]
pub(crate) enum Moves {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Morph(usize),
}

/// One value through a clip.
pub(crate) struct Track {
    pub moves: Moves,
    pub interpolation: gltf::animation::Interpolation,
    pub times: Vec<f32>,
    /// One for each time, or three for a spline.
    pub values: Vec<Vec4>,
}

pub(crate) struct Clip {
    pub name: Name,
    /// In seconds.
    pub length: f32,
    pub tracks: Vec<Track>,
}

#[derive(Default)]
pub(crate) struct Model {
    pub nodes: Vec<Node>,
    /// Each joint's node, and the way from a mesh into that node's space.
    pub joints: Vec<(usize, Affine3A)>,
    pub parts: Vec<Part>,
    /// Each image's name and bytes, as they are in the file.
    pub images: Vec<(String, Vec<u8>)>,
    /// Each morph target's name, and its weight at rest.
    pub morphs: Vec<(Name, f32)>,
    pub clips: Vec<Clip>,
    /// Centres it at rest, and makes its longest side one unit.
    pub fit: Affine3A,
    /// Its sides, in that unit.
    pub size: Vec3,
}

impl Model {
    pub fn load(path: &Path) -> Result<Self, Fault> {
        // The reader panics on some kinds of damage.
        let read = catch_panic(|| read::read(path)).unwrap_or_else(|_| Err("it is damaged".into()));
        read.map_err(|why| refusal(path, why))
    }

    /// Where each node is in a pose. `amend` may move one, and all that hangs from it.
    pub fn place(
        &self,
        root: Affine3A,
        pose: &[Local],
        amend: impl Fn(usize, Affine3A) -> Affine3A,
    ) -> Vec<Affine3A> {
        let mut places: Vec<Affine3A> = Vec::with_capacity(pose.len());
        for (node, &Local { translation, rotation, scale }) in self.nodes.iter().zip(pose) {
            let own = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
            places.push(amend(places.len(), node.parent.map_or(root, |it| places[it]) * own));
        }
        places
    }

    pub fn rest(&self) -> Vec<Local> {
        self.nodes.iter().map(|it| it.rest).collect()
    }

    /// What each joint does to its corners, with the nodes in some places.
    pub fn palette(&self, places: &[Affine3A]) -> Vec<Affine3A> {
        self.joints.iter().map(|&(node, bind)| places[node] * bind).collect()
    }
}

impl Corner {
    /// Its position and its normal as its joints have them, after a morph has shifted it.
    #[inline]
    pub fn skinned(&self, palette: &[Affine3A], shift: Vec3) -> (Vec3, Vec3) {
        let (mut point, mut normal) = (glam::Vec3A::ZERO, glam::Vec3A::ZERO);
        for &(joint, weight) in self.joints.iter().take_while(|it| it.1 > 0.0) {
            let joint = &palette[joint as usize];
            point += joint.transform_point3a((self.position + shift).into()) * weight;
            normal += joint.transform_vector3a(self.normal.into()) * weight;
        }
        (point.into(), normal.normalize_or(glam::Vec3A::Y).into())
    }
}

pub(crate) fn refusal(path: &Path, why: String) -> Fault {
    Fault::new(format!("cannot use the model {}: {why}", path.display()))
}

/// What a model's file holds, or why it cannot be used.
pub fn model_info(path: &Path) -> Result<ModelInfo, Fault> {
    let Model { nodes, morphs, clips, size, .. } = Model::load(path)?;
    let distinct = |names: Vec<Name>| {
        Vec::from_iter(
            std::collections::BTreeSet::from_iter(names).into_iter().filter(|it| !it.is_empty()),
        )
    };
    Ok(ModelInfo {
        size: size.into(),
        clips: clips.into_iter().map(|it| (it.name, it.length)).collect(),
        morphs: distinct(morphs.into_iter().map(|it| it.0).collect()),
        bones: distinct(nodes.into_iter().map(|it| it.name).collect()),
    })
}
