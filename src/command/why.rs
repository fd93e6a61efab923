//! `pathema why`.

use clap::Args;
use pathema_grammar::normalised;
use pathema_mind::{Insight, Reason, Rehearsal};
use pathema_protocol::{Fault, Time};

use super::arguments::{Story, duration};
use super::output::{Output, remark};
use super::{Failure, has_colour, is_stopped, load};

#[derive(Args)]
#[command(
    mut_arg("play", |play| play.required(true).default_value(None).index(1)),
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
    let story = &options.story;
    if options.at < story.start {
        return Err(Failure::usage("--at is before --start; give the story time"));
    }
    let play = load(&story.play)?;
    let mut agenda = story.agenda(&play, true)?;
    let mut rehearsal = Rehearsal::new(play.program.clone(), story.seed, story.start, false);
    rehearsal.set_threads(story.threads.into())?;
    options.attend(&mut rehearsal.insight(&play.sources));
    super::stop_on_interrupt();
    while let Some(time) = rehearsal
        .next_time()
        .into_iter()
        .chain(agenda.next_time())
        .min()
        .filter(|&time| time <= options.at)
    {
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
