//! Runs a Python or Rust solution in a child process, where it can print, crash or loop forever
//! without affecting this process. Commands go in, and responses come out.

use std::process::ExitStatus;
use std::time::Duration;

use engine::draw::drawing::{Drawing, MAX_PRIMITIVE_COUNT};
use engine::trace::call::Call;
use engine::trace::execution::TraceEvent;

use crate::runner::process::{ChildProcess, ProcessEvent, Timeout};
use crate::runner::protocol::{FrameDuration, RunnerEvent, SolutionState, TextOutput};
use crate::runner::response::{Response, RunError};
use crate::runner::settings::RunSettings;
use crate::runner::source::SolutionSource;

// docs/check.md lists these limits. `limits.py` enforces the others for Python.
const MAX_PRINTED_BYTES: usize = 100_000;
const RUST_TIMEOUT: Duration = Duration::from_secs(3);
const PYTHON_TIMEOUT: Duration = Duration::from_secs(30);

pub struct SolutionProcess {
    /// None after the run has ended.
    process: Option<ChildProcess>,
    source: SolutionSource,
    settings: RunSettings,
    drawing: Drawing,
    state: SolutionState,
    open_calls: Vec<Call>,
    /// The function that the latest exception propagated from.
    raising_function: Option<String>,
}

impl SolutionProcess {
    /// Runs `source` with none of the files or variables of an earlier run.
    pub fn start_solution(
        source: &SolutionSource,
        settings: RunSettings,
    ) -> (SolutionProcess, Response) {
        let mut solution = SolutionProcess {
            process: None,
            source: source.clone(),
            settings,
            drawing: Vec::new(),
            state: SolutionState::default(),
            open_calls: Vec::new(),
            raising_function: None,
        };
        let run_error = solution.acquire_process().err();
        let response = solution.receive_response(Response { run_error, ..Response::default() });
        (solution, response)
    }

    fn acquire_process(&mut self) -> Result<(), RunError> {
        if self.settings.reuses_process {
            let mut state = self.source.lock_state();
            // The grade is going to be discarded.
            if let Some(cause) = &state.machine_fault {
                return Err(RunError::Unresponsive(cause.clone()));
            }
            let idle_process = state.idle_processes.pop();
            drop(state);
            if let Some(mut process) = idle_process
                && let Some(cpu_seconds) = process
                    .restart_program(self.settings.seed, &mut Timeout::new(self.get_timeout()))
            {
                self.source.lock_state().cpu_seconds += cpu_seconds;
                self.process = Some(process);
                return Ok(());
            }
        }
        let process = ChildProcess::spawn_solution(&self.source.program, self.settings)
            .map_err(|error| self.record_fault(format!("the program cannot be run: {error}")))?;
        self.process = Some(process);
        Ok(())
    }

    fn record_fault(&self, cause: String) -> RunError {
        self.source.lock_state().machine_fault.get_or_insert_with(|| cause.clone());
        RunError::Unresponsive(cause)
    }

    fn get_timeout(&self) -> Duration {
        if self.is_python() { PYTHON_TIMEOUT } else { RUST_TIMEOUT }
    }

    fn is_python(&self) -> bool {
        self.source.get_python_program().is_some()
    }

    /// Sends a command or a line of input, and waits for the response.
    pub fn send_line(&mut self, line: &str) -> Response {
        if let Some(process) = &mut self.process {
            process.send_line(line);
        }
        self.receive_response(Response::default())
    }

    pub fn has_ended(&self) -> bool {
        self.process.is_none()
    }

    /// Ends the run. Its process is kept for another run, if the settings allow that. A Rust
    /// window solution rarely needs a restart, and does not support one.
    pub fn stop_process(&mut self) {
        if let Some(process) = self.process.take()
            && self.settings.reuses_process
            && (self.is_python() || self.settings.is_console)
        {
            self.source.lock_state().idle_processes.push(process);
        }
        self.state.has_ended = true;
        self.state.has_timers = false;
    }

    fn receive_response(&mut self, mut response: Response) -> Response {
        if let Err(run_error) = self.receive_until_blocked(&mut response) {
            response.run_error = Some(run_error);
            response.error_function = self.open_calls.last().map(|call| call.name.clone());
            self.process = None;
            self.stop_process();
        }
        response.drawing = self.drawing.clone();
        response.state = self.state.clone();
        response
    }

    fn receive_until_blocked(&mut self, response: &mut Response) -> Result<(), RunError> {
        let is_python = self.is_python();
        let duration = self.get_timeout();
        let mut timeout = Timeout::new(duration);
        let mut printed_bytes = 0;
        while let Some(process) = &mut self.process {
            match process.receive_event(&mut timeout) {
                ProcessEvent::Runner(event) => {
                    let is_waiting =
                        matches!(*event, RunnerEvent::Prompted(_) | RunnerEvent::Ready(_));
                    self.record_event(*event, response)?;
                    if is_waiting {
                        return Ok(());
                    }
                }
                ProcessEvent::Printed(text) => {
                    printed_bytes += text.len();
                    if printed_bytes > MAX_PRINTED_BYTES {
                        let reason = format!("it printed over {MAX_PRINTED_BYTES} bytes");
                        return Err(RunError::LimitExceeded(reason));
                    }
                    response.text_outputs.push(TextOutput::Printed(text));
                }
                // The process can be deadlocked, starved of CPU time, or in one long C call that
                // blocks its watchdog thread.
                ProcessEvent::TimedOut if is_python => {
                    return Err(RunError::Unresponsive(format!(
                        "the program did not respond for {duration:?}"
                    )));
                }
                ProcessEvent::TimedOut => {
                    return Err(RunError::LimitExceeded(format!(
                        "it was still busy after {duration:?}"
                    )));
                }
                // The Python runner reports the program's own exit as an event.
                ProcessEvent::Exited => match process.wait_for_status() {
                    Some(status) if is_python || was_terminated(status) => {
                        return Err(self.record_fault(format!("its process ended with {status}")));
                    }
                    _ => self.process = None,
                },
            }
        }
        self.stop_process();
        Ok(())
    }

