//! One student of a download, and the solutions to grade.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::submission::formats::Format;
use crate::submission::inventory::FileRecord;
use crate::submission::walker::StudentFile;

/// In bytes. A solution could not copy a larger file either: see limits.py.
const MAX_COPIED_SIZE: u64 = 50 << 20;

/// Two submissions with equal keys are from one student.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudentKey {
    pub format: Format,
    pub value: String,
}

pub struct Student {
    pub key: StudentKey,
    pub name: String,
    /// The name to use if another student has the same one.
    pub longer_name: String,
    pub id: String,
    /// Whether the student is a directory or a zip with no course system's name.
    pub is_directory: bool,
    /// Oldest first. There is at least one, and at least the last is current.
    pub attempts: Vec<Attempt>,
}

pub struct Attempt {
    /// Sorts later for a later attempt. It is empty if that is unknown.
    pub order: String,
    pub is_late: bool,
    /// False if a later attempt supersedes it.
    pub is_current: bool,
    /// There is at least one.
    pub solutions: Vec<Solution>,
    pub files: Vec<FileRecord>,
    pub notes: Vec<String>,
}

pub const NO_SOLUTION: &str = "There is no Python program to grade";

/// Holds a description of each file that was submitted instead.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{NO_SOLUTION}: {}.", .0.join("; "))]
pub struct NoSolutionError(pub Vec<String>);

pub struct Solution {
    pub file: StudentFile,
    /// The files that it may read, including itself, or why it cannot run.
    pub submission: Result<Arc<[StudentFile]>, NoSolutionError>,
    /// Whether it also runs from its display path, without extraction or renaming.
    pub runs_in_place: bool,
}

impl Attempt {
    pub fn new(solutions: Vec<Solution>, files: Vec<FileRecord>, notes: Vec<String>) -> Attempt {
        Attempt { order: String::new(), is_late: false, is_current: true, solutions, files, notes }
    }
}

impl Student {
    pub fn get_last_attempt(&self) -> &Attempt {
        self.attempts.last().expect("a student has an attempt")
    }

    pub fn list_solutions(&self) -> impl Iterator<Item = (&Attempt, &Solution)> {
        self.attempts
            .iter()
            .flat_map(|attempt| attempt.solutions.iter().map(move |solution| (attempt, solution)))
    }

    pub fn list_files(&self) -> Vec<FileRecord> {
        self.attempts.iter().flat_map(|attempt| attempt.files.clone()).collect()
    }

    /// Returns a value that changes when the names or the content of the current files change.
    pub fn compute_fingerprint(&self) -> String {
        let (mut hasher, mut size) = (crc32fast::Hasher::new(), 0);
        let mut previous_files = None;
        for (_, solution) in self.list_solutions().filter(|(attempt, _)| attempt.is_current) {
            let files = match &solution.submission {
                Ok(files) => &files[..],
                Err(error) => {
                    hasher.update(error.to_string().as_bytes());
                    std::slice::from_ref(&solution.file)
                }
            };
            // The solutions of one attempt share their files.
            if previous_files.replace(files.as_ptr()) == Some(files.as_ptr()) {
                continue;
            }
            for file in files {
                let content = read_limited(&file.entry.path).unwrap_or_default();
                hasher.update(file.relative_path.as_os_str().as_encoded_bytes());
                hasher.update(&content);
                size += content.len();
            }
        }
        format!("{:08x}-{size}", hasher.finalize())
    }
}

impl Solution {
    /// Copies `files` to `directory` under the student's own names, and returns the solution's path.
    pub fn copy_submission(&self, files: &[StudentFile], directory: &Path) -> io::Result<PathBuf> {
        let copy_file = |file: &StudentFile, relative_path: &Path| {
            let path = directory.join(relative_path);
            fs::create_dir_all(path.parent().unwrap_or(directory))?;
            fs::write(&path, read_limited(&file.entry.path)?).map(|()| path)
        };
        // If two names collide, the later copy remains. A missing helper is the solution's own error.
        let aliases = files.iter().filter_map(|file| Some((file, file.alias.as_ref()?)));
        for (file, relative_path) in
            aliases.chain(files.iter().map(|file| (file, &file.relative_path)))
        {
            copy_file(file, relative_path).ok();
        }
        copy_file(&self.file, &self.file.relative_path)
    }
}

fn read_limited(file: &Path) -> io::Result<Vec<u8>> {
    // Opening a named pipe would block.
    if !fs::metadata(file)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut content = Vec::new();
    File::open(file)?.take(MAX_COPIED_SIZE).read_to_end(&mut content)?;
    Ok(content)
}
