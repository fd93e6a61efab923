//! `pathema rehearse`.

mod report;
mod words;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Instant;

use cpu_time::ProcessTime;
use indicatif::{ProgressBar, ProgressStyle};
use pathema_grammar::normalised;
use pathema_mind::Play;
use pathema_mind::hosting::{Rehearsal, Schedule};
use pathema_protocol::{Happened, Line, Name, Time};
use serde_json::json;

use crate::failure::Failure;
use crate::load::load;
use crate::output::{Output, check_paths, is_standard};
use crate::process::{has_colour, is_stopped, remark};
use crate::settings::Story;
use report::{Observer, Report};
pub(crate) use words::one_line;

/// How long a rehearsal is, unless it is told.
const USUAL_LENGTH: Time = 600_000;

/// A rehearsal, and what is written of it. A path of `-` is standard output.
pub struct Rehearse {
    /// What is told.
    pub story: Story,
    /// How many cycles to stop after.
    pub cycles: Option<u64>,
    /// Whether the story goes unprinted.
    pub quiet: bool,
    /// Those whose parts are printed, if not everyone's.
    pub who: Vec<String>,
    /// A file for the story.
    pub trace: Option<PathBuf>,
    /// A file for the counts and the time taken.
    pub summary: Option<PathBuf>,
    /// A file for a page of findings.
    pub report: Option<PathBuf>,
    /// How many seeds that is made from.
    pub seeds: Option<u64>,
    /// Another play for it to compare.
    pub compare: Option<PathBuf>,
    /// The title of an aim whose stimuli are played, or the start of it.
    pub aim: Option<String>,
}

/// A play, with the inputs that were asked for.
struct Prepared<'a> {
    path: &'a Path,
    play: Play,
    schedule: Schedule,
    aim: Option<usize>,
}

/// Where the story goes. Only the first rehearsal's is told.
#[derive(Default)]
struct StoryOutput {
    trace: Option<Output>,
    words: Option<Output>,
    /// Those whose lines are put in words, each with whether it has had one. If none, everyone.
    chosen: Vec<(Name, bool)>,
    summary: Option<Output>,
}

/// Runs the mind alone at full speed.
pub fn rehearse(options: &Rehearse) -> Result<(), Failure> {
    let (story, files) = (&options.story, [&options.trace, &options.summary, &options.report]);
    check_paths(files)?;
    let paths = [story.play()].into_iter().chain(options.compare.as_deref());
    let plays = paths.map(|path| options.prepare(path)).collect::<Result<Vec<_>, _>>()?;
    let chosen = options.who.iter().map(|who| Ok((character(&plays[0].play, who)?, false)));
    let chosen = chosen.collect::<Result<_, Failure>>()?;
    let whole = |path: &Option<PathBuf>| path.as_deref().map(Output::replace).transpose();
    let is_told = !options.quiet && !files.into_iter().flatten().any(|path| is_standard(path));
    let mut output = StoryOutput {
        trace: options.trace.as_deref().map(Output::create).transpose()?,
        summary: whole(&options.summary)?,
        words: is_told.then(Output::standard),
        chosen,
    };
    let page = whole(&options.report)?;
    let mut report = Report::new(story.start(), story.visitors);
    super::stop_on_interrupt();
    'plays: for prepared in &plays {
        let seeds = 0..options.seeds.unwrap_or(crate::aims::SEEDS);
        let measure = |_| crate::aims::measure(&prepared.play, seeds, &|| !is_stopped());
        let aims = page
            .as_ref()
            .map(measure)
            .transpose()
            .inspect_err(|why| remark(format!("warning: the aims are left out: {why}")));
        report.begin(prepared.path, &prepared.play, aims.ok().flatten().unwrap_or_default());
        for later in 0..options.seeds.unwrap_or(1) {
            let (seed, output) = (story.seed().wrapping_add(later), std::mem::take(&mut output));
            options.run(prepared, seed, output, page.is_some().then_some(&mut report))?;
            if is_stopped() {
                report.is_cut_short = true;
                break 'plays;
            }
        }
    }
    Ok(page.map_or(Ok(()), |page| report.write(page))?)
}

