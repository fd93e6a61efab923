//! Carries conversations over an edit. One goes on from the same turn if only its words have changed.

use pathema_grammar::play::{Beat, Conversation, Index};
use pathema_protocol::fingerprint;

use super::Migration;
use super::renumbering::positions;
use crate::engine::Engine;
use crate::state::{Frame, Hold, Id, Phase, Talk, Talks};

/// A fingerprint of all that a place in a conversation depends on.
pub(super) fn shape(conversation: &Conversation) -> u64 {
    let beats = conversation.beats.iter().flat_map(|beat| match beat {
        Beat::Turn(..) => [0, 0],
        Beat::Effects(..) => [1, 0],
        Beat::Unless(.., to) => [2, *to],
        Beat::Jump(to) => [3, *to],
        Beat::Menu(.., options) => [4, options.len()],
        Beat::Include(..) => [5, 0],
        Beat::Wait(_) => [6, 0],
        Beat::Return => [7, 0],
        Beat::End => [8, 0],
        Beat::Meanwhile(..) => [9, 0],
    });
    let numbers = beats.chain([conversation.roles.len(), conversation.variables.len()]);
    fingerprint(numbers.flat_map(|it| (it as u64).to_le_bytes()))
}

impl Engine {
    pub(super) fn inherit_talks(&mut self, old: &Talks, migration: &mut Migration<'_>) {
        let successors = positions(&migration.was.conversations, &migration.is.conversations);
        for talk in old.all.values() {
            match self.translated_talk(talk, migration, &successors) {
                Some(talk) => self.enqueue(talk),
                None => {
                    let name = &migration.was.conversations[talk.conversation as usize].0;
                    let first = migration.old.names.get(&talk.cast[0].serial()).cloned();
                    migration.drop(
                        format!("the place in the conversation `{name}`"),
                        &first.unwrap_or_default(),
                    );
                }
            }
        }
    }

    fn translated_talk(
        &self,
        old: &Talk,
        migration: &Migration<'_>,
        successors: &[Option<Index>],
    ) -> Option<Talk> {
        let frame = |old: &Frame| {
            let values =
                old.values.iter().map(|&it| migration.value(it, &self.state.world)).collect();
            let conversation = successors[old.conversation as usize]?;
            let beats = self.compiled.conversations[conversation as usize].beats.iter();
            let menus = beats.filter_map(|it| match it {
                crate::eval::Beat::Menu(_, menu) => Some(&menu.options),
                _ => None,
            });
            let (key, to) = old.taken.unwrap_or_default();
            let same = Vec::from_iter(menus.flatten().filter(|it| it.strings.key == key));
            // If the options have changed places, its beat is now another's.
            (same.is_empty() || same.iter().any(|it| it.to == to)).then_some(Frame {
                conversation,
                values,
                ..*old
            })
        };
        let character = |old: Id| migration.id(old).filter(|&id| self.is_character(id));
        let area = |old: Index| Some(migration.id(Id::declared(old))?.slot() as Index);
        let member =
            |&(id, place): &(Id, Option<Index>)| Some((character(id)?, place.and_then(area)));
        let conversation = successors[old.conversation as usize]?;
        Some(Talk {
            conversation,
            cast: old.cast.iter().map(|&id| character(id)).collect::<Option<_>>()?,
            members: old.members.iter().map(member).collect::<Option<_>>()?,
            hold: Hold {
                uses: self.compiled.play.conversations[conversation as usize].uses,
                ..old.hold
            },
            frames: old.frames.iter().map(frame).collect::<Option<_>>()?,
            phase: if let Phase::Choice(id) = old.phase {
                Phase::Choice(character(id)?)
            } else {
                old.phase
            },
            speakers: old.speakers.map(|it| character(it?)),
            ..old.clone()
        })
    }
}
