//! Rules a to g, and what the player sees with no options.

use std::collections::HashSet;
use std::thread::sleep;
use std::time::Duration;

use crate::{EMPTY_BOARD, start_game};
use driver::*;

/// Returns the left, right, bottom and top of the drawn points in `square`, relative to its center.
fn measure_extent(screenshot: &Screenshot, square: usize) -> [f64; 4] {
    let (x, y) = get_square_center(square);
    screenshot.list_points_in_square(square).iter().fold(
        [0.0; 4],
        |[left, right, bottom, top], point| {
            let (dx, dy) = (point.0 - x, point.1 - y);
            [left.min(dx), right.max(dx), bottom.min(dy), top.max(dy)]
        },
    )
}

#[test]
fn opens_with_the_starters_grid() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    game.wait_for_announcement(EMPTY_BOARD, "X's turn");
    wait_until_equal(true, || game.take_screenshot().has_key_help());
    assert_eq!(game.get_size(), (500, 500));
    let lines = [-150.0, -50.0, 50.0, 150.0];
    assert_eq!(
        game.take_screenshot().list_drawn_points(-249..=249, 20..=20),
        lines.map(|x| (x, 20.0))
    );
    assert_eq!(
        game.take_screenshot().list_drawn_points(20..=20, -159..=159),
        lines.map(|y| (20.0, y))
    );
}

#[test]
fn alternates_turns_for_fast_clicks() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    game.click_squares(&[5, 1, 9]);
    game.wait_for_announcement("O.. .X. ..X", "O's turn");
    game.click_squares(&[3]);
    game.wait_for_announcement("O.O .X. ..X", "X's turn");
}

#[test]
fn draws_red_centered_x() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    game.click_point(LEFT, (-143.0, 61.0));
    game.wait_for_announcement("X.. ... ...", "O's turn");
    let screenshot = game.take_screenshot();
    assert_eq!(screenshot.get_pixel(-100.0, 100.0), RED);
    assert_eq!(measure_extent(&screenshot, 1), [-32.0, 32.0, -32.0, 32.0]);
}

#[test]
fn draws_green_centered_smooth_o() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    game.click_squares(&[1]);
    game.click_point(LEFT, (40.0, -9.0));
    game.wait_for_announcement("X.. .O. ...", "X's turn");
    let screenshot = game.take_screenshot();
    assert_eq!(measure_extent(&screenshot, 5), [-37.0, 37.0, -37.0, 37.0]);
    let is_white = [31.0, 33.0, 35.0, 37.0, 39.0].map(|y| screenshot.get_pixel(0.0, -y) == WHITE);
    assert_eq!(is_white, [true, false, false, false, true]);
    for angle in (0..360).map(|degrees| f64::from(degrees).to_radians()) {
        assert_eq!(screenshot.get_pixel(35.0 * angle.cos(), 35.0 * angle.sin()), GREEN);
    }
    let drawn_points = screenshot.list_points_in_square(5);
    assert!(
        drawn_points.iter().filter(|&&(x, y)| screenshot.get_pixel(x, y) != GREEN).count() > 100,
        "no soft edge"
    );
}

#[test]
fn rejects_taken_square_and_keeps_turn() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    game.click_squares(&[5, 5, 5, 5, 5, 1]);
    game.wait_for_announcement("O.. .X. ...", "X's turn");
}

#[test]
fn ignores_clicks_after_game_over() {
    let desktop = Desktop::start_default();
    // The trace shows when a click that draws nothing has been handled.
    let mut game = start_game(&desktop, &["--trace"]);
    game.click_squares(&[1, 4, 2, 5, 3, 6, 9]);
    let traces = [(); 7].map(|_| game.read_trace());
    assert!(traces[5..].iter().all(|trace| trace.contains("played nothing: the game is over")));
    game.resize_window(600, 500);
    game.wait_for_announcement("XXX OO. ...", "X wins!");
    game.click_point(RIGHT, (200.0, 0.0));
    game.click_squares(&[6]);
    game.wait_for_announcement("... ..X ...", "O's turn");
}

