//! A cycle: everyone who is due thinks, and then the world hears what they decided.

use pathema_grammar::limits;
use pathema_protocol::Time;
use rayon::prelude::*;

use super::Engine;
use crate::character::Character;
use crate::compile::{Action, Program};
use crate::output::{Order, Trouble, Waiting, in_cast_order};
use crate::thought::{Desk, Thought};
use crate::value::{Id, Value};
use crate::world::World;

/// A smaller share of a cycle is not worth handing to another thread.
const LEAST_SHARE: usize = 32;
/// Shares for each thread, so that one that is held up does not hold up the cycle.
const SHARES_PER_THREAD: usize = 32;

impl Thought<'_> {
    /// One character's cycle. Unless it `is_due`, there is one only if it keeps an event. If it may
    /// not act yet, since it claims seats, the last phase waits for its turn.
    fn cycle(&mut self, is_due: bool, may_act: bool) {
        self.in_cycle = true;
        if !self.perceive(is_due) {
            return;
        }
        self.react();
        self.reason();
        self.check_budget();
        self.desk.out.thinkers.push(self.id);
        if may_act {
            self.act();
            self.close_cycle();
        } else {
            let draws = std::mem::take(&mut self.desk.draws);
            self.desk.out.waiting.push((self.id, Waiting::ToAct(draws)));
        }
    }

    /// Does what was left of its cycle, now that all who come before it have.
    fn take_turn(&mut self, waiting: Waiting) {
        match waiting {
            Waiting::ToThink { is_due } => self.cycle(is_due, true),
            Waiting::ToAct(draws) => {
                self.desk.draws = draws;
                self.in_cycle = true;
                self.act();
                self.close_cycle();
            }
        }
    }

    #[inline(always)]
    fn close_cycle(&mut self) {
        self.check_budget();
        self.me.last_cycle = self.world.now;
        self.me.perceived = self.world.log.end();
        if let Some(vision) = &mut self.me.vision {
            vision.heed();
        }
        if self.me.changed_in_public {
            self.desk.out.changed.push(self.id);
        }
    }

    /// Reports a search that has run out of candidates to try.
    pub(crate) fn check_budget(&mut self) {
        if self.budget < 0 {
            let message = format!(
                "{} gave up a search: it had tried {} candidates in one cycle, or something depends on itself",
                self.name(),
                limits::MATCHES
            );
            self.desk.out.report(self.id, Trouble { span: None, is_error: true, message });
        }
    }
}

/// Does all that some characters can do without waiting their turn. `characters` starts at slot `first`.
fn think_apart(
    program: &Program,
    world: &World,
    called: &[(Id, bool)],
    characters: &mut [Character],
    first: usize,
    desk: &mut Desk,
) {
    for (turn, &(id, is_due)) in called.iter().enumerate() {
        if let [_, (next, true), (after, _), ..] = called[turn..] {
            characters[after.slot() - first].fetch_itself();
            characters[next.slot() - first].fetch_lists();
            characters[id.slot() - first].fetch_rows();
        }
        let mut thought =
            Thought::new(program, world, id, &mut characters[id.slot() - first], desk);
        if thought.persona.takes_turns_to_think {
            thought.desk.out.waiting.push((id, Waiting::ToThink { is_due }));
        } else {
            thought.cycle(is_due, !thought.persona.takes_turns_to_act);
        }
    }
}

impl Engine {
    /// Gives a cycle to everyone who is due one now, and says who took one.
    pub(crate) fn cycle(&mut self) -> Option<Vec<Id>> {
        self.fire_due_happenings();
        let called = self.roll_call()?;
        self.state.world.cycles += 1;
        crate::stack::to_think(|| self.think_and_commit(called));
        let thinkers = std::mem::take(&mut self.out().thinkers);
        if thinkers.is_empty() && !self.program.play.ensemble {
            self.state.world.cycles -= 1;
        }
        self.state.character_cycles += thinkers.len() as u64;
        self.note_under_way();
        let perceived_before = self.note_cycle(thinkers.clone());
        self.tidy(perceived_before);
        Some(thinkers)
    }

    fn think_and_commit(&mut self, called: Vec<(Id, bool)>) {
        let out = self.out();
        let orders = out.orders.len();
        let lines = out.lines.len();
        let troubles = out.troubles.len();
        self.think_in_parallel(called);
        let mut waiting = std::mem::take(&mut self.out().waiting);
        in_cast_order(&mut waiting);
        for (id, waiting) in waiting {
            self.thought(id).take_turn(waiting);
        }
        let out = self.out();
        in_cast_order(&mut out.orders[orders..]);
        in_cast_order(&mut out.lines[lines..]);
        in_cast_order(&mut out.troubles[troubles..]);
        out.thinkers.sort_unstable();
        self.publish_changes();
        for position in orders..self.out().orders.len() {
            self.commit(position);
        }
    }

