//! The commands and their options.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};
use pathema_grammar::normalised;
use pathema_protocol::{Time, milliseconds};

use super::linking::{Choice, Hosting, Serving, choice};
use super::viewing::{Takes, Viewing};
use super::visitors::rate;
use crate::link::Address;
use crate::ring::live::GREATEST_PACE;

pub(super) const PLAY_HELP: &str =
    "A .play file, a folder with a main.play, or one of dolphins, casino, park and street";

/// Believable characters, written as plays.
#[derive(Parser)]
#[command(
    name = "pathema",
    version,
    after_help = "PLAY is a .play file, a folder with a main.play, or a built-in play: dolphins, casino, park or street."
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Perform a play, in a window unless told otherwise
    Run(Box<Run>),
    /// Perform a play unattended: full screen, supervised and saved
    Exhibit(Box<super::exhibit::Exhibit>),
    /// Perform a recording again
    Replay(Box<super::replay::Replay>),
    /// Run the mind alone at full speed, with a stand-in body, and print the story
    Rehearse(super::rehearse::Rehearse),
    /// Report every error and warning in a play
    Check {
        #[arg(default_value = "dolphins", help = PLAY_HELP)]
        play: PathBuf,
        /// Check a venue file against the play too
        #[arg(long, value_name = "FILE")]
        venue: Option<PathBuf>,
    },
    /// Run a play's tests
    Test {
        #[arg(default_value = "dolphins", help = PLAY_HELP)]
        play: PathBuf,
    },
    /// Explain what a character is doing in a rehearsal or a recording, or why it is not doing something
    Why(super::why::Why),
    /// Serve the mind alone, to a host or to a game, as JSON Lines or over WebSocket
    Mind(super::serve::Serve),
    /// Serve the body alone, as JSON Lines or over WebSocket
    Body {
        #[command(flatten)]
        alone: super::serve::Alone,
        #[command(flatten)]
        serving: Serving,
    },
    /// Serve the stage alone, as JSON Lines or over WebSocket
    Stage(super::show::Show),
    /// Check a replacement mind, body or stage against the protocol
    Conform(super::conform::Conform),
    /// Print the JSON Schema of the protocol's messages
    Schema,
    #[command(flatten)]
    Town(super::town::Town),
    #[command(flatten)]
    Authoring(super::authoring::Authoring),
}

/// What `run` and `rehearse` share.
#[derive(Args, Clone)]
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

#[derive(Parser, Clone)]
pub(super) struct Run {
    #[command(flatten)]
    pub story: Story,
    /// Which mind decides: built-in, exec:COMMAND, ws://ADDRESS or listen:ADDRESS
    #[arg(long, default_value = "built-in", value_name = "SPEC", value_parser = choice::<Mind>)]
    pub mind: Choice<Mind>,
    /// Which body performs: built-in, stand-in, exec:COMMAND, ws://ADDRESS or listen:ADDRESS [default: built-in]
    #[arg(long, value_name = "SPEC", value_parser = choice::<Body>)]
    pub body: Option<Choice<Body>>,
    /// Where the pictures go: window, offscreen, none, exec:COMMAND, ws://ADDRESS or listen:ADDRESS
    #[arg(long, default_value = "window", value_name = "SPEC", value_parser = choice::<Showing>)]
    pub stage: Choice<Showing>,
    /// Story seconds to a second, in a live run
    #[arg(long, value_name = "N", conflicts_with = "fast", value_parser = clap::value_parser!(u32).range(1..=GREATEST_PACE.into()))]
    pub speed: Option<u32>,
    #[command(flatten)]
    pub takes: Takes,
    /// Keep the seed, the play and the inputs, for `pathema replay` (- is standard output)
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Save the whole state at the end (- is standard output)
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Carry on from a saved state, with its seed and, unless PLAY is given, its play
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// Take the sensors, the lights and the opening hours from a venue file
    #[arg(long, value_name = "FILE")]
    pub venue: Option<PathBuf>,
    #[command(flatten)]
    pub viewing: Viewing,
    /// Whether the public is at the keys, and so must not be able to end the show.
    #[arg(skip)]
    pub is_exhibit: bool,
    /// Whether a state gives only its play, which begins again.
    #[arg(skip)]
    pub is_afresh: bool,
    /// Whether a state's play begins again, with what its characters remember.
    #[arg(skip)]
    pub is_encore: bool,
    /// Whether the venue file's entries that do not fit the play are left out, and not refused.
    #[arg(skip)]
    pub salvages_venue: bool,
    /// Serve the control room at a port or HOST:PORT, to watch and tune the minds in a browser
    #[arg(long, value_name = "ADDRESS", conflicts_with = "fast")]
    pub control: Option<Address>,
    /// Do not take up the play again when its files are saved
    #[arg(long)]
    pub no_reload: bool,
    #[command(flatten)]
    pub hosting: Hosting,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Showing {
    /// A window, with sound
    Window,
    /// Pictures for --screenshot and --video, with no display
    Offscreen,
    /// No pictures
    None,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Mind {
    /// The characters of the play
    BuiltIn,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Body {
    /// Actors that swim and walk
    BuiltIn,
    /// No geometry: every action takes what it `takes`
    StandIn,
}

impl Run {
    /// Whether there is a screenshot or a video to make.
    pub fn wants_pictures(&self) -> bool {
        self.viewing.screenshot.is_some() || self.takes.video.is_some()
    }

    /// Where the host's own pictures go.
    pub fn showing(&self) -> Showing {
        match self.stage {
            Choice::BuiltIn(showing) => showing,
            Choice::Outside(_) if self.wants_pictures() => Showing::Offscreen,
            Choice::Outside(_) => Showing::None,
        }
    }
}

impl Story {
    pub fn play(&self) -> &Path {
        self.play.as_deref().unwrap_or(Path::new("dolphins"))
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    pub fn start(&self) -> Time {
        self.start.unwrap_or(0)
    }
}

/// A time as plays write it, or in days.
pub(crate) fn duration(text: &str) -> Result<Time, String> {
    const LONGEST: f64 = 36_500.0 * 86_400.0;
    let text = text.trim().to_ascii_lowercase();
    let units =
        [("ms", 0.001), ("min", 60.0), ("s", 1.0), ("h", 3600.0), ("d", 86_400.0), ("", 1.0)];
    let in_unit = |(unit, seconds): (&str, f64)| {
        Some(text.strip_suffix(unit)?.trim_end().parse::<f64>().ok()? * seconds)
    };
    let on_clock = || {
        text.split_once(':').and_then(|(hours, minutes)| {
            Some(
                f64::from(hours.parse::<u16>().ok()?) * 3600.0
                    + f64::from(minutes.parse::<u8>().ok()?) * 60.0,
            )
        })
    };
    match units.into_iter().find_map(in_unit).or_else(on_clock) {
        Some(seconds) if (0.0..=LONGEST).contains(&seconds) => Ok(milliseconds(seconds)),
        Some(_) => Err("a time runs from 0s to 36500d".into()),
        None => {
            Err("write a number and one of the units ms, s, min, h and d, such as 1.5s or 10min"
                .into())
        }
    }
}

fn press(text: &str) -> Result<(String, Time), String> {
    let (name, time) =
        text.rsplit_once('@').ok_or("write the sensor, `@` and the time, such as please@12s")?;
    Ok((normalised(name), duration(time)?))
}

fn watch(text: &str) -> Result<(String, Time), String> {
    let (names, time) =
        text.rsplit_once('@').ok_or("write the name, `@` and the time, such as house_7@2h")?;
    Ok((normalised(names), duration(time)?))
}
