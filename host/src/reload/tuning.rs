//! Changes the numbers of a running play, and writes them to its files.

use std::path::{Path, PathBuf};

use pathema_protocol::Fault;
use serde::Serialize;

use super::dials::{Dial, traits_of};
use super::edition::{Edition, Tuning};
use super::{Reloader, Versions};
use crate::play::PlayWithFiles;
use crate::process::locked;

/// The most dials that are listed for one character.
const LISTED: usize = 2000;
/// The greatest size of a tuned number.
const GREATEST: f64 = 1e9;

/// A dial, and where it stands.
#[derive(Serialize)]
pub(crate) struct Setting {
    /// Its position among its edition's.
    dial: usize,
    /// Its value in the running play.
    value: f64,
    #[serde(flatten)]
    about: Dial,
}

impl Reloader {
    /// The number of the present edition, and its dials that bear on a character.
    pub fn settings(&self, who: &str) -> (u64, Vec<Setting>) {
        let Versions { edition, tuning, .. } = &*locked(&self.versions);
        let traits = traits_of(&edition.play, who);
        let dials = edition.dials().iter().enumerate();
        let own =
            dials.filter(|(_, about)| about.free.is_some() || traits.contains(&about.part_of));
        let settings = own.take(LISTED).map(|(dial, about)| Setting {
            dial,
            value: tuning.get(&dial).copied().unwrap_or(about.written),
            about: about.clone(),
        });
        (edition.number, settings.collect())
    }

    /// Gives one number another value, at once. No file is touched.
    pub fn tune(&self, edition: u64, dial: usize, value: f64) -> Result<(), Fault> {
        let mut versions = locked(&self.versions);
        if edition != versions.edition.number {
            return Err(Fault::new("the play has been saved since that slider was drawn"));
        } else if value.abs() > GREATEST {
            return Err(Fault::new(format!("a number runs from -{GREATEST} to {GREATEST}")));
        }
        let about =
            versions.edition.dials().get(dial).ok_or(Fault::new("there is no such dial"))?;
        let mut tuning = versions.tuning.clone();
        match value == about.written {
            true => tuning.remove(&dial),
            false => tuning.insert(dial, value + 0.0),
        };
        self.retune(&mut versions, tuning)
    }

    /// Gives all the dials their values at once.
    pub fn tune_all(&self, edition: u64, tuning: Tuning) -> Result<(), Fault> {
        let mut versions = locked(&self.versions);
        if edition != versions.edition.number {
            return Err(Fault::new("the play has been saved since the tuning began"));
        }
        self.retune(&mut versions, tuning)
    }

    /// The play that the mind has.
    pub fn running(&self) -> PlayWithFiles {
        locked(&self.versions).running.clone()
    }

    /// The edition's number, its play as it is written, and the tuning that is laid over that.
    pub fn written(&self) -> (u64, PlayWithFiles, Tuning) {
        let Versions { edition, tuning, .. } = &*locked(&self.versions);
        (edition.number, edition.play.clone(), tuning.clone())
    }

    /// Puts every number back as it is written.
    pub fn revert(&self) -> Result<(), Fault> {
        self.retune(&mut locked(&self.versions), Tuning::new())
    }

    fn retune(&self, versions: &mut Versions, tuning: Tuning) -> Result<(), Fault> {
        let play = versions.edition.tuned(&tuning)?;
        self.perform(versions, play)?;
        versions.tuning = tuning;
        self.announce(versions, |_| {});
        Ok(())
    }

    /// The tuned numbers, as a unified diff.
    pub fn patch(&self) -> String {
        let versions = locked(&self.versions);
        versions.edition.patch(&versions.tuning)
    }

    /// Writes the tuned numbers to their files, and gives those. If any has changed since it was
    /// read, none is written.
    pub fn write_back(&self) -> Result<Vec<PathBuf>, Fault> {
        if !self.has_files {
            return Err(Fault::new("this play has no files to write to; download the edits"));
        }
        let mut versions = locked(&self.versions);
        let (edition, tuning) =
            (Edition::new(0, versions.edition.play.clone()), versions.tuning.clone());
        edition.write(&tuning, |file| {
            versions.settle(file)?;
            self.announce(&versions, |notice| notice.news = None);
            Ok(())
        })
    }
}

impl Versions {
    /// Takes a file that has just been written into the edition, whose tuning then lacks its numbers.
    /// The other files are not read again, since they may be in mid-edit.
    fn settle(&mut self, file: &Path) -> Result<(), Fault> {
        let is_written = |(dial, _): &(usize, f64)| self.edition.dials()[*dial].file == file;
        let (written, rest): (Tuning, Tuning) =
            self.tuning.clone().into_iter().partition(is_written);
        let edition = Edition::new(self.edition.number + 1, self.edition.tuned(&written)?);
        (self.tuning, self.edition) = (edition.inherit(&self.edition, &rest), edition);
        Ok(())
    }
}
