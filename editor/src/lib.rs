//! Pathema's formatter and language server.
