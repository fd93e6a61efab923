//! Calls of functions, aggregates and features.

use std::ops::RangeInclusive;

use super::Checker;
use super::lints::NESTED_FACT;
use super::members::As;
use super::mention::Space;
use super::typing::{Type, Typed, constant, nothing};
use crate::diagnostic::Diagnostic;
use crate::play::{Aggregate, Constant, Emotion, Emotions, Expr, Form, Function, Index, Reading};
use crate::source::Span;
use crate::suggest::{fold, nearest};
use crate::syntax::{Node, Rule};

/// Each plain function, with how many arguments it takes and of what type.
const FUNCTIONS: [(&str, Function, RangeInclusive<usize>, Type); 13] = [
    ("mod", Function::Mod, 2..=2, Type::Number),
    ("news", Function::News, 1..=1, Type::ENTITY),
    ("min", Function::Min, 2..=usize::MAX, Type::Number),
    ("max", Function::Max, 2..=usize::MAX, Type::Number),
    ("abs", Function::Abs, 1..=1, Type::Number),
    ("clamp", Function::Clamp, 3..=3, Type::Number),
    ("floor", Function::Floor, 1..=1, Type::Number),
    ("random", Function::Random, 2..=2, Type::Number),
    ("distance", Function::Distance, 1..=1, Type::ENTITY),
    ("route", Function::Route, 1..=1, Type::ENTITY),
    ("hops", Function::Hops, 1..=1, Type::ENTITY),
    ("free", Function::Free, 1..=1, Type::ENTITY),
    ("liking", Function::Liking, 1..=1, Type::ENTITY),
];

/// The functions whose arguments are not all values.
const SPECIAL: [&str; 7] = ["count", "sum", "lowest", "highest", "feels", "progress", "certainty"];

