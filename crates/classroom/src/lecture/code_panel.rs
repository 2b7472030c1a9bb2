//! Lays out the source code of a panel, with the lines that ran and the results of helper calls.

use std::collections::BTreeMap;

use engine::draw::color::{BLACK, Color, GRAY};
use engine::draw::drawing::Drawing;
use engine::draw::geometry::Rect;
use textwrap::core::display_width;

use crate::lecture::panel::BLUE;
use crate::lecture::syntax::{SourceCode, Token};
use crate::lecture::text_grid::TextGrid;
use crate::lecture::view::{PanelView, describe_calls};

const VISITED_COLOR: Color = Color([226, 236, 255]);
const CURRENT_COLOR: Color = Color([255, 232, 130]);
/// A longer line is cut.
const MAX_ROWS_PER_LINE: usize = 4;
/// The rows that stay visible below the current line.
const CONTEXT_ROW_COUNT: usize = 3;

struct Row {
    line: u32,
    is_first: bool,
    tokens: Vec<Token>,
    /// The result of a helper call, which is aligned to the right.
    annotation: Option<String>,
}

/// Returns the texts, and the highlights behind them.
pub fn build_code_panel(
    grid: TextGrid,
    code: &SourceCode,
    view: &PanelView,
) -> (Drawing, Vec<(Rect, Color)>) {
    let number_width = code.lines.len().to_string().len();
    // A marker, the line number and a space.
    let gutter_width = number_width + 2;
    let (mut texts, mut highlights) = (Drawing::new(), Vec::new());
    for (index, row) in
        select_rows(grid, grid.count_columns() - gutter_width, code, view).iter().enumerate()
    {
        let is_current = row.line == view.state.line;
        let is_visited = view.visited_lines.contains(&row.line);
        if is_current || is_visited {
            let color = if is_current { CURRENT_COLOR } else { VISITED_COLOR };
            highlights.push((grid.get_row_rect(index, 0), color));
        }
        if row.is_first {
            // The markers repeat the highlights, so that nothing depends on color alone.
            let (marker, color) = match (is_current, is_visited) {
                (true, _) => ('▶', BLACK),
                (false, true) => ('•', BLACK),
                (false, false) => (' ', GRAY),
            };
            let label = format!("{marker}{:number_width$}", row.line);
            texts.push(grid.create_text(&label, index, 0, color, is_current));
        }
        let mut column = gutter_width;
        for (text, color) in &row.tokens {
            if !text.trim().is_empty() {
                texts.push(grid.create_text(text, index, column, *color, false));
            }
            column += display_width(text);
        }
        if let Some(annotation) = &row.annotation {
            let column = grid.count_columns().saturating_sub(display_width(annotation));
            texts.push(grid.create_text(annotation, index, column, BLUE, true));
        }
    }
    (texts, highlights)
}

/// Starts at the current function's definition, unless the current line would then not be visible.
fn select_rows(grid: TextGrid, width: usize, code: &SourceCode, view: &PanelView) -> Vec<Row> {
    let (row_count, line_count) = (grid.count_rows(), code.lines.len() as u32);
    let current_line = view.state.line.min(line_count);
    let function = view.state.frames.last().map_or("mark", |frame| &frame.function);
    let definition =
        code.find_definition(function, if current_line == 0 { line_count } else { current_line });
    let earliest_line = current_line.saturating_sub(row_count as u32).max(1);
    let first_line = definition.unwrap_or(1).max(earliest_line);

    let annotations = describe_calls(&view.state);
    let last_line = line_count.min(first_line.max(current_line) + row_count as u32);
    let mut rows: Vec<Row> = (first_line..=last_line)
        .flat_map(|line| wrap_line(code, line, &annotations, width))
        .collect();
    if let Some(index) = rows.iter().rposition(|row| row.line == current_line) {
        rows.drain(..(index + 1 + CONTEXT_ROW_COUNT).saturating_sub(row_count));
    }
    // The first visible row starts a line.
    rows.drain(..rows.iter().position(|row| row.is_first).unwrap_or(0));
    rows.truncate(row_count);
    rows
}

fn wrap_line(
    code: &SourceCode,
    line: u32,
    annotations: &BTreeMap<u32, String>,
    width: usize,
) -> Vec<Row> {
    let tokens = &code.lines[line as usize - 1];
    let first_text = tokens.first().map_or("", |(text, _)| text);
    let indentation = first_text.len() - first_text.trim_start().len();
    let continuation = " ".repeat((indentation + 4).min(width / 2));
    let create_row = |is_first| Row { line, is_first, tokens: Vec::new(), annotation: None };

    let (mut rows, mut row, mut column) = (Vec::new(), create_row(true), 0);
    'tokens: for (text, color) in tokens {
        for word in text.split_inclusive(' ') {
            // A word moves to the next row whole, unless it is too long for any row.
            let is_short = display_width(word) <= width / 2;
            let pieces: Vec<&str> =
                if is_short { vec![word] } else { word.split_inclusive(|_| true).collect() };
            for piece in pieces {
                if column + display_width(piece.trim_end()) >= width {
                    if rows.len() + 1 == MAX_ROWS_PER_LINE {
                        append_text(&mut row, "…", GRAY);
                        break 'tokens;
                    }
                    rows.push(std::mem::replace(&mut row, create_row(false)));
                    append_text(&mut row, &continuation, BLACK);
                    column = continuation.len();
                }
                append_text(&mut row, piece, *color);
                column += display_width(piece);
            }
        }
    }
    if let Some(annotation) = annotations.get(&line) {
        if column + 2 + display_width(annotation) > width {
            rows.push(std::mem::replace(&mut row, create_row(false)));
        }
        row.annotation = Some(annotation.chars().take(width).collect());
    }
    rows.push(row);
    rows
}

fn append_text(row: &mut Row, text: &str, color: Color) {
    match row.tokens.last_mut() {
        Some((last_text, last_color)) if *last_color == color => *last_text += text,
        _ => row.tokens.push((text.to_string(), color)),
    }
}
