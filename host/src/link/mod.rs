//! Conversations with another process, over its standard input and output or over WebSocket.
//!
//! A thread reads each link and another writes it, with a bounded queue to each, so the other end
//! can neither block this one nor fill its memory.

pub(crate) mod access;
mod listener;
mod peer;
mod pipe;
mod process;
pub(crate) mod service;
mod socket;
pub(crate) mod spec;

use std::io;
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, TrySendError, bounded};
use pathema_protocol::{Control, Misread, Wire};

pub(crate) use access::{Access, Address};
pub(crate) use listener::Listener;
pub(crate) use peer::{Awaited, Peer};
use process::Process;
pub(crate) use service::{Place, Service, spell_out, spell_out_all};
pub(crate) use spec::Spec;

/// The longest message that is read, in bytes.
const LONGEST: usize = 32 << 20;
/// The same, for a `state` or a `restore`, which is as long as the game that it saves.
const LONGEST_STATE: u64 = 1 << 36;
/// The longest that is sent whole over WebSocket. One that is longer goes in parts.
const LONGEST_FRAME: usize = 1 << 30;
/// The longest that is sent whole by a link that splits. Godot drops those over 64 KB.
const LONGEST_PART: usize = 60_000;
/// How many messages wait each way.
const QUEUE: usize = 4;
/// How many warnings one link gives. The rest would only bury them.
const WARNINGS: usize = 10;

/// What the other end did wrong, as the rest of a sentence that it opens: "exited with code 3".
pub(crate) type Cause = String;

/// What the reading thread finds.
enum Arrival {
    Text(String),
    TooLong,
    Closed(Cause),
}

/// This end of a conversation. Dropping it ends the conversation, and any process that it started.
pub(crate) struct Link {
    outbox: Option<Sender<String>>,
    inbox: Receiver<Arrival>,
    /// Disconnects when the writing thread has finished.
    written: Receiver<()>,
    shared: Arc<Shared>,
    /// The pieces of a long message, so far.
    parts: String,
    /// What is left of a message that held something unknown. It comes after the word of that.
    rest: Option<String>,
    /// What a module has said that it ignores.
    ignored: Vec<String>,
    process: Option<Process>,
}

/// What a link's threads have of it.
struct Ends {
    outbox: Receiver<String>,
    inbox: Sender<Arrival>,
    written: Sender<()>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// Whether long messages are sent in parts.
    splits: AtomicBool,
    /// Whether the other end of a socket is given up if it answers no ping.
    pings: AtomicBool,
    /// Whether some of a line has come, and not its end.
    is_mid_line: AtomicBool,
    socket: OnceLock<TcpStream>,
}

impl Link {
    fn new() -> (Self, Ends) {
        let ((to_writer, outbox), (inbox, from_reader)) = (bounded(QUEUE), bounded(QUEUE));
        let ((written, is_written), shared) = (bounded(0), Arc::<Shared>::default());
        let link = Self {
            outbox: Some(to_writer),
            inbox: from_reader,
            written: is_written,
            shared: shared.clone(),
            parts: String::new(),
            rest: None,
            ignored: Vec::new(),
            process: None,
        };
        (link, Ends { outbox, inbox, written, shared })
    }

    /// Says whether long messages are to be sent in parts.
    pub fn splitting(self, splits: bool) -> Self {
        self.shared.splits.store(splits, Ordering::Relaxed);
        self
    }

    /// Has it give up a host that has vanished without closing its socket.
    pub fn pinging(self) -> Self {
        self.shared.pings.store(true, Ordering::Relaxed);
        self
    }

    /// Queues a message, if there is room. If the other end has gone, `receive` will say how.
    pub fn offer(&self, text: String) -> bool {
        let sent = self.outbox.as_ref().map(|outbox| outbox.try_send(text));
        !matches!(sent, Some(Err(TrySendError::Full(_))))
    }

    /// Queues a message, and waits for room for it.
    pub fn send(&self, message: &Wire) {
        self.outbox.iter().for_each(|outbox| drop(outbox.send(message.text())));
    }

    /// How many messages have yet to be written.
    pub fn backlog(&self) -> usize {
        let is_writing = self.written.try_recv().is_err_and(|why| why.is_empty());
        self.outbox.as_ref().filter(|_| is_writing).map_or(0, Sender::len)
    }

