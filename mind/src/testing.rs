//! Runs a play's tests.

use std::sync::Arc;

use pathema_grammar::play::{Check, Expr, Index, Test};
use pathema_grammar::{Diagnostic, Sources, Span};
use pathema_protocol::{Time, seconds};

use crate::compile::{Compiler, Condition, Program};
use crate::explain;
use crate::rehearsal::Rehearsal;
use crate::value::Id;

/// What came of a test.
pub struct Verdict {
    /// Why it failed, if it did.
    pub failure: Option<Diagnostic>,
    /// Warnings at run time.
    pub warnings: Vec<Diagnostic>,
}

/// Runs one test from the play's opening state. `keep_going` is asked often, so a long test can be stopped.
pub fn run_test(
    program: &Arc<Program>,
    sources: &Sources,
    test: &Test,
    keep_going: &dyn Fn() -> bool,
) -> Verdict {
    let rehearsal = Rehearsal::new(Arc::clone(program), 0, 0, false);
    let mut runner = Runner { program, sources, rehearsal, warnings: Vec::new(), keep_going };
    let failure = crate::stack::to_compile(|| {
        test.checks.iter().find_map(|(span, check)| {
            runner.check(*span, check).and_then(|()| runner.go_on(*span)).err()
        })
    });
    Verdict { failure: failure.map(|failure| *failure), warnings: runner.warnings }
}

struct Runner<'a> {
    program: &'a Program,
    sources: &'a Sources,
    rehearsal: Rehearsal,
    warnings: Vec<Diagnostic>,
    keep_going: &'a dyn Fn() -> bool,
}

type Checked<T = ()> = Result<T, Box<Diagnostic>>;

fn fail<T>(span: Span, title: impl Into<String>) -> Checked<T> {
    Err(Box::new(Diagnostic::error(span, title)))
}

impl Runner<'_> {
    fn check(&mut self, span: Span, check: &Check) -> Checked {
        let mut compiler = Compiler::new(&self.program.play);
        match check {
            Check::Press(sensor) => self.rehearsal.engine.press(*sensor),
            Check::Make(who, call) => {
                let who = self.present(*who, span)?;
                self.rehearsal
                    .engine
                    .make(who, &compiler.call(call))
                    .or_else(|fault| fail(span, fault.to_string()))?;
            }
            Check::Put(what, place) => {
                let (what, place) = (self.present(*what, span)?, self.present(*place, span)?);
                if !self.rehearsal.engine.put(what, place) {
                    return fail(span, crate::engine::UNPUTTABLE);
                }
            }
            Check::Set(who, effect) => {
                let (who, engine) = (self.present(*who, span)?, &mut self.rehearsal.engine);
                engine.truth(who).apply(&compiler.effect(effect, 0), &[]);
                engine.out().changed.push(who);
                engine.publish_changes();
            }
            Check::Thwart(who, action) => self.thwart(*who, *action, span)?,
            Check::Cycle { times, early, after } => {
                (0..*times).try_for_each(|_| self.cycle(*early, *after, span))?
            }
            Check::Run(time, always) => self.run(*time, always.as_ref(), span)?,
            Check::Expect(who, condition) => {
                self.expect(*who, condition, &compiler.condition(condition), span)?
            }
        }
        Ok(())
    }

    /// Fails on an error at run time, or if the run has been stopped.
    fn go_on(&mut self, span: Span) -> Checked {
        for trouble in self.rehearsal.take_troubles() {
            match trouble.is_error {
                true => return Err(Box::new(trouble.diagnostic())),
                false => self.warnings.push(trouble.diagnostic()),
            }
        }
        if (self.keep_going)() { Ok(()) } else { fail(span, "interrupted") }
    }

    fn present(&self, entity: Index, span: Span) -> Checked<Id> {
        match Id::declared(entity) {
            id if self.rehearsal.engine.state.world.is_present(id) => Ok(id),
            _ => fail(
                span,
                format!("`{}` has been removed", self.program.play.entities[entity as usize].name),
            ),
        }
    }

    fn thwart(&mut self, who: Index, action: Index, span: Span) -> Checked {
        let who = self.present(who, span)?;
        let thought = self.rehearsal.engine.thought(who);
        if thought
            .me
            .running
            .iter_mut()
            .filter(|running| running.action == action)
            .map(|running| running.thwarted = true)
            .count()
            > 0
        {
            return Ok(());
        }
        let title = format!(
            "{} has no running directive for `{}`",
            thought.name(),
            self.program.actions[action as usize].name
        );
        Err(Box::new(Diagnostic::error(span, title).note(explain::doings(&thought, who))))
    }

    fn cycle(&mut self, early: bool, after: Time, span: Span) -> Checked {
        self.rehearsal.engine.advance_to(self.rehearsal.engine.now() + after);
        if !early {
            self.rehearsal.end_directives(Time::MAX);
        }
        self.rehearsal.engine.wake_everyone();
        self.rehearsal.think();
        self.go_on(span)
    }

    fn run(&mut self, time: Time, always: Option<&(Index, Expr)>, span: Span) -> Checked {
        let end = self.rehearsal.engine.now() + time;
        let always = always.map(|(who, condition)| {
            (*who, condition, Compiler::new(&self.program.play).condition(condition))
        });
        while let Some(next) = self.rehearsal.next_time().filter(|&next| next <= end) {
            self.rehearsal.engine.advance_to(next);
            self.rehearsal.end_directives(next);
            let thinkers = self.rehearsal.think();
            self.go_on(span)?;
            if let Some((who, condition, compiled)) = always
                .as_ref()
                .filter(|always| thinkers.binary_search(&Id::declared(always.0)).is_ok())
            {
                self.expect(*who, condition, compiled, span)?;
            }
        }
        self.rehearsal.engine.advance_to(end);
        Ok(())
    }

    fn expect(
        &mut self,
        who: Index,
        condition: &Expr,
        compiled: &Condition,
        span: Span,
    ) -> Checked {
        let who = self.present(who, span)?;
        let is_settled =
            self.rehearsal.next_time().is_none_or(|next| next > self.rehearsal.engine.now());
        let mut thought = self.rehearsal.engine.thought(who);
        // One that had no interest in a removal has not thought since, but has forgotten all the same.
        if is_settled {
            thought.forget_the_removed();
        }
        if compiled.holds(&mut thought) {
            return Ok(());
        }
        let (culprit, found) = explain::failure(&mut thought, self.sources, condition);
        let title =
            format!("this does not hold for {} at {}s", thought.name(), seconds(thought.world.now));
        Err(Box::new(found.into_iter().fold(Diagnostic::error(culprit, title), Diagnostic::note)))
    }
}
