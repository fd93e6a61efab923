//! Traits: the lines in the braces of a kind or an entity.

use super::{
    Attribute, Effect, Emotions, Expr, Goal, Index, Offers, Pattern, Rule, Says, Sort, Trigger,
    Variable,
};

/// One line in the braces of a kind or an entity.
#[derive(Debug)]
pub enum Trait {
    /// A line that the checker has made full use of.
    Settled,
    /// `has`, `need` or `opinion`
    Attribute(Box<Attribute>),
    /// `seats`
    Seats(u32),
    /// `senses`, and within how many areas if not everywhere.
    Senses(Pattern, Option<u32>),
    /// `sight`: the angle in degrees, and the range.
    Sight(Box<[Expr; 2]>),
    /// `memory`: how many, and for how long.
    Memory(usize, Option<Expr>),
    /// `knows`
    Knows(Pattern),
    /// `believes`
    Believes(Effect),
    /// `ignores`
    Ignores(Trigger),
    /// `perceives`: whom, on what condition, and as having which attributes.
    Perceives(Pattern, Option<Expr>, Vec<(Index, Expr)>),
    /// `personality`: the factors that it gives.
    Personality(Vec<(Index, Expr)>),
    /// `temperament`: valence and activity, and the half-life.
    Temperament(Box<[Expr; 2]>, Option<Expr>),
    /// `emotion`: the threshold, the half-life, and the share by which it `builds`.
    Emotions(Emotions, Option<Expr>, Option<Expr>, Option<f64>),
    /// `trusts`: whom, how much, and on what condition.
    Trusts(Pattern, Expr, Option<Expr>),
    /// `remembers`
    Remembers(Box<super::Remembers>),
    /// `likes`, or `dislikes` with its appeal negated: whom, how much, and on what condition.
    Attitude(Pattern, Expr, Option<Expr>),
    /// `on`
    Reaction(Trigger, Vec<Effect>),
    /// `feature`: its name, its parameter and its value.
    Feature(Index, Option<Variable>, Expr),
    /// `rule`
    Rule(Box<Rule>),
    /// `goal`
    Goal(Box<Goal>),
    /// `says`
    Says(Box<Says>),
    /// `offers`
    Offers(Box<Offers>),
    /// `called`, and its phrase.
    Called(Index),
}

/// What the parser, the checker and the editor know of one sort of trait.
pub struct TraitRow {
    /// The word that it starts with.
    pub keyword: &'static str,
    /// Which inherited trait it takes the place of.
    pub replaces: Replaces,
    /// What an editor says of it, in Markdown.
    pub help: &'static str,
}

