//! The plays that are built into Pathema.

/// Each file's path from this folder, and its text.
pub const FILES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/scripts.rs"));
