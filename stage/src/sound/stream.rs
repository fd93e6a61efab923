//! Plays a long sound file as it is read.
//!
//! kira's own streams are not used: they go silent whenever their thread is behind, which a recording
//! that is made faster than it plays must not.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::mpsc::TryRecvError;
use std::sync::{Arc, Weak, mpsc};

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};

use super::decode::Decoder;

/// How many packets are read ahead of a sound card, which is a second or more.
const AHEAD: usize = 128;

/// One playing of a file.
#[derive(Clone)]
pub(super) struct Stream {
    pub path: PathBuf,
    /// A multiple of its amplitude.
    pub gain: f32,
    /// Whether it repeats for ever.
    pub loops: bool,
}

/// A stream that has started.
pub(super) struct Playing {
    /// Gives the next frames, which are none at all if they are not ready, until the end.
    source: Box<dyn Iterator<Item = Vec<Frame>> + Send>,
    frames: std::vec::IntoIter<Frame>,
    gain: f32,
    /// How far it has come up, from 0 to 1, and how much that grows with each frame.
    fade: (f32, f32),
    /// Dropped when it has ended.
    life: Option<Arc<()>>,
}

impl Stream {
    /// Starts it at some frames a second, coming up over some seconds. Unless it `may_wait` for the
    /// disk, it is read on a thread of its own.
    pub fn start(self, rate: u32, fade_in: f32, may_wait: bool) -> Playing {
        let gain = self.gain;
        let source: Box<dyn Iterator<Item = _> + Send> = if may_wait {
            Box::new(self.read(rate))
        } else {
            let (sender, receiver) = mpsc::sync_channel(AHEAD);
            let read = move || self.read(rate).try_for_each(|frames| sender.send(frames));
            // If it cannot start, the channel closes, and the stream has ended.
            let _ = std::thread::Builder::new().name("sound file".into()).spawn(read);
            Box::new(std::iter::from_fn(move || match receiver.try_recv() {
                Err(TryRecvError::Empty) => Some(Vec::new()),
                received => received.ok(),
            }))
        };
        let fade = (0.0, (fade_in * rate as f32).recip().min(1.0));
        Playing { source, frames: Default::default(), gain, fade, life: Some(Arc::new(())) }
    }

    /// Its frames, and never none at once. A file that can no longer be read ends it.
    fn read(self, rate: u32) -> impl Iterator<Item = Vec<Frame>> + Send {
        let passes = 0..if self.loops { usize::MAX } else { 1 };
        let passes = passes.map_while(move |_| {
            let packets = Decoder::open(&self.path, rate).ok()?.map_while(Result::ok);
            let mut packets = packets.filter(|frames| !frames.is_empty()).peekable();
            packets.peek().is_some().then_some(packets)
        });
        passes.flatten()
    }
}

impl SoundData for Playing {
    type Error = Infallible;
    /// It has a strong count while the stream plays.
    type Handle = Weak<()>;

    fn into_sound(self) -> Result<(Box<dyn Sound>, Weak<()>), Infallible> {
        let handle = self.life.as_ref().map(Arc::downgrade).unwrap_or_default();
        Ok((Box::new(self), handle))
    }
}

impl Sound for Playing {
    fn process(&mut self, out: &mut [Frame], _: f64, _: &Info) {
        out.fill(Frame::ZERO);
        for slot in out {
            if self.frames.len() == 0 {
                let frames = self.source.next();
                self.life.take_if(|_| frames.is_none());
                self.frames = frames.unwrap_or_default().into_iter();
            }
            let Some(frame) = self.frames.next() else { return };
            self.fade.0 = (self.fade.0 + self.fade.1).min(1.0);
            *slot = frame * (self.gain * self.fade.0 * self.fade.0);
        }
    }

    fn finished(&self) -> bool {
        self.life.is_none()
    }
}
