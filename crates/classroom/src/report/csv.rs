//! Tables for a spreadsheet.

use engine::draw::text::sanitize_text;

use crate::grading::assignment::Assignment;
use crate::report::record::StudentRecord;

/// `--csv`: a row for each solution.
pub fn format_file_table(students: &[StudentRecord], assignment: Assignment) -> String {
    let names = assignment.list_criteria().into_iter().map(|criterion| criterion.name);
    let mut table = vec![["file".into()].into_iter().chain(names).chain(["note".into()]).collect()];
    for student in students {
        for (index, solution) in student.solutions.iter().enumerate() {
            let mut cells = vec![escape_formula(&solution.file)];
            cells.extend(solution.rules.iter().map(|rule| rule.verdict.as_str().to_string()));
            cells.push(escape_formula(&student.list_sentences(index).join(" ")));
            table.push(cells);
        }
    }
    encode_table(&table, b',')
}

pub fn encode_table(table: &[Vec<String>], delimiter: u8) -> String {
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::new());
    for cells in table {
        writer.write_record(cells).expect("memory can be written");
    }
    let bytes = writer.into_inner().expect("memory can be written");
    // Excel decodes a file as UTF-8 only if it has a byte-order mark.
    let bom = if bytes.is_ascii() { "" } else { "\u{feff}" };
    format!("{bom}{}", String::from_utf8_lossy(&bytes))
}

/// A spreadsheet evaluates a cell that starts with `=`, `+`, `-` or `@` as a formula. In locales
/// with a decimal comma, it also starts a cell after each semicolon.
pub fn escape_formula(cell: &str) -> String {
    let escape = |part: &str| {
        let is_formula = part.trim_start().starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_string() }
    };
    sanitize_text(cell).split(';').map(escape).collect::<Vec<_>>().join(";")
}
