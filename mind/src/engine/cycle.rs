//! A cycle: everyone who is due thinks, and then the world hears what they decided.

use pathema_protocol::Time;

use super::Engine;
use crate::act::act;
use crate::eval::{
    Action, CompiledPlay, Context, Observer, Outgoing, Scratch, Waiting, fade, in_cast_order,
};
use crate::perceive::{perceive, refill_memory};
use crate::react::{forget_the_expired, react};
use crate::reason::Agendas;
use crate::state::{Character, Id, Value, World};

/// What all who think in a cycle share.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub compiled: &'a CompiledPlay,
    world: &'a World,
    observer: Option<&'a dyn Observer>,
    /// Whether it is worth asking of each if thinking could matter.
    is_prompted: bool,
}

/// One character's cycle. Unless it `is_due`, there is one only if it keeps an event. If it may
/// not act yet, since it claims seats, the last phase waits for its turn.
fn cycle(cx: &mut Context<'_>, agendas: &mut Agendas, is_due: bool, may_act: bool, may_skip: bool) {
    cx.in_cycle = true;
    if !perceive(cx, is_due) {
        return;
    }
    cx.has_perceived = true;
    cx.scratch.out.thinkers.push(cx.id);
    if cx.persona.forgets {
        forget_the_expired(cx);
    }
    if may_skip && cx.is_steady() {
        cx.scratch.out.skipped += 1;
        fade(cx);
        return close_cycle(cx);
    }
    cx.me.steadiness.until = if may_act { Time::MAX } else { 0 };
    cx.steady_until.set(Time::MAX);
    react(cx);
    agendas.reason(cx);
    cx.check_budget();
    if may_act {
        act(cx, agendas);
        cx.note_steadiness();
        close_cycle(cx);
    } else {
        refill_memory(cx);
        let draws = std::mem::take(&mut cx.scratch.draws);
        cx.scratch.out.waiting.push((cx.id, Waiting::ToAct(draws)));
    }
}

/// Does what was left of its cycle, now that all who come before it have.
fn take_turn(cx: &mut Context<'_>, agendas: &mut Agendas, waiting: Waiting) {
    match waiting {
        Waiting::ToThink { is_due } => cycle(cx, agendas, is_due, true, false),
        Waiting::ToAct(draws) => {
            cx.scratch.draws = draws;
            (cx.in_cycle, cx.has_perceived) = (true, true);
            act(cx, agendas);
            close_cycle(cx);
        }
    }
}

#[inline(always)]
fn close_cycle(cx: &mut Context<'_>) {
    refill_memory(cx);
    cx.check_budget();
    cx.me.last_cycle = cx.world.now;
    cx.me.perceived = cx.world.log.end();
    if let Some(vision) = &mut cx.me.vision {
        vision.clear_recent();
    }
    if cx.me.changed_in_public {
        cx.scratch.out.changed.push(cx.id);
    }
}

/// Does all that some characters can do without waiting their turn. `characters` starts at slot `first`.
pub(super) fn think_apart(
    Shared { compiled, world, observer, is_prompted }: Shared<'_>,
    called: &[(Id, bool)],
    characters: &mut [Character],
    first: usize,
    (scratch, agendas): (&mut Scratch, &mut Agendas),
) {
    for (turn, &(id, is_due)) in called.iter().enumerate() {
        if let [_, (next, true), (after, _), ..] = called[turn..]
            && !is_prompted
        {
            characters[after.slot() - first].fetch_itself();
            characters[next.slot() - first].fetch_lists();
            characters[id.slot() - first].fetch_rows();
        }
        let mut cx = Context::new(compiled, world, id, &mut characters[id.slot() - first], scratch)
            .observed_by(observer);
        if cx.persona.takes_turns_to_think {
            cx.scratch.out.waiting.push((id, Waiting::ToThink { is_due }));
        } else {
            let may_act = !cx.persona.takes_turns_to_act;
            cycle(&mut cx, agendas, is_due, may_act, is_prompted);
        }
    }
}

impl Engine {
    /// Gives a cycle to everyone who is due one now, and says who took one.
    pub(crate) fn cycle(&mut self) -> Option<Vec<Id>> {
        self.fire_due_happenings();
        if std::mem::take(&mut self.state.schedule.has_new_locks) {
            crate::eval::stack::to_think(|| self.heed_new_locks());
        }
        let mut called = self.who_is_due()?;
        self.state.world.cycles += 1;
        self.file_events();
        crate::eval::stack::to_think(|| self.think_and_commit(&mut called));
        self.called = called;
        let spare = self.spare.pop().unwrap_or_default();
        let thinkers = std::mem::replace(&mut self.out().thinkers, spare);
        if thinkers.is_empty() && !self.compiled.play.ensemble {
            self.state.world.cycles -= 1;
        }
        self.character_cycles += (thinkers.len() - std::mem::take(&mut self.out().skipped)) as u64;
        self.set_alarms();
        self.note_under_way();
        let perceived_before = self.note_cycle(&thinkers).min(self.unperceived_since());
        self.tidy(perceived_before);
        Some(thinkers)
    }

