//! The groups of options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use pathema_host::settings::{Links, Speakers};
use pathema_host::{Access, Presentation, Showing, duration, settings};
use pathema_protocol::Time;
use pathema_stage::Quality;

use super::values::{QUALITIES, one_of, patience, press, rate, size, watch};

pub(super) const PLAY_HELP: &str = "A .play file, a folder with a main.play, or one of dolphins, glade, casino, park, street and inn";

pub(super) const LOCALE_HELP: &str =
    "The language of lines, choices and captions, such as pt for the play's locales/pt.po";

/// What `run` and `rehearse` share.
#[derive(Args)]
pub(super) struct Story {
    #[arg(help = format!("{PLAY_HELP} [default: dolphins]"))]
    pub play: Option<PathBuf>,
    /// The same seed gives the same story [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How much story time to play, such as 90s, 10min, 2h or 7d
    #[arg(long = "for", value_name = "TIME", value_parser = duration)]
    pub length: Option<Time>,
    /// The story time to open at [default: 0s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub start: Option<Time>,
    /// Fire a sensor at a story time, such as please@12s; may be repeated
    #[arg(long, value_name = "NAME@TIME", value_parser = press)]
    pub press: Vec<(String, Time)>,
    /// Look at a character, an area or a house from a story time, such as house_7@2h, or none@3h; may be repeated
    #[arg(long, value_name = "NAME@TIME", value_parser = watch)]
    pub watch: Vec<(String, Time)>,
    /// Have visitors press the sensors at random, so often in all, such as 2/min or 30/h
    #[arg(long, value_name = "RATE", value_parser = rate)]
    pub visitors: Option<f64>,
    #[arg(long, value_name = "CODE", help = LOCALE_HELP)]
    pub locale: Option<String>,
    /// Write the story as JSON Lines (- is standard output)
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Threads for thinking; never changes a result
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: u16,
    /// Do not keep to the wall clock (a rehearsal never does)
    #[arg(long)]
    pub fast: bool,
}

/// How a performance is shown.
#[derive(Args)]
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
    #[arg(long, value_parser = one_of(QUALITIES))]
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
#[derive(Args, Default)]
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

/// What both ends of a link take.
#[derive(Args)]
#[command(next_help_heading = "Links to other processes")]
pub(super) struct Line {
    /// The token that clients must give, and that is given to servers [default: $PATHEMA_TOKEN]
    #[arg(long, value_name = "TEXT")]
    token: Option<String>,
    /// Let pages from this origin connect, besides those on localhost; may be repeated
    #[arg(long, value_name = "URL")]
    origin: Vec<String>,
    /// Send messages of over 60,000 bytes in parts
    #[arg(long)]
    pub split: bool,
}

/// What a host takes.
#[derive(Args)]
pub(super) struct Hosting {
    #[command(flatten)]
    line: Line,
    /// How long an outside module has to start, and to answer [default: 10s; live, 3s to answer]
    #[arg(long, value_name = "TIME", value_parser = patience)]
    patience: Option<Time>,
}

impl Story {
    /// `--trace` and `--fast` are left to the command.
    pub fn settings(self) -> settings::Story {
        let Self { play, seed, length, start, press, watch, visitors, locale, .. } = self;
        let threads = self.threads.into();
        settings::Story { play, seed, length, start, press, watch, visitors, locale, threads }
    }
}

impl Viewing {
    /// Unless it is told `showing`, it draws any pictures that are asked for, and else does `usual`.
    pub fn settings(self, takes: Takes, showing: Option<Showing>, usual: Showing) -> Presentation {
        let Self { screenshot, size, full_screen, quality, captions, no_icons, mute, .. } = self;
        let Takes { poses, video, wav } = takes;
        let usual =
            if screenshot.is_some() || video.is_some() { Showing::Offscreen } else { usual };
        Presentation {
            showing: showing.unwrap_or(usual),
            speakers: (!mute).then_some(Speakers { card: self.sound_card }),
            size,
            full_screen,
            quality,
            captions,
            no_icons,
            screenshot,
            poses,
            video,
            wav,
            ..Presentation::default()
        }
    }
}

impl Line {
    pub fn settings(self, patience: Option<Time>) -> Links {
        let access = Access::new(self.token, self.origin);
        Links { access, splits: self.split, patience: patience.map(Duration::from_millis) }
    }
}

impl Hosting {
    pub fn settings(self) -> Links {
        self.line.settings(self.patience)
    }
}
