//! Traces a condition back through its values to the feelings and beliefs behind them.

use std::cell::OnceCell;
use std::rc::Rc;

use pathema_grammar::play::{Emotion, Emotions, Expr, Form, Function, Index, Reading, Role, Trait};
use pathema_grammar::{Sources, Span, play};
use pathema_protocol::clock;

use super::cause_log::CauseOf;
use super::sample::Holders;
use super::why_not::Changers;
use super::{DoLine, Reason, describe, ways};
use crate::eval::{Compiler, Context, Slot};
use crate::state::character::feelings;
use crate::state::{Felt, Id, Value};

/// The most emotions that are listed for one value, and features that are followed into one another.
const LISTED: usize = 6;
/// The most values that one inquiry follows up, since features can branch without end.
const FOLLOWED: usize = 400;

/// A character that is being asked about.
pub(crate) struct Explainer<'i, 't> {
    pub(super) cx: &'i mut Context<'t>,
    pub(super) sources: &'t Sources,
    /// The causes that have been noted.
    pub(super) log: Option<&'i super::CauseLog>,
    pub(super) lists: Rc<Lists>,
    depth: usize,
    followed: usize,
}

/// What one inquiry works out when it is first needed, and not again for each goal.
#[derive(Default)]
pub(super) struct Lists {
    pub holders: OnceCell<Holders>,
    pub changers: OnceCell<Changers>,
}

impl<'i, 't> Explainer<'i, 't> {
    pub(super) fn new(cx: &'i mut Context<'t>, log: Option<&'i super::CauseLog>) -> Self {
        Self { sources: &cx.compiled.sources, cx, log, lists: Rc::default(), depth: 0, followed: 0 }
    }

    /// An inquiry into the cause of a cause, unless this one has gone far enough.
    pub(super) fn deeper(&mut self) -> Option<Explainer<'_, 't>> {
        let Self { sources, log, followed, .. } = *self;
        let (depth, lists) = (self.depth + 2, Rc::clone(&self.lists));
        (depth <= LISTED).then_some(Explainer { cx: self.cx, sources, log, lists, depth, followed })
    }

    pub(super) fn reason(&self, text: String, place: impl Into<Option<Span>>) -> Reason {
        let place = place.into().map(|span| self.sources.locate(span));
        Reason { text, place, because: Vec::new() }
    }

    /// Some of the play's text, on one line and in quotes.
    pub(super) fn quote(&self, span: Span) -> String {
        format!("`{}`", Vec::from_iter(self.sources.text(span).split_whitespace()).join(" "))
    }

    /// A value, with a number to three decimals.
    pub(super) fn show(&self, value: Value) -> String {
        let rounded = Value::number((value.float() * 1000.0).round() / 1000.0);
        describe::show(self.cx, if rounded.is_number() { rounded } else { value })
    }

