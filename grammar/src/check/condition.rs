//! Conditions, which may bind variables.

use super::Checker;
use super::members::As;
use super::text_typos::Holder;
use super::typing::{Type, Typed, nothing};
use crate::play::{AREA, Class, Comparison, Constant, Expr, Form, Index, Pattern, Role, Topic};
use crate::suggest::mend;
use crate::syntax::{Node, Rule};
use crate::{limits, syntax};

impl Checker<'_> {
    /// A condition. What it binds stays bound.
    pub(super) fn condition(&mut self, node: &Node) -> Expr {
        let operands = || node.children.iter().step_by(2);
        if matches!(
            node.rule,
            Rule::sees
                | Rule::knows
                | Rule::believes
                | Rule::does
                | Rule::active
                | Rule::recalls
                | Rule::disbelieves
        ) {
            self.require_character(node);
        }
        let form = match node.rule {
            Rule::expr => Some(Form::Any(self.alternatives(
                operands(),
                "on only one side of this `or`",
                Self::condition,
            ))),
            Rule::conjunction => {
                Some(Form::All(operands().map(|operand| self.condition(operand)).collect()))
            }
            Rule::negation => Some(Form::Not(Box::new(
                self.locally("only inside this `not`", |checker| checker.condition(&node[1])),
            ))),
            Rule::sees => Some(Form::Sees(Box::new(self.sought(&node[1])))),
            Rule::knows => {
                let pattern = self.sought(&node[1]);
                let areas = matches!(pattern.class, Class::Kind(kind) if self.could_be_area(kind));
                Some(Form::Knows(Box::new(pattern), areas))
            }
            Rule::believes | Rule::disbelieves if let Some(teller) = node.after(Rule::FROM) => {
                self.heard(node, teller)
            }
            Rule::recalls => self.recalls(node),
            Rule::comparison if node.has(Rule::thought) => {
                return self.thinks(node, Self::condition);
            }
            Rule::believes => self.fact_pattern(&node[1]).map(|(fact, patterns)| {
                self.usage.sought_facts.push((fact, node[1].span));
                Form::Believes(fact, patterns)
            }),
            Rule::does => {
                let me = Pattern {
                    class: Class::Any,
                    role: Role::Equal(Expr { form: Form::Me, span: node.span }),
                };
                self.action_event(me, &node[1], Topic::Did).map(|event| Form::Does(Box::new(event)))
            }
            Rule::active => self.goal_name(&node[1]).map(Form::Active),
            Rule::during => self.happening(&node[1]).map(Form::During),
            Rule::chance => Some(self.chance(node)),
            Rule::comparison => self.comparison(node),
            _ => return self.value_of(node, Type::Truth),
        };
        let expr = form.map_or_else(|| nothing(node.span).0, |form| Expr { form, span: node.span });
        if !matches!(expr.form, Form::All(_) | Form::Any(_)) && expr.binds() {
            self.count_search(node);
        }
        expr
    }

    /// The condition after `when`, if the statement has one.
    pub(super) fn when(&mut self, node: &Node) -> Option<Expr> {
        node.after(Rule::WHEN).map(|condition| self.condition(condition))
    }

    /// A condition that is tried in every cycle.
    pub(super) fn polled(&mut self, node: &Node) -> Expr {
        self.scope.polled = true;
        let condition = self.condition(node);
        self.scope.polled = false;
        condition
    }

    pub(super) fn goal_name(&mut self, node: &Node) -> Option<Index> {
        let is_own =
            |checker: &Self, goal: Index| checker.could_have(checker.scope.me, As::Goal, goal);
        self.resolve_among(node, "goal", |checker| &checker.members.goals, &is_own)
    }

    /// Each search nests inside the one before when it runs.
    fn count_search(&mut self, node: &Node) {
        self.scope.searches += 1;
        if self.scope.searches == limits::SEARCHES + 1 {
            let title =
                format!("too many searches in one statement: the limit is {}", limits::SEARCHES);
            self.error(node.span, title, "split it into several");
        }
    }

    fn could_be_area(&self, kind: Index) -> bool {
        self.fits(Type::of(Class::Kind(kind)), Type::of(Class::Kind(AREA)))
    }

    fn chance(&mut self, node: &Node) -> Form {
        let probability = Box::new(self.amount(&node[1]));
        if let Some(number) = probability.number().filter(|&number| number > 1.0) {
            self.warn(
                probability.span,
                "a chance is at most 1, so this always holds",
                format!("did you mean `{number}%`?"),
            );
        }
        if let Some(unit) = node.after(Rule::PER) {
            return Form::Rate(
                probability,
                syntax::seconds_in(self.text(unit)),
                self.variables_since(0),
            );
        }
        if self.scope.polled {
            let title = "this `chance` is drawn in every cycle, so it depends on how often the character thinks";
            self.warn(node.span, title, format!("write `{} per min`", self.text(node)));
        }
        Form::Chance(probability)
    }

    fn comparison(&mut self, node: &Node) -> Option<Form> {
        if node.has(Rule::DOES) {
            self.require_character(node);
            let subject = self.sought(&node[0]);
            return self
                .action_event(subject, &node[2], Topic::Did)
                .map(|event| Form::Does(Box::new(event)));
        }
        if node.has(Rule::IS) {
            let (value, _) = self.value(&node[0]);
            return Some(Form::Is(Box::new(value), self.class(&node[2])));
        }
        let comparison = match self.text(&node[1]) {
            "==" => Comparison::Equal,
            "!=" | "≠" => Comparison::Unequal,
            "<" => Comparison::Less,
            "<=" | "≤" => Comparison::AtMost,
            ">" => Comparison::Greater,
            _ => Comparison::AtLeast,
        };
        if !matches!(comparison, Comparison::Equal | Comparison::Unequal) {
            return Some(Form::Compare(
                comparison,
                Box::new([self.number(&node[0]), self.number(&node[2])]),
            ));
        }
        let (left, right) = (self.value(&node[0]), self.value(&node[2]));
        self.check_comparable(&left, &right);
        Some(Form::Compare(comparison, Box::new([left.0, right.0])))
    }

    /// Two different entities may be compared. An entity and a number may not.
    fn check_comparable(&mut self, left: &Typed, right: &Typed) {
        self.require(right.0.span, right.1.widened(), left.1.widened());
        for (one, other) in [(left, right), (right, left)] {
            if let Form::Own(attribute, _) | Form::Attribute(_, attribute) = one.0.form
                && let Some((title, help)) = self.not_among(attribute, &other.0)
            {
                self.warn(other.0.span, title, help);
            }
            match one.0.form {
                Form::Own(name, None) | Form::Attribute(_, name) | Form::Feature(name, _) => {
                    self.note_sought_text(Holder::Attribute(name), &other.0);
                }
                Form::Variable(_) => self.note_sought_text(Holder::Variable, &other.0),
                _ => {}
            }
        }
    }

    /// What to say of a symbol that an attribute can never hold.
    pub(super) fn not_among(&self, attribute: Index, value: &Expr) -> Option<(String, String)> {
        let Form::Constant(Constant::Text(text)) = value.form else { return None };
        let text = &*self.play.texts[text as usize];
        let symbols = self.members.among.get(&attribute)?.as_ref()?;
        let title = format!(
            "`{text}` is not among the values of `{}`",
            self.members.attributes.name(attribute)
        );
        let help =
            || mend(text, symbols.iter().copied()).unwrap_or_else(|| "add it after `among`".into());
        (!symbols.contains(&text)).then(|| (title, help()))
    }
}
