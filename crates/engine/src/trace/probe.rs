//! The functions that the `instrument` crate inserts into its copy of `starter.rs`.

use std::fmt::{self, Debug, Write};
use std::panic::Location;

use crate::trace::call::Call;
use crate::trace::execution::TraceEvent;
use crate::trace::recorder::{Recorder, with_recorder};

/// In bytes. A longer value is cut.
const MAX_VALUE_LENGTH: usize = 100;

/// Formats a value if its type implements `Debug`, and compiles for every other type too.
///
/// The caller passes an integer literal as `Selector`. For a type without `Debug`, only the `u8`
/// implementation applies. For a type with `Debug` both apply, so the literal falls back to `i32`.
/// That choice is made at the end of type inference. Autoref specialization chooses earlier, and
/// fails to compile `let mut q = None; q = Some(NotDebug);`.
pub trait FormatValue<Selector> {
    fn format_value(&self) -> Option<String>;
}

impl<T: ?Sized> FormatValue<u8> for T {
    fn format_value(&self) -> Option<String> {
        None
    }
}

impl<T: Debug + ?Sized> FormatValue<i32> for T {
    fn format_value(&self) -> Option<String> {
        let mut text = BoundedText(String::new());
        if write!(text, "{self:?}").is_err() {
            text.0.push('…');
        }
        Some(text.0)
    }
}

/// Fails at `MAX_VALUE_LENGTH`, so that a large collection is not formatted in full.
struct BoundedText(String);

impl Write for BoundedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let length = text.floor_char_boundary(MAX_VALUE_LENGTH - self.0.len());
        self.0.push_str(&text[..length]);
        if length == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

fn add_event(event: TraceEvent) {
    with_recorder(|recorder| recorder.add_event(event));
}

pub fn record_line(line: u32) {
    add_event(TraceEvent::Line(line));
}

/// `place` is the source text of what was bound or assigned, such as `row` or `shared.x00`.
pub fn record_value<T: FormatValue<S> + ?Sized, S>(place: &str, value: &T, _selector: S) {
    let address = std::ptr::from_ref(value).addr();
    let get_state = |recorder: &mut Recorder| {
        (recorder.is_recording_lines(), recorder.shared_addresses.contains(&address))
    };
    if let Some((true, is_shared)) = with_recorder(get_state)
        && let Some(text) = value.format_value()
    {
        add_event(match place.rsplit_once('.') {
            Some((_, field)) if is_shared => TraceEvent::Shared(field.to_string(), text),
            _ => TraceEvent::Local(place.to_string(), text),
        });
    }
}

pub fn format_argument<T: FormatValue<S> + ?Sized, S>(value: &T, _selector: S) -> String {
    value.format_value().unwrap_or("?".to_string())
}

/// Records the exit from a function when it is dropped.
pub struct FunctionGuard;

pub fn enter_function(name: &str) -> FunctionGuard {
    add_event(TraceEvent::Entered(name.to_string()));
    FunctionGuard
}

impl Drop for FunctionGuard {
    fn drop(&mut self) {
        add_event(TraceEvent::Exited);
    }
}

/// Suspends the recording of lines until it is dropped.
pub struct HelperGuard {
    caller_line: u32,
}

#[track_caller]
pub fn enter_helper() -> HelperGuard {
    with_recorder(|recorder| recorder.helper_depth += 1);
    HelperGuard { caller_line: Location::caller().line() }
}

impl HelperGuard {
    pub fn record_call(&self, name: &str, arguments: &[String], result: Option<String>) {
        let (name, arguments) = (name.to_string(), arguments.join(", "));
        add_event(TraceEvent::Call(Call { name, arguments, result, line: self.caller_line }));
    }
}

impl Drop for HelperGuard {
    fn drop(&mut self) {
        with_recorder(|recorder| recorder.helper_depth -= 1);
    }
}
