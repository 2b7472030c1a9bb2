//! Helpers for the tests that run the binary.

#![allow(dead_code, reason = "each test target uses only some of them")]

pub mod process;
pub mod samples;

use std::process::Command;

pub fn build_command(arguments: &[&str]) -> Command {
    process::build_headless_command(env!("CARGO_BIN_EXE_tic-tac-toe"), arguments)
}

/// Asserts that `criterion` passes in the output of `check`. On failure, prints its explanation.
#[track_caller]
pub fn assert_passes(report: &str, criterion: &str) {
    let mut lines = report.lines().skip_while(|line| !line.starts_with(&format!("{criterion}  ")));
    let Some(verdict) = lines.next() else { panic!("\n{report}") };
    let details = lines.clone().take_while(|line| line.starts_with(' '));
    let details: Vec<&str> =
        details.chain(lines.filter(|line| line.starts_with("note:"))).collect();
    assert!(verdict.contains("  pass  "), "\n{verdict}\n{}\n", details.join("\n"));
}
