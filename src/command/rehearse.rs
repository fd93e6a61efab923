//! `pathema rehearse`.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

use std::io::IsTerminal;
use std::time::Instant;

use cpu_time::ProcessTime;
use indicatif::{ProgressBar, ProgressStyle};
use pathema_mind::Rehearsal;
use pathema_protocol::Time;
use serde_json::json;

use super::arguments::Rehearse;
use super::output::{Output, check_paths, is_standard, remark};
use super::{Failure, has_colour, is_stopped, load, story};

/// How long a rehearsal is, unless it is told.
const USUAL_LENGTH: Time = 600_000;

pub(super) fn rehearse(options: &Rehearse) -> Result<(), Failure> {
    let (story, files) = (&options.story, [&options.story.trace, &options.summary]);
    check_paths(files)?;
    let play = load(&story.play)?;
    let mut agenda = story.agenda(&play, true)?;
    let mut trace = story.trace.as_deref().map(Output::create).transpose()?;
    let summary = options.summary.as_deref().map(Output::create).transpose()?;
    let is_told = !options.quiet && !files.into_iter().flatten().any(|path| is_standard(path));
    let mut words = is_told.then(Output::standard);
    let mut rehearsal =
        Rehearsal::new(play.program.clone(), story.seed, story.start, is_told || trace.is_some());
    rehearsal.set_threads(story.threads.into())?;
    let end = story.end().unwrap_or(if options.cycles.is_some() {
        Time::MAX
    } else {
        story.start + USUAL_LENGTH
    });
    let progress = progress_bar(options.cycles.unwrap_or(end - story.start), is_told);
    super::stop_on_interrupt();

    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    while options.cycles.is_none_or(|cycles| rehearsal.cycles() < cycles) && !is_stopped() {
        let Some(time) = rehearsal
            .next_time()
            .into_iter()
            .chain(agenda.next_time())
            .min()
            .filter(|&time| time < end)
        else {
            break;
        };
        rehearsal.step(time, &Vec::from_iter(agenda.due(time)))?;
        for line in rehearsal.take_trace() {
            trace.iter_mut().try_for_each(|trace| trace.json(&line))?;
            words.iter_mut().try_for_each(|output| {
                story::in_words(&line).map_or(Ok(()), |words| output.line(words))
            })?;
        }
        for trouble in rehearsal.take_troubles() {
            progress.suspend(|| {
                remark(format!("{}\n", trouble.diagnostic().render(&play.sources, has_colour())))
            });
        }
        if !progress.is_hidden() {
            progress.set_position(if options.cycles.is_some() {
                rehearsal.cycles()
            } else {
                time - story.start
            });
        }
    }
    let (cpu, wall) = (cpu.elapsed(), wall.elapsed());
    progress.finish_and_clear();
    trace.iter_mut().chain(&mut words).try_for_each(Output::flush)?;
    if let Some(mut summary) = summary {
        summary.json(&json!({
            "cycles": rehearsal.cycles(),
            "character_cycles": rehearsal.character_cycles(),
            "cpu_seconds": cpu.as_secs_f64(),
            "wall_seconds": wall.as_secs_f64(),
            "directives": rehearsal.directives(),
        }))?;
        summary.flush()?;
    }
    Ok(())
}

/// A bar on standard error, if that is a terminal and the story is not being printed to one.
fn progress_bar(length: u64, is_told: bool) -> ProgressBar {
    if is_told && std::io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("rehearsing {wide_bar} {percent:>3}%, {eta} left");
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
