//! A mind that is outside the host. While it is away the actors improvise.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use pathema_protocol::{
    Change, Control, Directive, Fault, Happened, Input, Line, Message, Module, News, Outcome,
    Programme, Report, Script, Snapshot, Speech, Time, Wire, excerpt, seconds,
};

use super::connection::{Connection, Session};
use super::stored::StoredMind;
use crate::link::{Cause, Peer};
use crate::process::remark;
use crate::ring::hosted::Hosted;
use crate::ring::{Ledger, Source, Validator};

/// Milliseconds between the snapshots of a live mind, at any pace.
const SNAPSHOT_EVERY: Time = 10_000;
/// How many inputs wait for a mind that is away. The oldest make room.
const INPUTS: usize = 256;

/// The ring's mind, when that is somewhere else.
pub(crate) struct RemoteMind {
    connection: Connection,
    session: MindSession,
}

#[derive(Default)]
struct MindSession {
    ledger: Ledger,
    validator: Validator,
    is_live: bool,
    /// What the mind has yet to be sent.
    held: Report,
    /// Whether a tick has come since it was last asked.
    is_due: bool,
    /// Before this time it has no need of a report that is empty. A live mind is sent them all the same,
    /// which shows that it is still there.
    idle_until: Time,
    /// What it has been sent, and has not answered.
    asked: Option<Report>,
    /// Whether it has missed news of where things are.
    is_adrift: bool,
    /// The latest input that says what is watched.
    watched: Option<Input>,
    memory: Option<Memory>,
    /// How often it has been lost since it last answered a report.
    losses: u32,
    /// Whether the user has been told that it takes no snapshots.
    is_known_to_forget: bool,
    /// Whether it writes the trace itself.
    is_telling: bool,
    /// The lines that the host would write for it, which wait for its answer.
    lines: Vec<Happened>,
    /// What is to go to the body in this tick.
    heard: Script,
}

/// All that is needed to bring a mind back as it was.
#[derive(Clone)]
pub(crate) struct Memory {
    pub programme: Programme,
    /// Its last snapshot, if it has given one.
    pub state: Option<String>,
    /// The reports that it has answered since.
    pub reports: Vec<Report>,
}

impl RemoteMind {
    pub fn new(source: Source) -> Self {
        let session = MindSession { is_live: source.policy.is_live, ..MindSession::default() };
        Self { connection: Connection::new(source), session }
    }
}

impl Module for RemoteMind {
    type Input = Report;
    type Output = Script;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        (self.session.ledger, self.session.validator) =
            (Ledger::new(programme), Validator::new(programme));
        self.connection.open(&mut self.session)
    }

    fn step(&mut self, time: Time, report: Report) -> Result<Script, Fault> {
        let (session, viewpoint) = (&mut self.session, report.viewpoint);
        session.ledger.now = time;
        report.news.iter().for_each(|news| session.ledger.news(news));
        let watch = report.inputs.iter().rfind(|input| matches!(input, Input::Watch { .. }));
        session.watched = watch.cloned().or(session.watched.take());
        session.held.merge(Report { time, ..report });
        let is_empty = session.held.news.is_empty() && session.held.inputs.is_empty();
        session.is_due |= session.is_live || !is_empty || time >= session.idle_until;
        // The script is not wanted for two ticks.
        self.connection
            .converse(session, Duration::from_millis(session.ledger.first.tick * 3 / 2))?;
        if self.connection.is_connected() {
            self.connection.late += u64::from(session.is_due || session.asked.is_some());
        } else {
            // The ledger has all the rest, in a space that does not grow.
            let Report { news, inputs, .. } = &mut session.held;
            news.retain(|news| matches!(news, News::Done { .. } | News::Failed { .. }));
            // Only the last value of each dial counts, or one would soon push out every press.
            let mut dials = BTreeSet::new();
            inputs.reverse();
            inputs.retain(|input| match input {
                Input::Set { who, attribute, .. } => dials.insert((who.clone(), attribute.clone())),
                _ => true,
            });
            inputs.truncate(INPUTS);
            inputs.reverse();
            session.is_adrift = true;
        }
        Ok(Script { time, viewpoint, ..std::mem::take(&mut session.heard) })
    }
}

