//! Emotions and mood.

use pathema_grammar::play::Emotions;
use pathema_protocol::Time;

use crate::state::Id;

/// An emotion weaker than this is gone.
pub(crate) const FAINTEST: f64 = 0.05;
/// The half-life of an emotion, in seconds, unless a character says otherwise.
pub(crate) const HALF_LIFE: f64 = 30.0;

/// What launched an emotion, in 28 bits. It is unique within one character.
pub(crate) type Source = u32;

/// One character's emotions and mood.
#[derive(Debug, Default)]
pub(crate) struct Feelings {
    /// Oldest first. The hope and fear of active goals are kept with the goals.
    pub felt: Vec<Felt>,
    /// The types among them, and perhaps some that have gone.
    pub types: Emotions,
    /// The time at which the intensities and the mood were as they are stored.
    pub time: Time,
    /// Valence and activity.
    pub mood: [f64; 2],
    /// Where mood returns to, and the half-life of its return.
    pub temperament: ([f64; 2], f64),
    /// The thresholds of positive and of negative emotions, where the persona states none.
    pub usual_thresholds: [f64; 2],
    /// Likewise, the half-life of negative emotions.
    pub usual_half_life: f64,
}

/// One emotion that is being felt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Felt {
    /// The type, the direction's serial number, and the source.
    pub key: u64,
    /// As it was at the time of the feelings.
    pub intensity: f64,
}

impl Feelings {
    /// Puts other emotions in the place of those that are felt.
    pub fn replace(&mut self, felt: Vec<Felt>) {
        self.types = felt.iter().fold(0, |types, felt| types | 1 << felt.emotion());
        self.felt = felt;
    }
}

impl Felt {
    /// The serial number of the entity that it is toward.
    pub fn direction(self) -> Option<u32> {
        Some((self.key >> DIRECTION_SHIFT) as u32 & Id::SERIALS)
            .filter(|&serial| serial != Id::SERIALS)
    }

    pub fn source(self) -> Source {
        (self.key % (1 << DIRECTION_SHIFT)) as Source
    }

    #[inline(always)]
    pub fn emotion(self) -> usize {
        (self.key >> TYPE_SHIFT) as usize
    }
}

/// Finds one character's emotions by key: chains of the positions of those that hash alike.
pub(crate) struct EmotionIndex {
    pub first: [u32; 256],
    pub next: Vec<u32>,
}

impl Default for EmotionIndex {
    fn default() -> Self {
        Self { first: [Self::END; 256], next: Vec::new() }
    }
}

impl EmotionIndex {
    const END: u32 = u32::MAX;

    /// Empties it, with room for so many.
    #[inline]
    pub fn clear(&mut self, room: usize) {
        self.first.fill(Self::END);
        self.next.resize(self.next.len().max(room), Self::END);
    }

    #[inline(always)]
    pub fn chain(key: u64) -> usize {
        (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize
    }

    /// Launches again an emotion that is being felt, and gives how much stronger it has become.
    #[inline(always)]
    pub fn renew(&self, felt: &mut [Felt], new: Felt) -> Option<f64> {
        let mut position = self.first[Self::chain(new.key)] as usize;
        loop {
            let old = felt.get_mut(position)?;
            if old.key == new.key {
                let greater =
                    if new.intensity > old.intensity { new.intensity } else { old.intensity };
                return Some(greater - std::mem::replace(&mut old.intensity, greater));
            }
            position = self.next[position] as usize;
        }
    }

    #[inline]
    pub fn link(&mut self, key: u64, position: usize) {
        let next = std::mem::replace(&mut self.first[Self::chain(key)], position as u32);
        match self.next.get_mut(position) {
            Some(link) => *link = next,
            None => self.next.push(next),
        }
    }
}

/// Where the parts of a [`Felt`]'s key begin. The source has the lowest bits.
const TYPE_SHIFT: u32 = 59;
const DIRECTION_SHIFT: u32 = 28;

#[inline(always)]
pub(crate) fn key(emotion: usize, toward: Option<Id>, source: Source) -> u64 {
    let direction = toward.map_or(Id::SERIALS, Id::serial);
    (emotion as u64) << TYPE_SHIFT | u64::from(direction) << DIRECTION_SHIFT | u64::from(source)
}