impl Checker<'_> {
    /// `name(arguments)`.
    pub(super) fn application(&mut self, node: &Node) -> Typed {
        let (span, arguments) = (node.span, &node[1].children[..]);
        let Some(name) = self.function_name(&node[0]) else { return nothing(span) };
        let feature =
            self.members.attributes.get(&name).filter(|&feature| self.is_function(feature));
        match feature {
            Some(_) => self.note_member(node[0].span, (Space::Attributes, &name), self.scope.me),
            None => self.note(node[0].span, "function", Span::default()),
        }
        if node.has(Rule::FOR) || (feature.is_none() && SPECIAL[..4].contains(&name.as_str())) {
            return self.aggregate(node, &name).unwrap_or_else(|| nothing(span));
        }
        let plain = FUNCTIONS.iter().find(|function| function.0 == name);
        let count = match (feature, plain) {
            (None, Some(function)) => function.2.clone(),
            (None, None) if name == "feels" => 1..=2,
            _ => 1..=1,
        };
        if !self.has_arguments(node, &name, arguments, count) {
            return nothing(span);
        }
        let form = match (feature, plain) {
            (Some(feature), _) => {
                let form = Form::Feature(feature, Box::new(self.value(&arguments[0]).0));
                return (Expr { form, span }, self.attribute_type(feature));
            }
            (None, Some(&(_, function, _, wanted))) => {
                if wanted != Type::Number {
                    self.require_character(node);
                }
                self.usage.reads_liking |= function == Function::Liking;
                if function == Function::News {
                    self.share_all();
                }
                Some(Form::Apply(
                    function,
                    arguments.iter().map(|argument| self.value_of(argument, wanted)).collect(),
                ))
            }
            _ if name == "certainty" => return self.certainty(node),
            _ if name == "feels" => self.feels(arguments),
            _ => self
                .happening(&arguments[0])
                .map(|happening| Form::Reading(Reading::Progress(happening))),
        };
        form.map_or_else(|| nothing(span), |form| (Expr { form, span }, Type::Number))
    }

    fn is_function(&self, name: Index) -> bool {
        self.could_have(self.scope.me, As::Function, name)
    }

    /// The features that take an argument, and the functions.
    pub(super) fn function_names(&self) -> Vec<String> {
        let own = self.members.attributes.filtered(|own| self.is_function(own));
        let built_in = FUNCTIONS.iter().map(|function| function.0).chain(SPECIAL);
        own.map(String::from).chain(built_in.map(String::from)).collect()
    }

    /// The right spelling of a function or a feature.
    fn function_name(&mut self, node: &Node) -> Option<String> {
        self.offer_values(node, Type::Unknown, false);
        let (name, attributes) = (self.text(node), &self.members.attributes);
        let built_in = || FUNCTIONS.iter().map(|function| function.0).chain(SPECIAL);
        if attributes.get(name).is_some_and(|feature| self.is_function(feature)) {
            return Some(name.into());
        }
        if let Some(known) = built_in().find(|known| known.eq_ignore_ascii_case(name)) {
            return Some(known.into());
        }
        let loose =
            attributes.loosely(&fold(name)).iter().filter(|&&feature| self.is_function(feature));
        let loose = loose.map(|&feature| {
            (attributes.name(feature).to_owned(), attributes.name(feature).to_owned())
        });
        self.only_loose_match(node, "function", loose.collect(), |checker| {
            let attributes = &checker.members.attributes;
            let declared = &checker.declared;
            let usage = match attributes.get(name) {
                Some(own) if checker.is_own(own) => {
                    return Some(format!("`{name}` takes no argument: remove the brackets"));
                }
                _ if checker.scope.is_argument && declared.facts.names.get(name).is_some() => {
                    return Some(NESTED_FACT.into());
                }
                _ if declared.facts.names.get(name).is_some() => format!("believes {name}(...)"),
                _ if declared.actions.names.get(name).is_some() => format!("does {name}(...)"),
                _ if Emotion::NAMES.contains(&name) => format!("feels({name}, ...)"),
                _ => nearest(name, checker.function_names().iter().map(String::as_str))?.into(),
            };
            Some(format!("did you mean `{usage}`?"))
        })
    }

    /// Reports a call with the wrong number of arguments.
    pub(super) fn has_arguments(
        &mut self,
        call: &Node,
        name: &str,
        given: &[impl Sized],
        wanted: RangeInclusive<usize>,
    ) -> bool {
        // The arguments of a call that is being typed are checked, however many it has so far.
        let is_typed = self.holds_cursor(call) && (call.rule == Rule::call || !given.is_empty());
        if wanted.contains(&given.len()) || is_typed {
            return true;
        }
        let count = if given.len() < *wanted.start() { *wanted.start() } else { *wanted.end() };
        let noun = if count == 1 { "argument" } else { "arguments" };
        let error = Diagnostic::error(
            call.span,
            format!("`{name}` takes {count} {noun}, and is given {}", given.len()),
        );
        let text = self.text(call).as_bytes();
        let comma = text.windows(3).position(|three| {
            three[1] == b',' && three[0].is_ascii_digit() && three[2].is_ascii_digit()
        });
        self.report(error.help(match comma.filter(|_| given.len() > count) {
            Some(at) => {
                let (digits, text) = (|c: char| c.is_ascii_digit(), self.text(call));
                let (whole, fraction) = (&text[..=at], &text[at + 2..]);
                let whole = &whole[whole.trim_end_matches(digits).len()..];
                let fraction =
                    &fraction[..fraction.len() - fraction.trim_start_matches(digits).len()];
                format!("a decimal is written with a point: `{whole}.{fraction}`")
            }
            None if given.len() < count => "add what is missing".into(),
            None => "remove what is too many".into(),
        }));
        false
    }

    fn aggregate(&mut self, node: &Node, name: &str) -> Option<Typed> {
        let (aggregate, value, over) = match (name, &node[1].children[..], node.after(Rule::FOR)) {
            ("count", [over], None) => (Aggregate::Sum, None, over),
            ("sum", [value], Some(over)) => (Aggregate::Sum, Some(value), over),
            ("lowest", [value], Some(over)) => (Aggregate::Lowest, Some(value), over),
            ("highest", [value], Some(over)) => (Aggregate::Highest, Some(value), over),
            _ => {
                let help = "write `count(condition)`, or `sum`, `lowest` or `highest` with `(value for condition)`";
                self.error(node.span, format!("`{name}` is not written like this"), help);
                return None;
            }
        };
        self.locally("only inside this aggregate", |checker| {
            let outer = checker.scope.bound.len();
            let errors = checker.diagnostics.errors();
            let condition = checker.condition(over);
            let variables = checker.variables_since(outer);
            if variables.is_empty() && errors == checker.diagnostics.errors() {
                let help =
                    "it ranges over the bindings of a new variable, as in `count(sees ?x:fish)`";
                checker.error(over.span, format!("this `{name}` has no variable of its own"), help);
            }
            let value = value
                .map_or(constant(Constant::Number(1.0), node.span), |value| checker.number(value));
            let form = Form::Aggregate(aggregate, Box::new([value, condition]), variables);
            Some((Expr { form, span: node.span }, Type::Number))
        })
    }

    fn feels(&mut self, arguments: &[Node]) -> Option<Form> {
        let emotions = self.emotions(&arguments[0])?;
        self.check_reading(&arguments[0], Reading::Emotions(emotions));
        Some(match arguments.get(1) {
            Some(toward) => Form::Feels(emotions, Box::new(self.value_of(toward, Type::ENTITY))),
            None => Form::Reading(Reading::Emotions(emotions)),
        })
    }

    /// An emotion, or `positive` or `negative`.
    pub(super) fn emotions(&mut self, node: &Node) -> Option<Emotions> {
        let all = match self.text(node) {
            "positive" => Emotion::POSITIVE,
            "negative" => Emotion::NEGATIVE,
            _ => return self.emotion(node).map(Emotion::bit),
        };
        self.note(node.span, "value", Span::default());
        Some(all)
    }

    pub(super) fn emotion(&mut self, node: &Node) -> Option<Emotion> {
        self.one_of(node, "emotion", &Emotion::NAMES).map(|index| Emotion::ALL[index])
    }

    pub(super) fn happening(&mut self, node: &Node) -> Option<Index> {
        self.resolve(node, "happening", |checker| &checker.declared.happenings.names)
    }
}
