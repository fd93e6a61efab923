//! `pathema aims` and `pathema tune`.

mod advice;
mod regression;
mod search;
mod statistics;

use std::ops::Range;
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use pathema_mind::Play;
use pathema_protocol::Fault;

use crate::failure::Failure;
use crate::load::{load, warn};
use crate::output::Output;
use crate::process::{is_stopped, remark, stop_on_interrupt};
use crate::reload::{Edition, Tuning, WatchedPlay};
use search::Search;
pub(crate) use search::require_free_numbers;
pub(crate) use statistics::{KeepGoing, Standing, measure};

/// How many seeds an aim is measured on, unless that is asked.
pub const SEEDS: u64 = 20;

fn require_aims(play: &Play) -> Result<(), Fault> {
    let example = r#"aim "he barks" { run 1h  want Rex: share(does bark) in 5%..10% }"#;
    let why = || Fault::new(format!("the play has no aims: add one, as in `{example}`"));
    play.checked().aims.first().map(drop).ok_or_else(why)
}

fn tally(aims: &[Standing]) -> (usize, usize) {
    let wants = || aims.iter().flat_map(|aim| &aim.wants);
    (wants().filter(|it| it.is_met).count(), wants().filter(|it| !it.is_met).count())
}

/// Says how each of a play's aims stands.
pub fn aims(path: &Path, seeds: Range<u64>, as_json: bool) -> Result<(), Failure> {
    let (play, mut output) = (load(path)?, Output::standard());
    require_aims(&play).map_err(Failure::usage)?;
    let aims = measure(&play, seeds.clone(), &|| true)?;
    let (met, missed) = tally(&aims);
    if as_json {
        output.json(&aims)?;
    } else {
        aims.iter().try_for_each(|aim| output.line(aim))?;
        output.line(format!(
            "{met} met, {missed} missed, over {} seeds, with 95% intervals",
            seeds.count()
        ))?;
    }
    output.flush()?;
    if missed == 0 { Ok(()) } else { Err(Failure::Reported) }
}

/// What came of a search.
pub(crate) struct Tuned {
    pub tuning: Tuning,
    pub is_met: bool,
    /// How the aims then stand, and the advice.
    pub details: Vec<String>,
    /// The upshot, in a line.
    pub verdict: String,
}

/// Tunes an edition, from the values that its dials have.
pub(crate) fn search(
    edition: &Edition,
    from: Tuning,
    seed: u64,
    keep_going: KeepGoing<'_>,
    progress: &dyn Fn(f64),
) -> Result<Tuned, Fault> {
    require_aims(&edition.play)?;
    let mut search = Search::new(edition, from.clone(), seed, keep_going, progress)?;
    let (answer, spent) = search.run()?;
    let (is_met, (met, missed), is_stopped) = (answer.is_met(), tally(&answer.aims), !keep_going());
    let mut details = Vec::from_iter(answer.aims.iter().map(Standing::to_string));
    details.extend(answer.failures.iter().map(|title| format!("FAILED the test \"{title}\"")));
    details.extend(advice::advice(&search, &answer).into_iter().flatten());
    let upshot = match (is_stopped, is_met) {
        (true, _) => "Stopped: this is the best so far, and is not checked on fresh seeds",
        (_, true) if answer.tuning == from => "Nothing needs to change",
        (_, true) => "Every aim is met on fresh seeds, and every test passes",
        (_, false) => "Not all could be met: this is the best that was found",
    };
    let cost = format!("{spent} rehearsals to find, {} in all", search.rehearsals.get());
    let verdict = format!("{upshot} ({met} met, {missed} missed; {cost})");
    Ok(Tuned { tuning: answer.tuning.clone(), is_met, details, verdict })
}

/// Finds the least change that meets a play's aims, and prints it as a diff.
pub fn tune(path: &Path, seed: u64, writes: bool) -> Result<(), Failure> {
    let source = WatchedPlay::read(path)?;
    warn(source.play());
    if writes && !source.has_files() {
        return Err(Failure::usage(
            "this play has no files to write to: make a copy with `pathema new`",
        ));
    }
    let edition = Edition::new(0, source.play().clone());
    stop_on_interrupt();
    let style =
        ProgressStyle::with_template("tuning {wide_bar} {elapsed}; Ctrl-C gives the best so far");
    let bar =
        ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let progress = |share: f64| bar.set_position((share * 1000.0) as u64);
    let tuned = search(&edition, Tuning::new(), seed, &|| !is_stopped(), &progress);
    bar.finish_and_clear();
    if is_stopped() && tuned.is_err() {
        remark("Stopped before the play had been measured");
        return Err(Failure::Reported);
    }
    let Tuned { tuning, is_met, details, verdict } = tuned.map_err(Failure::usage)?;
    let (mut output, patch) = (Output::standard(), edition.patch(&tuning));
    patch.strip_suffix('\n').map_or(Ok(()), |patch| output.line(patch))?;
    output.flush()?;
    remark(format!("{}\n{verdict}", details.join("\n")));
    if writes && is_met {
        edition.write(&tuning, |_| Ok(()))?;
    } else if writes {
        remark(
            "note: nothing was written; `git apply` takes the diff, if you want it all the same",
        );
    }
    if is_met { Ok(()) } else { Err(Failure::Reported) }
}
