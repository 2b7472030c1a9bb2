//! `userid-assignmentid - First Last - DATE[ - name.py]`: a directory, or a file.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{ParsedName, SubmittedName, capture_groups, compile_pattern, to_optional};
use crate::submission::entry::Entry;

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

static PATTERN: LazyLock<Regex> =
    LazyLock::new(|| compile_pattern(r"^(\d+)-\d+ - (.+?) - (.*?\b20\d\d\b.*?)(?: - (.+))?$"));
static DATE_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| compile_pattern(r"^(\w{3})\w* (\d\d?), (\d{4}) (\d\d?)(\d\d)\W*([AP])M$"));

pub fn parse_names(entries: &[Entry]) -> Vec<ParsedName> {
    // Only an English date can be ordered.
    let format_order = |date: &str| {
        let [month, day, year, hour, minute, half] = capture_groups(&DATE_PATTERN, date)?;
        let month = MONTHS.iter().position(|name| *name == month)? + 1;
        let hour = hour.parse::<u8>().ok()? % 12 + if half == "P" { 12 } else { 0 };
        Some(format!("{year}-{month:02}-{day:0>2} {hour:02}:{minute}"))
    };
    let parse_name = |entry: &Entry| {
        let [id, student, date, file] = capture_groups(&PATTERN, &entry.name)?;
        Some(SubmittedName {
            student,
            key: id.clone(),
            id,
            order: format_order(&date).unwrap_or_default(),
            attempt: date,
            file: to_optional(file),
            ..SubmittedName::default()
        })
    };
    let classify = |entry: &Entry| {
        if entry.name == "index.html" { ParsedName::Index } else { parse_name(entry).into() }
    };
    entries.iter().map(classify).collect()
}
