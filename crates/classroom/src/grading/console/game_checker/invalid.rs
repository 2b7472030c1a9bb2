//! Checks the effect of an invalid move.

use crate::grading::console::criterion::ConsoleCriterion::{Extra, IsValid};
use crate::grading::console::dictionary::list_states;
use crate::grading::console::game_checker::{GUESSED_INPUT, GameChecker};

const ASKED_AGAIN: &str = "the same player is asked again";

impl GameChecker<'_, '_> {
    pub(super) fn check_invalid_move(&mut self) -> bool {
        let (entry, run_error) = (&self.segment.inputs[0], &self.segment.response.run_error);
        let Ok(number) = entry.parse::<i32>() else {
            self.result.letter_error = run_error.as_ref();
            return false;
        };
        let problem = if (1..=9).contains(&number) { "taken" } else { "not from 1 to 9" };
        match run_error {
            _ if self.segment.has_guessed && !self.segment.asks_for_move => {
                self.add_inconclusive(IsValid, GUESSED_INPUT);
                self.add_inconclusive(Extra, GUESSED_INPUT);
            }
            Some(run_error) if let Some(reason) = run_error.get_inconclusive_reason() => {
                self.add_inconclusive(IsValid, &reason);
            }
            Some(run_error) => {
                self.add_invalid_move_violations(&format!(
                    "{entry} is {problem}, and gave {run_error}"
                ));
            }
            None if self.has_changed_board() => {
                self.add_invalid_move_violations(&format!("{entry} is {problem}, but was played"));
            }
            None if !self.is_game_running() => {
                self.result.findings.add_pass(IsValid);
                self.add_violation(Extra, ASKED_AGAIN, &format!("the game stopped at {entry}"));
            }
            None => {
                self.invalid_entry = Some(entry);
                return true;
            }
        }
        false
    }

    /// A program that stops can clear its board, so only a new mark counts.
    fn has_changed_board(&self) -> bool {
        let (Some(name), Some(before)) = (self.model.dictionary_name, &self.cells) else {
            return self.prints_extra_mark();
        };
        let is_mark = |cell: &String| self.values.contains(&Some(cell.clone()));
        let continues = self.is_game_running();
        let last_state = list_states(self.segment, name).pop();
        last_state.is_some_and(|cells| cells != before && (continues || cells.iter().any(is_mark)))
    }

    pub(super) fn add_invalid_move_violations(&mut self, actual: &str) {
        self.add_violation(IsValid, "the invalid move changes nothing", actual);
        self.add_violation(Extra, ASKED_AGAIN, actual);
    }
}
