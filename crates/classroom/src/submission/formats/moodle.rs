//! `First Last_id_assignsubmission_file[_][name.py]`: a directory, or a file. The default group has
//! no ID.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{ParsedName, SubmittedName, capture_groups, compile_pattern, to_optional};
use crate::submission::entry::Entry;

static PATTERN: LazyLock<Regex> =
    LazyLock::new(|| compile_pattern(r"^(.*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?$"));

pub fn parse_names(entries: &[Entry]) -> Vec<ParsedName> {
    let parse_name = |entry: &Entry| {
        let [student, id, file] = capture_groups(&PATTERN, &entry.name)?;
        Some(SubmittedName {
            key: if id.is_empty() { student.clone() } else { id.clone() },
            student: if student.is_empty() { id.clone() } else { student },
            id,
            file: to_optional(file),
            ..SubmittedName::default()
        })
    };
    entries.iter().map(|entry| parse_name(entry).into()).collect()
}
