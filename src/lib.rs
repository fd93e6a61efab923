//! Believable characters, written as plays.
//!
//! This library is the *mind* alone, for a game that has its own bodies and pictures. Load a
//! [`Play`], start a [`Mind`], and in each frame tell it what has happened and take its [`Order`]s.
//!
//! ```
//! use pathema::{Mind, Order, Play, Value};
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
//! # Ok::<(), pathema::Error>(())
//! ```
//!
//! The `pathema` command performs a play with the built-in body and stage as well. To replace one
//! of its three modules and keep the others, see [`module`].

mod cli;

#[doc(hidden)]
pub use cli::command_line;
pub use pathema_host::module;
pub use pathema_mind::{Directive, Mind, Order, Play, Value};
pub use pathema_protocol::Fault as Error;
