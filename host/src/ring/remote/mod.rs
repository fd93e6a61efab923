//! Modules that are outside the host. Each stands in the ring as any other does, and none can
//! hang it: under `--fast` a lost one ends the run, and live it is brought back.

mod body;
mod connection;
mod ledger;
mod mind;
mod source;
mod stages;
mod stored;
mod validation;
mod viewer;

pub(crate) use body::RemoteBody;
pub(crate) use ledger::Ledger;
pub(crate) use mind::RemoteMind;
pub(crate) use source::{LinkPolicy, Source};
pub(crate) use stages::Stages;
pub(crate) use validation::{Validator, check_frame};
