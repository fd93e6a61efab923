//! The matcher fires rules in the order of a naive one, which matches everything after each firing.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use pathema::{Mind, Play, Value};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::harness::ann;

/// A program that would fire more often than this is given a guard that stops it.
const MOST_FIRINGS: usize = 120;
const KINDS: u8 = 3;
const VARIABLES: usize = 4;

/// Its kind, and its two arguments.
type Fact = (u8, [u8; 2]);
type Binding = [Option<u8>; VARIABLES];

#[derive(Clone, Copy, Debug)]
enum Term {
    Number(u8),
    Variable(usize),
    Any,
}

#[derive(Clone, Copy, Debug)]
struct Pattern(u8, [Term; 2]);

#[derive(Clone, Copy, Debug)]
enum Test {
    Believes(Pattern),
    Not(Pattern),
    /// The same terms, in one kind of fact or another.
    Either(Pattern, u8),
    Less(Term, Term),
    /// There are fewer facts of a kind than this.
    Few(u8, usize),
}

#[derive(Clone, Copy, Debug)]
enum Effect {
    Believe(Pattern),
    Forget(Pattern),
}

#[derive(Clone, Debug)]
struct Rule {
    priority: u8,
    tests: Vec<Test>,
    effects: Vec<Effect>,
}

impl Term {
    fn value(self, binding: &Binding) -> Option<u8> {
        match self {
            Self::Number(number) => Some(number),
            Self::Variable(variable) => binding[variable],
            Self::Any => None,
        }
    }

    /// Itself, unless it is a variable that has no value.
    fn or(self, bound: &Binding, other: Self) -> Self {
        self.value(bound).map_or(other, |_| self)
    }

    fn text(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Variable(variable) => format!("?v{variable}"),
            Self::Any => "any".into(),
        }
    }
}

impl Pattern {
    fn closed(self, bound: &Binding, other: Term) -> Self {
        Self(self.0, self.1.map(|term| term.or(bound, other)))
    }

    fn text(self) -> String {
        format!("f{}({}, {})", self.0, self.1[0].text(), self.1[1].text())
    }

    fn unify(self, (kind, values): Fact, mut binding: Binding) -> Option<Binding> {
        for (term, value) in self.1.into_iter().zip(values) {
            if kind != self.0 || term.value(&binding).is_some_and(|wanted| wanted != value) {
                return None;
            } else if let Term::Variable(variable) = term {
                binding[variable] = Some(value);
            }
        }
        Some(binding)
    }
}

impl Test {
    fn text(self) -> String {
        match self {
            Self::Believes(it) => format!("believes {}", it.text()),
            Self::Not(it) => format!("not believes {}", it.text()),
            Self::Either(it, kind) => {
                format!("(believes {} or believes {})", it.text(), Pattern(kind, it.1).text())
            }
            Self::Less(left, right) => format!("{} < {}", left.text(), right.text()),
            Self::Few(kind, most) => format!("count(believes f{kind}(?p, ?q)) < {most}"),
        }
    }

    /// The ways in which it holds, with the oldest facts first.
    fn ways(self, facts: &[Fact], binding: Binding) -> Vec<Binding> {
        let search = |it: Pattern| facts.iter().filter_map(move |&fact| it.unify(fact, binding));
        let holds = match self {
            Self::Believes(it) => return search(it).collect(),
            Self::Either(it, kind) => {
                return search(it).chain(search(Pattern(kind, it.1))).collect();
            }
            Self::Not(it) => search(it).next().is_none(),
            Self::Less(left, right) => left.value(&binding) < right.value(&binding),
            Self::Few(kind, most) => facts.iter().filter(|fact| fact.0 == kind).count() < most,
        };
        Vec::from_iter(holds.then_some(binding))
    }
}

impl Effect {
    fn closed(self, bound: &Binding) -> Self {
        match self {
            Self::Believe(it) => Self::Believe(it.closed(bound, Term::Number(1))),
            Self::Forget(it) => Self::Forget(it.closed(bound, Term::Any)),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Believe(it) => format!("believe {}", it.text()),
            Self::Forget(it) => format!("forget {}", it.text()),
        }
    }

    fn apply(self, facts: &mut Vec<Fact>, binding: Binding) {
        match self {
            Self::Believe(Pattern(kind, terms)) => {
                let fact = (kind, terms.map(|term| term.value(&binding).unwrap()));
                facts.extend((!facts.contains(&fact)).then_some(fact));
            }
            Self::Forget(it) => facts.retain(|&fact| it.unify(fact, binding).is_none()),
        }
    }
}

impl Rule {
    /// Mends whatever would read a variable before it is bound. Also gives those that it binds.
    fn closed(mut self) -> (Self, Binding) {
        let mut bound = Binding::default();
        for test in &mut self.tests {
            match test {
                Test::Believes(it) | Test::Either(it, _) => it.1.iter().for_each(|term| {
                    if let Term::Variable(variable) = *term {
                        bound[variable] = Some(0);
                    }
                }),
                Test::Not(it) => *it = it.closed(&bound, Term::Any),
                Test::Less(left, right) => {
                    *left = left.or(&bound, Term::Number(1));
                    *right = right.or(&bound, Term::Number(3));
                }
                Test::Few(..) => {}
            }
        }
        self.effects.iter_mut().for_each(|effect| *effect = effect.closed(&bound));
        (self, bound)
    }

    fn bindings(&self, facts: &[Fact]) -> Vec<Binding> {
        self.tests.iter().fold(vec![Binding::default()], |so_far, test| {
            let mut seen = BTreeSet::new();
            let ways = so_far.into_iter().flat_map(|binding| test.ways(facts, binding));
            ways.filter(|&way| seen.insert(way)).collect()
        })
    }
}

