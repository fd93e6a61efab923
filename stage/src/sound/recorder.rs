//! Writes the mix to a WAV file, in story time.

use std::fmt::Display;
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use hound::{SampleFormat, WavSpec, WavWriter};
use pathema_protocol::{Fault, Time};

use super::RATE;
use super::voices::{Output, Room, Voices};

/// Left and right.
const CHANNELS: u16 = 2;

/// The samples, of both channels together, in one millisecond.
const SAMPLES_A_MILLISECOND: usize = RATE as usize / 1000 * CHANNELS as usize;

/// The most milliseconds that fit: a WAV file counts its bytes, header included, in 32 bits.
const LONGEST: Time = (u32::MAX as Time - 100) / (2 * SAMPLES_A_MILLISECOND as Time);

/// The most milliseconds that are mixed at once, so that a long step takes no more memory.
const BLOCK: Time = 20;

/// The milliseconds at the end in which the sound fades, rather than stopping with a click.
const FADE_OUT: Time = 15;

/// A recording in progress. If it is dropped unfinished, what it has written can still be played.
pub(super) struct Recorder {
    /// Mixes what is recorded.
    pub voices: Voices,
    /// Gives the mix as the story's time passes.
    output: Output,
    /// The open file.
    writer: WavWriter<BufWriter<File>>,
    /// Its name, for faults.
    path: PathBuf,
    /// The story time at which the file begins.
    start: Time,
    /// How many milliseconds it holds.
    length: Time,
}

impl Recorder {
    /// Begins a 16-bit stereo file at the story time `start`.
    pub fn create(path: &Path, room: &Room, start: Time) -> Result<Self, Fault> {
        let spec = WavSpec {
            channels: CHANNELS,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let room = Room { may_wait: true, ..room.clone() };
        let (voices, output) = Voices::open(&room, RATE, false).map_err(|why| fault(path, why))?;
        let writer = WavWriter::create(path, spec).map_err(|why| fault(path, why))?;
        Ok(Self { voices, output, writer, path: path.to_owned(), start, length: 0 })
    }

    /// Mixes and writes whatever story time before `time` the file does not yet hold.
    pub fn record_until(&mut self, time: Time) -> Result<(), Fault> {
        let wanted = time.saturating_sub(self.start);
        if wanted > LONGEST {
            let why = "a WAV file holds at most 4 GB, which is 6 hours and 12 minutes; \
                       record a shorter run";
            return Err(fault(&self.path, why));
        }
        let mut block = [0.0; BLOCK as usize * SAMPLES_A_MILLISECOND];
        while self.length < wanted {
            let step = BLOCK.min(wanted - self.length);
            let samples = &mut block[..step as usize * SAMPLES_A_MILLISECOND];
            self.output.mix(samples, CHANNELS);
            let mut writer = self.writer.get_i16_writer(samples.len() as u32);
            for sample in samples.iter() {
                writer.write_sample((sample * f32::from(i16::MAX)).round() as i16);
            }
            writer.flush().map_err(|why| fault(&self.path, why))?;
            self.length += step;
        }
        Ok(())
    }

    /// Records up to the story time `end`, and closes the file.
    pub fn finish(mut self, end: Time) -> Result<(), Fault> {
        self.record_until(end.saturating_sub(FADE_OUT))?;
        self.voices.hush(true, FADE_OUT);
        self.record_until(end)?;
        let Self { writer, path, .. } = self;
        writer.finalize().map_err(|why| fault(&path, why))
    }
}

/// Why the recording cannot go on.
fn fault(path: &Path, why: impl Display) -> Fault {
    Fault::new(format!("cannot record the sound to {}: {why}", path.display()))
}