    fn think_and_commit(&mut self, called: &mut [(Id, bool)]) {
        let out = self.out();
        let orders = out.orders.len();
        let lines = out.lines.len();
        let problems = out.problems.len();
        self.state.world.sifted().clear();
        self.think_in_parallel(called);
        let mut waiting = std::mem::take(&mut self.out().waiting);
        in_cast_order(&mut waiting);
        let mut agendas = std::mem::take(&mut self.agendas);
        for (id, waiting) in waiting {
            take_turn(&mut self.context(id), &mut agendas, waiting);
        }
        self.agendas = agendas;
        self.state.world.sifted().clear();
        let out = self.out();
        in_cast_order(&mut out.orders[orders..]);
        in_cast_order(&mut out.lines[lines..]);
        in_cast_order(&mut out.problems[problems..]);
        out.thinkers.sort_unstable();
        self.publish_changes();
        for position in orders..self.out().orders.len() {
            self.commit(position);
        }
        if !self.out().speakers.is_empty() || !self.state.talks.all.is_empty() {
            self.converse();
        }
    }

    fn think_in_parallel(&mut self, called: &mut [(Id, bool)]) {
        let observer = self.causes.as_ref().map(|causes| causes as &dyn Observer);
        let is_prompted = std::mem::take(&mut self.state.schedule.is_prompted);
        let compiled = &*self.compiled;
        let shared = Shared { compiled, world: &self.state.world, observer, is_prompted };
        called.sort_unstable_by_key(|(id, _)| id.slot());
        #[cfg(feature = "threads")]
        if let Some(workers) = self.workers.as_mut().filter(|it| it.is_worth_it(called)) {
            return workers.think(
                shared,
                called,
                &mut self.state.characters,
                &mut self.scratch.out,
            );
        }
        think_apart(
            shared,
            called,
            &mut self.state.characters,
            0,
            (&mut self.scratch, &mut self.agendas),
        );
    }

    /// Takes account of one order, and works out what in it needs the truth.
    #[inline]
    pub(super) fn commit(&mut self, position: usize) {
        let (who, order) = &self.scratch.out.orders[position];
        let who = *who;
        match *order {
            Outgoing::Direct { id, takes, action, speaks, .. } => {
                self.state.schedule.running += 1;
                if takes.is_none()
                    || (speaks && self.compiled.actions[action as usize].plain.is_none())
                {
                    let time = self.work_out(who, id, takes);
                    if let Outgoing::Direct { takes, .. } = &mut self.scratch.out.orders[position].1
                    {
                        *takes = Some(time);
                    }
                }
                if self.compiled.actions[action as usize].is_guarded
                    || !self.compiled.play.doors.is_empty()
                {
                    self.find_way(id);
                }
            }
            Outgoing::Cancel(_) => self.state.schedule.running -= 1,
            _ => {}
        }
        self.publish_deeds(who);
    }

    /// Notes where a directive goes to and when it is to end, and gives how long it takes if that is not `known`.
    pub(super) fn work_out(&mut self, who: Id, id: u64, known: Option<Time>) -> Time {
        let mut cx = self.truth(who);
        let Some(position) = cx.me.running.iter().position(|running| running.id == id) else {
            return Action::time(None);
        };
        let running = cx.me.running[position].clone();
        let action = &cx.compiled.actions[running.action as usize];
        cx.rebind(&action.parameters, &running.arguments);
        let takes = known.unwrap_or_else(|| {
            Action::time(action.takes.as_ref().map(|takes| takes.float(&mut cx)))
        });
        cx.me.running[position].ends = cx.world.now + takes;
        cx.me.running[position].goes_to =
            action.goes_to.as_ref().map_or(Value::BLANK, |target| target.get(&mut cx));
        takes
    }

    /// Lets others see what a character is doing.
    #[inline(always)]
    pub(super) fn publish_deeds(&mut self, id: Id) {
        if self.compiled.watches_deeds {
            let running = &self.state.characters[id.slot()].running;
            let doing = &mut self.state.world.entities[id.slot()].doing;
            doing.clear();
            doing.extend(running.iter().map(|running| (running.action, running.arguments.clone())));
        }
    }

    /// Drops the events, the removed entities and the texts that no one can need any more.
    fn tidy(&mut self, perceived_before: Time) {
        if !self.state.detours.is_empty() {
            let mut detours = std::mem::take(&mut self.state.detours);
            detours.retain(|&id, _| self.directive(id).is_some());
            self.state.detours = detours;
        }
        let world = &mut self.state.world;
        world.log.drop_before(perceived_before);
        // The body has yet to be told of the latest, by name.
        while let Some((_, id)) =
            world.departed.pop_front_if(|(time, _)| *time < perceived_before.min(world.now))
        {
            super::lifecycle::vacate(world, &mut self.state.characters, id);
        }
        let world = &self.state.world;
        let mut texts = world.texts();
        if texts.is_cluttered() {
            texts.sweep(|mut visit| {
                for character in &self.state.characters {
                    character.each_value(&mut visit);
                }
                let companies = self.state.stored_companies();
                let earlier = companies.iter().flat_map(|it| &it.changes).flat_map(|it| &it.1);
                let shown = world.entities.iter().map(|entity| &entity.shown).chain(earlier);
                let shown = shown.flat_map(|shown| shown.values());
                let kept = self.state.town.values().chain(self.state.talks.values());
                shown.chain(world.log.values()).chain(kept).for_each(visit);
            });
        }
    }
}
