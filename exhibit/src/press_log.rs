//! The tally of presses on disk: a folder with a file for each month.
//!
//! So a save writes as little in the tenth year as in the first, and damage costs one month at most.

use std::collections::BTreeMap;
use std::io;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::civil::Date;
use pathema_host::{Day, MONTHS, Month, Tally, Vitals, locked, remark};
use pathema_protocol::{excerpt, shortened};
use serde::{Deserialize, Serialize};

/// The version of the files that are written.
const VERSION: u32 = 1;
/// The most bytes that are read of one file, which is several times what the fullest month takes.
const LONGEST: u64 = 16 << 20;

/// Keeps a run's tally in a folder.
pub(crate) struct PressLog {
    folder: PathBuf,
    /// What the folder is known to hold.
    saved: Tally,
}

/// A month's file.
#[derive(Deserialize, Serialize)]
struct MonthFile {
    version: u32,
    /// By dates such as `2026-05-22`.
    days: BTreeMap<String, Day>,
}

/// The part of that which every version has.
#[derive(Deserialize)]
struct Heading {
    version: u32,
}

impl PressLog {
    /// Gives a run that has not yet begun the presses in a folder, which need not exist.
    pub fn open(folder: PathBuf, vitals: &Vitals) -> Self {
        let mut log = Self { folder, saved: Tally::default() };
        for first in log.listed().into_iter().rev().take(MONTHS) {
            let path = log.path(first);
            match read(&path, first) {
                Ok(month) => drop(log.saved.months.insert(first, Arc::new(month))),
                Err(why) => {
                    let why = shortened(&why.to_string(), 200);
                    remark(format!(
                        "warning: cannot read the presses in {}: {why}",
                        path.display()
                    ));
                    // If it cannot be moved now, that is tried again before its month is saved.
                    let _ = set_aside(&path);
                }
            }
        }
        *locked(&vitals.tally) = log.saved.clone();
        log
    }

    /// Writes the months that have changed. One that fails is tried again by the next save.
    pub fn save(&mut self, vitals: &Vitals) -> io::Result<()> {
        let tally = vitals.tally();
        for (&first, month) in &tally.months {
            let (path, saved) = (self.path(first), self.saved.months.get(&first));
            if saved.is_some_and(|saved| Arc::ptr_eq(saved, month)) {
                continue;
            }
            std::fs::create_dir_all(&self.folder)?;
            if saved.is_none() {
                if path.try_exists()? {
                    set_aside(&path)?;
                }
                // From here the file is ours, even if the write seems to fail.
                self.saved.months.insert(first, Arc::default());
            }
            write(&path, month)?;
            self.saved.months.insert(first, month.clone());
        }
        for first in self.saved.months.keys().filter(|first| !tally.months.contains_key(first)) {
            // To be left with one old file too many is no reason to call the save a failure.
            let _ = std::fs::remove_file(self.path(*first));
        }
        self.saved = tally;
        Ok(())
    }

    /// The first days of the months that have files, in order.
    fn listed(&self) -> Vec<Date> {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut months = Vec::from_iter(entries.filter_map(|entry| {
            let first = format!("{}-01", entry.path().file_stem()?.to_str()?).parse().ok()?;
            (self.path(first) == entry.path()).then_some(first)
        }));
        months.sort_unstable();
        months
    }

    fn path(&self, first: Date) -> PathBuf {
        self.folder.join(format!("{:04}-{:02}.json", first.year(), first.month()))
    }
}

fn read(path: &Path, first: Date) -> io::Result<Month> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(LONGEST).read_to_end(&mut bytes)?;
    let Heading { version } = serde_json::from_slice(&bytes)?;
    if version != VERSION {
        let why = format!("it is of version {version}, and this release knows only {VERSION}");
        return Err(io::Error::other(why));
    }
    let dated = |(text, day): (String, Day)| match text.parse::<Date>() {
        Ok(date) if date.first_of_month() == first => Ok((date, day)),
        _ => Err(io::Error::other(format!("`{}` is not a day of that month", excerpt(&text)))),
    };
    serde_json::from_slice::<MonthFile>(&bytes)?.days.into_iter().map(dated).collect()
}

