//! A character's state of mind, for an audience that is watching it.

use pathema_grammar::play::Emotion;
use pathema_protocol::Status;

use crate::eval::{Context, HIGH, LOW, Slot};

/// Its numbers are in hundredths, so that slow change is seldom news.
pub(crate) fn status(cx: &mut Context<'_>) -> Status {
    let play = &cx.compiled.play;
    let rounded = |number: f64| ((number * 100.0).round() / 100.0) as f32;
    let needs = cx.persona.attributes.iter().filter_map(|attribute| {
        let slot = cx.persona.slots.get(attribute.name);
        let Slot::Need { at, .. } = slot else { return None };
        let [low, high] = [LOW, HIGH].map(|end| cx.me.values[*at as usize + end].float());
        let share = (slot.read(cx.me, cx.world)?.float() - low) / (high - low);
        let name = play.attributes[attribute.name as usize].clone();
        Some((name, if share.is_finite() { rounded(share) } else { 0.0 }))
    });
    let needs = needs.collect();
    let felt = Emotion::ALL.map(|emotion| (cx.feels(emotion.bit()), emotion));
    let strongest = felt.into_iter().max_by(|one, other| one.0.total_cmp(&other.0));
    let running = &cx.me.running;
    let is_acting = |goal: usize| running.iter().any(|one| one.goal == Some(goal as u32));
    let active = cx.me.goals.iter().enumerate().rev().filter(|(_, state)| state.active);
    let goal = active.max_by(|one, other| {
        is_acting(one.0).cmp(&is_acting(other.0)).then(one.1.priority.total_cmp(&other.1.priority))
    });
    let name = |goal: usize| play.goals[cx.persona.goals[goal].goal.name as usize].clone();
    let verbs = running.iter().map(|one| cx.compiled.actions[one.action as usize].name.clone());
    Status {
        who: cx.name().clone(),
        needs,
        emotion: strongest.filter(|felt| felt.0 > 0.0).map(|felt| felt.1.name().into()),
        goal: goal.map(|(position, _)| name(position)),
        doing: verbs.collect(),
        mood: cx.mood().map(rounded),
    }
}
