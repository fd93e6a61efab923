//! `pathema mind`, `pathema body` and `pathema schema`: one module on its own.

use std::path::{Path, PathBuf};

use clap::Args;
use pathema_body::Company;
use pathema_mind::Scriptwriter;
use pathema_protocol::{
    Datum, Fault, Module, Programme, Report, Script, Snapshot, Time, Wire, excerpt,
};

use super::arguments::{PLAY_HELP, duration};
use super::linking::{Serving, check_seed};
use super::output::Output;
use super::{Failure, load};
use crate::Play;
use crate::link::{Link, Service};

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
    alone: Alone,
    /// Threads for thinking; never changes a result
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    #[command(flatten)]
    serving: Serving,
}

/// The built-in mind, which can only think about its own play.
struct Thinker {
    writer: Scriptwriter,
    own: Programme,
}

impl Alone {
    fn load(&self) -> Result<Play, Failure> {
        check_seed(self.seed)?;
        load(self.play.as_deref().unwrap_or(Path::new("dolphins")))
    }

    fn writer(&self, play: &Play) -> Scriptwriter {
        play.writer(self.seed, self.start, false)
    }

    pub fn programme(&self) -> Result<Programme, Failure> {
        Ok(self.writer(&self.load()?).programme())
    }
}

pub(super) fn mind(Serve { alone, threads, serving }: &Serve) -> Result<(), Failure> {
    let (place, access) = serving.place()?;
    let play = match std::env::var_os("PATHEMA_PLAY").filter(|_| alone.play.is_none()) {
        // The host has shown its warnings.
        Some(path) => Play::load(path).map_err(|error| Failure::Usage(error.to_string()))?,
        None => alone.load()?,
    };
    let converse = |link: Link| {
        let mut writer = alone.writer(&play);
        writer.set_threads((*threads).into())?;
        let own = writer.programme();
        let service = Service::new(Thinker { writer, own: own.clone() }).with(own, true);
        service.serve(link.splitting(serving.line.split))
    };
    Ok(place.attend("the mind", &access, converse)?)
}

pub(super) fn body(alone: &Alone, serving: &Serving) -> Result<(), Failure> {
    let ((place, access), own) = (serving.place()?, alone.programme()?);
    let converse = |link: Link| {
        let service = Service::new(Company::default()).with(own.clone(), false);
        service.serve(link.splitting(serving.line.split))
    };
    Ok(place.attend("the body", &access, converse)?)
}

pub(super) fn schema() -> Result<(), Failure> {
    let mut output = Output::standard();
    output.line(format_args!("{:#}", Wire::schema()))?;
    Ok(output.flush()?)
}

impl Module for Thinker {
    type Input = Report;
    type Output = Script;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        // A game may send one that has only a seed, a start, or a wish for the trace.
        let is_bare = programme.areas.is_empty();
        let outline = |programme: &Programme| {
            let areas = programme.areas.iter().map(|area| area.name.clone());
            let verbs = programme.verbs.iter().map(|verb| verb.name.clone());
            let sensors = programme.sensors.iter().map(|sensor| sensor.name.clone());
            (programme.title.clone(), Vec::from_iter(areas.chain(verbs).chain(sensors)))
        };
        if !is_bare && outline(programme) != outline(&self.own) {
            return Err(Fault::new(format!(
                "the mind has the play \"{}\", and the host has another, \"{}\": give both the same PLAY",
                excerpt(&self.own.title),
                excerpt(&programme.title)
            )));
        }
        self.writer.open(programme)
    }

    fn step(&mut self, time: Time, report: Report) -> Result<Script, Fault> {
        self.writer.step(time, report)
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        self.writer.snapshot()
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.writer.restore(snapshot)
    }

    fn inspect(&mut self, who: &str, name: &str) -> Result<Datum, Fault> {
        self.writer.read(who, name)
    }
}
