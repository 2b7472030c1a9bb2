//! A second run into the same report: late batches, resubmissions and the marker's edits.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::samples::*;
use crate::{create_directory, parse_rows, read_tree, run_check};

/// Runs `check --report out`, and returns what it printed.
#[track_caller]
pub fn update_report(directory: &TempDir, input: &str) -> String {
    let run = run_check(directory, &[input, "--report", "out"]);
    assert!(run.status != Some(2), "{run:?}");
    run.stdout
}

pub fn read_output(directory: &TempDir, name: &str) -> String {
    fs::read_to_string(directory.path().join("out").join(name)).expect(name)
}

fn edit_output(directory: &TempDir, name: &str, edit: impl Fn(String) -> String) {
    fs::write(directory.path().join("out").join(name), edit(read_output(directory, name))).unwrap();
}

fn list_grades(directory: &TempDir) -> Vec<String> {
    let rows = parse_rows(&read_output(directory, "grades.csv"));
    rows.iter().map(|[name, verdicts, _]| format!("{name} {verdicts}")).collect()
}

fn create_canvas_class() -> TempDir {
    let directory = create_directory(&[
        ("first/alder_11_501_game.py", build_faulty_solution()),
        ("first/birch_12_502_game.pdf", vec![]),
        ("late/alder_LATE_11_601_game-1.py", build_correct_solution()),
        ("late/birch_LATE_13_602_game.pdf", vec![]),
    ]);
    update_report(&directory, "first");
    directory
}

#[test]
fn keeps_absent_students_and_replaces_resubmissions() {
    let directory = create_canvas_class();
    assert!(
        update_report(&directory, "first")
            .contains("0 new, 0 resubmitted, 0 regraded, 2 unchanged")
    );
    assert!(
        update_report(&directory, "late")
            .contains("1 new, 1 resubmitted, 0 regraded, 0 unchanged, 1 kept")
    );
    let expected = ["alder ppppppp", "birch uuuuuuu", "birch (13) uuuuuuu"];
    assert_eq!(list_grades(&directory), expected);
    assert!(
        update_report(&directory, "first").contains("alder: the report keeps a later submission")
    );
    assert_eq!(list_grades(&directory), expected);
    assert!(read_output(&directory, "index.html").contains("superseded by late"));
}

#[test]
fn runs_unchanged_submission_only_for_another_grader() {
    // The process ID in the message shows whether it ran again.
    let directory = create_directory(&[("class/a.py", "import os\nraise ValueError(os.getpid())")]);
    update_report(&directory, "class");
    let grades = read_output(&directory, "grades.csv");
    update_report(&directory, "class");
    assert_eq!(read_output(&directory, "grades.csv"), grades);
    edit_output(&directory, ".tic-tac-toe-report", |text| {
        text.replace("\"grader\":\"", "\"grader\":\"old")
    });
    assert!(update_report(&directory, "class").contains("1 regraded"));
    assert_ne!(read_output(&directory, "grades.csv"), grades);
    fs::remove_file(directory.path().join("out/students/a.html")).unwrap();
    assert!(update_report(&directory, "class").contains("1 regraded"));
}

#[test]
fn names_late_plain_students_by_their_directories() {
    let names = [
        "class/Alder/game.py",
        "class/Birch/game.py",
        "late/Cedar/ttt.py",
        "Dogwood/game.py",
        "mail/elm.py",
        "again/Alder/game.py",
    ];
    let directory = create_directory(&names.map(|name| (name, format!("# {name}\npass"))));
    for input in ["class", "late", "Dogwood", "mail", "again"] {
        update_report(&directory, input);
    }
    assert_eq!(
        list_grades(&directory),
        ["Alder", "Birch", "Cedar", "Dogwood", "elm"].map(|name| format!("{name} {UNSURE}"))
    );
    assert!(
        update_report(&directory, "class").contains("Alder: the report keeps a later submission")
    );
}

#[test]
fn keeps_decisions_comments_and_added_columns() {
    let directory = create_canvas_class();
    // As a spreadsheet saves it: sorted, with semicolons, CRLF and a byte-order mark.
    let sheet = "\u{feff}Student;Bonus;a;b;c;d;e;f;g;passed;Comment\r\n\
        birch;;unsure;unsure;unsure;unsure;unsure;unsure;unsure;0;\r\n\
        alder;-1,5;pass;pass;pass;pass;pass;pass; Pass ;6;\"Très bien; <b>\nsee me\"\r\n;;;\r\n";
    edit_output(&directory, "grades.csv", |_| sheet.into());
    for _ in 0..2 {
        assert!(!update_report(&directory, "first").contains("kept as"));
        let grades = read_output(&directory, "grades.csv");
        assert!(
            grades.starts_with(
                "\u{feff}student;file;a;b;c;d;e;f;g;passed;note;id;late;Bonus;Comment\nbirch;"
            ),
            "{grades}"
        );
        assert!(
            grades.contains(";pass;7;")
                && grades.ends_with(";11;;-1,5;\"Très bien; <b>\nsee me\"\n"),
            "{grades}"
        );
        let page = read_output(&directory, "students/alder.html");
        assert!(
            page.contains("The automatic verdict was fail.")
                && page.contains("Très bien; &lt;b&gt;\nsee me")
        );
    }

    let needs_review =
        || read_output(&directory, "index.html").contains("your decision needs review");
    assert!(!needs_review());
    update_report(&directory, "late");
    update_report(&directory, "late");
    assert!(needs_review() && read_output(&directory, "grades.csv").contains("-1,5"));
    edit_output(&directory, "grades.csv", |text| text.replace("see me", "solved"));
    update_report(&directory, "late");
    assert!(!needs_review());
}

