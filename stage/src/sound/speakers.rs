//! The sound card, where the build and the machine both have one.

use kira::DefaultBackend;

use super::desk::{Desk, Room};

/// A desk that plays through the default sound card, or the reason why there is none.
#[cfg(feature = "speakers")]
pub(super) fn open(room: &Room) -> Result<Desk<DefaultBackend>, String> {
    // With no card, ALSA prints a screenful about its configuration. This keeps what it says on
    // this thread in a buffer instead, and if that fails the only harm is the screenful.
    #[cfg(target_os = "linux")]
    let _chatter = alsa::Output::local_error_handler();
    Desk::open(room).map_err(|why| format!("no sound card could be opened ({why})"))
}

/// The reason why this build can have no desk that plays through a sound card.
#[cfg(not(feature = "speakers"))]
pub(super) fn open(_: &Room) -> Result<Desk<DefaultBackend>, String> {
    Err("this build of Pathema was made without its `sound` feature".to_owned())
}
