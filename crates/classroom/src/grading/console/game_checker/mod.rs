//! Checks one recorded game against the assignment, move by move.
//!
//! The program chooses who has which mark, so in this module `Player::X` is whoever moves first.

mod boards;
mod invalid;
mod marks;
mod results;

use engine::game::rules::{Board, Player, is_over};

use crate::analysis::announcement::FinalOutput;
use crate::analysis::board_template::{BoardTemplate, PrintedBoard};
use crate::grading::console::criterion::ConsoleCriterion;
use crate::grading::console::dictionary::{Cells, get_initial_cells};
use crate::grading::console::findings::{Findings, GamePrefix, Violation};
use crate::grading::console::scenarios::Opening;
use crate::grading::console::session::{GameTrace, OutputSegment};
use crate::runner::response::RunError;

const FIRST_MOVER: Player = Player::X;

pub const UNREADABLE_BOARD: &str = "The board is printed in a way that check cannot read.";
const GUESSED_INPUT: &str = "The game ended after a question, perhaps because of what check typed.";

/// What was learned from all the games of one program.
pub struct ProgramModel<'a> {
    /// The dictionary that holds the marks.
    pub dictionary_name: Option<&'a str>,
    pub template: Option<BoardTemplate>,
    /// The first player's index, according to the numbers that `checkStatus` returns.
    pub numbered_first_players: Vec<(Opening, usize)>,
}

/// The findings for one game.
pub struct GameResult<'a> {
    pub trace: &'a GameTrace,
    pub findings: Findings<'a>,
    /// The first player's index, if the output names that player. It is 0 for player 1.
    pub named_first_player: Option<usize>,
    /// The same, or else the index according to `checkStatus`.
    pub first_player: Option<usize>,
    /// The number of moves that were played correctly.
    pub move_count: usize,
    /// Whether the game ended before the board was full, when nobody could win any more.
    pub ends_at_forced_tie: bool,
    /// The error that a letter in place of a position causes.
    pub letter_error: Option<&'a RunError>,
    pub baseline_messages: Vec<String>,
    pub ending: Option<(FinalOutput, GamePrefix<'a>)>,
}

struct GameChecker<'a, 'b> {
    model: &'b ProgramModel<'a>,
    /// The game up to the segment that is being checked.
    game: GamePrefix<'a>,
    segment: &'a OutputSegment,
    /// The boards in that segment's output, and its other lines.
    printed_boards: Vec<PrintedBoard>,
    messages: Vec<String>,
    /// The dictionary's cells before that segment.
    cells: Option<Cells>,
    board: Board,
    mover: Player,
    /// For each of the two movers, the stored value and the printed symbol.
    values: [Option<String>; 2],
    symbols: [Option<String>; 2],
    /// The mover whose mark is an x.
    plays_x: Option<Player>,
    /// The latest invalid entry, until a valid one follows it.
    invalid_entry: Option<&'a str>,
    result: GameResult<'a>,
}

pub fn check_game<'a>(trace: &'a GameTrace, model: &ProgramModel<'a>) -> GameResult<'a> {
    let mut checker = GameChecker {
        model,
        game: GamePrefix::from_startup(trace),
        segment: &trace.startup,
        printed_boards: Vec::new(),
        messages: Vec::new(),
        cells: model.dictionary_name.map(|name| get_initial_cells(trace, name)),
        board: [None; 9],
        mover: FIRST_MOVER,
        values: [None, None],
        symbols: [None, None],
        plays_x: None,
        invalid_entry: None,
        result: GameResult {
            trace,
            findings: Findings::default(),
            named_first_player: None,
            first_player: None,
            move_count: 0,
            ends_at_forced_tie: false,
            letter_error: None,
            baseline_messages: Vec::new(),
            ending: None,
        },
    };
    checker.read_output();
    checker.result.baseline_messages = checker.messages.clone();
    if !trace.turns.is_empty() {
        checker.check_initial_board();
    }
    for turn in &trace.turns {
        checker.game.turn_count += 1;
        checker.segment = &turn.segment;
        checker.read_output();
        let can_continue = match turn.square {
            Some(square) => checker.check_valid_move(square),
            None => checker.check_invalid_move(),
        };
        if !can_continue {
            break;
        }
        checker.result.baseline_messages.append(&mut checker.messages);
    }
    if checker.result.first_player.is_none() {
        checker.identify_first_player(None);
    }
    checker.result
}

impl<'a> GameChecker<'a, '_> {
    fn read_output(&mut self) {
        let lines = self.segment.split_output();
        let template = self.model.template.as_ref();
        self.printed_boards = template.map_or(Vec::new(), |template| template.find_boards(&lines));
        let is_in_board =
            |index: &usize| self.printed_boards.iter().any(|it| it.line_range.contains(index));
        let other_lines = lines.into_iter().enumerate().filter(|(index, _)| !is_in_board(index));
        self.messages = other_lines.map(|(_, line)| line).collect();
    }

    /// Like the other `check_` methods, returns whether later moves can still be checked.
    fn check_valid_move(&mut self, square: usize) -> bool {
        self.board[square - 1] = Some(self.mover);
        if self.check_run_error(square) || !self.check_mark(square) {
            return false;
        }
        self.result.move_count += 1;
        self.result.findings.add_pass(ConsoleCriterion::Move);
        // Only a later move can show that the turn was kept.
        if self.invalid_entry.take().is_some() && self.result.move_count > 1 {
            self.result.findings.add_pass(ConsoleCriterion::IsValid);
            self.result.findings.add_pass(ConsoleCriterion::Extra);
        }
        self.check_printed_board(square);
        self.mover = self.mover.other();
        if is_over(&self.board) {
            self.check_game_over();
            return false;
        }
        self.check_game_continues()
    }

    fn check_run_error(&mut self, square: usize) -> bool {
        let response = &self.segment.response;
        let Some(run_error) = &response.run_error else { return false };
        let tested_criterion = match is_over(&self.board) {
            true => ConsoleCriterion::CheckStatus,
            false => ConsoleCriterion::Move,
        };
        let function = response.error_function.as_deref();
        let criterion =
            function.and_then(ConsoleCriterion::from_function_name).unwrap_or(tested_criterion);
        // A guessed input, such as a mark, is first used in the first two moves.
        let uses_guess = self.result.move_count < 2 && self.game.trace.responder.has_guessed;
        if let Some(reason) = run_error.get_inconclusive_reason() {
            self.add_inconclusive(criterion, &reason);
        } else if uses_guess || self.segment.has_guessed {
            let reason = format!("What check typed may have caused this: {run_error}");
            self.add_inconclusive(criterion, &reason);
        } else {
            let expected = format!("the move at {square} is played");
            self.add_violation(criterion, &expected, &run_error.to_string());
        }
        true
    }

    fn add_violation(
        &mut self,
        criterion: ConsoleCriterion,
        expected: &str,
        actual: &str,
    ) -> &mut Violation<'a> {
        self.result.findings.add_violation(criterion, self.game, expected, actual)
    }

    fn add_inconclusive(&mut self, criterion: ConsoleCriterion, reason: &str) {
        self.result.findings.add_inconclusive(criterion, reason);
    }
}
