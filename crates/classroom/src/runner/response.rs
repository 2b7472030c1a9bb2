//! Everything that a solution did between one command and the next time that it blocked.

use std::fmt;

use engine::draw::drawing::Drawing;
use engine::draw::text::sanitize_text;
use engine::trace::call::Call;
use engine::trace::execution::ExecutionTrace;

use crate::runner::protocol::{
    Dictionary, Exception, FrameDuration, Import, Prompt, SolutionState, TextOutput,
};

#[derive(Clone, Debug, Default)]
pub struct Response {
    pub drawing: Drawing,
    /// The drawings that were visible before `drawing`.
    pub intermediate_frames: Vec<(Drawing, FrameDuration)>,
    pub text_outputs: Vec<TextOutput>,
    /// The assignment's functions that were entered.
    pub entered_functions: Vec<String>,
    /// The completed calls, in order of completion, except `mark` itself.
    pub calls: Vec<Call>,
    pub trace: ExecutionTrace,
    /// The line at which a Python `mark` returned.
    pub return_line: Option<u32>,
    pub dictionaries: Vec<Dictionary>,
    pub imports: Vec<Import>,
    /// The prompt that it is blocked on, if it is not waiting for a click.
    pub prompt: Option<Prompt>,
    pub run_error: Option<RunError>,
    /// The assignment's function in which `run_error` occurred.
    pub error_function: Option<String>,
    pub state: SolutionState,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RunError {
    Exception(Exception),
    /// It exceeded a limit that no correct solution reaches.
    LimitExceeded(String),
    /// It timed out or could not be started, which the machine can cause.
    Unresponsive(String),
}

impl Response {
    pub fn append_response(&mut self, later: Response) {
        if self.prompt.is_none() {
            self.intermediate_frames.push((self.drawing.clone(), FrameDuration::Paused));
        }
        self.drawing = later.drawing;
        self.intermediate_frames.extend(later.intermediate_frames);
        self.text_outputs.extend(later.text_outputs);
        self.entered_functions.extend(later.entered_functions);
        self.calls.extend(later.calls);
        self.trace.events.extend(later.trace.events);
        self.return_line = self.return_line.or(later.return_line);
        self.dictionaries.extend(later.dictionaries);
        self.imports.extend(later.imports);
        self.prompt = later.prompt;
        self.run_error = self.run_error.take().or(later.run_error);
        self.error_function = self.error_function.take().or(later.error_function);
        self.state = later.state;
    }

    pub fn collect_printed_text(&self) -> String {
        let mut printed = String::new();
        for text_output in &self.text_outputs {
            if let TextOutput::Printed(text) = text_output {
                printed += text;
            }
        }
        printed
    }

    pub fn get_exception(&self) -> Option<&Exception> {
        match &self.run_error {
            Some(RunError::Exception(error)) => Some(error),
            _ => None,
        }
    }
}

impl RunError {
    /// Returns the reason if this error must give `unsure` instead of `fail`.
    pub fn get_inconclusive_reason(&self) -> Option<String> {
        match self {
            RunError::Unresponsive(reason) => Some(format!("In one game, {reason}.")),
            RunError::Exception(error) if error.is_environment_error() => {
                Some(format!("It needs something that this Python lacks: {self}"))
            }
            _ => None,
        }
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            RunError::Exception(Exception { kind, message, file, line }) => {
                let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
                formatter.write_str(&sanitize_text(&format!("{file}{line}: {kind}: {message}")))
            }
            RunError::LimitExceeded(reason) => {
                write!(formatter, "the program was stopped: {reason}. Is a loop endless?")
            }
            RunError::Unresponsive(reason) => formatter.write_str(reason),
        }
    }
}
