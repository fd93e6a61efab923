//! Notes the causes of things as they happen, for a few characters.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pathema_grammar::play::{Index, Trait};
use pathema_grammar::{Sources, Span};
use pathema_protocol::{GoalChange, Name};
use rustc_hash::FxHashMap;

use super::grounds::Inquiry;
use super::{Deed, Reason, clock, explain, ways};
use crate::character::feelings::Source;
use crate::compile::{Occurrence, Rule};
use crate::thought::Thought;
use crate::value::Value;

/// How many of a character's directives are kept.
const DEEDS: usize = 100;
/// How many other causes are kept, at least.
const CAUSES: usize = 2000;
/// How many links of a chain are kept.
const DEPTH: usize = 9;

/// Whose reasons are kept, and how often each line has fired.
#[derive(Debug)]
pub(crate) struct Witness {
    sources: Arc<Sources>,
    notes: BTreeMap<Name, Mutex<Notes>>,
    pub is_tallying: bool,
    counts: Mutex<FxHashMap<Span, u64>>,
}

#[derive(Debug, Default)]
struct Notes {
    /// The line whose effects are being carried out, and why.
    context: Option<Arc<Reason>>,
    /// The recent causes, and then those before them.
    causes: [FxHashMap<Topic, Arc<Reason>>; 2],
    deeds: VecDeque<Deed>,
}

/// What a cause is kept for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Deed(u64),
    /// The goal in this position.
    Start(usize),
    /// The emotion with this key.
    Feeling(u64),
    Fact(Index, Vec<Value>),
    /// Whose attribute, and the value that it was given.
    Set(Value, Index, Value),
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Witness {
    pub(super) fn new(sources: &Arc<Sources>) -> Self {
        Self {
            sources: Arc::clone(sources),
            notes: BTreeMap::new(),
            is_tallying: false,
            counts: Mutex::default(),
        }
    }

    /// A witness of the same characters, in a play that has been edited. Their deeds stand.
    pub(crate) fn again(mut self, sources: &Arc<Sources>) -> Self {
        for notes in self.notes.values() {
            locked(notes).causes = Default::default();
        }
        self.sources = Arc::clone(sources);
        self.counts = Default::default();
        self
    }

    pub(super) fn choose(&mut self, names: Vec<Name>) {
        let kept = |name: Name| (Name::clone(&name), self.notes.remove(&name).unwrap_or_default());
        self.notes = std::collections::BTreeSet::from_iter(names).into_iter().map(kept).collect();
    }

    pub(crate) fn attends(&self, name: &str) -> bool {
        self.is_tallying || self.notes.contains_key(name)
    }

    pub(super) fn deeds(&self, name: &str) -> Vec<Deed> {
        self.notes
            .get(name)
            .map(|notes| locked(notes).deeds.iter().cloned().collect())
            .unwrap_or_default()
    }

    pub(super) fn count(&self, line: Span) -> u64 {
        locked(&self.counts).get(&line).copied().unwrap_or(0)
    }
}

impl Notes {
    fn keep(&mut self, topic: Topic, cause: Arc<Reason>) {
        if self.causes[0].len() >= CAUSES {
            self.causes[1] = std::mem::take(&mut self.causes[0]);
        }
        self.causes[0].insert(topic, cause);
    }
}

