//! What the host does beside the stage in each tick: inputs, poses, sound, lights and
//! outside stages.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use crossbeam_channel::{Receiver, Sender};
use pathema_mind::hosting::Schedule;
use pathema_protocol::{Fault, Frame, Input, Programme, Sound, Time, seconds};
use pathema_stage::{Mixer, Sighting, Stage, View};

use crate::output::Output;
use crate::process::{STOP, remark};
use crate::ring::{Clock, StageObserver, Stages};
use crate::settings::Speakers;
use crate::venue::Wiring;
use crate::vitals::{Health, Vitals};

/// Milliseconds between the rows of `--poses`.
pub(crate) const POSE_EVERY: Time = 100;
/// How many inputs can wait for the stage's next tick: all that two devices may send at once.
pub(crate) const TOUCHES: usize = 4096;

/// The stage's thread's part: it gathers the inputs, and passes on what the stage shows.
pub(crate) struct StageHooks {
    pub schedule: Schedule,
    /// Inputs from the screen, the venue's devices and the control room.
    pub touches: Receiver<Input>,
    /// Those that came while the venue was closed and the story stood still, less the presses.
    pub overnight: Vec<Input>,
    pub wiring: Wiring,
    pub vitals: Arc<Vitals>,
    /// The stages that are outside the host.
    pub stages: Option<Stages>,
    /// With the time of its next rows.
    pub poses: Option<(Output, Time)>,
    pub mixer: Option<Mixer>,
    pub speakers: Option<Speakers>,
    /// Whether the sound is going to a file.
    pub is_recording: bool,
    /// The ambience that the mixer opened with, and whether that was under water.
    pub ambience: (Option<Sound>, bool),
    /// Where the latest view is left for the screen, and the way to take back one that is stale.
    pub views: Option<(Sender<View>, Receiver<View>)>,
    pub tick: Time,
    /// The end of the last tick that has been played.
    pub played: Time,
    pub is_live: bool,
    pub clock: Option<Arc<Clock>>,
    /// The first thing that went wrong. It has stopped the run, which can still be saved.
    pub fault: Option<Fault>,
}

/// Opens the sound, unless nothing would come of it.
pub(crate) fn mixer(
    programme: &Programme,
    speakers: Option<Speakers>,
    wav: Option<&Path>,
    vitals: &Arc<Vitals>,
) -> Result<Option<Mixer>, Fault> {
    let has_sounds = programme.voices
        || !programme.sounds.is_empty()
        || programme.cast.iter().any(|entrance| !entrance.role.sounds.is_empty());
    let speakers = speakers.filter(|_| has_sounds);
    if speakers.is_none() && wav.is_none() {
        return Ok(None);
    }
    let mut mixer = Mixer::new(programme, wav)?;
    if let Some(Speakers { card }) = speakers {
        let (asked, told) = (vitals.clone(), vitals.clone());
        mixer.connect(
            card,
            move || asked.is_dark(),
            move |card| told.report("sound", card.map_or_else(Health::Away, Health::Well)),
        )?;
    }
    Ok(Some(mixer))
}

fn is_press(input: &Input) -> bool {
    matches!(input, Input::Press { .. })
}

/// All of a programme that a mixer takes only as it opens. It meets other sounds as they are made.
pub(crate) fn ambience(programme: &Programme) -> (Option<Sound>, bool) {
    (programme.sounds.get("ambience").cloned(), programme.water.is_some())
}

