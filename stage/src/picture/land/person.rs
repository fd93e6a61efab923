//! The mesh of a person 1.72 m tall, standing with the arms down. `person.wgsl` moves its joints.

use glam::{Vec2, Vec3, Vec4, vec3, vec4};

use super::mesh_builder::{MeshBuilder, Paint, ROUNDED, Ring, SQUARE, on_ring, polygon};
use crate::picture::mesh::Mesh;

/// How finely a person is made, for how large they are in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    /// With a face, hands and shoes.
    Near,
    /// With every joint.
    Middle,
    /// A head, a trunk and two legs.
    Far,
}

/// How the hair is worn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hair {
    Short,
    Long,
    Bun,
    Bearded,
}

/// All that makes one person's mesh differ from another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Build {
    /// How finely it is made.
    pub detail: Detail,
    /// How the hair is worn.
    pub hair: Hair,
    /// Whether there is a skirt.
    pub has_skirt: bool,
}

/// What a corner moves with. `person.wgsl` has the same numbers.
#[derive(Clone, Copy)]
enum Part {
    Trunk,
    Leg,
    Skirt,
    Arm,
    Head,
    Eye,
    Brow,
    Mouth,
}

/// Which of a person's colours a corner takes. `person.wgsl` has the same numbers.
#[derive(Clone, Copy)]
enum Cloth {
    Shirt,
    Legs,
    Skin,
    Hair,
    Forearm,
    Shin,
    Dark,
}

/// A person.
pub(super) fn person(build: Build) -> Mesh {
    let mut builder = MeshBuilder::new(build.detail == Detail::Near);
    match build.detail {
        Detail::Near => near(&mut builder, build),
        Detail::Middle => middle(&mut builder, build),
        Detail::Far => far(&mut builder),
    }
    builder.mesh
}

fn near(builder: &mut MeshBuilder, build: Build) {
    for side in [-1.0, 1.0] {
        leg(builder, side, build);
        arm(builder, side);
    }
    trunk(builder, build);
    head(builder, build);
}

fn leg(builder: &mut MeshBuilder, side: f32, build: Build) {
    let (leg, round) = ((Part::Leg, side), &polygon(6));
    let knee = [0.47, 0.068, 0.072, 0.005];
    let shoe =
        [[0.0, 0.052, 0.12, 0.045], [0.045, 0.05, 0.115, 0.042], [0.095, 0.04, 0.048, -0.005]];
    limb(builder, leg, Cloth::Dark, &ROUNDED, &shoe);
    let shin = [[0.07, 0.047, 0.052, -0.005], [0.36, 0.066, 0.072, -0.008], knee];
    limb(builder, leg, Cloth::Shin, round, &shin);
    let thigh = if build.has_skirt { [0.62, 0.07, 0.075, 0.0] } else { [0.9, 0.088, 0.105, 0.0] };
    let cloth = if build.has_skirt { Cloth::Shin } else { Cloth::Legs };
    limb(builder, leg, cloth, round, &[knee, [0.55, 0.074, 0.08, 0.005], thigh]);
}

fn arm(builder: &mut MeshBuilder, side: f32) {
    let (arm, round) = ((Part::Arm, side), &polygon(6));
    let wrist = [0.86, 0.033, 0.036, 0.0];
    let sleeve = [1.17, 0.05, 0.056, 0.0];
    let hand =
        [[0.745, 0.0, 0.0, 0.0], [0.76, 0.022, 0.034, 0.0], [0.82, 0.032, 0.048, 0.0], wrist];
    limb(builder, arm, Cloth::Skin, round, &hand);
    let forearm = [wrist, [1.04, 0.046, 0.05, 0.0], [1.1, 0.046, 0.05, 0.0], sleeve];
    limb(builder, arm, Cloth::Forearm, round, &forearm);
    let upper_arm = [sleeve, [1.36, 0.06, 0.068, 0.0], [1.415, 0.03, 0.04, 0.0]];
    limb(builder, arm, Cloth::Shirt, round, &upper_arm);
}

