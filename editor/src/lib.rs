//! What helps in writing plays: the formatter and the language server.
//!
//! Neither knows the language. The parser and the checker say what each word is and what could
//! come next, so a new form needs only a line in `help.txt`.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod analysis;
mod completion;
mod document;
mod format;
mod hover;
mod rename;
mod server;
mod uri;
mod workspace;

pub use format::{Refusal, format};
pub use server::serve;
