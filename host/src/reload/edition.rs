//! A play as it was last saved without errors, and the numbers that have been tuned since.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pathema_grammar::{Files, Text, decode, limits};
use pathema_mind::hosting::Origin;
use pathema_protocol::Fault;
use similar::TextDiff;

use super::dials;
use super::dials::Dial;
use crate::play::{PlayFiles, PlayWithFiles};
use crate::process::remark;
use crate::store::replace;

/// The values that differ from the files', by the position of their dials.
pub(crate) type Tuning = BTreeMap<usize, f64>;

/// The files of a play that has no errors.
pub(crate) struct Edition {
    /// One more than that of the edition before. A dial's position holds only within one.
    pub number: u64,
    /// The play as it is written.
    pub play: PlayWithFiles,
    /// Found when they are first wanted, since most runs have no control room.
    dials: OnceCell<Vec<Dial>>,
}

impl Edition {
    pub fn new(number: u64, play: PlayWithFiles) -> Self {
        Self { number, play, dials: OnceCell::new() }
    }

    pub fn dials(&self) -> &[Dial] {
        self.dials.get_or_init(|| dials::find(&self.play))
    }

    /// An earlier edition's tuning, less the numbers whose lines have been edited.
    pub fn inherit(&self, earlier: &Self, tuning: &Tuning) -> Tuning {
        let moved_to = |position: usize| {
            let dial = &earlier.dials()[position];
            let alike = |edition: &Self| {
                let dials = edition.dials().iter().enumerate();
                let alike = dials.filter(|(_, other)| other.likeness() == dial.likeness());
                Vec::from_iter(alike.map(|(position, _)| position))
            };
            // Lines that are alike can be told apart only while there are as many as there were.
            let (were, are) = (alike(earlier), alike(self));
            let rank = were.iter().position(|&other| other == position)?;
            (were.len() == are.len()).then(|| are[rank])
        };
        tuning.iter().filter_map(|(&position, &value)| Some((moved_to(position)?, value))).collect()
    }

    /// The new bytes of each file that a tuning changes.
    pub fn rewritten(&self, tuning: &Tuning) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::<&Path, (Text, String)>::new();
        // From the last, so that no edit moves those that are to come.
        for (&position, value) in tuning.iter().rev() {
            let Dial { file, range, .. } = &self.dials()[position];
            let (text, edited) = files.entry(file).or_insert_with(|| {
                let text = self.play.files.text(file);
                let written = text.written().to_owned();
                (text, written)
            });
            edited.replace_range(
                text.to_written(range.start)..text.to_written(range.end),
                &value.to_string(),
            );
        }
        let encoded = |(file, (_, edited)): (&Path, (_, String))| {
            (file.to_owned(), Text::encode_like(&edited, &self.play.files.contents[file]))
        };
        files.into_iter().map(encoded).collect()
    }

    /// The play with a tuning.
    pub fn tuned(&self, tuning: &Tuning) -> Result<PlayWithFiles, Fault> {
        if tuning.is_empty() {
            return Ok(self.play.clone());
        }
        let mut files = PlayFiles::clone(&self.play.files);
        files.contents.extend(self.rewritten(tuning));
        PlayWithFiles::from_files(files.into(), false)
            .map_err(|errors| Fault::new(errors.to_string()))
    }

    /// Writes a tuning to its files, tells of each, and gives them all. If any has changed since it was read, none is written.
    pub fn write(
        &self,
        tuning: &Tuning,
        mut written: impl FnMut(&Path) -> Result<(), Fault>,
    ) -> Result<Vec<PathBuf>, Fault> {
        let files = self.rewritten(tuning);
        let is_stale = |file: &&PathBuf| {
            let bytes = file.is_file().then(|| Origin::Disk.read(file, limits::BYTES + 1).ok());
            bytes.flatten().as_ref() != self.play.files.contents.get(*file)
        };
        if let Some(file) = files.keys().find(is_stale) {
            return Err(Fault::new(format!(
                "`{}` has changed since the running play was read, so nothing was written",
                file.display()
            )));
        }
        for (file, bytes) in &files {
            replace(file, bytes)
                .map_err(|why| Fault::new(format!("cannot write `{}`: {why}", file.display())))?;
            remark(format!("note: wrote the tuned numbers to {}", file.display()));
            written(file)?;
        }
        Ok(files.into_keys().collect())
    }

    /// A tuning as a diff, which `git apply` takes in the present folder if the files are in UTF-8.
    pub fn patch(&self, tuning: &Tuning) -> String {
        let here = std::env::current_dir().unwrap_or_default();
        let text = |bytes: &[u8]| {
            str::from_utf8(bytes).map(String::from).or_else(|_| decode(bytes)).unwrap_or_default()
        };
        let diff = |(file, bytes): (PathBuf, Vec<u8>)| {
            let (old, new) = (text(&self.play.files.contents[&file]), text(&bytes));
            let parts = file.strip_prefix(&here).unwrap_or(&file).iter();
            let parts = parts.map(|it| it.to_string_lossy()).filter(|it| it != "." && it != "/");
            let name = Vec::from_iter(parts).join("/");
            TextDiff::from_lines(&old, &new)
                .unified_diff()
                .header(&format!("a/{name}"), &format!("b/{name}"))
                .to_string()
        };
        self.rewritten(tuning).into_iter().map(diff).collect()
    }
}