/// Each `note_` is called only if the thought `is_witnessed`.
impl<'a> Thought<'a> {
    fn notes(&self) -> Option<MutexGuard<'a, Notes>> {
        self.world.witness.as_ref()?.notes.get(self.name()).map(locked)
    }

    /// The cause of something, if it was witnessed.
    pub(super) fn recalled(&self, topic: &Topic) -> Option<Reason> {
        let notes = self.notes()?;
        match topic {
            Topic::Deed(id) => {
                notes.deeds.iter().rfind(|deed| deed.id == *id).map(|deed| deed.reason.clone())
            }
            _ => notes
                .causes
                .iter()
                .find_map(|causes| causes.get(topic))
                .map(|cause| Reason::clone(cause)),
        }
    }

    /// Counts a line's firing, and makes it the cause of what follows.
    fn note_line(
        &mut self,
        fired: Option<Span>,
        explain: impl FnOnce(&mut Inquiry<'_, '_>) -> Reason,
    ) -> Option<Reason> {
        let witness = self.world.witness.as_ref()?;
        if let Some(line) = fired.filter(|_| witness.is_tallying) {
            *locked(&witness.counts).entry(line).or_default() += 1;
        }
        witness.notes.get(self.name())?;
        let reason = self.inquire(&witness.sources, explain);
        self.notes()?.context = Some(Arc::new(reason.pruned(DEPTH)));
        Some(reason)
    }

    /// The line whose effects are being carried out has brought something about.
    fn note_effect(&mut self, topic: Topic) {
        if let Some(mut notes) = self.notes().filter(|_| self.in_cycle)
            && let Some(cause) = notes.context.clone()
        {
            notes.keep(topic, cause);
        }
    }

    #[cold]
    pub(crate) fn note_launch(&mut self, key: u64) {
        self.note_effect(Topic::Feeling(key));
    }

    #[cold]
    pub(crate) fn note_belief(&mut self, fact: Index, values: &[Value]) {
        self.note_effect(Topic::Fact(fact, values.into()));
    }

    #[cold]
    pub(crate) fn note_set(&mut self, whose: Value, name: Index) {
        self.note_effect(Topic::Set(whose, name, self.attribute(whose, name)));
    }

    #[cold]
    pub(crate) fn note_reaction(&mut self, source: Source, topic: u32, event: Occurrence<'_>) {
        let Some(line) = self.program.line_of(source) else { return };
        let (play, now) = (&self.program.play, self.world.now);
        let place = play.places[line as usize];
        self.note_line(Some(place), |inquiry| {
            let when = if let Trait::Reaction(trigger, _) = &play.traits[line as usize] {
                trigger.when.as_ref()
            } else {
                None
            };
            let text = format!(
                "at {}, {}: `{}`",
                clock(now),
                inquiry.event(topic, event),
                inquiry.sources.line(place).trim()
            );
            inquiry
                .reason(text, place)
                .because(when.into_iter().flat_map(|when| inquiry.grounds(when)))
        });
    }

    #[cold]
    pub(crate) fn note_firing(&mut self, rule: &Rule) {
        let (play, now) = (&self.program.play, self.world.now);
        let Some(line) = self.program.line_of(rule.source) else { return };
        let Trait::Rule(checked) = &play.traits[line as usize] else { return };
        self.note_line(Some(play.places[line as usize]), |inquiry| {
            let text = format!("at {}, the rule `{}` fired", clock(now), rule.name);
            inquiry.reason(text, rule.span).because(inquiry.grounds(&checked.when))
        });
    }

    /// The present goal has started or ended.
    #[cold]
    pub(crate) fn note_goal(&mut self, change: GoalChange) {
        let (position, now) = (self.goal, self.world.now);
        let Some(line) = self.program.line_of(self.persona.goals[position].goal.source) else {
            return;
        };
        let place = self.program.play.places[line as usize];
        let starts = change == GoalChange::Started;
        self.note_line(starts.then_some(place), |inquiry| {
            let verb = ["started", "succeeded", "failed", "stopped"][change as usize];
            let text =
                format!("at {}, the goal `{}` {verb}", clock(now), inquiry.goal_name(position));
            inquiry.reason(text, place).because(inquiry.trigger(position, change))
        });
        if starts {
            self.note_effect(Topic::Start(position));
        }
    }

    /// The present goal's plan has come to an effect.
    #[cold]
    pub(crate) fn note_step(&mut self, step: Option<Span>) {
        let (position, now) = (self.goal, self.world.now);
        self.note_line(None, |inquiry| {
            let text =
                format!("at {}, a step of the goal `{}`", clock(now), inquiry.goal_name(position));
            inquiry.reason(text, step).because(inquiry.thought.recalled(&Topic::Start(position)))
        });
    }

    /// The present goal has issued a directive, from the `do` whose first call is at `line`.
    #[cold]
    pub(crate) fn note_deed(&mut self, id: u64, text: String, line: Span, is_first: bool) {
        let (position, time) = (self.goal, self.world.now);
        let reason = self.note_line(is_first.then_some(line), |inquiry| {
            let all = inquiry.goals().nth(position).map(|(goal, _)| ways(goal)).unwrap_or_default();
            let because =
                all.iter().find(|way| way.span() == line).map(|way| inquiry.way(way, position, ""));
            inquiry
                .reason(format!("{text}, at {}", clock(time)), None)
                .because(because.unwrap_or_default())
        });
        if let Some((mut notes, reason)) = self.notes().zip(reason) {
            if notes.deeds.len() == DEEDS {
                notes.deeds.pop_front();
            }
            notes.deeds.push_back(Deed { id, time, text, reason });
        }
    }
}