    fn think_in_parallel(&mut self, mut called: Vec<(Id, bool)>) {
        let (program, world) = (&*self.program, &self.state.world);
        let Some(pool) = self.pool.as_ref().filter(|_| called.len() >= 2 * LEAST_SHARE) else {
            return think_apart(
                program,
                world,
                &called,
                &mut self.state.characters,
                0,
                &mut self.desk,
            );
        };
        called.sort_by_key(|(id, _)| id.slot());
        let size =
            called.len().div_ceil(pool.current_num_threads() * SHARES_PER_THREAD).max(LEAST_SHARE);
        let tracing = self.desk.out.tracing;
        self.desks.resize_with(self.desks.len().max(called.len().div_ceil(size)), || {
            Desk::new(program, tracing)
        });
        let mut rest = &mut self.state.characters[..];
        let mut first = 0;
        let mut shares = Vec::new();
        for (called, desk) in called.chunks(size).zip(&mut self.desks) {
            let end = called.last().map_or(first, |(id, _)| id.slot() + 1);
            let (characters, later) = rest.split_at_mut(end - first);
            shares.push((called, characters, first, desk));
            rest = later;
            first = end;
        }
        let shares = shares.into_par_iter().with_max_len(1);
        pool.install(|| {
            shares.for_each(|(called, characters, first, desk)| {
                think_apart(program, world, called, characters, first, desk)
            })
        });
        for desk in &mut self.desks {
            self.desk.out.append(&mut desk.out);
        }
    }

    /// Takes account of one order, and works out what in it needs the truth.
    #[inline]
    fn commit(&mut self, position: usize) {
        let (who, order) = &self.desk.out.orders[position];
        let who = *who;
        match *order {
            Order::Direct { id, takes, .. } => {
                self.state.pace.running += 1;
                if takes.is_none() {
                    let time = self.work_out(who, id);
                    if let Order::Direct { takes, .. } = &mut self.desk.out.orders[position].1 {
                        *takes = Some(time);
                    }
                }
            }
            Order::Cancel(_) => self.state.pace.running -= 1,
            _ => {}
        }
        self.publish_deeds(who);
    }

    /// Notes where a directive goes to and when it is to end, and gives how long it takes.
    pub(super) fn work_out(&mut self, who: Id, id: u64) -> Time {
        let mut thought = self.truth(who);
        let Some(position) = thought.me.running.iter().position(|running| running.id == id) else {
            return Action::time(None);
        };
        let running = thought.me.running[position].clone();
        let action = &thought.program.actions[running.action as usize];
        thought.rebind(&action.parameters, &running.arguments);
        let takes = Action::time(action.takes.as_ref().map(|takes| takes.float(&mut thought)));
        thought.me.running[position].ends = thought.world.now + takes;
        thought.me.running[position].goes_to =
            action.goes_to.as_ref().map_or(Value::BLANK, |target| target.get(&mut thought));
        takes
    }

    /// Lets others see what a character is doing.
    #[inline(always)]
    pub(super) fn publish_deeds(&mut self, id: Id) {
        if self.program.watches_deeds {
            let running = &self.state.characters[id.slot()].running;
            let doing = &mut self.state.world.entities[id.slot()].doing;
            doing.clear();
            doing.extend(running.iter().map(|running| (running.action, running.arguments.clone())));
        }
    }

    /// Drops the events, the removed entities and the texts that no one can need any more.
    fn tidy(&mut self, perceived_before: Time) {
        let world = &mut self.state.world;
        world.log.drop_before(perceived_before);
        // The body has yet to be told of the latest, by name.
        while let Some((_, id)) =
            world.departed.pop_front_if(|(time, _)| *time < perceived_before.min(world.now))
        {
            super::birth::vacate(world, &mut self.state.characters, id);
        }
        let mut texts = world.texts();
        if texts.is_cluttered() {
            texts.sweep(|mut visit| {
                for character in &self.state.characters {
                    character.each_value(&mut visit);
                }
                let shown = world.entities.iter().flat_map(|entity| entity.shown.values());
                shown.chain(world.log.values()).chain(self.state.town.values()).for_each(visit);
            });
        }
    }
}
