//! Seeded randomness.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde::{Deserialize, Serialize};

/// One stream of random numbers. It depends on a name, not on a position in the cast, so adding a
/// character leaves the others' luck alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// The stream that a module keeps for one name in a run.
    pub fn new(seed: u64, module: &str, name: &str) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&fingerprint(module.bytes()).to_le_bytes());
        key[16..24].copy_from_slice(&fingerprint(name.bytes()).to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number from 0 up to, but never, 1.
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number between `low` and `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit() as f32
    }
}

/// FNV-1a. The standard library's hashers may change between releases, and a seed's story or a
/// saved state must not.
pub fn fingerprint(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
