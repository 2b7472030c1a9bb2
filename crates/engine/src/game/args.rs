//! The games' options. The field comments are the `--help` text.

use std::path::PathBuf;

use anyhow::{anyhow, bail};
use clap::Args;

use crate::game::computer::Computer;
use crate::game::grid::{Click, find_violated_rule, get_square_center};
use crate::game::names::Names;
use crate::game::parse;
use crate::game::rules::Player;

const MAX_MOVE_COUNT: usize = 1000;

/// All options of the window game.
#[derive(Args, Clone, Debug, Default, PartialEq)]
pub struct WindowGameArgs {
    #[command(flatten)]
    pub game_args: GameArgs,

    #[command(flatten)]
    pub window_args: WindowArgs,

    #[command(flatten)]
    pub names: Names,
}

/// The options of both games.
#[derive(Args, Clone, Copy, Debug, Default, PartialEq)]
pub struct GameArgs {
    /// Let the computer play O in the window, or player 2 (x) at the console
    #[arg(long, value_name = "LEVEL", ignore_case = true)]
    pub computer: Option<Computer>,

    /// Make the coin and the computer repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_seed)]
    pub seed: Option<u64>,

    /// Print the helper calls that each move makes, and the variables after it
    #[arg(long)]
    pub trace: bool,
}

/// The options of every window: the game, `--explain` and `compare`.
#[derive(Args, Clone, Debug, Default, PartialEq)]
pub struct WindowArgs {
    /// Play these squares first, numbered 1 to 9 from the top left. With --explain or compare, Space
    /// plays each in turn, X:Y is a point, and r is a restart
    #[arg(long, value_name = "5,1,9", num_args = 1.., allow_negative_numbers = true)]
    pub moves: Vec<String>,

    /// Show the turtle, and draw the marks at this speed
    #[arg(long, value_name = "1..25", allow_negative_numbers = true, value_parser = parse_speed)]
    pub speed: Option<i32>,

    /// Open the window this many times as large, if the screen has room; fractions are fine
    #[arg(long, value_name = "1..4", allow_negative_numbers = true, value_parser = parse_zoom)]
    pub zoom: Option<f64>,

    /// Write the position after --moves to an SVG picture, and open no window. With --explain or
    /// compare, a name that ends in .html gives a page that replays every click
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl GameArgs {
    /// These options are accepted before a subcommand (`earlier`) as well as after it (`self`).
    pub fn merge_args(self, earlier: GameArgs) -> GameArgs {
        GameArgs {
            computer: self.computer.or(earlier.computer),
            seed: self.seed.or(earlier.seed),
            trace: self.trace || earlier.trace,
        }
    }
}

impl WindowArgs {
    /// Parses `--moves` for a lecture, which accepts any click.
    pub fn parse_lecture_moves(&self) -> anyhow::Result<Vec<Click>> {
        let mut clicks = Vec::new();
        for (index, text) in self.split_moves()?.iter().enumerate() {
            match Click::parse_move(text) {
                Ok(click) => clicks.push(click),
                Err(error) => bail!("{}. {error}", describe_move(index, text)),
            }
        }
        Ok(clicks)
    }

    /// Parses `--moves` for a game, which accepts only legal moves.
    pub fn parse_opening(&self) -> anyhow::Result<Vec<Click>> {
        let mut board = [None; 9];
        let mut player = Player::X;
        let mut clicks = Vec::new();
        for (index, text) in self.split_moves()?.iter().enumerate() {
            let description = describe_move(index, text);
            let square =
                parse::parse_square(text).map_err(|error| anyhow!("{description}. {error}"))?;
            if let Some(rule) = find_violated_rule(&board, get_square_center(square)) {
                let reason = rule.describe_rejection();
                bail!("{description}, but {reason}. --explain would show that.");
            }
            board[square - 1] = Some(player);
            player = player.other();
            clicks.push(Click::on_square(square));
        }
        Ok(clicks)
    }

    fn split_moves(&self) -> anyhow::Result<Vec<String>> {
        let list = self.moves.join(" ").replace(',', " ");
        let moves: Vec<String> = list.split_whitespace().map(String::from).collect();
        if moves.len() > MAX_MOVE_COUNT {
            bail!("--moves takes {MAX_MOVE_COUNT} moves at most.");
        }
        Ok(moves)
    }
}

/// Returns the prefix of an error message about one move.
fn describe_move(index: usize, text: &str) -> String {
    format!("--moves: move {} is {text:?}", index + 1)
}

fn parse_seed(text: &str) -> anyhow::Result<u64> {
    let number = text.trim().parse();
    number.map_err(|_| anyhow!("give a whole number from 0 to {}", u64::MAX))
}

fn parse_speed(text: &str) -> anyhow::Result<i32> {
    match text.trim().parse() {
        Ok(speed @ 1..=25) => Ok(speed),
        _ => bail!("give a whole number from 1 (slowest) to 25"),
    }
}

fn parse_zoom(text: &str) -> anyhow::Result<f64> {
    match text.trim().parse() {
        Ok(zoom @ 1.0..=4.0) => Ok(zoom),
        _ => bail!("give a number from 1 to 4, such as 2 or 1.5"),
    }
}
