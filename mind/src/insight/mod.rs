//! Looking into a mind: how a character is, why it does what it does, and why not something else.
//! Looking changes nothing, not even the dice.

pub(crate) mod explain;
mod glimpse;
mod grounds;
mod inactivity;
mod inspection;
mod refusal;
mod status;
mod witness;

use std::sync::Arc;

use pathema_grammar::play::{Call, Expr, Goal, Step, Trait};
use pathema_grammar::{Sources, Span};
use pathema_protocol::{Fault, Name, Time, clock};
use serde::Serialize;

pub use glimpse::{Aim, Glimpse};
pub use inspection::Inspection;
pub(crate) use witness::Witness;

use crate::engine::{Engine, find};
use crate::thought::Thought;
use crate::value::Id;
use grounds::Inquiry;

/// One link in a chain of causes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason {
    /// What is so.
    pub text: String,
    /// The `file:line:column` of the line that has to do with it.
    pub place: Option<String>,
    /// What made it so.
    pub because: Vec<Reason>,
}

/// A directive of a character that is witnessed.
#[derive(Clone, Debug, Serialize)]
pub struct Deed {
    /// The directive.
    pub id: u64,
    /// When it was issued.
    pub time: Time,
    /// Its text.
    pub text: String,
    /// Why, as things stood then.
    pub reason: Reason,
}

/// A line of the play that can fire.
#[derive(Clone, Debug, Serialize)]
pub struct Firings {
    /// `goal`, `do`, `on` or `rule`.
    pub keyword: &'static str,
    /// Its `file:line:column`.
    pub place: String,
    /// Its first line.
    pub text: String,
    /// How often it has fired, for anyone, since [`Insight::tally`].
    pub count: u64,
}

/// A view into the minds of a running play.
pub struct Insight<'a> {
    pub(crate) engine: &'a mut Engine,
    pub(crate) sources: &'a Arc<Sources>,
}

impl Reason {
    /// It as lines of text, each indented under what it explains. No cause is gone into twice.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        self.write(0, &mut Vec::new(), &mut lines);
        lines
    }

    fn write<'r>(&'r self, depth: usize, told: &mut Vec<&'r Self>, lines: &mut Vec<String>) {
        let is_repeat = !self.because.is_empty() && told.contains(&self);
        let place = self.place.as_ref().map(|place| format!("  ({place})")).unwrap_or_default();
        let text = self.text.replace(char::is_control, " ");
        lines.push(format!(
            "{}{text}{}",
            "  ".repeat(depth),
            if is_repeat { ", as above" } else { &place }
        ));
        if !is_repeat {
            told.push(self);
            for cause in &self.because {
                cause.write(depth + 1, told, lines);
            }
        }
    }

    fn because(self, because: impl IntoIterator<Item = Self>) -> Self {
        let mut causes = Vec::new();
        for cause in because {
            if !causes.contains(&cause) {
                causes.push(cause);
            }
        }
        Self { because: causes, ..self }
    }

    /// A copy that goes only so deep. One cause can have another for ever.
    fn pruned(&self, depth: usize) -> Self {
        let causes = self.because.iter().filter(|_| depth > 0).map(|cause| cause.pruned(depth - 1));
        Self { text: self.text.clone(), place: self.place.clone(), because: causes.collect() }
    }
}

