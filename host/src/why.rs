//! `pathema why`.

use pathema_grammar::normalised;
use pathema_mind::hosting::{Inspector, Reason, Rehearsal};
use pathema_protocol::{Fault, Time, clock};

use crate::failure::Failure;
use crate::load::load;
use crate::output::Output;
use crate::process::{has_colour, is_stopped, remark};
use crate::replay::Replayer;
use crate::settings::Story;
use crate::store::sort_of;

/// A question about a character.
pub struct Why {
    /// What is told. Its play may be a recording.
    pub story: Story,
    /// The character.
    pub who: String,
    /// The story time to ask about.
    pub at: Time,
    /// An action that it is not doing, to ask about instead.
    pub not: Option<String>,
    /// Whether the answer is in JSON.
    pub json: bool,
}

/// Prints the answer.
pub fn why(options: &Why) -> Result<(), Failure> {
    super::stop_on_interrupt();
    if sort_of(options.story.play()) == Some("recording") {
        in_recording(options)
    } else {
        in_rehearsal(options)
    }
}

fn in_recording(options: &Why) -> Result<(), Failure> {
    let Story { seed, start, press, watch, visitors, locale, .. } = &options.story;
    if seed.or(*start).is_some()
        || locale.is_some()
        || visitors.is_some()
        || press.len() + watch.len() > 0
    {
        return Err(Failure::usage("a recording has its own seed, start and inputs"));
    }
    let mut replayer = Replayer::open(options.story.play(), false, options.story.threads)?;
    let outside =
        || Failure::usage("it was recorded with an outside mind, which cannot be looked into");
    let begins = replayer.ring.time();
    if options.at < begins {
        return Err(Failure::usage(format!("--at: the recording begins at {}", clock(begins))));
    }
    options.keep_reasons(&mut replayer.ring.built_in().ok_or_else(outside)?.insight());
    replayer.play(options.at + 1, &mut (), &mut (), |_| Ok(()))?;
    let ends = replayer.ring.time();
    if is_stopped() {
        return Err(Fault::new("interrupted").into());
    } else if replayer.is_at_end && options.at > ends {
        return Err(Failure::usage(format!("--at: the recording ends at {}", clock(ends))));
    }
    options.answer(&mut replayer.ring.built_in().ok_or_else(outside)?.insight())
}

fn in_rehearsal(options: &Why) -> Result<(), Failure> {
    let story = &options.story;
    if options.at < story.start() {
        return Err(Failure::usage("--at is before --start; give the story time"));
    }
    let play = load(story.play())?;
    let mut rehearsal = Rehearsal::new(&play, story.seed(), story.start(), false);
    rehearsal.schedule = story.schedule(&play, story.seed(), story.start(), None, true)?;
    rehearsal.set_threads(story.threads)?;
    options.keep_reasons(&mut rehearsal.insight());
    while rehearsal.step_before(options.at + 1)? {
        if is_stopped() {
            return Err(Fault::new("interrupted").into());
        }
        for problem in rehearsal.take_problems() {
            remark(format!("{}\n", problem.diagnostic().render(play.sources(), has_colour())));
        }
    }
    rehearsal.wait_until(options.at);
    options.answer(&mut rehearsal.insight())
}

impl Why {
    /// Has the mind keep the character's reasons. One who is yet to be spawned is taken on trust.
    fn keep_reasons(&self, inspector: &mut Inspector<'_>) {
        inspector.witness([normalised(&self.who).into()]);
    }

    fn answer(&self, inspector: &mut Inspector<'_>) -> Result<(), Failure> {
        let reasons = match &self.not {
            Some(verb) => inspector.why_not(&self.who, verb),
            None => inspector.why(&self.who),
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
