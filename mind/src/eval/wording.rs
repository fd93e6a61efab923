//! Puts a phrase into words, in the play's language and in the audience's.

use pathema_grammar::limits;
use pathema_grammar::play::{Piece, Wording};
use pathema_protocol::{Speech, Time};

use super::{Code, Context, Phrase};
use crate::state::{Value, Values};

/// The time that a line is given: to notice it, for each letter, and at least.
const NOTICING: Time = 900;
const LETTER: Time = 55;
const SHORTEST: Time = 1500;
/// The breath after a recording.
const BREATH: Time = 300;
/// From here on, a character is mostly a syllable or a word, and takes as long to read as three letters.
const IDEOGRAPHS: char = '\u{2E80}';

/// A phrase, with the values that it inserts.
pub(crate) struct Filled {
    index: u32,
    values: Values,
    count: f64,
}

impl Phrase {
    pub fn fill(&self, cx: &mut Context<'_>) -> Filled {
        let count = self.count.as_ref().map_or(1.0, |count| count.get(cx).or(0.0));
        Filled { index: self.index, values: Code::all(&self.inserts, cx), count }
    }

    /// It as the audience sees it now.
    pub fn shown(&self, cx: &mut Context<'_>) -> String {
        self.fill(cx).shown(cx)
    }
}

impl Filled {
    /// It in the play's own language.
    pub fn written(&self, cx: &Context<'_>) -> String {
        self.write(cx, "").0
    }

    pub fn shown(&self, cx: &Context<'_>) -> String {
        self.write(cx, &cx.world.locale).0
    }

    /// It as a line.
    pub fn spoken(&self, cx: &Context<'_>) -> Speech {
        let (text, wording) = self.write(cx, &cx.world.locale);
        let letters = text.chars().map(|it| if it < IDEOGRAPHS { 1 } else { 3 }).sum::<Time>();
        let lasts = match wording.voice {
            Some((_, length @ 1..)) => length + BREATH,
            _ => (NOTICING + LETTER * letters).max(SHORTEST),
        };
        let mut called = String::new();
        cx.write_called(&mut called, cx.id.into(), &cx.world.locale);
        let id = cx.compiled.play.phrases[self.index as usize].id.clone();
        let voice = wording.voice.as_ref().map(|it| it.0.clone());
        Speech { who: cx.name().clone(), called, text, lasts, id, voice }
    }

    fn write<'a>(&self, cx: &Context<'a>, locale: &str) -> (String, &'a Wording) {
        let play = &cx.compiled.play;
        let translation = play.locales.iter().find(|it| *it.name == *locale);
        let translated = translation
            .and_then(|it| Some((it.wordings.get(&self.index)?, it.plural.form(self.count))));
        let (wording, form) = translated.unwrap_or((
            &play.phrases[self.index as usize].written,
            usize::from(self.count != 1.0),
        ));
        let mut text = String::new();
        for piece in &wording.forms[form.min(wording.forms.len() - 1)] {
            match piece {
                Piece::Text(words) => text.push_str(words),
                Piece::Insert(at) => cx.write_called(&mut text, self.values[*at], locale),
            }
            text.truncate(text.floor_char_boundary(limits::TEXT_BYTES));
        }
        (text, wording)
    }
}

impl Context<'_> {
    /// Writes a value for an audience, who know an entity by what it is `called`.
    pub fn write_called(&self, text: &mut String, value: Value, locale: &str) {
        let entity = value.entity().and_then(|id| self.world.entity(id));
        let role = entity.map(|it| &self.compiled.play.personas[it.persona as usize].role);
        let first_name = || Some(&**self.world.first_names.get(&value.entity()?)?);
        match first_name().or_else(|| role?.name_in(locale)) {
            Some(name) => text.push_str(name),
            None => self.write(text, value),
        }
    }

    /// `said`
    pub(super) fn said(&self) -> Value {
        let said = self.me.speaker.as_ref().and_then(|it| it.said.as_ref());
        said.and_then(|text| self.world.texts().intern(text)).unwrap_or_default()
    }
}
