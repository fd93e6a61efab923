//! `pathema conform`: scripted exchanges with a replacement, and what it got wrong in them.

mod body;
mod mind;
mod stage;

use std::time::{Duration, Instant};

use pathema_mind::hosting::MindModule;
use pathema_protocol::{Control, Entrance, Fault, Programme, Time, Wire};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::link::{Awaited, Peer, Spec};
use crate::load::load;
use crate::output::Output;
use crate::ring::{LinkPolicy, Source};
use crate::settings::Links;

/// How long a module has to exit when its input closes.
const EXIT_WAIT: Duration = Duration::from_secs(5);

/// What a check found wrong, as the rest of a sentence that opens with "it".
enum Violation {
    /// The next check can still be tried.
    Wrong(String),
    /// The conversation is over.
    Lost(String),
}

/// A module under examination.
struct Trial {
    peer: Option<Peer>,
    policy: LinkPolicy,
    programme: Programme,
    /// The story time of the next message.
    time: Time,
    /// What is done to each message before it is sent.
    alter: fn(&mut Value),
    verdicts: Verdicts,
}

struct Verdicts {
    output: Output,
    passed: u32,
    failed: u32,
    /// The checks that there was no module left to try.
    untried: u32,
}

/// What all three kinds of examination can do.
trait Checks {
    /// A short stretch of an ordinary show.
    fn routine(&mut self, trial: &mut Trial) -> Result<(), Violation>;
    /// The checks for this kind of module.
    fn conduct(&mut self, trial: &mut Trial) -> Result<(), Fault>;
}

/// One of the three modules.
pub enum Part {
    /// It answers reports with scripts.
    Mind,
    /// It answers scripts with frames.
    Body,
    /// It is shown scenes.
    Stage,
}

/// Checks a module against a play, and prints each verdict.
pub fn conform(
    part: Part,
    spec: &Spec,
    play: &std::path::Path,
    links: &Links,
) -> Result<(), Failure> {
    let programme = MindModule::new(&load(play)?, 0, 0, false).programme();
    let (part, mut checks): (_, Box<dyn Checks>) = match part {
        Part::Mind => ("mind", Box::new(mind::MindChecks::new(&programme)?)),
        Part::Body => ("body", Box::new(body::BodyChecks::new(&programme))),
        Part::Stage => ("stage", Box::new(stage::StageChecks::new(&programme)?)),
    };
    let policy = LinkPolicy::new(links, [spec], play, 0, false)?;
    let mut source = Source::new(part, spec, &policy)?;
    let verdicts = Verdicts { output: Output::standard(), passed: 0, failed: 0, untried: 0 };
    let mut trial = Trial { peer: None, policy, programme, time: 0, alter: |_| {}, verdicts };
    trial.verdicts.output.line(format_args!("checking {}", source.name))?;
    match source.await_call(None) {
        Ok(peer) => trial.peer = peer,
        Err(cause) => trial.verdicts.give("starts", Some(cause))?,
    }
    trial.examine(&mut *checks)?;
    if matches!(spec, Spec::Exec(_)) {
        trial.check("exits when its input closes", |trial| {
            let why = format!(
                "was still running {} s later; stop at the end of the input",
                EXIT_WAIT.as_secs()
            );
            let left = trial.peer()?.link.close(EXIT_WAIT);
            require(left, || why)
        })?;
    } else {
        trial.peer.iter_mut().for_each(|peer| _ = peer.dismiss(EXIT_WAIT));
    }
    trial.verdicts.close()
}

/// Fails a check unless something holds.
fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation::Wrong(otherwise())) }
}

