//! Turns a run into the lines of a recording.

use std::io;
use std::io::Write;

use pathema_protocol::{Line, Script, Time};
use serde_json::json;

use super::checksum::Seal;
use super::{Entry, FORMAT, Laggard, Opening, TickEntry};
use crate::play::PlayWithFiles;
use crate::store::{Digest, ModuleKind, RunInfo, State};
use crate::tick::{Tick, Trigger};

/// The most plain ticks between entries, and so the most that a crash loses.
const LONGEST_SILENCE: u32 = 250;

/// What must be remembered between one entry and the next.
#[derive(Default)]
pub(crate) struct Recorder {
    /// Whether the mind is outside the host, so that a replay will need its scripts.
    keeps_scripts: bool,
    /// The time of the last tick, and the time between that and the one before.
    last: Option<Time>,
    gap: Option<Time>,
    /// How many ticks have passed since the last entry.
    unwritten: u32,
    digest: Digest,
    seal: Seal,
}

impl Recorder {
    /// Writes the first lines. A run that carries on from a state gives that, and the story that it
    /// has told since.
    pub fn open(
        &mut self,
        info: &RunInfo,
        play: &PlayWithFiles,
        resumed: Option<(&State, Vec<Line>)>,
        file: &mut dyn Write,
    ) -> io::Result<()> {
        self.keeps_scripts = info.mind == ModuleKind::Outside;
        let heading = serde_json::to_string(&FORMAT.heading())?;
        self.seal.add(heading.as_bytes());
        writeln!(file, "{heading}")?;
        let Some((state, trace)) = resumed else {
            let opening = Opening::Fresh { info: info.clone(), play: play.files.clone() };
            return self.seal.write(&opening, file);
        };
        self.seal.write(&Opening::Resumed { trace }, file)?;
        file.write_all(state.text()?.as_bytes())
    }

    /// Notes what led the mind to write a script.
    pub fn note(
        &mut self,
        trigger: Trigger<'_>,
        script: &Script,
        file: &mut dyn Write,
    ) -> io::Result<()> {
        match trigger {
            Trigger::Ticks(ticks) => {
                self.digest.add(script);
                ticks.iter().try_for_each(|tick| self.note_tick(tick, script, file))
            }
            Trigger::Edit(edit) => {
                self.catch_up(file)?;
                self.digest.add(script);
                self.seal.write(
                    &Entry::Edit { play: edit.play.files.clone(), restages: edit.restages },
                    file,
                )
            }
        }
    }

    /// `is_whole` unless the run has failed.
    pub fn finish(mut self, is_whole: bool, file: &mut dyn Write) -> io::Result<()> {
        self.catch_up(file)?;
        if is_whole { self.seal.write(&json!({ "end": null }), file) } else { Ok(()) }
    }

    fn note_tick(&mut self, tick: &Tick, script: &Script, file: &mut dyn Write) -> io::Result<()> {
        let earlier = self.last.replace(tick.time);
        let gap = earlier.map(|earlier| tick.time - earlier);
        let behind = match (tick.stage_is_behind, tick.mind_is_behind) {
            (true, _) => Some(Laggard::Stage),
            (_, true) => Some(Laggard::Mind),
            _ => None,
        };
        let is_kept = self.keeps_scripts && behind.is_none() && !is_blank(script);
        let entry = TickEntry {
            time: tick.time,
            gap: gap.filter(|_| gap != self.gap),
            scripts: Some(tick.scripts).filter(|&scripts| scripts != 1),
            inputs: tick.inputs.clone(),
            behind,
            frame: tick.frame.clone(),
            script: is_kept.then(|| script.clone()),
            digest: behind.is_none().then_some(self.digest),
        };
        self.gap = gap;
        if earlier.is_some() && entry.is_plain() && self.unwritten < LONGEST_SILENCE {
            self.unwritten += 1;
            return Ok(());
        }
        self.unwritten = 0;
        self.seal.write(&Entry::Tick(entry.into()), file)
    }

    /// Gives the last tick an entry, if it has none, so that what follows has its place in time.
    fn catch_up(&mut self, file: &mut dyn Write) -> io::Result<()> {
        let Some(time) = self.last.filter(|_| self.unwritten > 0) else { return Ok(()) };
        self.unwritten = 0;
        let entry = TickEntry { time, digest: Some(self.digest), ..TickEntry::default() };
        self.seal.write(&Entry::Tick(entry.into()), file)
    }
}

impl TickEntry {
    fn is_plain(&self) -> bool {
        self.gap.is_none()
            && self.scripts.is_none()
            && self.inputs.is_empty()
            && self.behind.is_none()
            && self.frame.is_none()
            && self.script.is_none()
    }
}

/// Whether a script says nothing that its report did not.
fn is_blank(script: &Script) -> bool {
    *script == Script { time: script.time, viewpoint: script.viewpoint, ..Script::default() }
}
