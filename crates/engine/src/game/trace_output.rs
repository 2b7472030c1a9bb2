//! The output of `--trace`, which the lectures also use.

use std::io::{self, Write};

use crate::draw::geometry::Point;
use crate::draw::text::sanitize_text;
use crate::game::grid::{Click, find_violated_rule, is_on_grid_line};
use crate::game::rules::Board;

pub fn format_handler_call(click: Click) -> String {
    match click {
        Click::Left(x, y) => format!("mark({x}, {y})"),
        Click::Right => "reset()".to_string(),
    }
}

/// States that a click at `point` stored no move, and which rule rejects it.
pub fn describe_ignored_click(board: &Board, point: Point, has_drawn: bool) -> String {
    let effect = if has_drawn { "drew, but stored nothing" } else { "played nothing" };
    match find_violated_rule(board, point) {
        Some(rule) => format!("{effect}: {}", rule.describe_rejection()),
        None if is_on_grid_line(point) => format!("{effect}: a click on a line may be ignored"),
        None => format!("{effect}: no rule forbids it, so look at mark"),
    }
}

/// Prints `heading`, then `trace_lines`, then the current `variables`.
pub fn print_trace(heading: &str, trace_lines: &[String], variables: &[(String, String)]) {
    let mut paragraph = format!("{}\n", sanitize_text(heading));
    for line in trace_lines {
        paragraph += &format!("  {}\n", sanitize_text(line));
    }
    paragraph += "  shared variables:\n";
    for row in variables.chunks(3) {
        let row: String = row.iter().map(|(name, value)| format!("  {name}: {value:7}")).collect();
        paragraph += &format!("  {}\n", sanitize_text(row.trim_end()));
    }
    // `println!` would panic if standard output is closed.
    writeln!(io::stdout(), "{paragraph}").ok();
}
