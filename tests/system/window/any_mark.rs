//! Behavior that holds for any `mark` that draws. CI also runs these with the Rust fixtures.

use crate::start_game;
use driver::*;

/// Presses `key`, and returns a screenshot after the window has changed.
fn press_and_capture(game: &Game, key: &str) -> Screenshot {
    let before = game.take_screenshot();
    game.type_keys(key);
    wait_until_equal(true, || game.take_screenshot() != before);
    game.take_screenshot()
}

#[test]
fn erases_marks_on_undo_and_restart() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    let screenshots =
        [game.take_screenshot(), press_and_capture(&game, "5"), press_and_capture(&game, "1")];
    press_and_capture(&game, "9");
    assert!(
        press_and_capture(&game, "u") == screenshots[2]
            && press_and_capture(&game, "u") == screenshots[1]
    );
    assert!(press_and_capture(&game, "r") == screenshots[0]);
}

#[test]
fn animates_the_same_marks() {
    let desktop = Desktop::start_default();
    let point_count = {
        let game = start_game(&desktop, &[]);
        press_and_capture(&game, "4").list_points_in_square(4).len()
    };
    let game = start_game(&desktop, &["--speed", "25", "--moves", "4,6"]);
    wait_until_equal(true, || {
        game.take_screenshot().list_points_in_square(4).len().abs_diff(point_count)
            < point_count / 20
    });
    wait_until_equal(false, || game.take_screenshot().list_points_in_square(6).is_empty());
    game.type_keys("r");
    // The turtle itself rests on square 9.
    wait_until_equal(true, || {
        (1..=8).all(|square| game.take_screenshot().list_points_in_square(square).is_empty())
    });
}

#[test]
fn erases_computer_move_on_undo() {
    let desktop = Desktop::start_default();
    let mut game = start_game(&desktop, &["--computer", "easy", "--trace"]);
    let fresh = game.take_screenshot();
    press_and_capture(&game, "5");
    assert!(game.read_trace().starts_with("key: mark(0, 0)"));
    game.type_keys("u");
    wait_until_equal(true, || game.take_screenshot() == fresh);
}
