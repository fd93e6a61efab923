//! What a command is asked to do, as plain data. The defaults are those of the command line.

mod schedule;

use std::path::{Path, PathBuf};
use std::time::Duration;

use pathema_protocol::{GREATEST_WHOLE, Time};
use pathema_stage::Quality;

use crate::failure::Failure;
use crate::link::{Access, Address, Spec};
use crate::store::ModuleKind;
pub(crate) use schedule::find_locale;

/// Which story is told.
#[derive(Clone, Default)]
pub struct Story {
    /// Without one, it is a saved state's, or the dolphins.
    pub play: Option<PathBuf>,
    /// Without one, it is a saved state's, or 0.
    pub seed: Option<u64>,
    /// The story time to open at, likewise.
    pub start: Option<Time>,
    /// How much story time to play.
    pub length: Option<Time>,
    /// Sensors, each with when it fires.
    pub press: Vec<(String, Time)>,
    /// Names with commas between, each list with when it begins to be watched.
    pub watch: Vec<(String, Time)>,
    /// Random presses in a second.
    pub visitors: Option<f64>,
    /// The audience's language, if not the play's own or a saved state's.
    pub locale: Option<String>,
    /// How many threads think.
    pub threads: usize,
}

/// How a performance is shown, and what is written of it. A path of `-` is standard output.
#[derive(Clone, Default)]
pub struct Presentation {
    /// Where the host's own pictures go.
    pub showing: Showing,
    /// Whether it ignores the wall clock.
    pub fast: bool,
    /// Whether the public is at the keys, and so must not be able to end the show.
    pub is_exhibit: bool,
    /// The picture's width and height.
    pub size: Option<(u32, u32)>,
    /// Whether the window covers the monitor.
    pub full_screen: bool,
    /// Without one, it suits the graphics adapter.
    pub quality: Option<Quality>,
    /// Whether the play's captions are shown.
    pub captions: bool,
    /// Whether the sensors' icons are hidden.
    pub no_icons: bool,
    /// What a live window sounds through.
    pub speakers: Option<Speakers>,
    /// A file for the story.
    pub trace: Option<PathBuf>,
    /// A file for every character's place.
    pub poses: Option<PathBuf>,
    /// A file for the last picture.
    pub screenshot: Option<PathBuf>,
    /// A file for the pictures and the sound.
    pub video: Option<PathBuf>,
    /// A file for the sound.
    pub wav: Option<PathBuf>,
}

/// Where pictures go.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Showing {
    /// To a window.
    #[default]
    Window,
    /// Only to files.
    Offscreen,
    /// Nowhere.
    None,
}

/// A request for sound through a card.
#[derive(Clone)]
pub struct Speakers {
    /// A part of its name, unless any will do.
    pub card: Option<String>,
}

/// How other processes are dealt with.
#[derive(Clone, Default)]
pub struct Links {
    /// Who may connect.
    pub access: Access,
    /// Whether long messages are sent in parts.
    pub splits: bool,
    /// How long a module has to start and to answer, if not the usual time.
    pub patience: Option<Duration>,
}

/// A run of the ring.
#[derive(Clone, Default)]
pub struct Run {
    /// What is told.
    pub story: Story,
    /// How it is shown.
    pub shown: Presentation,
    /// A mind in place of the built-in one.
    pub mind: Option<Spec>,
    /// The body, and where it is if it is outside. Without one, it is a saved state's, or the built-in one.
    pub body: Option<(ModuleKind, Option<Spec>)>,
    /// A stage beside the host's own.
    pub stage: Option<Spec>,
    /// How those are dealt with.
    pub links: Links,
    /// Story seconds to a second.
    pub speed: Option<u32>,
    /// A file for a recording.
    pub record: Option<PathBuf>,
    /// A file for the last state.
    pub save: Option<PathBuf>,
    /// A state to carry on from.
    pub resume: Option<PathBuf>,
    /// Whether a state gives only its play, which begins again.
    pub is_afresh: bool,
    /// Whether a state's play begins again, with what its characters remember.
    pub is_restart: bool,
    /// A venue file.
    pub venue: Option<PathBuf>,
    /// Whether that file's entries that do not fit the play are left out, and not refused.
    pub salvages_venue: bool,
    /// Where the control room is served.
    pub control: Option<Address>,
    /// Whether saves of the play's files are ignored.
    pub no_reload: bool,
}

impl Story {
    pub(crate) fn play(&self) -> &Path {
        self.play.as_deref().unwrap_or(Path::new("dolphins"))
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    pub(crate) fn start(&self) -> Time {
        self.start.unwrap_or(0)
    }
}

impl Presentation {
    pub(crate) fn size(&self) -> (u32, u32) {
        self.size.unwrap_or((1024, 768))
    }

    pub(crate) fn files(&self) -> [&Option<PathBuf>; 5] {
        [&self.trace, &self.poses, &self.screenshot, &self.video, &self.wav]
    }

    /// Refuses pictures from a run that draws none.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        if (self.screenshot.is_some() || self.video.is_some()) && self.showing == Showing::None {
            return Err(Failure::usage(
                "`--stage none` draws no pictures: use `--stage offscreen`",
            ));
        }
        Ok(())
    }
}

impl Links {
    /// Refuses a seed that another language would round, and an address that needs a token.
    pub(crate) fn check(&self, seed: u64, listens: Option<Address>) -> Result<(), Failure> {
        if seed > GREATEST_WHOLE {
            return Err(Failure::usage(format!(
                "--seed: with a module in another process it is {GREATEST_WHOLE} at most (53 bits)"
            )));
        }
        listens.map_or(Ok(()), |address| self.access.permits(address)).map_err(Failure::usage)
    }
}
