//! A file or a directory of a download, on disk or extracted from a zip.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::runner::temporary_directory::TemporaryDirectory;
use crate::submission::archive::{self, ExtractionQuota};
use crate::submission::file_kinds;

#[derive(Clone, Debug)]
pub struct Entry {
    /// The path to read, which can be in the temporary directory.
    pub path: PathBuf,
    /// The path as the marker knows it, such as `class.zip/ann/game.py`.
    pub display_path: PathBuf,
    pub name: String,
    /// Whether it is a command-line argument. Only then is a link followed.
    pub is_argument: bool,
    /// The number of zips that contain it.
    pub zip_depth: usize,
    /// Set for a cache, a hidden file or the like.
    pub ignore_reason: Option<&'static str>,
}

impl Entry {
    pub fn from_argument(path: &Path) -> Entry {
        Entry {
            path: path.into(),
            display_path: path.into(),
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            is_argument: true,
            zip_depth: 0,
            ignore_reason: None,
        }
    }

    pub fn is_link(&self) -> bool {
        !self.is_argument && self.path.is_symlink()
    }

    pub fn is_directory(&self) -> bool {
        !self.is_link() && self.path.is_dir()
    }

    pub fn is_zip(&self) -> bool {
        !self.is_link() && !self.is_directory() && file_kinds::is_zip(&self.name)
    }

    pub fn is_python(&self) -> bool {
        !self.is_link() && !self.is_directory() && file_kinds::is_python(&self.name, &self.path)
    }

    /// Sorted by name.
    pub fn list_children(&self) -> io::Result<Vec<Entry>> {
        let mut children = Vec::new();
        let has_environment = file_kinds::has_environment(&self.path);
        for child in fs::read_dir(&self.path)? {
            let file_name = child?.file_name();
            let (path, name) =
                (self.path.join(&file_name), file_name.to_string_lossy().into_owned());
            children.push(Entry {
                ignore_reason: file_kinds::find_ignore_reason(&name, &path, has_environment),
                display_path: self.display_path.join(&file_name),
                path,
                name,
                is_argument: false,
                zip_depth: self.zip_depth,
            });
        }
        children.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(children)
    }

    /// Omits ignored entries. A file, or a directory that cannot be read, has none.
    pub fn list_relevant_children(&self) -> Vec<Entry> {
        let mut children =
            if self.is_directory() { self.list_children().unwrap_or_default() } else { Vec::new() };
        children.retain(|child| child.ignore_reason.is_none());
        children
    }

    /// Returns the directory with the zip's content.
    pub fn extract_zip(
        &self,
        temporary_directory: &TemporaryDirectory,
        quota: &mut ExtractionQuota,
    ) -> io::Result<Entry> {
        let path = temporary_directory.create_subdirectory()?.keep();
        archive::extract_zip(&self.path, &path, self.zip_depth, quota)?;
        Ok(Entry { path, zip_depth: self.zip_depth + 1, ..self.clone() })
    }
}
