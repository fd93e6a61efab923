//! The second phase: fading and attitudes, goals, and the appraisal of events.

mod appraisal;
mod attitudes;
pub(crate) mod goals;
pub(crate) mod prospects;

use crate::eval::{Context, fade};
use crate::perceive::forget_the_removed;
pub(crate) use appraisal::PAIRS;
use appraisal::appraise_events;
pub(crate) use attitudes::ATTITUDES;
use attitudes::appraise_the_seen;
pub(crate) use goals::{end_goal, keep_variables, settle_goals};
pub(crate) use prospects::weigh_shifted;

/// Brings feelings and goals up to date with what has been perceived.
pub(crate) fn react(cx: &mut Context<'_>) {
    fade(cx);
    appraise_the_seen(cx);
    settle_goals(cx, true);
    appraise_events(cx);
    cx.is_unsettled = forget_the_removed(cx);
}
