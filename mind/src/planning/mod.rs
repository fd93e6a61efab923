//! `achieve`: makes a plan from the character's own model, and follows it for as long as it holds good.
//!
//! The actions are *grounded*, with every choice of objects, as terms over the attributes that they change. The search
//! is guided by a *relaxation*, in which an attribute keeps every value that it is given.

mod actions;
mod conditions;
mod model;
mod relaxation;
mod search;
mod terms;

use std::sync::Arc;

use pathema_grammar::limits;
use pathema_grammar::play::{Assign, Function};

use crate::eval::opinions::imagine_universal;
use crate::eval::{Achieve, Context, Observed, imagine};
use crate::state::{Deed, Pursuit, Task};
use model::Model;
use search::{Outcome, Search};

/// A longer plan than this is gone over in full only once in so many steps.
const SHORT: usize = 16;

/// What a character is to do about an `achieve`.
pub(crate) enum Next {
    Do(Deed),
    /// Go on with the search in its next cycle.
    Think,
    Done,
    Failed,
}

/// `ending` says whether the last step was done, if one has just ended.
pub(crate) fn pursue(
    cx: &mut Context<'_>,
    achieve: &Achieve,
    pursuit: &mut Pursuit,
    ending: Option<bool>,
) -> Next {
    if ending == Some(true) && !pursuit.steps.is_empty() {
        pursuit.steps.remove(0);
        assume_outcomes(cx, pursuit);
    }
    pursuit.is_hopeful &= ending != Some(false);
    if achieve.condition.holds(cx) {
        return Next::Done;
    }
    if let Some(step) = next_step(cx, achieve, pursuit) {
        if ending != Some(false) {
            return Next::Do(step);
        }
        // It has learnt nothing from the failure, and so would make the same plan again.
        pursuit.barred.push(step);
    }
    pursuit.steps.clear();
    if pursuit.task.is_none() {
        pursuit.plans += 1;
        if pursuit.plans > limits::PLANS {
            return give_up(cx, achieve, "too many have come to nothing", None);
        }
        let task = cx.aside(|cx| {
            Model::changing(cx, &achieve.actions, pursuit.is_hopeful).task(achieve, &pursuit.barred)
        });
        match task {
            None => return give_up(cx, achieve, "its actions can be done in too many ways", None),
            Some(task) => pursuit.task = Some((task.into(), 0)),
        }
    }
    think(cx, achieve, pursuit)
}

/// Does one cycle's share of the search.
fn think(cx: &mut Context<'_>, achieve: &Achieve, pursuit: &mut Pursuit) -> Next {
    let Some((task, spent)) = pursuit.task.take() else { return Next::Failed };
    let kept = pursuit.search.0.take().and_then(|it| it.downcast::<Search>().ok());
    let mut search = kept.unwrap_or_else(|| Box::new(Search::new(Arc::clone(&task))));
    let until = spent + search.share();
    match search.run(until) {
        None => {
            pursuit.task = Some((task, until));
            pursuit.search.0 = Some(search);
            Next::Think
        }
        Some(Outcome::Found(plan)) => {
            pursuit.steps =
                plan.into_iter().map(|it| task.operators[it as usize].deed.clone()).collect();
            cx.observe(|_| Observed::Plan(achieve.wanted.span, &pursuit.steps));
            // The world may have moved on while it thought.
            next_step(cx, achieve, pursuit).map_or(Next::Think, Next::Do)
        }
        Some(Outcome::Impossible) if pursuit.plans == 1 && !cx.compiled.play.doors.is_empty() => {
            pursuit.is_hopeful = true;
            pursue(cx, achieve, pursuit, None)
        }
        Some(Outcome::Impossible) => give_up(cx, achieve, "there is none", Some((&task, &search))),
        Some(Outcome::TooHard) => {
            give_up(cx, achieve, &format!("it gave up after {} states", limits::STATES), None)
        }
    }
}

/// The first step of its plan, if all of that would still work.
fn next_step(cx: &mut Context<'_>, achieve: &Achieve, pursuit: &mut Pursuit) -> Option<Deed> {
    let first = pursuit.steps.first()?.clone();
    let (steps, wanted) = match pursuit.steps.len() {
        left if left < SHORT || left.is_multiple_of(SHORT) => {
            (&pursuit.steps[..], Some(&achieve.wanted))
        }
        _ => (&pursuit.steps[..1], None),
    };
    pursuit.expected =
        cx.aside(|cx| Model::fixed(cx, pursuit.is_hopeful).try_out(steps, wanted))?;
    Some(first)
}

/// Believes that a step has had those of its outcomes that cannot be seen.
fn assume_outcomes(cx: &mut Context<'_>, pursuit: &mut Pursuit) {
    cx.look();
    for (id, name, value) in std::mem::take(&mut pursuit.expected) {
        let here = Some(&cx.world.entities[cx.area() as usize]).filter(|it| it.id == id);
        match (cx.sighted(id).or(here), Function::of_attribute(name)) {
            _ if id == cx.id => {}
            (None, Some(which @ (Function::Area | Function::Holder))) => {
                imagine_universal(cx, id.into(), which, Assign::Set, value)
            }
            (seen, None) if seen.is_none_or(|it| it.shown.get(name).is_none()) => {
                imagine(cx, id, name, Assign::Set, value)
            }
            _ => {}
        }
    }
}

fn give_up(
    cx: &mut Context<'_>,
    achieve: &Achieve,
    why: &str,
    tried: Option<(&Task, &Search)>,
) -> Next {
    if cx.observer.is_some() {
        let operands = conditions::operands(&achieve.wanted);
        let unreached = tried.and_then(|(task, search)| {
            Some(operands[task.goals.iter().position(|&it| !search.may_hold(it))?].span)
        });
        let is_idle = |action: &_| {
            tried.is_some_and(|(task, search)| {
                !task
                    .operators
                    .iter()
                    .any(|it| it.deed.0 == *action && search.may_hold(it.requires))
            })
        };
        let idle = Vec::from_iter(achieve.actions.iter().copied().filter(is_idle));
        cx.observe(|_| Observed::NoPlan { span: achieve.wanted.span, why, unreached, idle: &idle });
    }
    Next::Failed
}
