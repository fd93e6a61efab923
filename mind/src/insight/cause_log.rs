//! Notes the causes of things as they happen, for a few characters.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pathema_grammar::play::{Index, Trait};
use pathema_grammar::{Sources, Span};
use pathema_protocol::{GREATEST_WHOLE, GoalChange, Name, clock, fingerprint};
use rustc_hash::FxHashMap;

use super::{Explained, Explainer, Reason, describe, inquire, ways};
use crate::eval::{Context, Observed, Observer, Occurrence};
use crate::state::Value;

/// How many of a character's directives are kept.
const DEEDS: usize = 100;
/// How many other causes are kept, at least.
const CAUSES: usize = 2000;
/// How many links of a chain are kept.
const DEPTH: usize = 9;

/// Whose reasons are kept, and how often each line has fired.
#[derive(Default)]
pub(crate) struct CauseLog {
    notes: BTreeMap<Name, Mutex<Notes>>,
    pub is_tallying: bool,
    counts: Mutex<FxHashMap<Span, u64>>,
}

#[derive(Debug, Default)]
struct Notes {
    /// The line whose effects are being carried out, and why.
    context: Option<Arc<Reason>>,
    /// The recent causes, and then those before them.
    causes: [FxHashMap<CauseOf, Arc<Reason>>; 2],
    deeds: VecDeque<Explained>,
}

/// What a cause is kept for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CauseOf {
    Directive(u64),
    /// The goal in this position.
    Start(usize),
    /// The emotion with this key.
    Feeling(u64),
    Fact(Index, Vec<Value>),
    /// Whose attribute, and the value that it was given.
    Set(Value, Index, Value),
    /// The last plan that the goal in this position made, or failed to.
    Plan(usize),
    /// The last thing that it said.
    Line,
    /// The last of its tests in the talk with this number.
    Branch(u64),
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where the line at a `file:line:column` is after an edit, which may have changed its numbers.
fn relocated(place: &str, old: &Sources, new: &Sources) -> Option<String> {
    let (rest, column) = place.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    let [old, new] = [old, new].map(|sources| {
        let found = sources.files().find(|it| it.0.display().to_string() == file);
        let gist =
            |line: &str| line.replace(|it: char| it.is_ascii_digit() || " \t.-".contains(it), "");
        Vec::from_iter(found.into_iter().flat_map(|it| it.1.lines()).map(gist))
    });
    let before = old.get(..line.parse().ok()?)?;
    let rank = before.iter().filter(|&it| Some(it) == before.last()).count().checked_sub(1)?;
    let (line, _) = (1..).zip(&new).filter(|it| Some(it.1) == before.last()).nth(rank)?;
    Some(format!("{file}:{line}:{column}"))
}

impl CauseLog {
    /// A log of the same characters, in a play that has been edited. Their deeds stand.
    pub(crate) fn again(mut self) -> Self {
        for notes in self.notes.values() {
            locked(notes).causes = Default::default();
        }
        self.counts = Default::default();
        self
    }

    /// Has the deeds cite their lines where an edit has put them. One that has been rewritten is cited no more.
    pub(crate) fn relocate(&mut self, old: &Sources, new: &Sources) {
        fn mend(reason: &mut Reason, moved: &mut impl FnMut(&str) -> Option<String>) {
            reason.place = reason.place.as_deref().and_then(&mut *moved);
            reason.because.iter_mut().for_each(|it| mend(it, moved));
        }
        let mut known = FxHashMap::<String, Option<String>>::default();
        let mut moved = |place: &str| {
            known.entry(place.into()).or_insert_with(|| relocated(place, old, new)).clone()
        };
        for notes in self.notes.values() {
            locked(notes).deeds.iter_mut().for_each(|deed| mend(&mut deed.reason, &mut moved));
        }
    }

    pub fn choose(&mut self, names: Vec<Name>) {
        let kept = |name: Name| (Name::clone(&name), self.notes.remove(&name).unwrap_or_default());
        self.notes = std::collections::BTreeSet::from_iter(names).into_iter().map(kept).collect();
    }

