//! A map from a play's indices, for one persona.

use rustc_hash::FxHashMap;

/// Indices below this are looked up directly. A play with more names than that mostly has them
/// spread over many personas, and a full table for each would take quadratic room.
const DIRECT: u32 = 128;

/// Gives the default for an index that it does not hold.
#[derive(Default)]
pub(crate) struct Table<T> {
    direct: Vec<T>,
    hashed: FxHashMap<u32, T>,
    absent: T,
}

impl<T: Default> Table<T> {
    #[inline]
    pub fn get(&self, index: u32) -> &T {
        self.direct
            .get(index as usize)
            .unwrap_or_else(|| if index < DIRECT { &self.absent } else { self.get_hashed(index) })
    }

    #[cold]
    fn get_hashed(&self, index: u32) -> &T {
        self.hashed.get(&index).unwrap_or(&self.absent)
    }

    /// Makes the first so many indices as quick to look up as it can, unless it is empty.
    pub fn widen(&mut self, count: usize) {
        if !self.direct.is_empty() {
            self.direct.resize_with(self.direct.len().max(count.min(DIRECT as usize)), T::default);
        }
    }

    pub fn entry(&mut self, index: u32) -> &mut T {
        if index >= DIRECT {
            return self.hashed.entry(index).or_default();
        }
        if self.direct.len() <= index as usize {
            self.direct.resize_with(index as usize + 1, T::default);
        }
        &mut self.direct[index as usize]
    }
}
