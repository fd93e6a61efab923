//! The crowd trials.
