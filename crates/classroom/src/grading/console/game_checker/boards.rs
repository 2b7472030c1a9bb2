//! Checks every cell of the printed board, free ones too.

use engine::game::rules::is_over;

use crate::analysis::board_template::{BoardTemplate, LAYOUTS, PrintedBoard, parse_digits};
use crate::analysis::tokenizer::parse_mark;
use crate::grading::console::criterion::ConsoleCriterion::PrintBoard;
use crate::grading::console::game_checker::{GameChecker, UNREADABLE_BOARD};

/// The later variants take precedence for a whole board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CellResult {
    Correct,
    Unreadable,
    Wrong,
}

impl GameChecker<'_, '_> {
    pub(super) fn check_initial_board(&mut self) {
        let Some(template) = &self.model.template else { return };
        // The initial board can be a legend, in a format of its own.
        let digits: Vec<usize> =
            self.segment.output.chars().filter_map(|it| Some(it.to_digit(10)? as usize)).collect();
        if !digits.array_windows().any(|window| LAYOUTS.contains(window)) {
            let boards = std::mem::take(&mut self.printed_boards);
            self.check_boards(template, &boards, "the empty board before the first move");
        }
    }

    pub(super) fn check_printed_board(&mut self, square: usize) {
        let Some(template) = &self.model.template else { return };
        if self.symbols[self.mover as usize].is_none() {
            self.symbols[self.mover as usize] = self.find_printed_symbol(square);
        }
        // A board without marks can be a legend, or belong to the next game.
        let mut boards = std::mem::take(&mut self.printed_boards);
        let has_other_output = self.messages.len() >= 3 || boards.len() > 1;
        let is_marked =
            |board: &mut PrintedBoard| !has_other_output || !is_empty_board(template, board);
        let marked_boards: Vec<PrintedBoard> = boards.extract_if(.., is_marked).collect();
        self.printed_boards = boards;
        let expected = format!("the board, with the move at {square}");
        if self.check_boards(template, &marked_boards, &expected) {
            self.result.findings.add_pass(PrintBoard);
        }
    }

    /// Returns whether one of `boards` is correct.
    fn check_boards(
        &mut self,
        template: &BoardTemplate,
        boards: &[PrintedBoard],
        expected: &str,
    ) -> bool {
        let find_worst_cell = |board: &PrintedBoard| {
            let results =
                (1..=9).rev().map(|n| (self.check_cell(template, n, &board.cells[n - 1]), n));
            results.max_by_key(|(result, _)| *result).expect("a board has cells")
        };
        let results = boards.iter().rev().map(|board| (find_worst_cell(board), board));
        match results.min_by_key(|((result, _), _)| *result) {
            Some(((CellResult::Correct, _), _)) => return true,
            Some(((CellResult::Wrong, square), board)) => {
                self.add_cell_violation(template, board, square, expected);
            }
            None if !self.segment.has_entered(PrintBoard) || self.messages.len() < 3 => {
                self.add_violation(PrintBoard, expected, "no board was printed");
            }
            _ => self.add_inconclusive(PrintBoard, UNREADABLE_BOARD),
        }
        false
    }

    fn check_cell(&self, template: &BoardTemplate, square: usize, text: &str) -> CellResult {
        let is_symbol = |symbol: &Option<String>| {
            symbol.as_ref().is_some_and(|symbol| symbol.eq_ignore_ascii_case(text))
        };
        let is_free = template.is_free_text(square, text);
        let is_known =
            is_free || self.symbols.iter().any(is_symbol) || parse_digits(text).is_some();
        match self.board[square - 1].map(|player| player as usize) {
            None if is_free => CellResult::Correct,
            Some(index) if is_symbol(&self.symbols[index]) => {
                let stored_mark = self.values[index].as_deref().and_then(parse_mark);
                let is_swapped = stored_mark.is_some_and(|it| parse_mark(text) == Some(it.other()));
                let is_shared = is_symbol(&self.symbols[1 - index]);
                match (is_swapped, is_shared) {
                    (false, false) => CellResult::Correct,
                    // The marks can differ in color.
                    (false, true) if self.segment.output.contains('\x1b') => CellResult::Unreadable,
                    _ => CellResult::Wrong,
                }
            }
            _ if is_known => CellResult::Wrong,
            // The winning line can have a symbol of its own.
            _ if is_over(&self.board) => CellResult::Correct,
            _ => CellResult::Unreadable,
        }
    }

    fn add_cell_violation(
        &mut self,
        template: &BoardTemplate,
        board: &PrintedBoard,
        square: usize,
        expected: &str,
    ) {
        let get_expected_text = |square: usize| match self.board[square - 1] {
            Some(player) => {
                let [value, symbol] =
                    [&self.values, &self.symbols].map(|it| it[player as usize].as_ref());
                // The dictionary can hold a player's number instead of a mark.
                let text = value.filter(|it| parse_mark(it).is_some()).or(symbol).or(value);
                text.map_or(String::new(), |text| anstream::adapter::strip_str(text).to_string())
            }
            None => template.get_free_text(square),
        };
        let content = match self.board[square - 1] {
            Some(_) => format!("holds {}", get_expected_text(square)),
            None => "is free".to_string(),
        };
        let actual = format!("cell {square} {content}, but shows \"{}\"", board.cells[square - 1]);
        let to_symbol = |text: &str| text.trim_matches(['\'', '"']).chars().next().unwrap_or('.');
        let boards = (
            template.layout.map(|square| to_symbol(&get_expected_text(square))),
            template.layout.map(|square| to_symbol(&board.cells[square - 1])),
        );
        self.add_violation(PrintBoard, expected, &actual).boards = Some(boards);
    }

    /// Returns the mark that a printed board shows on `square`.
    pub(super) fn find_printed_symbol(&self, square: usize) -> Option<String> {
        let template = self.model.template.as_ref()?;
        let mut texts = self.printed_boards.iter().map(|board| &board.cells[square - 1]);
        let is_number = |text: &str| parse_digits(text).is_some() && !template.is_digit_symbol();
        texts.rfind(|text| !template.is_free_text(square, text) && !is_number(text)).cloned()
    }

    /// Whether a printed board has a mark that no valid move put there.
    pub(super) fn prints_extra_mark(&self) -> bool {
        (1..=9).any(|square| {
            let symbol = self.find_printed_symbol(square);
            let owner = self.board[square - 1];
            symbol.is_some() && symbol != owner.and_then(|it| self.values[it as usize].clone())
        })
    }

    pub(super) fn prints_empty_board(&self) -> bool {
        let template = self.model.template.as_ref();
        template.is_some_and(|it| self.printed_boards.iter().any(|board| is_empty_board(it, board)))
    }
}

fn is_empty_board(template: &BoardTemplate, board: &PrintedBoard) -> bool {
    (1..=9).all(|square| template.is_free_text(square, &board.cells[square - 1]))
}
