//! A play as it was last saved without errors, and the numbers that have been tuned since.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use pathema_grammar::Text;
use pathema_protocol::Fault;

use super::dials::{self, Dial};
use super::splice::{Edit, spliced};
use crate::Play;
use crate::play::Draft;

/// The values that differ from the files', by the position of their dials.
pub(super) type Tuning = BTreeMap<usize, f64>;

/// The files of a play that has no errors.
pub(super) struct Edition {
    /// One more than that of the edition before. A dial's position holds only within one.
    pub number: u64,
    /// The play as it is written.
    pub play: Play,
    /// Found when they are first wanted, since most runs have no control room.
    dials: OnceCell<Vec<Dial>>,
}

impl Edition {
    pub fn new(number: u64, play: Play) -> Self {
        Self { number, play, dials: OnceCell::new() }
    }

    pub fn dials(&self) -> &[Dial] {
        self.dials.get_or_init(|| dials::find(&self.play))
    }

    /// An earlier edition's tuning, less the numbers whose lines have been edited.
    pub fn inherit(&self, earlier: &Self, tuning: &Tuning) -> Tuning {
        let heir = |position: usize| {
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
        tuning.iter().filter_map(|(&position, &value)| Some((heir(position)?, value))).collect()
    }

    /// The new bytes of each file that a tuning changes.
    pub fn rewritten(&self, tuning: &Tuning) -> Result<BTreeMap<PathBuf, Vec<u8>>, Fault> {
        let mut edits = BTreeMap::<&Path, Vec<Edit>>::new();
        for (&position, value) in tuning {
            let Dial { file, range, .. } = &self.dials()[position];
            edits.entry(file).or_default().push((range.clone(), value.to_string()));
        }
        let rewrite = |(file, edits): (&Path, Vec<Edit>)| {
            let why =
                || Fault::new(format!("`{}` is in no encoding that can be kept", file.display()));
            Ok((file.to_owned(), spliced(&self.play.draft.files[file], &edits).ok_or_else(why)?))
        };
        edits.into_iter().map(rewrite).collect()
    }

    /// The play with a tuning.
    pub fn tuned(&self, tuning: &Tuning) -> Result<Play, Fault> {
        if tuning.is_empty() {
            return Ok(self.play.clone());
        }
        let mut draft = Draft::clone(&self.play.draft);
        draft.files.extend(self.rewritten(tuning)?);
        Play::from_draft(draft.into(), false).map_err(|errors| Fault::new(errors.to_string()))
    }

    /// A tuning as a unified diff.
    pub fn patch(&self, tuning: &Tuning) -> Result<String, Fault> {
        let mut patch = String::new();
        for (file, bytes) in self.rewritten(tuning)? {
            let [old, new] = [&self.play.draft.files[&file], &bytes].map(|it| Text::from_bytes(it));
            let _ = writeln!(patch, "--- {0}\n+++ {0}", file.display());
            let lines = (1..).zip(old.decoded().lines().zip(new.decoded().lines()));
            for (line, (old, new)) in lines.filter(|(_, (old, new))| old != new) {
                let _ = writeln!(patch, "@@ -{line} +{line} @@\n-{old}\n+{new}");
            }
        }
        Ok(patch)
    }
}
