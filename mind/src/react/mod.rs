//! The second phase: fading and attitudes, goals, and the appraisal of events.

mod appraisal;
mod attitudes;
mod episodes;
pub(crate) mod goals;
mod openings;
pub(crate) mod prospects;
mod requests;
mod restarts;

use crate::eval::{Context, fade};
use crate::perceive::forget_the_removed;
pub(crate) use appraisal::PAIRS;
use appraisal::appraise_events;
pub(crate) use attitudes::ATTITUDES;
use attitudes::appraise_the_seen;
pub(crate) use episodes::forget_the_expired;
pub(crate) use goals::{end_goal, keep_variables, settle_goals};
pub(crate) use openings::takes_first_role;
pub(crate) use prospects::weigh_shifted;

/// Brings feelings and goals up to date with what has been perceived.
pub(crate) fn react(cx: &mut Context<'_>) {
    fade(cx);
    appraise_the_seen(cx);
    if cx.persona.reminder.is_some() {
        episodes::be_reminded(cx);
    }
    if cx.me.speaker.is_some() {
        requests::answer_requests(cx);
    }
    if cx.persona.restarting.is_empty() {
        settle_goals(cx, true);
    } else {
        restarts::settle_and_restart(cx);
    }
    if !cx.persona.answering.is_empty() && !cx.scratch.kept.is_empty() {
        requests::note_requests(cx);
    }
    appraise_events(cx);
    if cx.persona.converses {
        openings::note_openings(cx);
    }
    cx.is_unsettled = forget_the_removed(cx);
}
