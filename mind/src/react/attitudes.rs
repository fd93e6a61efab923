//! Attraction reactions: love and hate.

use std::hint::select_unpredictable;

use pathema_grammar::play::Emotion;

use crate::eval::{Context, launch, model_for};
use crate::state::{Character, Felt, Id, key};

/// The attitudes as a whole are one source of emotion.
pub(crate) const ATTITUDES: u32 = 0;

#[inline(never)]
pub(super) fn appraise_the_seen(cx: &mut Context<'_>) {
    let persona = cx.persona;
    if persona.attitudes.is_empty() {
        return;
    }
    if !cx.scratch.noticed.is_empty() {
        cx.unsteady();
    }
    // Attitudes that read only facts give the same appeal until the facts change.
    let stirred = std::mem::take(&mut cx.me.facts.stirred);
    let stirred = if persona.attitudes_are_personal || stirred == 0 { stirred } else { u64::MAX };
    let mut next = renew_attitudes(cx, 0, stirred);
    while let Some(&id) = cx.scratch.noticed.get(next) {
        let model = cx.model(id).filter(|_| id.bit() & stirred == 0);
        let remembered = model.and_then(|model| persona.appeals.get(usize::from(model.attitude)));
        let appeal = remembered.copied().unwrap_or_else(|| appraise_afresh(cx, id));
        launch(cx, Emotion::Love.signed(appeal), appeal.abs(), ATTITUDES, Some(id), &[id.into()]);
        next = renew_attitudes(cx, next + 1, stirred);
    }
}

/// Most of the seen are felt about just as before. Launches that again for each from a position
/// on, and gives the position of the first for whom there is more to do.
#[inline(always)]
fn renew_attitudes(cx: &mut Context<'_>, from: usize, stirred: u64) -> usize {
    let Character { models, feelings, .. } = &mut *cx.me;
    let scratch = &mut *cx.scratch;
    let sensitivity = |emotion| cx.persona.sensitivity(emotion, feelings);
    let both = [sensitivity(Emotion::Love), sensitivity(Emotion::Hate)];
    if (both[0].threshold + both[1].threshold).is_nan() || !cx.has_emotion_index {
        return from;
    }
    let (appeals, felt) = (&cx.persona.appeals[..], &mut feelings.felt[..]);
    for (position, &id) in scratch.noticed.iter().enumerate().skip(from) {
        let model = models.find(id, &scratch.hints).filter(|_| id.bit() & stirred == 0);
        let Some(&appeal) = model.and_then(|model| appeals.get(usize::from(model.attitude))) else {
            return position;
        };
        let Some(intensity) = both[usize::from(appeal < 0.0)].intensity(appeal.abs()) else {
            continue;
        };
        let emotion = select_unpredictable(appeal < 0.0, Emotion::Hate, Emotion::Love) as usize;
        let again = Felt { key: key(emotion, Some(id), ATTITUDES), intensity };
        let Some(gain) = scratch.emotion_index.renew(felt, again) else { return position };
        scratch.totals[emotion] += gain;
    }
    scratch.noticed.len()
}

#[inline(never)]
fn appraise_afresh(cx: &mut Context<'_>, id: Id) -> f64 {
    let (attitude, appeal) = cx.liking(id);
    if !cx.persona.appeals.is_empty() {
        let position = model_for(cx, id);
        cx.me.models.list[position].attitude = attitude as u16;
    }
    appeal
}
