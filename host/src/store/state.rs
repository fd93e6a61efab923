//! The whole state of a ring, with its play and its seed.
//!
//! Its lines are the heading, the seal, the host's part, and the snapshots of the mind, the body
//! and the stage. From version 3 the last four are deflated.

use std::io;
use std::io::{BufRead, Read};
use std::path::Path;
use std::sync::Arc;

use pathema_protocol::{Fault, Name, Programme, Script, Snapshot, Time, fingerprint};
use serde::{Deserialize, Serialize};

use super::heading::{Flaw, Format};
use super::{Unreadable, heading};
use crate::play::PlayFiles;
use crate::tick::TickTimes;

pub(super) const FORMAT: Format = Format { name: "state", version: 3 };
/// The most bytes in a seal.
const LONGEST_SEAL: u64 = 1024;
/// The line of a module that is to open afresh.
const AFRESH: &str = "null";

/// A ring, between two ticks.
#[derive(Clone)]
pub struct State {
    /// How its story began.
    pub info: RunInfo,
    /// How far the body has got.
    pub times: TickTimes,
    /// The play that the mind had.
    pub(crate) play: Arc<PlayFiles>,
    /// What the body and the stage opened with.
    pub programme: Arc<Programme>,
    /// The scripts that had yet to take effect.
    pub in_flight: Vec<Script>,
    pub(crate) mind: Snapshot,
    /// There is none if an edit was about to have it open afresh.
    pub body: Option<Snapshot>,
    /// Likewise.
    pub stage: Option<Snapshot>,
}

/// What was settled when a story began.
#[derive(Clone)]
pub struct RunInfo {
    pub seed: u64,
    /// The story time at which it opened.
    pub start: Time,
    /// The picture that the camera frames.
    pub size: (u32, u32),
    pub mind: ModuleKind,
    pub body: ModuleKind,
    /// The language that it opened in, if one was asked for.
    pub locale: Option<Name>,
}

/// Which module plays a part in the ring.
#[derive(Clone, Copy, PartialEq)]
pub enum ModuleKind {
    /// Pathema's own.
    BuiltIn,
    /// A body with no geometry.
    StandIn,
    /// One in another process.
    Outside,
}

/// What tells that the lines after it are as they were written.
#[derive(Serialize, Deserialize)]
struct Seal {
    bytes: u64,
    /// Their fingerprint, in hexadecimal.
    checksum: String,
}

impl State {
    /// The story time that it goes on from.
    pub fn time(&self) -> Time {
        self.times.time
    }

    /// Whether another is of the same version of the same play.
    pub fn has_play_of(&self, other: &Self) -> bool {
        self.play.reads_like(&other.play)
    }

    /// Reads a file of any released version.
    pub fn read(path: &Path) -> Result<Self, Unreadable> {
        heading::open(path, |mut reader| Self::take(&mut reader))
    }

    /// Replaces a file with it, so that the file is always whole.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        super::replace(path, self.text()?.as_bytes())
    }

    /// All its lines.
    pub fn text(&self) -> io::Result<String> {
        let (host, mut sealed) = (Snapshot::of(self).map_err(io::Error::other)?, String::new());
        for snapshot in [Some(&host), Some(&self.mind), self.body.as_ref(), self.stage.as_ref()] {
            sealed += &snapshot.map_or(AFRESH.into(), Snapshot::short_text);
            sealed += "\n";
        }
        let seal = Seal { bytes: sealed.len() as u64, checksum: checksum(sealed.as_bytes()) };
        let heading = serde_json::to_string(&FORMAT.heading())?;
        Ok(format!("{heading}\n{}\n{sealed}", serde_json::to_string(&seal)?))
    }

    /// Reads those lines, and no more.
    pub(super) fn take(reader: &mut impl BufRead) -> Result<Self, Flaw> {
        FORMAT.expect(reader)?;
        let (mut line, mut sealed) = (Vec::new(), Vec::new());
        reader.take(LONGEST_SEAL).read_until(b'\n', &mut line).map_err(Flaw::Closed)?;
        let seal: Seal = serde_json::from_slice(&line)
            .map_err(|_| Flaw::Damaged("its checksum cannot be read".into()))?;
        reader.take(seal.bytes).read_to_end(&mut sealed).map_err(Flaw::Closed)?;
        if (sealed.len() as u64) < seal.bytes {
            let how = format!("it stops after {} of its {} bytes", sealed.len(), seal.bytes);
            return Err(Flaw::Damaged(how));
        } else if checksum(&sealed) != seal.checksum {
            return Err(Flaw::Damaged("it does not match its checksum".into()));
        }
        Self::parse(&String::from_utf8_lossy(&sealed)).map_err(|why| Flaw::Damaged(why.to_string()))
    }

    fn parse(sealed: &str) -> Result<Self, Fault> {
        let [host, mind, body, stage] = Vec::from_iter(sealed.lines())[..] else {
            return Err(Fault::new("it does not have a line for each module"));
        };
        let host: Self = Snapshot::from_text(host)?.state()?;
        let optional = |line| (line != AFRESH).then(|| Snapshot::from_text(line)).transpose();
        Ok(Self {
            mind: Snapshot::from_text(mind)?,
            body: optional(body)?,
            stage: optional(stage)?,
            ..host
        })
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", fingerprint(bytes.iter().copied()))
}
