//! `Title_user_attempt_YYYY-MM-DD-hh-mm-ss_name.py`, and a receipt with `.txt` for `_name.py`. The
//! title and the user can contain underscores, and the word `attempt` is translated.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{ParsedName, SubmittedName, capture_groups, compile_pattern, to_optional};
use crate::submission::entry::Entry;
use crate::submission::file_kinds::read_text;

static PATTERN: LazyLock<Regex> =
    LazyLock::new(|| compile_pattern(r"^(.+?_.+?)_[^_\d]+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$"));

pub fn parse_names(entries: &[Entry]) -> Vec<ParsedName> {
    let groups: Vec<Option<[String; 3]>> =
        entries.iter().map(|entry| capture_groups(&PATTERN, &entry.name)).collect();
    let prefixes: Vec<&str> = groups.iter().flatten().map(|[prefix, ..]| prefix.as_str()).collect();
    let read_title = |(groups, entry): (&Option<[String; 3]>, &Entry)| match groups {
        Some([prefix, _, file]) if file.is_empty() && !entry.is_link() => {
            find_title_in_receipt(prefix, &read_text(&entry.path))
        }
        _ => None,
    };
    let title = groups
        .iter()
        .zip(entries)
        .find_map(read_title)
        .unwrap_or_else(|| find_common_title(&prefixes));
    let to_name = |[prefix, date, file]: [String; 3]| {
        let user = prefix.strip_prefix(&title).unwrap_or(&prefix).to_string();
        SubmittedName {
            student: user.clone(),
            id: user,
            // With the title, the key does not depend on where the title was found to end.
            key: prefix,
            attempt: date.clone(),
            order: date,
            file: to_optional(file),
            ..SubmittedName::default()
        }
    };
    groups.into_iter().map(|groups| groups.map(to_name).into()).collect()
}

/// A receipt starts with a line such as `Name: First Last (user)`.
fn find_title_in_receipt(prefix: &str, receipt: &str) -> Option<String> {
    let (_, user) = receipt.lines().next()?.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    prefix
        .strip_suffix(user)
        .filter(|title| title.ends_with('_') && !user.is_empty())
        .map(String::from)
}

/// Returns the longest text, up to an underscore, that all of `prefixes` start with.
fn find_common_title(prefixes: &[&str]) -> String {
    let first = prefixes.first().copied().unwrap_or_default();
    let mut titles = first.rmatch_indices('_').map(|(index, _)| &first[..=index]);
    titles
        .find(|title| prefixes.iter().all(|prefix| prefix.starts_with(title)))
        .unwrap_or_default()
        .to_string()
}