    fn record_event(
        &mut self,
        event: RunnerEvent,
        response: &mut Response,
    ) -> Result<(), RunError> {
        match event {
            RunnerEvent::Drawing { diff, duration } => {
                if diff.common_prefix_length + diff.added.len() > MAX_PRIMITIVE_COUNT {
                    return Err(RunError::LimitExceeded(format!(
                        "it drew over {MAX_PRIMITIVE_COUNT} lines"
                    )));
                }
                diff.update_drawing(&mut self.drawing);
                if duration != FrameDuration::Final {
                    response.intermediate_frames.push((self.drawing.clone(), duration));
                }
            }
            RunnerEvent::Trace(TraceEvent::Line(line)) if !self.settings.records_lines => {
                self.source.lock_state().reached_lines.insert(line);
            }
            // Later lines are not recorded, so it is not known which lines are unreached.
            RunnerEvent::Trace(TraceEvent::Truncated) if !self.settings.records_lines => {
                let state = &mut *self.source.lock_state();
                state.reached_lines.extend(&state.targets.mark_lines);
            }
            RunnerEvent::Trace(event) => response.trace.events.push(event),
            RunnerEvent::CoverageTargets(targets) => self.source.lock_state().targets = targets,
            RunnerEvent::Refused(action) => {
                self.source.lock_state().refused_action.get_or_insert(action);
            }
            RunnerEvent::MachineFault(cause) => return Err(self.record_fault(cause)),
            RunnerEvent::Called { name, arguments, line } => {
                response.entered_functions.push(name.clone());
                self.open_calls.push(Call { name, arguments, result: None, line });
                self.raising_function = None;
            }
            RunnerEvent::Returned { result, line } => self.record_return(result, line, response),
            RunnerEvent::Exception(error) if response.run_error.is_none() => {
                let open_call = self.open_calls.last().map(|call| call.name.clone());
                response.error_function = self.raising_function.take().or(open_call);
                response.run_error = Some(RunError::Exception(error));
            }
            RunnerEvent::TextOutput(text_output) => response.text_outputs.push(text_output),
            RunnerEvent::Dictionary(dictionary) => response.dictionaries.push(dictionary),
            RunnerEvent::Imported(import) => response.imports.push(import),
            RunnerEvent::Prompted(prompt) => {
                response.prompt = Some(prompt);
                self.raising_function = None;
            }
            RunnerEvent::LimitExceeded(reason) => return Err(RunError::LimitExceeded(reason)),
            RunnerEvent::TotalTimeExceeded(seconds) => {
                return Err(RunError::Unresponsive(format!(
                    "the program used over {seconds} s of CPU time"
                )));
            }
            RunnerEvent::Ready(state) if state.has_ended => {
                self.state.has_opened_window |= state.has_opened_window;
                self.stop_process();
            }
            RunnerEvent::Ready(state) => self.state = state,
            RunnerEvent::Exception(_)
            | RunnerEvent::PrivatePaths(_)
            | RunnerEvent::Restarted(_) => {}
        }
        Ok(())
    }

    fn record_return(&mut self, result: Option<String>, line: u32, response: &mut Response) {
        let Some(call) = self.open_calls.pop() else { return };
        match result {
            Some(_) => self.raising_function = None,
            None if self.raising_function.is_none() => {
                self.raising_function = Some(call.name.clone())
            }
            None => {}
        }
        if call.name == "mark" {
            response.return_line = (result.is_some() && line > 0).then_some(line);
            return;
        }
        // Python's None counts as a result only for a function that is expected to return a value.
        let name = call.name.to_lowercase();
        let returns_value = ["check", "is", "flip"].iter().any(|prefix| name.starts_with(prefix));
        let result = result.filter(|result| returns_value || !["None", "()"].contains(&&**result));
        let call = Call { result, ..call };
        if self.settings.records_lines {
            response.trace.events.push(TraceEvent::Call(call.clone()));
        }
        response.calls.push(call);
    }
}

impl Drop for SolutionProcess {
    fn drop(&mut self) {
        self.stop_process();
    }
}

/// Whether another process ended this one. A stack overflow or a failed allocation gives SIGABRT or
/// SIGSEGV instead. Windows has no such distinction.
fn was_terminated(status: ExitStatus) -> bool {
    cfg_select! {
        unix => {
            use rustix::process::Signal;
            let signal = std::os::unix::process::ExitStatusExt::signal(&status);
            [Signal::KILL, Signal::TERM, Signal::HUP].iter().any(|it| Some(it.as_raw()) == signal)
        }
        _ => status.code().is_none(),
    }
}
