//! What the host does beside the mind in each tick: the trace, the recording and the lights.

use std::sync::atomic::Ordering;

use pathema_protocol::{Fault, Script};

use crate::output::{Output, json_line};
use crate::process::{STOP, remark};
use crate::ring::MindObserver;
use crate::store::Recorder;
use crate::tick::Trigger;
use crate::venue::Wiring;

/// The mind's thread's part: it writes the story down, and tells the lights of feelings.
pub(crate) struct MindHooks {
    pub trace: Option<Output>,
    pub recording: Option<(Recorder, Output)>,
    pub wiring: Wiring,
    /// Whether each line is to be written at once, for whoever follows the files.
    pub is_live: bool,
    /// Whether the ring has played a tick.
    pub has_begun: bool,
    /// Why a file could not be written. That ends the run cleanly, so that it can still be saved.
    pub fault: Option<Fault>,
}

impl MindHooks {
    /// Takes what the mind wrote before the first tick. Its story is written once the run has begun.
    pub fn begin_with(&mut self, script: &Script) -> Result<(), Fault> {
        self.show(script);
        let Some(trace) = &mut self.trace else { return Ok(()) };
        trace.open_with(|file| script.trace.iter().try_for_each(|line| json_line(file, line)))
    }

    /// Shows a script's errors and feelings.
    fn show(&mut self, script: &Script) {
        script.errors.iter().for_each(|error| remark(format!("{error}\n")));
        self.wiring.feel(&script.changes);
    }

    /// The same, and writes its story.
    fn tell(&mut self, script: &Script) -> Result<(), Fault> {
        self.show(script);
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let Some(trace) = self.trace.as_mut().filter(|_| is_first || !script.trace.is_empty())
        else {
            return Ok(());
        };
        script.trace.iter().try_for_each(|line| trace.json(line))?;
        if self.is_live { trace.flush() } else { Ok(()) }
    }

    /// Few ticks add a line to a recording, so each is written at once, in case of a crash.
    fn record(&mut self, trigger: Trigger<'_>, script: &Script) -> Result<(), Fault> {
        let Some((recorder, output)) = &mut self.recording else { return Ok(()) };
        output.write(|file| recorder.note(trigger, script, file))?;
        output.flush()
    }

    /// Writes out what is left. The recording is marked as whole only if the run was.
    pub fn finish(mut self, is_whole: bool) -> Result<(), Fault> {
        let recorded = self.recording.map_or(Ok(()), |(recorder, mut output)| {
            output.write(|file| recorder.finish(is_whole, file))?;
            output.flush()
        });
        let traced = self.trace.iter_mut().try_for_each(Output::flush);
        self.fault.map_or(recorded.and(traced), Err)
    }
}

impl MindObserver for MindHooks {
    fn note(&mut self, trigger: Trigger<'_>, script: &Script) {
        if let Err(fault) = self.record(trigger, script).and(self.tell(script)) {
            self.fault.get_or_insert(fault);
            STOP.store(true, Ordering::Relaxed);
        }
    }
}
