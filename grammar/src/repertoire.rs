//! The motor skills that the built-in body offers to `perform`. The checker holds plays to this
//! list, and a test holds the body to it.

use pathema_protocol::{Argument, Verb};

/// What a skill's first argument is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// It has none.
    Nothing,
    /// An entity, an area, or [`AUDIENCE`].
    Target,
    /// One of [`GESTURES`].
    Gesture,
    /// One of [`EFFECTS`].
    Effect,
    /// A sound of the play's.
    Sound,
    /// A camera of the play's.
    Camera,
    /// A colour, as `"#rrggbb"`.
    Colour,
}

/// The target that stands for where the camera is.
pub const AUDIENCE: &str = "audience";

/// Each skill, with its argument and its options.
pub const SKILLS: &[(&str, Takes, &[&str])] = &[
    ("approach", Takes::Target, &["speed", "near", "lasts"]),
    ("chase", Takes::Target, &["speed", "near", "lasts"]),
    ("follow", Takes::Target, &["speed", "near", "lasts"]),
    ("escort", Takes::Target, &["speed", "near", "lasts"]),
    ("flee", Takes::Target, &["speed", "lasts"]),
    ("orbit", Takes::Target, &["speed", "radius", "lasts"]),
    ("face", Takes::Target, &["speed", "angle", "lasts"]),
    ("hide", Takes::Target, &["speed", "lasts"]),
    ("wander", Takes::Nothing, &["speed", "lasts"]),
    ("hold", Takes::Nothing, &["lasts"]),
    ("surface", Takes::Nothing, &["speed", "lasts"]),
    ("dive", Takes::Nothing, &["speed", "depth", "lasts"]),
    ("leap", Takes::Nothing, &["height", "turns"]),
    ("loop", Takes::Nothing, &["speed", "radius"]),
    ("spin", Takes::Nothing, &["speed", "turns", "lasts"]),
    ("sit", Takes::Target, &["speed"]),
    ("queue", Takes::Target, &["speed"]),
    ("attend", Takes::Target, &["speed"]),
    ("talk", Takes::Target, &["speed", "near", "lasts"]),
    ("carry", Takes::Target, &["speed"]),
    ("gesture", Takes::Gesture, &["strength", "lasts"]),
    ("emit", Takes::Effect, &["strength", "lasts"]),
    ("sound", Takes::Sound, &["strength"]),
    ("sonar", Takes::Target, &["lasts"]),
    ("cut", Takes::Camera, &["lasts"]),
    ("focus", Takes::Target, &["lasts"]),
    ("close_up", Takes::Target, &["lasts"]),
    ("light", Takes::Colour, &["lasts"]),
];

/// The skills that leave the actor with their target.
const JOINING: &[&str] =
    &["approach", "chase", "follow", "escort", "orbit", "sit", "queue", "attend", "talk", "carry"];

/// What an action's `perform` lines leave the actor at, if they go anywhere.
pub fn destination(verb: &Verb) -> Option<&Argument> {
    verb.perform.iter().flatten().rfind(|skill| JOINING.contains(&&*skill.name))?.objects.first()
}

/// What `gesture` can do.
pub const GESTURES: &[&str] = &[
    "nod",
    "shake",
    "scan",
    "gape",
    "bite",
    "jaw_clap",
    "s_posture",
    "tail_slap",
    "wave",
    "flap",
    "rub",
    "sway",
    "belly_up",
    "gaze",
    "stare",
    "cower",
    "tremble",
    "clap",
    "cheer",
    "drink",
    "eat",
    "read",
    "deal",
    "dance",
    "shrug",
    "point",
    "slump",
];

/// What `emit` can leave in the water.
pub const EFFECTS: &[&str] = &["bubbles", "burst", "ring", "heart", "silt", "spout", "splash"];

/// A colour written as `#rgb` or `#rrggbb`.
pub fn colour(text: &str) -> Option<pathema_protocol::Colour> {
    let digits = text.strip_prefix('#')?.chars().map(|c| c.to_digit(16).map(|digit| digit as u8));
    match digits.collect::<Option<Vec<u8>>>()?[..] {
        [r, g, b] => Some([r * 17, g * 17, b * 17]),
        [r, rr, g, gg, b, bb] => Some([r * 16 + rr, g * 16 + gg, b * 16 + bb]),
        _ => None,
    }
}
