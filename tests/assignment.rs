//! The window assignment: the starter's helpers, then rules a to g.
//! Every correct solution passes these. Squares are numbered 1 to 9
//! from the top left.

mod support;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use engine::draw::color::Color;
use engine::draw::drawing::Primitive;
use engine::draw::geometry::Line;
use engine::game::grid::{
    Click, find_square, find_violated_rule, get_column_and_row, get_square_center,
};
use engine::game::names::Names;
use engine::game::rules::Player::{O, X};
use engine::game::rules::{Board, find_winner, is_over};
use engine::game::state::Game;
use support::process::run_to_end;
use support::{assert_passes, build_command};
use tic_tac_toe::solution::WINDOW_SOLUTION;
use tic_tac_toe::starter::{SharedVariables, assign_variables, check_location, check_status};

static WINDOW_REPORT: LazyLock<String> =
    LazyLock::new(|| run_to_end(&mut build_command(&["check"]), "").stdout);

fn new_game() -> Game<SharedVariables> {
    Game::new(WINDOW_SOLUTION, &Names::default())
}

#[test]
fn helpers_agree_on_every_square() {
    for square in 1..=9 {
        assert_eq!(find_square(get_square_center(square)), Some(square));
        let ((column, row), mut game) = (get_column_and_row(square), new_game());
        assign_variables(&mut game.shared, column, row, Some(O));
        for other in 1..=9 {
            let (column, row) = get_column_and_row(other);
            assert_eq!(check_location(&game.shared, column, row), other != square);
            assert_eq!(game.get_board()[other - 1].is_none(), other != square);
        }
    }
}

#[test]
fn helpers_index_cells_by_column_then_row() {
    let mut game = new_game();
    assign_variables(&mut game.shared, 2, 0, Some(X));
    assert_eq!((game.shared.x20, game.get_board()[8]), (Some(X), Some(X)));
}

#[test]
fn helpers_find_exactly_the_eight_lines() {
    for squares in 0..512 {
        let mut game = new_game();
        for (column, row) in (1..=9).filter(|n| squares >> (n - 1) & 1 == 1).map(get_column_and_row)
        {
            assign_variables(&mut game.shared, column, row, Some(X));
        }
        assert_eq!(
            check_status(&game.shared),
            find_winner(&game.get_board()),
            "{:?}",
            game.get_board()
        );
    }
}

#[test]
fn helpers_reset_the_pen_to_black_and_5_pixels() {
    let mut t = new_game().t;
    t.forward(10.0);
    let line =
        Line { from: (150.0, -150.0), to: (160.0, -150.0), width: 5.0, color: Color([0; 3]) };
    assert_eq!(t.drawing.last(), Some(&Primitive::Line(line)));
}

#[test]
fn rule_a_x_starts_and_turns_alternate() {
    assert_passes(&WINDOW_REPORT, "a");
}

#[test]
fn rule_b_x_is_red_and_centered() {
    assert_passes(&WINDOW_REPORT, "b");
}

#[test]
fn rule_c_o_is_green_and_centered() {
    assert_passes(&WINDOW_REPORT, "c");
}

#[test]
fn rule_d_a_square_is_played_once() {
    assert_passes(&WINDOW_REPORT, "d");
}

#[test]
fn rule_e_a_win_or_a_tie_ends_the_game() {
    assert_passes(&WINDOW_REPORT, "e");
}

#[test]
fn rule_f_the_winner_is_announced() {
    assert_passes(&WINDOW_REPORT, "f");
}

#[test]
fn rule_g_a_click_outside_does_nothing() {
    assert_passes(&WINDOW_REPORT, "g");
}

/// Clicks `square`, and returns the new game if that is a legal move on `board`. A legal move must
/// change the variables and the drawing. Any other click must change no cell.
fn play_square(
    game: &Game<SharedVariables>,
    board: &Board,
    square: usize,
) -> Option<Game<SharedVariables>> {
    let mut next = game.clone();
    next.handle_click(Click::on_square(square));
    if let Some(rule) = find_violated_rule(board, get_square_center(square)) {
        let reason = rule.describe_rejection();
        let is_unchanged = next.get_board() == game.get_board();
        assert!(is_unchanged, "mark played square {square}, but {reason}. The board: {board:?}");
        return None;
    }
    let has_played = next.shared != game.shared && next.t.drawing != game.t.drawing;
    assert!(has_played, "mark did not play the free square {square}. The board: {board:?}");
    Some(next)
}

#[test]
fn total_game_counts_match_published_values() {
    // Each position has a game, and the number of move sequences that reach it.
    let mut positions = BTreeMap::from([([None; 9], (new_game(), 1))]);
    let mut position_count = 0;
    let mut game_counts = BTreeMap::new();
    for player in [X, O].repeat(5) {
        position_count += positions.len();
        let mut next_positions = BTreeMap::new();
        for (board, (game, path_count)) in positions {
            for square in 1..=9 {
                if let Some(next_game) = play_square(&game, &board, square) {
                    let mut next_board = board;
                    next_board[square - 1] = Some(player);
                    next_positions.entry(next_board).or_insert((next_game, 0)).1 += path_count;
                }
            }
            if is_over(&board) {
                *game_counts.entry(find_winner(&board)).or_insert(0) += path_count;
            }
        }
        positions = next_positions;
    }
    assert_eq!(position_count, 5_478);
    assert_eq!(game_counts, [(Some(X), 131_184), (Some(O), 77_904), (None, 46_080)].into());
}
