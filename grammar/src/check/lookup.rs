//! What a bare name means, and what a name after a dot does.

use super::Checker;
use super::declare::Thing;
use super::lints::NESTED_FACT;
use super::members::{As, UNIVERSAL};
use super::mention::Space;
use super::names::Names;
use super::personas::Who;
use super::scope::Context;
use super::typing::{Type, Typed, constant, nothing};
use crate::play::{AREA, Constant, Emotion, Expr, FACTORS, Form, Function, Index, Reading};
use crate::source::Span;
use crate::suggest::{fold, mend, nearest};
use crate::syntax::{Node, Rule};

/// The built-in values other than emotions and the Big Five.
const READINGS: [(&str, Reading); 8] = [
    ("day", Reading::Day),
    ("said", Reading::Said),
    ("time", Reading::Time),
    ("clock", Reading::Clock),
    ("elapsed", Reading::Elapsed),
    ("likelihood", Reading::Likelihood),
    ("positive", Reading::Emotions(Emotion::POSITIVE)),
    ("negative", Reading::Emotions(Emotion::NEGATIVE)),
];

/// What a bare name can be.
pub(super) enum Meaning {
    Value(Typed),
    /// Which is a value nowhere, but is a pattern.
    Kind(Index),
}

impl<'a> Checker<'a> {
    /// A bare name where a value is needed.
    pub(super) fn named_value(&mut self, node: &Node) -> Typed {
        self.offer_values(node, Type::Unknown, false);
        match self.meaning(node) {
            Some(Meaning::Value(typed)) => typed,
            Some(Meaning::Kind(_)) => {
                let name = self.text(node);
                let help = format!(
                    "find one with `sees ?x:{name}`, and use `?x`; or ask whether `?x is {name}`"
                );
                self.error(
                    node.span,
                    format!("`{name}` is a kind, and one thing is needed here"),
                    help,
                );
                nothing(node.span)
            }
            None => nothing(node.span),
        }
    }

    /// Resolves a bare name, or reports it.
    pub(super) fn meaning(&mut self, node: &Node) -> Option<Meaning> {
        let name = self.text(node);
        let exact = self.exact_meaning(name, node.span).map(|meaning| (meaning, None));
        let (meaning, meant) = exact.or_else(|| {
            let loose = self.loose_spellings(name).into_iter().filter_map(|meant| {
                Some(((self.exact_meaning(&meant, node.span)?, Some(meant.clone())), meant))
            });
            let loose = loose.collect();
            self.only_loose_match(node, "name", loose, |checker| checker.advise_on_name(name))
        })?;
        self.note_meaning(node.span, meant.as_deref().unwrap_or(name));
        if let Meaning::Value((Expr { form: Form::Reading(reading), .. }, _)) = meaning {
            self.check_reading(node, reading);
        }
        Some(meaning)
    }

    pub(super) fn exact_meaning(&mut self, name: &str, span: Span) -> Option<Meaning> {
        let value = |form: Form, found: Type| Some(Meaning::Value((Expr { form, span }, found)));
        if let Some(option) = self.binding(name) {
            return value(Form::Variable(option.variable), option.found);
        }
        let Some(own) = self.members.attributes.get(name).filter(|&own| self.is_own(own)) else {
            return self.shared_meaning(name, span);
        };
        // A trait is checked once for all who have it, and only some of them may have the name.
        match self.shared_meaning(name, span).filter(|_| !matches!(self.scope.me, Who::Persona(_)))
        {
            Some(Meaning::Value((otherwise, found))) if own as usize >= FACTORS.len() => {
                value(Form::Own(own, Some(Box::new(otherwise))), found.or(self.attribute_type(own)))
            }
            _ => value(Form::Own(own, None), self.attribute_type(own)),
        }
    }

    /// Whether `self` could have an attribute, a need or a plain feature.
    pub(super) fn is_own(&self, name: Index) -> bool {
        let has = |how: As| self.could_have(self.scope.me, how, name);
        self.scope.context != Context::World && (has(As::Attribute) || has(As::Feature))
    }

