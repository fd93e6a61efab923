//! A run of a play, as what each character did and where each stood.
//!
//! `FIRST_SEED=100 cargo test crowds` holds other stories to the same tests.

use std::collections::BTreeMap;
use std::env;

use serde_json::Value;

use crate::harness::poses::{Row, tracks};
use crate::harness::{Folder, pathema, stderr, succeeded, trace, words};

/// A directive, from its issue to its end.
#[derive(Debug)]
pub struct Deed {
    pub who: String,
    pub verb: String,
    /// Its first object, or else the actor's area.
    pub object: String,
    pub from: f64,
    /// The end of the run, if it was still going on.
    pub to: f64,
    /// `done`, `cancelled`, why it failed, or nothing if it was still going on.
    pub ending: String,
}

/// A goal, from its start to its end.
#[derive(Debug)]
pub struct Pursuit {
    pub who: String,
    pub goal: String,
    pub from: f64,
    pub to: f64,
    pub has_succeeded: bool,
}

/// Where someone is, on the ground.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub x: f64,
    pub z: f64,
    pub heading: f64,
}

impl Spot {
    pub fn distance(self, (x, z): (f64, f64)) -> f64 {
        (self.x - x).hypot(self.z - z)
    }

    pub fn point(self) -> (f64, f64) {
        (self.x, self.z)
    }
}

#[derive(Default)]
pub struct Story {
    /// The command, for messages.
    pub title: String,
    pub seconds: f64,
    pub deeds: Vec<Deed>,
    pub pursuits: Vec<Pursuit>,
    /// When, who, and which.
    pub emotions: Vec<(f64, String, String)>,
    /// Each character's place in each tenth of a second. A rehearsal has none.
    pub tracks: BTreeMap<String, Vec<Spot>>,
}

fn shifted(seed: u64) -> u64 {
    seed + env::var("FIRST_SEED").map_or(0, |first| first.parse().unwrap())
}

impl Story {
    /// With the walking body.
    pub fn on_foot(play: &str, seed: u64, seconds: u32, options: &str) -> Self {
        let folder = Folder::empty();
        let poses = folder.path("poses.csv");
        let line = format!("run {play} --stage none --fast --seed {} {options}", shifted(seed));
        let mut story = Self::of(&line, seconds, &["--poses", poses.to_str().unwrap()]);
        let spot = |row: Row| Spot { x: row.at[0], z: row.at[2], heading: row.heading };
        story.tracks = tracks(&folder.read("poses.csv"), spot);
        assert!(story.tracks.values().all(|track| track.len() == 10 * seconds as usize));
        story
    }

    /// With the stand-in.
    pub fn rehearsed(play: &str, seed: u64, seconds: u32) -> Self {
        Self::of(&format!("rehearse {play} --seed {}", shifted(seed)), seconds, &[])
    }

    fn of(line: &str, seconds: u32, more: &[&str]) -> Self {
        let title = format!("{line} --for {seconds}s");
        let output = pathema(&[&words(&title)[..], &["--trace", "-"], more].concat());
        let lines = trace(&succeeded(&output));
        assert_eq!(stderr(&output), "", "{title}");
        let mut story = Self { title, seconds: seconds.into(), ..Self::default() };
        lines.iter().for_each(|line| story.add(line));
        story
    }

    fn add(&mut self, line: &Value) {
        let text = |field: &str| line[field].as_str().unwrap_or_default().to_owned();
        let (time, who, to) = (line["time"].as_f64().unwrap(), text("who"), self.seconds);
        let (verb, goal) = (text("verb"), text("goal"));
        match (&*text("type"), &*text("change")) {
            ("directive", _) => {
                let object = text("text").split(['[', ']']).nth(3).unwrap().into();
                self.deeds.push(Deed { who, verb, object, from: time, to, ending: String::new() });
            }
            ("outcome", _) => {
                let is_it = |deed: &&mut Deed| deed.who == who && deed.verb == verb;
                let deed = self.deeds.iter_mut().rfind(is_it).unwrap();
                deed.to = time;
                deed.ending = text(if line["result"] == "failed" { "reason" } else { "result" });
            }
            ("goal", "started") => {
                self.pursuits.push(Pursuit { who, goal, from: time, to, has_succeeded: false });
            }
            ("goal", change) => {
                let is_it = |pursuit: &&mut Pursuit| pursuit.who == who && pursuit.goal == goal;
                let pursuit = self.pursuits.iter_mut().rfind(is_it).unwrap();
                (pursuit.to, pursuit.has_succeeded) = (time, change == "succeeded");
            }
            ("emotion", _) => self.emotions.push((time, who, text("emotion"))),
            _ => {}
        }
    }

    /// Each time that an action was carried out. There must be some.
    #[track_caller]
    pub fn done(&self, verb: &str) -> Vec<&Deed> {
        let is_it = |deed: &&Deed| deed.verb == verb && deed.ending == "done";
        let deeds: Vec<&Deed> = self.deeds.iter().filter(is_it).collect();
        assert!(!deeds.is_empty(), "no one did `{verb}` in `{}`", self.title);
        deeds
    }

    /// What each of a cast did, in order.
    pub fn lives(&self, cast: &str) -> BTreeMap<&str, Vec<&Deed>> {
        let mut lives = BTreeMap::<&str, Vec<&Deed>>::new();
        for deed in self.deeds.iter().filter(|deed| deed.who.starts_with(cast)) {
            lives.entry(&deed.who).or_default().push(deed);
        }
        lives
    }

    /// The tracks of a cast.
    pub fn tracks_of<'a>(&'a self, cast: &'a str) -> impl Iterator<Item = (&'a str, &'a [Spot])> {
        let members = self.tracks.iter().filter(move |(who, _)| who.starts_with(cast));
        members.map(|(who, track)| (&**who, &**track))
    }

    pub fn spot(&self, who: &str, time: f64) -> Spot {
        let track = &self.tracks[who];
        track[((time * 10.0).round() as usize).min(track.len() - 1)]
    }

    /// Asserts that the body let no one down, and that none of a cast went long with nothing to do.
    pub fn assert_no_one_is_stuck(&self, cast: &str, longest_wait: f64) {
        let usual = ["done", "cancelled", "what it requires does not hold", ""];
        let failed =
            Vec::from_iter(self.deeds.iter().filter(|deed| !usual.contains(&&*deed.ending)));
        assert!(failed.is_empty(), "{}: {failed:?}", self.title);
        for life in self.lives(cast).values() {
            let next = life.iter().skip(1).map(|deed| deed.from).chain([self.seconds]);
            for (deed, next) in life.iter().zip(next) {
                assert!(deed.to - deed.from <= 120.0, "{}: {deed:?} drags on", self.title);
                assert!(next - deed.to <= longest_wait, "{}: idle after {deed:?}", self.title);
            }
        }
    }

    /// Asserts that whenever someone feels one of some needs, it is met within a time.
    pub fn assert_needs_are_met(&self, goals: &[&str], within: f64) {
        let mut felt = BTreeMap::new();
        for pursuit in self.pursuits.iter().filter(|pursuit| goals.contains(&&*pursuit.goal)) {
            let key = (&pursuit.who, &pursuit.goal);
            let since = *felt.entry(key).or_insert(pursuit.from);
            assert!(pursuit.to - since <= within, "{}: {pursuit:?} since {since}s", self.title);
            if pursuit.has_succeeded {
                felt.remove(&key);
            }
        }
        for goal in goals {
            assert!(
                self.pursuits.iter().any(|one| one.goal == *goal && one.has_succeeded),
                "{goal}"
            );
        }
    }
}
