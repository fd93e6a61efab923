//! What stands in the way of something that a character is not doing.

use pathema_grammar::play::{self, Expr, Form, Index, Trait};
use pathema_protocol::{Name, milliseconds};

use super::grounds::Inquiry;
use super::{Reason, Way, clock, ways};
use crate::explain;
use crate::value::Value;

/// How many goals, or rules that could have helped, are gone into.
const SHOWN: usize = 12;
/// How many of the bindings that got equally far are gone into.
const BINDINGS: usize = 4;

impl Inquiry<'_, '_> {
    /// For each line that could do an action, what stands in its way.
    pub(crate) fn why_not(&mut self, action: Index) -> Vec<Reason> {
        let (name, verb) =
            (self.thought.name(), &self.thought.program.actions[action as usize].name);
        if self.thought.me.running.iter().any(|running| running.action == action) {
            return vec![
                self.reason(format!("{name} is doing `{verb}` now"), None).because(self.why()),
            ];
        }
        let mut reasons = Vec::new();
        for (position, (goal, _)) in self.goals().enumerate() {
            for way in
                ways(goal).iter().filter(|way| way.calls.iter().any(|call| call.action == action))
            {
                let text = format!(
                    "{}, in the goal `{}`",
                    way.text(self.sources),
                    self.goal_name(position)
                );
                let obstacle = self.obstacle(position, goal, way);
                reasons.push(self.reason(text, way.span()).because(obstacle));
            }
        }
        if reasons.is_empty() {
            reasons.push(
                self.reason(format!("none of {name}'s goals has a line that does `{verb}`"), None),
            );
        }
        reasons
    }

    /// Why an operand of a test's condition does not hold, where there is more to say than its values.
    pub(crate) fn against(&mut self, culprit: &Expr) -> Vec<Reason> {
        let own_deed = |expr: &Expr| match &expr.form {
            Form::Does(event)
                if event.subject.expr().is_some_and(|who| matches!(who.form, Form::Me)) =>
            {
                if let play::Topic::Did(action) = event.topic {
                    Some(action)
                } else {
                    None
                }
            }
            _ => None,
        };
        let deed =
            if let Form::Not(inner) = &culprit.form { own_deed(inner) } else { own_deed(culprit) };
        match (deed, &culprit.form) {
            (Some(action), _) => self.why_not(action),
            (_, &Form::Active(goal)) => {
                let found = self.goals().enumerate().find(|(_, (checked, _))| checked.name == goal);
                Vec::from_iter(
                    found.map(|(position, (checked, _))| self.inactivity(position, checked)),
                )
            }
            _ => {
                let values = self
                    .values(culprit)
                    .into_iter()
                    .filter(|value| value.place.is_some() || !value.because.is_empty());
                values.chain(self.remedies(culprit)).collect()
            }
        }
    }

    /// Why no directive is running.
    pub(super) fn why_idle(&mut self) -> Reason {
        let mut because = Vec::new();
        for (position, (goal, place)) in
            self.goals().enumerate().filter(|(_, goal)| !ways(goal.0).is_empty()).take(SHOWN)
        {
            let all = ways(goal);
            let tried = if self.thought.me.goals[position].active && goal.plan.is_none() {
                &all[..]
            } else {
                &all[..1]
            };
            let obstacles =
                Vec::from_iter(tried.iter().flat_map(|way| self.obstacle(position, goal, way)));
            because.push(
                self.reason(format!("the goal `{}`", self.goal_name(position)), place)
                    .because(obstacles),
            );
        }
        self.reason(format!("{} is doing nothing", self.thought.name()), None).because(because)
    }