impl Insight<'_> {
    /// From now on, keeps the reasons for what these characters feel and do, and no others'. It
    /// slows them, and never changes the story.
    pub fn witness(&mut self, names: impl IntoIterator<Item = Name>) {
        self.attend().choose(names.into_iter().collect());
    }

    /// From now on, counts how often each line fires.
    pub fn tally(&mut self) {
        self.attend().is_tallying = true;
    }

    fn attend(&mut self) -> &mut Witness {
        self.engine.state.world.witness.get_or_insert_with(|| Box::new(Witness::new(self.sources)))
    }

    /// The characters that are present, in cast order.
    pub fn characters(&self) -> Vec<Name> {
        let (program, world) = (&self.engine.program, &self.engine.state.world);
        let present = world.entities.iter().filter(|entity| entity.present);
        let mut cast =
            Vec::from_iter(present.filter(|entity| program.persona(entity.persona).is_character));
        cast.sort_by_key(|entity| entity.id);
        cast.into_iter().map(|entity| entity.name.clone()).collect()
    }

    /// A character's name as the play spells it, or a fault with a likely mend.
    pub fn character(&mut self, name: &str) -> Result<Name, Fault> {
        self.id(name).map(|id| self.engine.state.world.entities[id.slot()].name.clone())
    }

    fn id(&mut self, name: &str) -> Result<Id, Fault> {
        let id = self.engine.find(name)?;
        let persona = self.engine.state.world.entities[id.slot()].persona;
        let is_character = self.engine.program.persona(persona).is_character;
        is_character
            .then_some(id)
            .ok_or_else(|| Fault::new(format!("`{name}` is not a character, and so has no mind")))
    }

    fn inquire<T>(
        &mut self,
        who: &str,
        ask: impl FnOnce(&mut Inquiry<'_, '_>) -> T,
    ) -> Result<T, Fault> {
        let id = self.id(who)?;
        Ok(self.engine.thought(id).inquire(self.sources, ask))
    }

    /// All that is in a character's mind now.
    pub fn inspect(&mut self, who: &str) -> Result<Inspection, Fault> {
        self.inquire(who, |inquiry| inquiry.inspection())
    }

    /// Why a character is doing each thing that it is, or why it is doing nothing. A directive that
    /// was not witnessed is explained as things stand now.
    pub fn why(&mut self, who: &str) -> Result<Vec<Reason>, Fault> {
        self.inquire(who, |inquiry| inquiry.why())
    }

    /// For each line that could have a character do an action, what stands in the way.
    pub fn why_not(&mut self, who: &str, verb: &str) -> Result<Vec<Reason>, Fault> {
        let verbs = self.engine.program.actions.iter().map(|action| &action.name);
        let action = find("action", verb, verbs)?;
        self.inquire(who, |inquiry| inquiry.why_not(action))
    }

    /// The latest directives of a character that is witnessed, oldest first.
    pub fn deeds(&self, who: &str) -> Vec<Deed> {
        self.engine
            .state
            .world
            .witness
            .as_ref()
            .map(|witness| witness.deeds(who))
            .unwrap_or_default()
    }

    /// Every line of a character's that can fire, in the order of the text.
    pub fn firings(&self) -> Vec<Firings> {
        let play = &self.engine.program.play;
        let used =
            play.personas.iter().filter(|persona| persona.used).flat_map(|persona| &persona.traits);
        let mut lines = Vec::new();
        for index in std::collections::BTreeSet::from_iter(used.map(|&index| index as usize)) {
            match &play.traits[index] {
                Trait::Reaction(..) => lines.push((play.places[index], "on")),
                Trait::Rule(_) => lines.push((play.places[index], "rule")),
                Trait::Goal(goal) => {
                    lines.push((play.places[index], "goal"));
                    lines.extend(ways(goal).iter().map(|way| (way.span(), "do")));
                }
                _ => {}
            }
        }
        lines.sort_unstable();
        let witness = self.engine.state.world.witness.as_ref();
        let firings = |(span, keyword)| Firings {
            keyword,
            place: self.sources.locate(span),
            text: self.sources.line(span).trim().into(),
            count: witness.map_or(0, |witness| witness.count(span)),
        };
        lines.into_iter().map(firings).collect()
    }
}

/// A `do` line, or a `do` step with the steps that lead to it.
struct Way<'p> {
    calls: &'p [Call],
    /// The position of a `do` line.
    line: Option<usize>,
    /// The conditions on the way to a step, each with whether it has to hold.
    tests: Vec<(&'p Expr, bool)>,
}

impl Way<'_> {
    /// As it is written, less its condition.
    fn text(&self, sources: &Sources) -> String {
        let calls = self
            .calls
            .iter()
            .map(|call| Vec::from_iter(sources.text(call.span).split_whitespace()).join(" "));
        format!("`do {}`", Vec::from_iter(calls).join(", "))
    }

    fn span(&self) -> Span {
        self.calls.first().map(|call| call.span).unwrap_or_default()
    }
}

/// Every way in which a goal issues directives, in written order.
fn ways(goal: &Goal) -> Vec<Way<'_>> {
    fn walk<'p>(steps: &'p [Step], mut tests: Vec<(&'p Expr, bool)>, ways: &mut Vec<Way<'p>>) {
        for step in steps {
            let with = |test, holds| tests.iter().copied().chain([(test, holds)]).collect();
            match step {
                Step::Do(calls) => ways.push(Way { calls, line: None, tests: tests.clone() }),
                Step::Find(test, _) => tests = with(test, true),
                Step::While(test, body) => walk(body, with(test, true), ways),
                Step::If(test, then, otherwise) => {
                    walk(then, with(test, true), ways);
                    walk(otherwise, with(test, false), ways);
                }
                Step::Try(body, otherwise) => {
                    walk(body, tests.clone(), ways);
                    walk(otherwise, tests.clone(), ways);
                }
                _ => {}
            }
        }
    }
    let lines = goal.acts.iter().enumerate().map(|(line, act)| Way {
        calls: &act.calls,
        line: Some(line),
        tests: act.when.iter().map(|when| (when, true)).collect(),
    });
    let mut ways = Vec::from_iter(lines);
    if let Some(steps) = &goal.plan {
        walk(steps, Vec::new(), &mut ways);
    }
    ways
}

impl Thought<'_> {
    /// Asks about this character, and then puts back all that the asking disturbed.
    pub(crate) fn inquire<T>(
        &mut self,
        sources: &Sources,
        ask: impl FnOnce(&mut Inquiry<'_, '_>) -> T,
    ) -> T {
        let variables = self.desk.variables.clone();
        let draws = self.desk.draws.clone();
        let objects = self.desk.objects.clone();
        let troubles = self.desk.out.troubles.len();
        let Thought { goal, budget, has_seen, has_totals, is_witnessed, .. } = *self;
        self.is_witnessed = false;

        let answer = self.aside(|thought| ask(&mut Inquiry::new(thought, sources)));

        self.desk.variables = variables;
        self.desk.draws = draws;
        self.desk.objects = objects;
        self.desk.out.troubles.truncate(troubles);
        self.goal = goal;
        self.budget = budget;
        // What the asking has worked out is worked out again when it would have been.
        self.has_seen = has_seen;
        self.has_totals = has_totals;
        self.is_witnessed = is_witnessed;
        answer
    }
}
