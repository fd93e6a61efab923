//! The options for pictures and sound, which `run`, `replay` and `stage` share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::crew::Speakers;

/// How a performance is shown.
#[derive(Args, Clone)]
pub(super) struct Viewing {
    /// Save the last picture, as PNG
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// The picture's width and height [default: 1024x768]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(u32, u32)>,
    /// Cover the screen, and hide the cursor
    #[arg(long)]
    pub full_screen: bool,
    /// How fine the pictures are [default: high on a GPU, low without one]
    #[arg(long)]
    pub quality: Option<Quality>,
    /// Tell the story in words, from the play's captions
    #[arg(long)]
    pub captions: bool,
    /// Hide the sensors' icons, for a venue that has real buttons
    #[arg(long)]
    pub no_icons: bool,
    /// Play no sound
    #[arg(long)]
    pub mute: bool,
    /// Play through the sound card whose name has this in it [default: the system's choice]
    #[arg(long, value_name = "NAME", conflicts_with = "mute")]
    pub sound_card: Option<String>,
}

/// What is taken down as it goes.
#[derive(Args, Clone)]
pub(super) struct Takes {
    /// Write every character's place every 100 ms, as CSV (- is standard output)
    #[arg(long, value_name = "FILE")]
    pub poses: Option<PathBuf>,
    /// Record the pictures and the sound with ffmpeg: .mp4, .mkv, .mov, .webm, .avi or .gif
    #[arg(long, value_name = "FILE")]
    pub video: Option<PathBuf>,
    /// Record the sound (- is standard output)
    #[arg(long, value_name = "FILE")]
    pub wav: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Quality {
    Low,
    Medium,
    High,
}

impl Viewing {
    /// The speakers, unless they are muted.
    pub fn speakers(&self) -> Option<Speakers> {
        (!self.mute).then(|| Speakers { card: self.sound_card.clone() })
    }

    pub fn size(&self) -> (u32, u32) {
        self.size.unwrap_or((1024, 768))
    }
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|pixels| (16..=8192).contains(pixels));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("write the width and the height, each from 16 to 8192, such as 1024x768".into())
}
