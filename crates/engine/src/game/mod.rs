//! The rules, the computer opponent, the terminal and the event loop.

pub mod args;
pub mod computer;
pub mod events;
pub mod extras;
pub mod grid;
pub mod names;
pub mod parse;
pub mod rng;
pub mod rules;
pub mod state;
pub mod terminal;
pub mod trace_output;
pub mod window;
mod worker;