fn trunk(builder: &mut MeshBuilder, build: Build) {
    let (trunk, round) = ((Part::Trunk, 0.0), &polygon(6));
    let waist = [0.97, 0.16, 0.105, 0.0];
    if build.has_skirt {
        let skirt =
            [[0.53, 0.215, 0.14, 0.0], [0.76, 0.195, 0.13, 0.0], [0.87, 0.18, 0.122, 0.0], waist];
        limb(builder, (Part::Skirt, 0.0), Cloth::Legs, &ROUNDED, &skirt);
    } else {
        let hips = [[0.79, 0.1, 0.06, 0.0], [0.85, 0.172, 0.108, -0.005], waist];
        limb(builder, trunk, Cloth::Legs, &ROUNDED, &hips);
    }
    let chest = [
        [0.95, 0.17, 0.114, 0.0],
        [1.08, 0.158, 0.108, 0.0],
        [1.26, 0.18, 0.122, 0.008],
        [1.39, 0.19, 0.095, 0.0],
        [1.44, 0.08, 0.06, 0.0],
    ];
    limb(builder, trunk, Cloth::Shirt, &ROUNDED, &chest);
    let neck = [[1.42, 0.052, 0.052, 0.0], [1.5, 0.048, 0.048, 0.0]];
    limb(builder, trunk, Cloth::Skin, round, &neck);
}

fn head(builder: &mut MeshBuilder, build: Build) {
    let skull = [
        [1.455, 0.0, 0.0, 0.03],
        [1.46, 0.055, 0.06, 0.03],
        [1.505, 0.09, 0.1, 0.01],
        [1.57, 0.1, 0.11, 0.0],
        [1.67, 0.098, 0.11, 0.0],
    ];
    limb(builder, (Part::Head, 0.0), Cloth::Skin, &ROUNDED, &skull);
    hair(builder, build.hair);
    face(builder);
}

fn hair(builder: &mut MeshBuilder, style: Hair) {
    let head = (Part::Head, 0.0);
    let mut rings = match style {
        Hair::Long => {
            vec![[1.34, 0.09, 0.02, -0.125], [1.46, 0.122, 0.065, -0.07], [1.6, 0.12, 0.09, -0.042]]
        }
        _ => vec![[1.52, 0.08, 0.04, -0.07], [1.6, 0.11, 0.08, -0.045]],
    };
    rings.extend([
        [1.65, 0.112, 0.11, -0.016],
        [1.662, 0.112, 0.125, -0.002],
        [1.71, 0.095, 0.108, -0.004],
        [1.738, 0.05, 0.06, -0.01],
    ]);
    limb(builder, head, Cloth::Hair, &ROUNDED, &rings);
    let tuft: &[Ring] = match style {
        Hair::Bun => &[
            [1.63, 0.02, 0.02, -0.14],
            [1.67, 0.055, 0.055, -0.145],
            [1.72, 0.055, 0.055, -0.14],
            [1.75, 0.02, 0.02, -0.13],
        ],
        Hair::Bearded => &[
            [1.425, 0.0, 0.0, 0.07],
            [1.435, 0.05, 0.045, 0.06],
            [1.495, 0.096, 0.085, 0.03],
            [1.55, 0.104, 0.04, 0.0],
        ],
        Hair::Short | Hair::Long => return,
    };
    limb(builder, head, Cloth::Hair, &ROUNDED, tuft);
}

fn face(builder: &mut MeshBuilder) {
    for side in [-1.0, 1.0] {
        let across = |half: f32| [side * 0.04 - half, side * 0.04 + half];
        builder.panel(paint((Part::Eye, side), Cloth::Dark), across(0.011), [1.585, 1.615], 0.113);
        builder.panel(paint((Part::Brow, side), Cloth::Hair), across(0.02), [1.628, 1.637], 0.114);
    }
    for across in [[-0.036, -0.014], [-0.014, 0.014], [0.014, 0.036]] {
        builder.panel(paint((Part::Mouth, 0.0), Cloth::Dark), across, [1.52, 1.53], 0.114);
    }
    let skin = paint((Part::Head, 0.0), Cloth::Skin);
    let nose = [[1.555, 0.014, 0.02, 0.11], [1.595, 0.006, 0.002, 0.11]];
    builder.loft(skin, Vec2::ZERO, &SQUARE, &nose);
}

