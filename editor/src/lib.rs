//! What helps in writing plays: the formatter and the language server.
//!
//! Neither knows the language. The parser and the checker say what each word is and what could
//! come next, so a new form needs only a line in `help.txt`.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod completion;
mod desk;
mod format;
mod hover;
mod page;
mod rename;
mod script;
mod server;
mod uri;

pub use format::{Refusal, format};
pub use server::serve;
