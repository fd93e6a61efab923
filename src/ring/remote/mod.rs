//! Modules that are outside the host. Each stands in the ring as any other does, and none can
//! hang it: under `--fast` a lost one ends the run, and live it is brought back.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

mod body;
mod gallery;
mod ledger;
mod mind;
mod post;
mod repertory;
mod source;
mod vetting;
mod viewer;

pub(crate) use body::RemoteBody;
pub(crate) use gallery::Gallery;
pub(crate) use mind::RemoteMind;
pub(crate) use repertory::Repertory;
pub(crate) use source::{Source, Terms};
pub(crate) use vetting::{Vetter, check_frame};
