//! Runs a play on foot, and reads its poses and its trace.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use serde_json::Value;

use crate::harness::poses::tracks;
use crate::harness::{Folder, read_file, stderr, succeeded, trace};

/// A floor of 20 m by 20 m, with nothing on it.
pub const FIELD: &str = "area FIELD from (0, 0, 0) to (20, 3, 20) { look grass }\n";

/// Two rooms of 6 m by 6 m, with a door of 1 m between them at z = 4.5.
pub const ROOMS: &str = "
area WEST from (0, 0, 0) to (6, 3, 6) { look boards(walls: 2.6m) }
area EAST from (6, 0, 0) to (12, 3, 6) { look tiles(walls: 2.6m) }
door from (6, 0, 4) to (6, 0, 5)
";

/// A goal whose steps, parted by semicolons, are taken once.
pub fn once(steps: &str) -> String {
    format!("goal once {{ plan {{\n{}\nwait 100h\n}} }}", steps.replace(';', "\n"))
}

/// A person who takes some steps once. `place` is such as `FIELD at (1, 0, 1)`.
pub fn person(name: &str, place: &str, steps: &str) -> String {
    format!("character {name} is person in {place} {{\n{}\n}}\n", once(steps))
}

/// A line of `--poses`.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub time: f32,
    /// Its x and its z.
    pub at: Vec2,
    pub y: f32,
    pub heading: f32,
}

impl Row {
    pub fn ahead(&self) -> Vec2 {
        Vec2::from(self.heading.sin_cos())
    }

    pub fn faces(&self, point: Vec2) -> bool {
        self.ahead().dot((point - self.at).normalize()) > 0.95
    }

    /// How far a point is from the sides of a car in this pose.
    pub fn gap_from_car(&self, point: Vec2) -> f32 {
        let local =
            vec2((point - self.at).perp_dot(self.ahead()), (point - self.at).dot(self.ahead()));
        (local.abs() - vec2(0.9, 2.1)).max(Vec2::ZERO).length()
    }
}

pub struct Run {
    pub tracks: BTreeMap<String, Vec<Row>>,
    pub trace: Vec<Value>,
}

impl Run {
    /// Runs the parts of a play, which can use all of `verbs.play`.
    #[track_caller]
    pub fn of(parts: &[&str], options: &str) -> Self {
        let verbs = read_file("tests/cli/plays/walking/verbs.play");
        let folder = Folder::with_play(&format!("{verbs}\n{}", parts.join("\n")));
        let output = folder.pathema(&format!(
            "run main.play --stage none --fast --poses - --trace trace {options}"
        ));
        let tracks = tracks(&succeeded(&output), |row| {
            let [x, y, z] = row.at.map(|metres| metres as f32);
            Row { time: row.time as f32, at: vec2(x, z), y, heading: row.heading as f32 }
        });
        assert!(!stderr(&output).contains("error"), "{}", stderr(&output));
        Self { tracks, trace: trace(&folder.read("trace")) }
    }

    /// When each of someone's directives with a verb ended, and `done`, `cancelled` or why it failed.
    pub fn outcomes(&self, who: &str, verb: &str) -> Vec<(f32, &str)> {
        let is_it =
            |line: &&Value| line["type"] == "outcome" && line["who"] == who && line["verb"] == verb;
        let lines = self.trace.iter().filter(is_it);
        lines
            .map(|line| {
                let result = line["reason"].as_str().or(line["result"].as_str());
                (line["time"].as_f64().unwrap() as f32, result.unwrap())
            })
            .collect()
    }

    /// When the first of them ended, which must have been in this way.
    #[track_caller]
    pub fn ended(&self, who: &str, verb: &str, how: &str) -> f32 {
        let outcomes = self.outcomes(who, verb);
        assert_eq!(
            outcomes.first().map(|outcome| outcome.1),
            Some(how),
            "{who}'s {verb}: {outcomes:?}"
        );
        outcomes[0].0
    }

    #[track_caller]
    pub fn done(&self, who: &str, verb: &str) -> f32 {
        self.ended(who, verb, "done")
    }

    /// What someone has noted, in order.
    pub fn notes(&self, who: &str) -> Vec<&str> {
        let lines = self.trace.iter().filter(|line| line["who"] == who && line["verb"] == "note");
        lines.filter_map(|line| line["text"].as_str()?.split(['[', ']']).nth(3)).collect()
    }

    #[track_caller]
    pub fn at(&self, who: &str, time: f32) -> Row {
        *self.tracks[who].iter().find(|row| row.time >= time - 0.01).unwrap()
    }

    pub fn last(&self, who: &str) -> Row {
        *self.tracks[who].last().unwrap()
    }

    /// The greatest speed that anyone had, from a time on.
    pub fn fastest(&self, from: f32) -> f32 {
        let steps = self.tracks.values().flat_map(|track| track.windows(2));
        let steps = steps.filter(|step| step[0].time >= from);
        steps.map(|step| 10.0 * step[0].at.distance(step[1].at)).fold(0.0, f32::max)
    }

    /// Everyone's rows, moment by moment.
    pub fn moments(&self) -> Vec<Vec<(&str, Row)>> {
        let mut moments = BTreeMap::<u32, Vec<_>>::new();
        for (who, track) in &self.tracks {
            for &row in track {
                moments.entry((10.0 * row.time).round() as u32).or_default().push((&**who, row));
            }
        }
        moments.into_values().collect()
    }

    #[track_caller]
    pub fn assert_no_one_overlaps(&self) {
        for moment in self.moments() {
            for (number, one) in moment.iter().enumerate() {
                for other in &moment[..number] {
                    assert!(one.1.at.distance(other.1.at) >= 0.48, "{one:?} is on {other:?}");
                }
            }
        }
    }

    /// No one jumps, or spins round.
    #[track_caller]
    pub fn assert_smooth(&self) {
        assert!(self.fastest(0.0) <= 2.02, "someone went at {} m/s", self.fastest(0.0));
        for step in self.tracks.values().flat_map(|track| track.windows(2)) {
            assert!(step[0].ahead().angle_to(step[1].ahead()).abs() < 0.51, "{step:?}");
        }
    }
}
