//! Files that grow a whole line at a time: the log's, which are rotated, and the trace.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The most bytes in one of the log's files.
const LARGEST: u64 = 1_000_000;
/// How many files the log has.
const FILES: u32 = 8;

/// Adds a line to a file, or else nothing. The file is opened each time, so that it may be moved
/// or deleted in mid-run.
pub(super) fn append(path: &Path, line: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().append(true).create(true).open(path)?;
    let length = file.metadata()?.len();
    file.write_all(line).inspect_err(|_| _ = file.set_len(length))
}

/// Adds a line to the log in a folder. If that needs a new file, the oldest goes.
pub(super) fn log(folder: &Path, line: &str) -> io::Result<()> {
    let newest = path(folder, 0);
    fs::create_dir_all(folder)?;
    if fs::metadata(&newest).is_ok_and(|file| file.len() + line.len() as u64 > LARGEST) {
        for age in (2..FILES).rev() {
            // A young log has no old files.
            let _ = fs::rename(path(folder, age - 1), path(folder, age));
        }
        fs::rename(&newest, path(folder, 1))?;
    }
    append(&newest, line.as_bytes())
}

fn path(folder: &Path, age: u32) -> PathBuf {
    folder.join(if age == 0 { "exhibit.log".into() } else { format!("exhibit.{age}.log") })
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn the_log_keeps_its_newest_eight_megabytes() {
        let folder = tempfile::tempdir().unwrap();
        for letter in 'a'..='u' {
            super::log(folder.path(), &letter.to_string().repeat(400_000)).unwrap();
        }
        let letters = |name: &str| {
            let text = fs::read_to_string(folder.path().join(name)).unwrap();
            String::from_iter(text.chars().step_by(400_000))
        };
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 8);
        assert_eq!(
            ["exhibit.log", "exhibit.1.log", "exhibit.7.log"].map(letters),
            ["u", "st", "gh"]
        );
    }
}
