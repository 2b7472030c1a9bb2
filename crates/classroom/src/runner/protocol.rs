//! The protocol between this program and a solution's process. The Python runner implements it too.
//!
//! A command is a line of text: `left X Y`, `right`, `wait SECONDS`, or the input for a prompt.
//! `MESSAGE_PREFIX` and a seed restart the solution in the same process. An event is
//! `MESSAGE_PREFIX`, then JSON to the end of the line. All other output was printed by the solution.

use std::collections::BTreeSet;

use engine::draw::color::Color;
use engine::draw::drawing::{Drawing, DrawingDiff};
use engine::trace::execution::TraceEvent;
use serde::{Deserialize, Serialize};

pub const MESSAGE_PREFIX: &str = "\u{1}tic-tac-toe";

#[derive(Serialize, Deserialize)]
pub enum RunnerEvent {
    /// Paths on this machine, which are redacted from all later output.
    PrivatePaths(Vec<String>),
    /// A new run begins. It has the CPU seconds of the previous run.
    Restarted(f64),
    CoverageTargets(CoverageTargets),
    /// The solution got an exception instead of doing this.
    Refused(String),
    Imported(Import),
    Drawing {
        diff: DrawingDiff,
        duration: FrameDuration,
    },
    /// Unless `RunSettings::records_lines` is set, a process sends only each new line, once.
    Trace(TraceEvent),
    TextOutput(TextOutput),
    Called {
        name: String,
        arguments: String,
        line: u32,
    },
    /// Ends the innermost open call. `result` is None after an exception.
    Returned {
        result: Option<String>,
        line: u32,
    },
    Dictionary(Dictionary),
    Exception(Exception),
    // After each of the following events, the solution blocks.
    Prompted(Prompt),
    /// The solution exceeded a limit that no correct solution reaches.
    LimitExceeded(String),
    /// The solution used this many CPU seconds in total, which a correct solution also can.
    TotalTimeExceeded(u32),
    /// Such as a full disk, or a lost display.
    MachineFault(String),
    Ready(SolutionState),
}

/// What the window grader's clicks should reach. It comes from the solution's syntax tree.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CoverageTargets {
    /// The first line of each statement in `mark`.
    pub mark_lines: BTreeSet<u32>,
    /// The constants in comparisons, without their signs.
    pub compared_numbers: Vec<f64>,
}

/// How long a drawing was visible.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FrameDuration {
    /// It was cleared immediately.
    Instant,
    /// While the program slept, or had a dialog open.
    Paused,
    /// It is still visible.
    Final,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TextOutput {
    /// Includes the newlines.
    Printed(String),
    Title(String),
    Label(String),
    Dialog(String),
    /// A prompt, and the input that was sent.
    Prompted(String, String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub text: String,
    /// Whether the program is known to convert the input to a number.
    pub expects_number: bool,
    /// Identifies the call stack that prompts, whatever the text is.
    pub site: i64,
}

/// One of the student's own modules.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Import {
    /// Relative to the solution's directory.
    pub file: String,
    /// Whether the standard library has a module of the same name.
    pub shadows_standard_module: bool,
}

/// The current content of a console program's dictionary with the keys 1 to 9.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dictionary {
    pub name: String,
    /// A missing key has an empty string.
    pub cells: [String; 9],
    pub has_all_keys: bool,
}

/// An exception or a panic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exception {
    pub kind: String,
    pub message: String,
    pub file: String,
    pub line: Option<u32>,
}

impl Exception {
    /// For example, `import winsound` on a Mac. The student's machine can have the missing module.
    pub fn is_environment_error(&self) -> bool {
        self.kind == "ModuleNotFoundError" || self.message.contains("has no attribute 'windll'")
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SolutionState {
    pub variables: Vec<(String, String)>,
    pub warnings: Vec<String>,
    /// The width and height of the window, while it is open.
    pub size: Option<(f64, f64)>,
    pub background: Option<Color>,
    /// The turtles that are not hidden. They are no part of the drawing.
    pub turtles: Drawing,
    /// Set if a Rust solution could not be traced, so that no calls or lines are recorded.
    pub is_untraced: bool,
    pub has_opened_window: bool,
    /// Whether a timer or a thread may still do something.
    pub has_timers: bool,
    pub has_ended: bool,
    // These three fields are sent only at startup.
    pub has_entered_event_loop: bool,
    pub handles_left_clicks: bool,
    pub handles_right_clicks: bool,
}
