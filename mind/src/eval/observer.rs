//! The way in which an onlooker is told the cause of each thing as it happens.

use pathema_grammar::Span;
use pathema_grammar::play::Index;
use pathema_protocol::GoalChange;

use super::{Context, Occurrence, Rule};
use crate::state::{Deed, Id, Source, Value};

/// Something that a character has just done.
pub(crate) enum Observed<'e> {
    /// It has launched the emotion with this key.
    Launch(u64),
    Belief(Index, &'e [Value]),
    /// An action that has a caption has begun.
    Caption {
        action: Index,
        text: &'e str,
    },
    /// It has been told a fact.
    Told {
        teller: Id,
        fact: Index,
        values: &'e [Value],
        trust: f64,
    },
    /// It is about to keep an event of some topic.
    Episode(u32, Occurrence<'e>),
    /// The sight of someone is bringing back what that one did at a time.
    Reminder(Id, pathema_protocol::Time),
    /// The present goal's `achieve` has found a plan.
    Plan(Span, &'e [Deed]),
    /// It has found none. `unreached` is a condition that nothing could bring about, and `idle` the actions that
    /// could never be done.
    NoPlan {
        span: Span,
        why: &'e str,
        unreached: Option<Span>,
        idle: &'e [Index],
    },
    /// It has set someone's attribute.
    Set(Value, Index),
    /// A reaction has answered an event of some topic.
    Reaction(Source, u32, Occurrence<'e>),
    Firing(&'e Rule),
    /// The present goal has started or ended.
    Goal(GoalChange),
    /// Its plan has come to the effect that is written here.
    Step(Option<Span>),
    /// It has issued a directive, from the `do` whose first call is at `line`.
    Directive {
        id: u64,
        text: String,
        line: Span,
        is_first: bool,
    },
    /// It has said a phrase of the line in a position among those for an action.
    Line {
        phrase: Index,
        text: &'e str,
        action: Index,
        arguments: &'e [Value],
        position: u32,
    },
    /// It has said a phrase of a conversation's.
    Words {
        phrase: Index,
        text: &'e str,
        conversation: Index,
    },
    /// A conversation has had it issue a directive, or else has come to some effects.
    Beat {
        conversation: Index,
        turn: Option<(u64, String)>,
    },
    /// It has tested one of a conversation's conditions.
    Branch {
        conversation: Index,
        beat: usize,
        /// In whose mind.
        by: Id,
        holds: bool,
    },
}

/// Notes causes. It must leave a character as it found it.
pub(crate) trait Observer: Sync {
    /// Whether it wants to hear of a character.
    fn attends(&self, name: &str) -> bool;
    fn note(&self, cx: &mut Context<'_>, what: Observed<'_>);
}
