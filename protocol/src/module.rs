//! What the host asks of a mind, a body or a stage.

use crate::message::Message;
use crate::programme::Programme;
use crate::wire::{Control, Wire};
use crate::{Fault, Snapshot, Time};

/// One of the ring's three parts. It reads no clock and does no I/O, so its output is a function of
/// the programme and of the messages that it has been given.
///
/// | A | `Input` | `Output` |
/// |---|---|---|
/// | mind | `Report` | `Script` |
/// | body | `Script` | `Frame` |
/// | stage, outside the host | `Scene` | `Report`, of which only the inputs count |
pub trait Module: Send {
    /// What the module before it sends.
    type Input: Message;
    /// What it sends to the module after it.
    type Output: Message;

    /// Takes the programme, before any other message.
    fn open(&mut self, programme: &Programme) -> Result<(), Fault>;

    /// Handles one message, and brings the module up to `time`, however far on that is.
    fn step(&mut self, time: Time, input: Self::Input) -> Result<Self::Output, Fault>;

    /// All that has changed since the module opened. Only the host asks, and only between ticks.
    fn snapshot(&self) -> Result<Snapshot, Fault> {
        Err(Fault::new("this module takes no snapshots"))
    }

    /// Returns a module that has opened with the same programme to the state in a snapshot.
    fn restore(&mut self, _snapshot: &Snapshot) -> Result<(), Fault> {
        Err(Fault::new("this module restores no snapshots"))
    }

    /// Answers a request that only a mind can, between ticks.
    fn control(&mut self, request: Control) -> Result<Option<Control>, Fault> {
        Err(Wire::Control(request).misdirected())
    }
}