#[test]
fn keeps_a_copy_of_edits_that_cannot_be_merged() {
    let directory = create_canvas_class();
    edit_output(&directory, "students/alder.html", |text| text + "Well done");
    edit_output(&directory, "students/birch.html", |text| text + "Ask again");
    for (number, (old, new)) in (1..).zip([
        ("fail", "half"),
        ("a document", "my own words"),
        (",6,", ",6.5,"),
        ("student,", "My title\nstudent,"),
        ("student,", "name,"),
    ]) {
        edit_output(&directory, "grades.csv", |text| text.replacen(old, new, 1));
        let edited = read_output(&directory, "grades.csv");
        assert!(
            update_report(&directory, "first")
                .contains(&format!("kept as grades.kept-{number}.csv")),
            "{new}"
        );
        assert_eq!(read_output(&directory, &format!("grades.kept-{number}.csv")), edited);
        assert_eq!(list_grades(&directory), ["alder ppppppF", "birch uuuuuuu"]);
    }
    assert!(update_report(&directory, "late").contains("kept as students/alder.kept-1.html"));
    assert!(read_output(&directory, "students/alder.kept-1.html").ends_with("Well done"));
    assert!(read_output(&directory, "students/birch.html").ends_with("Ask again"));
}

#[test]
fn refuses_wrong_input_and_changes_nothing() {
    let directory = create_canvas_class();
    fs::create_dir(directory.path().join("console")).unwrap();
    fs::write(
        directory.path().join("console/alder_11_700_project.py"),
        crate::console::PYTHON_REFERENCE,
    )
    .unwrap();
    let assert_refused = |arguments: &[&str], reason: &str| {
        let before = read_tree(&directory);
        let run = run_check(&directory, arguments);
        assert!(
            run.status == Some(2) && run.stderr.contains(reason) && read_tree(&directory) == before,
            "{run:?}"
        );
    };
    assert_refused(&["out", "--report", "out"], "belongs to the report");
    assert_refused(&["out/students", "--report", "./out"], "belongs to the report");
    assert_refused(&["out", "--report", "new"], "is a report");
    assert_refused(&["first", "--console", "--report", "out"], "a report on the window assignment");
    assert_refused(&["console", "--report", "out"], "not for the window assignment");
    assert_refused(&["console", "--report", "new"], "not for the window assignment");
    assert_refused(&["first", "--report", "late"], "not an earlier report");
    fs::write(directory.path().join("out/grades.csv"), b"student,comment\nalder,tr\xe8s bien")
        .unwrap();
    assert_refused(&["first", "--report", "out"], "CSV UTF-8");
}

#[test]
fn keeps_grades_when_display_is_unreachable() {
    let directory = create_canvas_class();
    let before = read_tree(&directory);
    let mut command = crate::build_check_command(directory.path(), &["late", "--report", "out"]);
    let run = crate::run_to_end(command.env("DISPLAY", "no-such-display"), "");
    assert!(run.status == Some(2) && run.stderr.contains("cannot open a window"), "{run:?}");
    assert!(read_tree(&directory) == before);
}

#[test]
fn matches_renamed_row_by_id() {
    let directory = create_canvas_class();
    edit_output(&directory, "grades.csv", |text| {
        text.replace("alder", "Alder A.").replace("fail", "pass")
    });
    assert!(update_report(&directory, "first").contains("student was changed"));
    assert_eq!(list_grades(&directory), ["alder ppppppp", "birch uuuuuuu"]);
}

/// Release 0.3.0 wrote the fixture.
fn copy_version_1_report() -> TempDir {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/report_version_1");
    let directory = create_directory(&[
        ("late/alder_LATE_11_601_game.py", build_trivial_program()),
        ("late/birch_LATE_99_602_game.pdf", vec![]),
    ]);
    for (path, content) in read_tree(&fixture).into_iter().filter(|(path, _)| path.is_file()) {
        let copy = directory.path().join("out").join(path.strip_prefix(&fixture).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, content).unwrap();
    }
    directory
}

#[test]
fn migrates_version_1_report() {
    let directory = copy_version_1_report();
    let old_files = read_tree(directory.path().join("out"));
    let old_page = read_output(&directory, "students/birch.html");
    assert!(!update_report(&directory, "late").contains("kept as"));
    assert_eq!(
        list_grades(&directory),
        ["alder uuuuuuu", "birch ppppppF", "zoë uuuuuuu", "birch (99) uuuuuuu"]
    );
    assert!(read_output(&directory, "grades.csv").contains("An earlier attempt passed 7."));
    assert_eq!(read_output(&directory, "students/birch.html"), old_page);
    assert!(
        read_output(&directory, "index.html").contains("birch.0.svg")
            && read_output(&directory, "pictures/birch.0.svg").starts_with("<svg")
    );
    for (path, content) in old_files.iter().filter(|(path, _)| path.extension().is_some()) {
        let name = path.strip_prefix(directory.path().join("out")).unwrap();
        assert_eq!(
            read_output(&directory, &format!("version-1/{}", name.display())).as_bytes(),
            content
        );
    }
}

#[test]
fn migrates_decisions_in_version_1_report() {
    let directory = copy_version_1_report();
    edit_output(&directory, "grades.csv", |text| text.replace(",fail,6,", ",pass,7,"));
    for _ in 0..2 {
        assert!(!update_report(&directory, "late").contains("kept as"));
        assert_eq!(list_grades(&directory)[1], "birch ppppppp");
        assert!(
            read_output(&directory, "students/birch.html")
                .contains("The automatic verdict was fail.")
        );
    }
}
