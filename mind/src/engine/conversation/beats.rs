//! Plays a talk's beats, from where it last had to wait.

use pathema_grammar::play::{Index, Part};
use pathema_grammar::{Span, limits};
use pathema_protocol::{ConversationChange, Terrain};

use crate::act::take_turn;
use crate::engine::Engine;
use crate::eval::{Beat, Call, Code, Context, Observed, Strings, apply, fade};
use crate::state::{Frame, Id, Phase, Talk, Value};

/// What a talk does next.
pub(super) enum Flow {
    Next,
    Wait,
    End,
}

/// A call of `say` or `meet`.
fn call_on(action: Index, whom: Id) -> Call {
    Call {
        action,
        objects: vec![Code::Fixed(whom.into())],
        options: Vec::new(),
        span: Span::default(),
    }
}

impl Engine {
    /// Takes each talk that has been stirred as far as it can go now.
    pub(super) fn advance_talks(&mut self) {
        while let Some(number) = self.state.talks.stirred.pop_first() {
            let Some(mut talk) = self.state.talks.all.remove(&number) else { continue };
            let mut flows = (0..limits::BEATS).map(|_| self.step(number, &mut talk));
            match flows.find(|flow| !matches!(flow, Flow::Next)) {
                Some(Flow::Wait) => _ = self.state.talks.all.insert(number, talk),
                Some(_) => self.end_talk(number, talk),
                None => {
                    self.report_talk(
                        &talk,
                        format!("it has gone on for {} steps without a turn", limits::BEATS),
                    );
                    self.end_talk(number, talk);
                }
            }
        }
    }

    fn report_talk(&mut self, talk: &Talk, why: String) {
        let conversation = talk.frames.last().map_or(talk.conversation, |it| it.conversation);
        let span = self.compiled.play.conversations[conversation as usize].span;
        self.context(talk.cast[0]).report(
            span,
            true,
            format!("this conversation was cut short: {why}"),
        );
    }

    fn step(&mut self, number: u64, talk: &mut Talk) -> Flow {
        let is_done = talk.pending.is_empty() && !talk.has_failed;
        if let (Phase::Turn(next), true) = (talk.phase, is_done) {
            self.cancel_turns(number, talk);
            talk.go_to(next);
            self.note_places(talk);
        }
        // What takes no time goes ahead whatever has come up, so one that is all but over ends well.
        let instant =
            (talk.phase == Phase::Ready).then(|| self.play_instant(number, talk)).flatten();
        if let Some(flow) = instant.or_else(|| self.meet_disturbance(number, talk)) {
            return flow;
        }
        let is_late = talk.deadline.is_some_and(|it| it <= self.now());
        match talk.phase {
            Phase::Waiting | Phase::Interrupted => self.gather(talk),
            Phase::Gathering if talk.pending.is_empty() => {
                talk.phase = Phase::Facing;
                self.meet(talk, talk.members[1].0, talk.members[0].0);
            }
            Phase::Facing if talk.pending.is_empty() => {
                talk.phase = Phase::Ready;
                self.note_places(talk);
            }
            Phase::Ready => return self.begin_beat(number, talk),
            Phase::Pause | Phase::Choice(_) if is_late => self.pass_beat(talk),
            Phase::Choice(player) => return self.ask(talk, player),
            Phase::Gathering | Phase::Facing | Phase::Turn(_) | Phase::Pause => return Flow::Wait,
        }
        Flow::Next
    }

    /// Goes on to the next beat.
    pub(super) fn pass_beat(&mut self, talk: &mut Talk) {
        if let Phase::Choice(player) = talk.phase {
            self.offer(player, Vec::new());
        }
        talk.go_to(talk.frames.last().map_or(0, |it| it.beat + 1));
    }

    fn note_places(&self, talk: &mut Talk) {
        for (id, area) in &mut talk.members {
            *area = area.or(self.state.world.present(*id).map(|it| it.area));
        }
    }

    /// Begins or resumes. Where there is a floor to cross, or they are apart, they first come together.
    fn gather(&mut self, talk: &mut Talk) {
        if talk.phase == Phase::Waiting {
            self.trace_talk(talk, ConversationChange::Started);
        } else {
            self.trace_talk(talk, ConversationChange::Resumed);
            let resuming = talk.frames.iter().rev().find_map(|frame| {
                let beat = self.compiled.play.conversations[frame.conversation as usize].resuming?;
                Some(Frame { beat, is_resuming: true, ..frame.clone() })
            });
            talk.frames.extend(resuming);
        }
        (talk.phase, talk.deadline) = (Phase::Ready, None);
        let members = Vec::from_iter(talk.members.iter().map(|it| it.0));
        members.iter().for_each(|&id| self.offer(id, Vec::new()));
        let area = |id: &Id| self.state.world.entities[id.slot()].area;
        let is_apart = members.iter().any(|id| area(id) != area(&members[0]));
        match members.get(1).filter(|_| is_apart || self.compiled.terrain != Terrain::Open) {
            Some(&host) => {
                talk.phase = Phase::Gathering;
                members.iter().filter(|&&id| id != host).for_each(|&id| self.meet(talk, id, host));
            }
            None => self.note_places(talk),
        }
    }

