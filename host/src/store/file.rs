//! Writes a file so that a crash, a power cut or a full disk leaves the old or the new one whole.

use std::ffi::OsString;
use std::fs::{File, Permissions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A file that is being written beside the one that it is to replace. While there is one, no other
/// process can have one for the same file. If it is dropped, the old file stands.
pub(crate) struct Replacement {
    file: File,
    /// Its own path, unless it is a pipe or a device, which is written to and not replaced. It is
    /// always the same, so those left by crashes do not pile up.
    temporary: Option<PathBuf>,
    path: PathBuf,
}

/// Writes a new file beside the old, waits until it is on the disk, and swaps them.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut replacement = Replacement::create(path)?;
    replacement.write_all(bytes)?;
    replacement.commit()
}

/// Keeps other runs from writing a file for as long as it is open. Not every disk has locks.
pub(crate) fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(in_use()),
        _ => Ok(()),
    }
}

fn in_use() -> io::Error {
    let why = "another run is to write it; stop that one, or give this one another file";
    io::Error::new(io::ErrorKind::ResourceBusy, why)
}

impl Replacement {
    pub fn create(path: &Path) -> io::Result<Self> {
        if path.is_dir() {
            return Err(io::Error::other("it is a folder"));
        } else if path.exists() && !path.is_file() {
            return Ok(Self { file: File::create(path)?, temporary: None, path: path.into() });
        }
        // A link stays a link.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let permissions = fs::metadata(&path).ok().map(|about| about.permissions());
        if permissions.as_ref().is_some_and(Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        let name = [".".as_ref(), path.file_name().unwrap_or_default(), ".part".as_ref()];
        let temporary = path.with_file_name(OsString::from_iter(name));
        // One that is locked is another's. Any other was left by a crash.
        let left = temporary.is_file().then(|| File::open(&temporary).ok()).flatten();
        left.iter().try_for_each(lock)?;
        if left.is_some() || temporary.is_symlink() {
            let _ = fs::remove_file(&temporary);
        }
        drop(left);
        let file = File::create_new(&temporary).map_err(|why| match why.kind() {
            io::ErrorKind::AlreadyExists => in_use(),
            _ => why,
        })?;
        lock(&file)?;
        // Another that began in the same instant may have taken it for one that was left.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 0 {
            return Err(in_use());
        }
        let replacement = Self { file, temporary: Some(temporary), path };
        permissions.map_or(Ok(()), |it| replacement.file.set_permissions(it))?;
        Ok(replacement)
    }

    /// Waits until it is on the disk, and puts it in the old one's place.
    pub fn commit(&mut self) -> io::Result<()> {
        let Some(temporary) = &self.temporary else { return Ok(()) };
        self.file.sync_all()?;
        fs::rename(temporary, &self.path)?;
        self.temporary = None;
        // The new name must reach the disk too. Not every system can sync a folder.
        if let Some(Ok(folder)) = self.path.parent().map(File::open) {
            let _ = folder.sync_all();
        }
        Ok(())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        self.temporary.iter().for_each(|temporary| _ = fs::remove_file(temporary));
    }
}
