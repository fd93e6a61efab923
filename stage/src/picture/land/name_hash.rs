//! Choices that depend on a name or a number alone.

/// A few throws of the dice. Unlike the story's, it is cheap enough to make for everyone in every
/// picture, so nothing need be remembered.
pub(super) struct NameHash(u64);

impl NameHash {
    /// Seeded by a name.
    pub fn of(name: &str) -> Self {
        Self(name.bytes().fold(0, |sum, byte| Self(sum ^ u64::from(byte)).next()))
    }

    /// Seeded by a number.
    pub fn numbered(number: u64) -> Self {
        Self(Self(number).next())
    }

    /// SplitMix64.
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A number between two others.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    /// Whether something with this chance comes about.
    pub fn chance(&mut self, chance: f32) -> bool {
        self.between(0.0, 1.0) < chance
    }

    /// One of some choices, of which there must be at least one.
    pub fn pick<Choice: Copy>(&mut self, choices: &[Choice]) -> Choice {
        choices[(self.next() % choices.len() as u64) as usize]
    }
}
