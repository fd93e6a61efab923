//! What a model's file holds, and which of its clips and bones serve for what.

use std::collections::BTreeMap;

use pathema_protocol::{Look, Name};
use serde::{Deserialize, Serialize};

/// What the checker is told of a model's file. States and recordings hold it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelInfo {
    /// Its width, its height and its depth, as shares of the longest.
    pub size: [f32; 3],
    /// The seconds of each clip.
    pub clips: BTreeMap<Name, f32>,
    /// Its morph targets.
    pub morphs: Vec<Name>,
    /// Its nodes.
    pub bones: Vec<Name>,
}

/// The part of a model's look that is about its clips and its bones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rig {
    /// The seconds of each clip.
    pub clips: BTreeMap<Name, f32>,
    /// The clip or the bone that the play gives for any of [`CLIPS`] and [`BONES`].
    pub named: BTreeMap<Name, Name>,
    /// The heading that the model has in its file, in radians.
    pub faces: f32,
}

/// What clips serve for, each with the words that such a clip usually has in its name, best first.
pub const CLIPS: [(&str, &[&str]); 7] = [
    ("idle", &["idle", "survey", "breath", "rest", "stand"]),
    ("walk", &["walk", "trot"]),
    ("run", &["run", "gallop", "sprint", "jog"]),
    ("fly", &["fly", "flap", "flight"]),
    ("glide", &["glid", "soar"]),
    ("swim", &["swim"]),
    ("sit", &["sit"]),
];

/// The same for bones.
pub const BONES: [(&str, &[&str]); 2] = [
    ("head", &["head", "skull"]),
    (
        "holds",
        &["righthand", "handright", "palm2r", "palmr", "handr", "rhand", "jaw", "mouth", "head"],
    ),
];

/// Other names for the clip of a gesture.
const GESTURES: [(&str, &str); 3] = [("nod", "yes"), ("shake", "no"), ("cheer", "thumbsup")];

/// A name without its case, its punctuation, or the armature that an exporter puts before it.
fn folded(name: &str) -> String {
    let own = name.rsplit(['|', ':']).next().unwrap_or(name);
    own.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The position of the name that a play means.
pub fn find_name<'a>(wanted: &str, names: impl Iterator<Item = &'a Name> + Clone) -> Option<usize> {
    let loosely = |wanted: &str| names.clone().position(|it| folded(it) == wanted);
    let other = || loosely(GESTURES.iter().find(|it| it.0 == wanted)?.1);
    names.clone().position(|it| it == wanted).or_else(|| loosely(&folded(wanted))).or_else(other)
}

impl Rig {
    /// That of a look.
    pub fn of(look: &Look) -> Self {
        look.details.get("rig").and_then(|it| Self::deserialize(it).ok()).unwrap_or_default()
    }

    /// A look with it.
    pub fn on(&self, mut look: Look) -> Look {
        if *self != Self::default() {
            look.details.insert("rig".into(), serde_json::json!(self));
        }
        look
    }

    /// Which of some names serves for one of [`CLIPS`] or [`BONES`]: that which the play gives, or else the shortest
    /// that has one of the usual words.
    pub fn serving<'a>(
        &self,
        purpose: &str,
        names: impl Iterator<Item = &'a Name> + Clone,
    ) -> Option<usize> {
        if let Some(name) = self.named.get(purpose) {
            return find_name(name, names);
        }
        let (_, words) = CLIPS.iter().chain(&BONES).find(|it| it.0 == purpose)?;
        let names = Vec::from_iter(names.map(|it| folded(it)).enumerate());
        words.iter().find_map(|word| {
            Some(names.iter().filter(|it| it.1.contains(word)).min_by_key(|it| it.1.len())?.0)
        })
    }

    /// The seconds of a clip.
    pub fn length(&self, clip: &str) -> Option<f32> {
        self.clips.values().nth(find_name(clip, self.clips.keys())?).copied()
    }
}

/// From a model's back to its front, in metres. Its `length` is that of its longest side.
pub fn depth(look: &Look) -> f32 {
    look.details.get("depth").and_then(|it| it.as_f64()).map_or(look.length, |it| it as f32)
}
