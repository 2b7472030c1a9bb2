//! `--report`: a directory with grades and pages, which each run adds to.
//!
//! The manifest holds every result. The other files are generated from it, after the marker's edits
//! to `grades.csv` have been read into it.

mod grades;
mod manifest;
mod merge;
mod pages;
mod sheet;
mod transaction;
mod version_1;

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, bail, ensure};

use crate::grading::assignment::Assignment;
use crate::report::directory::manifest::Manifest;
pub use crate::report::directory::merge::Incoming;
use crate::report::directory::sheet::Sheet;
use crate::report::directory::transaction::{DirectoryLock, OutputFile, UPDATE_NAME};
use crate::report::record::StudentRecord;
use crate::submission::discovery::{Class, LayoutHints};
use crate::submission::file_kinds::{LOCK_NAME, MANIFEST_NAME};

const GRADES_NAME: &str = "grades.csv";
const INDEX_NAME: &str = "index.html";
const GENERATED_NAMES: [&str; 5] =
    [GRADES_NAME, INDEX_NAME, "students", "pictures", version_1::COPY_NAME];

/// An open report. No other run can change it until this is dropped.
pub struct Report {
    directory: PathBuf,
    manifest: Manifest,
    /// The files of a version 1 report, to copy at the next write.
    old_version_files: Vec<OutputFile>,
    _lock: DirectoryLock,
}

impl Report {
    /// Fails before any grading if the report could not be updated from `inputs`.
    pub fn open_directory(directory: &Path, inputs: &[PathBuf]) -> anyhow::Result<Report> {
        let name = directory.display();
        if let Some(input) = inputs.iter().find(|input| is_generated_path(input, directory)) {
            bail!("{} belongs to the report. Name the students' files instead.", input.display());
        }
        ensure!(
            directory.join(MANIFEST_NAME).exists() || is_unused(directory),
            "--report: {name} is not an earlier report or an empty directory. Give a new name."
        );
        let lock = DirectoryLock::acquire_lock(directory)?;
        let describe_error = || format!("--report: {name} cannot be read");
        transaction::recover_update(directory).with_context(describe_error)?;
        let sheet = Sheet::read_file(&directory.join(GRADES_NAME))?;
        let (manifest, old_version_files) = match fs::read_to_string(directory.join(MANIFEST_NAME))
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Default::default(),
            Err(error) => return Err(error).with_context(describe_error),
            Ok(text) if text.starts_with('{') => {
                (Manifest::parse_json(&text).with_context(describe_error)?, Vec::new())
            }
            Ok(text) => version_1::migrate_report(directory, &text, sheet.as_ref())
                .with_context(describe_error)?,
        };
        Ok(Report { directory: directory.into(), manifest, old_version_files, _lock: lock })
    }

    pub fn is_new(&self) -> bool {
        self.manifest.assignment.is_none()
    }

    pub fn get_layout_hints(&self) -> LayoutHints {
        merge::collect_layout_hints(&self.manifest)
    }

    pub fn check_assignment(&self, assignment: Assignment) -> anyhow::Result<()> {
        if let Some(existing) = self.manifest.assignment.filter(|existing| *existing != assignment)
        {
            let advice =
                if existing == Assignment::Console { "Add --console" } else { "Remove --console" };
            bail!(
                "--report: {} is a report on the {} assignment, so it is left as it is. {advice}, or give a new name.",
                self.directory.display(),
                existing.get_name()
            );
        }
        Ok(())
    }

    /// Returns how each student of `class` relates to the report.
    pub fn match_students(&self, class: &Class, python: Option<&str>) -> Vec<Incoming> {
        merge::match_students(&self.manifest, &class.students, python, &self.directory)
    }

    /// Merges `records`, which has one element for each of `incoming`, and writes every file. The
    /// records receive the marker's decisions. Returns messages for the terminal.
    pub fn update_files(
        mut self,
        assignment: Assignment,
        class: &Class,
        incoming: Vec<Incoming>,
        records: &mut [StudentRecord],
    ) -> anyhow::Result<Vec<String>> {
        let is_new = self.is_new();
        self.manifest.assignment = Some(assignment);
        let mut messages = Vec::new();
        // The marker can have saved the file during grading, so it is read again.
        let sheet = Sheet::read_file(&self.directory.join(GRADES_NAME))?;
        let mut files = self.old_version_files;
        if let Some(sheet) = sheet {
            let problems = grades::apply_edits(&mut self.manifest, &sheet, assignment);
            if !problems.is_empty() {
                let copy_name = transaction::choose_copy_name(&self.directory, GRADES_NAME);
                messages.push(format!("Some edits to {GRADES_NAME} cannot be merged, so your version is kept as {copy_name}:"));
                messages.extend(problems.iter().map(|problem| format!("  {problem}")));
                files.push((copy_name, sheet.text.into_bytes()));
            }
        }
        if !is_new {
            messages.extend(merge::describe_changes(&self.manifest, &incoming, records));
        }
        let merged_indexes = merge::merge_students(&mut self.manifest, class, incoming, records);
        for (record, index) in records.iter_mut().zip(merged_indexes) {
            *record = self.manifest.students[index].record.clone();
        }
        messages.extend(merge::describe_stale_decisions(&self.manifest));

        let pages = pages::render_pages(&self.manifest, assignment)?;
        let grades = grades::format_grades(&self.manifest, assignment);
        let kept_names =
            transaction::commit_update(&self.directory, self.manifest, grades, pages, files)
                .with_context(|| {
                    format!("--report: {} cannot be written", self.directory.display())
                })?;
        messages.extend(
            kept_names.iter().map(|(name, copy)| {
                format!("{name} was edited, so your version is kept as {copy}.")
            }),
        );
        messages.push(format!("The report is {}.", self.directory.join(INDEX_NAME).display()));
        Ok(messages)
    }
}

fn is_unused(directory: &Path) -> bool {
    // A first run that was killed leaves the lock file and a pending update.
    match fs::read_dir(directory) {
        Ok(_) if directory.join(UPDATE_NAME).exists() => true,
        Ok(entries) => entries
            .flatten()
            .all(|entry| [".DS_Store", LOCK_NAME].iter().any(|name| entry.file_name() == *name)),
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    }
}

fn is_generated_path(path: &Path, directory: &Path) -> bool {
    let (Ok(path), Ok(directory)) = (path.canonicalize(), directory.canonicalize()) else {
        return false;
    };
    path.strip_prefix(directory).is_ok_and(|relative| {
        relative
            .components()
            .next()
            .is_none_or(|first| GENERATED_NAMES.iter().any(|name| first.as_os_str() == *name))
    })
}

/// Whether a name from a manifest stays inside the report.
fn is_relative_name(name: &str) -> bool {
    !name.is_empty()
        && Path::new(name).components().all(|component| matches!(component, Component::Normal(_)))
}
