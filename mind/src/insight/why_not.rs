//! What stands in the way of something that a character is not doing.

use std::collections::{BTreeMap, BTreeSet};

use pathema_grammar::play;
use pathema_grammar::play::{Expr, Form, Index, Trait};
use pathema_protocol::Name;

use super::cause_log::CauseOf;
use super::{DoLine, Explainer, Reason, describe, ways};
use crate::act::activates;
use crate::state::Value;

/// How many goals, or rules that could have helped, are gone into.
pub(super) const SHOWN: usize = 12;
/// How many of the bindings that got equally far are gone into.
const BINDINGS: usize = 4;

/// The first few rules and `on` lines that change each thing, by their positions among the traits.
pub(super) type Changers = BTreeMap<Changed, Vec<usize>>;

/// What an effect changes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Changed {
    Fact(Index),
    Attribute(Index),
}

impl Explainer<'_, '_> {
    /// For each line that could do an action, what stands in its way.
    pub(crate) fn why_not(&mut self, action: Index) -> Vec<Reason> {
        let name = self.cx.name();
        let verb = &self.cx.compiled.actions[action as usize].name;
        if self.cx.me.running.iter().any(|running| running.action == action) {
            let text = format!("{name} is doing `{verb}` now");
            return vec![self.reason(text, None).because(self.why())];
        }
        let mut reasons = Vec::new();
        for (position, (goal, _)) in self.goals().enumerate() {
            let all = ways(goal);
            for way in all.iter().filter(|way| way.calls.iter().any(|call| call.action == action)) {
                let (line, goal_name) = (way.text(self.sources), self.goal_name(position));
                let text = format!("{line}, in the goal `{goal_name}`");
                let mut obstacle = self.obstacle(position, goal, way, &all);
                obstacle.extend(self.recalled(&CauseOf::Plan(position)));
                reasons.push(self.reason(text, way.span()).because(obstacle));
            }
        }
        reasons.extend(self.turns_with(action));
        if reasons.is_empty() {
            let text = format!("none of {name}'s goals has a line that does `{verb}`");
            reasons.push(self.reason(text, None));
        }
        reasons
    }

    /// Why an operand of a test's condition does not hold, where there is more to say than its values.
    pub(crate) fn against(&mut self, culprit: &Expr) -> Vec<Reason> {
        let deed: &Expr = if let Form::Not(inner) = &culprit.form { inner } else { culprit };
        if let Form::Does(event) = &deed.form
            && event.subject.expr().is_some_and(|who| matches!(who.form, Form::Me))
            && let play::Topic::Did(action) = event.topic
        {
            return self.why_not(action);
        }
        if let Form::Active(name) = culprit.form {
            let found = self.goals().enumerate().find(|(_, (goal, _))| goal.name == name);
            return Vec::from_iter(found.map(|(position, goal)| self.inactivity(position, goal.0)));
        }
        let mut reasons = self.values(culprit);
        reasons.retain(|value| value.place.is_some() || !value.because.is_empty());
        reasons.extend(self.remedies(culprit));
        reasons
    }

    /// Why no directive is running.
    pub(super) fn why_idle(&mut self) -> Reason {
        let mut because = Vec::new();
        for (position, (goal, place)) in
            self.goals().enumerate().filter(|(_, goal)| !ways(goal.0).is_empty()).take(SHOWN)
        {
            let all = ways(goal);
            let tries_all = self.cx.me.goals[position].active && goal.plan.is_none();
            let tried = if tries_all { &all[..] } else { &all[..1] };
            let obstacles = Vec::from_iter(
                tried.iter().flat_map(|way| self.obstacle(position, goal, way, &all)),
            );
            let (text, plan) = (
                format!("the goal `{}`", self.goal_name(position)),
                self.recalled(&CauseOf::Plan(position)),
            );
            because.push(self.reason(text, place).because(obstacles.into_iter().chain(plan)));
        }
        self.reason(format!("{} is doing nothing", self.cx.name()), None).because(because)
    }

