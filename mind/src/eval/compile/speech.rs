//! Compiles lines, offers and the phrases that they are made of.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use pathema_grammar::play::{self, Index};
use pathema_protocol::fingerprint;

use super::line_index::{Key, Node};
use crate::eval::{Call, Code, Compiler, Condition, Context, EventPattern, Occurrence};
use crate::state::Value;

/// A string for the audience.
pub(crate) struct Phrase {
    /// Which of the play's it is.
    pub index: Index,
    pub inserts: Vec<Code>,
    /// The number that chooses its plural form.
    pub count: Option<Code>,
}

/// The strings of one line.
pub(crate) struct Strings {
    /// Names their deck. Only a change of their words, or of their ids if they have them, changes it.
    pub key: u64,
    pub phrases: Vec<Phrase>,
}

/// `says`
pub(crate) struct Line {
    pub call: EventPattern,
    pub when: Condition,
    pub once: bool,
    pub points: usize,
    pub strings: Strings,
    /// What it can be looked up by.
    keys: Vec<Key>,
}

/// One persona's lines for one action.
#[derive(Default)]
pub(crate) struct Lines {
    /// In written order.
    pub all: Vec<Arc<Line>>,
    /// Many personas may share a kind's thousands of lines, so it is made when first needed.
    index: OnceLock<Node>,
}

/// `offers`
pub(crate) struct Offer {
    pub when: Condition,
    pub call: Call,
    pub phrase: Phrase,
}

impl Line {
    /// Whether it is for a call, which then stays bound.
    pub fn matches(&self, cx: &mut Context<'_>, arguments: &[Value]) -> bool {
        let objects = cx.compiled.actions[self.call.topic as usize].objects.len();
        self.call.arguments_match(cx, Occurrence::new(cx.id.into(), 0, arguments, objects))
    }

    pub fn is_spent(&self, cx: &Context<'_>) -> bool {
        let deck = || cx.me.speaker.as_ref()?.decks.get(&self.strings.key);
        self.once && deck().is_some_and(|it| it.dealt >= self.strings.phrases.len() as u64)
    }
}

impl Lines {
    /// The greater wins.
    pub fn rank(&self, position: u32) -> (usize, u32) {
        (self.all[position as usize].points, position)
    }

    /// The position of the line for a call, with its variables left bound.
    pub fn choose(&self, cx: &mut Context<'_>, arguments: &[Value]) -> Option<u32> {
        let index = self.index.get_or_init(|| {
            let mut order = Vec::from_iter(0..self.all.len() as u32);
            order.sort_unstable_by_key(|&it| Reverse(self.rank(it)));
            Node::of(order.into_iter().map(|it| (it, &self.all[it as usize].keys[..])))
        });
        let mut best = None;
        for list in index.candidates(cx, arguments) {
            let least = best.map(|it| self.rank(it));
            let mut better = list.iter().copied().take_while(|&it| Some(self.rank(it)) > least);
            let fits = |&position: &u32| {
                let line = &self.all[position as usize];
                !line.is_spent(cx) && line.matches(cx, arguments) && line.when.holds(cx)
            };
            best = better.find(fits).or(best);
        }
        best
    }
}

impl Compiler<'_> {
    pub fn phrase(&mut self, index: Index) -> Phrase {
        let phrase = &self.play.phrases[index as usize];
        let inserts = phrase.inserts.iter().map(|(_, value)| self.code(value)).collect();
        Phrase { index, inserts, count: phrase.plural.as_ref().map(|(_, it)| self.code(it)) }
    }

    /// `owner` is the name of the action or the conversation that they belong to.
    pub(super) fn strings(&mut self, owner: &str, phrases: &[Index]) -> Strings {
        let names = phrases.iter().map(|&it| &self.play.phrases[it as usize]);
        let names = names.map(|it| it.id.as_deref().unwrap_or(&it.text)).chain([owner]);
        let key = fingerprint(names.flat_map(|it| it.bytes().chain([0])));
        Strings { key, phrases: phrases.iter().map(|&it| self.phrase(it)).collect() }
    }

    pub(super) fn line(&mut self, says: &play::Says) -> Line {
        self.between_cycles(|it| {
            let call = it.event(&says.call);
            let action = &it.play.actions[call.topic as usize].verb.name;
            Line {
                call,
                when: it.when(&says.when),
                once: says.once,
                points: says.points(),
                strings: it.strings(action, &says.phrases),
                keys: it.keys(says),
            }
        })
    }

    pub(super) fn offer(&mut self, offers: &play::Offers) -> Offer {
        let when = self.when(&offers.when);
        let (call, phrase) = self
            .given(offers.when.as_ref(), |it| (it.call(&offers.call), it.phrase(offers.phrase)));
        Offer { when, call, phrase }
    }

    /// Compiles something that may be run when its character has not just looked around.
    pub(super) fn between_cycles<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.is_peeked_at, true);
        let compiled = compile(self);
        self.scope.is_peeked_at = outer;
        compiled
    }
}
