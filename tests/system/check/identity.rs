//! Downloads in which students could be merged, split or dropped.

use std::fs;

use crate::samples::*;
use crate::{create_directory, parse_rows, run_check};

/// Asserts the students' names for a download of trivial programs.
#[track_caller]
fn assert_students(names: &[&'static str], expected: &[&str]) {
    let expected: Vec<_> = expected.iter().map(|name| (*name, UNSURE, "")).collect();
    assert_grades(names.iter().map(|name| (*name, build_trivial_program())).collect(), &expected);
}

#[test]
fn treats_names_that_resemble_canvas_as_plain() {
    assert_students(
        &["cs_101_2001_game.py", "cs_101_2002_game.py"],
        &["cs_101_2001_game", "cs_101_2002_game"],
    );
    assert_students(
        &["CS_101_2001_ann.py", "CS_101_2002_bo.py"],
        &["CS_101_2001_ann", "CS_101_2002_bo"],
    );
    assert_students(
        &["Alder A/game_12_01_final.py", "Birch B/game_12_02_final.py"],
        &["Alder A", "Birch B"],
    );
    assert_students(&["ann.py", "bo.py", "hw_5_2_cy.py"], &["ann", "bo", "hw_5_2_cy"]);
}

#[test]
fn treats_canvas_files_as_one_attempt() {
    let files = vec![
        ("alder_11_501_hw5-1.py", build_correct_solution()),
        ("alder_11_502_hw5-2.py", crate::console::PYTHON_REFERENCE.into()),
        ("team_1_45_901_game.py", build_importing_solution()),
        ("team_1_45_902_letters.py", build_helper_module()),
    ];
    assert_grades(files, &[("alder", ALL_PASS, "best of 2"), ("team_1", ALL_PASS, "")]);
}

#[test]
fn reads_imports_with_pythons_parser() {
    let mentions = b"\"\"\"\nimport game\n'homework.pdf'\n\"\"\"\n# 'homework.pdf'".to_vec();
    let files = vec![
        ("birch.py", mentions),
        ("game.py", build_trivial_program()),
        ("homework.pdf", vec![]),
    ];
    assert_grades(
        files,
        &[("birch", UNSURE, ""), ("game", UNSURE, ""), ("homework", UNSURE, "document")],
    );
    let files = vec![("birch.py", b"import game".into()), ("game.py", build_correct_solution())];
    assert_grades(
        files,
        &[("birch", ALL_PASS, "It imports game.py, which is also graded"), ("game", ALL_PASS, "")],
    );
}

#[test]
fn reads_blackboard_receipts_and_attempts() {
    let files = vec![
        ("HW_s_101_poging_2027-01-02-10-00-00.txt", b"Naam: Alder (s_101)\r\n".into()),
        ("HW_s_101_poging_2027-01-02-10-00-00_game.py", build_correct_solution()),
        ("HW_s_101_poging_2027-01-03-10-00-00.txt", b"Naam: Alder (s_101)\r\n".into()),
        ("HW_s_101_poging_2027-01-03-10-00-00_screen.png", vec![]),
        (
            "HW_s_102_poging_2027-01-02-10-00-00.txt",
            b"Naam: Birch (s_102)\r\ndef mark(x, y):\r\n".into(),
        ),
    ];
    assert_grades(
        files,
        &[("s_101", UNSURE, "An earlier attempt passed 7."), ("s_102", UNSURE, "pasted code")],
    );
}

#[test]
fn reads_moodle_default_group() {
    assert_students(
        &[
            "Default group_assignsubmission_file/game.py",
            "Default group_assignsubmission_onlinetext/onlinetext.html",
        ],
        &["Default group"],
    );
}

#[test]
fn orders_brightspace_attempts_by_date() {
    let files = vec![
        ("11-70 - Ann Alder - Sep 20, 2024 1235 PM/game.py", build_correct_solution()),
        ("11-70 - Ann Alder - Sep 20, 2024 935 PM/game.py", build_faulty_solution()),
        ("12-70 - Bo Birch - Oct 1, 2024 1201 AM - game.py", build_trivial_program()),
        ("12-70 - Bo Birch - Sep 30, 2024 1159 PM - game.pdf", vec![]),
        ("index.html", vec![]),
    ];
    assert_grades(
        files,
        &[("Ann Alder", FAILS_G, "latest of 2"), ("Bo Birch", UNSURE, "no turtle window")],
    );
}

#[test]
fn reads_gradescope_metadata() {
    let metadata = "---\nsubmission_7:\n  :submitters:\n  - :name: Zoë Alder\n    :sid: '0042'\n    :email: a@example.com\n  \
        :created_at: 2027-01-02 10:00:00.000000000 Z\nsubmission_8:\n  :submitters:\n  - :name: Birch\n    :sid: \n  - :name: Cedar\n";
    let files = vec![
        ("export/submission_7/game.py", build_correct_solution()),
        ("export/submission_8/game.py", build_trivial_program()),
        ("export/submission_metadata.yml", metadata.into()),
    ];
    assert_grades(files, &[("Birch, Cedar", UNSURE, ""), ("Zoë Alder", ALL_PASS, "")]);
}

#[test]
fn merges_one_student_across_two_downloads() {
    let directory = create_directory(&[
        ("late.zip", build_zip(&[("alder_LATE_11_900_game-1.py", build_faulty_solution())])),
        ("ontime.zip", build_zip(&[("alder_11_501_game.py", build_trivial_program())])),
    ]);
    let run = run_check(&directory, &["late.zip", "ontime.zip", "--report", "out"]);
    let grades = fs::read_to_string(directory.path().join("out/grades.csv")).unwrap();
    assert!(run.stdout.contains("Format of late.zip: Canvas."), "{run:?}");
    assert!(
        matches!(&parse_rows(&grades)[..], [[_, verdicts, _]] if verdicts == FAILS_G)
            && grades.ends_with(",11,yes\n"),
        "{grades}"
    );
}

#[test]
fn applies_each_limit_to_one_student() {
    let build_large_zip = |count: usize| {
        let names: Vec<String> = (0..count).map(|number| format!("{number}.png")).collect();
        let mut files: Vec<_> = names.iter().map(|name| (name.as_str(), vec![])).collect();
        files.push(("z.py", build_trivial_program()));
        build_zip(&files)
    };
    let [deep, too_deep] =
        [22, 70].map(|depth| &*format!("{depth}/{}game.py", "d/".repeat(depth)).leak());
    let files = vec![
        (deep, build_trivial_program()),
        (too_deep, build_trivial_program()),
        ("a.zip", build_large_zip(20_000)),
        ("b.zip", build_large_zip(5_001)),
    ];
    let graded = "no turtle window";
    assert_grades(
        files,
        &[
            ("22", UNSURE, graded),
            ("70", UNSURE, "only 30 deep"),
            ("a", UNSURE, "20000 files"),
            ("b", UNSURE, graded),
        ],
    );
}

#[test]
fn grades_deflate64_and_legacy_names() {
    // The second byte of the last character is a backslash, and the whole name is 200 bytes long.
    let gbk_name = [&b"\xd3\xce\xcf\xb7".repeat(49)[..], b"\xd5\x5c\xd3\xce.py"].concat();
    let placeholder = "n".repeat(gbk_name.len());
    let mut legacy = build_zip(&[(&placeholder, build_trivial_program())]);
    while let Some(index) =
        legacy.windows(gbk_name.len()).position(|bytes| bytes == placeholder.as_bytes())
    {
        legacy[index..][..gbk_name.len()].copy_from_slice(&gbk_name);
    }
    let files = vec![
        ("deflate64.zip", include_bytes!("../../fixtures/deflate64.zip").into()),
        ("gbk.zip", legacy),
    ];
    assert_grades(
        files,
        &[("deflate64", UNSURE, "no turtle window"), ("gbk", UNSURE, "no turtle window")],
    );
}
