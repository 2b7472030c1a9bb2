//! The analysis of marks, messages, prompts and printed boards, without a running solution.

use std::assert_matches;
use std::collections::HashSet;

use classroom::analysis::announcement::{Announcement, FinalOutput, MessageIndex};
use classroom::analysis::announcement_parser::{PlayerMapping, parse_claims};
use classroom::analysis::marks::{self, find_stray_line};
use classroom::analysis::prompt::{PromptResponder, classify_prompt};
use classroom::analysis::shapes::{Shape, matches_player_color};
use classroom::analysis::visibility;
use classroom::grading::games::{LATE_WINS, NEAR_MISSES, TIES, build_winning_games};
use engine::draw::color::{Color, WHITE};
use engine::draw::drawing::Drawing;
use engine::draw::geometry::Rect;
use engine::draw::t::Turtle;
use engine::game::rules::Player::{self, O, X};
use engine::game::rules::{Board, find_winner, find_winning_line, is_over};

fn create_mapping(winner: Option<Player>) -> PlayerMapping {
    PlayerMapping { plays_x: Some(X), player_one: Some(X), winner }
}

fn create_output(winner: Option<Player>, messages: &str) -> FinalOutput {
    let messages = messages.split(" + ").map(String::from).collect();
    FinalOutput { players: create_mapping(winner), messages, unreadable_reason: None }
}

/// Classifies X's win, given the messages at X's win, O's win, a tie and other moves.
fn classify_x_win([x, o, tie, baseline]: [&str; 4]) -> Announcement {
    let mut message_index = MessageIndex::default();
    message_index.add_baseline_messages(&create_output(None, baseline).messages);
    for (winner, message) in [(Some(X), x), (Some(O), o), (None, tie)] {
        message_index.add_final_output(&create_output(winner, message));
    }
    message_index.classify_announcement(&create_output(Some(X), x))
}

#[test]
fn recognizes_winner_announcements() {
    for message in [
        "X wins!",
        "x WON the game",
        "The winner is: X",
        "Player 1 (X) is the winner",
        "PlayerX wins",
        "Congratulations, Xavier!",
        "Game over - X has won",
        "O was defeated by X",
        "X beats O",
        "Sorry O, you lose. X wins.",
        "Ann (X) wins",
        "Red wins",
        "X wins in 5 moves",
        "Winner: + X",
        "¡Gana X!",
        "Spieler X hat gewonnen",
        "X获胜",
    ] {
        assert_eq!(
            classify_x_win([message, "", "Tie", "X's turn + X"]),
            Announcement::Correct,
            "{message}"
        );
    }
}

#[test]
fn fails_only_unambiguous_claims() {
    for message in [
        "O wins!",
        "Winner: Player 2",
        "X was defeated by O",
        "0 wins",
        "It's a tie!",
        "X wins + O wins",
    ] {
        assert_matches!(
            classify_x_win([message, "", "", ""]),
            Announcement::Incorrect(_),
            "{message}"
        );
    }
    for message in [
        "Congratulations X, you lose",
        "Cats win",
        "O loses",
        "last mark: X",
        "Did O win?",
        "O wins: 0",
        "Dmitri wins",
        "wins!",
    ] {
        assert_matches!(
            classify_x_win([message, "Dogs", "Tie", ""]),
            Announcement::Unclear(_),
            "{message}"
        );
    }
}

#[test]
fn compares_unrecognized_messages() {
    assert_eq!(classify_x_win(["O pelaa 7", "X pelaa 8", "", "X pelaa 1"]), Announcement::Missing);
    assert_eq!(
        classify_x_win(["Loppu", "Loppu", "", ""]),
        Announcement::SameForBoth("\"Loppu\"".into())
    );
    assert_eq!(
        classify_x_win(["Loppu", "O", "Loppu", ""]),
        Announcement::SameForTie("\"Loppu\"".into())
    );
    let Announcement::Unclear(reason) = classify_x_win(["X voitti", "O voitti", "", ""]) else {
        panic!()
    };
    assert!(reason.contains("\"X voitti\", and at O's win \"O voitti\""), "{reason}");
}

