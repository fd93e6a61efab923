//! Reads a play's translations, which are gettext files in `locales/` beside its entry file.

mod update;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrocat_po::{PoFile, PoItem};
use pathema_protocol::{Name, Time};
use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::play::{Locale, Phrase, Piece, Play, Wording};
use crate::plural::PluralRule;
use crate::source::{Files, Sources, Span};
use crate::{decode, limits};
pub use update::{Updated, update};

/// The folder of a play's translations.
pub fn folder(entry: &Path) -> PathBuf {
    entry.with_file_name("locales")
}

/// The translations in it, each with its locale.
pub fn files_of(entry: &Path, files: &dyn Files) -> Vec<(Name, PathBuf)> {
    let mut paths = files.list(&folder(entry));
    paths.sort();
    let named = |path: PathBuf| {
        let stem =
            path.file_name()?.to_str()?.strip_suffix(".po").filter(|it| !it.starts_with('.'))?;
        Some((stem.replace('-', "_").into(), path))
    };
    paths.into_iter().filter_map(named).collect()
}

/// Where a recording is, and how long it is if the files can tell.
pub(crate) fn recording(files: &dyn Files, path: &Path) -> Result<(PathBuf, Time), String> {
    let found = files.identify(path).and_then(|found| Ok((found, files.sound_length(path)?)));
    found.map_err(|why| format!("cannot read `{}`: {why}", path.display()))
}

/// An insert as it is compared.
pub(crate) fn without_spaces(insert: &str) -> String {
    insert.split_whitespace().collect()
}

/// Adds a play's translations to it, and tells each role its names.
pub(crate) fn load(
    play: &mut Play,
    entry: &Path,
    files: &dyn Files,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) {
    for (name, path) in if play.phrases.is_empty() { Vec::new() } else { files_of(entry, files) } {
        match read(files, &path) {
            Ok(text) => {
                let (span, voices) = (sources.add(path.clone(), &text), path.with_extension(""));
                let mut reader = Reader { text: &text, span, voices, files, diagnostics };
                play.locales.extend(reader.locale(name, &play.phrases));
            }
            Err(why) => diagnostics
                .push(Diagnostic::nowhere(format!("cannot read `{}`: {why}", path.display()))),
        }
    }
    for persona in &mut play.personas {
        let Some(phrase) = persona.called else { continue };
        let translated =
            play.locales.iter().filter_map(|it| Some((it.name.clone(), it.wordings.get(&phrase)?)));
        let all = translated.chain([(Name::default(), &play.phrases[phrase as usize].written)]);
        Arc::make_mut(&mut persona.role).called =
            all.map(|(locale, it)| (locale, it.plain())).collect();
    }
}

/// The text of a gettext file.
pub fn read(files: &dyn Files, path: &Path) -> Result<String, String> {
    let bytes = files.identify(path).and_then(|_| files.read(path, limits::BYTES + 1));
    match bytes.map_err(|why| why.to_string())? {
        bytes if bytes.len() > limits::BYTES => {
            Err(format!("it is over the limit of {} MB", limits::BYTES >> 20))
        }
        bytes => decode(&bytes).map_err(|why| why.to_string()),
    }
}

/// Parses a gettext file, or gives the offset and the cause of a mistake. The crate passes over a line that
/// it cannot read, which would lose a translator's work.
fn parse(text: &str) -> Result<PoFile, (usize, String)> {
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

fn header<'a>(file: &'a PoFile, key: &str) -> Option<&'a str> {
    file.headers.iter().find(|it| it.key.eq_ignore_ascii_case(key)).map(|it| &*it.value)
}

fn is_fuzzy(item: &PoItem) -> bool {
    item.flags.iter().any(|flag| flag == "fuzzy")
}

fn is_translated(item: &PoItem) -> bool {
    item.msgstr.iter().any(|form| !form.is_empty())
}

/// One gettext file.
struct Reader<'a> {
    text: &'a str,
    span: Span,
    /// The folder of its recordings.
    voices: PathBuf,
    files: &'a dyn Files,
    diagnostics: &'a mut Diagnostics,
}

impl Reader<'_> {
    fn locale(&mut self, name: Name, phrases: &[Phrase]) -> Option<Locale> {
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

impl Wording {
    /// Its words, for one that inserts nothing.
    fn plain(&self) -> String {
        let texts = self.forms[0]
            .iter()
            .filter_map(|it| if let Piece::Text(text) = it { Some(&**text) } else { None });
        texts.collect()
    }
}
