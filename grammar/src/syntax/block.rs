//! The kinds of block, and the statements that each may hold.

use pest::Parser;

use super::parser::Grammar;
use super::{Rule, errors};
use crate::play::TRAITS;

/// What a pair of braces holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Block {
    /// A whole file, which has no braces.
    File,
    Settings,
    Traits,
    Goal,
    Steps,
    Outcomes,
    Test,
    Town,
    Conversation,
    Menu,
    Aim,
}

impl Block {
    pub const ALL: [Self; 11] = [
        Self::File,
        Self::Traits,
        Self::Goal,
        Self::Steps,
        Self::Outcomes,
        Self::Test,
        Self::Settings,
        Self::Town,
        Self::Conversation,
        Self::Menu,
        Self::Aim,
    ];

    /// The block that a statement opens, when it stands in this one.
    pub fn opened_by(self, statement: Rule) -> Self {
        match statement {
            Rule::play => Self::Settings,
            Rule::kind | Rule::area | Rule::prop | Rule::character | Rule::cast => Self::Traits,
            Rule::goal => Self::Goal,
            Rule::plan | Rule::routine => Self::Steps,
            Rule::action => Self::Outcomes,
            Rule::test => Self::Test,
            Rule::aim => Self::Aim,
            Rule::town => Self::Town,
            Rule::conversation | Rule::alternative => Self::Conversation,
            Rule::menu => Self::Menu,
            _ => self,
        }
    }

    /// The rule that matches one of its statements.
    pub fn rule(self) -> Rule {
        match self {
            Self::File => Rule::declaration,
            Self::Settings => Rule::setting,
            Self::Traits => Rule::a_trait,
            Self::Goal => Rule::clause,
            Self::Steps => Rule::step,
            Self::Outcomes => Rule::outcome,
            Self::Test => Rule::check,
            Self::Aim => Rule::aim_line,
            Self::Town => Rule::census,
            Self::Conversation => Rule::beat,
            Self::Menu => Rule::alternative,
        }
    }

    /// Where its statements belong, for a message.
    pub fn place(self) -> &'static str {
        match self {
            Self::File => "at the top of a file, outside all braces",
            Self::Settings => "in the braces of `play`",
            Self::Traits => "in the braces of a kind, a character, a prop or an area",
            Self::Goal => "in a goal",
            Self::Steps => "in a plan",
            Self::Outcomes => "in the braces of an action",
            Self::Test => "in a test",
            Self::Aim => "in an aim",
            Self::Town => "in the braces of `town`",
            Self::Conversation => "in a conversation",
            Self::Menu => "in the braces of `chooses`",
        }
    }

    /// The words that its statements start with.
    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        let words = match self {
            Self::File => {
                "play use kind area path prop character cast sensor fact curve happening action test \
                 sound scenery camera wall door town conversation routine aim"
            }
            Self::Settings => "pace clock tick ends locale",
            Self::Traits => "",
            Self::Goal => {
                "priority likelihood hope fear cooldown uses importance start while succeed fail \
                 subgoals activates deactivates necessary sufficient facilitates inhibits do plan \
                 finally restarts"
            }
            Self::Steps => {
                "do find claim release wait if while try succeed fail feel set believe forget tell achieve"
            }
            Self::Outcomes => "perform set spawn remove put if caption tell",
            Self::Test => "press make put set thwart cycle run expect watch choose seeds",
            Self::Aim => "run perform want press make put set watch choose",
            Self::Conversation => {
                "start priority cooldown patience uses once resuming abandoned meanwhile if do wait again end"
            }
            Self::Menu => "option",
            Self::Town => "houses room layout family member schedule bedrooms names",
        };
        let traits = TRAITS.iter().filter(move |_| self == Self::Traits).map(|row| row.keyword);
        words.split_whitespace().chain(traits)
    }

    /// Whether a text starts as one of its statements does: with a keyword, or with a speaker.
    pub fn begins(self, text: &str) -> bool {
        self.takes(errors::word(text))
            || self == Self::Conversation && Grammar::parse(Rule::spoken, text).is_ok()
    }

    /// Whether one of its statements can start with a word.
    pub fn takes(self, word: &str) -> bool {
        self.keywords().any(|keyword| keyword.eq_ignore_ascii_case(word))
    }
}
