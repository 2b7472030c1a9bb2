//! Writes results: to a terminal, as CSV or JSON, and to a report directory.

pub mod commands;
pub mod conversion;
pub mod csv;
mod details;
pub mod directory;
pub mod json;
pub mod record;
mod snapshot;
pub mod terminal;
