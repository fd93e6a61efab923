//! Conversations: who is in which, and in what order. They move on after each cycle, on one thread.
//!
//! Each character has a queue of the talks that it is wanted in. One begins when it is first in the queues of
//! all its cast. The oldest always is, so no two can wait for each other.

mod beats;
mod choices;
mod disturbance;
mod start;

use pathema_grammar::play::Part;
use pathema_protocol::{ConversationChange, Happened, Time};

use super::Engine;
use crate::act::hold_back;
use crate::eval::{Context, in_cast_order};
use crate::state::{Frame, Id, Speaker, Talk, Value};

impl Engine {
    /// Does all that follows from a cycle for those who talk, or have choices.
    #[inline(never)]
    pub(super) fn converse(&mut self) {
        let mut speakers = std::mem::take(&mut self.out().speakers);
        in_cast_order(&mut speakers);
        for (id, (_, openings)) in &mut speakers {
            self.start_on_events(*id, std::mem::take(openings));
        }
        let thinkers = self.scratch.out.thinkers.iter();
        let talks = Vec::from_iter(thinkers.filter_map(|&id| self.talk_of(id)));
        self.state.talks.stirred.extend(talks);
        self.advance_talks();
        for &(id, (last_cycle, _)) in &speakers {
            self.start_if_free(id, last_cycle);
            self.advance_talks();
        }
        for (id, _) in speakers {
            self.update_offers(id);
        }
        self.state.world.sifted().clear();
    }

    fn speaker(&mut self, id: Id) -> &mut Speaker {
        self.state.characters[id.slot()].speaker.get_or_insert_default()
    }

    /// The number of the talk that has a character's attention.
    pub(crate) fn talk_of(&self, id: Id) -> Option<u64> {
        self.state.characters[id.slot()].speaker.as_ref()?.talks.front().copied()
    }

    /// Has a mind do something between cycles, and takes account of what that orders.
    fn in_mind<T>(&mut self, id: Id, run: impl FnOnce(&mut Context<'_>) -> T) -> T {
        let first = self.out().orders.len();
        let mut cx = self.context(id);
        let result = run(&mut cx);
        cx.check_budget();
        (first..self.out().orders.len()).for_each(|position| self.commit(position));
        result
    }

    /// The same, with the variables of a place in a conversation.
    fn in_frame<T>(
        &mut self,
        id: Id,
        frame: &mut Frame,
        run: impl FnOnce(&mut Context<'_>) -> T,
    ) -> T {
        self.in_mind(id, |cx| {
            let variables = &cx.compiled.play.conversations[frame.conversation as usize].variables;
            cx.rebind(variables, &frame.values);
            let result = run(cx);
            frame.values = cx.binding(variables).to_vec();
            result
        })
    }

    /// Whoever fills a role.
    fn filler(&self, frame: &Frame, part: Part) -> Value {
        let variables = &self.compiled.play.conversations[frame.conversation as usize].variables;
        match part {
            Part::Named(entity) => Id::declared(entity).into(),
            Part::Open(role, _) => variables
                .iter()
                .position(|&it| it == role)
                .map_or(Value::NONE, |it| frame.values[it]),
        }
    }

    /// Puts a talk at the end of its members' queues.
    pub(super) fn enqueue(&mut self, talk: Talk) {
        let (number, members) = (self.state.talks.count, talk.members.clone());
        self.state.talks.count += 1;
        self.state.talks.all.insert(number, talk);
        self.state.talks.stirred.insert(number);
        for (id, _) in members {
            self.speaker(id).talks.push_back(number);
            if self.talk_of(id) == Some(number) {
                self.attend(id);
            }
        }
    }

    /// Takes a talk out of a character's queue.
    fn release(&mut self, number: u64, id: Id) {
        if !self.state.world.is_present(id) {
            return;
        }
        let was_first = self.talk_of(id) == Some(number);
        self.speaker(id).talks.retain(|&it| it != number);
        if was_first {
            self.attend(id);
            self.wake(id);
        }
    }

    /// Gives a character to the first talk in its queue, or else back to its goals.
    fn attend(&mut self, id: Id) {
        let first = self.talk_of(id);
        self.state.talks.stirred.extend(first);
        self.speaker(id).hold = first.and_then(|it| Some(self.state.talks.all.get(&it)?.hold));
        self.in_mind(id, |cx| {
            cx.me.disturb();
            (0..cx.me.goals.len()).for_each(|position| _ = hold_back(cx, position));
        });
    }

    /// A character is being removed.
    pub(super) fn leave_talks(&mut self, id: Id) {
        if let Some(speaker) = &self.state.characters[id.slot()].speaker {
            self.state.talks.stirred.extend(&speaker.talks);
            self.offer(id, Vec::new());
        }
    }

    /// A directive that no goal issued has ended.
    pub(super) fn note_turn_ending(&mut self, actor: Id, directive: u64, has_failed: bool) {
        let talk = self.talk_of(actor).and_then(|it| self.state.talks.all.get_mut(&it));
        if let Some(talk) = talk.filter(|it| it.pending.contains(&directive)) {
            talk.pending.retain(|&it| it != directive);
            talk.has_failed |= has_failed;
        }
    }

    fn end_talk(&mut self, number: u64, talk: Talk) {
        let once = self.compiled.play.conversations[talk.conversation as usize].once;
        if !talk.is_abandoned {
            self.trace_talk(&talk, ConversationChange::Ended);
            if once {
                let key =
                    self.context(talk.cast[0]).conversation_key(talk.conversation, &talk.cast);
                self.spend(key, &talk.cast);
            }
        }
        let (key, ready) = (
            self.context(talk.cast[0]).conversation_key(talk.conversation, &[]),
            self.now() + talk.cooldown,
        );
        for &id in &talk.cast {
            if self.state.world.is_present(id) && talk.cooldown > 0 {
                self.speaker(id).ready.insert(key, ready);
            }
        }
        talk.members.iter().for_each(|it| self.release(number, it.0));
    }

    /// The newest of a cast keeps the note, so that one who meets passers-by for months does not.
    fn spend(&mut self, key: u64, cast: &[Id]) {
        if let Some(&newest) = cast.iter().filter(|&&id| self.state.world.is_present(id)).max() {
            self.speaker(newest).ready.insert(key, Time::MAX);
        }
    }

    fn trace_talk(&mut self, talk: &Talk, change: ConversationChange) {
        let world = &self.state.world;
        let mut names = talk.cast.iter().filter_map(|&id| Some(world.entity(id)?.name.clone()));
        if let Some(who) = names.next().filter(|_| self.scratch.out.tracing) {
            let conversation =
                self.compiled.play.conversations[talk.conversation as usize].name.clone();
            let line = Happened::Conversation { who, conversation, with: names.collect(), change };
            self.scratch.out.lines.push((talk.cast[0], line));
        }
    }
}
