//! Warns of a text that is looked for where the play never puts it, which is most often a typo.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::scope::Context;
use crate::play::{Constant, Expr, Form, Index};
use crate::source::Span;
use crate::suggest::{mend, nearest};

/// How many texts in all are held against those that are sought, to find what was meant.
const COMPARISONS: usize = 1_000_000;

/// Where a value can be kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    /// An attribute, an opinion or a feature.
    Attribute(Index),
    /// A fact's argument.
    Fact(Index, usize),
    /// An action's object.
    Object(Index, usize),
    /// An action's option.
    Option(Index, usize),
    /// Any variable.
    Variable,
}

/// The texts that the play puts in each holder, and those that it looks for.
#[derive(Default)]
pub(super) struct Texts {
    /// The attributes that a town fills in.
    pub given: FxHashSet<Index>,
    /// A variable has every one of them.
    written: FxHashMap<Holder, BTreeSet<Index>>,
    /// The holders that are also given what is worked out as the play runs.
    open: FxHashSet<Holder>,
    sought: Vec<(Holder, Index, Span)>,
}

impl Texts {
    pub fn write(&mut self, holder: Holder, value: &Expr) {
        match &value.form {
            Form::Constant(Constant::Text(text)) => {
                for holder in [holder, Holder::Variable] {
                    self.written.entry(holder).or_default().insert(*text);
                }
            }
            Form::Constant(_) => {}
            Form::If(parts) => parts[1..].iter().for_each(|part| self.write(holder, part)),
            _ => {
                self.open.insert(holder);
                value.parts().into_iter().for_each(|part| self.write(Holder::Variable, part));
            }
        }
    }
}

impl Checker<'_> {
    pub(super) fn note_sought_text(&mut self, holder: Holder, value: &Expr) {
        // A test may well check that something is not so.
        if let Form::Constant(Constant::Text(text)) = value.form
            && self.scope.context != Context::Test
        {
            self.texts.sought.push((holder, text, value.span));
        }
    }

    pub(super) fn warn_of_stray_texts(&mut self) {
        let Texts { given, written, open, sought } = std::mem::take(&mut self.texts);
        let mut comparisons = 0;
        for (holder, text, span) in sought {
            // Whatever drives the play from outside may do an action with any text at all.
            let (name, is_known) = match holder {
                Holder::Attribute(name)
                    if given.contains(&name)
                        || self.members.among.get(&name).is_some_and(Option::is_some) =>
                {
                    continue;
                }
                Holder::Attribute(name) => (&*self.play.attributes[name as usize], true),
                Holder::Fact(fact, _) => (&*self.play.facts[fact as usize].0, true),
                Holder::Object(..) | Holder::Option(..) | Holder::Variable => ("", false),
            };
            let is_open = open.contains(&holder) || holder == Holder::Variable;
            let held = written.get(if is_open { &Holder::Variable } else { &holder });
            let Some(held) = held.filter(|held| !held.contains(&text)) else { continue };
            comparisons += held.len();
            if comparisons > COMPARISONS {
                return;
            }
            let words = held.iter().map(|&text| &*self.play.texts[text as usize]);
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            let text = &*self.play.texts[text as usize];
            let (title, help) = if is_known && !is_open && !words.is_empty() && !text.is_empty() {
                let outside = "if it comes from outside, show that with `set` in a test";
                let help =
                    mend(text, words).map_or(outside.into(), |it| format!("{it} ({outside})"));
                (format!("nothing ever gives `{name}` the text `{text}`"), help)
            } else if let Some(meant) = nearest(text, words) {
                (
                    format!("nothing ever gives the text `{text}`"),
                    format!("did you mean `{meant}`?"),
                )
            } else {
                continue;
            };
            self.warn(span, title, help);
        }
    }
}
