//! Write a mind, a body or a stage in Rust, and keep the other two.
//!
//! Implement [`Module`], and [`serve`] it from `main`. This body stands still, and says at once
//! that every directive is done:
//!
//! ```no_run
//! use pathema::module::{Change, Fault, Frame, Module, News, Programme, Script, Time, serve};
//!
//! struct Statue;
//!
//! impl Module for Statue {
//!     type Input = Script;
//!     type Output = Frame;
//!
//!     fn open(&mut self, _: &Programme) -> Result<(), Fault> {
//!         Ok(())
//!     }
//!
//!     fn step(&mut self, _: Time, script: Script) -> Result<Frame, Fault> {
//!         let mut frame = Frame::default();
//!         for change in script.changes {
//!             if let Change::Direct(directive) = change {
//!                 frame.news.push(News::Done { id: directive.id });
//!             }
//!         }
//!         Ok(frame)
//!     }
//! }
//!
//! fn main() -> Result<(), Fault> {
//!     serve(Statue)
//! }
//! ```
//!
//! Then `pathema run --body exec:path/to/statue` performs with it, and `pathema conform` checks it.
//!
//! The messages gain fields and variants as the protocol grows. Build one from its `default()`,
//! and end each `match` with a `_` arm.

#[doc(no_inline)]
pub use glam::Vec3;
pub use pathema_protocol::{
    Area, Change, Cue, Datum, Directive, Effect, EffectKind, Entrance, Fault, Frame, Input, Lens,
    Module, Name, News, Pose, Posture, Programme, Report, Role, Scene, Script, Sensor, Site,
    Snapshot, Sounding, Time, Verb,
};

use crate::link::{Access, Link, Place, Service, Spec};

/// Serves a module on standard input and output until the run ends, for a host that has started it
/// with `exec:`. Print nothing else to standard output.
pub fn serve(module: impl Module) -> Result<(), Fault> {
    Service::new(module).serve(Link::standard())
}

/// Serves a module until the run ends, for a host that waits for it with `listen:`. The address is
/// such as `ws://127.0.0.1:8080`, and any token is taken from `PATHEMA_TOKEN`.
pub fn connect(address: &str, module: impl Module) -> Result<(), Fault> {
    let (url, access) = (Spec::url(address).map_err(Fault::new)?, Access::new(None, Vec::new()));
    Service::new(module).serve(Link::connect(&url, access.token()))
}

/// Makes and serves a module for each host that connects with `ws://`. It returns only if it cannot
/// listen. The address is a port or `HOST:PORT`; beyond loopback, `PATHEMA_TOKEN` must be set.
pub fn listen<M: Module>(address: &str, make: impl Fn() -> M + Sync) -> Result<(), Fault> {
    let (place, access) =
        (Place::Listen(address.parse().map_err(Fault::new)?), Access::new(None, Vec::new()));
    place.attend("the module", &access, |link| Service::new(make()).serve(link))
}
