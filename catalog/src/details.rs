//! What the built-in shapes make of a look's details.

use pathema_protocol::{Colour, Look};
use serde::{Deserialize, Serialize};

/// The details of a look that the stage understands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Details {
    /// Its thickness, as a multiple of what is usual for the shape.
    pub girth: f32,
    /// The length of a dolphin's beak, as a multiple of the usual.
    pub beak: f32,
    /// The colour of its underside.
    pub belly: Colour,
    /// The colour of an hourglass on a dolphin's flanks, if it has one.
    pub hourglass: Option<Colour>,
    /// What a person wears and is like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub costume: Option<Costume>,
}

/// How a person differs from others. Whatever is left out is chosen by the person's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Costume {
    /// The colour of the shirt.
    pub shirt: Option<Colour>,
    /// The colour of the trousers or the skirt.
    pub legs: Option<Colour>,
    /// The colour of the skin.
    pub skin: Option<Colour>,
    /// The colour of the hair.
    pub hair: Option<Colour>,
    /// Whether the figure is a woman's or a girl's.
    pub female: Option<bool>,
}

impl Details {
    /// Those of a look, or the usual ones if it gives any of them wrongly.
    pub fn of(look: &Look) -> Self {
        let read = |look: &Look| Self::deserialize(&look.details);
        read(look).or_else(|_| read(&Look::default())).unwrap_or_default()
    }

    /// A look with these details.
    pub fn on(self, look: Look) -> Look {
        // By way of text, so that an `f32` keeps its shortest digits.
        let details = serde_json::to_string(&self).and_then(|text| serde_json::from_str(&text));
        Look { details: details.unwrap_or(look.details), ..look }
    }
}

/// A colour written as `#rgb` or `#rrggbb`.
pub fn colour(text: &str) -> Option<Colour> {
    let digits = text.strip_prefix('#')?.chars().map(|c| c.to_digit(16).map(|digit| digit as u8));
    match digits.collect::<Option<Vec<u8>>>()?[..] {
        [r, g, b] => Some([r * 17, g * 17, b * 17]),
        [r, rr, g, gg, b, bb] => Some([r * 16 + rr, g * 16 + gg, b * 16 + bb]),
        _ => None,
    }
}
