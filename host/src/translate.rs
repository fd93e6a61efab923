//! `pathema translate`.

use std::path::Path;

use pathema_grammar::translation::{self, Updated};

use pathema_mind::Play;
use pathema_mind::hosting::{self, Origin};

use crate::{Failure, Output, has_colour, replace};

/// Reads a play without its translations, which may be out of step with it.
struct Untranslated;

impl pathema_grammar::Files for Untranslated {
    fn identify(&self, path: &Path) -> std::io::Result<std::path::PathBuf> {
        Origin::Disk.identify(path)
    }

    fn read(&self, path: &Path, most: usize) -> std::io::Result<Vec<u8>> {
        Origin::Disk.read(path, most)
    }
}

/// A locale as gettext names its files, such as `pt` or `pt_BR`.
pub fn locale(text: &str) -> Result<String, String> {
    let (name, is_part) = (text.replace('-', "_"), |part: &str| {
        (2..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric())
    });
    let (language, rest) = name.split_at(name.find('_').unwrap_or(name.len()));
    match language.len() <= 3 && name.split('_').all(is_part) {
        true => Ok(language.to_lowercase() + rest),
        false => Err("give a language's code, such as pt, ja or pt_BR".into()),
    }
}

/// Writes or updates the files of some locales, or else all that the play has.
pub fn translate(path: &Path, locales: &[String]) -> Result<(), Failure> {
    let (entry, origin) = hosting::find(path).map_err(Failure::report)?;
    if origin != Origin::Disk {
        let name = path.display();
        return Err(Failure::usage(format!(
            "`{name}` is built in; make a copy with `pathema new my_{name} --from {name}`, and translate that"
        )));
    }
    let play = Play::compile(hosting::read(&entry, &Untranslated), has_colour());
    let (play, folder) = (play.map_err(Failure::report)?, translation::folder(&entry));
    let mut files = translation::files_of(&entry, &origin);
    if !locales.is_empty() {
        let file = |locale: &String| {
            let known = files.iter().find(|it| it.0.eq_ignore_ascii_case(locale)).cloned();
            known.unwrap_or_else(|| (locale.as_str().into(), folder.join(format!("{locale}.po"))))
        };
        files = locales.iter().map(file).collect();
    } else if files.is_empty() {
        return Err(Failure::usage(
            "it has no translation yet; begin one with such as `--locale pt`",
        ));
    }
    let mut output = Output::standard();
    for (locale, file) in files {
        let refuse = |why: String| Failure::usage(format!("`{}`: {why}", file.display()));
        let old = if file.exists() { translation::read(&origin, &file) } else { Ok(String::new()) };
        let old = old.map_err(refuse)?;
        let Updated { text, strings, translated, fuzzy } =
            translation::update(play.checked(), play.sources(), &locale, &old).map_err(refuse)?;
        if text != old {
            let written =
                std::fs::create_dir_all(&folder).and_then(|()| replace(&file, text.as_bytes()));
            written.map_err(|why| refuse(why.to_string()))?;
        }
        let check = if fuzzy > 0 {
            format!("; {fuzzy} marked fuzzy, to be checked")
        } else {
            String::new()
        };
        output.line(format!("{}: {translated} of {strings} translated{check}", file.display()))?;
    }
    Ok(output.flush()?)
}
