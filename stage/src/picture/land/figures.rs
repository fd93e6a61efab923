//! Puts the people, the cars and the furniture in the picture, and finds them there.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3, vec4};
use pathema_catalog::Shape;
use pathema_catalog::joints::person::{LIE, SIT};
use pathema_protocol::{Look, Name};

use super::draw_list::{Decal, DrawList, Placement};
use super::mesh_cache::Item;
use super::name_hash::NameHash;
use super::outfit::Outfit;
use super::person::person;
use super::props;
use crate::picture::batch::rgb;
use crate::picture::scene::Scene;
use crate::view::{Figure, View};

/// The pixels to a metre from which a piece has its small parts.
const NEAR: f32 = 20.0;
/// How many pixels a click may miss by.
const REACH: f32 = 10.0;

/// Whether a look is drawn here, and not by the [`Cast`](crate::picture::cast::Cast).
pub(in crate::picture) fn draws(look: &Look) -> bool {
    use Shape::{Bird, Dolphin, Fish, Frond, Model, Plane, Quadruped, Ring, Rock, Wing};
    !matches!(
        Shape::of(look),
        Bird | Quadruped | Dolphin | Fish | Plane | Wing | Rock | Model | Frond | Ring
    )
}

/// Adds the figures that can be seen.
pub(super) fn add(list: &mut DrawList<'_>, view: &View) {
    for figure in &view.figures {
        let look = &figure.role.look;
        // There is room in this for its chairs, or for its arms.
        let radius = 0.7 * look.width.max(look.length).max(look.height) + 0.7;
        if !list.sees(figure.pose.position, radius)
            || view.is_away(figure)
            || figure.pose.position.y >= list.scene.ceiling
        {
            continue;
        }
        if is_person(figure) {
            add_person(list, figure);
        } else if draws(look) {
            add_piece(list, figure);
        } else if figure.pose.position.y >= 0.0 {
            let is_aloft = figure.role.has_way(pathema_protocol::Way::Flying);
            let under = if is_aloft || Shape::of(look) == Shape::Rock {
                figure.pose.position.with_y(0.0)
            } else {
                foot(figure)
            };
            let size = vec2(look.width, pathema_catalog::rig::depth(look));
            let (thin, darkness) =
                (size.min_element(), 0.4 / (1.0 + 0.4 * (foot(figure).y - under.y)));
            list.shade(
                Decal::shadow(
                    under,
                    figure.pose.heading,
                    (size - thin) * 0.3,
                    0.7 * thin + 0.08,
                    darkness,
                ),
                0.1,
            );
        }
    }
    let followed = view.followed.and_then(|position| view.figures.get(position));
    if let Some(figure) = followed.filter(|figure| !view.is_away(figure)) {
        let radius = 0.3 + 0.6 * figure.role.look.length.max(0.5);
        let pool = Decal::pool(foot(figure), radius, vec4(1.0, 0.85, 0.3, 1.0));
        list.decal(Decal { is_ring: true, ..pool });
    }
}

fn add_person(list: &mut DrawList<'_>, figure: &Figure) {
    let (pose, feet) = (&figure.pose, foot(figure));
    let outfit = Outfit::of(&pose.who, &figure.role.look);
    let build =
        outfit.build(list.scene.scale(pose.position) * list.gpu.quality.pick(1.0, 2.0, 3.0));
    let copy = outfit.posed(pose, feet - list.scene.origin);
    list.meshes.put(list.gpu, Item::Person(build), copy, || person(build));
    let darkness = 0.42 * (1.0 - pose.posture[LIE]);
    let shadow = Decal::shadow(feet, pose.heading, vec2(0.05, 0.0), 0.24 * outfit.height, darkness);
    list.shade(shadow, 0.12);
}

