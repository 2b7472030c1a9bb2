//! Reads `grades.csv` as a spreadsheet program saved it.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, bail};

pub struct Sheet {
    /// The whole file, to keep if it cannot be merged.
    pub text: String,
    pub delimiter: u8,
    /// The row that has a `student` cell. It is empty if there is none.
    pub header: Vec<String>,
    /// The rows after the header, without empty ones.
    pub rows: Vec<Vec<String>>,
    pub has_text_above_header: bool,
}

impl Sheet {
    /// Returns `None` if there is no such file.
    pub fn read_file(file: &Path) -> anyhow::Result<Option<Sheet>> {
        let name = file.display();
        let bytes = match fs::read(file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            result => result.with_context(|| format!("--report: {name} cannot be read"))?,
        };
        // A file in UTF-16 can be valid UTF-8, but has zero bytes.
        let Some(text) = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) else {
            bail!(
                "--report: {name} is not in UTF-8, so nothing was changed. Save it again as \"CSV UTF-8\"."
            );
        };
        for delimiter in *b",;\t|" {
            let mut rows = parse_rows(&text, delimiter);
            let is_header = |row: &Vec<String>| {
                row.len() > 1 && row.iter().any(|cell| has_name(cell, "student"))
            };
            if let Some(index) = rows.iter().position(is_header) {
                // Excel reads a first line of `sep=;` as an instruction.
                let has_text_above_header =
                    rows.drain(..index).any(|row| !row[0].starts_with("sep="));
                let header = rows.remove(0);
                return Ok(Some(Sheet { text, delimiter, header, rows, has_text_above_header }));
            }
        }
        let has_text_above_header = !text.trim().is_empty();
        Ok(Some(Sheet {
            text,
            delimiter: b',',
            header: Vec::new(),
            rows: Vec::new(),
            has_text_above_header,
        }))
    }

    pub fn find_column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|cell| has_name(cell, name))
    }

    /// Returns `None` if there is no such column. A short row has empty cells.
    pub fn get_cell<'a>(&self, row: &'a [String], name: &str) -> Option<&'a str> {
        Some(row.get(self.find_column(name)?).map_or("", |cell| cell.trim()))
    }
}

pub fn has_name(cell: &str, name: &str) -> bool {
    cell.trim().eq_ignore_ascii_case(name)
}

fn parse_rows(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let rows = reader
        .into_records()
        .flatten()
        .map(|record| record.iter().map(String::from).collect::<Vec<_>>());
    rows.filter(|row| row.iter().any(|cell| !cell.trim().is_empty())).collect()
}
