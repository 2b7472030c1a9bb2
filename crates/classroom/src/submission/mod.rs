//! Finds students and their solutions in a class's download, and accounts for every file.

mod archive;
mod attempt;
mod dependencies;
pub mod discovery;
pub mod entry;
pub mod file_kinds;
pub mod formats;
pub mod inventory;
mod layout;
mod plain;
pub mod rust_solution;
pub mod student;
pub mod walker;
