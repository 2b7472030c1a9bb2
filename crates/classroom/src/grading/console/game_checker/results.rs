//! Checks that the game ends at the correct move, and that `checkStatus` returns the correct
//! number.

use engine::game::rules::{can_be_won, find_winner, find_winning_line, is_over};

use crate::analysis::announcement::FinalOutput;
use crate::analysis::announcement_parser::PlayerMapping;
use crate::grading::console::criterion::ConsoleCriterion::{CheckStatus, FlipCoin};
use crate::grading::console::dictionary::{get_initial_cells, list_states};
use crate::grading::console::game_checker::{FIRST_MOVER, GUESSED_INPUT, GameChecker};
use crate::grading::console::players::normalize_status;

impl GameChecker<'_, '_> {
    /// Whether the program asks for another move of this game.
    pub(super) fn is_game_running(&self) -> bool {
        self.segment.asks_for_move && !self.has_restarted()
    }

    /// Whether the program has started another game by itself.
    fn has_restarted(&self) -> bool {
        let is_cleared = match self.model.dictionary_name {
            Some(name) => {
                let last_state = list_states(self.segment, name).pop();
                last_state.is_some_and(|cells| *cells == get_initial_cells(self.game.trace, name))
            }
            None => is_over(&self.board) && self.prints_empty_board(),
        };
        is_cleared || is_over(&self.board) && self.segment.has_entered(FlipCoin)
    }

    pub(super) fn check_game_continues(&mut self) -> bool {
        if self.is_game_running() {
            return true;
        }
        let is_undisturbed = self.game.find_earlier_invalid_entry().is_none();
        if is_undisturbed && !can_be_won(self.board, self.mover) {
            self.result.ends_at_forced_tie = true;
            let reason = "The game ends before the board is full, once nobody can win.";
            self.add_inconclusive(CheckStatus, reason);
        } else if self.segment.has_guessed {
            self.add_inconclusive(CheckStatus, GUESSED_INPUT);
        } else {
            let expected = "the game goes on: nobody has three in a row, and a position is free";
            let actual = format!("{}, and the game ended", self.describe_status_call());
            self.add_violation(CheckStatus, expected, &actual);
        }
        false
    }

    pub(super) fn check_game_over(&mut self) {
        let players = self.get_player_mapping();
        let correct_results: &[&str] = match players.winner {
            None => &["0"],
            Some(_) if players.player_one.is_none() => &["1", "2"],
            Some(_) if players.player_one == players.winner => &["1"],
            Some(_) => &["2"],
        };
        let numbers = correct_results.join(" or ");
        let expected = format!("{}, so the game ends with {numbers}", self.describe_outcome());
        let results = self.segment.list_results(CheckStatus);
        let is_correct = results.iter().any(|it| correct_results.contains(&normalize_status(it)));
        let call = self.describe_status_call();
        if self.is_game_running() {
            let actual = format!("{call}, and another move was asked for");
            self.add_violation(CheckStatus, &expected, &actual);
            return;
        }
        if !is_correct && results.is_empty() && self.segment.has_entered(CheckStatus) {
            self.add_inconclusive(CheckStatus, &format!("The program ended, and {call}."));
        } else if !is_correct {
            self.add_violation(CheckStatus, &expected, &call);
            return;
        }
        let messages = std::mem::take(&mut self.messages);
        let output = FinalOutput { players, messages, unreadable_reason: None };
        self.result.ending = Some((output, self.game));
    }

    fn describe_status_call(&self) -> String {
        let mut names = self.segment.response.entered_functions.iter();
        let name = names.find(|name| CheckStatus.has_function_name(name));
        match (name, self.segment.list_results(CheckStatus).last()) {
            (Some(name), Some(result)) => format!("{name} gave {result}"),
            (Some(name), None) => format!("{name} did not return"),
            _ => "checkStatus was not called".to_string(),
        }
    }

    /// Returns text such as "player 1 (o) has the diagonal 3, 5, 7".
    fn describe_outcome(&self) -> String {
        let players = self.get_player_mapping();
        let Some([a, b, c]) = find_winning_line(&self.board) else {
            return "the board is full, and nobody has won".to_string();
        };
        let kind = match b - a {
            1 => "row",
            3 => "column",
            _ => "diagonal",
        };
        let player = match players.player_one {
            None => "a player",
            Some(_) if players.player_one == players.winner => "player 1",
            Some(_) => "player 2",
        };
        let mark = match players.plays_x {
            None => "",
            Some(_) if players.plays_x == players.winner => " (x)",
            Some(_) => " (o)",
        };
        format!("{player}{mark} has the {kind} {a}, {b}, {c}")
    }

    fn get_player_mapping(&self) -> PlayerMapping {
        let player_one = self
            .result
            .first_player
            .map(|player_index| if player_index == 0 { FIRST_MOVER } else { FIRST_MOVER.other() });
        PlayerMapping { plays_x: self.plays_x, player_one, winner: find_winner(&self.board) }
    }
}
