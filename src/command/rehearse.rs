//! `pathema rehearse`.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use cpu_time::ProcessTime;
use indicatif::{ProgressBar, ProgressStyle};
use pathema_grammar::normalised;
use pathema_mind::Rehearsal;
use pathema_protocol::{Happened, Line, Name, Time};
use serde_json::json;

use super::agenda::Agenda;
use super::arguments::Story;
use super::output::{Output, check_paths, is_standard, remark};
use super::report::{Observer, Report};
use super::{Failure, has_colour, is_stopped, load, story};
use crate::Play;

/// How long a rehearsal is, unless it is told.
const USUAL_LENGTH: Time = 600_000;

#[derive(Args)]
pub(super) struct Rehearse {
    #[command(flatten)]
    story: Story,
    /// Stop after this many cycles [without this or --for: after 10min]
    #[arg(long, value_name = "N")]
    cycles: Option<u64>,
    /// Do not print the story
    #[arg(long)]
    quiet: bool,
    /// Print only this character's part of the story, and the presses; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "quiet")]
    who: Vec<String>,
    /// Write the counts of cycles and directives, and the time taken, as JSON (- is standard output)
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Write a web page of findings and plots (- is standard output)
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Rehearse with this many seeds, from --seed on, and report their spread
    #[arg(long, value_name = "N", requires = "report", value_parser = clap::value_parser!(u64).range(1..=32))]
    seeds: Option<u64>,
    /// Rehearse another play in the same way, and report the differences
    #[arg(long, value_name = "PLAY", requires = "report")]
    compare: Option<PathBuf>,
}

/// A play, with the inputs that were asked for.
struct Production<'a> {
    path: &'a Path,
    play: Play,
    agenda: Agenda,
}

/// Where the story goes. Only the first rehearsal's is told.
#[derive(Default)]
struct Telling {
    trace: Option<Output>,
    words: Option<Output>,
    /// Those whose lines are put in words, each with whether it has had one. If none, everyone.
    chosen: Vec<(Name, bool)>,
    summary: Option<Output>,
}

pub(super) fn rehearse(options: &Rehearse) -> Result<(), Failure> {
    let (story, files) =
        (&options.story, [&options.story.trace, &options.summary, &options.report]);
    check_paths(files)?;
    let paths = [story.play()].into_iter().chain(options.compare.as_deref());
    let productions = paths.map(|path| options.produce(path)).collect::<Result<Vec<_>, _>>()?;
    let chosen = options.who.iter().map(|who| Ok((character(&productions[0].play, who)?, false)));
    let chosen = chosen.collect::<Result<_, Failure>>()?;
    let whole = |path: &Option<PathBuf>| path.as_deref().map(Output::replace).transpose();
    let is_told = !options.quiet && !files.into_iter().flatten().any(|path| is_standard(path));
    let mut telling = Telling {
        trace: story.trace.as_deref().map(Output::create).transpose()?,
        summary: whole(&options.summary)?,
        words: is_told.then(Output::standard),
        chosen,
    };
    let page = whole(&options.report)?;
    let mut report = Report::new(story.start(), story.visitors);
    super::stop_on_interrupt();
    'plays: for production in &productions {
        report.begin(production.path, &production.play);
        for later in 0..options.seeds.unwrap_or(1) {
            let (seed, telling) = (story.seed().wrapping_add(later), std::mem::take(&mut telling));
            options.run(production, seed, telling, page.is_some().then_some(&mut report))?;
            if is_stopped() {
                report.is_cut_short = true;
                break 'plays;
            }
        }
    }
    Ok(page.map_or(Ok(()), |page| report.write(page))?)
}