#[test]
fn announces_winner_or_tie() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    // Each game lists the points between squares that a stroke runs through.
    for (squares, board, text, struck, color) in [
        (&[1, 2, 3, 4, 5, 6, 8, 7, 9][..], "XOX OXO OXX", "X wins!", &[(-45.0, 45.0)][..], RED),
        (&[3, 2, 7, 8, 5], ".OX .X. XO.", "X wins!", &[(45.0, 45.0)], RED),
        (&[1, 2, 3, 5, 4, 8], "XOX XO. .O.", "O wins!", &[(0.0, 45.0)], GREEN),
        (&[2, 1, 4, 3, 6, 7, 8, 9, 5], "OXO XXX OXO", "X wins!", &[(0.0, 45.0), (45.0, 0.0)], RED),
        (&[5, 1, 9, 3, 2, 8, 6, 4, 7], "OXO OXX XOX", "Tie", &[], BLACK),
    ] {
        game.click_squares(squares);
        game.wait_for_announcement(board, text);
        let screenshot = game.take_screenshot();
        for (x, y) in [(-45.0, 45.0), (45.0, 45.0), (0.0, 45.0), (45.0, 0.0)] {
            let expected = if struck.contains(&(x, y)) { color } else { WHITE };
            assert_eq!(
                [screenshot.get_pixel(x, y), screenshot.get_pixel(-x, -y)],
                [expected; 2],
                "{board}"
            );
        }
        game.click_point(RIGHT, (0.0, 0.0));
    }
}

#[test]
fn ignores_outside_clicks_and_other_buttons() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    game.click_squares(&[9]);
    for point in [(-200.0, 0.0), (-151.0, 0.0), (151.0, 0.0), (0.0, 151.0), (0.0, -151.0)] {
        game.click_point(LEFT, point);
    }
    for button in [2, 4, 5, 6, 7, 8, 9] {
        game.click_point(button, get_square_center(5));
    }
    game.click_squares(&[1]);
    game.wait_for_announcement("O.. ... ..X", "X's turn");
}

pub fn assert_lines_go_right_or_up(game: &Game) {
    for point in [(-50.0, -50.0), (50.0, 50.0), (-150.0, 150.0), (150.0, -150.0), (-51.0, -51.0)] {
        game.click_point(LEFT, point);
    }
    game.wait_for_announcement("X.O .X. X.O", "O's turn");
}

#[test]
fn assigns_grid_line_clicks_right_or_up() {
    assert_lines_go_right_or_up(&start_game(&Desktop::start_default(), &[]));
}

#[test]
fn scales_scene_and_clicks_with_window() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    game.click_squares(&[5]);
    game.resize_window(1201, 1000);
    game.wait_for_announcement("... .X. ...", "O's turn");
    game.click_point(RIGHT, (0.0, 0.0));
    assert_lines_go_right_or_up(&game);
    assert_eq!(game.get_size(), (1201, 1000));
}

#[test]
fn scales_scene_and_clicks_on_hidpi() {
    let desktop = Desktop::start_default();
    let game =
        Game::start_game(&desktop, build_game_command(&[]).env("WINIT_X11_SCALE_FACTOR", "2"));
    assert_lines_go_right_or_up(&game);
    assert_eq!(game.get_size(), (1000, 1000));
    game.resize_window(1601, 1500);
    game.click_squares(&[2]);
    game.wait_for_announcement("XOO .X. X.O", "X's turn");
    assert_eq!(game.get_size(), (1601, 1500));
}

#[test]
fn exits_quietly_on_escape_and_close() {
    let desktop = Desktop::start_default();
    for close in [|game: &Game| game.type_keys("\u{ff1b}"), |game: &Game| game.press_close_button()]
    {
        let mut game = start_game(&desktop, &[]);
        close(&game);
        assert_eq!(game.wait_for_exit(), (Some(0), String::new()));
    }
}

