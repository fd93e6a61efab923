//! Emotions and mood.

use pathema_grammar::play::{Emotion, Emotions};
use pathema_protocol::{Happened, Time, seconds};
use serde::{Deserialize, Serialize};

use super::attributes::within;
use crate::reason::Change;
use crate::thought::Thought;
use crate::value::{Id, TOLERANCE, Value};

/// An emotion weaker than this is gone.
pub(crate) const FAINTEST: f64 = 0.05;
/// The half-life of an emotion, in seconds, unless a character says otherwise.
pub(crate) const HALF_LIFE: f64 = 30.0;
/// How far mood moves for each unit of a new emotion's intensity.
const MOOD_STEP: f64 = 0.03;

/// What launched an emotion, in 28 bits. It is unique within one character.
pub(crate) type Source = u32;

/// One character's emotions and mood.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Feelings {
    /// In order of key. The hope and fear of active goals are kept with the goals.
    felt: Vec<Felt>,
    /// The types among them, and perhaps some that have just gone.
    types: Emotions,
    /// For each type, how many are of it or of a type before it.
    ends: [u32; 22],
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

impl Feelings {
    /// Adds one, growing the list by less than a `Vec` would, since every character has one.
    #[inline(never)]
    fn insert(&mut self, emotion: Emotion, position: usize, felt: Felt) {
        if self.felt.len() == self.felt.capacity() {
            self.felt.reserve_exact(self.felt.len() / 8 + 8);
        }
        self.felt.insert(position, felt);
        self.types |= emotion.bit();
        (0..)
            .zip(&mut self.ends)
            .for_each(|(other, end)| *end += u32::from(other >= emotion as u32));
    }

