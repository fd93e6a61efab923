//! Reads one gettext file.

use std::path::PathBuf;

use ferrocat_po::{PoFile, PoItem};
use pathema_protocol::Name;
use rustc_hash::FxHashMap;

use super::{recording, without_spaces};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::play::{Locale, Phrase, Piece, Wording};
use crate::plural::PluralRule;
use crate::source::{Files, Span};

/// Parses a gettext file, or gives the offset and the cause of a mistake. The crate passes over a line that
/// it cannot read, which would lose a translator's work.
pub(super) fn parse(text: &str) -> Result<PoFile, (usize, String)> {
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let words = line.trim();
        let string = match words.starts_with("msg") {
            true => {
                words.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_[]".contains(c))
            }
            false => words,
        };
        let inside = string.trim_start().strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        if !words.is_empty() && !words.starts_with('#') && inside.is_none() {
            return Err((offset, "this line's text is not between straight quotes".into()));
        }
        offset += line.len();
    }
    ferrocat_po::parse_po(text)
        .map_err(|why| (why.position().map_or(0, |it| it.offset()), why.message().into()))
}

pub(super) fn header<'a>(file: &'a PoFile, key: &str) -> Option<&'a str> {
    file.headers.iter().find(|it| it.key.eq_ignore_ascii_case(key)).map(|it| &*it.value)
}

pub(super) fn is_fuzzy(item: &PoItem) -> bool {
    item.flags.iter().any(|flag| flag == "fuzzy")
}

pub(super) fn is_translated(item: &PoItem) -> bool {
    item.msgstr.iter().any(|form| !form.is_empty())
}

/// One gettext file.
pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub span: Span,
    /// The folder of its recordings.
    pub voices: PathBuf,
    pub files: &'a dyn Files,
    pub diagnostics: &'a mut Diagnostics,
}

impl Reader<'_> {
    pub fn locale(&mut self, name: Name, phrases: &[Phrase]) -> Option<Locale> {
        let file = parse(self.text).map_err(|(at, why)| {
            self.error(
                at,
                format!("this is not a gettext file: {why}"),
                "each `msgid` and `msgstr` is a text in straight quotes",
            );
        });
        let file = file.ok()?;
        // A template's header has `INTEGER` where the number goes.
        let stated = header(&file, "Plural-Forms").filter(|it| !it.contains("INTEGER"));
        let Some(plural) = PluralRule::read(stated.unwrap_or(PluralRule::header(&name))) else {
            let help = format!("write it as `{}`", PluralRule::header(&name));
            self.error(
                self.text.find("Plural-Forms").unwrap_or(0),
                "this rule for plurals cannot be read".into(),
                &help,
            );
            return None;
        };
        let items =
            file.items.iter().filter(|it| !it.obsolete && !is_fuzzy(it) && is_translated(it));
        let items = FxHashMap::from_iter(items.map(|it| ((it.msgctxt.as_deref(), &*it.msgid), it)));
        let wordings = (0..).zip(phrases).filter_map(|(index, phrase)| {
            let item = items
                .get(&(phrase.id.as_deref(), &*phrase.text))
                .or(items.get(&(None, &*phrase.text)))?;
            Some((index, self.wording(phrase, item, plural.forms)?))
        });
        let wordings = wordings.collect();
        Some(Locale { name, plural, wordings })
    }

    fn wording(&mut self, phrase: &Phrase, item: &PoItem, forms: usize) -> Option<Wording> {
        let wanted = if phrase.plural.is_some() { forms } else { 1 };
        // One that has gained a plural since it was translated has yet to be translated again.
        if phrase.plural.is_some() && item.msgid_plural.is_none() {
            return None;
        } else if item.msgstr.iter().take(wanted).filter(|it| !it.is_empty()).count() < wanted {
            let title =
                format!("this language has {wanted} plural forms, and some are missing here");
            self.error_in(item, title, "give a `msgstr[n]` for each, from 0");
            return None;
        }
        let forms = item.msgstr.iter().take(wanted).map(|form| pieces(form, phrase));
        let forms = forms.collect::<Result<Vec<_>, _>>().map_err(|title| {
            self.error_in(
                item,
                title,
                "keep what is in braces just as it is in the `msgid`, though it may move",
            );
        });
        let own = phrase.voice.as_ref().map(|name| self.voices.join(name));
        let voice = own.filter(|path| self.files.identify(path).is_ok()).and_then(|path| {
            recording(self.files, &path)
                .map_err(|why| self.error_in(item, why, "mend it, or remove it"))
                .ok()
        });
        Some(Wording { forms: forms.ok()?, voice: voice.or(phrase.written.voice.clone()) })
    }

    /// Reports something at an entry's `msgstr`.
    fn error_in(&mut self, item: &PoItem, title: String, help: &str) {
        if self.diagnostics.is_full() {
            return;
        }
        let escaped = ferrocat_po::escape_string(&item.msgid);
        // A long one may be folded over several lines.
        let start = &escaped[..escaped.floor_char_boundary(40)];
        let at =
            self.text.find(&format!("msgid \"{escaped}\"")).or(self.text.find(start)).unwrap_or(0);
        self.error(at + self.text[at..].find("msgstr").unwrap_or(0), title, help);
    }

    fn error(&mut self, at: usize, title: String, help: &str) {
        let at = self.text.floor_char_boundary(at);
        let (start, line) =
            (self.span.start as usize + at, self.text[at..].lines().next().unwrap_or_default());
        self.diagnostics
            .push(Diagnostic::error(Span::new(start, start + line.len()), title).help(help));
    }
}

/// One form of a translation in pieces, or how its braces differ from the phrase's.
fn pieces(mut form: &str, phrase: &Phrase) -> Result<Vec<Piece>, String> {
    let (mut pieces, mut unused) = (Vec::new(), Vec::from_iter(0..phrase.inserts.len()));
    while let Some(open) = form.find('{') {
        if let Some(before) = form[..open].strip_suffix('\\') {
            pieces.push(Piece::Text(format!("{before}{{")));
            form = &form[open + 1..];
            continue;
        }
        let mut depth = 0;
        let length = form[open..].find(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        });
        let insert =
            &form[open..=open + length.ok_or("this translation has a `{` that is never closed")?];
        let name = without_spaces(insert);
        let fits = |&position: &usize| phrase.inserts[position].0 == name;
        let position = unused.iter().copied().chain(0..phrase.inserts.len()).find(fits);
        let position = position
            .ok_or_else(|| format!("this translation has `{insert}`, and the original does not"))?;
        unused.retain(|&it| it != position);
        pieces.extend([Piece::Text(form[..open].into()), Piece::Insert(position)]);
        form = &form[open + insert.len()..];
    }
    pieces.push(Piece::Text(form.into()));
    // A form for one number may well spell it out.
    match unused.first().filter(|_| phrase.plural.is_none()) {
        Some(&lost) => Err(format!(
            "this translation lacks `{}`, which the original has",
            phrase.inserts[lost].0
        )),
        None => Ok(pieces),
    }
}
