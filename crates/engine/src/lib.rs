//! What the two games are built on. This crate never imports the student's code.

pub mod draw;
pub mod game;
pub mod trace;
