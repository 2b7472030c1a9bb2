//! Lays out a panel's notes: the click, the variables, and the outcome.

use engine::draw::color::{BLACK, Color};
use engine::draw::drawing::Drawing;
use engine::draw::text::sanitize_text;
use engine::trace::execution::{StepState, Variable};
use textwrap::core::display_width;

use crate::lecture::outcome::{Note, NoteStyle};
use crate::lecture::panel::BLUE;
use crate::lecture::text_grid::TextGrid;

const ERROR_RED: Color = Color([176, 0, 32]);
/// The outcome gets at most this many rows before the local variables get any.
const OUTCOME_ROW_COUNT: usize = 4;

/// Each note of a row has its column.
type Row = Vec<(usize, Note)>;

pub fn build_notes(
    grid: TextGrid,
    header: &[Note],
    state: &StepState,
    outcome: &[Note],
) -> Drawing {
    let width = grid.count_columns();
    let mut rows: Vec<Row> = header
        .iter()
        .map(|(text, style)| vec![(0, (truncate_text(text, width), *style))])
        .collect();
    rows.extend(lay_out_shared_variables(state, width));

    let free_row_count = grid.count_rows().saturating_sub(rows.len());
    let mut outcome: Vec<Row> =
        outcome.iter().take(50).flat_map(|note| wrap_note(note, width)).collect();
    let locals = lay_out_locals(
        state,
        width,
        free_row_count.saturating_sub(outcome.len().min(OUTCOME_ROW_COUNT)),
    );
    let outcome_row_count = free_row_count - locals.len();
    if outcome.len() > outcome_row_count {
        let omitted_count = outcome.drain(outcome_row_count.saturating_sub(1)..).count();
        outcome.push(vec![(
            0,
            (format!("… {omitted_count} more, which --trace prints"), NoteStyle::Plain),
        )]);
    }
    rows.extend(locals.into_iter().chain(outcome));

    let mut texts = Drawing::new();
    for (index, row) in rows.iter().enumerate() {
        for (column, (text, style)) in row {
            let color = match style {
                NoteStyle::Plain => BLACK,
                NoteStyle::Highlighted => BLUE,
                NoteStyle::Error => ERROR_RED,
            };
            texts.push(grid.create_text(text, index, *column, color, *style != NoteStyle::Plain));
        }
    }
    texts
}

/// The cells are arranged as on the grid, in fixed columns, and the two flags are below them.
fn lay_out_shared_variables(state: &StepState, width: usize) -> Vec<Row> {
    let (cells, flags) = state.shared_variables.split_at(state.shared_variables.len().min(9));
    let mut rows = Vec::new();
    for (variables, column_count) in [(cells, 3), (flags, 2)] {
        let column_width = width / column_count;
        for chunk in variables.chunks(column_count) {
            let notes =
                chunk.iter().map(|variable| format_variable(variable, state, column_width - 1));
            rows.push((0..).step_by(column_width).zip(notes).collect());
        }
    }
    rows
}

/// If the variables need more than `row_count` rows, the rows up to the last change are kept.
fn lay_out_locals(state: &StepState, width: usize, row_count: usize) -> Vec<Row> {
    let Some(frame) = state.frames.last().filter(|frame| !frame.locals.is_empty()) else {
        return Vec::new();
    };
    let label = truncate_text(&format!("In {}:", frame.function), width);
    let notes = frame.locals.iter().map(|variable| format_variable(variable, state, width));
    let (mut rows, mut column): (Vec<Row>, _) = (Vec::new(), width);
    for note in [(label, NoteStyle::Plain)].into_iter().chain(notes) {
        let note_width = display_width(&note.0);
        if column + note_width > width {
            rows.push(Row::new());
            column = 0;
        }
        rows.last_mut().into_iter().for_each(|row| row.push((column, note.clone())));
        column += note_width + 1;
    }
    let has_change = |row: &Row| row.iter().any(|(_, (_, style))| *style != NoteStyle::Plain);
    let end = rows.iter().rposition(has_change).map_or(0, |index| index + 1);
    rows.into_iter().skip(end.saturating_sub(row_count)).take(row_count).collect()
}

/// The marker has a column of its own, so that a change does not move the name.
fn format_variable((name, value): &Variable, state: &StepState, max_width: usize) -> Note {
    let (marker, style) = if state.changed_names.contains(name) {
        ('▸', NoteStyle::Highlighted)
    } else {
        (' ', NoteStyle::Plain)
    };
    (truncate_text(&format!("{marker}{name}: {value}"), max_width), style)
}

fn wrap_note((text, style): &Note, width: usize) -> Vec<Row> {
    let text = sanitize_text(text);
    textwrap::wrap(&text, width).into_iter().map(|line| vec![(0, (line.into(), *style))]).collect()
}

fn truncate_text(text: &str, max_width: usize) -> String {
    let mut text = sanitize_text(text);
    if display_width(&text) > max_width {
        text.truncate(text.floor_char_boundary(4 * max_width));
        while display_width(&text) >= max_width {
            text.pop();
        }
        text.push('…');
    }
    text
}
