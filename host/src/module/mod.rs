//! Write a mind, a body or a stage in Rust, and keep the other two.
//!
//! Implement [`Module`], and [`serve`] it from `main`. This body poses no one, and says at once
//! that every directive is done:
//!
//! ```no_run
//! # mod pathema { pub use {pathema_host::module, pathema_mind::{Error, Order}}; }
//! use pathema::module::{Frame, Module, Programme, Script, serve};
//! use pathema::{Error, Order};
//!
//! struct Ghost;
//!
//! impl Module for Ghost {
//!     type Input = Script;
//!     type Output = Frame;
//!
//!     fn open(&mut self, _: &Programme) -> Result<(), Error> {
//!         Ok(())
//!     }
//!
//!     fn step(&mut self, script: &Script) -> Result<Frame, Error> {
//!         let mut frame = Frame::default();
//!         for order in script.orders() {
//!             if let Order::Direct(directive) = order {
//!                 frame.done(directive.id);
//!             }
//!         }
//!         Ok(frame)
//!     }
//! }
//!
//! fn main() -> Result<(), Error> {
//!     serve(Ghost)
//! }
//! ```
//!
//! Then `pathema run --body exec:path/to/ghost` performs with it, and `pathema conform` says what
//! else a body must do.
//!
//! Times are milliseconds of story time, points are metres with y up, and angles are radians. The
//! methods cover what most modules need. For the rest, such as looks, joints and sounds, each
//! message has `json` and `from_json`, in the form that `pathema schema` describes.

mod frame;
mod message;
mod programme;
mod report;
mod scene;
mod script;

use pathema_protocol as protocol;
use pathema_protocol::{Fault, Fault as Error, Snapshot, Time};

use crate::link::{Access, Link, Place, Service, Spec};
pub use frame::{Frame, Pose};
use message::Carried;
pub use message::Message;
pub use programme::{Area, Entrance, Programme, Verb};
pub use report::{Event, Report};
pub use scene::{Camera, Scene};
pub use script::{Feeling, Script};

/// One of the three parts of a show. An error from any of its methods is shown by the host, which
/// then takes the module to be lost.
///
/// | A | `Input` | `Output` |
/// |---|---|---|
/// | mind | [`Report`] | [`Script`] |
/// | body | [`Script`] | [`Frame`] |
/// | stage | [`Scene`] | [`Report`] |
pub trait Module {
    /// What it is sent in each tick.
    type Input: Message;
    /// What it answers with.
    type Output: Message;

    /// Starts afresh from a programme. It comes first, and again if the play is edited.
    fn open(&mut self, programme: &Programme) -> Result<(), Error>;

    /// Moves on to the time of a message, however far on that is. The answer is given that time.
    fn step(&mut self, input: &Self::Input) -> Result<Self::Output, Error>;

    /// All that has changed since it opened, in a text that only [`restore`](Self::restore) reads.
    /// A mind that gives one forgets nothing when the host has to start it again.
    fn snapshot(&self) -> Option<String> {
        None
    }

    /// Returns to a snapshot, having opened with the same programme.
    fn restore(&mut self, _snapshot: &str) -> Result<(), Error> {
        Err(Error::new("this module restores no snapshots"))
    }
}

/// Serves a module on standard input and output until the run ends, for a host that has started it
/// with `exec:`. Print nothing else to standard output.
pub fn serve(module: impl Module + Send) -> Result<(), Error> {
    Service::new(Served(module)).serve(Link::standard())
}

/// Serves a module until the run ends, for a host that waits for it with `listen:`. The address is
/// such as `ws://127.0.0.1:8080`, and any token is taken from `PATHEMA_TOKEN`.
pub fn connect(address: &str, module: impl Module + Send) -> Result<(), Error> {
    let (url, access) = (Spec::url(address).map_err(Error::new)?, Access::new(None, Vec::new()));
    Service::new(Served(module)).serve(Link::connect(&url, access.token()))
}

/// Makes and serves a module for each host that connects with `ws://`. It returns only if it cannot
/// listen. The address is a port or `HOST:PORT`; beyond loopback, `PATHEMA_TOKEN` must be set. Like
/// `pathema body --listen`, it says on standard error where it is listening.
pub fn listen<M: Module + Send>(address: &str, make: impl Fn() -> M + Sync) -> Result<(), Error> {
    let place = Place::Listen(address.parse().map_err(Error::new)?);
    let converse = |link| Service::new(Served(make())).serve(link);
    place.attend("the module", &Access::new(None, Vec::new()), converse)
}

/// A user's module, as the engine's own trait would have it. That trait is free to change.
struct Served<M>(M);

impl<M: Module + Send> protocol::Module for Served<M> {
    type Input = <M::Input as Carried>::Inner;
    type Output = <M::Output as Carried>::Inner;

    fn open(&mut self, programme: &protocol::Programme) -> Result<(), Fault> {
        self.0.open(&Programme(programme.clone()))
    }

    fn step(&mut self, _: Time, input: Self::Input) -> Result<Self::Output, Fault> {
        self.0.step(&Carried::around(input)).map(Carried::into_inner)
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        Snapshot::of(&self.0.snapshot().ok_or(Fault::new("this module takes no snapshots"))?)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.0.restore(&snapshot.state::<String>()?)
    }
}
