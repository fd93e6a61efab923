//! Gathers a persona's traits into its tables.

use std::sync::Arc;

use pathema_grammar::play;
use pathema_grammar::play::{CHARACTER, Class, Drift, Emotions, FACTORS, Form, Index, Sort, Trait};

use super::goal::Goal;
use super::parts::{Interest, Measure};
use super::persona::CompiledTrait;
use super::{GOAL_EVENTS, Opinion, Reads, Trigger};
use crate::eval::{
    Attribute, BITS, Code, Compiler, EventPattern, HALF_LIFE, HIGH, Link, Persona, RATE,
    Role as GoalRole, Rule, Slot,
};
use crate::state::{Dependency, Model, Value};

/// With more searches in a rule than this, a poor order of them is costly even on a few facts.
const FEW_JOINS: usize = 3;

impl Persona {
    /// Puts the rules in the order of firing, and works out which can affect which.
    fn order_rules(&mut self) {
        // Adding 0 makes -0 sort as 0.
        self.rules.sort_by(|one, other| (other.priority + 0.0).total_cmp(&(one.priority + 0.0)));
        self.has_large_rules =
            self.rules.len() > BITS || self.rules.iter().any(|rule| rule.joins.ranks > FEW_JOINS);
        self.readings_at.push(0);
        for (position, rule) in self.rules.iter().enumerate() {
            self.watchers.add(position, rule);
            self.polled_rules.extend((!rule.is_factual).then_some(position));
            self.readings_at.push(self.readings_at[position] + rule.readings.len());
        }
        for (position, rule) in self.rules.iter().enumerate().filter(|_| !self.has_large_rules) {
            let affects = |other: &Rule| {
                let mut inputs = other.reads.iter().map(|read| read.input);
                inputs.any(|input| input == Dependency::Anything || rule.writes.contains(&input))
            };
            let affected =
                self.rules.iter().rev().fold(0, |all, it| all << 1 | u64::from(affects(it)));
            self.affected_rules.push(affected);
            self.factual_rules |= u64::from(rule.is_factual) << position;
        }
    }

    fn reserve(&mut self, values: usize) -> u32 {
        self.values += values;
        (self.values - values) as u32
    }

    pub(super) fn take_interest(&mut self, pattern: &Arc<EventPattern>) -> &mut Interest {
        self.is_interested = true;
        self.cues.push((pattern.topic, pattern.cue()));
        let interest = self.interests.entry(pattern.topic);
        match pattern.simple.filter(|simple| !(simple.at_self && simple.by_self)) {
            Some(simple) => {
                interest.kinds[usize::from(simple.at_self) + 2 * usize::from(simple.by_self)] |=
                    simple.kinds
            }
            None => {
                interest.kinds[0] = u64::MAX;
                interest.is_subtle = true;
                self.has_subtle_interests = true;
            }
        }
        interest.patterns.push(Arc::clone(pattern));
        interest
    }

    pub(super) fn add_reaction(
        &mut self,
        pattern: &Arc<EventPattern>,
        reaction: Arc<super::Reaction>,
    ) {
        let number = self.reactions;
        self.reactions += 1;
        self.take_interest(pattern).reactions.push((number, reaction));
    }

    /// Lets it start a conversation on some events, and on a condition if it `is_polled`.
    pub(super) fn add_opening(
        &mut self,
        conversation: Index,
        patterns: &[Arc<EventPattern>],
        is_polled: bool,
    ) {
        self.converses = true;
        self.polled_openings.extend(is_polled.then_some(conversation));
        for pattern in patterns {
            let openings = &mut self.take_interest(pattern).openings;
            if let Err(place) = openings.binary_search(&conversation) {
                openings.insert(place, conversation);
            }
        }
    }

    /// Gives some emotions a threshold and a half-life, where those are stated.
    pub(super) fn add_measures(
        &mut self,
        emotions: Emotions,
        stated: &[Option<(Arc<Code>, bool)>; 2],
    ) {
        let [threshold, half_life] =
            stated.each_ref().map(|code| Some(self.measure(code.as_ref()?)));
        state_for(emotions, threshold, &mut self.thresholds);
        state_for(emotions, half_life, &mut self.half_lives);
    }

    pub(super) fn ignore(&mut self, trigger: Arc<Trigger>) {
        let Some(on) = &trigger.on else { return };
        let interest = self.interests.entry(on.topic);
        interest.ignores.push(trigger);
        interest.is_subtle = true;
        self.has_subtle_interests = true;
    }

    pub fn add_factors(&mut self, factors: &[Arc<Attribute>]) {
        for factor in factors {
            let at = self.reserve(1);
            *self.slots.entry(factor.name) =
                Slot::Has { at, ranged: false, visible: false, class: Class::Number, among: None };
            self.attributes.push(Arc::clone(factor));
        }
    }

