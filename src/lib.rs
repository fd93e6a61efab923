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

mod command;
mod control;
mod exhibit;
mod link;
mod mind;
pub mod module;
mod play;
mod reload;
mod ring;
mod store;
#[cfg_attr(not(feature = "graphics"), expect(dead_code, reason = "only a window has keys"))]
mod venue;
#[cfg_attr(not(feature = "graphics"), expect(dead_code, reason = "only a screen has frames"))]
mod vitals;

use std::sync::{Mutex, MutexGuard, PoisonError};

use pathema_protocol::Fault;

#[doc(hidden)]
pub use command::command_line;
pub use mind::{Directive, Mind, Order, Value};
pub use play::{Error, Play};

/// Room on a module's thread for the deepest expressions and plans that a play may have.
const STACK_BYTES: usize = 16 << 20;

/// Says something on standard error. Unlike `eprintln`, it does not panic if that is closed.
fn remark(text: impl std::fmt::Display) {
    // In one write, since modules in other processes share the stream.
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{text}\n").as_bytes());
}

/// Starts a thread that no one waits for.
fn detach(name: &str, work: impl FnOnce() + Send + 'static) -> Result<(), Fault> {
    let thread = std::thread::Builder::new().name(name.into()).stack_size(STACK_BYTES).spawn(work);
    thread.map(drop).map_err(|why| Fault::new(format!("cannot start the {name} thread: {why}")))
}

/// Takes a lock, even if a thread has crashed while holding it.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a command in a process group of its own, where Ctrl-C does not reach it.
fn shield_from_interrupt(command: &mut std::process::Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}
