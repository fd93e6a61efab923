//! A module's end of a link: it answers a host, or a game.

use std::collections::VecDeque;
use std::net::Shutdown;
use std::sync::Weak;
use std::time::Duration;

use pathema_grammar::directive::Sentence;
use pathema_protocol::{
    Change, Control, Datum, Directive, Fault, LATEST, Message, Misread, Module, Programme, Report,
    Snapshot, Time, VERSION, Wire,
};

use super::{Access, Address, Link, Listener, Shared, WARNINGS};
use crate::process::{STACK_BYTES, remark};

/// How many clients one listener serves at once. The oldest makes room, as it may be long dead.
const CLIENTS: usize = 32;
/// How many inputs and pieces of news may wait for a report.
const WAITING: usize = 100_000;

/// Where a module is served.
pub enum Place {
    /// On standard input and output.
    Standard,
    /// To each client that connects to an address.
    Listen(Address),
    /// To a host that listens at a `ws://` address.
    Connect(String),
}

/// A module, and how far its conversation has got.
pub(crate) struct Service<M: Module> {
    module: M,
    /// What it opens with if it is sent no programme.
    own: Option<Programme>,
    /// The time of its last step, once it has opened.
    time: Option<Time>,
    /// What has come in messages of its own, for the next report.
    waiting: Report,
}

impl Place {
    /// Has a conversation over each link. Only a listener has more than one, and it never returns.
    pub(crate) fn attend(
        &self,
        name: &str,
        access: &Access,
        converse: impl Fn(Link) -> Result<(), Fault> + Sync,
    ) -> Result<(), Fault> {
        let listener = match self {
            Self::Standard => return converse(Link::standard()),
            Self::Connect(url) => return converse(Link::connect(url, access.token())),
            Self::Listen(address) => Listener::open(*address, access, name)?,
        };
        let mut clients = VecDeque::<Weak<Shared>>::new();
        std::thread::scope(|scope| {
            while let Some(link) = listener.next() {
                clients.retain(|client| client.strong_count() > 0);
                let oldest = (clients.len() >= CLIENTS).then(|| clients.pop_front()?.upgrade());
                if let Some(socket) = oldest.flatten().as_ref().and_then(|old| old.socket.get()) {
                    let _ = socket.shutdown(Shutdown::Both);
                }
                clients.push_back(std::sync::Arc::downgrade(&link.shared));
                let serve =
                    || converse(link).unwrap_or_else(|why| remark(format!("warning: {why}")));
                let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                if let Err(why) = thread.spawn_scoped(scope, serve) {
                    remark(format!("warning: cannot serve a client: {why}"));
                }
            }
        });
        Ok(())
    }
}

impl Link {
    /// For a module: the next message that can be read, or nothing if the conversation is over.
    /// One that cannot be read is answered with a fault.
    pub fn next_message(&mut self) -> Result<Option<Wire>, Fault> {
        loop {
            match self.wait() {
                Ok(Ok(Wire::Control(Control::End))) => return Ok(None),
                Ok(Ok(Wire::Control(Control::Fault { message }))) => {
                    let message = pathema_protocol::shortened(&message, 1000);
                    return Err(Fault::new(format!("the host says: {message}")));
                }
                Ok(Ok(message)) => return Ok(Some(message)),
                Ok(Err(Misread::Unknown(what))) => self.ignore(what),
                Ok(Err(Misread::Stray(what) | Misread::Malformed(what))) => {
                    self.send(&Wire::fault(format!("it was sent {what}")));
                }
                Ok(Err(Misread::Version(what))) => {
                    return Err(Fault::new(format!("it was sent {what}")));
                }
                Err(cause) if cause.starts_with(super::socket::UNREACHED) => {
                    return Err(Fault::new(format!("the host {cause}")));
                }
                Err(_) => return Ok(None),
            }
        }
    }

    /// Warns of something once, since a later host may send it in every tick.
    fn ignore(&mut self, what: String) {
        if self.ignored.len() < WARNINGS && !self.ignored.contains(&what) {
            remark(format!("warning: ignored {what}"));
            self.ignored.push(what);
        }
    }

    /// Ends a module's conversation, and tells the other end of any fault.
    pub fn conclude(mut self, result: Result<(), Fault>) -> Result<(), Fault> {
        result.as_ref().err().into_iter().for_each(|fault| self.send(&Wire::fault(fault)));
        // Whoever reads a pipe may take its time, as a pager does.
        let is_socket = self.shared.socket.get().is_some();
        self.close(Duration::from_secs(if is_socket { 5 } else { 86_400 }));
        result
    }
}

impl<M: Module> Service<M> {
    pub fn new(module: M) -> Self {
        Self { module, own: None, time: None, waiting: Report::default() }
    }

