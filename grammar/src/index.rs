//! What each word of a play means, for an editor. The checker notes it as it goes, when asked to.

use crate::source::Span;

/// A word in the text.
#[derive(Clone, Debug)]
pub struct Mention {
    /// Where it is.
    pub span: Span,
    /// What it names: `kind`, `variable`, `emotion`, `keyword` and so on.
    pub what: String,
    /// The same number for all that name one thing of the play's, counted in the order of the text.
    /// What is built in has none.
    pub symbol: Option<usize>,
    /// Whether it declares that thing, or binds it. Several may.
    pub declares: bool,
}

/// The names that could stand in one place.
#[derive(Debug, Default)]
pub struct Offers {
    /// Nearest first.
    pub names: Vec<Offer>,
    /// Whether only an entity or an area will do.
    pub wants_entity: bool,
}

/// A name that could stand somewhere.
#[derive(Debug)]
pub struct Offer {
    /// As it is written.
    pub name: String,
    /// What it names, unless its declaration says it better.
    pub what: String,
    /// Where it is declared, unless it is built in.
    pub declaration: Option<Span>,
}
