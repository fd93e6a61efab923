//! Has a ring do again what a recording says that one did.

use std::path::Path;

use pathema_body::{Body, StandIn};
use pathema_mind::hosting::MindModule;
use pathema_protocol::{Fault, Frame, Report, Script, Time, clock, excerpt};

use crate::failure::Failure;
use crate::play::PlayWithFiles;
use crate::process::{has_colour, is_stopped, remark};
use crate::ring::{Absent, AnyBody, AnyMind, MindObserver, Ring, StageObserver};
use crate::store::{Digest, ModuleKind, Recorded, Recording};
use crate::tick::{Edit, Trigger};

/// A recording, and a ring that is as far on as it has been read.
pub(crate) struct Replayer {
    pub ring: Ring,
    /// The story that a resumed run told before its first tick.
    pub prologue: Script,
    /// Whether the story has come out otherwise than it did.
    pub has_strayed: bool,
    /// Whether all of the recording has been played.
    pub is_at_end: bool,
    recording: Recording,
    digest: Digest,
}

/// Passes each script on, having added it to a digest.
struct Digester<'a, C>(&'a mut Digest, &'a mut C);

impl<C: MindObserver> MindObserver for Digester<'_, C> {
    fn note(&mut self, trigger: Trigger<'_>, script: &Script) {
        self.0.add(script);
        self.1.note(trigger, script);
    }
}

impl Replayer {
    /// With `trace`, the mind's scripts carry the story.
    pub fn open(path: &Path, trace: bool, threads: usize) -> Result<Self, Failure> {
        let mut recording = Recording::open(path)?;
        let (play, info) = (
            PlayWithFiles::from_files(recording.play.clone(), has_colour())?,
            recording.info.clone(),
        );
        let mut built_in = MindModule::new(&play, info.seed, info.start, trace);
        built_in.set_threads(threads)?;
        let programme = built_in.programme();
        let mind: AnyMind = match info.mind {
            ModuleKind::Outside => Box::new(Absent(|time, report: Report| Script {
                time,
                viewpoint: report.viewpoint,
                ..Script::default()
            })),
            _ => Box::new(built_in),
        };
        let body: AnyBody = match info.body {
            ModuleKind::BuiltIn => Box::new(Body::default()),
            ModuleKind::StandIn => Box::new(StandIn::default()),
            ModuleKind::Outside => {
                Box::new(Absent(|time, _: Script| Frame { time, ..Frame::default() }))
            }
        };
        let ring = match recording.state.take() {
            Some(mut state) => {
                std::sync::Arc::make_mut(&mut state.programme).trace = trace;
                Ring::resume(state, &play, None, mind, body, &mut ())?.0
            }
            None => Ring::open(info, &play, programme, mind, body)?,
        };
        let prologue =
            Script { trace: std::mem::take(&mut recording.prologue), ..Script::default() };
        let digest = Digest::default();
        Ok(Self { ring, prologue, has_strayed: false, is_at_end: false, recording, digest })
    }

    /// Plays the ticks before a time, and calls `after` after each.
    pub fn play(
        &mut self,
        end: Time,
        stage_observer: &mut impl StageObserver,
        observer: &mut impl MindObserver,
        mut after: impl FnMut(&Ring) -> Result<(), Fault>,
    ) -> Result<(), Failure> {
        while !is_stopped() && !self.is_at_end {
            let mut digester = Digester(&mut self.digest, &mut *observer);
            match self.recording.next_recorded()? {
                Recorded::Tick(tick, _) if tick.time >= end => break,
                Recorded::Tick(tick, _) if !self.ring.can_repeat(&tick) => {
                    return Err(self
                        .recording
                        .blame("it does not follow from what is before it")
                        .into());
                }
                Recorded::Tick(tick, digest) => {
                    self.ring.repeat(*tick, stage_observer, &mut digester)?;
                    self.compare(digest);
                    after(&self.ring)?;
                }
                Recorded::Edit { play, restages } => {
                    let play = PlayWithFiles::from_files(play, has_colour())?;
                    self.ring.edit(&Edit { play, restages, restart: None }, &mut digester)?;
                }
                Recorded::End => self.is_at_end = true,
                Recorded::CutShort => {
                    let time = clock(self.ring.time());
                    remark(format!(
                        "note: the recording stops at {time}, before its run had ended"
                    ));
                    self.is_at_end = true;
                }
            }
        }
        Ok(())
    }

    /// Says so, once, if the story is not the one that was recorded.
    fn compare(&mut self, recorded: Option<Digest>) {
        if recorded.is_some_and(|recorded| recorded != self.digest) && !self.has_strayed {
            self.has_strayed = true;
            remark(format!(
                "warning: by {} the story differs from the one that was recorded, by Pathema {}\n\
                 help: the recording has been changed, or this release or this machine moves the \
                 actors a little otherwise",
                clock(self.ring.time()),
                excerpt(&self.recording.written_by)
            ));
        }
    }
}
