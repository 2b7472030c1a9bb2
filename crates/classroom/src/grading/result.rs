//! The result of grading one solution, for either assignment.

use engine::draw::color::Color;
use engine::draw::drawing::Drawing;
use engine::draw::geometry::Point;
use engine::trace::call::Call;

use crate::grading::precondition::PreconditionError;
use crate::runner::protocol::Exception;

/// A requirement of an assignment. Each one gets a verdict.
pub struct Criterion {
    pub name: String,
    pub description: &'static str,
    /// Extra credit does not affect the exit status.
    pub is_extra_credit: bool,
}

#[derive(Clone, Debug)]
pub struct GradeResult {
    /// Set if the solution could not be graded. Every verdict is then `unsure`.
    pub precondition_error: Option<PreconditionError>,
    /// One for each criterion.
    pub verdicts: Vec<Verdict>,
    pub notes: Vec<String>,
    /// The endings of up to three games, with which a person can verify the verdicts.
    pub ending_examples: Vec<EndingExample>,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Pass,
    Fail(Box<Failure>),
    Unsure(String),
}

/// A counterexample. Every field was recorded in one run of a fresh process.
#[derive(Clone, Debug, Default)]
pub struct Failure {
    /// The clicks or input lines that reproduce it.
    pub input: String,
    pub input_description: Option<String>,
    pub expected: String,
    pub actual: String,
    /// The expected and actual boards, if they differ.
    pub boards: Option<(ObservedBoard, ObservedBoard)>,
    /// The last lines at the console.
    pub transcript: Vec<String>,
    /// What the clicks before the last one stored and announced.
    pub earlier_events: Vec<String>,
    /// The calls at the last click or input.
    pub calls: Vec<Call>,
    pub return_line: Option<u32>,
    pub exception: Option<Exception>,
    pub hint: Option<String>,
    pub snapshot: Option<Snapshot>,
    /// The last click, and each click outside the grid.
    pub marked_points: Vec<Point>,
    /// The seed of that run.
    pub seed: u64,
}

/// In a window, each square is `.`, `X` or `O`; `?` for another shape; or `#` for overlapping marks.
/// At the console, it is the first character of the printed cell.
pub type ObservedBoard = [char; 9];

#[derive(Clone, Debug)]
pub struct EndingExample {
    /// Such as "X's win".
    pub outcome_label: &'static str,
    pub snapshot: Option<Snapshot>,
    pub messages: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub drawing: Drawing,
    pub background: Color,
}

impl Verdict {
    pub fn is_unsure(&self) -> bool {
        matches!(self, Verdict::Unsure(_))
    }

    /// The rule of precedence for both assignments.
    pub fn from_findings(
        failure: Option<Failure>,
        inconclusive_reason: Option<String>,
        has_passed: bool,
    ) -> Verdict {
        match (failure, inconclusive_reason) {
            (Some(failure), _) => Verdict::Fail(Box::new(failure)),
            (None, Some(reason)) => Verdict::Unsure(reason),
            (None, None) if has_passed => Verdict::Pass,
            (None, None) => Verdict::Unsure(NOT_TESTED.to_string()),
        }
    }
}

impl GradeResult {
    pub fn from_precondition_error(precondition_error: PreconditionError) -> GradeResult {
        GradeResult {
            verdicts: vec![Verdict::Unsure(precondition_error.to_string()); 7],
            precondition_error: Some(precondition_error),
            notes: Vec::new(),
            ending_examples: Vec::new(),
        }
    }
}

/// The reason for `unsure` when other failures kept the games from reaching a criterion.
pub const NOT_TESTED: &str = "Not tested: fix the other failures first.";
