//! Chooses a run's three modules, and fetches them.

use pathema_body::{Company, StandIn};
use pathema_protocol::{Fault, Time};

use crate::Play;
use crate::command::Failure;
use crate::command::arguments::{Body, Run};
use crate::command::linking::Choice;
use crate::ring::remote::{RemoteBody, RemoteMind, Source, Terms};
use crate::ring::{AnyBody, AnyMind, Ring};
use crate::store::{Bill, Casting, State};

/// The modules that a run is to have.
pub(super) struct Cast<'a> {
    options: &'a Run,
    pub bill: Bill,
    pub terms: Terms,
}

impl<'a> Cast<'a> {
    /// Those that the options ask for, or else those that a state was saved with.
    pub fn new(options: &'a Run, play: &Play, state: Option<&State>) -> Result<Self, Failure> {
        let (story, saved) = (&options.story, state.map(|state| &state.bill));
        let bill = Bill {
            seed: saved.map_or(story.seed(), |saved| saved.seed),
            start: saved.map_or(story.start(), |saved| saved.start),
            size: options
                .viewing
                .size
                .or(saved.map(|saved| saved.size))
                .unwrap_or(options.viewing.size()),
            mind: options.mind.outside().map_or(Casting::BuiltIn, |_| Casting::Outside),
            body: match &options.body {
                Some(Choice::BuiltIn(Body::BuiltIn)) => Casting::BuiltIn,
                Some(Choice::BuiltIn(Body::StandIn)) => Casting::StandIn,
                Some(Choice::Outside(_)) => Casting::Outside,
                None => saved.map_or(Casting::BuiltIn, |saved| saved.body),
            },
        };
        saved.map_or(Ok(()), |saved| check_succession(options, &bill, saved))?;
        let body = options.body.as_ref().and_then(Choice::outside);
        let specs = [options.mind.outside(), body, options.stage.outside()].into_iter().flatten();
        // A built-in play is known by the name of its folder.
        let own =
            play.draft.home.as_deref().or(play.draft.entry.parent()).filter(|_| state.is_some());
        let path = story.play.as_deref().or(own).unwrap_or(story.play());
        let terms = options.hosting.terms(specs, path, bill.seed, !story.fast)?;
        options.control.map_or(Ok(()), |at| terms.access.permits(at)).map_err(Failure::usage)?;
        Ok(Self { options, bill, terms })
    }

    /// Whether scripts are to carry the story. That of an outside mind cannot be worked out later.
    pub fn is_traced(&self) -> bool {
        self.options.story.trace.is_some()
            || (self.options.record.is_some() && self.bill.mind == Casting::Outside)
    }

    /// Opens a ring afresh, at a story time.
    pub fn open(&self, play: &Play, start: Time) -> Result<Ring, Fault> {
        let writer = play.writer(self.bill.seed, start, self.is_traced());
        let programme = writer.programme();
        let (mind, body) = self.fetch(writer)?;
        Ring::open(Bill { start, ..self.bill.clone() }, play, programme, mind, body)
    }

    /// The mind, which may be this one, and the body. Every listener is open before any module is
    /// waited for, so they may connect in any order.
    pub fn fetch(
        &self,
        mut writer: pathema_mind::Scriptwriter,
    ) -> Result<(AnyMind, AnyBody), Fault> {
        writer.set_threads(self.options.story.threads.into())?;
        let mind: AnyMind = match self.options.mind.outside() {
            Some(spec) => Box::new(RemoteMind::new(Source::new("mind", spec, &self.terms)?)),
            None => Box::new(writer),
        };
        let body: AnyBody = match self.options.body.as_ref().and_then(Choice::outside) {
            Some(spec) => Box::new(RemoteBody::new(Source::new("body", spec, &self.terms)?)),
            None if self.bill.body == Casting::StandIn => Box::new(StandIn::default()),
            None => Box::new(Company::default()),
        };
        Ok((mind, body))
    }

    /// The stage, if it is outside the host.
    pub fn stage(&self) -> Result<Option<Source>, Fault> {
        self.options.stage.outside().map(|spec| Source::new("stage", spec, &self.terms)).transpose()
    }
}

/// Refuses modules that cannot carry on from those that a state was saved with. A state never
/// names a command, since to open one must not be to run one.
fn check_succession(options: &Run, bill: &Bill, saved: &Bill) -> Result<(), Failure> {
    let why = match (saved.mind, bill.mind) {
        (Casting::Outside, Casting::BuiltIn) => "an outside mind: give it again with --mind",
        (Casting::BuiltIn, Casting::Outside) => "the built-in mind, and no other can read it",
        _ if saved.body == Casting::Outside && options.body.is_none() => {
            "an outside body: give it again with --body, or use `--body built-in`"
        }
        (Casting::Outside, _) if saved.body != bill.body => {
            "another body, and only the built-in mind can go on with a new one"
        }
        _ => return Ok(()),
    };
    Err(Failure::usage(format!("the state was saved with {why}")))
}
