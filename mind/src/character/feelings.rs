//! Emotions and mood.

use pathema_grammar::play::{Emotion, Emotions};
use pathema_protocol::{Happened, Time};
use serde::{Deserialize, Serialize};

use super::attributes::within;
use super::fading::remaining;
use crate::compile::Persona;
use crate::thought::Thought;
use crate::value::{Id, TOLERANCE, Value};

/// An emotion weaker than this is gone.
pub(crate) const FAINTEST: f64 = 0.05;
/// None is stronger than this.
const STRONGEST: f64 = 10.0;
/// The half-life of an emotion, in seconds, unless a character says otherwise.
pub(crate) const HALF_LIFE: f64 = 30.0;
/// How far mood moves for each unit of a new emotion's intensity.
const MOOD_STEP: f64 = 0.03;

/// What launched an emotion, in 28 bits. It is unique within one character.
pub(crate) type Source = u32;

/// One character's emotions and mood.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Feelings {
    /// Oldest first. The hope and fear of active goals are kept with the goals.
    pub felt: Vec<Felt>,
    /// The types among them, and perhaps some that have gone.
    pub(super) types: Emotions,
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
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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
pub(crate) struct Directory {
    pub(super) first: [u32; 256],
    pub(super) next: Vec<u32>,
}

impl Default for Directory {
    fn default() -> Self {
        Self { first: [Self::END; 256], next: Vec::new() }
    }
}

impl Directory {
    const END: u32 = u32::MAX;

    /// Empties it, with room for so many.
    #[inline]
    pub(super) fn clear(&mut self, room: usize) {
        self.first.fill(Self::END);
        self.next.resize(self.next.len().max(room), Self::END);
    }

    #[inline(always)]
    pub(super) fn chain(key: u64) -> usize {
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
    fn link(&mut self, key: u64, position: usize) {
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

/// The intensity that a potential comes to over a threshold, if it is felt at all.
#[inline(always)]
pub(crate) fn intensity(potential: f64, threshold: f64) -> Option<f64> {
    let capped = |number: f64| if number > STRONGEST { STRONGEST } else { number };
    let intensity = capped(potential) - threshold;
    ((intensity > TOLERANCE) & (potential > 0.0)).then_some(capped(intensity))
}

impl Persona {
    /// An emotion's threshold, or not-a-number if that has to be worked out.
    #[inline(always)]
    pub fn plain_threshold(&self, emotion: Emotion, feelings: &Feelings) -> f64 {
        let (stated, weight) = self.plain_thresholds[emotion as usize];
        stated + weight * feelings.usual_thresholds[usize::from(!emotion.is_positive())]
    }
}

impl Thought<'_> {
    /// The sum of some emotions' intensities.
    #[inline]
    pub fn feels(&mut self, mut emotions: Emotions) -> f64 {
        if !self.has_totals {
            self.total_without_fading();
        }
        let mut sum = 0.0;
        while emotions != 0 {
            sum += self.desk.totals[emotions.trailing_zeros() as usize % 32];
            emotions &= emotions - 1;
        }
        sum.max(0.0)
    }

    /// The sum of some emotions' intensities toward one entity.
    pub fn feels_toward(&mut self, emotions: Emotions, toward: Id) -> f64 {
        let is_current = self.me.feelings.time == self.world.now;
        let shares = if is_current { [1.0; 32] } else { self.with_stack(Self::shares_left) };

        let counts = |felt: &&Felt| {
            felt.direction() == Some(toward.serial()) && emotions >> felt.emotion() & 1 == 1
        };
        let felt = self.me.feelings.felt.iter().filter(counts);
        felt.fold(0.0, |sum, felt| sum + remaining(felt.intensity, shares[felt.emotion()]))
    }

    /// The intensity that a potential comes to, if it is felt at all.
    #[inline(always)]
    pub fn intensity(&mut self, emotion: Emotion, potential: f64) -> Option<f64> {
        let mut threshold = self.persona.plain_threshold(emotion, &self.me.feelings);
        if threshold.is_nan() {
            let usual = self.me.feelings.usual_thresholds[usize::from(!emotion.is_positive())];
            threshold = self.persona.thresholds[emotion as usize].get(self, usual);
        }
        intensity(potential, threshold)
    }

    /// Launches an emotion. `causes` are the values whose entities it leaves an impact on.
    #[inline(always)]
    pub fn launch(
        &mut self,
        emotion: Emotion,
        potential: f64,
        source: Source,
        toward: Option<Id>,
        causes: &[Value],
    ) {
        let Some(intensity) = self.intensity(emotion, potential) else { return };
        if !self.has_directory {
            self.list_feelings();
        }
        let new = Felt { key: key(emotion as usize, toward, source), intensity };
        if self.is_witnessed {
            self.note_launch(new.key);
        }
        match self.desk.directory.renew(&mut self.me.feelings.felt, new) {
            Some(gain) => self.desk.totals[emotion as usize] += gain,
            None => self.feel_anew(emotion, new, toward, causes),
        }
    }

    #[inline(never)]
    fn list_feelings(&mut self) {
        self.desk.directory.clear(0);
        for (position, felt) in self.me.feelings.felt.iter().enumerate() {
            self.desk.directory.link(felt.key, position);
        }
        self.has_directory = true;
    }

    #[inline(never)]
    fn feel_anew(&mut self, emotion: Emotion, new: Felt, toward: Option<Id>, causes: &[Value]) {
        let Feelings { felt, types, .. } = &mut self.me.feelings;
        if felt.len() == felt.capacity() {
            // Less than a `Vec` would take, since every character has one.
            felt.reserve_exact((felt.len() / 8 + 8).max(24_usize.saturating_sub(felt.len())));
        }
        self.desk.directory.link(new.key, felt.len());
        felt.push(new);
        *types |= emotion.bit();
        self.desk.totals[emotion as usize] += new.intensity;
        self.leave_marks(emotion, new.intensity, toward, causes);
    }

    /// What an emotion does when it is newly felt: to impact, to mood, and to the trace.
    #[inline(always)]
    pub fn leave_marks(
        &mut self,
        emotion: Emotion,
        intensity: f64,
        toward: Option<Id>,
        causes: &[Value],
    ) {
        let signed = if emotion.is_positive() { intensity } else { -intensity };
        if self.persona.keeps_details {
            self.leave_impact(causes, signed);
        }
        let [valence, activity] = &mut self.me.feelings.mood;
        *valence = within(*valence + MOOD_STEP * signed, -1.0, 1.0);
        *activity = within(*activity + MOOD_STEP * intensity * emotion.arousal(), -1.0, 1.0);
        self.trace(|thought, who| Happened::Emotion {
            who,
            emotion: emotion.name().into(),
            intensity: (intensity * 1e6).round() / 1e6,
            toward: toward
                .and_then(|id| thought.world.entity(id))
                .map(|entity| entity.name.clone()),
        });
    }

    #[inline(never)]
    fn leave_impact(&mut self, causes: &[Value], signed: f64) {
        for (position, cause) in causes.iter().enumerate() {
            let cause = cause.entity().filter(|_| !causes[..position].contains(cause));
            if let Some(id) = cause.filter(|&id| id != self.id && !self.has_forgotten(id)) {
                self.add_impact(id, signed);
            }
        }
    }
}
