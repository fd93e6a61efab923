//! Notes the conversations that a character's events call for. The engine then sees who is free.

use pathema_grammar::play::{Index, Part};

use crate::eval::{Context, Opening};
use crate::state::{Id, Value};

/// Whether the character may fill a conversation's first role. If so, it is left bound.
pub(crate) fn takes_first_role(cx: &mut Context<'_>, conversation: Index) -> bool {
    match cx.compiled.play.conversations[conversation as usize].roles[0] {
        Part::Named(entity) => cx.id == Id::declared(entity),
        Part::Open(variable, _) => {
            cx.scratch.variables[variable as usize] = Value::from(cx.id);
            true
        }
    }
}

#[inline(never)]
pub(super) fn note_openings(cx: &mut Context<'_>) {
    cx.unsteady();
    let mut openings = Vec::new();
    for (event, kept) in cx.scratch.kept.clone().into_iter().enumerate() {
        for &conversation in &cx.persona.interests.get(kept.topic).openings {
            let occurrence = kept.occurrence(cx.world, cx.id);
            let starts = cx.compiled.conversations[conversation as usize].starts.iter();
            let mut starts =
                starts.filter_map(|(it, choice)| Some((it.on.as_ref()?, &it.when, choice)));
            if takes_first_role(cx, conversation)
                && starts.any(|(on, when, choice)| {
                    on.topic == kept.topic
                        && on.matches(cx, occurrence)
                        && choice.make(cx, |cx, found| when.search(cx, found))
                })
            {
                let values =
                    cx.binding(&cx.compiled.play.conversations[conversation as usize].variables);
                openings.push(Opening { event, conversation, values });
            }
        }
    }
    cx.scratch.out.speakers.push((cx.id, (cx.me.last_cycle, openings)));
}
