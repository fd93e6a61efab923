//! The formatter, the language server and the starter play.
