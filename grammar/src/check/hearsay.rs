//! Beliefs that have grounds: `tell`, `from`, `certainty`, `one`, and rules with `while`.

use super::pattern::arguments;
use super::typing::{Type, Typed, nothing};
use super::{Checker, next_index};
use crate::play::{
    self, CHARACTER, Class, Effect, Expr, Form, Index, Pattern, Relation, Role, Tiding, Weighing,
};
use crate::syntax::{Node, Rule};

/// Picks out one of a weighing's relations.
type Part = fn(&mut Weighing) -> &mut Option<Index>;

impl Checker<'_> {
    /// Adds a fact that the play does not declare. Its name finds it again after an edit.
    pub(super) fn hidden_fact(&mut self, name: String, width: usize, relation: Relation) -> Index {
        self.play.facts.push((name.into(), width));
        self.play.relations.push(relation);
        next_index(&self.play.relations) - 1
    }

    /// A fact's weighing, which is begun if it has none.
    fn weighing(&mut self, fact: Index) -> Option<&mut Weighing> {
        let grounds = self.play.weighing(fact).map(|it| it.grounds);
        let grounds = grounds.unwrap_or_else(|| self.add_part(fact, "grounds", 3));
        let Relation::Declared { weighing, .. } = &mut self.play.relations[fact as usize] else {
            return None;
        };
        let [tellers, denied, shared] = [None; 3];
        let new = Weighing { grounds, tellers, denied, shared, sole: None, fades: None };
        Some(weighing.get_or_insert(new))
    }

    fn add_part(&mut self, fact: Index, what: &str, more: usize) -> Index {
        let (name, width) = self.play.facts[fact as usize].clone();
        self.hidden_fact(format!("{name} ({what})"), width + more, Relation::Part(fact))
    }

    fn wanted(&mut self, fact: Index, what: &str, more: usize, part: Part) -> Option<Index> {
        let known = *part(self.weighing(fact)?);
        let index = known.unwrap_or_else(|| self.add_part(fact, what, more));
        *part(self.weighing(fact)?) = Some(index);
        Some(index)
    }

    /// The relation of who is thought to believe a fact.
    pub(super) fn shared(&mut self, fact: Index) -> Option<Index> {
        self.wanted(fact, "shared", 2, |it| &mut it.shared)
    }

    /// Takes the `one` and the `fades` of each fact, once all of them have their numbers.
    pub(super) fn check_weighings(&mut self) {
        for (fact, node) in (0..).zip(self.declared.facts.nodes.clone()) {
            let types = node.list(Rule::columns);
            let marked = self.single(types.iter().filter(|it| it.rule == Rule::sole), "one");
            let sole = marked.and_then(|marked| types.iter().position(|it| it.span == marked.span));
            let sole = sole.filter(|&it| it < self.play.facts[fact as usize].1);
            let fades = node.after(Rule::FADES).map(|it| self.duration(it, 1) as f64 / 1000.0);
            if (sole.is_some() || fades.is_some())
                && let Some(weighing) = self.weighing(fact)
            {
                (weighing.sole, weighing.fades) = (sole, fades);
            }
        }
    }

    /// `believes fact from who`, or `disbelieves`.
    pub(super) fn heard(&mut self, node: &Node, teller: &Node) -> Option<Form> {
        let found = self.fact_pattern(&node[1]);
        let teller = self.pattern(teller, Type::of(Class::Kind(CHARACTER)));
        let (fact, mut patterns) = found?;
        self.usage.sought_facts.push((fact, node[1].span));
        patterns.push(teller);
        if node.rule == Rule::believes {
            return Some(Form::Believes(
                self.wanted(fact, "from", 1, |it| &mut it.tellers)?,
                patterns,
            ));
        } else if self.weighing(fact)?.sole.is_none() {
            let title = format!("nothing can disprove `{}`", self.text(&node[1][0]));
            self.warn(
                node[1].span,
                title,
                "mark a value that it has only one of, as in `fact thief(one character)`",
            );
        }
        Some(Form::Believes(self.wanted(fact, "denied", 1, |it| &mut it.denied)?, patterns))
    }

    pub(super) fn tell(&mut self, node: &Node) -> Option<Effect> {
        let hearer = self.value_of(&node[1], Type::of(Class::Kind(CHARACTER)));
        let call = &node[2];
        let tiding = if call.rule == Rule::ANY_ {
            self.share_all();
            Tiding::News(None)
        } else if arguments(call).iter().any(|it| it.rule == Rule::ANY_) {
            let (fact, patterns) =
                self.locally("only inside this `tell`", |it| it.fact_pattern(call))?;
            self.shared(fact);
            Tiding::News(Some((fact, patterns)))
        } else {
            let Effect::Believe(fact, values, _) = self.belief(call)? else { return None };
            self.weighing(fact);
            Tiding::Fact(fact, values)
        };
        Some(Effect::Tell(hearer, tiding))
    }

    /// Has everyone keep track of who has heard each fact that can be passed on.
    pub(super) fn share_all(&mut self) {
        for fact in 0..next_index(&self.declared.facts.nodes) {
            if let Relation::Declared { is_private: false, .. } = self.play.relations[fact as usize]
            {
                self.shared(fact);
            }
        }
    }

    /// `certainty(fact)`, whose argument has been read as a value.
    pub(super) fn certainty(&mut self, node: &Node) -> Typed {
        let (given, span) = (&node[1][0], node.span);
        self.require_character(node);
        let call = match given.rule {
            Rule::word => {
                Node { rule: Rule::call, span: given.span, children: [given.clone()].into() }
            }
            Rule::application => given.clone(),
            _ => {
                self.error(
                    given.span,
                    "a fact is needed here",
                    "write such as `certainty(thief(Rui))`",
                );
                return nothing(span);
            }
        };
        let believed = self.usage.believed.clone();
        let Some(Effect::Believe(fact, values, _)) = self.belief(&call) else {
            return nothing(span);
        };
        self.usage.believed = believed;
        self.usage.sought_facts.push((fact, call.span));
        self.weighing(fact);
        (Expr { form: Form::Certainty(fact, values), span }, Type::Number)
    }

    /// Makes a rule's beliefs last only as long as its condition, by a second rule that withdraws them.
    pub(super) fn make_lasting(&mut self, rule: &mut play::Rule) {
        let beliefs = rule.effects.extract_if(.., |it| matches!(it, Effect::Believe(..)));
        let beliefs = Vec::from_iter(beliefs.filter_map(|it| match it {
            Effect::Believe(fact, values, _) => Some((fact, values)),
            _ => None,
        }));
        if beliefs.is_empty() {
            let title = "`while` withdraws only beliefs, and this rule has none";
            return self.warn(rule.span, title, "write `when`, or have it `believe` something");
        }
        let is_fixed =
            |it: &&Expr| matches!(it.form, Form::Constant(_) | Form::Variable(_) | Form::Me);
        for value in beliefs.iter().flat_map(|it| &it.1).filter(|it| !is_fixed(it)) {
            let help = "have the condition bind it, as in `while knows ?a:area and ?a == Rui.area -> believe seen_in(?a)`";
            self.warn(
                value.span,
                "this is worked out once, when the rule fires, and not kept up to date",
                help,
            );
        }
        let facts = Vec::from_iter(beliefs.iter().map(|it| it.0));
        facts.iter().for_each(|&fact| _ = self.weighing(fact));
        let names = Vec::from_iter(facts.iter().map(|&it| &*self.play.facts[it as usize].0));
        let name = format!("{} (holds up {})", rule.name, names.join(", "));
        let twins = self.play.facts.iter().filter(|it| it.0.starts_with(&name)).count();
        let width = rule.variables.len() + 1;
        let support = self.hidden_fact(name + &"'".repeat(twins), width, Relation::Support(facts));
        let number = self.play.variables as Index;
        self.play.variables += 1;
        let variables = [&rule.variables[..], &[number]].concat();
        let expr = |form| Expr { form, span: rule.when.span };
        let bound = variables.iter().map(|&it| Pattern { class: Class::Any, role: Role::Bind(it) });
        let mut still = rule.when.clone();
        pin(&mut still, &rule.variables);
        let operands = [Form::Believes(support, bound.collect()), Form::Not(still.into())];
        rule.effects.insert(0, Effect::Support(support, rule.variables.clone(), beliefs));
        rule.withdrawal = Some(Box::new(play::Rule {
            name: format!("{}, ceasing to hold", rule.name).into(),
            span: rule.span,
            priority: f64::INFINITY,
            when: expr(Form::All(operands.map(expr).into())),
            variables,
            effects: vec![Effect::Withdraw(support, number)],
            withdrawal: None,
        }));
    }
}

/// Has a condition test some of the variables that it would bind.
fn pin(condition: &mut Expr, variables: &[play::Variable]) {
    let span = condition.span;
    let patterns = match &mut condition.form {
        Form::All(parts) | Form::Any(parts) => {
            return parts.iter_mut().for_each(|it| pin(it, variables));
        }
        Form::Sees(pattern) | Form::Knows(pattern, _) => vec![&mut **pattern],
        Form::Believes(_, patterns) => patterns.iter_mut().collect(),
        Form::Does(event) => {
            let options = event.options.iter_mut().map(|it| &mut it.1);
            event.objects.iter_mut().chain(options).chain([&mut event.subject]).collect()
        }
        _ => return,
    };
    for pattern in patterns {
        if let Role::Bind(it) = pattern.role
            && variables.contains(&it)
        {
            pattern.role = Role::Equal(Expr { form: Form::Variable(it), span });
        }
    }
}
