//! What one solution did at each click of a lecture.

use std::sync::{Arc, OnceLock};

use engine::draw::drawing::DrawingDiff;
use engine::game::grid::Click;
use engine::game::rules::{Board, Rule};
use engine::trace::execution::StepPosition;

use crate::grading::result::ObservedBoard;
use crate::runner::response::Response;

/// The state at startup, or after one click.
#[derive(Clone)]
pub struct HistoryEntry {
    pub click: Option<Click>,
    /// Its drawings are removed, so that memory grows linearly with the clicks.
    pub response: Response,
    /// Changes the drawing after this click to the drawing before it.
    pub undo_diff: DrawingDiff,
    /// The steps of `response.trace`.
    pub steps: Vec<StepPosition>,
    pub has_played: bool,
    pub board: Board,
    pub observed_board: ObservedBoard,
    /// Empty while the click is being graded in the background.
    pub grade: Arc<OnceLock<ClickGrade>>,
    /// Set if the click exceeded a limit or timed out.
    pub is_skipped_on_replay: bool,
}

#[derive(Default)]
pub struct ClickGrade {
    /// The rule that the click violated, and a description.
    pub violation: Option<(Rule, String)>,
    /// A rule whose verdict is `unsure`.
    pub inconclusive_rule: Option<Rule>,
}

impl HistoryEntry {
    pub fn is_graded(&self) -> bool {
        self.grade.get().is_some()
    }

    pub fn get_violation(&self) -> Option<&(Rule, String)> {
        self.grade.get()?.violation.as_ref()
    }
}
