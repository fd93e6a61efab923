//! Works out of whom a character has to keep a picture.
//!
//! The language speaks as if it kept one of all that it has seen, which costs the square of a crowd. But
//! while something is in sight, the picture is just what that shows. So one is needed only of those whom
//! the play may ask about when they are out of sight.

use pathema_grammar::play::{self, Class, Expr, Form, Index, Play, Role, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::joins::{conjuncts, plain_variable};
use crate::eval::{CompiledPlay, Compiler};
use crate::state::{Entity, Group, Id};

/// Whom some code may ask about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Whom {
    Anyone,
    Entity(Index),
    Kind(Index),
    Variable(Variable),
}

/// A reason to keep pictures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub whom: Whom,
    /// If it is asked only about a visible attribute.
    pub attribute: Option<Index>,
    /// Whether all that can matter is when they were last seen, and so when `memory` drops them.
    pub is_of_memory: bool,
    /// Whether it is only of how they looked, or where they were.
    pub is_of_looks: bool,
}

/// What the compiler knows of the variables.
#[derive(Default)]
pub(super) struct Scope {
    /// Those that are sure to hold something that is in sight.
    pub in_sight: Vec<Variable>,
    /// Those that an event of this cycle has named.
    pub named: Vec<Variable>,
    /// The class of each pattern that binds each.
    pub classes: FxHashMap<Variable, Vec<Class>>,
    /// Whether the code is an action's, which reads the truth.
    pub is_action: bool,
    /// Whether it may be run between cycles, when a picture can be out of date.
    pub is_peeked_at: bool,
    /// Each visible attribute, with each kind of whatever has it.
    shown: FxHashSet<(Index, Index)>,
}

/// Some of the entities.
#[derive(Default)]
pub(crate) struct Selection {
    pub is_everyone: bool,
    /// A bit for each of the groups that is one of the first 64 kinds.
    pub kinds: u64,
    /// Those and the other groups. Whether there are others.
    pub groups: Vec<Group>,
    has_others: bool,
    /// In cast order.
    pub entities: Vec<Id>,
}

impl Whom {
    pub fn of(expr: &Expr) -> Self {
        match expr.form {
            Form::Variable(variable) => Self::Variable(variable),
            _ => expr.entity().map_or(Self::Anyone, Self::Entity),
        }
    }

    pub fn matching(pattern: &play::Pattern) -> Self {
        match (pattern.expr().map(Self::of), pattern.class) {
            (Some(entity @ Self::Entity(_)), _) => entity,
            (_, Class::Kind(kind)) => Self::Kind(kind),
            (whom, _) => whom.unwrap_or(Self::Anyone),
        }
    }

    pub fn asked(self) -> Question {
        Question { whom: self, attribute: None, is_of_memory: false, is_of_looks: false }
    }
}

impl Scope {
    pub fn note_what_is_shown(&mut self, play: &Play) {
        for persona in play.personas.iter().filter(|persona| persona.used) {
            for &line in &persona.traits {
                if let play::Trait::Attribute(it) = &play.traits[line as usize]
                    && matches!(it.sort, play::Sort::Has { private: false, .. })
                {
                    self.shown.extend(persona.kinds.iter().map(|kind| (it.name, kind.0)));
                }
            }
        }
    }

    /// Takes account of an operand that has held.
    pub fn assume(&mut self, operand: &Expr) {
        let seen = match &operand.form {
            Form::Sees(pattern) => plain_variable(pattern),
            Form::Does(event) if matches!(event.subject.role, Role::Bind(_)) => {
                plain_variable(&event.subject)
            }
            _ => None,
        };
        self.in_sight.extend(seen.filter(|_| !self.is_peeked_at));
    }

    pub fn sees(&self, whom: &Expr) -> bool {
        matches!(whom.form, Form::Variable(it) if self.in_sight.contains(&it))
    }

