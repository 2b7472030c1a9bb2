//! The options and the keys.

use std::time::Instant;

use crate::assignment::assert_lines_go_right_or_up;
use crate::{EMPTY_BOARD, start_game};
use driver::*;

#[test]
fn animates_clicks_in_order() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &["--speed", "5"]);
    // The turtle rests where the grid ends.
    wait_until_equal(false, || {
        game.take_screenshot().list_drawn_points(153..=170, -160..=-140).is_empty()
    });
    game.click_squares(&[5, 1, 9]);
    wait_until_equal([RED, WHITE], || {
        let screenshot = game.take_screenshot();
        [screenshot.get_pixel(-20.0, 20.0), screenshot.get_pixel(20.0, 20.0)]
    });
    // The turtle stays on the last mark and hides a part of it.
    wait_until_equal(true, || game.take_screenshot().read_board().starts_with("O.. .X. .."));
    wait_until_equal(RED, || game.take_screenshot().get_pixel(120.0, -80.0));
}

#[test]
fn traces_each_click() {
    let desktop = Desktop::start_default();
    let mut game = start_game(&desktop, &["--trace"]);
    game.click_point(LEFT, (-120.0, -62.0));
    let variables = "  shared variables:
    x02: None     x12: None     x22: None
    x01: None     x11: None     x21: None
    x00: Some(X)  x10: None     x20: None
    x_is_playing: false    flag_status: true\n";
    let played = "mouse: mark(-120, -62)
  check_location(0, 0) -> true
  assign_variables(0, 0, Some(X))
  check_status() -> None\n";
    assert_eq!(game.read_trace(), format!("{played}{variables}"));

    game.type_keys("7");
    let taken = "key: mark(-100, -100)
  check_location(0, 0) -> false
  played nothing: the square is taken (rule d)\n";
    assert_eq!(game.read_trace(), format!("{taken}{variables}"));

    game.click_point(LEFT, (-200.0, 0.0));
    let outside = "mouse: mark(-200, 0)
  played nothing: the click is outside the grid (rule g)\n";
    assert_eq!(game.read_trace(), format!("{outside}{variables}"));

    game.type_keys("u");
    assert!(game.read_trace().starts_with("key: undo\n  restored"));
    game.click_point(RIGHT, (0.0, 0.0));
    assert!(game.read_trace().starts_with("mouse: reset()\n"));
}

#[test]
fn replays_moves_before_mouse_input() {
    let desktop = Desktop::start_default();
    let start_time = Instant::now();
    let game = start_game(&desktop, &["--moves", " 5, 1,", "9"]);
    game.click_squares(&[3]);
    game.wait_for_announcement("O.O .X. ..X", "X's turn");
    // A slow machine can only make this longer.
    assert!(start_time.elapsed().as_millis() >= 1500);
}

#[test]
fn zooms_drawing_and_clicks() {
    let desktop = Desktop::start_default();
    for (zoom, size) in [(1.1, 550), (2.5, 1250), (4.0, 1500)] {
        let game =
            Game::start_game(&desktop, &mut build_game_command(&["--zoom", &zoom.to_string()]));
        assert_lines_go_right_or_up(&game);
        assert_eq!(game.get_size(), (size, size));
    }
}

#[test]
fn shows_names_in_window_and_title() {
    let desktop = Desktop::start_default();
    let long = "Wilhelmina Зоя ".repeat(6) + "{0} %s";
    let game = start_game(&desktop, &["--x-name", " Zoë\u{7} ", "--o-name", &long]);
    game.wait_for_announcement(EMPTY_BOARD, "Zoë's turn (X)");
    game.click_squares(&[1]);
    game.wait_for_announcement("X.. ... ...", &format!("{long}'s turn (O)"));
    game.click_squares(&[4, 2, 5, 3]);
    game.wait_for_announcement("XXX OO. ...", "Zoë wins!");
}

