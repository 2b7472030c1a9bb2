//! Generates a copy of `src/starter.rs` that records each line, variable and helper call. The
//! binary uses it for `--trace`, `--explain`, `compare` and `check`. The plain game does not.

use std::path::Path;
use std::{env, fs, io};

const TARGETS_TYPE: &str = "Option<(&[u32], &[f64])>";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/starter.rs");
    // The library is compiled first, and reports a missing or invalid file.
    let source = fs::read_to_string("src/starter.rs").unwrap_or_default();
    let code = match instrument::instrument_module("starter", &source) {
        Some(module) => {
            format!("{module} const TARGETS: {TARGETS_TYPE} = Some(starter::COVERAGE_TARGETS);")
        }
        None => format!("use tic_tac_toe::starter; const TARGETS: {TARGETS_TYPE} = None;"),
    };
    let output_directory = env::var_os("OUT_DIR").unwrap_or_default();
    fs::write(Path::new(&output_directory).join("starter.rs"), code)
}
