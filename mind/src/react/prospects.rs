//! Prospect reactions: the emotions of goals.

use pathema_grammar::play::Emotion;
use pathema_protocol::GoalChange;

use crate::eval::{Code, Context, launch, leave_marks, within};
use crate::state::{GoalState, TOLERANCE};

/// Evaluates the likelihood of every active goal that has one.
pub(crate) fn weigh_prospects(cx: &mut Context<'_>) {
    weigh_where(cx, |_| true);
}

/// Lets the links of a plan that has just ended take effect at once.
pub(crate) fn weigh_shifted(cx: &mut Context<'_>) {
    weigh_where(cx, |goal| goal.shift != 0.0);
}

#[inline]
fn weigh_where(cx: &mut Context<'_>, is_due: impl Fn(&GoalState) -> bool) {
    for (position, role) in cx.persona.goals.iter().enumerate() {
        let state = &cx.me.goals[position];
        if state.active && role.goal.likelihood.is_some() && is_due(state) {
            cx.attend_to(position);
            weigh(cx, position, false);
        }
    }
}

/// Evaluates the present goal's likelihood, and replaces its hope and fear if that is news.
pub(super) fn weigh(cx: &mut Context<'_>, position: usize, starts: bool) {
    let role = &cx.persona.goals[position];
    let goal = &*role.goal;
    let Some(likelihood) = &goal.likelihood else {
        cx.me.goals[position].was_likely = true;
        return;
    };
    let stated = likelihood.get(cx).or(1.0);
    let state = &mut cx.me.goals[position];
    let likelihood = within(within(stated, 0.0, 1.0) + state.shift, 0.0, 1.0);
    if !starts && (likelihood - state.likelihood).abs() <= TOLERANCE {
        return;
    }
    let is_likely = likelihood >= 0.5 - TOLERANCE;
    state.likelihood = likelihood;
    state.was_likely |= is_likely;
    state.was_unlikely |= !is_likely;
    cx.unsteady();
    let (emotion, importance, stated, usual) = if is_likely {
        (Emotion::Hope, &goal.success, &goal.hope, 10.0 * likelihood)
    } else {
        (Emotion::Fear, &goal.failure, &goal.fear, 10.0 * (1.0 - likelihood))
    };
    let potential = if or_zero(cx, importance) > 0.0 {
        stated.as_ref().map_or(usual, |stated| stated.float(cx))
    } else {
        0.0
    };
    let intensity = cx.intensity(emotion, potential).unwrap_or(0.0);
    let prospect = if is_likely { intensity } else { -intensity };
    if replace_prospect(cx, position, prospect) * prospect <= 0.0 && intensity > 0.0 {
        leave_marks(cx, emotion, intensity, None, &cx.causes(role));
    }
}

/// Gives the prospect that there was.
fn replace_prospect(cx: &mut Context<'_>, position: usize, prospect: f64) -> f64 {
    let old = std::mem::replace(&mut cx.me.goals[position].prospect, prospect);
    cx.scratch.totals[Emotion::Hope as usize] += prospect.max(0.0) - old.max(0.0);
    cx.scratch.totals[Emotion::Fear as usize] += old.min(0.0) - prospect.min(0.0);
    old
}

/// Removes the present goal's hope and fear, and launches what its ending brings.
pub(super) fn launch_ending(cx: &mut Context<'_>, position: usize, change: GoalChange) {
    replace_prospect(cx, position, 0.0);
    let role = &cx.persona.goals[position];
    let state = &cx.me.goals[position];
    let emotions = match change {
        GoalChange::Succeeded => [
            Some(if state.was_likely { Emotion::Satisfaction } else { Emotion::Joy }),
            state.was_unlikely.then_some(Emotion::Relief),
        ],
        GoalChange::Failed => [
            state.was_likely.then_some(Emotion::Disappointment),
            Some(if state.was_unlikely { Emotion::FearsConfirmed } else { Emotion::Distress }),
        ],
        _ => return,
    };
    for (emotion, importance) in emotions.into_iter().zip([&role.goal.success, &role.goal.failure])
    {
        let Some(emotion) = emotion else { continue };
        let potential = or_zero(cx, importance);
        launch(cx, emotion, potential, role.goal.source, None, &cx.causes(role));
    }
}

fn or_zero(cx: &mut Context<'_>, code: &Option<Code>) -> f64 {
    code.as_ref().map_or(0.0, |code| code.get(cx).or(0.0))
}
