//! Effects: appraisals, feelings, `set`, and beliefs.

use super::Checker;
use super::lookup::universal;
use super::members::{As, UNIVERSAL};
use super::pattern::arguments;
use super::scope::Context;
use super::text_typos::Holder;
use super::typing::Type;
use crate::play::{Assign, Class, Effect, Expr, FACTORS, Form, Function, Index, Place};
use crate::syntax::{Node, Rule};

impl Checker<'_> {
    /// The effects of a statement. Only a reaction to an event can appraise it.
    pub(super) fn effects(&mut self, statement: &Node) -> Vec<Effect> {
        let effects = statement.list(Rule::effects).iter();
        effects.filter_map(|effect| self.effect(effect, statement.rule == Rule::on)).collect()
    }

    pub(super) fn effect(&mut self, node: &Node, reacts: bool) -> Option<Effect> {
        let entity_after = |checker: &mut Self, keyword: Rule| {
            node.after(keyword).map(|term| checker.value_of(term, Type::ENTITY))
        };
        match node.rule {
            Rule::appraisal if !reacts => {
                let title = format!(
                    "`{}` appraises an event, so it stands only after `on`",
                    self.text(&node[0])
                );
                self.error(
                    node[0].span,
                    title,
                    "here, launch the emotion directly, as in `feel joy 5`",
                );
                None
            }
            Rule::appraisal if node.has(Rule::DESIRABILITY) => {
                self.usage.reads_liking |= node.has(Rule::FOR);
                Some(Effect::Desirability(self.number(&node[1]), entity_after(self, Rule::FOR)))
            }
            Rule::appraisal => Some(Effect::Praiseworthiness(self.number(&node[1]))),
            Rule::feel => {
                let (emotion, potential) = (self.emotion(&node[1]), self.number(&node[2]));
                let toward = entity_after(self, Rule::TOWARD);
                Some(Effect::Feel(emotion?, potential, toward))
            }
            Rule::believe => self.belief(&node[1]),
            Rule::tell => self.tell(node),
            Rule::forget => {
                let pattern = self
                    .locally("only inside this `forget`", |checker| checker.fact_pattern(&node[1]));
                pattern.map(|(fact, patterns)| Effect::Forget(fact, patterns))
            }
            _ => self.set(node),
        }
    }

    /// A whole fact, to be believed.
    pub(super) fn belief(&mut self, call: &Node) -> Option<Effect> {
        let fact = self.resolve(&call[0], "fact", |checker| &checker.declared.facts.names)?;
        let classes = self.signatures.facts[fact as usize].clone();
        let given = arguments(call);
        self.usage.believed.insert(fact);
        if !self.has_arguments(call, self.text(&call[0]), given, classes.len()..=classes.len()) {
            return None;
        }
        let values = self.given(given, &classes, |place| Holder::Fact(fact, place));
        Some(Effect::Believe(fact, values, call.span))
    }

    /// The arguments of a belief, or the objects of an action.
    pub(super) fn given<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n Node>,
        classes: &[Class],
        holder: impl Fn(usize) -> Holder,
    ) -> Vec<Expr> {
        let mut values = Vec::with_capacity(classes.len());
        for (node, &class) in nodes.into_iter().zip(classes) {
            let value = self.argument(|checker| checker.value_of(node, Type::of(class)));
            self.texts.write(holder(values.len()), &value);
            self.warn_if_condition(&value, holder(values.len()));
            values.push(value);
        }
        values
    }

    pub(super) fn set(&mut self, node: &Node) -> Option<Effect> {
        let assign = match self.text(&node[2]) {
            "=" => Assign::Set,
            "+=" => Assign::Add,
            _ => Assign::Subtract,
        };
        let place = self.place(&node[1]);
        let (value, found) = self.value(&node[3]);
        let (whose, attribute) = place?;
        let wanted =
            universal(attribute).map_or(self.attribute_type(attribute), |(_, wanted)| wanted);
        if assign != Assign::Set {
            self.require(node[1].span, wanted, Type::Number);
            self.require(value.span, found, Type::Number);
        }
        self.require(value.span, found, wanted);
        if let Some((title, help)) = self.not_among(attribute, &value) {
            self.error(value.span, title, help);
        }
        self.texts.write(Holder::Attribute(attribute), &value);
        let place = match universal(attribute) {
            Some((function, _)) => Place::Model(whose, function),
            None => Place::Attribute(whose, attribute),
        };
        Some(Effect::Set(place, assign, value))
    }

    /// Whose attribute a `set` changes, and which.
    fn place(&mut self, node: &Node) -> Option<(Expr, Index)> {
        let (whose, found, name) = match (node.rule, &node.children[..]) {
            (Rule::word, _) => {
                (Expr { form: Form::Me, span: node.span }, Type::Entity(self.scope.me), node)
            }
            (Rule::member, [mood, _])
                if self.text(mood) == "mood" && self.members.attributes.get("mood").is_none() =>
            {
                self.error(
                    node.span,
                    "mood cannot be set",
                    "it moves with the emotions, and rests at the `temperament`",
                );
                return None;
            }
            (Rule::member, [base @ .., name]) => {
                let (whose, found) = self.member(base);
                (whose, found, name)
            }
            _ => {
                self.error(
                    node.span,
                    format!("`{}` cannot be set", self.text(node)),
                    "name an attribute, as in `set hunger = 0` or `set ?x.trust += 1`",
                );
                return None;
            }
        };
        let attribute = match node.rule {
            Rule::word => {
                let fits = |checker: &Self, own: Index| {
                    checker.is_own(own) || (own as usize) < FACTORS.len() + UNIVERSAL.len()
                };
                self.resolve_among(name, "attribute", |checker| &checker.members.attributes, &fits)?
            }
            _ => self.attribute_of(&whose, found, name)?,
        };
        if let Some(why) = self.why_unsettable(&whose, found, attribute) {
            self.error(name.span, format!("`{}` cannot be set here", self.text(name)), why);
            return None;
        }
        if self.is_in_mind() && !matches!(whose.form, Form::Me) {
            self.usage.imagined.insert(attribute);
        }
        Some((whose, attribute))
    }

    /// Why an attribute of someone of a type cannot be set from here, if it cannot.
    fn why_unsettable(&self, whose: &Expr, found: Type, attribute: Index) -> Option<&'static str> {
        let is_me = matches!(whose.form, Form::Me);
        let in_mind = self.is_in_mind();
        let declared = self.could_have(found.who(), As::Attribute, attribute);
        Some(match universal(attribute) {
            Some((Function::Area | Function::Holder, _)) if is_me || !in_mind => {
                "an action moves things, with `goes to` or `put`"
            }
            Some(_) if !in_mind => {
                "it is in a character's mind, where only that character can set it"
            }
            Some(_) => return None,
            None if declared || (in_mind && self.is_notion_of(found.who(), attribute)) => {
                return None;
            }
            None if (attribute as usize) < FACTORS.len() => {
                "personality is given once, by `personality`"
            }
            None if self.could_have(found.who(), As::Feature, attribute) => {
                "it is a feature, which is worked out from its expression"
            }
            None => "it is an opinion, which only its holder's mind can set",
        })
    }

    pub(super) fn is_in_mind(&self) -> bool {
        matches!(self.scope.context, Context::Mind | Context::Goal)
    }
}
