//! The results for a student, as plain data. Every output is written from these.
//!
//! They are also the format of `--json` and part of a stored report, so a field is never renamed or
//! removed, and a new one needs a default. docs/json.md describes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::submission::inventory::FileRecord;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StudentRecord {
    pub name: String,
    pub id: String,
    pub is_late: bool,
    /// Oldest attempt first. There is at least one.
    pub solutions: Vec<SolutionRecord>,
    /// The index of the solution that counts.
    pub counted_index: usize,
    /// About the choice of that solution.
    pub notes: Vec<String>,
    pub files: Vec<FileRecord>,
    /// The verdicts that the marker changed, by rule.
    pub decisions: BTreeMap<String, VerdictKind>,
    pub comment: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SolutionRecord {
    /// The path as the marker knows it.
    pub file: String,
    /// The file name that the student chose.
    pub name: String,
    pub is_rust: bool,
    /// Whether `file` can be given to another command.
    pub runs_in_place: bool,
    /// Set if the solution could not be graded. Every verdict is then `unsure`.
    pub error: Option<ErrorRecord>,
    pub rules: Vec<RuleRecord>,
    pub notes: Vec<String>,
    /// One sentence for each finding.
    pub summary: Vec<String>,
    pub endings: Vec<EndingRecord>,
    /// Only a report keeps the code and the pictures.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub code: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ErrorRecord {
    pub message: String,
    pub is_other_assignment: bool,
    /// If set, another run can give verdicts for the same file.
    #[serde(default)]
    pub is_machine_fault: bool,
    pub locations: Vec<Location>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RuleRecord {
    pub name: String,
    pub description: String,
    pub is_extra_credit: bool,
    pub verdict: VerdictKind,
    /// Why the verdict is `unsure`.
    pub reason: Option<String>,
    /// The explanation of a `fail`.
    pub details: Vec<Detail>,
    pub locations: Vec<Location>,
    pub replay: Option<Replay>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub svg: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VerdictKind {
    Pass,
    Fail,
    Unsure,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Detail {
    pub label: String,
    pub lines: Vec<String>,
}

/// A line of the solution, or of a module beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

/// The `--moves` and `--seed` that reproduce a failure of a window game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replay {
    pub moves: String,
    pub seed: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EndingRecord {
    /// Such as "X's win".
    pub outcome: String,
    pub messages: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub svg: Option<String>,
}

impl VerdictKind {
    pub const ALL: [VerdictKind; 3] = [VerdictKind::Fail, VerdictKind::Unsure, VerdictKind::Pass];

    pub fn as_str(self) -> &'static str {
        match self {
            VerdictKind::Pass => "pass",
            VerdictKind::Fail => "fail",
            VerdictKind::Unsure => "unsure",
        }
    }

    pub fn parse_cell(cell: &str) -> Option<VerdictKind> {
        VerdictKind::ALL
            .into_iter()
            .find(|verdict| verdict.as_str().eq_ignore_ascii_case(cell.trim()))
    }
}

impl StudentRecord {
    pub fn get_counted_solution(&self) -> &SolutionRecord {
        &self.solutions[self.counted_index]
    }

    /// Returns the summary of the solution at `index`, after the student's notes if it counts.
    pub fn list_sentences(&self, index: usize) -> Vec<String> {
        let notes = self.notes.iter().filter(|_| index == self.counted_index);
        notes.chain(&self.solutions[index].summary).cloned().collect()
    }

    /// Returns the verdicts of the solution that counts, with the marker's decisions applied.
    pub fn list_final_verdicts(&self) -> Vec<VerdictKind> {
        let rules = self.get_counted_solution().rules.iter();
        rules.map(|rule| *self.decisions.get(&rule.name).unwrap_or(&rule.verdict)).collect()
    }

    pub fn count_final_passes(&self) -> usize {
        self.list_final_verdicts().iter().filter(|verdict| **verdict == VerdictKind::Pass).count()
    }
}

impl SolutionRecord {
    pub fn count_verdicts(&self, verdict: VerdictKind) -> usize {
        self.rules.iter().filter(|rule| rule.verdict == verdict).count()
    }

    pub fn passes_required_rules(&self) -> bool {
        self.rules.iter().all(|rule| rule.is_extra_credit || rule.verdict == VerdictKind::Pass)
    }

    pub fn is_other_assignment(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.is_other_assignment)
    }

    pub fn drop_code_and_pictures(&mut self) {
        self.code = String::new();
        self.rules.iter_mut().for_each(|rule| rule.svg = None);
        self.endings.iter_mut().for_each(|ending| ending.svg = None);
    }
}
