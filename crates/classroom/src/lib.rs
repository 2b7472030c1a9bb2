//! The tools for a class: `check`, `compare` and `--explain`. This crate depends only on the engine.
//! Each group of modules below uses only the groups above it.

pub mod args;
pub mod runner;

pub mod analysis;

pub mod grading;
pub mod submission;

pub mod report;

pub mod check;
pub mod lecture;
