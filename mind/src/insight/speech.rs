//! Why this line and not that one.

use std::cmp::Reverse;

use pathema_grammar::play::{Index, Says, Topic, Trait};

use super::why_not::SHOWN;
use super::{Explainer, Reason, describe};
use crate::state::Value;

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
}