#[test]
fn ignores_scores_instructions_and_debug_output() {
    for message in [
        "X wins: 3, O wins: 2",
        "Ties: 0",
        "Tie: 1",
        "Three in a row wins",
        "If X gets three, X wins",
        "X wins: False",
        "Checking: X wins",
        "No winner yet",
        "Last game: X won",
        "Alice wins the toss",
        "Tic tac toe",
        "draw X",
        "X for the win!",
    ] {
        assert!(
            parse_claims(message, create_mapping(None)).iter().all(|claim| !claim.is_unambiguous),
            "{message}"
        );
    }
}

fn draw_visible(draw: impl FnOnce(&mut Turtle)) -> Drawing {
    let mut t = Turtle::new(Default::default());
    draw(&mut t);
    visibility::filter_visible(&t.drawing, WHITE, Rect::from_centered_size(500.0, 500.0))
}

fn draw_line(t: &mut Turtle, from: (f64, f64), to: (f64, f64)) {
    t.pen_up();
    t.go_to(from.0, from.1);
    t.pen_down();
    t.go_to(to.0, to.1);
}

fn draw_cross(t: &mut Turtle) {
    draw_line(t, (-30.0, -30.0), (30.0, 30.0));
    draw_line(t, (-30.0, 30.0), (30.0, -30.0));
}

fn draw_ring(t: &mut Turtle) {
    t.pen_up();
    t.go_to(0.0, -40.0);
    t.pen_down();
    t.circle(40.0);
}

fn classify_drawing(draw: impl FnOnce(&mut Turtle)) -> Vec<Shape> {
    marks::find_marks(&draw_visible(draw)).iter().map(|mark| mark.shape).collect()
}

#[test]
fn classifies_marks_by_shape() {
    assert_eq!(classify_drawing(draw_cross), [Shape::Mark(X)]);
    assert_eq!(classify_drawing(draw_ring), [Shape::Mark(O)]);
    assert_eq!(classify_drawing(|t| t.dot(60.0)), [Shape::Mark(O)]);
    assert_eq!(classify_drawing(|t| t.write("x")), [Shape::Mark(X)]);
    assert_eq!(classify_drawing(|t| t.write("X wins")), []);
    assert_eq!(classify_drawing(|t| draw_line(t, (-30.0, -30.0), (30.0, 30.0))), [Shape::Neither]);
    assert_eq!(
        classify_drawing(|t| [draw_cross, draw_ring].iter().for_each(|draw| draw(t))),
        [Shape::Mark(X), Shape::Mark(O)]
    );
}

#[test]
fn hides_white_covered_and_off_screen_primitives() {
    let white = |t: &mut Turtle| t.color("white");
    let cover = |t: &mut Turtle| t.dot(200.0);
    assert_eq!(draw_visible(|t| [white, draw_cross].iter().for_each(|draw| draw(t))), []);
    assert_eq!(draw_visible(|t| [draw_cross, white, cover].iter().for_each(|draw| draw(t))), []);
    assert_eq!(draw_visible(|t| draw_line(t, (0.0, 300.0), (9.0, 300.0))), []);
}

#[test]
fn distinguishes_stray_lines_from_winning_lines() {
    let find_stray = |is_last_move, draw: &dyn Fn(&mut Turtle)| {
        let visible_primitives = draw_visible(draw);
        find_stray_line(
            &visible_primitives,
            &marks::find_marks(&visible_primitives)[0],
            is_last_move,
        )
    };
    let draw_line_to_mark = |t: &mut Turtle| {
        draw_line(t, (200.0, -150.0), (-30.0, -30.0));
        draw_cross(t);
    };
    let draw_line_from_mark = |t: &mut Turtle| {
        draw_cross(t);
        t.go_to(230.0, -30.0);
    };
    assert_eq!(find_stray(true, &draw_line_to_mark), Some((200.0, -150.0)));
    assert_eq!(find_stray(false, &draw_line_from_mark), Some((230.0, -30.0)));
    assert_eq!(find_stray(true, &draw_line_from_mark), None);
}

