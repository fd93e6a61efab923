//! `pathema fmt`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use pathema_editor::{Refusal, format};
use pathema_grammar::{Text, limits};
use pathema_host::{Failure, Output, has_colour, is_standard, remark};

/// Folders that hold what tools have made, and are searched only if they are named.
const SKIPPED: [&str; 2] = ["target", "node_modules"];
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];

/// Formats every play under some paths, or only lists those that need it.
pub(super) fn fmt(paths: &[PathBuf], only_check: bool) -> Result<(), Failure> {
    let mut files = Vec::new();
    for path in paths {
        let known = files.len();
        gather(path, &mut files)
            .map_err(|why| Failure::usage(format!("cannot read `{}`: {why}", path.display())))?;
        if files.len() == known {
            return Err(Failure::usage(format!("there is no .play file in `{}`", path.display())));
        }
    }
    let (mut output, mut untidy, mut refused) = (Output::standard(), 0, 0);
    for path in &files {
        match tidy(path, only_check, &mut output) {
            Ok(changed) => untidy += usize::from(changed),
            Err(why) => {
                remark(format!("error: `{}` is left as it is: {why}", path.display()));
                refused += 1;
            }
        }
        output.flush()?;
    }
    if refused > 0 {
        return Err(Failure::Usage(format!("{refused} of {} not formatted", files.len())));
    } else if only_check && untidy > 0 {
        remark(format!("{untidy} of {} would be changed by `pathema fmt`", files.len()));
        return Err(Failure::Reported);
    }
    Ok(())
}

/// Adds a file, or the plays at any depth in a folder. Links in a folder lead out of it, and so are
/// not followed.
fn gather(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if is_standard(path) || !fs::metadata(path)?.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (sort, name) = (entry.file_type()?, entry.file_name().to_string_lossy().into_owned());
        let is_wanted = match sort.is_dir() {
            true => !SKIPPED.contains(&name.as_str()),
            false => sort.is_file() && name.ends_with(".play"),
        };
        if is_wanted && !name.starts_with('.') {
            gather(&entry.path(), files)?;
        }
    }
    Ok(())
}

/// Whether the file was not laid out as it should be.
fn tidy(path: &Path, only_check: bool, output: &mut Output) -> io::Result<bool> {
    let bytes = read(path)?;
    let text = Text::from_bytes(&bytes)?;
    let formatted = format(path, &text, has_colour()).map_err(|refusal| {
        if let Refusal::Errors(errors) = &refusal {
            remark(format!("{}\n", errors.trim_end()));
        }
        io::Error::other(refusal.to_string())
    })?;
    let changed = formatted != text.written();
    // An editor that wrote a mark may need one to tell that this is Unicode.
    let is_marked = BYTE_ORDER_MARKS.iter().any(|mark| bytes.starts_with(mark));
    let formatted = [if is_marked { "\u{FEFF}" } else { "" }, &formatted].concat();
    let said = if is_standard(path) && !only_check {
        output.write(|writer| writer.write_all(formatted.as_bytes()))
    } else if changed {
        if !only_check {
            pathema_host::replace(path, formatted.as_bytes())?;
        }
        output.line(path.display())
    } else {
        Ok(())
    };
    said.map(|()| changed).map_err(|fault| io::Error::other(fault.to_string()))
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> = match is_standard(path) {
        true => Box::new(io::stdin()),
        false if path.is_file() => Box::new(File::open(path)?),
        false => return Err(io::Error::other("it is not a file; give `-` for standard input")),
    };
    let mut bytes = Vec::new();
    if source.take(limits::BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::BYTES {
        return Err(io::Error::other(format!(
            "it is over the limit of {} MB",
            limits::BYTES >> 20
        )));
    }
    Ok(bytes)
}
