//! What the ring asks of a mind or a body, wherever that is.

use std::marker::PhantomData;

use pathema_body::{Body, StandIn};
use pathema_mind::hosting::MindModule;
use pathema_protocol::{Fault, Frame, Module, Programme, Report, Script, Snapshot, Time};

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

/// In a replay, the place of a module that was outside the host. The recording holds what it said.
#[derive(Default)]
pub(crate) struct Absent<Output>(PhantomData<Output>);

impl Module for Absent<Script> {
    type Input = Report;
    type Output = Script;

    fn open(&mut self, _: &Programme) -> Result<(), Fault> {
        Ok(())
    }

    fn step(&mut self, time: Time, report: Report) -> Result<Script, Fault> {
        Ok(Script { time, viewpoint: report.viewpoint, ..Script::default() })
    }
}

impl Module for Absent<Frame> {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, _: &Programme) -> Result<(), Fault> {
        Ok(())
    }

    fn step(&mut self, time: Time, _: Script) -> Result<Frame, Fault> {
        Ok(Frame { time, ..Frame::default() })
    }
}

impl<Output> Hosted for Absent<Output>
where
    Self: Module,
{
    fn resume(&mut self, _: &Programme, _: &Snapshot) -> Result<(), Fault> {
        Ok(())
    }
}
