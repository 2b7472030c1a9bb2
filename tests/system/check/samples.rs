//! Solutions and downloads for the tests of a class.

use std::fs;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::fixtures::load_plain_solution;
use crate::{create_directory, parse_rows, read_tree, run_check};

pub const ALL_PASS: &str = "ppppppp";
pub const FAILS_G: &str = "ppppppF";
pub const UNSURE: &str = "uuuuuuu";

pub type Files = Vec<(&'static str, Vec<u8>)>;

pub fn build_correct_solution() -> Vec<u8> {
    load_plain_solution().into()
}

pub fn build_faulty_solution() -> Vec<u8> {
    load_plain_solution().replace("x < -150 or ", "").into()
}

pub fn build_importing_solution() -> Vec<u8> {
    format!("from letters import XO\n{}", load_plain_solution().replace("\"XO\"", "XO")).into()
}

pub fn build_helper_module() -> Vec<u8> {
    b"XO = 'XO'".into()
}

pub fn build_zip(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Grades `files` as a zip and as a directory. `expected` has each student's name, verdicts and
/// part of the note.
pub fn assert_grades(files: Files, expected: &[(&str, &str, &str)]) {
    let as_zip = create_directory(&[("class.zip", build_zip(&files))]);
    let as_directory = create_directory(&files);
    for download in [as_zip.path().join("class.zip"), as_directory.path().into()] {
        let before = (read_tree(&as_zip), read_tree(&as_directory));
        let working_directory = tempfile::tempdir().unwrap();
        let run = run_check(&working_directory, &[download.to_str().unwrap(), "--report", "out"]);
        let grades =
            fs::read_to_string(working_directory.path().join("out/grades.csv")).expect(&run.stderr);
        assert!(run.status != Some(2) && parse_rows(&grades).len() == expected.len(), "{grades}");
        for ([student, verdicts, note], expected) in parse_rows(&grades).iter().zip(expected) {
            let is_expected =
                student == expected.0 && verdicts == expected.1 && note.contains(expected.2);
            assert!(is_expected, "{expected:?}\n{grades}");
        }
        assert!(before == (read_tree(&as_zip), read_tree(&as_directory)));
    }
}

/// It is graded quickly, as `unsure`.
pub fn build_trivial_program() -> Vec<u8> {
    b"pass".into()
}
