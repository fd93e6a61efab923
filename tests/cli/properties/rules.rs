//! The matcher fires rules in the order of a naive one, which matches everything after each firing.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use pathema::{Mind, Order, Play, Value};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::harness::ann;

/// A program that fires more often than this is taken never to stop.
const MOST_FIRINGS: usize = 60;

/// Which of three kinds of fact it is, and its one argument.
type Fact = (u8, u8);

/// As a condition, `believes` or `not believes`. As an effect, `believe` or `forget`.
#[derive(Clone, Debug)]
struct Literal {
    is_positive: bool,
    kind: u8,
    /// A number, or else the rule's variable.
    argument: Option<u8>,
}

#[derive(Clone, Debug)]
struct Rule {
    priority: u8,
    /// The kind of fact that binds the variable.
    searches: u8,
    conditions: Vec<Literal>,
    effects: Vec<Literal>,
}

impl Literal {
    fn fact(&self, binding: u8) -> Fact {
        (self.kind, self.argument.unwrap_or(binding))
    }

    fn text(&self, positive: &str, negative: &str) -> String {
        let word = if self.is_positive { positive } else { negative };
        let argument = self.argument.map_or_else(|| "?x".to_owned(), |number| number.to_string());
        format!("{word} f{}({argument})", self.kind)
    }
}

/// A play whose character logs each firing as `rule:binding`, and then tells the log.
fn play(facts: &[Fact], rules: &[Rule]) -> String {
    let mut traits = vec!["has log: text = \"\" goal report { do tell(log) }".to_owned()];
    traits.extend(facts.iter().map(|(kind, argument)| format!("believes f{kind}({argument})")));
    for (number, Rule { priority, searches, conditions, effects }) in rules.iter().enumerate() {
        traits.push(format!("rule r{number} priority {priority} when believes f{searches}(?x)"));
        traits.extend(conditions.iter().map(|one| one.text("and believes", "and not believes")));
        traits.push(format!("-> set log = \"{{log}}{number}:{{?x}} \""));
        traits.extend(effects.iter().map(|one| one.text(", believe", ", forget")));
    }
    ann(&traits.join("\n"), "fact f0(number) fact f1(number) fact f2(number) action tell(?it:text)")
}

/// The rules and bindings that hold: rules as written, and facts oldest first.
fn matches(facts: &[Fact], rules: &[Rule]) -> Vec<(usize, u8)> {
    let mut found = Vec::new();
    for (number, rule) in rules.iter().enumerate() {
        for &(kind, binding) in facts {
            let holds = |one: &Literal| facts.contains(&one.fact(binding)) == one.is_positive;
            if kind == rule.searches && rule.conditions.iter().all(holds) {
                found.push((number, binding));
            }
        }
    }
    found
}

fn believe(facts: &mut Vec<Fact>, fact: Fact) {
    if !facts.contains(&fact) {
        facts.push(fact);
    }
}

/// The log that the language's definition gives, if the rules come to rest.
fn naive_log(mut facts: Vec<Fact>, rules: &[Rule]) -> Option<String> {
    let (mut fired, mut log) = (BTreeSet::<(usize, u8)>::new(), Vec::<String>::new());
    while log.len() <= MOST_FIRINGS {
        let holding = matches(&facts, rules);
        fired.retain(|firing| holding.contains(firing));
        let fresh = holding.into_iter().filter(|firing| !fired.contains(firing));
        let next = fresh.min_by_key(|&(number, _)| Reverse(rules[number].priority));
        let Some((number, binding)) = next else { return Some(log.concat()) };
        fired.insert((number, binding));
        log.push(format!("{number}:{binding} "));
        for effect in &rules[number].effects {
            if effect.is_positive {
                believe(&mut facts, effect.fact(binding));
            } else {
                facts.retain(|&fact| fact != effect.fact(binding));
            }
        }
    }
    None
}

fn literal() -> impl Strategy<Value = Literal> {
    (any::<bool>(), 0..3_u8, prop::option::of(0..3_u8))
        .prop_map(|(is_positive, kind, argument)| Literal { is_positive, kind, argument })
}

fn rule() -> impl Strategy<Value = Rule> {
    (0..3_u8, 0..3_u8, vec(literal(), 0..3), vec(literal(), 1..4)).prop_map(
        |(priority, searches, conditions, effects)| Rule {
            priority,
            searches,
            conditions,
            effects,
        },
    )
}

proptest! {
    #![proptest_config(super::cases(1000))]

    #[test]
    fn rules_fire_as_a_naive_matcher_fires_them(
        beliefs in vec((0..3_u8, 0..3_u8), 1..8),
        rules in vec(rule(), 1..6),
    ) {
        let mut facts = Vec::new();
        for belief in beliefs {
            believe(&mut facts, belief);
        }
        let text = play(&facts, &rules);
        let Some(expected) = naive_log(facts, &rules) else {
            return Err(TestCaseError::reject("the rules never stop"));
        };
        let orders = Mind::new(&Play::from_text(&text).unwrap(), 0).step(0);
        let [Order::Direct(report)] = &orders[..] else { panic!("{orders:?} from\n{text}") };
        prop_assert_eq!(report.objects.clone(), vec![Value::Text(expected)], "{}", text);
    }
}
