//! Houses, families and their days.
