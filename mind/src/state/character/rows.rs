//! A set of rows of values that remembers their order: the facts of one name, or the bindings for
//! which a rule has fired.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::state::{TOLERANCE, Value};

/// With fewer rows than this, looking at each is quicker than hashing.
const INDEXED_FROM: usize = 24;
/// Where a chain ends.
const END: u32 = u32::MAX;

/// Rows of one width, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    /// For each row, a serial number (or `BLANK` once it is removed) and then its values.
    pub cells: Vec<Value>,
    /// Values in a row.
    pub width: u32,
    /// Rows, with those removed.
    pub count: u32,
    /// Rows, without them.
    pub live: u32,
    /// There is one just when `count` is at least [`INDEXED_FROM`].
    pub index: Option<Box<RowIndex>>,
}

/// For each column, and last for the whole row, chains of the rows that hash alike.
#[derive(Clone, Debug)]
pub(crate) struct RowIndex {
    chains: Vec<FxHashMap<u64, Chain>>,
    /// For each row, the next in each of its chains.
    next: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Chain {
    first: u32,
    last: u32,
    length: u32,
}

/// A place in a search. It borrows nothing, so the searcher is free to think between rows.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    row: u32,
    chain: Option<u32>,
}

impl Rows {
    pub fn new(width: usize) -> Self {
        Self { width: width as u32, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.live as usize
    }

    /// One more than the greatest position.
    pub fn extent(&self) -> usize {
        self.count as usize
    }

    /// The values at a position, unless that row has been removed.
    #[inline]
    pub fn get(&self, row: usize) -> Option<&[Value]> {
        let stride = self.width as usize + 1;
        let (serial, values) = self.cells.get(row * stride..(row + 1) * stride)?.split_first()?;
        (*serial != Value::BLANK).then_some(values)
    }

    /// A number that is greater for a newer row.
    pub fn age(&self, row: usize) -> u64 {
        self.cells[row * (self.width as usize + 1)].float() as u64
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Value]> {
        (0..self.extent()).filter_map(|row| self.get(row))
    }

    /// The position and the value of the next row that passes a test, if rows have one value each.
    #[inline(always)]
    pub fn next_single(&self, from: usize, test: impl Fn(Value) -> bool) -> Option<(usize, Value)> {
        let rows = &self.cells.as_chunks().0[from..];
        let skipped =
            rows.iter().position(|&[serial, value]| serial != Value::BLANK && test(value))?;
        Some((from + skipped, rows[skipped][1]))
    }

    /// Starts a search for the rows that equal `keys` wherever those are not `BLANK`.
    #[inline]
    pub fn search(&self, keys: &[Value]) -> Cursor {
        let chain = self.index.as_ref().and_then(|index| index.shortest_chain(keys));
        chain.unwrap_or(Cursor { row: 0, chain: None })
    }

    /// The position of the search's next row. Each row tried takes one from `budget`.
    #[inline(always)]
    pub fn next(&self, cursor: &mut Cursor, keys: &[Value], budget: &mut i64) -> Option<usize> {
        while cursor.row < self.count {
            let row = cursor.row as usize;
            cursor.row = match (cursor.chain, &self.index) {
                (Some(chain), Some(index)) => {
                    index.next[row * (self.width as usize + 1) + chain as usize]
                }
                _ => cursor.row + 1,
            };
            *budget -= 1;
            let fits = |values: &[Value]| {
                let mut pairs = values.iter().zip(keys);
                pairs.all(|(value, key)| *key == Value::BLANK || value.equals(*key))
            };
            if self.get(row).is_some_and(fits) {
                return Some(row);
            }
        }
        None
    }

    #[inline(always)]
    pub fn position(&self, values: &[Value]) -> Option<usize> {
        match values {
            _ if self.live == 0 => None,
            // The commonest case of all: a few rows of one entity each, where equal means the same.
            [only] if self.index.is_none() && !only.is_number() => self
                .cells
                .as_chunks()
                .0
                .iter()
                .position(|[serial, value]| value == only && *serial != Value::BLANK),
            _ => self.seek(values),
        }
    }

    #[inline(never)]
    fn seek(&self, values: &[Value]) -> Option<usize> {
        self.next(&mut self.search(values), values, &mut 0)
    }

    /// Adds a row that is not there, with a serial number no less than any before.
    pub fn push(&mut self, serial: u64, values: &[Value]) {
        let room = if self.index.is_some() { 2 * self.len() } else { self.len() };
        if self.extent() > room {
            self.compact();
        }
        if self.cells.len() == self.cells.capacity() && self.extent() < INDEXED_FROM {
            // Most stay small, and every character has several.
            self.cells.reserve_exact(2 * (values.len() + 1));
        }
        self.cells.push(Value::number(serial as f64));
        self.cells.extend_from_slice(values);
        self.count += 1;
        self.live += 1;
        match &mut self.index {
            Some(index) => index.link(self.count - 1, values),
            None => self.reindex(),
        }
    }

    /// Removes a row. The others keep their positions until the next `push`.
    pub fn remove(&mut self, row: usize) {
        let stride = self.width as usize + 1;
        self.cells[row * stride] = Value::BLANK;
        self.live -= 1;
        if let Some(index) = &mut self.index {
            index.unlink(row, &self.cells);
        }
    }

    /// Keeps the rows whose bits are set. There are no more rows than bits.
    #[inline(always)]
    pub fn keep_only(&mut self, rows: u64) {
        if rows == 0 {
            self.cells.clear();
            self.count = 0;
            self.live = 0;
            self.index = None;
        } else if rows.count_ones() != self.live {
            for row in (0..self.extent()).filter(|row| rows >> row & 1 == 0) {
                if self.get(row).is_some() {
                    self.remove(row);
                }
            }
        }
    }

    /// Keeps the rows that pass a test, and says whether any did not.
    pub fn retain(&mut self, mut keep: impl FnMut(&[Value]) -> bool) -> bool {
        let before = self.live;
        for row in 0..self.extent() {
            if self.get(row).is_some_and(|values| !keep(values)) {
                self.remove(row);
            }
        }
        self.live != before
    }

    /// Builds the index, which a snapshot leaves out. Removed rows keep their places, since the
    /// extent decides how a rule is matched, and so how often it draws.
    pub fn reindex(&mut self) {
        if self.extent() < INDEXED_FROM {
            return;
        }
        let stride = self.width as usize + 1;
        let mut index = RowIndex { chains: vec![FxHashMap::default(); stride], next: Vec::new() };
        for (row, cells) in (0..).zip(self.cells.chunks_exact(stride)) {
            index.link(row, &cells[1..]);
        }
        for row in (0..self.extent()).filter(|&row| self.get(row).is_none()) {
            index.unlink(row, &self.cells);
        }
        self.index = Some(Box::new(index));
    }

    fn compact(&mut self) {
        let stride = self.width as usize + 1;
        let mut kept = 0;
        for start in (0..self.cells.len()).step_by(stride) {
            if self.cells[start] != Value::BLANK {
                self.cells.copy_within(start..start + stride, kept);
                kept += stride;
            }
        }
        self.cells.truncate(kept);
        self.count = self.live;
        self.index = None;
    }
}

impl RowIndex {
    fn link(&mut self, row: u32, values: &[Value]) {
        let stride = values.len() + 1;
        for (column, hash) in hashes(values).enumerate() {
            let empty = Chain { first: END, last: END, length: 0 };
            let chain = self.chains[column].entry(hash).or_insert(empty);
            match chain.first {
                END => chain.first = row,
                _ => self.next[chain.last as usize * stride + column] = row,
            }
            chain.last = row;
            chain.length += 1;
            self.next.push(END);
        }
    }