#[test]
fn appends_mark_to_winner_only_for_equal_names() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &["--x-name", "Sam", "--o-name", "Sam"]);
    game.type_keys("142596");
    game.wait_for_announcement("XX. OOO ..X", "Sam (O) wins!");
    game.type_keys("r519328647");
    game.wait_for_announcement("OXO OXX XOX", "Tie");
}

#[test]
fn falls_back_to_system_font() {
    let desktop = Desktop::start_default();
    // Two boxes for missing letters would look the same in either order.
    let capture_name = |name: &str| {
        let game = start_game(&desktop, &["--x-name", name]);
        game.wait_for_announcement(EMPTY_BOARD, &format!("{name}'s turn (X)"));
        game.take_screenshot().list_drawn_points(-245..=245, 160..=230)
    };
    assert_ne!(capture_name("李明"), capture_name("明李"));
}

#[test]
fn fits_window_to_screen() {
    for (screen, scale_factor, size) in
        [("1366x768x24", "1", 668), ("1920x1080x24", "1.5", 930), ("1280x800x24", "2", 600)]
    {
        let desktop = Desktop::start_with_options(&["-screen", "0", screen]);
        let game = Game::start_game(
            &desktop,
            build_game_command(&["--zoom", "2"]).env("WINIT_X11_SCALE_FACTOR", scale_factor),
        );
        assert_eq!(game.get_size(), (size, size));
        assert!(game.take_screenshot().has_key_help());
    }
}

#[test]
fn interrupts_animation_on_restart_and_close() {
    let desktop = Desktop::start_default();
    let mut game = start_game(&desktop, &["--speed", "1"]);
    let tie = "519328647";
    game.type_keys(&format!("{tie}r9"));
    // The turtle gets to this X without drawing the game before it.
    wait_until_equal(RED, || game.take_screenshot().get_pixel(80.0, -80.0));
    assert!(game.take_screenshot().list_points_in_square(5).is_empty());
    game.type_keys(tie);
    game.press_close_button();
    assert_eq!(game.wait_for_exit().0, Some(0));
}

#[test]
fn handles_play_undo_and_restart_keys() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    game.type_keys("u0q1263");
    game.wait_for_announcement("XOO ..X ...", "X's turn");
    game.type_keys("uuu");
    game.wait_for_announcement("X.. ... ...", "O's turn");
    game.type_keys("ru4789");
    game.wait_for_announcement("... X.. OXO", "X's turn");
    game.type_keys("r");
    game.wait_for_announcement(EMPTY_BOARD, "X's turn");
}

#[test]
fn rejects_undo_after_game_over() {
    let desktop = Desktop::start_default();
    let mut game = start_game(&desktop, &["--trace"]);
    game.type_keys("14253u");
    assert!([(); 6].map(|_| game.read_trace())[5].contains("undid nothing"));
    game.resize_window(600, 500);
    game.wait_for_announcement("XXX OO. ...", "X wins!");
}

#[test]
fn undoes_computer_reply_with_the_move() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &["--computer", "perfect", "--o-name", "Robot"]);
    // Against a corner, only the center does not lose.
    game.click_squares(&[1, 2]);
    game.wait_for_announcement("XXO .O. ...", "X's turn");
    game.type_keys("u");
    game.wait_for_announcement("X.. .O. ...", "X's turn");
    game.click_squares(&[2, 4]);
    game.wait_for_announcement("XXO XO. O..", "Robot wins!");
}

#[test]
fn repeats_computer_move_for_same_seed() {
    let desktop = Desktop::start_default();
    let get_reply = |seed: &str| {
        let arguments = ["--computer", "easy", "--seed", seed, "--moves", "5", "--trace"];
        let mut game = start_game(&desktop, &arguments);
        assert!(game.read_trace().starts_with("replay: mark(0, 0)"));
        assert!(game.read_trace().starts_with("computer: mark("));
        wait_until_equal(true, || game.take_screenshot().read_board().contains('O'));
        game.take_screenshot().read_board()
    };
    assert_eq!(get_reply("1"), get_reply("1"));
    assert_ne!(get_reply("1"), get_reply("2"));
}
