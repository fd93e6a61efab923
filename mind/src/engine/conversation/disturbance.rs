//! What holds a talk up, or breaks it off.

use pathema_protocol::{ConversationChange, Terrain};

use super::beats::Flow;
use crate::act::cancel_where;
use crate::engine::Engine;
use crate::state::{Frame, Id, Phase, Talk};

/// On floors, one who has crossed into another area is still within hearing at so many metres.
const HEARING: f64 = 3.0;

impl Engine {
    /// Deals with whatever keeps a talk from going on, if anything does.
    pub(super) fn meet_disturbance(&mut self, number: u64, talk: &mut Talk) -> Option<Flow> {
        let (mut gone, mut busy, mut is_queued) = (Vec::new(), Vec::new(), false);
        for position in 0..talk.members.len() {
            let id = talk.members[position].0;
            let Some(entity) = self.state.world.present(id) else {
                gone.push(id);
                continue;
            };
            let (persona, character) =
                (self.compiled.persona(entity.persona), &self.state.characters[id.slot()]);
            if self.talk_of(id) != Some(number) {
                (is_queued, talk.members[position].1) = (true, None);
            } else if talk.hold.resisting_goal(&self.compiled, persona, character).is_some() {
                busy.push(id);
                talk.members[position].1 = None;
            } else if self.has_walked_off(talk, position) {
                gone.push(id);
            }
        }
        let is_late = !busy.is_empty()
            && !talk.is_under_way()
            && talk.deadline.is_some_and(|it| it <= self.now());
        // One who asks and then goes off elsewhere gives up its place in the queue.
        let area = |id: &Id| self.state.world.entities[id.slot()].area;
        if talk.phase == Phase::Waiting
            && let [asker, others @ ..] = &talk.cast[..]
            && busy.contains(asker)
            && others.iter().all(|it| area(it) != area(asker))
        {
            gone.push(*asker);
        }
        if !gone.is_empty() || talk.has_failed || is_late || (talk.is_abandoned && !busy.is_empty())
        {
            return Some(self.abandon(number, talk, &[gone, busy].concat()));
        } else if busy.is_empty() && !is_queued {
            return self.repeat_if_cancelled(number, talk);
        }
        if talk.is_under_way() {
            self.break_off(number, talk);
            talk.frames.truncate(talk.frames.iter().take_while(|it| !it.is_resuming).count());
            (talk.phase, talk.deadline) = (Phase::Interrupted, None);
            self.trace_talk(talk, ConversationChange::Interrupted);
        } else if talk.phase == Phase::Waiting && !std::mem::replace(&mut talk.has_waited, true) {
            self.trace_talk(talk, ConversationChange::Waiting);
        }
        // There is no limit to the wait for one who is in another conversation.
        talk.deadline = talk.deadline.or((!is_queued).then(|| self.now() + talk.patience));
        Some(Flow::Wait)
    }

    /// Whether a member has left its area, and all the others.
    fn has_walked_off(&self, talk: &Talk, position: usize) -> bool {
        let (world, (id, area)) = (&self.state.world, talk.members[position]);
        let me = &world.entities[id.slot()];
        let mut others =
            talk.members.iter().filter_map(|it| world.present(it.0).filter(|it| it.id != id));
        let has_floors = self.compiled.terrain != Terrain::Open;
        area.is_some_and(|area| area != me.area)
            && !others.any(|it| {
                it.area == me.area || (has_floors && it.position.distance(me.position) < HEARING)
            })
    }

    /// A turn that a goal has cut short, and yet left its actor free, is taken again.
    fn repeat_if_cancelled(&mut self, number: u64, talk: &mut Talk) -> Option<Flow> {
        let before = talk.pending.len();
        talk.pending.retain(|&it| self.directive(it).is_some());
        (talk.pending.len() < before).then(|| {
            if let Phase::Turn(_) = talk.phase {
                self.cancel_turns(number, talk);
                talk.phase = Phase::Ready;
            }
            Flow::Next
        })
    }

    /// Cancels all that it has its members doing.
    pub(super) fn cancel_turns(&mut self, number: u64, talk: &mut Talk) {
        talk.pending.clear();
        for &(id, _) in &talk.members {
            let is_acting = self.state.world.is_present(id)
                && self.state.characters[id.slot()].running.iter().any(|it| it.goal.is_none());
            if is_acting && self.talk_of(id) == Some(number) {
                self.in_mind(id, |cx| cancel_where(cx, |_, it| it.goal.is_none()));
            }
        }
    }

    /// Cancels what it is waiting for.
    fn break_off(&mut self, number: u64, talk: &mut Talk) {
        self.cancel_turns(number, talk);
        match talk.phase {
            Phase::Choice(player) if self.state.world.is_present(player) => {
                self.offer(player, Vec::new())
            }
            _ => {}
        }
    }

    /// Lets some members go. The rest play the innermost `abandoned` block, if there is one.
    pub(super) fn abandon(&mut self, number: u64, talk: &mut Talk, leaving: &[Id]) -> Flow {
        self.break_off(number, talk);
        if std::mem::replace(&mut talk.is_abandoned, true) {
            return Flow::End;
        }
        self.trace_talk(talk, ConversationChange::Abandoned);
        for (id, _) in talk.members.clone() {
            if leaving.contains(&id) || self.talk_of(id) != Some(number) {
                talk.members.retain(|it| it.0 != id);
                self.release(number, id);
            }
        }
        let block =
            talk.frames.iter().rev().filter(|_| talk.phase != Phase::Waiting).find_map(|frame| {
                let beat =
                    self.compiled.play.conversations[frame.conversation as usize].abandoned?;
                Some(Frame { beat, ..frame.clone() })
            });
        (talk.frames, talk.phase) = (block.into_iter().collect(), Phase::Ready);
        (talk.deadline, talk.has_failed) = (None, false);
        Flow::Next
    }
}
