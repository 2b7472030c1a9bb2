//! Clicks, and conversions between a square's number, its column and row, and its center.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::draw::geometry::{Point, Rect};
use crate::game::parse::{InputError, parse_coordinate, parse_square};
use crate::game::rules::{Board, Rule, is_over};

pub const GRID: Rect = Rect::from_centered_size(300.0, 300.0);

pub fn get_column_and_row(square: usize) -> (usize, usize) {
    ((square - 1) % 3, 2 - (square - 1) / 3)
}

pub fn get_square_center(square: usize) -> Point {
    let (column, row) = get_column_and_row(square);
    (100.0 * column as f64 - 100.0, 100.0 * row as f64 - 100.0)
}

/// Converts an x to its column, or a y to its row. `mark` does not use this: the student writes
/// that conversion.
pub fn coordinate_to_index(coordinate: f64) -> Option<usize> {
    match coordinate {
        -150.0..-50.0 => Some(0),
        -50.0..50.0 => Some(1),
        50.0..=150.0 => Some(2),
        _ => None,
    }
}

pub fn find_square((x, y): Point) -> Option<usize> {
    Some(7 - 3 * coordinate_to_index(y)? + coordinate_to_index(x)?)
}

/// Whether `point` is exactly on the border, or on a line between two squares.
pub fn is_on_grid_line((x, y): Point) -> bool {
    GRID.contains_point((x, y)) && [x, y].iter().any(|value| [50.0, 150.0].contains(&value.abs()))
}

/// Returns the rule that forbids a click at `point`, if there is one.
pub fn find_violated_rule(board: &Board, point: Point) -> Option<Rule> {
    match find_square(point) {
        None => Some(Rule::G),
        Some(_) if is_over(board) => Some(Rule::E),
        Some(square) if board[square - 1].is_some() => Some(Rule::D),
        Some(_) => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Click {
    Left(f64, f64),
    Right,
}

impl Click {
    pub fn on_square(square: usize) -> Click {
        let (x, y) = get_square_center(square);
        Click::Left(x, y)
    }

    /// Rounds `point` to integers, as Python's clicks are. Every pixel of a magnified grid line
    /// then counts as that line.
    pub fn from_point((x, y): Point) -> Click {
        Click::Left((x + 0.5).floor(), (y + 0.5).floor())
    }

    /// Parses a square number, a point as `X:Y`, or `r` for a right click.
    pub fn parse_move(text: &str) -> Result<Click, InputError> {
        if text.eq_ignore_ascii_case("r") {
            return Ok(Click::Right);
        }
        match text.split_once(':') {
            Some((x, y)) => Ok(Click::from_point((parse_coordinate(x)?, parse_coordinate(y)?))),
            None => Ok(Click::on_square(parse_square(text)?)),
        }
    }
}

/// The inverse of `parse_move`.
impl fmt::Display for Click {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Click::Left(x, y) => match find_square((x, y)) {
                Some(square) if get_square_center(square) == (x, y) => {
                    write!(formatter, "{square}")
                }
                _ => write!(formatter, "{x}:{y}"),
            },
            Click::Right => write!(formatter, "r"),
        }
    }
}
