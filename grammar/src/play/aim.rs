//! What an author wants of a play, and the numbers that may be changed to get it.

use pathema_protocol::Time;

use super::{Check, Event, Expr, Index};
use crate::source::Span;

/// `aim`
#[derive(Debug)]
pub struct Aim {
    /// What it is called.
    pub title: String,
    /// How long each run is.
    pub length: Time,
    /// Whether it is played with the real body.
    pub is_performed: bool,
    /// What the outside does.
    pub stimuli: Vec<Stimulus>,
    /// What should come of it.
    pub wants: Vec<Want>,
}

/// Something that is done to a play from outside.
#[derive(Debug)]
pub struct Stimulus {
    /// Its line.
    pub span: Span,
    /// What is done.
    pub check: Check,
    /// When, or the mean time between.
    pub time: Time,
    /// Whether it comes again and again, at random.
    pub repeats: bool,
}

/// `want`
#[derive(Debug)]
pub struct Want {
    /// Whom it is about, as written.
    pub name: Span,
    /// The kind that that names, if it is not an entity.
    pub kind: Option<Index>,
    /// What is measured.
    pub measure: Measure,
    /// That, as written.
    pub span: Span,
    /// The least and the greatest that will do.
    pub range: [f64; 2],
    /// The share of the runs that must be in range. Without it, their mean must be.
    pub needed: Option<f64>,
}

/// A figure for one run.
#[derive(Debug)]
pub enum Measure {
    /// The part of the time for which a condition holds.
    Share(Expr),
    /// A value's average over time.
    Mean(Expr),
    /// How often an event comes, in the run or per so long.
    Times(Event, Option<Time>),
    /// The same in each whole period, of which the worst counts.
    Each(Event, Time),
    /// The mean seconds from one event to the next of another.
    Delay(Event, Event),
}

/// `tune 30s in 2s..2min`
#[derive(Clone, Debug)]
pub struct FreeNumber {
    /// All of that.
    pub whole: Span,
    /// The sign and the digits of its value.
    pub digits: Span,
    /// Its range, in the unit of its value.
    pub range: [f64; 2],
}
