//! What thinking and settling produce, on its way out of the mind.

use std::ops::Range;

use pathema_grammar::play::Index;
use pathema_grammar::{Diagnostic, Span};
use pathema_protocol::{Change, Happened, Time};

use super::context::Draws;
use crate::state::{Id, Values};

/// How many of the latest problems are looked through for one from the same place.
const RECENT: usize = 8;

/// Each item is marked with whose it is, so that the work of several threads can be put in cast order.
#[derive(Default)]
pub(crate) struct Output {
    /// For the body.
    pub orders: Vec<(Id, Outgoing)>,
    /// The texts of the directives, one after another.
    pub text: Vec<u8>,
    /// Whether `lines` are kept.
    pub tracing: bool,
    /// For the trace.
    pub lines: Vec<(Id, Happened)>,
    /// For the author.
    pub problems: Vec<(Id, Problem)>,
    /// Entities whose visible attributes may have changed.
    pub changed: Vec<Id>,
    /// Characters that have taken a cycle.
    pub thinkers: Vec<Id>,
    /// How many of those only perceived, since the rest could not have mattered.
    pub skipped: usize,
    /// Those that must take turns, in cast order, at what is left of their cycles.
    pub waiting: Vec<(Id, Waiting)>,
    /// Those of them who have offers or may start a conversation: when each last thought before, and what its
    /// events call for.
    pub speakers: Vec<(Id, (Time, Vec<Opening>))>,
    /// What has been told, and has yet to be heard.
    pub tellings: Vec<(Id, super::hearsay::Telling)>,
    /// Those whose plans are half made.
    pub planners: Vec<Id>,
}

/// A conversation that an event calls for.
pub(crate) struct Opening {
    /// The event's position among those of the cycle.
    pub event: usize,
    pub conversation: Index,
    /// Those of its variables.
    pub values: Values,
}

/// Where a character's cycle has stopped, since what comes next reads or claims seats.
pub(crate) enum Waiting {
    /// Before the first phase.
    ToThink { is_due: bool },
    /// Before the last, with the draws that it has made so far.
    ToAct(Draws),
}

/// Something that the body is to be told.
#[derive(Clone, Debug)]
pub(crate) enum Outgoing {
    Direct {
        id: u64,
        action: Index,
        text: Range<usize>,
        /// `None` until it has been worked out, if that needs the truth.
        takes: Option<Time>,
        /// Whether the story has had it before.
        is_resumed: bool,
        /// Whether it takes as long as its line does.
        speaks: bool,
    },
    Cancel(u64),
    /// The entity has been spawned.
    Enter,
    /// It has been removed.
    Leave,
    /// It has been put in an area or in a holder.
    Put(Id),
    /// Words, or something about a house, whose slots may soon be another's.
    Change(Box<Change>),
}

/// An error or a warning at run time.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) span: Option<Span>,
    /// Whether it is an error, and not a warning.
    pub is_error: bool,
    pub(crate) message: String,
}

impl Problem {
    /// It, in the form of the checker's errors.
    pub fn diagnostic(&self) -> Diagnostic {
        match (self.span, self.is_error) {
            (Some(span), true) => Diagnostic::error(span, &self.message),
            (Some(span), false) => Diagnostic::warning(span, &self.message),
            (None, _) => Diagnostic::nowhere(&self.message),
        }
    }
}

impl Output {
    /// The text of a directive.
    pub fn sentence(&self, place: Range<usize>) -> String {
        String::from_utf8_lossy(&self.text[place]).into_owned()
    }

    pub fn report(&mut self, who: Id, problem: Problem) {
        let mut recent = self.problems.iter().rev().take(RECENT);
        if !recent.any(|(_, known)| known.span == problem.span) {
            self.problems.push((who, problem));
        }
    }

    /// Moves everything from another to the end of this one.
    #[cfg(feature = "threads")]
    pub fn append(&mut self, other: &mut Self) {
        let offset = self.text.len();
        self.text.append(&mut other.text);
        self.orders.extend(other.orders.drain(..).map(|(who, mut order)| {
            if let Outgoing::Direct { text, .. } = &mut order {
                *text = text.start + offset..text.end + offset;
            }
            (who, order)
        }));
        self.lines.append(&mut other.lines);
        self.problems.append(&mut other.problems);
        self.changed.append(&mut other.changed);
        self.thinkers.append(&mut other.thinkers);
        self.skipped += std::mem::take(&mut other.skipped);
        self.waiting.append(&mut other.waiting);
        self.speakers.append(&mut other.speakers);
        self.tellings.append(&mut other.tellings);
        self.planners.append(&mut other.planners);
    }
}

/// Puts items in cast order, keeping the order of each character's own.
pub(crate) fn in_cast_order<T>(items: &mut [(Id, T)]) {
    if !items.is_sorted_by_key(|item| item.0) {
        items.sort_by_key(|item| item.0);
    }
}
