//! The events that a character holds for its `wait for` steps.

use pathema_grammar::limits;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::compile::{EventPattern, Occurrence};
use crate::output::Trouble;
use crate::thought::Thought;
use crate::value::Value;

/// So few are not worth thinning.
const FEW: usize = 32;

/// A kept event that no wait has used up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Heard {
    pub topic: u32,
    /// The character's cycle in which it was kept.
    pub cycle: u64,
    pub subject: Value,
    pub kinds: u64,
    /// How many of the arguments are objects.
    pub objects: usize,
    pub arguments: SmallVec<[Value; 2]>,
}

impl Thought<'_> {
    /// Holds those of this cycle's events that a `wait for` names.
    pub fn hold_for_plans(&mut self) {
        let before = self.me.heard.len();
        for kept in &self.desk.kept {
            if self.persona.interests.get(kept.topic).is_awaited {
                let Occurrence { subject, kinds, objects, arguments, .. } =
                    kept.occurrence(self.world, self.id);
                let (topic, cycle, arguments) = (kept.topic, self.me.cycles, arguments.into());
                self.me.heard.push(Heard { topic, cycle, subject, kinds, objects, arguments });
            }
        }
        // Thinning each time that the list doubles keeps the cost of each event constant.
        if before >= FEW && self.me.heard.len().ilog2() > before.ilog2() {
            self.thin_events();
        }
    }

    /// Drops the events that can make no difference. Of those from earlier cycles, a plan can use one
    /// for the step that it is at and one for the next, and it takes the oldest that will do. So of
    /// any that its patterns cannot tell apart, two for each plan are enough.
    #[cold]
    fn thin_events(&mut self) {
        let plans = self.me.goals.iter().filter_map(|goal| goal.plan.as_ref());
        let mut steps = Vec::from_iter(plans.flat_map(|progress| progress.began));
        steps.sort_unstable();
        let (me, now, mut counts) = (Value::from(self.id), self.me.cycles, FxHashMap::default());
        self.me.heard.retain(|event| {
            let (subject, objects) = match self.persona.interests.get(event.topic).is_subtle {
                true => (event.subject, event.arguments.clone()),
                false => {
                    let at_me = Value::truth(event.arguments.first() == Some(&me));
                    (Value::truth(event.subject == me), SmallVec::from_slice(&[at_me]))
                }
            };
            let during = steps.partition_point(|&began| began < event.cycle);
            let count =
                counts.entry((event.topic, during, event.kinds, subject, objects)).or_insert(0);
            *count += 1;
            *count <= steps.len() || event.cycle == now
        });
        if self.me.heard.len() >= limits::HELD_EVENTS {
            self.drop_commonest_events();
        }
    }

    /// Makes room at the cost of the older half of the commonest sort, and says so.
    fn drop_commonest_events(&mut self) {
        let mut counts = std::collections::BTreeMap::<u32, usize>::new();
        self.me.heard.iter().for_each(|event| *counts.entry(event.topic).or_default() += 1);
        let Some((topic, count)) = counts.into_iter().max_by_key(|it| it.1) else { return };
        let mut older = 0..count / 2;
        self.me.heard.retain(|event| event.topic != topic || older.next().is_none());
        let message = format!(
            "{} has dropped some events that a `wait for` might have matched: the limit is {} different ones in one step of a plan",
            self.name(),
            limits::HELD_EVENTS
        );
        self.desk.out.report(self.id, Trouble { span: None, is_error: true, message });
    }

    /// Uses up the oldest event that matches, from this cycle or from after the cycle `since`.
    pub(super) fn take_event(&mut self, patterns: &[EventPattern], since: u64) -> bool {
        let mut heard = std::mem::take(&mut self.me.heard);
        let position = heard.iter().position(|event| {
            let occurrence = Occurrence {
                first: event.arguments.first().copied().unwrap_or_default(),
                subject: event.subject,
                kinds: event.kinds,
                arguments: &event.arguments,
                objects: event.objects,
            };
            (event.cycle > since || event.cycle == self.me.cycles)
                && patterns.iter().any(|pattern| {
                    pattern.topic == event.topic && pattern.matches(self, occurrence)
                })
        });
        let found = position.map(|position| heard.remove(position)).is_some();
        self.me.heard = heard;
        found
    }

    /// Drops the events that no step to come can match.
    #[inline]
    pub(super) fn drop_old_events(&mut self) {
        if !self.me.heard.is_empty() {
            let since =
                self.me.goals.iter().filter_map(|goal| Some(goal.plan.as_ref()?.began[1])).min();
            self.me.heard.retain(|event| since.is_some_and(|since| event.cycle > since));
        }
    }
}
