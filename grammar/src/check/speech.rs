//! Lines, offers and names, and the phrases that they are made of.

use rustc_hash::FxHashMap;

use super::Checker;
use super::names::twice;
use crate::play::{Expr, Form, Index, Offers, Pattern, Phrase, Piece, Says, Topic, Trait, Wording};
use crate::syntax::{Node, Rule};
use crate::{syntax, translation};

impl Checker<'_> {
    pub(super) fn says(&mut self, node: &Node) -> Option<Trait> {
        // A line for an action that nothing does is listed by the report, with all that go unsaid.
        let awaited = std::mem::take(&mut self.usage.awaited);
        let call = self.action_event(Pattern::ANY, &node[1], Topic::Did);
        self.usage.awaited = awaited;
        let (when, phrases) = (self.when(node), self.phrases(node));
        Some(Trait::Says(Box::new(Says { call: call?, when, once: node.has(Rule::ONCE), phrases })))
    }

    pub(super) fn offers(&mut self, node: &Node) -> Option<Trait> {
        let when = self.when(node);
        let (call, phrase) = (self.call(&node[1]), self.phrase(&node[2], false));
        Some(Trait::Offers(Box::new(Offers { call: call?, phrase, when })))
    }

    pub(super) fn called(&mut self, node: &Node) -> Trait {
        if let Some(extra) = node[1][0].child(Rule::insert).or(node[1].child(Rule::PLURAL)) {
            self.error(extra.span, "a name is always the same", "write plain words here");
        }
        Trait::Called(self.phrase(&node[1], false))
    }

    /// The strings that a statement has someone say.
    pub(super) fn phrases(&mut self, statement: &Node) -> Vec<Index> {
        statement.list(Rule::phrases).iter().map(|phrase| self.phrase(phrase, true)).collect()
    }

    pub(super) fn phrase(&mut self, node: &Node, is_spoken: bool) -> Index {
        let mut inserts = Vec::new();
        let (text, form) = self.form(&node[0], &mut inserts);
        let mut written = Wording { forms: vec![form], voice: None };
        let plural = node.after(Rule::PLURAL).zip(node.after(Rule::FOR)).map(|(string, count)| {
            let (text, form) = self.form(string, &mut inserts);
            written.forms.push(form);
            (text, self.number(count))
        });
        let voice = node.after(Rule::VOICE).map(|string| {
            let name = syntax::plain_text(string, self.sources).replace('\\', "/");
            let path = syntax::beside(self.sources, self.files, string.span, &name);
            match translation::recording(self.files, &path) {
                _ if !is_spoken => {
                    self.error(string.span, "no one says this", "only a line has a `voice`")
                }
                Ok(found) => written.voice = Some(found),
                Err(why) => {
                    self.error(string.span, why, "the path starts from the folder of this file")
                }
            }
            name
        });
        let id = node.after(Rule::ID).map(|id| {
            self.note_declared(id.span, "id");
            self.text(id).into()
        });
        let span = node[0].span;
        self.play.phrases.push(Phrase {
            text,
            plural,
            id,
            inserts,
            written,
            voice,
            is_spoken,
            span,
        });
        self.play.phrases.len() as Index - 1
    }

    /// A string as a translator sees it, and in pieces. What it inserts is added to `inserts`.
    fn form(&mut self, string: &Node, inserts: &mut Vec<(String, Expr)>) -> (String, Vec<Piece>) {
        let values = if let Form::Template(values) = self.value(string).0.form {
            values
        } else {
            Vec::new()
        };
        let (mut values, mut text, mut pieces) = (values.into_iter(), String::new(), Vec::new());
        for part in &string.children {
            let words = syntax::piece(part, self.sources);
            match values.next().filter(|_| part.rule == Rule::insert) {
                Some(value) => {
                    text += &words;
                    let name = translation::without_spaces(&words);
                    let known = inserts.iter().position(|it| it.0 == name && !value.is_random());
                    pieces.push(Piece::Insert(known.unwrap_or(inserts.len())));
                    inserts.extend(known.is_none().then_some((name, value)));
                }
                None => {
                    text += &words.replace('{', "\\{");
                    pieces.push(Piece::Text(words.into()));
                }
            }
        }
        (text, pieces)
    }

    /// Sees that each `id` names one phrase, and gives each persona its name.
    pub(super) fn finish_phrases(&mut self) {
        let mut ids = FxHashMap::default();
        for phrase in &self.play.phrases {
            let Some(id) = &phrase.id else { continue };
            if let Some(first) = ids.insert(id, phrase.span) {
                self.diagnostics.push(twice(id, phrase.span, first));
            }
        }
        for persona in &mut self.play.personas {
            persona.called =
                persona.traits.iter().find_map(|&it| match self.play.traits[it as usize] {
                    Trait::Called(phrase) => Some(phrase),
                    _ => None,
                });
            let is_offer = |&it: &Index| matches!(self.play.traits[it as usize], Trait::Offers(_));
            if persona.traits.iter().any(is_offer) {
                std::sync::Arc::make_mut(&mut persona.role).player = true;
            }
        }
    }
}
