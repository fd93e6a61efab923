//! The tables that a character's cycle runs on, and what each trait adds to them.

use std::sync::Arc;

use pathema_grammar::play;
use pathema_grammar::play::{Emotion, Index, Trait};

use super::parts::{Attitude, Interest, Measure, Percept, Remembers};
use super::pattern::Pattern;
use super::selection::{Selection, Whom};
use super::speech::{Lines, Offer};
use super::table::Table;
use super::watchers::Watchers;
use super::{Limit, Opinion, Reads, goal};
use crate::eval::{
    Attribute, Code, Compiler, Cue, Effect, Reaction, Role as GoalRole, Rule, Slot, own_names,
};

/// All that entities of one persona share.
#[derive(Default)]
pub(crate) struct Persona {
    pub is_character: bool,
    /// A bit for each of the first 64 kinds that it is of.
    pub kinds: u64,
    pub seats: u32,

    /// What each of its own names is.
    pub slots: Table<Slot>,
    pub opinions: Table<Option<Opinion>>,
    /// How many values each entity keeps.
    pub values: usize,
    /// Its attributes, needs and factors in written order, and then its opinions.
    pub attributes: Vec<Arc<Attribute>>,
    pub opinion_terms: Vec<Arc<Attribute>>,
    /// The name and the place of each visible attribute, in order of name.
    pub visible: Vec<(Index, u32)>,
    /// The features that take no argument.
    pub features: Vec<Index>,
    pub knows: Vec<Arc<Pattern>>,
    pub believes: Vec<Arc<Effect>>,

    /// Whom it senses, and within how many areas if not everywhere.
    pub senses: Vec<(Arc<Pattern>, Option<u32>)>,
    /// The angle and the range of its cone of vision.
    pub sight: Option<Arc<[Code; 2]>>,
    pub memory: Option<(usize, Arc<Option<Code>>)>,
    pub percepts: Vec<Arc<Percept>>,
    /// By topic.
    pub interests: Table<Interest>,
    /// Whether it has any. If not, it need not look through a crowd's events.
    pub is_interested: bool,
    pub has_subtle_interests: bool,
    /// What each of its patterns' events can be looked up by, with its topic.
    pub cues: Vec<(u32, Cue)>,
    /// Whom it keeps a model of, or has an attitude toward, just for having seen them.
    pub noticed: Selection,
    /// Those of them whom it must notice one by one in a crowd, if a `Company` can stand for the rest.
    pub noticed_in_crowd: Option<Selection>,
    /// Whether anything could tell if it did not. Models cost the square of the crowd.
    pub keeps_models: bool,
    /// Likewise, for the models' details.
    pub keeps_details: bool,

    pub temperament: Option<Arc<[Option<Code>; 3]>>,
    pub thresholds: [Measure; Emotion::COUNT],
    /// Each threshold as a number and a multiple of the usual one. The number is not-a-number if
    /// that cannot be done.
    pub plain_thresholds: [(f64, f64); Emotion::COUNT],
    pub half_lives: [Measure; Emotion::COUNT],
    /// The measures that are drawn once for each entity, and where they are kept.
    pub drawn: Vec<(usize, Arc<Code>)>,
    pub attitudes: Vec<Arc<Attitude>>,
    pub attitude_variables: Vec<play::Variable>,
    /// The appeal of each, and then of none. It is empty unless those are fixed, the attitudes read
    /// nothing but facts, and there are models in which to remember the one that holds.
    pub appeals: Vec<f64>,
    /// Whether every fact that an attitude reads names the one whom it is about.
    pub attitudes_are_personal: bool,
    pub reactions: u32,
    pub trusts: Vec<Arc<Attitude>>,
    /// The share by which each emotion builds.
    pub builds: [f64; Emotion::COUNT],
    /// Whether any does, or it remembers events.
    pub is_stirred: bool,
    /// The source of the emotions that episodes bring back, if any do.
    pub reminder: Option<crate::state::Source>,
    /// Whether it may have episodes, or hearsay that fades.
    pub forgets: bool,
    /// The attributes that it reads after `thinks`, each with whose if that is one entity's.
    pub witnessed: Vec<(Index, Option<crate::state::Id>)>,
    /// The positions of the goals that restart.
    pub restarting: Vec<usize>,
    /// Whether any plan of its has a `wait for`.
    pub awaits: bool,
    /// Whether its goals need to settle again after the rules have run.
    pub may_unsettle: bool,

