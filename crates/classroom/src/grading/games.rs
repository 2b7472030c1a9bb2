//! Complete games that both graders play. Each is the list of squares that the two players take in
//! turn.

use engine::game::rng::GameRng;
use engine::game::rules::{LINES, Player, find_winner, is_over};
use rand::seq::SliceRandom;

/// Across these games, each player takes each square.
pub const TIES: [[usize; 9]; 3] =
    [[5, 1, 9, 3, 2, 8, 6, 4, 7], [1, 3, 2, 4, 5, 8, 6, 9, 7], [1, 2, 3, 5, 4, 6, 8, 7, 9]];

/// Wins on the ninth move: of one line, and of two at once.
pub const LATE_WINS: [[usize; 9]; 2] = [[1, 2, 3, 4, 5, 6, 8, 7, 9], [2, 1, 4, 3, 6, 7, 8, 9, 5]];

/// Together with the other games, these give a player every set of three squares that is not a
/// line, before that player wins. This detects any extra winning line.
pub const NEAR_MISSES: [[usize; 9]; 7] = [
    [2, 1, 3, 6, 4, 7, 9, 8, 5],
    [1, 2, 4, 3, 6, 7, 9, 8, 5],
    [1, 2, 3, 4, 5, 7, 6, 9, 8],
    [1, 3, 2, 4, 8, 6, 9, 7, 5],
    [4, 2, 5, 3, 8, 6, 9, 7, 1],
    [1, 4, 2, 5, 6, 7, 9, 8, 3],
    [1, 2, 3, 6, 4, 7, 8, 9, 5],
];

/// For each line, returns a game that the first player wins on it, then one that the second player
/// wins on it.
pub fn build_winning_games() -> Vec<Vec<usize>> {
    let mut games = Vec::new();
    for (index, line) in LINES.into_iter().enumerate() {
        games.push(build_winning_game(line, index)[1..].to_vec());
        games.push(build_winning_game(line, index + 1).to_vec());
    }
    games
}

/// Returns `first_squares`, followed by random free squares until the game is over.
pub fn build_random_game(first_squares: &[usize], rng: &mut GameRng) -> Vec<usize> {
    let mut squares: Vec<usize> = (1..=9).filter(|n| !first_squares.contains(n)).collect();
    squares.shuffle(rng);
    squares.splice(..0, first_squares.iter().copied());
    let mut board = [None; 9];
    let last_index =
        squares.iter().zip([Player::X, Player::O].repeat(5)).position(|(n, player)| {
            board[n - 1] = Some(player);
            is_over(&board)
        });
    squares.truncate(last_index.map_or(9, |index| index + 1));
    squares
}

/// Returns six moves, in which the second player completes `line`. `variation` selects the other
/// squares.
fn build_winning_game(mut line: [usize; 3], variation: usize) -> [usize; 6] {
    line.rotate_left(variation % 3);
    let mut board = [None; 9];
    let mut other_squares = Vec::new();
    for square in (1..=9).map(|n| (n + variation) % 9 + 1).filter(|square| !line.contains(square)) {
        board[square - 1] = Some(Player::X);
        match find_winner(&board) {
            None => other_squares.push(square),
            Some(_) => board[square - 1] = None,
        }
    }
    [other_squares[0], line[0], other_squares[1], line[1], other_squares[2], line[2]]
}
