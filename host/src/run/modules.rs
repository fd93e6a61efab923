//! Chooses a run's three modules, and fetches them.

use pathema_body::{Body, StandIn};
use pathema_mind::hosting::MindModule;
use pathema_protocol::{Fault, Time};

use crate::failure::Failure;
use crate::play::PlayWithFiles;
use crate::ring::{AnyBody, AnyMind, LinkPolicy, RemoteBody, RemoteMind, Ring, Source};
use crate::settings::{Run, find_locale};
use crate::store::{ModuleKind, RunInfo, State};

/// The modules that a run is to have.
pub(super) struct Modules<'a> {
    options: &'a Run,
    pub info: RunInfo,
    pub policy: LinkPolicy,
}

impl<'a> Modules<'a> {
    /// Those that the options ask for, or else those that a state was saved with.
    pub fn new(
        options: &'a Run,
        play: &PlayWithFiles,
        state: Option<&State>,
    ) -> Result<Self, Failure> {
        let (story, saved) = (&options.story, state.map(|state| &state.info));
        let info = RunInfo {
            seed: saved.map_or(story.seed(), |saved| saved.seed),
            start: saved.map_or(story.start(), |saved| saved.start),
            size: options
                .shown
                .size
                .or(saved.map(|saved| saved.size))
                .unwrap_or(options.shown.size()),
            mind: options.mind.as_ref().map_or(ModuleKind::BuiltIn, |_| ModuleKind::Outside),
            body: options
                .body
                .as_ref()
                .map(|body| body.0)
                .or(saved.map(|saved| saved.body))
                .unwrap_or(ModuleKind::BuiltIn),
            locale: find_locale(play, story.locale.as_deref())?,
        };
        saved.map_or(Ok(()), |saved| check_succession(options, &info, saved))?;
        let body = options.body.as_ref().and_then(|body| body.1.as_ref());
        let specs = [options.mind.as_ref(), body, options.stage.as_ref()].into_iter().flatten();
        // A built-in play is known by the name of its folder.
        let own =
            play.files.home.as_deref().or(play.files.entry.parent()).filter(|_| state.is_some());
        let path = story.play.as_deref().or(own).unwrap_or(story.play());
        let policy = LinkPolicy::new(&options.links, specs, path, info.seed, !options.shown.fast)?;
        options
            .control
            .map_or(Ok(()), |at| policy.links.access.permits(at))
            .map_err(Failure::usage)?;
        Ok(Self { options, info, policy })
    }

    /// Whether scripts are to carry the story. That of an outside mind cannot be worked out later.
    pub fn is_traced(&self) -> bool {
        self.options.shown.trace.is_some()
            || (self.options.record.is_some() && self.info.mind == ModuleKind::Outside)
    }

    /// Opens a ring afresh, at a story time.
    pub fn open(&self, play: &PlayWithFiles, start: Time) -> Result<Ring, Fault> {
        let built_in = MindModule::new(play, self.info.seed, start, self.is_traced());
        let programme = built_in.programme();
        let (mind, body) = self.fetch(built_in)?;
        Ring::open(RunInfo { start, ..self.info.clone() }, play, programme, mind, body)
    }

    /// The mind, which may be this one, and the body. Every listener is open before any module is
    /// waited for, so they may connect in any order.
    pub fn fetch(&self, mut built_in: MindModule) -> Result<(AnyMind, AnyBody), Fault> {
        built_in.set_threads(self.options.story.threads)?;
        let mind: AnyMind = match self.options.mind.as_ref() {
            Some(spec) => Box::new(RemoteMind::new(Source::new("mind", spec, &self.policy)?)),
            None => Box::new(built_in),
        };
        let body: AnyBody = match self.options.body.as_ref().and_then(|body| body.1.as_ref()) {
            Some(spec) => Box::new(RemoteBody::new(Source::new("body", spec, &self.policy)?)),
            None if self.info.body == ModuleKind::StandIn => Box::new(StandIn::default()),
            None => Box::new(Body::default()),
        };
        Ok((mind, body))
    }

    /// The stage, if it is outside the host.
    pub fn stage(&self) -> Result<Option<Source>, Fault> {
        self.options.stage.as_ref().map(|spec| Source::new("stage", spec, &self.policy)).transpose()
    }
}

/// Refuses modules that cannot carry on from those that a state was saved with. A state never
/// names a command, since to open one must not be to run one.
fn check_succession(options: &Run, info: &RunInfo, saved: &RunInfo) -> Result<(), Failure> {
    let why = match (saved.mind, info.mind) {
        (ModuleKind::Outside, ModuleKind::BuiltIn) => "an outside mind: give it again with --mind",
        (ModuleKind::BuiltIn, ModuleKind::Outside) => "the built-in mind, and no other can read it",
        _ if saved.body == ModuleKind::Outside && options.body.is_none() => {
            "an outside body: give it again with --body, or use `--body built-in`"
        }
        (ModuleKind::Outside, _) if saved.body != info.body => {
            "another body, and only the built-in mind can go on with a new one"
        }
        _ => return Ok(()),
    };
    Err(Failure::usage(format!("the state was saved with {why}")))
}
