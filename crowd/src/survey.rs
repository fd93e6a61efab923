//! From floors and barriers to the polygons in which a walker's centre can be.
//!
//! The work is in whole millimetres, so that it is exact however the shapes touch.

use glam::{DVec2, IVec2, Vec2};
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::i_overlay::i_shape::int::shape::{IntContour, IntShapes};

use crate::solid::Solid;
use crate::{LIMIT, RADIUS};

/// How far paths keep from solids. It is more than a walker needs, so that rounding never makes a
/// path that cannot be walked.
const CLEARANCE: f64 = RADIUS as f64 + 0.005;
/// Floors are joined across gaps of up to twice this many millimetres, which rounding leaves.
const SEAM: i32 = 5;

/// A point in whole millimetres.
pub(crate) fn millimetres(point: Vec2) -> IVec2 {
    round(point.as_dvec2())
}

/// A point in metres again.
pub(crate) fn metres(point: IVec2) -> Vec2 {
    (point.as_dvec2() * 0.001).as_vec2()
}

fn round(point: DVec2) -> IVec2 {
    let limit = DVec2::splat(f64::from(LIMIT) + 10.0);
    let scaled = point.max(-limit).min(limit) * 1000.0;
    (scaled + DVec2::splat(0.5).copysign(scaled)).as_ivec2()
}

fn int_point(point: IVec2) -> IntPoint<i32> {
    IntPoint::new(point.x, point.y)
}

/// The union of some rectangles.
pub(crate) fn unite(floors: &[[Vec2; 2]]) -> IntShapes<i32> {
    let mut overlay = Overlay::<i32>::new(floors.len() * 4);
    for &[least, most] in floors {
        let (a, c) = (millimetres(least) - SEAM, millimetres(most) + SEAM);
        let corners = [a, IVec2::new(c.x, a.y), c, IVec2::new(a.x, c.y)];
        overlay.add_contour(&corners.map(int_point), ShapeType::Subject);
    }
    overlay.overlay(OverlayRule::Subject, FillRule::NonZero)
}

/// The edges of united floors, as solids with no thickness.
pub(crate) fn floor_edges(floor: &IntShapes<i32>) -> Vec<Solid> {
    let mut floor_edges = Vec::new();
    for contour in floor.iter().flatten() {
        let at = |index: usize| {
            let point = contour[index % contour.len()];
            IVec2::new(point.x, point.y)
        };
        // Every corner is square, and the floor is on the left.
        let corner = |index: usize| {
            let before = at(index);
            let here = at(index + 1);
            let after = at(index + 2);
            metres(here + ((here - before).signum() + (after - here).signum()).perp() * SEAM)
        };
        floor_edges.extend((0..contour.len()).map(|index| {
            let (from, to) = (corner(index), corner(index + 1));
            Solid([from, to, to, from])
        }));
    }
    floor_edges
}

/// What is left of a floor when every solid has grown by a walker's radius: one polygon, with its
/// holes, for each piece that cannot be left.
pub(crate) fn free_space(floor: &IntShapes<i32>, solids: &[Solid]) -> IntShapes<i32> {
    // Triangulation needs a vertex wherever two outlines touch.
    let options = IntOverlayOptions::keep_output_points();
    let mut overlay = Overlay::<i32>::new_custom(solids.len() * 12, options, Default::default());
    for contour in floor.iter().flatten() {
        overlay.add_contour(contour, ShapeType::Subject);
    }
    for solid in solids {
        overlay.add_contour(&grown(solid), ShapeType::Clip);
    }
    overlay.overlay(OverlayRule::Difference, FillRule::Positive)
}

/// A solid's outline at [`CLEARANCE`], with bevels in place of arcs.
fn grown(solid: &Solid) -> IntContour<i32> {
    let mut corners = solid.0.map(|corner| corner.as_dvec2()).to_vec();
    corners.dedup_by(|a, b| a.distance_squared(*b) < 1e-6);
    if corners[0].distance_squared(corners[corners.len() - 1]) < 1e-6 {
        corners.truncate((corners.len() - 1).max(1));
    }
    if let [only] = corners[..] {
        corners.push(only + DVec2::X * 0.001);
    }
    let at = |index: usize| corners[index % corners.len()];
    let mut outline = Vec::with_capacity(12);
    for index in 0..corners.len() {
        let before = at(index);
        let here = at(index + 1);
        let after = at(index + 2);
        let outward = |along: DVec2| -along.normalize_or(DVec2::X).perp();
        bevel(here, outward(here - before), outward(after - here), &mut outline);
    }
    outline
}

/// Goes anticlockwise round a corner from one normal to another, in turns of about 45°.
fn bevel(corner: DVec2, from: DVec2, to: DVec2, outline: &mut IntContour<i32>) {
    if from.dot(to) > 0.65 {
        let mitre = (from + to) / (1.0 + from.dot(to));
        outline.push(int_point(round(corner + mitre * CLEARANCE)));
    } else {
        // Opposite normals have no sum to speak of.
        let between = if from.dot(to) < -0.9 { (from - to).perp() } else { from + to }.normalize();
        bevel(corner, from, between, outline);
        bevel(corner, between, to, outline);
    }
}
