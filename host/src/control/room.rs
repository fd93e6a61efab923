//! What the control room's page may ask of the running play. Each call is a JSON object, and so is
//! its answer. They are the page's own, and are not promised to anyone else.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_channel::Sender;
use pathema_grammar::{normalised, unaccented};
use pathema_mind::hosting::{Explained, Reason};
use pathema_protocol::{Fault, Input, Name, Time};
use serde::Deserialize;
use serde_json::{Value, json};

use super::aims::Aims;
use super::sampler::Sampler;
use crate::process::{detach, locked};
use crate::reload::Reloader;
use crate::ring::{GREATEST_PACE, RingHandle};

/// The most names that one search gives.
const NAMES: usize = 200;
/// The most ticks in one step.
const LONGEST_STEP: u32 = 100_000;

/// The most calls that are under way at once. Those to a mind that has hung never end, and must not
/// take all of the server's threads from the operator.
const CALLS: usize = 32;

/// The way into the built-in mind.
pub(super) struct Room {
    handle: RingHandle,
    reloader: Arc<Reloader>,
    sampler: Arc<Sampler>,
    aims: Aims,
    /// The way to the stage, for presses.
    touches: Sender<Input>,
    /// Whether the clock is the host's, and not a game's.
    has_clock: bool,
    /// How many calls are under way.
    under_way: AtomicUsize,
}

/// A question or an order.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Call {
    /// What changes only when the play does.
    Play,
    /// The characters whose names hold each word of a text, whatever its case and its accents.
    Cast { find: Option<String> },
    /// The clock, and a character's mind, now or at a past time.
    State { who: Option<String>, at: Option<Time> },
    /// Why a character did a deed, or else why it is doing what it is.
    Why { who: String, deed: Option<u64> },
    /// What stands in the way of an action.
    WhyNot { who: String, verb: String },
    /// Stops the clock.
    Pause,
    /// Starts it again.
    Resume,
    /// Plays some ticks, and pauses.
    Step { ticks: u32 },
    /// Sets the story seconds to a second.
    Speed { speed: u32 },
    /// Fires a sensor.
    Press { sensor: Name },
    /// Points the stage at characters, areas or houses.
    Watch { names: Vec<Name> },
    /// The numbers in a character's lines.
    Dials { who: String },
    /// Moves a dial, unless the play has been edited since that edition.
    Tune { edition: u64, dial: usize, value: f64 },
    /// Goes back to the numbers in the files.
    Revert,
    /// Writes the tuned numbers to the files.
    WriteBack,
    /// The tuned numbers, as a diff.
    Patch,
    /// How the aims stand.
    Aims,
    /// Begins to tune to them.
    TuneToAims,
    /// Ends that, with the best so far.
    StopTuning,
}

impl Room {
    /// Begins to keep the history.
    pub fn open(
        handle: RingHandle,
        reloader: Arc<Reloader>,
        touches: Sender<Input>,
        has_clock: bool,
    ) -> Result<Self, Fault> {
        let sampler = Arc::new(Sampler::new(handle.clone()));
        let room = Self {
            aims: Aims::new(reloader.clone()),
            handle,
            reloader,
            sampler: sampler.clone(),
            touches,
            has_clock,
            under_way: 0.into(),
        };
        detach("sampler", move || _ = sampler.work()).map(|()| room)
    }

    pub fn call(&self, call: Call) -> Result<Value, Fault> {
        let answer = match self.under_way.fetch_add(1, Relaxed) < CALLS {
            true => self.answer(call),
            false => Err(Fault::new("too many calls are waiting for the mind")),
        };
        self.under_way.fetch_sub(1, Relaxed);
        answer
    }

    fn answer(&self, call: Call) -> Result<Value, Fault> {
        let Self { handle, reloader, .. } = self;
        let done = |()| json!({});
        match call {
            Call::Play => Ok(self.play()),
            Call::Cast { find } => Ok(self.cast(&find.unwrap_or_default())),
            Call::State { who, at } => Ok(self.state(who.as_deref(), at)),
            Call::Why { who, deed } => Ok(json!({ "reasons": self.why(normalised(&who), deed)? })),
            Call::WhyNot { who, verb } => {
                let reasons = handle.ask(move |mind| mind.insight().why_not(&who, &verb))?;
                Ok(json!({ "reasons": reasons? }))
            }
            Call::Pause | Call::Resume | Call::Step { .. } | Call::Speed { .. }
                if !self.has_clock =>
            {
                Err(Fault::new("the game keeps the clock"))
            }
            Call::Pause | Call::Resume => {
                handle.clock.set_paused(matches!(call, Call::Pause));
                Ok(json!({}))
            }
            Call::Step { ticks } => {
                handle.clock.step(within("ticks", ticks, LONGEST_STEP)?);
                Ok(json!({}))
            }
            Call::Speed { speed } => self.set_speed(speed).map(done),
            Call::Press { sensor } => self.input(Input::Press { sensor }).map(done),
            Call::Watch { names } => self.input(Input::Watch { names }).map(done),
            Call::Dials { who } => {
                let (edition, dials) = reloader.settings(&normalised(&who));
                Ok(json!({ "edition": edition, "dials": dials }))
            }
            Call::Tune { edition, dial, value } => reloader.tune(edition, dial, value).map(done),
            Call::Revert => reloader.revert().map(done),
            Call::WriteBack => {
                let files = reloader.write_back()?;
                let files = Vec::from_iter(files.iter().map(|file| file.to_string_lossy()));
                Ok(json!({ "files": files }))
            }
            Call::Aims => self.aims.state(),
            Call::TuneToAims => self.aims.tune().map(done),
            Call::StopTuning => {
                self.aims.stop();
                Ok(json!({}))
            }
            Call::Patch => Ok(json!({ "patch": reloader.patch() })),
        }
    }

