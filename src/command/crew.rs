//! What the host does beside the stage in each tick: inputs, poses and sound.

use std::path::{Path, PathBuf};

use crossbeam_channel::{Receiver, Sender};
use pathema_protocol::{Fault, Input, Programme, Time, seconds};
use pathema_stage::{Mixer, Sighting, Stage, View};

use super::output::{Output, remark};
use crate::ring::Agenda;
use crate::ring::live::Stagehand;

/// Milliseconds between the rows of `--poses`.
const POSE_EVERY: Time = 100;

/// The stage's crew.
pub(super) struct Crew {
    agenda: Agenda,
    /// Presses from the screen.
    touches: Receiver<Input>,
    /// With the time of its next rows.
    poses: Option<(Output, Time)>,
    mixer: Option<Mixer>,
    /// Where the latest view is left for the screen, and the way to take back one that is stale.
    views: Option<(Sender<View>, Receiver<View>)>,
    tick: Time,
    /// The end of the last tick that has been played.
    played: Time,
    is_live: bool,
}

/// All that a crew is made from. Unlike one, it can be sent to the stage's thread.
pub(super) struct Call {
    pub agenda: Agenda,
    pub touches: Receiver<Input>,
    pub poses: Option<Output>,
    pub wav: Option<PathBuf>,
    pub speakers: bool,
    pub views: Option<(Sender<View>, Receiver<View>)>,
    pub is_live: bool,
}

impl Call {
    pub fn hire(mut self, programme: &Programme) -> Result<Crew, Fault> {
        self.poses
            .iter_mut()
            .try_for_each(|poses| poses.line("time,who,x,y,z,heading,in_frame"))?;
        let speakers = self.speakers
            && (!programme.sounds.is_empty()
                || programme.cast.iter().any(|entrance| !entrance.role.sounds.is_empty()));
        let wav: Option<&Path> = self.wav.as_deref();
        let mixer = (speakers || wav.is_some())
            .then(|| Mixer::open(programme, speakers, wav))
            .transpose()?;
        if let Some(why) = mixer.as_ref().and_then(Mixer::silent_because).filter(|_| speakers) {
            remark(format!("note: playing without sound: {why}"));
        }
        let Self { agenda, touches, poses, views, is_live, .. } = self;
        let poses = poses.map(|poses| (poses, programme.start));
        Ok(Crew {
            agenda,
            touches,
            poses,
            mixer,
            views,
            tick: programme.tick,
            played: programme.start,
            is_live,
        })
    }
}

impl Stagehand for Crew {
    fn before(&mut self, stage: &mut Stage, time: Time) {
        self.agenda.due(time).chain(self.touches.try_iter()).for_each(|input| stage.input(input));
    }

    fn after(&mut self, stage: &Stage) -> Result<(), Fault> {
        self.played = stage.view().time() + self.tick;
        if let Some((output, next)) = &mut self.poses {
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
        }
        if let Some((latest, stale)) = &self.views {
            if latest.is_full() {
                let _ = stale.try_recv();
            }
            let _ = latest.try_send(stage.view().clone());
        }
        self.mixer.as_mut().map_or(Ok(()), |mixer| mixer.hear(stage.heard()))
    }

    fn finish(mut self) -> Result<(), Fault> {
        self.poses.iter_mut().try_for_each(|(output, _)| output.flush())?;
        self.mixer.map_or(Ok(()), |mixer| mixer.finish(self.played))
    }
}