    /// The meanings that are the same for everyone.
    fn shared_meaning(&mut self, name: &str, span: Span) -> Option<Meaning> {
        let number = |form: Form| Meaning::Value((Expr { form, span }, Type::Number));
        if let Some(thing) = self.thing(name) {
            return Some(match thing {
                Thing::Kind(kind) => Meaning::Kind(kind),
                Thing::Entity(entity) => Meaning::Value(self.entity_value(entity, span)),
            });
        }
        if self.members.symbols.get(name).is_some() {
            return Some(Meaning::Value((
                constant(Constant::Text(self.intern_text(name)), span),
                Type::Text,
            )));
        }
        let position = |names: &[&str]| names.iter().position(|&known| known == name);
        let reading = (self.declared.curves.names.get(name).map(Reading::Curve))
            .or_else(|| {
                READINGS.iter().find(|(known, _)| *known == name).map(|&(_, reading)| reading)
            })
            .or_else(|| position(&Emotion::NAMES).map(|emotion| Reading::Emotions(1 << emotion)));
        if reading == Some(Reading::Said) {
            return Some(Meaning::Value((
                Expr { form: Form::Reading(Reading::Said), span },
                Type::Text,
            )));
        }
        let factor = || position(&FACTORS).map(|factor| Form::Own(factor as Index, None));
        reading.map(Form::Reading).or_else(factor).map(number)
    }

    pub(super) fn entity_value(&self, entity: Index, span: Span) -> Typed {
        let persona = self.play.entities[entity as usize].persona;
        (constant(Constant::Entity(entity), span), Type::Entity(Who::Persona(persona)))
    }

    pub(super) fn built_in_names(&self) -> impl Iterator<Item = &str> {
        let options = self
            .scope
            .bound
            .iter()
            .map(|binding| binding.name)
            .filter(|name| !name.starts_with('?'));
        options.chain(READINGS.map(|(name, _)| name)).chain(Emotion::NAMES).chain(FACTORS)
    }

    /// The namespaces in which a bare name is the same for everyone, nearest first.
    pub(super) fn shared_namespaces(&self) -> [&Names<'a>; 3] {
        [&self.declared.world, &self.members.symbols, &self.declared.curves.names]
    }

    fn loose_spellings(&self, name: &str) -> Vec<String> {
        let folded = fold(name);
        let spaces = [&self.members.attributes].into_iter().chain(self.shared_namespaces());
        let declared =
            spaces.flat_map(|space| space.loosely(name).iter().map(|&index| space.name(index)));
        let built_in = self.built_in_names().filter(|known| fold(known) == folded);
        let mut spellings = Vec::from_iter(declared.chain(built_in).map(String::from));
        spellings.sort();
        spellings.dedup();
        spellings
    }

    fn advise_on_name(&self, name: &str) -> Option<String> {
        let (members, declared) = (&self.members, &self.declared);
        let attribute = members.attributes.get(name);
        let has = |how: As| {
            attribute.is_some_and(|attribute| self.could_have(Who::Anyone, how, attribute))
        };
        let usage = match name {
            _ if self.binding(&format!("?{name}")).is_some() => format!("?{name}"),
            _ if UNIVERSAL.contains(&name) => format!("self.{name}"),
            "mood" => "mood.valence".into(),
            "valence" | "activity" => format!("mood.{name}"),
            _ if has(As::Function) => format!("{name}(...)"),
            _ if has(As::Notion) => format!("?x.{name}"),
            _ if self.scope.is_argument && declared.facts.names.get(name).is_some() => {
                return Some(NESTED_FACT.into());
            }
            _ if declared.facts.names.get(name).is_some() => format!("believes {name}"),
            _ if declared.happenings.names.get(name).is_some() => format!("during {name}"),
            _ if members.goals.get(name).is_some() => format!("goal {name} active"),
            _ if declared.actions.names.get(name).is_some() => format!("does {name}"),
            _ if has(As::Attribute) || has(As::Feature) => {
                return Some(format!(
                    "others have `{name}`, but no one here does: declare it in this kind too"
                ));
            }
            _ if declared.sensors.names.get(name).is_some() => {
                let help =
                    "a sensor is not a value: to keep which one fired, list the word after `among`";
                return Some(help.into());
            }
            _ => {
                let own = members.attributes.filtered(|own| self.is_own(own));
                let shared = self.shared_namespaces().into_iter().flat_map(|space| space.all());
                let names = own.chain(shared).chain(self.built_in_names());
                nearest(name, names.chain(["self", "true", "false", "none"]))?.into()
            }
        };
        Some(format!("did you mean `{usage}`?"))
    }

    pub(super) fn check_reading(&mut self, node: &Node, reading: Reading) {
        let name = self.text(node);
        let in_goal = self.scope.context == Context::Goal;
        match reading {
            Reading::Elapsed | Reading::Likelihood if !in_goal => {
                self.error(
                    node.span,
                    format!("`{name}` has a meaning only inside a goal"),
                    "move this into a goal",
                );
            }
            Reading::Emotions(_) if in_goal => {
                let help = format!(
                    "declare `feature ... = {name}`, and read that: then each character can show it in its own way"
                );
                self.warn(
                    node.span,
                    format!("this goal reads the emotion `{name}`, and should read a feature"),
                    help,
                );
            }
            Reading::Emotions(_) | Reading::Valence | Reading::Activity | Reading::Said => {
                self.require_character(node)
            }
            _ => {}
        }
    }

