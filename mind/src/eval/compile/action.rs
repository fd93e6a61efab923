//! Compiles actions and calls of them.

use pathema_catalog::skills;
use pathema_grammar::play::{Class, Form, Index, Variable};
use pathema_grammar::{Span, play};
use pathema_protocol::{Argument, Name, Time, milliseconds};

use crate::eval::{Code, Compiler, Condition, Effect, Phrase};
use crate::state::{Id, Label};

/// How long an action takes unless it says, and the least that it can.
const USUAL_TIME: Time = 1000;
const LEAST_TIME: Time = 100;

/// Something that characters can do.
pub(crate) struct Action {
    pub name: Name,
    /// Its name, and the space after it.
    pub label: Label,
    pub uses: u64,
    pub uninterruptible: bool,
    /// Whether it goes nowhere, requires nothing and has no outcomes.
    pub is_mere_event: bool,
    /// Whether it goes somewhere, and what it requires is the same wherever its actor is.
    pub is_guarded: bool,
    /// Whether it performs `sit`.
    pub sits: bool,
    pub objects: Vec<Class>,
    /// Each option's name and default.
    pub options: Vec<(Name, Code)>,
    /// The variables of its objects, and then of its options.
    pub parameters: Vec<Variable>,
    /// How long it takes, and which argument it goes to, if neither has to be worked out.
    pub plain: Option<(Time, Option<usize>)>,
    pub takes: Option<Code>,
    pub goes_to: Option<Code>,
    /// Where its `perform` lines leave the actor: at one of its objects, or at a declared entity.
    pub performs_at: Option<Result<usize, Id>>,
    pub requires: Option<Condition>,
    pub outcomes: Vec<Outcome>,
    /// It is compiled last, since it reads the actor's mind and not the truth.
    pub caption: Option<Phrase>,
}

/// A change to the world.
pub(crate) enum Outcome {
    Set(Effect),
    Spawn(Option<Variable>, Index, Code, Span),
    Remove(Code),
    Put(Code, Code, Span),
    If(Condition, Vec<Outcome>, Vec<Outcome>),
}

/// An action with its arguments.
pub(crate) struct Call {
    pub action: Index,
    pub objects: Vec<Code>,
    /// The options that are given, by position.
    pub options: Vec<(usize, Code)>,
    pub span: Span,
}

impl Action {
    /// The time that an action takes, given what its `takes` comes to.
    pub fn time(seconds: Option<f64>) -> Time {
        seconds.filter(|seconds| !seconds.is_nan()).map_or(USUAL_TIME, milliseconds).max(LEAST_TIME)
    }
}

/// The attributes that `area` and `holder` are, and one that stands for having been removed.
pub(crate) const AREA: Index = play::FACTORS.len() as Index;
pub(crate) const HOLDER: Index = AREA + 1;
pub(crate) const GONE: Index = AREA + 2;

/// The attributes that the outcomes of some actions can change.
pub(crate) fn changed_by(play: &play::Play, actions: &[Index]) -> rustc_hash::FxHashSet<Index> {
    let mut open =
        Vec::from_iter(actions.iter().flat_map(|&it| &play.actions[it as usize].outcomes));
    let mut changed = rustc_hash::FxHashSet::default();
    while let Some(outcome) = open.pop() {
        match outcome {
            play::Outcome::Set(play::Effect::Set(play::Place::Attribute(_, name), ..)) => {
                changed.extend([*name])
            }
            play::Outcome::Put(..) => changed.extend([AREA, HOLDER]),
            play::Outcome::Remove(_) => changed.extend([GONE]),
            play::Outcome::If(_, then, otherwise) => open.extend(then.iter().chain(otherwise)),
            play::Outcome::Set(_) | play::Outcome::Spawn(..) => {}
        }
    }
    changed
}

impl Compiler<'_> {
    pub fn action(&mut self, action: &play::Action) -> Action {
        let objects = action.objects.iter().map(|object| object.0);
        let parameters: Vec<Variable> =
            objects.chain(action.options.iter().map(|option| option.variable)).collect();
        let takes = action
            .takes
            .as_ref()
            .map_or(Some(None), |takes| takes.number().map(Some))
            .map(Action::time);
        let goes_to = action.goes_to.as_ref().map_or(Some(None), |target| match target.form {
            Form::Variable(variable) => {
                parameters.iter().position(|&parameter| parameter == variable).map(Some)
            }
            _ => None,
        });
        let performs_at = skills::destination(&action.verb).and_then(|target| match target {
            Argument::Object(position) => Some(Ok(*position)),
            Argument::Word(name) => {
                let position = self.play.entities.iter().position(|it| it.name == *name)?;
                Some(Err(Id::declared(position as Index)))
            }
            Argument::Actor | Argument::Option(_) | Argument::Number(_) => None,
        });
        let sits = action.verb.perform.iter().flatten().any(|skill| &*skill.name == "sit");
        let is_placed = |form: &Form| {
            use play::Function::{Area, Distance, Hops, Route};
            matches!(
                form,
                Form::Sees(_) | Form::Does(_) | Form::Apply(Area | Distance | Hops | Route, _)
            ) || self.calls_other_code(form)
        };
        let is_anywhere = |it: &play::Expr| self.is_pure(it) && !it.holds_any(&is_placed);
        Action {
            is_guarded: (sits || action.goes_to.is_some())
                && action.requires.as_ref().is_some_and(is_anywhere),
            sits,
            performs_at,
            name: action.verb.name.clone(),
            label: Label::of(&[&action.verb.name, " "]),
            uses: action.uses,
            uninterruptible: action.uninterruptible,
            is_mere_event: action.goes_to.is_none()
                && performs_at.is_none()
                && action.requires.is_none()
                && action.outcomes.is_empty(),
            objects: action.objects.iter().map(|object| object.1).collect(),
            options: action
                .options
                .iter()
                .map(|option| (option.name.clone(), self.code(&option.default)))
                .collect(),
            parameters,
            plain: takes.zip(goes_to),
            takes: self.optional(&action.takes),
            goes_to: self.optional(&action.goes_to),
            requires: action.requires.as_ref().map(|requires| self.condition(requires)),
            outcomes: self.outcomes(&action.outcomes),
            caption: None,
        }
    }

    fn outcomes(&mut self, outcomes: &[play::Outcome]) -> Vec<Outcome> {
        Vec::from_iter(outcomes.iter().map(|outcome| match outcome {
            play::Outcome::Set(effect) => Outcome::Set(self.effect(effect, 0)),
            play::Outcome::Spawn(variable, kind, place) => {
                Outcome::Spawn(*variable, *kind, self.code(place), place.span)
            }
            play::Outcome::Remove(what) => Outcome::Remove(self.code(what)),
            play::Outcome::Put(what, place) => {
                Outcome::Put(self.code(what), self.code(place), place.span)
            }
            play::Outcome::If(condition, then, otherwise) => Outcome::If(
                self.condition(condition),
                self.outcomes(then),
                self.outcomes(otherwise),
            ),
        }))
    }

    pub fn call(&mut self, call: &play::Call) -> Call {
        let options =
            call.options.iter().map(|(position, value)| (*position, self.code(value))).collect();
        Call { action: call.action, objects: self.codes(&call.objects), options, span: call.span }
    }

    /// Calls that run together, and the resources that they use.
    pub fn calls(&mut self, calls: &[play::Call]) -> (Vec<Call>, u64) {
        let uses =
            calls.iter().fold(0, |uses, call| uses | self.play.actions[call.action as usize].uses);
        (calls.iter().map(|call| self.call(call)).collect(), uses)
    }
}