    /// Whom some questions are about.
    pub fn select(&self, play: &Play, questions: impl Iterator<Item = Question>) -> Selection {
        let mut selection = Selection::default();
        for Question { whom, attribute, .. } in questions {
            let classes = match whom {
                Whom::Entity(entity) if (entity as usize) < play.entities.len() => {
                    selection.entities.push(Id::declared(entity));
                    continue;
                }
                Whom::Kind(kind) => &[Class::Kind(kind)][..],
                Whom::Variable(it) if let Some(classes) = self.classes.get(&it) => classes,
                _ => &[Class::Any],
            };
            for class in classes {
                let shows = |name, kind| self.shown.contains(&(name, kind));
                selection.groups.extend(match (*class, attribute) {
                    (Class::Number | Class::Text, _) => None,
                    (Class::Kind(kind), Some(name)) if !shows(name, kind) => None,
                    (Class::Any | Class::Kind(play::CHARACTER | play::PROP), Some(name)) => {
                        Some(Group::Showing(name))
                    }
                    (Class::Kind(kind), _) => Some(Group::Kind(kind)),
                    (Class::Any, None) => {
                        selection.is_everyone = true;
                        None
                    }
                });
            }
        }
        selection.finish()
    }
}

impl Selection {
    fn finish(mut self) -> Self {
        self.entities.sort_unstable();
        self.entities.dedup();
        self.groups.sort_unstable();
        self.groups.dedup();
        self.has_others = !self.entities.is_empty();
        for group in &self.groups {
            match group {
                Group::Kind(kind @ ..64) => self.kinds |= 1 << kind,
                _ => self.has_others = true,
            }
        }
        self
    }

    /// Notes that it is of everyone, if that is so. `all` has the kinds that an entity can have.
    pub fn widen(&mut self, all: &[u64]) {
        self.is_everyone |= all.iter().all(|kinds| kinds & self.kinds != 0);
    }

    #[inline(always)]
    pub fn includes(&self, compiled: &CompiledPlay, entity: &Entity) -> bool {
        self.is_everyone
            || entity.kinds & self.kinds != 0
            || (self.has_others && self.includes_otherwise(compiled, entity))
    }

    fn includes_otherwise(&self, compiled: &CompiledPlay, entity: &Entity) -> bool {
        let mut groups = compiled.groups.of_persona[entity.persona as usize].iter();
        self.entities.binary_search(&entity.id).is_ok()
            || groups.any(|group| self.groups.binary_search(group).is_ok())
    }
}

impl Compiler<'_> {
    /// Compiles something that runs only with the variables that a condition has bound.
    pub(super) fn given<T>(
        &mut self,
        when: Option<&Expr>,
        compile: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope.in_sight.len();
        when.into_iter().flat_map(conjuncts).for_each(|operand| self.scope.assume(operand));
        let compiled = compile(self);
        self.scope.in_sight.truncate(outer);
        compiled
    }

    /// Notes that some code reads another's attribute.
    pub(super) fn note_attribute(&mut self, whose: &Expr, name: Index) {
        if !self.scope.sees(whose) || self.opinions.contains(&name) {
            self.reads.models = true;
            self.reads.details |= Some(name) != self.chief_opinion;
        }
        if Some(name) != self.chief_opinion {
            self.note_question(whose, Some(name));
        }
    }

    /// Notes that some code reads what another was seen to be.
    pub(super) fn note_question(&mut self, whose: &Expr, attribute: Option<Index>) {
        if !self.scope.is_action && !self.scope.sees(whose) && !matches!(whose.form, Form::Me) {
            self.reads.questions.push(Question {
                attribute,
                is_of_looks: true,
                ..Whom::of(whose).asked()
            });
        }
    }

    /// Notes that some code keeps something in its picture of another, where `memory` may drop it.
    pub(super) fn note_jotting(&mut self, whose: &Expr) {
        let is_named = matches!(whose.form, Form::Variable(it) if self.scope.named.contains(&it));
        if !self.scope.is_action && !self.scope.sees(whose) && !is_named {
            self.reads.questions.push(Question { is_of_memory: true, ..Whom::of(whose).asked() });
        }
    }
}
