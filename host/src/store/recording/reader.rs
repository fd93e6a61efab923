//! Reads a recording a line at a time, so that one of any length takes no memory.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathema_protocol::{LATEST, Line, Time, shortened};
use serde::de::DeserializeOwned;

use super::checksum::Seal;
use super::{Entry, FORMAT, Laggard, Opening, TickEntry};
use crate::play::PlayFiles;
use crate::store::heading::Flaw;
use crate::store::{Digest, RunInfo, State, Unreadable, heading};
use crate::tick::Tick;

/// The most bytes in a line.
const LONGEST: u64 = 1 << 30;
/// The lines of a state.
const STATE_LINES: usize = 6;

/// A recording that is being read.
pub(crate) struct Recording {
    pub info: RunInfo,
    /// The play that the run began with.
    pub play: Arc<PlayFiles>,
    /// The state that it carried on from, if it did.
    pub state: Option<State>,
    /// The story that such a run told before its first tick.
    pub prologue: Vec<Line>,
    /// The release that made it.
    pub written_by: String,
    path: PathBuf,
    lines: Lines,
    /// The time of the last tick that has been given, and the time between plain ticks.
    last: Option<Time>,
    gap: Option<Time>,
    /// An entry that waits for the plain ticks before it.
    ahead: Option<Box<TickEntry>>,
}

/// What comes next in a recording.
pub(crate) enum Recorded {
    /// A tick, and what the story must have come to after it, if the recording says.
    Tick(Box<Tick>, Option<Digest>),
    Edit {
        play: Arc<PlayFiles>,
        restages: bool,
    },
    End,
    /// There is no more, though the run had not ended: it crashed, or is still going.
    CutShort,
}

struct Lines {
    reader: BufReader<File>,
    /// The number of the last that was read.
    number: usize,
    /// There is none in version 1.
    seal: Option<Seal>,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self, Unreadable> {
        heading::open(path, |mut reader| {
            let (heading, mut seal) = (FORMAT.expect(&mut reader)?, Seal::default());
            seal.add(&serde_json::to_vec(&heading).unwrap_or_default());
            let mut lines =
                Lines { reader, number: 1, seal: (heading.version != 1).then_some(seal) };
            let written_by = heading.written_by;
            let (info, play, state, prologue) = match lines.next()? {
                Some(Opening::Fresh { info, play }) => (info, play, None, Vec::new()),
                Some(Opening::Resumed { trace }) => {
                    let state = State::take(&mut lines.reader)?;
                    lines.number += STATE_LINES;
                    (state.info.clone(), state.play.clone(), Some(state), trace)
                }
                None => return Err(Flaw::Damaged("it stops before the end of its play".into())),
            };
            if info.start > LATEST || info.size.0.min(info.size.1) == 0 {
                return Err(lines.flaw("its start or its size is impossible"));
            }
            let (path, last, gap, ahead) = (path.to_owned(), None, None, None);
            Ok(Self { info, play, state, prologue, written_by, path, lines, last, gap, ahead })
        })
    }

    pub fn next_recorded(&mut self) -> Result<Recorded, Unreadable> {
        self.read_next().map_err(|flaw| flaw.of(&self.path))
    }

    /// Says that the entry which was last read is wrong.
    pub fn blame(&self, how: impl std::fmt::Display) -> Unreadable {
        self.lines.flaw(how).of(&self.path)
    }

    fn read_next(&mut self) -> Result<Recorded, Flaw> {
        let entry = match self.ahead.take() {
            Some(entry) => entry,
            None => match self.lines.next()? {
                Some(Entry::Tick(entry)) => self.checked(entry)?,
                Some(Entry::Edit { play, restages }) => {
                    return Ok(Recorded::Edit { play, restages });
                }
                Some(Entry::End) => return Ok(Recorded::End),
                None => return Ok(Recorded::CutShort),
            },
        };
        if let (Some(last), Some(gap)) = (self.last, self.gap)
            && last + entry.gap.unwrap_or(gap) < entry.time
        {
            (self.last, self.ahead) = (Some(last + gap), Some(entry));
            return Ok(Recorded::Tick(Tick::plain(last + gap).into(), None));
        }
        let TickEntry { time, gap, scripts, inputs, behind, frame, script, digest } = *entry;
        (self.last, self.gap) = (Some(time), gap.or(self.gap));
        let tick = Tick {
            time,
            scripts: scripts.unwrap_or(1),
            inputs,
            stage_is_behind: behind == Some(Laggard::Stage),
            mind_is_behind: behind.is_some(),
            frame,
            script,
        };
        Ok(Recorded::Tick(tick.into(), digest))
    }

    /// An entry, if a whole number of plain ticks, and no more than are ever left out, leads to it.
    fn checked(&self, entry: Box<TickEntry>) -> Result<Box<TickEntry>, Flaw> {
        const MOST_LEFT_OUT: Time = 100_000;
        let follows = match (self.last, entry.gap.or(self.gap)) {
            (None, _) => entry.time >= self.info.start && entry.gap.is_none(),
            (Some(last), Some(gap @ 1..)) => {
                let between = entry.time.checked_sub(last.saturating_add(gap));
                between.is_some_and(|between| match self.gap {
                    Some(plain) => between % plain == 0 && between / plain <= MOST_LEFT_OUT,
                    None => between == 0,
                })
            }
            _ => false,
        };
        match follows && entry.time <= LATEST {
            true => Ok(entry),
            false => Err(self.lines.flaw("its time does not follow from those before it")),
        }
    }
}

impl Lines {
    /// The next, unless there is no whole one.
    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Flaw> {
        let mut line = Vec::new();
        self.number += 1;
        self.reader.by_ref().take(LONGEST).read_until(b'\n', &mut line).map_err(Flaw::Closed)?;
        if line.len() as u64 == LONGEST {
            return Err(self.flaw("it is over 1 GB long"));
        }
        let is_whole = line.ends_with(b"\n");
        if let Some(seal) = &mut self.seal {
            // If all but its last byte is sound, then that was its line break.
            let is_marred =
                !is_whole && seal.clone().open(&line[..line.len().saturating_sub(1)]).is_some();
            line = match seal.open(&line[..line.len() - usize::from(is_whole)]) {
                Some(json) => json,
                None if is_whole || is_marred => {
                    return Err(self.flaw("it does not match its checksum"));
                }
                None => return Ok(None),
            };
        }
        match serde_json::from_slice(&line) {
            Ok(value) => Ok(Some(value)),
            Err(_) if !is_whole => Ok(None),
            Err(why) => {
                let why = why.to_string().replace(" at line 1 column", " at column");
                Err(self.flaw(shortened(&why, 200)))
            }
        }
    }

    fn flaw(&self, how: impl std::fmt::Display) -> Flaw {
        Flaw::Damaged(format!("line {}: {how}", self.number))
    }
}