    /// The character's traits, each with its place.
    pub(super) fn traits(&self) -> impl Iterator<Item = (&'t Trait, Span)> + use<'t> {
        let play = &self.cx.compiled.play;
        let me = &self.cx.world.entities[self.cx.id.slot()];
        let indices = play.personas[me.persona as usize].traits.iter();
        indices.map(|&index| (&play.traits[index as usize], play.places[index as usize]))
    }

    /// The trait in a position among those.
    pub(super) fn trait_at(&self, position: usize) -> (&'t Trait, Span) {
        let play = &self.cx.compiled.play;
        let me = &self.cx.world.entities[self.cx.id.slot()];
        let index = play.personas[me.persona as usize].traits[position] as usize;
        (&play.traits[index], play.places[index])
    }

    /// The goal in a position, as it is written.
    pub(super) fn goal(&self, position: usize) -> Option<(&'t play::Goal, Span)> {
        let compiled = self.cx.compiled;
        let line = compiled.line_of(self.cx.persona.goals.get(position)?.goal.source)? as usize;
        let Trait::Goal(goal) = &compiled.play.traits[line] else { return None };
        Some((&**goal, compiled.play.places[line]))
    }

    /// The character's goals, in their positions.
    pub(super) fn goals(&self) -> impl Iterator<Item = (&'t play::Goal, Span)> + use<'t> {
        self.traits().filter_map(|(line, span)| {
            if let Trait::Goal(goal) = line { Some((&**goal, span)) } else { None }
        })
    }

    pub(super) fn goal_name(&self, position: usize) -> &'t str {
        &self.cx.compiled.play.goals[self.cx.persona.goals[position].goal.name as usize]
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        Compiler::new(&self.cx.compiled.play).code(expr).get(self.cx)
    }

    pub(super) fn holds(&mut self, expr: &Expr) -> bool {
        Compiler::new(&self.cx.compiled.play).condition(expr).holds(self.cx)
    }

    /// Why the character is doing what it is.
    pub(crate) fn why(&mut self) -> Vec<Reason> {
        let running = self.cx.me.running.clone();
        let name = self.cx.name();
        let reasons = Vec::from_iter(running.iter().map(|running| {
            let call = describe::deed(self.cx, running.action, &running.arguments);
            self.recalled(&CauseOf::Directive(running.id)).unwrap_or_else(|| {
                let goal = running.goal.map(|goal| self.likely_way(goal as usize, running.action));
                self.reason(format!("{name} is doing {call}"), None)
                    .because(goal.into_iter().flatten())
            })
        }));
        let reasons = if reasons.is_empty() { vec![self.why_idle()] } else { reasons };
        reasons.into_iter().chain(self.recalled(&CauseOf::Line)).collect()
    }

    /// The line that a directive most likely came from, with its values as they are now.
    fn likely_way(&mut self, goal: usize, action: Index) -> Vec<Reason> {
        self.cx.attend_to(goal);
        let all = self.goal(goal).map(|(goal, _)| ways(goal)).unwrap_or_default();
        let fitting = Vec::from_iter(
            all.iter().filter(|way| way.calls.iter().any(|call| call.action == action)),
        );
        let holds = |way: &&&DoLine<'_>| {
            way.line.is_some() && way.tests.iter().all(|test| self.holds(test.0))
        };
        let way = fitting.iter().find(holds).or(fitting.first());
        way.map(|way| self.way(way, goal, " (its values are as they are now)")).unwrap_or_default()
    }

    /// What led the present goal to a `do`.
    pub(super) fn way(&mut self, way: &DoLine<'_>, goal: usize, remark: &str) -> Vec<Reason> {
        let mut grounds = Vec::new();
        for &(test, holds) in &way.tests {
            if holds {
                grounds.extend(self.grounds(test));
            } else {
                let text = format!("{} did not hold", self.quote(test.span));
                grounds.push(self.reason(text, test.span));
            }
        }
        let options = way.calls.iter().flat_map(|call| &call.options);
        for (_, option) in options {
            grounds.extend(self.values(option));
        }
        let what = if way.line.is_some() { "line" } else { "step" };
        let line = format!("from the {what} {}{remark}", way.text(self.sources));
        vec![self.reason(line, way.span()).because(grounds), self.pursuit(goal)]
    }

    /// Why a goal is active, and has the priority that it has.
    pub(super) fn pursuit(&mut self, position: usize) -> Reason {
        let state = self.cx.me.goals[position].clone();
        let checked = self.goal(position);
        let (name, priority) = (self.goal_name(position), self.show(Value::number(state.priority)));
        let since = || self.reason(format!("it started at {}", clock(state.since)), None);
        let mut because = vec![self.recalled(&CauseOf::Start(position)).unwrap_or_else(since)];
        if let Some(priority) = checked.and_then(|(goal, _)| goal.priority.as_ref()) {
            because.extend(self.values(priority));
        }
        because.extend(self.recalled(&CauseOf::Plan(position)));
        let text = format!("of the goal `{name}`, with priority {priority}");
        self.reason(text, checked.map(|checked| checked.1)).because(because)
    }

    /// The parts of a condition that holds, with its variables as they are bound.
    pub(super) fn grounds(&mut self, expr: &Expr) -> Vec<Reason> {
        let (patterns, because): (Vec<&play::Pattern>, _) = match &expr.form {
            Form::All(parts) => return parts.iter().flat_map(|part| self.grounds(part)).collect(),
            Form::Any(parts) if !expr.binds() && !expr.is_random() => {
                let part = parts.iter().find(|part| self.holds(part));
                return part.map(|part| self.grounds(part)).unwrap_or_default();
            }
            Form::Constant(_) => return Vec::new(),
            Form::Own(..) | Form::Feature(..) | Form::Attribute(..) => return self.values(expr),
            Form::Sees(pattern) | Form::Knows(pattern, _) => (vec![pattern], Vec::new()),
            Form::Does(event) => (event.patterns().collect(), Vec::new()),
            Form::Believes(fact, patterns) => {
                (patterns.iter().collect(), Vec::from_iter(self.belief(*fact, patterns)))
            }
            _ => (Vec::new(), self.values(expr)),
        };
        let bound = patterns.iter().filter_map(|pattern| match pattern.role {
            Role::Bind(variable) => Some(self.show(self.cx.scratch.variables[variable as usize])),
            _ => None,
        });
        let bound = Some(Vec::from_iter(bound).join(", ")).filter(|bound| !bound.is_empty());
        let text = self.quote(expr.span)
            + &bound.map(|bound| format!(", for {bound}")).unwrap_or_default();
        vec![self.reason(text, expr.span).because(because)]
    }

