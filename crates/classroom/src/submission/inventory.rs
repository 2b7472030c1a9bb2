//! What became of each file of a download.

use std::fmt;
use std::path::Path;

use engine::draw::text::sanitize_text;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileRecord {
    /// As the marker knows it. An ignored directory or zip has one record for all its files.
    pub path: String,
    #[serde(flatten)]
    pub role: FileRole,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "snake_case")]
pub enum FileRole {
    Graded,
    Helper { solution: String },
    Superseded { attempt: String },
    Ignored { reason: String },
}

impl FileRecord {
    pub fn new(path: &Path, role: FileRole) -> FileRecord {
        FileRecord { path: path.display().to_string(), role }
    }

    pub fn from_ignored(path: &Path, reason: impl Into<String>) -> FileRecord {
        FileRecord::new(path, FileRole::Ignored { reason: reason.into() })
    }
}

impl fmt::Display for FileRole {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&sanitize_text(&match self {
            FileRole::Graded => "graded".to_string(),
            FileRole::Helper { solution } => format!("a helper of {solution}"),
            FileRole::Superseded { attempt } => format!("superseded by {attempt}"),
            FileRole::Ignored { reason } => format!("ignored: {reason}"),
        }))
    }
}
