//! The story's words: captions at the head of the picture, bubbles, and name tags.

use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};
use pathema_catalog::Shape;

use super::room::Rectangle;
use super::{BRIGHT, PLATE, Pen};
use crate::picture::batch::instance;
use crate::picture::scene::Scene;
use crate::view::{Figure, View};

/// The most bubbles in one picture. No one could read more.
const MOST_BUBBLES: usize = 6;

/// The most name tags. More would hide the crowd that they name.
const MOST_TAGS: usize = 48;

/// The most tags that bubbles give way to.
const SMALL_CAST: usize = 12;

/// The metres from the middle of the picture within which someone who is out of it is still heard.
const EARSHOT: f32 = 8.0;

const PAPER: Vec4 = vec4(0.99, 0.97, 0.92, 1.0);
const INK: Vec3 = vec3(0.07, 0.07, 0.1);
const NAME_INK: Vec3 = vec3(0.55, 0.2, 0.08);

/// Writes the captions one under another, clear of the buttons.
pub(super) fn captions(pen: &mut Pen<'_>, view: &View) {
    let (picture, margin) = (pen.room.size, vec2(0.6, 0.2) * pen.em);
    for caption in &view.captions {
        let block = pen.text_layer.shape(caption, 1.7 * pen.em, 0.8 * picture.x, 4);
        let size = block.size + 2.0 * margin;
        let wanted = Rectangle { corner: vec2((picture.x - size.x) / 2.0, 0.7 * pen.em), size };
        if let Some(place) = pen.room.take(wanted, 3.0 * picture.y) {
            pen.plate(place.corner, size, PLATE);
            pen.text_layer.put(&block, place.corner + margin, BRIGHT);
        }
    }
}

/// Draws the bubbles and the name tags. `top` gives the point over a figure.
pub(super) fn speech<'a>(
    pen: &mut Pen<'_>,
    view: &'a View,
    scene: &Scene,
    top: fn(&Figure) -> Vec3,
    signs: impl Iterator<Item = (&'a str, Vec3)>,
) {
    // In a small cast the bubbles keep clear of the tags, and so of the faces. In a crowd they come first.
    let names = names(view, scene, top, signs);
    let (before, after) = names.split_at(if names.len() <= SMALL_CAST { names.len() } else { 0 });
    tags(pen, scene, before);
    bubbles(pen, view, scene, top);
    tags(pen, scene, after);
}

/// Draws a bubble for each of the nearest speakers.
fn bubbles(pen: &mut Pen<'_>, view: &View, scene: &Scene, top: fn(&Figure) -> Vec3) {
    let heard = view.lines.iter().filter_map(|line| {
        let figure = view.characters().find(|it| it.pose.who == line.speech.who)?;
        let (at, away) = (top(figure), figure.pose.position.distance(view.lens.target));
        let head = scene.sees(at, 0.0).then(|| scene.pixel(at));
        let is_heard = (head.is_some() || away < EARSHOT) && !view.is_away(figure);
        is_heard.then_some((away, line, head))
    });
    let mut heard = Vec::from_iter(heard.enumerate());
    heard.sort_by(|one, other| one.1.0.total_cmp(&other.1.0));
    heard.truncate(MOST_BUBBLES);
    // The oldest is placed first, so that no bubble moves when another appears.
    heard.sort_by_key(|it| it.0);
    let (em, picture) = (pen.em, pen.room.size);
    let faces = heard.iter().filter_map(|it| it.1.2);
    pen.room.taken.extend(
        faces
            .map(|head| Rectangle { corner: head - vec2(em, 0.4 * em), size: vec2(2.0, 3.0) * em }),
    );
    for (_, (_, line, head)) in heard {
        let (speech, margin) = (&line.speech, vec2(0.6, 0.35) * em);
        let widest = if speech.text.len() > 200 { 30.0 } else { 19.0 };
        let room = (widest * em).min(picture.x - 3.0 * em);
        let name = pen.text_layer.shape(&speech.called, 1.05 * em, room, 1);
        let words = pen.text_layer.shape(&speech.text, 1.35 * em, room, 16);
        let size = vec2(name.size.x.max(words.size.x), name.size.y + words.size.y) + 2.0 * margin;
        let foot = head.map_or(vec2(picture.x / 2.0, 0.0), |head| head - Vec2::Y * 1.1 * em);
        let wanted = Rectangle { corner: foot - size * vec2(0.5, 1.0), size };
        let Some(place) = pen.room.take(wanted, 2.0 * picture.x) else { continue };
        if let Some(head) = head {
            let root = head.max(place.corner + 0.9 * em).min(place.end() - 0.9 * em);
            pen.tails.push(instance([Vec4::from((root, head)), PAPER, Vec4::X * 0.7 * em]));
        }
        pen.plate(place.corner - 1.0, size + 2.0, PLATE * 0.5);
        pen.plate(place.corner, size, PAPER);
        pen.text_layer.put(&name, place.corner + margin, NAME_INK);
        pen.text_layer.put(&words, place.corner + margin + Vec2::Y * name.size.y, INK);
    }
}

/// The names of the tokens, of whoever is `called` something, and of the `signs`, nearest first.
fn names<'a>(
    view: &'a View,
    scene: &Scene,
    top: fn(&Figure) -> Vec3,
    signs: impl Iterator<Item = (&'a str, Vec3)>,
) -> Vec<(&'a str, Vec3)> {
    let names = view.figures.iter().filter_map(|figure| {
        let (who, called) = (&figure.pose.who, figure.role.name_in(&view.locale));
        let is_tagged =
            Shape::of(&figure.role.look) == Shape::Token || (figure.character && called.is_some());
        let is_shown = is_tagged
            && !view.lines.iter().any(|line| line.speech.who == *who)
            && !view.is_away(figure);
        is_shown.then(|| (called.unwrap_or(who), top(figure)))
    });
    let mut seen = Vec::from_iter(names.chain(signs).filter(|it| scene.sees(it.1, 0.0)));
    seen.sort_by(|one, other| scene.distance(one.1).total_cmp(&scene.distance(other.1)));
    seen.truncate(MOST_TAGS);
    seen
}

fn tags(pen: &mut Pen<'_>, scene: &Scene, names: &[(&str, Vec3)]) {
    let (em, margin) = (pen.em, vec2(0.3, 0.0) * pen.em);
    for &(name, point) in names {
        let block = pen.text_layer.shape(name, 1.1 * em, 14.0 * em, 1);
        let size = block.size + 2.0 * margin;
        let corner = scene.pixel(point) - size * vec2(0.5, 1.15);
        if let Some(place) = pen.room.take(Rectangle { corner, size }, 2.5 * em) {
            pen.plate(place.corner, size, PLATE * 0.8);
            pen.text_layer.put(&block, place.corner + margin, BRIGHT);
        }
    }
}
