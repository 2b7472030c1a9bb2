//! `--json`. docs/json.md describes the format.

use serde::Serialize;

use crate::grading::assignment::Assignment;
use crate::report::record::StudentRecord;
use crate::submission::discovery::Download;
use crate::submission::inventory::FileRecord;

/// It changes only if a field is removed, or changes its meaning.
const VERSION: u32 = 1;

/// The results of one command.
#[derive(Serialize)]
pub struct CheckOutput {
    pub assignment: Assignment,
    /// The interpreter's version and path. It is None for a Rust solution.
    pub python: Option<String>,
    pub downloads: Vec<Download>,
    pub students: Vec<StudentRecord>,
    pub other_files: Vec<FileRecord>,
}

pub fn format_json(output: &CheckOutput) -> String {
    #[derive(Serialize)]
    struct Versioned<'a> {
        version: u32,
        #[serde(flatten)]
        output: &'a CheckOutput,
    }
    let versioned = Versioned { version: VERSION, output };
    serde_json_lenient::to_string_pretty(&versioned).expect("every key is a string") + "\n"
}
