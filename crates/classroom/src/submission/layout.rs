//! Finds the level of a download at which each entry belongs to one student.

use std::collections::HashSet;
use std::io;

use crate::runner::temporary_directory::TemporaryDirectory;
use crate::submission::archive::{ExtractionQuota, MAX_DIRECTORY_DEPTH};
use crate::submission::entry::Entry;
use crate::submission::file_kinds::strip_extensions;
use crate::submission::formats::{Format, ParsedName, detect_format};

/// What an existing report says about the layout. A late batch can be too small to show it.
#[derive(Default)]
pub struct LayoutHints {
    /// The formats of the report's students.
    pub formats: Vec<Format>,
    /// For the students who are directories: their names and their solutions' names, in lowercase.
    pub directory_names: HashSet<String>,
    pub solution_names: HashSet<String>,
}

/// `root` is a directory or a zip. The result includes ignored entries.
pub fn list_class_entries(
    root: &Entry,
    hints: &LayoutHints,
    temporary_directory: &TemporaryDirectory,
) -> io::Result<Vec<Entry>> {
    let mut quota = ExtractionQuota::DOWNLOAD;
    let directory = if root.is_zip() {
        root.extract_zip(temporary_directory, &mut quota)?
    } else {
        root.clone()
    };
    if is_known_student(&directory, hints, false) {
        return Ok(vec![root.clone()]);
    }
    expand_directory(&directory, hints, 0)
}

fn expand_directory(
    directory: &Entry,
    hints: &LayoutHints,
    depth: usize,
) -> io::Result<Vec<Entry>> {
    let children = directory.list_children()?;
    if detect_format(&children).0 != Format::Plain || depth == MAX_DIRECTORY_DEPTH {
        return Ok(children);
    }
    let relevant: Vec<&Entry> =
        children.iter().filter(|child| child.ignore_reason.is_none()).collect();
    // One name such as `game_12_01_final.py` only resembles Canvas. Several students confirm it.
    let batches: Vec<(Format, usize)> = relevant.iter().map(|child| inspect_batch(child)).collect();
    let has_canvas = batches.iter().any(|&(format, count)| format == Format::Canvas && count > 1);
    let expands_all = relevant.len() == 1 || are_sections(&relevant);

    let mut entries: Vec<Entry> =
        children.iter().filter(|child| child.ignore_reason.is_some()).cloned().collect();
    for (child, (format, _)) in relevant.iter().zip(batches) {
        let is_batch = format != Format::Plain && (format != Format::Canvas || has_canvas);
        let is_student =
            is_known_student(child, hints, child.name != strip_extensions(&directory.name));
        if is_batch || expands_all && !is_student && !child.list_relevant_children().is_empty() {
            entries.extend(expand_directory(child, hints, depth + 1)?);
        } else {
            entries.push((*child).clone());
        }
    }
    Ok(entries)
}

/// Returns the format of a directory's entries, and their number of students.
fn inspect_batch(directory: &Entry) -> (Format, usize) {
    let (format, names) = detect_format(&directory.list_relevant_children());
    let get_key = |name| match name {
        ParsedName::Submitted(name) => Some(name.key),
        _ => None,
    };
    (format, names.into_iter().filter_map(get_key).collect::<HashSet<_>>().len())
}

/// Whether `directory` is one student, in a class whose students are directories. `is_nested` is
/// whether it is inside the argument.
fn is_known_student(directory: &Entry, hints: &LayoutHints, is_nested: bool) -> bool {
    if hints.directory_names.is_empty() {
        return false;
    }
    let mut solutions = directory.list_relevant_children();
    solutions.retain(Entry::is_python);
    let name = strip_extensions(&directory.name).to_lowercase();
    hints.directory_names.contains(&name)
        || matches!(&solutions[..], [file] if is_nested || hints.solution_names.contains(&file.name.to_lowercase()))
}

/// Whether each directory contains only two or more directories, all with distinct names. Students'
/// own directories, such as `src` or `week5`, have repeated names.
fn are_sections(entries: &[&Entry]) -> bool {
    let mut names = HashSet::new();
    let directories: Vec<_> = entries.iter().filter(|entry| entry.is_directory()).collect();
    directories.len() > 1
        && directories.iter().all(|directory| {
            let children = directory.list_relevant_children();
            children.len() > 1
                && children
                    .iter()
                    .all(|child| child.is_directory() && names.insert(child.name.to_lowercase()))
        })
}
