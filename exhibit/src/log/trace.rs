//! Takes back the end of a trace, when the story goes on from before it.

use std::fs::{File, OpenOptions};
use std::io;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use pathema_protocol::{Time, milliseconds};
use serde::Deserialize;

/// How many bytes are first looked at. It doubles until that is enough.
const TAIL: u64 = 1 << 16;

#[derive(Deserialize)]
struct Stamped {
    time: f64,
}

/// Moves the lines that are after a story time, and any half line, to a file beside the trace. Gives
/// that file, if there were any.
pub(super) fn rewind(path: &Path, time: Time) -> io::Result<Option<PathBuf>> {
    let mut file = OpenOptions::new().read(true).write(true).open(path)?;
    let (length, end) = (file.metadata()?.len(), end_of(&mut file, time)?);
    if end == length {
        return Ok(None);
    }
    let undone = path.with_added_extension("undone");
    file.seek(SeekFrom::Start(end))?;
    io::copy(&mut file, &mut OpenOptions::new().append(true).create(true).open(&undone)?)?;
    file.set_len(end).map(|()| Some(undone))
}

/// Where the last line that stands ends. One that is later than the line after it is of an earlier
/// story, and stands.
fn end_of(file: &mut File, time: Time) -> io::Result<u64> {
    let (length, mut reach) = (file.metadata()?.len(), TAIL);
    loop {
        let (start, mut tail) = (length.saturating_sub(reach), Vec::new());
        file.seek(SeekFrom::Start(start))?;
        file.read_to_end(&mut tail)?;
        let (mut end, mut next) = (length, Time::MAX);
        let mut lines = tail.split_inclusive(|&byte| byte == b'\n');
        // The first may have begun before the tail.
        if start > 0 {
            lines.next();
        }
        for line in lines.rev() {
            let stamp = serde_json::from_slice(line).ok().map(|it: Stamped| milliseconds(it.time));
            match stamp {
                _ if !line.ends_with(b"\n") => {}
                Some(stamp) if time < stamp && stamp <= next => next = stamp,
                _ => return Ok(end),
            }
            end -= line.len() as u64;
        }
        if start == 0 {
            return Ok(0);
        }
        reach *= 2;
    }
}
