//! Files and standard output. A closed pipe ends the run quietly, as it does for other commands.

use std::fmt::Display;
use std::fs::{File, OpenOptions};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::{fs, io};

use pathema_protocol::Fault;

use crate::failure::Failure;
use crate::process::STOP;
use crate::store::{Replacement, later_release, lock};

/// Somewhere that results are written. What was there before stands until the first write.
pub struct Output {
    name: String,
    writer: BufWriter<Sink>,
    /// What is to go before the first write, until there has been one.
    opening: Option<Vec<u8>>,
}

enum Sink {
    Standard(io::Stdout),
    /// A file that others may read as it grows, with its path if it was made for this and is unused.
    Growing(File, Option<PathBuf>),
    Whole(Replacement),
}

/// Whether a path is `-`.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Writes a value as one line of JSON.
pub(super) fn json_line(writer: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *writer, value)?;
    writer.write_all(b"\n")
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Standard(output) => output.write(bytes),
            Self::Growing(file, _) => file.write(bytes),
            Self::Whole(replacement) => replacement.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Self::Standard(output) = self { output.flush() } else { Ok(()) }
    }
}

impl Drop for Sink {
    fn drop(&mut self) {
        if let Self::Growing(_, Some(unused)) = self {
            let _ = fs::remove_file(unused);
        }
    }
}

impl Output {
    /// Standard output.
    pub fn standard() -> Self {
        Self::to("standard output".into(), Sink::Standard(io::stdout()))
    }

    /// A file that is written as the run goes.
    pub fn create(path: &Path) -> Result<Self, Fault> {
        Self::open(path, || {
            let made = path.symlink_metadata().is_err().then(|| path.to_owned());
            let file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
            // On Windows a lock would keep readers out too.
            if cfg!(unix) && path.is_file() {
                lock(&file)?;
            }
            Ok(Sink::Growing(file, made))
        })
    }

    /// A file that is of use only when it is whole. The old one stands until [`Self::finish`].
    pub fn replace(path: &Path) -> Result<Self, Fault> {
        Self::open(path, || Replacement::create(path).map(Sink::Whole))
    }

    fn open(path: &Path, sink: impl FnOnce() -> io::Result<Sink>) -> Result<Self, Fault> {
        if is_standard(path) {
            return Ok(Self::standard());
        }
        let name = format!("`{}`", path.display());
        let sink = sink().map_err(|why| Fault::new(format!("cannot write {name}: {why}")))?;
        Ok(Self::to(name, sink))
    }

    fn to(name: String, sink: Sink) -> Self {
        Self { name, writer: BufWriter::new(sink), opening: Some(Vec::new()) }
    }

    /// Takes what is to come first, and writes nothing yet, in case the run never starts.
    pub fn open_with(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Fault> {
        let written = write(self.opening.get_or_insert_default());
        written.map_err(|why| self.fault(&why))
    }

    /// Writes whatever a function does.
    pub fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Fault> {
        match self.begin().and_then(|()| write(&mut self.writer)) {
            Err(why) if why.kind() == io::ErrorKind::BrokenPipe => {
                STOP.store(true, Ordering::Relaxed)
            }
            Err(why) => return Err(self.fault(&why)),
            Ok(()) => {}
        }
        Ok(())
    }

    /// Before the first write, empties the file.
    fn begin(&mut self) -> io::Result<()> {
        let Some(opening) = self.opening.take() else { return Ok(()) };
        if let Sink::Growing(file, unused) = self.writer.get_mut() {
            *unused = None;
            if file.metadata()?.is_file() {
                file.set_len(0)?;
            }
        }
        self.writer.write_all(&opening)
    }

    fn fault(&self, why: &io::Error) -> Fault {
        Fault::new(format!("cannot write {}: {why}", self.name))
    }

    /// Writes all of something that must not be lost, so that even a closed pipe is a fault.
    pub fn keep(mut self, bytes: &[u8]) -> Result<(), Fault> {
        let written = self.writer.write_all(bytes).and_then(|()| self.writer.flush());
        written.map_err(|why| self.fault(&why))?;
        self.finish()
    }

    /// Writes out what is left, and puts a whole file in the old one's place.
    pub fn finish(mut self) -> Result<(), Fault> {
        self.flush()?;
        let Sink::Whole(replacement) = self.writer.get_mut() else { return Ok(()) };
        replacement.commit().map_err(|why| self.fault(&why))
    }

    /// Writes a line.
    pub fn line(&mut self, line: impl Display) -> Result<(), Fault> {
        self.write(|writer| writeln!(writer, "{line}"))
    }

    /// Writes a line of JSON.
    pub fn json(&mut self, value: &impl serde::Serialize) -> Result<(), Fault> {
        self.write(|writer| json_line(writer, value))
    }

    /// Writes out what is buffered.
    pub fn flush(&mut self) -> Result<(), Fault> {
        self.write(|writer| writer.flush())
    }

    /// Writes the whole of a file that was made elsewhere.
    pub fn copy(mut self, from: &Path) -> Result<(), Fault> {
        self.write(|writer| io::copy(&mut File::open(from)?, writer).map(drop))?;
        self.finish()
    }
}

/// Refuses outputs that would be written over one another, a play, or a later release's file.
pub fn check_paths<'a>(
    paths: impl IntoIterator<Item = &'a Option<PathBuf>>,
) -> Result<(), Failure> {
    let mut taken = Vec::new();
    for path in paths.into_iter().flatten() {
        // Any number of outputs can go to such as /dev/null.
        let is_device = path.exists() && !path.is_file() && path.starts_with("/dev");
        let (name, shown) = (one_name(path), path.display());
        let why = if path.extension().is_some_and(|extension| extension == "play") {
            format!("`{shown}` is a play, and will not be written over")
        } else if let Some(release) = later_release(path) {
            format!(
                "`{shown}` is in a newer format, from Pathema {release}, and will not be written over"
            )
        } else if taken.contains(&name) && !is_device {
            format!("two outputs are both to go to `{shown}`")
        } else {
            taken.push(name);
            continue;
        };
        return Err(Failure::usage(why));
    }
    Ok(())
}

/// The same for any two paths to a file, even one that is yet to be made.
fn one_name(path: &Path) -> PathBuf {
    let in_its_folder = || {
        let whole = std::path::absolute(path).ok()?;
        Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
    };
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or(path.into())
}

/// Refuses outputs that would be written over a file that is being read.
pub fn spare<'a>(
    input: &Path,
    outputs: impl IntoIterator<Item = &'a Option<PathBuf>>,
) -> Result<(), Failure> {
    let mut outputs = outputs.into_iter().flatten();
    if input.is_file() && outputs.any(|path| one_name(path) == one_name(input)) {
        let input = input.display();
        return Err(Failure::usage(format!(
            "`{input}` is being read, and will not be written over"
        )));
    }
    Ok(())
}

/// A folder for files on their way, which goes when it is dropped.
pub(super) fn scratch() -> Result<tempfile::TempDir, Fault> {
    tempfile::tempdir().map_err(|why| Fault::new(format!("cannot make a temporary folder: {why}")))
}
