//! Learning a printed board's template, without a running solution.

use classroom::analysis::board_template::{BoardTemplate, Sample, TemplateError, has_moved_mark};
use classroom::analysis::tokenizer::split_visible_lines;
use classroom::grading::games::build_random_game;
use engine::game::rng::create_rng;

/// `#` is a cell.
const LAYOUTS: [&str; 7] = [
    " # | # | #\n---|---|---\n # | # | #\n---|---|---\n # | # | #",
    "#|#|#\n-+-+-\n#|#|#\n-+-+-\n#|#|#",
    "   |   |   \n # | # | # \n___|___|___\n   |   |   \n # | # | # \n___|___|___\n # | # | # ",
    "[#][#][#]\n[#][#][#]\n[#][#][#]",
    "\x1b[31m#\x1b[0m │ # │ #\r\n# │ # │ #\r\n# │ # │ #",
    "# | # | #   1 | 2 | 3\n# | # | #   4 | 5 | 6\n# | # | #   7 | 8 | 9",
    "A: # # #\nB: # # #\nC: # # #",
];

/// `free` can have `N` for the square's number.
fn format_board(layout: &str, free: &str, marks: [&str; 2], squares: &[usize]) -> String {
    let mut text =
        format!("Move {}, at {:?}\n{layout}\nAnn to play: ", squares.len(), squares.last());
    for square in 1..=9 {
        let free_text = free.replace('N', &square.to_string());
        let index = squares.iter().position(|&taken| taken == square);
        text = text.replacen('#', index.map_or(&free_text, |index| marks[index % 2]), 1);
    }
    text
}

fn learn_template(format: impl Fn(usize) -> String) -> Result<BoardTemplate, TemplateError> {
    let outputs: Vec<String> = (1..=9).map(format).collect();
    let samples: Vec<Sample> =
        outputs.iter().zip(1..).map(|(output, square)| Sample { square, output }).collect();
    BoardTemplate::learn_from_samples(&samples)
}

#[test]
fn reads_every_cell_in_any_layout_and_symbols() {
    let mut rng = create_rng(Some(0));
    for layout in LAYOUTS {
        for free in ["N", " ", "-", "0", "N\u{fe0f}\u{20e3}"] {
            for marks in [["x", "o"], ["⭕", "❌"], ["'o'", "'x'"]] {
                let format = |squares: &[usize]| format_board(layout, free, marks, squares);
                let template = learn_template(|square| format(&[square])).expect(layout);
                let game = build_random_game(&[], &mut rng);
                for squares in (0..=game.len()).map(|length| &game[..length]) {
                    let boards = template.find_boards(&split_visible_lines(&format(squares)));
                    assert_eq!(boards.len(), 1, "{}", format(squares));
                    for (text, square) in boards[0].cells.iter().zip(1..) {
                        let is_correct = match squares.iter().position(|&taken| taken == square) {
                            Some(index) => {
                                text == marks[index % 2] && !template.is_free_text(square, text)
                            }
                            None => template.is_free_text(square, text),
                        };
                        assert!(is_correct, "{square} is {text:?} in\n{}", format(squares));
                    }
                }
            }
        }
    }
}

#[test]
fn reports_square_that_is_never_shown() {
    let format =
        |square| format_board(LAYOUTS[0], " ", ["x", "o"], &[if square == 6 { 0 } else { square }]);
    assert_eq!(learn_template(format).err(), Some(TemplateError::NotShown(6)));
}

#[test]
fn declines_marks_that_are_only_colors() {
    let format = |square| format_board(LAYOUTS[0], "-", ["\x1b[31m-\x1b[0m", ""], &[square]);
    assert_eq!(learn_template(format).err(), Some(TemplateError::Unreadable));
}

#[test]
fn distinguishes_moved_mark_from_echo_and_other_mark() {
    assert!(has_moved_mark("7: x 8 9", "8: 7 x 9"));
    assert!(!has_moved_mark("Hello 7", "Hello 8"));
    assert!(!has_moved_mark("x 2 3, o next", "o 2 3, x next"));
}
