//! Follows a plan, from where it last had to wait.

use pathema_protocol::{GoalChange, Time};
use serde::{Deserialize, Serialize};

use crate::character::Holder;
use crate::compile::{Call, Code, GoalRole, Instruction, Plan};
use crate::thought::Thought;

/// A character's place in a plan.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Its position among the steps, as they are flattened.
    pub step: usize,
    /// Whether that step has begun, and is waiting.
    is_waiting: bool,
    /// Whether a `do` step has issued its calls.
    has_issued: bool,
    /// Whether one of those has failed.
    pub has_failed: bool,
    /// Whether it has come to its first `do`, and so holds its resources.
    pub is_holding: bool,
    /// When the step's time is up.
    deadline: Option<Time>,
    /// The character's cycles in which the latest step, and the one before, began.
    pub began: [u64; 2],
    /// For each loop, the cycle of its latest turn.
    turns: Vec<u64>,
}

impl Progress {
    /// Has a `do` step whose calls were cancelled issue them again.
    pub fn repeat_step(&mut self) {
        self.has_issued = false;
        self.has_failed = false;
    }
}

/// What came of trying a step.
enum Status {
    Done,
    Waiting,
    Failed,
}

impl Thought<'_> {
    /// The turn of a goal with a plan. Gives the resources that it then holds.
    pub(super) fn follow_plan(&mut self, role: &GoalRole, plan: &Plan, denied: u64) -> u64 {
        let position = self.goal;
        if plan.uses & denied != 0 {
            if self.me.goals[position].plan.as_ref().is_some_and(|progress| progress.is_holding) {
                self.end_goal(position, GoalChange::Stopped);
            }
            return 0;
        }
        let begin = Progress { began: [self.me.cycles; 2], ..Progress::default() };
        let mut progress = self.me.goals[position].plan.take().unwrap_or_else(|| Box::new(begin));
        progress.turns.resize(plan.loops, 0);
        let ending = self.run_steps(role, plan, &mut progress);
        self.keep_variables(role);
        let held = if progress.is_holding { plan.uses } else { 0 };
        match ending {
            Some(change) => self.end_goal(position, change),
            None => self.me.goals[position].plan = Some(progress),
        }
        held
    }

    /// Runs steps until one has to wait, or the plan ends.
    fn run_steps(
        &mut self,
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
                Instruction::Jump(to) => to,
                Instruction::Unless(ref condition, to) => {
                    if condition.holds(self) {
                        next
                    } else {
                        to
                    }
                }
                Instruction::Turn(number) if progress.turns[number] == self.me.cycles => {
                    return None;
                }
                Instruction::Turn(number) => {
                    progress.turns[number] = self.me.cycles;
                    next
                }
                _ => {
                    let status = self.try_step(role, instruction, progress);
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
    fn begin_step(&mut self, instruction: &Instruction, progress: &mut Progress) {
        let limit: Option<&Code> = match instruction {
            Instruction::Claim(_, within)
            | Instruction::Until(_, within)
            | Instruction::Await(_, within) => within.as_ref(),
            Instruction::Wait(time) => Some(time),
            _ => None,
        };
        progress.deadline = limit.map(|limit| self.world.now + limit.time(self));
        progress.began = [self.me.cycles, progress.began[0]];
        progress.has_issued = false;
        progress.has_failed = false;
    }

    fn try_step(
        &mut self,
        role: &GoalRole,
        instruction: &Instruction,
        progress: &mut Progress,
    ) -> Status {
        if !progress.is_waiting {
            self.begin_step(instruction, progress);
        }
        let is_late = progress.deadline.is_some_and(|deadline| self.world.now >= deadline);
        let (done, can_wait) = match instruction {
            Instruction::Do(calls, uses) => return self.do_step(calls, *uses, progress),
            Instruction::Find(condition, choice) => {
                (choice.make(self, |thought, found| condition.search(thought, found)), false)
            }
            Instruction::Claim(seat, within) => {
                let seat = seat.get(self);
                (self.claim(seat), within.is_some())
            }
            Instruction::Release(seat) => {
                let seat = seat.get(self).entity();
                let holder = Holder::Goal(self.goal as u32);
                self.me.release(self.id, self.world, |claim| {
                    Some(claim.seat) == seat && claim.holder == holder
                });
                (true, false)
            }
            Instruction::Until(condition, _) => (condition.holds(self), true),
            Instruction::Await(events, _) => (self.take_event(events, progress.began[1]), true),
            Instruction::Wait(_) => (is_late, true),
            Instruction::Effect(effect) => {
                if self.is_witnessed {
                    self.note_step(
                        role.goal.plan.as_ref().and_then(|plan| plan.place(progress.step)),
                    );
                }
                self.apply(effect, &self.causes(role));
                self.is_unsettled = true;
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

    fn do_step(&mut self, calls: &[Call], uses: u64, progress: &mut Progress) -> Status {
        progress.is_holding = true;
        match (self.held_by_directives(), progress.has_issued) {
            // What an earlier step left running was uninterruptible, and is waited for too.
            (Some(_), _) => Status::Waiting,
            (None, true) if progress.has_failed => Status::Failed,
            (None, true) => Status::Done,
            (None, false) if self.me.backlog.is_some() => Status::Waiting,
            (None, false) if self.find_objects(calls) => {
                self.issue(calls, uses);
                progress.has_issued = true;
                Status::Waiting
            }
            (None, false) => Status::Failed,
        }
    }
}
