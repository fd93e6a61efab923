//! Finds a play's files: on disk, in the program or in memory.

use std::fs::File;
use std::io;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use pathema_grammar::Files;
use pathema_protocol::Fault as Error;

/// The file in a play's folder that it starts from.
pub(crate) const ENTRY: &str = "main.play";

#[cfg(feature = "built-in")]
const BUILT_IN: &[(&str, &str)] = pathema_scripts::FILES;
#[cfg(not(feature = "built-in"))]
const BUILT_IN: &[(&str, &str)] = &[];

/// The file that a play starts from. One on disk comes before a built-in one of the same name.
pub fn find(path: &Path) -> Result<(PathBuf, Origin), Error> {
    let entry = if path.is_file() { path.to_owned() } else { path.join(ENTRY) };
    if entry.exists() {
        return Ok((entry, Origin::Disk));
    } else if Origin::BuiltIn.identify(&entry).is_ok() {
        return Ok((entry, Origin::BuiltIn));
    } else if path.exists() && !path.is_dir() {
        return Ok((path.to_owned(), Origin::Disk));
    }
    let (shown, suffixed) = (path.display(), path.with_extension("play"));
    Err(Error::new(match () {
        _ if path.is_dir() => format!("error: the folder `{shown}` has no `{ENTRY}`\n"),
        _ if suffixed.is_file() => {
            format!("error: there is no play `{shown}`; did you mean `{}`?\n", suffixed.display())
        }
        _ if BUILT_IN.is_empty() => format!("error: there is no play `{shown}`\n"),
        _ => format!(
            "error: there is no play `{shown}`; give a .play file, a folder with a `{ENTRY}`, or one of `dolphins`, `glade`, `casino`, `park`, `street` and `inn`\n"
        ),
    }))
}

/// Where a play's files are.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// In the file system.
    Disk,
    /// In the program.
    BuiltIn,
}

impl Files for Origin {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        if *self == Self::BuiltIn {
            return InMemory(BUILT_IN).identify(path);
        }
        // A pipe has no canonical name, but can be read.
        path.canonicalize()
            .or_else(|why| if path.exists() { Ok(path.to_owned()) } else { Err(why) })
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        if *self == Self::BuiltIn {
            return InMemory(BUILT_IN).read(path, most);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        if *self == Self::BuiltIn {
            return InMemory(BUILT_IN).list(folder);
        }
        folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect()
    }
}

/// A path with `/`, and with no `.` or `..`.
fn plain(path: &Path) -> String {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if parts.last().is_some_and(|it| it != "..") => drop(parts.pop()),
            Component::RootDir => parts.push("".into()),
            _ => parts.push(part.as_os_str().to_string_lossy()),
        }
    }
    parts.join("/")
}

/// Files that a game finds.
pub(crate) struct Assets<F>(pub F);

impl<F: Fn(&str) -> Option<Vec<u8>>> Files for Assets<F> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(plain(path).into())
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = self.0(&plain(path)).ok_or(io::ErrorKind::NotFound)?;
        bytes.truncate(most);
        Ok(bytes)
    }
}

/// Files that are in memory, by path.
pub(crate) struct InMemory<'a>(pub &'a [(&'a str, &'a str)]);

impl InMemory<'_> {
    fn find(&self, path: &Path) -> io::Result<&str> {
        let path = plain(path);
        let found = self.0.iter().find(|(name, _)| plain(Path::new(name)) == path);
        found.map(|(_, text)| *text).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Files for InMemory<'_> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.find(path).map(|_| plain(path).into())
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        self.find(path).map(|text| text.bytes().take(most).collect())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.0
            .iter()
            .map(|it| PathBuf::from(it.0))
            .filter(|it| it.parent() == Some(folder))
            .collect()
    }
}