    /// How the character came to believe a fact.
    fn belief(&mut self, fact: Index, patterns: &[play::Pattern]) -> Option<Reason> {
        let value = |pattern: &play::Pattern| match &pattern.role {
            Role::Bind(variable) => Some(self.cx.scratch.variables[*variable as usize]),
            Role::Equal(expr) => Some(self.value(expr)),
            Role::Free => None,
        };
        let keys = Vec::from_iter(patterns.iter().map(value).map(|it| it.unwrap_or(Value::BLANK)));
        let values = self.cx.rows(fact, &keys).first().map_or(keys, |it| it.1.to_vec());
        let play = &self.cx.compiled.play;
        let whole = if let play::Relation::Part(whole) = play.relations[fact as usize] {
            whole
        } else {
            fact
        };
        let own = values[..play.facts[whole as usize].1].to_vec();
        self.recalled(&CauseOf::Fact(fact, values.clone()))
            .or_else(|| self.recalled(&CauseOf::Fact(whole, own)))
            .or_else(|| {
                let is_plain = matches!(
                    play.relations[fact as usize],
                    play::Relation::Declared { weighing: None, .. }
                );
                (!is_plain)
                    .then(|| super::beliefs::row(self.cx, fact, &values))
                    .map(|text| self.reason(text, None))
            })
    }

    /// The values that an expression reads, each with where it came from.
    pub(super) fn values(&mut self, expr: &Expr) -> Vec<Reason> {
        self.followed += 1;
        if self.followed > FOLLOWED {
            return Vec::new();
        }
        let (place, because) = match &expr.form {
            Form::Own(name, _) if !matches!(self.cx.persona.slots.get(*name), Slot::Absent) => {
                self.own(*name, None)
            }
            Form::Feature(name, argument) => self.own(*name, Some(argument)),
            Form::Attribute(whose, name) => {
                let topic = CauseOf::Set(self.value(whose), *name, self.value(expr));
                (None, Vec::from_iter(self.recalled(&topic)))
            }
            Form::Reading(Reading::Emotions(emotions)) => (None, self.feelings(*emotions, None)),
            Form::Feels(emotions, toward) => match self.value(toward).entity() {
                Some(toward) => (None, self.feelings(*emotions, Some(toward))),
                None => (None, Vec::new()),
            },
            Form::If(parts) if !parts[0].is_random() => {
                let branch = if self.holds(&parts[0]) { &parts[1] } else { &parts[2] };
                return [self.values(&parts[0]), self.values(branch)].concat();
            }
            Form::Apply(
                Function::Min
                | Function::Max
                | Function::Abs
                | Function::Clamp
                | Function::Floor
                | Function::Random,
                _,
            )
            | Form::Arithmetic(..)
            | Form::Compare(..)
            | Form::All(_)
            | Form::Any(_)
            | Form::Not(_)
            | Form::Chance(_)
            | Form::Rate(..) => {
                return expr.parts().into_iter().flat_map(|part| self.values(part)).collect();
            }
            Form::Witnessed(others, whose, name) => {
                (None, Vec::from_iter(self.scene(others, whose, *name)))
            }
            Form::Reading(_) | Form::Apply(..) | Form::Aggregate(..) | Form::Certainty(..) => {
                (None, Vec::new())
            }
            _ => return Vec::new(),
        };
        let value = self.value(expr);
        let text = format!("{} is {}", self.quote(expr.span), self.show(value));
        vec![self.reason(text, place).because(because)]
    }

    /// The declaration of one of the character's own names, and what lies behind its value.
    fn own(&mut self, name: Index, argument: Option<&Expr>) -> (Option<Span>, Vec<Reason>) {
        let declares = |(line, _): &(&Trait, Span)| match line {
            Trait::Feature(feature, ..) => *feature == name,
            Trait::Attribute(attribute) => attribute.name == name,
            Trait::Personality(factors) => factors.iter().any(|factor| factor.0 == name),
            _ => false,
        };
        let declared = self.traits().find(declares);
        let because = match declared {
            Some((Trait::Feature(_, parameter, value), _)) if self.depth < LISTED => {
                if let Some((parameter, argument)) = parameter.zip(argument) {
                    self.cx.scratch.variables[parameter as usize] = self.value(argument);
                }
                self.depth += 1;
                let because = self.values(value);
                self.depth -= 1;
                because
            }
            _ => {
                let topic =
                    CauseOf::Set(self.cx.id.into(), name, self.cx.own(name).unwrap_or_default());
                Vec::from_iter(self.recalled(&topic))
            }
        };
        (declared.map(|declared| declared.1), because)
    }