    /// Highest priority first, and then in written order.
    pub rules: Vec<Arc<Rule>>,
    /// Of the first 64 rules, those that read only facts, and for each, those that it can affect.
    pub factual_rules: u64,
    pub affected_rules: Vec<u64>,
    /// Whether they are too many, or join too much, to be matched afresh and as written.
    pub has_large_rules: bool,
    pub watchers: Watchers,
    /// Those that read more than facts.
    pub polled_rules: Vec<usize>,
    /// Where each one's readings start among all of them, and last how many there are.
    pub readings_at: Vec<usize>,
    /// Each comparison of a need with a number, and where the need is kept.
    pub need_limits: Vec<(u32, Limit)>,
    pub has_pure_priorities: bool,
    /// In written order.
    pub goals: Vec<GoalRole>,
    /// Their positions, each after those that activate it.
    pub activators_first: Vec<usize>,
    pub(super) goal_positions: Table<Option<usize>>,
    /// How many variables its goals keep.
    pub kept: usize,
    /// The positions of those that answer each who asks, in turn.
    pub answering: Vec<usize>,
    /// By action.
    pub lines: Table<Lines>,
    pub has_lines: bool,
    pub offers: Vec<Arc<Offer>>,
    /// The conversations that it starts on a condition, in written order.
    pub polled_openings: Vec<Index>,
    /// Whether it has offers, or can start a conversation.
    pub converses: bool,
    /// The first phase in which it reads or claims seats, from which on it must wait its turn.
    pub takes_turns_to_think: bool,
    pub takes_turns_to_act: bool,
}

/// Adds a compiled trait to a persona.
type Install<'p> = Box<dyn Fn(&mut Persona) + 'p>;

/// A compiled trait, and what it reads before the character acts.
pub(super) struct CompiledTrait<'p> {
    pub install: Install<'p>,
    pub reads: Reads,
}

