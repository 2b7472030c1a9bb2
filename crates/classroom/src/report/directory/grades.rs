//! `grades.csv`: writes it from the manifest, and reads the marker's edits back into the manifest.

use std::collections::HashMap;

use crate::grading::assignment::Assignment;
use crate::report::csv::{encode_table, escape_formula};
use crate::report::directory::manifest::{Manifest, StoredStudent};
use crate::report::directory::sheet::{Sheet, has_name};
use crate::report::record::VerdictKind;

/// The columns that are always written from the manifest.
const GENERATED_COLUMNS: [&str; 5] = ["student", "file", "note", "id", "late"];

pub fn format_grades(manifest: &Manifest, assignment: Assignment) -> String {
    let mut table = vec![[list_columns(assignment), manifest.added_columns.clone()].concat()];
    // The marker's own cells are not escaped: a score of -1 must stay a number.
    table.extend(
        manifest
            .list_sorted_students()
            .map(|student| [list_cells(student), student.added_cells.clone()].concat()),
    );
    table.extend(manifest.added_rows.iter().cloned());
    let column_count = table[0].len();
    table.iter_mut().for_each(|row| row.resize(column_count.max(row.len()), String::new()));
    let delimiter = manifest.delimiter.and_then(|delimiter| u8::try_from(delimiter).ok());
    encode_table(&table, delimiter.unwrap_or(b','))
}

fn list_columns(assignment: Assignment) -> Vec<String> {
    let mut columns = vec!["student".to_string(), "file".to_string()];
    columns.extend(assignment.list_criteria().into_iter().map(|criterion| criterion.name));
    columns.extend(["passed", "note", "id", "late"].map(String::from));
    columns
}

fn list_cells(student: &StoredStudent) -> Vec<String> {
    let record = &student.record;
    let mut cells = vec![record.name.clone(), record.get_counted_solution().file.clone()];
    cells.extend(record.list_final_verdicts().iter().map(|verdict| verdict.as_str().to_string()));
    cells.push(record.count_final_passes().to_string());
    cells.push(record.list_sentences(record.counted_index).join(" "));
    cells.extend([record.id.clone(), if record.is_late { "yes".into() } else { String::new() }]);
    cells.iter().map(|cell| escape_formula(cell)).collect()
}

/// Returns a description of each edit that could not be merged.
pub fn apply_edits(manifest: &mut Manifest, sheet: &Sheet, assignment: Assignment) -> Vec<String> {
    let mut problems = Vec::new();
    if sheet.has_text_above_header {
        problems.push(
            "There is text that is not below a header row with a student column.".to_string(),
        );
    }
    if sheet.header.is_empty() {
        return problems;
    }
    manifest.delimiter = Some(sheet.delimiter.into());
    let columns = list_columns(assignment);
    let own_indexes: Vec<Option<usize>> =
        columns.iter().map(|name| sheet.find_column(name)).collect();
    let width = sheet.rows.iter().map(Vec::len).fold(sheet.header.len(), usize::max);
    let select_cells =
        |row: &[String], indexes: &mut dyn Iterator<Item = Option<usize>>| -> Vec<String> {
            indexes
                .map(|index| index.and_then(|index| row.get(index)).cloned().unwrap_or_default())
                .collect()
        };
    let select_added = |row: &[String]| {
        select_cells(row, &mut (0..width).map(Some).filter(|index| !own_indexes.contains(index)))
    };
    replace_added_columns(manifest, select_added(&sheet.header));

    let mut finder = RowMatcher::new(&manifest.students);
    let (mut row_order, mut added_rows) = (Vec::new(), Vec::new());
    for row in &sheet.rows {
        let Some(index) = finder.find_student(sheet, row) else {
            added_rows.push(
                [select_cells(row, &mut own_indexes.iter().copied()), select_added(row)].concat(),
            );
            continue;
        };
        row_order.push(index);
        let student = &mut manifest.students[index];
        student.added_cells = select_added(row);
        let comment = manifest
            .added_columns
            .iter()
            .position(|name| has_name(name, "comment") || has_name(name, "comments"));
        let comment = comment.map_or("", |index| student.added_cells[index].trim()).to_string();
        let name = student.record.name.clone();
        problems.extend(
            apply_row(student, sheet, row, &columns, comment)
                .iter()
                .map(|problem| format!("{name}: {problem}")),
        );
    }
    // A new row with verdicts can be a student's, with a name that no longer matches.
    for row in added_rows
        .iter()
        .filter(|row| !manifest.added_rows.iter().any(|old| old.first() == row.first()))
    {
        if row.iter().any(|cell| VerdictKind::parse_cell(cell).is_some()) {
            problems.push(format!("The row \"{}\" matches no student, or is a student's second row. It is now at the end.", row[0]));
        }
    }
    (manifest.row_order, manifest.added_rows) = (row_order, added_rows);
    problems
}

