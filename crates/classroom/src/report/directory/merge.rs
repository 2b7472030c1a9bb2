//! Decides which stored student each incoming student is, and merges the results.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use engine::draw::text::sanitize_text;

use crate::report::conversion::describe_better_attempt;
use crate::report::directory::manifest::{Manifest, StoredStudent, SubmissionVersion};
use crate::report::directory::pages::choose_unique_stem;
use crate::report::record::StudentRecord;
use crate::submission::discovery::{Class, LayoutHints};
use crate::submission::formats::Format;
use crate::submission::inventory::{FileRecord, FileRole};
use crate::submission::student::Student;

/// One student of the input.
pub struct Incoming {
    change: Change,
    /// The index in `Manifest::students`, unless the student is new.
    stored_index: Option<usize>,
    submission: SubmissionVersion,
    /// Set if the student does not need to be graded.
    pub reusable_record: Option<StudentRecord>,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    New,
    Resubmitted,
    /// The files are the same, and the grader or Python is not.
    Regraded,
    Unchanged,
    /// The report has a later submission.
    Outdated,
}

impl Incoming {
    pub fn is_new(&self) -> bool {
        self.change == Change::New
    }
}

pub fn collect_layout_hints(manifest: &Manifest) -> LayoutHints {
    let mut hints = LayoutHints::default();
    for student in &manifest.students {
        hints.formats.extend(student.key.as_ref().map(|key| key.format));
        if student.is_directory {
            hints.directory_names.insert(student.record.name.to_lowercase());
            hints.solution_names.insert(student.record.get_counted_solution().name.to_lowercase());
        }
    }
    hints
}

pub fn match_students(
    manifest: &Manifest,
    students: &[Student],
    python: Option<&str>,
    directory: &Path,
) -> Vec<Incoming> {
    // A stored student is matched at most once, by the strongest evidence first.
    let mut indexes = vec![None; students.len()];
    let mut used_indexes = HashSet::new();
    for is_match in [has_same_key, has_same_file, has_same_old_name] {
        for (student, slot) in students.iter().zip(&mut indexes).filter(|(_, slot)| slot.is_none())
        {
            *slot = (0..manifest.students.len()).find(|&index| {
                is_match(student, &manifest.students[index]) && used_indexes.insert(index)
            });
        }
    }
    let build_incoming = |(student, stored_index): (&Student, Option<usize>)| {
        let submission = SubmissionVersion {
            fingerprint: student.compute_fingerprint(),
            order: student.get_last_attempt().order.clone(),
            grader: env!("GRADER_FINGERPRINT").into(),
            python: python.map(String::from),
        };
        let stored = stored_index.map(|index| &manifest.students[index]);
        let change = stored
            .map_or(Change::New, |stored| classify_change(student, &submission, stored, directory));
        let is_reusable = matches!(change, Change::Unchanged | Change::Outdated);
        Incoming {
            change,
            stored_index,
            submission,
            reusable_record: stored.filter(|_| is_reusable).map(|stored| stored.record.clone()),
        }
    };
    students.iter().zip(indexes).map(build_incoming).collect()
}

fn has_same_key(student: &Student, stored: &StoredStudent) -> bool {
    stored.key.as_ref() == Some(&student.key)
}

/// The key of a plain student depends on whether another one has the same name.
fn has_same_file(student: &Student, stored: &StoredStudent) -> bool {
    stored.key.as_ref().is_none_or(|key| key.format == Format::Plain)
        && has_file(student, &stored.record.get_counted_solution().file)
}

fn has_file(student: &Student, path: &str) -> bool {
    student
        .list_solutions()
        .any(|(_, solution)| solution.file.entry.display_path.to_string_lossy() == path)
}

/// A version 1 report has no keys. Its `file` column has the ID, if there is one.
fn has_same_old_name(student: &Student, stored: &StoredStudent) -> bool {
    let record = &stored.record;
    stored.key.is_none()
        && [&student.name, &student.longer_name]
            .iter()
            .any(|name| name.to_lowercase() == record.name.to_lowercase())
        && (student.id.is_empty()
            || record.get_counted_solution().file.contains(&format!("_{}_", student.id)))
}

fn classify_change(
    student: &Student,
    submission: &SubmissionVersion,
    stored: &StoredStudent,
    directory: &Path,
) -> Change {
    let has_stored_path = has_file(student, &stored.record.get_counted_solution().file);
    let was_replaced = |(fingerprint, path): &(String, String)| {
        *fingerprint == submission.fingerprint && has_file(student, path)
    };
    if submission.fingerprint == stored.submission.fingerprint {
        let is_same_grader = (&submission.grader, &submission.python)
            == (&stored.submission.grader, &stored.submission.python);
        let mut errors = stored.record.solutions.iter().flat_map(|solution| &solution.error);
        let is_final = is_same_grader && !errors.any(|error| error.is_machine_fault);
        // Deleting a page is how the marker asks for another run.
        if is_final && directory.join(stored.format_page_name()).exists() {
            Change::Unchanged
        } else {
            Change::Regraded
        }
    } else if stored.key.is_none() && has_stored_path {
        Change::Regraded
    } else if !submission.order.is_empty() && submission.order < stored.submission.order
        || !has_stored_path && stored.replaced_submissions.iter().any(was_replaced)
    {
        Change::Outdated
    } else {
        Change::Resubmitted
    }
}

