//! Runs a play's tests.

use std::ops::Range;

use pathema_grammar::play::{Check, Expr, Index, Test};
use pathema_grammar::{Diagnostic, Span};
use pathema_protocol::{Fault, Time, seconds};

use crate::engine::Engine;
use crate::eval::{CompiledPlay, Condition};
use crate::insight::{Reason, describe};
use crate::meddling::{Checked, compiler, fail, meddle, name, present};
use crate::perceive::forget_the_removed;
use crate::play::Play;
use crate::rehearsal::Rehearsal;
use crate::state::Id;

/// What came of a test.
pub struct Verdict {
    /// Why it failed, if it did.
    pub failure: Option<Diagnostic>,
    /// Warnings at run time.
    pub warnings: Vec<Diagnostic>,
}

/// Runs one test from the play's opening state, at each of its seeds until one fails. `keep_going` is asked often, so a
/// long test can be stopped.
pub fn run_test(
    play: &Play,
    test: &Test,
    seeds: Range<u64>,
    keep_going: &dyn Fn() -> bool,
) -> Verdict {
    let (play, mut verdict) = (&play.tested(), Verdict { failure: None, warnings: Vec::new() });
    let seeds = seeds.start..seeds.end.max(seeds.start + test.seeds);
    for seed in seeds.clone() {
        verdict = attempt(play, test, seed, keep_going, false);
        if verdict.failure.is_some() && keep_going() {
            // Only a test that fails pays for its reasons, by being run again with its causes noted.
            verdict = attempt(play, test, seed, keep_going, true);
            let note =
                format!("it fails at seed {seed}: `pathema test --seed {seed}` begins there");
            verdict.failure =
                verdict.failure.map(|it| if seeds == (0..1) { it } else { it.note(note) });
        }
        if verdict.failure.is_some() {
            break;
        }
    }
    verdict
}

fn attempt(
    play: &Play,
    test: &Test,
    seed: u64,
    keep_going: &dyn Fn() -> bool,
    is_witnessed: bool,
) -> Verdict {
    let (compiled, mut rehearsal) = (&*play.compiled, Rehearsal::new(play, seed, 0, false));
    let subjects = test.checks.iter().filter_map(|(_, check)| match check {
        Check::Expect(who, _) | Check::Run(_, Some((who, _))) => Some(name(compiled, *who).into()),
        _ => None,
    });
    if is_witnessed {
        rehearsal.insight().witness(subjects);
    }
    let mut runner = Runner { compiled, rehearsal, warnings: Vec::new(), keep_going };
    let failure = crate::eval::stack::to_compile(|| {
        test.checks.iter().find_map(|(span, check)| {
            runner.check(*span, check).and_then(|()| runner.go_on(*span)).err()
        })
    });
    Verdict { failure: failure.map(|failure| *failure), warnings: runner.warnings }
}

struct Runner<'a> {
    compiled: &'a CompiledPlay,
    rehearsal: Rehearsal,
    warnings: Vec<Diagnostic>,
    keep_going: &'a dyn Fn() -> bool,
}

impl Runner<'_> {
    fn check(&mut self, span: Span, check: &Check) -> Checked {
        let compiled = self.compiled;
        let refused = |fault: Fault| Box::new(Diagnostic::error(span, fault.to_string()));
        match check {
            Check::Thwart(who, action) => self.thwart(*who, *action, span)?,
            Check::Cycle { times, early, after } => {
                (0..*times).try_for_each(|_| self.cycle(*early, *after, span))?
            }
            Check::Run(time, always) => self.run(*time, always.as_ref(), span)?,
            Check::Expect(who, condition) => {
                let is_settled = self.is_settled();
                let look = |engine: &mut Engine| {
                    let who = present(engine, *who, span)?;
                    let code = compiler(compiled, engine).condition(condition);
                    expect(engine, who, (condition, &code), is_settled)
                };
                let engine = &mut self.rehearsal.engine;
                engine.visit(name(compiled, *who), false, look).map_err(refused)??;
            }
            _ => meddle(&mut self.rehearsal.engine, span, check, 0.0)?,
        }
        Ok(())
    }

    /// Whether everyone who is due to think at this instant has.
    fn is_settled(&self) -> bool {
        self.rehearsal.next_time().is_none_or(|next| next > self.rehearsal.engine.now())
    }

    /// Fails on an error at run time, or if the run has been stopped.
    fn go_on(&mut self, span: Span) -> Checked {
        for problem in self.rehearsal.take_problems() {
            if problem.is_error {
                return Err(Box::new(problem.diagnostic()));
            }
            self.warnings.push(problem.diagnostic());
        }
        if (self.keep_going)() { Ok(()) } else { fail(span, "interrupted") }
    }

    fn thwart(&mut self, who: Index, action: Index, span: Span) -> Checked {
        let who = present(&mut self.rehearsal.engine, who, span)?;
        let cx = self.rehearsal.engine.context(who);
        let mut is_thwarted = false;
        for running in cx.me.running.iter_mut().filter(|running| running.action == action) {
            running.thwarted = true;
            is_thwarted = true;
        }
        if is_thwarted {
            return Ok(());
        }
        let verb = &self.compiled.actions[action as usize].name;
        let title = format!("{} has no running directive for `{verb}`", cx.name());
        Err(Box::new(Diagnostic::error(span, title).note(describe::doings(&cx, who))))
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
        let engine = &mut self.rehearsal.engine;
        let end = engine.now() + time;
        let always = always.map(|(who, condition)| -> Checked<_> {
            let who = present(engine, *who, span)?;
            Ok((who, condition, compiler(self.compiled, engine).condition(condition)))
        });
        let always = always.transpose()?;
        let refused = |fault: Fault| Diagnostic::error(span, fault.to_string());
        while let Some(thinkers) = self.rehearsal.play_next(end + 1).map_err(refused)? {
            self.go_on(span)?;
            if let Some((who, condition, code)) =
                always.as_ref().filter(|always| thinkers.binary_search(&always.0).is_ok())
            {
                let is_settled = self.is_settled();
                expect(&mut self.rehearsal.engine, *who, (condition, code), is_settled)?;
            }
        }
        self.rehearsal.engine.advance_to(end);
        Ok(())
    }
}

fn expect(
    engine: &mut Engine,
    who: Id,
    (condition, code): (&Expr, &Condition),
    is_settled: bool,
) -> Checked {
    let mut cx = engine.context(who);
    // One that had no interest in a removal has not thought since, but has forgotten all the same.
    if is_settled {
        forget_the_removed(&mut cx);
    }
    if code.holds(&mut cx) {
        return Ok(());
    }
    let title = format!("this does not hold for {} at {}s", cx.name(), seconds(cx.world.now));
    let (culprit, found) = describe::failure(&mut cx, condition);
    let reasons = engine.inquire(who, |explainer| explainer.against(culprit));
    let failure = found.into_iter().fold(Diagnostic::error(culprit.span, title), Diagnostic::note);
    Err(Box::new(failure.story(reasons.iter().flat_map(Reason::lines))))
}