impl Rehearse {
    fn prepare<'a>(&self, path: &'a Path) -> Result<Prepared<'a>, Failure> {
        let play = load(path)?;
        let schedule =
            self.story.schedule(&play, self.story.seed(), self.story.start(), None, true)?;
        let titles = || play.checked().aims.iter().map(|aim| aim.title.as_str());
        let find = |wanted: &String| {
            let (wanted, all) = (normalised(wanted), Vec::from_iter(titles()));
            let found = titles()
                .position(|it| it == wanted)
                .or(titles().position(|it| it.starts_with(&wanted)));
            found.ok_or_else(|| {
                Failure::usage(format!("--aim: there is no {wanted:?} among {all:?}"))
            })
        };
        let aim = self.aim.as_ref().map(find).transpose()?;
        Ok(Prepared { path, play, schedule, aim })
    }

    /// The story time at which a rehearsal is over, unless it has had its cycles by then.
    fn end(&self, of_aim: Option<Time>) -> Time {
        let usual = self.cycles.is_none().then_some(of_aim.unwrap_or(USUAL_LENGTH));
        self.story.length.or(usual).map_or(Time::MAX, |length| self.story.start() + length)
    }

    /// One rehearsal.
    fn run(
        &self,
        Prepared { play, schedule, aim, .. }: &Prepared<'_>,
        seed: u64,
        mut output: StoryOutput,
        report: Option<&mut Report>,
    ) -> Result<(), Failure> {
        let (start, end) =
            (self.story.start(), self.end(aim.map(|it| play.checked().aims[it].length)));
        let is_traced = output.words.is_some() || output.trace.is_some() || report.is_some();
        let mut rehearsal = Rehearsal::new(play, seed, start, is_traced);
        aim.inspect(|&aim| rehearsal.follow_aim(aim));
        rehearsal.set_threads(self.story.threads)?;
        let mut observer = report.is_some().then(|| Observer::new(play, start, &mut rehearsal));
        rehearsal.schedule = schedule.with_visitors(self.story.visitors(play, seed, start));
        let progress = progress_bar(self.cycles.unwrap_or(end - start), output.words.is_some());
        let (cpu, wall) = (ProcessTime::now(), Instant::now());
        let (mut now, mut lines) = (start, Vec::new());
        while self.cycles.is_none_or(|cycles| rehearsal.cycles() < cycles) && !is_stopped() {
            let Some(next) = rehearsal.next_time() else { break };
            now = next.min(end);
            observer.iter_mut().for_each(|observer| observer.look_until(now, &mut rehearsal));
            if !rehearsal.step_before(end)? {
                break;
            }
            lines.extend(rehearsal.take_trace());
            observer.iter_mut().for_each(|observer| observer.hear(now, &lines, &mut rehearsal));
            lines.drain(..).try_for_each(|line| output.tell(&line))?;
            for problem in rehearsal.take_problems() {
                let words = |colour| problem.diagnostic().render(play.sources(), colour);
                observer.iter_mut().for_each(|observer| observer.note_problem(words(false)));
                progress.suspend(|| remark(format!("{}\n", words(has_colour()))));
            }
            if !progress.is_hidden() {
                let played = now.saturating_sub(start);
                progress.set_position(self.cycles.map_or(played, |_| rehearsal.cycles()));
            }
        }
        progress.finish_and_clear();
        output.finish(&rehearsal, cpu.elapsed().as_secs_f64(), wall.elapsed().as_secs_f64())?;
        if let Some((report, observer)) = report.zip(observer) {
            report.add(observer.finish(seed, now, &mut rehearsal));
        }
        Ok(())
    }
}

impl StoryOutput {
    fn tell(&mut self, line: &Line) -> Result<(), Failure> {
        self.trace.iter_mut().try_for_each(|trace| trace.json(line))?;
        if !self.is_chosen(&line.what) {
            return Ok(());
        }
        Ok(self.words.iter_mut().try_for_each(|output| {
            words::in_words(line).map_or(Ok(()), |words| output.line(words))
        })?)
    }

    fn is_chosen(&mut self, what: &Happened) -> bool {
        let others = if let Happened::Conversation { with, .. } = what { &with[..] } else { &[] };
        let who = match what {
            Happened::Sensor { .. } => return true,
            Happened::Directive { who, .. }
            | Happened::Line { who, .. }
            | Happened::Caption { who, .. }
            | Happened::Conversation { who, .. }
            | Happened::Outcome { who, .. }
            | Happened::Emotion { who, .. }
            | Happened::Goal { who, .. }
            | Happened::Woke { who, .. }
            | Happened::Dozed { who, .. } => who,
        };
        let mut is_chosen = self.chosen.is_empty();
        for (_, has_spoken) in
            self.chosen.iter_mut().filter(|(name, _)| name == who || others.contains(name))
        {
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
    let (checked, name) = (play.checked(), normalised(name));
    let kinds = checked.kinds.iter().map(|kind| &*kind.name);
    let mut stems = kinds.chain(checked.town.iter().map(|town| &*town.census.name));
    let is_numbered = |stem: &str| {
        let rest = name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('_'));
        rest.is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    if stems.any(is_numbered) {
        return Ok(name.into());
    }
    let mut opening = Rehearsal::new(play, 0, 0, false);
    let found = opening.insight().character(&name);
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