impl Hosted for RemoteMind {
    fn save(&mut self) -> Result<Snapshot, Fault> {
        let session = &mut self.session;
        if let Some(state) = self.connection.state(session)? {
            let programme =
                session.memory.take().map_or(session.ledger.first.clone(), |it| it.programme);
            session.memory = Some(Memory { programme, state: Some(state), reports: Vec::new() });
        }
        match self.connection.has_snapshots() {
            _ if session.memory.is_some() && self.connection.has_snapshots() != Some(false) => {}
            Some(true) => return Err(Fault::new("cannot save: the mind gave no snapshot")),
            _ if std::mem::replace(&mut session.is_known_to_forget, true) => {}
            _ => remark(
                "warning: the mind takes no snapshots, so it will start afresh from this state",
            ),
        }
        let mut held = session.asked.clone().unwrap_or_default();
        held.merge(session.held.clone());
        Snapshot::of(&StoredMind {
            ledger: session.ledger.clone(),
            held,
            heard: session.heard.clone(),
            is_adrift: session.is_adrift,
            watched: session.watched.clone(),
            memory: session.memory.clone(),
            is_telling: session.is_telling,
        })
    }

    fn resume(&mut self, programme: &Programme, snapshot: &Snapshot) -> Result<(), Fault> {
        let StoredMind { mut ledger, held, heard, is_adrift, watched, mut memory, is_telling } =
            snapshot.state()?;
        ledger.first.trace = programme.trace;
        match &mut memory {
            Some(memory) => memory.programme.trace = programme.trace,
            None => remark("note: the mind gave no snapshot for this state, so it starts afresh"),
        }
        self.session = MindSession {
            validator: Validator::new(programme),
            is_live: self.session.is_live,
            held,
            heard,
            is_adrift: is_adrift || memory.is_none(),
            ledger,
            watched,
            memory,
            is_telling,
            ..MindSession::default()
        };
        self.connection.open(&mut self.session)
    }
}

impl MindSession {
    /// Takes a directive off the ledger.
    fn end(&mut self, id: u64, result: Outcome, reason: Option<&String>) {
        let ended = self.ledger.running.remove(&id).filter(|_| self.ledger.first.trace);
        if let Some(Directive { who, verb, .. }) = ended.map(|it| *it) {
            self.lines.push(Happened::Outcome { who, verb, result, reason: reason.cloned() });
        }
    }

    fn end_as_told(&mut self, news: &[News]) {
        for news in news {
            match news {
                News::Done { id } => self.end(*id, Outcome::Done, None),
                News::Failed { id, reason } => self.end(*id, Outcome::Failed, Some(reason)),
                _ => {}
            }
        }
    }

    fn write_lines(&mut self, time: Time) {
        let lines = self.lines.drain(..).filter(|_| self.ledger.first.trace);
        self.heard.trace.extend(lines.map(|what| Line { time: seconds(time), what }));
    }

    /// Ends all that a mind began which is not coming back, so that the next may use its ids.
    fn start_afresh(&mut self) {
        let news = std::mem::take(&mut self.held.news);
        self.end_as_told(&news);
        for id in Vec::from_iter(self.ledger.running.keys().copied()) {
            self.end(id, Outcome::Cancelled, None);
            self.heard.changes.push(Change::Cancel { id });
        }
        self.is_adrift |= !news.is_empty();
        self.write_lines(self.ledger.now);
    }

    /// Takes one of a script's changes. Says whether the body is to have it.
    fn admit(&mut self, change: &mut Change, peer: &mut Peer) -> bool {
        let mut refusal = None;
        match change {
            Change::Direct(directive) => {
                let id = directive.id;
                if self.ledger.running.contains_key(&id) {
                    peer.warn(format!(
                        "sent a directive with the id {id}, which is running; it is dropped"
                    ));
                    return false;
                }
                let length = directive.text.trim_end().len();
                if let Err(reason) =
                    self.validator.directive(directive, |who| self.ledger.find(who))
                {
                    let written = excerpt(&directive.text[..length]);
                    peer.warn(format!("sent `{written}`, which fails: {reason}"));
                    refusal = Some(News::Failed { id, reason });
                }
                if self.ledger.first.trace && !self.is_telling {
                    let Directive { who, verb, text, .. } = directive.clone();
                    self.lines.push(Happened::Directive { who, verb, text });
                }
            }
            Change::Cancel { id } => self.end(*id, Outcome::Cancelled, None),
            Change::Line(speech) if self.ledger.first.trace && !self.is_telling => {
                let Speech { who, text, id, .. } = speech.clone();
                self.lines.push(Happened::Line { who, text, id });
            }
            // A mind that has started afresh may bring on again those that are still there.
            Change::Enter(entrance) if self.ledger.find(&entrance.name).is_some() => return false,
            Change::Enter(entrance) if !self.ledger.has_area(&entrance.area) => {
                let (who, area) = (excerpt(&entrance.name), excerpt(&entrance.area));
                peer.warn(format!("brought `{who}` on in an unknown area, `{area}`"));
            }
            _ => {}
        }
        self.ledger.change(change);
        let is_sound = refusal.is_none();
        self.held.news.extend(refusal);
        is_sound
    }
}

