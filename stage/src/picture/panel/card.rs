//! The card that tells how the one who is followed is doing.

use glam::{Vec2, Vec3, vec2, vec3};
use pathema_protocol::Status;

use super::{BRIGHT, DIM, GOLD, MOST_NEEDS, NEEDS, PLATE, Pen};
use crate::view::{Figure, View};

/// The card's width, that of its margin and that of its headings, in ems.
const WIDTH: f32 = 15.0;
const MARGIN: f32 = 0.8;
const HEADINGS: f32 = 4.8;
/// From one line to the next, in ems.
const LINE: f32 = 1.3;

/// What a line of the card shows beside its heading.
enum Entry {
    /// Words.
    Words(String),
    /// A bar of some colour, filled between two shares.
    Bar([f32; 2], Vec3),
}

/// Draws a figure's card at the top left. Gives its corners.
pub(super) fn draw(pen: &mut Pen<'_>, figure: &Figure, view: &View) -> [Vec2; 2] {
    let (em, is_away) = (pen.em, view.is_away(figure));
    let name = figure.role.name_in(&view.locale).unwrap_or(&figure.pose.who);
    let lines = figure.status.as_deref().map(|status| lines(status, is_away)).unwrap_or_default();
    let corner = Vec2::splat(MARGIN * em);
    let room = (WIDTH - 2.0 * MARGIN) * em;
    let size = vec2(WIDTH, 2.7 + LINE * lines.len() as f32) * em;
    pen.plate(corner, size, PLATE);
    let mut left = corner + vec2(MARGIN, 1.25) * em;
    // Long names differ at their ends, so the letters shrink before any is left off.
    let fitting = (em * room / pen.text_layer.width(name, em) - 1.0).clamp(0.8 * em, 1.3 * em);
    pen.text_layer.print(name, left, (fitting, room), GOLD);
    left.y += 0.3 * em;
    for (heading, entry) in lines {
        left.y += LINE * em;
        pen.words(heading, left, (HEADINGS - 0.2) * em, DIM);
        let left = left + Vec2::X * HEADINGS * em;
        let room = room - HEADINGS * em;
        match entry {
            Entry::Words(words) => pen.words(&words, left, room, BRIGHT),
            Entry::Bar(shares, colour) => {
                pen.bar(left - Vec2::Y * 0.25 * em, vec2(room, 0.55 * em), shares, colour);
            }
        }
    }
    [corner, corner + size]
}

/// The lines that tell a status, each with its heading.
fn lines(status: &Status, is_away: bool) -> Vec<(&str, Entry)> {
    let words = |words: &str| Entry::Words(if words.is_empty() { "-" } else { words }.to_owned());
    let doing = status.doing.join(", ");
    let [valence, activity] = status.mood;
    // The two sides of a mood grow from the middle of their bars, and never quite vanish.
    let swing = |side: f32| [0.5 - 0.02 * side.signum(), 0.5 + 0.02 * side.signum() + 0.48 * side];
    let cheer = if valence < 0.0 { vec3(0.95, 0.42, 0.4) } else { vec3(0.45, 0.84, 0.47) };
    let mut lines = vec![
        ("goal", words(status.goal.as_deref().unwrap_or_default())),
        ("doing", words(&if is_away { format!("{doing} (out)").trim().to_owned() } else { doing })),
        ("emotion", words(status.emotion.as_deref().unwrap_or_default())),
        ("mood", words(mood(valence, activity))),
        ("  valence", Entry::Bar(swing(valence), cheer)),
        ("  activity", Entry::Bar(swing(activity), DIM)),
    ];
    let needs = status.needs.iter().take(MOST_NEEDS).zip(NEEDS.into_iter().cycle());
    lines.extend(needs.map(|((name, share), colour)| (&**name, Entry::Bar([0.0, *share], colour))));
    lines
}

/// A word for a mood.
fn mood(valence: f32, activity: f32) -> &'static str {
    const WORDS: [[&str; 3]; 3] = [
        ["dejected", "unhappy", "agitated"],
        ["listless", "calm", "alert"],
        ["content", "happy", "elated"],
    ];
    let third = |side: f32| usize::from(side > -0.15) + usize::from(side > 0.15);
    WORDS[third(valence)][third(activity)]
}