    fn meet(&mut self, talk: &mut Talk, who: Id, whom: Id) {
        self.direct(talk, who, &call_on(self.compiled.play.talking.meet, whom), None);
    }

    /// Has a member do something, which the talk then waits for.
    fn direct(&mut self, talk: &mut Talk, who: Id, call: &Call, words: Option<&Strings>) {
        let Some(frame) = talk.frames.last_mut() else { return };
        let conversation = frame.conversation;
        let directive = self.in_frame(who, frame, |cx| take_turn(cx, call, words, conversation));
        talk.pending.extend(directive);
        talk.has_failed |= directive.is_none();
        talk.members.iter_mut().filter(|it| it.0 == who).for_each(|it| it.1 = None);
    }

    /// Has a member take a turn, after which the talk goes to a beat. With no action it says its words to
    /// the last other speaker, or else to the first other member.
    pub(super) fn turn(
        &mut self,
        talk: &mut Talk,
        who: Id,
        (call, words): (&Option<Call>, &Strings),
        next: usize,
    ) {
        if talk.speakers[0] != Some(who) {
            talk.speakers = [Some(who), talk.speakers[0]];
        }
        let mut others = talk.speakers[1].into_iter().chain(talk.members.iter().map(|it| it.0));
        let listener = others.find(|&id| id != who && talk.has_member(id)).unwrap_or(who);
        let say = call_on(self.compiled.play.talking.say, listener);
        self.direct(
            talk,
            who,
            call.as_ref().unwrap_or(&say),
            Some(words).filter(|it| !it.phrases.is_empty()),
        );
        (talk.phase, talk.deadline, talk.glances) = (Phase::Turn(next), None, 0);
    }

    /// Starts the `meanwhile` beats that stand from one on, for those who are free. The talk waits only for
    /// what it could not break off.
    fn accompany(&mut self, talk: &mut Talk, first: usize) {
        let compiled = self.compiled.clone();
        let Talk { frames, members, pending, .. } = talk;
        let Some(frame) = frames.last_mut() else { return };
        let conversation = frame.conversation;
        for beat in &compiled.conversations[conversation as usize].beats[first..] {
            let Beat::Meanwhile(part, call) = beat else { break };
            let who = self.filler(frame, *part).entity();
            let Some((id, area)) = members.iter_mut().find(|it| Some(it.0) == who) else {
                continue;
            };
            let action = &compiled.actions[call.action as usize];
            let is_busy = self.state.characters[id.slot()].running.iter().any(|it| {
                it.goal.is_none() || compiled.actions[it.action as usize].uses & action.uses != 0
            });
            if !is_busy {
                let directive =
                    self.in_frame(*id, frame, |cx| take_turn(cx, call, None, conversation));
                pending.extend(directive.filter(|_| action.uninterruptible));
                *area = None;
            }
        }
    }

