//! A hash index of some columns of a set of rows.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::state::{TOLERANCE, Value};

/// Where a chain ends.
pub(super) const END: u32 = u32::MAX;

/// A bit for each of some columns. Those past the 64th are never indexed.
pub(crate) type Columns = u64;

/// From so many rows on, an index is split by its first column.
pub(super) const SHARDED_FROM: usize = 1 << 14;
const SHARDS: usize = 1 << 10;

/// That of a row's first column in the high half, and that of them all in the low.
pub(crate) type Hash = u64;

/// Chains of the rows that hash alike in some columns, oldest first.
#[derive(Clone, Debug)]
pub(crate) struct RowIndex {
    pub columns: Columns,
    /// The first row of each chain. A large join waits on memory, but most come to the rows that share a
    /// first column together, and those are then in one small table.
    firsts: Box<[FxHashMap<u32, u32>]>,
    /// For each row, the one before it (the last, for the first) and the one after.
    links: Vec<[u32; 2]>,
}

impl RowIndex {
    pub fn new(columns: Columns, rows: usize) -> Self {
        let shards = if rows < SHARDED_FROM || columns.count_ones() < 2 { 1 } else { SHARDS };
        let firsts = vec![FxHashMap::default(); shards].into();
        Self { columns, firsts, links: Vec::with_capacity(rows) }
    }

    #[inline(always)]
    fn shard(&self, hash: Hash) -> usize {
        (hash >> 32) as usize & (self.firsts.len() - 1)
    }

    #[inline(always)]
    pub fn first(&self, hash: Hash) -> u32 {
        self.firsts[self.shard(hash)].get(&(hash as u32)).copied().unwrap_or(END)
    }

    /// It is still right for a row that has just been unlinked.
    #[inline(always)]
    pub fn after(&self, row: u32) -> u32 {
        self.links[row as usize][1]
    }

    /// How many rows it has been given.
    #[inline(always)]
    pub fn extent(&self) -> usize {
        self.links.len()
    }

    /// Adds the next row, or passes over one that has been removed.
    #[inline(always)]
    pub fn link(&mut self, values: Option<&[Value]>) {
        let row = self.links.len();
        self.links.push([row as u32, END]);
        let Some(values) = values else { return };
        let hash = hash(self.columns, values);
        match self.firsts[self.shard(hash)].entry(hash as u32) {
            Entry::Vacant(first) => _ = first.insert(row as u32),
            Entry::Occupied(first) => {
                let last = std::mem::replace(&mut self.links[*first.get() as usize][0], row as u32);
                self.links[last as usize][1] = row as u32;
                self.links[row][0] = last;
            }
        }
    }

    pub fn unlink(&mut self, row: usize, values: &[Value]) {
        let hash = hash(self.columns, values);
        let Entry::Occupied(mut first) = self.firsts[self.shard(hash)].entry(hash as u32) else {
            return;
        };
        let ([before, after], head) = (self.links[row], *first.get());
        self.links[if after == END { head } else { after } as usize][0] = before;
        match after {
            _ if head as usize != row => self.links[before as usize][1] = after,
            END => _ = first.remove(),
            _ => _ = first.insert(after),
        }
    }
}

/// Numbers are hashed by the thousandth that they fall in, shifted off the round ones.
#[inline(always)]
fn cell(number: f64) -> u64 {
    // So large a float has no room for a fraction, and adding it needs no call on any processor.
    const WHOLE: f64 = (3_u64 << 51) as f64;
    (number * 1024.0 - 0.129 + WHOLE).to_bits()
}

/// The cells of the values that equal one. They differ only for a number at the edge of its own.
#[inline(always)]
fn cells(value: Value) -> [u64; 2] {
    match value.is_number() {
        true => [cell(value.float() - TOLERANCE), cell(value.float() + TOLERANCE)],
        false => [value.bits(); 2],
    }
}

/// Whether all the values that equal one hash as it does.
pub(crate) fn hashes_alone(value: Value) -> bool {
    let [low, high] = cells(value);
    low == high
}

#[inline(always)]
fn mix(hash: Hash, cell: u64) -> Hash {
    let product = u128::from(cell ^ hash.rotate_left(24)) * 0x9E37_79B9_7F4A_7C15;
    let folded = product as u64 ^ (product >> 64) as u64;
    if hash == 0 {
        folded | 1 << 63
    } else {
        hash >> 32 << 32 | (folded ^ folded >> 32) & 0xFFFF_FFFF
    }
}

/// The hash of some of a row's columns.
#[inline(always)]
pub(crate) fn hash(mut columns: Columns, values: &[Value]) -> Hash {
    let mut hash = 0;
    while columns != 0 {
        let value = values[columns.trailing_zeros() as usize];
        hash = mix(hash, if value.is_number() { cell(value.float()) } else { value.bits() });
        columns &= columns - 1;
    }
    hash
}

/// The columns to look some keys up by, and the two hashes that a row which equals them can have
/// there. Those are nearly always the same.
#[inline(always)]
pub(super) fn probe(keys: &[Value]) -> (Columns, [Hash; 2]) {
    let (mut columns, mut hashes) = (0, [0; 2]);
    for (column, &key) in keys.iter().enumerate().take(Columns::BITS as usize) {
        if key == Value::BLANK {
            continue;
        }
        let [low, high] = cells(key);
        if low == high && hashes[0] == hashes[1] {
            hashes = [mix(hashes[0], low); 2];
        } else if low == high || hashes[0] == hashes[1] {
            hashes = [mix(hashes[0], low), mix(hashes[1], high)];
        } else {
            continue;
        }
        columns |= 1 << column;
    }
    (columns, hashes)
}
