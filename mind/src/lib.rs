//! Pathema's mind, for a game that has its own bodies and pictures. Load a [`Play`], start a
//! [`Mind`], and in each frame tell it what has happened and take its [`Order`]s.
//!
//! ```
//! use pathema_mind::{Mind, Order, Play, Value};
//!
//! let play = Play::from_text(
//!     "area YARD
//!      sensor bell
//!      action bark takes 2s
//!      character Rex in YARD {
//!        on sensor bell -> desirability -6
//!        feature cross = negative
//!        goal complain { do bark when cross > 3 }
//!      }",
//! )?;
//! let mut mind = Mind::new(&play, 0);
//! mind.press("bell")?;
//! let orders = mind.step(0);
//! let [Order::Direct(directive)] = &orders[..] else { panic!("Rex should bark") };
//! assert_eq!(directive.text, "[Rex] bark [YARD]");
//! assert_eq!(mind.read("Rex", "cross")?, Value::Number(6.0));
//!
//! mind.done(directive.id);
//! mind.step(2000);
//! # Ok::<(), pathema_mind::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `diagnostics` | Errors that quote their line, and suggest a near name. Without it they give the place and the cause. |
//! | `encodings` | Files in UTF-16 and Windows-1252. Without it those are refused. |
//! | `translations` | A play's `locales/`. Without it each is a warning. |
//! | `town` | Plays that declare a `town` |
//! | `built-in` | Those two, and the plays that come with Pathema |
//! | `ground` | Warnings of ways that the built-in body could not walk, and `route` over ground that it has surveyed |
//! | `prefetch` | Some speed in large casts, on x86-64 |
//! | `full` | All of those |

mod act;
mod aims;
mod engine;
mod eval;
mod files;
mod handle;
mod insight;
mod inspector;
mod meddling;
mod mind;
mod module;
mod order;
mod outline;
mod perceive;
mod planning;
mod play;
mod react;
mod reason;
mod rehearsal;
mod schedule;
mod state;
mod stimuli;
mod testing;
mod told;
mod view;

pub use pathema_protocol::Fault as Error;

pub use handle::Handle;
pub use insight::Reason;
pub use mind::Mind;
pub use order::{Directive, Line, Order, Value};
pub use outline::{Outline, Problem, TestResult};
pub use play::Play;
pub use view::{Emotion, Goal, Inspection};

/// What Pathema's own host needs besides. Any release may change it.
#[doc(hidden)]
pub mod hosting {
    pub use crate::aims::measure_aim;
    pub use crate::eval::output::Problem;
    pub use crate::files::{Origin, find};
    pub use crate::insight::{Explained, GoalSummary, Inspection, Reason, Sample, Surroundings};
    pub use crate::inspector::{Firings, Inspector};
    pub use crate::mind::Visitor;
    pub use crate::module::MindModule;
    pub use crate::play::read;
    pub use crate::rehearsal::Rehearsal;
    pub use crate::schedule::{Schedule, Visitors};
    pub use crate::testing::{Verdict, run_test};
}
