//! Walking bodies.
