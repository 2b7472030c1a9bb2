//! The state of a window game, for any `mark`. Undo restores a clone of it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::draw::t::Turtle;
use crate::game::grid::{Click, get_column_and_row};
use crate::game::names::Names;
use crate::game::rules::{self, Board, Player};
use crate::trace::recorder::register_shared_variables;

/// The student's code, which the root package supplies. `S` is its `SharedVariables`.
#[derive(Clone)]
pub struct WindowSolution<S> {
    pub on_screen_click: fn(&mut Turtle, &mut S, Click),
    pub check_status: fn(&S) -> Option<Player>,
    pub read_variables: fn(&S) -> Variables,
}

/// The values of the starter's shared variables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variables {
    pub board: Board,
    pub x_is_playing: bool,
    pub flag_status: bool,
}

impl Variables {
    /// Returns each name and value: the cells in reading order, then the two flags.
    pub fn format_values(&self) -> Vec<(String, String)> {
        let mut values = Vec::new();
        for ((column, row), value) in (1..=9).map(get_column_and_row).zip(self.board) {
            values.push((format!("x{column}{row}"), format!("{value:?}")));
        }
        values.push(("x_is_playing".to_string(), self.x_is_playing.to_string()));
        values.push(("flag_status".to_string(), self.flag_status.to_string()));
        values
    }
}

#[derive(Clone)]
pub struct Game<S> {
    pub t: Turtle,
    pub shared: S,
    solution: WindowSolution<S>,
    /// Some solutions count the marks and never change `x_is_playing`.
    uses_x_is_playing: bool,
}

impl<S: Clone + Default> Game<S> {
    pub fn new(solution: WindowSolution<S>, names: &Names) -> Game<S> {
        let t = Turtle::new([Player::X, Player::O].map(|player| names.get_display_name(player)));
        let mut game = Game { t, shared: S::default(), solution, uses_x_is_playing: false };
        game.handle_click(Click::Right);
        game
    }

    /// Like an exception in Python, a panic in `mark` prints its message and ends only this click.
    pub fn handle_click(&mut self, click: Click) {
        register_shared_variables(&self.shared);
        let call_handler = || (self.solution.on_screen_click)(&mut self.t, &mut self.shared, click);
        catch_unwind(AssertUnwindSafe(call_handler)).ok();
        self.uses_x_is_playing |= !self.read_variables().x_is_playing;
    }

    pub fn read_variables(&self) -> Variables {
        (self.solution.read_variables)(&self.shared)
    }

    pub fn get_board(&self) -> Board {
        self.read_variables().board
    }

    pub fn find_winner(&self) -> Option<Player> {
        (self.solution.check_status)(&self.shared)
    }

    /// Whether the board has a winner or is full, regardless of `flag_status`.
    pub fn is_decided(&self) -> bool {
        self.find_winner().is_some() || rules::is_full(&self.get_board())
    }

    /// Returns `None` if the game is over.
    pub fn get_next_player(&self) -> Option<Player> {
        let Variables { board, x_is_playing, flag_status } = self.read_variables();
        if !flag_status || self.is_decided() {
            None
        } else if !self.uses_x_is_playing {
            rules::get_next_player(&board)
        } else if x_is_playing {
            Some(Player::X)
        } else {
            Some(Player::O)
        }
    }
}
