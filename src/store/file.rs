//! Writes a file so that a crash, a power cut or a full disk leaves the old or the new one whole.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file that is being written beside the one that it is to replace.
struct Successor {
    file: File,
    /// Its own path. It is always the same, so those left by crashes do not pile up.
    draft: PathBuf,
    path: PathBuf,
    /// Those of the file that it replaces.
    permissions: Option<Permissions>,
}

/// Writes a new file beside the old, waits until it is on the disk, and swaps them.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return fs::write(path, bytes);
    }
    let mut successor = Successor::create(path)?;
    successor.file.write_all(bytes)?;
    if let Some(permissions) = successor.permissions.take() {
        successor.file.set_permissions(permissions)?;
    }
    successor.file.sync_all()?;
    fs::rename(&successor.draft, &successor.path)?;
    // The new name must reach the disk too. Not every system can sync a folder.
    if let Some(Ok(folder)) = successor.path.parent().map(File::open) {
        let _ = folder.sync_all();
    }
    Ok(())
}

/// Says whether a file could be replaced, and leaves it as it is.
pub(crate) fn try_writing(path: &Path) -> io::Result<()> {
    if is_stream(path) { Ok(()) } else { Successor::create(path).map(drop) }
}

/// Whether a path is a pipe or a device, which is written to and not replaced.
fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file() && !path.is_dir()
}

impl Successor {
    fn create(path: &Path) -> io::Result<Self> {
        // A link stays a link.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let permissions = fs::metadata(&path).ok().map(|about| about.permissions());
        if path.is_dir() {
            return Err(io::Error::other("it is a folder"));
        } else if permissions.as_ref().is_some_and(Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        let name = [".".as_ref(), path.file_name().unwrap_or_default(), ".part".as_ref()];
        let draft = path.with_file_name(OsString::from_iter(name));
        let _ = fs::remove_file(&draft);
        Ok(Self { file: File::create_new(&draft)?, draft, path, permissions })
    }
}

impl Drop for Successor {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.draft);
    }
}