impl Inquiry<'_, '_> {
    /// An event, in words.
    fn event(&self, topic: u32, event: Occurrence<'_>) -> String {
        use pathema_grammar::play::Topic::*;
        let play = &self.thought.program.play;
        let deed = |action: Index| {
            explain::call(
                self.thought,
                &play.actions[action as usize].verb.name,
                &event.arguments[..event.objects],
            )
        };
        match crate::compile::topic_of(play, topic) {
            Did(action) => format!("{} did {}", self.show(event.subject), deed(action)),
            Failed(action) => format!("{} failed to do {}", self.show(event.subject), deed(action)),
            Sensor(sensor) => format!("{} was pressed", play.sensors[sensor as usize].name),
            Happening(happening) => format!("{} began", play.happenings[happening as usize].name),
            Goal(goal, change) => format!(
                "its goal `{}` had {}",
                play.goals[goal as usize],
                ["started", "succeeded", "failed"][change as usize % 3]
            ),
        }
    }

    /// What has just made a goal start or end.
    fn trigger(&mut self, position: usize, change: GoalChange) -> Vec<Reason> {
        let (Some((checked, _)), goal) =
            (self.goals().nth(position), &self.thought.persona.goals[position].goal)
        else {
            return Vec::new();
        };
        let triggers = match change {
            GoalChange::Started => Vec::from_iter(
                checked
                    .starts
                    .iter()
                    .map(|start| &start.trigger)
                    .zip(goal.starts.iter().map(|start| &start.trigger)),
            ),
            GoalChange::Succeeded => checked.succeed.iter().zip(&goal.succeed).collect(),
            GoalChange::Failed => checked.fail.iter().zip(&goal.fail).collect(),
            GoalChange::Stopped => Vec::new(),
        };
        let bound = self.thought.desk.variables.clone();
        let is_only = triggers.len() == 1 && change == GoalChange::Started;
        let found =
            triggers.into_iter().find(|(_, trigger)| is_only || trigger.holds(self.thought, true));
        let event = found.and_then(|(_, trigger)| {
            let (kept, on) = (self.thought.desk.kept.clone(), trigger.on.as_ref()?);
            let (world, me) = (self.thought.world, self.thought.id);
            kept.into_iter().find(|kept| {
                kept.topic == on.topic
                    && on.matches(self.thought, kept.occurrence(world, me))
                    && (trigger.when.holds(self.thought) || is_only)
            })
        });
        self.thought.desk.variables = bound;
        let event = event.map(|kept| {
            self.event(kept.topic, kept.occurrence(self.thought.world, self.thought.id))
        });
        let mut because = Vec::from_iter(event.map(|event| self.reason(event, None)));
        because.extend(
            found
                .and_then(|(checked, _)| checked.when.as_ref())
                .into_iter()
                .flat_map(|when| self.grounds(when)),
        );
        if let Some(activator) =
            self.thought.me.goals[position].activator.filter(|_| change == GoalChange::Started)
        {
            let text = format!("the goal `{}` activates it", self.goal_name(activator as usize));
            because.push(
                self.reason(text, None)
                    .because(self.thought.recalled(&Topic::Start(activator as usize))),
            );
        }
        because
    }
}
