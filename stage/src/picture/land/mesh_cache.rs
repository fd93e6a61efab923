//! Meshes that are made when they are first seen, and shared by all that look alike.

use std::collections::BTreeMap;

use super::person::Build;
use crate::picture::batch::{Batches, Instance};
use crate::picture::gpu::{Buffers, Gpu};
use crate::picture::mesh::Mesh;
use crate::picture::technique::Technique;

/// The pictures for which a mesh is kept unused. A town has no end of sizes of table.
const MOST_IDLE: u32 = 600;

/// What a mesh is of. They are drawn in this order, which is roughly from near to far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Item {
    /// A person.
    Person(Build),
    /// A piece, by its shape, the bits of its size, its seats, and whether it is near.
    Piece(u8, [u32; 3], u32, bool),
    /// A piece of scenery, by its kind, and whether it is near.
    Scenery(u8, bool),
    /// One of the designs of a closed house.
    House(u8),
    /// A tree of the town's, and whether it is near.
    Tree(bool),
    /// A lamp of the town's.
    Lamp,
}

/// A mesh, and its copies in this picture.
struct Entry {
    /// The mesh.
    mesh: Buffers,
    /// The copies.
    instances: Vec<Instance>,
    /// The pictures since it last had any.
    idle: u32,
}

/// All such meshes.
#[derive(Default)]
pub(super) struct MeshCache(BTreeMap<Item, Entry>);

impl MeshCache {
    /// Begins a picture.
    pub fn clear(&mut self) {
        self.0.retain(|_, entry| {
            entry.idle = if entry.instances.is_empty() { entry.idle + 1 } else { 0 };
            entry.instances.clear();
            entry.idle < MOST_IDLE
        });
    }

    /// Puts a copy of an item in the picture, and makes its mesh if there is none.
    pub fn put(&mut self, gpu: &Gpu, item: Item, copy: Instance, make: impl FnOnce() -> Mesh) {
        let entry = || Entry { mesh: gpu.upload(&make()), instances: Vec::new(), idle: 0 };
        self.0.entry(item).or_insert_with(entry).instances.push(copy);
    }

    /// Adds one batch for each mesh.
    pub fn add<'a>(&'a self, batches: &mut Batches<'a>) {
        for (item, entry) in &self.0 {
            let is_person = matches!(item, Item::Person(_));
            let technique = if is_person { Technique::PERSON } else { Technique::THING };
            batches.add(technique, &entry.mesh, entry.instances.iter().copied());
        }
    }
}
