//! Looks into the minds at a steady rate, however many pages are open, and writes their history.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pathema_mind::hosting::MindModule;
use pathema_protocol::{Fault, Name};

use super::history::{History, Moment};
use crate::process::locked;
use crate::ring::RingHandle;

/// The most characters in a cast of which all are witnessed.
const SMALL_CAST: usize = 32;
/// How many of those who were last picked are witnessed in a crowd.
const PICKED: usize = 8;
/// The time between looks at a character that is on a page.
const ROUND: Duration = Duration::from_millis(200);
/// The others are looked at, and the cast is counted, once in this many rounds.
const SELDOM: u32 = 5;
/// A character is on a page if it was asked for within this time.
const SHOWN: Duration = Duration::from_secs(2);
/// The sampler rests this many times as long as its work took, so a large mind is looked at less often.
const REST: u32 = 9;

/// Takes the samples, and holds their history.
pub(super) struct Sampler {
    handle: RingHandle,
    /// What has been seen of those who are witnessed.
    pub history: Mutex<History>,
    /// The characters that are present: those with names of their own, and then the numbered.
    cast: Mutex<Arc<Vec<Name>>>,
    /// It is held while the mind is told whom to witness, so that an older list cannot come later.
    picked: Mutex<Picked>,
}

/// Those who have been asked for, and when, the latest first.
type Picked = VecDeque<(Name, Instant)>;

/// Has a mind keep the reasons of a small cast. It is called before the first step, so none is missed.
pub(crate) fn attend(mind: &mut MindModule) {
    let cast = mind.insight().characters();
    mind.insight().witness(small(&cast).to_vec());
}

/// All of a small cast, or none of a crowd.
fn small(cast: &[Name]) -> &[Name] {
    if cast.len() <= SMALL_CAST { cast } else { &[] }
}

impl Sampler {
    pub fn new(handle: RingHandle) -> Self {
        Self { handle, history: Mutex::default(), cast: Mutex::default(), picked: Mutex::default() }
    }

    pub fn cast(&self) -> Arc<Vec<Name>> {
        locked(&self.cast).clone()
    }

    /// Works until the run is over, which is the fault that it gives.
    pub fn work(&self) -> Result<(), Fault> {
        (0..SELDOM).cycle().try_for_each(|round| {
            let mut spent = if round == 0 { self.count_cast()? } else { Duration::ZERO };
            let witnessed = self.witness(&locked(&self.picked))?;
            // The seldom looks are spread over the rounds.
            for (turn, who) in (0..SELDOM).cycle().zip(witnessed) {
                if turn == round || self.is_shown(&who) {
                    // One who has left the story cannot be looked at, and keeps the history it has.
                    spent += self.look(&who).unwrap_or_default();
                }
            }
            std::thread::sleep(ROUND.max(spent * REST));
            Ok(())
        })
    }

    /// A page is showing a character. Fails if there is none of that name, nor any history of one.
    pub fn pick(&self, who: &Name, looks_now: bool) -> Result<(), Fault> {
        let mut picked = locked(&self.picked);
        let is_known = locked(&self.history).of(who).is_some();
        if !is_known {
            self.look(who)?;
        } else if looks_now {
            let _ = self.look(who);
        }
        picked.retain(|(name, _)| name != who);
        picked.push_front((who.clone(), Instant::now()));
        picked.truncate(PICKED);
        if is_known { Ok(()) } else { self.witness(&picked).map(drop) }
    }

    fn is_shown(&self, who: &Name) -> bool {
        locked(&self.picked).iter().any(|(name, asked)| name == who && asked.elapsed() < SHOWN)
    }

    /// Learns who is present. Gives how long that held the mind's thread.
    fn count_cast(&self) -> Result<Duration, Fault> {
        let (mut cast, took) = self.timed(|mind| mind.insight().characters())?;
        cast.sort_by_key(|name| name.ends_with(|last: char| last.is_ascii_digit()));
        *locked(&self.cast) = cast.into();
        Ok(took)
    }

    /// Tells the mind whose reasons to keep, and gives their names.
    fn witness(&self, picked: &Picked) -> Result<Vec<Name>, Fault> {
        let mut names = small(&self.cast()).to_vec();
        names.extend(picked.iter().map(|(name, _)| name.clone()));
        names.sort_unstable();
        names.dedup();
        locked(&self.history).keep(&names);
        let chosen = names.clone();
        self.handle.ask(|mind| mind.insight().witness(chosen)).map(|()| names)
    }

    /// Adds a character's mind to the history. Gives how long that held the mind's thread.
    fn look(&self, who: &Name) -> Result<Duration, Fault> {
        let name = who.clone();
        let ((inspection, deeds), took) = self.timed(move |mind| {
            let mut insight = mind.insight();
            (insight.inspect(&name), insight.deeds(&name))
        })?;
        let moment = Moment::of(&inspection?);
        locked(&self.history).add(who.clone(), moment, deeds);
        Ok(took)
    }

    /// Asks the mind something, and gives how long it took to answer as well.
    fn timed<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut MindModule) -> T + Send + 'static,
    ) -> Result<(T, Duration), Fault> {
        self.handle.ask(|mind| {
            let began = Instant::now();
            (question(mind), began.elapsed())
        })
    }
}