    /// Something from each cache line: see `Character::prefetch`.
    pub fn sample(&self) -> u64 {
        self.felt.iter().step_by(4).take(32).fold(0, |sum, felt| sum ^ felt.key)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Felt {
    /// The type, the direction's serial number, and the source.
    key: u64,
    intensity: f64,
}

const TYPE_SHIFT: u32 = 59;
const DIRECTION_SHIFT: u32 = 28;

fn key(emotion: usize, toward: Option<Id>, source: Source) -> u64 {
    let direction = toward.map_or(Id::SERIALS, Id::serial);
    (emotion as u64) << TYPE_SHIFT | u64::from(direction) << DIRECTION_SHIFT | u64::from(source)
}

/// What is left of something after a time.
pub(crate) fn share_left(seconds: f64, half_life: f64) -> f64 {
    match half_life {
        _ if seconds == 0.0 || half_life.is_nan() => 1.0,
        ..=0.0 => 0.0,
        _ => (-seconds / half_life).exp2(),
    }
}

/// The latest results of [`share_left`]. A whole cast mostly asks for the same few.
#[derive(Default)]
pub(crate) struct Shares([(f64, f64, f64); 6], usize);

impl Shares {
    #[inline]
    fn get(&mut self, seconds: f64, half_life: f64) -> f64 {
        if seconds == 0.0 {
            return 1.0;
        }
        let known = self.0.iter().find(|known| known.0 == seconds && known.1 == half_life);
        known.map(|known| known.2).unwrap_or_else(|| {
            self.1 = (self.1 + 1) % self.0.len();
            self.0[self.1] = (seconds, half_life, share_left(seconds, half_life));
            self.0[self.1].2
        })
    }
}

impl Thought<'_> {
    /// Brings emotions and mood up to now.
    pub fn fade(&mut self) {
        let mood = [self.mood(0), self.mood(1)];
        let shares = self.shares_left();
        let mut totals = self.prospects();
        let (felt, mut types, mut ends) = (&mut self.me.feelings.felt, 0, [0; 22]);
        let (mut position, mut kept, cells) =
            (0, 0, std::cell::Cell::from_mut(&mut felt[..]).as_slice_of_cells());
        // A type at a time. Every one is written back, and is kept or not by counting, with no branch.
        while let Some(first) = cells.get(position) {
            let emotion = first.get().key >> TYPE_SHIFT;
            let (share, mut total) = (shares[emotion as usize], 0.0);
            while let Some(Felt { key, intensity }) = cells
                .get(position)
                .map(std::cell::Cell::get)
                .filter(|felt| felt.key >> TYPE_SHIFT == emotion)
            {
                let intensity = intensity * share;
                cells[kept].set(Felt { key, intensity });
                total += if intensity >= FAINTEST { intensity } else { 0.0 };
                (position, kept) = (position + 1, kept + usize::from(intensity >= FAINTEST));
            }
            totals[emotion as usize] += total;
            types |= 1 << emotion;
            ends[emotion as usize] = kept as u32;
        }
        felt.truncate(kept);
        (1..ends.len()).for_each(|emotion| ends[emotion] = ends[emotion].max(ends[emotion - 1]));
        (self.me.feelings.types, self.me.feelings.ends) = (types, ends);
        (self.me.feelings.mood, self.me.feelings.time) = (mood, self.world.now);
        (self.desk.totals, self.has_totals) = (totals, true);
    }

    /// For each emotion that is felt, how much of its stored intensity is left by now.
    fn shares_left(&mut self) -> [f64; 22] {
        let (mut shares, elapsed) = ([1.0; 22], seconds(self.world.now - self.me.feelings.time));
        let mut felt = self.me.feelings.types;
        while felt != 0 && elapsed > 0.0 {
            let emotion = felt.trailing_zeros() as usize;
            let usual = if Emotion::ALL[emotion].is_positive() {
                HALF_LIFE
            } else {
                self.me.feelings.usual_half_life
            };
            let half_life = self.persona.half_lives[emotion].get(self, usual);
            shares[emotion] = self.desk.shares.get(elapsed, half_life);
            felt &= felt - 1;
        }
        shares
    }

    /// The hope and fear of the active goals.
    fn prospects(&self) -> [f64; 22] {
        let mut totals = [0.0; 22];
        for goal in &self.me.goals {
            totals[Emotion::Hope as usize] += goal.prospect.max(0.0);
            totals[Emotion::Fear as usize] += (-goal.prospect).max(0.0);
        }
        totals
    }

    /// The sum of some emotions' intensities.
    #[inline]
    pub fn feels(&mut self, mut emotions: Emotions) -> f64 {
        if !self.has_totals {
            self.total_without_fading();
        }
        let mut sum = 0.0;
        while emotions != 0 {
            sum += self.desk.totals[emotions.trailing_zeros() as usize];
            emotions &= emotions - 1;
        }
        sum.max(0.0)
    }

    /// Reading an emotion between cycles must change nothing.
    #[cold]
    fn total_without_fading(&mut self) {
        // A half-life may itself read an emotion, and then sees it as it was stored.
        self.has_totals = true;
        for pass in 0..2 {
            let shares = if pass == 0 { [1.0; 22] } else { self.shares_left() };
            self.desk.totals = self.prospects();
            for felt in &self.me.feelings.felt {
                let emotion = (felt.key >> TYPE_SHIFT) as usize;
                self.desk.totals[emotion] += remaining(felt.intensity, shares[emotion]);
            }
        }
    }

    /// The sum of some emotions' intensities toward one entity.
    pub fn feels_toward(&mut self, emotions: Emotions, toward: Id) -> f64 {
        let is_current = self.me.feelings.time == self.world.now;
        let shares = if is_current { [1.0; 22] } else { self.with_stack(Self::shares_left) };
        let felt = &self.me.feelings.felt;
        let of_type = |emotion: usize| {
            let first = key(emotion, Some(toward), 0);
            let from = felt.partition_point(|felt| felt.key < first);
            let same = felt[from..]
                .iter()
                .take_while(move |felt| felt.key >> DIRECTION_SHIFT == first >> DIRECTION_SHIFT);
            same.map(move |felt| remaining(felt.intensity, shares[emotion]))
        };
        (0..22)
            .filter(|emotion| emotions >> emotion & 1 == 1)
            .flat_map(of_type)
            .fold(0.0, |sum, one| sum + one)
    }

    /// Valence, 0, or activity, 1.
    pub fn mood(&mut self, dimension: usize) -> f64 {
        let Feelings { mood, temperament: (rest, half_life), time, .. } = self.me.feelings;
        rest[dimension]
            + (mood[dimension] - rest[dimension])
                * self.desk.shares.get(seconds(self.world.now - time), half_life)
    }

    /// The intensity that a potential comes to, if it is felt at all.
    #[inline]
    pub fn intensity(&mut self, emotion: Emotion, potential: f64) -> Option<f64> {
        let usual = self.me.feelings.usual_thresholds[usize::from(!emotion.is_positive())];
        let intensity = within(potential, 0.0, 10.0)
            - self.persona.thresholds[emotion as usize].get(self, usual);
        (intensity > TOLERANCE && potential > 0.0).then_some(intensity.min(10.0))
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
        let (Feelings { felt, ends, .. }, key) =
            (&mut self.me.feelings, key(emotion as usize, toward, source));
        let first = (emotion as usize).checked_sub(1).map_or(0, |before| ends[before] as usize);
        let of_type = &mut felt[first..ends[emotion as usize] as usize];
        let position = of_type.partition_point(|felt| felt.key < key);
        match of_type.get_mut(position).filter(|felt| felt.key == key) {
            Some(old) => {
                let greater = if intensity > old.intensity { intensity } else { old.intensity };
                self.desk.totals[emotion as usize] +=
                    greater - std::mem::replace(&mut old.intensity, greater);
            }
            None => {
                self.me.feelings.insert(emotion, first + position, Felt { key, intensity });
                self.desk.totals[emotion as usize] += intensity;
                self.leave_marks(emotion, intensity, toward, causes);
            }
        }
        self.notice(Change::Feeling);
    }

    /// What an emotion does when it is newly felt: to impact, to mood, and to the trace.
    #[inline(never)]
    pub fn leave_marks(
        &mut self,
        emotion: Emotion,
        intensity: f64,
        toward: Option<Id>,
        causes: &[Value],
    ) {
        let signed = if emotion.is_positive() { intensity } else { -intensity };
        for (position, cause) in causes.iter().enumerate().filter(|_| self.persona.keeps_models) {
            let Some(id) = cause.entity().filter(|&id| id != self.id && !self.has_forgotten(id))
            else {
                continue;
            };
            if !causes[..position].contains(cause) {
                let impact = &mut self.model_mut(id).impact;
                *impact = within(*impact + signed, -10.0, 10.0);
            }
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
}

fn remaining(intensity: f64, share: f64) -> f64 {
    if share == 1.0 || intensity * share >= FAINTEST { intensity * share } else { 0.0 }
}
