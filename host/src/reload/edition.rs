//! A play as it was last saved without errors, and the numbers that have been tuned since.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use pathema_grammar::Text;
use pathema_protocol::Fault;

use super::dials;
use super::dials::Dial;
use crate::play::{PlayFiles, PlayWithFiles};

/// The values that differ from the files', by the position of their dials.
pub(super) type Tuning = BTreeMap<usize, f64>;

/// The files of a play that has no errors.
pub(super) struct Edition {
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

    /// A tuning as a unified diff.
    pub fn patch(&self, tuning: &Tuning) -> String {
        let mut patch = String::new();
        for (file, bytes) in self.rewritten(tuning) {
            let (old, new) =
                (self.play.files.text(&file), Text::from_bytes(&bytes).unwrap_or_default());
            let _ = writeln!(patch, "--- {0}\n+++ {0}", file.display());
            let lines = (1..).zip(old.decoded().lines().zip(new.decoded().lines()));
            for (line, (old, new)) in lines.filter(|(_, (old, new))| old != new) {
                let _ = writeln!(patch, "@@ -{line} +{line} @@\n-{old}\n+{new}");
            }
        }
        patch
    }
}