    /// Its links are resolved later, once all the goals have their positions.
    pub fn add_goal(&mut self, goal: &Arc<Goal>, patterns: &[(Arc<EventPattern>, bool)]) {
        for (pattern, is_awaited) in patterns {
            self.take_interest(pattern).is_awaited |= is_awaited;
            self.awaits |= is_awaited;
        }
        *self.goal_positions.entry(goal.name) = Some(self.goals.len());
        self.restarting.extend(goal.restarts.as_ref().map(|_| self.goals.len()));
        self.goals.push(GoalRole {
            goal: Arc::clone(goal),
            kept_at: self.kept,
            linked: Vec::new(),
            activators: Vec::new(),
            events: [None; 3],
        });
        self.kept += goal.variables.len();
    }

    fn measure(&mut self, (code, is_random): &(Arc<Code>, bool)) -> Measure {
        match **code {
            Code::Fixed(value) if value.is_number() => Measure::Fixed(value.float()),
            _ if *is_random => {
                let at = self.reserve(1) as usize;
                self.drawn.push((at, Arc::clone(code)));
                Measure::Drawn(at)
            }
            _ => Measure::Live(Arc::clone(code)),
        }
    }

    pub(super) fn add_attribute(
        &mut self,
        play: &play::Play,
        checked: &play::Attribute,
        attribute: Arc<Attribute>,
    ) {
        let slot = match &checked.sort {
            Sort::Has { private, class, among } => {
                let ranged = checked.range.is_some();
                let at = self.reserve(if ranged { HIGH + 1 } else { 1 });
                if !private {
                    self.visible.push((checked.name, at));
                }
                let among = (!among.is_empty())
                    .then(|| among.iter().map(|&symbol| Value::text(symbol)).collect());
                let class = if ranged { Class::Number } else { *class };
                Slot::Has { at, ranged, visible: !private, class, among }
            }
            Sort::Need(drift) => {
                let curve = if let Drift::Follows(curve) = drift {
                    Some(play.curves[*curve as usize][..].into())
                } else {
                    None
                };
                Slot::Need { at: self.reserve(RATE + 1), curve }
            }
            Sort::Opinion(about, half_life) => {
                let at = self.reserve(HALF_LIFE + 1);
                *self.opinions.entry(checked.name) =
                    Some(Opinion { about: *about, at, fades: half_life.is_some() });
                return self.opinion_terms.push(attribute);
            }
        };
        *self.slots.entry(checked.name) = slot;
        self.attributes.push(attribute);
    }
}

