//! Collects the trace events of a Rust solution. It does nothing unless `record_events` is running.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::mpsc;

use crate::draw::drawing::{DrawingDiff, Primitive};
use crate::trace::call::Call;
use crate::trace::execution::TraceEvent;

// Limits per click, so that an infinite loop uses bounded memory. The Python runner has the same.
pub const MAX_CALL_COUNT: usize = 1000;
pub const MAX_LINE_COUNT: usize = 2000;

thread_local! {
    static RECORDER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
}

pub(super) struct Recorder {
    listener: Box<dyn FnMut(TraceEvent)>,
    /// If false, only helper calls are recorded.
    records_lines: bool,
    /// The addresses of the game's `SharedVariables`, which distinguish it from a clone.
    pub shared_addresses: Range<usize>,
    /// The number of starter helpers that are running. Their lines are not recorded.
    pub helper_depth: usize,
    call_count: usize,
    line_count: usize,
}

/// Passes each event to `listener` while `run` runs.
pub fn record_events(
    records_lines: bool,
    listener: impl FnMut(TraceEvent) + 'static,
    run: impl FnOnce(),
) {
    RECORDER.set(Some(Recorder {
        listener: Box::new(listener),
        records_lines,
        shared_addresses: 0..0,
        helper_depth: 0,
        call_count: 0,
        line_count: 0,
    }));
    run();
    RECORDER.take();
}

/// Returns the helper calls that `run` makes.
pub fn collect_calls(run: impl FnOnce()) -> Vec<Call> {
    let (sender, receiver) = mpsc::channel();
    let listener = move |event| {
        if let TraceEvent::Call(call) = event {
            sender.send(call).ok();
        }
    };
    record_events(false, listener, run);
    receiver.into_iter().collect()
}

pub fn register_shared_variables<S>(shared: &S) {
    let start = std::ptr::from_ref(shared).addr();
    with_recorder(|recorder| recorder.shared_addresses = start..start + size_of::<S>());
}

/// Records that `drawing` has changed from `index` on.
pub fn record_drawing(drawing: &[Primitive], index: usize) {
    with_recorder(|recorder| {
        if recorder.records_lines {
            let diff =
                DrawingDiff { common_prefix_length: index, added: drawing[index..].to_vec() };
            recorder.add_event(TraceEvent::Drawing(diff));
        }
    });
}

pub(super) fn with_recorder<T>(action: impl FnOnce(&mut Recorder) -> T) -> Option<T> {
    RECORDER.with_borrow_mut(|recorder| recorder.as_mut().map(action))
}

impl Recorder {
    pub fn is_recording_lines(&self) -> bool {
        self.records_lines
    }

    pub fn add_event(&mut self, event: TraceEvent) {
        match event {
            TraceEvent::Call(_) if self.call_count == MAX_CALL_COUNT => return,
            TraceEvent::Call(_) => self.call_count += 1,
            _ if !self.records_lines => return,
            TraceEvent::Shared(..) | TraceEvent::Drawing(_) => {}
            _ if self.helper_depth > 0 => return,
            TraceEvent::Line(_) if self.line_count == MAX_LINE_COUNT => {
                self.records_lines = false;
                return (self.listener)(TraceEvent::Truncated);
            }
            TraceEvent::Line(_) => self.line_count += 1,
            _ => {}
        }
        (self.listener)(event);
    }
}
