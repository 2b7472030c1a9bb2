//! Lists the files of one attempt, through directories and zips.

use std::path::{Path, PathBuf};

use crate::runner::temporary_directory::TemporaryDirectory;
use crate::submission::archive::{ExtractionQuota, MAX_DIRECTORY_DEPTH, MAX_STUDENT_FILE_COUNT};
use crate::submission::entry::Entry;
use crate::submission::inventory::FileRecord;

/// A file, and where it was on the student's own computer.
#[derive(Clone, Debug)]
pub struct StudentFile {
    pub entry: Entry,
    pub relative_path: PathBuf,
    /// A second relative path, if a course system can have renamed it.
    pub alias: Option<PathBuf>,
}

#[derive(Default)]
pub struct FileListing {
    pub files: Vec<StudentFile>,
    pub ignored_files: Vec<FileRecord>,
    /// Why files that may be solutions were not read.
    pub problems: Vec<String>,
}

/// Its limits apply to one attempt of one student.
pub struct Walker<'a> {
    temporary_directory: &'a TemporaryDirectory,
    quota: ExtractionQuota,
    pub listing: FileListing,
}

impl<'a> Walker<'a> {
    pub fn new(temporary_directory: &'a TemporaryDirectory) -> Walker<'a> {
        Walker {
            temporary_directory,
            quota: ExtractionQuota::STUDENT,
            listing: FileListing::default(),
        }
    }

    pub fn walk_entry(&mut self, entry: &Entry, relative_path: &Path) {
        let name = &entry.name;
        let children = if let Some(reason) = entry.ignore_reason {
            return self
                .listing
                .ignored_files
                .push(FileRecord::from_ignored(&entry.display_path, reason));
        } else if entry.is_link() {
            return self.add_problem(entry, format!("{name} is a link, which is not followed"));
        } else if self.listing.files.len() >= MAX_STUDENT_FILE_COUNT {
            return self.add_problem(
                entry,
                format!("only the first {MAX_STUDENT_FILE_COUNT} files are read"),
            );
        } else if relative_path.components().count() > MAX_DIRECTORY_DEPTH {
            return self.add_problem(
                entry,
                format!("directories are read only {MAX_DIRECTORY_DEPTH} deep"),
            );
        } else if entry.is_directory() {
            entry.list_children()
        } else if entry.is_zip() {
            entry
                .extract_zip(self.temporary_directory, &mut self.quota)
                .and_then(|directory| directory.list_children())
        } else {
            let file = StudentFile {
                entry: entry.clone(),
                relative_path: relative_path.into(),
                alias: None,
            };
            return self.listing.files.push(file);
        };
        match children {
            Ok(children) if children.is_empty() && entry.is_zip() => {
                self.add_problem(entry, format!("{name} is empty"))
            }
            Ok(children) => {
                for child in children {
                    self.walk_entry(&child, &relative_path.join(&child.name));
                }
            }
            Err(error) => self.add_problem(entry, format!("{name} cannot be read ({error})")),
        }
    }

    pub fn add_problem(&mut self, entry: &Entry, problem: String) {
        self.listing.ignored_files.push(FileRecord::from_ignored(&entry.display_path, &problem));
        if self.listing.problems.last() != Some(&problem) {
            self.listing.problems.push(problem);
        }
    }
}