/// Gives every persona that has a trait the same copy of its code.
fn shared<'p, T: 'p>(part: T, install: impl Fn(&mut Persona, Arc<T>) + 'p) -> Install<'p> {
    let part = Arc::new(part);
    Box::new(move |persona| install(persona, Arc::clone(&part)))
}

impl<'p> Compiler<'p> {
    pub(super) fn a_trait(&mut self, checked: &'p Trait) -> CompiledTrait<'p> {
        let install: Install<'p> = match checked {
            Trait::Says(says) => shared(self.line(says), |it, line| {
                it.has_lines = true;
                it.lines.entry(line.call.topic).all.push(line);
            }),
            Trait::Offers(offers) => shared(self.offer(offers), |it, offer| {
                it.converses = true;
                it.offers.push(offer);
            }),
            Trait::Settled
            | Trait::Called(_)
            | Trait::Reaction(play::Trigger { on: None, .. }, _) => Box::new(|_| {}),
            Trait::Seats(seats) => Box::new(|it| it.seats = *seats),
            Trait::Sight(cone) => {
                shared(cone.each_ref().map(|part| self.code(part)), |it, cone| {
                    it.sight = Some(cone)
                })
            }
            Trait::Attribute(checked) => {
                let play = self.play;
                shared(self.attribute(checked), |it, code| it.add_attribute(play, checked, code))
            }
            Trait::Senses(whom, reach) => {
                self.sensed.push(Whom::matching(whom).asked());
                self.note_sought_afar(whom);
                shared(self.pattern(whom), |it, whom| it.senses.push((whom, *reach)))
            }
            Trait::Memory(count, time) => {
                shared(self.optional(time), |it, time| it.memory = Some((*count, time)))
            }
            Trait::Knows(whom) => {
                self.note_sought_afar(whom);
                shared(self.pattern(whom), |it, whom| it.knows.push(whom))
            }
            Trait::Believes(fact) => {
                shared(self.effect(fact, 0), |it, fact| it.believes.push(fact))
            }
            Trait::Ignores(trigger) => shared(self.trigger(trigger), Persona::ignore),
            Trait::Perceives(whom, when, attributes) => {
                self.reads.note_details();
                self.reads.questions.push(Whom::matching(whom).asked());
                self.imagined.extend(attributes.iter().map(|it| it.0));
                let attributes = attributes.iter().map(|(name, value)| (*name, self.code(value)));
                let attributes = attributes.collect();
                let percept =
                    Percept { attributes, whom: self.pattern(whom), when: self.when(when) };
                shared(percept, |it, percept| it.percepts.push(percept))
            }
            Trait::Personality(factors) => {
                let factors = Vec::from_iter(factors.iter().map(|(name, value)| {
                    let (start, needs) = (Some(self.code(value)), own_names([value]));
                    Arc::new(Attribute { name: *name, start, needs, ..Attribute::default() })
                }));
                Box::new(move |it| it.add_factors(&factors))
            }
            Trait::Temperament(rest, fades) => {
                let [valence, activity] = rest.each_ref().map(|part| Some(self.code(part)));
                shared([valence, activity, self.optional(fades)], |it, all| {
                    it.temperament = Some(all)
                })
            }
            Trait::Trusts(whom, trust, when) => {
                let (whom, appeal, when) = (self.pattern(whom), self.code(trust), self.when(when));
                shared(Attitude { whom, appeal, when }, |it, line| it.trusts.push(line))
            }
            Trait::Remembers(line) => {
                let (source, relation) = (self.source(), line.relation);
                let (lasts, reminds) = (self.optional(&line.lasts), self.optional(&line.reminds));
                let pattern = line.trigger.on.as_ref().map(|event| Arc::new(self.interest(event)));
                let line =
                    Remembers { trigger: self.trigger(&line.trigger), relation, lasts, reminds };
                shared(line, move |it, line| {
                    (it.is_stirred, it.forgets) = (true, true);
                    it.reminder = it.reminder.or(line.reminds.as_ref().map(|_| source));
                    pattern
                        .iter()
                        .for_each(|pattern| it.take_interest(pattern).remembers.push(line.clone()));
                })
            }
            Trait::Emotions(emotions, threshold, fades, builds) => {
                let stated = [threshold, fades].map(|expr| {
                    expr.as_ref().map(|expr| (Arc::new(self.code(expr)), expr.is_random()))
                });
                Box::new(move |it| {
                    it.add_measures(*emotions, &stated);
                    it.is_stirred |= builds.is_some();
                    let shares =
                        it.builds.iter_mut().enumerate().filter(|it| emotions >> it.0 & 1 == 1);
                    shares.for_each(|(_, share)| *share = builds.unwrap_or(*share));
                })
            }
            Trait::Attitude(whom, appeal, when) => {
                self.reads.attitudes.push(Whom::matching(whom).asked());
                let mut variables = super::pattern::bound_by(None, when.as_ref());
                let (whom, appeal, when) = (self.pattern(whom), self.code(appeal), self.when(when));
                variables.extend(whom.variable().map(|variable| variable as play::Variable));
                shared(Attitude { whom, appeal, when }, move |it, attitude| {
                    it.attitudes.push(attitude);
                    it.attitude_variables.extend(&variables);
                })
            }
            Trait::Reaction(trigger @ play::Trigger { on: Some(event), when }, effects) => {
                let (source, trigger) = (self.source(), self.trigger(trigger));
                let named = std::iter::once(&event.subject).chain(&event.objects);
                self.scope.named = named.filter_map(super::joins::plain_variable).collect();
                let effects = self.given(when.as_ref(), |it| it.effects(effects, source));
                self.scope.named.clear();
                let reaction = Reaction { trigger, effects, source };
                let pattern = Arc::new(self.interest(event));
                shared(reaction, move |it, reaction| it.add_reaction(&pattern, reaction))
            }
            Trait::Feature(name, parameter, value) => {
                shared(self.feature(*parameter, value), |it, feature| {
                    it.features.extend(parameter.is_none().then_some(*name));
                    *it.slots.entry(*name) = Slot::Feature(feature);
                })
            }
            Trait::Rule(rule) => {
                let both = [&**rule].into_iter().chain(rule.withdrawal.as_deref());
                let rules = Vec::from_iter(both.map(|rule| Arc::new(self.rule(rule))));
                Box::new(move |it| it.rules.extend(rules.iter().cloned()))
            }
            Trait::Goal(checked) => {
                let goal::CompiledGoal { goal, interests, acting } = self.goal(checked);
                let claims = acting.seats;
                self.reads.add(&Reads { seats: false, ..acting });
                let patterns =
                    interests.into_iter().map(|(it, is_awaited)| (Arc::new(it), is_awaited));
                let patterns = Vec::from_iter(patterns);
                Box::new(move |it| {
                    it.takes_turns_to_act |= claims;
                    it.add_goal(&goal, &patterns);
                })
            }
        };
        CompiledTrait { install, reads: std::mem::take(&mut self.reads) }
    }

    fn note_sought_afar(&mut self, whom: &play::Pattern) {
        if let play::Class::Kind(kind) = whom.class {
            self.global_groups.push(crate::state::Group::Kind(kind));
        }
    }
}

impl Persona {
    /// The position of the goal of a name.
    #[inline]
    pub fn goal(&self, name: Index) -> Option<usize> {
        *self.goal_positions.get(name)
    }
}