    fn obstacle(&mut self, position: usize, goal: &play::Goal, way: &Way<'_>) -> Vec<Reason> {
        if !self.thought.me.goals[position].active {
            return vec![self.inactivity(position, goal)];
        }
        let role = self.thought.attend_to(position);
        let uses = way
            .calls
            .iter()
            .fold(0, |uses, call| uses | self.thought.program.actions[call.action as usize].uses);
        if let Some(plan) = &role.goal.plan {
            let step = self.step(position).map(|step| {
                self.reason(format!("its plan is at `{}`", self.sources.line(step).trim()), step)
            });
            let unmet = self.unmet(way);
            return self.rival(position, plan.uses).into_iter().chain(step).chain(unmet).collect();
        }
        let own =
            self.thought.me.running.iter().find(|running| running.goal == Some(position as u32));
        let own = own.map(|running| &self.thought.program.actions[running.action as usize].name);
        let obstacle = self.unmet(way).or_else(|| self.rival(position, uses)).unwrap_or_else(|| {
            let earlier = ways(goal).into_iter().take(way.line.unwrap_or(0)).find(|earlier| self.unmet(earlier).is_none());
            match (earlier, own) {
                (Some(earlier), _) => self.reason(format!("the line {} comes first, and holds", earlier.text(self.sources)), earlier.span()),
                (None, Some(verb)) => self.reason(format!("the goal is still doing `{verb}`, and chooses again when that ends"), None),
                _ if way.tests.iter().any(|test| test.0.is_random()) => self.reason("it is left to chance, which went against it".into(), None),
                _ => self.reason("nothing stands in its way now, unless an object of it is `none` or of the wrong kind".into(), None),
            }
        });
        vec![obstacle]
    }

    /// The step at which a goal's plan is waiting.
    pub(super) fn step(&self, position: usize) -> Option<pathema_grammar::Span> {
        let progress = self.thought.me.goals[position].plan.as_ref()?;
        self.thought.persona.goals[position].goal.plan.as_ref()?.place(progress.step)
    }

    /// The first condition on the way to a `do` that is not as it has to be.
    fn unmet(&mut self, way: &Way<'_>) -> Option<Reason> {
        way.tests.iter().find_map(|&(test, wanted)| match wanted {
            true => self.failure(test),
            false => self.holds(test).then(|| {
                self.reason(format!("{} holds", self.quote(test.span)), test.span)
                    .because(self.values(test))
            }),
        })
    }

    /// The first operand of a condition that fails, with its values. Chance is taken to be kind.
    fn failure(&mut self, condition: &Expr) -> Option<Reason> {
        let mut operands = Vec::new();
        flatten(condition, &mut operands);
        operands.retain(|operand| !matches!(operand.form, Form::Chance(_) | Form::Rate(..)));
        if self.holds(&Expr { form: Form::All(operands.clone()), span: condition.span }) {
            return None;
        }
        let (held, bindings) = explain::furthest(self.thought, &operands, BINDINGS);
        let (culprit, mut because) = (&operands[held], Vec::new());
        let varies = |&variable: &usize| {
            bindings.iter().any(|binding| binding[variable] != bindings[0][variable])
        };
        for binding in &bindings {
            self.thought.desk.variables.clone_from(binding);
            let (found, bound) = (self.findings(culprit), (0..binding.len()).filter(varies));
            match Vec::from_iter(bound.map(|variable| self.show(binding[variable]))).join(", ") {
                bound if bound.is_empty() => because.extend(found),
                bound => because.push(self.reason(format!("for {bound}"), None).because(found)),
            }
        }
        because.extend(self.remedies(culprit));
        Some(
            self.reason(format!("{} does not hold", self.quote(culprit.span)), culprit.span)
                .because(because),
        )
    }

    /// What an operand that fails has found, and the causes of its values.
    fn findings(&mut self, culprit: &Expr) -> Vec<Reason> {
        let values = self.values(culprit);
        let mut found = explain::findings(self.thought, self.sources, culprit);
        // A note that begins with a quotation gives a value.
        found.retain(|note| !note.starts_with('`') || values.is_empty());
        found.into_iter().map(|note| self.reason(note, None)).chain(values).collect()
    }

