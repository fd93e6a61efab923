//! The body as a module of the ring: it takes scripts, and gives frames.

use pathema_protocol::{Fault, Frame, Module, Programme, Script, Snapshot, Time};

use crate::swimming::Pod;
use crate::version::Version;
use crate::walking::Troupe;

/// The director and the actors.
pub struct Company(Box<dyn Module<Input = Script, Output = Frame>>);

impl Default for Company {
    fn default() -> Self {
        Self(Box::new(Pod::default()))
    }
}

impl Module for Company {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        *self = if programme.on_foot { Self(Box::new(Troupe::default())) } else { Self::default() };
        self.0.open(programme)
    }

    fn step(&mut self, time: Time, script: Script) -> Result<Frame, Fault> {
        self.0.step(time, script)
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        self.0.snapshot()
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        Version::check(snapshot)?;
        self.0.restore(snapshot)
    }
}
