//! The state folder: where things are in it, and the lock that keeps it to one exhibit.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, io};

use pathema_protocol::Fault;

/// A state folder, which need not exist.
#[derive(Clone)]
pub(crate) struct Folder(pub PathBuf);

impl Folder {
    pub(super) fn states(&self) -> PathBuf {
        self.0.join("states")
    }

    /// Where states are kept that are no longer to be used.
    pub(super) fn aside(&self) -> PathBuf {
        self.0.join("aside")
    }

    pub(super) fn log(&self) -> PathBuf {
        self.0.join("log")
    }

    pub(super) fn presses(&self) -> PathBuf {
        self.0.join("presses")
    }

    /// A copy of the last venue file that had no errors.
    pub fn venue(&self) -> PathBuf {
        self.0.join("last-good-venue.toml")
    }

    /// Makes the folder, and keeps other exhibits out of it for as long as the result is held. A
    /// path that could never do is refused, but a disk that is full or read-only is not.
    pub fn occupy(&self) -> Result<Option<File>, Fault> {
        let (name, note) = (self.0.display(), self.0.join("pid"));
        match fs::create_dir_all(&self.0) {
            Err(why) if !is_the_disks_fault(&why) => {
                return Err(Fault::new(format!("--state: cannot make the folder `{name}`: {why}")));
            }
            _ => {}
        }
        let Ok(lock) = lockable(&self.0) else { return Ok(None) };
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let pid = fs::read_to_string(note).ok().and_then(|it| it.trim().parse::<u32>().ok());
            let who = pid.map(|pid| format!(" (pid {pid})")).unwrap_or_default();
            return Err(Fault::new(format!(
                "another exhibit{who} is already using `{name}`: stop it, or give this one another --state"
            )));
        }
        // It only names the holder, so the exhibit can do without it.
        let _ = fs::write(note, format!("{}\n", std::process::id()));
        Ok(Some(lock))
    }
}

/// What is locked to hold a folder. Where it can be, that is the folder itself, which takes no
/// room, needs no writing, and cannot be deleted by mistake for a stale lock.
pub(super) fn lockable(folder: &Path) -> io::Result<File> {
    if cfg!(unix) { File::open(folder) } else { File::create(folder.join("lock")) }
}

fn is_the_disks_fault(why: &io::Error) -> bool {
    use ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    matches!(why.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem)
}