/// Moves the cells of every student to the new columns, since a student can be missing from the sheet.
fn replace_added_columns(manifest: &mut Manifest, columns: Vec<String>) {
    let old_indexes: Vec<Option<usize>> = columns
        .iter()
        .map(|name| manifest.added_columns.iter().position(|old| old == name))
        .collect();
    for student in &mut manifest.students {
        let get_cell = |index: &Option<usize>| {
            index.and_then(|index| student.added_cells.get(index)).cloned().unwrap_or_default()
        };
        student.added_cells = old_indexes.iter().map(get_cell).collect();
    }
    manifest.added_columns = columns;
}

fn apply_row(
    student: &mut StoredStudent,
    sheet: &Sheet,
    row: &[String],
    columns: &[String],
    comment: String,
) -> Vec<String> {
    let written_cells = list_cells(student);
    let record = &mut student.record;
    let old_decisions = (record.decisions.clone(), std::mem::replace(&mut record.comment, comment));
    let (mut problems, mut has_other_file) = (Vec::new(), false);
    for (name, written) in columns.iter().zip(&written_cells) {
        let Some(cell) = sheet
            .get_cell(row, name)
            .filter(|cell| normalize_cell(cell) != normalize_cell(written))
        else {
            continue;
        };
        let rule = record.get_counted_solution().rules.iter().find(|rule| rule.name == *name);
        match (rule.map(|rule| rule.verdict), VerdictKind::parse_cell(cell)) {
            (Some(graded), Some(verdict)) if graded == verdict => {
                record.decisions.remove(name);
            }
            (Some(_), Some(verdict)) => {
                record.decisions.insert(name.clone(), verdict);
            }
            (Some(_), None) => {
                problems.push(format!("{name} is \"{cell}\", which is not pass, fail or unsure."))
            }
            // A spreadsheet rounds a long number.
            _ if name == "id" && cell.replace(',', ".").parse::<f64>().is_ok() => {}
            _ if GENERATED_COLUMNS.contains(&name.as_str()) && !cell.is_empty() => {
                has_other_file |= name == "file";
                problems.push(format!(
                    "{name} was changed. Put your own text in a column called comment."
                ));
            }
            _ => {}
        }
    }
    // `passed` is computed. The marker can leave it, or update it to match the verdicts.
    let counts =
        [written_cells[columns.len() - 4].clone(), record.count_final_passes().to_string()];
    if let Some(cell) = sheet.get_cell(row, "passed")
        && !cell.is_empty()
        && !counts.contains(&normalize_cell(cell))
    {
        problems.push(format!("passed is \"{cell}\", but it is computed from the verdicts."));
    }
    if old_decisions != (record.decisions.clone(), record.comment.clone()) {
        // A row with another file comes from a copy of the sheet that is older than the submission.
        student.has_stale_decision = has_other_file;
    }
    problems
}

/// Removes what a spreadsheet changes by itself: spacing, letter case, the apostrophe before a
/// formula, and the form of a number.
fn normalize_cell(cell: &str) -> String {
    let text =
        cell.replace('\'', "").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    match text.replace(',', ".").parse::<f64>() {
        Ok(number) if number.abs() < 1e15 => number.to_string(),
        _ => text,
    }
}

/// Matches each student at most once.
struct RowMatcher {
    /// The indexes of the students for each key of `list_keys`.
    indexes: HashMap<RowKey, Vec<usize>>,
    is_matched: Vec<bool>,
}

impl RowMatcher {
    fn new(students: &[StoredStudent]) -> RowMatcher {
        let mut indexes: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, student) in students.iter().enumerate() {
            let cells = list_cells(student);
            for key in list_keys([&cells[0], &cells[1], &student.record.id]) {
                indexes.entry(key).or_default().push(index);
            }
        }
        RowMatcher { indexes, is_matched: vec![false; students.len()] }
    }

    fn find_student(&mut self, sheet: &Sheet, row: &[String]) -> Option<usize> {
        let keys = list_keys(
            ["student", "file", "id"].map(|name| sheet.get_cell(row, name).unwrap_or_default()),
        );
        let index = keys.iter().find_map(|key| match self.indexes.get(key)?[..] {
            [index] => Some(index),
            _ => None,
        })?;
        (!std::mem::replace(&mut self.is_matched[index], true)).then_some(index)
    }
}

/// A name, a file and an ID. The parts that are not compared are empty.
type RowKey = [String; 3];

/// Returns the keys to try, with the most specific first.
fn list_keys(cells: [&str; 3]) -> Vec<RowKey> {
    let cells = cells.map(normalize_cell);
    let select_cells = |indexes: &[usize]| {
        std::array::from_fn(|index| {
            if indexes.contains(&index) { cells[index].clone() } else { String::new() }
        })
    };
    let mut keys: Vec<RowKey> = [&[0, 1][..], &[0], &[1], &[2]].map(select_cells).into();
    keys.retain(|key| key.iter().any(|cell| !cell.is_empty()));
    keys.dedup();
    keys
}
