//! Evaluation: a play as closures and tables (`compile`), and what those run against (`context`).
//!
//! A [`Context`]'s methods only read a character, bind variables and draw dice. Whatever changes one is a
//! function that has to be imported: from here if an effect can do it, and else from one of the phases.

pub(crate) mod attributes;
mod budget;
pub(crate) mod compile;
pub(crate) mod context;
pub(crate) mod emotions;
pub(crate) mod events;
pub(crate) mod fading;
pub(crate) mod hearsay;
mod liking;
pub(crate) mod models;
pub(crate) mod observer;
pub(crate) mod opinions;
pub(crate) mod output;
mod sight;
pub(crate) mod stack;
mod steadiness;
#[cfg(test)]
mod tests;
mod wording;

pub(crate) use attributes::{
    HIGH, LOW, RATE, SINCE, drifted, kept_in_range, on_curve, set_attribute, within,
};
pub(crate) use budget::Share;
pub(crate) use compile::action::{Action, Call};
pub(crate) use compile::conversation::{Beat, Menu};
pub(crate) use compile::effect::{Effect, apply, believe};
pub(crate) use compile::expression::Code;
pub(crate) use compile::goal::{Achieve, Instruction, Link, Plan, Role};
pub(crate) use compile::joins::{Joins, Plan as JoinPlan};
pub(crate) use compile::listeners::Cue;
pub(crate) use compile::parts::{Attribute, Reaction, Slot, own_names};
pub(crate) use compile::pattern::{EventPattern, Occurrence};
pub(crate) use compile::persona::Persona;
pub(crate) use compile::rule::{BITS, Rule, Sense};
pub(crate) use compile::search::{Choice, Condition};
pub(crate) use compile::speech::{Phrase, Strings};
pub(crate) use compile::{CompiledPlay, Compiler, topic, topic_count, topic_of};
pub(crate) use context::{Context, Others, Scratch};
pub(crate) use emotions::{Stirred, launch, leave_marks};
pub(crate) use events::KeptEvent;
pub(crate) use fading::fade;
pub(crate) use models::{hear_of, know_for_good, know_the_seen, model_for};
pub(crate) use observer::{Observed, Observer};
pub(crate) use opinions::{HALF_LIFE, imagine, inherit_detail};
pub(crate) use output::{Opening, Outgoing, Output, Problem, Waiting, in_cast_order};
