//! What one character perceives, for someone who is playing it.

use pathema_protocol::Name;

use super::Explainer;
use crate::state::{Id, Phase};

/// A character's view. Names for the audience are in its language.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surroundings {
    /// What its area is called.
    pub place: String,
    /// Itself, and each character that it sees, with what that is called.
    pub company: Vec<(Name, String)>,
    /// What it may choose.
    pub choices: Vec<String>,
    /// Whether it has a directive running, or is in a conversation that is not waiting for it to choose.
    pub is_busy: bool,
    /// Whether its choices are a conversation's.
    pub is_asked: bool,
}

impl Explainer<'_, '_> {
    pub(super) fn choices(&self) -> Vec<String> {
        self.cx.me.speaker.iter().flat_map(|it| &it.offers).map(|it| it.text.clone()).collect()
    }

    /// `phase` is that of the talk that has its attention.
    pub(crate) fn surroundings(&mut self, phase: Option<Phase>) -> Surroundings {
        let seen = self.cx.everyone_seen();
        let (cx, is_asked) = (&*self.cx, phase == Some(Phase::Choice(self.cx.id)));
        let called = |id: Id| {
            let mut text = String::new();
            cx.write_called(&mut text, id.into(), &cx.world.locale);
            text
        };
        let all = [cx.id].into_iter().chain(seen).map(|id| &cx.world.entities[id.slot()]);
        let characters = all.filter(|it| cx.compiled.persona(it.persona).is_character);
        Surroundings {
            place: called(Id::declared(cx.area())),
            company: characters.map(|it| (it.name.clone(), called(it.id))).collect(),
            choices: self.choices(),
            is_asked,
            is_busy: !cx.me.running.is_empty() || (phase.is_some() && !is_asked),
        }
    }
}
