//! The replacement modules in `examples/`.
