//! The chain of seeds, and what is drawn with them.

use pathema_protocol::Dice;

/// A seed made of typed fields. The paper joins their digits, so that 1, 60 and 16, 0 are the same.
pub(crate) fn seed(fields: impl IntoIterator<Item = u64>) -> u64 {
    // SplitMix64's finaliser, in which each bit of a field changes half of the result's.
    fields.into_iter().fold(0, |hash: u64, field| {
        let mixed = (hash ^ field).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    })
}

/// The draws that one seed gives for one purpose.
pub(crate) struct Draws(Dice);

impl Draws {
    pub fn new(seed: u64, purpose: &str) -> Self {
        Self(Dice::new(seed, "town", purpose))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.unit()
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.0.unit() < chance
    }

    /// A position in a list that is not empty.
    pub fn below(&mut self, count: usize) -> usize {
        (self.0.unit() * count as f64) as usize
    }

    /// A position among some shares.
    pub fn pick(&mut self, shares: impl Iterator<Item = f64> + Clone) -> usize {
        at_quantile(shares, self.0.unit())
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// The position of the share that holds a quantile, 0..1, when they are laid end to end.
pub(crate) fn at_quantile(shares: impl Iterator<Item = f64> + Clone, quantile: f64) -> usize {
    let mut left = quantile * shares.clone().sum::<f64>();
    let mut found = 0;
    for (position, share) in shares.enumerate().filter(|&(_, share)| share > 0.0) {
        found = position;
        left -= share;
        if left < 0.0 {
            break;
        }
    }
    found
}