impl Rehearse {
    fn produce<'a>(&self, path: &'a Path) -> Result<Production<'a>, Failure> {
        let play = load(path)?;
        let agenda = self.story.agenda(&play, self.story.seed(), self.story.start(), None, true)?;
        Ok(Production { path, play, agenda })
    }

    /// The story time at which a rehearsal is over, unless it has had its cycles by then.
    fn end(&self) -> Time {
        let usual = self.cycles.is_none().then_some(USUAL_LENGTH);
        self.story.length.or(usual).map_or(Time::MAX, |length| self.story.start() + length)
    }

    /// One rehearsal.
    fn run(
        &self,
        Production { play, agenda, .. }: &Production<'_>,
        seed: u64,
        mut telling: Telling,
        report: Option<&mut Report>,
    ) -> Result<(), Failure> {
        let (start, end) = (self.story.start(), self.end());
        let is_traced = telling.words.is_some() || telling.trace.is_some() || report.is_some();
        let mut rehearsal = Rehearsal::new(play.program.clone(), seed, start, is_traced);
        rehearsal.set_threads(self.story.threads.into())?;
        let mut observer = report.is_some().then(|| Observer::new(play, start, &mut rehearsal));
        let mut agenda = agenda.with_visitors(self.story.visitors(play, seed, start));
        let progress = progress_bar(self.cycles.unwrap_or(end - start), telling.words.is_some());
        let (cpu, wall) = (ProcessTime::now(), Instant::now());
        let (mut now, mut lines) = (start, Vec::new());
        while self.cycles.is_none_or(|cycles| rehearsal.cycles() < cycles) && !is_stopped() {
            let Some(next) = agenda.next_step(&rehearsal) else { break };
            now = next.min(end);
            observer.iter_mut().for_each(|observer| observer.look_until(now, &mut rehearsal));
            if now == end {
                break;
            }
            rehearsal.step(now, &Vec::from_iter(agenda.due(now)))?;
            lines.extend(rehearsal.take_trace());
            observer.iter_mut().for_each(|observer| observer.hear(now, &lines, &mut rehearsal));
            lines.drain(..).try_for_each(|line| telling.tell(&line))?;
            for trouble in rehearsal.take_troubles() {
                let words = |colour| trouble.diagnostic().render(&play.sources, colour);
                observer.iter_mut().for_each(|observer| observer.note_trouble(words(false)));
                progress.suspend(|| remark(format!("{}\n", words(has_colour()))));
            }
            if !progress.is_hidden() {
                let played = now.saturating_sub(start);
                progress.set_position(self.cycles.map_or(played, |_| rehearsal.cycles()));
            }
        }
        progress.finish_and_clear();
        telling.finish(&rehearsal, cpu.elapsed().as_secs_f64(), wall.elapsed().as_secs_f64())?;
        if let Some((report, observer)) = report.zip(observer) {
            report.add(observer.finish(seed, now, &mut rehearsal));
        }
        Ok(())
    }
}

impl Telling {
    fn tell(&mut self, line: &Line) -> Result<(), Failure> {
        self.trace.iter_mut().try_for_each(|trace| trace.json(line))?;
        if !self.is_chosen(&line.what) {
            return Ok(());
        }
        Ok(self.words.iter_mut().try_for_each(|output| {
            story::in_words(line).map_or(Ok(()), |words| output.line(words))
        })?)
    }

    fn is_chosen(&mut self, what: &Happened) -> bool {
        let who = match what {
            Happened::Sensor { .. } => return true,
            Happened::Directive { who, .. }
            | Happened::Outcome { who, .. }
            | Happened::Emotion { who, .. }
            | Happened::Goal { who, .. }
            | Happened::Woke { who, .. }
            | Happened::Dozed { who, .. } => who,
        };
        let mut is_chosen = self.chosen.is_empty();
        for (_, has_spoken) in self.chosen.iter_mut().filter(|(name, _)| name == who) {
            (*has_spoken, is_chosen) = (true, true);
        }
        is_chosen
    }

    fn finish(mut self, rehearsal: &Rehearsal, cpu: f64, wall: f64) -> Result<(), Failure> {
        self.trace.iter_mut().chain(&mut self.words).try_for_each(Output::flush)?;
        let unheard = self.chosen.iter().filter(|(_, has_spoken)| !has_spoken);
        for (who, _) in unheard.filter(|_| self.words.is_some()) {
            remark(format!("note: `{who}` had no part in this story"));
        }
        if let Some(mut summary) = self.summary {
            summary.json(&json!({
                "cycles": rehearsal.cycles(),
                "character_cycles": rehearsal.character_cycles(),
                "cpu_seconds": cpu,
                "wall_seconds": wall,
                "directives": rehearsal.directives(),
            }))?;
            summary.finish()?;
        }
        Ok(())
    }
}

/// A character's name as the play spells it. One that may yet be spawned, or be found in a house,
/// is taken on trust.
fn character(play: &Play, name: &str) -> Result<Name, Failure> {
    let (checked, name) = (play.program.play(), normalised(name));
    let kinds = checked.kinds.iter().map(|kind| &*kind.name);
    let mut stems = kinds.chain(checked.town.iter().map(|town| &*town.census.name));
    let is_numbered = |stem: &str| {
        let rest = name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('_'));
        rest.is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    if stems.any(is_numbered) {
        return Ok(name.into());
    }
    let mut opening = Rehearsal::new(play.program.clone(), 0, 0, false);
    let found = opening.insight(&play.sources).character(&name);
    found.map_err(|why| Failure::usage(format!("--who: {why}")))
}

/// A bar on standard error, if that is a terminal and the story is not being printed to one.
fn progress_bar(length: u64, is_told: bool) -> ProgressBar {
    if is_told && std::io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("rehearsing {wide_bar} {percent:>3}%, {eta} left");
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
