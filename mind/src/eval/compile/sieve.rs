//! Lets a crowd share the work of a search. What anyone can see of a candidate is the same for all, so in
//! each cycle the first to pass over one does it for the rest.

use pathema_grammar::play::{Class, Comparison, Expr, Form, Function, Index, Role, Variable};
use smallvec::{SmallVec, smallvec};

use super::joins::plain_variable;
use crate::eval::{Compiler, Context, Slot, topic};
use crate::state::{CROWD, Entity, Passed, Shown, TOLERANCE, Value, World, hash, hashes_alone};

/// How many positions are handed over at once, since threads take turns at them.
const BATCH: usize = 16;

/// Some positions among those of a class in an area, in order.
pub(super) type Positions = SmallVec<[usize; BATCH]>;

/// Some tests of an entity that are the same whoever looks.
pub(crate) struct Sieve {
    class: Class,
    tests: Vec<Test>,
    /// If there are any, one of these attributes must equal something of the searcher's own.
    keys: Vec<(Index, Key)>,
}

enum Test {
    /// A visible attribute, or its holder, against a constant.
    Shows(Index, Comparison, Value),
    /// Whether an attribute is to hold, or not to.
    Holds(Index, bool),
    /// It is doing an action, or has done it since the searcher's last cycle.
    Does(Index),
}

/// What stays the same throughout one search.
enum Key {
    Me,
    Own(Index),
    Variable(usize),
    Attribute(usize, Index),
}

/// The name of a variable's attribute or holder, if an expression is one.
fn shown(expr: &Expr, variable: Variable) -> Option<Index> {
    let (whose, name) = match &expr.form {
        Form::Attribute(whose, name) => (&**whose, *name),
        Form::Apply(Function::Holder, arguments) => (arguments.first()?, Shown::HOLDER),
        _ => return None,
    };
    matches!(whose.form, Form::Variable(it) if it == variable).then_some(name)
}

/// Those of an equality, or of an `or` of them.
fn keys(expr: &Expr, variable: Variable) -> Option<Vec<(Index, Key)>> {
    let other = |expr: &Expr| match expr.form {
        Form::Variable(it) if it != variable => Some(it as usize),
        _ => None,
    };
    let key = |own: &Expr, key: &Expr| {
        let key = match &key.form {
            Form::Me => Key::Me,
            Form::Own(name, None) => Key::Own(*name),
            Form::Attribute(whose, name) => Key::Attribute(other(whose)?, *name),
            _ => Key::Variable(other(key)?),
        };
        Some(vec![(shown(own, variable)?, key)])
    };
    match &expr.form {
        Form::Compare(Comparison::Equal, it) => key(&it[0], &it[1]).or_else(|| key(&it[1], &it[0])),
        Form::Any(parts) => {
            let each: Option<Vec<_>> = parts.iter().map(|part| keys(part, variable)).collect();
            Some(each?.into_iter().flatten().collect())
        }
        _ => None,
    }
}

impl Compiler<'_> {
    /// For a `sees` that binds, with as many of the operands after it as anyone would find the same. Also
    /// gives the variable, and says whether its tests are all the operands.
    pub(super) fn sieve(&self, operands: &[&Expr]) -> Option<(Sieve, Variable, bool)> {
        let (Expr { form: Form::Sees(pattern), .. }, rest) = operands.split_first()? else {
            return None;
        };
        let Role::Bind(variable) = pattern.role else { return None };
        let mut sieve = Sieve { class: pattern.class, tests: Vec::new(), keys: Vec::new() };
        for operand in rest {
            match (self.public_test(operand, variable), keys(operand, variable)) {
                (Some(test), _) => sieve.tests.push(test),
                (None, Some(keys)) if sieve.keys.is_empty() => sieve.keys = keys,
                _ => break,
            }
        }
        let is_whole = sieve.tests.len() == rest.len();
        Some((sieve, variable, is_whole))
    }

    fn public_test(&self, expr: &Expr, variable: Variable) -> Option<Test> {
        match &expr.form {
            Form::Compare(comparison, parts) => {
                let Form::Constant(constant) = parts[1].form else { return None };
                Some(Test::Shows(shown(&parts[0], variable)?, *comparison, self.constant(constant)))
            }
            Form::Does(event) if event.objects.is_empty() && event.options.is_empty() => {
                let is_its = plain_variable(&event.subject) == Some(variable)
                    && event.subject.class == Class::Any;
                is_its.then(|| Test::Does(topic(self.play, event.topic)))
            }
            Form::Not(inner) => Some(Test::Holds(shown(inner, variable)?, false)),
            _ => Some(Test::Holds(shown(expr, variable)?, true)),
        }
    }
}

impl Sieve {
    /// For those who may be found doing an action.
    pub(super) fn of_doers(class: Class, action: Index) -> Self {
        Self { class, tests: vec![Test::Does(action)], keys: Vec::new() }
    }

