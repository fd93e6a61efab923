//! The messages of Pathema's ring, and the trait that each of its modules implements.
//!
//! ```text
//! mind ── Script ──▶ body ── Frame ──▶ stage ── Report ──▶ mind
//! ```
//!
//! Each module is first given the [`Programme`]. Lengths are metres with y up, and angles are
//! radians.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod backoff;
mod dice;
mod fault;
mod frame;
mod ground;
mod look;
mod message;
mod module;
mod posture;
mod programme;
#[cfg(feature = "wire")]
mod reading;
mod report;
mod scene;
mod script;
mod setting;
mod snapshot;
mod sound;
mod speech;
pub mod stored;
mod tagged;
mod trace;
#[cfg(feature = "wire")]
mod unknown;
mod verb;
mod wire;

pub use backoff::Backoff;
pub use dice::{Dice, fingerprint};
pub use fault::{Fault, excerpt, shortened};
pub use frame::{Blend, Cue, Effect, EffectKind, Frame, Pose, Sounding};
pub use ground::{Area, Floor, Ground, Site, Surface, Town, Wall};
pub use look::{Colour, Look};
pub use message::Message;
pub use module::Module;
pub use posture::{CHANNELS, Channel, Posture};
pub use programme::{
    Entrance, Gait, Icon, Programme, Role, Sensor, Sight, Style, Terrain, VERSION, Way,
};
#[cfg(feature = "wire")]
pub use reading::Misread;
pub use report::{Datum, Input, News, Report};
pub use scene::{Lens, Scene};
pub use script::{Change, Directive, Script, Status};
pub use setting::{Camera, Scenery, SceneryKind, Shot, Sky, Water};
pub use snapshot::{Snapshot, read_json};
pub use sound::{Sound, Timbre};
pub use speech::{Offer, Speech};
pub use trace::{ConversationChange, GoalChange, Happened, Line, Outcome};
pub use verb::{Argument, Skill, Verb};
pub use wire::{Control, GREATEST_WHOLE, Wire};

/// Story time, in milliseconds. Seconds in an `f32` would be a whole second coarse in four months.
pub type Time = u64;

/// The latest story time, so that sums of times cannot overflow.
pub const LATEST: Time = 1 << 52;

/// The name of an entity, an area, a verb or a sensor. Cloning one allocates nothing, nor does making one
/// of up to 23 bytes.
pub type Name = smol_str::SmolStr;

fn is_zero(number: &f32) -> bool {
    *number == 0.0
}

/// Story time in seconds, for arithmetic and for people to read.
pub fn seconds(time: Time) -> f64 {
    time as f64 / 1000.0
}

/// Seconds as story time, to the nearest millisecond. What is not positive gives 0, and the result
/// is capped at [`LATEST`].
pub fn milliseconds(seconds: f64) -> Time {
    ((seconds * 1000.0).round() as Time).min(LATEST)
}

/// Story time in hours, minutes, seconds and tenths, as a story or a reason gives it.
pub fn clock(time: Time) -> String {
    let tenths = time / 100;
    format!("{}:{:02}:{:02}.{}", tenths / 36_000, tenths / 600 % 60, tenths / 10 % 60, tenths % 10)
}
