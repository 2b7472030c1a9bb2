//! Decides whether `check` may grade the Rust code that is compiled into this program. It may only
//! if the user's file has exactly that code.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, bail, ensure};
use engine::draw::save::has_extension;

use crate::grading::assignment::Assignment;
use crate::runner::source::RustCode;
use crate::submission::discovery::Class;
use crate::submission::entry::Entry;
use crate::submission::formats::Format;
use crate::submission::inventory::{FileRecord, FileRole};
use crate::submission::student::{Attempt, Solution, Student, StudentKey};
use crate::submission::walker::StudentFile;

/// Returns the Rust solution as a class of one, and its assignment. Returns `None` if `files` are
/// Python.
pub fn find_rust_solution(
    files: &[PathBuf],
    default: Assignment,
    rust_code: &RustCode,
) -> anyhow::Result<Option<(Class, Assignment)>> {
    let (file, assignment) = match files {
        [] => (find_project_file(default.get_rust_file())?, default),
        [file] if has_extension(file, "rs") => {
            let is_console = file.ends_with("console.rs");
            (file.clone(), if is_console { Assignment::Console } else { default })
        }
        _ if let Some(file) = files.iter().find(|file| has_extension(file, "rs")) => {
            bail!("{} is Rust, and cannot be checked together with other files.", file.display())
        }
        _ => return Ok(None),
    };
    let name = file.display();
    let code = fs::read_to_string(&file).with_context(|| format!("{name} cannot be read"))?;
    let option = if assignment == Assignment::Console { " --console" } else { "" };
    ensure!(
        code.lines().eq(assignment.get_rust_code(rust_code).lines()),
        "{name} is not the code that this program was built from. Rust must be rebuilt after each \
         change: with the code saved as {} in the project's directory, run `cargo run -- \
         check{option}` there.",
        assignment.get_rust_file()
    );
    Ok(Some((create_rust_class(&file, assignment), assignment)))
}

fn create_rust_class(path: &Path, assignment: Assignment) -> Class {
    let relative_path = PathBuf::from(assignment.get_rust_file());
    let entry = Entry { path: path.into(), ..Entry::from_argument(&relative_path) };
    let files = vec![FileRecord::new(&relative_path, FileRole::Graded)];
    let file = StudentFile { entry, relative_path, alias: None };
    let solutions =
        vec![Solution { submission: Ok([file.clone()].into()), file, runs_in_place: false }];
    let student = Student {
        key: StudentKey { format: Format::Plain, value: assignment.get_rust_file().into() },
        name: "Rust".into(),
        longer_name: assignment.get_rust_file().into(),
        id: String::new(),
        is_directory: false,
        attempts: vec![Attempt::new(solutions, files, Vec::new())],
    };
    Class { students: vec![student], ..Class::default() }
}

/// Searches the current directory and its ancestors, as cargo does.
fn find_project_file(relative_path: &str) -> anyhow::Result<PathBuf> {
    let directory = env::current_dir().context("The current directory cannot be read")?;
    let mut candidates = directory.ancestors().map(|ancestor: &Path| ancestor.join(relative_path));
    candidates.find(|file| file.is_file()).with_context(|| {
        format!(
            "Name the Python file to check, such as `tic-tac-toe check my_game.py`. With no file, \
             check grades {relative_path}, and there is none here."
        )
    })
}