impl Trial {
    fn examine(&mut self, checks: &mut dyn Checks) -> Result<(), Fault> {
        self.check("answers the programme with `ready`, in this version", |trial| {
            trial.exchange(&Wire::Programme(trial.programme.clone().into())).map(drop)
        })?;
        checks.conduct(self)?;
        let mut with = |trial: &mut Self, alter| {
            trial.alter = alter;
            let result = checks.routine(trial);
            trial.alter = |_| {};
            result
        };
        self.check("ignores fields that it does not know", |trial| {
            with(trial, |message| message["from_a_later_release"] = json!({"list": [1, "two"]}))
        })?;
        self.check("reads 20.0 as 20", |trial| with(trial, with_points))?;
        self.check("ignores types of message that it does not know", |trial| {
            trial.peer()?.link.offer(json!({"type": "from_a_later_release"}).to_string());
            with(trial, |_| {})
        })?;
        if self.peer.as_ref().is_some_and(|peer| peer.has_snapshots) {
            self.check("restores its own snapshot", |trial| {
                if let Wire::Control(Control::State { state }) =
                    trial.exchange(&Wire::Control(Control::Snapshot))?
                    && !state.is_empty()
                {
                    trial.exchange(&Wire::Control(Control::Restore { state }))?;
                }
                with(trial, |_| {})
            })?;
        }
        Ok(())
    }

    /// Tries one thing that a module must do. What a host would only warn of fails it too.
    fn check(
        &mut self,
        title: &str,
        attempt: impl FnOnce(&mut Self) -> Result<(), Violation>,
    ) -> Result<(), Fault> {
        if self.peer.is_none() {
            self.verdicts.untried += 1;
            return Ok(());
        }
        let result = attempt(self);
        let warnings = self.peer.iter_mut().flat_map(|peer| peer.take_warnings().to_vec());
        let mut flaws = Vec::from_iter(warnings.take(3));
        if flaws.iter().any(|flaw| flaw.contains("stray text")) {
            flaws.push("must print anything but messages to standard error".into());
        }
        self.peer.take_if(|_| matches!(result, Err(Violation::Lost(_))));
        flaws.extend(result.err().map(|(Violation::Wrong(why) | Violation::Lost(why))| why));
        self.verdicts.give(title, flaws)
    }

    fn peer(&mut self) -> Result<&mut Peer, Violation> {
        self.peer.as_mut().ok_or_else(|| Violation::Lost("has gone".into()))
    }

    fn in_words(&self, message: &Wire) -> String {
        let mut value = serde_json::from_str(&message.text()).unwrap_or_default();
        (self.alter)(&mut value);
        value.to_string()
    }

    /// Asks, and waits for the answer.
    fn exchange(&mut self, question: &Wire) -> Result<Wire, Violation> {
        let (text, patience) = (self.in_words(question), self.policy.to_start());
        let peer = self.peer()?;
        peer.ask_in(text, Awaited::after(question), patience).map_err(Violation::Lost)?;
        loop {
            if let Some(answer) =
                peer.hear(Instant::now() + patience / 20).map_err(Violation::Lost)?
            {
                return Ok(answer);
            }
        }
    }

    /// Gives the time of this tick, and moves on to the next.
    fn tick(&mut self) -> Time {
        self.time += self.programme.tick;
        self.time - self.programme.tick
    }

    /// A character that the cast does not have, and that is otherwise like its first.
    fn newcomer(&self) -> Option<Entrance> {
        let model = self.programme.cast.iter().find(|entrance| entrance.character)?;
        Some(Entrance { name: "Newcomer_1".into(), at: None, ..model.clone() })
    }
}

impl Verdicts {
    fn give(&mut self, title: &str, flaws: impl IntoIterator<Item = String>) -> Result<(), Fault> {
        let flaws = Vec::from_iter(flaws);
        *if flaws.is_empty() { &mut self.passed } else { &mut self.failed } += 1;
        self.output
            .line(format_args!("{} {title}", if flaws.is_empty() { "ok    " } else { "FAILED" }))?;
        flaws.iter().try_for_each(|flaw| self.output.line(format_args!("         it {flaw}")))?;
        self.output.flush()
    }

    fn close(mut self) -> Result<(), Failure> {
        if self.untried > 0 {
            self.output.line(format_args!("{} more could not be tried", self.untried))?;
        }
        self.output.line(format_args!("{} passed, {} failed", self.passed, self.failed))?;
        self.output.flush()?;
        if self.failed > 0 { Err(Failure::Reported) } else { Ok(()) }
    }
}

/// Writes every number as a game engine would.
fn with_points(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(with_points),
        Value::Object(fields) => fields.values_mut().for_each(with_points),
        Value::Number(number) => *value = json!(number.as_f64()),
        _ => {}
    }
}
