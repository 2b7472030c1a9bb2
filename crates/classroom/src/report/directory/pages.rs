//! The report's web pages: one for the class, and one for each student.

use std::collections::{BTreeMap, HashSet};

use engine::draw::text::sanitize_text;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Error, context};
use regex_lite::Regex;
use serde::Serialize;

use crate::grading::assignment::Assignment;
use crate::report::directory::INDEX_NAME;
use crate::report::directory::manifest::{Manifest, StoredStudent};
use crate::report::directory::transaction::OutputFile;
use crate::report::record::{Location, SolutionRecord, VerdictKind};
use crate::submission::inventory::FileRecord;
use crate::submission::student::NO_SOLUTION;

const TEMPLATES: [(&str, &str); 3] = [
    ("index", concat!(include_str!("head.html"), include_str!("index.html"))),
    ("student", concat!(include_str!("head.html"), include_str!("student.html"))),
    ("decisions", include_str!("decisions.html")),
];

/// One student in the index.
#[derive(Clone, Serialize)]
struct StudentView<'a> {
    name: &'a str,
    page: String,
    file: &'a str,
    is_late: bool,
    verdicts: Vec<VerdictView<'a>>,
    passed: usize,
    comment: String,
    sentences: Vec<String>,
    endings: Vec<EndingView<'a>>,
    has_stale_decision: bool,
    has_old_grader: bool,
}

#[derive(Clone, Serialize)]
struct VerdictView<'a> {
    rule: &'a str,
    verdict: VerdictKind,
    /// The grader's verdict, if the marker decided.
    replaced: Option<VerdictKind>,
}

#[derive(Clone, Serialize)]
struct EndingView<'a> {
    outcome: &'a str,
    messages: &'a [String],
    picture: Option<String>,
}

/// The students whose `unsure` has one cause.
#[derive(Serialize)]
struct ReviewGroup<'a> {
    cause: String,
    /// Each student has the names of those rules.
    members: Vec<(&'a StudentView<'a>, String)>,
}

#[derive(Serialize)]
struct CodeLine {
    number: u32,
    text: String,
    /// The rules whose counterexamples refer to this line.
    rules: String,
}

pub fn render_pages(manifest: &Manifest, assignment: Assignment) -> Result<Vec<OutputFile>, Error> {
    let mut templates = Environment::new();
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    TEMPLATES.into_iter().try_for_each(|(name, source)| templates.add_template(name, source))?;
    let students: Vec<&StoredStudent> = manifest.list_sorted_students().collect();
    let views: Vec<StudentView> =
        students.iter().map(|student| build_student_view(student)).collect();

    let mut files = Vec::new();
    for (student, view) in students.iter().zip(&views) {
        files.push((
            view.page.clone(),
            render_student_page(&templates, student, view, assignment)?.into_bytes(),
        ));
        // The index loads its images lazily, from files.
        let endings = student.record.get_counted_solution().endings.iter().zip(&view.endings);
        files.extend(endings.filter_map(|(ending, view)| {
            Some((view.picture.clone()?, ending.svg.clone()?.into_bytes()))
        }));
    }

    let count_verdicts = |index: usize| {
        VerdictKind::ALL
            .map(|kind| views.iter().filter(|view| view.verdicts[index].verdict == kind).count())
    };
    let criteria = assignment.list_criteria().into_iter().enumerate();
    let rules: Vec<_> = criteria
        .map(|(index, criterion)| (criterion.name, criterion.description, count_verdicts(index)))
        .collect();
    let downloads: Vec<_> = manifest
        .downloads
        .iter()
        .map(|download| (sanitize_text(&download.path), download.format.get_name()))
        .collect();
    let inventory = list_inventory(manifest);
    let index = context! {
        title => "The class",
        game => assignment.get_name(),
        count => views.len(),
        downloads => Serde(downloads),
        rules => Serde(rules),
        groups => Serde(group_by_cause(&students, &views)),
        students => Serde(&views),
        file_count => inventory.len(),
        inventory => Serde(inventory),
    };
    files.push((
        INDEX_NAME.to_string(),
        templates.get_template("index")?.render(index)?.into_bytes(),
    ));
    Ok(files)
}

fn build_student_view(student: &StoredStudent) -> StudentView<'_> {
    let (record, stem) = (&student.record, &student.stem);
    let solution = record.get_counted_solution();
    let verdicts =
        solution.rules.iter().zip(record.list_final_verdicts()).map(|(rule, verdict)| {
            VerdictView {
                rule: &rule.name,
                verdict,
                replaced: record.decisions.contains_key(&rule.name).then_some(rule.verdict),
            }
        });
    let endings = solution.endings.iter().enumerate().map(|(index, ending)| EndingView {
        outcome: &ending.outcome,
        messages: &ending.messages,
        picture: ending.svg.as_ref().map(|_| format!("pictures/{stem}.{index}.svg")),
    });
    StudentView {
        name: &record.name,
        page: student.format_page_name(),
        file: &solution.name,
        is_late: record.is_late,
        verdicts: verdicts.collect(),
        passed: record.count_final_passes(),
        comment: record.comment.lines().map(sanitize_text).collect::<Vec<_>>().join("\n"),
        sentences: record.list_sentences(record.counted_index),
        endings: endings.collect(),
        has_stale_decision: student.has_stale_decision,
        has_old_grader: student.submission.grader != env!("GRADER_FINGERPRINT"),
    }
}