    /// Gives it a programme of its own.
    pub fn with(self, own: Programme) -> Self {
        Self { own: Some(own), ..self }
    }

    /// Answers until the conversation is over.
    pub fn serve(mut self, mut link: Link) -> Result<(), Fault> {
        let result = self.converse(&mut link);
        link.conclude(result)
    }

    fn converse(&mut self, link: &mut Link) -> Result<(), Fault> {
        while let Some(message) = link.next_message()? {
            let answer = match message {
                Wire::Programme(programme) => {
                    self.open(&programme)?;
                    Ok(Some(self.ready()))
                }
                message => self.answer(message),
            };
            if let Some(answer) = answer.unwrap_or_else(|fault| Some(Wire::fault(fault))) {
                link.send(&answer);
            }
        }
        Ok(())
    }

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        if programme.start > LATEST {
            return Err(Fault::new("the programme's `start` is past 2^52"));
        }
        (self.time, self.own) = (Some(programme.start), None);
        self.module.open(programme)
    }

    fn ready(&self) -> Wire {
        Wire::Control(Control::Ready {
            version: VERSION,
            snapshots: self.module.snapshot().is_ok(),
        })
    }

    fn answer(&mut self, message: Wire) -> Result<Option<Wire>, Fault> {
        self.own.take().map_or(Ok(()), |own| self.open(&own))?;
        let now = self.time.ok_or(Fault::new("it must be sent the programme first"))?;
        let is_mind = M::Input::try_from(Wire::Report(Report::default())).is_ok();
        if self.waiting.inputs.len() + self.waiting.news.len() >= WAITING
            && matches!(message, Wire::Input(_) | Wire::News(_))
        {
            return Err(Fault::new(format!("{WAITING} messages already wait for a `report`")));
        }
        match message {
            Wire::Input(input) if is_mind => self.waiting.inputs.push(input),
            Wire::News(news) if is_mind => self.waiting.news.push(news),
            Wire::Control(Control::Snapshot) => {
                let state = self.module.snapshot()?.text_with(&self.waiting);
                return Ok(Some(Wire::Control(Control::State { state })));
            }
            Wire::Control(Control::Restore { state }) => {
                let (snapshot, waiting) = Snapshot::from_text_with(&state)?;
                self.module.restore(&snapshot)?;
                (self.time, self.waiting) = (Some(0), waiting);
                return Ok(Some(self.ready()));
            }
            // A game may answer the mind's programme as a module would.
            Wire::Control(Control::Ready { .. }) => {}
            Wire::Control(request) => return Ok(self.module.control(request)?.map(Wire::Control)),
            message => return self.step(now, message),
        }
        Ok(None)
    }

    fn step(&mut self, now: Time, mut message: Wire) -> Result<Option<Wire>, Fault> {
        let time = message.time_mut().map_or(now, |time| *time);
        if !(now..=LATEST).contains(&time) {
            let why =
                format!("`time` is {time}, and must be from {now} to 2^52: it never goes back");
            return Err(Fault::new(why));
        }
        if let Wire::Report(report) = &mut message {
            self.waiting.merge(std::mem::take(report));
            *report = std::mem::take(&mut self.waiting);
        }
        let input = M::Input::try_from(message).map_err(|other| other.misdirected())?;
        self.time = Some(time);
        let mut answer: Wire = self.module.step(time, input)?.into();
        answer.time_mut().into_iter().for_each(|stamp| *stamp = time);
        match &mut answer {
            Wire::Report(report) if report.inputs.is_empty() => return Ok(None),
            Wire::Script(script) => {
                spell_out_all(script.changes.iter_mut().filter(|it| !is_spelt_out(it)))
            }
            _ => {}
        }
        Ok(Some(answer))
    }
}

/// Fills in a directive's actor, verb and objects, so that whoever is sent it need not parse it.
pub(crate) fn spell_out(directive: &mut Directive) -> Result<(), Fault> {
    let Sentence { actor, verb, objects, options, .. } = directive.text.parse()?;
    (directive.who, directive.verb, directive.objects) = (actor, verb, objects);
    options
        .into_iter()
        .for_each(|(name, value)| _ = directive.options.entry(name).or_insert(value));
    Ok(())
}

/// Whether the mind has given a directive its parts. A text rounds its numbers, so those are read again.
fn is_spelt_out(change: &Change) -> bool {
    let is_number = |object: &Datum| matches!(object, Datum::Number(_));
    matches!(change, Change::Direct(it) if !it.verb.is_empty() && !it.objects.iter().any(is_number))
}

/// Spells out each directive among some changes that can be read.
pub(crate) fn spell_out_all<'a>(changes: impl IntoIterator<Item = &'a mut Change>) {
    for change in changes {
        if let Change::Direct(directive) = change {
            let _ = spell_out(directive);
        }
    }
}
