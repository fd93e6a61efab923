//! Keeps voices playing through a sound card, on a thread of its own, since a card may block.

use std::convert::Infallible;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use pathema_protocol::{Fault, Time};

use super::voices::Voices;

/// Milliseconds between looks at the card and at the host.
const LOOK: Time = 100;

/// The milliseconds before the first new attempt, and the most between any two.
const BACK_OFF: (Time, Time) = (500, 8000);

/// Milliseconds for which a card may ask for no sound before it is taken to be lost.
const STALL: Time = 3000;

/// Milliseconds in which the sound is hushed, or comes back.
const FADE: Time = 2000;

/// An open sound card, which plays what the voices mix.
pub(super) trait Card {
    /// Its name and its rate, in words.
    fn describe(&self) -> String;

    /// Whether it has asked for sound since the last time, or else why it never will again.
    fn has_played(&mut self) -> Result<bool, String>;
}

/// A card and the voices that play through it, or the reason why there is none.
pub(super) type Opened = Result<(Box<dyn Card>, Voices), String>;

/// The voices, while there is a card.
type SharedVoices = Arc<Mutex<Option<Voices>>>;

/// Whatever card there is. Dropping this closes it, without waiting.
pub(super) struct Speakers {
    /// Its voices.
    shared: SharedVoices,
    /// The thread stops when this is dropped.
    _stop: Sender<Infallible>,
}

impl Speakers {
    /// Starts looking for a card. `open` is told whether the voices are to begin silent.
    pub fn start(
        open: impl Fn(bool) -> Opened + Send + 'static,
        is_hushed: impl Fn() -> bool + Send + 'static,
        tell: impl Fn(Result<String, String>) + Send + 'static,
    ) -> Result<Self, Fault> {
        let (shared, (_stop, stop)) = (SharedVoices::default(), mpsc::channel());
        let (is_hushed, on_news) = (Box::new(is_hushed), Box::new(tell));
        let mut worker =
            CardThread { shared: shared.clone(), stop, is_hushed, on_news, told: None };
        let run = move || worker.run(open);
        let thread = std::thread::Builder::new().name("sound".into()).spawn(run);
        thread.map_err(|why| Fault::new(format!("cannot start a thread: {why}")))?;
        Ok(Self { shared, _stop })
    }

    /// Uses the voices, if there is a card just now.
    pub fn with_voices(&self, work: impl FnOnce(&mut Voices)) {
        if let Some(voices) = locked(&self.shared).as_mut() {
            work(voices);
        }
    }
}

/// The speakers' thread.
struct CardThread {
    /// Where it leaves the voices.
    shared: SharedVoices,
    /// Ends when the speakers are dropped.
    stop: Receiver<Infallible>,
    /// Whether all is to be silent.
    is_hushed: Box<dyn Fn() -> bool + Send>,
    /// Takes the card's description when it starts to play, and the reason when there is none.
    on_news: Box<dyn Fn(Result<String, String>) + Send>,
    /// What it last told.
    told: Option<Result<String, String>>,
}

impl CardThread {
    /// Plays through one card after another, until the speakers are dropped.
    fn run(&mut self, open: impl Fn(bool) -> Opened) -> Option<Infallible> {
        let mut backoff = pathema_protocol::Backoff::new(BACK_OFF.0, BACK_OFF.1);
        loop {
            let is_hushed = (self.is_hushed)();
            match open(is_hushed) {
                Err(why) => self.tell(Err(format!("playing without sound: {why}"))),
                Ok((mut card, voices)) => {
                    *locked(&self.shared) = Some(voices);
                    let (lasted, why) = self.watch(&mut *card, is_hushed)?;
                    *locked(&self.shared) = None;
                    self.tell(Err(format!("playing without sound: the card was lost ({why})")));
                    // One that opens only to fail is tried as seldom as one that does not open.
                    if lasted > BACK_OFF.1 {
                        backoff.reset();
                    }
                }
            }
            self.rest(backoff.wait().as_millis() as Time)?;
        }
    }

    /// Looks after a card until it is lost. Gives the milliseconds that it lasted, and the reason.
    fn watch(&mut self, card: &mut dyn Card, mut was_hushed: bool) -> Option<(Time, String)> {
        let (mut age, mut played) = (0, 0);
        loop {
            self.rest(LOOK)?;
            age += LOOK;
            match card.has_played() {
                Ok(true) => {
                    played = age;
                    self.tell(Ok(card.describe()));
                }
                Ok(false) if age - played < STALL => {}
                Ok(false) => return Some((played, "it has stopped taking sound".into())),
                Err(why) => return Some((played, why)),
            }
            let is_hushed = (self.is_hushed)();
            if std::mem::replace(&mut was_hushed, is_hushed) != is_hushed {
                locked(&self.shared).iter_mut().for_each(|voices| voices.hush(is_hushed, FADE));
            }
        }
    }

