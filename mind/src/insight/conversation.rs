//! What leads to a conversation's turn, and where the conversation stands.

use pathema_grammar::play::{Beat, Conversation, Form, Index, Part};
use pathema_protocol::clock;

use super::cause_log::CauseOf;
use super::why_not::SHOWN;
use super::{Explainer, Reason, describe};
use crate::state::{Hold, Id, Phase, Talk, Value};

impl Explainer<'_, '_> {
    /// That something comes from a conversation, and by which branch.
    pub(super) fn beat(&self, conversation: Index) -> Reason {
        let checked = &self.cx.compiled.play.conversations[conversation as usize];
        let talk = self.cx.me.speaker.as_ref().and_then(|it| it.talks.front());
        let branch = talk.and_then(|&talk| self.recalled(&CauseOf::Branch(talk)));
        self.reason(format!("in the conversation `{}`", checked.name), checked.span).because(branch)
    }

    fn is_mine(&self, part: Part) -> bool {
        match part {
            Part::Named(entity) => Id::declared(entity) == self.cx.id,
            Part::Open(_, class) => self.cx.is_of(self.cx.id.into(), class),
        }
    }

    /// Each turn of a conversation that could have the character do an action, and what leads to it.
    pub(super) fn turns_with(&mut self, action: Index) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for (index, conversation) in (0..).zip(&self.cx.compiled.play.conversations) {
            let turn = conversation.beats.iter().enumerate().find_map(|(position, beat)| {
                let (part, calls) = match beat {
                    Beat::Turn(part, Some(call), _) | Beat::Meanwhile(part, call) => {
                        (part, vec![call])
                    }
                    Beat::Menu(part, _, options) => {
                        (part, options.iter().filter_map(|it| it.call.as_ref()).collect())
                    }
                    _ => return None,
                };
                let call = calls.into_iter().find(|it| it.action == action && self.is_mine(*part));
                Some((position, call?.span))
            });
            let Some((position, span)) = turn.filter(|_| reasons.len() < SHOWN) else { continue };
            let text = format!("{}, in the conversation `{}`", self.quote(span), conversation.name);
            let because =
                [self.guards(conversation, position), self.ways_in(index, &mut vec![index])];
            reasons.push(self.reason(text, span).because(because.concat()));
        }
        reasons
    }

    /// What would have a conversation played.
    pub(crate) fn why_not_played(&mut self, index: Index) -> Reason {
        let Conversation { name, span, .. } = &self.cx.compiled.play.conversations[index as usize];
        let because = self.ways_in(index, &mut vec![index]);
        self.reason(format!("the conversation `{name}`"), *span).because(because)
    }

    /// The `if`s that a beat stands in, and those before an `else` of its that now hold.
    fn guards(&mut self, conversation: &Conversation, position: usize) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for beat in &conversation.beats[..position] {
            let &Beat::Unless(part, ref test, otherwise) = beat else { continue };
            // Its variables have no values until the conversation gets there.
            let is_known =
                self.is_mine(part) && !test.holds_any(&|it| matches!(it, Form::Variable(_)));
            let quoted = self.quote(test.span);
            if position < otherwise {
                let whose = match part {
                    Part::Named(it) => format!(" for {}", self.show(Id::declared(it).into())),
                    Part::Open(..) => String::new(),
                };
                let failure = is_known.then(|| self.failure(test)).flatten();
                let text = format!("it comes only if {quoted} holds{whose}");
                reasons.push(self.reason(text, test.span).because(failure));
            } else if matches!(conversation.beats[otherwise - 1], Beat::Jump(end) if position < end)
                && is_known
                && !test.is_random()
                && self.holds(test)
            {
                let text = format!("{quoted} comes first, and holds");
                reasons.push(self.reason(text, test.span).because(self.values(test)));
            }
        }
        reasons.truncate(SHOWN);
        reasons
    }

    /// What starts a conversation, and the way to it through each that it is a part of and is not yet `told`.
    fn ways_in(&mut self, index: Index, told: &mut Vec<Index>) -> Vec<Reason> {
        let mut reasons = self.starts(index);
        for (outer, whole) in (0..).zip(&self.cx.compiled.play.conversations) {
            let includes = |beat: &Beat| matches!(beat, Beat::Include(part, _) if *part == index);
            let Some(position) = whole.beats.iter().position(includes) else { continue };
            if told.len() <= SHOWN && !told.contains(&outer) {
                told.push(outer);
                let because = [self.guards(whole, position), self.ways_in(outer, told)].concat();
                let text = format!("it is a part of `{}`", whole.name);
                reasons.push(self.reason(text, whole.span).because(because));
            }
        }
        reasons
    }

    /// A conversation's `start` lines, with whatever the character knows to stand in their way.
    fn starts(&mut self, index: Index) -> Vec<Reason> {
        let conversation = &self.cx.compiled.play.conversations[index as usize];
        let priority = conversation.priority.as_ref().map_or("0".into(), |it| self.quote(it.span));
        let mut reasons = Vec::new();
        for (trigger, _) in &conversation.starts {
            if trigger.on.is_some() {
                reasons.push(self.reason("it starts on an event".into(), conversation.span));
                continue;
            }
            let text = format!(
                "it starts when its condition holds, and no role is in another conversation or acting \
                 for a goal with a priority above {priority}"
            );
            let when = trigger.when.as_ref().filter(|_| self.is_mine(conversation.roles[0]));
            let failure = when.and_then(|it| self.failure(it));
            reasons.push(self.reason(text, conversation.span).because(failure));
        }
        let key = self.cx.conversation_key(index, &[]);
        let ready = self.cx.me.speaker.as_ref().and_then(|it| it.ready.get(&key));
        reasons.extend(ready.filter(|&&it| it > self.cx.world.now).map(|&it| {
            self.reason(format!("it is cooling down, until {}", clock(it)), conversation.span)
        }));
        reasons
    }

    /// Why a conversation's `if` went as it did, in the mind of the character or of another.
    pub(super) fn branch(
        &mut self,
        conversation: Index,
        beat: usize,
        by: Id,
        holds: bool,
    ) -> Reason {
        let beat = &self.cx.compiled.play.conversations[conversation as usize].beats[beat];
        let Beat::Unless(_, test, _) = beat else { return self.beat(conversation) };
        let (at, not) = (clock(self.cx.world.now), if holds { "held" } else { "did not hold" });
        let text = format!("at {at}, {} {not}", self.quote(test.span));
        if by != self.cx.id {
            return self.reason(format!("{text} for {}", self.show(by.into())), test.span);
        }
        let because = if holds {
            self.grounds(test)
        } else {
            self.failure(test).map_or(Vec::new(), |it| it.because)
        };
        self.reason(text, test.span).because(because)
    }

    /// The character's goal that a conversation has to wait for, if there is one.
    pub(crate) fn resistance(&self, hold: Hold) -> Option<Reason> {
        let position = hold.resisting_goal(self.cx.compiled, self.cx.persona, self.cx.me)?;
        let priority = self.show(Value::number(self.cx.me.goals[position].priority));
        let (name, goal) = (self.cx.name(), self.goal_name(position));
        let text = format!("{name} is acting for the goal `{goal}`, with priority {priority}");
        Some(self.reason(text, self.goal(position).map(|it| it.1)))
    }

    /// Where one of the character's conversations stands, given the goals that are in its way.
    pub(crate) fn talk(&self, talk: &Talk, obstacles: Vec<Reason>) -> Reason {
        let checked = &self.cx.compiled.play.conversations[talk.conversation as usize];
        let cast = Vec::from_iter(talk.cast.iter().map(|&id| id.into()));
        let until = talk.deadline.map(|it| format!(", until {}", clock(it))).unwrap_or_default();
        let state = match talk.phase {
            Phase::Waiting if talk.deadline.is_none() => {
                "waits for someone who is in another".into()
            }
            Phase::Waiting | Phase::Interrupted => {
                "waits for someone who has a more urgent goal".into()
            }
            Phase::Gathering | Phase::Facing => "waits for them to come together".into(),
            Phase::Choice(player) => format!("waits for {} to choose", self.show(player.into())),
            Phase::Pause => "has paused".into(),
            Phase::Ready | Phase::Turn(_) => "is going on".to_string(),
        };
        let (call, priority) = (
            describe::call(self.cx, &checked.name, &cast),
            self.show(Value::number(talk.hold.priority)),
        );
        let held = format!("goals with a priority of {priority} or less give way to it");
        self.reason(format!("the conversation {call} {state}{until}"), checked.span)
            .because(obstacles.into_iter().chain([self.reason(held, None)]))
    }
}
