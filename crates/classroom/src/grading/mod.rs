//! Plays scenarios against a solution, and decides the verdicts.

pub mod assignment;
pub mod console;
pub mod games;
pub mod precondition;
pub mod result;
mod startup;
pub mod window;
