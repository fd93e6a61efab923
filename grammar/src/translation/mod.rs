//! Reads a play's translations, which are gettext files in `locales/` beside its entry file.

#[cfg(feature = "translations")]
mod gettext;
#[cfg(feature = "translations")]
mod update;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathema_protocol::{Name, Time};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::play::{Piece, Play, Wording};
use crate::source::{Files, Sources};
use crate::{decode, limits};
#[cfg(feature = "translations")]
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
#[cfg(not(feature = "translations"))]
Ok(text) => diagnostics.push(Diagnostic::warning(
sources.add(path, &text),
format!("`{name}` is left out, since the mind was built without its feature `translations`"),
)),
#[cfg(feature = "translations")]
            Ok(text) => {
                let (span, voices) = (sources.add(path.clone(), &text), path.with_extension(""));
                let mut reader = gettext::Reader { text: &text, span, voices, files, diagnostics };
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

impl Wording {
    /// Its words, for one that inserts nothing.
    fn plain(&self) -> String {
        let texts = self.forms[0]
            .iter()
            .filter_map(|it| if let Piece::Text(text) = it { Some(&**text) } else { None });
        texts.collect()
    }
}
