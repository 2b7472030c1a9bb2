//! The `ExecutionTrace` of one click, and the program's state at each of its steps.

use serde::{Deserialize, Serialize};

use crate::draw::drawing::{Drawing, DrawingDiff};
use crate::trace::call::Call;

/// A variable's name, and its value in the syntax of its language.
pub type Variable = (String, String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TraceEvent {
    /// One of the student's functions was entered. Holds its name.
    Entered(String),
    /// The innermost function returned, or was unwound.
    Exited,
    /// This line of the innermost function is about to run.
    Line(u32),
    Local(String, String),
    Shared(String, String),
    /// One of the starter's helpers returned. Its own lines are not recorded.
    #[serde(skip)]
    Call(Call),
    Drawing(DrawingDiff),
    /// A limit was reached, so the rest of the click has no steps.
    Truncated,
}

#[derive(Clone, Debug, Default)]
pub struct ExecutionTrace {
    pub events: Vec<TraceEvent>,
}

#[derive(Clone, Copy, Debug)]
pub struct StepPosition {
    pub line: u32,
    /// The size of the call stack.
    pub depth: usize,
}

/// The state of a program after one line has run, or has entered another function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepState {
    pub line: u32,
    pub drawing: Drawing,
    pub shared_variables: Vec<Variable>,
    /// The call stack, with the innermost function last.
    pub frames: Vec<Frame>,
    /// The variables that the most recent assignment or binding set.
    pub changed_names: Vec<String>,
    /// The helper calls of this step and of the earlier steps.
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub function: String,
    pub locals: Vec<Variable>,
    line: u32,
}

impl ExecutionTrace {
    pub fn is_truncated(&self) -> bool {
        self.events.contains(&TraceEvent::Truncated)
    }

    pub fn count_lines(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, TraceEvent::Line(_))).count()
    }

    pub fn list_steps(&self) -> Vec<StepPosition> {
        let mut steps = Vec::new();
        self.visit_steps(StepState::default(), |state| {
            steps.push(StepPosition { line: state.line, depth: state.frames.len() })
        });
        steps
    }

    /// Calls `visit` for each step in order. `state` has the drawing and the shared variables from
    /// before the click.
    pub fn visit_steps(&self, state: StepState, mut visit: impl FnMut(&StepState)) {
        self.replay_until(state, |state| {
            visit(state);
            false
        });
    }

    /// Returns the state at step `index`. `state` is as for `visit_steps`.
    pub fn compute_step(&self, state: StepState, index: usize) -> StepState {
        let mut indexes = 0..;
        self.replay_until(state, |_| indexes.next() == Some(index))
    }

    /// Applies events to `state` until `is_target` accepts a step.
    ///
    /// A line that calls the student's own function is one step. If the line has an effect after
    /// that function returns, it is then a second step.
    fn replay_until(
        &self,
        mut state: StepState,
        mut is_target: impl FnMut(&StepState) -> bool,
    ) -> StepState {
        // Whether `state` has a step that has not been visited, and whether that step changed a
        // variable.
        let (mut is_open, mut has_change) = (false, false);
        for event in &self.events {
            let event_line = match event {
                TraceEvent::Line(line) => Some(*line),
                TraceEvent::Call(call) if call.line > 0 => Some(call.line),
                _ => None,
            };
            let ends_step = match event {
                TraceEvent::Entered(_) | TraceEvent::Exited | TraceEvent::Truncated => true,
                _ => event_line.is_some_and(|line| line != state.line),
            };
            if ends_step && is_open {
                if is_target(&state) {
                    return state;
                }
                (is_open, has_change) = (false, false);
            }
            match event {
                TraceEvent::Truncated => return state,
                TraceEvent::Entered(function) => {
                    state.frames.push(Frame { function: function.clone(), ..Frame::default() });
                    continue;
                }
                TraceEvent::Exited => {
                    state.frames.pop();
                    continue;
                }
                TraceEvent::Line(_) => {}
                TraceEvent::Call(call) => state.calls.push(call.clone()),
                TraceEvent::Drawing(diff) => diff.update_drawing(&mut state.drawing),
                TraceEvent::Local(name, value) | TraceEvent::Shared(name, value) => {
                    let variables = match (event, state.frames.last_mut()) {
                        (TraceEvent::Local(..), Some(frame)) => &mut frame.locals,
                        _ => &mut state.shared_variables,
                    };
                    match variables.iter_mut().find(|(other, _)| other == name) {
                        Some(variable) => variable.1 = value.clone(),
                        None => variables.push((name.clone(), value.clone())),
                    }
                    if !std::mem::replace(&mut has_change, true) {
                        state.changed_names.clear();
                    }
                    state.changed_names.push(name.clone());
                }
            }
            if let Some(frame) = state.frames.last_mut() {
                frame.line = event_line.unwrap_or(frame.line);
                // Parameters are bound before the first line, and belong to its step.
                if frame.line > 0 {
                    has_change &= !matches!(event, TraceEvent::Line(_)) || is_open;
                    (state.line, is_open) = (frame.line, true);
                }
            }
        }
        if is_open {
            is_target(&state);
        }
        state
    }
}
