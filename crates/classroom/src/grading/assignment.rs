//! The two assignments, and the grader for each.

use serde::{Deserialize, Serialize};

use crate::grading::precondition::PreconditionError;
use crate::grading::result::{Criterion, GradeResult, Verdict};
use crate::grading::{console, window};
use crate::runner::source::{Program, RustCode, SolutionSource};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Assignment {
    Window,
    Console,
}

impl Assignment {
    pub fn get_name(self) -> &'static str {
        match self {
            Assignment::Window => "window",
            Assignment::Console => "console",
        }
    }

    pub fn list_criteria(self) -> Vec<Criterion> {
        match self {
            Assignment::Window => window::list_criteria(),
            Assignment::Console => console::criterion::list_criteria(),
        }
    }

    pub fn get_rust_code(self, rust_code: &RustCode) -> &'static str {
        match self {
            Assignment::Window => rust_code.starter,
            Assignment::Console => rust_code.console,
        }
    }

    pub fn get_rust_file(self) -> &'static str {
        match self {
            Assignment::Window => "src/starter.rs",
            Assignment::Console => "src/console.rs",
        }
    }
}

/// If the machine interferes, the solution is graded once more from the start.
pub fn grade_solution(assignment: Assignment, program: &Program) -> GradeResult {
    grade_once(assignment, program).or_else(|_| grade_once(assignment, program)).unwrap_or_else(
        |cause| GradeResult::from_precondition_error(PreconditionError::MachineFault(cause)),
    )
}

/// The error describes a machine fault.
fn grade_once(assignment: Assignment, program: &Program) -> Result<GradeResult, String> {
    let source = SolutionSource::new(program.clone());
    let mut result = match assignment {
        Assignment::Window => window::grader::analyze_solution(&source).result,
        Assignment::Console => console::grader::grade_solution(&source),
    };
    // A solution can handle a failed write, and then go wrong with no exception.
    if let Program::Python(program) = program
        && !result.verdicts.iter().all(|verdict| matches!(verdict, Verdict::Pass))
        && let Err(error) = program.interpreter.temporary_directory.check_free_space()
    {
        return Err(format!("the temporary directory could not be written: {error}"));
    }
    let mut state = source.lock_state();
    for verdict in &mut result.verdicts {
        if let (Verdict::Fail(failure), Some(action)) = (&verdict, &state.refused_action) {
            *verdict = Verdict::Unsure(format!(
                "check did not let it {action}, which may have caused this: {}",
                failure.actual
            ));
        }
    }
    state.machine_fault.take().map_or(Ok(result), Err)
}
