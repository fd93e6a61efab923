//! The commands and their options.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use pathema_grammar::{mend, normalised};
use pathema_mind::Scriptwriter;
use pathema_protocol::{Input, Name, Time, milliseconds};

use super::Failure;
use super::linking::{Choice, Hosting, Serving, choice};
use super::output::remark;
use crate::Play;
use crate::link::Address;
use crate::ring::Agenda;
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
    /// Run the mind alone at full speed, with a stand-in body, and print the story
    Rehearse(super::rehearse::Rehearse),
    /// Report every error and warning in a play
    Check {
        #[arg(default_value = "dolphins", help = PLAY_HELP)]
        play: PathBuf,
    },
    /// Run a play's tests
    Test {
        #[arg(default_value = "dolphins", help = PLAY_HELP)]
        play: PathBuf,
    },
    /// Explain what a character is doing in a rehearsal, or why it is not doing something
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
#[derive(Args)]
pub(super) struct Story {
    #[arg(default_value = "dolphins", help = PLAY_HELP)]
    pub play: PathBuf,
    /// The same seed gives the same story
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// How much story time to play, such as 90s, 10min, 2h or 7d
    #[arg(long = "for", value_name = "TIME", value_parser = duration)]
    pub length: Option<Time>,
    /// The story time to open at
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "0s")]
    pub start: Time,
    /// Fire a sensor at a story time, such as please@12s; may be repeated
    #[arg(long, value_name = "NAME@TIME", value_parser = press)]
    press: Vec<(String, Time)>,
    /// Look at a character, an area or a house from a story time, such as house_7@2h, or none@3h; may be repeated
    #[arg(long, value_name = "NAME@TIME", value_parser = watch)]
    watch: Vec<(String, Time)>,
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

#[derive(Parser)]
pub(super) struct Run {
    #[command(flatten)]
    pub story: Story,
    /// Which mind decides: built-in, exec:COMMAND, ws://ADDRESS or listen:ADDRESS
    #[arg(long, default_value = "built-in", value_name = "SPEC", value_parser = choice::<Mind>)]
    pub mind: Choice<Mind>,
    /// Which body performs: built-in, stand-in, exec:COMMAND, ws://ADDRESS or listen:ADDRESS
    #[arg(long, default_value = "built-in", value_name = "SPEC", value_parser = choice::<Body>)]
    pub body: Choice<Body>,
    /// Where the pictures go: window, offscreen, none, exec:COMMAND, ws://ADDRESS or listen:ADDRESS
    #[arg(long, default_value = "window", value_name = "SPEC", value_parser = choice::<Venue>)]
    pub stage: Choice<Venue>,
    /// Story seconds to a second, in a live run
    #[arg(long, value_name = "N", conflicts_with = "fast", value_parser = clap::value_parser!(u32).range(1..=GREATEST_PACE.into()))]
    pub speed: Option<u32>,
    /// Write every character's place every 100 ms, as CSV (- is standard output)
    #[arg(long, value_name = "FILE")]
    pub poses: Option<PathBuf>,
    /// Save the last picture, as PNG (- is standard output)
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Record the pictures and the sound with ffmpeg: .mp4, .mkv, .mov, .webm, .avi or .gif
    #[arg(long, value_name = "FILE")]
    pub video: Option<PathBuf>,
    /// Record the sound (- is standard output)
    #[arg(long, value_name = "FILE")]
    pub wav: Option<PathBuf>,
    /// The picture's width and height
    #[arg(long, default_value = "1024x768", value_name = "WxH", value_parser = size)]
    pub size: (u32, u32),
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
pub(super) enum Venue {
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

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Quality {
    Low,
    Medium,
    High,
}

impl Run {
    /// Where the host's own pictures go.
    pub fn venue(&self) -> Venue {
        match self.stage {
            Choice::BuiltIn(venue) => venue,
            Choice::Outside(_) if self.screenshot.is_some() || self.video.is_some() => {
                Venue::Offscreen
            }
            Choice::Outside(_) => Venue::None,
        }
    }
}

impl Story {
    /// The time at which the run is over.
    pub fn end(&self) -> Option<Time> {
        self.length.map(|length| self.start + length)
    }

    /// The inputs that were asked for. `is_unseen` if no stage will say what it is looking at.
    pub fn agenda(&self, play: &Play, is_unseen: bool) -> Result<Agenda, Failure> {
        Ok(Agenda::new([self.watches(play, is_unseen)?, self.presses(play)?].concat()))
    }

    /// What is watched from each time on. The names that are given for one time add up.
    fn watches(&self, play: &Play, is_unseen: bool) -> Result<Vec<(Time, Input)>, Failure> {
        if self.watch.is_empty() && !(is_unseen && play.program.play().town.is_some()) {
            return Ok(Vec::new());
        }
        let (program, sources) = (play.program.clone(), play.sources.clone());
        let mut mind = Scriptwriter::new(program, sources, self.seed, self.start, false);
        let mut watched = BTreeMap::<Time, Vec<Name>>::new();
        for (names, time) in &self.watch {
            let names = names.split(',').map(str::trim).filter(|&name| name != "none");
            watched.entry(*time).or_default().extend(names.map(Name::from));
        }
        if let Some(town) = watched.is_empty().then(|| mind.programme().town).flatten() {
            let first = format!("{}_1", town.name);
            remark(format!("note: watching {first}; --watch NAME@TIME looks elsewhere"));
            watched.insert(self.start, vec![first.into()]);
        }
        let watches = watched.into_iter().map(|(time, names)| {
            let input = Input::Watch { names };
            mind.check(&input).map_err(|why| Failure::usage(format!("--watch: {why}")))?;
            Ok((time, input))
        });
        watches.collect()
    }

    /// The presses, each of a sensor that the play has.
    fn presses(&self, play: &Play) -> Result<Vec<(Time, Input)>, Failure> {
        let sensors = || play.program.play().sensors.iter().map(|sensor| &*sensor.name);
        let presses = self.press.iter().map(|(name, time)| {
            if !sensors().any(|sensor| sensor == name) {
                let help = mend(name, sensors()).unwrap_or("it has none like that".into());
                return Err(Failure::usage(format!(
                    "--press: the play has no sensor `{name}`; {help}"
                )));
            } else if *time < self.start {
                return Err(Failure::usage(format!(
                    "--press: `{name}` is pressed before --start; give its story time"
                )));
            }
            Ok((*time, Input::Press { sensor: name.as_str().into() }))
        });
        presses.collect()
    }
}

/// A time as plays write it, or in days.
pub(super) fn duration(text: &str) -> Result<Time, String> {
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

pub(super) fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|pixels| (16..=8192).contains(pixels));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("write the width and the height, each from 16 to 8192, such as 1024x768".into())
}