/// Returns the index in `manifest.students` of each student of `class`.
pub fn merge_students(
    manifest: &mut Manifest,
    class: &Class,
    incoming: Vec<Incoming>,
    records: &[StudentRecord],
) -> Vec<usize> {
    for download in &class.downloads {
        if !manifest.downloads.contains(download) {
            manifest.downloads.push(download.clone());
        }
    }
    let mut stems = manifest.students.iter().map(|student| student.stem.clone()).collect();
    let mut names: HashSet<String> =
        manifest.students.iter().map(|student| student.record.name.to_lowercase()).collect();
    let mut indexes = Vec::new();
    for ((student, incoming), record) in class.students.iter().zip(incoming).zip(records) {
        let index = incoming.stored_index.unwrap_or_else(|| {
            let numbered = (2..).map(|number| format!("{} ({number})", record.name));
            let mut candidates = [record.name.clone(), sanitize_text(&student.longer_name)]
                .into_iter()
                .chain(numbered);
            let name =
                candidates.find(|name| names.insert(name.to_lowercase())).unwrap_or_default();
            let stem = choose_unique_stem(&name, &mut stems);
            let record = StudentRecord { name, ..record.clone() };
            manifest.students.push(StoredStudent { record, stem, ..StoredStudent::default() });
            manifest.students.len() - 1
        });
        update_student(&mut manifest.students[index], student, incoming, record);
        indexes.push(index);
    }

    // A file that this run has seen has the role that this run gave it.
    let owners: HashMap<String, Option<usize>> = class
        .students
        .iter()
        .zip(&indexes)
        .flat_map(|(student, &index)| {
            student.list_files().into_iter().map(move |file| (file.path, Some(index)))
        })
        .chain(class.other_files.iter().map(|file| (file.path.clone(), None)))
        .collect();
    for (index, student) in manifest.students.iter_mut().enumerate() {
        student
            .record
            .files
            .retain(|file| owners.get(&file.path).is_none_or(|owner| *owner == Some(index)));
    }
    manifest.other_files.retain(|file| !owners.contains_key(&file.path));
    manifest.other_files.extend(class.other_files.iter().cloned());
    indexes
}

fn update_student(
    stored: &mut StoredStudent,
    student: &Student,
    incoming: Incoming,
    record: &StudentRecord,
) {
    let old = &mut stored.record;
    if matches!(incoming.change, Change::Unchanged | Change::Outdated) {
        // The stored results stand, and a copy at another path is not graded again.
        let attempt = old.get_counted_solution().file.clone();
        return add_superseded_files(&mut old.files, student.list_files(), &attempt);
    }
    let mut new = StudentRecord {
        name: old.name.clone(),
        decisions: old.decisions.clone(),
        comment: old.comment.clone(),
        ..record.clone()
    };
    if incoming.change == Change::Resubmitted {
        let note = describe_better_attempt(old.get_counted_solution(), new.get_counted_solution());
        new.notes.extend(note.filter(|note| !record.notes.contains(note)));
        stored
            .replaced_submissions
            .push((stored.submission.fingerprint.clone(), old.get_counted_solution().file.clone()));
        stored.has_stale_decision = !old.decisions.is_empty() || !old.comment.is_empty();
    }
    let attempt = new.get_counted_solution().file.clone();
    add_superseded_files(&mut new.files, std::mem::take(&mut old.files), &attempt);
    stored.record = new;
    stored.key = Some(student.key.clone());
    stored.is_directory = student.is_directory;
    stored.submission = incoming.submission;
    stored.old_page = None;
}

fn add_superseded_files(files: &mut Vec<FileRecord>, others: Vec<FileRecord>, attempt: &str) {
    let paths: HashSet<String> = files.iter().map(|file| file.path.clone()).collect();
    let to_superseded =
        |file| FileRecord { role: FileRole::Superseded { attempt: attempt.into() }, ..file };
    files.extend(others.into_iter().filter(|file| !paths.contains(&file.path)).map(to_superseded));
}

/// Call it before `merge_students`.
pub fn describe_changes(
    manifest: &Manifest,
    incoming: &[Incoming],
    records: &[StudentRecord],
) -> Vec<String> {
    let count = |change| incoming.iter().filter(|incoming| incoming.change == change).count();
    let absent_count = manifest.students.len() - (incoming.len() - count(Change::New));
    let mut messages = vec![format!(
        "Students: {} new, {} resubmitted, {} regraded, {} unchanged, {absent_count} kept from earlier runs.",
        count(Change::New),
        count(Change::Resubmitted),
        count(Change::Regraded),
        count(Change::Unchanged) + count(Change::Outdated),
    )];
    for (incoming, record) in incoming.iter().zip(records) {
        let Some(old) = incoming.stored_index.map(|index| &manifest.students[index].record) else {
            continue;
        };
        let [old_file, new_file] = [old, record].map(|record| &record.get_counted_solution().file);
        messages.extend(match incoming.change {
            Change::Resubmitted if old_file == new_file => {
                Some(format!("{}: {new_file} has changed.", old.name))
            }
            Change::Resubmitted => Some(format!("{}: {new_file} replaces {old_file}.", old.name)),
            Change::Outdated => {
                Some(format!("{}: the report keeps a later submission, {old_file}.", old.name))
            }
            _ => None,
        });
    }
    messages
}

pub fn describe_stale_decisions(manifest: &Manifest) -> Vec<String> {
    let students = manifest.students.iter().filter(|student| student.has_stale_decision);
    students
        .map(|student| {
            format!("{} resubmitted, so your decision needs review.", student.record.name)
        })
        .collect()
}
