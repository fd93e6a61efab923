//! Pathema's two languages: plays, which authors write, and directives, which the mind writes.
//!
//! Data moves one way: bytes (`decode`), syntax tree (`syntax`), checked play (`check`, [`play`]).
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

#![cfg_attr(not(feature = "full"), allow(dead_code, reason = "features read some of the notes"))]

mod check;
mod decode;
mod diagnostic;
pub mod directive;
pub mod index;
pub mod limits;
pub mod play;
mod plural;
mod source;
pub mod stand_in;
mod suggest;
mod survey;
mod syntax;
pub mod translation;

use std::path::Path;

pub use decode::{Text, decode};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use source::{Files, Sources, Span};
pub use suggest::{mend, nearest, unaccented};
pub use survey::Survey;
pub use syntax::errors::is_letter;
pub use syntax::expected::{CURSOR, Expected, is_name, keywords};
pub use syntax::token::{Part, Token, tokens};

/// Room for the deepest play that the limits allow, whatever thread it is loaded on.
const STACK_BYTES: usize = 32 << 20;

/// What came of reading a play.
#[derive(Debug)]
pub struct Reading {
    /// The play, unless it has errors.
    pub play: Option<play::Play>,
    /// Its text.
    pub sources: Sources,
    /// Its errors and warnings.
    pub diagnostics: Diagnostics,
}

/// Reads and checks the play whose entry file is at `path`. With no builder it can have no town.
pub fn read(path: &Path, files: &dyn Files, builder: Option<play::town::Builder>) -> Reading {
    // A browser that runs out of its own stack abandons this one, which the next readings then go on in.
    stacker::maybe_grow(STACK_BYTES, 2 * STACK_BYTES, || {
        let mut sources = Sources::default();
        let mut diagnostics = Diagnostics::default();
        let syntax = syntax::read(path, files, &mut sources, &mut diagnostics);
        let mut play = check::check(&syntax, &sources, files, builder, &mut diagnostics, None);
        if diagnostics.errors() == 0 {
            translation::load(&mut play, path, files, &mut sources, &mut diagnostics);
        }
        Reading { play: (diagnostics.errors() == 0).then_some(play), sources, diagnostics }
    })
}

/// Text as it is compared: in normal form C.
pub fn normalised(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}
