//! The console assignment. Every correct solution passes these.

mod support;

use std::sync::LazyLock;

use engine::game::rng;
use support::process::run_to_end;
use support::{assert_passes, build_command};
use tic_tac_toe::console::*;

static CONSOLE_REPORT: LazyLock<String> =
    LazyLock::new(|| run_to_end(&mut build_command(&["check", "--console"]), "").stdout);

#[test]
fn board_holds_the_marks() {
    assert_passes(&CONSOLE_REPORT, "board");
}

#[test]
fn print_board_shows_each_move() {
    assert_passes(&CONSOLE_REPORT, "printBoard");
}

#[test]
fn flip_coin_decides_who_starts() {
    assert_passes(&CONSOLE_REPORT, "flipCoin");
}

#[test]
fn make_move_puts_the_movers_mark() {
    assert_passes(&CONSOLE_REPORT, "move");
}

#[test]
fn is_valid_rejects_invalid_moves() {
    assert_passes(&CONSOLE_REPORT, "isValid");
}

#[test]
fn check_status_ends_the_game() {
    assert_passes(&CONSOLE_REPORT, "checkStatus");
}

#[test]
fn extra_credit_repeats_the_prompt() {
    assert_passes(&CONSOLE_REPORT, "extra");
}

#[test]
fn flip_coin_is_fair_and_repeatable() {
    let flip = |seed| flip_coin(&mut rng::create_rng(Some(seed)));
    let tails: u32 = (0..10_000).map(flip).map(u32::from).sum();
    assert!((4_850..5_150).contains(&tails), "{tails}");
    assert_eq!((0..16).map(|seed| flip(seed).to_string()).collect::<String>(), "0110101001011010");
}

#[test]
fn flip_coin_varies_without_a_seed() {
    let flips: Vec<u8> = (0..64).map(|_| flip_coin(&mut rng::create_rng(None))).collect();
    assert!(flips.contains(&0) && flips.contains(&1));
}

#[test]
fn functions_return_the_assignments_values() {
    let mut board = new_board();
    make_move(&mut board, 5, PLAYER_2);
    assert_eq!([0, 1, 5, 9, 10].map(|n| is_valid(&board, n)), [false, true, false, true, false]);
    assert_eq!(check_status(&board), None);
    make_move(&mut board, 1, PLAYER_2);
    make_move(&mut board, 9, PLAYER_2);
    assert_eq!(check_status(&board), Some(Ending::Player2Won));
    assert_eq!([Ending::Player1Won, Ending::Player2Won, Ending::Tie].map(|e| e as u8), [1, 2, 0]);
}
