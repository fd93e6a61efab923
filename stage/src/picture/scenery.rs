//! Draws what belongs to the stage alone: the sea and what grows in it, or else the floors.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec3};
use pathema_catalog::landscape;
use pathema_protocol::{Dice, Look, Name, Pose, Posture, Programme, Scenery, SceneryKind};

use super::batch::{Batches, Instance, instance, rgb};
use super::cast::posed;
use super::gpu::{Buffers, Gpu};
use super::mesh::Mesh;
use super::scene::Scene;
use super::shapes;
use super::technique::Technique;

/// The most things in one patch, so that a slip of the pen cannot exhaust the memory.
const MOST: u32 = 20_000;

/// A thing that stands still.
struct Fixture {
    /// The middle of a ball that holds it.
    centre: Vec3,
    /// That ball's radius.
    radius: f32,
    /// How it is drawn.
    instance: Instance,
}

/// One of the programme's scatterings.
struct Patch {
    /// How its things are drawn.
    technique: Technique,
    /// The mesh that they share.
    mesh: Buffers,
    /// The things.
    fixtures: Vec<Fixture>,
}

/// The sea's own meshes.
struct Sea {
    /// The sand.
    seabed: Buffers,
    /// The drifting specks.
    specks: Buffers,
}

/// The set.
#[derive(Default)]
pub(super) struct OpenSet {
    /// The sea, if there is one.
    sea: Option<Sea>,
    /// Without it, the areas' floors and the paths between them.
    floors: Option<Buffers>,
    /// The name and middle of each of those floors.
    signs: Vec<(Name, Vec3)>,
    /// The scenery.
    patches: Vec<Patch>,
    /// Each piece of it that is a model, with its base, its heading and its length.
    pub models: Vec<(std::path::PathBuf, (Vec3, f32, f32))>,
}

impl OpenSet {
    /// Builds a play's set.
    pub fn new(gpu: &Gpu, programme: &Programme) -> Self {
        let mut set = Self::default();
        if let Some(water) = &programme.water {
            let cells = gpu.quality.pick(48, 96, 128);
            let seabed = gpu.upload(&Mesh::grid(cells, cells));
            let specks = gpu.upload(&Mesh::ribbons(gpu.quality.pick(500, 900, 1400), 1));
            set.sea = Some(Sea { seabed, specks });
            for (index, scenery) in programme.scenery.iter().enumerate() {
                // The set is the same whatever the seed of the story.
                let mut dice = Dice::new(0, "scenery", &index.to_string());
                set.patches.extend(patch(gpu, scenery, water.depth, &mut dice));
                let pieces = scenery.file.iter().flat_map(|file| {
                    landscape::scatter(scenery, index, &[]).into_iter().map(move |it| (file, it))
                });
                set.models.extend(pieces.map(|(file, it)| {
                    (
                        file.clone(),
                        (vec3(it.at.x, -water.depth - 0.1, it.at.y), it.heading, it.size),
                    )
                }));
            }
        } else {
            set.floors = Some(gpu.upload(&shapes::floors(&programme.areas)));
            let signs = programme.areas.iter().map(|area| (area.name.clone(), shapes::foot(area)));
            set.signs = signs.collect();
        }
        set
    }

    /// Adds all that is opaque, the farthest last.
    pub fn add_solids<'a>(&'a self, gpu: &'a Gpu, batches: &mut Batches<'a>, scene: &Scene) {
        for Patch { technique, mesh, fixtures } in &self.patches {
            let seen = fixtures.iter().filter(|each| scene.sees(each.centre, each.radius));
            batches.add(*technique, mesh, seen.map(|each| each.instance));
        }
        if let Some(floors) = &self.floors {
            let unmoved = posed(&Look::default(), &Pose::default(), Posture::default());
            batches.add(Technique::PLAIN, floors, [unmoved]);
        }
        if let Some(sea) = &self.sea {
            batches.add_alone(Technique::SEABED, &sea.seabed);
            batches.add_alone(Technique::SURFACE, &gpu.square);
        }
        batches.add_alone(Technique::DISTANCE, &gpu.square);
    }

    /// Adds the specks that drift in the water.
    pub fn add_specks<'a>(&'a self, batches: &mut Batches<'a>) {
        if let Some(sea) = &self.sea {
            batches.add_alone(Technique::SPECKS, &sea.specks);
        }
    }

    /// The name of each floor, and its middle.
    pub fn labels(&self) -> impl Iterator<Item = (&str, Vec3)> {
        self.signs.iter().map(|(name, point)| (&**name, *point))
    }
}

