//! All that a desk can be told, by its default address, and which of it is due.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pathema_grammar::play::{CHARACTER, Play, Trait};
use pathema_protocol::{Change, Colour, Cue, Frame, Name, Programme, Time, seconds, shortened};
use rosc::OscType;

use crate::venue::address::address;

/// How many characters' levels go out at once, so that a crowd does not swamp a desk.
const CHARACTERS: usize = 20;
/// How many events can wait. Any more are dropped.
const EVENTS: usize = 256;
/// The characters of a caption that are sent, so that it fits in a packet.
const CAPTION: usize = 300;
const CHANNELS: [&str; 3] = ["red", "green", "blue"];
const MOODS: [&str; 2] = ["valence", "activity"];

/// Something to tell a desk.
#[derive(Debug, PartialEq)]
pub(super) struct Signal {
    pub address: String,
    pub content: Content,
}

#[derive(Debug, PartialEq)]
pub(super) enum Content {
    /// A number that holds until the next.
    Level(f64),
    /// A level, while the venue is closed.
    Closed,
    /// Something that has just happened, with its particulars.
    Event(Vec<OscType>),
}

/// Which of the two an address carries.
#[derive(Clone, Copy)]
pub(crate) enum Sort {
    Level,
    Event,
}

/// A character's features, and its mood.
struct Feeling {
    features: BTreeMap<Name, f64>,
    mood: [f64; 2],
    /// Whether the character is in the queue.
    is_due: bool,
}

/// What the ring has told the lights. It grows with the cast, and with nothing else.
#[derive(Default)]
pub(crate) struct Pending {
    cast: BTreeMap<Name, Feeling>,
    /// Those whose levels are to be sent, the longest waiting first.
    queue: VecDeque<Name>,
    events: Vec<Signal>,
    /// The colour of the light cue that is running, and when it ends.
    tint: Option<(Colour, Time)>,
    /// Whether the venue was closed, and the light's colour, as last sent.
    room: Option<(bool, Colour)>,
}

impl Pending {
    pub fn feel(&mut self, changes: &[Change]) {
        for change in changes {
            match change {
                Change::Feel { who, features, valence, activity } => {
                    let (features, mood) = (features.clone(), [*valence, *activity]);
                    let was =
                        self.cast.insert(who.clone(), Feeling { features, mood, is_due: true });
                    if !was.is_some_and(|was| was.is_due) {
                        self.queue.push_back(who.clone());
                    }
                }
                Change::Leave { who } => _ = self.cast.remove(who),
                _ => {}
            }
        }
    }

    pub fn cue(&mut self, frame: &Frame) {
        let time = |time: Time| OscType::Float(seconds(time) as f32);
        self.tint.take_if(|(_, until)| frame.time >= *until);
        for cue in &frame.cues {
            match cue {
                Cue::Light { colour, lasts } => {
                    self.tint = Some((*colour, frame.time.saturating_add(*lasts)));
                    let shares = colour.map(|channel| OscType::Float(share(channel) as f32));
                    self.happen(&["cue", "light"], shares.into_iter().chain([time(*lasts)]));
                }
                Cue::Cut { camera, lasts } => {
                    self.happen(&["cue", "camera", camera], [time(lasts.unwrap_or(0))])
                }
                Cue::Focus { on, close, lasts } => {
                    let shot = if *close { "close_up" } else { "focus" };
                    self.happen(&["cue", shot, on], [time(*lasts)]);
                }
                Cue::Caption { who, text } => {
                    let words = [shortened(text, CAPTION), who.to_string()];
                    self.happen(&["cue", "caption"], words.map(OscType::String));
                }
                Cue::Line(speech) => {
                    let words = [shortened(&speech.text, CAPTION), speech.who.to_string()];
                    self.happen(&["cue", "line"], words.map(OscType::String));
                }
                Cue::Status(_) | Cue::Offer(_) => {}
            }
        }
    }

    pub fn echo(&mut self, sensor: &Name) {
        self.happen(&["pressed", sensor], [OscType::Float(1.0)]);
    }

    /// No one leaves when a play is edited: they are only not in its cast.
    pub fn restage(&mut self, programme: &Programme) {
        let cast = BTreeSet::from_iter(programme.cast.iter().map(|entrance| &entrance.name));
        self.cast.retain(|who, _| cast.contains(who));
    }

    fn happen(&mut self, names: &[&str], particulars: impl IntoIterator<Item = OscType>) {
        if self.events.len() < EVENTS {
            let content = Content::Event(particulars.into_iter().collect());
            self.events.push(Signal { address: address(names), content });
        }
    }

    /// Makes every level due.
    pub(super) fn repeat(&mut self) {
        self.room = None;
        for (who, feeling) in &mut self.cast {
            if !std::mem::replace(&mut feeling.is_due, true) {
                self.queue.push_back(who.clone());
            }
        }
    }

    /// Drops the events that wait, and the places in the queue of those who have left.
    pub(super) fn forget_news(&mut self) {
        self.events.clear();
        self.queue.retain(|who| self.cast.contains_key(who));
    }

