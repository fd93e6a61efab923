//! The sound card.
//!
//! kira's own backend is not used: it gives up for good if a lost card is not back at once, and
//! panics if one comes back but will not start.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use kira::backend::cpal::cpal;
use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{ErrorKind, FromSample, SampleFormat, SizedSample};

use super::speakers::{Card, Opened};
use super::voices::{Output, Room, Voices};

/// The pause after an error, without which cpal would try again flat out.
const RESPITE: Duration = Duration::from_millis(2);

/// Held while a card is open. One mixer's may still be closing when the next is wanted.
static TURN: Mutex<()> = Mutex::new(());

/// What the card's own thread has to tell.
#[derive(Default)]
struct Health {
    /// Whether it has asked for sound lately.
    has_played: AtomicBool,
    /// Why it has gone for good, if it has.
    loss: OnceLock<String>,
}

/// A card that is playing.
struct Playing {
    /// Its name and its rate, in words.
    description: String,
    /// How it is.
    health: Arc<Health>,
    /// It plays until this is dropped.
    _stream: cpal::Stream,
    /// And the next may be opened after that.
    _turn: MutexGuard<'static, ()>,
}

/// A card and the voices that play through it, or the reason why there is none. `name` is a part of the
/// card's. Without one it is the default or, if that will not open, any that does: the default may be a
/// sound server, such as PipeWire, that runs only for a user who has logged in.
pub(super) fn open(name: Option<&str>, room: &Room, is_hushed: bool) -> Opened {
    // With no card, ALSA prints a screenful about its configuration. This keeps what it says on
    // this thread in a buffer instead, and if that fails the only harm is the screenful.
    #[cfg(target_os = "linux")]
    let _chatter = alsa::Output::local_error_handler();
    let host = cpal::default_host();
    let mut refusal = "there is no sound card".to_owned();
    if let Some(device) = host.default_output_device().filter(|_| name.is_none()) {
        match play_through(&device, room, is_hushed) {
            Err(why) => refusal = why,
            opened => return opened,
        }
    }
    let devices = host.output_devices().into_iter().flatten().map(|it| (label(&it), it));
    let mut devices = Vec::from_iter(devices.filter(|(label, _)| !label.starts_with("null")));
    let labels = Vec::from_iter(devices.iter().map(|(label, _)| format!("`{label}`")));
    // ALSA lists each card in many ways, among its plug-ins. These convert to what the card takes.
    devices.sort_by_key(|(label, _)| {
        !["sysdefault:", "plughw:"].iter().any(|it| label.starts_with(it))
    });
    if let Some(name) = name {
        devices.retain(|(label, _)| label.to_lowercase().contains(&name.to_lowercase()));
        let others = if labels.is_empty() { "none".into() } else { labels.join(", ") };
        refusal = format!("no sound card is called `{name}`; the cards are: {others}");
    } else if cfg!(target_os = "linux") {
        devices.retain(|(label, _)| label.contains("CARD="));
    }
    for (_, device) in devices {
        match play_through(&device, room, is_hushed) {
            Err(why) => refusal = why,
            opened => return opened,
        }
    }
    Err(refusal)
}

/// What the system calls a card, and then what people do.
fn label(device: &cpal::Device) -> String {
    let (id, about) = (device.id().map(|it| it.id().to_owned()), device.description());
    format!("{} ({})", id.unwrap_or_default(), about.as_ref().map_or("", |it| it.name()))
}

fn play_through(device: &cpal::Device, room: &Room, is_hushed: bool) -> Opened {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let refusal = |why: cpal::Error| format!("no sound card could be opened ({why})");
    let offer = device.default_output_config().map_err(refusal)?;
    let (config, health) = (offer.config(), Arc::<Health>::default());
    let (voices, output) = Voices::open(room, config.sample_rate, is_hushed)?;
    let start = match offer.sample_format() {
        SampleFormat::I16 => start::<i16>,
        SampleFormat::I32 => start::<i32>,
        _ => start::<f32>,
    };
    let name = device.description().map_or("the default card".into(), |it| it.name().to_owned());
    let description = format!("{name}, at {} Hz", config.sample_rate);
    let _stream = start(device, config, output, health.clone()).map_err(refusal)?;
    let card: Box<dyn Card> = Box::new(Playing { description, health, _stream, _turn });
    Ok((card, voices))
}

/// Has a card play the voices' output, in the kind of sample that it likes best.
fn start<Sample: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    mut output: Output,
    health: Arc<Health>,
) -> Result<cpal::Stream, cpal::Error> {
    let (channels, errors, mut mixed) = (config.channels, health.clone(), Vec::new());
    let play = move |samples: &mut [Sample], _: &cpal::OutputCallbackInfo| {
        mixed.resize(samples.len(), 0.0);
        output.mix(&mut mixed, channels);
        samples.iter_mut().zip(&mixed).for_each(|(to, &from)| *to = Sample::from_sample(from));
        health.has_played.store(true, Ordering::Relaxed);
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
        let has_played = self.health.has_played.swap(false, Ordering::Relaxed);
        self.health.loss.get().cloned().map_or(Ok(has_played), Err)
    }
}