    /// The next message, if one comes by a time.
    pub fn receive(&mut self, until: Instant) -> Result<Option<Result<Wire, Misread>>, Cause> {
        let too_long = || {
            let phrase = format!("a line that is too long: the limit is {} MB", LONGEST >> 20);
            Ok(Some(Err(Misread::Malformed(phrase))))
        };
        if let Some(rest) = self.rest.take() {
            return Ok(Some(Wire::read(&rest)));
        }
        loop {
            let text = match self.inbox.recv_deadline(until) {
                Ok(Arrival::Text(text)) => text,
                Ok(Arrival::TooLong) => return too_long(),
                Ok(Arrival::Closed(cause)) => return Err(self.exit_cause().unwrap_or(cause)),
                Err(RecvTimeoutError::Disconnected) => return Err("has gone".into()),
                Err(RecvTimeoutError::Timeout) => return Ok(None),
            };
            match self.read(&text) {
                Ok(Wire::Control(Control::Part { text, last })) => {
                    self.parts.push_str(&text);
                    if self.parts.len() as u64 > longest(self.parts.as_bytes()) {
                        self.parts.clear();
                        return too_long();
                    } else if last {
                        let whole = std::mem::take(&mut self.parts);
                        return Ok(Some(self.read(&whole)));
                    } else if Instant::now() >= until {
                        return Ok(None);
                    }
                }
                read => return Ok(Some(read)),
            }
        }
    }

    /// Reads a message. One that is wrong only in what a later release may have added is not lost.
    fn read(&mut self, text: &str) -> Result<Wire, Misread> {
        let read = Wire::read(text);
        if matches!(read, Err(Misread::Malformed(_)))
            && let Some((rest, unknown)) = Wire::without_unknown(text)
        {
            self.rest = Some(rest);
            return Err(unknown);
        }
        read
    }

    /// The next message, however long it takes.
    pub fn wait(&mut self) -> Result<Result<Wire, Misread>, Cause> {
        loop {
            if let Some(read) = self.receive(Instant::now() + Duration::from_secs(3600))? {
                return Ok(read);
            }
        }
    }

    /// How the process ended, if there is one and it has. Its output closes a moment before that.
    fn exit_cause(&mut self) -> Option<Cause> {
        self.process.as_mut()?.exit_cause(Duration::from_millis(250))
    }

    /// Lets what is queued be written, and closes the other end's input. Says whether all was done
    /// in time, and any process that was started has exited.
    pub fn close(&mut self, grace: Duration) -> bool {
        let until = Instant::now() + grace;
        self.outbox = None;
        let is_written = self.written.recv_deadline(until).is_err_and(|why| why.is_disconnected());
        let Some(process) = &mut self.process else { return is_written };
        while process.exit_cause(Duration::from_millis(5)).is_none() {
            // It may have more to say before it goes.
            self.inbox.try_iter().take(QUEUE * 16).for_each(drop);
            if Instant::now() >= until {
                return false;
            }
        }
        true
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if self.shared.socket.get().is_some() {
            // Long enough for a last `fault` to leave, unless the other end has stopped reading.
            self.close(Duration::from_millis(50));
        }
        self.shared.socket.get().into_iter().for_each(|socket| _ = socket.shutdown(Shutdown::Both));
    }
}

impl Shared {
    /// Writes a message, whole or in parts.
    fn write(
        &self,
        text: String,
        mut write: impl FnMut(String) -> io::Result<()>,
    ) -> io::Result<()> {
        let longest =
            if self.splits.load(Ordering::Relaxed) { LONGEST_PART } else { LONGEST_FRAME };
        if text.len() <= longest {
            return write(text);
        }
        let mut rest = &text[..];
        while !rest.is_empty() {
            // JSON holds no control characters, so quoting it again doubles its length at most.
            let (part, after) = rest.split_at(rest.floor_char_boundary(LONGEST_PART / 2 - 50));
            rest = after;
            write(
                Wire::Control(Control::Part { text: part.into(), last: rest.is_empty() }).text(),
            )?;
        }
        Ok(())
    }
}

/// The most bytes in a message that begins in some way. One that carries a state names it at once.
fn longest(opening: &[u8]) -> u64 {
    let is_state = opening[..opening.len().min(256)].windows(7).any(|word| word == br#""state""#);
    if is_state { LONGEST_STATE } else { LONGEST as u64 }
}

/// Starts one of a link's threads. If it cannot start, its end of the queue is dropped, and the
/// link is seen to have gone.
pub fn detach(work: impl FnOnce() + Send + 'static) {
    let _ = std::thread::Builder::new().name("link".into()).spawn(work);
}
