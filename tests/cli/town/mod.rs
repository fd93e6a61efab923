//! Houses, families and their days.

mod days;
mod dormancy;
mod houses;
mod meddling;
mod walks;

use serde::Deserialize;

use crate::harness::output_of;

/// A line of `town --json`.
#[derive(Debug, Deserialize)]
struct House {
    id: u64,
    #[serde(flatten)]
    place: Place,
    rooms: Vec<Thing>,
    doors: Vec<[i64; 2]>,
    doorways: Vec<Stretch>,
    furniture: Vec<Thing>,
    couple: bool,
    members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
struct Place {
    x: f64,
    z: f64,
    width: f64,
    depth: f64,
}

/// A room, or a piece of furniture.
#[derive(Debug, Deserialize, PartialEq)]
struct Thing {
    kind: String,
    #[serde(flatten)]
    place: Place,
}

#[derive(Debug, Deserialize)]
struct Stretch {
    from: [f64; 2],
    to: [f64; 2],
}

#[derive(Debug, Deserialize, PartialEq)]
struct Member {
    age: String,
    gender: String,
    role: String,
    schedule: String,
    bedroom: usize,
    bed: usize,
    away: Option<[f64; 2]>,
    height: f64,
}

/// The houses of the street that some options ask for.
fn houses(options: &str) -> Vec<House> {
    let printed = output_of(&format!("town scripts/street --json {options}"));
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl House {
    fn resident(&self, position: usize) -> String {
        format!("house_{}_resident_{}", self.id, position + 1)
    }
}

impl Place {
    /// How far inside it a point is: negative outside.
    fn depth_of(self, [x, z]: [f64; 2]) -> f64 {
        (x - self.x).min(self.x + self.width - x).min(z - self.z).min(self.z + self.depth - z)
    }
}

impl Member {
    fn is_out_at(&self, hour: f64) -> bool {
        self.away.is_some_and(|[leaves, returns]| (leaves..returns).contains(&hour))
    }
}