impl StageHooks {
    /// What came of something, if it went well. If not, the run is to stop.
    fn check<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        let fault = |fault| {
            self.fault.get_or_insert(fault);
            STOP.store(true, Ordering::Relaxed);
        };
        result.map_err(fault).ok()
    }

    fn write_poses(&mut self, stage: &Stage) -> Result<(), Fault> {
        let Some((output, next)) = &mut self.poses else { return Ok(()) };
        while *next < self.played {
            for Sighting { pose, in_frame } in stage.sightings() {
                // A name is an identifier, so it never needs quoting. Adding 0 turns -0 into 0.
                let [x, y, z, heading] = pose
                    .position
                    .extend(pose.heading)
                    .to_array()
                    .map(|number| (f64::from(number) * 1000.0).round() / 1000.0 + 0.0);
                output.line(format_args!(
                    "{},{},{x:.3},{y:.3},{z:.3},{heading:.3},{}",
                    seconds(*next),
                    pose.who,
                    u8::from(in_frame)
                ))?;
            }
            *next += POSE_EVERY;
            if self.is_live {
                output.flush()?;
            }
        }
        Ok(())
    }

    /// Leaves a view for the screen. At speed most would never be drawn, so they are not copied.
    fn offer(&self, view: &View) {
        let Some((latest, stale)) = &self.views else { return };
        if latest.is_full() && view.pace() == 1 {
            let _ = stale.try_recv();
        }
        if !latest.is_full() {
            let mut view = view.clone();
            view.reached = self.clock.as_ref().and_then(|clock| clock.reached());
            let _ = latest.try_send(view);
        }
    }
}

impl StageObserver for StageHooks {
    fn before(&mut self, frame: &Frame) -> Vec<Input> {
        let outside = self.stages.as_mut().map_or(Ok(Vec::new()), |it| it.follow(frame));
        let outside = self.check(outside);
        let mut inputs = std::mem::take(&mut self.overnight);
        inputs.extend(self.schedule.due(frame.time));
        inputs.extend(self.touches.try_iter().take(TOUCHES));
        inputs.extend(outside.into_iter().flatten());
        if self.vitals.is_dark() {
            inputs.retain(|input| !is_press(input));
        }
        for input in &inputs {
            if let Input::Press { sensor } = input {
                self.vitals.count_press(sensor);
                self.wiring.echo(sensor);
            }
        }
        self.wiring.cue(frame);
        inputs
    }

    /// What is pressed at night must not be answered in the morning.
    fn idle(&mut self) {
        if self.vitals.is_dark() {
            let inputs = self.touches.try_iter().take(TOUCHES);
            self.overnight.extend(inputs.filter(|input| !is_press(input)));
            self.overnight.truncate(TOUCHES);
        }
    }

    fn after(&mut self, stage: &Stage) {
        let view = stage.view();
        self.played = view.time() + self.tick;
        self.vitals.is_sped_up.store(view.pace() > 1, Ordering::Relaxed);
        self.offer(view);
        let posed = self.write_poses(stage);
        let shown = self.stages.iter_mut().try_for_each(|stages| stages.show(view));
        let heard = self.mixer.as_mut().map_or(Ok(()), |mixer| mixer.hear(stage.heard()));
        self.check(posed.and(shown).and(heard));
    }

    fn restage(&mut self, programme: &Programme) {
        let has_changed =
            std::mem::replace(&mut self.ambience, ambience(programme)) != self.ambience;
        if self.is_recording && has_changed {
            remark("note: the ambience cannot change while the sound is being recorded");
        } else if has_changed || self.mixer.is_none() {
            self.mixer = None;
            self.mixer =
                self.check(mixer(programme, self.speakers.clone(), None, &self.vitals)).flatten();
        }
        self.wiring.restage(programme);
        self.tick = programme.tick;
        let told = self.stages.iter_mut().try_for_each(|stages| stages.restage(programme));
        self.check(told);
    }

    fn finish(self, stage: &Stage) -> Result<(), Fault> {
        let shown = self.stages.map_or(Ok(()), |stages| stages.finish(stage.view()));
        let posed = self.poses.map_or(Ok(()), |(output, _)| output.finish());
        let heard = self.mixer.map_or(Ok(()), |mixer| mixer.finish(self.played));
        self.fault.map_or(shown.and(posed).and(heard), Err)
    }
}
