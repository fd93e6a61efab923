//! `pathema why`.

use clap::Args;
use pathema_grammar::normalised;
use pathema_mind::{Insight, Reason, Rehearsal};
use pathema_protocol::{Fault, Time, clock};

use super::arguments::{PLAY_HELP, Story, duration};
use super::output::{Output, remark};
use super::replay::Replayer;
use super::{Failure, has_colour, is_stopped, load};
use crate::store::sort_of;

#[derive(Args)]
#[command(
    mut_arg("play", |play| {
        play.required(true).index(1).help(format!("{PLAY_HELP}; or a recording"))
    }),
    mut_args(|argument| {
        let is_idle = ["length", "trace", "fast"].contains(&argument.get_id().as_str());
        argument.hide(is_idle)
    }),
)]
pub(super) struct Why {
    #[command(flatten)]
    story: Story,
    /// The character
    #[arg(index = 2)]
    who: String,
    /// The story time to ask about, such as 12s or 2h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    at: Time,
    /// Ask why it is not doing this action instead
    #[arg(long, value_name = "VERB")]
    not: Option<String>,
    /// Write the answer as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn why(options: &Why) -> Result<(), Failure> {
    super::stop_on_interrupt();
    if sort_of(options.story.play()) == Some("recording") {
        in_recording(options)
    } else {
        in_rehearsal(options)
    }
}

fn in_recording(options: &Why) -> Result<(), Failure> {
    let Story { seed, start, press, watch, visitors, .. } = &options.story;
    if seed.or(*start).is_some() || visitors.is_some() || press.len() + watch.len() > 0 {
        return Err(Failure::usage("a recording has its own seed, start and inputs"));
    }
    let mut replayer = Replayer::open(options.story.play(), false, options.story.threads.into())?;
    let outside =
        || Failure::usage("it was recorded with an outside mind, which cannot be looked into");
    let begins = replayer.ring.time();
    if options.at < begins {
        return Err(Failure::usage(format!("--at: the recording begins at {}", clock(begins))));
    }
    options.attend(&mut replayer.ring.writer().ok_or_else(outside)?.insight());
    replayer.play(options.at + 1, &mut (), &mut (), |_| Ok(()))?;
    let ends = replayer.ring.time();
    if is_stopped() {
        return Err(Fault::new("interrupted").into());
    } else if replayer.is_at_end && options.at > ends {
        return Err(Failure::usage(format!("--at: the recording ends at {}", clock(ends))));
    }
    options.answer(&mut replayer.ring.writer().ok_or_else(outside)?.insight())
}

fn in_rehearsal(options: &Why) -> Result<(), Failure> {
    let story = &options.story;
    if options.at < story.start() {
        return Err(Failure::usage("--at is before --start; give the story time"));
    }
    let play = load(story.play())?;
    let mut agenda = story.agenda(&play, story.seed(), story.start(), None, true)?;
    let mut rehearsal = Rehearsal::new(play.program.clone(), story.seed(), story.start(), false);
    rehearsal.set_threads(story.threads.into())?;
    options.attend(&mut rehearsal.insight(&play.sources));
    while let Some(time) = agenda.next_step(&rehearsal).filter(|&time| time <= options.at) {
        if is_stopped() {
            return Err(Fault::new("interrupted").into());
        }
        rehearsal.step(time, &Vec::from_iter(agenda.due(time)))?;
        for trouble in rehearsal.take_troubles() {
            remark(format!("{}\n", trouble.diagnostic().render(&play.sources, has_colour())));
        }
    }
    rehearsal.wait_until(options.at);
    options.answer(&mut rehearsal.insight(&play.sources))
}

impl Why {
    /// Has the mind keep the character's reasons. One who is yet to be spawned is taken on trust.
    fn attend(&self, insight: &mut Insight<'_>) {
        insight.witness([normalised(&self.who).into()]);
    }

    fn answer(&self, insight: &mut Insight<'_>) -> Result<(), Failure> {
        let reasons = match &self.not {
            Some(verb) => insight.why_not(&self.who, verb),
            None => insight.why(&self.who),
        };
        let (reasons, mut output) = (reasons.map_err(Failure::usage)?, Output::standard());
        match self.json {
            true => output.json(&reasons)?,
            false => {
                reasons.iter().flat_map(Reason::lines).try_for_each(|line| output.line(line))?
            }
        }
        Ok(output.flush()?)
    }
}