    /// Works something out in the mind of a role, if that is still in the world.
    fn in_role<T>(
        &mut self,
        frame: &mut Frame,
        part: Part,
        run: impl FnOnce(&mut Context<'_>) -> T,
    ) -> Option<T> {
        let id = self.filler(frame, part).entity().filter(|&id| self.is_character(id))?;
        Some(self.in_frame(id, frame, run))
    }

    /// Plays the present beat, if that takes no time.
    fn play_instant(&mut self, number: u64, talk: &mut Talk) -> Option<Flow> {
        let compiled = self.compiled.clone();
        let first = talk.members.iter().map(|it| it.0).find(|&id| self.state.world.is_present(id));
        let Some((frame, first)) = talk.frames.last_mut().zip(first) else {
            return Some(Flow::End);
        };
        let (conversation, beat) = (frame.conversation, frame.beat);
        let beats = &compiled.conversations[conversation as usize].beats;
        frame.beat = match &beats[beat] {
            Beat::Turn(..) | Beat::Menu(..) | Beat::Wait(_) => return None,
            Beat::End => return Some(Flow::End),
            Beat::Return => return talk.frames.pop().map(|_| Flow::Next),
            Beat::Jump(to) => *to,
            Beat::Meanwhile(..) => beat + 1,
            Beat::Unless(part, condition, to) => {
                let decided = self.in_role(frame, *part, |cx| {
                    let holds = condition.holds(cx);
                    cx.observe(|cx| Observed::Branch { conversation, beat, by: cx.id, holds });
                    (cx.id, holds)
                });
                if let Some((by, holds)) = decided.filter(|_| self.causes.is_some()) {
                    for &(id, _) in &talk.members {
                        if id != by && self.state.world.is_present(id) {
                            let branch = Observed::Branch { conversation, beat, by, holds };
                            self.context(id).observe(|_| branch);
                        }
                    }
                }
                if decided.is_some_and(|it| it.1) { beat + 1 } else { *to }
            }
            Beat::Effects(part, effects) => {
                let causes = Vec::from_iter(talk.cast.iter().map(|&id| Value::from(id)));
                let changed = self.in_role(frame, *part, |cx| {
                    cx.in_cycle = true;
                    fade(cx);
                    cx.observe(|_| Observed::Beat { conversation, turn: None });
                    effects.iter().for_each(|effect| apply(cx, effect, &causes));
                    cx.me.disturb();
                    cx.id
                });
                self.out().changed.extend(changed);
                self.publish_changes();
                changed.into_iter().for_each(|id| self.wake(id));
                // Each takes a cycle, so that the next beat is played in minds that know of this one.
                if !matches!(beats[beat + 1], Beat::Effects(..)) && talk.glances < u8::MAX {
                    (frame.beat, talk.glances) = (beat + 1, talk.glances + 1);
                    let members = Vec::from_iter(talk.members.iter().map(|it| it.0));
                    for id in members {
                        if self.is_character(id) {
                            self.call(id);
                        }
                    }
                    return Some(Flow::Wait);
                }
                beat + 1
            }
            Beat::Include(part, roles) => {
                let checked = &compiled.play.conversations[*part as usize];
                let given = self.in_frame(first, frame, |cx| Code::all(roles, cx));
                let open =
                    given.iter().zip(&checked.roles).filter(|it| matches!(it.1, Part::Open(..)));
                let mut values = Vec::from_iter(open.map(|it| *it.0));
                values.resize(checked.variables.len(), Value::NONE);
                frame.beat += 1;
                return Some(self.go_into(
                    number,
                    talk,
                    Frame { conversation: *part, values, ..Frame::default() },
                ));
            }
        };
        Some(Flow::Next)
    }

    fn go_into(&mut self, number: u64, talk: &mut Talk, mut part: Frame) -> Flow {
        // A part that comes last takes the place of what it is in, so topics can lead to each other for ever.
        let is_over = |frame: &mut Frame| {
            let beats = &self.compiled.conversations[frame.conversation as usize].beats;
            let jump = |&at: &usize| if let Beat::Jump(to) = beats[at] { Some(to) } else { None };
            let last = std::iter::successors(Some(frame.beat), jump).last();
            last.is_some_and(|at| matches!(beats[at], Beat::Return))
        };
        if talk.frames.len() > 1 {
            part.is_resuming = talk.frames.pop_if(is_over).is_some_and(|it| it.is_resuming);
        }
        if talk.frames.len() >= limits::PARTS {
            self.report_talk(talk, format!("it is {} parts deep", limits::PARTS));
            return self.abandon(number, talk, &[]);
        }
        talk.frames.push(part);
        Flow::Next
    }

    /// Begins a beat that takes time.
    fn begin_beat(&mut self, number: u64, talk: &mut Talk) -> Flow {
        let (compiled, now) = (self.compiled.clone(), self.now());
        if talk.members.iter().any(|it| self.speaker(it.0).quiet_at > now) {
            return Flow::Wait;
        }
        let Some(frame) = talk.frames.last_mut() else { return Flow::End };
        let (beat, next) = (
            &compiled.conversations[frame.conversation as usize].beats[frame.beat],
            frame.beat + 1,
        );
        let who = match beat {
            Beat::Turn(part, ..) | Beat::Menu(part, _) => self.filler(frame, *part).entity(),
            _ => talk.members.first().map(|it| it.0),
        };
        match (beat, who.filter(|id| talk.members.iter().any(|it| it.0 == *id))) {
            (Beat::Turn(_, call, words), Some(who)) => {
                self.turn(talk, who, (call, words), next);
                self.accompany(talk, next);
            }
            (Beat::Menu(_, menu), Some(who)) => {
                let within =
                    menu.within.as_ref().map(|it| self.in_frame(who, frame, |cx| it.time(cx)));
                (talk.phase, talk.deadline) =
                    (Phase::Choice(who), within.map(|it| now + it.max(1)));
            }
            (Beat::Wait(time), Some(who)) => {
                talk.deadline = Some(now + self.in_frame(who, frame, |cx| time.time(cx)));
                talk.phase = Phase::Pause;
            }
            _ if talk.is_abandoned => self.pass_beat(talk),
            _ => {
                self.report_talk(talk, "it gives a turn to someone who is not in it".into());
                return self.abandon(number, talk, &[]);
            }
        }
        Flow::Next
    }
}
