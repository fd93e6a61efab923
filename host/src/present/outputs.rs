//! Opens a run's screen, devices and files, and finishes them.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use crossbeam_channel::{Sender, bounded};
use pathema_mind::hosting::Schedule;
use pathema_protocol::{Fault, Input, Programme, Time};
use pathema_stage::View;
use tempfile::TempDir;

use super::display::Display;
use super::stage_hooks::{POSE_EVERY, TOUCHES, ambience, mixer};
use super::{MindHooks, StageHooks};
use crate::output::{Output, is_standard, scratch};
use crate::process::STOP;
use crate::settings::{Presentation, Showing};
use crate::venue::{Venue, Wiring};
use crate::vitals::Vitals;

/// The main thread's part: the screen, and the files that are finished at the end.
pub(crate) struct Outputs {
    display: Option<Display>,
    shown: Presentation,
    programme: Programme,
    wiring: Wiring,
    vitals: Arc<Vitals>,
    poses: Option<Output>,
    touched: crossbeam_channel::Receiver<Input>,
    /// The way to the stage, for inputs.
    pub touches: Sender<Input>,
    /// Where the sound is being recorded.
    wav: Option<PathBuf>,
    /// A WAV's header is written last, so one for a pipe or a video is made in here first.
    _folder: Option<TempDir>,
}

impl Outputs {
    /// Opens the screen, the devices and the files, for a run that is about to play. Gives the mind's
    /// observer too.
    pub fn open(
        shown: &Presentation,
        programme: Programme,
        venue: &Venue,
        vitals: &Arc<Vitals>,
    ) -> Result<(Self, MindHooks), Fault> {
        let ((touches, touched), vitals) = (bounded(TOUCHES), vitals.clone());
        let wiring = Wiring::connect(venue, &programme, touches.clone(), vitals.clone())?;
        let open =
            || Display::open(shown, &programme, touches.clone(), wiring.clone(), vitals.clone());
        let display = (shown.showing != Showing::None).then(open).transpose()?;
        let trace = shown.trace.as_deref().map(Output::create).transpose()?;
        let poses = shown.poses.as_deref().map(Output::create).transpose()?;
        let needs_folder = shown.wav.as_deref().map_or(shown.video.is_some(), is_standard);
        let _folder = needs_folder.then(scratch).transpose()?;
        let wav = _folder.as_ref().map(|it| it.path().join("sound.wav")).or(shown.wav.clone());
        let (is_live, shown) = (!shown.fast, shown.clone());
        let mind_hooks = MindHooks {
            trace,
            recording: None,
            wiring: wiring.clone(),
            is_live,
            has_begun: false,
            fault: None,
        };
        let outputs = Self {
            display,
            shown,
            programme,
            wiring,
            vitals,
            poses,
            touched,
            touches,
            wav,
            _folder,
        };
        Ok((outputs, mind_hooks))
    }

    /// The picture's width and height, if there is a screen.
    pub fn size(&self) -> Option<(u32, u32)> {
        self.display.as_ref().map(Display::size)
    }

    /// Opens the sound, and gives the stage's observer. Poses are counted from when the story `opened`.
    pub fn hooks(&mut self, opened: Time) -> Result<StageHooks, Fault> {
        let Self { shown, programme, vitals, .. } = self;
        let speakers =
            shown.speakers.clone().filter(|_| shown.showing == Showing::Window && !shown.fast);
        let first_row = opened + (programme.start - opened).next_multiple_of(POSE_EVERY);
        let mut poses = self.poses.take();
        poses.iter_mut().try_for_each(|it| {
            it.open_with(|file| writeln!(file, "time,who,x,y,z,heading,in_frame"))
        })?;
        Ok(StageHooks {
            schedule: Schedule::default(),
            touches: self.touched.clone(),
            overnight: Vec::new(),
            wiring: self.wiring.clone(),
            vitals: vitals.clone(),
            stages: None,
            poses: poses.map(|poses| (poses, first_row)),
            mixer: mixer(programme, speakers.clone(), self.wav.as_deref(), vitals)?,
            speakers,
            is_recording: self.wav.is_some(),
            ambience: ambience(programme),
            views: None,
            tick: programme.tick,
            played: programme.start,
            is_live: !shown.fast,
            clock: None,
            fault: None,
        })
    }

    /// Plays on another thread, while this one draws.
    pub fn draw_beside<T: Send, E: From<Fault> + Send>(
        &mut self,
        mut hooks: StageHooks,
        play: impl FnOnce(StageHooks) -> Result<T, E> + Send,
    ) -> Result<T, E> {
        let watch = self.watcher(&mut hooks);
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(crate::process::STACK_BYTES);
            let thread = thread.spawn_scoped(scope, || play(hooks));
            let thread =
                thread.map_err(|why| Fault::new(format!("cannot start a thread: {why}")))?;
            let watched = watch();
            STOP.fetch_or(watched.is_err(), Ordering::Relaxed);
            let played = thread.join().map_err(|_| Fault::new("the stage has crashed"))??;
            Ok(watched.map(|()| played)?)
        })
    }

    /// In a fast run, draws a view if anyone would see it.
    pub fn draw_if_due(&mut self, view: &View) -> Result<(), Fault> {
        self.display.as_mut().map_or(Ok(()), |display| display.draw_if_due(view))
    }

    /// For a run on other threads: gives what draws the views that the hooks send, until they are dropped.
    pub fn watcher(
        &mut self,
        hooks: &mut StageHooks,
    ) -> impl FnOnce() -> Result<(), Fault> + use<'_> {
        let (sender, views) = bounded(1);
        hooks.views = Some((sender, views.clone()));
        move || match &mut self.display {
            Some(display) => display.watch(&views),
            None => {
                // A view that is left waiting spares the stage the copying of more.
                views.iter().for_each(|_| std::thread::sleep(Duration::from_millis(5)));
                Ok(())
            }
        }
    }

    /// Saves the last picture, and finishes the video and the sound.
    pub fn finish(self, last: &View) -> Result<(), Fault> {
        if let Some(display) = self.display {
            display.finish(last, self.wav.as_deref())?;
        }
        let is_piped = self.shown.wav.as_deref().is_some_and(is_standard);
        self.wav.filter(|_| is_piped).map_or(Ok(()), |wav| Output::standard().copy(&wav))
    }
}
