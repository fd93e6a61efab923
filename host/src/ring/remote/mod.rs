//! Modules that are outside the host. Each stands in the ring as any other does, and none can
//! hang it: under `--fast` a lost one ends the run, and live it is brought back.

pub(crate) mod body;
mod connection;
pub(crate) mod ledger;
pub(crate) mod mind;
pub(crate) mod source;
pub(crate) mod stages;
mod stored;
pub(crate) mod validation;
mod viewer;

pub(crate) use ledger::Ledger;
