//! The console assignment's grader. It plays complete games, and records the real calls.

mod coin;
pub mod criterion;
mod dictionary;
mod evaluation;
mod findings;
mod game_checker;
pub mod grader;
mod players;
mod probes;
pub mod scenarios;
mod session;
mod startup;
