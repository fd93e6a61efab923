//! A goal that starts when someone does something to its owner answers each who does, in turn.

use super::goals::start_goal;
use crate::eval::{Context, Occurrence};
use crate::state::{HeldEvent, Request};

/// Starts each goal that is free again, for whoever has waited longest and is still in sight.
#[inline(never)]
pub(super) fn answer_requests(cx: &mut Context<'_>) {
    let Some(speaker) = cx.me.speaker.as_mut().filter(|it| !it.requests.is_empty()) else { return };
    let mut requests = std::mem::take(&mut speaker.requests);
    cx.unsteady();
    cx.look();
    requests.retain(|Request { goal, event }| {
        let (position, asker) = (*goal as usize, event.subject.entity());
        let is_here = |id| cx.world.present(id).is_some_and(|it| it.area == cx.area());
        let is_there = asker.is_some_and(|id| is_here(id) || cx.sighted(id).is_some());
        let state = &cx.me.goals[position];
        if state.active || cx.world.now < state.ready || !is_there {
            return is_there;
        }
        let goal = &cx.attend_to(position).goal;
        let occurrence =
            Occurrence::new(event.subject, event.kinds, &event.arguments, event.objects);
        let holds = goal.starts.iter().any(|start| {
            let on = start.trigger.on.as_ref().filter(|it| it.topic == event.topic);
            on.is_some_and(|on| on.matches(cx, occurrence))
                && start.choice.make(cx, |cx, found| start.trigger.when.search(cx, found))
        });
        if holds && !goal.succeed.iter().any(|trigger| trigger.holds(cx, false)) {
            start_goal(cx, position, None);
        }
        false
    });
    cx.me.speaker.get_or_insert_default().requests = requests;
}

/// Keeps the events of this cycle that would have started a goal, had it not been busy with another.
#[inline(never)]
pub(super) fn note_requests(cx: &mut Context<'_>) {
    for &position in &cx.persona.answering {
        let state = &cx.me.goals[position];
        if !state.active && state.ended_in != cx.me.cycles {
            continue;
        }
        for start in &cx.persona.goals[position].goal.starts {
            let Some((on, asker)) = start.trigger.on.as_ref().zip(start.asker) else { continue };
            for kept in cx.scratch.kept.clone().into_iter().filter(|it| it.topic == on.topic) {
                cx.attend_to(position);
                let (served, event) =
                    (cx.scratch.variables[asker], kept.occurrence(cx.world, cx.id));
                let Occurrence { subject, kinds, objects, .. } = event;
                if subject == served || subject == cx.id.into() || !on.matches(cx, event) {
                    continue;
                }
                let (goal, topic, cycle) = (position as u32, kept.topic, cx.me.cycles);
                let requests = &mut cx.me.speaker.get_or_insert_default().requests;
                if !requests.iter().any(|it| it.goal == goal && it.event.subject == subject) {
                    let arguments = event.arguments.into();
                    let event = HeldEvent { topic, cycle, subject, kinds, objects, arguments };
                    requests.push(Request { goal, event });
                }
            }
        }
    }
}
