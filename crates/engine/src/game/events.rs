//! The event loop that Python runs inside `turtle.done()`. The game and the lectures both use it.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use crate::draw::geometry::Point;
use crate::draw::screen::{Input, Screen};
use crate::game::args::GameArgs;
use crate::game::computer::Computer;
use crate::game::grid::Click;
use crate::game::rng::{self, GameRng};
use crate::game::rules::{Board, Player};

/// Where a click came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Mouse,
    Key,
    /// `--moves`.
    Replay,
    Computer,
}

/// As `--trace` prints it.
impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Origin::Mouse => "mouse",
            Origin::Key => "key",
            Origin::Replay => "replay",
            Origin::Computer => "computer",
        })
    }
}

/// The application in a window: the game, or a lecture.
pub trait InputHandler {
    fn handle_click(&mut self, origin: Origin, click: Click);

    /// Undoes the last click and returns its origin, or returns `None` if there is nothing to undo.
    fn undo_click(&mut self) -> Option<Origin>;

    fn get_board_if_o_is_next(&self) -> Option<Board>;

    /// Converts a point of the scene to a click, if it is on a board.
    fn convert_to_click(&self, point: Point) -> Option<Click>;

    fn show_scene(&mut self, screen: &mut Screen);

    /// Returns the next input, or `None` to have the scene redrawn.
    fn wait_for_input(&mut self, screen: &mut Screen) -> Option<Input> {
        screen.wait_for_input(Duration::MAX)
    }

    /// Plays the next queued click, if there is one.
    fn play_next_click(&mut self) {}
}

/// Passes clicks and keys to `handler`, one at a time, until the window closes.
pub fn run_event_loop(
    handler: &mut impl InputHandler,
    screen: &mut Screen,
    game_args: GameArgs,
    queued_input: Vec<Input>,
) {
    let mut opponent = Opponent::new(game_args);
    let mut queued_input = VecDeque::from(queued_input);
    loop {
        handler.show_scene(screen);
        if opponent.take_turn(handler) {
            handler.show_scene(screen);
        }
        match queued_input.pop_front().or_else(|| handler.wait_for_input(screen)) {
            Some(Input::Point(point)) => {
                if let Some(click) = handler.convert_to_click(point) {
                    handler.handle_click(Origin::Mouse, click);
                }
            }
            Some(Input::RightClick) => handler.handle_click(Origin::Mouse, Click::Right),
            Some(Input::Square(square)) => {
                handler.handle_click(Origin::Key, Click::on_square(square))
            }
            Some(Input::Restart) => handler.handle_click(Origin::Key, Click::Right),
            Some(Input::Undo) => undo_move(handler),
            Some(Input::Next) => handler.play_next_click(),
            Some(Input::Close) => return,
            Some(Input::Back | Input::NextLine | Input::PreviousLine) | None => {}
        }
    }
}

/// Undoes the computer's reply, if there is one, and the click before it.
pub fn undo_move(handler: &mut impl InputHandler) {
    while handler.undo_click() == Some(Origin::Computer) {}
}

/// The computer, which plays O if `--computer` is given.
pub struct Opponent {
    computer: Option<Computer>,
    rng: GameRng,
}

impl Opponent {
    pub fn new(game_args: GameArgs) -> Opponent {
        Opponent { computer: game_args.computer, rng: rng::create_rng(game_args.seed) }
    }

    /// Returns whether the computer moved.
    pub fn take_turn(&mut self, handler: &mut impl InputHandler) -> bool {
        if let Some(computer) = self.computer
            && let Some(board) = handler.get_board_if_o_is_next()
            && let Some(square) = computer.choose_square(&board, Player::O, &mut self.rng)
        {
            handler.handle_click(Origin::Computer, Click::on_square(square));
            return true;
        }
        false
    }
}
