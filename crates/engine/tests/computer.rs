//! The computer opponent.

use std::collections::{HashMap, HashSet};

use engine::game::computer::Computer;
use engine::game::rng;
use engine::game::rules::Player::{self, O, X};
use engine::game::rules::{Board, find_winner, is_full, list_free_squares};

fn place_mark(mut board: Board, square: usize, player: Player) -> Board {
    assert_eq!(board[square - 1].replace(player), None, "square {square} was taken");
    board
}

/// Plays O against every line of X's play, and counts the games.
fn count_games_without_loss(board: Board, player: Player, rng: &mut rng::GameRng) -> u32 {
    assert_ne!(find_winner(&board), Some(X), "{board:?}");
    if find_winner(&board).is_some() || is_full(&board) {
        return 1;
    }
    let squares = match player {
        X => list_free_squares(board).collect(),
        O => vec![Computer::Perfect.choose_square(&board, O, rng).unwrap()],
    };
    let next =
        |square| count_games_without_loss(place_mark(board, square, player), player.other(), rng);
    squares.into_iter().map(next).sum()
}

#[test]
fn perfect_computer_never_loses() {
    for seed in 0..20 {
        for first in [X, O] {
            assert!(
                count_games_without_loss([None; 9], first, &mut rng::create_rng(Some(seed))) > 50
            );
        }
    }
}

/// Minimax without pruning. Returns the value of `board` for the `player` to move.
fn evaluate_position(
    board: Board,
    player: Player,
    cache: &mut HashMap<(Board, Player), i32>,
) -> i32 {
    if find_winner(&board).is_some() {
        return -1 - list_free_squares(board).count() as i32;
    }
    if let Some(&value) = cache.get(&(board, player)) {
        return value;
    }
    let squares = list_free_squares(board);
    let best = squares
        .map(|square| -evaluate_position(place_mark(board, square, player), player.other(), cache));
    let best = best.max().unwrap_or(0);
    cache.insert((board, player), best);
    best
}

#[test]
fn perfect_computer_takes_the_earliest_win() {
    let (mut cache, mut rng) = (HashMap::new(), rng::create_rng(Some(1)));
    evaluate_position([None; 9], X, &mut cache);
    evaluate_position([None; 9], O, &mut cache);
    let mut checked = 0;
    for ((board, player), best) in cache.clone() {
        if let Some(square) = Computer::Perfect.choose_square(&board, player, &mut rng) {
            let chosen =
                -evaluate_position(place_mark(board, square, player), player.other(), &mut cache);
            assert_eq!(chosen, best, "{player:?} took {square} on {board:?}");
            checked += 1;
        }
    }
    assert_eq!(checked, 2 * (5_478 - 958));
}

#[test]
fn easy_computer_plays_any_free_square_repeatably() {
    let board = place_mark(place_mark([None; 9], 1, X), 5, O);
    let choose =
        |seed| Computer::Easy.choose_square(&board, X, &mut rng::create_rng(Some(seed))).unwrap();
    assert_eq!((0..100).map(choose).collect::<HashSet<_>>(), [2, 3, 4, 6, 7, 8, 9].into());
    assert!((0..100).map(choose).eq((0..100).map(choose)));
}
