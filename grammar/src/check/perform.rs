//! `perform` lines. What the built-in body cannot play is only a warning, since another body may.

use pathema_protocol::{Argument, Skill};

use super::Checker;
use super::pattern::arguments;
use crate::repertoire::{self, AUDIENCE, EFFECTS, GESTURES, SKILLS, Takes};
use crate::suggest::mend;
use crate::syntax::{self, Node, Rule};

impl Checker<'_> {
    /// The skills of one line, in the action with this index.
    pub(super) fn perform(&mut self, calls: &Node, action: usize) -> Vec<Skill> {
        calls.children.iter().map(|call| self.skill(call, action)).collect()
    }

    fn skill(&mut self, call: &Node, action: usize) -> Skill {
        let name = self.text(&call[0]);
        let known = SKILLS.iter().find(|skill| skill.0 == name);
        if known.is_none() {
            self.warn_of_unknown(
                &call[0],
                "motor skill",
                name,
                SKILLS.iter().map(|skill| skill.0).collect(),
            );
        }
        let mut skill = Skill { name: name.into(), objects: Vec::new(), options: <_>::default() };
        for node in arguments(call) {
            if node.rule != Rule::option {
                let argument = self.skill_argument(node, action);
                if let Some(&(_, takes, _)) = known {
                    self.check_skill_object(
                        node,
                        &argument,
                        if skill.objects.is_empty() { takes } else { Takes::Nothing },
                    );
                }
                skill.objects.push(argument);
                continue;
            }
            let (option, value) = (self.text(&node[0]), self.skill_argument(&node[1], action));
            match (known, &value) {
                (Some((_, _, options)), _) if !options.contains(&option) => {
                    self.warn_of_unknown(&node[0], "option", option, options.to_vec())
                }
                (Some(_), Argument::Word(word)) => {
                    let options = Vec::from_iter(
                        self.play.actions[action].options.iter().map(|option| option.name.clone()),
                    );
                    self.warn_of_unknown(
                        &node[1],
                        "number or option",
                        word,
                        options.iter().map(|name| &**name).collect(),
                    );
                }
                _ => {}
            }
            skill.options.insert(option.into(), value);
        }
        if known.is_some_and(|known| known.1 != Takes::Nothing) && skill.objects.is_empty() {
            self.warn(
                call.span,
                format!("`{name}` needs an argument"),
                format!("write `{name}(...)`, or the directive will fail"),
            );
        }
        skill
    }

    fn skill_argument(&mut self, node: &Node, action: usize) -> Argument {
        let text = self.text(node);
        match node.rule {
            Rule::SELF => Argument::Actor,
            Rule::word if self.binding(text).is_some() => Argument::Option(text.into()),
            Rule::word => Argument::Word(text.into()),
            Rule::string => Argument::Word(syntax::plain_text(node, self.sources).into()),
            Rule::subject => {
                let (value, objects) = (self.value(node).0, &self.play.actions[action].objects);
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
        let sounds: Vec<_> = if takes == Takes::Sound {
            self.staged.sounds.iter().cloned().collect()
        } else {
            Vec::new()
        };
        let (what, mut choices): (&str, Vec<String>) = match takes {
            Takes::Colour if repertoire::colour(word).is_some() => return,
            Takes::Target
                if word == AUDIENCE
                    || matches!(self.thing(word), Some(super::declare::Thing::Entity(_))) =>
            {
                return;
            }
            Takes::Colour | Takes::Nothing => ("colour", vec!["\"#ffcc66\"".into()]),
            Takes::Target => (
                "target",
                self.declared
                    .entities
                    .iter()
                    .map(|entity| &*entity.name)
                    .chain([AUDIENCE])
                    .map(Into::into)
                    .collect(),
            ),
            Takes::Gesture => ("gesture", GESTURES.iter().map(|&name| name.into()).collect()),
            Takes::Effect => ("effect", EFFECTS.iter().map(|&name| name.into()).collect()),
            Takes::Sound => ("sound", sounds.iter().map(ToString::to_string).collect()),
            Takes::Camera => {
                ("camera", self.declared.cameras.names.all().map(Into::into).collect())
            }
        };
        if !choices.iter().any(|choice| choice == word) {
            choices.sort();
            self.warn_of_unknown(node, what, word, choices.iter().map(String::as_str).collect());
        }
    }

    fn warn_of_unknown(&mut self, node: &Node, what: &str, name: &str, choices: Vec<&str>) {
        let help =
            mend(name, choices).unwrap_or_else(|| "check its spelling, or declare it".into());
        self.warn(node.span, format!("the built-in body knows no {what} `{name}`"), help);
    }
}