#[test]
fn python_version_handles_fast_clicks() {
    let desktop = Desktop::start_default();
    let mut game = Game::start_game(&desktop, &mut build_python_command());
    // The Python version binds the buttons only after it has drawn, so the first click can be lost.
    wait_until_equal("... .X. ...", || {
        game.click_squares(&[5]);
        game.take_screenshot().read_board()
    });
    game.click_point(LEFT, (-200.0, 0.0));
    game.click_squares(&[5, 1, 9, 3, 2, 8, 6, 4, 7]);
    wait_until_equal("OXO OXX XOX", || game.take_screenshot().read_board());
    game.click_point(RIGHT, (0.0, 0.0));
    game.click_squares(&[3, 2, 7, 8, 5, 1]);
    wait_until_equal(".OX .X. XO.", || game.take_screenshot().read_board());
    wait_until_equal(false, || {
        game.take_screenshot().list_drawn_points(-60..=60, 175..=210).is_empty()
    });
    game.press_close_button();
    assert_eq!(game.wait_for_exit(), (Some(0), String::new()));
}

#[test]
fn keeps_circle_round_in_full_screen() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    game.type_keys("15\u{ffc8}");
    wait_until_equal((1920, 1600), || game.get_size());
    // With the small window's 27 segments, the radius would vary by 0.8 pixels.
    wait_until_equal(true, || {
        let screenshot = game.take_screenshot();
        let radii = (0..360)
            .map(|degrees| measure_mean_radius(&screenshot, f64::from(degrees).to_radians()));
        let (minimum, maximum) =
            (radii.clone().fold(f64::MAX, f64::min), radii.fold(0.0, f64::max));
        screenshot.read_board() == "X.. .O. ..." && minimum > 111.0 && maximum - minimum < 0.55
    });
    game.type_keys("\u{ffc8}");
    wait_until_equal((500, 500), || game.get_size());
}

/// Returns the mean distance in pixels from (0, 0) of the drawn points in the direction `angle`.
fn measure_mean_radius(screenshot: &Screenshot, angle: f64) -> f64 {
    let (mut weight, mut sum) = (0.0, 0.0);
    for pixels in (950..1300).map(|tenths| f64::from(tenths) / 10.0) {
        let (x, y) = (pixels * angle.cos(), pixels * angle.sin());
        // Bilinear interpolation.
        for (column, row) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
            let (column, row) = (x.floor() + column, y.floor() + row);
            let darkness = 255
                - (screenshot.get_pixel(column / screenshot.scale, row / screenshot.scale) & 255);
            let share = f64::from(darkness) * (1.0 - (x - column).abs()) * (1.0 - (y - row).abs());
            (weight, sum) = (weight + share, sum + share * pixels);
        }
    }
    sum / weight
}

#[test]
fn shows_no_partial_frame() {
    let desktop = Desktop::start_default();
    let mut game = start_game(&desktop, &["--trace"]);
    let keys = "51932864uuu864uur";
    // Every complete frame, each captured after the window has had time to draw it.
    let mut complete_frames = Vec::new();
    for key in keys.chars() {
        let before = game.take_screenshot();
        game.type_keys(&key.to_string());
        game.read_trace();
        wait_until_equal(true, || game.take_screenshot() != before);
        sleep(Duration::from_millis(100));
        complete_frames.push(game.take_screenshot());
    }
    let mut observed = HashSet::new();
    for (round, key) in keys.repeat(20).chars().enumerate() {
        game.type_keys(&key.to_string());
        for _ in 0..round % 7 {
            let screenshot = game.take_screenshot();
            observed.insert(
                complete_frames
                    .iter()
                    .position(|snapshot| *snapshot == screenshot)
                    .expect("a half-made picture"),
            );
        }
    }
    assert!(observed.len() > 3, "it saw only {observed:?}");
}