    /// What stands in one `way`, of `all` that a goal has.
    fn obstacle(
        &mut self,
        position: usize,
        goal: &play::Goal,
        way: &DoLine<'_>,
        all: &[DoLine<'_>],
    ) -> Vec<Reason> {
        if !self.cx.me.goals[position].active {
            return vec![self.inactivity(position, goal)];
        }
        let role = self.cx.attend_to(position);
        let actions = &self.cx.compiled.actions;
        let uses = way.calls.iter().fold(0, |uses, call| uses | actions[call.action as usize].uses);
        if let Some(plan) = &role.goal.plan {
            let step = self.step(position).map(|step| {
                let pursuit =
                    self.cx.me.goals[position].plan.as_ref().and_then(|it| it.pursuit.as_ref());
                match pursuit.and_then(|it| it.task.as_ref()) {
                    Some((_, states)) => self.reason(
                        format!("it is working out a plan, and has looked at {states} states"),
                        step,
                    ),
                    None => self.reason(
                        format!("its plan is at `{}`", self.sources.line(step).trim()),
                        step,
                    ),
                }
            });
            let unmet = self.unmet(way);
            return self.rival(position, plan.uses).into_iter().chain(step).chain(unmet).collect();
        }
        let obstacle = self.unmet(way).or_else(|| self.rival(position, uses));
        vec![obstacle.unwrap_or_else(|| self.passed_over(position, way, all))]
    }

    /// Why a `do` line that holds, and could have its resources, has not fired.
    fn passed_over(&mut self, position: usize, way: &DoLine<'_>, all: &[DoLine<'_>]) -> Reason {
        let mut above = all.iter().take(way.line.unwrap_or(0));
        if let Some(earlier) = above.find(|earlier| self.unmet(earlier).is_none()) {
            let text = format!("the line {} comes first, and holds", earlier.text(self.sources));
            return self.reason(text, earlier.span());
        }
        let running = &self.cx.me.running;
        let text = match running.iter().find(|running| running.goal == Some(position as u32)) {
            Some(own) => {
                let verb = &self.cx.compiled.actions[own.action as usize].name;
                format!("the goal is still doing `{verb}`, and chooses again when that ends")
            }
            None if way.tests.iter().any(|(test, _)| test.is_random()) => {
                "it is left to chance, which went against it".into()
            }
            None => "nothing stands in its way now, unless an object of it is `none` or of the \
                     wrong kind"
                .into(),
        };
        self.reason(text, None)
    }

    /// The step at which a goal's plan is waiting.
    pub(super) fn step(&self, position: usize) -> Option<pathema_grammar::Span> {
        let progress = self.cx.me.goals[position].plan.as_ref()?;
        self.cx.persona.goals[position].goal.plan.as_ref()?.place(progress.step)
    }

    /// The first condition on the way to a `do` that is not as it has to be.
    fn unmet(&mut self, way: &DoLine<'_>) -> Option<Reason> {
        way.tests.iter().find_map(|&(test, wanted)| match wanted {
            true => self.failure(test),
            false => self.holds(test).then(|| {
                self.reason(format!("{} holds", self.quote(test.span)), test.span)
                    .because(self.values(test))
            }),
        })
    }

    /// The first operand of a condition that fails, with its values. Chance is taken to be kind.
    pub(super) fn failure(&mut self, condition: &Expr) -> Option<Reason> {
        let mut operands = Vec::new();
        flatten(condition, &mut operands);
        operands.retain(|operand| !matches!(operand.form, Form::Chance(_) | Form::Rate(..)));
        if self.holds(&Expr { form: Form::All(operands.clone()), span: condition.span }) {
            return None;
        }
        let (held, bindings) = describe::furthest(self.cx, &operands, BINDINGS);
        let (culprit, mut because) = (&operands[held], Vec::new());
        let varies = |&variable: &usize| {
            bindings.iter().any(|binding| binding[variable] != bindings[0][variable])
        };
        for binding in &bindings {
            self.cx.scratch.variables.clone_from(binding);
            let found = self.findings(culprit);
            let bound = (0..binding.len()).filter(varies);
            match Vec::from_iter(bound.map(|variable| self.show(binding[variable]))).join(", ") {
                bound if bound.is_empty() => because.extend(found),
                bound => because.push(self.reason(format!("for {bound}"), None).because(found)),
            }
        }
        because.extend(self.remedies(culprit));
        let text = format!("{} does not hold", self.quote(culprit.span));
        Some(self.reason(text, culprit.span).because(because))
    }

    /// What an operand that fails has found, and the causes of its values.
    fn findings(&mut self, culprit: &Expr) -> Vec<Reason> {
        let values = self.values(culprit);
        let mut found = describe::findings(self.cx, culprit);
        // A note that begins with a quotation gives a value.
        found.retain(|note| !note.starts_with('`') || values.is_empty());
        found.into_iter().map(|note| self.reason(note, None)).chain(values).collect()
    }

    /// The lines that could have made an operand hold.
    fn remedies(&mut self, culprit: &Expr) -> Vec<Reason> {
        let mut wanted = Vec::new();
        if let Form::Believes(fact, _) = &culprit.form {
            wanted.push(Changed::Fact(*fact));
        }
        note_attributes(culprit, &mut wanted);
        let changers = self.lists.changers.get_or_init(|| self.changers());
        let lines = wanted.iter().filter_map(|changed| changers.get(changed));
        let lines = BTreeSet::from_iter(lines.flatten().copied());
        let mut because = Vec::new();
        let Some(mut deeper) = self.deeper() else { return because };
        for position in lines.into_iter().take(SHOWN) {
            let (line, place) = deeper.trait_at(position);
            because.push(if let Trait::Rule(rule) = line {
                let text = format!("the rule `{}` could change that", rule.name);
                deeper.reason(text, rule.span).because(deeper.failure(&rule.when))
            } else {
                let text = format!("`{}` could change that", deeper.sources.line(place).trim());
                deeper.reason(text, place)
            });
        }
        because
    }

