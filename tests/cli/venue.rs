//! Venue files, and the devices that they name.

mod file;
mod hall;
mod lights;
mod osc;
mod packet;
#[cfg(unix)]
mod serial;
mod tracker;
#[cfg(all(feature = "graphics", target_os = "linux"))]
mod window;
