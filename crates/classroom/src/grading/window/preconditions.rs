//! Preconditions for grading a window program, and notes about its startup.

use engine::draw::drawing::{Primitive, flatten_drawing};
use engine::draw::geometry::measure_distance;

use crate::analysis::tokenizer::{has_any_word, split_words};
use crate::analysis::visibility::has_grid;
use crate::grading::precondition::PreconditionError;
use crate::grading::startup;
use crate::grading::window::session::{Step, WindowSession};
use crate::grading::window::starter_code;
use crate::grading::window::violation::ViolationKind;
use crate::runner::protocol::TextOutput;
use crate::runner::python::facts::SourceFacts;
use crate::runner::response::{Response, RunError};
use crate::runner::source::SolutionSource;

pub fn check_file(source: &SolutionSource) -> Result<(), PreconditionError> {
    let Some(program) = source.get_python_program() else { return Ok(()) };
    startup::check_file_content(program)?;
    if program.is_console_program() { Err(PreconditionError::ConsoleProgram) } else { Ok(()) }
}

pub fn check_startup(
    source: &SolutionSource,
    session: &WindowSession,
) -> Result<(), PreconditionError> {
    let Response { state, run_error, text_outputs, .. } = &session.startup;
    let no_facts = SourceFacts::default();
    let facts = source.get_python_program().map_or(&no_facts, |program| program.get_facts());
    let has_prompted = text_outputs.iter().any(|output| matches!(output, TextOutput::Prompted(..)));
    let is_unfinished = !state.has_opened_window || !state.handles_left_clicks;
    let has_exception = session.startup.get_exception().is_some();
    Err(if has_prompted && !state.has_opened_window && !starter_code::has_mark(facts) {
        PreconditionError::ConsoleProgram
    } else if !has_exception && is_unfinished && starter_code::is_mark_alone(facts) {
        PreconditionError::MissingStarter
    } else if let Some(run_error) = run_error {
        startup::classify_startup_error(run_error, &session.startup, &session.responder)
    } else if is_unfinished && starter_code::has_lost_last_lines(facts) {
        PreconditionError::MissingLastLines
    } else if !state.has_opened_window {
        PreconditionError::NoWindow
    } else if state.has_ended {
        PreconditionError::ExitedBeforeClick
    } else if !has_grid(session.checker.get_visible_primitives()) {
        PreconditionError::NoGrid
    } else if !state.handles_left_clicks {
        PreconditionError::NoClickHandler
    } else {
        return Ok(());
    })
}

/// `step` is a click on the center square.
pub fn check_first_click(
    step: &Step,
    startup_messages: &[String],
) -> Result<(), PreconditionError> {
    if let Some(run_error @ (RunError::LimitExceeded(_) | RunError::Unresponsive(_))) =
        &step.response.run_error
    {
        return Err(PreconditionError::FirstClickFailed(run_error.clone()));
    }
    let Some(violation) = step.findings.violations.first() else { return Ok(()) };
    let has_cell = |cell: char| violation.actual.contains(&cell);
    let has_circle = has_starters_circle(step);
    let is_nothing_stored =
        step.response.state.variables.iter().take(9).all(|(_, value)| value == "None");
    match violation.kind {
        _ if has_circle && is_nothing_stored && !has_cell('X') => {
            Err(PreconditionError::UnchangedMark)
        }
        ViolationKind::PlayedSeveral if has_cell('X') && has_cell('O') && !has_circle => {
            Err(PreconditionError::PlaysBothSides)
        }
        ViolationKind::PlayedNothing
            if let Some(message) =
                startup_messages.iter().find(|text| asks_for_start_click(text)) =>
        {
            Err(PreconditionError::TitleScreen { message: message.clone() })
        }
        _ => Ok(()),
    }
}

fn asks_for_start_click(message: &str) -> bool {
    let words = split_words(message);
    has_any_word(&words, "click")
        && has_any_word(&words, "start begin continue")
        && !has_any_word(&words, "right")
}

/// Returns a note with the input for the startup's prompts, if there were any.
pub fn describe_startup_input(session: &WindowSession) -> Option<String> {
    let prompts = session.startup.text_outputs.iter().filter_map(|output| match output {
        TextOutput::Prompted(prompt, input) => Some((prompt, input.as_str())),
        _ => None,
    });
    let (prompts, inputs): (Vec<&String>, Vec<&str>) = prompts.unzip();
    startup::describe_stop(&inputs.join(", "), prompts.last().copied())
}

pub fn build_startup_notes(session: &WindowSession, first_click: &Step) -> Vec<String> {
    let mut notes = Vec::new();
    if !session.startup.state.has_entered_event_loop {
        let note = "The file never calls t.done(), the starter's last line. Thonny keeps the window \
                    open anyway, but elsewhere it closes at once.";
        notes.push(note.to_string());
    }
    if has_starters_circle(first_click) {
        let note = "mark still draws the starter's circle of radius 60 from the click. Delete the \
                    starter's four lines.";
        notes.push(note.to_string());
    }
    notes
}

/// Whether the drawing has the starter's circle of radius 60, starting at the center, and O has not
/// moved.
fn has_starters_circle(step: &Step) -> bool {
    let is_on_circle = |point| (measure_distance(point, (0.0, 60.0)) - 60.0).abs() < 0.1;
    let is_segment = |primitive: &&Primitive| match primitive {
        Primitive::Line(line) => is_on_circle(line.from) && is_on_circle(line.to),
        _ => false,
    };
    let segment_count =
        flatten_drawing(&step.response.drawing, 1.0).iter().filter(is_segment).count();
    let o_has_moved =
        step.response.state.variables.iter().any(|(_, value)| value == "1" || value == "Some(O)");
    segment_count >= 20 && !o_has_moved
}
