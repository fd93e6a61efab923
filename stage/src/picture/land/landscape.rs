//! The scenery of a play on land: its hills, and all that is scattered about.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use pathema_catalog::landscape::{Bounds, Planted, hill_height, scatter};
use pathema_protocol::{Programme, Scenery, SceneryKind};

use super::draw_list::{DrawList, Placement};
use super::mesh_builder::{MeshBuilder, Paint, polygon};
use super::mesh_cache::Item;
use super::props;
use crate::picture::batch::{Batches, instance, rgb};
use crate::picture::gpu::{Buffers, Gpu};
use crate::picture::mesh::Mesh;
use crate::picture::models::Models;
use crate::picture::scene::Scene;
use crate::picture::technique::Technique;

/// The cells from the set to the far side of the hills, and along each side of the set.
const CELLS: u32 = 14;
/// How many times their `spread` the hills go on for.
const REACH: f32 = 5.0;
/// The metres of level ground round the set.
const VERGE: f32 = 2.0;

pub(super) struct Landscape {
    /// Their mesh, and their colour.
    hills: Option<(Buffers, Vec3)>,
    /// Each scattering, and its pieces with the heights of their bases.
    scatterings: Vec<(Scenery, Vec<(Planted, f32)>)>,
}

impl Landscape {
    pub fn new(gpu: &Gpu, programme: &Programme) -> Self {
        let corners = programme.areas.iter().map(|it| [it.from.xz() - VERGE, it.to.xz() + VERGE]);
        let set =
            corners.reduce(|all, it| [all[0].min(it[0]), all[1].max(it[1])]).unwrap_or_default();
        let hills = programme.scenery.iter().rfind(|it| it.kind == SceneryKind::Hills);
        let scatterings =
            programme.scenery.iter().enumerate().filter(|it| it.1.kind != SceneryKind::Hills).map(
                |(position, scenery)| {
                    let base = |it: &Planted| {
                        scenery.at.y
                            + hills.map_or(0.0, |hills| 0.96 * hill_height(hills, set, it.at))
                    };
                    (
                        scenery.clone(),
                        scatter(scenery, position, &programme.areas)
                            .into_iter()
                            .map(|it| (base(&it), it))
                            .map(|(y, it)| (it, y))
                            .collect(),
                    )
                },
            );
        Self {
            hills: hills.map(|it| (gpu.upload(&hill_mesh(it, set)), rgb(it.colour))),
            scatterings: scatterings.collect(),
        }
    }

    /// Adds the pieces that can be seen.
    pub fn gather(&self, list: &mut DrawList<'_>, models: &mut Models) {
        for (scenery, pieces) in &self.scatterings {
            for &(Planted { at, heading, size, variety }, base) in pieces {
                let at = vec3(at.x, base, at.y);
                // What is scattered is not to grow in front of the lens.
                if pieces.len() > 1 && list.scene.distance(at + Vec3::Y * size / 2.0) < 0.9 * size {
                    continue;
                } else if let Some(path) = &scenery.file {
                    models.plant(list.gpu, list.scene, path, (at, heading, size));
                    continue;
                }
                let pixels = list.scene.scale(at) * size * list.gpu.quality.pick(1.0, 2.0, 3.0);
                if pixels < 3.0 || !list.sees(at + Vec3::Y * size / 2.0, 0.7 * size) {
                    continue;
                }
                let (kind, is_near) = (scenery.kind, pixels > 40.0);
                let colour = rgb(scenery.colour) * (0.85 + variety * vec3(0.4, 0.26, 0.16));
                let placement = Placement {
                    at,
                    heading,
                    colour,
                    scale: size,
                    is_indoors: false,
                    is_awake: false,
                };
                list.stand(Item::Scenery(kind as u8, is_near), placement, || piece(kind, is_near));
                if kind == SceneryKind::Trees && base == 0.0 {
                    list.shade_tree(at, size);
                }
            }
        }
    }

    pub fn add_hills<'a>(&'a self, batches: &mut Batches<'a>, scene: &Scene) {
        if let Some((mesh, colour)) = &self.hills {
            batches.add(
                Technique::HILLS,
                mesh,
                [instance([(-scene.origin).extend(0.0), colour.extend(1.0)])],
            );
        }
    }
}

/// One piece, a metre in size.
fn piece(kind: SceneryKind, is_near: bool) -> Mesh {
    let mut builder = MeshBuilder::new(is_near);
    match kind {
        SceneryKind::Trees => props::tree(&mut builder, vec3(0.04, 1.0, 0.04)),
        SceneryKind::Stones => {
            let rings = [[0.0, 0.5, 0.38, 0.0], [0.2, 0.46, 0.36, 0.03], [0.38, 0.26, 0.2, 0.06]];
            builder.loft(Paint::own(1.0), Vec2::ZERO, &polygon(7), &rings);
        }
        _ => {
            let width = if kind == SceneryKind::Seagrass { 0.018 } else { 0.055 };
            for blade in 0..if is_near { 7 } else { 4 } {
                let (way, tall) =
                    (Vec2::from_angle(blade as f32 * 0.382 * TAU), 1.0 - 0.07 * blade as f32);
                let (root, across) = (way * 0.1, way.perp() * width);
                let corners = [
                    (root - across, 0.0),
                    (root + across, 0.0),
                    (way * (0.16 + 0.05 * blade as f32), tall),
                ];
                let first = builder.mesh.vertices.len() as u32;
                // It is lit as the ground is, from either side, and is paler at its tip.
                builder.mesh.vertices.extend(
                    corners.map(|(at, y)| {
                        Paint::own(0.85 + 0.35 * y).at(vec3(at.x, y, at.y), Vec3::Y)
                    }),
                );
                builder.mesh.indices.extend([0, 1, 2, 2, 1, 0].map(|it| first + it));
            }
        }
    }
    builder.mesh
}

/// The ground all round a set, in cells that grow with their distance from it.
fn hill_mesh(hills: &Scenery, set @ [least, most]: Bounds) -> Mesh {
    let mut mesh = Mesh::default();
    let across = |share: f32, least: f32, most: f32| {
        let out = (share * 3.0 - 2.0).max(0.0) + (share * 3.0 - 1.0).min(0.0);
        least
            + (most - least) * (share * 3.0 - 1.0).clamp(0.0, 1.0)
            + out * (0.2 + 0.8 * out.abs()) * REACH * hills.spread
    };
    mesh.lattice((3 * CELLS, 3 * CELLS), |row, column| {
        let at = vec2(across(column, least.x, most.x), across(row, least.y, most.y));
        let height = |off: Vec2| hill_height(hills, set, at + off);
        let normal =
            vec3(height(Vec2::NEG_X) - height(Vec2::X), 1.4, height(Vec2::NEG_Y) - height(Vec2::Y));
        Paint::own(1.0).at(vec3(at.x, height(Vec2::ZERO), at.y), normal.normalize())
    });
    let is_raised = |triangle: &&[u32; 3]| {
        triangle.iter().any(|&it| mesh.vertices[it as usize].position.y > 1e-3)
    };
    mesh.indices =
        mesh.indices.as_chunks::<3>().0.iter().filter(is_raised).flatten().copied().collect();
    mesh
}