    pub fn deeds(&self, name: &str) -> Vec<Explained> {
        self.notes.get(name).map_or(Vec::new(), |notes| locked(notes).deeds.clone().into())
    }

    pub fn count(&self, line: Span) -> u64 {
        locked(&self.counts).get(&line).copied().unwrap_or(0)
    }

    fn notes_of(&self, cx: &Context<'_>) -> Option<MutexGuard<'_, Notes>> {
        self.notes.get(cx.name()).map(locked)
    }

    /// Counts a line's firing, and makes it the cause of what follows.
    fn note_line(
        &self,
        cx: &mut Context<'_>,
        fired: Option<Span>,
        explain: impl FnOnce(&mut Explainer<'_, '_>) -> Reason,
    ) -> Option<Reason> {
        if let Some(line) = fired.filter(|_| self.is_tallying) {
            *locked(&self.counts).entry(line).or_default() += 1;
        }
        self.notes.get(cx.name())?;
        let reason = inquire(cx, Some(self), explain);
        self.notes_of(cx)?.context = Some(Arc::new(reason.pruned(DEPTH)));
        Some(reason)
    }

    /// The line whose effects are being carried out has brought something about.
    fn note_effect(&self, cx: &Context<'_>, topic: CauseOf) {
        if let Some(mut notes) = self.notes_of(cx).filter(|_| cx.in_cycle)
            && let Some(cause) = notes.context.clone()
        {
            notes.keep(topic, cause);
        }
    }
}

impl CauseLog {
    /// Counts a phrase, and keeps why it was said.
    fn note_words(
        &self,
        cx: &mut Context<'_>,
        phrase: Index,
        text: &str,
        because: impl FnOnce(&mut Explainer<'_, '_>) -> Vec<Reason>,
    ) {
        let span = cx.compiled.play.phrases[phrase as usize].span;
        let reason = self.note_line(cx, Some(span), |it| {
            let text = format!("at {}, {} said \"{text}\"", clock(it.cx.world.now), it.cx.name());
            it.reason(text, span).because(because(it))
        });
        self.note_deed(cx, None, format!("“{text}”"), reason.clone());
        self.keep(cx, CauseOf::Line, reason);
    }

    fn keep(&self, cx: &Context<'_>, topic: CauseOf, reason: Option<Reason>) {
        if let Some((mut notes, reason)) = self.notes_of(cx).zip(reason) {
            notes.keep(topic, reason.pruned(DEPTH).into());
        }
    }

    /// Keeps a directive, or else some words, for the control room.
    fn note_deed(&self, cx: &Context<'_>, id: Option<u64>, text: String, reason: Option<Reason>) {
        if let Some((mut notes, reason)) = self.notes_of(cx).zip(reason) {
            if notes.deeds.len() == DEEDS {
                notes.deeds.pop_front();
            }
            let (time, is_words) = (cx.world.now, id.is_none());
            let print = || fingerprint(text.bytes().chain(time.to_le_bytes()));
            let id = id.unwrap_or_else(|| GREATEST_WHOLE - (print() >> 16));
            notes.deeds.push_back(Explained { id, is_words, time, text, reason });
        }
    }
}

impl Notes {
    fn keep(&mut self, topic: CauseOf, cause: Arc<Reason>) {
        if self.causes[0].len() >= CAUSES {
            self.causes[1] = std::mem::take(&mut self.causes[0]);
        }
        self.causes[0].insert(topic, cause);
    }
}

impl Observer for CauseLog {
    fn attends(&self, name: &str) -> bool {
        self.is_tallying || self.notes.contains_key(name)
    }

