//! kira's tracks, with a listener and the voices around it.

use std::convert::Infallible;
use std::time::Duration;

use glam::{EulerRot, Quat, Vec3};
use kira::backend::{Backend, Renderer};
use kira::effect::reverb::ReverbBuilder;
use kira::listener::ListenerHandle;
use kira::sound::PlaybackState;
use kira::track::{MainTrackBuilder, SpatialTrackBuilder, SpatialTrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Mix, Tween};
use pathema_protocol::Time;

use super::limiter::Limiter;
use super::samples::Clip;
use crate::view::Lens;

/// How many noises can sound at once.
const VOICES: usize = 32;

/// The metres within which a noise is at its loudest, and beyond which it is not heard.
const EARSHOT: (f32, f32) = (3.0, 100.0);

/// Milliseconds that the listener takes to reach a new place. A jump would be heard as a click.
const GLIDE: Time = 20;

/// Milliseconds that the ambience takes to come up.
const FADE_IN: Time = 400;

/// What is heard wherever the listener is.
#[derive(Clone)]
pub(super) struct Room {
    /// The sound that loops throughout.
    pub ambience: Option<Clip>,
    /// Whether the mixing may wait for a disk, as a recording's may and a sound card's may not.
    pub may_wait: bool,
    /// Whether sounds linger, as they do between the surface and the seabed.
    pub under_water: bool,
}

/// What the voices mix, for whoever asks for it: a sound card or a file.
pub(super) struct Output(Renderer);

impl Output {
    /// Mixes the next samples, of each channel by turns.
    pub fn mix(&mut self, samples: &mut [f32], channels: u16) {
        self.0.on_start_processing();
        self.0.process(samples, channels);
    }
}

/// A backend that only takes the output from kira as the voices open. Its setting is the sample rate.
struct Handover(Option<Output>);

impl Backend for Handover {
    type Settings = u32;
    type Error = Infallible;

    fn setup(rate: u32, _internal_buffer_size: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(Output(renderer));
        Ok(())
    }
}

/// Mixes noises as a listener would hear them, for one output.
pub(super) struct Voices {
    /// Owns the tracks.
    manager: AudioManager<Handover>,
    /// The ears, which go with the camera.
    listener: ListenerHandle,
    /// The noises that may still be sounding, each with what says so. Dropping a track's handle frees it.
    voices: Vec<(SpatialTrackHandle, Box<dyn Fn() -> bool + Send>)>,
    /// Its frames a second.
    rate: u32,
    /// See [`Room::may_wait`].
    may_wait: bool,
}

impl Voices {
    /// Starts the ambience, at some samples a second, or says why it cannot.
    pub fn open(room: &Room, rate: u32, is_hushed: bool) -> Result<(Self, Output), String> {
        let mut main_track_builder = MainTrackBuilder::new().volume(volume(is_hushed));
        if room.under_water {
            let reverb = ReverbBuilder::new().feedback(0.8_f64).damping(0.6_f64).mix(Mix(0.08));
            main_track_builder.add_effect(reverb);
        }
        main_track_builder.add_built_effect(Box::new(Limiter::new()));
        let settings = AudioManagerSettings::<Handover> {
            main_track_builder,
            backend_settings: rate,
            ..Default::default()
        };
        let Ok(mut manager) = AudioManager::new(settings);
        let output = manager.backend_mut().0.take().ok_or("the mixer did not start")?;
        let listener = manager
            .add_listener(Vec3::ZERO.to_array(), Quat::IDENTITY.to_array())
            .map_err(|why| why.to_string())?;
        match room.ambience.clone() {
            Some(Clip::Samples(samples)) => {
                manager
                    .play(samples.fade_in_tween(over(FADE_IN)))
                    .map_err(|why| why.to_string())?;
            }
            Some(Clip::Stream(stream)) => {
                let playing = stream.start(rate, FADE_IN as f32 / 1000.0, room.may_wait);
                manager.play(playing).map_err(|why| why.to_string())?;
            }
            None => {}
        }
        Ok((Self { manager, listener, voices: Vec::new(), rate, may_wait: room.may_wait }, output))
    }

    /// Puts the listener where the camera is, facing the same way.
    pub fn listen_from(&mut self, lens: Lens) {
        if lens.eye.is_finite() {
            self.listener.set_position(lens.eye.to_array(), over(GLIDE));
        }
        if let Some(ahead) = (lens.target - lens.eye).try_normalize() {
            // Unturned, kira's listener faces -z with its right ear to +x.
            let yaw = (-ahead.x).atan2(-ahead.z);
            let pitch = ahead.y.clamp(-1.0, 1.0).asin();
            let orientation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
            self.listener.set_orientation(orientation.to_array(), over(GLIDE));
        }
    }

    /// Starts a noise at a place. If no voice is free it is dropped, and in such a din not missed.
    pub fn play(&mut self, clip: &Clip, at: Vec3) {
        self.voices.retain(|(_, is_sounding)| is_sounding());
        if self.voices.len() >= VOICES || !at.is_finite() {
            return;
        }
        let builder = SpatialTrackBuilder::new()
            .sound_capacity(1)
            .sub_track_capacity(1)
            .distances(EARSHOT)
            .spatialization_strength(0.85_f32);
        let added = self.manager.add_spatial_sub_track(self.listener.id(), at.to_array(), builder);
        let Ok(mut track) = added else { return };
        let is_sounding: Box<dyn Fn() -> bool + Send> = match clip.clone() {
            Clip::Samples(samples) => {
                let Ok(sound) = track.play(samples) else { return };
                Box::new(move || sound.state() != PlaybackState::Stopped)
            }
            Clip::Stream(stream) => {
                let Ok(life) = track.play(stream.start(self.rate, 0.0, self.may_wait)) else {
                    return;
                };
                Box::new(move || life.strong_count() > 0)
            }
        };
        self.voices.push((track, is_sounding));
    }

    /// Fades everything out, or in again, over some milliseconds.
    pub fn hush(&mut self, is_hushed: bool, lasts: Time) {
        self.manager.main_track().set_volume(volume(is_hushed), over(lasts));
    }
}

/// The volume of the whole mix.
fn volume(is_hushed: bool) -> Decibels {
    if is_hushed { Decibels::SILENCE } else { Decibels::IDENTITY }
}

/// A steady change that takes some milliseconds.
fn over(lasts: Time) -> Tween {
    Tween { duration: Duration::from_millis(lasts), ..Tween::default() }
}