    /// The next part of what is due. While the venue is closed nothing happens.
    pub(super) fn take(&mut self, is_closed: bool) -> Vec<Signal> {
        if self.room.is_some_and(|(was_closed, _)| was_closed != is_closed) {
            self.repeat();
        }
        let level = |names: &[&str], number: f64| Signal {
            address: address(names),
            content: if is_closed { Content::Closed } else { Content::Level(number) },
        };
        let mut signals = std::mem::take(&mut self.events);
        signals.retain(|_| !is_closed);
        let colour = self.tint.map_or([u8::MAX; 3], |(colour, _)| colour);
        if self.room.replace((is_closed, colour)) != Some((is_closed, colour)) {
            let content = Content::Level(u8::from(!is_closed).into());
            signals.push(Signal { address: address(&["open"]), content });
            let channels = CHANNELS.into_iter().zip(colour);
            signals.extend(channels.map(|(name, it)| level(&["light", name], share(it))));
        }
        for who in self.queue.drain(..self.queue.len().min(CHARACTERS)) {
            let Some(feeling) = self.cast.get_mut(&who) else { continue };
            feeling.is_due = false;
            let (features, moods) = (feeling.features.iter(), MOODS.into_iter().zip(feeling.mood));
            signals.extend(features.map(|(name, it)| level(&["feature", &who, name], *it)));
            signals.extend(moods.map(|(name, it)| level(&["mood", &who, name], it)));
        }
        signals
    }
}

fn share(channel: u8) -> f64 {
    f64::from(channel) / 255.0
}

/// Every address that a play sends to, but for those of whoever comes on later.
pub(crate) fn sources(play: &Play) -> BTreeMap<String, Sort> {
    let mut sources = BTreeMap::new();
    let mut add = |names: &[&str], sort: Sort| _ = sources.insert(address(names), sort);
    add(&["open"], Sort::Level);
    CHANNELS.iter().for_each(|name| add(&["light", name], Sort::Level));
    ["light", "caption"].iter().for_each(|name| add(&["cue", name], Sort::Event));
    play.cameras.iter().for_each(|camera| add(&["cue", "camera", &camera.name], Sort::Event));
    play.sensors.iter().for_each(|sensor| add(&["pressed", &sensor.name], Sort::Event));
    for entity in &play.entities[play.areas.len()..] {
        let (who, persona) = (&entity.name, &play.personas[entity.persona as usize]);
        ["focus", "close_up"].iter().for_each(|shot| add(&["cue", shot, who], Sort::Event));
        if !persona.is(CHARACTER) {
            continue;
        }
        MOODS.iter().for_each(|name| add(&["mood", who, name], Sort::Level));
        for &index in &persona.traits {
            if let Trait::Feature(name, None, _) = play.traits[index as usize] {
                add(&["feature", who, &play.attributes[name as usize]], Sort::Level);
            }
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    fn feel(who: &str, valence: f64) -> Change {
        Change::Feel { who: who.into(), features: BTreeMap::new(), valence, activity: 0.0 }
    }

    fn told<'a>(signals: &'a [Signal], address: &str) -> Vec<&'a Content> {
        signals.iter().filter(|it| it.address == address).map(|it| &it.content).collect()
    }

    #[test]
    fn closing_and_opening_are_told_at_once_and_nothing_happens_between() {
        let mut pending = Pending::default();
        pending.feel(&[feel("Ann", 0.5)]);
        pending.take(false);
        assert_eq!(pending.take(false), []);
        for (is_closed, open, valence) in
            [(true, 0.0, Content::Closed), (false, 1.0, Content::Level(0.5))]
        {
            pending.echo(&"bell".into());
            let signals = pending.take(is_closed);
            assert_eq!(told(&signals, "/pathema/open"), [&Content::Level(open)]);
            assert_eq!(told(&signals, "/pathema/mood/Ann/valence"), [&valence]);
            assert_eq!(told(&signals, "/pathema/pressed/bell").is_empty(), is_closed);
        }
    }

    #[test]
    fn everyone_in_a_restless_crowd_has_a_turn() {
        let (mut pending, mut signals) = (Pending::default(), Vec::new());
        let crowd = Vec::from_iter((0..100).map(|number| feel(&format!("p{number}"), 1.0)));
        for _ in 0..100 / CHARACTERS {
            pending.feel(&crowd);
            signals.extend(pending.take(false));
        }
        for number in 0..100 {
            assert_eq!(told(&signals, &format!("/pathema/mood/p{number}/valence")).len(), 1);
        }
    }

    #[test]
    fn nothing_piles_up_for_a_desk_that_is_away() {
        let mut pending = Pending::default();
        for number in 0..1000 {
            let who = format!("fish_{number}");
            pending.feel(&[feel("Ann", 0.0), feel(&who, 0.0), Change::Leave { who: who.into() }]);
            pending.echo(&"bell".into());
        }
        assert_eq!(pending.events.len(), EVENTS);
        pending.forget_news();
        assert_eq!((pending.cast.len(), pending.queue.len(), pending.events.len()), (1, 1, 0));
    }
}
