//! The options that say where modules are, and who may reach them.

use std::path::Path;
use std::time::Duration;

use clap::{Args, ValueEnum};
use pathema_protocol::{GREATEST_WHOLE, Time};

use super::arguments::duration;
use super::{Failure, STOP};
use crate::link::{Access, Address, Place, Spec};
use crate::ring::remote::Terms;

/// One of the built-in modules of a kind, or a replacement.
#[derive(Clone)]
pub(super) enum Choice<T> {
    BuiltIn(T),
    Outside(Spec),
}

/// What both ends of a link take.
#[derive(Args, Clone)]
#[command(next_help_heading = "Links to other processes")]
pub(super) struct Line {
    /// The token that clients must give, and that is given to servers [default: $PATHEMA_TOKEN]
    #[arg(long, value_name = "TEXT")]
    token: Option<String>,
    /// Let pages from this origin connect, besides those on localhost; may be repeated
    #[arg(long, value_name = "URL")]
    origin: Vec<String>,
    /// Send messages of over 60,000 bytes in parts
    #[arg(long)]
    pub split: bool,
}

/// What a host takes.
#[derive(Args, Clone)]
pub(super) struct Hosting {
    #[command(flatten)]
    line: Line,
    /// How long an outside module has to start, and to answer [default: 10s; live, 3s to answer]
    #[arg(long, value_name = "TIME", value_parser = patience)]
    patience: Option<Time>,
}

/// What a module on its own takes.
#[derive(Args)]
pub(super) struct Serving {
    #[command(flatten)]
    pub line: Line,
    /// Serve WebSocket clients at a port or HOST:PORT, not standard input and output
    #[arg(long, value_name = "ADDRESS", conflicts_with = "connect")]
    listen: Option<Address>,
    /// Connect to a host that was given listen:ADDRESS
    #[arg(long, value_name = "ws://ADDRESS", value_parser = Spec::url)]
    connect: Option<String>,
}

impl<T> Choice<T> {
    pub fn outside(&self) -> Option<&Spec> {
        if let Self::Outside(spec) = self { Some(spec) } else { None }
    }
}

impl<T: PartialEq> PartialEq<T> for Choice<T> {
    fn eq(&self, other: &T) -> bool {
        matches!(self, Self::BuiltIn(built_in) if built_in == other)
    }
}

impl Hosting {
    /// The terms for some modules, if they can be kept.
    pub fn terms<'a>(
        &self,
        specs: impl IntoIterator<Item = &'a Spec>,
        play: &Path,
        seed: u64,
        is_live: bool,
    ) -> Result<Terms, Failure> {
        let access = Access::new(self.line.token.clone(), self.line.origin.clone());
        for spec in specs {
            check_seed(seed)?;
            if let Spec::Listen(address) = spec {
                access.permits(*address).map_err(Failure::usage)?;
            }
        }
        let patience = self.patience.map(Duration::from_millis);
        Ok(Terms {
            vitals: Default::default(),
            is_live,
            patience,
            access,
            splits: self.line.split,
            play: play.into(),
            stop: &STOP,
        })
    }
}

impl Serving {
    /// Where to serve, and whom.
    pub fn place(&self) -> Result<(Place, Access), Failure> {
        let access = Access::new(self.line.token.clone(), self.line.origin.clone());
        self.listen.map_or(Ok(()), |address| access.permits(address)).map_err(Failure::usage)?;
        let place = self.listen.map(Place::Listen).or(self.connect.clone().map(Place::Connect));
        Ok((place.unwrap_or(Place::Standard), access))
    }
}

/// Refuses a seed that another language would round.
pub(super) fn check_seed(seed: u64) -> Result<(), Failure> {
    let why = format!(
        "--seed: with a module in another process it is {GREATEST_WHOLE} at most (53 bits)"
    );
    if seed > GREATEST_WHOLE { Err(Failure::usage(why)) } else { Ok(()) }
}

pub(super) fn choice<T: ValueEnum>(text: &str) -> Result<Choice<T>, String> {
    let built_in = || {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names = Vec::from_iter(values.map(|value| value.get_name().to_owned())).join(", ");
        T::from_str(text, false).map_err(|_| format!("write {names}, {}", Spec::FORMS))
    };
    Spec::read(text)
        .map_or_else(|| built_in().map(Choice::BuiltIn), |spec| spec.map(Choice::Outside))
}

pub(super) fn spec(text: &str) -> Result<Spec, String> {
    Spec::read(text).unwrap_or_else(|| Err(format!("write {}", Spec::FORMS)))
}

fn patience(text: &str) -> Result<Time, String> {
    Some(duration(text)?).filter(|&time| time > 0).ok_or("it must be more than 0s".into())
}
