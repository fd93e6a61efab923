//! Sounds, as a play declares them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A sound that an actor can make.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Sound {
    /// How it is made.
    pub timbre: Timbre,
    /// Its loudness, as a multiple of what is usual for the timbre.
    pub volume: f32,
}

/// The sounds that the stage can synthesise, or a recording.
// In a message `lasts` is always milliseconds, so these lengths go by another name there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Timbre {
    /// A pure tone that glides.
    Whistle {
        /// The pitches that it passes through, in hertz, evenly spaced in time.
        contour: Vec<f32>,
        /// Its length in seconds.
        #[serde(rename = "seconds")]
        lasts: f32,
    },
    /// One sonar click. The body repeats it.
    Click {
        /// Its peak, in hertz.
        pitch: f32,
    },
    /// A harsh burst of pulses.
    Squawk {
        /// Pulses a second.
        pitch: f32,
        /// Its length in seconds.
        #[serde(rename = "seconds")]
        lasts: f32,
    },
    /// A blow, and a breath in.
    Breath,
    /// A body meeting the water.
    Splash,
    /// A jaw snapping shut.
    Clap,
    /// Air let out under water.
    Bubbles,
    /// A soft bell.
    Chime {
        /// Its note, in hertz.
        pitch: f32,
    },
    /// The wash of the sea, which loops without a seam.
    Sea,
    /// A recording.
    File {
        /// A WAV, Ogg Vorbis, FLAC or MP3 file, on the host's machine.
        path: PathBuf,
    },
}
