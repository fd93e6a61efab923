//! `rehearse --report`: figures that take the same room however long the run is, and the page that
//! draws them. The figures are gathered here. What they mean is decided in `page/findings.js`.

mod group;
mod measure;
mod observer;
mod response;

use std::path::Path;

use pathema_mind::Play;
use pathema_mind::hosting::Firings;
use pathema_protocol::{Fault, Name, Time};
use serde::Serialize;

use crate::aims::Standing;
use crate::output::Output;
pub(crate) use observer::Observer;

/// The page's modules, each after those that it imports.
const SCRIPTS: [&str; 9] = [
    include_str!("page/words.js"),
    include_str!("page/figures.js"),
    include_str!("page/plots.js"),
    include_str!("page/aims.js"),
    include_str!("page/findings.js"),
    include_str!("page/graph.js"),
    include_str!("page/character.js"),
    include_str!("page/comparison.js"),
    include_str!("page/main.js"),
];

/// All that the page is drawn from. Times are in milliseconds.
#[derive(Serialize)]
pub(super) struct Report {
    start: Time,
    /// The visitors' presses in a second.
    visitors: Option<f64>,
    /// How soon after a press something counts as following it.
    window: Time,
    /// Whether the rehearsals were interrupted.
    pub is_cut_short: bool,
    /// The play, and then the one that it is compared with.
    plays: Vec<Subject>,
}

/// One play's rehearsals.
#[derive(Serialize)]
struct Subject {
    title: String,
    /// As it was given on the command line.
    path: String,
    /// The checker's.
    warnings: String,
    /// A goal flips if it is dropped this soon after it starts, and is taken up as soon again.
    flip: Time,
    /// With their counts over all the seeds.
    lines: Vec<Firings>,
    /// Likewise, each string that could be said.
    sayings: Vec<Firings>,
    aims: Vec<Standing>,
    /// One for each seed.
    runs: Vec<Run>,
}

/// What was seen in one rehearsal.
#[derive(Serialize)]
pub(super) struct Run {
    /// As text, since JavaScript would round a large one.
    seed: String,
    length: Time,
    cycles: u64,
    /// Each sensor, and how often it was pressed.
    presses: Vec<(Name, u64)>,
    /// The errors and warnings that came up as it ran.
    troubles: Vec<String>,
    /// Whether there were more groups than a report holds.
    has_more_groups: bool,
    groups: Vec<group::Group>,
    #[serde(skip)]
    lines: Vec<Firings>,
    #[serde(skip)]
    sayings: Vec<Firings>,
}

impl Report {
    pub fn new(start: Time, visitors: Option<f64>) -> Self {
        Self { start, visitors, window: response::WINDOW, is_cut_short: false, plays: Vec::new() }
    }

    /// The runs that are added from now on are of this play.
    pub fn begin(&mut self, path: &Path, play: &Play, aims: Vec<Standing>) {
        self.plays.push(Subject {
            title: play.checked().title.clone(),
            path: path.display().to_string(),
            warnings: play.warnings().into(),
            flip: observer::flip(play),
            lines: Vec::new(),
            sayings: Vec::new(),
            aims,
            runs: Vec::new(),
        });
    }

    pub fn add(&mut self, mut run: Run) {
        let Some(subject) = self.plays.last_mut() else { return };
        let (lines, sayings) = (std::mem::take(&mut run.lines), std::mem::take(&mut run.sayings));
        if subject.runs.is_empty() {
            (subject.lines, subject.sayings) = (lines, sayings);
        } else {
            let all = subject.lines.iter_mut().chain(&mut subject.sayings);
            all.zip(lines.iter().chain(&sayings)).for_each(|(all, line)| all.count += line.count);
            run.groups.iter_mut().for_each(group::Group::drop_plots);
        }
        subject.runs.push(run);
    }

    pub fn write(&self, mut page: Output) -> Result<(), Fault> {
        let figures = serde_json::to_string(self).map_err(|why| Fault::new(why.to_string()))?;
        // Joined, the modules share one scope, and have nothing left to import.
        let lines = SCRIPTS.iter().flat_map(|script| script.lines());
        let script = Vec::from_iter(lines.filter(|line| !line.starts_with("import "))).join("\n");
        page.line(format_args!(
            include_str!("page/frame.html"),
            style = include_str!("page/style.css"),
            // With no `<`, no text of the play's can end the element that holds it.
            figures = figures.replace('<', "\\u003c"),
            script = script,
        ))?;
        page.finish()
    }
}
