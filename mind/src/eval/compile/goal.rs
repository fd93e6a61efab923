//! Compiles goals, and flattens their plans.

use std::sync::Arc;

use pathema_grammar::play::{Index, Step, Variable};
use pathema_grammar::{Span, play};

use super::{Limit, Reads, Trigger};
use crate::eval::{Call, Choice, Code, Compiler, Condition, Effect, EventPattern};
use crate::state::Source;

/// A goal, as every persona that has it shares it.
pub(crate) struct Goal {
    pub name: Index,
    pub source: Source,
    pub variables: Vec<Variable>,
    pub bound_at_start: usize,
    pub starts: Vec<Start>,
    /// A bit for each topic, modulo 64, on which it starts, if it starts in no other way.
    pub start_topics: Option<u64>,
    /// A test of one's own name that every start begins with.
    pub start_limit: Option<(Index, Limit)>,
    pub unconditional: bool,
    pub lasts: Condition,
    pub succeed: Vec<Trigger>,
    pub fail: Vec<Trigger>,
    pub priority: Option<Code>,
    pub has_pure_priority: bool,
    pub likelihood: Option<Code>,
    pub hope: Option<Code>,
    pub fear: Option<Code>,
    pub cooldown: Option<Code>,
    pub success: Option<Code>,
    pub failure: Option<Code>,
    pub uses: u64,
    pub links: Vec<(Link, Index)>,
    pub acts: Vec<Act>,
    pub plan: Option<Plan>,
    pub finally: Vec<Effect>,
    /// By how much another choice must be better, if it restarts.
    pub restarts: Option<Code>,
}

/// A goal in one persona, with its links resolved to positions there.
pub(crate) struct Role {
    pub goal: Arc<Goal>,
    /// Where its variables start among those that the character keeps.
    pub kept_at: usize,
    /// For each of the goal's links, the goal at the other end.
    pub linked: Vec<Option<usize>>,
    pub activators: Vec<usize>,
    /// The topics of its starting, succeeding and failing, if the persona has any interest in them.
    pub events: [Option<u32>; 3],
}

impl Role {
    /// Its links to goals that its persona has, each with the other's position.
    pub fn links(&self) -> impl Iterator<Item = (&Link, usize)> {
        let links = self.goal.links.iter().zip(&self.linked);
        links.filter_map(|((link, _), other)| Some((link, (*other)?)))
    }
}

pub(crate) struct Start {
    pub trigger: Trigger,
    /// The period, and whether it is random.
    pub every: Option<(Code, bool)>,
    pub choice: Choice,
    /// If its event is something done to oneself, the variable for whoever does it.
    pub asker: Option<usize>,
}

pub(crate) enum Link {
    Activates,
    Deactivates,
    Necessary,
    Sufficient,
    Shifts(Code),
}

/// A `do` line.
pub(crate) struct Act {
    pub uses: u64,
    pub when: Condition,
    pub choice: Choice,
    pub calls: Vec<Call>,
}

/// A behaviour tree as a list, so that a character's place in it is one number.
#[derive(Default)]
pub(crate) struct Plan {
    /// Each with where to go if it fails, unless that fails the plan.
    pub steps: Vec<(Instruction, Option<usize>)>,
    /// The resources of all its actions.
    pub uses: u64,
    /// How many `while` steps it has.
    pub loops: usize,
    /// Where those of the steps that say so are written, by position.
    places: Vec<(usize, Span)>,
}

impl Plan {
    pub fn place(&self, step: usize) -> Option<Span> {
        let found = self.places.binary_search_by_key(&step, |place| place.0);
        found.ok().map(|position| self.places[position].1)
    }
}

/// Somewhere on the first line of a step.
fn place(step: &Step) -> Option<Span> {
    use play::Effect::{Believe, Feel, Set};
    match step {
        Step::Do(calls) => calls.first().map(|call| call.span),
        Step::Find(expr, _)
        | Step::Claim(expr, _)
        | Step::Release(expr)
        | Step::Until(expr, _)
        | Step::Wait(expr)
        | Step::While(expr, _)
        | Step::Achieve(expr, _)
        | Step::Effect(Feel(_, expr, _) | Set(.., expr)) => Some(expr.span),
        Step::Await(.., span) | Step::Effect(Believe(.., span)) => Some(*span),
        _ => None,
    }
}

/// An `achieve` step.
pub(crate) struct Achieve {
    /// As it is written, for the planner to take apart.
    pub wanted: play::Expr,
    pub condition: Condition,
    pub actions: Vec<Index>,
    /// Where the first of those is named.
    pub span: Span,
}

