//! Modules in other processes.
