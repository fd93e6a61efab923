//! How emotions and mood fade.

use std::cell::Cell;

use pathema_grammar::play::{Emotion, Emotions};
use pathema_protocol::{Time, seconds};

use super::Context;
use crate::state::{EmotionIndex, FAINTEST, Feelings, Felt, HALF_LIFE};

/// What is left of something after a time.
pub(crate) fn share_left(seconds: f64, half_life: f64) -> f64 {
    match half_life {
        _ if seconds == 0.0 || half_life.is_nan() => 1.0,
        ..=0.0 => 0.0,
        _ => (-seconds / half_life).exp2(),
    }
}

/// An emotion's intensity, when a share of it is left.
pub(crate) fn remaining(intensity: f64, share: f64) -> f64 {
    if share == 1.0 || intensity * share >= FAINTEST { intensity * share } else { 0.0 }
}

/// The latest results of [`share_left`]. A whole cast mostly asks for the same few.
#[derive(Default)]
pub(crate) struct Shares {
    /// The time, the half-life and the share.
    singles: [(Time, f64, f64); 16],
    tables: [Table; 4],
}

/// The shares of some emotions, for all whose half-lives are the same.
#[derive(Default)]
struct Table {
    /// The time that has passed, the persona, and the usual half-life of negative emotions.
    of: (Time, u32, f64),
    known: Emotions,
    shares: [f64; 32],
}

impl Shares {
    #[inline]
    fn get(&mut self, elapsed: Time, half_life: f64) -> f64 {
        if elapsed == 0 {
            return 1.0;
        }
        let known = &mut self.singles[EmotionIndex::chain(half_life.to_bits() >> 32) % 16];
        if (known.0, known.1) != (elapsed, half_life) {
            *known = (elapsed, half_life, share_left(seconds(elapsed), half_life));
        }
        known.2
    }
}

impl Context<'_> {
    /// For each emotion that is felt, how much of its stored intensity is left by now.
    pub fn shares_left(&mut self) -> [f64; 32] {
        let table = self.tabulate_shares();
        self.scratch.shares.tables[table].shares
    }

    /// Puts those in one of the scratch's tables, and says which.
    #[inline(always)]
    fn tabulate_shares(&mut self) -> usize {
        let feelings = &self.me.feelings;
        let persona = self.world.entities[self.id.slot()].persona;
        let of = (self.world.now - feelings.time, persona, feelings.usual_half_life);
        let position = persona as usize % self.scratch.shares.tables.len();
        let table = &self.scratch.shares.tables[position];
        let known = if table.of == of { table.known } else { 0 };
        if feelings.types & !known != 0 {
            self.scratch.shares.tables[position] =
                self.work_out_shares(of, self.me.feelings.types | known);
        }
        position
    }

    #[inline(never)]
    fn work_out_shares(&mut self, of: (Time, u32, f64), mut emotions: Emotions) -> Table {
        let mut table = Table { of, known: 0, shares: [1.0; 32] };
        while emotions != 0 && of.0 > 0 {
            let emotion = emotions.trailing_zeros() as usize;
            let usual = if Emotion::ALL[emotion].is_positive() { HALF_LIFE } else { of.2 };
            let measure = &self.persona.half_lives[emotion];
            let half_life = measure.get(self, usual);
            table.shares[emotion] = self.scratch.shares.get(of.0, half_life);
            table.known |= u32::from(measure.is_plain()) << emotion;
            emotions &= emotions - 1;
        }
        table
    }

    /// Starts the totals at the hope and fear of the active goals.
    #[inline]
    fn total_prospects(&mut self) {
        let prospects = self.me.goals.iter().map(|goal| goal.prospect);
        let part = |number: f64| if number > 0.0 { number } else { 0.0 };
        let (hope, fear) =
            prospects.fold((0.0, 0.0), |(hope, fear), one| (hope + part(one), fear + part(-one)));
        self.scratch.totals[..Emotion::ALL.len()].fill(0.0);
        self.scratch.totals[Emotion::Hope as usize] = hope;
        self.scratch.totals[Emotion::Fear as usize] = fear;
    }

    /// Reading an emotion between cycles must change nothing.
    #[cold]
    pub(super) fn total_without_fading(&mut self) {
        // A half-life may itself read an emotion, and then sees it as it was stored.
        self.has_totals = true;
        for pass in 0..1 + usize::from(self.me.feelings.time != self.world.now) {
            let shares = if pass == 0 { [1.0; 32] } else { self.shares_left() };
            self.total_prospects();
            for felt in &self.me.feelings.felt {
                self.scratch.totals[felt.emotion()] +=
                    remaining(felt.intensity, shares[felt.emotion()]);
            }
        }
    }

    /// Valence and activity.
    #[inline]
    pub fn mood(&mut self) -> [f64; 2] {
        let Feelings { mood, temperament: (rest, half_life), time, .. } = self.me.feelings;
        let share = self.scratch.shares.get(self.world.now - time, half_life);
        [0, 1].map(|dimension| rest[dimension] + (mood[dimension] - rest[dimension]) * share)
    }
}

/// Brings emotions and mood up to now.
#[inline(never)]
pub(crate) fn fade(cx: &mut Context<'_>) {
    let mood = cx.mood();
    if cx.me.feelings.felt.is_empty() {
        let feelings = &mut cx.me.feelings;
        (feelings.types, feelings.time, feelings.mood) = (0, cx.world.now, mood);
        (cx.has_totals, cx.has_emotion_index) = (false, false);
        return;
    }
    let table = cx.tabulate_shares();
    cx.total_prospects();
    let (scratch, feelings) = (&mut *cx.scratch, &mut cx.me.feelings);
    scratch.emotion_index.clear(feelings.felt.len());
    let shares = &scratch.shares.tables[table].shares;
    let EmotionIndex { first, next } = &mut scratch.emotion_index;
    let felt = Cell::from_mut(&mut feelings.felt[..]).as_slice_of_cells();
    let mut kept = 0;
    let next = &mut next[..felt.len()];
    for old in felt {
        let old = old.get();
        let intensity = old.intensity * shares[old.emotion()];
        if intensity >= FAINTEST {
            felt[kept].set(Felt { intensity, ..old });
            scratch.totals[old.emotion()] += intensity;
            next[kept] = std::mem::replace(&mut first[EmotionIndex::chain(old.key)], kept as u32);
            kept += 1;
        }
    }
    feelings.felt.truncate(kept);
    feelings.types = if kept == 0 { 0 } else { feelings.types };
    feelings.time = cx.world.now;
    feelings.mood = mood;
    cx.has_totals = true;
    cx.has_emotion_index = true;
}