    /// A value, and the names that follow it after dots.
    pub(super) fn member(&mut self, parts: &[Node]) -> Typed {
        let [base @ .., name] = parts else { return nothing(Span::default()) };
        let Some(first) = base.first() else { return self.value(name) };
        let span = first.span.to(name.span);
        if let Some(reading) = self.mood(base, name) {
            self.check_reading(first, reading);
            return (Expr { form: Form::Reading(reading), span }, Type::Number);
        }
        let (whose, found) = self.member(base);
        let Some(attribute) = self.attribute_of(&whose, found, name) else { return nothing(span) };
        let (form, found) = match universal(attribute) {
            Some((function, found)) => (Form::Apply(function, vec![whose]), found),
            None if matches!(whose.form, Form::Me) && self.is_own(attribute) => {
                (Form::Own(attribute, None), self.attribute_type(attribute))
            }
            None => {
                self.note_read_of(attribute, &whose, found, name.span);
                (Form::Attribute(Box::new(whose), attribute), self.attribute_type(attribute))
            }
        };
        (Expr { form, span }, found)
    }

    fn mood(&mut self, base: &[Node], name: &Node) -> Option<Reading> {
        let ([word] | [Node { rule: Rule::SELF, .. }, word]) = base else { return None };
        if !self.text(word).eq_ignore_ascii_case("mood") {
            return None;
        }
        let dimensions = ["valence", "activity"];
        let declared =
            self.members.attributes.get("mood").is_some() || self.thing("mood").is_some();
        if declared && !dimensions.contains(&self.text(name)) {
            return None;
        }
        self.note(word.span, "value", Span::default());
        Some(if self.one_of(name, "part of mood", &dimensions) == Some(1) {
            Reading::Activity
        } else {
            Reading::Valence
        })
    }

    /// The attribute that a name after a dot means.
    pub(super) fn attribute_of(&mut self, whose: &Expr, found: Type, node: &Node) -> Option<Index> {
        // The stand-in for an error has no attributes, and has been reported.
        if matches!(whose.form, Form::Constant(Constant::None))
            && !self.sources.text(whose.span).eq_ignore_ascii_case("none")
        {
            return None;
        }
        self.require(whose.span, found, Type::ENTITY);
        let (who, is_me) = (found.who(), matches!(whose.form, Form::Me));
        let fits = move |checker: &Self, attribute: Index| {
            (attribute as usize) < FACTORS.len() + UNIVERSAL.len()
                || checker.could_have(who, As::Attribute, attribute)
                || (is_me && checker.is_own(attribute))
                || checker.is_notion_of(who, attribute)
        };
        let name = self.text(node);
        let Some(attribute) =
            self.members.attributes.get(name).filter(|&attribute| !fits(self, attribute))
        else {
            let found =
                self.find_among(node, "attribute", |checker| &checker.members.attributes, &fits)?;
            let meant = self.play.attributes[found as usize].clone();
            self.note_member(node.span, (Space::Attributes, &meant), who);
            return Some(found);
        };
        let help = match self.could_have(who, As::Feature, attribute) {
            true => Some("it is a feature, which only its owner can read".into()),
            false => {
                let is_offered =
                    |other: Index| other as usize >= FACTORS.len() && fits(self, other);
                mend(name, self.members.attributes.filtered(is_offered))
            }
        };
        let title = format!("`{}` has no attribute `{name}`", self.sources.text(whose.span));
        self.error(node.span, title, help.unwrap_or_else(|| "declare it with `has`".into()));
        None
    }

    /// Whether `self` could have an opinion or a percept of this name about someone.
    pub(super) fn is_notion_of(&self, who: Who, name: Index) -> bool {
        let about = self.members.about.get(&name).map_or(&[][..], Vec::as_slice);
        self.could_have(self.scope.me, As::Notion, name)
            && about.iter().any(|&about| self.personas.overlap(about, who))
    }
}

/// The function that reads `area`, `holder` or `impact`, and its type.
pub(super) fn universal(attribute: Index) -> Option<(Function, Type)> {
    let function = Function::of_attribute(attribute)?;
    let holds = match function {
        Function::Area => Type::Entity(Who::Kind(AREA)),
        Function::Holder => Type::ENTITY,
        _ => Type::Number,
    };
    Some((function, holds))
}