fn middle(builder: &mut MeshBuilder, build: Build) {
    let (thin, head) = (&polygon(3), (Part::Head, 0.0));
    for side in [-1.0, 1.0] {
        let leg = [
            (Cloth::Shin, [0.0, 0.065, 0.1, 0.02]),
            (Cloth::Shin, [0.47, 0.085, 0.095, 0.0]),
            (Cloth::Legs, [0.92, 0.105, 0.15, 0.02]),
        ];
        skin(builder, (Part::Leg, side), thin, &leg);
        let arm = [
            (Cloth::Skin, [0.77, 0.04, 0.05, 0.0]),
            (Cloth::Shirt, [1.1, 0.06, 0.07, 0.0]),
            (Cloth::Shirt, [1.41, 0.07, 0.09, 0.0]),
        ];
        skin(builder, (Part::Arm, side), thin, &arm);
    }
    if build.has_skirt {
        let skirt = [[0.53, 0.2, 0.13, 0.0], [0.93, 0.15, 0.1, 0.0]];
        limb(builder, (Part::Skirt, 0.0), Cloth::Legs, &SQUARE, &skirt);
    }
    let trunk = [[0.88, 0.155, 0.1, 0.0], [1.2, 0.165, 0.11, 0.0], [1.43, 0.18, 0.08, 0.0]];
    limb(builder, (Part::Trunk, 0.0), Cloth::Shirt, &SQUARE, &trunk);
    limb(builder, head, Cloth::Skin, &SQUARE, &[[1.43, 0.07, 0.075, 0.02], [1.66, 0.1, 0.11, 0.0]]);
    let nape = if build.hair == Hair::Long { 1.36 } else { 1.52 };
    let cap = [[nape, 0.1, 0.03, -0.09], [1.665, 0.11, 0.122, -0.005], [1.735, 0.07, 0.08, -0.01]];
    limb(builder, head, Cloth::Hair, &SQUARE, &cap);
}

fn far(builder: &mut MeshBuilder) {
    for side in [-1.0, 1.0] {
        let leg = [
            (Cloth::Shin, [0.0, 0.0, 0.0, 0.0]),
            (Cloth::Legs, [0.55, 0.13, 0.14, 0.0]),
            (Cloth::Legs, [0.95, 0.0, 0.0, 0.0]),
        ];
        skin(builder, (Part::Leg, side), &polygon(3), &leg);
    }
    let trunk = [[0.8, 0.2, 0.11, 0.0], [1.43, 0.24, 0.11, 0.0]];
    limb(builder, (Part::Trunk, 0.0), Cloth::Shirt, &SQUARE, &trunk);
    let head = [
        (Cloth::Skin, [1.4, 0.0, 0.0, 0.0]),
        (Cloth::Skin, [1.6, 0.12, 0.12, 0.0]),
        (Cloth::Hair, [1.75, 0.0, 0.0, 0.0]),
    ];
    skin(builder, (Part::Head, 0.0), &SQUARE, &head);
}

/// What tells the shader a corner's part, its side (1 is the left) and its colour.
fn paint((part, side): (Part, f32), cloth: Cloth) -> Paint {
    Paint {
        colour: Vec4::ONE,
        spot: vec4(f32::from(part as u8), side, f32::from(cloth as u8), 0.0),
    }
}

/// Adds a smooth part in one colour.
fn limb(
    builder: &mut MeshBuilder,
    part: (Part, f32),
    cloth: Cloth,
    outline: &[Vec2],
    rings: &[Ring],
) {
    skin(builder, part, outline, &Vec::from_iter(rings.iter().map(|&ring| (cloth, ring))));
}

/// Adds a smooth part through rings, from the lowest up. Its faces share their corners, which is
/// what makes a crowd affordable. An arm or a leg is built about x = 0, and the shader moves it out.
fn skin(builder: &mut MeshBuilder, part: (Part, f32), outline: &[Vec2], rings: &[(Cloth, Ring)]) {
    let Mesh { vertices, indices, .. } = &mut builder.mesh;
    let (first, sides) = (vertices.len(), outline.len());
    for (row, &(cloth, ring)) in rings.iter().enumerate() {
        let below = rings[row.saturating_sub(1)].1;
        let above = rings[(row + 1).min(rings.len() - 1)].1;
        // The top leans to the sky, since that is the side from which it is mostly seen.
        let crown = if row + 1 == rings.len() && ring[0] > 1.3 { Vec3::Y } else { Vec3::ZERO };
        vertices.extend(outline.iter().map(|&corner| {
            let up = on_ring(above, corner) - on_ring(below, corner);
            let normal = vec3(corner.y, 0.0, -corner.x).cross(up).normalize_or_zero() + crown;
            paint(part, cloth).at(on_ring(ring, corner), normal.normalize_or(Vec3::Y))
        }));
    }
    let index = |row: usize, side: usize| (first + row * sides + side % sides) as u32;
    let mut triangles = Vec::new();
    for (row, side) in (1..rings.len()).flat_map(|row| (0..sides).map(move |side| (row, side))) {
        triangles.push([index(row - 1, side), index(row - 1, side + 1), index(row, side + 1)]);
        triangles.push([index(row - 1, side), index(row, side + 1), index(row, side)]);
    }
    let top = rings.len() - 1;
    triangles
        .extend((2..sides).map(|side| [index(top, 0), index(top, side - 1), index(top, side)]));
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
        a != b && b != c && c != a
    };
    indices.extend(triangles.into_iter().filter(has_area).flatten());
}