fn render_student_page(
    templates: &Environment,
    student: &StoredStudent,
    view: &StudentView,
    assignment: Assignment,
) -> Result<String, Error> {
    let record = &student.record;
    let has_decisions = !record.decisions.is_empty() || !record.comment.is_empty();
    let decisions = if has_decisions {
        templates.get_template("decisions")?.render(context! { student => Serde(view) })?
    } else {
        String::new()
    };
    if let Some(page) = &student.old_page {
        return Ok(page.replacen("</h1>", &format!("</h1>{decisions}"), 1));
    }
    let solution = record.get_counted_solution();
    // A disambiguated name can contain the marker's directories.
    let is_path = record.name.contains(['/', '\\']);
    templates.get_template("student")?.render(context! {
        title => if is_path { solution.name.clone() } else { record.name.clone() },
        game => assignment.get_name(),
        python => student.submission.python.clone(),
        decisions,
        notes => Serde([&record.notes[..], &solution.notes].concat()),
        rules => Serde(solution.rules.iter().zip(&view.verdicts).collect::<Vec<_>>()),
        error => Serde(&solution.error),
        file => solution.name.clone(),
        endings => Serde(&solution.endings),
        code => Serde(annotate_code(solution)),
    })
}

fn annotate_code(solution: &SolutionRecord) -> Vec<CodeLine> {
    let mut sources: Vec<(&str, &[Location])> =
        solution.rules.iter().map(|rule| (rule.name.as_str(), &rule.locations[..])).collect();
    sources.extend(solution.error.iter().map(|error| ("error", &error.locations[..])));
    let annotate_line = |(number, text): (u32, &str)| {
        let is_here =
            |location: &Location| location.line == number && location.file == solution.name;
        let rules = sources
            .iter()
            .filter(|(_, locations)| locations.iter().any(is_here))
            .map(|(name, _)| *name);
        CodeLine {
            number,
            text: sanitize_text(&text.replace('\t', "    ")),
            rules: rules.collect::<Vec<_>>().join(", "),
        }
    };
    (1..).zip(solution.code.lines()).map(annotate_line).collect()
}

/// The largest group comes first. A verdict that the marker decided needs no review.
fn group_by_cause<'a>(
    students: &[&StoredStudent],
    views: &'a [StudentView],
) -> Vec<ReviewGroup<'a>> {
    // The parts of a reason that differ between students: a location, and a submitted file's name.
    let location = Regex::new(r"[^:.]+(?:\.\w+)+, line \d+: ").expect("the pattern is valid");
    let mut groups: BTreeMap<String, Vec<(&StudentView, String)>> = BTreeMap::new();
    for (student, view) in students.iter().zip(views) {
        let mut causes: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (rule, verdict) in
            student.record.get_counted_solution().rules.iter().zip(&view.verdicts)
        {
            if verdict.verdict == VerdictKind::Unsure {
                let reason = rule.reason.as_deref().unwrap_or("See the note in grades.csv.");
                let cause = if reason.starts_with(NO_SOLUTION) {
                    format!("{NO_SOLUTION}.")
                } else {
                    location.replace_all(reason, " ").into()
                };
                causes.entry(cause).or_default().push(&rule.name);
            }
        }
        for (cause, rules) in causes {
            groups.entry(cause).or_default().push((view, rules.join(", ")));
        }
    }
    let mut groups: Vec<ReviewGroup> =
        groups.into_iter().map(|(cause, members)| ReviewGroup { cause, members }).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.members.len()));
    groups
}

/// Returns the path, the student and the role of every file.
fn list_inventory(manifest: &Manifest) -> Vec<[String; 3]> {
    let to_row = |file: &FileRecord, student: &str| {
        [sanitize_text(&file.path), student.into(), file.role.to_string()]
    };
    let mut rows: Vec<_> = manifest.other_files.iter().map(|file| to_row(file, "")).collect();
    for StoredStudent { record, .. } in &manifest.students {
        rows.extend(record.files.iter().map(|file| to_row(file, &record.name)));
    }
    rows.sort();
    rows
}

/// Returns a file stem that needs no URL escaping, and is unique on case-insensitive file systems.
pub fn choose_unique_stem(student: &str, used: &mut HashSet<String>) -> String {
    let student = student.rsplit(['/', '\\']).next().unwrap_or(student);
    let words: Vec<&str> = student
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut stem: String = words.join("-").to_lowercase().chars().take(50).collect();
    // Windows reserves these names for devices.
    let device = stem.trim_end_matches(|character: char| character.is_ascii_digit());
    if ["", "con", "prn", "aux", "nul", "com", "lpt"].contains(&device) {
        stem.insert_str(0, "student");
    }
    let mut candidate = stem.clone();
    for number in 2.. {
        if used.insert(candidate.clone()) {
            break;
        }
        candidate = format!("{stem}-{number}");
    }
    candidate
}