pub(crate) enum Instruction {
    Achieve(Box<Achieve>),
    Let(usize, Code),
    Do(Vec<Call>, u64),
    Find(Condition, Choice),
    Claim(Code, Option<Code>),
    Release(Code),
    Until(Condition, Option<Code>),
    Await(Vec<EventPattern>, Option<Code>),
    Wait(Code),
    Finish(bool),
    Effect(Effect),
    /// Goes to a step unless a condition holds.
    Unless(Condition, usize),
    Jump(usize),
    /// Begins a turn of the loop with this number, unless one has begun in this cycle.
    Turn(usize),
}

/// A compiled goal, and what its persona must know of it.
pub(super) struct CompiledGoal {
    pub goal: Arc<Goal>,
    /// Its patterns, each with whether a `wait for` has it.
    pub interests: Vec<(EventPattern, bool)>,
    /// What its `do` lines and its plan read.
    pub acting: Reads,
}

/// All that can start or end a goal.
pub(super) fn triggers(goal: &play::Goal) -> impl Iterator<Item = &play::Trigger> {
    goal.starts.iter().map(|start| &start.trigger).chain(&goal.succeed).chain(&goal.fail)
}

impl Compiler<'_> {
    pub(super) fn goal(&mut self, goal: &play::Goal) -> CompiledGoal {
        let events = triggers(goal).filter_map(|trigger| trigger.on.as_ref());
        let mut interests = Vec::from_iter(events.map(|event| (self.interest(event), false)));
        let before = std::mem::take(&mut self.reads);
        let acts = Vec::from_iter(goal.acts.iter().map(|act| {
            let (calls, uses) = self.given(act.when.as_ref(), |it| it.calls(&act.calls));
            Act {
                uses,
                when: self.when(&act.when),
                choice: self.choice(&act.choice, None, act.when.as_ref()),
                calls,
            }
        }));
        let plan = goal.plan.as_ref().map(|steps| {
            let mut plan = Plan::default();
            self.flatten(steps, &mut plan, &mut interests);
            plan.steps.push((Instruction::Finish(true), None));
            plan
        });
        let acting = std::mem::replace(&mut self.reads, before);
        let source = self.source();
        let starts = Vec::from_iter(goal.starts.iter().map(|start| self.start(start)));
        let topic = |start: &Start| Some(1 << (start.trigger.on.as_ref()?.topic % 64));
        let goal = Goal {
            start_topics: starts.iter().try_fold(0, |topics, start| Some(topics | topic(start)?)),
            start_limit: match &starts[..] {
                [only] if only.every.is_none() => only.trigger.when.first_limit(),
                _ => None,
            },
            name: goal.name,
            source,
            variables: goal.variables.clone(),
            bound_at_start: goal.bound_at_start,
            starts,
            unconditional: goal.unconditional,
            lasts: self.when(&goal.lasts),
            succeed: goal.succeed.iter().map(|trigger| self.trigger(trigger)).collect(),
            fail: goal.fail.iter().map(|trigger| self.trigger(trigger)).collect(),
            priority: self.optional(&goal.priority),
            has_pure_priority: goal.priority.iter().all(|it| self.is_pure(it)),
            likelihood: self.optional(&goal.likelihood),
            hope: self.optional(&goal.hope),
            fear: self.optional(&goal.fear),
            cooldown: self.optional(&goal.cooldown),
            success: self.optional(&goal.success),
            failure: self.optional(&goal.failure),
            uses: goal.uses,
            restarts: self.optional(&goal.restarts),
            links: goal.links.iter().map(|(link, other)| (self.link(link), *other)).collect(),
            acts,
            plan,
            finally: {
                let line = self.source();
                self.effects(&goal.finally, line)
            },
        };
        CompiledGoal { goal: Arc::new(goal), interests, acting }
    }

    fn start(&mut self, start: &play::Start) -> Start {
        let every = start.every.as_ref().map(|every| (self.code(every), every.is_random()));
        let choice =
            self.choice(&start.choice, start.trigger.on.as_ref(), start.trigger.when.as_ref());
        let is_me =
            |it: &play::Pattern| it.expr().is_some_and(|it| matches!(it.form, play::Form::Me));
        let asker = start.trigger.on.as_ref().and_then(|on| match (on.topic, &on.subject.role) {
            (play::Topic::Did(_), &play::Role::Bind(it)) if on.objects.iter().any(is_me) => {
                Some(it as usize)
            }
            _ => None,
        });
        Start { trigger: self.trigger(&start.trigger), every, choice, asker }
    }

    fn link(&mut self, link: &play::Link) -> Link {
        match link {
            play::Link::Activates => Link::Activates,
            play::Link::Deactivates => Link::Deactivates,
            play::Link::Necessary => Link::Necessary,
            play::Link::Sufficient => Link::Sufficient,
            play::Link::Shifts(by) => Link::Shifts(self.code(by)),
        }
    }

    fn flatten(
        &mut self,
        steps: &[Step],
        plan: &mut Plan,
        interests: &mut Vec<(EventPattern, bool)>,
    ) {
        // Adds a step whose target is not known yet, and gives its position.
        let hold = |plan: &mut Plan| {
            plan.steps.push((Instruction::Jump(0), None));
            plan.steps.len() - 1
        };
        for step in steps {
            plan.places.extend(place(step).map(|span| (plan.steps.len(), span)));
            match step {
                Step::If(condition, then, otherwise) => {
                    let test = hold(plan);
                    self.flatten(then, plan, interests);
                    let leave = hold(plan);
                    self.flatten(otherwise, plan, interests);
                    plan.steps[test].0 = Instruction::Unless(self.condition(condition), leave + 1);
                    plan.steps[leave].0 = Instruction::Jump(plan.steps.len());
                }
                Step::While(condition, body) => {
                    plan.steps.push((Instruction::Turn(plan.loops), None));
                    plan.loops += 1;
                    let test = hold(plan);
                    self.flatten(body, plan, interests);
                    plan.steps.push((Instruction::Jump(test - 1), None));
                    plan.steps[test].0 =
                        Instruction::Unless(self.condition(condition), plan.steps.len());
                }
                Step::Try(body, otherwise) => {
                    let first = plan.steps.len();
                    self.flatten(body, plan, interests);
                    let leave = hold(plan);
                    for (_, rescue) in &mut plan.steps[first..] {
                        rescue.get_or_insert(leave + 1);
                    }
                    self.flatten(otherwise, plan, interests);
                    plan.steps[leave].0 = Instruction::Jump(plan.steps.len());
                }
                simple => {
                    let instruction = self.instruction(simple, plan, interests);
                    plan.steps.extend(instruction.map(|instruction| (instruction, None)));
                }
            }
        }
    }

    fn instruction(
        &mut self,
        step: &Step,
        plan: &mut Plan,
        interests: &mut Vec<(EventPattern, bool)>,
    ) -> Option<Instruction> {
        self.reads.seats |= matches!(step, Step::Claim(..));
        Some(match step {
            Step::Do(calls) => {
                let (calls, uses) = self.calls(calls);
                plan.uses |= uses;
                Instruction::Do(calls, uses)
            }
            Step::Find(condition, choice) => Instruction::Find(
                self.condition(condition),
                self.choice(choice, None, Some(condition)),
            ),
            Step::Claim(seat, within) => Instruction::Claim(self.code(seat), self.optional(within)),
            Step::Release(seat) => Instruction::Release(self.code(seat)),
            Step::Until(condition, within) => {
                Instruction::Until(self.condition(condition), self.optional(within))
            }
            Step::Await(events, within, _) => {
                interests.extend(events.iter().map(|event| (self.interest(event), true)));
                Instruction::Await(
                    events.iter().map(|event| self.event(event)).collect(),
                    self.optional(within),
                )
            }
            Step::Wait(time) => Instruction::Wait(self.code(time)),
            Step::Finish(succeeds) => Instruction::Finish(*succeeds),
            Step::Let(variable, value) => Instruction::Let(*variable as usize, self.code(value)),
            Step::Achieve(wanted, calls) => {
                plan.uses |= self.calls(calls).1;
                // It plans with all that it knows, and takes on trust the outcomes that it cannot see.
                self.reads.note_details();
                self.reads.questions.push(super::selection::Whom::Anyone.asked());
                let actions = Vec::from_iter(calls.iter().map(|it| it.action));
                self.imagined.extend(super::action::changed_by(self.play, &actions));
                self.imagined.insert(crate::state::Shown::HOLDER);
                let (condition, span) =
                    (self.condition(wanted), calls.first().map_or(wanted.span, |it| it.span));
                Instruction::Achieve(Box::new(Achieve {
                    wanted: wanted.clone(),
                    condition,
                    actions,
                    span,
                }))
            }
            Step::Effect(effect) => {
                let line = self.source();
                Instruction::Effect(self.effect(effect, line))
            }
            Step::If(..) | Step::While(..) | Step::Try(..) => return None,
        })
    }
}
