//! The traits of kinds and entities.

use super::Checker;
use super::expression::{negated, scaled};
use super::graph::Edges;
use super::members::declared_type;
use super::personas::Who;
use super::scope::Context;
use super::text_typos::Holder;
use super::typing::{Type, constant};
use crate::play::{Attribute, Class, Constant, Drift, Expr, FACTORS, Form, Index, Sort, Trait};
use crate::syntax::{Node, Rule};
use crate::{play, syntax};

impl Checker<'_> {
    pub(super) fn check_traits(&mut self) {
        for (node, owner) in self.personas.traits.clone() {
            self.enter(Context::Mind, owner);
            let checked = self.a_trait(node).unwrap_or(Trait::Settled);
            self.play.traits.push(checked);
            self.play.places.push(node.whole_span());
        }
        self.play.local.sort_unstable();
        self.play.local.dedup();
        self.check_goals();
        self.check_feature_cycles();
        for follower in std::mem::take(&mut self.personas.followers) {
            self.enter(Context::Mind, Who::Persona(self.play.entities[follower as usize].persona));
            let traits = self.declared.entities[follower as usize].node.block();
            let valued = traits.iter().filter(|node| matches!(node.rule, Rule::has | Rule::need));
            let starts = valued
                .filter_map(|node| self.attribute(node))
                .filter_map(|attribute| Some((attribute.name, attribute.start?)));
            let mut starts: Vec<(Index, Expr)> = starts.collect();
            starts.shrink_to_fit();
            self.play.entities[follower as usize].starts = starts;
        }
    }

    fn a_trait(&mut self, node: &Node) -> Option<Trait> {
        Some(match node.rule {
            Rule::has | Rule::need | Rule::opinion => {
                Trait::Attribute(Box::new(self.attribute(node)?))
            }
            Rule::seats => Trait::Seats(self.literal(&node[1]) as u32),
            Rule::senses => Trait::Senses(
                self.sought(&node[1]),
                node.after(Rule::WITHIN).map(|hops| self.literal(hops) as u32),
            ),
            Rule::sight => Trait::Sight(Box::new([self.amount(&node[1]), self.amount(&node[2])])),
            Rule::memory => {
                Trait::Memory(self.literal(&node[1]) as usize, self.number_after(node, Rule::FOR))
            }
            Rule::knows => Trait::Knows(self.sought(&node[1])),
            Rule::believes if let Some(from) = node.child(Rule::FROM) => {
                self.error(
                    from.span,
                    "a starting belief is the character's own",
                    "have someone `tell` it",
                );
                return None;
            }
            Rule::remembers => self.remembers(node)?,
            Rule::trusts => {
                let (whom, when) = (self.sought(&node[1]), self.when(node));
                let trust = self.amount(&node[2]);
                self.warn_of_a_large_share(Some(&node[2]), trust.number());
                Trait::Trusts(whom, trust, when)
            }
            Rule::believes => Trait::Believes(self.belief(&node[1])?),
            Rule::ignores => Trait::Ignores(self.trigger(node)),
            Rule::perceives => {
                let (whom, when) = (self.sought(&node[1]), self.when(node));
                Trait::Perceives(
                    whom,
                    when,
                    node.all(Rule::percept).filter_map(|percept| self.percept(percept)).collect(),
                )
            }
            Rule::personality => Trait::Personality(self.personality(node)),
            Rule::temperament => Trait::Temperament(
                Box::new([self.number(&node[2]), self.number(&node[4])]),
                self.number_after(node, Rule::FADES),
            ),
            Rule::emotion => {
                let emotions = node[1]
                    .children
                    .iter()
                    .filter_map(|name| self.emotions(name))
                    .fold(0, |all, one| all | one);
                Trait::Emotions(
                    emotions,
                    self.number_after(node, Rule::THRESHOLD),
                    self.number_after(node, Rule::FADES),
                    node.after(Rule::BUILDS).and_then(|share| {
                        self.fixed_number(share)
                            .inspect(|&it| self.warn_of_a_large_share(Some(share), Some(it)))
                    }),
                )
            }
            Rule::attitude => {
                let (whom, when) = (self.sought(&node[1]), self.when(node));
                let appeal = self.number(&node[2]);
                Trait::Attitude(
                    whom,
                    if node.has(Rule::DISLIKES) { negated(appeal) } else { appeal },
                    when,
                )
            }
            Rule::on => Trait::Reaction(self.trigger(node), self.effects(node)),
            Rule::feature => {
                let parameter =
                    node.child(Rule::variable).map(|variable| self.bind(variable, Type::Unknown));
                let (value, _) = self.value(&node.child(Rule::start_value)?[0]);
                let name = self.members.attributes.get(self.text(&node[1]))?;
                self.texts.write(Holder::Attribute(name), &value);
                Trait::Feature(name, parameter, value)
            }
            Rule::says => self.says(node)?,
            Rule::offers => self.offers(node)?,
            Rule::called => self.called(node),
            Rule::production => Trait::Rule(Box::new(self.rule(node)?)),
            _ => return None,
        })
    }

    fn attribute(&mut self, node: &Node) -> Option<Attribute> {
        let name = self.members.attributes.get(self.text(&node[1]))?;
        self.play.local.extend(node.has(Rule::LOCAL).then_some(name));
        let range =
            node.child(Rule::range).map(|range| [self.number(&range[1]), self.number(&range[2])]);
        if let Some([low, high]) = &range
            && low.number().zip(high.number()).is_some_and(|(low, high)| low > high)
        {
            self.error(low.span.to(high.span), "this range is empty", "write the lesser end first");
        }
        let (sort, wanted) = match node.rule {
            Rule::need => (Sort::Need(self.drift(node)?), Type::Number),
            Rule::opinion => (
                Sort::Opinion(self.class(&node[3]), self.number_after(node, Rule::FADES)),
                Type::Unknown,
            ),
            _ => {
                let class = declared_type(node).map_or(Class::Any, |class| self.class(class));
                let among = Vec::from_iter(
                    node.list_after(Rule::AMONG)
                        .iter()
                        .map(|symbol| self.intern_text(self.text(symbol))),
                );
                (Sort::Has { private: node.has(Rule::PRIVATE), class, among }, Type::of(class))
            }
        };
        let wanted = if range.is_some() { Type::Number } else { wanted };
        let start = node.child(Rule::start_value).map(|value| self.value_of(&value[0], wanted));
        if let (Some(start), Sort::Has { among, .. }) = (&start, &sort)
            && let Form::Constant(value) = start.form
            && !among.is_empty()
            && value != Constant::None
            && !among.iter().any(|&symbol| value == Constant::Text(symbol))
        {
            let title = format!(
                "`{}` is not among the values of `{}`",
                self.sources.text(start.span),
                self.text(&node[1])
            );
            self.error(
                start.span,
                title,
                "start with one of the symbols after `among`; they must not also name entities",
            );
        }
        start.iter().for_each(|start| self.texts.write(Holder::Attribute(name), start));
        Some(Attribute { name, start, range, sort })
    }

    fn drift(&mut self, need: &Node) -> Option<Drift> {
        if let Some(curve) = need.after(Rule::FOLLOWS) {
            return self
                .resolve(curve, "curve", |checker| &checker.declared.curves.names)
                .map(Drift::Follows);
        }
        let rate = self
            .number_after(need, Rule::GROWS)
            .or_else(|| self.number_after(need, Rule::FALLS).map(negated));
        Some(Drift::Rate(match rate.zip(need.after(Rule::PER)) {
            Some((rate, unit)) => scaled(rate, 1.0 / syntax::seconds_in(self.text(unit))),
            None => constant(Constant::Number(0.0), need.span),
        }))
    }

    fn percept(&mut self, node: &Node) -> Option<(Index, Expr)> {
        let name = self.members.attributes.get(self.text(&node[0]))?;
        if super::lookup::universal(name).is_some() {
            self.error(
                node[0].span,
                format!("`{}` cannot be perceived as other than it is", self.text(&node[0])),
                "choose another name",
            );
        }
        let value = self.value_of(&node[1], self.attribute_type(name));
        self.texts.write(Holder::Attribute(name), &value);
        Some((name, value))
    }

    fn personality(&mut self, node: &Node) -> Vec<(Index, Expr)> {
        let Some(string) = node.child(Rule::string) else {
            let factor = |factor: &Node| {
                let name = self.one_of(&factor[0], "factor of personality", &FACTORS);
                let value = self.number(&factor[1]);
                Some((name? as Index, value))
            };
            return node.all(Rule::factor).filter_map(factor).collect();
        };
        // For each letter of the type: the two that it can be, and the factor that the first raises.
        let letters = [(b'E', b'I', 2), (b'N', b'S', 0), (b'F', b'T', 3), (b'J', b'P', 1)];
        let written = syntax::plain_text(string, self.sources).to_ascii_uppercase();
        let factors = Vec::from_iter(written.bytes().zip(letters).filter_map(
            |(letter, (high, low, factor))| {
                let value = Constant::Number(if letter == high { 0.5 } else { -0.5 });
                (letter == high || letter == low).then(|| (factor, constant(value, string.span)))
            },
        ));
        if factors.len() != 4 || written.len() != 4 {
            self.error(
                string.span,
                format!("`{written}` is not a Myers-Briggs type"),
                "it has four letters: E or I, N or S, F or T, and J or P",
            );
        }
        factors
    }

    fn rule(&mut self, node: &Node) -> Option<play::Rule> {
        let priority = node.after(Rule::PRIORITY).map_or(0.0, |priority| self.literal(priority));
        let when = self.polled(node.after(Rule::WHEN).or(node.after(Rule::WHILE))?);
        let (variables, effects) = (self.variables_since(0), self.effects(node));
        let mut rule = play::Rule {
            withdrawal: None,
            name: self.text(&node[1]).into(),
            span: node[1].span,
            priority,
            when,
            variables,
            effects,
        };
        self.warn_of_counting(&rule);
        self.warn_of_counting_twice(&rule);
        if node.has(Rule::WHILE) {
            self.make_lasting(&mut rule);
        }
        Some(rule)
    }

    /// Features call one another by name, so what one means depends on who has it.
    fn check_feature_cycles(&mut self) {
        let traits = &self.play.traits;
        let mut reads = vec![Vec::new(); traits.len()];
        for (reads, checked) in reads.iter_mut().zip(traits) {
            let Trait::Feature(_, _, value) = checked else { continue };
            value.walk(&mut |part| {
                if let Form::Own(name, _) | Form::Feature(name, _) = part.form {
                    reads.push((name, part.span));
                }
            });
        }
        let name_of = |index: Index| match traits[index as usize] {
            Trait::Feature(name, ..) => Some(name),
            _ => None,
        };
        let mut edges: Edges = vec![Vec::new(); traits.len()];
        for (reader, read, span) in self.references(&reads, name_of) {
            edges[reader as usize].push((read, span));
        }
        self.dependencies_first(&mut edges, "features", Self::trait_name);
    }
}
