//! Finds every student in the arguments of `check`. A student with nothing to grade is listed with
//! the reason.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use crate::runner::python::Interpreter;
use crate::submission::attempt::read_course_attempt;
use crate::submission::entry::Entry;
use crate::submission::file_kinds::{MANIFEST_NAME, is_report};
use crate::submission::formats::{Format, ParsedName, SubmittedName, detect_format};
use crate::submission::inventory::{FileRecord, FileRole};
pub use crate::submission::layout::LayoutHints;
use crate::submission::layout::list_class_entries;
use crate::submission::plain::find_plain_students;
use crate::submission::student::{Attempt, Student, StudentKey};

/// More students than this indicates a wrong directory.
const MAX_STUDENT_COUNT: usize = 10_000;

#[derive(Default)]
pub struct Class {
    pub downloads: Vec<Download>,
    pub students: Vec<Student>,
    /// The files that belong to no student.
    pub other_files: Vec<FileRecord>,
    /// Whether each solution must run on a copy of only its own files.
    pub is_isolated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Download {
    /// Empty for files that were named one by one.
    pub path: String,
    pub format: Format,
}

/// The entries of each attempt, by the index of its download and the attempt's name.
type AttemptEntries = BTreeMap<(usize, String), Vec<(SubmittedName, Entry)>>;

/// `hints` is set if the results go into a report.
pub fn find_students(
    paths: &[PathBuf],
    hints: Option<&LayoutHints>,
    python: &Interpreter,
) -> anyhow::Result<Class> {
    let no_hints = LayoutHints::default();
    let downloads = list_downloads(paths, hints.unwrap_or(&no_hints), python)?;
    let mut class = Class::default();
    let mut course_students: BTreeMap<(&str, String), (Format, AttemptEntries)> = BTreeMap::new();
    let mut plain_entries = Vec::new();
    for (index, (path, entries)) in downloads.into_iter().enumerate() {
        let (format, names) = detect_with_hints(&entries, hints.unwrap_or(&no_hints));
        class.downloads.push(Download { path, format });
        for (name, entry) in names.into_iter().zip(entries) {
            let reason = match (name, entry.ignore_reason) {
                (ParsedName::Submitted(name), _) => {
                    let (_, attempts) = course_students
                        .entry((format.get_name(), name.key.clone()))
                        .or_insert((format, BTreeMap::new()));
                    // In Canvas, two batches of one download are two attempts.
                    let batch =
                        if name.attempt.is_empty() { entry.display_path.parent() } else { None };
                    let attempt =
                        format!("{}{}", name.attempt, batch.unwrap_or(Path::new("")).display());
                    attempts.entry((index, attempt)).or_default().push((name, entry));
                    continue;
                }
                (ParsedName::Index, _) => "it is the course system's index",
                (ParsedName::Unrecognized, Some(reason)) => reason,
                (ParsedName::Unrecognized, None) => {
                    plain_entries.push(entry);
                    continue;
                }
            };
            class.other_files.push(FileRecord::from_ignored(&entry.display_path, reason));
        }
    }
    let count = course_students.len() + plain_entries.len();
    ensure!(count <= MAX_STUDENT_COUNT, "check takes {MAX_STUDENT_COUNT} students at most.");
    class.is_isolated = hints.is_some() || count > 1;

    let build_student = |((_, key), (format, attempts))| {
        build_course_student(StudentKey { format, value: key }, attempts, python)
    };
    class.students.extend(course_students.into_iter().map(build_student));
    class.students.sort_by(|a, b| a.name.cmp(&b.name));
    class.students.extend(find_plain_students(&plain_entries, class.is_isolated, python));
    disambiguate_students(&mut class.students);
    Ok(class)
}

/// Returns each directory or class zip with its entries, and then the other arguments together.
fn list_downloads(
    paths: &[PathBuf],
    hints: &LayoutHints,
    python: &Interpreter,
) -> anyhow::Result<Vec<(String, Vec<Entry>)>> {
    let (mut downloads, mut files, mut visited) = (Vec::new(), Vec::new(), HashSet::new());
    for path in paths.iter().flat_map(|path| expand_wildcards(path)) {
        let (name, entry) = (path.display(), Entry::from_argument(&path));
        let describe_error = || format!("{name} cannot be read");
        fs::metadata(&path).with_context(describe_error)?;
        if !visited.insert(path.clone()) {
            continue;
        }
        let is_class_zip =
            entry.is_zip() && detect_format(std::slice::from_ref(&entry)).0 == Format::Plain;
        if !entry.is_directory() && !is_class_zip {
            files.push(entry);
            continue;
        }
        let entries = list_class_entries(&entry, hints, &python.temporary_directory)
            .with_context(describe_error)?;
        ensure!(
            !is_report(&path) && entries.iter().all(|entry| entry.name != MANIFEST_NAME),
            "{name} is a report. Name the students' files instead."
        );
        let has_student = entries.iter().any(|entry| entry.ignore_reason.is_none())
            || detect_format(&entries).0 != Format::Plain;
        ensure!(has_student, "There is nothing to check in {name}.");
        downloads.push((name.to_string(), entries));
    }
    downloads.extend((!files.is_empty()).then_some((String::new(), files)));
    Ok(downloads)
}

/// A late `hw_5_2_ann.py` is a plain file if the report has no student from Canvas.
fn detect_with_hints(entries: &[Entry], hints: &LayoutHints) -> (Format, Vec<ParsedName>) {
    match detect_format(entries) {
        (Format::Canvas, _)
            if entries.len() == 1
                && hints.formats.contains(&Format::Plain)
                && !hints.formats.contains(&Format::Canvas) =>
        {
            (Format::Plain, vec![ParsedName::Unrecognized])
        }
        detected => detected,
    }
}

fn build_course_student(key: StudentKey, entries: AttemptEntries, python: &Interpreter) -> Student {
    let name =
        entries.values().flatten().next_back().map(|(name, _)| name.clone()).unwrap_or_default();
    let mut attempts: Vec<_> = entries
        .iter()
        .map(|((index, _), entries)| (*index, read_course_attempt(entries, python)))
        .collect();
    // Without an order, a later argument is a later attempt. Attempts that tie are all current.
    let is_ordered = attempts.iter().all(|(_, attempt)| !attempt.order.is_empty());
    let get_rank =
        |(index, attempt): &(usize, Attempt)| (is_ordered.then(|| attempt.order.clone()), *index);
    attempts.sort_by_key(get_rank);
    let last_rank = attempts.last().map(get_rank);
    let last_path = attempts
        .last()
        .map(|(_, attempt)| attempt.solutions[0].file.entry.display_path.display().to_string());
    for ranked in attempts.iter_mut().filter(|ranked| Some(get_rank(ranked)) != last_rank) {
        ranked.1.is_current = false;
        for file in &mut ranked.1.files {
            file.role = FileRole::Superseded { attempt: last_path.clone().unwrap_or_default() };
        }
    }
    Student {
        longer_name: format!(
            "{} ({})",
            name.student,
            if name.id.is_empty() { &key.value } else { &name.id }
        ),
        key,
        name: name.student,
        id: name.id,
        is_directory: false,
        attempts: attempts.into_iter().map(|(_, attempt)| attempt).collect(),
    }
}

/// Two plain students with the same name are never merged.
fn disambiguate_students(students: &mut [Student]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for student in students.iter() {
        *counts.entry(student.name.to_lowercase()).or_default() += 1;
    }
    for student in students.iter_mut().filter(|student| counts[&student.name.to_lowercase()] > 1) {
        student.name = student.longer_name.clone();
        if student.key.format == Format::Plain {
            student.key.value = student.longer_name.clone();
        }
    }
}

/// Windows shells do not expand `*.py`.
fn expand_wildcards(path: &Path) -> Vec<PathBuf> {
    let text = path.to_string_lossy();
    let mut matches = Vec::new();
    if text.contains(['*', '?']) && !path.exists() {
        let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
        let pattern = text.replace('[', "[[]");
        matches.extend(glob::glob_with(&pattern, options).into_iter().flatten().flatten());
    }
    if matches.is_empty() { vec![path.into()] } else { matches }
}
