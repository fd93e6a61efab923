//! All that shows a performance or writes it down, whether it is new or a replay.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use crossbeam_channel::{Sender, bounded};
use pathema_protocol::{Fault, Input, Programme, Script};
use pathema_stage::View;
use tempfile::TempDir;

use super::agenda::Agenda;
use super::arguments::{Run, Showing};
use super::audience::Audience;
use super::crew::{Call, TOUCHES};
use super::output::{Output, is_standard, json_line, remark, scratch};
use super::{Failure, STOP};
use crate::ring::remote::Gallery;
use crate::ring::{Cause, Chronicler, Ring};
use crate::store::Recorder;
use crate::venue::{Venue, Wiring};
use crate::vitals::Vitals;

/// The main thread's part: the screen, and the files that are finished at the end.
pub(super) struct Theatre {
    pub audience: Option<Audience>,
    /// The way to the stage, for inputs.
    pub touches: Sender<Input>,
    /// Where the sound is being recorded.
    wav: Option<PathBuf>,
    /// Whether that is to go to standard output.
    is_piped: bool,
    /// A WAV's header is written last, so one for a pipe or a video is made in here first.
    _folder: Option<TempDir>,
}

/// The mind's thread's part: it writes the story down, and tells the lights of feelings.
pub(super) struct Chronicle {
    trace: Option<Output>,
    pub recording: Option<(Recorder, Output)>,
    pub wiring: Wiring,
    /// Whether each line is to be written at once, for whoever follows the files.
    is_live: bool,
    /// Whether the ring has played a tick.
    pub has_begun: bool,
    /// Why a file could not be written. That ends the run cleanly, so that it can still be saved.
    fault: Option<Fault>,
}

/// Refuses pictures from a run that draws none.
pub(super) fn check_pictures(options: &Run) -> Result<(), Failure> {
    if options.wants_pictures() && options.showing() == Showing::None {
        return Err(Failure::usage("`--stage none` draws no pictures: use `--stage offscreen`"));
    }
    Ok(())
}

impl Theatre {
    /// Opens the screen, the devices and the files, for a ring that is about to play. Gives the
    /// other threads' parts too.
    pub fn open(
        options: &Run,
        ring: &Ring,
        agenda: Agenda,
        gallery: Option<Gallery>,
        venue: &Venue,
        vitals: &Arc<Vitals>,
    ) -> Result<(Self, Call, Chronicle), Fault> {
        let (programme, is_live) = (from_now(ring), !options.story.fast);
        let (touches, touched) = bounded(TOUCHES);
        let wiring = Wiring::connect(venue, &programme, touches.clone(), vitals.clone())?;
        let audience = (options.showing() != Showing::None)
            .then(|| {
                Audience::open(options, &programme, touches.clone(), wiring.clone(), vitals.clone())
            })
            .transpose()?;
        let trace = options.story.trace.as_deref().map(Output::create).transpose()?;
        let poses = options.takes.poses.as_deref().map(Output::create).transpose()?;
        let is_piped = options.takes.wav.as_deref().is_some_and(is_standard);
        let needs_folder =
            is_piped || (options.takes.wav.is_none() && options.takes.video.is_some());
        let folder = needs_folder.then(scratch).transpose()?;
        let wav =
            folder.as_ref().map(|it| it.path().join("sound.wav")).or(options.takes.wav.clone());
        let call = Call {
            agenda,
            touches: touched,
            gallery,
            poses: poses.map(|poses| (poses, ring.bill().start)),
            wav: wav.clone(),
            speakers: options
                .viewing
                .speakers()
                .filter(|_| options.showing() == Showing::Window && is_live),
            clock: None,
            views: None,
            wiring: wiring.clone(),
            vitals: vitals.clone(),
            is_live,
        };
        let chronicle =
            Chronicle { trace, recording: None, wiring, is_live, has_begun: false, fault: None };
        Ok((Self { audience, touches, wav, is_piped, _folder: folder }, call, chronicle))
    }

    /// In a fast run, draws a view if anyone would see it.
    pub fn glance(&mut self, view: &View) -> Result<(), Fault> {
        self.audience.as_mut().map_or(Ok(()), |audience| audience.glance(view))
    }

    /// For a run on other threads: gives what draws the views that a crew sends, until it has gone.
    pub fn watcher(&mut self, call: &mut Call) -> impl FnOnce() -> Result<(), Fault> + use<'_> {
        let (sender, views) = bounded(1);
        call.views = Some((sender, views.clone()));
        move || match &mut self.audience {
            Some(audience) => audience.watch(&views).map(drop),
            None => {
                // A view that is left waiting spares the stage the copying of more.
                views.iter().for_each(|_| std::thread::sleep(Duration::from_millis(5)));
                Ok(())
            }
        }
    }

    /// Saves the last picture, and finishes the video and the sound.
    pub fn finish(self, last: &View) -> Result<(), Fault> {
        if let Some(audience) = self.audience {
            audience.finish(Some(last), self.wav.as_deref())?;
        }
        self.wav.filter(|_| self.is_piped).map_or(Ok(()), |wav| Output::standard().copy(&wav))
    }
}

/// A ring's programme, for a screen or a crew that joins it now.
pub(super) fn from_now(ring: &Ring) -> Programme {
    Programme { start: ring.time(), ..Programme::clone(ring.programme()) }
}

impl Chronicle {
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
    fn record(&mut self, cause: Cause<'_>, script: &Script) -> Result<(), Fault> {
        let Some((recorder, output)) = &mut self.recording else { return Ok(()) };
        output.write(|file| recorder.note(cause, script, file))?;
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

impl Chronicler for Chronicle {
    fn note(&mut self, cause: Cause<'_>, script: &Script) {
        if let Err(fault) = self.record(cause, script).and(self.tell(script)) {
            self.fault.get_or_insert(fault);
            STOP.store(true, Ordering::Relaxed);
        }
    }
}