    fn changers(&self) -> Changers {
        let mut changers = Changers::new();
        for (position, (line, _)) in self.traits().enumerate() {
            let effects = match line {
                Trait::Rule(rule) => &rule.effects,
                Trait::Reaction(_, effects) => effects,
                _ => continue,
            };
            for changed in effects.iter().filter_map(changed_by) {
                let lines = changers.entry(changed).or_default();
                if lines.len() < SHOWN && lines.last() != Some(&position) {
                    lines.push(position);
                }
            }
        }
        changers
    }

    /// The goal before this one in turn that has taken one of some resources.
    fn rival(&mut self, position: usize, uses: u64) -> Option<Reason> {
        let me = &*self.cx.me;
        let actions = &self.cx.compiled.actions;
        let is_before = |other: usize| me.goals[other].priority >= me.goals[position].priority;
        let running = me.running.iter().filter(|running| running.goal != Some(position as u32));
        let mut running = running.map(|running| {
            (running.goal.map(|goal| goal as usize), &actions[running.action as usize])
        });
        let holder = running.find(|(goal, action)| {
            action.uses & uses != 0 && (action.uninterruptible || goal.is_some_and(is_before))
        });
        let (goal, taken, how) = match holder {
            Some((goal, action)) => (goal, action.uses & uses, format!(", for `{}`", action.name)),
            None => {
                let own = me.goals[position].priority;
                let other = self.holder(position, uses, |priority| priority >= own)?;
                (Some(other), self.withheld(other, position) & uses, String::new())
            }
        };
        let taken = self.resources(taken).join(" and ");
        let Some(goal) = goal else {
            let text = format!("{taken} is held{how}, which cannot be interrupted");
            return Some(self.reason(text, None));
        };
        let [theirs, own] =
            [goal, position].map(|goal| self.show(Value::number(self.cx.me.goals[goal].priority)));
        let text = format!(
            "the goal `{}` has taken {taken}{how}: its priority is {theirs}, against {own}",
            self.goal_name(goal)
        );
        Some(self.reason(text, self.goal(goal).map(|goal| goal.1)))
    }

    /// The resources that one goal keeps from another, by its `uses` or by its plan.
    pub(super) fn withheld(&self, holder: usize, from: usize) -> u64 {
        let (planned, uses) = (self.planned(holder), self.cx.persona.goals[holder].goal.uses);
        if activates(self.cx, holder, from) { planned } else { planned | uses }
    }

    /// The resources that a goal's plan is holding.
    pub(super) fn planned(&self, holder: usize) -> u64 {
        let (goal, state) = (&self.cx.persona.goals[holder].goal, &self.cx.me.goals[holder]);
        let is_holding = state.plan.as_ref().is_some_and(|progress| progress.is_holding);
        goal.plan.as_ref().filter(|_| is_holding).map_or(0, |plan| plan.uses)
    }

    /// The names of those of the character's resources that are among some.
    pub(super) fn resources(&self, bits: u64) -> Vec<Name> {
        let play = &self.cx.compiled.play;
        let me = &self.cx.world.entities[self.cx.id.slot()];
        let resources = play.personas[me.persona as usize].resources.iter();
        resources.filter(|(_, bit)| bits & bit != 0).map(|(name, _)| name.clone()).collect()
    }
}

fn changed_by(effect: &play::Effect) -> Option<Changed> {
    match effect {
        play::Effect::Believe(fact, ..) => Some(Changed::Fact(*fact)),
        play::Effect::Set(play::Place::Attribute(_, name), ..) => Some(Changed::Attribute(*name)),
        _ => None,
    }
}

/// Lists the attributes that an expression reads.
fn note_attributes(expr: &Expr, read: &mut Vec<Changed>) {
    if let Form::Own(name, _) | Form::Attribute(_, name) = &expr.form {
        read.push(Changed::Attribute(*name));
    }
    for part in expr.parts() {
        note_attributes(part, read);
    }
}

/// Lists the operands of an `and`, however they are bracketed.
fn flatten(expr: &Expr, operands: &mut Vec<Expr>) {
    match &expr.form {
        Form::All(parts) => parts.iter().for_each(|part| flatten(part, operands)),
        _ => operands.push(expr.clone()),
    }
}
