//! Describes a click and its effects in words, for the window, the HTML lesson and `--trace`.

use engine::game::grid::{Click, coordinate_to_index};
use engine::game::trace_output;
use serde::Serialize;

use crate::analysis::tokenizer::split_visible_lines;
use crate::grading::precondition::PreconditionError;
use crate::lecture::history::HistoryEntry;
use crate::lecture::session::PanelSession;
use crate::runner::protocol::TextOutput;

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum NoteStyle {
    Plain,
    Highlighted,
    Error,
}

pub type Note = (String, NoteStyle);

pub fn describe_click(click: Option<Click>) -> String {
    let describe_index = |kind: &str, coordinate| match coordinate_to_index(coordinate) {
        Some(index) => format!("{kind} {index}"),
        None => format!("no {kind}"),
    };
    match click {
        Some(click @ Click::Left(x, y)) => {
            let (column, row) = (describe_index("column", x), describe_index("row", y));
            format!("● {}: {column}, {row}", trace_output::format_handler_call(click))
        }
        Some(click) => trace_output::format_handler_call(click),
        None => "No click yet".to_string(),
    }
}

/// Returns the notes of `describe_outcome` for the last click, and any limit on its trace.
pub fn list_panel_notes(session: &PanelSession) -> Vec<Note> {
    let entry = session.get_current_entry();
    let previous_entry = session.get_previous_entry().map(AsRef::as_ref);
    let mut notes = describe_outcome(entry, previous_entry, session.precondition_error.as_ref());
    let trace = &entry.response.trace;
    if trace.is_truncated() {
        let text =
            format!("too long to trace: only its first {} lines are shown", trace.count_lines());
        notes.insert(0, (text, NoteStyle::Highlighted));
    } else if entry.response.state.is_untraced {
        notes.push((
            "this file cannot be traced: see docs/lecture.md".into(),
            NoteStyle::Highlighted,
        ));
    }
    notes
}

/// Describes the effects of `entry`, except its calls, with the most important note first.
pub fn describe_outcome(
    entry: &HistoryEntry,
    previous_entry: Option<&HistoryEntry>,
    precondition_error: Option<&PreconditionError>,
) -> Vec<Note> {
    let response = &entry.response;
    let mut errors: Vec<String> = precondition_error.iter().map(ToString::to_string).collect();
    match (&response.run_error, entry.get_violation()) {
        _ if response.state.has_ended && precondition_error.is_some() => {}
        (Some(run_error), _) => errors.push(run_error.to_string()),
        (None, Some((rule, description))) => {
            errors.push(format!("rule {}: {description}", rule.get_letter()))
        }
        (None, None) if response.state.has_ended => {
            errors.push("the window has closed".to_string())
        }
        (None, None) => {}
    }
    errors.extend(response.state.warnings.clone());
    let mut notes: Vec<Note> =
        errors.iter().map(|error| (format!("✖ {error}"), NoteStyle::Error)).collect();

    if let (Some(Click::Left(x, y)), Some(previous_entry)) = (entry.click, previous_entry)
        && !entry.has_played
        && entry.is_graded()
        && notes.is_empty()
        && entry.observed_board == previous_entry.observed_board
    {
        let text = trace_output::describe_ignored_click(&previous_entry.board, (x, y), false);
        notes.push((text, NoteStyle::Highlighted));
    }
    for text_output in &response.text_outputs {
        let text = match text_output {
            TextOutput::Printed(_) => continue,
            TextOutput::Title(text) => format!("title: {text}"),
            TextOutput::Label(text) => format!("label: {text}"),
            TextOutput::Dialog(text) => format!("dialog: {text}"),
            TextOutput::Prompted(prompt, input) => format!("asked: {prompt} → {input}"),
        };
        notes.push((text, NoteStyle::Plain));
    }
    let printed = split_visible_lines(&response.collect_printed_text());
    notes.extend(printed.iter().map(|line| (format!("printed: {line}"), NoteStyle::Plain)));
    notes
}
