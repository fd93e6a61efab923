//! One character's turn at thinking: all that an expression can reach.

use std::cell::Cell;

use pathema_grammar::directive::write_datum;
use pathema_grammar::play::{Class, Index};
use pathema_grammar::{Span, limits};
use pathema_protocol::{Datum, Dice, Happened, Name, Time};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::compile::Feature;
use super::fading::Shares;
use super::{
    CompiledPlay, KeptEvent, Observed, Observer, Output, Persona, Problem, Role as GoalRole, Share,
};
use crate::state::{Character, Dependency, EmotionIndex, Hints, Id, Value, World};

/// One character, and the world as it stands.
pub(crate) struct Context<'a> {
    pub compiled: &'a CompiledPlay,
    pub world: &'a World,
    pub persona: &'a Persona,
    pub id: Id,
    pub me: &'a mut Character,
    pub scratch: &'a mut Scratch,
    /// Everyone else's private state, where the truth is read and set: in actions, and at birth.
    pub truth: Option<Others<'a>>,
    /// Whether this is a part of the character's own cycle.
    pub in_cycle: bool,
    /// Whether it has taken in all that it sees, and the world has stood still since.
    pub has_perceived: bool,
    /// The goal whose clauses are being evaluated.
    pub goal: usize,
    /// How many more candidates its conditions may try. Searches find nothing once it runs out.
    pub budget: i64,
    /// Whether it has been given the full limits, once it has asked for them.
    pub trust: Option<bool>,
    /// Whether a rule's effects are being carried out, in a cycle that matches only what has changed.
    pub is_firing: bool,
    /// Whether `scratch.stirred` is being kept, for an event that may be remembered or may provoke.
    pub is_stirred: bool,
    /// Whether an error has stopped the rules, after the present firing.
    pub is_abandoned: bool,
    /// Whether it has formed an opinion that `memory` cannot drop.
    pub has_tied: bool,
    /// From when a cycle might come out otherwise than this has so far.
    pub steady_until: Cell<Time>,
    /// Whether the scratch's `seen`, its `totals` and its `emotion_index` are this character's.
    pub has_seen: bool,
    pub has_totals: bool,
    pub has_emotion_index: bool,
    /// Whether a removal, or a step of a plan, may have upset the goals since they settled.
    pub is_unsettled: bool,
    /// What notes the causes of all that it does, if anything does.
    pub observer: Option<&'a dyn Observer>,
    /// How many calls of `guarded` are under way.
    pub depth: u32,
}

/// One cycle's draws of `chance ... per`, by place and binding.
pub(crate) type Draws = FxHashMap<(Span, SmallVec<[Value; 2]>), f64>;

/// Working space for one thread. Nothing in it outlasts a cycle, so none of it is saved.
#[derive(Default)]
pub(crate) struct Scratch {
    pub variables: Vec<Value>,
    /// The place of each candidate that has led to a rule's present binding.
    pub ranks: Vec<Value>,
    /// Whom the character sees, in cast order. In a crowd it sees its area's occupants besides.
    pub seen: Vec<Id>,
    pub is_in_crowd: bool,
    /// A variable for which only one of the crowd is to be tried, and the position of that.
    pub drawn: Option<(usize, usize)>,
    /// The kinds of all those in the list together.
    pub seen_kinds: u64,
    /// Those of the seen that it has a picture of, or may have feelings about.
    pub noticed: Vec<Id>,
    /// Those whose deeds it perceives from afar.
    pub sensed: Vec<Id>,
    /// The numbers of the events that reach it from outside its area.
    pub afar: Vec<u64>,
    /// The events that it keeps.
    pub kept: Vec<KeptEvent>,
    /// A bit for each of their topics, modulo 64.
    pub topics: u64,
    /// The intensity of each emotion.
    pub totals: [f64; 32],
    pub emotion_index: EmotionIndex,
    pub stirred: super::Stirred,
    pub shares: Shares,
    pub hints: Hints,
    pub draws: Draws,
    /// Where several threads think, the share of the cycle that it is for.
    pub share: Option<Share>,
    /// The subject and the objects of the event being appraised.
    pub causes: Vec<Value>,
    /// The objects of the calls being considered.
    pub objects: Vec<Value>,
    pub out: Output,
}

/// The characters on either side of the one that is thinking.
pub(crate) struct Others<'a> {
    before: &'a mut [Character],
    after: &'a mut [Character],
}

impl<'a> Others<'a> {
    /// Parts one character from the rest.
    pub fn around(all: &'a mut [Character], id: Id) -> (&'a mut Character, Self) {
        let (before, rest) = all.split_at_mut(id.slot());
        let (me, after) = rest.split_at_mut(1);
        (&mut me[0], Self { before, after })
    }

    pub fn get(&self, id: Id) -> &Character {
        self.before.get(id.slot()).unwrap_or_else(|| &self.after[id.slot() - self.before.len() - 1])
    }

    pub fn get_mut(&mut self, id: Id) -> &mut Character {
        match id.slot().checked_sub(self.before.len() + 1) {
            Some(slot) => &mut self.after[slot],
            None => &mut self.before[id.slot()],
        }
    }
}

impl Scratch {
    pub fn new(compiled: &CompiledPlay, tracing: bool) -> Self {
        let count = compiled.play.variables;
        let out = Output { tracing, ..Output::default() };
        Self { variables: vec![Value::NONE; count], out, ..Self::default() }
    }
}

