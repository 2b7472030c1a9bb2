//! The window game, played with real clicks and keys in a real window, and checked by its pixels.

#![cfg(target_os = "linux")]

mod any_mark;
mod assignment;
mod environment;
mod keys;
mod lecture;
mod options;

use driver::{Desktop, Game, build_game_command};

const EMPTY_BOARD: &str = "... ... ...";

fn start_game<'a>(desktop: &'a Desktop, arguments: &[&str]) -> Game<'a> {
    Game::start_game(desktop, &mut build_game_command(arguments))
}
