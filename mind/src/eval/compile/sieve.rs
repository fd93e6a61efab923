//! Lets a crowd share the work of a search. What anyone can see of a candidate is the same for all, so in
//! each cycle the first to pass over one does it for the rest.

use pathema_grammar::play::{Class, Comparison, Expr, Form, Function, Index, Role, Variable};

use crate::eval::{Compiler, Context};
use crate::state::{Entity, Shown, TOLERANCE, Value, World};

/// Some tests of an entity that are the same whoever looks.
pub(crate) struct Sieve {
    class: Class,
    tests: Vec<Test>,
}

enum Test {
    /// A visible attribute, or its holder, against a constant.
    Shows(Index, Comparison, Value),
    /// Whether an attribute is to hold, or not to.
    Holds(Index, bool),
    /// It is doing an action, or lately has.
    MayDo(Index),
}

impl Compiler<'_> {
    /// For a `sees` that binds, with as many of the operands after it as anyone would find the same. Also
    /// gives the variable, and says whether that is all of them.
    pub(super) fn sieve(&self, operands: &[&Expr]) -> Option<(Sieve, Variable, bool)> {
        let (Expr { form: Form::Sees(pattern), .. }, rest) = operands.split_first()? else {
            return None;
        };
        let Role::Bind(variable) = pattern.role else { return None };
        let tests = Vec::from_iter(rest.iter().map_while(|it| self.public_test(it, variable)));
        let is_whole = tests.len() == rest.len();
        Some((Sieve { class: pattern.class, tests }, variable, is_whole))
    }

    fn public_test(&self, expr: &Expr, variable: Variable) -> Option<Test> {
        let name = |expr: &Expr| {
            let (whose, name) = match &expr.form {
                Form::Attribute(whose, name) => (&**whose, *name),
                Form::Apply(Function::Holder, arguments) => (arguments.first()?, Shown::HOLDER),
                _ => return None,
            };
            matches!(whose.form, Form::Variable(it) if it == variable).then_some(name)
        };
        match &expr.form {
            Form::Compare(comparison, parts) => {
                let Form::Constant(constant) = parts[1].form else { return None };
                Some(Test::Shows(name(&parts[0])?, *comparison, self.constant(constant)))
            }
            Form::Not(inner) => Some(Test::Holds(name(inner)?, false)),
            _ => Some(Test::Holds(name(expr)?, true)),
        }
    }
}

impl Sieve {
    /// For those who may be found doing an action.
    pub(super) fn of_doers(class: Class, action: Index) -> Self {
        Self { class, tests: vec![Test::MayDo(action)] }
    }

    /// Whether a character in a crowd would find just what it says. It must have looked.
    pub(super) fn serves(&self, cx: &Context<'_>) -> bool {
        let is_public = |test: &Test| match test {
            Test::Shows(name, ..) | Test::Holds(name, _) => !cx.compiled.imagined.contains(name),
            Test::MayDo(_) => true,
        };
        cx.has_perceived && cx.scratch.is_in_crowd && self.tests.iter().all(is_public)
    }

    fn passes(&self, world: &World, entity: &Entity) -> bool {
        let shown = |name| world.unless_gone(entity.shown.get(name).unwrap_or_default());
        self.tests.iter().all(|test| match *test {
            Test::Shows(name, comparison, constant) => compares(comparison, shown(name), constant),
            Test::Holds(name, holds) => shown(name).holds() == holds,
            Test::MayDo(action) => {
                entity.doing.iter().any(|doing| doing.0 == action)
                    || world.log.chain(entity.last_event, 0).any(|(_, done)| done.topic == action)
            }
        })
    }

    /// Reads the positions, among its class in the area, of those that pass. They go at least to the first
    /// from a position on, if there is one.
    fn sifted<T>(&self, cx: &Context<'_>, from: usize, read: impl FnOnce(&[usize]) -> T) -> T {
        let (world, crowd) = (cx.world, cx.world.members(cx.area(), self.class));
        let mut all = world.sifted();
        let (tried, passed) = all.entry((std::ptr::from_ref(self).addr(), cx.area())).or_default();
        while *tried < crowd.len() && passed.last().is_none_or(|&last| last < from) {
            if self.passes(world, &world.entities[crowd[*tried].slot()]) {
                passed.push(*tried);
            }
            *tried += 1;
        }
        read(passed)
    }

    /// The position of the next that passes, among its class in the area.
    pub(super) fn next(&self, cx: &Context<'_>, from: usize) -> usize {
        self.sifted(cx, from, |passed| {
            passed.get(passed.partition_point(|&it| it < from)).copied().unwrap_or(usize::MAX)
        })
    }

    /// How many others pass, if they are all in one crowd.
    pub(super) fn count(&self, cx: &mut Context<'_>) -> Option<usize> {
        cx.look();
        let is_plain = matches!(self.class, Class::Any | Class::Kind(_));
        (is_plain && self.serves(cx) && cx.scratch.seen.is_empty()).then(|| {
            let me = &cx.world.entities[cx.id.slot()];
            let is_among = cx.is_of(cx.id.into(), self.class) && self.passes(cx.world, me);
            self.sifted(cx, usize::MAX, <[_]>::len) - usize::from(is_among)
        })
    }

    /// One that passes, at random, if there are many and they are all in one crowd. It may be oneself.
    pub(super) fn draw(&self, cx: &mut Context<'_>) -> Option<usize> {
        self.count(cx).filter(|&count| count > crate::state::CROWD)?;
        let share = cx.draw();
        Some(self.sifted(cx, usize::MAX, |passed| passed[(share * passed.len() as f64) as usize]))
    }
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