impl<'a> Context<'a> {
    /// `id` is that of an entity in the world, or else the default, for an expression that needs none.
    #[inline]
    pub fn new(
        compiled: &'a CompiledPlay,
        world: &'a World,
        id: Id,
        me: &'a mut Character,
        scratch: &'a mut Scratch,
    ) -> Self {
        if !scratch.draws.is_empty() {
            scratch.draws.clear();
        }
        let persona =
            compiled.persona(world.entities.get(id.slot()).map_or(0, |entity| entity.persona));
        Self {
            compiled,
            world,
            persona,
            id,
            me,
            scratch,
            truth: None,
            in_cycle: false,
            has_perceived: false,
            goal: 0,
            budget: limits::MATCHES_AFTER_A_RUNAWAY,
            trust: None,
            is_firing: false,
            is_stirred: false,
            is_abandoned: false,
            has_tied: false,
            steady_until: Cell::new(Time::MAX),
            has_seen: false,
            has_totals: false,
            has_emotion_index: false,
            is_unsettled: false,
            observer: None,
            depth: 0,
        }
    }

    /// Has an observer told of what it does, if that attends to this character.
    #[inline]
    pub fn observed_by(mut self, observer: Option<&'a dyn Observer>) -> Self {
        let me = || self.world.entity(self.id);
        self.observer = observer.filter(|it| me().is_some_and(|me| it.attends(&me.name)));
        self
    }

    /// Tells the observer of something, if there is one.
    #[inline(always)]
    pub fn observe<'e>(&mut self, what: impl FnOnce(&Self) -> Observed<'e>) {
        if let Some(observer) = self.observer {
            let what = what(self);
            observer.note(self, what);
        }
    }

    pub fn name(&self) -> &'a Name {
        &self.world.entities[self.id.slot()].name
    }

    /// Names a conversation as some characters play it, or with none, as anyone does.
    pub fn conversation_key(&self, conversation: Index, cast: &[Id]) -> u64 {
        let names = cast.iter().filter_map(|&id| Some(&self.world.entity(id)?.name));
        let names = names.chain([&self.compiled.play.conversations[conversation as usize].name]);
        pathema_protocol::fingerprint(names.flat_map(|it| it.bytes().chain([0])))
    }

    /// The area that it is in.
    #[inline]
    pub fn area(&self) -> Index {
        self.world.entities[self.id.slot()].area
    }

    #[inline]
    pub fn is_of(&self, value: Value, class: Class) -> bool {
        self.compiled.is_of(self.world, value, class)
    }

    /// A number from 0 up to 1, from the character's own stream.
    pub fn draw(&mut self) -> f64 {
        self.unsteady();
        let (world, id) = (self.world, self.id);
        let new = || Box::new(Dice::new(world.seed, "mind", &world.entities[id.slot()].name));
        self.me.dice.get_or_insert_with(new).unit()
    }

    #[inline(never)]
    pub fn feature(&mut self, feature: &Feature, argument: Value) -> Value {
        if let Some(parameter) = feature.parameter {
            self.scratch.variables[parameter] = argument;
        }
        if feature.is_leaf {
            feature.value.get(self)
        } else {
            self.guarded(|cx| feature.value.get(cx)).unwrap_or_default()
        }
    }

    /// Notes a change that the rules do not follow from one cycle to the next, if one of them is making it.
    #[inline(always)]
    pub fn notice(&mut self, input: Dependency, values: &[Value]) {
        if self.is_firing {
            self.me.facts.note(input, values);
        }
    }

    /// Runs something with room for the deepest expression that the checker allows.
    pub fn with_stack<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        super::stack::to_think(|| run(self))
    }

    /// Works something out for an onlooker. That must not change the story, so it draws from a copy
    /// of the dice.
    pub fn aside<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let dice = self.me.dice.clone();
        let result = self.with_stack(run);
        self.me.dice = dice;
        result
    }

    /// Adds a line to the trace, if there is one.
    #[inline(always)]
    pub fn trace(&mut self, line: impl FnOnce(&Self, Name) -> Happened) {
        if self.scratch.out.tracing {
            self.add_line(line);
        }
    }

    #[cold]
    fn add_line(&mut self, line: impl FnOnce(&Self, Name) -> Happened) {
        let line = line(self, self.name().clone());
        self.scratch.out.lines.push((self.id, line));
    }

    pub fn report(&mut self, span: Span, is_error: bool, message: String) {
        self.scratch.out.report(self.id, Problem { span: Some(span), is_error, message });
    }

    /// Reports an error, and stops the reasoning that is under way.
    pub fn give_up(&mut self, span: Span, message: String) {
        self.report(span, true, message);
        self.is_abandoned = true;
    }

    /// Writes a value as a string inserts it.
    pub fn write(&self, text: &mut String, value: Value) {
        match self.world.datum(value) {
            Datum::Entity { name } => text.push_str(&name),
            Datum::Text(content) => text.push_str(&content),
            other => write_datum(text, &other),
        }
    }

    /// Makes a goal the one whose variables and `elapsed` expressions read.
    #[inline]
    pub fn attend_to(&mut self, position: usize) -> &'a GoalRole {
        let role = &self.persona.goals[position];
        self.goal = position;
        for (offset, &variable) in role.goal.variables.iter().enumerate() {
            self.scratch.variables[variable as usize] = self.me.kept[role.kept_at + offset];
        }
        role
    }

    /// What a goal has bound.
    pub fn causes(&self, role: &GoalRole) -> SmallVec<[Value; 4]> {
        self.binding(&role.goal.variables)
    }
}
