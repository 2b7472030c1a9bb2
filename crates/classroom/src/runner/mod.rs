//! Runs a solution in a child process, and records what it does.

mod child_registry;
mod process;
pub mod protocol;
pub mod python;
pub mod response;
pub mod rust_server;
pub mod settings;
pub mod solution;
pub mod source;
pub mod temporary_directory;
