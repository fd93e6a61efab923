//! A tree over an action's lines, so that choosing one tries only those that could fit.
//!
//! A line is filed under all that it demands outright: an object, something `==` a constant, or a fact.
//! Whatever is found is still tested in full.

use pathema_grammar::play::{self, Comparison, Expr, Form, Function, Index};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::joins::{conjuncts, plain_variable};
use crate::eval::{Compiler, Context};
use crate::state::{Columns, Value, hash, hashes_alone};

/// The most things that one line is filed under.
const DEEPEST: usize = 8;

/// Something to look at, and the hash of what must be found there.
pub(super) type Key = (Probe, u64);

/// Something that can be looked at before any line is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Probe {
    Entity(Whose),
    Own(Index),
    Attribute(Whose, Index),
    Area(Whose),
    /// Each fact of a name.
    Belief(Index),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Whose {
    Object(usize),
    Me,
    Fixed(Value),
}

/// The lines that demand the same things, and those that demand more.
#[derive(Default)]
pub(super) struct Node {
    lines: Vec<u32>,
    branches: FxHashMap<Probe, FxHashMap<u64, Node>>,
}

fn hash_of(values: &[Value]) -> u64 {
    let columns = values.len().min(DEEPEST);
    hash(((1_u64 << columns) - 1) as Columns, values)
}

impl Node {
    /// Each list keeps the order in which the lines are given.
    pub fn of<'k>(lines: impl Iterator<Item = (u32, &'k [Key])>) -> Self {
        let mut root = Self::default();
        for (line, keys) in lines {
            let node = keys.iter().fold(&mut root, |node, &(probe, hash)| {
                node.branches.entry(probe).or_default().entry(hash).or_default()
            });
            node.lines.push(line);
        }
        root
    }

    /// The lists that hold every line that could fit a call, in the order of their first lines.
    pub fn candidates(&self, cx: &mut Context<'_>, arguments: &[Value]) -> SmallVec<[&[u32]; 8]> {
        let mut lists = SmallVec::<[&[u32]; 8]>::new();
        let mut open = SmallVec::<[&Self; 8]>::from_slice(&[self]);
        while let Some(node) = open.pop() {
            lists.extend((!node.lines.is_empty()).then_some(&node.lines[..]));
            for (&probe, next) in &node.branches {
                let value = |whose| match whose {
                    Whose::Object(position) => arguments[position],
                    Whose::Me => cx.id.into(),
                    Whose::Fixed(value) => value,
                };
                let found = match probe {
                    Probe::Entity(whose) => value(whose),
                    Probe::Own(name) => cx.own(name).unwrap_or_default(),
                    Probe::Attribute(whose, name) => cx.attribute(value(whose), name),
                    Probe::Area(whose) => cx.universal(value(whose), Function::Area),
                    Probe::Belief(fact) => {
                        match cx.me.facts.find(fact).map(|it| cx.me.facts.rows(it)) {
                            Some(rows) if rows.len() > next.len() => open.extend(next.values()),
                            Some(rows) => {
                                open.extend(rows.iter().filter_map(|it| next.get(&hash_of(it))))
                            }
                            None => {}
                        }
                        continue;
                    }
                };
                open.extend(next.get(&hash_of(&[found])));
            }
        }
        // A line may draw from the dice, so the order of a hash map must not decide which are tried.
        lists.sort_unstable_by_key(|list| std::cmp::Reverse(list[0]));
        lists
    }
}

impl Compiler<'_> {
    /// What a line can be filed under.
    pub(super) fn keys(&self, says: &play::Says) -> Vec<Key> {
        let objects = &says.call.objects;
        let constant = |expr: &Expr| match expr.form {
            Form::Constant(it) => Some(Value::of(it)).filter(|&it| hashes_alone(it)),
            _ => None,
        };
        let whose = |expr: &Expr| match expr.form {
            Form::Me => Some(Whose::Me),
            Form::Variable(it) => objects
                .iter()
                .position(|object| plain_variable(object) == Some(it))
                .map(Whose::Object),
            _ => constant(expr).map(Whose::Fixed),
        };
        let probe = |expr: &Expr| match &expr.form {
            Form::Own(name, None) if self.is_pure(expr) => Some(Probe::Own(*name)),
            Form::Attribute(of, name) => Some(Probe::Attribute(whose(of)?, *name)),
            Form::Apply(Function::Area, of) => Some(Probe::Area(whose(&of[0])?)),
            _ => whose(expr).map(Probe::Entity),
        };
        let key = |expr: &Expr| match &expr.form {
            Form::Compare(Comparison::Equal, sides) => [[0, 1], [1, 0]]
                .into_iter()
                .find_map(|[a, b]| Some((probe(&sides[a])?, hash_of(&[constant(&sides[b])?])))),
            Form::Believes(fact, patterns) => {
                let values = patterns.iter().map(|it| constant(it.expr()?));
                Some((Probe::Belief(*fact), hash_of(&values.collect::<Option<Vec<_>>>()?)))
            }
            _ => None,
        };
        let named = objects.iter().enumerate().filter_map(|(position, it)| {
            Some((Probe::Entity(Whose::Object(position)), hash_of(&[constant(it.expr()?)?])))
        });
        let mut keys =
            Vec::from_iter(says.when.iter().flat_map(conjuncts).filter_map(key).chain(named));
        keys.sort_unstable();
        keys.truncate(DEEPEST);
        keys
    }
}