    /// The lines that could have made an operand hold.
    fn remedies(&mut self, culprit: &Expr) -> Vec<Reason> {
        let is_wanted = |effect: &play::Effect| {
            match (effect, &culprit.form) {
            (play::Effect::Believe(fact, ..), Form::Believes(wanted, _)) => fact == wanted,
            (play::Effect::Set(play::Place::Attribute(_, name), ..), _) => {
                culprit.holds_any(&|form| matches!(form, Form::Own(read, _) | Form::Attribute(_, read) if read == name))
            }
            _ => false,
        }
        };
        let mut because = Vec::new();
        let Some(mut deeper) = self.deeper() else { return because };
        for (line, place) in deeper.traits() {
            let reason = match line {
                Trait::Rule(rule) if rule.effects.iter().any(is_wanted) => {
                    let text = format!("the rule `{}` could change that", rule.name);
                    deeper.reason(text, rule.span).because(deeper.failure(&rule.when))
                }
                Trait::Reaction(_, effects) if effects.iter().any(is_wanted) => deeper.reason(
                    format!("`{}` could change that", deeper.sources.line(place).trim()),
                    place,
                ),
                _ => continue,
            };
            because.extend((because.len() < SHOWN).then_some(reason));
        }
        because
    }

    /// The goal before this one in turn that has taken one of some resources.
    fn rival(&mut self, position: usize, uses: u64) -> Option<Reason> {
        let (me, actions, roles) =
            (&*self.thought.me, &self.thought.program.actions, &self.thought.persona.goals);
        let is_before = |other: usize| me.goals[other].priority >= me.goals[position].priority;
        let running = me.running.iter().filter(|running| running.goal != Some(position as u32));
        let mut running = running.map(|running| {
            (running.goal.map(|goal| goal as usize), &actions[running.action as usize])
        });
        let holder = running.find(|(goal, action)| {
            action.uses & uses != 0 && (action.uninterruptible || goal.is_some_and(is_before))
        });
        let holds = |other: usize| {
            let planned = roles[other]
                .goal
                .plan
                .as_ref()
                .filter(|_| me.goals[other].plan.as_ref().is_some_and(|plan| plan.is_holding));
            let reserved =
                if self.thought.activates(other, position) { 0 } else { roles[other].goal.uses };
            (reserved | planned.map_or(0, |plan| plan.uses)) & uses
        };
        let (goal, taken, how) = match holder {
            Some((goal, action)) => (goal, action.uses & uses, format!(", for `{}`", action.name)),
            None => {
                let rivals = (0..roles.len()).filter(|&other| {
                    other != position && me.goals[other].active && is_before(other)
                });
                rivals
                    .map(|other| (Some(other), holds(other), String::new()))
                    .find(|rival| rival.1 != 0)?
            }
        };
        let taken = self.resources(taken).join(" and ");
        let Some(goal) = goal else {
            return Some(
                self.reason(format!("{taken} is held{how}, which cannot be interrupted"), None),
            );
        };
        let [theirs, own] = [goal, position]
            .map(|goal| self.show(Value::number(self.thought.me.goals[goal].priority)));
        let text = format!(
            "the goal `{}` has taken {taken}{how}: its priority is {theirs}, against {own}",
            self.goal_name(goal)
        );
        Some(self.reason(text, self.goals().nth(goal).map(|goal| goal.1)))
    }

    /// The names of those of the character's resources that are among some.
    pub(super) fn resources(&self, bits: u64) -> Vec<Name> {
        let (play, me) =
            (&self.thought.program.play, &self.thought.world.entities[self.thought.id.slot()]);
        let resources = play.personas[me.persona as usize].resources.iter();
        resources.filter(|(_, bit)| bits & bit != 0).map(|(name, _)| name.clone()).collect()
    }

