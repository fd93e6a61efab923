//! Why this line and not that one, and where a conversation stands.

use std::cmp::Reverse;

use pathema_grammar::play::{Beat, Index, Part, Says, Topic, Trait};
use pathema_protocol::clock;

use super::cause_log::CauseOf;
use super::why_not::SHOWN;
use super::{Explainer, Reason, describe};
use crate::eval::Context;
use crate::state::{Id, Phase, Talk, Value};

fn points(count: usize) -> String {
    format!("{count} point{}", if count == 1 { "" } else { "s" })
}

impl Explainer<'_, '_> {
    /// Why the line in a position won for a call, and why its nearest rivals did not.
    pub(super) fn line(
        &mut self,
        action: Index,
        arguments: &[Value],
        position: u32,
    ) -> Vec<Reason> {
        let (lines, play) = (self.cx.persona.lines.get(action), &self.cx.compiled.play);
        let written = Vec::from_iter(self.traits().filter_map(|(line, span)| match line {
            Trait::Says(says) if says.call.topic == Topic::Did(action) => Some((&**says, span)),
            _ => None,
        }));
        let (Says { when, .. }, span) = written[position as usize];
        let (call, own) = (describe::deed(self.cx, action, arguments), lines.rank(position));
        let grounds = Vec::from_iter(when.iter().flat_map(|when| self.grounds(when)));
        let text =
            format!("it is the most specific line for {call} that holds, with {}", points(own.0));
        let mut reasons = vec![self.reason(text, span).because(grounds)];
        let others = (0..lines.all.len() as u32).filter(|&it| it != position);
        let mut rivals =
            Vec::from_iter(others.filter(|&it| lines.all[it as usize].matches(self.cx, arguments)));
        rivals.sort_by_key(|&it| Reverse(lines.rank(it)));
        let better = rivals.partition_point(|&it| lines.rank(it) > own);
        for &rival in rivals.iter().skip(better.saturating_sub(SHOWN / 2)).take(SHOWN) {
            let (line, (says, span)) = (&lines.all[rival as usize], written[rival as usize]);
            line.matches(self.cx, arguments);
            let failure = says.when.as_ref().and_then(|when| self.failure(when));
            let why = match () {
                _ if line.is_spent(self.cx) => ": it has been said, and is for `once`".into(),
                _ if failure.is_some() => String::new(),
                _ if lines.rank(rival) > own => {
                    ": it is left to chance, which went against it".into()
                }
                _ if line.points == own.0 => {
                    ": it has as many points, and is written earlier".into()
                }
                _ => format!(": it has only {}", points(line.points)),
            };
            let text = format!("not \"{}\"{why}", play.phrases[says.phrases[0] as usize].text);
            reasons.push(self.reason(text, span).because(failure));
        }
        reasons.extend(
            (rivals.len() > SHOWN)
                .then(|| self.reason(format!("of {} other lines in all", rivals.len()), None)),
        );
        reasons
    }

    /// That something comes from a conversation, and by which branch.
    pub(super) fn beat(&self, conversation: Index) -> Reason {
        let checked = &self.cx.compiled.play.conversations[conversation as usize];
        let talk = self.cx.me.speaker.as_ref().and_then(|it| it.talks.front());
        let branch = talk.and_then(|&talk| self.recalled(&CauseOf::Branch(talk)));
        self.reason(format!("in the conversation `{}`", checked.name), checked.span).because(branch)
    }

    /// Each turn of a conversation that could have the character do an action, and what leads to it.
    pub(super) fn turns_with(&mut self, action: Index) -> Vec<Reason> {
        let (conversations, me) = (&self.cx.compiled.play.conversations, self.cx.id);
        let is_mine = |cx: &Context<'_>, part: Part| match part {
            Part::Named(entity) => Id::declared(entity) == me,
            Part::Open(_, class) => cx.is_of(me.into(), class),
        };
        let mut reasons = Vec::new();
        for (index, conversation) in (0..).zip(conversations) {
            let calls = conversation.beats.iter().flat_map(|beat| match beat {
                Beat::Turn(part, Some(call), _) | Beat::Meanwhile(part, call) => {
                    vec![(*part, call)]
                }
                Beat::Menu(part, _, options) => {
                    options.iter().filter_map(|it| Some((*part, it.call.as_ref()?))).collect()
                }
                _ => Vec::new(),
            });
            let mut calls = calls.filter(|it| is_mine(self.cx, it.0)).map(|it| it.1);
            let Some(call) = calls.find(|call| call.action == action) else { continue };
            let mut because = Vec::new();
            for (trigger, _) in &conversation.starts {
                let text = match trigger.on {
                    Some(_) => "it starts on an event",
                    None => {
                        "it starts when its condition holds, its roles are free and it has cooled down"
                    }
                };
                let is_first = is_mine(self.cx, conversation.roles[0]) && trigger.on.is_none();
                let failure =
                    trigger.when.as_ref().filter(|_| is_first).and_then(|it| self.failure(it));
                because.push(self.reason(text.into(), conversation.span).because(failure));
            }
            let includes = |beat: &Beat| matches!(beat, Beat::Include(part, _) if *part == index);
            for whole in conversations.iter().filter(|it| it.beats.iter().any(includes)).take(SHOWN)
            {
                because.push(self.reason(format!("it is a part of `{}`", whole.name), whole.span));
            }
            let text =
                format!("{}, in the conversation `{}`", self.quote(call.span), conversation.name);
            reasons.push(self.reason(text, call.span).because(because));
        }
        reasons.truncate(SHOWN);
        reasons
    }

    /// Why a conversation's `if` went as it did.
    pub(super) fn branch(&mut self, conversation: Index, beat: usize, holds: bool) -> Reason {
        let beat = &self.cx.compiled.play.conversations[conversation as usize].beats[beat];
        let Beat::Unless(_, test, _) = beat else { return self.beat(conversation) };
        let (at, not) = (clock(self.cx.world.now), if holds { "held" } else { "did not hold" });
        let because = if holds {
            self.grounds(test)
        } else {
            self.failure(test).map_or(Vec::new(), |it| it.because)
        };
        self.reason(format!("at {at}, {} {not}", self.quote(test.span)), test.span).because(because)
    }

    /// Where one of the character's conversations stands.
    pub(crate) fn talk(&self, talk: &Talk) -> Reason {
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
            .because([self.reason(held, None)])
    }
}
