//! The main thread's part in a run: it draws the latest view, and passes on what visitors do.

#[cfg(feature = "graphics")]
mod graphical;
#[cfg(not(feature = "graphics"))]
mod headless;
#[cfg(feature = "graphics")]
mod screen_input;

#[cfg(feature = "graphics")]
pub(crate) use graphical::Display;
#[cfg(not(feature = "graphics"))]
pub(crate) use headless::Display;
