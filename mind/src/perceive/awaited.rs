//! Holds the events that a `wait for` may yet match.

use pathema_grammar::limits;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::eval::{Context, Occurrence, Problem};
use crate::state::{HeldEvent, Value};

/// So few are not worth thinning.
const FEW: usize = 32;

/// Holds those of this cycle's events that a `wait for` names.
pub(crate) fn hold_for_plans(cx: &mut Context<'_>) {
    let before = cx.me.heard.len();
    for kept in &cx.scratch.kept {
        if cx.persona.interests.get(kept.topic).is_awaited {
            let Occurrence { subject, kinds, objects, arguments, .. } =
                kept.occurrence(cx.world, cx.id);
            let (topic, cycle, arguments) = (kept.topic, cx.me.cycles, arguments.into());
            cx.me.heard.push(HeldEvent { topic, cycle, subject, kinds, objects, arguments });
        }
    }
    // Thinning each time that the list doubles keeps the cost of each event constant.
    if before >= FEW && cx.me.heard.len().ilog2() > before.ilog2() {
        thin_events(cx);
    }
}

/// Drops the events that can make no difference. Of those from earlier cycles, a plan can use one
/// for the step that it is at and one for the next, and it takes the oldest that will do. So of
/// any that its patterns cannot tell apart, two for each plan are enough.
#[cold]
fn thin_events(cx: &mut Context<'_>) {
    let plans = cx.me.goals.iter().filter_map(|goal| goal.plan.as_ref());
    let mut steps = Vec::from_iter(plans.flat_map(|progress| progress.began));
    steps.sort_unstable();
    let (me, now, mut counts) = (Value::from(cx.id), cx.me.cycles, FxHashMap::default());
    cx.me.heard.retain(|event| {
        let (subject, objects) = match cx.persona.interests.get(event.topic).is_subtle {
            true => (event.subject, event.arguments.clone()),
            false => {
                let at_me = Value::truth(event.arguments.first() == Some(&me));
                (Value::truth(event.subject == me), SmallVec::from_slice(&[at_me]))
            }
        };
        let during = steps.partition_point(|&began| began < event.cycle);
        let count = counts.entry((event.topic, during, event.kinds, subject, objects)).or_insert(0);
        *count += 1;
        *count <= steps.len() || event.cycle == now
    });
    if cx.me.heard.len() >= limits::HELD_EVENTS {
        drop_commonest_events(cx);
    }
}

/// Makes room at the cost of the older half of the commonest sort, and says so.
fn drop_commonest_events(cx: &mut Context<'_>) {
    let mut counts = std::collections::BTreeMap::<u32, usize>::new();
    cx.me.heard.iter().for_each(|event| *counts.entry(event.topic).or_default() += 1);
    let Some((topic, count)) = counts.into_iter().max_by_key(|it| it.1) else { return };
    let mut older = 0..count / 2;
    cx.me.heard.retain(|event| event.topic != topic || older.next().is_none());
    let message = format!(
        "{} has dropped some events that a `wait for` might have matched: the limit is {} different ones in one step of a plan",
        cx.name(),
        limits::HELD_EVENTS
    );
    cx.scratch.out.report(cx.id, Problem { span: None, is_error: true, message });
}
