//! Believable characters, written as plays.
//!
//! This library is the *mind* alone, for a game that has its own bodies and pictures. Load a
//! [`Play`], start a [`Mind`], and in each frame tell it what has happened and take its [`Order`]s.
//! [`pathema_mind`] opens with an example, and `examples/game_loop.rs` is a whole loop.
//!
//! The `pathema` command performs a play with the built-in body and stage as well. To replace one
//! of its three modules and keep the others, see [`module`].

mod cli;

#[doc(hidden)]
pub use cli::command_line;
pub use pathema_host::{module, open_control_room};
pub use pathema_mind::{
    Directive, Emotion, Goal, Handle, Inspection, Line, Mind, Order, Outline, Play, Problem,
    Reason, TestResult, Value,
};
pub use pathema_protocol::Fault as Error;
