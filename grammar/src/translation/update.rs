//! Brings a gettext file up to date with a play. Nothing that a translator has written is lost.

use std::path::Path;

use ferrocat_po::{Header, MsgStr, PoFile, PoItem, SerializeOptions};
use rustc_hash::FxHashMap;

use super::gettext::{header, is_fuzzy, is_translated};
use crate::play::{Phrase, Play};
use crate::plural::PluralRule;
use crate::source::Sources;

/// How alike a new string and a lost one must be for it to inherit the translation, from 0 to 1.
const ALIKE: f64 = 0.7;
/// The most pairs of strings that are compared.
const COMPARISONS: usize = 4_000_000;

/// A gettext file, and how much of it is done.
pub struct Updated {
    /// Its text.
    pub text: String,
    /// How many strings the play has.
    pub strings: usize,
    /// How many of those are translated.
    pub translated: usize,
    /// How many more have the translation of an earlier wording, which someone should check.
    pub fuzzy: usize,
}

/// The file for a locale, given its old text, which may be empty. The error has the line and the cause.
pub fn update(play: &Play, sources: &Sources, locale: &str, old: &str) -> Result<Updated, String> {
    let mut file = super::gettext::parse(old).map_err(|(at, why)| {
        format!("line {}: {why}", old.bytes().take(at).filter(|&it| it == b'\n').count() + 1)
    })?;
    complete_headers(&mut file, &play.title, locale);
    let forms = header(&file, "Plural-Forms").and_then(PluralRule::read).map_or(2, |it| it.forms);
    let mut items = template(play, sources, forms);
    let mut old = Vec::from_iter(std::mem::take(&mut file.items).into_iter().map(Some));
    // An exact match comes first, so that no looser one takes its entry.
    type Key = fn(&PoItem) -> Option<(Option<String>, String)>;
    let keys: [Key; 3] = [
        |it| Some((it.msgctxt.clone(), it.msgid.clone())),
        |it| Some((Some(it.msgctxt.clone()?), String::new())),
        |it| Some((None, it.msgid.clone())),
    ];
    let mut unmatched = Vec::from_iter(&mut items);
    for key in keys {
        let mut left =
            Vec::from_iter(old.iter().enumerate().filter_map(|(at, it)| Some((it.as_ref()?, at))));
        left.sort_by_key(|(it, _)| (is_translated(it), !it.obsolete));
        let left =
            FxHashMap::from_iter(left.into_iter().filter_map(|(it, at)| Some((key(it)?, at))));
        unmatched.retain_mut(|item| {
            let found = key(item).and_then(|key| old[*left.get(&key)?].take());
            found.map(|found| inherit(item, &found)).is_none()
        });
    }
    let mut lost = Vec::from_iter(
        old.into_iter().flatten().filter(|it| is_translated(it) || !it.comments.is_empty()),
    );
    for item in unmatched.into_iter().take(COMPARISONS / lost.len().max(1)) {
        let scored = lost.iter().map(|it| (strsim::sorensen_dice(&item.msgid, &it.msgid), it));
        if let Some((_, like)) =
            scored.filter(|it| it.0 >= ALIKE).max_by(|a, b| a.0.total_cmp(&b.0))
        {
            inherit(item, like);
        }
    }
    lost.iter_mut().for_each(|it| it.obsolete = true);
    let fuzzy = items.iter().filter(|it| is_fuzzy(it)).count();
    let translated = items.iter().filter(|it| is_translated(it) && !is_fuzzy(it)).count();
    let strings = items.len();
    file.items = items.into_iter().chain(lost).collect();
    let text = ferrocat_po::stringify_po(&file, &SerializeOptions::default().with_fold_length(0));
    Ok(Updated { text, strings, translated, fuzzy })
}

fn complete_headers(file: &mut PoFile, title: &str, locale: &str) {
    // It is written in UTF-8, whatever it was read in.
    file.headers
        .retain(|it| !it.key.eq_ignore_ascii_case("Content-Type") || it.value.contains("UTF-8"));
    let usual = [
        ("Project-Id-Version", &*title.replace(char::is_control, " ")),
        ("Language", locale),
        ("MIME-Version", "1.0"),
        ("Content-Type", "text/plain; charset=UTF-8"),
        ("Content-Transfer-Encoding", "8bit"),
        ("Plural-Forms", PluralRule::header(locale)),
    ];
    for (key, value) in usual {
        if header(file, key).is_none() {
            file.headers.push(Header { key: key.into(), value: value.into() });
        }
    }
}

/// An empty entry for each different string, in the order of the text.
fn template(play: &Play, sources: &Sources, forms: usize) -> Vec<PoItem> {
    let mut phrases = Vec::from_iter(play.phrases.iter().filter(|it| !it.text.is_empty()));
    phrases.sort_by_key(|it| it.span);
    let home = sources.paths().next().and_then(Path::parent).unwrap_or(Path::new(""));
    let (mut items, mut positions) = (Vec::<PoItem>::new(), FxHashMap::default());
    for Phrase { text, plural, id, span, .. } in phrases {
        let place = sources.place(*span);
        let position = *positions.entry((id, text)).or_insert_with(|| {
            let mut item = PoItem::new(forms);
            (item.msgid, item.msgctxt) = (text.clone(), id.as_deref().map(String::from));
            // Who says it, and when.
            let cue =
                place.text[..place.offset].split(['"', '“', '„']).next().unwrap_or_default().trim();
            if !cue.is_empty() {
                item.extracted_comments.push(cue.into());
            }
            items.push(item);
            items.len() - 1
        });
        let (item, file) =
            (&mut items[position], place.path.strip_prefix(home).unwrap_or(place.path));
        item.references.push(format!("{}:{}", file.display(), place.line));
        if let Some((plural, _)) = plural {
            (item.msgid_plural, item.msgstr) =
                (Some(plural.clone()), MsgStr::Plural(vec![String::new(); forms]));
        }
    }
    items
}

/// Takes a translator's work from an old entry, to be checked if that was for other words.
fn inherit(item: &mut PoItem, old: &PoItem) {
    (item.comments, item.flags) = (old.comments.clone(), old.flags.clone());
    if !is_translated(old) {
        return;
    }
    let mut forms = old.msgstr.clone().into_vec();
    item.msgstr = match item.msgid_plural {
        Some(_) => {
            forms.resize(forms.len().max(item.nplurals), String::new());
            item.nplurals = forms.len();
            MsgStr::Plural(forms)
        }
        None => {
            forms.drain(1..).for_each(|other| item.comments.push(other));
            MsgStr::Singular(forms.remove(0))
        }
    };
    if (&item.msgid, &item.msgid_plural) != (&old.msgid, &old.msgid_plural) && !is_fuzzy(item) {
        item.flags.push("fuzzy".into());
    }
}
