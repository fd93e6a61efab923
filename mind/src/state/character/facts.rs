//! What a character believes.

use pathema_grammar::play::Index;
use rustc_hash::FxHashMap;

use crate::state::{Rows, Value, Values, few};

/// One character's facts.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    /// By name, for those that it has ever believed.
    pub relations: Vec<(Index, Rows)>,
    /// How many it believes.
    pub count: usize,
    /// How many it has ever come to believe.
    pub serial: u64,
    /// A bit for each entity, by its slot modulo 64, that is named in a fact that has come or gone
    /// since this was last taken.
    pub stirred: u64,
    /// Whether the rules have run since the facts last changed.
    pub reasoned: bool,
    /// It only saves work: without it, every rule is matched afresh.
    pub matched: Option<Box<Matched>>,
}

/// What lets a character with many facts match only what has changed.
#[derive(Debug, Default)]
pub(crate) struct Matched {
    /// Since the rules last took account of them.
    pub changes: Vec<Change>,
    /// For each rule, whether its guard held.
    pub guards: Vec<bool>,
    /// What the rules' own attributes and readings came to.
    pub readings: Vec<Value>,
    /// By rule and by what is pinned, the plan that was chosen, and how many facts there then were.
    pub plans: FxHashMap<(u32, u32), (usize, usize)>,
}

/// Something that rules may have to take account of.
#[derive(Debug)]
pub(crate) struct Change {
    pub input: Dependency,
    /// Whether a fact has come, and not gone.
    pub is_added: bool,
    /// Those of the fact, or whose the attribute is.
    pub values: Values,
}

/// Something that a firing can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dependency {
    Fact(Index),
    Attribute(Index),
    /// Emotions, mood and impact.
    Feelings,
    /// Who is known, and where they are thought to be.
    Acquaintance,
    /// Any of those: what a feature or `liking` may read.
    Anything,
}

impl Dependency {
    /// A small number that tells it from the others.
    #[inline]
    pub fn number(self) -> u32 {
        match self {
            Self::Anything => 0,
            Self::Feelings => 1,
            Self::Acquaintance => 2,
            Self::Fact(fact) => 3 + 2 * fact,
            Self::Attribute(name) => 4 + 2 * name,
        }
    }
}

impl Facts {
    /// Where the facts of a name are kept. It holds until the next is believed.
    #[inline]
    pub fn find(&self, fact: Index) -> Option<usize> {
        self.relations.binary_search_by_key(&fact, |&(name, _)| name).ok()
    }

    #[inline]
    pub fn holds(&mut self, fact: Index, values: &[Value]) -> bool {
        self.find(fact).is_some_and(|found| self.relations[found].1.position(values).is_some())
    }

    #[inline]
    pub fn rows(&self, position: usize) -> &Rows {
        &self.relations[position].1
    }

    pub fn relations(&self) -> impl Iterator<Item = (Index, &Rows)> {
        self.relations.iter().map(|(fact, rows)| (*fact, rows))
    }

    /// Adds a fact that is not there.
    pub fn push(&mut self, position: usize, values: &[Value]) {
        self.count += 1;
        self.serial += 1;
        self.reasoned = false;
        self.stirred |= bits(values);
        let (fact, rows) = &mut self.relations[position];
        rows.push(self.serial, values);
        note(&mut self.matched, Dependency::Fact(*fact), true, values);
    }

    pub fn remove(&mut self, position: usize, row: usize) {
        self.count -= 1;
        self.reasoned = false;
        let (fact, rows) = &mut self.relations[position];
        self.stirred |= bits(&rows.row(row)[1..]);
        note(&mut self.matched, Dependency::Fact(*fact), false, &rows.row(row)[1..]);
        rows.remove(row);
    }

    /// Notes a change in something other than a fact.
    #[inline(always)]
    pub fn note(&mut self, input: Dependency, values: &[Value]) {
        note(&mut self.matched, input, true, values);
    }

    /// Removes the facts that have a value, by looking it up in each column.
    pub fn remove_naming(&mut self, value: Value) {
        for position in 0..self.relations.len() {
            let width = self.rows(position).width as usize;
            for column in 0..width {
                let mut keys = Values::from_elem(Value::BLANK, width);
                keys[column] = value;
                let mut cursor = self.relations[position].1.search(&keys);
                while let Some(row) = self.rows(position).next(&mut cursor, &keys, &mut 0) {
                    self.remove(position, row);
                }
            }
        }
    }

    /// Keeps the facts all of whose values pass a test.
    pub fn retain(&mut self, keep: impl Fn(Value) -> bool) {
        for position in 0..self.relations.len() {
            for row in 0..self.rows(position).extent() {
                let values = self.rows(position).get(row).unwrap_or_default();
                if !values.iter().copied().all(&keep) {
                    self.remove(position, row);
                }
            }
        }
    }
}

#[inline(always)]
fn note(matched: &mut Option<Box<Matched>>, input: Dependency, is_added: bool, values: &[Value]) {
    if let Some(matched) = matched {
        let values = few(values.iter().copied());
        matched.changes.push(Change { input, is_added, values });
    }
}

/// Never 0, so that any change shows.
fn bits(values: &[Value]) -> u64 {
    values.iter().filter_map(|value| value.entity()).fold(0, |bits, id| bits | id.bit()).max(1)
}
