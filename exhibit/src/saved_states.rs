//! The states in a state folder. Each is numbered as it is written, so that their order never
//! depends on the wall clock.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{fs, io};

use pathema_host::{State, Unreadable, remark};

use crate::folder::{Folder, lockable};

/// How many of the newest states are kept.
const NEWEST: usize = 3;
/// Saves in a minute, an hour and a day. The first states of the last two of each are kept too.
const PERIODS: [u64; 3] = [12, 720, 17_280];
/// How many states stay set aside for each reason, which is more than are ever in use.
const ASIDE: usize = 10;

/// The reasons for which a state is set aside, as its file's name begins.
const DAMAGED: &str = "damaged-";
const CRASHING: &str = "crashing-";
pub(super) const BEFORE_EDIT: &str = "before-edit-";
pub(super) const BEFORE_RESTART: &str = "before-encore-";

/// The states of one exhibit.
pub(crate) struct SavedStates {
    folder: Folder,
    /// The highest number that any state has had.
    latest: u64,
    /// Keeps the next show waiting until this one has gone.
    _lock: Option<File>,
}

impl SavedStates {
    /// Waits for any earlier show, which may have outlived its supervisor and be saving still.
    pub fn open(folder: &Folder) -> Self {
        let (states, aside) = (folder.states(), folder.aside());
        // If it cannot be made, the first save says so.
        let _ = fs::create_dir_all(&states);
        let lock = lockable(&states).ok().filter(|lock| lock.lock().is_ok());
        let put_aside =
            [DAMAGED, CRASHING, BEFORE_EDIT, BEFORE_RESTART].map(|reason| listed(&aside, reason));
        let all = put_aside.into_iter().flatten().chain(listed(&states, ""));
        let latest = all.map(|(number, _)| number).max().unwrap_or(0);
        Self { folder: folder.clone(), latest, _lock: lock }
    }

    /// One state, if it is there and whole.
    pub fn read(&self, number: u64) -> Option<State> {
        State::read(listed(&self.folder.states(), "").get(&number)?).ok()
    }

    /// The newest state that is whole and not among those that crash the show, with its number.
    /// Newer ones are set aside if they are damaged, and passed over if they cannot be opened.
    ///
    /// One of a later release is an error. So is being left with none for want of access, since to
    /// begin again would in time remove them all.
    pub fn newest(
        &self,
        crashing: Option<&RangeInclusive<u64>>,
    ) -> Result<Option<(u64, State)>, Unreadable> {
        let mut closed = None;
        for (number, path) in listed(&self.folder.states(), "").into_iter().rev() {
            if crashing.is_some_and(|crashing| crashing.contains(&number)) {
                let why = format!("`{}` leads to a crash", path.display());
                self.set_aside(&path, number, CRASHING, &why);
                continue;
            }
            match State::read(&path) {
                Ok(state) => return Ok(Some((number, state))),
                Err(why) if why.is_newer() => return Err(why),
                Err(why) if why.is_damaged() => {
                    self.set_aside(&path, number, DAMAGED, &why.to_string());
                }
                Err(why) if why.is_missing() => {}
                Err(why) => {
                    remark(format!("warning: {why}"));
                    closed.get_or_insert(why);
                }
            }
        }
        closed.map_or(Ok(None), Err)
    }

    fn set_aside(&self, path: &Path, number: u64, reason: &str, why: &str) {
        remark(match self.put_aside(reason, number, |place| fs::rename(path, place)) {
            Ok(place) => format!("warning: {why}; it has been set aside as `{}`", place.display()),
            Err(cause) => format!("warning: {why}; it cannot be set aside ({cause})"),
        });
    }

    /// Keeps a copy of the last state of a play that has since been edited, or that begins again
    /// with no memories.
    pub fn keep_copy(&self, reason: &str, state: &State) -> io::Result<PathBuf> {
        self.put_aside(reason, self.latest, |place| state.write(place))
    }

    fn put_aside(
        &self,
        reason: &str,
        number: u64,
        put: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<PathBuf> {
        let (aside, name) = (self.folder.aside(), file_name(reason, number));
        fs::create_dir_all(&aside)?;
        put(&aside.join(&name))?;
        for old in listed(&aside, reason).values().rev().skip(ASIDE) {
            let _ = fs::remove_file(old);
        }
        Ok(aside.join(name))
    }

    /// Adds a state. No older one goes until it is safely on the disk.
    pub(super) fn add(&mut self, state: &State) -> io::Result<()> {
        let (states, number) = (self.folder.states(), self.latest.saturating_add(1));
        fs::create_dir_all(&states)?;
        state.write(&states.join(file_name("", number)))?;
        self.latest = number;
        let mut spare = listed(&states, "");
        for number in worth_keeping(&Vec::from_iter(spare.keys().copied())) {
            spare.remove(&number);
        }
        // One that will not go now is tried again after the next save.
        spare.values().for_each(|path| _ = fs::remove_file(path));
        Ok(())
    }
}

fn file_name(prefix: &str, number: u64) -> String {
    format!("{prefix}{number:012}.state")
}

/// The states in a folder whose names begin in some way, by the number that they end with. So one
/// that is brought back from being set aside needs no new name.
fn listed(folder: &Path, prefix: &str) -> BTreeMap<u64, PathBuf> {
    let numbered = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let number = name.strip_prefix(prefix)?.strip_suffix(".state")?.rsplit('-').next()?;
        Some((number.parse().ok()?, entry.path()))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(numbered).collect()
}

/// Which of some numbers, in order, to keep. It may name one twice.
fn worth_keeping(numbers: &[u64]) -> Vec<u64> {
    let firsts = |period: u64| {
        let periods = numbers.chunk_by(move |one, next| one / period == next / period);
        periods.rev().take(2).map(|period| period[0])
    };
    numbers.iter().rev().take(NEWEST).copied().chain(PERIODS.into_iter().flat_map(firsts)).collect()
}

#[cfg(test)]
mod tests {
    use super::worth_keeping;

    #[test]
    fn a_few_states_reach_back_a_minute_an_hour_and_a_day() {
        let mut kept = Vec::new();
        for number in 1..=40_000 {
            kept.push(number);
            let worth = worth_keeping(&kept);
            kept.retain(|number| worth.contains(number));
            assert!(kept.len() <= 9, "{kept:?}");
        }
        assert_eq!(kept, [17_280, 34_560, 38_880, 39_600, 39_984, 39_996, 39_998, 39_999, 40_000]);
    }
}
