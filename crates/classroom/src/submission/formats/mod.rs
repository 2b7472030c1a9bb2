//! Decides which course system made a download, and parses its file names.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use serde::{Deserialize, Serialize};

use crate::submission::entry::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    /// Each directory, zip or file is one student.
    Plain,
}

impl Format {
    pub fn get_name(self) -> &'static str {
        match self {
            Format::Canvas => "Canvas",
            Format::Moodle => "Moodle",
            Format::Blackboard => "Blackboard",
            Format::Brightspace => "Brightspace",
            Format::Gradescope => "Gradescope",
            Format::Plain => "plain files",
        }
    }
}

/// What the name of one entry says.
#[derive(Clone, Debug)]
pub enum ParsedName {
    Submitted(SubmittedName),
    /// The course system's own list of submissions.
    Index,
    Unrecognized,
}

#[derive(Clone, Debug, Default)]
pub struct SubmittedName {
    pub student: String,
    /// For `grades.csv`. It can be empty.
    pub id: String,
    /// Identifies the student in every download of this assignment.
    pub key: String,
    /// Distinguishes a student's attempts within one download.
    pub attempt: String,
    /// Sorts later for a later upload. It is empty if the order is unknown.
    pub order: String,
    pub is_late: bool,
    /// The name that the student chose. A receipt or a directory has none.
    pub file: Option<String>,
    /// The name that the file can have had before the course system renamed it.
    pub alias: Option<String>,
}

type Parser = fn(&[Entry]) -> Vec<ParsedName>;

/// Returns the format, and a name for each of `entries`. Names that only resemble a format, or that
/// are a minority, are unrecognized.
pub fn detect_format(entries: &[Entry]) -> (Format, Vec<ParsedName>) {
    let parsers: [(Format, Parser); 5] = [
        (Format::Gradescope, gradescope::parse_names),
        (Format::Moodle, moodle::parse_names),
        (Format::Brightspace, brightspace::parse_names),
        (Format::Blackboard, blackboard::parse_names),
        (Format::Canvas, canvas::parse_names),
    ];
    for (format, parse_names) in parsers {
        let mut names = parse_names(entries);
        // Such as the `._name.py` that macOS adds.
        for (name, _) in
            names.iter_mut().zip(entries).filter(|(_, entry)| entry.name.starts_with('.'))
        {
            *name = ParsedName::Unrecognized;
        }
        let submitted_count =
            names.iter().filter(|name| matches!(name, ParsedName::Submitted(_))).count();
        let is_other = |(name, entry): &(&ParsedName, &Entry)| {
            matches!(name, ParsedName::Unrecognized) && entry.ignore_reason.is_none()
        };
        if submitted_count > names.iter().zip(entries).filter(is_other).count() {
            return (format, names);
        }
    }
    (Format::Plain, vec![ParsedName::Unrecognized; entries.len()])
}

/// Returns the groups of `pattern` in `name`. A group that did not match is empty.
fn capture_groups<const N: usize>(pattern: &regex_lite::Regex, name: &str) -> Option<[String; N]> {
    let captures = pattern.captures(name)?;
    Some(std::array::from_fn(|index| {
        captures.get(index + 1).map_or("", |group| group.as_str()).into()
    }))
}

fn compile_pattern(pattern: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(pattern).expect("the pattern is valid")
}

fn to_optional(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

impl From<Option<SubmittedName>> for ParsedName {
    fn from(name: Option<SubmittedName>) -> ParsedName {
        name.map_or(ParsedName::Unrecognized, ParsedName::Submitted)
    }
}
