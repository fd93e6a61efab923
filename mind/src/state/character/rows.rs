//! A set of rows of values that remembers their order: the facts of one name, or the bindings for
//! which a rule has fired.

use super::row_index::{Columns, END, RowIndex, SHARDED_FROM, hash, probe};
use crate::state::Value;

/// With fewer rows than this, looking at each is quicker than hashing.
const INDEXED_FROM: u32 = 24;
/// How many rows are looked at to judge how many go with a key.
const SAMPLE: usize = 512;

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
    /// Each is made, and brought up to date, when it is searched by. None reaches a result.
    pub indexes: Indexes,
}

/// Boxed, since every character has several sets of rows, and few of those have any.
pub(crate) type Indexes = Option<Box<smallvec::SmallVec<[RowIndex; 2]>>>;

/// A place in a search. It borrows nothing, so the searcher is free to think between rows.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// The next row, in each of two chains.
    rows: [u32; 2],
    /// Whether the first of those has been tried. Most searches want no second, so it is not fetched sooner.
    is_tried: bool,
    /// The index that those are in, or `END` if every row is tried.
    index: u32,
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

    /// Whether so few rows have been removed that a search may as well step over them.
    #[inline(always)]
    pub fn is_dense(&self) -> bool {
        self.count - self.live < INDEXED_FROM
    }

    /// A row's serial number, and then its values.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Value] {
        let stride = self.width as usize + 1;
        &self.cells[row * stride..][..stride]
    }

    /// The values at a position, unless that row has been removed.
    #[inline]
    pub fn get(&self, row: usize) -> Option<&[Value]> {
        let (serial, values) = self.row(row).split_first()?;
        (*serial != Value::BLANK).then_some(values)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Value]> {
        (0..self.extent()).filter_map(|row| self.get(row))
    }

    /// The position and the cells of the next row that passes a test, if rows have one value each.
    #[inline(always)]
    pub fn next_single(
        &self,
        from: usize,
        test: impl Fn(Value) -> bool,
    ) -> Option<(usize, [Value; 2])> {
        let rows = &self.cells.as_chunks().0[from..];
        let skipped =
            rows.iter().position(|&[serial, value]| serial != Value::BLANK && test(value))?;
        Some((from + skipped, rows[skipped]))
    }

    /// Starts a search for the rows that equal `keys` wherever those are not `BLANK`.
    #[inline(always)]
    pub fn search(&mut self, keys: &[Value]) -> Cursor {
        let everything = Cursor { rows: [0, END], is_tried: false, index: END };
        if self.count < INDEXED_FROM {
            return everything;
        }
        let (columns, [low, high]) = probe(keys);
        if columns == 0 && self.is_dense() {
            return everything;
        }
        let indexes = self.indexes.get_or_insert_default();
        let position = indexes.iter().position(|it| it.columns == columns).unwrap_or_else(|| {
            indexes.push(RowIndex::new(columns, self.count as usize));
            indexes.len() - 1
        });
        let index = &mut indexes[position];
        if index.extent() < self.count as usize {
            catch_up(index, &self.cells, self.width as usize + 1);
        }
        let other = if high == low { END } else { index.first(high) };
        Cursor { rows: [index.first(low), other], is_tried: false, index: position as u32 }
    }

    #[inline(always)]
    fn indexes(&self) -> &[RowIndex] {
        self.indexes.as_ref().map_or(&[], |indexes| indexes)
    }

    /// The position of the search's next row. Each row tried takes one from `budget`.
    #[inline(always)]
    pub fn next(&self, cursor: &mut Cursor, keys: &[Value], budget: &mut i64) -> Option<usize> {
        loop {
            if std::mem::replace(&mut cursor.is_tried, true) && cursor.rows[0] < self.count {
                let (index, row) = (self.indexes().get(cursor.index as usize), cursor.rows[0]);
                cursor.rows[0] = index.map_or(row + 1, |index| index.after(row));
            }
            if cursor.rows[1] < cursor.rows[0] {
                cursor.rows.swap(0, 1);
            }
            let row = Some(cursor.rows[0]).filter(|&row| row < self.count)? as usize;
            *budget -= 1;
            let fits = |values: &[Value]| {
                let mut pairs = values.iter().zip(keys);
                pairs.all(|(value, key)| value == key || *key == Value::BLANK || value.equals(*key))
            };
            if self.get(row).is_some_and(fits) {
                return Some(row);
            }
        }
    }

    #[inline(always)]
    pub fn position(&mut self, values: &[Value]) -> Option<usize> {
        match values {
            _ if self.live == 0 => None,
            // The commonest case of all: a few rows of one entity each, where equal means the same.
            [only] if self.count < INDEXED_FROM && !only.is_number() => self
                .cells
                .as_chunks()
                .0
                .iter()
                .position(|[serial, value]| value == only && *serial != Value::BLANK),
            _ => self.seek(values),
        }
    }

    #[inline(never)]
    fn seek(&mut self, values: &[Value]) -> Option<usize> {
        match *values {
            // With the width known, the loops over the columns are unrolled.
            [one] => self.first(&[one]),
            [one, two] => self.first(&[one, two]),
            _ => self.first(values),
        }
    }

    #[inline(always)]
    fn first(&mut self, values: &[Value]) -> Option<usize> {
        let mut cursor = self.search(values);
        self.next(&mut cursor, values, &mut 0)
    }

    /// About how many rows are the same as any one of them in some columns.
    pub fn rows_per_key(&self, columns: Columns) -> f64 {
        let (all, taken) = (self.extent(), self.extent().min(SAMPLE));
        // A prime step meets no row twice, and follows no pattern in them.
        let rows = (0..taken as u64).map(|step| (step * 2_654_435_761 % all as u64) as usize);
        let mut keys = Vec::from_iter(rows.filter_map(|it| Some(hash(columns, self.get(it)?))));
        keys.sort_unstable();
        let alike: usize = keys.chunk_by(u64::eq).map(|run| run.len() * (run.len() - 1)).sum();
        let pairs = (keys.len() * keys.len().saturating_sub(1)).max(1);
        let others = self.len().saturating_sub(1) as f64;
        self.len().min(1) as f64 + others * alike as f64 / pairs as f64
    }

    /// Adds a row that is not there, with a serial number no less than any before.
    pub fn push(&mut self, serial: u64, values: &[Value]) {
        let room = if self.count < INDEXED_FROM { self.len() } else { 2 * self.len() };
        if self.extent() > room {
            self.compact();
        }
        if self.cells.len() == self.cells.capacity() && self.count < INDEXED_FROM {
            // Most stay small, and every character has several.
            self.cells.reserve_exact(2 * (values.len() + 1));
        }
        self.cells.push(Value::number(serial as f64));
        values.iter().for_each(|&value| self.cells.push(value));
        self.count += 1;
        self.live += 1;
        self.indexes.take_if(|_| self.count as usize == SHARDED_FROM);
    }

    /// Removes a row. The others keep their positions until the next `push`.
    pub fn remove(&mut self, row: usize) {
        let stride = self.width as usize + 1;
        let cells = &mut self.cells[row * stride..][..stride];
        cells[0] = Value::BLANK;
        self.live -= 1;
        let indexes = self.indexes.iter_mut().flat_map(|indexes| indexes.iter_mut());
        indexes.filter(|it| row < it.extent()).for_each(|it| it.unlink(row, &cells[1..]));
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.cells.clear();
        (self.count, self.live, self.indexes) = (0, 0, None);
    }

    /// Keeps the rows whose bits are set.
    #[inline(always)]
    pub fn keep_only(&mut self, rows: &[u64]) {
        match rows.iter().map(|word| word.count_ones()).sum() {
            0 => self.clear(),
            kept if kept == self.live => {}
            _ => {
                for row in (0..self.extent()).filter(|row| rows[row / 64] >> (row % 64) & 1 == 0) {
                    if self.get(row).is_some() {
                        self.remove(row);
                    }
                }
            }
        }
    }

    /// Closes the gaps that removed rows have left.
    pub fn compact(&mut self) {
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
        self.indexes = None;
    }
}

/// Gives an index the rows that it lacks.
#[inline(never)]
fn catch_up(index: &mut RowIndex, cells: &[Value], stride: usize) {
    let mut start = index.extent() * stride;
    while let Some([serial, values @ ..]) = cells.get(start..start + stride) {
        index.link((*serial != Value::BLANK).then_some(values));
        start += stride;
    }
}