    /// Why a goal is not active.
    fn inactivity(&mut self, position: usize, goal: &play::Goal) -> Reason {
        let (role, state, now) = (
            &self.thought.persona.goals[position],
            self.thought.me.goals[position].clone(),
            self.thought.world.now,
        );
        let activator =
            role.activators.iter().copied().find(|&other| self.thought.me.goals[other].active);
        activator.into_iter().for_each(|activator| _ = self.thought.attend_to(activator));
        self.thought.goal = position;
        let because = if now < state.ready {
            vec![self.reason(
                format!(
                    "it ended at {}, and its cooldown lasts until {}",
                    clock(state.since),
                    clock(state.ready)
                ),
                goal.cooldown.as_ref().map(|cooldown| cooldown.span),
            )]
        } else if activator.is_none() && !role.activators.is_empty() {
            let activators = self
                .goals()
                .enumerate()
                .filter(|(other, _)| role.activators.contains(other))
                .take(SHOWN);
            Vec::from_iter(activators.map(|(other, (checked, place))| {
                let cause = self.deeper().map(|mut deeper| deeper.inactivity(other, checked));
                self.reason(
                    format!("it starts only under the goal `{}`", self.goal_name(other)),
                    place,
                )
                .because(cause)
            }))
        } else if activator.is_some() && goal.unconditional && state.spent {
            vec![self.reason(
                "it starts once each time that it is activated, and has done so".into(),
                None,
            )]
        } else {
            goal.starts.iter().map(|start| self.unstarted(position, goal, start)).collect()
        };
        self.reason(
            format!("the goal `{}` is not active", self.goal_name(position)),
            self.goals().nth(position).map(|goal| goal.1),
        )
        .because(because)
    }

    fn unstarted(&mut self, position: usize, goal: &play::Goal, start: &play::Start) -> Reason {
        let state = self.thought.me.goals[position].clone();
        if let Some(every) = &start.every {
            let period = if state.period.is_number() { state.period } else { self.value(every) };
            let due = state.since + milliseconds(period.float());
            if due > self.thought.world.now {
                return self.reason(format!("it is next due at {}", clock(due)), every.span);
            }
        }
        let when = start.trigger.when.as_ref();
        if let Some(on) = &start.trigger.on {
            // A condition that reads the event's variables means nothing without the event.
            let is_apart =
                on.patterns().all(|pattern| !matches!(pattern.role, play::Role::Bind(_)));
            let failure = when.filter(|_| is_apart).and_then(|when| self.failure(when));
            let last = Some(state.since)
                .filter(|_| state.ended_in > 0)
                .map(|since| format!(" since it ended at {}", clock(since)));
            let text = format!(
                "it starts on {}, and nothing has set it off{}",
                self.topic(on.topic),
                last.unwrap_or_default()
            );
            return self.reason(text, None).because(failure);
        }
        let succeeds = goal
            .succeed
            .iter()
            .filter(|trigger| trigger.on.is_none())
            .filter_map(|trigger| trigger.when.as_ref());
        when.and_then(|when| self.failure(when)).unwrap_or_else(|| {
            match Vec::from_iter(succeeds).into_iter().find(|when| self.holds(when)) {
                Some(done) => self
                    .reason(
                        format!("`succeed when` {} already holds", self.quote(done.span)),
                        done.span,
                    )
                    .because(self.values(done)),
                None if when.is_some_and(|when| {
                    when.holds_any(&|form| matches!(form, Form::Chance(_) | Form::Rate(..)))
                }) =>
                {
                    self.reason(
                        "its start is left to chance, which has gone against it".into(),
                        when.map(|when| when.span),
                    )
                }
                None => self.reason(
                    "nothing stands in its way now, so it can start in the next cycle".into(),
                    None,
                ),
            }
        })
    }

    fn topic(&self, topic: play::Topic) -> String {
        let play = &self.thought.program.play;
        match topic {
            play::Topic::Did(action) => {
                format!("the action `{}`", play.actions[action as usize].verb.name)
            }
            play::Topic::Failed(action) => {
                format!("a failure of `{}`", play.actions[action as usize].verb.name)
            }
            play::Topic::Sensor(sensor) => {
                format!("the sensor `{}`", play.sensors[sensor as usize].name)
            }
            play::Topic::Happening(index) => {
                format!("the happening `{}`", play.happenings[index as usize].name)
            }
            play::Topic::Goal(goal, _) => format!("the goal `{}`", play.goals[goal as usize]),
        }
    }
}

fn flatten(expr: &Expr, operands: &mut Vec<Expr>) {
    match &expr.form {
        Form::All(parts) => parts.iter().for_each(|part| flatten(part, operands)),
        _ => operands.push(expr.clone()),
    }
}
