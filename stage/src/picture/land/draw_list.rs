//! What goes into one picture on land, as it is gathered.

use glam::{Vec2, Vec3, Vec4, vec4};
use pathema_protocol::Surface;

use super::building::grounded;
use super::mesh_cache::{Item, MeshCache};
use crate::picture::batch::{Instance, instance};
use crate::picture::gpu::Gpu;
use crate::picture::mesh::Mesh;
use crate::picture::scene::Scene;

/// A rectangle of floor.
#[derive(Clone, Copy)]
pub(super) struct Slab {
    /// Its least and its greatest corner.
    pub corners: [Vec2; 2],
    /// What it is made of, unless it is bare.
    pub surface: Option<Surface>,
    /// Its colour.
    pub colour: Vec3,
    /// How many others may lie over it.
    pub layer: u32,
    /// Its y.
    pub level: f32,
}

impl Slab {
    /// The layer of the ground that is round and under everything.
    pub const LOWEST: u32 = 40;

    /// Whether it is the floor of a room, and so is lit at night.
    pub fn is_indoors(&self) -> bool {
        matches!(self.surface, Some(Surface::Carpet | Surface::Tiles | Surface::Boards))
    }

    /// Whether a point is on it.
    pub fn holds(&self, point: Vec2) -> bool {
        point.cmpge(self.corners[0]).all() && point.cmple(self.corners[1]).all()
    }
}

/// A soft-edged mark on the ground.
#[derive(Clone, Copy)]
pub(super) struct Decal {
    /// Its middle.
    pub at: Vec3,
    /// The way that it faces.
    pub heading: f32,
    /// Half the width and the length of the rectangle in which it is at its strongest.
    pub half: Vec2,
    /// The metres over which it fades beyond that.
    pub fade: f32,
    /// The light that it adds, and the share of what is under it that it hides.
    pub colour: Vec4,
    /// Whether it is only a ring at the edge of its fading.
    pub is_ring: bool,
}

impl Decal {
    /// A shadow of some darkness.
    pub fn shadow(at: Vec3, heading: f32, half: Vec2, fade: f32, darkness: f32) -> Self {
        let colour = vec4(0.02, 0.03, 0.1, 1.0) * darkness;
        Self { at, heading, half, fade, colour, is_ring: false }
    }

    /// A round pool of some colour.
    pub fn pool(at: Vec3, radius: f32, colour: Vec4) -> Self {
        Self { at, heading: 0.0, half: Vec2::ZERO, fade: radius, colour, is_ring: false }
    }
}

/// Where a rigid thing stands, and how it is coloured and lit.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// The middle of its base.
    pub at: Vec3,
    /// The way that it faces.
    pub heading: f32,
    /// Its own colour.
    pub colour: Vec3,
    /// Its size, as a multiple of its mesh's.
    pub scale: f32,
    /// Whether a room's lamps light it at night.
    pub is_indoors: bool,
    /// Whether its own lamps are lit at night.
    pub is_awake: bool,
}

/// All that a picture is to show.
pub(super) struct DrawList<'a> {
    /// The device.
    pub gpu: &'a Gpu,
    /// The camera and the light.
    pub scene: &'a Scene,
    /// The people and the things.
    pub meshes: &'a mut MeshCache,
    /// The floors.
    pub slabs: Vec<Slab>,
    /// The marks on them, as `Decal` in `land.wgsl`.
    pub decals: Vec<Instance>,
}

impl DrawList<'_> {
    /// Whether a ball could be in the picture, or cast a true shadow into it.
    pub fn sees(&self, centre: Vec3, radius: f32) -> bool {
        self.scene.sees(centre, radius * if self.gpu.quality.is_fine() { 2.0 } else { 1.2 })
    }

    /// How far the lamps have taken over, 0..1.
    pub fn night(&self) -> f32 {
        self.scene.daylight.map_or(0.0, |light| light.night)
    }

    /// Adds a rigid thing, as `Thing` in `land.wgsl`.
    pub fn stand(&mut self, item: Item, placement: Placement, make: impl FnOnce() -> Mesh) {
        let copy = instance([
            (placement.at - self.scene.origin).extend(placement.heading),
            placement.colour.extend(placement.scale),
            vec4(f32::from(placement.is_indoors), f32::from(placement.is_awake), 0.0, 0.0),
        ]);
        self.meshes.put(self.gpu, item, copy, make);
    }

    /// Adds a floor, if it can be seen.
    pub fn lay(&mut self, slab: Slab) {
        let [least, most] = slab.corners.map(grounded);
        let has_area = most.x > least.x && most.z > least.z;
        if has_area
            && self.scene.sees(least.midpoint(most).with_y(slab.level), least.distance(most) / 2.0)
        {
            self.slabs.push(slab);
        }
    }

    /// Adds a mark on the ground.
    pub fn decal(&mut self, Decal { at, heading, half, fade, colour, is_ring }: Decal) {
        let shape = vec4(half.x, half.y, fade, f32::from(is_ring));
        self.decals.push(instance([(at - self.scene.origin).extend(heading), shape, colour]));
    }

    /// Adds the shadow that something casts from a height. Where shadows are true, it is only the
    /// gloom at its foot.
    pub fn shade(&mut self, shadow: Decal, height: f32) {
        match self.scene.daylight.filter(|_| !self.gpu.quality.is_fine()) {
            Some(light) => {
                let at = shadow.at - light.sun.with_y(0.0) * (height / light.sun.y);
                self.decal(Decal { at, ..shadow });
            }
            None if height < 1.0 => self.decal(Decal { colour: shadow.colour * 0.6, ..shadow }),
            None => {}
        }
    }

    /// Adds a tree's shadow.
    pub fn shade_tree(&mut self, foot: Vec3, height: f32) {
        let shadow = Decal::shadow(foot, 0.0, Vec2::splat(height * 0.04), height * 0.42, 0.36);
        self.shade(shadow, height * 0.45);
    }

    /// Adds the light under a lamp, if it is night.
    pub fn shine(&mut self, foot: Vec3, height: f32) {
        if self.night() > 0.05 {
            self.decal(Decal::pool(foot, height * 1.5, vec4(0.4, 0.31, 0.14, 0.0) * self.night()));
        }
    }
}
