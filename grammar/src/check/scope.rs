//! Variables, and where each is bound.

use rustc_hash::FxHashMap;

use super::Checker;
use super::personas::Who;
use super::typing::{Type, Typed, nothing};
use crate::diagnostic::Diagnostic;
use crate::play::{Expr, Form, Index, Variable};
use crate::source::Span;
use crate::suggest::{fold, nearest};
use crate::syntax::Node;

/// A variable that is bound, or an option inside its action.
#[derive(Clone, Copy)]
pub(super) struct Binding<'a> {
    pub name: &'a str,
    pub variable: Variable,
    pub found: Type,
    pub span: Span,
}

/// What sort of text an expression stands in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Context {
    /// Outside any character.
    #[default]
    World,
    /// A trait other than a goal.
    Mind,
    Goal,
    /// An action, which reads the truth.
    Action,
    Test,
}

/// What names mean at the place being checked.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub context: Context,
    /// Who `self` could be.
    pub me: Who,
    pub bound: Vec<Binding<'a>>,
    /// Variables whose scope has ended, and why.
    ended: Vec<(Binding<'a>, &'static str)>,
    /// The slot of each name. Both sides of an `or` must bind the same one.
    pub slots: FxHashMap<&'a str, Variable>,
    /// Whether this is tried every cycle, so that a plain `chance` would depend on the pace.
    pub polled: bool,
    /// Whether this is an argument of a fact or an action.
    pub is_argument: bool,
    /// The searches so far in this statement.
    pub searches: usize,
    /// Those who come before in a chain of `thinks`.
    pub thinkers: Vec<Expr>,
    /// The number of each of the play's texts.
    texts: FxHashMap<String, Index>,
}

impl<'a> Checker<'a> {
    /// Starts on a statement that no variable reaches.
    pub(super) fn enter(&mut self, context: Context, me: Who) {
        let texts = std::mem::take(&mut self.scope.texts);
        self.scope = Scope { context, me, texts, ..Scope::default() };
    }

    pub(super) fn intern_text(&mut self, text: &str) -> Index {
        *self.scope.texts.entry(text.to_owned()).or_insert_with(|| {
            self.play.texts.push(text.into());
            self.play.texts.len() as Index - 1
        })
    }

    pub(super) fn binding(&self, name: &str) -> Option<Binding<'a>> {
        self.scope.bound.iter().rev().find(|binding| binding.name == name).copied()
    }

    /// The binding that a variable means, which may differ from it in case or accents.
    pub(super) fn binding_meant(&mut self, node: &Node) -> Option<Binding<'a>> {
        let name = self.text(node);
        let binding = self.binding(name).or_else(|| {
            let folded = fold(name);
            let loose: Vec<_> =
                self.scope.bound.iter().filter(|binding| fold(binding.name) == folded).collect();
            let [&meant] = loose[..] else { return None };
            self.only_loose_match(node, "variable", vec![(meant, meant.name.to_owned())], |_| None)
        })?;
        self.note(node.span, "variable", binding.span);
        Some(binding)
    }

    pub(super) fn bind(&mut self, node: &Node, found: Type) -> Variable {
        let name = self.text(node);
        let variable = *self.scope.slots.entry(name).or_insert_with(|| {
            self.play.variables += 1;
            self.play.variables as Variable - 1
        });
        self.scope.bound.push(Binding { name, variable, found, span: node.span });
        self.note_declared(node.span, if name.starts_with('?') { "variable" } else { "option" });
        variable
    }

    /// Runs `check`, and then unbinds what it bound. `why` tells one who uses it later.
    pub(super) fn scoped<T>(&mut self, why: &'static str, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.bound.len();
        let checked = check(self);
        let ended = self.scope.bound.drain(outer..).map(|binding| (binding, why));
        self.scope.ended.extend(ended);
        checked
    }

    /// Like `scoped`, for a search that runs in the middle of another, and so needs its own slots.
    pub(super) fn locally<T>(
        &mut self,
        why: &'static str,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let slots = std::mem::take(&mut self.scope.slots);
        let checked = self.scoped(why, check);
        self.scope.slots = slots;
        checked
    }

    /// Checks alternatives, and leaves bound the variables that all of them bind.
    pub(super) fn alternatives<Item, T>(
        &mut self,
        items: impl IntoIterator<Item = Item>,
        why: &'static str,
        mut check: impl FnMut(&mut Self, Item) -> T,
    ) -> Vec<T> {
        let outer = self.scope.bound.len();
        let mut common: Option<Vec<Binding<'a>>> = None;
        let mut every = Vec::new();
        let checked = Vec::from_iter(items.into_iter().map(|item| {
            self.scoped(why, |checker| {
                let checked = check(checker, item);
                let bound = &checker.scope.bound[outer..];
                keep_common(common.get_or_insert_with(|| bound.to_vec()), bound);
                every.extend(bound.iter().filter(|_| checker.notes.is_some()));
                checked
            })
        }));
        let common = common.unwrap_or_default();
        self.note_joined(&common, &every);
        self.scope.bound.extend(common);
        if self.scope.context != Context::Goal {
            // If a name that only some of them bound is bound again, that is another variable.
            let bound = &self.scope.bound;
            self.scope.slots.retain(|name, _| bound.iter().any(|binding| binding.name == *name));
        }
        checked
    }

    /// The variables bound since there were `outer` of them.
    pub(super) fn variables_since(&self, outer: usize) -> Vec<Variable> {
        self.scope.bound[outer..].iter().map(|binding| binding.variable).collect()
    }

    /// A variable that is read, and so must be bound.
    pub(super) fn variable(&mut self, node: &Node) -> Typed {
        self.offer_values(node, Type::Unknown, false);
        if let Some(binding) = self.binding_meant(node) {
            return (
                Expr { form: Form::Variable(binding.variable), span: node.span },
                binding.found,
            );
        }
        let name = self.text(node);
        if self.is_excused(name) {
            return nothing(node.span);
        }
        let error = Diagnostic::error(node.span, format!("nothing binds `{name}` here"));
        let ended = self.scope.ended.iter().rev().find(|(binding, _)| binding.name == name);
        let error =
            match (ended, nearest(name, self.scope.bound.iter().map(|binding| binding.name))) {
                (Some((binding, why)), _) => error
                    .related(binding.span, format!("it is bound {why}"))
                    .help("bind it where this can see it"),
                (None, Some(meant)) => error.help(format!("did you mean `{meant}`?")),
                (None, None) => error.help(format!(
                    "bind it first, as in `sees {name}:character` or `believes ...({name})`"
                )),
            };
        self.report(error);
        nothing(node.span)
    }
}

/// Drops the bindings that `others` lacks, and widens the types of the rest.
pub(super) fn keep_common<'a>(common: &mut Vec<Binding<'a>>, others: &[Binding<'a>]) {
    common.retain_mut(|binding| {
        let other = others.iter().find(|other| other.name == binding.name);
        other.map(|other| binding.found = binding.found.or(other.found)).is_some()
    });
}
