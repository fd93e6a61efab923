//! What an entity looks like.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use crate::Name;

/// Red, green and blue in sRGB.
pub type Colour = [u8; 3];

/// An entity's appearance. In a shape's own space its centre is the origin, +z is ahead, +y is up
/// and +x is to its left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Look {
    /// What it is drawn as.
    pub shape: Name,
    /// The glTF file of a `model`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// From nose to tail, or from front to back, in metres.
    pub length: f32,
    /// From side to side, for a shape that belongs on the ground.
    pub width: f32,
    /// From the ground to its top, for a shape that belongs there. Its centre is half as high.
    pub height: f32,
    /// Its colour, or that of its back.
    pub colour: Colour,
    /// The heading that it starts with.
    pub heading: f32,
    /// Whatever else its shape is drawn by.
    #[serde(flatten, deserialize_with = "with_usual_details")]
    #[cfg_attr(feature = "wire", schemars(skip))]
    pub details: Map<String, Value>,
}

impl Look {
    /// The colour of a look that is given none.
    pub const COLOUR: Colour = [128, 140, 150];
}

impl Default for Look {
    fn default() -> Self {
        Self {
            shape: "token".into(),
            file: None,
            length: 1.0,
            width: 1.0,
            height: 1.0,
            colour: Self::COLOUR,
            heading: 0.0,
            details: usual_details(),
        }
    }
}

/// The details that every look has.
pub(crate) fn usual_details() -> Map<String, Value> {
    let usual = json!({"girth": 1.0, "beak": 1.0, "belly": [230, 234, 236], "hourglass": null});
    usual.as_object().cloned().unwrap_or_default()
}

/// Reads a look's details, and fills in those that are left out.
pub(crate) fn with_usual_details<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Map<String, Value>, D::Error> {
    Ok(usual_details().into_iter().chain(Map::deserialize(from)?).collect())
}
