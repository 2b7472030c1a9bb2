//! Grades the students of a class in parallel.

use std::io;
use std::sync::Arc;

use engine::game::names::Names;
use indicatif::ProgressBar;
use rayon::prelude::*;
use tempfile::TempDir;

use crate::grading::assignment::{Assignment, grade_solution};
use crate::grading::precondition::PreconditionError;
use crate::grading::result::GradeResult;
use crate::report::conversion::{build_student_record, convert_result};
use crate::report::record::{SolutionRecord, StudentRecord};
use crate::runner::python::{Interpreter, PythonProgram};
use crate::runner::source::{Program, RustCode};
use crate::submission::discovery::Class;
use crate::submission::student::{Solution, Student};
use crate::submission::walker::StudentFile;

pub struct ClassGrader<'a> {
    pub class: &'a Class,
    pub assignment: Assignment,
    /// None if the class is the one Rust solution.
    pub python: Option<&'a Arc<Interpreter>>,
    pub rust_code: &'a RustCode,
    pub has_report: bool,
}

impl ClassGrader<'_> {
    /// A student who has an element of `reusable_records` is not graded again.
    pub fn grade_class(
        &self,
        mut reusable_records: Vec<Option<StudentRecord>>,
    ) -> anyhow::Result<Vec<StudentRecord>> {
        let students = &self.class.students;
        reusable_records.resize(students.len(), None);
        // The bar is drawn only if standard error is a terminal.
        let progress = match reusable_records.iter().filter(|record| record.is_none()).count() {
            0 | 1 => ProgressBar::hidden(),
            count => ProgressBar::new(count as u64),
        };
        let grade_student = |(student, record): (&Student, Option<StudentRecord>)| {
            if let Some(record) = record {
                return Ok(record);
            }
            let solutions = student.list_solutions().map(|(_, solution)| self.grade_file(solution));
            let record = build_student_record(student, solutions.collect::<anyhow::Result<_>>()?);
            progress.inc(1);
            Ok(record)
        };
        let records =
            students.par_iter().zip(reusable_records).with_max_len(1).map(grade_student).collect();
        progress.finish_and_clear();
        records
    }

    /// Fails only if this machine cannot run the solution.
    fn grade_file(&self, solution: &Solution) -> anyhow::Result<SolutionRecord> {
        let entry = &solution.file.entry;
        let reject = |error| (String::new(), GradeResult::from_precondition_error(error));
        let mut name = entry.name.clone();
        let (code, result) = match (self.python, &solution.submission) {
            (None, _) => {
                let code = self.assignment.get_rust_code(self.rust_code).to_string();
                (code, grade_solution(self.assignment, &Program::Rust(Names::default())))
            }
            (_, Err(error)) => reject(PreconditionError::NoSolution(error.to_string())),
            (Some(python), Ok(files)) => match self
                .load_program(solution, files, python)
                .or_else(|_| self.load_program(solution, files, python))
            {
                Err(error) if error.kind() == io::ErrorKind::StorageFull => reject(
                    PreconditionError::MachineFault("the temporary directory was full".into()),
                ),
                Err(error) => reject(PreconditionError::Unreadable(error.to_string())),
                Ok((program, _directory)) => {
                    if self.assignment == Assignment::Window {
                        // A console program needs no display to be told that it is one.
                        let (display, is_console) = rayon::join(
                            || python.prepare_display(),
                            || program.is_console_program(),
                        );
                        display.or_else(|error| if is_console { Ok(()) } else { Err(error) })?;
                    }
                    name = program.get_file_name();
                    (
                        program.decode_source(),
                        grade_solution(self.assignment, &Program::Python(program)),
                    )
                }
            },
        };
        Ok(SolutionRecord {
            file: entry.display_path.display().to_string(),
            is_rust: self.python.is_none(),
            runs_in_place: solution.runs_in_place,
            code: if self.has_report { code } else { String::new() },
            ..convert_result(&result, &name, self.assignment, self.has_report)
        })
    }

    /// Also returns the directory with the copy of `files`, if there is one.
    fn load_program(
        &self,
        solution: &Solution,
        files: &[StudentFile],
        python: &Arc<Interpreter>,
    ) -> io::Result<(PythonProgram, Option<TempDir>)> {
        if solution.runs_in_place && !self.class.is_isolated {
            return Ok((PythonProgram::read_file(python, &solution.file.entry.path)?, None));
        }
        let directory = python.temporary_directory.create_subdirectory()?;
        let mut program =
            PythonProgram::read_file(python, &solution.copy_submission(files, directory.path())?)?;
        program.visible_directory = Some(directory.path().into());
        Ok((program, Some(directory)))
    }
}
