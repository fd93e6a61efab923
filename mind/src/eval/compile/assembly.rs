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
    Role as GoalRole, Slot,
};
use crate::state::{Model, Value};

impl Persona {
    /// Puts the rules in the order of firing, and works out which can affect which.
    fn order_rules(&mut self) {
        // Adding 0 makes -0 sort as 0.
        self.rules.sort_by(|one, other| (other.priority + 0.0).total_cmp(&(one.priority + 0.0)));
        for (position, rule) in self.rules.iter().enumerate() {
            for (input, sense) in &rule.reads {
                self.watchers.entry(input.number()).push((position, sense.clone()));
            }
        }
        for (position, rule) in self.rules.iter().enumerate().filter(|_| self.rules.len() <= BITS) {
            let watchers = rule.writes.iter().flat_map(|&(input, _)| self.watching(input));
            let affected = watchers.fold(0, |all, (watcher, _)| all | 1 << watcher);
            self.affected_rules.push(affected);
            self.factual_rules |= u64::from(rule.is_factual) << position;
        }
    }

    fn reserve(&mut self, values: usize) -> u32 {
        self.values += values;
        (self.values - values) as u32
    }

    fn take_interest(&mut self, pattern: &Arc<EventPattern>) -> &mut Interest {
        self.is_interested = true;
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
    /// `reads` is what anyone's actions read.
    pub(super) fn persona(
        &self,
        checked: &play::Persona,
        traits: &[CompiledTrait<'_>],
        mut reads: Reads,
    ) -> Persona {
        let mut persona =
            Persona { is_character: checked.is(CHARACTER), seats: 1, ..Persona::default() };
        if !checked.used {
            return persona;
        }
        let bits = checked.kinds.iter().filter_map(|&(kind, _)| 1_u64.checked_shl(kind));
        persona.kinds = bits.fold(0, |kinds, bit| kinds | bit);
        for factor in 0..FACTORS.len() {
            *persona.slots.entry(factor as Index) = Slot::Zero;
        }
        for &index in &checked.traits {
            reads |= traits[index as usize].reads;
            (traits[index as usize].install)(&mut persona);
        }
        // A test can ask about anything.
        persona.keeps_models = reads.models || !self.play.tests.is_empty();
        persona.keeps_details = reads.details || !self.play.tests.is_empty();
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
