//! The system's default sound card.
//!
//! kira's own backend is not used: it gives up for good if a lost card is not back at once, and
//! panics if one comes back but will not start.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, ErrorKind, FromSample, SampleFormat, SizedSample};

use super::desk::{Desk, Output, Room};
use super::speakers::Card;

/// The pause after an error, without which cpal would try again flat out.
const RESPITE: Duration = Duration::from_millis(2);

/// Held while a card is open. One mixer's may still be closing when the next is wanted.
static TURN: Mutex<()> = Mutex::new(());

/// What the card's own thread has to tell.
#[derive(Default)]
struct Signs {
    /// Whether it has asked for sound lately.
    has_played: AtomicBool,
    /// Why it has gone for good, if it has.
    loss: OnceLock<String>,
}

/// A card that is playing.
pub(super) struct Playing {
    /// Its name and its rate, in words.
    description: String,
    /// How it is.
    signs: Arc<Signs>,
    /// It plays until this is dropped.
    _stream: cpal::Stream,
    /// And the next may be opened after that.
    _turn: MutexGuard<'static, ()>,
}

/// The default card and a desk that plays through it, or the reason why there is none.
pub(super) fn open(room: &Room, is_hushed: bool) -> Result<(Playing, Desk), String> {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    // With no card, ALSA prints a screenful about its configuration. This keeps what it says on
    // this thread in a buffer instead, and if that fails the only harm is the screenful.
    #[cfg(target_os = "linux")]
    let _chatter = alsa::Output::local_error_handler();
    let refusal = |why: cpal::Error| format!("no sound card could be opened ({why})");
    let device = cpal::default_host().default_output_device().ok_or("there is no sound card")?;
    let offer = device.default_output_config().map_err(refusal)?;
    let (config, signs) = (offer.config(), Arc::<Signs>::default());
    let (desk, output) = Desk::open(room, config.sample_rate, is_hushed)?;
    let start = match offer.sample_format() {
        SampleFormat::I16 => start::<i16>,
        SampleFormat::I32 => start::<i32>,
        _ => start::<f32>,
    };
    let name = device.description().map_or("the default card".into(), |it| it.name().to_owned());
    let description = format!("{name}, at {} Hz", config.sample_rate);
    let _stream = start(&device, config, output, signs.clone()).map_err(refusal)?;
    Ok((Playing { description, signs, _stream, _turn }, desk))
}

/// Has a card play a desk's output, in the kind of sample that it likes best.
fn start<Sample: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    mut output: Output,
    signs: Arc<Signs>,
) -> Result<cpal::Stream, cpal::Error> {
    let (channels, errors, mut mixed) = (config.channels, signs.clone(), Vec::new());
    let play = move |samples: &mut [Sample], _: &cpal::OutputCallbackInfo| {
        mixed.resize(samples.len(), 0.0);
        output.mix(&mut mixed, channels);
        samples.iter_mut().zip(&mixed).for_each(|(to, &from)| *to = Sample::from_sample(from));
        signs.has_played.store(true, Ordering::Relaxed);
    };
    let complain = move |why: cpal::Error| match why.kind() {
        ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated => {
            _ = errors.loss.set(why.to_string());
        }
        // PulseAudio gives such errors in passing. If they last, the card is found to have stalled.
        _ => std::thread::sleep(RESPITE),
    };
    let stream = device.build_output_stream(config, play, complain, None)?;
    stream.play()?;
    Ok(stream)
}

impl Card for Playing {
    fn describe(&self) -> String {
        self.description.clone()
    }

    fn has_played(&mut self) -> Result<bool, String> {
        let has_played = self.signs.has_played.swap(false, Ordering::Relaxed);
        self.signs.loss.get().cloned().map_or(Ok(has_played), Err)
    }
}
