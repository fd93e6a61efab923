//! The host's end of a link: it asks one thing at a time, and judges what comes back.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use pathema_protocol::{Control, Input, Misread, Time, Wire, shortened};

use super::{Cause, Link, WARNINGS};

/// How many lines that were not asked for may come with no answer among them.
const FLOOD: u32 = 1000;

/// An answer that is owed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Awaited {
    Ready,
    Script(Time),
    Frame(Time),
    State,
}

/// A module at the other end of a link.
pub(crate) struct Peer {
    pub link: Link,
    /// What it owes, since when, and how long it has.
    owed: Option<(Awaited, Instant, Duration)>,
    /// Whether it has answered the programme.
    pub is_ready: bool,
    pub has_snapshots: bool,
    /// Lines that were not asked for, since its last answer or its last scene.
    strays: u32,
    /// All that it has been warned for, and how many of those have been taken.
    warnings: (Vec<Cause>, usize),
}

impl Awaited {
    /// What answers a question.
    pub fn after(question: &Wire) -> Self {
        match question {
            Wire::Report(report) => Self::Script(report.time),
            Wire::Script(script) => Self::Frame(script.time),
            Wire::Control(Control::Snapshot) => Self::State,
            _ => Self::Ready,
        }
    }

    fn in_words(self) -> String {
        match self {
            Self::Ready => "`ready`".into(),
            Self::Script(time) => format!("a `script` with `time` {time}"),
            Self::Frame(time) => format!("a `frame` with `time` {time}"),
            Self::State => "its `state`".into(),
        }
    }
}

impl Peer {
    pub fn new(link: Link) -> Self {
        let warnings = (Vec::new(), 0);
        Self { link, owed: None, is_ready: false, has_snapshots: false, strays: 0, warnings }
    }

    /// Sends a question, which must be answered within a time.
    pub fn ask(&mut self, question: &Wire, patience: Duration) -> Result<(), Cause> {
        self.ask_in(question.text(), Awaited::after(question), patience)
    }

    /// The same, for a question that is already in words.
    pub fn ask_in(&mut self, text: String, owed: Awaited, patience: Duration) -> Result<(), Cause> {
        self.owed = Some((owed, Instant::now(), patience));
        self.link.offer(text).then_some(()).ok_or("answers without reading what it is sent".into())
    }

    /// Sends something that needs no answer, if there is room for it.
    pub fn tell(&mut self, message: &Wire) {
        if self.link.offer(message.text()) {
            self.strays = 0;
        }
    }

    /// How long it has owed an answer.
    pub fn silence(&self) -> Option<Duration> {
        self.owed.map(|(_, since, _)| since.elapsed())
    }

    /// The next message, if one comes by a time. While an answer is owed, only that will do.
    pub fn hear(&mut self, until: Instant) -> Result<Option<Wire>, Cause> {
        while let Some(read) = self.link.receive(until)? {
            match read {
                Err(Misread::Stray(what) | Misread::Unknown(what)) => {
                    self.warn(format!("sent {what}"))
                }
                Err(Misread::Malformed(what) | Misread::Version(what)) => {
                    return Err(format!("sent {what}"));
                }
                Ok(Wire::Control(Control::Fault { message })) => {
                    return Err(format!("cannot go on: {}", shortened(&message, 1000)));
                }
                // The built-in mind opens with its own, since it may be serving a game.
                Ok(Wire::Programme(_)) if !self.is_ready => {}
                Ok(message) => {
                    if let Some(message) = self.judge(message)? {
                        self.strays = 0;
                        return Ok(Some(message));
                    }
                }
            }
            self.strays += 1;
            if self.strays > FLOOD {
                return Err(format!("floods the host: it sent over {FLOOD} lines unasked"));
            }
        }
        match self.owed {
            Some((_, since, patience)) if since.elapsed() >= patience => Err(self.why_silent()),
            _ => Ok(None),
        }
    }

    /// The inputs in a stage's next message, if one comes by a time.
    pub fn hear_inputs(&mut self, until: Instant) -> Result<Option<Vec<Input>>, Cause> {
        Ok(self.hear(until)?.map(|message| match message {
            Wire::Input(input) => vec![input],
            Wire::Report(report) => report.inputs,
            Wire::Control(Control::Ready { .. }) => Vec::new(),
            other => {
                self.warn(format!("sent a `{}`, which is not an input", other.kind()));
                Vec::new()
            }
        }))
    }

    /// Gives a message back if it is the one that is owed, or if none is.
    fn judge(&mut self, mut message: Wire) -> Result<Option<Wire>, Cause> {
        let Some((owed, ..)) = self.owed else { return Ok(Some(message)) };
        match (owed, &message) {
            (Awaited::Ready, Wire::Control(Control::Ready { snapshots, .. })) => {
                self.has_snapshots |= snapshots;
                self.is_ready = true;
            }
            (Awaited::Script(time), Wire::Script(script)) if script.time == time => {}
            (Awaited::Frame(time), Wire::Frame(frame)) if frame.time == time => {}
            (Awaited::State, Wire::Control(Control::State { .. })) => {}
            (_, Wire::Script(_) | Wire::Frame(_)) => {
                let (kind, time) = (message.kind(), message.time_mut().map_or(0, |time| *time));
                return Err(format!(
                    "sent a `{kind}` with `time` {time}, when it owed {}; each message has one answer, and more is a flood",
                    owed.in_words()
                ));
            }
            _ => {
                self.warn(format!("sent a `{}`, which was not asked for", message.kind()));
                return Ok(None);
            }
        }
        self.owed = None;
        Ok(Some(message))
    }

    /// The likeliest reason for which an answer has not come.
    pub fn why_silent(&mut self) -> Cause {
        let process = self.link.process.as_mut().map(|process| process.exit_cause(Duration::ZERO));
        let hint = match process {
            Some(Some(exit_cause)) => return exit_cause,
            _ if self.link.shared.is_mid_line.load(Ordering::Relaxed) => {
                "; it has sent half a line, and each message must end with a newline"
            }
            Some(None) => "; does it flush its output after each line?",
            None => "",
        };
        let owed = self.owed.map_or("an answer".into(), |(owed, ..)| owed.in_words());
        let seconds = self.silence().unwrap_or_default().as_secs_f64();
        format!("did not answer in {seconds:.1} s, when it owed {owed}{hint}")
    }

    /// Notes something that it did wrong, and that the show can go on from.
    pub fn warn(&mut self, cause: Cause) {
        let warnings = &mut self.warnings.0;
        if warnings.len() < WARNINGS && !warnings.contains(&cause) {
            let is_last = warnings.len() + 1 == WARNINGS;
            warnings.push(cause + if is_last { " (no more of its slips are shown)" } else { "" });
        }
    }

    /// The warnings that are new since this was last asked.
    pub fn take_warnings(&mut self) -> &[Cause] {
        let (warnings, taken) = &mut self.warnings;
        &warnings[std::mem::replace(taken, warnings.len())..]
    }

    /// Says that the run is over. Gives whether the module left within a time.
    pub fn dismiss(&mut self, grace: Duration) -> bool {
        self.tell(&Wire::Control(Control::End));
        self.link.close(grace)
    }
}
