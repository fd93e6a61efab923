//! Event and attribution reactions, and the emotions that are compounds of both.

use pathema_grammar::play::Emotion;

use crate::eval::{Context, Effect, Observed, Occurrence, Reaction, Stirred, apply, launch};
use crate::state::{Id, Value};

/// Sources from here on are pairs of lines.
pub(crate) const PAIRS: u32 = 1 << 27;

/// The appraisal of greatest magnitude that any line has given an event, and that line's number.
#[derive(Clone, Copy, Default)]
struct Strongest(f64, u32);

impl Strongest {
    fn consider(&mut self, appraisal: f64, line: u32) {
        if appraisal.abs() > self.0.abs() {
            *self = Self(appraisal, line);
        }
    }
}

/// One event, while it is appraised.
struct Appraisal<'c> {
    subject: Option<Id>,
    /// Its subject and objects, if the character keeps their impacts.
    causes: &'c [Value],
    desirability: Strongest,
    praise: Strongest,
}

#[inline(never)]
pub(super) fn appraise_events(cx: &mut Context<'_>) {
    let mut causes = std::mem::take(&mut cx.scratch.causes);
    causes.clear();
    for position in 0..cx.scratch.kept.len() {
        let kept = cx.scratch.kept[position];
        let event = kept.occurrence(cx.world, cx.id);
        if cx.persona.keeps_details {
            causes.clear();
            causes.push(event.subject);
            causes.extend_from_slice(&event.arguments[..event.objects]);
        }
        if cx.persona.is_stirred {
            appraise_and_remember(cx, kept.topic, event, &causes);
        } else {
            appraise(cx, kept.topic, event, &causes);
        }
    }
    cx.scratch.causes = causes;
}

#[inline(never)]
fn appraise_and_remember(
    cx: &mut Context<'_>,
    topic: u32,
    event: Occurrence<'_>,
    causes: &[Value],
) {
    let is_provocation = (topic as usize) < 2 * cx.compiled.actions.len();
    (cx.is_stirred, cx.scratch.stirred) = (true, Stirred { is_provocation, ..Stirred::default() });
    appraise(cx, topic, event, causes);
    cx.is_stirred = false;
    super::episodes::remember(cx, topic, event, cx.scratch.stirred);
}

#[inline(always)]
fn appraise(cx: &mut Context<'_>, topic: u32, event: Occurrence<'_>, causes: &[Value]) {
    let mut appraisal = Appraisal {
        subject: event.subject.entity(),
        causes,
        desirability: Strongest::default(),
        praise: Strongest::default(),
    };
    for (line, reaction) in &cx.persona.interests.get(topic).reactions {
        if reaction.trigger.answers(cx, event) {
            cx.observe(|_| Observed::Reaction(reaction.source, topic, event));

            for effect in &reaction.effects {
                respond(cx, effect, *line, reaction, &mut appraisal);
            }
        }
    }
    let (Strongest(desire, first), subject) = (appraisal.desirability, appraisal.subject);
    let Strongest(praise, second) = appraisal.praise;
    if desire * praise > 0.0 {
        let emotion =
            if subject == Some(cx.id) { Emotion::Gratification } else { Emotion::Gratitude };
        let source = PAIRS + first * cx.persona.reactions + second;
        let potential = (desire.abs() + praise.abs()) / 2.0;
        launch(cx, emotion.signed(desire), potential, source, subject, causes);
    }
}

#[inline]
fn respond(
    cx: &mut Context<'_>,
    effect: &Effect,
    line: u32,
    reaction: &Reaction,
    appraisal: &mut Appraisal<'_>,
) {
    let (source, causes) = (reaction.source, appraisal.causes);
    match effect {
        Effect::Desirability(value, whom) => {
            let desire = value.get(cx).or(0.0);
            let Some(whom) = whom.as_ref().map_or(Some(cx.id), |whom| whom.get(cx).entity()) else {
                return;
            };
            if whom == cx.id {
                appraisal.desirability.consider(desire, line);
                return launch(cx, Emotion::Joy.signed(desire), desire.abs(), source, None, causes);
            }
            let liking = cx.liking_within(whom);
            let emotion = if liking > 0.0 {
                Emotion::HappyFor.signed(desire)
            } else {
                Emotion::Gloating.signed(-desire)
            };
            if liking != 0.0 && desire != 0.0 {
                let potential = (desire.abs() + liking.abs()) / 2.0;
                launch(cx, emotion, potential, source, Some(whom), causes);
            }
        }
        Effect::Praiseworthiness(value) => {
            let praise = value.get(cx).or(0.0);
            let Some(subject) = appraisal.subject else { return };
            appraisal.praise.consider(praise, line);
            let emotion = if subject == cx.id { Emotion::Pride } else { Emotion::Admiration };
            launch(cx, emotion.signed(praise), praise.abs(), source, Some(subject), causes);
        }
        other => apply(cx, other, causes),
    }
}