#[test]
fn classifies_shades_and_borderline_colors() {
    let shade = |player, name| matches_player_color(player, Color::parse_name(name).unwrap());
    assert_eq!(
        ["crimson", "darkred", "orange", "black"].map(|name| shade(X, name)),
        [true, true, false, false].map(Some)
    );
    assert_eq!(
        ["lime", "turquoise", "blue"].map(|name| shade(O, name)),
        [Some(true), None, Some(false)]
    );
    assert_eq!(
        [Color([0, 255, 255]).describe_color(), Color([250, 5, 5]).describe_color()],
        ["cyan", "#fa0505 (nearly red)"]
    );
}

#[test]
fn chooses_input_for_each_prompt() {
    for (prompt, expects_number, expected) in [
        ("Player2's name: ", false, "Bruno"),
        ("Who plays O?", false, "Olivia"),
        ("Name of player number 1: ", false, "Alice"),
        ("How many rounds? ", false, "3"),
        ("Rounds: ", true, "3"),
        ("Radius (20-45): ", true, "20"),
        ("Background colour? ", false, "white"),
        ("Are you ready? (Y/N)", false, "Y"),
        ("Play again? (yes/no)", false, "no"),
        ("Press Enter to flip the coin", false, ""),
        ("Player 1, enter 0 for heads, 1 for tails: ", true, "0"),
        ("Heads or tails? 1 for tails, 2 for heads", false, "2"),
        ("Heads or tails (h/t)? ", false, "h"),
        ("X or O? ", false, "X"),
    ] {
        assert_eq!(
            PromptResponder::default().choose_input(
                classify_prompt(prompt),
                prompt,
                expects_number
            ),
            expected,
            "{prompt}"
        );
    }
}

/// Returns the board after `squares`, and asserts that the game does not end earlier.
fn play_game(squares: &[usize]) -> Board {
    let mut board = [None; 9];
    for (square, player) in squares.iter().zip([X, O].repeat(5)) {
        assert!(!is_over(&board) && board[square - 1].replace(player).is_none(), "{squares:?}");
    }
    board
}

#[test]
fn covers_every_line_for_both_players() {
    let mut won: Vec<_> = build_winning_games()
        .iter()
        .map(|game| play_game(game))
        .map(|board| (find_winning_line(&board).unwrap(), find_winner(&board) == Some(X)))
        .collect();
    won.sort();
    won.dedup();
    assert_eq!(won.len(), 16);
    assert!(LATE_WINS.iter().all(|game| find_winner(&play_game(game)) == Some(X)));
    assert!(TIES.iter().all(|game| find_winner(&play_game(game)).is_none()));
    let is_taken_by =
        |square: usize, player| TIES.iter().any(|game| play_game(game)[square] == Some(player));
    assert!((0..9).all(|square| is_taken_by(square, X) && is_taken_by(square, O)));
}

#[test]
fn covers_every_triple_that_is_not_a_line() {
    let full_boards = [&TIES[..], &LATE_WINS, &NEAR_MISSES].concat();
    let mut covered = HashSet::new();
    for game in full_boards.iter().map(|game| game.to_vec()).chain(build_winning_games()) {
        let has_winner = find_winner(&play_game(&game)).is_some();
        let board = play_game(&game[..game.len() - usize::from(has_winner)]);
        for a in 0..9 {
            for b in 0..a {
                for c in 0..b {
                    if board[a].is_some() && board[a] == board[b] && board[a] == board[c] {
                        covered.insert([a, b, c]);
                    }
                }
            }
        }
    }
    // There are 84 ways to choose three squares, and 8 are lines.
    assert_eq!(covered.len(), 84 - 8);
}
