//! The casino and the park.
