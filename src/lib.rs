//! Two first-term Python assignments, rebuilt in Rust. Read `starter.rs` first, and then
//! `console.rs`. docs/map.md describes the rest of the source.

pub mod console;
pub mod solution;
pub mod starter;

// The two games import these as `crate::draw` and `crate::game`.
pub use engine::{draw, game};
