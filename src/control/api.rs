//! What a page may ask of the running play. Each call is a JSON object, and so is its answer.

use pathema_grammar::normalised;
use pathema_mind::Deed;
use pathema_protocol::{Fault, Input, Name, Time};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Room;
use crate::locked;
use crate::ring::live::GREATEST_PACE;

/// The most names that one search gives.
const NAMES: usize = 200;
/// The most ticks in one step.
const LONGEST_STEP: u32 = 100_000;

/// A question or an order.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Call {
    /// What changes only when the play does.
    Play,
    /// The characters whose names hold a text.
    Cast {
        find: Option<String>,
    },
    /// The clock, and a character's mind, now or at a past time.
    State {
        who: Option<String>,
        at: Option<Time>,
    },
    /// Why a character did a deed, or else why it is doing what it is.
    Why {
        who: String,
        deed: Option<u64>,
    },
    WhyNot {
        who: String,
        verb: String,
    },
    Pause,
    Resume,
    Step {
        ticks: u32,
    },
    Speed {
        speed: u32,
    },
    Press {
        sensor: Name,
    },
    /// Points the stage at characters, areas or houses.
    Watch {
        names: Vec<Name>,
    },
    /// The numbers in a character's lines.
    Dials {
        who: String,
    },
    Tune {
        edition: u64,
        dial: usize,
        value: f64,
    },
    Revert,
    WriteBack,
    /// The tuned numbers, as a diff.
    Patch,
}

impl Room {
    pub(super) fn call(&self, call: Call) -> Result<Value, Fault> {
        let clock = &self.prompter.clock;
        match call {
            Call::Play => return Ok(self.play()),
            Call::Cast { find } => return Ok(self.cast(&find.unwrap_or_default())),
            Call::State { who, at } => return Ok(self.state(who.as_deref(), at)),
            Call::Why { who, deed } => return self.why(normalised(&who), deed),
            Call::WhyNot { who, verb } => {
                let reasons = self.prompter.ask(move |mind| mind.insight().why_not(&who, &verb));
                return Ok(json!({ "reasons": reasons?? }));
            }
            Call::Dials { who } => {
                let (edition, dials) = self.reloader.settings(&normalised(&who));
                return Ok(json!({ "edition": edition, "dials": dials }));
            }
            Call::Patch => return Ok(json!({ "patch": self.reloader.patch()? })),
            Call::WriteBack => {
                let files = self.reloader.write_back()?;
                let files = Vec::from_iter(files.iter().map(|file| file.to_string_lossy()));
                return Ok(json!({ "files": files }));
            }
            Call::Pause => clock.set_paused(true),
            Call::Resume => clock.set_paused(false),
            Call::Step { ticks } => clock.step(within("ticks", ticks, LONGEST_STEP)?),
            Call::Speed { speed } => {
                self.input(Input::Pace { speed: within("speed", speed, GREATEST_PACE)? })?;
                // The stage tells the clock as well, but not while it is paused.
                clock.set_pace(speed);
            }
            Call::Press { sensor } => self.input(Input::Press { sensor })?,
            Call::Watch { names } => self.input(Input::Watch { names })?,
            Call::Tune { edition, dial, value } => self.reloader.tune(edition, dial, value)?,
            Call::Revert => self.reloader.revert()?,
        }
        Ok(json!({}))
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
            "on_foot": programme.on_foot,
            "houses": programme.town.as_ref().map(|town| &town.name),
            "sensors": programme.sensors,
            "verbs": Vec::from_iter(programme.verbs.iter().map(|verb| &verb.name)),
            "has_files": self.reloader.has_files,
            "tuned": notice.tuned,
            "errors": notice.errors,
            "news": notice.news,
        })
    }

    fn cast(&self, find: &str) -> Value {
        let (cast, find) = (self.scribe.cast(), normalised(find.trim()).to_lowercase());
        let mut found = cast.iter().filter(|name| name.to_lowercase().contains(&find));
        let names = Vec::from_iter(found.by_ref().take(NAMES));
        json!({ "names": names, "more": found.count(), "all": cast.len() })
    }

    /// It comes from the history, so a mind that is running is not asked.
    fn state(&self, who: Option<&str>, at: Option<Time>) -> Value {
        let clock = &self.prompter.clock;
        let mut state = json!({
            "still": clock.is_still(),
            "revision": self.reloader.notice().revision,
            "time": clock.time(),
            "paused": clock.is_paused(),
            "speed": clock.pace(),
        });
        let Some(who) = who.map(|who| Name::from(normalised(who))) else { return state };
        if let Err(why) = self.scribe.pick(&who, clock.is_paused()) {
            state["absent"] = why.to_string().into();
        }
        let is_present = self.scribe.cast().contains(&who);
        if let Some(record) = locked(&self.scribe.history).of(&who) {
            let brief =
                |deed: &Deed| json!({ "id": deed.id, "time": deed.time, "text": deed.text });
            let mind = record.at(at.unwrap_or(Time::MAX));
            state["mind"] = mind.and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default();
            state["deeds"] = record.deeds.iter().map(brief).collect();
            state["pulse"] = json!(record.pulse());
            state["present"] = is_present.into();
        }
        state
    }

    fn why(&self, who: String, deed: Option<u64>) -> Result<Value, Fault> {
        let is_it = move |known: &&Deed| Some(known.id) == deed;
        let reason = |deed: &Deed| vec![deed.reason.clone()];
        let history = locked(&self.scribe.history);
        let kept = history.of(&who).and_then(|record| record.deeds.iter().rfind(is_it)).map(reason);
        drop(history);
        let asked = || {
            self.prompter.ask(move |mind| {
                let mut insight = mind.insight();
                let is_running =
                    |id| insight.inspect(&who).is_ok_and(|it| it.doing.iter().any(|it| it.0 == id));
                match deed.is_none_or(is_running) {
                    true => insight.why(&who),
                    false => Err(Fault::new("that action was over before its reasons were kept")),
                }
            })?
        };
        Ok(json!({ "reasons": kept.map_or_else(asked, Ok)? }))
    }

    /// Gives the stage an input, as a visitor would, unless the mind would refuse it.
    fn input(&self, input: Input) -> Result<(), Fault> {
        let input = self.prompter.ask(|mind| mind.check(&input).map(|()| input))??;
        let sent = self.touches.try_send(input);
        sent.map_err(|_| Fault::new("too many inputs are waiting for the next tick"))
    }
}

fn within(what: &str, number: u32, most: u32) -> Result<u32, Fault> {
    let why = || Fault::new(format!("`{what}` runs from 1 to {most}"));
    (1..=most).contains(&number).then_some(number).ok_or_else(why)
}
