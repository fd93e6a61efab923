//! `pathema mind`, `pathema body` and `pathema schema`: one module on its own.

pub mod stage;

use std::path::{Path, PathBuf};

use pathema_body::Body;
use pathema_mind::Play;
use pathema_mind::hosting::MindModule;
use pathema_protocol::{
    Control, Fault, Module, Programme, Report, Script, Snapshot, Time, Wire, excerpt,
};

use crate::failure::Failure;
use crate::link::{Link, Place, Service};
use crate::load::{load, read};
use crate::settings::{Links, find_locale};

/// Where a module is served, and how it opens if no host sends it a programme.
pub struct Serve {
    /// Without one, it is the host's, or the dolphins.
    pub play: Option<PathBuf>,
    /// The seed of its story.
    pub seed: u64,
    /// The story time to open at.
    pub start: Time,
    /// Where it is served.
    pub place: Place,
    /// How its links are kept.
    pub links: Links,
}

/// The built-in mind, which can only think about its own play.
struct ServedMind {
    mind: MindModule,
    own: Programme,
}

impl Serve {
    fn load(&self, from_host: Option<std::ffi::OsString>) -> Result<Play, Failure> {
        let listens = if let Place::Listen(address) = self.place { Some(address) } else { None };
        self.links.check(self.seed, listens)?;
        match (&self.play, from_host) {
            // The host has shown its warnings.
            (None, Some(path)) => {
                Play::compile(read(Path::new(&path))?, false).map_err(Failure::report)
            }
            (play, _) => load(play.as_deref().unwrap_or(Path::new("dolphins"))),
        }
    }

    pub(crate) fn programme(&self) -> Result<Programme, Failure> {
        Ok(MindModule::new(&self.load(None)?, self.seed, self.start, false).programme())
    }

    fn attend(
        &self,
        name: &str,
        serve: impl Fn(Link) -> Result<(), Fault> + Sync,
    ) -> Result<(), Failure> {
        let Links { access, splits, .. } = &self.links;
        Ok(self.place.attend(name, access, |link| serve(link.splitting(*splits)))?)
    }
}

/// Serves the built-in mind.
pub fn mind(options: &Serve, threads: usize, locale: Option<&str>) -> Result<(), Failure> {
    let play = options.load(std::env::var_os("PATHEMA_PLAY"))?;
    let locale = find_locale(&play, locale)?;
    options.attend("the mind", |link| {
        let mut mind = MindModule::new(&play, options.seed, options.start, false);
        mind.set_threads(threads)?;
        let own = Programme { locale: locale.clone(), ..mind.programme() };
        // A mind says its programme before anything else, since it may be serving a game.
        link.send(&Wire::Programme(own.clone().into()));
        Service::new(ServedMind { mind, own: own.clone() }).with(own).serve(link)
    })
}

/// Serves the built-in body.
pub fn body(options: &Serve) -> Result<(), Failure> {
    let own = options.programme()?;
    options.attend("the body", |link| Service::new(Body::default()).with(own.clone()).serve(link))
}

impl Module for ServedMind {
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
        let locale = programme.locale.clone().or(self.own.locale.clone());
        self.mind.open(&Programme { locale, ..programme.clone() })
    }

    fn step(&mut self, time: Time, report: Report) -> Result<Script, Fault> {
        let script = self.mind.write(time, report);
        Ok(Script { idle_until: self.mind.idle_until(), ..script })
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        self.mind.snapshot()
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.mind.restore(snapshot)
    }

    fn control(&mut self, request: Control) -> Result<Option<Control>, Fault> {
        self.mind.control(request)
    }
}
