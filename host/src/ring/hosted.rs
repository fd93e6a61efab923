//! What the ring asks of a mind or a body, wherever that is.

use pathema_body::{Body, StandIn};
use pathema_mind::hosting::MindModule;
use pathema_protocol::{Fault, Frame, Message, Module, Programme, Report, Script, Snapshot, Time};

pub(crate) type AnyMind = Box<dyn Hosted<Input = Report, Output = Script>>;
pub(crate) type AnyBody = Box<dyn Hosted<Input = Script, Output = Frame>>;

/// A module, as the host sees it.
pub(crate) trait Hosted: Module {
    /// Its part of a state. One that is in another process may have to be asked.
    fn save(&mut self) -> Result<Snapshot, Fault> {
        self.snapshot()
    }

    /// Opens, and carries on from what `save` gave.
    fn resume(&mut self, programme: &Programme, snapshot: &Snapshot) -> Result<(), Fault> {
        self.open(programme)?;
        self.restore(snapshot)
    }

    /// Itself, if it is the built-in mind, which can be looked into and given another play.
    fn built_in(&mut self) -> Option<&mut MindModule> {
        None
    }
}

impl Hosted for Body {}

impl Hosted for StandIn {}

impl Hosted for MindModule {
    fn built_in(&mut self) -> Option<&mut MindModule> {
        Some(self)
    }
}

/// In a replay, the place of a module that was outside the host. The recording holds what it said,
/// and this function answers when it said nothing.
pub(crate) struct Absent<Input, Output>(pub fn(Time, Input) -> Output);

impl<Input: Message, Output: Message> Module for Absent<Input, Output> {
    type Input = Input;
    type Output = Output;

    fn open(&mut self, _: &Programme) -> Result<(), Fault> {
        Ok(())
    }

    fn step(&mut self, time: Time, input: Input) -> Result<Output, Fault> {
        Ok(self.0(time, input))
    }
}

impl<Input: Message, Output: Message> Hosted for Absent<Input, Output> {
    fn resume(&mut self, _: &Programme, _: &Snapshot) -> Result<(), Fault> {
        Ok(())
    }
}
