//! From a syntax tree to a checked play.
//!
//! The checker goes on after an error, with a stand-in whose type fits anywhere, so that one run
//! reports every error and none twice.

mod action;
mod aim;
mod census;
mod condition;
mod conversation;
mod declare;
mod description;
mod doors;
mod effect;
mod elements;
mod episodes;
mod expression;
mod extension;
mod function;
mod goal;
mod graph;
mod ground;
mod hearsay;
mod houses;
mod kinds;
mod lints;
mod looks;
mod lookup;
mod members;
pub(crate) mod mention;
mod models;
mod names;
mod never;
mod offer;
mod pattern;
mod perform;
mod personas;
mod plan;
#[cfg(feature = "ground")]
mod reachability;
mod resources;
mod routine;
mod scenery;
mod scope;
mod speech;
mod staging;
mod test;
mod text_typos;
mod thinks;
mod town;
mod traits;
mod typing;
mod walkers;
mod world;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::play::{Index, Play};
use crate::source::{Files, Sources, Span};
use crate::syntax::{Node, Syntax};

/// Checks a play. The result is whole only if no error was reported.
pub(crate) fn check(
    syntax: &Syntax,
    sources: &Sources,
    files: &dyn Files,
    builder: Option<crate::play::town::Builder>,
    diagnostics: &mut Diagnostics,
    notes: Option<&mut mention::Notes>,
) -> Play {
    let mut checker = Checker {
        syntax,
        sources,
        files,
        builder,
        diagnostics,
        notes,
        play: Play::default(),
        declared: Default::default(),
        personas: Default::default(),
        members: Default::default(),
        resources: Default::default(),
        routines: Default::default(),
        signatures: Default::default(),
        scope: Default::default(),
        usage: Default::default(),
        staged: Default::default(),
        texts: Default::default(),
    };
    checker.declare();
    checker.build_personas();
    checker.gather_members();
    checker.assign_resources();
    checker.check_signatures();
    checker.declare_talking();
    checker.check_weighings();
    checker.check_world();
    checker.check_traits();
    checker.check_routines();
    checker.check_staging();
    checker.check_actions();
    checker.check_conversations();
    checker.finish_phrases();
    checker.check_dormancy();
    checker.declare_houses();
    checker.check_tests();
    checker.check_aims();
    checker.check_resources();
    // What an error has left out may be just what makes the rest possible.
    if checker.diagnostics.errors() == 0 {
        checker.warn_of_what_never_happens();
        checker.warn_of_stray_texts();
        #[cfg(feature = "ground")]
        checker.warn_of_false_routes();
    }
    checker.note_declarations();
    checker.drop_houses();
    checker.play
}

/// Each file of this module adds the methods for one job, and owns the field that goes with it.
struct Checker<'a> {
    syntax: &'a Syntax,
    sources: &'a Sources,
    files: &'a dyn Files,
    builder: Option<crate::play::town::Builder>,
    diagnostics: &'a mut Diagnostics,
    /// Only for an editor.
    notes: Option<&'a mut mention::Notes>,
    play: Play,
    declared: declare::Declared<'a>,
    personas: personas::Personas<'a>,
    members: members::Members<'a>,
    resources: resources::Resources<'a>,
    routines: routine::Routines,
    signatures: action::Signatures<'a>,
    scope: scope::Scope<'a>,
    usage: never::Usage,
    staged: staging::Staged,
    texts: text_typos::Texts,
}

impl<'a> Checker<'a> {
    fn text(&self, node: &Node) -> &'a str {
        self.sources.text(node.span)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    fn error(&mut self, span: Span, title: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::error(span, title).help(help));
    }

    fn warn(&mut self, span: Span, title: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::warning(span, title).help(help));
    }

    /// Whether a name may have been declared by text that could not be read.
    fn is_excused(&self, name: &str) -> bool {
        self.syntax.lost_file
            || self.diagnostics.is_full()
            || self.is_in_unsound_town(name)
            || self.syntax.unread.contains(name.trim_start_matches('?'))
    }
}

/// The index that the next item of a list will have.
fn next_index<T>(list: &[T]) -> Index {
    list.len() as Index
}
