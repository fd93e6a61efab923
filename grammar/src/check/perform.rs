//! `perform` lines. What the built-in body cannot play is only a warning, since another body may.

use pathema_catalog::skills;
use pathema_catalog::skills::{AUDIENCE, EFFECTS, Gesture, SkillRow, Takes};
use pathema_protocol::{Argument, Skill};

use super::Checker;
use super::declare::Thing;
use super::names::Names;
use super::pattern::arguments;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::suggest::mend;
use crate::syntax;
use crate::syntax::{Node, Rule};

impl Checker<'_> {
    /// The skills of one line, in the action with this index.
    pub(super) fn perform(&mut self, calls: &Node, action: usize) -> Vec<Skill> {
        calls.children.iter().map(|call| self.skill(call, action)).collect()
    }

    fn skill(&mut self, call: &Node, action: usize) -> Skill {
        let name = self.text(&call[0]);
        let known = skills::find(name).map(|(row, _)| row);
        self.note_skill(call, known);
        if known.is_none() {
            self.report(unknown(&call[0], "motor skill", name, skills::names().collect()));
        }
        let mut skill =
            Skill { name: name.into(), objects: Vec::new(), options: Default::default() };
        for node in arguments(call) {
            if node.rule != Rule::option {
                let argument = self.skill_argument(node, action);
                if let Some(&SkillRow { takes, .. }) = known {
                    self.check_skill_object(
                        node,
                        &argument,
                        if skill.objects.is_empty() { takes } else { Takes::Nothing },
                    );
                }
                skill.objects.push(argument);
                continue;
            }
            let option = self.text(&node[0]);
            let value = self.skill_argument(&node[1], action);
            match (known, &value) {
                (Some(SkillRow { options, .. }), _) if !options.contains(&option) => {
                    self.report(unknown(&node[0], "option", option, options.to_vec()))
                }
                (Some(_), Argument::Word(word)) => {
                    let options = self.play.actions[action].options.iter().map(|it| &*it.name);
                    let warning = unknown(&node[1], "number or option", word, options.collect());
                    self.report(warning);
                }
                (Some(_), &Argument::Number(number))
                    if ["lasts", "near", "radius", "speed"].contains(&option) =>
                {
                    self.warn_if_negative(Some(number), node[1].span);
                }
                _ => {}
            }
            skill.options.insert(option.into(), value);
        }
        if known.is_some_and(|known| known.takes != Takes::Nothing) && skill.objects.is_empty() {
            self.warn(
                call.span,
                format!("`{name}` needs an argument"),
                format!("write `{name}(...)`, or the directive will fail"),
            );
        }
        skill
    }

    /// Tells an editor what the words of a call mean. The body looks them up, not the checker.
    fn note_skill(&mut self, call: &Node, known: Option<&SkillRow>) {
        if self.notes.is_none() {
            return;
        }
        self.offer_words(&call[0], "motor skill", &Vec::from_iter(skills::names()));
        self.note(call[0].span, "motor skill", Span::default());
        let (takes, options) =
            known.map_or((Takes::Target, &[][..]), |row| (row.takes, row.options));
        for (position, node) in arguments(call).iter().enumerate() {
            if node.rule == Rule::option {
                self.offer_words(&node[0], "option", options);
                self.note(node[0].span, "option", Span::default());
                self.note_skill_word(&node[1], Takes::Nothing);
            } else {
                self.note_skill_word(node, if position == 0 { takes } else { Takes::Nothing });
            }
        }
    }

    fn note_skill_word(&mut self, node: &Node, takes: Takes) {
        if node.rule != Rule::word {
            return;
        }
        let built_in = |what, words: &[&str]| {
            Vec::from_iter(words.iter().map(|&word| (word.to_owned(), what, Span::default())))
        };
        let declared = |names: &Names<'_>| {
            let all = (0..).zip(names.all());
            Vec::from_iter(all.map(|(index, name)| (name.to_owned(), "", names.span(index))))
        };
        let mut choices = match takes {
            Takes::Target => {
                let mut targets = declared(&self.declared.world);
                targets.retain(|(name, ..)| matches!(self.thing(name), Some(Thing::Entity(_))));
                targets.extend(built_in("value", &[AUDIENCE]));
                targets
            }
            Takes::Gesture => built_in("gesture", Gesture::NAMES),
            Takes::Effect => built_in("effect", &EFFECTS.map(|effect| effect.0)),
            Takes::Sound => self.sounds_declared(),
            Takes::Camera => declared(&self.declared.cameras.names),
            Takes::Nothing | Takes::Colour | Takes::Clip => Vec::new(),
        };
        let bound = self.scope.bound.iter().map(|bound| (bound.name.to_owned(), "", bound.span));
        let (objects, options): (Vec<_>, Vec<_>) = bound.partition(|b| b.0.starts_with('?'));
        let meant = options.iter().chain(&choices).find(|choice| choice.0 == self.text(node));
        if let Some(&(_, what, declaration)) = meant {
            self.note(node.span, what, declaration);
        } else if self.is_cursor(node) {
            match takes {
                Takes::Target => _ = choices.splice(..0, objects),
                Takes::Nothing => choices = options,
                _ => {}
            }
            self.offer(choices, true);
        }
    }

    fn skill_argument(&mut self, node: &Node, action: usize) -> Argument {
        let text = self.text(node);
        match node.rule {
            Rule::SELF => Argument::Actor,
            Rule::word if self.binding(text).is_some() => Argument::Option(text.into()),
            Rule::word => Argument::Word(text.into()),
            Rule::string => Argument::Word(syntax::plain_text(node, self.sources).into()),
            Rule::subject => {
                let value = self.value(node).0;
                let objects = &self.play.actions[action].objects;
                let is_it = |&(object, _): &(u32, _)| matches!(value.form, crate::play::Form::Variable(variable) if variable == object);
                Argument::Object(objects.iter().position(is_it).unwrap_or(0))
            }
            _ => Argument::Number(self.value(node).0.number().unwrap_or_else(|| {
                self.error(
                    node.span,
                    "the body cannot work this out",
                    "make it an option of the action, and name that option here",
                );
                0.0
            })),
        }
    }

    fn check_skill_object(&mut self, node: &Node, argument: &Argument, takes: Takes) {
        let word = match (argument, takes) {
            (_, Takes::Nothing) => {
                return self.warn(
                    node.span,
                    "this skill has no use for this argument",
                    "remove it, or give it an option's name, as in `speed: 2`",
                );
            }
            (Argument::Word(word), _) => &**word,
            _ => return,
        };
        let (what, mut choices): (&str, Vec<&str>) = match takes {
            Takes::Colour if pathema_catalog::colour(word).is_some() => return,
            Takes::Target
                if word == AUDIENCE || matches!(self.thing(word), Some(Thing::Entity(_))) =>
            {
                return;
            }
            Takes::Clip => return self.check_blend(word, None, node.span),
            Takes::Colour | Takes::Nothing => ("colour", vec!["\"#ffcc66\""]),
            Takes::Target => {
                let entities = self.declared.entities.iter().map(|entity| &*entity.name);
                ("target", entities.chain([AUDIENCE]).collect())
            }
            Takes::Gesture => ("gesture", Gesture::NAMES.to_vec()),
            Takes::Effect => ("effect", EFFECTS.iter().map(|effect| effect.0).collect()),
            Takes::Sound => ("sound", self.staged.sounds.iter().map(|name| &**name).collect()),
            Takes::Camera => ("camera", self.declared.cameras.names.all().collect()),
        };
        if !choices.contains(&word) {
            choices.sort();
            let warning = unknown(node, what, word, choices);
            self.report(warning);
        }
    }
}

fn unknown(node: &Node, what: &str, name: &str, choices: Vec<&str>) -> Diagnostic {
    let help = mend(name, choices).unwrap_or_else(|| "check its spelling, or declare it".into());
    Diagnostic::warning(node.span, format!("the built-in body knows no {what} `{name}`")).help(help)
}
