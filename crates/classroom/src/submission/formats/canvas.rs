//! `name_[LATE_]userid_attachmentid_name.py`, or `name_userid_link.html`. The name is in lowercase,
//! and can contain underscores and digits. With anonymous grading, the form is
//! `[LATE_]anon_a1B2c_attachmentid_name.py`.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::{ParsedName, SubmittedName};
use crate::submission::entry::Entry;

/// One way to split a file name.
struct Candidate<'a> {
    name: SubmittedName,
    /// It increases with each upload. A link or a text has none.
    attachment_id: &'a str,
}

pub fn parse_names(entries: &[Entry]) -> Vec<ParsedName> {
    let candidates: Vec<Vec<Candidate>> =
        entries.iter().map(|entry| list_candidates(&entry.name)).collect();
    // The attachment IDs of one download have about the same length, and are its largest numbers.
    let unambiguous = candidates.iter().filter(|list| list.len() == 1).flatten();
    let usual_length =
        unambiguous.map(|candidate| candidate.attachment_id.len()).find(|&length| length > 0);
    let rank = |candidate: &Candidate| {
        let distance = usual_length.map(|length| length.abs_diff(candidate.attachment_id.len()));
        (distance, Reverse(candidate.name.order.clone()))
    };
    let chosen: Vec<Option<Candidate>> =
        candidates.into_iter().map(|list| list.into_iter().min_by_key(rank)).collect();
    let is_valid = is_consistent(entries, &chosen);
    chosen
        .into_iter()
        .map(|candidate| candidate.filter(|_| is_valid).map(|candidate| candidate.name).into())
        .collect()
}

fn list_candidates(file_name: &str) -> Vec<Candidate<'_>> {
    let parts: Vec<&str> = file_name.split('_').collect();
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut candidates = Vec::new();
    for index in 1..parts.len() {
        let (id, rest) = (parts[index], &parts[index + 1..]);
        let (student, is_late) = match &parts[..index] {
            ["LATE", "anon"] => (&["anon"][..], true),
            [student @ .., "LATE" | "late"] if !student.is_empty() => (student, true),
            student => (student, false),
        };
        let student = student.join("_");
        let (attachment_id, file) = match rest {
            [page @ ("link.html" | "text.html")] => ("", page.to_string()),
            [number, file @ ..] if is_number(number) => (*number, file.join("_")),
            _ => continue,
        };
        let is_id = is_number(id) || student == "anon" && id.len() == 5;
        let is_name = !student.is_empty()
            && !student.contains(|symbol: char| symbol == ' ' || symbol.is_uppercase());
        if is_id && is_name && !file.is_empty() {
            let name = SubmittedName {
                student,
                id: id.into(),
                key: id.into(),
                // A download has only the current attempt of each student.
                attempt: String::new(),
                order: if attachment_id.is_empty() {
                    String::new()
                } else {
                    format!("{attachment_id:0>20}")
                },
                is_late,
                alias: strip_upload_suffix(&file),
                file: Some(file),
            };
            candidates.push(Candidate { name, attachment_id });
        }
    }
    candidates
}

/// In a real download, a user has one name, an attachment ID has one file, and a submission does not
/// have two files of one name.
fn is_consistent(entries: &[Entry], candidates: &[Option<Candidate>]) -> bool {
    let (mut students, mut attachments, mut files) =
        (HashMap::new(), HashMap::new(), HashSet::new());
    entries.iter().zip(candidates).all(|(entry, candidate)| {
        let Some(Candidate { name, attachment_id }) = candidate else { return true };
        entry.name.starts_with('.')
            || *students.entry(&name.id).or_insert(&name.student) == &name.student
                && (attachment_id.is_empty()
                    || *attachments.entry(attachment_id).or_insert(&entry.name) == &entry.name)
                && files.insert((entry.path.parent(), &name.id, &name.file))
    })
}

/// Canvas renames a second upload of `game.py` to `game-1.py`.
fn strip_upload_suffix(file: &str) -> Option<String> {
    let (stem, extension) = file.split_at(file.find('.').unwrap_or(file.len()));
    let (first, number) = stem.rsplit_once('-')?;
    (!first.is_empty() && number.parse::<u8>().is_ok()).then(|| format!("{first}{extension}"))
}
