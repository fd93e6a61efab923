//! Uses up the events that a character holds for its `wait for` steps.

use crate::eval::{Context, EventPattern, Occurrence};

/// Uses up the oldest event that matches, from this cycle or from after the cycle `since`.
pub(super) fn take_event(cx: &mut Context<'_>, patterns: &[EventPattern], since: u64) -> bool {
    let mut heard = std::mem::take(&mut cx.me.heard);
    let position = heard.iter().position(|event| {
        let occurrence =
            Occurrence::new(event.subject, event.kinds, &event.arguments, event.objects);
        (event.cycle > since || event.cycle == cx.me.cycles)
            && patterns
                .iter()
                .any(|pattern| pattern.topic == event.topic && pattern.matches(cx, occurrence))
    });
    let found = position.map(|position| heard.remove(position)).is_some();
    cx.me.heard = heard;
    found
}

/// Drops the events that no step to come can match.
#[inline]
pub(super) fn drop_old_events(cx: &mut Context<'_>) {
    if !cx.me.heard.is_empty() {
        let since = cx.me.goals.iter().filter_map(|goal| Some(goal.plan.as_ref()?.began[1])).min();
        cx.me.heard.retain(|event| since.is_some_and(|since| event.cycle > since));
    }
}