    fn note(&self, cx: &mut Context<'_>, what: Observed<'_>) {
        let (position, at) = (cx.goal, clock(cx.world.now));
        let (compiled, play) = (cx.compiled, &cx.compiled.play);
        let line = |source| compiled.line_of(source).map(|line| line as usize);
        match what {
            Observed::Launch(key) => self.note_effect(cx, CauseOf::Feeling(key)),
            Observed::Belief(fact, values) => {
                self.note_effect(cx, CauseOf::Fact(fact, values.into()))
            }
            Observed::Told { teller, fact, values, trust } => {
                let reason = self.note_line(cx, None, |it| {
                    let (teller, trust) = (it.show(teller.into()), (100.0 * trust).round());
                    it.reason(
                        format!("at {at}, it was told so by {teller}, whom it trusts {trust}%"),
                        None,
                    )
                });
                self.keep(cx, CauseOf::Fact(fact, values.into()), reason);
            }
            Observed::Episode(topic, event) => {
                self.note_line(cx, None, |it| {
                    let event = it.event(topic, event);
                    it.reason(format!("at {at}, {event}, and it remembers"), None)
                });
            }
            Observed::Reminder(whom, then) => {
                self.note_line(cx, None, |it| {
                    let (whom, then) = (it.show(whom.into()), clock(then));
                    it.reason(
                        format!("seeing {whom} reminds it of what {whom} did at {then}"),
                        None,
                    )
                });
            }
            Observed::Plan(span, steps) => {
                let reason = self.note_line(cx, None, |it| it.plan(span, steps));
                self.keep(cx, CauseOf::Plan(position), reason);
            }
            Observed::NoPlan { span, why, unreached, idle } => {
                let reason = self.note_line(cx, None, |it| it.no_plan(span, why, unreached, idle));
                self.keep(cx, CauseOf::Plan(position), reason);
            }
            Observed::Set(whose, name) => {
                self.note_effect(cx, CauseOf::Set(whose, name, cx.attribute(whose, name)))
            }
            Observed::Reaction(source, topic, event) => {
                let Some(line) = line(source) else { return };
                let Trait::Reaction(trigger, _) = &play.traits[line] else { return };
                let place = play.places[line];
                self.note_line(cx, Some(place), |it| {
                    let (event, line) = (it.event(topic, event), it.sources.line(place).trim());
                    let reason = it.reason(format!("at {at}, {event}: `{line}`"), place);
                    reason.because(trigger.when.iter().flat_map(|when| it.grounds(when)))
                });
            }
            Observed::Firing(rule) => {
                let Some(line) = line(rule.source) else { return };
                let Trait::Rule(checked) = &play.traits[line] else { return };
                let checked = checked
                    .withdrawal
                    .as_ref()
                    .filter(|it| it.name == rule.name)
                    .unwrap_or(checked);
                self.note_line(cx, Some(play.places[line]), |it| {
                    let text = format!("at {at}, the rule `{}` fired", rule.name);
                    it.reason(text, rule.span).because(it.grounds(&checked.when))
                });
            }
            Observed::Goal(change) => {
                let Some(line) = line(cx.persona.goals[position].goal.source) else { return };
                let (place, starts) = (play.places[line], change == GoalChange::Started);
                self.note_line(cx, starts.then_some(place), |it| {
                    let verb = ["started", "succeeded", "failed", "stopped"][change as usize];
                    let text = format!("at {at}, the goal `{}` {verb}", it.goal_name(position));
                    it.reason(text, place).because(it.trigger(position, change))
                });
                if starts {
                    self.note_effect(cx, CauseOf::Start(position));
                }
            }
            Observed::Step(step) => {
                self.note_line(cx, None, |it| {
                    let text = format!("at {at}, a step of the goal `{}`", it.goal_name(position));
                    it.reason(text, step).because(it.recalled(&CauseOf::Start(position)))
                });
            }
            Observed::Directive { id, text, line, is_first } => {
                let reason = self.note_line(cx, is_first.then_some(line), |it| {
                    let all = it.goal(position).map(|(goal, _)| ways(goal)).unwrap_or_default();
                    let way = all.iter().find(|way| way.span() == line);
                    let because = way.map(|way| it.way(way, position, "")).unwrap_or_default();
                    it.reason(format!("{text}, at {at}"), None).because(because)
                });
                self.note_deed(cx, Some(id), text, reason);
            }
            Observed::Caption { action, text } => {
                let phrase = cx.compiled.actions[action as usize].caption.as_ref();
                let span = phrase.map(|it| cx.compiled.play.phrases[it.index as usize].span);
                let reason = self.note_line(cx, None, |it| {
                    it.reason(format!("at {at}, the caption of this action"), span)
                });
                self.note_deed(cx, None, format!("({text})"), reason);
            }
            Observed::Line { phrase, text, action, arguments, position } => {
                self.note_words(cx, phrase, text, |it| it.line(action, arguments, position))
            }
            Observed::Words { phrase, text, conversation } => {
                self.note_words(cx, phrase, text, |it| vec![it.beat(conversation)])
            }
            Observed::Beat { conversation, turn } => {
                let what =
                    turn.as_ref().map_or(format!("at {at}"), |it| format!("{}, at {at}", it.1));
                let reason = self.note_line(cx, None, |it| {
                    it.reason(what, None).because([it.beat(conversation)])
                });
                if let Some((id, text)) = turn {
                    self.note_deed(cx, Some(id), text, reason);
                }
            }
            Observed::Branch { conversation, beat, by, holds } => {
                let reason =
                    self.note_line(cx, None, |it| it.branch(conversation, beat, by, holds));
                let talk = cx.me.speaker.as_ref().and_then(|it| it.talks.front());
                self.keep(cx, CauseOf::Branch(talk.copied().unwrap_or_default()), reason);
            }
        }
    }
}

impl Explainer<'_, '_> {
    /// The cause of something, if it was noted.
    pub(super) fn recalled(&self, topic: &CauseOf) -> Option<Reason> {
        let notes = self.log?.notes_of(self.cx)?;
        if let CauseOf::Directive(id) = topic {
            return notes.deeds.iter().rfind(|deed| deed.id == *id).map(|deed| deed.reason.clone());
        }
        notes.causes.iter().find_map(|causes| causes.get(topic)).map(|cause| Reason::clone(cause))
    }
    /// An event, in words.
    fn event(&self, topic: u32, event: Occurrence<'_>) -> String {
        use pathema_grammar::play::Topic::*;
        let play = &self.cx.compiled.play;
        let objects = &event.arguments[..event.objects];
        let deed =
            |it: Index| describe::call(self.cx, &play.actions[it as usize].verb.name, objects);
        match crate::eval::compile::topic_of(play, topic) {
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
        let Some((checked, _)) = self.goal(position) else { return Vec::new() };
        let goal = &self.cx.persona.goals[position].goal;
        let triggers = match change {
            GoalChange::Started => {
                let written = checked.starts.iter().map(|start| &start.trigger);
                Vec::from_iter(written.zip(goal.starts.iter().map(|start| &start.trigger)))
            }
            GoalChange::Succeeded => checked.succeed.iter().zip(&goal.succeed).collect(),
            GoalChange::Failed => checked.fail.iter().zip(&goal.fail).collect(),
            GoalChange::Stopped => Vec::new(),
        };
        let bound = self.cx.scratch.variables.clone();
        let is_only = triggers.len() == 1 && change == GoalChange::Started;
        let found =
            triggers.into_iter().find(|(_, trigger)| is_only || trigger.holds(self.cx, true));
        let event = found.and_then(|(_, trigger)| {
            let (kept, on) = (self.cx.scratch.kept.clone(), trigger.on.as_ref()?);
            let (world, me) = (self.cx.world, self.cx.id);
            kept.into_iter().find(|kept| {
                kept.topic == on.topic
                    && on.matches(self.cx, kept.occurrence(world, me))
                    && (trigger.when.holds(self.cx) || is_only)
            })
        });
        self.cx.scratch.variables = bound;
        let event =
            event.map(|kept| self.event(kept.topic, kept.occurrence(self.cx.world, self.cx.id)));
        let mut because = Vec::from_iter(event.map(|event| self.reason(event, None)));
        if let Some(when) = found.and_then(|(checked, _)| checked.when.as_ref()) {
            because.extend(self.grounds(when));
        }
        if let Some(activator) =
            self.cx.me.goals[position].activator.filter(|_| change == GoalChange::Started)
        {
            let text = format!("the goal `{}` activates it", self.goal_name(activator as usize));
            because.push(
                self.reason(text, None).because(self.recalled(&CauseOf::Start(activator as usize))),
            );
        }
        because
    }
}
