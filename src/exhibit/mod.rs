//! What keeps a show going for months with no one there.
//!
//! There are two processes. The *supervisor* holds the state folder's lock, writes the log and
//! starts the *show*, again and again. The show is a live run with a `Minder`, which tells the
//! supervisor how it is, and a `Saver`, which puts its states on the `Shelf`.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

mod folder;
mod hours;
mod journal;
mod minder;
mod saver;
mod shelf;
mod supervisor;
mod time_zone;
mod word;

pub(crate) use folder::Folder;
pub(crate) use hours::Hours;
pub(crate) use minder::Minder;
pub(crate) use saver::Saver;
pub(crate) use shelf::Shelf;
pub(crate) use supervisor::Supervisor;
pub(crate) use time_zone::check_time_zone;
pub(crate) use word::{Brief, Ending, Task};