    /// What the character feels now: each emotion, whom it is toward, and its intensity.
    pub(super) fn felt(&mut self) -> Vec<(Felt, Option<Id>)> {
        let (shares, world) = (self.cx.shares_left(), self.cx.world);
        let entity = |serial: u32| {
            let declared = world.entities.get(serial as usize).into_iter();
            declared.chain(&world.entities).map(|entity| entity.id).find(|id| id.serial() == serial)
        };
        let stored = self.cx.me.feelings.felt.iter();
        let faded =
            stored.map(|&felt| Felt { intensity: felt.intensity * shares[felt.emotion()], ..felt });
        let mut felt = Vec::from_iter(faded.filter(|felt| felt.intensity >= feelings::FAINTEST));
        felt.sort_by(|one, other| other.intensity.total_cmp(&one.intensity));
        felt.into_iter().map(|felt| (felt, felt.direction().and_then(entity))).collect()
    }

    /// The strongest of some emotions, each with its cause.
    fn feelings(&mut self, emotions: Emotions, toward: Option<Id>) -> Vec<Reason> {
        let counts = |(felt, whom): &(Felt, Option<Id>)| {
            emotions >> felt.emotion() & 1 == 1 && (toward.is_none() || *whom == toward)
        };
        let felt = Vec::from_iter(self.felt().into_iter().filter(counts));
        let mut reasons = Vec::from_iter(felt.iter().take(LISTED).map(|&(felt, whom)| {
            let toward =
                whom.map(|whom| format!(" toward {}", self.show(whom.into()))).unwrap_or_default();
            let text = format!(
                "it feels {} {}{toward}",
                Emotion::NAMES[felt.emotion()],
                self.show(Value::number(felt.intensity))
            );
            let cause = self.cause(felt, whom);
            self.reason(text, None).because(cause)
        }));
        let has_prospects =
            toward.is_none() && emotions & (Emotion::Hope.bit() | Emotion::Fear.bit()) != 0;
        for position in (0..self.cx.me.goals.len()).filter(|_| has_prospects) {
            let prospect = self.cx.me.goals[position].prospect;
            let likelihood = self.cx.me.goals[position].likelihood;
            let emotion = if prospect > 0.0 { Emotion::Hope } else { Emotion::Fear };
            if prospect != 0.0 && emotions & emotion.bit() != 0 {
                let [intensity, likelihood] = [prospect.abs(), 100.0 * likelihood]
                    .map(|number| self.show(Value::number(number)));
                let text = format!(
                    "it feels {} {intensity}, since the goal `{}` is {likelihood}% likely",
                    emotion.name(),
                    self.goal_name(position)
                );
                let place = self.goal(position).map(|goal| goal.1);
                reasons.push(
                    self.reason(text, place).because(self.recalled(&CauseOf::Start(position))),
                );
            }
        }
        let weaker = felt.len().saturating_sub(LISTED);
        if weaker > 0 {
            reasons.push(self.reason(format!("and {weaker} weaker feelings"), None));
        }
        reasons
    }

    fn cause(&mut self, felt: Felt, whom: Option<Id>) -> Option<Reason> {
        if let Some(whom) = whom.filter(|_| felt.source() == crate::react::ATTITUDES) {
            let attitude = self.cx.liking(whom).0;
            let line =
                self.traits().filter(|line| matches!(line.0, Trait::Attitude(..))).nth(attitude);
            let words = line
                .map(|line| format!(", and `{}`", self.sources.line(line.1).trim()))
                .unwrap_or_default();
            let text = format!("it has seen {}{words}", self.show(whom.into()));
            return Some(self.reason(text, line.map(|line| line.1)));
        }
        self.recalled(&CauseOf::Feeling(felt.key)).or_else(|| {
            let line = self.cx.compiled.line_of(felt.source())?;
            let place = self.cx.compiled.play.places[line as usize];
            Some(self.reason(format!("from `{}`", self.sources.line(place).trim()), place))
        })
    }
}