/// How a firing is logged.
fn entry(number: usize, binding: &Binding, text: impl Fn(usize, u8) -> String) -> String {
    let values = binding.iter().enumerate().filter_map(|(at, it)| Some(text(at, (*it)?)));
    format!("{number}:{} ", String::from_iter(values))
}

/// A play whose character logs each firing. Each of `news` comes by a sensor.
fn play(facts: &[Fact], rules: &[(Rule, Binding)], news: &[Vec<Effect>], guard: &str) -> String {
    let list = |effects: &[Effect]| Vec::from_iter(effects.iter().map(Effect::text)).join(", ");
    let mut traits = vec![r#"has log: text = "" has firings = 0"#.to_owned()];
    traits.extend(facts.iter().map(|(kind, [a, b])| format!("believes f{kind}({a}, {b})")));
    traits.extend(news.iter().zip(0..).map(|(it, at)| format!("on sensor s{at} -> {}", list(it))));
    for (number, (Rule { priority, tests, effects }, bound)) in rules.iter().enumerate() {
        let when = Vec::from_iter(tests.iter().map(|test| test.text())).join(" and ");
        let entry = entry(number, bound, |variable, _| format!("{{?v{variable}}}"));
        traits.push(format!("rule r{number} priority {priority} when {when} {guard}"));
        traits
            .push(format!(r#"-> set log = "{{log}}{entry}", set firings += 1, {}"#, list(effects)));
    }
    let facts = (0..KINDS).map(|kind| format!("fact f{kind}(number, number) sensor s{kind} "));
    ann(&traits.join("\n"), &String::from_iter(facts))
}

/// The log that the language's definition gives.
fn naive_log(mut facts: Vec<Fact>, rules: &[(Rule, Binding)], news: &[Vec<Effect>]) -> Vec<String> {
    let (mut fired, mut log, mut news) = (BTreeSet::new(), Vec::new(), news.iter());
    while log.len() < MOST_FIRINGS {
        let holding = Vec::from_iter(rules.iter().enumerate().flat_map(|(number, rule)| {
            rule.0.bindings(&facts).into_iter().map(move |binding| (number, binding))
        }));
        fired.retain(|firing| holding.contains(firing));
        let fresh = holding.into_iter().filter(|firing| !fired.contains(firing));
        let (effects, binding) = match fresh.min_by_key(|it| Reverse(rules[it.0].0.priority)) {
            Some((number, binding)) => {
                fired.insert((number, binding));
                log.push(entry(number, &binding, |_, value| value.to_string()));
                (&rules[number].0.effects, binding)
            }
            None if news.len() > 0 => (news.next().unwrap(), Binding::default()),
            None => break,
        };
        effects.iter().for_each(|effect| effect.apply(&mut facts, binding));
    }
    log
}

fn term() -> impl Strategy<Value = Term> {
    prop_oneof![
        2 => (0..6_u8).prop_map(Term::Number),
        8 => (0..VARIABLES).prop_map(Term::Variable),
        1 => Just(Term::Any),
    ]
}

fn pattern() -> impl Strategy<Value = Pattern> {
    (0..KINDS, [term(), term()]).prop_map(|(kind, terms)| Pattern(kind, terms))
}

fn effect() -> impl Strategy<Value = Effect> {
    prop_oneof![3 => pattern().prop_map(Effect::Believe), 2 => pattern().prop_map(Effect::Forget)]
}

fn rule() -> impl Strategy<Value = (Rule, Binding)> {
    let test = prop_oneof![
        6 => pattern().prop_map(Test::Believes),
        2 => pattern().prop_map(Test::Not),
        1 => (pattern(), 0..KINDS).prop_map(|(it, kind)| Test::Either(it, kind)),
        1 => (term(), term()).prop_map(|(left, right)| Test::Less(left, right)),
        1 => (0..KINDS, 1..30_usize).prop_map(|(kind, most)| Test::Few(kind, most)),
    ];
    (0..3_u8, vec(test, 1..5), vec(effect(), 1..4))
        .prop_map(|(priority, tests, effects)| Rule { priority, tests, effects }.closed())
}

/// Few enough to be matched afresh, or so many that they are indexed and the joins are planned.
fn facts() -> impl Strategy<Value = Vec<Fact>> {
    let few = vec((0..KINDS, [0..3_u8, 0..3_u8]), 1..10);
    let kind = prop_oneof![8 => Just(0_u8), 3 => Just(1), 1 => Just(2)];
    let many = vec((kind, [0..10_u8, 0..10_u8]), 30..130);
    prop_oneof![few, many].prop_map(|mut facts| {
        let mut seen = BTreeSet::new();
        facts.retain(|&fact| seen.insert(fact));
        facts
    })
}

proptest! {
    #![proptest_config(super::cases(1000))]

    #[test]
    fn rules_fire_as_a_naive_matcher_fires_them(
        facts in facts(),
        rules in vec(rule(), 1..6),
        news in vec(vec(effect().prop_map(|it| it.closed(&Binding::default())), 1..4), 0..3),
    ) {
        let expected = naive_log(facts.clone(), &rules, &news);
        let guard = format!("and firings < {MOST_FIRINGS}");
        let text = play(&facts, &rules, &news, if expected.len() < MOST_FIRINGS { "" } else { &guard });
        let mut mind = Mind::new(&Play::from_text(&text).unwrap(), 0);
        mind.step(0);
        for at in 0..news.len() as u64 {
            mind.press(&format!("s{at}")).unwrap();
            mind.step(100 * (at + 1));
        }
        prop_assert_eq!(mind.read("Ann", "log").unwrap(), Value::Text(expected.concat()), "{}", text);
    }
}
