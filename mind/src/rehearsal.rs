//! The mind alone, with the stand-in body: no geometry, and every action takes what it `takes`.

use std::collections::BTreeMap;

use pathema_grammar::stand_in::Timetable;
use pathema_protocol::{Fault, Input, Line, Name, Snapshot, Time, seconds};

use crate::engine::{Ending, Engine};
use crate::eval::{Outgoing, Problem};
use crate::inspector::Inspector;
use crate::module::{MindModule, snapshot};
use crate::play::Play;
use crate::state::Id;
use crate::told::Told;

/// A play being run at full speed, one instant at a time.
pub struct Rehearsal {
    pub(crate) engine: Engine,
    /// The inputs that are to come.
    pub schedule: crate::schedule::Schedule,
    stimuli: crate::stimuli::Stimuli,
    ending: Timetable,
    /// How many directives each action has had.
    counts: Vec<u64>,
}

impl Rehearsal {
    /// Opens a play at a story time. With `trace`, it keeps the story for [`Self::take_trace`].
    pub fn new(play: &Play, seed: u64, start: Time, trace: bool) -> Self {
        Self::of(Engine::new(play.compiled.clone(), seed, start, trace))
    }

    fn of(engine: Engine) -> Self {
        let counts = vec![0; engine.compiled.actions.len()];
        let (schedule, stimuli, ending) = Default::default();
        Self { engine, schedule, stimuli, ending, counts }
    }

    /// From now on, does to the play whatever the aim at a position does.
    pub fn follow_aim(&mut self, aim: usize) {
        self.stimuli = crate::stimuli::Stimuli::new(&self.engine, aim);
    }

    /// Goes on from a mind's snapshot, even one of the play before an edit. Gives what had to be dropped.
    pub fn resume(play: &Play, snapshot: &Snapshot) -> Result<(Self, Vec<String>), Fault> {
        let mut mind = MindModule::new(play, 0, 0, true);
        let dropped = mind.resume(snapshot)?.unwrap_or_default();
        let mut rehearsal = Self::of(mind.engine);
        let (characters, now) = (&rehearsal.engine.state.characters, rehearsal.engine.now());
        let running = rehearsal.engine.state.world.all_present().flat_map(|entity| {
            characters[entity.id.slot()]
                .running
                .iter()
                .map(|it| (it.cycle, entity.id, it.id, it.ends))
        });
        for (.., id, ends) in std::collections::BTreeSet::from_iter(running) {
            rehearsal.ending.at(ends.max(now)).push(id);
        }
        rehearsal.engine.out().orders.clear();
        Ok((rehearsal, dropped))
    }

    /// Its mind's, between two instants.
    pub fn snapshot(&self) -> Result<Snapshot, Fault> {
        snapshot(&self.engine, &Told::default())
    }

    /// Takes an input now. Whoever it concerns thinks at the next step.
    pub fn input(&mut self, input: &Input) -> Result<(), Fault> {
        self.engine.input(input)
    }

    /// Story time.
    pub fn now(&self) -> Time {
        self.engine.now()
    }

    /// Sets how many threads think. It never changes a result.
    #[cfg(feature = "threads")]
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Fault> {
        self.engine.set_threads(threads)
    }

    /// When something next happens, if anything ever will.
    pub fn next_time(&self) -> Option<Time> {
        let ending = self.ending.next_time().map(|time| time.max(self.engine.now()));
        let next = ending.into_iter().chain(self.engine.next_due()).min();
        let next = next.filter(|_| !self.engine.is_over());
        self.schedule.sooner(next.into_iter().chain(self.stimuli.next_time()).min())
    }

    /// Plays the next instant, if there is one before `end`: directives end, the inputs arrive, and
    /// whoever is then due thinks.
    pub fn step_before(&mut self, end: Time) -> Result<bool, Fault> {
        Ok(self.play_next(end)?.is_some())
    }

    /// The same. Says who thought.
    pub(crate) fn play_next(&mut self, end: Time) -> Result<Option<Vec<Id>>, Fault> {
        let Some(time) = self.next_time().filter(|&time| time < end) else { return Ok(None) };
        self.engine.advance_to(time);
        self.end_directives(time);
        self.schedule.due(time).try_for_each(|input| self.engine.input(&input))?;
        self.stimuli.apply(&mut self.engine)?;
        Ok(Some(self.think()))
    }

    /// Ends the directives whose time is up by `time`.
    pub(crate) fn end_directives(&mut self, time: Time) {
        let rank = |id| self.engine.directive(id).map(|(who, running)| (running.cycle, who, id));
        let ids = self.ending.take_due(time, rank);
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
            Outgoing::Direct { id, action, takes, is_resumed, .. } => {
                self.counts[action as usize] += u64::from(!is_resumed);
                Some((id, takes.unwrap_or_default()))
            }
            _ => None,
        });
        let mut directives = directives.peekable();
        // Those that come together mostly end together.
        while let Some((id, takes)) = directives.next() {
            let ids = self.ending.at(now + takes);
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
    pub fn take_problems(&mut self) -> Vec<Problem> {
        self.engine.take_problems()
    }

    /// A view into its minds.
    pub fn insight(&mut self) -> Inspector<'_> {
        Inspector { engine: &mut self.engine }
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
        self.engine.character_cycles
    }

    /// How many directives there have been of each verb that has had any.
    pub fn directives(&self) -> BTreeMap<Name, u64> {
        let verbs = self.engine.compiled.actions.iter().map(|action| action.name.clone());
        verbs.zip(self.counts.iter().copied()).filter(|&(_, count)| count > 0).collect()
    }
}

impl Play {
    /// Plays it for some milliseconds with the stand-in body, and gives the story as JSON Lines, as
    /// `pathema rehearse --trace` does.
    pub fn rehearse(&self, seed: u64, length: u64) -> Result<String, Fault> {
        let (mut rehearsal, mut story) = (Rehearsal::new(self, seed, 0, true), String::new());
        while rehearsal.step_before(length.min(pathema_protocol::LATEST))? {
            for line in rehearsal.take_trace() {
                story += &(serde_json::to_string(&line).map_err(Fault::new)? + "\n");
            }
        }
        Ok(story)
    }
}
