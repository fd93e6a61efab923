//! JSON Lines over a pair of pipes.

use std::ffi::OsStr;
use std::io;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::atomic::Ordering;

use crossbeam_channel::Sender;

use super::process::Process;
use super::{Arrival, Cause, Ends, LONGEST, Link, Shared, detach, longest};

impl Link {
    /// A link over this process's own standard input and output.
    pub fn standard() -> Self {
        Self::over(io::stdin(), io::stdout())
    }

    /// Starts a command, tells it which play is being performed, and links to it.
    pub fn exec(words: &[String], play: &OsStr) -> Result<Self, Cause> {
        let (process, input, output) = Process::start(words, play)?;
        let mut link = Self::over(output, input);
        link.process = Some(process);
        Ok(link)
    }

    fn over(from: impl Read + Send + 'static, mut to: impl Write + Send + 'static) -> Self {
        let (link, Ends { outbox, inbox, written, shared }) = Self::new();
        let for_reader = shared.clone();
        detach(move || {
            read_lines(BufReader::with_capacity(1 << 16, from), &inbox, &for_reader);
            let _ = inbox.send(Arrival::Closed("closed its output".into()));
        });
        detach(move || {
            let mut write_line =
                |text: String| to.write_all((text + "\n").as_bytes()).and_then(|()| to.flush());
            let _ = outbox.iter().try_for_each(|text| shared.write(text, &mut write_line));
            drop((to, written));
        });
        link
    }
}

/// Reads until the pipe closes, or until no one is listening.
fn read_lines(mut from: impl BufRead, inbox: &Sender<Arrival>, shared: &Shared) -> Option<()> {
    loop {
        match from.fill_buf() {
            Ok([]) => return None,
            Err(why) if why.kind() != io::ErrorKind::Interrupted => return None,
            _ => shared.is_mid_line.store(true, Ordering::Relaxed),
        }
        let mut line = Vec::new();
        from.by_ref().take(LONGEST as u64 + 1).read_until(b'\n', &mut line).ok()?;
        let longest = longest(&line);
        if line.len() > LONGEST && !line.ends_with(b"\n") {
            from.by_ref().take(longest - LONGEST as u64).read_until(b'\n', &mut line).ok()?;
        }
        shared.is_mid_line.store(false, Ordering::Relaxed);
        if line.len() as u64 > longest && !line.ends_with(b"\n") {
            inbox.send(Arrival::TooLong).ok()?;
            from.skip_until(b'\n').ok()?;
        } else if !line.trim_ascii().is_empty() {
            let text = String::from_utf8(line)
                .unwrap_or_else(|not| String::from_utf8_lossy(not.as_bytes()).into_owned());
            inbox.send(Arrival::Text(text)).ok()?;
        }
    }
}