fn write(path: &Path, month: &Month) -> io::Result<()> {
    let days = month.iter().map(|(date, day)| (date.to_string(), day.clone())).collect();
    pathema_host::replace(path, &serde_json::to_vec(&MonthFile { version: VERSION, days })?)
}

/// Gives a file that was not understood a name that nothing else has, and says so.
fn set_aside(path: &Path) -> io::Result<()> {
    let numbered = |number| path.with_extension(format!("unread-{number}.json"));
    let free = (1..u32::MAX).map(numbered).find(|name| !name.exists());
    let aside = free.ok_or(io::ErrorKind::AlreadyExists)?;
    std::fs::rename(path, &aside)?;
    remark(format!("note: {} has been set aside as {}", path.display(), aside.display()));
    Ok(())
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use tempfile::TempDir;

    use super::*;

    fn press(vitals: &Vitals, day: Date) {
        locked(&vitals.tally).count(&"bell".into(), day.at(10, 0, 0, 0));
    }

    /// What a new run would find in a folder: each day, with the bell's presses at ten o'clock.
    fn found(folder: &TempDir) -> Vec<(Date, u32)> {
        let vitals = Vitals::default();
        PressLog::open(folder.path().into(), &vitals);
        Vec::from_iter(vitals.tally().days().map(|(date, day)| (date, day["bell"][10])))
    }

    #[test]
    fn only_a_month_that_has_changed_is_written() {
        let (folder, vitals) = (TempDir::new().unwrap(), Vitals::default());
        let mut log = PressLog::open(folder.path().into(), &vitals);
        let (may, epoch) = (date(2026, 5, 22), date(1970, 1, 1));
        [may, epoch].into_iter().for_each(|day| press(&vitals, day));
        log.save(&vitals).unwrap();
        assert_eq!(found(&folder), [(epoch, 1), (may, 1)]);
        std::fs::remove_file(folder.path().join("1970-01.json")).unwrap();
        press(&vitals, may);
        log.save(&vitals).unwrap();
        assert_eq!(found(&folder), [(may, 2)]);
    }

    #[test]
    fn the_earliest_file_makes_room() {
        let (folder, vitals) = (TempDir::new().unwrap(), Vitals::default());
        for year in 1901..=1900 + MONTHS {
            let text = r#"{"version":1,"days":{}}"#;
            std::fs::write(folder.path().join(format!("{year}-01.json")), text).unwrap();
        }
        let mut log = PressLog::open(folder.path().into(), &vitals);
        press(&vitals, date(2026, 5, 22));
        log.save(&vitals).unwrap();
        let listed = log.listed();
        assert_eq!((listed.len(), listed[0]), (MONTHS, date(1902, 1, 1)));
    }

    #[test]
    fn a_save_that_fails_loses_no_press_and_overwrites_no_file_that_was_not_read() {
        let (folder, vitals, may) = (TempDir::new().unwrap(), Vitals::default(), date(2026, 5, 22));
        let obstacle = tempfile::NamedTempFile::new_in(&folder).unwrap();
        let mut log = PressLog::open(obstacle.path().into(), &vitals);
        press(&vitals, may);
        assert!(log.save(&vitals).is_err());

        obstacle.close().unwrap();
        std::fs::create_dir(&log.folder).unwrap();
        std::fs::write(log.path(may), "earlier").unwrap();
        log.save(&vitals).unwrap();
        assert_eq!(read(&log.path(may), may.first_of_month()).unwrap()[&may]["bell"][10], 1);
        assert_eq!(std::fs::read(log.folder.join("2026-05.unread-1.json")).unwrap(), b"earlier");
    }
}
