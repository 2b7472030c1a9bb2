//! Migrates a version 1 report. Its manifest has the CRC-32 of `grades.csv` in hex, and then the
//! path of each generated file. Its results exist only in `grades.csv` and in the pages.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::{fs, io};

use regex_lite::Regex;

use crate::grading::assignment::Assignment;
use crate::report::conversion::create_rule_record;
use crate::report::directory::manifest::{Manifest, StoredStudent};
use crate::report::directory::pages::choose_unique_stem;
use crate::report::directory::sheet::Sheet;
use crate::report::directory::transaction::OutputFile;
use crate::report::directory::{INDEX_NAME, is_relative_name};
use crate::report::record::{EndingRecord, SolutionRecord, StudentRecord, VerdictKind};

/// Version 1 has no checksums for its pages, so edits cannot be detected. All of it is copied here.
pub const COPY_NAME: &str = "version-1";

/// What `index.html` says about one student.
struct IndexEntry {
    stem: String,
    /// The grader's, even if `grades.csv` was edited.
    verdicts: Vec<VerdictKind>,
    /// The file and the label of each picture.
    pictures: Vec<(String, String)>,
}

/// Returns the new manifest, and the copies of the old files.
pub fn migrate_report(
    directory: &Path,
    old_manifest: &str,
    sheet: Option<&Sheet>,
) -> io::Result<(Manifest, Vec<OutputFile>)> {
    let (mut manifest, mut files) = (Manifest::default(), HashMap::new());
    for name in old_manifest.lines().skip(1).filter(|name| is_relative_name(name)) {
        match fs::read(directory.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            content => {
                files.insert(name.to_string(), content?);
            }
        }
    }
    let pages = files.iter().filter(|(name, _)| !name.ends_with(".csv"));
    manifest.checksums =
        pages.map(|(name, content)| (name.clone(), crc32fast::hash(content))).collect();
    let read_text =
        |name: &str| files.get(name).map(|content| String::from_utf8_lossy(content).into_owned());

    if let Some(sheet) = sheet.filter(|sheet| !sheet.header.is_empty()) {
        let assignment = if sheet.find_column("printBoard").is_some() {
            Assignment::Console
        } else {
            Assignment::Window
        };
        manifest.assignment = Some(assignment);
        let is_unedited =
            old_manifest.starts_with(&format!("{:08x}", crc32fast::hash(sheet.text.as_bytes())));
        let mut index = parse_index(&read_text(INDEX_NAME).unwrap_or_default());
        let mut stems: HashSet<String> = index.values().map(|entry| entry.stem.clone()).collect();
        let has_index = !index.is_empty();
        for row in &sheet.rows {
            let get_cell =
                |name: &str| unescape_formula(sheet.get_cell(row, name).unwrap_or_default());
            let name = get_cell("student");
            let criteria = assignment.list_criteria();
            let entry = match index.remove(&name) {
                Some(entry) => entry,
                // The marker added this row.
                None if has_index && !is_unedited => continue,
                // In an edited file, any verdict can be the marker's, so each one becomes a decision.
                None => {
                    let parse_verdict = |name: &str| {
                        VerdictKind::parse_cell(&get_cell(name)).filter(|_| is_unedited)
                    };
                    let verdicts = criteria.iter().map(|criterion| {
                        parse_verdict(&criterion.name).unwrap_or(VerdictKind::Unsure)
                    });
                    IndexEntry {
                        stem: choose_unique_stem(&name, &mut stems),
                        verdicts: verdicts.collect(),
                        pictures: Vec::new(),
                    }
                }
            };
            let file = get_cell("file");
            let to_ending = |(picture, outcome): (String, String)| EndingRecord {
                outcome,
                messages: Vec::new(),
                svg: read_text(&picture),
            };
            let solution = SolutionRecord {
                name: file.rsplit(['/', '\\']).next().unwrap_or_default().into(),
                file,
                rules: criteria
                    .into_iter()
                    .zip(entry.verdicts)
                    .map(|(criterion, verdict)| create_rule_record(criterion, verdict))
                    .collect(),
                summary: Some(get_cell("note"))
                    .into_iter()
                    .filter(|note| !note.is_empty())
                    .collect(),
                endings: entry.pictures.into_iter().map(to_ending).collect(),
                ..SolutionRecord::default()
            };
            manifest.students.push(StoredStudent {
                // A plain student's name is that of a directory in the path.
                is_directory: ['/', '\\']
                    .iter()
                    .any(|slash| solution.file.contains(&format!("{slash}{name}{slash}"))),
                record: StudentRecord {
                    name,
                    solutions: vec![solution],
                    ..StudentRecord::default()
                },
                old_page: read_text(&format!("students/{}.html", entry.stem)),
                stem: entry.stem,
                ..StoredStudent::default()
            });
        }
    }
    Ok((
        manifest,
        files.into_iter().map(|(name, content)| (format!("{COPY_NAME}/{name}"), content)).collect(),
    ))
}

/// Returns the entries by the student's name.
fn parse_index(html: &str) -> HashMap<String, IndexEntry> {
    let [link, verdict, picture] = [
        r#"<a href="students&#x2f;([^"&]+)\.html">([^<]*)</a>"#,
        r#"<span class="verdict (\w+)">"#,
        r#"<img src="([^"]+)"[^>]* alt="The window at ([^"]+)">"#,
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is valid"));
    let parse_entry = |section: &str| {
        let link = link.captures(section)?;
        let verdicts: Vec<_> = verdict
            .captures_iter(section)
            .filter_map(|groups| VerdictKind::parse_cell(&groups[1]))
            .collect();
        let pictures = picture
            .captures_iter(section)
            .map(|groups| (unescape_html(&groups[1]), unescape_html(&groups[2])));
        let entry = IndexEntry { stem: link[1].into(), verdicts, pictures: pictures.collect() };
        (entry.verdicts.len() == 7 && is_relative_name(&entry.stem))
            .then(|| (unescape_html(&link[2]).trim().to_string(), entry))
    };
    html.split("<tbody id=").skip(1).filter_map(parse_entry).collect()
}

/// These are all the entities that version 1 wrote.
fn unescape_html(html: &str) -> String {
    let entities = [
        ("&quot;", "\""),
        ("&#x27;", "'"),
        ("&#x2f;", "/"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
    ];
    entities.iter().fold(html.to_string(), |text, (entity, symbol)| text.replace(entity, symbol))
}

fn unescape_formula(cell: &str) -> String {
    let unescape = |part| {
        str::strip_prefix(part, '\'')
            .filter(|rest| rest.trim_start().starts_with(['=', '+', '-', '@']))
            .unwrap_or(part)
    };
    cell.split(';').map(unescape).collect::<Vec<_>>().join(";")
}