impl Session for MindSession {
    fn greeting(&mut self) -> VecDeque<Wire> {
        // One that has answered nothing has nothing to remember.
        let memory =
            self.memory.take_if(|memory| memory.state.is_some() || !memory.reports.is_empty());
        let memory = memory.unwrap_or_else(|| {
            self.start_afresh();
            Memory { programme: self.ledger.programme(), state: None, reports: Vec::new() }
        });
        let Memory { programme, state, reports } = self.memory.insert(memory);
        let mut greeting = VecDeque::from([Wire::Programme(programme.clone().into())]);
        greeting.extend(state.clone().map(|state| Wire::Control(Control::Restore { state })));
        greeting.extend(reports.iter().cloned().map(Wire::Report));
        greeting
    }

    fn forget_state(&mut self) {
        self.memory = None;
        self.is_adrift = true;
    }

    fn question(&mut self, has_snapshots: bool) -> Option<Wire> {
        self.memory.take_if(|_| !(has_snapshots && self.is_live));
        let remembered = self.memory.as_ref().map_or(0, |memory| memory.reports.len() as Time);
        if remembered * self.ledger.first.tick >= SNAPSHOT_EVERY {
            return Some(Wire::Control(Control::Snapshot));
        }
        let mut report =
            std::mem::take(&mut self.is_due).then(|| std::mem::take(&mut self.held))?;
        // What is still on its way from an earlier mind's directives means nothing to this one.
        report.news.retain(|news| match news {
            News::Done { id } | News::Failed { id, .. } => self.ledger.running.contains_key(id),
            _ => true,
        });
        if std::mem::take(&mut self.is_adrift) {
            report.news.splice(..0, self.ledger.bearings());
            report.inputs.splice(..0, self.watched.clone());
        }
        Some(self.asked.insert(report).clone().into())
    }

    fn hear(&mut self, answer: Wire, peer: &mut Peer) -> Result<(), Cause> {
        let mut script = match answer {
            Wire::Script(script) => script,
            Wire::Control(Control::State { state }) => {
                self.memory = self
                    .memory
                    .take()
                    .filter(|_| !state.is_empty())
                    .map(|memory| Memory { state: Some(state), reports: Vec::new(), ..memory });
                return Ok(());
            }
            _ => return Ok(()),
        };
        script.changes.iter().try_for_each(Validator::numbers)?;
        self.idle_until = script.idle_until.unwrap_or(0);
        let report = self.asked.take().unwrap_or_default();
        self.end_as_told(&report.news);
        for input in &report.inputs {
            if let Input::Press { sensor } = input
                && self.ledger.has_sensor(sensor)
            {
                self.lines.push(Happened::Sensor { sensor: sensor.clone() });
            }
        }
        script.changes.retain_mut(|change| self.admit(change, peer));
        self.is_telling |= !script.trace.is_empty();
        if self.is_telling {
            self.lines.clear();
        }
        self.write_lines(script.time);
        self.heard.merge(script);
        if let Some(memory) = &mut self.memory {
            memory.reports.push(report);
        }
        self.losses = 0;
        Ok(())
    }

    /// The first loss may be chance. After a second the inputs are suspected, and then the memory.
    fn lost(&mut self) {
        self.losses += 1;
        if let Some(mut report) = self.asked.take() {
            report.inputs.retain(|_| self.losses < 2);
            report.merge(Report { time: self.ledger.now, ..std::mem::take(&mut self.held) });
            self.held = report;
            self.is_due = true;
        }
        self.memory.take_if(|_| self.losses > 2);
    }
}
