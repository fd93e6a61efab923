//! Reads the CSV that `--poses` writes.

use std::collections::BTreeMap;

/// Where someone is at one time.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub time: f64,
    pub at: [f64; 3],
    pub heading: f64,
    pub in_frame: bool,
}

impl Row {
    /// Its x and its z.
    pub fn point(&self) -> [f64; 2] {
        [self.at[0], self.at[2]]
    }

    pub fn distance(&self, other: &Self) -> f64 {
        self.at.iter().zip(other.at).map(|(one, other)| (one - other).powi(2)).sum::<f64>().sqrt()
    }
}

/// Each character's rows in order, each in the form that a test wants.
pub fn tracks<T>(csv: &str, form: impl Fn(Row) -> T) -> BTreeMap<String, Vec<T>> {
    let mut tracks = BTreeMap::<String, Vec<T>>::new();
    for line in csv.lines().skip(1) {
        let cells = Vec::from_iter(line.split(','));
        let [time, x, y, z, heading] = [0, 2, 3, 4, 5].map(|at| cells[at].parse::<f64>().unwrap());
        let row = Row { time, at: [x, y, z], heading, in_frame: cells[6] == "1" };
        tracks.entry(cells[1].into()).or_default().push(form(row));
    }
    tracks
}
