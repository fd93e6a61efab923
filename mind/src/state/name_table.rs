//! The names behind the numbers in a mind's state.

use pathema_grammar::play::Index;
use pathema_protocol::Name;

/// What each number in the state of one play stands for. A snapshot carries it.
#[derive(Debug, PartialEq)]
pub(crate) struct NameTable {
    /// A fingerprint of the play's whole text.
    pub text: u64,
    /// One of its texts, sensors and goals in the order of their numbers, which another release may
    /// give otherwise to the same text.
    pub numbering: u64,
    /// The names of attributes, needs, opinions and features.
    pub attributes: Vec<Name>,
    /// Which of those is kept in each model itself.
    pub chief_opinion: Option<Index>,
    /// Each with how many values it has.
    pub facts: Vec<(Name, usize)>,
    /// Each with how many objects and options it has.
    pub actions: Vec<(Name, usize, usize)>,
    /// Each with a fingerprint of when it comes.
    pub happenings: Vec<(Name, u64)>,
    /// For the counts of those spawned.
    pub kinds: Vec<Name>,
    /// The entities that the play declares, each with the area that it starts in.
    pub declared: Vec<(Name, Index)>,
    /// A fingerprint of each starting value that one of those has to itself.
    pub starts: Vec<(Index, Index, u64)>,
    /// For each source of emotion from 1, the shape of its line and its place among those like it.
    pub sources: Vec<(u64, u32)>,
    /// In the play's order.
    pub personas: Vec<PersonaLayout>,
    /// A fingerprint of all that decides what is in the town's houses.
    pub census: Option<u64>,
    /// A fingerprint of each sort of event, by its number. Version 1 of the snapshot has none.
    pub topics: Vec<u64>,
    /// Each with a fingerprint of its structure.
    pub conversations: Vec<(Name, u64)>,
}

/// Where the entities of one persona keep things.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct PersonaLayout {
    /// The kind that is spawned with it.
    pub kind: Option<Name>,
    pub values: Vec<Cell>,
    pub goals: Vec<GoalLayout>,
    /// Each with how many variables it has.
    pub rules: Vec<(Name, usize)>,
    /// A fingerprint of each `believes` line. Version 1 of the snapshot has none.
    pub beliefs: Option<Vec<u64>>,
}

/// An attribute or a need.
#[derive(Debug, PartialEq)]
pub(crate) struct Cell {
    pub name: Index,
    pub at: u32,
    /// Whether it is a need, and if so whether it follows a curve.
    pub need: Option<bool>,
    /// A fingerprint of its starting value's text.
    pub start: u64,
}

#[derive(Debug, PartialEq)]
pub(crate) struct GoalLayout {
    pub name: Name,
    /// The shape of its text, and how many variables and steps it has.
    pub shape: (u64, usize, usize),
    pub kept_at: usize,
}

impl NameTable {
    /// Fills in what version 1 of the snapshot left out or reckoned otherwise, if it is of this text.
    pub fn upgrade(&mut self, now: &Self) {
        if (self.text, self.numbering) != (now.text, now.numbering) {
            return;
        }
        (self.topics, self.starts) = (now.topics.clone(), now.starts.clone());
        for (old, new) in self.personas.iter_mut().zip(&now.personas) {
            old.beliefs = new.beliefs.clone();
            old.values.iter_mut().zip(&new.values).for_each(|(old, new)| old.start = new.start);
        }
    }

    /// The fingerprint of the text that gave an entity's attribute its starting value.
    pub fn start(&self, serial: u32, cell: &Cell) -> u64 {
        let own = &self.starts[self.starts.partition_point(|start| start.0 < serial)..];
        let found =
            own.iter().take_while(|start| start.0 == serial).find(|start| start.1 == cell.name);
        found.map_or(cell.start, |start| start.2)
    }
}

impl PersonaLayout {
    /// The attribute or the need of a name, if it has one.
    pub fn cell(&self, name: Option<Index>) -> Option<&Cell> {
        self.values.iter().find(|cell| Some(cell.name) == name)
    }
}
