//! The movement that `--poses` writes.