fn add_piece(list: &mut DrawList<'_>, figure: &Figure) {
    let look = &figure.role.look;
    let (pose, shape) = (&figure.pose, Shape::of(look));
    let at = foot(figure);
    let size = props::size(look);
    let seats = figure.role.seats.unwrap_or(0);
    let scale = list.scene.scale(pose.position) * list.gpu.quality.pick(1.0, 2.0, 3.0);
    if scale * size.max_element() < 1.0 {
        return;
    }
    let is_near = scale > if shape == Shape::Tree { NEAR / 4.0 } else { NEAR };
    let mut hash = NameHash::of(&pose.who);
    let is_given = look.colour != Look::COLOUR;
    let colour = rgb(if is_given { look.colour } else { hash.pick(props::colours(shape)) });
    if shape == Shape::Mark {
        let strength = if is_given { 0.9 } else { 0.2 };
        let fade = size.xz().min_element().max(0.3);
        let half = (size.xz() - fade).max(Vec2::ZERO);
        let pool = Decal::pool(at, fade, colour.extend(1.0) * strength);
        return list.decal(Decal { half, heading: pose.heading, ..pool });
    }
    let heading = pose.heading + if shape == Shape::Tree { hash.between(0.0, 6.0) } else { 0.0 };
    let is_indoors = !matches!(shape, Shape::Tree | Shape::Car | Shape::Lamp);
    let item = Item::Piece(shape as u8, size.to_array().map(f32::to_bits), seats, is_near);
    let placement = Placement { at, heading, colour, scale: 1.0, is_indoors, is_awake: true };
    list.stand(item, placement, || props::piece(look, seats, is_near));
    match shape {
        Shape::Exit | Shape::Glass | Shape::Plate | Shape::Newspaper => {}
        Shape::Tree => list.shade_tree(at, size.y),
        Shape::Lamp => list.shine(at, size.y),
        _ => list
            .shade(Decal::shadow(at, heading, size.xz() * 0.8, 0.5, 0.4), 0.15 * size.y.min(2.0)),
    }
}

/// A character with no look is drawn as a person too.
fn is_person(figure: &Figure) -> bool {
    let shape = Shape::of(&figure.role.look);
    shape == Shape::Person || (shape == Shape::Token && figure.character)
}

/// The middle of a figure's base.
fn foot(figure: &Figure) -> Vec3 {
    let position = figure.pose.position;
    position.with_y((position.y - figure.role.look.height / 2.0).max(0.0))
}

/// The point just over a figure's head.
pub(in crate::picture) fn crown(figure: &Figure) -> Vec3 {
    let (look, posture) = (&figure.role.look, figure.pose.posture);
    let height = match Shape::of(look) {
        Shape::Token if figure.character => 1.72,
        _ if !draws(look) => look.height,
        _ => props::size(look).y,
    };
    let lowered = (0.2 * posture[SIT]).max(0.3 * posture[LIE]);
    let (across, along) = figure.pose.heading.sin_cos();
    let pillow = vec3(across, 0.0, along) * (-0.45 * height * posture[LIE]);
    foot(figure) + pillow + Vec3::Y * (height * (1.0 - lowered) + 0.15)
}

/// The character at a pixel, or all but at it. Of two that are both there, it is the one in front.
pub(in crate::picture) fn under(view: &View, scene: &Scene, pixel: Vec2) -> Option<Name> {
    let seen =
        view.characters().filter(|it| scene.sees(it.pose.position, 1.0) && !view.is_away(it));
    let misses = seen.map(|figure| {
        let (look, at) = (&figure.role.look, figure.pose.position);
        let low = scene.pixel(foot(figure));
        let high = scene.pixel(crown(figure));
        let share = (pixel - low).dot(high - low) / low.distance_squared(high).max(1e-3);
        let upright = is_person(figure) && figure.pose.posture[LIE] < 0.5;
        let radius = if upright { 0.25 } else { 0.4 * look.length.max(look.height) };
        let miss =
            pixel.distance(low.lerp(high, share.clamp(0.1, 0.85))) - radius * scene.scale(at);
        (miss.max(0.0), scene.distance(at), &figure.pose.who)
    });
    let hits = misses.filter(|hit| hit.0 < REACH);
    hits.min_by(|one, other| one.0.total_cmp(&other.0).then(one.1.total_cmp(&other.1)))
        .map(|hit| hit.2.clone())
}
