//! How large a play may be. docs/language.md lists these for authors.

/// Bytes in all of a play's files together.
pub const BYTES: usize = 32 << 20;
/// Bytes in one statement, not counting the block that it opens.
pub const STATEMENT_BYTES: usize = 2 << 20;
/// Files in a play.
pub const FILES: usize = 4096;
/// Brackets, blocks and operators inside one another.
pub const NESTING: usize = 256;
/// Kinds that one kind inherits from, at any remove.
pub const ANCESTORS: usize = 1024;
/// Traits, summed over each different persona that has them.
pub const INHERITED_TRAITS: usize = 20_000_000;
/// Entities and areas, at the start or at any time after.
pub const CAST: usize = 1_000_000;
/// Resources that one character has.
pub const RESOURCES: usize = 64;
/// `on` lines that one character has.
pub const REACTIONS: usize = 10_000;
/// Arguments of a fact, and parameters of an action.
pub const ARGUMENTS: usize = 128;
/// Searches in one condition.
pub const SEARCHES: usize = 1024;

/// Steps that come from routines, counted at each `do`.
pub const ROUTINE_STEPS: usize = 200_000;

/// Episodes that one character remembers.
pub const EPISODES: usize = 1000;

/// Those who are remembered as having told a character one fact.
pub const TELLERS: usize = 8;

/// Different companies in which a character remembers what was seen.
pub const SCENES: usize = 256;

/// States that one search of an `achieve` looks at.
pub const STATES: u64 = 200_000;

/// Calls of its actions, with every choice of objects, that one `achieve` weighs.
pub const CALLS: usize = 200_000;

/// Plans that one `achieve` makes.
pub const PLANS: u32 = 100;
/// Facts that one character believes.
pub const FACTS: usize = 1_000_000;
/// Rule firings of one character in one cycle.
pub const FIRINGS: usize = 5_000_000;
/// Candidates that one character's conditions try in one cycle.
pub const MATCHES: i64 = 120_000_000;
/// The limit of firings, while it or one with the same traits keeps on passing one of those two.
pub const FIRINGS_AFTER_A_RUNAWAY: usize = 1000;
/// That of candidates, likewise.
pub const MATCHES_AFTER_A_RUNAWAY: i64 = 200_000;
/// Different events that one character holds for its `wait for` steps.
pub const HELD_EVENTS: usize = 1 << 17;
/// Bytes in a text made at run time.
pub const TEXT_BYTES: usize = 64 << 10;
/// Choices that one player has at once.
pub const CHOICES: usize = 10_000;
/// Steps of a conversation between two turns.
pub const BEATS: usize = 100_000;
/// Parts of a conversation inside one another.
pub const PARTS: usize = 256;
/// Pieces in one line of scenery.
pub const SCENERY: f64 = 5000.0;
/// Straight runs of wall, before their doors are cut.
pub const WALLS: usize = 1_000_000;
/// Lines of one sort in a town.
pub const TOWN_LINES: usize = 256;
/// Houses that are watched at once.
pub const WATCHED_HOUSES: usize = 4096;
/// Errors, and warnings, that one run shows.
pub const DIAGNOSTICS: usize = 200;
