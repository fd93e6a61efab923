//! Reads and launches emotions.

use pathema_grammar::play::{Emotion, Emotions};
use pathema_protocol::Happened;

use super::fading::remaining;
use super::opinions::add_impact;
use super::{Context, Observed, Persona, within};
use crate::state::{Feelings, Felt, Id, Source, TOLERANCE, Value, key};

/// None is stronger than this.
const STRONGEST: f64 = 10.0;

/// How far mood moves for each unit of a new emotion's intensity.
const MOOD_STEP: f64 = 0.03;

/// All that stands between one emotion's potential and its intensity.
#[derive(Clone, Copy)]
pub(crate) struct Sensitivity {
    /// Not-a-number if it has to be worked out.
    pub threshold: f64,
}

/// What one event has made a character feel.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stirred {
    /// Whether it is someone's action, and so can build on the last. A held button cannot.
    pub is_provocation: bool,
    /// The intensities, each with its sign.
    pub sum: f64,
    /// The intensity, the type and the direction of one of them: a directed one if any, and the strongest of those.
    pub strongest: (f64, usize, Option<Id>),
}

impl Sensitivity {
    /// The intensity that a potential comes to, if it is felt at all.
    #[inline(always)]
    pub fn intensity(self, potential: f64) -> Option<f64> {
        let capped = |number: f64| if number > STRONGEST { STRONGEST } else { number };
        let intensity = capped(potential) - self.threshold;
        ((intensity > TOLERANCE) & (potential > 0.0)).then_some(capped(intensity))
    }
}

impl Persona {
    #[inline(always)]
    pub fn sensitivity(&self, emotion: Emotion, feelings: &Feelings) -> Sensitivity {
        let (stated, weight) = self.plain_thresholds[emotion as usize];
        let usual = feelings.usual_thresholds[usize::from(!emotion.is_positive())];
        Sensitivity { threshold: stated + weight * usual }
    }
}

impl Context<'_> {
    /// The sum of some emotions' intensities.
    #[inline]
    pub fn feels(&mut self, mut emotions: Emotions) -> f64 {
        if !self.has_totals {
            self.total_without_fading();
        }
        if !self.me.feelings.felt.is_empty() {
            self.unsteady();
        }
        let mut sum = 0.0;
        while emotions != 0 {
            sum += self.scratch.totals[emotions.trailing_zeros() as usize % 32];
            emotions &= emotions - 1;
        }
        sum.max(0.0)
    }

    /// The sum of some emotions' intensities toward one entity.
    pub fn feels_toward(&mut self, emotions: Emotions, toward: Id) -> f64 {
        self.unsteady();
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
        let mut it = self.persona.sensitivity(emotion, &self.me.feelings);
        if it.threshold.is_nan() {
            let usual = self.me.feelings.usual_thresholds[usize::from(!emotion.is_positive())];
            it.threshold = self.persona.thresholds[emotion as usize].get(self, usual);
        }
        it.intensity(potential)
    }
}

/// Launches an emotion. `causes` are the values whose entities it leaves an impact on.
#[inline(always)]
pub(crate) fn launch(
    cx: &mut Context<'_>,
    emotion: Emotion,
    potential: f64,
    source: Source,
    toward: Option<Id>,
    causes: &[Value],
) {
    let Some(intensity) = cx.intensity(emotion, potential) else { return };
    cx.unsteady();
    if !cx.has_emotion_index {
        list_feelings(cx);
    }
    let mut new = Felt { key: key(emotion as usize, toward, source), intensity };
    if cx.is_stirred {
        new.intensity = stir(cx, emotion, new, toward);
    }
    cx.observe(|_| Observed::Launch(new.key));
    match cx.scratch.emotion_index.renew(&mut cx.me.feelings.felt, new) {
        Some(gain) => cx.scratch.totals[emotion as usize] += gain,
        None => feel_anew(cx, emotion, new, toward, causes),
    }
}

/// Notes an emotion that an event launches. Gives its intensity, with what it `builds` on.
#[cold]
fn stir(cx: &mut Context<'_>, emotion: Emotion, new: Felt, toward: Option<Id>) -> f64 {
    let Stirred { is_provocation, sum, strongest } = &mut cx.scratch.stirred;
    *sum += if emotion.is_positive() { new.intensity } else { -new.intensity };
    if (toward.is_some(), new.intensity) >= (strongest.2.is_some(), strongest.0) {
        *strongest = (new.intensity, emotion as usize, toward);
    }
    let old = cx.me.feelings.felt.iter().find(|it| *is_provocation && it.key == new.key);
    let built =
        old.map_or(0.0, |it| it.intensity + cx.persona.builds[emotion as usize] * new.intensity);
    built.max(new.intensity).min(STRONGEST)
}

#[inline(never)]
fn list_feelings(cx: &mut Context<'_>) {
    cx.scratch.emotion_index.clear(0);
    for (position, felt) in cx.me.feelings.felt.iter().enumerate() {
        cx.scratch.emotion_index.link(felt.key, position);
    }
    cx.has_emotion_index = true;
}

#[inline(never)]
fn feel_anew(
    cx: &mut Context<'_>,
    emotion: Emotion,
    new: Felt,
    toward: Option<Id>,
    causes: &[Value],
) {
    let Feelings { felt, types, .. } = &mut cx.me.feelings;
    if felt.len() == felt.capacity() {
        // Less than a `Vec` would take, since every character has one.
        felt.reserve_exact((felt.len() / 8 + 8).max(24_usize.saturating_sub(felt.len())));
    }
    cx.scratch.emotion_index.link(new.key, felt.len());
    felt.push(new);
    *types |= emotion.bit();
    cx.scratch.totals[emotion as usize] += new.intensity;
    leave_marks(cx, emotion, new.intensity, toward, causes);
}

/// What an emotion does when it is newly felt: to impact, to mood, and to the trace.
#[inline(always)]
pub(crate) fn leave_marks(
    cx: &mut Context<'_>,
    emotion: Emotion,
    intensity: f64,
    toward: Option<Id>,
    causes: &[Value],
) {
    let signed = if emotion.is_positive() { intensity } else { -intensity };
    if cx.persona.keeps_details {
        leave_impact(cx, causes, signed);
    }
    let [valence, activity] = &mut cx.me.feelings.mood;
    *valence = within(*valence + MOOD_STEP * signed, -1.0, 1.0);
    *activity = within(*activity + MOOD_STEP * intensity * emotion.arousal(), -1.0, 1.0);
    cx.trace(|cx, who| Happened::Emotion {
        who,
        emotion: emotion.name().into(),
        intensity: (intensity * 1e6).round() / 1e6,
        toward: toward.and_then(|id| cx.world.entity(id)).map(|entity| entity.name.clone()),
    });
}

#[inline(never)]
fn leave_impact(cx: &mut Context<'_>, causes: &[Value], signed: f64) {
    for (position, cause) in causes.iter().enumerate() {
        let cause = cause.entity().filter(|_| !causes[..position].contains(cause));
        if let Some(id) = cause.filter(|&id| id != cx.id && !cx.has_forgotten(id)) {
            add_impact(cx, id, signed);
        }
    }
}
