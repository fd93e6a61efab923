//! Follows a plan, from where it last had to wait.

use pathema_protocol::{GoalChange, Time};

use super::directives::issue;
use super::held_events::take_event;
use super::seats::claim_seat;
use super::{find_objects, held_by_directives};
use crate::eval::{
    Achieve, Call, Code, Context, Instruction, Observed, Plan, Role as GoalRole, apply,
};
use crate::planning::{Next, pursue};
use crate::react::{end_goal, keep_variables};
use crate::state::{Holder, Progress};

/// What came of trying a step.
enum Status {
    Done,
    Waiting,
    Failed,
}

/// The turn of a goal with a plan. Gives the resources that it then holds.
pub(super) fn follow_plan(cx: &mut Context<'_>, role: &GoalRole, plan: &Plan, denied: u64) -> u64 {
    let position = cx.goal;
    if plan.uses & denied != 0 {
        if cx.me.goals[position].plan.as_ref().is_some_and(|progress| progress.is_holding) {
            end_goal(cx, position, GoalChange::Stopped);
        }
        return 0;
    }
    let begin = Progress { began: [cx.me.cycles; 2], ..Progress::default() };
    let mut progress = cx.me.goals[position].plan.take().unwrap_or_else(|| Box::new(begin));
    progress.turns.resize(plan.loops, 0);
    let ending = run_steps(cx, role, plan, &mut progress);
    keep_variables(cx, role);
    let held = if progress.is_holding { plan.uses } else { 0 };
    match ending {
        Some(change) => end_goal(cx, position, change),
        None => cx.me.goals[position].plan = Some(progress),
    }
    held
}

/// Runs steps until one has to wait, or the plan ends.
fn run_steps(
    cx: &mut Context<'_>,
    role: &GoalRole,
    plan: &Plan,
    progress: &mut Progress,
) -> Option<GoalChange> {
    loop {
        let (instruction, rescue) = &plan.steps[progress.step];
        let next = progress.step + 1;
        progress.step = match *instruction {
            Instruction::Finish(true) => return Some(GoalChange::Succeeded),
            Instruction::Finish(false) => return Some(GoalChange::Failed),
            Instruction::Unless(ref condition, _) if condition.holds(cx) => next,
            Instruction::Unless(_, to) | Instruction::Jump(to) => to,
            Instruction::Let(variable, ref value) => {
                cx.scratch.variables[variable] = value.get(cx);
                next
            }
            Instruction::Turn(number) if progress.turns[number] == cx.me.cycles => {
                cx.unsteady();
                return None;
            }
            Instruction::Turn(number) => {
                progress.turns[number] = cx.me.cycles;
                next
            }
            _ => {
                let status = try_step(cx, role, instruction, progress);
                progress.is_waiting = matches!(status, Status::Waiting);
                match (status, rescue) {
                    (Status::Waiting, _) => return None,
                    (Status::Done, _) => next,
                    (Status::Failed, Some(rescue)) => *rescue,
                    (Status::Failed, None) => return Some(GoalChange::Failed),
                }
            }
        };
    }
}

#[inline]
fn begin_step(cx: &mut Context<'_>, instruction: &Instruction, progress: &mut Progress) {
    let limit: Option<&Code> = match instruction {
        Instruction::Claim(_, within)
        | Instruction::Until(_, within)
        | Instruction::Await(_, within) => within.as_ref(),
        Instruction::Wait(time) => Some(time),
        _ => None,
    };
    progress.deadline = limit.map(|limit| cx.world.now + limit.time(cx));
    progress.began = [cx.me.cycles, progress.began[0]];
    progress.has_issued = false;
    progress.has_failed = false;
}

fn try_step(
    cx: &mut Context<'_>,
    role: &GoalRole,
    instruction: &Instruction,
    progress: &mut Progress,
) -> Status {
    if !progress.is_waiting {
        begin_step(cx, instruction, progress);
    }
    let is_late = progress.deadline.is_some_and(|deadline| cx.world.now >= deadline);
    cx.unsteady_from(progress.deadline.unwrap_or(Time::MAX));
    let (done, can_wait) = match instruction {
        Instruction::Do(calls, uses) => return do_step(cx, calls, *uses, progress),
        Instruction::Achieve(achieve) => return achieve_step(cx, achieve, progress),
        Instruction::Find(condition, choice) => {
            cx.unsteady();
            (choice.make(cx, |cx, found| condition.search(cx, found)), false)
        }
        Instruction::Claim(seat, within) => {
            let seat = seat.get(cx);
            (claim_seat(cx, seat), within.is_some())
        }
        Instruction::Release(seat) => {
            let seat = seat.get(cx).entity();
            let holder = Holder::Goal(cx.goal as u32);
            cx.me.release(cx.id, cx.world, |claim| {
                Some(claim.seat) == seat && claim.holder == holder
            });
            (true, false)
        }
        Instruction::Until(condition, _) => (condition.holds(cx), true),
        Instruction::Await(events, _) => (take_event(cx, events, progress.began[1]), true),
        Instruction::Wait(_) => (is_late, true),
        Instruction::Effect(effect) => {
            let step = || role.goal.plan.as_ref().and_then(|plan| plan.place(progress.step));
            cx.observe(|_| Observed::Step(step()));
            apply(cx, effect, &cx.causes(role));
            cx.is_unsettled = true;
            (true, false)
        }
        _ => (true, false),
    };
    if done {
        Status::Done
    } else if can_wait && !is_late {
        Status::Waiting
    } else {
        Status::Failed
    }
}

#[inline(never)]
fn achieve_step(cx: &mut Context<'_>, achieve: &Achieve, progress: &mut Progress) -> Status {
    if held_by_directives(cx).is_some() || cx.me.backlog.is_some() {
        return Status::Waiting;
    }
    cx.unsteady();
    let mut pursuit = progress.pursuit.take().unwrap_or_default();
    let ending = std::mem::take(&mut progress.has_issued)
        .then_some(!std::mem::take(&mut progress.has_failed));
    match pursue(cx, achieve, &mut pursuit, ending) {
        Next::Done => return Status::Done,
        Next::Failed => return Status::Failed,
        Next::Think => cx.scratch.out.planners.push(cx.id),
        Next::Do((action, objects)) => {
            let objects = objects.into_iter().map(Code::Fixed).collect();
            let call = Call { action, objects, options: Vec::new(), span: achieve.span };
            let uses = cx.compiled.actions[action as usize].uses;
            if matches!(do_step(cx, &[call], uses, progress), Status::Failed) {
                return Status::Failed;
            }
        }
    }
    progress.pursuit = Some(pursuit);
    Status::Waiting
}

fn do_step(cx: &mut Context<'_>, calls: &[Call], uses: u64, progress: &mut Progress) -> Status {
    progress.is_holding = true;
    match (held_by_directives(cx), progress.has_issued) {
        // What an earlier step left running was uninterruptible, and is waited for too.
        (Some(_), _) => Status::Waiting,
        (None, true) if progress.has_failed => Status::Failed,
        (None, true) => Status::Done,
        (None, false) if cx.me.backlog.is_some() => Status::Waiting,
        (None, false) if find_objects(cx, calls) => {
            issue(cx, calls, uses);
            progress.has_issued = true;
            Status::Waiting
        }
        (None, false) => Status::Failed,
    }
}