    /// Takes account of a row that has been removed.
    fn unlink(&mut self, row: usize, cells: &[Value]) {
        let stride = self.chains.len();
        for (column, hash) in hashes(&cells[row * stride + 1..][..stride - 1]).enumerate() {
            let Some(chain) = self.chains[column].get_mut(&hash) else { continue };
            chain.length -= 1;
            // Searches would wade through a fact that comes and goes, if chains began with dead rows.
            while chain.first != END && cells[chain.first as usize * stride] == Value::BLANK {
                chain.first = self.next[chain.first as usize * stride + column];
            }
        }
    }

    fn shortest_chain(&self, keys: &[Value]) -> Option<Cursor> {
        // A number at the edge of its cell may equal one in the next, so its hash is no guide.
        let is_sure = |key: &Value| {
            *key != Value::BLANK
                && (!key.is_number()
                    || cell(key.float() - TOLERANCE) == cell(key.float() + TOLERANCE))
        };
        let chain = |column: usize, hash: u64| {
            let found = self.chains[column].get(&hash);
            let cursor =
                Cursor { row: found.map_or(END, |chain| chain.first), chain: Some(column as u32) };
            (found.map_or(0, |chain| chain.length), cursor)
        };
        if keys.len() + 1 == self.chains.len() && keys.iter().all(is_sure) {
            return Some(chain(keys.len(), hash(keys)).1);
        }
        let sure = keys.iter().enumerate().filter(|(_, key)| is_sure(key));
        let chains = sure.map(|(column, &key)| chain(column, hash(&[key])));
        chains.min_by_key(|&(length, _)| length).map(|(_, cursor)| cursor)
    }
}

/// Numbers are hashed by the thousandth that they fall in, shifted off the round ones.
fn cell(number: f64) -> u64 {
    (number * 1024.0 + 0.371).floor().to_bits()
}

fn hash(values: &[Value]) -> u64 {
    values.iter().fold(0, |hash, value| {
        let bits = if value.is_number() { cell(value.float()) } else { value.bits() };
        FxBuildHasher.hash_one((hash, bits ^ (bits >> 32)))
    })
}

/// The hash of each column, and then of the whole row.
fn hashes(values: &[Value]) -> impl Iterator<Item = u64> {
    values.chunks(1).chain([values]).map(hash)
}
