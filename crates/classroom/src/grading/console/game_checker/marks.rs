//! Checks which mark a valid move stored, and where.

use engine::game::rules::{Player, is_over};

use crate::analysis::tokenizer::parse_mark;
use crate::grading::console::criterion::ConsoleCriterion::{Board, IsValid, Move, PrintBoard};
use crate::grading::console::dictionary::{list_changed_positions, list_states};
use crate::grading::console::game_checker::{FIRST_MOVER, GameChecker};
use crate::grading::console::players;

impl GameChecker<'_, '_> {
    pub(super) fn check_mark(&mut self, square: usize) -> bool {
        let (Some(name), Some(before)) = (self.model.dictionary_name, &self.cells) else {
            // Without a dictionary, only the printed board shows the effect of a move.
            return match self.find_printed_symbol(square) {
                Some(symbol) => self.check_value(symbol, square),
                None => self.check_unplayed_move(square),
            };
        };
        let mut states = list_states(self.segment, name);
        // At the end, the dictionary can have been cleared for another game.
        if is_over(&self.board) || !self.is_game_running() {
            let is_correct = |cells: &&_| list_changed_positions(before, cells) == [square];
            states.truncate(states.iter().rposition(is_correct).map_or(usize::MAX, |it| it + 1));
        }
        let after = states.pop().unwrap_or(before).clone();
        match list_changed_positions(before, &after)[..] {
            [] => self.check_unplayed_move(square),
            [position] if position == square => {
                let value = after[square - 1].clone();
                self.cells = Some(after);
                self.result.findings.add_pass(Board);
                self.check_value(value, square)
            }
            ref positions => {
                let list: Vec<String> = positions.iter().map(ToString::to_string).collect();
                let expected = format!("the mover's mark goes to position {square}");
                let actual = format!("{name} changed at position {}", list.join(" and "));
                self.add_violation(Move, &expected, &actual);
                false
            }
        }
    }

    fn check_value(&mut self, value: String, square: usize) -> bool {
        if self.values[self.mover.other() as usize].as_ref() == Some(&value) {
            self.add_wrong_turn_violations();
            return false;
        }
        let own_value = self.values[self.mover as usize].get_or_insert_with(|| value.clone());
        // A printed mark can be highlighted at the end.
        if *own_value != value && !(self.cells.is_none() && is_over(&self.board)) {
            let reason = "A player's marks are not all stored alike, so they cannot be followed.";
            self.add_inconclusive(Move, reason);
            return false;
        }
        if self.result.move_count > 0 {
            return true;
        }
        let mark = parse_mark(&value).or_else(|| parse_mark(&self.find_printed_symbol(square)?));
        self.identify_first_player(mark);
        let Some(mark) = mark else { return true };
        self.plays_x = Some(if mark == Player::X { FIRST_MOVER } else { FIRST_MOVER.other() });
        let is_contradicted = players::find_announced_mark(self.game.trace) == Some(mark.other());
        if is_contradicted {
            let expected =
                format!("an {}, which the program says is the mover's mark", mark.other());
            self.add_violation(Move, &expected, &format!("an {mark} was put there"));
        }
        !is_contradicted
    }

    pub(super) fn identify_first_player(&mut self, first_mark: Option<Player>) {
        let trace = self.game.trace;
        let mut numbered = self.model.numbered_first_players.iter();
        let numbered = numbered.find(|(opening, _)| *opening == trace.scenario.opening);
        self.result.named_first_player = players::find_first_player(trace, first_mark);
        self.result.first_player = self.result.named_first_player.or(numbered.map(|(_, it)| *it));
    }

    fn check_unplayed_move(&mut self, square: usize) -> bool {
        let expected = format!("position {square} is free, so the move is played");
        if self.segment.is_refused() {
            self.add_violation(IsValid, &expected, "the move was refused");
        } else if self.cells.is_none() {
            let reason =
                "No dictionary holds the marks, and the printed board does not show the move.";
            self.add_inconclusive(Move, reason);
            self.add_inconclusive(PrintBoard, reason);
        } else if self.find_printed_symbol(square).is_some() {
            self.add_inconclusive(Board, "A move was shown that the dictionary does not hold.");
        } else {
            self.add_violation(Move, &expected, "no mark was put there");
        }
        false
    }

    fn add_wrong_turn_violations(&mut self) {
        let first_index = self.result.findings.violations.len();
        if let Some(entry) = self.invalid_entry {
            let actual = format!("after {entry}, the turn went to the other player");
            self.add_invalid_move_violations(&actual);
        } else {
            let actual = "the same mark was played twice in a row";
            self.add_violation(Move, "the other player's mark", actual);
        }
        for violation in &mut self.result.findings.violations[first_index..] {
            violation.is_out_of_turn = true;
        }
    }
}
