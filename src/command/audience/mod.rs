//! The main thread's part in a run: it draws the latest view, and passes on what visitors do.

#[cfg(not(feature = "graphics"))]
mod blind;
#[cfg(feature = "graphics")]
mod seeing;
#[cfg(feature = "graphics")]
mod usher;

#[cfg(not(feature = "graphics"))]
pub(super) use blind::Audience;
#[cfg(feature = "graphics")]
pub(super) use seeing::Audience;
