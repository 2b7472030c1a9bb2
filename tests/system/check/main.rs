//! `check`, through the real program. `PYTHON` names a Python to use in place of the one it finds.

#![cfg(target_os = "linux")]

mod class;
mod console;
mod feedback;
mod files;
mod fixtures;
mod identity;
mod inventory;
mod lesson;
mod limits;
mod machine;
mod merge;
mod mutants;
mod pages;
mod samples;
mod sandbox;
mod update;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use driver::build_command;
use driver::process::{ProcessOutput, run_to_end};
use tempfile::TempDir;

const PYTHON_REFERENCE: &str = include_str!("../../../python/window_game.py");

/// Returns the Python version from its dividing line on.
fn get_starter_code() -> &'static str {
    &PYTHON_REFERENCE[PYTHON_REFERENCE.find("\n# -----").unwrap()..]
}

fn build_check_command(directory: &Path, arguments: &[&str]) -> Command {
    let mut command = build_command(&["check"]);
    command.args(arguments).current_dir(directory).env_remove("CARGO_PKG_NAME");
    command.args(env::var("PYTHON").iter().flat_map(|python| ["--python", python]));
    command
}

fn run_check(directory: impl AsRef<Path>, arguments: &[&str]) -> ProcessOutput {
    run_to_end(&mut build_check_command(directory.as_ref(), arguments), "")
}

fn create_directory<Bytes: AsRef<[u8]>>(files: &[(&str, Bytes)]) -> TempDir {
    let directory = TempDir::with_prefix("check-").unwrap();
    for (name, bytes) in files {
        fs::create_dir_all(directory.path().join(name).parent().unwrap()).unwrap();
        fs::write(directory.path().join(name), bytes).unwrap();
    }
    directory
}

/// Returns the path and content of each file under `directory`.
fn read_tree(directory: impl AsRef<Path>) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(directory).sort_by_file_name().into_iter().flatten();
    entries.map(|entry| (entry.path().into(), fs::read(entry.path()).unwrap_or_default())).collect()
}

/// Returns text such as "ppFpppu" from the report on one solution. It is empty if the solution
/// could not be graded.
fn parse_verdicts(report: &str) -> String {
    let lines =
        report.lines().skip(1).filter(|line| !line.starts_with([' ']) && line.contains("  "));
    lines.filter_map(|line| abbreviate_verdict(line.split_whitespace().nth(1)?)).collect()
}

/// The first cell, the verdicts and the note of each row of a CSV.
fn parse_rows(csv: &str) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let note_index = reader.headers().unwrap().iter().position(|name| name == "note").unwrap();
    for record in reader.records() {
        let cells: Vec<String> = record.unwrap().iter().map(String::from).collect();
        let verdicts = cells.iter().filter_map(|cell| abbreviate_verdict(cell)).collect();
        rows.push([cells[0].replace('\\', "/"), verdicts, cells[note_index].clone()]);
    }
    rows
}

fn abbreviate_verdict(verdict: &str) -> Option<char> {
    match verdict {
        "pass" => Some('p'),
        "fail" => Some('F'),
        "unsure" => Some('u'),
        _ => None,
    }
}
