//! The options of the commands that serve one module, or check one.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use pathema_host::serve::stage;
use pathema_host::{
    Address, Failure, Output, Part, Place, Showing, Spec, conform, duration, serve,
};
use pathema_protocol::Time;

use super::options::{Hosting, LOCALE_HELP, Line, PLAY_HELP, Takes, Viewing};
use super::values::{STAGES, one_of, spec};

/// What a module on its own takes.
#[derive(Args)]
pub(super) struct Serving {
    #[command(flatten)]
    pub line: Line,
    /// Serve WebSocket clients at a port or HOST:PORT, not standard input and output
    #[arg(long, value_name = "ADDRESS", conflicts_with = "connect")]
    listen: Option<Address>,
    /// Connect to a host that was given listen:ADDRESS
    #[arg(long, value_name = "ws://ADDRESS", value_parser = Spec::url)]
    connect: Option<String>,
}

/// How a module opens if no host sends it a programme.
#[derive(Args)]
pub(super) struct Alone {
    #[arg(help = format!("{PLAY_HELP} [default: the host's, or dolphins]"))]
    play: Option<PathBuf>,
    /// The same seed gives the same story; a host's comes before this
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// The story time to open at; a host's comes before this
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "0s")]
    start: Time,
}

#[derive(Args)]
pub(super) struct Serve {
    #[command(flatten)]
    pub alone: Alone,
    /// Threads for thinking; never changes a result
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: u16,
    #[arg(long, value_name = "CODE", help = LOCALE_HELP)]
    pub locale: Option<String>,
    #[command(flatten)]
    pub serving: Serving,
}

#[derive(Args)]
pub(super) struct Show {
    #[command(flatten)]
    alone: Alone,
    /// Where the pictures go [default: a window, if one can be opened]
    #[arg(long, value_name = "STAGE", value_parser = one_of(STAGES))]
    stage: Option<Showing>,
    #[command(flatten)]
    viewing: Viewing,
    #[command(flatten)]
    serving: Serving,
}

#[derive(Args)]
#[command(group = ArgGroup::new("module").required(true))]
pub(super) struct Conform {
    #[arg(default_value = "dolphins", help = PLAY_HELP)]
    play: PathBuf,
    /// Check a mind: exec:COMMAND, ws://ADDRESS or listen:ADDRESS
    #[arg(long, value_name = "SPEC", value_parser = spec, group = "module")]
    mind: Option<Spec>,
    /// Check a body
    #[arg(long, value_name = "SPEC", value_parser = spec, group = "module")]
    body: Option<Spec>,
    /// Check a stage
    #[arg(long, value_name = "SPEC", value_parser = spec, group = "module")]
    stage: Option<Spec>,
    #[command(flatten)]
    hosting: Hosting,
}

pub(super) fn schema() -> Result<(), Failure> {
    let mut output = Output::standard();
    output.line(format_args!("{:#}", pathema_catalog::schema()))?;
    Ok(output.flush()?)
}

impl Alone {
    pub fn settings(self, Serving { line, listen, connect }: Serving) -> serve::Serve {
        let Self { play, seed, start } = self;
        let place =
            listen.map(Place::Listen).or(connect.map(Place::Connect)).unwrap_or(Place::Standard);
        serve::Serve { play, seed, start, place, links: line.settings(None) }
    }
}

impl Show {
    pub fn perform(self) -> Result<(), Failure> {
        let needs_pictures = self.stage.is_some() || self.viewing.screenshot.is_some();
        let shown = self.viewing.settings(Takes::default(), self.stage, Showing::Window);
        stage::stage(&self.alone.settings(self.serving), &shown, needs_pictures)
    }
}

impl Conform {
    pub fn perform(self) -> Result<(), Failure> {
        let given = [(Part::Mind, self.mind), (Part::Body, self.body), (Part::Stage, self.stage)];
        let given = given.into_iter().find_map(|(part, spec)| Some((part, spec?)));
        let (part, spec) = given.ok_or(Failure::usage("give --mind, --body or --stage"))?;
        conform::conform(part, &spec, &self.play, &self.hosting.settings())
    }
}