    /// Tells the host how things are, if that is news.
    fn tell(&mut self, news: Result<String, String>) {
        if self.told.as_ref() != Some(&news) {
            self.told = Some(news.clone());
            (self.on_news)(news);
        }
    }

    /// Waits some milliseconds. None if the speakers are dropped.
    fn rest(&self, lasts: Time) -> Option<()> {
        let woken = self.stop.recv_timeout(Duration::from_millis(lasts));
        matches!(woken, Err(RecvTimeoutError::Timeout)).then_some(())
    }
}

/// The voices are as good after a panic elsewhere as they were before.
fn locked(shared: &SharedVoices) -> MutexGuard<'_, Option<Voices>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;

    use pathema_protocol::{Programme, Sound, Timbre};

    use super::super::RATE;
    use super::super::samples::Samples;
    use super::super::voices::{Output, Room};
    use super::*;

    /// A card that plays half a second at each look, and tells whether the end of it was audible.
    struct Fake {
        output: Output,
        is_plugged: Arc<AtomicBool>,
        heard: Sender<bool>,
    }

    impl Card for Fake {
        fn describe(&self) -> String {
            "a fake".into()
        }

        fn has_played(&mut self) -> Result<bool, String> {
            if !self.is_plugged.load(Relaxed) {
                return Err("unplugged".into());
            }
            let mut samples = vec![0.0; RATE as usize / 2];
            self.output.mix(&mut samples, 1);
            _ = self.heard.send(samples.iter().rev().take(1000).any(|&sample| sample != 0.0));
            Ok(true)
        }
    }

    /// Speakers with the sea in them, and the ends of their wires.
    struct Bench {
        speakers: Speakers,
        is_plugged: Arc<AtomicBool>,
        is_hushed: Arc<AtomicBool>,
        news: Receiver<Result<String, String>>,
        heard: Receiver<bool>,
    }

    fn bench(is_plugged: bool, is_hushed: bool) -> Bench {
        let [is_plugged, is_hushed] =
            [is_plugged, is_hushed].map(|it| Arc::new(AtomicBool::new(it)));
        let (plug, hush) = (is_plugged.clone(), is_hushed.clone());
        let ((tell, news), (hear, heard)) = (mpsc::channel(), mpsc::channel());
        let sea = Sound { timbre: Timbre::Sea, volume: 1.0 };
        let ambience = Samples::of(&Programme::default()).unwrap().looped(&sea).ok();
        let room = Room { ambience, under_water: true, may_wait: false };
        let open = move |is_hushed: bool| -> Opened {
            plug.load(Relaxed).then_some(()).ok_or("no card")?;
            let (voices, output) = Voices::open(&room, RATE, is_hushed)?;
            let card = Fake { output, is_plugged: plug.clone(), heard: hear.clone() };
            Ok((Box::new(card) as Box<dyn Card>, voices))
        };
        let on_news = move |news: Result<String, String>| _ = tell.send(news);
        let speakers = Speakers::start(open, move || hush.load(Relaxed), on_news).unwrap();
        Bench { speakers, is_plugged, is_hushed, news, heard }
    }

    #[test]
    fn a_card_is_found_late_and_found_again_and_the_ambience_comes_back() {
        let Bench { speakers, is_plugged, news, heard, .. } = bench(false, false);
        assert_eq!(news.recv().unwrap(), Err("playing without sound: no card".into()));
        for _ in 0..2 {
            is_plugged.store(true, Relaxed);
            assert_eq!(news.iter().find_map(Result::ok).unwrap(), "a fake");
            assert!(heard.recv().unwrap());
            is_plugged.store(false, Relaxed);
            assert!(news.recv().unwrap().unwrap_err().ends_with("lost (unplugged)"));
            heard.try_iter().for_each(drop);
        }
        drop(speakers);
        assert!(heard.recv().is_err(), "the thread ends");
    }

    #[test]
    fn a_hush_silences_the_ambience_from_the_start_and_at_any_time_after() {
        let Bench { speakers: _speakers, is_hushed, heard, .. } = bench(true, true);
        assert!(heard.iter().take(2).all(|is_audible| !is_audible));
        for is_wanted in [true, false] {
            is_hushed.store(!is_wanted, Relaxed);
            assert!(heard.iter().take(200).any(|is_audible| is_audible == is_wanted));
        }
    }
}
