//! Files and standard output. A closed pipe ends the run quietly, as it does for other commands.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use pathema_protocol::Fault;

use super::{Failure, STOP};
pub(super) use crate::remark;

/// Somewhere that results are written.
pub(super) struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
}

/// Whether a path is `-`.
pub(super) fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

impl Output {
    pub fn standard() -> Self {
        Self { name: "standard output".into(), writer: BufWriter::new(Box::new(io::stdout())) }
    }

    pub fn create(path: &Path) -> Result<Self, Fault> {
        if is_standard(path) {
            return Ok(Self::standard());
        }
        let name = format!("`{}`", path.display());
        let file =
            File::create(path).map_err(|why| Fault::new(format!("cannot write {name}: {why}")))?;
        Ok(Self { name, writer: BufWriter::new(Box::new(file)) })
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Fault> {
        match write(&mut self.writer) {
            Err(why) if why.kind() == io::ErrorKind::BrokenPipe => {
                STOP.store(true, Ordering::Relaxed)
            }
            Err(why) => return Err(Fault::new(format!("cannot write {}: {why}", self.name))),
            Ok(()) => {}
        }
        Ok(())
    }

    pub fn line(&mut self, line: impl Display) -> Result<(), Fault> {
        self.write(|writer| writeln!(writer, "{line}"))
    }

    pub fn json(&mut self, value: &impl serde::Serialize) -> Result<(), Fault> {
        self.write(|writer| {
            serde_json::to_writer(&mut *writer, value)
                .map_err(io::Error::from)
                .and_then(|()| writer.write_all(b"\n"))
        })
    }

    pub fn flush(&mut self) -> Result<(), Fault> {
        self.write(|writer| writer.flush())
    }

    /// Writes the whole of a file that was made elsewhere.
    pub fn copy(mut self, from: &Path) -> Result<(), Fault> {
        self.write(|writer| io::copy(&mut File::open(from)?, writer).map(drop))?;
        self.flush()
    }
}

/// Refuses outputs that would be written over one another, or over a play.
pub(super) fn check_paths<'a>(
    paths: impl IntoIterator<Item = &'a Option<PathBuf>>,
) -> Result<(), Failure> {
    let mut taken = Vec::new();
    for path in paths.into_iter().flatten() {
        // Any number of outputs can go to such as /dev/null.
        let is_device = path.exists() && !path.is_file() && path.starts_with("/dev");
        if path.extension().is_some_and(|extension| extension == "play") {
            return Err(Failure::usage(format!(
                "`{}` is a play, and will not be written over",
                path.display()
            )));
        } else if taken.contains(&one_name(path)) && !is_device {
            return Err(Failure::usage(format!(
                "two outputs are both to go to `{}`",
                path.display()
            )));
        }
        taken.push(one_name(path));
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
pub(super) fn spare<'a>(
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
