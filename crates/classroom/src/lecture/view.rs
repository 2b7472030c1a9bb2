//! What a panel displays: the state after a whole click, or at one of its steps. The window and the
//! HTML lesson both display these.

use std::collections::{BTreeMap, BTreeSet};

use engine::trace::execution::StepState;

use crate::lecture::session::PanelSession;

pub struct PanelView {
    /// For a whole click, `state.line` is the line that ended it. It is 0 if no line ran.
    pub state: StepState,
    pub visited_lines: BTreeSet<u32>,
}

impl PanelView {
    /// Returns the view of the last click at `step_index`, or after the whole click if it has no
    /// such step.
    pub fn new(session: &PanelSession, step_index: Option<usize>) -> PanelView {
        let entry = session.get_current_entry();
        let (state, steps) = match step_index.filter(|&index| index < entry.steps.len()) {
            Some(index) => (
                entry.response.trace.compute_step(build_initial_state(session), index),
                &entry.steps[..=index],
            ),
            None => (build_final_state(session), &entry.steps[..]),
        };
        PanelView { state, visited_lines: steps.iter().map(|step| step.line).collect() }
    }
}

/// Returns the state before the last click.
pub fn build_initial_state(session: &PanelSession) -> StepState {
    let entry = session.get_current_entry();
    let mut drawing = session.drawing.clone();
    entry.undo_diff.update_drawing(&mut drawing);
    let shared_variables =
        session.get_previous_entry().unwrap_or(entry).response.state.variables.clone();
    StepState { drawing, shared_variables, ..StepState::default() }
}

/// Returns the state after the last click.
pub fn build_final_state(session: &PanelSession) -> StepState {
    let entry = session.get_current_entry();
    let response = &entry.response;
    let initial_state = build_initial_state(session);
    let variables = &response.state.variables;
    let changed =
        variables.iter().filter(|variable| !initial_state.shared_variables.contains(variable));
    let changed_names = changed.map(|(name, _)| name.clone()).collect();

    // A click ends at a line of its handler, unless an error ends it in another function.
    let last_index =
        entry.steps.iter().rposition(|step| step.depth == 1 || response.run_error.is_some());
    let last_step = match last_index {
        Some(index) if !response.trace.is_truncated() => {
            response.trace.compute_step(initial_state, index)
        }
        _ => StepState { line: response.return_line.unwrap_or(0), ..StepState::default() },
    };
    let exception =
        response.get_exception().filter(|exception| exception.file == session.get_file_name());
    StepState {
        line: exception.and_then(|exception| exception.line).unwrap_or(last_step.line),
        drawing: [&session.drawing[..], &response.state.turtles].concat(),
        shared_variables: variables.clone(),
        frames: last_step.frames,
        changed_names,
        calls: response.calls.clone(),
    }
}

/// Returns the text beside each line that has called a helper: its last call, and how many it made.
pub fn describe_calls(state: &StepState) -> BTreeMap<u32, String> {
    let mut calls_by_line = BTreeMap::new();
    for call in &state.calls {
        let (count, last_call) = calls_by_line.entry(call.line).or_insert((0, call));
        (*count, *last_call) = (*count + 1, call);
    }
    let describe = |(line, (count, call))| match count {
        1 => (line, format!("{call}")),
        _ => (line, format!("{call} (last of {count} calls)")),
    };
    calls_by_line.into_iter().map(describe).collect()
}
