//! Reads the calls that describe looks, sounds and scenery, such as `dolphin(length: 2m)`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use pathema_protocol::Colour;

use super::Checker;
use super::pattern::arguments;
use crate::syntax;
use crate::syntax::{Node, Rule};

/// A chance, or a share of a whole.
pub(super) const FRACTION: RangeInclusive<f64> = 0.0..=1.0;

/// A call whose arguments are all plain values.
pub(super) struct Description<'n> {
    call: &'n Node,
    /// The arguments without names.
    pub objects: Vec<&'n Node>,
    /// The options that have been asked for. Any other is unknown.
    asked: Vec<&'static str>,
}

impl<'n> Description<'n> {
    pub fn of(call: &'n Node) -> Self {
        let objects = arguments(call).iter().filter(|node| node.rule != Rule::option).collect();
        Self { call, objects, asked: Vec::new() }
    }

    fn options(&self) -> impl Iterator<Item = &'n Node> + use<'n> {
        arguments(self.call).iter().filter(|node| node.rule == Rule::option)
    }

    fn option(&mut self, checker: &mut Checker<'_>, name: &'static str) -> Option<&'n Node> {
        self.asked.push(name);
        let given: Vec<&Node> = self
            .options()
            .filter(|option| checker.text(&option[0]).eq_ignore_ascii_case(name))
            .collect();
        checker.single(given.into_iter(), name).map(|option| &option[1])
    }

    pub fn number(
        &mut self,
        checker: &mut Checker<'_>,
        name: &'static str,
        usual: f32,
        range: RangeInclusive<f64>,
    ) -> f32 {
        self.maybe(checker, name, range).unwrap_or(usual)
    }

    /// A number that has no usual value.
    pub fn maybe(
        &mut self,
        checker: &mut Checker<'_>,
        name: &'static str,
        range: RangeInclusive<f64>,
    ) -> Option<f32> {
        Some(self.option(checker, name).and_then(|node| checker.number_within(node, range))? as f32)
    }

    /// A text in quotes, and its place.
    pub fn text(
        &mut self,
        checker: &mut Checker<'_>,
        name: &'static str,
    ) -> Option<(String, crate::Span)> {
        let node = self.option(checker, name)?;
        if node.rule != Rule::string {
            checker.error(
                node.span,
                format!("`{name}` needs a name in quotes"),
                format!("write `{name}: \"...\"`"),
            );
            return None;
        }
        Some((syntax::plain_text(node, checker.sources), node.span))
    }

    pub fn colour(&mut self, checker: &mut Checker<'_>, name: &'static str) -> Option<Colour> {
        self.option(checker, name).and_then(|node| checker.colour(node))
    }

    pub fn truth(&mut self, checker: &mut Checker<'_>, name: &'static str) -> Option<bool> {
        let node = self.option(checker, name)?;
        if !matches!(node.rule, Rule::TRUE | Rule::FALSE) {
            let title = format!("`{}` is neither true nor false", checker.text(node));
            checker.error(node.span, title, "write `true` or `false`");
        }
        Some(node.rule == Rule::TRUE)
    }

    /// Whether an option is given.
    pub fn has(&self, checker: &Checker<'_>, name: &str) -> bool {
        self.options().any(|option| checker.text(&option[0]).eq_ignore_ascii_case(name))
    }

    /// Which of two spellings of one option is given.
    pub fn either(
        &mut self,
        checker: &mut Checker<'_>,
        usual: &'static str,
        other: &'static str,
    ) -> &'static str {
        if !self.has(checker, usual) {
            self.asked.push(if self.has(checker, other) { usual } else { other });
            return if self.has(checker, other) { other } else { usual };
        }
        if let Some(node) = self.option(checker, other) {
            let title = format!("`{other}` is another word for `{usual}`, which is given too");
            checker.error(node.span, title, "keep one of them");
        }
        usual
    }

    /// The file that is its one object.
    pub fn file(&mut self, checker: &mut Checker<'_>) -> Option<PathBuf> {
        let Some(node) = self.objects.pop().filter(|node| node.rule == Rule::string) else {
            checker.error(
                self.call.span,
                "a file's name is needed here",
                "write it in quotes, as the first thing in the brackets",
            );
            return None;
        };
        let name = syntax::plain_text(node, checker.sources).replace('\\', "/");
        let path = syntax::beside(checker.sources, checker.files, node.span, &name);
        let found = checker.files.identify(&path).map_err(|why| {
            checker.error(
                node.span,
                format!("cannot read `{}`: {why}", path.display()),
                "the path starts from the folder of this file",
            );
        });
        found.ok()
    }

    /// Reports the arguments that nothing has asked for.
    pub fn finish(self, checker: &mut Checker<'_>) {
        for option in self.options() {
            checker.one_of(&option[0], "option", &self.asked);
        }
        for object in self.objects {
            checker.error(
                object.span,
                "this value has no name",
                format!("write it as `{}: ...`", self.asked.first().unwrap_or(&"name")),
            );
        }
    }
}

impl Checker<'_> {
    pub(super) fn number_within(&mut self, node: &Node, range: RangeInclusive<f64>) -> Option<f64> {
        let number = self.fixed_number(node)?;
        if !range.contains(&number) {
            let help = match range == FRACTION {
                true => "it must be from 0% to 100%".into(),
                false => format!("it must be from {} to {}", range.start(), range.end()),
            };
            self.error(node.span, format!("`{}` is out of range", self.text(node)), help);
        }
        Some(number.clamp(*range.start(), *range.end()))
    }

    pub(super) fn colour(&mut self, node: &Node) -> Option<Colour> {
        let text = (node.rule == Rule::string).then(|| syntax::plain_text(node, self.sources));
        let colour = text.as_deref().and_then(pathema_catalog::colour);
        if colour.is_none() {
            self.error(
                node.span,
                format!("`{}` is not a colour", self.text(node)),
                "write it in quotes as red, green and blue: \"#2a9db8\"",
            );
        }
        colour
    }
}