    /// If a character in a crowd would find just what it says, what those that it wants are filed under. It
    /// must have looked.
    pub(super) fn files(&self, cx: &Context<'_>) -> Option<SmallVec<[u64; 2]>> {
        let tested = self.tests.iter().filter_map(|test| match test {
            Test::Shows(name, ..) | Test::Holds(name, _) => Some(name),
            Test::Does(_) => None,
        });
        let mut names = tested.chain(self.keys.iter().map(|key| &key.0));
        if !cx.has_perceived
            || !cx.scratch.is_in_crowd
            || names.any(|it| cx.compiled.imagined.contains(it))
        {
            return None;
        } else if self.keys.is_empty() {
            return Some(smallvec![0]);
        }
        let wanted = self.keys.iter().map(|(name, key)| {
            let value = match *key {
                Key::Me => cx.id.into(),
                Key::Own(name) => {
                    let slot = Some(cx.persona.slots.get(name))
                        .filter(|it| matches!(it, Slot::Has { .. }));
                    slot?.read(cx.me, cx.world)?
                }
                Key::Variable(variable) => cx.scratch.variables[variable],
                Key::Attribute(whose, name) => cx.attribute(cx.scratch.variables[whose], name),
            };
            hashes_alone(value).then(|| file(*name, value))
        });
        wanted.collect()
    }

    /// The number of the first event that counts as a deed.
    fn since(&self, cx: &Context<'_>) -> u64 {
        let has_deeds = self.tests.iter().any(|test| matches!(test, Test::Does(_)));
        if has_deeds && cx.in_cycle { cx.me.perceived } else { u64::MAX }
    }

    fn passes(&self, world: &World, entity: &Entity, since: u64) -> bool {
        self.tests.iter().all(|test| match *test {
            Test::Shows(name, comparison, constant) => {
                compares(comparison, world.shown(entity, name), constant)
            }
            Test::Holds(name, holds) => world.shown(entity, name).holds() == holds,
            Test::Does(action) => {
                entity.doing.iter().any(|doing| doing.0 == action)
                    || world
                        .log
                        .chain(entity.last_event, since)
                        .any(|(_, done)| done.topic == action)
            }
        })
    }

    /// Goes on through the crowd until `read` has an answer. That is told whether there are no more.
    fn sift<T>(
        &self,
        cx: &Context<'_>,
        mut read: impl FnMut(&Passed, bool) -> Option<T>,
    ) -> Option<T> {
        let (world, crowd, since) =
            (cx.world, cx.world.members(cx.area(), self.class), self.since(cx));
        if since != u64::MAX {
            cx.unsteady();
        }
        let mut all = world.sifted();
        let (tried, passed) =
            all.entry((std::ptr::from_ref(self).addr(), cx.area(), since)).or_default();
        loop {
            let answer = read(passed, *tried == crowd.len());
            if answer.is_some() || *tried == crowd.len() {
                return answer;
            }
            let end = crowd.len().min(2 * *tried + BATCH);
            for (position, id) in
                crowd[..end].iter().enumerate().skip(std::mem::replace(tried, end))
            {
                let entity = &world.entities[id.slot()];
                if self.passes(world, entity, since) {
                    let files =
                        self.keys.iter().map(|&(name, _)| file(name, world.shown(entity, name)));
                    let files = files.chain(self.keys.is_empty().then_some(0));
                    files.for_each(|file| passed.entry(file).or_default().push(position));
                }
            }
        }
    }

    /// The next few in some files, from a position on. If there are none, there are no more.
    pub(super) fn next(&self, cx: &Context<'_>, files: &[u64], from: usize) -> Positions {
        let found = self.sift(cx, |passed, _| {
            let mut found = Positions::new();
            for list in files.iter().filter_map(|file| passed.get(file)) {
                found.extend(
                    list[list.partition_point(|&it| it < from)..].iter().copied().take(BATCH),
                );
            }
            found.sort_unstable();
            found.dedup();
            found.truncate(BATCH);
            Some(found).filter(|found| !found.is_empty())
        });
        found.unwrap_or_default()
    }

    /// Reads all that pass, if it has no keys and all whom the character sees are in one crowd.
    fn all<T>(&self, cx: &mut Context<'_>, read: impl Fn(&[usize]) -> T) -> Option<T> {
        cx.look();
        let is_plain = matches!(self.class, Class::Any | Class::Kind(_)) && self.keys.is_empty();
        self.files(cx).filter(|_| is_plain && cx.scratch.seen.is_empty())?;
        self.sift(cx, |passed, is_all| is_all.then(|| read(passed.get(&0).map_or(&[], |it| it))))
    }

    /// How many others pass.
    pub(super) fn count(&self, cx: &mut Context<'_>) -> Option<usize> {
        let (all, me) = (self.all(cx, <[_]>::len)?, &cx.world.entities[cx.id.slot()]);
        let is_among =
            cx.is_of(cx.id.into(), self.class) && self.passes(cx.world, me, self.since(cx));
        Some(all - usize::from(is_among))
    }

    /// One that passes, at random, if there are many. It may be oneself.
    pub(super) fn draw(&self, cx: &mut Context<'_>) -> Option<usize> {
        self.count(cx).filter(|&count| count > CROWD)?;
        let share = cx.draw();
        self.all(cx, |passed| passed[(share * passed.len() as f64) as usize])
    }
}

fn file(name: Index, value: Value) -> u64 {
    hash(1, &[value]) ^ u64::from(name)
}

#[inline(always)]
pub(super) fn compares(comparison: Comparison, left: Value, right: Value) -> bool {
    match comparison {
        Comparison::Equal => left.equals(right),
        Comparison::Unequal => !left.equals(right),
        Comparison::Less => right.float() - left.float() > TOLERANCE,
        Comparison::Greater => left.float() - right.float() > TOLERANCE,
        Comparison::AtMost => left.float() - right.float() <= TOLERANCE,
        Comparison::AtLeast => right.float() - left.float() <= TOLERANCE,
    }
}
