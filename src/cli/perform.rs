//! The options of `run`, `exhibit` and `replay`.

use std::path::PathBuf;

use clap::{Arg, Args};
use pathema_host::{
    Address, Failure, GREATEST_PACE, ModuleKind, Presentation, Showing, duration, replay, settings,
};
use pathema_protocol::Time;

use super::options::{Hosting, PLAY_HELP, Story, Takes, Viewing};
use super::values::{Choice, Names, STAGES, choice, one_of};

const BODIES: Names<ModuleKind> =
    &[("built-in", "", ModuleKind::BuiltIn), ("stand-in", "", ModuleKind::StandIn)];

#[derive(Args)]
pub(super) struct Run {
    #[command(flatten)]
    story: Story,
    /// Which mind decides: built-in, exec:COMMAND, ws://ADDRESS or listen:ADDRESS
    #[arg(long, default_value = "built-in", value_name = "SPEC", value_parser = choice(&[("built-in", "", ())]))]
    mind: Choice<()>,
    /// Which body performs: built-in, stand-in, exec:COMMAND, ws://ADDRESS or listen:ADDRESS [default: built-in]
    #[arg(long, value_name = "SPEC", value_parser = choice(BODIES))]
    body: Option<Choice<ModuleKind>>,
    /// Where the pictures go: window, offscreen, none, exec:COMMAND, ws://ADDRESS or listen:ADDRESS
    #[arg(long, default_value = "window", value_name = "SPEC", value_parser = choice(STAGES))]
    stage: Choice<Showing>,
    /// Story seconds to a second, in a live run
    #[arg(long, value_name = "N", conflicts_with = "fast", value_parser = clap::value_parser!(u32).range(1..=GREATEST_PACE.into()))]
    speed: Option<u32>,
    #[command(flatten)]
    takes: Takes,
    /// Keep the seed, the play and the inputs, for `pathema replay` (- is standard output)
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Save the whole state at the end (- is standard output)
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Carry on from a saved state, with its seed and, unless PLAY is given, its play
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Take the sensors, the lights and the opening hours from a venue file
    #[arg(long, value_name = "FILE")]
    venue: Option<PathBuf>,
    #[command(flatten)]
    viewing: Viewing,
    /// Serve the control room at a port or HOST:PORT, to watch and tune the minds in a browser
    #[arg(long, value_name = "ADDRESS", conflicts_with = "fast")]
    control: Option<Address>,
    /// Do not take up the play again when its files are saved
    #[arg(long)]
    no_reload: bool,
    #[command(flatten)]
    hosting: Hosting,
}

/// The options of `run` that are not in the help: those that are refused, and one that is always on.
const HIDDEN: [&str; 11] = [
    "fast",
    "press",
    "watch",
    "poses",
    "screenshot",
    "video",
    "wav",
    "record",
    "save",
    "resume",
    "full_screen",
];

#[derive(Args)]
#[command(mut_args(fit))]
pub(super) struct Exhibit {
    /// The folder for the saved states, the log and the count of presses; it is made if need be
    #[arg(long, value_name = "DIR")]
    state: PathBuf,
    /// Whether this process is the show, which only the supervisor starts.
    #[arg(long, hide = true)]
    supervised: bool,
    #[command(flatten)]
    run: Run,
}

/// Makes the help of one of `run`'s options true of an exhibit.
fn fit(option: Arg) -> Arg {
    match option.get_id().as_str() {
        "play" => option.help(format!("{} [default: the saved state's, or dolphins]", PLAY_HELP)),
        "seed" => option.help("The seed of a story that has no saved state [default: 0]"),
        "start" => option.help("The story time to open at, with no saved state [default: 0s]"),
        "length" => option.help("Stop after so much story time, such as 10min or 2h"),
        "trace" => option.help("Add the story to a file, as JSON Lines (- is standard output)"),
        "control" => {
            option.help("Serve the operator's page and the control room at a port or HOST:PORT")
        }
        name if HIDDEN.contains(&name) => option.hide(true),
        _ => option,
    }
}

#[derive(Args)]
#[command(mut_arg("size", |size| size.help("The picture's width and height [default: as recorded]")))]
pub(super) struct Replay {
    /// What `run --record` wrote
    #[arg(value_name = "FILE")]
    recording: PathBuf,
    /// Where the pictures go [default: a window, unless there are files to write]
    #[arg(long, value_name = "STAGE", value_parser = one_of(STAGES))]
    stage: Option<Showing>,
    /// How much story time to play [default: all]
    #[arg(long = "for", value_name = "TIME", value_parser = duration)]
    length: Option<Time>,
    /// Do not keep to the wall clock (with no window, it never does)
    #[arg(long)]
    fast: bool,
    /// Threads for thinking; never changes a result
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Write the story as JSON Lines (- is standard output)
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    takes: Takes,
    #[command(flatten)]
    viewing: Viewing,
}

impl Run {
    pub fn settings(self) -> settings::Run {
        let Self { story, speed, record, save, resume, venue, control, no_reload, .. } = self;
        let showing = if let Choice::BuiltIn(showing) = self.stage { Some(showing) } else { None };
        let shown = self.viewing.settings(self.takes, showing, Showing::None);
        settings::Run {
            shown: Presentation { trace: story.trace.clone(), fast: story.fast, ..shown },
            story: story.settings(),
            mind: self.mind.outside(),
            body: self.body.map(|body| match body {
                Choice::BuiltIn(kind) => (kind, None),
                Choice::Outside(spec) => (ModuleKind::Outside, Some(spec)),
            }),
            stage: self.stage.outside(),
            links: self.hosting.settings(),
            speed,
            record,
            save,
            resume,
            venue,
            control,
            no_reload,
            ..Default::default()
        }
    }
}

impl Exhibit {
    pub fn perform(self) -> Result<(), Failure> {
        let perform =
            if self.supervised { pathema_exhibit::perform } else { pathema_exhibit::exhibit };
        perform(self.state, self.run.settings())
    }
}

impl Replay {
    pub fn settings(self) -> replay::Replay {
        let Self { recording, stage, length, trace, takes, viewing, .. } = self;
        let has_files = trace.is_some() || takes.poses.is_some() || takes.wav.is_some();
        let usual = if has_files { Showing::None } else { Showing::Window };
        let shown = viewing.settings(takes, stage, usual);
        let fast = self.fast || shown.showing != Showing::Window;
        let shown = Presentation { trace, fast, ..shown };
        replay::Replay { recording, length, threads: self.threads.into(), shown }
    }
}
