//! Hearsay and episodes. Both are kept as facts that the play does not declare, so that they are searched,
//! saved and forgotten as any other is.

use super::{Expr, Index, Pattern, Topic, Trigger};

/// What one of the play's facts is for.
#[derive(Clone, Debug)]
pub enum Relation {
    /// The play declares it.
    Declared {
        /// Whether `tell ... any` leaves it out.
        is_private: bool,
        /// Unless it is only ever believed or not.
        weighing: Option<Weighing>,
    },
    /// It is one of those in another's `Weighing`.
    Part(Index),
    /// Events that are remembered: the subject, the objects, the options, and then `EPISODE` more values.
    Episodes(Topic),
    /// The bindings of a rule with `while`, each with a number, which is the source of these facts.
    Support(Vec<Index>),
}

/// How many values an episode has after those of its event: its time, its feeling, when it is forgotten,
/// a number of its own, its strongest emotion, and how much of that a reminder brings back.
pub const EPISODE: usize = 6;

/// How a fact is believed on grounds that can be told, doubted or withdrawn. Each relation has the fact's
/// values first, and is there only if the play can ask about it.
#[derive(Clone, Copy, Debug)]
pub struct Weighing {
    /// Then a source, a certainty and a time. All the rest follows from these.
    pub grounds: Index,
    /// Then who told it, if it is believed: `believes ... from`.
    pub tellers: Option<Index>,
    /// Then who told it, if what one knows at first hand excludes it: `disbelieves ... from`.
    pub denied: Option<Index>,
    /// Then who is thought to believe it, and since when.
    pub shared: Option<Index>,
    /// The position of the value that is marked `one`.
    pub sole: Option<usize>,
    /// The seconds in which hearsay of it loses half of its certainty.
    pub fades: Option<f64>,
}

/// What is told.
#[derive(Clone, Debug)]
pub enum Tiding {
    /// A fact, whether or not the teller believes it.
    Fact(Index, Vec<Expr>),
    /// The teller's latest belief that matches, and that the hearer is not thought to have.
    News(Option<(Index, Vec<Pattern>)>),
}

/// A `remembers` line.
#[derive(Debug)]
pub struct Remembers {
    /// What is remembered.
    pub trigger: Trigger,
    /// Where it is kept.
    pub relation: Index,
    /// `for`
    pub lasts: Option<Expr>,
    /// `reminds`
    pub reminds: Option<Expr>,
}

impl super::Play {
    /// A fact's weighing, if it has one.
    #[inline]
    pub fn weighing(&self, fact: Index) -> Option<&Weighing> {
        match &self.relations[fact as usize] {
            Relation::Declared { weighing, .. } => weighing.as_ref(),
            _ => None,
        }
    }

    /// A fact, and those that can change with it.
    pub fn with_parts(&self, fact: Index) -> impl Iterator<Item = Index> + use<> {
        let parts =
            self.weighing(fact).map(|it| [Some(it.grounds), it.tellers, it.denied, it.shared]);
        parts.into_iter().flatten().flatten().chain([fact])
    }
}
