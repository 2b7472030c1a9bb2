//! Finds out what a prompt asks for by its effect: it replays a game up to the prompt twice, gives
//! two different inputs, and compares what was recorded.

use engine::game::rules::{Board, list_free_squares};

use crate::analysis::board_template::has_moved_mark;
use crate::analysis::prompt::{PromptKind, PromptResponder, classify_prompt};
use crate::grading::console::criterion::ConsoleCriterion;
use crate::runner::response::Response;
use crate::runner::settings::RunSettings;
use crate::runner::solution::SolutionProcess;
use crate::runner::source::SolutionSource;

/// The ways to enter a row and a column. Each has the lines for two different squares.
const COORDINATE_INPUTS: [[&[&str]; 2]; 6] = [
    [&["1", "2"], &["2", "2"]],
    [&["a", "2"], &["b", "2"]],
    [&["1 2"], &["2 2"]],
    [&["1,2"], &["2,2"]],
    [&["A2"], &["B2"]],
    [&["a2"], &["b2"]],
];

#[derive(Clone, Copy, PartialEq)]
pub enum PromptRole {
    /// The input reaches `isValid` or `move`, changes a dictionary, or places a mark.
    Move,
    /// It is repeated after an input that it does not expect.
    Validating,
    Other,
}

/// A prompt, identified by the input that leads to it.
pub struct PromptProbe<'a> {
    pub source: &'a SolutionSource,
    pub seed: u64,
    pub earlier_inputs: &'a [String],
}

pub fn create_settings(seed: u64, reuses_process: bool) -> RunSettings {
    RunSettings {
        is_console: true,
        seed,
        records_calls: true,
        records_lines: false,
        reuses_process,
    }
}

impl PromptProbe<'_> {
    pub fn find_role(&self, site: i64, board: &Board) -> PromptRole {
        // A menu or a coin gives a meaning to low numbers, so high ones are preferred.
        let mut squares: Vec<usize> = list_free_squares(*board).collect();
        squares.splice(..0, [7, 8].into_iter().filter(|&square| board[square - 1].is_some()));
        let [one, other] =
            [1, 2].map(|offset| self.send_inputs(&[&squares[squares.len() - offset].to_string()]));
        let is_move = list_move_arguments(&one) != list_move_arguments(&other)
            || list_stored_cells(&one) != list_stored_cells(&other)
            || has_moved_mark(&one.collect_printed_text(), &other.collect_printed_text());
        match one.prompt {
            _ if is_move => PromptRole::Move,
            Some(prompt) if prompt.site == site => PromptRole::Validating,
            _ => PromptRole::Other,
        }
    }

    /// Whether a row and a column place a mark here, and a single number does not.
    pub fn takes_row_and_column(&self) -> bool {
        let places_mark = |inputs: [&[&str]; 2]| {
            let [one, other] = inputs.map(|lines| self.send_inputs(lines).collect_printed_text());
            has_moved_mark(&one, &other)
        };
        !places_mark([&["7"], &["8"]]) && COORDINATE_INPUTS.into_iter().any(places_mark)
    }

    /// Returns the response to the last of `lines`, and to a confirmation that follows it.
    fn send_inputs(&self, lines: &[&str]) -> Response {
        let (mut solution, mut response) =
            SolutionProcess::start_solution(self.source, create_settings(self.seed, true));
        for line in self.earlier_inputs.iter().map(String::as_str).chain(lines.iter().copied()) {
            response = solution.send_line(line);
        }
        if let Some(prompt) = &response.prompt
            && let kind @ (PromptKind::YesOrNo | PromptKind::Pause) = classify_prompt(&prompt.text)
        {
            let line = PromptResponder::default().choose_input(kind, &prompt.text, false);
            response.append_response(solution.send_line(&line));
        }
        response
    }
}

fn list_move_arguments(response: &Response) -> Vec<&String> {
    let calls = response.calls.iter().filter(|call| {
        let criterion = ConsoleCriterion::from_function_name(&call.name);
        matches!(criterion, Some(ConsoleCriterion::Move | ConsoleCriterion::IsValid))
    });
    calls.map(|call| &call.arguments).collect()
}

/// A dictionary with only the keys 1 and 2 can hold the players' names.
fn list_stored_cells(response: &Response) -> Vec<&[String]> {
    response.dictionaries.iter().map(|dictionary| &dictionary.cells[2..]).collect()
}
