//! Spawns a solution's process and reads its output. Dropping it kills the process and deletes its
//! files.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::path::MAIN_SEPARATOR;
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;
use std::{mem, thread, vec};

use tempfile::TempDir;

use crate::runner::child_registry::{kill_child, spawn_child};
use crate::runner::protocol::{MESSAGE_PREFIX, RunnerEvent};
use crate::runner::python::SEED_COUNT;
use crate::runner::rust_server;
use crate::runner::settings::RunSettings;
use crate::runner::source::Program;

/// Enough for the largest drawing that is allowed.
const MAX_LINE_BYTES: u64 = 4_000_000;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub enum ProcessEvent {
    Runner(Box<RunnerEvent>),
    Printed(String),
    TimedOut,
    Exited,
}

/// Counts `POLL_INTERVAL` periods without output, so a system suspend consumes one period of the
/// timeout.
pub struct Timeout {
    remaining_polls: u128,
}

impl Timeout {
    pub fn new(duration: Duration) -> Timeout {
        Timeout { remaining_polls: duration.as_millis() / POLL_INTERVAL.as_millis() }
    }
}

pub struct ChildProcess {
    child: Child,
    /// Events arrive in batches, because each wake-up of a thread is slow.
    receiver: Receiver<Vec<ProcessEvent>>,
    batch: vec::IntoIter<ProcessEvent>,
    /// Deleted after the process has ended.
    _directory: Option<TempDir>,
}

impl ChildProcess {
    pub fn spawn_solution(program: &Program, settings: RunSettings) -> io::Result<ChildProcess> {
        let (mut command, directory) = match program {
            Program::Rust(names) => (rust_server::build_command(names, settings)?, None),
            Program::Python(program) => {
                let directory = program.interpreter.temporary_directory.create_subdirectory()?;
                (program.build_command(directory.path(), settings)?, Some(directory))
            }
        };
        let (output, writer) = io::pipe()?;
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        let (sender, receiver) = mpsc::sync_channel(16);
        piston_window::affinity::run_unpinned(|| {
            let child = spawn_child(&mut command)?;
            thread::spawn(move || forward_output(output, &sender));
            Ok(ChildProcess {
                child,
                receiver,
                batch: vec::IntoIter::default(),
                _directory: directory,
            })
        })
    }

    /// A write error is ignored, because `receive_event` reports that the process has exited.
    pub fn send_line(&mut self, line: &str) {
        if let Some(input) = &mut self.child.stdin {
            input.write_all(format!("{line}\n").as_bytes()).ok();
        }
    }

    pub fn receive_event(&mut self, timeout: &mut Timeout) -> ProcessEvent {
        while timeout.remaining_polls > 0 {
            if let Some(event) = self.batch.next() {
                return event;
            }
            match self.receiver.recv_timeout(POLL_INTERVAL) {
                Ok(batch) => self.batch = batch.into_iter(),
                Err(RecvTimeoutError::Disconnected) => return ProcessEvent::Exited,
                Err(RecvTimeoutError::Timeout) => timeout.remaining_polls -= 1,
            }
        }
        ProcessEvent::TimedOut
    }

    /// Call it after `ProcessEvent::Exited`.
    pub fn wait_for_status(&mut self) -> Option<ExitStatus> {
        self.child.kill().ok();
        self.child.wait().ok()
    }

    /// Ends the current run of the solution, and starts another. Returns the CPU seconds of
    /// the old run, or None if the process cannot be reused.
    pub fn restart_program(&mut self, seed: u64, timeout: &mut Timeout) -> Option<f64> {
        self.send_line(&format!("{MESSAGE_PREFIX}{}", seed % SEED_COUNT));
        loop {
            match self.receive_event(timeout) {
                ProcessEvent::Runner(event) => match *event {
                    RunnerEvent::Restarted(cpu_seconds) => return Some(cpu_seconds),
                    RunnerEvent::LimitExceeded(_)
                    | RunnerEvent::TotalTimeExceeded(_)
                    | RunnerEvent::MachineFault(_) => return None,
                    _ => {}
                },
                ProcessEvent::Printed(_) => {}
                ProcessEvent::TimedOut | ProcessEvent::Exited => return None,
            }
        }
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        kill_child(&mut self.child);
    }
}

/// Returns when `output` closes or the receiver is dropped.
fn forward_output(output: PipeReader, sender: &SyncSender<Vec<ProcessEvent>>) {
    let mut output = BufReader::with_capacity(1 << 16, output);
    let mut redacted_paths: Vec<String> = Vec::new();
    let mut batch = Vec::new();
    loop {
        let mut bytes = Vec::new();
        if output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).unwrap_or(0) == 0 {
            return;
        }
        let mut line = String::from_utf8_lossy(&bytes).into_owned();
        if bytes.contains(&(MAIN_SEPARATOR as u8)) {
            line = redacted_paths.iter().fold(line, |line, path| line.replace(path, "."));
        }
        let (printed, json) = line.split_once(MESSAGE_PREFIX).unwrap_or((&line, ""));
        if !printed.is_empty() {
            batch.push(ProcessEvent::Printed(printed.to_string()));
        }
        if !json.is_empty()
            && let Ok(event) = serde_json_lenient::from_str(json)
        {
            if let RunnerEvent::PrivatePaths(paths) = &event {
                redacted_paths = list_path_spellings(paths);
            }
            batch.push(ProcessEvent::Runner(Box::new(event)));
        }
        if !output.buffer().contains(&b'\n') && sender.send(mem::take(&mut batch)).is_err() {
            return;
        }
    }
}

/// Returns each path as it is and with escaped backslashes, longest first. JSON doubles a
/// backslash, and so does Python's `repr`.
fn list_path_spellings(paths: &[String]) -> Vec<String> {
    let mut spellings = Vec::new();
    // A path as short as C:\ is not private, and could match unrelated text.
    for path in paths.iter().filter(|path| path.len() > 3) {
        spellings
            .extend([1, 2, 4].map(|repeat_count| path.replace('\\', &r"\".repeat(repeat_count))));
    }
    spellings.sort_by_key(|path| std::cmp::Reverse(path.len()));
    spellings.dedup();
    spellings
}