/// Which inherited trait a later one takes the place of.
#[derive(Clone, Copy)]
pub enum Replaces {
    /// None: they add up.
    Nothing,
    /// Any of its sort.
    Any,
    /// One that declares the same name, in this namespace.
    SameName(&'static str),
}

const fn row(keyword: &'static str, replaces: Replaces, help: &'static str) -> TraitRow {
    TraitRow { keyword, replaces, help }
}

/// Every sort of trait.
#[rustfmt::skip]
pub const TRAITS: &[TraitRow] = { use Replaces::{Any, Nothing, SameName}; &[
    row("resources", Nothing, "`resources legs, voice` are the parts that do one thing at a \
        time."),
    row("has", SameName("has"), "`has size = 3 in 1..9` declares an attribute, which others can \
        see unless it is `private`."),
    row("need", SameName("has"), "`need hunger grows 0.25 per h` is a private number in 0..1 \
        that drifts with time."),
    row("opinion", SameName("opinion"), "`opinion trust of person = 0` is an attribute that \
        exists only in its holder's mind, one for each person."),
    row("seats", Any, "`seats 4`: how many can `claim` it at once."),
    row("senses", Nothing, "`senses fish within 2 areas`, or `everywhere`, lets a character see \
        beyond its own area."),
    row("sight", Any, "`sight 120deg, 10m` gives a cone of vision, in place of seeing the whole \
        area."),
    row("memory", Any, "`memory 20 for 10min` keeps the 20 entities last seen, for that long."),
    row("knows", Nothing, "As a condition, searches what the character remembers. As a trait, \
        makes something known from the start."),
    row("believes", Nothing, "As a condition, searches the character's facts. As a trait, gives \
        it one from the start."),
    row("ignores", Nothing, "`ignores any sing when sleepy` drops an event before it is felt."),
    row("perceives", Nothing, "`perceives wreck as size = 9` changes what the character takes \
        something to be."),
    row("personality", Any, "`personality openness 0.4, neuroticism -0.2` gives the Big Five, \
        each in -1..1. `personality \"INFP\"` gives a Myers-Briggs type."),
    row("temperament", Any, "`temperament valence 0.2, activity -0.1` is where mood rests: from \
        sad to glad, and from calm to lively, each in -1..1."),
    row("emotion", Nothing, "`emotion fear threshold 2 fades 10s`: the threshold is taken from \
        each such feeling, and what is left halves in that time."),
    row("likes", Nothing, "`likes Isolda 6` is an appeal from 0 to 10. To see what it likes \
        brings love, and what it dislikes, hate."),
    row("dislikes", Nothing, "`likes Isolda 6` is an appeal from 0 to 10. To see what it likes \
        brings love, and what it dislikes, hate."),
    row("on", Nothing, "`on ?x sing -> desirability 4` reacts to an event. `start on`, `succeed \
        on` and `fail on` wait for one."),
    row("feature", SameName("has"), "`feature cross = anger + distress` names an expression. \
        Goals read features, so that each character can show a feeling in its own way."),
    row("rule", SameName("rule"), "`rule name when condition -> effects` fires once for each way \
        in which its condition comes to hold."),
    row("goal", SameName("goal"), "`goal hunt { ... }` is something that a character wants: when \
        it starts, when it ends, and what to do for it."),
    row("says", Nothing, "`says greet(?to) when cross \"Oh. You.\"` gives an action a voice. Of the \
        lines that fit, the most specific is said."),
    row("offers", Nothing, "`offers greet(?to) \"Greet {?to}\" when sees ?to:villager` lists what a \
        player may choose to do."),
    row("remembers", Nothing, "`remembers any insult(self) for 3d` keeps such events as episodes, \
        which `recalls` searches."),
    row("trusts", Nothing, "`trusts Rui 30%` is how certain the character becomes of what Rui tells \
        it. It believes from 50%."),
    row("called", Any, "`called \"Old Bram\"` is the name that audiences see."),
    row("look", Any, "`look dolphin(length: 2m)` is how the stage draws it."),
    row("moves", Any, "`moves swimming(cruise: 2, top: 7)` gives its speeds, in metres a second."),
    row("shows", SameName("shows"), "`shows pleased as playful` lets a feature colour every \
        movement."),
    row("sound", SameName("sound"), "`sound song = whistle(7000, 9000)` declares a sound, for \
        `perform sound(song)`."),
    row("dormant", Nothing, "While nobody watches the area, those in it finish what they are \
        doing, and then wait."),
]};

impl TraitRow {
    /// The row of a keyword, in any case.
    pub fn named(keyword: &str) -> Option<&'static Self> {
        TRAITS.iter().find(|row| row.keyword.eq_ignore_ascii_case(keyword))
    }
}

impl Trait {
    /// The heading under which the control room gives its numbers sliders, if it does.
    pub fn slider_group(&self) -> Option<&'static str> {
        Some(match self {
            Self::Emotions(..) => "Thresholds and fades",
            Self::Attribute(attribute) => match attribute.sort {
                Sort::Opinion(..) => "Thresholds and fades",
                Sort::Need(_) => "Needs",
                Sort::Has { .. } => return None,
            },
            Self::Reaction(..) => "Appraisals",
            Self::Attitude(..) | Self::Trusts(..) => "Attitudes",
            Self::Remembers(_) => "Thresholds and fades",
            Self::Personality(_) | Self::Temperament(..) => "Personality",
            Self::Goal(_) => "Goals",
            Self::Feature(..) | Self::Rule(_) => "Features and rules",
            Self::Settled | Self::Seats(_) | Self::Knows(_) | Self::Believes(_) => return None,
            Self::Senses(..) | Self::Sight(_) | Self::Memory(..) => return None,
            Self::Ignores(_) | Self::Perceives(..) => return None,
            Self::Says(_) | Self::Offers(_) | Self::Called(_) => return None,
        })
    }
}