/// Scatters scenery over a seabed at this depth.
fn patch(gpu: &Gpu, scenery: &Scenery, depth: f32, dice: &mut Dice) -> Option<Patch> {
    let count = scenery.count.min(MOST);
    let (technique, mesh, fixtures) = match scenery.kind {
        SceneryKind::Seagrass => {
            let (blades, joints) = gpu.quality.pick((5, 4), (8, 6), (11, 8));
            let tufts = (0..count).map(|_| tuft(scenery, depth, dice));
            (Technique::GRASS, Mesh::ribbons(blades, joints), tufts.collect())
        }
        SceneryKind::Stones => {
            let stones = (0..count).map(|_| stone(scenery, depth, dice));
            (Technique::STONE, shapes::ball(gpu.quality.pick(6, 12, 16)), stones.collect())
        }
        SceneryKind::School => {
            (Technique::SCHOOL, Mesh::ribbons(count * 2, 4), vec![school(scenery, dice)])
        }
        SceneryKind::Trees | SceneryKind::Grass | SceneryKind::Hills | SceneryKind::Model => {
            return None;
        }
    };
    Some(Patch { technique, mesh: gpu.upload(&mesh), fixtures })
}

/// A place on the seabed within a patch, and the share of the way to the patch's edge.
fn scatter(scenery: &Scenery, depth: f32, dice: &mut Dice) -> (Vec3, f32) {
    let (out, angle) = (dice.between(0.0, 1.0).powf(0.6), dice.between(0.0, TAU));
    // A lobed outline looks grown, where a disc would look planted.
    let lobes = 0.85 + 0.15 * (angle * 3.0 + scenery.at.x).sin();
    let off = Vec2::from_angle(angle) * out * lobes * scenery.spread;
    (vec3(scenery.at.x + off.x, -depth, scenery.at.z + off.y), out)
}

/// A tuft of seagrass, as `Clump` in `scenery.wgsl`.
fn tuft(scenery: &Scenery, depth: f32, dice: &mut Dice) -> Fixture {
    let (root, out) = scatter(scenery, depth, dice);
    let height = scenery.size * dice.between(0.75, 1.25) * (1.1 - 0.55 * out * out);
    let colour = rgb(scenery.colour) * vec3(dice.between(0.8, 1.3), dice.between(0.9, 1.15), 1.0);
    let instance = instance([root.extend(height), colour.extend(seed(dice))]);
    Fixture { centre: root + Vec3::Y * height / 2.0, radius: height + 0.5, instance }
}

/// A stone, as `Figure` in `figure.wgsl`. Its y is from the sand, wherever the dunes put that.
fn stone(scenery: &Scenery, depth: f32, dice: &mut Dice) -> Fixture {
    let (centre, _) = scatter(scenery, depth, dice);
    let length = scenery.size * (0.5 + 1.3 * dice.between(0.0, 1.0).powi(2));
    let colour = rgb(scenery.colour) * dice.between(0.85, 1.2);
    let instance = instance([
        centre.with_y(length * 0.08).extend(length),
        Vec4::W,
        Vec4::ZERO,
        Vec4::ZERO,
        Vec4::ZERO,
        colour.extend(dice.between(0.6, 1.0)),
        colour.extend(seed(dice)),
    ]);
    Fixture { centre, radius: length + 0.5, instance }
}

/// A whole school, as `Clump` in `scenery.wgsl`.
fn school(scenery: &Scenery, dice: &mut Dice) -> Fixture {
    // The seed is also an angle, so it is kept small enough to add to one without loss.
    let colour = rgb(scenery.colour).extend(seed(dice) % 64.0);
    let instance = instance([scenery.at.extend(scenery.size), colour, Vec4::X * scenery.spread]);
    Fixture { centre: scenery.at, radius: scenery.spread * 1.3 + 3.0, instance }
}

/// A whole number for a shader's dice.
fn seed(dice: &mut Dice) -> f32 {
    dice.between(0.0, 65_536.0).floor()
}
