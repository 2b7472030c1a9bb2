//! `--trace` for a lecture. Each click is printed once it has been graded, in order.

use std::collections::VecDeque;
use std::rc::Rc;

use engine::game::trace_output::{format_handler_call, print_trace};

use crate::grading::precondition::PreconditionError;
use crate::lecture::history::HistoryEntry;
use crate::lecture::outcome::describe_outcome;
use crate::lecture::session::PanelSession;

#[derive(Default)]
pub struct TracePrinter {
    queue: VecDeque<QueuedClick>,
}

struct QueuedClick {
    heading: String,
    entry: Rc<HistoryEntry>,
    previous_entry: Option<Rc<HistoryEntry>>,
    precondition_error: Option<PreconditionError>,
}

impl TracePrinter {
    pub fn queue_last_click(&mut self, session: &PanelSession) {
        let entry = session.get_current_entry().clone();
        let call = entry.click.map(format_handler_call).unwrap_or_default();
        self.queue.push_back(QueuedClick {
            heading: format!("{}: {call}", session.format_title()),
            entry,
            previous_entry: session.get_previous_entry().cloned(),
            precondition_error: session.precondition_error.clone(),
        });
        self.print_graded_clicks();
    }

    pub fn print_graded_clicks(&mut self) {
        while let Some(click) = self.queue.pop_front_if(|click| click.entry.is_graded()) {
            let QueuedClick { heading, entry, previous_entry, precondition_error } = click;
            let mut lines: Vec<String> =
                entry.response.calls.iter().map(ToString::to_string).collect();
            let notes =
                describe_outcome(&entry, previous_entry.as_deref(), precondition_error.as_ref());
            lines.extend(notes.into_iter().map(|(text, _)| text));
            print_trace(&heading, &lines, &entry.response.state.variables);
        }
    }
}
