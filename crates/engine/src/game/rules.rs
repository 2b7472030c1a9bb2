//! The players, the squares and the eight lines, and the window assignment's seven rules.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Player {
    X,
    O,
}

impl Player {
    pub fn other(self) -> Player {
        match self {
            Player::X => Player::O,
            Player::O => Player::X,
        }
    }
}

/// Lets `format!("{winner} wins")` give "X wins".
impl fmt::Display for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Player::X => formatter.pad("X"),
            Player::O => formatter.pad("O"),
        }
    }
}

/// The marks on squares 1 to 9, row by row from the top left. Square 1 is at index 0.
pub type Board = [Option<Player>; 9];

pub const LINES: [[usize; 3]; 8] =
    [[1, 2, 3], [4, 5, 6], [7, 8, 9], [1, 4, 7], [2, 5, 8], [3, 6, 9], [1, 5, 9], [3, 5, 7]];

/// Returns the player who has all three squares of a line.
fn find_line_owner(board: &Board, [a, b, c]: [usize; 3]) -> Option<Player> {
    if board[a - 1] == board[b - 1] && board[b - 1] == board[c - 1] { board[a - 1] } else { None }
}

pub fn find_winning_line(board: &Board) -> Option<[usize; 3]> {
    LINES.into_iter().find(|&line| find_line_owner(board, line).is_some())
}

pub fn find_winner(board: &Board) -> Option<Player> {
    find_line_owner(board, find_winning_line(board)?)
}

/// Returns the player to move, assuming that X started, or `None` if the game is over.
pub fn get_next_player(board: &Board) -> Option<Player> {
    let mark_count = board.iter().flatten().count();
    match (is_over(board), mark_count % 2) {
        (true, _) => None,
        (false, 0) => Some(Player::X),
        (false, _) => Some(Player::O),
    }
}

pub fn is_full(board: &Board) -> bool {
    !board.contains(&None)
}

pub fn is_over(board: &Board) -> bool {
    find_winner(board).is_some() || is_full(board)
}

pub fn list_free_squares(board: Board) -> impl Iterator<Item = usize> {
    (1..10).filter(move |square| board[square - 1].is_none())
}

/// Whether any sequence of further moves has a winner.
pub fn can_be_won(board: Board, next_player: Player) -> bool {
    find_winner(&board).is_some()
        || list_free_squares(board).any(|square| {
            let mut next_board = board;
            next_board[square - 1] = Some(next_player);
            can_be_won(next_board, next_player.other())
        })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    A,
    B,
    C,
    D,
    E,
    F,
    G,
}

impl Rule {
    pub const ALL: [Rule; 7] = [Rule::A, Rule::B, Rule::C, Rule::D, Rule::E, Rule::F, Rule::G];

    pub fn get_letter(self) -> char {
        char::from(b'a' + self as u8)
    }

    pub fn get_description(self) -> &'static str {
        match self {
            Rule::A => "X starts, then turns alternate",
            Rule::B => "X is red and centered",
            Rule::C => "O is green and centered",
            Rule::D => "A square is played once",
            Rule::E => "A win or a tie ends the game",
            Rule::F => "The winner is announced",
            Rule::G => "A click outside does nothing",
        }
    }

    /// Explains why this rule rejects a click.
    pub fn describe_rejection(self) -> &'static str {
        match self {
            Rule::D => "the square is taken (rule d)",
            Rule::E => "the game is over (rule e)",
            Rule::G => "the click is outside the grid (rule g)",
            other => other.get_description(),
        }
    }
}
