//! What an entity starts with: all that is evaluated once.

use pathema_grammar::play::{Emotion, Expr, FACTORS, Index};
use pathema_protocol::seconds;

use crate::eval::{
    Attribute, Code, Compiler, Context, HALF_LIFE, HIGH, LOW, RATE, SINCE, Slot, apply,
    kept_in_range, know_for_good, on_curve, own_names, within,
};
use crate::state::Value;
use crate::state::character::feelings;

/// The half-life of mood's return, in seconds, unless a character says otherwise.
const MOOD_HALF_LIFE: f64 = 300.0;

/// Evaluates what is evaluated once. `own` and `given` are starting values that replace the
/// persona's: the play's for this entity, and the town's.
pub(super) fn take_starting_values(
    cx: &mut Context<'_>,
    own: &[(Index, Expr)],
    given: &[(Index, Value)],
) {
    let persona = cx.persona;
    // In written order, but each waits for the values that it reads, if they ever come.
    let mut waiting: Vec<&Attribute> =
        persona.attributes.iter().map(|attribute| &**attribute).collect();
    let mut is_stuck = false;
    while !waiting.is_empty() {
        let mut later: Vec<&Attribute> = Vec::new();
        for (position, &attribute) in waiting.iter().enumerate() {
            let start = own.iter().find(|start| start.0 == attribute.name).map(|start| &start.1);
            let mut needs = own_names(start).into_iter().chain(attribute.needs.iter().copied());
            if !is_stuck
                && needs.any(|name| {
                    later.iter().chain(&waiting[position + 1..]).any(|other| other.name == name)
                })
            {
                later.push(attribute);
                continue;
            }
            let start = start.map(|start| Compiler::new(&cx.compiled.play).code(start));
            let given = given.iter().find(|given| given.0 == attribute.name);
            let start = given.map(|given| Code::Fixed(given.1)).or(start);
            start_attribute(cx, attribute, start.as_ref().or(attribute.start.as_ref()));
        }
        is_stuck = later.len() == waiting.len();
        waiting = later;
    }
    for terms in &persona.opinion_terms {
        let at = persona.opinions.get(terms.name).as_ref().map_or(0, |opinion| opinion.at as usize);
        start_in_range(cx, at, terms, terms.start.as_ref(), Value::NONE);
        cx.me.values[at + HALF_LIFE] = terms.rate.as_ref().map_or(Value::NONE, |rate| rate.get(cx));
    }
    for (at, code) in &persona.drawn {
        cx.me.values[*at] = code.get(cx);
    }
    take_temperament(cx);
}

fn start_attribute(cx: &mut Context<'_>, attribute: &Attribute, start: Option<&Code>) {
    match cx.persona.slots.get(attribute.name) {
        &Slot::Has { at, ranged: true, .. } => {
            start_in_range(cx, at as usize, attribute, start, Value::NONE)
        }
        &Slot::Has { at, .. } => {
            let value = start.map_or(Value::NONE, |start| start.get(cx));
            let is_factor = (attribute.name as usize) < FACTORS.len();
            cx.me.values[at as usize] =
                if is_factor { Value::number(within(value.or(0.0), -1.0, 1.0)) } else { value };
        }
        Slot::Need { at, curve } => {
            let (at, now) = (*at as usize, cx.world.now);
            let usual = curve
                .as_ref()
                .map_or(0.0, |curve| on_curve(curve, seconds(cx.world.clock_at(now))));
            cx.me.values[at + LOW] = Value::number(0.0);
            cx.me.values[at + HIGH] = Value::number(1.0);
            cx.me.values[at + SINCE] = Value::number(now as f64);
            start_in_range(cx, at, attribute, start, Value::number(usual));
            cx.me.values[at + RATE] = Value::number(
                attribute.rate.as_ref().map_or(0.0, |rate| rate.get(cx).or(0.0)) / 1000.0,
            );
        }
        _ => {}
    }
}

fn start_in_range(
    cx: &mut Context<'_>,
    at: usize,
    attribute: &Attribute,
    start: Option<&Code>,
    usual: Value,
) {
    let value = match start.map(|start| start.get(cx)) {
        None | Some(Value::NONE) => usual,
        Some(value) => value,
    };
    for (end, code) in [LOW, HIGH].into_iter().zip(attribute.range.iter().flatten()) {
        cx.me.values[at + end] = code.get(cx);
    }
    cx.me.values[at] = kept_in_range(value, &cx.me.values[at..]);
}

/// What personality implies, where nothing else is stated.
fn take_temperament(cx: &mut Context<'_>) {
    // A factor that is declared with a range of its own could make a half-life infinite.
    let factors =
        [0, 1, 2, 3, 4].map(|factor| within(cx.own(factor).unwrap_or_default().or(0.0), -1.0, 1.0));
    let [openness, _, extraversion, agreeableness, neuroticism] = factors;
    // Resting valence and activity are pleasure and arousal, by Mehrabian's weights.
    let mut terms = [
        0.21 * extraversion + 0.59 * agreeableness - 0.19 * neuroticism,
        0.15 * openness + 0.30 * agreeableness + 0.57 * neuroticism,
        MOOD_HALF_LIFE,
    ];
    for (term, stated) in
        terms.iter_mut().zip(cx.persona.temperament.iter().flat_map(|stated| stated.iter()))
    {
        *term = stated.as_ref().map_or(*term, |stated| stated.get(cx).or(*term));
    }
    let feelings = &mut cx.me.feelings;
    let rest = [terms[0], terms[1]].map(|term| within(term, -1.0, 1.0));
    feelings.mood = rest;
    feelings.temperament = (rest, terms[2]);
    feelings.usual_thresholds =
        [Emotion::Joy, Emotion::Distress].map(|emotion| emotion.usual_threshold(&factors));
    feelings.usual_half_life = feelings::HALF_LIFE * neuroticism.exp2();
}

pub(super) fn take_starting_knowledge(cx: &mut Context<'_>) {
    know_what_is_given(cx);
    for belief in &cx.persona.believes {
        apply(cx, belief, &[]);
    }
}

/// Takes a model of whatever its `knows` lines name.
pub(super) fn know_what_is_given(cx: &mut Context<'_>) {
    let world = cx.world;
    for whom in cx.persona.knows.iter().filter(|_| cx.persona.keeps_models) {
        let named = whom.key(cx).entity();
        let mut candidates = named.map_or_else(|| cx.candidates_around(whom), |id| vec![id]);
        candidates.sort_unstable();
        let entities = candidates.into_iter().filter_map(|id| world.present(id));
        for entity in entities.filter(|entity| !world.is_area(entity.id)) {
            if entity.id != cx.id && whom.matches(cx, entity.id.into()) {
                know_for_good(cx, entity);
            }
        }
    }
}
