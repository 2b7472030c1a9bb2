//! The computer opponent, for both games.

use rand::seq::SliceRandom;

use crate::game::rng::GameRng;
use crate::game::rules::{Board, Player, find_winner, is_full, list_free_squares};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Computer {
    /// Plays any free square
    Easy,
    /// Never loses, and takes the quickest win
    Perfect,
}

/// Greater than any score that `score_move` returns.
const MAX_SCORE: i32 = 100;

impl Computer {
    /// Returns the square that `player` plays next, or `None` if `board` is full.
    pub fn choose_square(self, board: &Board, player: Player, rng: &mut GameRng) -> Option<usize> {
        let mut squares: Vec<usize> = list_free_squares(*board).collect();
        // The first of equally good squares is chosen, so shuffling varies the games.
        squares.shuffle(rng);
        match self {
            Computer::Easy => squares.first().copied(),
            Computer::Perfect => find_best_square(board, player, &squares),
        }
    }
}

fn find_best_square(board: &Board, player: Player, squares: &[usize]) -> Option<usize> {
    let mut best_square = None;
    let mut best_score = -MAX_SCORE;
    for &square in squares {
        let score = score_move(*board, player, square, best_score, MAX_SCORE);
        if score > best_score {
            best_square = Some(square);
            best_score = score;
        }
    }
    best_square
}

/// Scores `square` for `player`, assuming optimal play afterwards: positive for a win (higher for
/// an earlier one), zero for a tie, and negative for a loss.
///
/// Only scores between `lower_bound` and `upper_bound` can change the choice, so the search stops
/// when the score is known to be outside them. This is minimax with alpha-beta pruning.
fn score_move(
    mut board: Board,
    player: Player,
    square: usize,
    lower_bound: i32,
    mut upper_bound: i32,
) -> i32 {
    board[square - 1] = Some(player);
    let replies = list_free_squares(board);
    if find_winner(&board).is_some() {
        return 1 + replies.count() as i32;
    }
    if is_full(&board) {
        return 0;
    }
    for reply in replies {
        // The opponent's score is the negative of the player's score.
        upper_bound =
            upper_bound.min(-score_move(board, player.other(), reply, -upper_bound, -lower_bound));
        if upper_bound <= lower_bound {
            break;
        }
    }
    upper_bound
}
