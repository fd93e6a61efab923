//! The mind alone, with the stand-in body: no geometry, and every action takes what it `takes`.

use std::collections::BTreeMap;
use std::sync::Arc;

use pathema_grammar::Sources;
use pathema_protocol::{Fault, Input, Line, Name, Time, seconds};

use crate::compile::Program;
use crate::engine::{Ending, Engine};
use crate::insight::Insight;
use crate::output::{Order, Trouble};
use crate::value::Id;

/// A play being run at full speed, one instant at a time.
pub struct Rehearsal {
    pub(crate) engine: Engine,
    /// The directives that end at each time, in the order issued.
    ending: BTreeMap<Time, Vec<u64>>,
    /// How many directives each action has had.
    counts: Vec<u64>,
}

impl Rehearsal {
    /// Opens a play at a story time. With `trace`, it keeps the story for [`Self::take_trace`].
    pub fn new(program: Arc<Program>, seed: u64, start: Time, trace: bool) -> Self {
        let counts = vec![0; program.actions.len()];
        Self { engine: Engine::new(program, seed, start, trace), ending: BTreeMap::new(), counts }
    }

    /// Sets how many threads think. It never changes a result.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Fault> {
        self.engine.set_threads(threads)
    }

    /// When something next happens, if anything ever will.
    pub fn next_time(&self) -> Option<Time> {
        let ending = self.ending.first_key_value().map(|(&time, _)| time.max(self.engine.now()));
        ending.into_iter().chain(self.engine.next_due()).min().filter(|_| !self.engine.is_over())
    }

    /// Plays one instant, no later than [`Self::next_time`]: directives end, the inputs arrive, and
    /// whoever is then due thinks.
    pub fn step(&mut self, time: Time, inputs: &[Input]) -> Result<(), Fault> {
        self.engine.advance_to(time);
        self.end_directives(time);
        inputs.iter().try_for_each(|input| self.engine.input(input))?;
        self.think();
        Ok(())
    }

    /// Ends the directives whose time is up by `time`.
    pub(crate) fn end_directives(&mut self, time: Time) {
        let mut ids = Vec::new();
        while let Some(due) = self.ending.first_entry().filter(|entry| *entry.key() <= time) {
            if ids.is_empty() {
                ids = due.remove();
                continue;
            }
            // Each time's are in the order issued, but those of several times together are not.
            ids.extend(due.remove());
            ids.sort_by_cached_key(|&id| {
                self.engine.directive(id).map(|(who, running)| (running.cycle, who, id))
            });
        }
        self.engine.settle(&ids, |_| Ending::Due);
    }

    /// Gives a cycle to whoever is due, and takes up their directives. Says who thought.
    pub(crate) fn think(&mut self) -> Vec<Id> {
        self.engine.end_resumed();
        let thinkers = self.engine.cycle().unwrap_or_default();
        let now = self.engine.now();
        for directive in self.engine.take_under_way() {
            // If it cannot get there, the directive fails in its own time.
            let _ = self.engine.arrive(directive);
        }
        let out = self.engine.out();
        let directives = out.orders.drain(..).filter_map(|(_, order)| match order {
            Order::Direct { id, action, takes, is_resumed, .. } => {
                self.counts[action as usize] += u64::from(!is_resumed);
                Some((id, takes.unwrap_or_default()))
            }
            _ => None,
        });
        let mut directives = directives.peekable();
        // Those that come together mostly end together.
        while let Some((id, takes)) = directives.next() {
            let ids = self.ending.entry(now + takes).or_default();
            ids.push(id);
            while let Some((id, _)) = directives.next_if(|next| next.1 == takes) {
                ids.push(id);
            }
        }
        drop(directives);
        out.text.clear();
        thinkers
    }

    /// The story since the last call, which must have been at this instant or the step before.
    pub fn take_trace(&mut self) -> impl Iterator<Item = Line> {
        let time = seconds(self.engine.now());
        self.engine.out().lines.drain(..).map(move |(_, what)| Line { time, what })
    }

    /// The errors and warnings since the last call. Each place is reported once in a run.
    pub fn take_troubles(&mut self) -> Vec<Trouble> {
        self.engine.take_troubles()
    }

    /// A view into its minds. The sources are those of its play.
    pub fn insight<'a>(&'a mut self, sources: &'a Arc<Sources>) -> Insight<'a> {
        Insight { engine: &mut self.engine, sources }
    }

    /// Moves the clock on to a time before [`Self::next_time`], at which nothing happens.
    pub fn wait_until(&mut self, time: Time) {
        self.engine.advance_to(time);
    }

    /// How many instants there have been at which anyone thought.
    pub fn cycles(&self) -> u64 {
        self.engine.state.world.cycles
    }

    /// How many cycles the characters have taken between them.
    pub fn character_cycles(&self) -> u64 {
        self.engine.state.character_cycles
    }

    /// How many directives there have been of each verb that has had any.
    pub fn directives(&self) -> BTreeMap<Name, u64> {
        let verbs = self.engine.program.actions.iter().map(|action| action.name.clone());
        verbs.zip(self.counts.iter().copied()).filter(|&(_, count)| count > 0).collect()
    }
}
