//! Finds the students among entries that have no course system's name. Each entry is one student,
//! unless a solution beside it imports it or names it.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::runner::python::Interpreter;
use crate::submission::attempt::read_plain_attempt;
use crate::submission::dependencies::DependencyGraph;
use crate::submission::entry::Entry;
use crate::submission::file_kinds::strip_extensions;
use crate::submission::formats::Format;
use crate::submission::inventory::{FileRecord, FileRole};
use crate::submission::student::{Attempt, Solution, Student, StudentKey};
use crate::submission::walker::{FileListing, StudentFile, Walker};

/// Returns the students in the order of `entries`. `is_isolated` is whether each solution will get a
/// copy of only its own files.
pub fn find_plain_students(
    entries: &[Entry],
    is_isolated: bool,
    python: &Interpreter,
) -> Vec<Student> {
    let mut directories: BTreeMap<&Path, Vec<&Entry>> = BTreeMap::new();
    for entry in entries {
        directories.entry(entry.path.parent().unwrap_or(Path::new(""))).or_default().push(entry);
    }
    // A file that is named alone is graded, whatever it looks like.
    let is_solution = |entry: &Entry| {
        entry.is_python()
            || entry.is_argument && entries.len() == 1 && entry.path.is_file() && !entry.is_zip()
    };
    let (mut attempts, mut helper_paths) = (BTreeMap::new(), HashSet::new());
    for (directory, siblings) in directories {
        let solutions: Vec<&Entry> =
            siblings.iter().copied().filter(|entry| is_solution(entry)).collect();
        if !solutions.is_empty() {
            let listing = if is_isolated {
                list_neighbors(directory, &solutions, python)
            } else {
                FileListing::default()
            };
            attempts.extend(read_shared_directory(&solutions, listing, python, &mut helper_paths));
        }
    }

    let mut students = Vec::new();
    for entry in entries {
        let attempt = match attempts.remove(&entry.path) {
            Some(attempt) => attempt,
            None if helper_paths.contains(&entry.path) => continue,
            None => read_plain_attempt(entry, python),
        };
        let name =
            if entry.is_directory() { entry.name.clone() } else { strip_extensions(&entry.name) };
        students.push(Student {
            key: StudentKey { format: Format::Plain, value: name.to_lowercase() },
            name,
            longer_name: entry.display_path.display().to_string(),
            id: String::new(),
            is_directory: entry.is_directory() || entry.is_zip(),
            attempts: vec![attempt],
        });
    }
    students
}

/// Lists the files in `directory`, and those in each subdirectory that a module there refers to.
fn list_neighbors(directory: &Path, solutions: &[&Entry], python: &Interpreter) -> FileListing {
    let parent = Entry {
        path: Path::new(".").join(directory),
        display_path: solutions[0].display_path.parent().map(PathBuf::from).unwrap_or_default(),
        is_argument: true,
        ..solutions[0].clone()
    };
    let mut children = parent.list_relevant_children();
    children
        .iter_mut()
        .for_each(|child| child.path = directory.join(child.path.file_name().unwrap_or_default()));
    let mut names = HashSet::new();
    if children.iter().any(Entry::is_directory) {
        for module in children.iter().filter(|child| child.name.to_lowercase().ends_with(".py")) {
            let facts = python.parser.read_facts(&module.path);
            let components = facts.strings.iter().flat_map(|text| text.split(['/', '\\']));
            names.extend(components.map(String::from).chain(facts.imports));
        }
    }
    let mut listing = FileListing::default();
    for child in children.into_iter().filter(|child| !child.is_link() && !child.is_zip()) {
        if !child.is_directory() || names.contains(&child.name) {
            let mut walker = Walker::new(&python.temporary_directory);
            walker.walk_entry(&child, Path::new(&child.name));
            listing.files.extend(walker.listing.files);
            listing.ignored_files.extend(walker.listing.ignored_files);
        }
    }
    listing
}

/// Returns an attempt for each of `entries` that is not only a helper. Adds the top-level path of
/// each helper to `helper_paths`.
fn read_shared_directory(
    entries: &[&Entry],
    listing: FileListing,
    python: &Interpreter,
    helper_paths: &mut HashSet<PathBuf>,
) -> Vec<(PathBuf, Attempt)> {
    let paths: HashSet<&PathBuf> = entries.iter().map(|entry| &entry.path).collect();
    let to_file = |entry: &&Entry| StudentFile {
        entry: (*entry).clone(),
        relative_path: entry.name.clone().into(),
        alias: None,
    };
    let mut files: Vec<StudentFile> = entries.iter().map(to_file).collect();
    files.extend(listing.files.into_iter().filter(|file| !paths.contains(&file.entry.path)));

    let mut graph = DependencyGraph::new(&files, python);
    let candidates: Vec<usize> = (0..entries.len()).collect();
    let roots: HashSet<usize> = graph.select_solutions(&candidates).into_iter().collect();
    // A whole game keeps its own row, even if another file imports it.
    let solutions: Vec<usize> = candidates
        .into_iter()
        .filter(|&index| roots.contains(&index) || graph.get_facts(index).defines_game)
        .collect();

    let (mut attempts, mut recorded_helpers) = (Vec::new(), HashSet::new());
    for &index in &solutions {
        let file = files[index].clone();
        let mut records = vec![FileRecord::new(&file.entry.display_path, FileRole::Graded)];
        let (mut submission, mut notes) = (vec![file.clone()], Vec::new());
        for dependency in graph.list_dependencies(index) {
            let StudentFile { entry, relative_path, .. } = &files[dependency];
            submission.push(files[dependency].clone());
            if solutions.contains(&dependency) {
                notes.push(format!(
                    "It imports {}, which is also graded by itself. Check whose work it is.",
                    entry.name
                ));
                continue;
            }
            let level = relative_path.components().count() - 1;
            let [path, display_path] = [&entry.path, &entry.display_path]
                .map(|path| path.ancestors().nth(level).unwrap_or(path));
            if helper_paths.insert(path.into()) {
                records.extend(
                    listing
                        .ignored_files
                        .iter()
                        .filter(|record| Path::new(&record.path).starts_with(display_path))
                        .cloned(),
                );
            }
            if level > 0 && graph.get_facts(dependency).defines_game {
                notes.push(format!(
                    "Its game is in {}, which has no row. Check whose work it is.",
                    relative_path.display()
                ));
            }
            let role = FileRole::Helper { solution: file.entry.display_path.display().to_string() };
            // A helper of several solutions is listed under the first.
            if recorded_helpers.insert(dependency) {
                records.push(FileRecord::new(&entry.display_path, role));
            }
        }
        let (path, runs_in_place) = (file.entry.path.clone(), file.entry.zip_depth == 0);
        let solutions = vec![Solution { file, submission: Ok(submission.into()), runs_in_place }];
        attempts.push((path, Attempt::new(solutions, records, notes)));
    }
    attempts
}
