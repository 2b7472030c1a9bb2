//! Version 2 of `.tic-tac-toe-report`. This is a stored format: later releases must read it.

use std::collections::{BTreeMap, HashSet};

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::grading::assignment::Assignment;
use crate::report::directory::is_relative_name;
use crate::report::record::StudentRecord;
use crate::submission::discovery::Download;
use crate::submission::inventory::FileRecord;
use crate::submission::student::StudentKey;

const VERSION: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    /// None until the first write.
    pub assignment: Option<Assignment>,
    /// The CRC-32 of each page and picture, as it was written.
    pub checksums: BTreeMap<String, u32>,
    pub downloads: Vec<Download>,
    pub students: Vec<StoredStudent>,
    /// Indexes of `students`, in the order in which the marker sorted `grades.csv`.
    pub row_order: Vec<usize>,
    pub other_files: Vec<FileRecord>,
    /// The separator that the marker saved `grades.csv` with.
    pub delimiter: Option<char>,
    /// The columns that the marker added, and the rows that belong to no student.
    pub added_columns: Vec<String>,
    pub added_rows: Vec<Vec<String>>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct StoredStudent {
    pub record: StudentRecord,
    /// None for a student from a version 1 report who has not been graded since.
    pub key: Option<StudentKey>,
    pub is_directory: bool,
    /// The start of the names of the page and the pictures.
    pub stem: String,
    pub submission: SubmissionVersion,
    /// The fingerprint and the path of each submission that a later one replaced.
    pub replaced_submissions: Vec<(String, String)>,
    /// Set if the student resubmitted after the marker's last decision or comment.
    pub has_stale_decision: bool,
    /// One for each of `Manifest::added_columns`, or fewer.
    pub added_cells: Vec<String>,
    /// The page from a version 1 report, which has no data to render it from.
    pub old_page: Option<String>,
}

/// What was graded, and with what.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SubmissionVersion {
    pub fingerprint: String,
    /// As `Attempt::order`.
    pub order: String,
    pub grader: String,
    pub python: Option<String>,
}

impl StoredStudent {
    pub fn format_page_name(&self) -> String {
        format!("students/{}.html", self.stem)
    }
}

impl Manifest {
    pub fn parse_json(text: &str) -> anyhow::Result<Manifest> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let manifest = serde_json_lenient::from_str::<Manifest>(text);
        let version = match &manifest {
            Ok(manifest) => manifest.version,
            Err(_) => serde_json_lenient::from_str::<Header>(text)?.version,
        };
        ensure!(version <= VERSION, "a later release of tic-tac-toe wrote it");
        let manifest = manifest?;
        let is_valid = |student: &StoredStudent| {
            let solution = student.record.solutions.get(student.record.counted_index);
            is_relative_name(&student.stem)
                && solution.is_some_and(|solution| solution.rules.len() == 7)
        };
        ensure!(
            manifest.students.iter().all(is_valid)
                && manifest.checksums.keys().all(|name| is_relative_name(name)),
            "its manifest is damaged"
        );
        Ok(manifest)
    }

    /// The students who are not in `row_order` come last.
    pub fn list_sorted_students(&self) -> impl Iterator<Item = &StoredStudent> {
        let mut visited = HashSet::new();
        let indexes = self.row_order.iter().copied().chain(0..self.students.len());
        indexes
            .filter(move |index| visited.insert(*index))
            .filter_map(|index| self.students.get(index))
    }

    pub fn encode_json(self) -> String {
        serde_json_lenient::to_string(&Manifest { version: VERSION, ..self })
            .expect("every key is a string")
    }
}
