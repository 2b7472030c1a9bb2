//! Turns the entries of one attempt into solutions, and gives each of its files a role.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::runner::python::Interpreter;
use crate::submission::archive::sanitize_path;
use crate::submission::dependencies::DependencyGraph;
use crate::submission::entry::Entry;
use crate::submission::file_kinds::{self, IGNORED_REASON, describe_file};
use crate::submission::formats::SubmittedName;
use crate::submission::inventory::{FileRecord, FileRole};
use crate::submission::student::{Attempt, NoSolutionError, Solution};
use crate::submission::walker::{FileListing, StudentFile, Walker};

const MAX_PYTHON_FILE_COUNT: usize = 200;

/// `entries` is not empty.
pub fn read_course_attempt(entries: &[(SubmittedName, Entry)], python: &Interpreter) -> Attempt {
    let mut walker = Walker::new(&python.temporary_directory);
    for (name, entry) in entries {
        if let Some(file) = &name.file {
            let ignore_reason = file_kinds::is_ignored(file).then_some(IGNORED_REASON);
            walker.walk_entry(
                &Entry { name: file.clone(), ignore_reason, ..entry.clone() },
                &sanitize_path(file),
            );
            if let Some(file) =
                walker.listing.files.last_mut().filter(|file| file.entry.path == entry.path)
            {
                file.alias = name.alias.as_deref().map(sanitize_path);
            }
        } else if entry.is_directory() {
            walker.walk_entry(&Entry { ignore_reason: None, ..entry.clone() }, Path::new(""));
        } else if entry.is_python() {
            walker.add_problem(entry, "the receipt has pasted code, which is not run".into());
        } else {
            walker
                .listing
                .ignored_files
                .push(FileRecord::from_ignored(&entry.display_path, "it is a receipt"));
        }
    }
    let names = entries.iter().map(|(name, _)| name);
    Attempt {
        order: names.clone().map(|name| name.order.clone()).max().unwrap_or_default(),
        is_late: names.clone().any(|name| name.is_late),
        ..build_attempt(walker.listing, &entries[0].1, python)
    }
}

/// `entry` is a student's own directory, zip or other file.
pub fn read_plain_attempt(entry: &Entry, python: &Interpreter) -> Attempt {
    let mut walker = Walker::new(&python.temporary_directory);
    let is_container = entry.is_directory() || entry.is_zip();
    walker.walk_entry(entry, Path::new(if is_container { "" } else { &entry.name }));
    build_attempt(walker.listing, entry, python)
}

/// `first_entry` represents the attempt if it has no file.
fn build_attempt(listing: FileListing, first_entry: &Entry, python: &Interpreter) -> Attempt {
    let FileListing { files, ignored_files: mut records, mut problems } = listing;
    let files: Arc<[StudentFile]> = files.into();
    let mut candidates: Vec<usize> =
        (0..files.len()).filter(|&index| files[index].entry.is_python()).collect();
    let mut limit_message = None;
    if candidates.len() > MAX_PYTHON_FILE_COUNT {
        limit_message = Some(format!("there are over {MAX_PYTHON_FILE_COUNT} Python files"));
        problems.extend(limit_message.clone());
        candidates.clear();
    }
    let mut graph = DependencyGraph::new(&files, python);
    let (mut solutions, mut roles) = (Vec::new(), BTreeMap::new());
    for index in graph.select_solutions(&candidates) {
        let (file, dependencies) = (files[index].clone(), graph.list_dependencies(index));
        for &helper in &dependencies {
            roles.entry(helper).or_insert(FileRole::Helper {
                solution: file.entry.display_path.display().to_string(),
            });
        }
        roles.insert(index, FileRole::Graded);
        let is_renamed =
            |index: &usize| !files[*index].entry.path.ends_with(&files[*index].relative_path);
        let runs_in_place = file.entry.zip_depth == 0 && !dependencies.iter().any(is_renamed);
        solutions.push(Solution { file, submission: Ok(files.clone()), runs_in_place });
    }
    for (index, file) in files.iter().enumerate() {
        let describe = || FileRole::Ignored {
            reason: limit_message.clone().unwrap_or_else(|| describe_file(&file.entry.name)),
        };
        records.push(FileRecord::new(
            &file.entry.display_path,
            roles.remove(&index).unwrap_or_else(describe),
        ));
    }

    if solutions.is_empty() {
        let mut reasons = std::mem::take(&mut problems);
        reasons.extend(
            files
                .iter()
                .filter(|_| limit_message.is_none())
                .take(3)
                .map(|file| describe_file(&file.entry.name)),
        );
        if reasons.is_empty() {
            reasons.push("no file was submitted".to_string());
        }
        let placeholder = || StudentFile {
            entry: first_entry.clone(),
            relative_path: PathBuf::new(),
            alias: None,
        };
        let file = files.first().cloned().unwrap_or_else(placeholder);
        solutions.push(Solution {
            file,
            submission: Err(NoSolutionError(reasons)),
            runs_in_place: false,
        });
    }
    let notes = problems
        .iter()
        .take(3)
        .map(|problem| format!("Not everything was read: {problem}."))
        .collect();
    Attempt::new(solutions, records, notes)
}
