//! Words for the audience: lines, offers, names, captions and conversations.

use std::path::PathBuf;

use pathema_protocol::{Name, Time};
use rustc_hash::FxHashMap;

use super::{Call, Choice, Class, Effect, Event, Expr, Index, Trigger, Variable};
use crate::plural::PluralRule;
use crate::source::Span;

/// A string that the audience sees, and so one that can be translated.
#[derive(Debug)]
pub struct Phrase {
    /// As it is written, braces and all.
    pub text: String,
    /// Its plural, likewise, and the number that decides between them.
    pub plural: Option<(String, Expr)>,
    /// Its `id`.
    pub id: Option<Name>,
    /// What stands in its braces: the text of each without its spaces, and its value.
    pub inserts: Vec<(String, Expr)>,
    /// It in the play's own language.
    pub written: Wording,
    /// The name of its `voice`, as written.
    pub voice: Option<String>,
    /// Whether a character says it.
    pub is_spoken: bool,
    /// Where it is.
    pub span: Span,
}

/// A phrase in one language.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    /// Its one form, or each of its plural forms.
    pub forms: Vec<Vec<Piece>>,
    /// A recording of it, and how long that is, if known.
    pub voice: Option<(PathBuf, Time)>,
}

/// A stretch of a phrase.
#[derive(Clone, Debug)]
pub enum Piece {
    /// Plain words.
    Text(String),
    /// The insert in this position among the phrase's.
    Insert(usize),
}

/// A translation of the play.
#[derive(Debug)]
pub struct Locale {
    /// Such as `pt` or `pt_BR`.
    pub name: Name,
    /// Which form goes with each number.
    pub plural: PluralRule,
    /// By phrase, those that are translated.
    pub wordings: FxHashMap<Index, Wording>,
}

/// `says`
#[derive(Debug)]
pub struct Says {
    /// The calls that it is the voice of.
    pub call: Event,
    /// `when`
    pub when: Option<Expr>,
    /// `once`
    pub once: bool,
    /// Its strings.
    pub phrases: Vec<Index>,
}

/// `offers`
#[derive(Debug)]
pub struct Offers {
    /// What is done if it is chosen.
    pub call: Call,
    /// Its text.
    pub phrase: Index,
    /// `when`
    pub when: Option<Expr>,
}

/// A scene for whoever fills its roles.
#[derive(Debug, Default)]
pub struct Conversation {
    /// Its name.
    pub name: Name,
    /// Where that is.
    pub span: Span,
    /// Its roles.
    pub roles: Vec<Part>,
    /// All that it binds.
    pub variables: Vec<Variable>,
    /// Its `start` lines, each with a search for the roles that it does not name. With none, it is only a
    /// part of others.
    pub starts: Vec<(Trigger, Choice)>,
    /// `priority`
    pub priority: Option<Expr>,
    /// `cooldown`
    pub cooldown: Option<Expr>,
    /// `patience`
    pub patience: Option<Expr>,
    /// The resources that it `uses`, a bit for each. With none, it takes all of a character.
    pub uses: u64,
    /// `once`
    pub once: bool,
    /// Its statements as a list with jumps, so that a place in it is one number.
    pub beats: Vec<Beat>,
    /// Where `resuming` starts among them.
    pub resuming: Option<usize>,
    /// Where `abandoned` does.
    pub abandoned: Option<usize>,
}

/// One role of a conversation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// Whoever is of a class.
    Open(Variable, Class),
    /// This entity.
    Named(Index),
}

/// One step of a conversation. Each is worked out in the mind of the one whose part it names.
#[derive(Debug)]
pub enum Beat {
    /// An action, or else `say`, and its words, or else those of a `says` line.
    Turn(Part, Option<Call>, Vec<Index>),
    /// An action that goes with the turn before it.
    Meanwhile(Part, Call),
    /// Changes in a mind.
    Effects(Part, Vec<Effect>),
    /// Goes to a beat unless a condition holds.
    Unless(Part, Expr, usize),
    /// Goes to a beat.
    Jump(usize),
    /// Waits, for so long at most, for one of some options. If none is taken, the next beat follows.
    Menu(Part, Option<Expr>, Vec<Alternative>),
    /// Plays another conversation, with its roles filled.
    Include(Index, Vec<Expr>),
    /// `wait`
    Wait(Expr),
    /// Goes back to whatever came to this block.
    Return,
    /// `end`
    End,
}

/// `option`
#[derive(Debug)]
pub struct Alternative {
    /// What is shown, and then said.
    pub phrase: Index,
    /// `does`
    pub call: Option<Call>,
    /// `when`
    pub when: Option<Expr>,
    /// `once`
    pub once: bool,
    /// The beat that it leads to.
    pub to: usize,
}

/// The actions that conversations are made of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Talking {
    /// `say(?to)`
    pub say: Index,
    /// `meet(?whom)`
    pub meet: Index,
}

impl Says {
    /// One for each condition joined by `and`, and one for each object that is named outright.
    pub fn points(&self) -> usize {
        fn conditions(expr: &Expr) -> usize {
            if let super::Form::All(parts) = &expr.form {
                parts.iter().map(conditions).sum()
            } else {
                1
            }
        }
        let named = self.call.objects.iter().filter_map(super::Pattern::expr);
        named.filter(|it| !matches!(it.form, super::Form::Variable(_))).count()
            + self.when.as_ref().map_or(0, conditions)
    }
}
