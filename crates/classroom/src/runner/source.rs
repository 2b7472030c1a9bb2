//! A solution in either language, with the state that all its runs share.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use engine::game::names::Names;

use crate::runner::process::ChildProcess;
use crate::runner::protocol::CoverageTargets;
use crate::runner::python::PythonProgram;

/// The source text of the Rust solutions that are compiled into this program.
pub struct RustCode {
    pub starter: &'static str,
    pub console: &'static str,
}

#[derive(Clone)]
pub enum Program {
    /// The solution that is compiled into this program.
    Rust(Names),
    Python(PythonProgram),
}

#[derive(Clone)]
pub struct SolutionSource {
    pub program: Program,
    shared_state: Arc<Mutex<SharedState>>,
}

/// It belongs to one solution, so no interpreter runs the code of two students.
#[derive(Default)]
pub struct SharedState {
    /// Interpreters that can run the solution again.
    pub(super) idle_processes: Vec<ChildProcess>,
    /// The CPU time of the runs whose interpreter was reused.
    pub cpu_seconds: f64,
    /// The first failure that the machine can have caused, such as a killed process.
    pub machine_fault: Option<String>,
    /// The first action that the runner refused, such as "start another program".
    pub refused_action: Option<String>,
    pub targets: CoverageTargets,
    pub reached_lines: BTreeSet<u32>,
}

impl SolutionSource {
    pub fn new(program: Program) -> SolutionSource {
        SolutionSource { program, shared_state: Arc::default() }
    }

    pub fn get_python_program(&self) -> Option<&PythonProgram> {
        match &self.program {
            Program::Rust(_) => None,
            Program::Python(program) => Some(program),
        }
    }

    pub fn lock_state(&self) -> MutexGuard<'_, SharedState> {
        self.shared_state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stop_idle_processes(&self) {
        self.lock_state().idle_processes.clear();
    }

    pub fn list_unreached_lines(&self) -> Vec<u32> {
        let state = self.lock_state();
        state.targets.mark_lines.difference(&state.reached_lines).copied().collect()
    }
}
