//! A line of the trace, in words.

use std::collections::BTreeMap;

use pathema_grammar::directive::write_number;
use pathema_protocol::{
    ConversationChange, GoalChange, Happened, Line, Name, Outcome, clock, milliseconds,
};

/// The line as `rehearse` prints it. That a directive was done goes without saying.
pub(super) fn in_words(line: &Line) -> Option<String> {
    let words = match &line.what {
        Happened::Directive { text, .. } => text.clone(),
        Happened::Line { who, text, .. } => one_line(&format!("{who} says \"{text}\"")),
        Happened::Caption { who, text } => one_line(&format!("{who} ({text})")),
        Happened::Conversation { who, conversation, with, change } => {
            let roles = Vec::from_iter([who].into_iter().chain(with).map(|it| &**it)).join(", ");
            let change = match change {
                ConversationChange::Waiting => "waits its turn",
                ConversationChange::Started => "begins",
                ConversationChange::Interrupted => "is interrupted",
                ConversationChange::Resumed => "goes on",
                ConversationChange::Ended => "ends",
                ConversationChange::Abandoned => "is abandoned",
            };
            format!("the conversation {conversation}({roles}) {change}")
        }
        Happened::Outcome { result: Outcome::Done, .. } => return None,
        Happened::Outcome { who, verb, result: Outcome::Cancelled, .. } => {
            format!("{who} breaks off {verb}")
        }
        Happened::Outcome { who, verb, reason, .. } => {
            format!("{who} fails to {verb}: {}", reason.as_deref().unwrap_or("no reason given"))
        }
        Happened::Emotion { who, emotion, intensity, toward } => {
            let mut words = format!("{who} feels {emotion} ");
            write_number(&mut words, (intensity * 100.0).round() / 100.0);
            words + &toward.as_ref().map(|toward| format!(" toward {toward}")).unwrap_or_default()
        }
        Happened::Goal { who, goal, change } => match change {
            GoalChange::Started => format!("{who} starts the goal {goal}"),
            GoalChange::Succeeded => format!("{who} succeeds in the goal {goal}"),
            GoalChange::Failed => format!("{who} fails in the goal {goal}"),
            GoalChange::Stopped => format!("{who} stops the goal {goal}"),
        },
        Happened::Woke { who, needs } => format!("{who} comes into view{}", levels(needs)),
        Happened::Dozed { who, needs } => format!("{who} goes out of view{}", levels(needs)),
        Happened::Sensor { sensor } => format!("{sensor} is pressed"),
    };
    Some(format!("{}  {words}", clock(milliseconds(line.time))))
}

/// A play's words, with nothing that a terminal would take for a command.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn levels(needs: &BTreeMap<Name, f64>) -> String {
    needs.iter().map(|(need, level)| format!(", {need} {level:.2}")).collect()
}
