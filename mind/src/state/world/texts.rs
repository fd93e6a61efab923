//! Gives each text a number, so that a value fits in eight bytes and `==` is one comparison.

use pathema_grammar::play::Index;
use pathema_protocol::Name;
use rustc_hash::FxHashMap;

use crate::state::Value;

/// Bytes that a text is reckoned to take beyond its own.
const OVERHEAD: usize = 64;
/// Bytes of text that are not worth sweeping for.
const SWEEP_SLACK: usize = 1 << 20;

/// Every text in use. A text's number depends on which thread came first, and reaches no result.
#[derive(Debug, Default)]
pub(crate) struct Texts {
    /// By number.
    pub list: Vec<Option<Name>>,
    /// How many the play spells out. Those stay for good.
    pub fixed: usize,
    /// Numbers that can be used again.
    pub vacant: Vec<Index>,
    /// What those made at run time are reckoned to take.
    pub bytes: usize,
    /// The same, just after the last sweep.
    pub bytes_after_sweep: usize,
    /// The number of each.
    pub numbers: FxHashMap<Name, Index>,
}

impl Texts {
    /// Bytes of text that a run may hold at once.
    pub const MOST: usize = 256 << 20;

    pub fn new(fixed: &[Name]) -> Self {
        let mut texts = Self {
            list: fixed.iter().cloned().map(Some).collect(),
            fixed: fixed.len(),
            ..Self::default()
        };
        texts.reindex();
        texts
    }

    /// The value of a text, unless there is no room for another.
    pub fn intern(&mut self, text: &str) -> Option<Value> {
        if let Some(&number) = self.numbers.get(text) {
            return Some(Value::text(number));
        }
        if self.bytes > Self::MOST {
            return None;
        }
        let text = Name::from(text);
        let number = self.vacant.pop().unwrap_or(self.list.len() as Index);
        self.list.resize(self.list.len().max(number as usize + 1), None);
        self.list[number as usize] = Some(text.clone());
        self.bytes += text.len() + OVERHEAD;
        self.numbers.insert(text, number);
        Some(Value::text(number))
    }

    pub fn get(&self, number: Index) -> &str {
        self.list.get(number as usize).and_then(Option::as_deref).unwrap_or_default()
    }

    /// Whether so many have been made that it is time to drop those no longer in use.
    pub fn is_cluttered(&self) -> bool {
        let kept = self.bytes_after_sweep;
        self.bytes > (2 * kept + SWEEP_SLACK).min(Self::MOST.midpoint(kept))
    }

    /// Drops every text but those among the values that `each_value` visits.
    pub fn sweep(&mut self, each_value: impl FnOnce(&mut dyn FnMut(Value))) {
        let mut used = vec![false; self.list.len()];
        each_value(&mut |value| {
            if let Some(number) = value.text_index() {
                used[number as usize] = true;
            }
        });
        for number in (self.fixed..used.len()).filter(|&number| !used[number]) {
            let Some(text) = self.list[number].take() else { continue };
            self.bytes -= text.len() + OVERHEAD;
            self.numbers.remove(&text);
            self.vacant.push(number as Index);
        }
        self.bytes_after_sweep = self.bytes;
    }

    /// Builds the index, which a snapshot leaves out.
    pub fn reindex(&mut self) {
        self.numbers = (0..)
            .zip(&self.list)
            .filter_map(|(number, text)| Some((text.clone()?, number)))
            .collect();
    }
}
