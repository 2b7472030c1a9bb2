//! The `check` command: finds the solutions, grades them, and writes the results.

mod grader;

use std::io::{self, Write};

use anyhow::{bail, ensure};
use engine::draw::text::sanitize_text;

use crate::args::CheckArgs;
use crate::check::grader::ClassGrader;
use crate::grading::assignment::Assignment;
use crate::report::commands::CommandBuilder;
use crate::report::directory::Report;
use crate::report::json::{self, CheckOutput};
use crate::report::record::StudentRecord;
use crate::report::{csv, terminal};
use crate::runner::python::Interpreter;
use crate::runner::source::RustCode;
use crate::runner::temporary_directory::TemporaryDirectory;
use crate::submission::discovery::{Class, find_students};
use crate::submission::formats::Format;
use crate::submission::rust_solution::find_rust_solution;

/// Returns whether every solution passes every required criterion.
pub fn run_check(args: &CheckArgs, rust_code: &RustCode) -> anyhow::Result<bool> {
    let report = args
        .report
        .as_ref()
        .map(|directory| Report::open_directory(directory, &args.files))
        .transpose()?;
    let temporary_directory = TemporaryDirectory::new();
    let requested = if args.console { Assignment::Console } else { Assignment::Window };
    let (class, assignment, python) = match find_rust_solution(&args.files, requested, rust_code)? {
        Some((class, assignment)) => (class, assignment, None),
        None => {
            let python = Interpreter::new(args.python.as_deref(), &temporary_directory)?;
            let class = find_students(
                &args.files,
                report.as_ref().map(Report::get_layout_hints).as_ref(),
                &python,
            )?;
            let is_console = args.either && has_only_console_programs(&class, &python);
            (class, if is_console { Assignment::Console } else { requested }, Some(python))
        }
    };
    report.as_ref().map(|report| report.check_assignment(assignment)).transpose()?;

    let python_name = python.as_ref().map(|python| python.installation.format_name());
    let mut incoming = report
        .as_ref()
        .map_or(Vec::new(), |report| report.match_students(&class, python_name.as_deref()));
    let reusable_records =
        incoming.iter_mut().map(|incoming| incoming.reusable_record.take()).collect();
    let grader = ClassGrader {
        class: &class,
        assignment,
        python: python.as_ref(),
        rust_code,
        has_report: report.is_some(),
    };
    let mut students = grader.grade_class(reusable_records)?;

    let mut messages = describe_downloads(&class);
    messages.extend(python.iter().map(|python| format!("Run with {}.", python.installation)));
    let solution_count = students.iter().map(|student| student.solutions.len()).sum::<usize>();
    // The results are printed even if the report cannot be written.
    let mut report_result = Ok(());
    if let Some(report) = report {
        // One late student who submitted the wrong program replaces nothing.
        if report.is_new() || !matches!(&incoming[..], [student] if student.is_new()) {
            reject_other_assignment(&students, assignment)?;
        }
        report_result = report
            .update_files(assignment, &class, incoming, &mut students)
            .map(|lines| messages.extend(lines));
    } else if solution_count > 1 && !args.csv && !args.json {
        messages.push("--report DIRECTORY gives grades, pictures and evidence.".into());
    }

    students
        .iter_mut()
        .flat_map(|student| &mut student.solutions)
        .for_each(|solution| solution.drop_code_and_pictures());
    let has_passed = students
        .iter()
        .flat_map(|student| &student.solutions)
        .all(|solution| solution.passes_required_rules());
    let Class { downloads, other_files, .. } = class;
    let python = python.map(|python| python.installation.to_string());
    print_output(
        args,
        &CheckOutput { assignment, python, downloads, students, other_files },
        &messages,
    )?;
    report_result.map(|()| has_passed)
}

fn has_only_console_programs(class: &Class, python: &Interpreter) -> bool {
    let mut solutions = class.students.iter().flat_map(|student| student.list_solutions());
    solutions.all(|(_, solution)| {
        solution.submission.is_err() || python.parser.is_console_program(&solution.file.entry.path)
    })
}

/// A wrong download, or a mistaken `--console`, must not replace real grades.
fn reject_other_assignment(
    students: &[StudentRecord],
    assignment: Assignment,
) -> anyhow::Result<()> {
    let count = students
        .iter()
        .filter(|student| student.get_counted_solution().is_other_assignment())
        .count();
    ensure!(
        2 * count <= students.len(),
        "{count} of {} submissions are not for the {} assignment, so no report was written or changed. Check the download, and whether it needs --console.",
        students.len(),
        assignment.get_name()
    );
    Ok(())
}

fn describe_downloads(class: &Class) -> Vec<String> {
    let downloads = class
        .downloads
        .iter()
        .filter(|download| !download.path.is_empty() || download.format != Format::Plain);
    downloads
        .map(|download| {
            let path = if download.path.is_empty() { "the file names" } else { &download.path };
            format!("Format of {path}: {}.", download.format.get_name())
        })
        .collect()
}

fn print_output(args: &CheckArgs, output: &CheckOutput, messages: &[String]) -> anyhow::Result<()> {
    let messages: String = messages.iter().map(|message| sanitize_text(message) + "\n").collect();
    let text = if args.csv || args.json {
        // Standard output has only the data.
        write!(io::stderr(), "{messages}").ok();
        if args.json {
            json::format_json(output)
        } else {
            csv::format_file_table(&output.students, output.assignment)
        }
    } else {
        terminal::format_results(
            &output.students,
            output.assignment,
            &CommandBuilder::new(args.python.as_deref()),
        ) + &messages
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            bail!("The report cannot be written: {error}")
        }
        _ => Ok(()),
    }
}
