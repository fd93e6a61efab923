//! Decodes a sound file a piece at a time, to two channels at a chosen rate.

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use kira::Frame;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

/// The frames that are resampled at once.
const CHUNK: usize = 4096;
/// The rates that a file may have, in frames a second.
const RATES: std::ops::RangeInclusive<u32> = 1000..=768_000;
/// Full scale is 1. One sample that is not a number would stay in the reverberation for ever.
const LOUDEST: f32 = 1e5;

/// An open sound file. Each item is its next frames, or why there are no more.
pub(super) struct Decoder {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    /// Its milliseconds, if its header gives them.
    stated: Option<u64>,
    /// There is none if the file has the rate that is wanted.
    conversion: Option<Conversion>,
}

/// From one rate to another, with no delay and no change of length.
struct Conversion {
    resampler: Fft<f32>,
    /// Left and right by turns, waiting for a whole chunk.
    input: Vec<f32>,
    /// The frames of output that are still to be dropped, as the filter's own delay.
    delay: usize,
    /// The frames of output that the input so far is worth, less those that have been given.
    owed: f64,
}

impl Decoder {
    /// Opens a file, or says why it cannot be played.
    pub fn open(path: &Path, rate: u32) -> Result<Self, String> {
        let source = File::open(path).and_then(source).map_err(|why| why.to_string())?;
        let stream = MediaSourceStream::new(source, Default::default());
        let probe = symphonia::default::get_probe();
        let format =
            probe.probe(&Default::default(), stream, Default::default(), Default::default());
        let format = format.map_err(damaged)?;
        let track = format.default_track(TrackType::Audio).ok_or("it holds no sound")?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err("it holds no sound".into());
        };
        let own = parameters.sample_rate.filter(|own| RATES.contains(own));
        let own = own.ok_or("its rate is not from 1 to 768 kHz")?;
        let codec =
            symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default());
        let conversion = (own != rate).then(|| Conversion::new(own, rate)).transpose()?;
        let stated = track.num_frames.map(|frames| frames.saturating_mul(1000) / u64::from(own));
        Ok(Self { stated, track: track.id, codec: codec.map_err(damaged)?, format, conversion })
    }

    /// The next packet, as left and right by turns. One that is spoilt is passed over, as players do.
    fn packet(&mut self) -> Result<Option<Vec<f32>>, String> {
        loop {
            let packet = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => continue,
                Ok(Some(packet)) => packet,
                Ok(None) => return Ok(None),
                Err(Error::IoError(why)) if why.kind() == io::ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                Err(why) => return Err(damaged(why)),
            };
            let audio = match self.codec.decode(&packet) {
                Err(Error::DecodeError(_)) => continue,
                decoded => decoded.map_err(damaged)?,
            };
            let (shares, mut samples) = (shares(audio.spec().channels()), Vec::<f32>::new());
            audio.copy_to_vec_interleaved(&mut samples);
            if !samples.iter().all(|sample| sample.abs() < LOUDEST) {
                return Err("it is damaged (some of its samples are out of range)".into());
            }
            let mixed = samples.chunks_exact(shares.len().max(1)).flat_map(|frame| {
                [0, 1]
                    .map(|side| frame.iter().zip(&shares).map(|(it, share)| it * share[side]).sum())
            });
            return Ok(Some(mixed.collect()));
        }
    }
}

/// The milliseconds of a file. It is decoded only if its header does not say.
pub(super) fn length(path: &Path) -> Result<u64, String> {
    let mut decoder = Decoder::open(path, super::RATE)?;
    let first = decoder.next().ok_or("it holds no sound")??.len();
    if let Some(stated) = decoder.stated {
        return Ok(stated);
    }
    let frames = decoder.try_fold(first, |sum, packet| packet.map(|it| sum + it.len()))?;
    Ok(frames as u64 * 1000 / u64::from(super::RATE))
}

impl Iterator for Decoder {
    type Item = Result<Vec<Frame>, String>;

    fn next(&mut self) -> Option<Self::Item> {
        let samples = match (self.packet(), &mut self.conversion) {
            (Err(why), _) => return Some(Err(why)),
            (Ok(samples), None) => samples?,
            (Ok(Some(samples)), Some(conversion)) => conversion.push(&samples),
            (Ok(None), Some(conversion)) => conversion.finish()?,
        };
        Some(Ok(samples.chunks_exact(2).map(|pair| Frame::new(pair[0], pair[1])).collect()))
    }
}

impl Conversion {
    fn new(from: u32, to: u32) -> Result<Self, String> {
        let resampler = Fft::new(from as usize, to as usize, CHUNK, 2, FixedSync::Input);
        let resampler = resampler.map_err(|why| why.to_string())?;
        Ok(Self { delay: resampler.output_delay(), resampler, input: Vec::new(), owed: 0.0 })
    }

    fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        self.owed += (samples.len() / 2) as f64 * self.resampler.resample_ratio();
        self.input.extend_from_slice(samples);
        let mut output = Vec::new();
        while self.input.len() >= 2 * CHUNK {
            output.extend(self.chunk().unwrap_or_default());
        }
        output
    }

    /// More of what is still within the filter, if any is.
    fn finish(&mut self) -> Option<Vec<f32>> {
        self.input.resize(2 * CHUNK, 0.0);
        if self.owed < 0.5 { None } else { self.chunk() }
    }

    /// Converts the first chunk of the input.
    fn chunk(&mut self) -> Option<Vec<f32>> {
        let (input, room) =
            (Vec::from_iter(self.input.drain(..2 * CHUNK)), self.resampler.output_frames_max());
        let mut output = vec![0.0; 2 * room];
        let from = InterleavedSlice::new(&input, 2, CHUNK).ok()?;
        let mut to = InterleavedSlice::new_mut(&mut output, 2, room).ok()?;
        let (_, written) = self.resampler.process_into_buffer(&from, &mut to, None).ok()?;
        let skipped = written.min(self.delay);
        let kept = (written - skipped).min(self.owed.round() as usize);
        (self.delay, self.owed) = (self.delay - skipped, self.owed - kept as f64);
        Some(output[2 * skipped..][..2 * kept].to_vec())
    }
}

fn damaged(why: impl Display) -> String {
    format!("it is damaged, or is not WAV, AIFF, Ogg Vorbis, FLAC, MP3 or M4A ({why})")
}

/// How much of each channel goes to the left and to the right. As in ITU-R BS.775, all but the front
/// pair are 3 dB down, and the low-frequency channel is left out.
fn shares(channels: &Channels) -> Vec<[f32; 2]> {
    const DOWN: f32 = std::f32::consts::FRAC_1_SQRT_2;
    let share = |(name, position): (&str, Position)| match () {
        _ if position == Position::FRONT_LEFT => [1.0, 0.0],
        _ if position == Position::FRONT_RIGHT => [0.0, 1.0],
        _ if name.starts_with("LFE") => [0.0; 2],
        _ if name.contains("LEFT") => [DOWN, 0.0],
        _ if name.contains("RIGHT") => [0.0, DOWN],
        _ => [DOWN; 2],
    };
    match (channels.count(), channels) {
        (1, _) => vec![[1.0; 2]],
        (2, _) => vec![[1.0, 0.0], [0.0, 1.0]],
        (_, Channels::Positioned(positions)) => positions.iter_names().map(share).collect(),
        (count, _) => vec![[(count as f32).sqrt().recip(); 2]; count],
    }
}

/// A file as Symphonia can read it. It takes no RF64, nor a WAV whose header has the wrong lengths, as
/// one that was written to a pipe has. So a WAV is given a plain header.
fn source(mut file: File) -> io::Result<Box<dyn MediaSource>> {
    let mut opening = Vec::new();
    file.by_ref().take(12).read_to_end(&mut opening)?;
    let is_wav = [b"RIFF", b"RF64", b"BW64"].iter().any(|mark| opening.starts_with(*mark));
    if !(is_wav && opening.ends_with(b"WAVE")) {
        return file.rewind().map(|()| Box::new(file) as _);
    }
    let (mut header, mut long_length) = (b"RIFF\xff\xff\xff\xffWAVE".to_vec(), None);
    loop {
        let (mut name, mut length) = ([0; 4], [0; 4]);
        file.read_exact(&mut name)
            .and_then(|()| file.read_exact(&mut length))
            .map_err(|why| io::Error::other(damaged(why)))?;
        let (start, stated) = (file.stream_position()?, u64::from(u32::from_le_bytes(length)));
        let mut body = Vec::new();
        match &name {
            b"data" => {
                let rest = file.metadata()?.len().saturating_sub(start);
                let stated = if stated == u64::from(u32::MAX) { long_length } else { Some(stated) };
                let bytes = stated.filter(|&stated| (1..=rest).contains(&stated)).unwrap_or(rest);
                header.extend(
                    name.into_iter().chain(u32::try_from(bytes).unwrap_or(u32::MAX).to_le_bytes()),
                );
                return Ok(Box::new(ReadOnlySource::new(
                    Cursor::new(header).chain(file.take(bytes)),
                )));
            }
            b"fmt " => {
                file.by_ref()
                    .take(stated.next_multiple_of(2).min(1 << 16))
                    .read_to_end(&mut body)?;
                header.extend(name.into_iter().chain(length).chain(body));
            }
            b"ds64" => {
                file.by_ref().take(16).read_to_end(&mut body)?;
                long_length = body.last_chunk().map(|&bytes| u64::from_le_bytes(bytes));
            }
            _ => {}
        }
        file.seek(SeekFrom::Start(start + stated.next_multiple_of(2)))?;
    }
}
