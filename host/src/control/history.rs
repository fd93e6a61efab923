//! The recent past of the characters that are witnessed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use pathema_grammar::play::Emotion;
use pathema_mind::hosting::{Explained, Inspection};
use pathema_protocol::{Name, Time};

/// The most bytes of moments that are kept, for all characters together.
const BYTES: usize = 32 << 20;
/// The most moments that are kept of one character: ten minutes of one that is being looked at.
const MOMENTS: usize = 3000;
/// The most deeds that are kept of one character.
const DEEDS: usize = 300;
/// The most points in a character's pulse.
const POINTS: usize = 300;

/// A character's mind at one time.
pub(super) struct Moment {
    /// When it was seen.
    time: Time,
    /// The sums of its pleasant emotions, and of the others.
    feeling: [f64; 2],
    /// Its inspection, as JSON, whose size is known.
    text: Arc<str>,
}

/// What is kept of one character, oldest first.
#[derive(Default)]
pub(super) struct Record {
    /// Its mind, each time that it was looked at.
    moments: VecDeque<Moment>,
    /// What it has done, and why.
    pub deeds: VecDeque<Explained>,
    /// The size of its moments.
    bytes: usize,
}

/// What is kept of all.
#[derive(Default)]
pub(super) struct History(BTreeMap<Name, Record>);

impl Moment {
    pub fn of(inspection: &Inspection) -> Self {
        let mut feeling = [0.0; 2];
        for felt in &inspection.emotions {
            let emotion = Emotion::ALL.iter().find(|emotion| emotion.name() == felt.emotion);
            let is_pleasant = emotion.is_some_and(|emotion| emotion.is_positive());
            feeling[usize::from(!is_pleasant)] += felt.intensity;
        }
        let text = serde_json::to_string(inspection).unwrap_or_default().into();
        Self { time: inspection.time, feeling, text }
    }
}

impl History {
    pub fn of(&self, who: &str) -> Option<&Record> {
        self.0.get(who)
    }

    /// Adds a moment, and those of a character's latest deeds that are new.
    pub fn add(&mut self, who: Name, moment: Moment, deeds: Vec<Explained>) {
        let record = self.0.entry(who).or_default();
        record.add_moment(moment);
        record.add_deeds(deeds);
        while self.0.values().map(|record| record.bytes).sum::<usize>() > BYTES
            && let Some(oldest) = self.0.values_mut().min_by_key(|record| record.earliest())
        {
            oldest.forget();
        }
    }

    /// Forgets all but some characters.
    pub fn keep(&mut self, names: &[Name]) {
        self.0.retain(|name, _| names.contains(name));
    }
}

impl Record {
    fn add_moment(&mut self, moment: Moment) {
        // A paused play changes only by being edited, and then the later look is the one to keep.
        while let Some(stale) = self.moments.pop_back_if(|last| last.time >= moment.time) {
            self.bytes -= stale.text.len();
        }
        self.bytes += moment.text.len();
        self.moments.push_back(moment);
        if self.moments.len() > MOMENTS {
            self.forget();
        }
    }

    /// Adds those of the latest deeds that come after the last one that is known.
    fn add_deeds(&mut self, deeds: Vec<Explained>) {
        let last = self.deeds.back().map(|deed| (deed.id, deed.time));
        let known = deeds.iter().rposition(|deed| Some((deed.id, deed.time)) == last);
        self.deeds.extend(deeds.into_iter().skip(known.map_or(0, |known| known + 1)));
        self.deeds.drain(..self.deeds.len().saturating_sub(DEEDS));
    }

    /// The time of its oldest moment. One with none has nothing to forget, so it comes last.
    fn earliest(&self) -> Time {
        self.moments.front().map_or(Time::MAX, |moment| moment.time)
    }

    /// Drops its oldest moment.
    fn forget(&mut self) {
        self.bytes -= self.moments.pop_front().map_or(0, |moment| moment.text.len());
    }

    /// The inspection that stood at a time, or else the oldest.
    pub fn at(&self, time: Time) -> Option<Arc<str>> {
        let later = self.moments.partition_point(|moment| moment.time <= time);
        self.moments.get(later.saturating_sub(1)).map(|moment| moment.text.clone())
    }

    /// How it has felt: times, each with the peaks of its pleasant and unpleasant emotions.
    pub fn pulse(&self) -> Vec<(Time, f32, f32)> {
        let moments = Vec::from_iter(&self.moments);
        let points = moments.chunks(moments.len().div_ceil(POINTS).max(1)).map(|chunk| {
            let peak = |side: usize| chunk.iter().map(|it| it.feeling[side]).fold(0.0, f64::max);
            (chunk[0].time, peak(0) as f32, peak(1) as f32)
        });
        points.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moment(time: Time, bytes: usize) -> Moment {
        Moment { time, feeling: [1.0, 0.0], text: " ".repeat(bytes).into() }
    }

    #[test]
    fn the_oldest_moments_make_room() {
        let mut history = History::default();
        let span = |history: &History, who| {
            let moments = &history.of(who).unwrap().moments;
            (moments.len(), moments.back().map(|moment| moment.time))
        };
        (0..5000).for_each(|time| history.add("Ann".into(), moment(time, 10), Vec::new()));
        assert_eq!(span(&history, "Ann"), (MOMENTS, Some(4999)));
        assert_eq!(history.of("Ann").unwrap().pulse().len(), POINTS);
        (5000..5100).for_each(|time| history.add("Bob".into(), moment(time, 1 << 20), Vec::new()));
        assert_eq!(span(&history, "Ann"), (0, None));
        assert_eq!(span(&history, "Bob"), (BYTES >> 20, Some(5099)));
    }
}
