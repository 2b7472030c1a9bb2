//! The binary's command line, console game and extras. These tests need no display.

#[path = "../support/mod.rs"]
mod support;

mod cli;
mod console;
mod extras;