    fn play(&self) -> Value {
        let notice = self.reloader.notice();
        let programme = &notice.programme;
        json!({
            "revision": notice.revision,
            "edition": notice.edition,
            "title": programme.title,
            "tick": programme.tick,
            "clock": programme.clock,
            "on_foot": programme.terrain == pathema_protocol::Terrain::Floors,
            "houses": programme.town.as_ref().map(|town| &town.name),
            "sensors": programme.sensors,
            "verbs": Vec::from_iter(programme.verbs.iter().map(|verb| &verb.name)),
            "has_files": self.reloader.has_files,
            "has_clock": self.has_clock,
            "tuned": notice.tuned,
            "errors": notice.errors,
            "warnings": notice.warnings,
            "has_aims": notice.has_aims,
            "news": notice.news,
        })
    }

    fn cast(&self, find: &str) -> Value {
        let plain = |text: &str| unaccented(&text.to_lowercase());
        let (cast, find) = (self.sampler.cast(), plain(find));
        let words = Vec::from_iter(find.split(|it: char| !it.is_alphanumeric()));
        let is_found = |name: String| words.iter().all(|word| name.contains(word));
        let mut found = cast.iter().filter(|name| is_found(plain(name).replace('_', "")));
        let names = Vec::from_iter(found.by_ref().take(NAMES));
        json!({ "names": names, "more": found.count(), "all": cast.len() })
    }

    /// It comes from the history, so a mind that is running is not asked.
    fn state(&self, who: Option<&str>, at: Option<Time>) -> Value {
        let clock = &self.handle.clock;
        let mut state = json!({
            "still": clock.is_still(),
            "revision": self.reloader.notice().revision,
            "time": clock.time(),
            "paused": clock.is_paused(),
            "speed": clock.pace(),
            "reached": clock.reached(),
        });
        let Some(who) = who.map(|who| Name::from(normalised(who))) else { return state };
        if let Err(why) = self.sampler.pick(&who, clock.is_paused()) {
            state["absent"] = why.to_string().into();
        }
        let is_present = self.sampler.cast().contains(&who);
        if let Some(record) = locked(&self.sampler.history).of(&who) {
            let summary = |deed: &Explained| json!({ "id": deed.id, "time": deed.time, "text": deed.text, "words": deed.is_words });
            let mind = record.at(at.unwrap_or(Time::MAX));
            state["mind"] = mind.and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default();
            state["deeds"] = record.deeds.iter().map(summary).collect();
            state["pulse"] = json!(record.pulse());
            state["present"] = is_present.into();
        }
        state
    }

    /// A deed's reasons. After an edit only the mind knows where their lines are, so those that it no longer has cite none.
    fn why(&self, who: String, deed: Option<u64>) -> Result<Vec<Reason>, Fault> {
        fn unplaced(mut reason: Reason) -> Reason {
            (reason.place, reason.because) =
                (None, reason.because.into_iter().map(unplaced).collect());
            reason
        }
        let kept = locked(&self.sampler.history).of(&who).and_then(|record| {
            record.deeds.iter().rfind(|it| Some(it.id) == deed).map(|it| it.reason.clone())
        });
        if let Some(kept) = kept.clone().filter(|_| self.reloader.notice().edition == 0) {
            return Ok(vec![kept]);
        }
        self.handle.ask(move |mind| {
            let mut insight = mind.insight();
            let own = insight.deeds(&who).into_iter().rfind(|it| Some(it.id) == deed);
            if let Some(reason) = own.map(|it| it.reason).or(kept.map(unplaced)) {
                return Ok(vec![reason]);
            }
            if let Some(id) = deed
                && !insight.inspect(&who)?.doing.iter().any(|&(running, _)| running == id)
            {
                return Err(Fault::new("that action was over before its reasons were kept"));
            }
            insight.why(&who)
        })?
    }

    fn set_speed(&self, speed: u32) -> Result<(), Fault> {
        self.input(Input::Pace { speed: within("speed", speed, GREATEST_PACE)? })?;
        // The stage tells the clock as well, but not while it is paused.
        self.handle.clock.set_pace(speed);
        Ok(())
    }

    /// Gives the stage an input, as a visitor would, unless the mind would refuse it.
    fn input(&self, input: Input) -> Result<(), Fault> {
        let input = self.handle.ask(|mind| mind.check(&input).map(|()| input))??;
        let sent = self.touches.try_send(input);
        sent.map_err(|_| Fault::new("too many inputs are waiting for the next tick"))
    }
}

fn within(what: &str, number: u32, most: u32) -> Result<u32, Fault> {
    let why = || Fault::new(format!("`{what}` runs from 1 to {most}"));
    (1..=most).contains(&number).then_some(number).ok_or_else(why)
}
