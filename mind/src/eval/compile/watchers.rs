//! Finds the rules that a change can affect, however many there are.

use rustc_hash::FxHashMap;

use super::table::Table;
use crate::eval::Rule;
use crate::state::{Change, Columns, Dependency, Value, hash};

/// A rule's position, and that of one of its reads.
type Watcher = (u32, u32);

/// The reads of one persona's rules, by their input.
#[derive(Default)]
pub(crate) struct Watchers(Table<OfInput>);

#[derive(Default)]
struct OfInput {
    /// Those to which any change matters.
    open: Vec<Watcher>,
    /// The others, by the columns in which they have constants, and then by the hash of those.
    keyed: Vec<(Columns, FxHashMap<u64, Vec<Watcher>>)>,
}

impl Watchers {
    pub fn add(&mut self, position: usize, rule: &Rule) {
        for (number, read) in (0..).zip(&rule.reads) {
            let (of, watcher) = (self.0.entry(read.input.number()), (position as u32, number));
            let (mut columns, mut values) = (0, [Value::NONE; Columns::BITS as usize]);
            for &(column, value) in &read.constants {
                columns |= 1 << column;
                values[column] = value;
            }
            if columns == 0 {
                of.open.push(watcher);
                continue;
            }
            let place = of.keyed.iter().position(|it| it.0 == columns).unwrap_or_else(|| {
                of.keyed.push((columns, FxHashMap::default()));
                of.keyed.len() - 1
            });
            of.keyed[place].1.entry(hash(columns, &values)).or_default().push(watcher);
        }
    }

    /// Visits those that a change may matter to.
    #[inline(always)]
    pub fn each(&self, change: &Change, mut visit: impl FnMut(usize, usize)) {
        let of = self.0.get(change.input.number());
        let keyed = of.keyed.iter().filter_map(|(it, all)| all.get(&hash(*it, &change.values)));
        for list in
            [&of.open, &self.0.get(Dependency::Anything.number()).open].into_iter().chain(keyed)
        {
            list.iter().for_each(|&(rule, read)| visit(rule as usize, read as usize));
        }
    }
}