impl Compiler<'_> {
    /// `reads` is what is read beside its own traits. `all` has the kinds that an entity can have.
    pub(super) fn persona<'t>(
        &self,
        checked: &play::Persona,
        traits: impl Iterator<Item = &'t CompiledTrait<'t>>,
        mut reads: Reads,
        all: &[u64],
    ) -> Persona {
        let mut persona =
            Persona { is_character: checked.is(CHARACTER), seats: 1, ..Persona::default() };
        if !checked.used {
            return persona;
        }
        persona.kinds = kind_bits(checked);
        for factor in 0..FACTORS.len() {
            *persona.slots.entry(factor as Index) = Slot::Zero;
        }
        for line in traits {
            reads.add(&line.reads);
            (line.install)(&mut persona);
        }
        persona.polled_openings.sort_unstable();
        persona.forgets |= (0..self.play.facts.len() as Index)
            .any(|it| self.play.weighing(it).is_some_and(|it| it.fades.is_some()));
        persona.witnessed =
            Vec::from_iter(std::collections::BTreeSet::from_iter(reads.witnessed.drain(..)));
        (persona.keeps_models, persona.keeps_details) = (reads.models, reads.details);
        let questions =
            reads.questions.iter().filter(|it| !it.is_of_memory || persona.memory.is_some());
        persona.noticed = self.scope.select(self.play, questions.chain(&reads.attitudes).copied());
        persona.noticed.widen(all);
        let is_of_many = persona.noticed.is_everyone || !persona.noticed.groups.is_empty();
        let is_plain = persona.memory.is_none() && persona.percepts.is_empty();
        if is_of_many
            && is_plain
            && reads.details
            && reads.questions.iter().any(|it| it.is_of_looks)
        {
            let others = reads.questions.iter().filter(|it| !it.is_of_memory && !it.is_of_looks);
            let others = self.scope.select(self.play, others.chain(&reads.attitudes).copied());
            persona.noticed_in_crowd = Some(others).filter(|it| !it.is_everyone);
        }
        persona.cues.sort_unstable();
        persona.cues.dedup();
        persona.has_pure_priorities = persona.goals.iter().all(|it| it.goal.has_pure_priority);
        for &(name, limit) in &reads.limits {
            if let Slot::Need { at, curve: None } = persona.slots.get(name) {
                persona.need_limits.push((*at, limit));
            }
        }
        persona.plain_thresholds = persona.thresholds.each_ref().map(|threshold| match threshold {
            Measure::Usual => (0.0, 1.0),
            Measure::Fixed(number) => (*number, 0.0),
            _ => (f64::NAN, 0.0),
        });
        persona.may_unsettle = self.may_unsettle(&checked.traits);
        if persona.keeps_models && persona.attitudes.len() < Model::UNAPPRAISED.into() {
            persona.appeals = self.fixed_appeals(&checked.traits).unwrap_or_default();
            let mut lines = checked.traits.iter().map(|&index| &self.play.traits[index as usize]);
            persona.attitudes_are_personal = !lines.any(is_impersonal);
        }
        persona.takes_turns_to_think = reads.seats;
        persona.takes_turns_to_act |= reads.seats;
        persona.visible.sort_unstable();
        persona.order_rules();
        // With room for every action, looking one up never takes the other branch.
        persona.interests.widen(self.play.actions.len());
        self.link_goals(&mut persona);
        persona
    }

    fn fixed_appeals(&self, traits: &[Index]) -> Option<Vec<f64>> {
        let appeals = traits.iter().filter_map(|&index| {
            let Trait::Attitude(whom, appeal, when) = &self.play.traits[index as usize] else {
                return None;
            };
            let mut exprs = when.iter().chain(whom.expr());
            Some(appeal.number().filter(|_| exprs.all(super::rule::is_factual)))
        });
        appeals.chain([Some(0.0)]).collect()
    }

    fn link_goals(&self, persona: &mut Persona) {
        for position in 0..persona.goals.len() {
            let goal = Arc::clone(&persona.goals[position].goal);
            let linked = Vec::from_iter(goal.links.iter().map(|&(_, name)| persona.goal(name)));
            persona.goals[position].linked = linked;
            for other in activated(&persona.goals[position]) {
                persona.goals[other].activators.push(position);
            }
            persona.goals[position].events = GOAL_EVENTS.map(|change| {
                let topic = super::topic(self.play, play::Topic::Goal(goal.name, change));
                (!persona.interests.get(topic).patterns.is_empty()).then_some(topic)
            });
        }
        let answers = |role: &GoalRole| {
            let is_reply = role.goal.plan.is_some()
                && role.goal.cooldown.is_none()
                && role.goal.restarts.is_none();
            is_reply
                && role.activators.is_empty()
                && role.goal.starts.iter().any(|it| it.asker.is_some())
        };
        persona.answering =
            (0..persona.goals.len()).filter(|&it| answers(&persona.goals[it])).collect();
        // In written order, but a goal waits for its activators. The checker has refused cycles.
        let mut waiting = Vec::from_iter(persona.goals.iter().map(|goal| goal.activators.len()));
        let mut ready = std::collections::BTreeSet::from_iter(
            (0..waiting.len()).filter(|&goal| waiting[goal] == 0),
        );
        while let Some(position) = ready.pop_first() {
            persona.activators_first.push(position);
            for other in activated(&persona.goals[position]) {
                waiting[other] -= 1;
                if waiting[other] == 0 {
                    ready.insert(other);
                }
            }
        }
    }
}

/// A bit for each of the first 64 kinds that a persona is of.
pub(super) fn kind_bits(persona: &play::Persona) -> u64 {
    persona.kinds.iter().filter_map(|kind| 1_u64.checked_shl(kind.0)).fold(0, |all, bit| all | bit)
}

/// Gives some emotions a threshold or a half-life, if one is stated.
fn state_for(emotions: Emotions, stated: Option<Measure>, measures: &mut [Measure]) {
    let Some(stated) = stated else { return };
    for (emotion, measure) in measures.iter_mut().enumerate() {
        if emotions >> emotion & 1 == 1 {
            *measure = stated.clone();
        }
    }
}

/// The positions of the goals that one activates.
fn activated(role: &GoalRole) -> Vec<usize> {
    role.links().filter(|link| matches!(link.0, Link::Activates)).map(|link| link.1).collect()
}

/// Whether a trait is an attitude that reads a fact which need not name the one whom it is about.
fn is_impersonal(line: &Trait) -> bool {
    let Trait::Attitude(whom, _, Some(when)) = line else { return false };
    let names_whom =
        |pattern: &play::Pattern| match (&whom.role, pattern.expr().map(|expr| &expr.form)) {
            (play::Role::Bind(bound), Some(Form::Variable(read))) => bound == read,
            _ => false,
        };
    when.holds_any(
        &|form| matches!(form, Form::Believes(_, patterns) if !patterns.iter().any(names_whom)),
    )
}
