//! Kills an update of a report at each of its system calls, with strace.

use std::fs;
use std::process::Command;

use crate::merge::{read_output, update_report};
use crate::{build_check_command, create_directory, read_tree, run_check, run_to_end};

#[test]
fn loses_nothing_when_killed_at_any_stage() {
    let create_edited_report = || {
        let names = [
            "first/ann_1_11_a.pdf",
            "first/bo_2_12_a.pdf",
            "late/ann_1_21_b.png",
            "late/cy_3_22_a.pdf",
        ];
        let directory = create_directory(&names.map(|name| (name, "")));
        update_report(&directory, "first");
        let grades = read_output(&directory, "grades.csv")
            .replacen("unsure", "pass", 1)
            .replace("a document", "mine");
        fs::write(directory.path().join("out/grades.csv"), &grades).unwrap();
        fs::write(directory.path().join("out/students/ann.html"), "My page").unwrap();
        (directory, grades)
    };
    // The second update stores the order of the rows that the first one added.
    let update_and_read = |directory: &tempfile::TempDir| {
        update_report(directory, "late");
        update_report(directory, "late");
        let files = read_tree(directory.path().join("out")).into_iter();
        files
            .map(|(path, content)| (path.strip_prefix(directory).unwrap().to_owned(), content))
            .collect::<Vec<_>>()
    };
    let (expected, _) = create_edited_report();
    let expected_files = update_and_read(&expected);

    let mut states = Vec::new();
    for system_calls in ["/^rename", "/^mkdir", "/^unlink", "fsync", "write"] {
        for count in 1.. {
            let (directory, old_grades) = create_edited_report();
            let check = build_check_command(directory.path(), &["late", "--report", "out"]);
            let mut strace = Command::new("strace");
            strace.args([
                "-o",
                "/dev/null",
                "-e",
                &format!("inject={system_calls}:signal=KILL:when={count}"),
            ]);
            strace
                .arg(check.get_program())
                .args(check.get_args())
                .current_dir(&directory)
                .env("TMPDIR", directory.path());
            if run_to_end(&mut strace, "").status.is_some() {
                break;
            }
            let grades = read_output(&directory, "grades.csv");
            assert!(grades == old_grades || grades == read_output(&expected, "grades.csv"));
            states.push(grades == old_grades);
            assert!(update_and_read(&directory) == expected_files, "{system_calls} {count}");
        }
    }
    assert!(
        states.iter().filter(|is_old| **is_old).count() > 5
            && states.iter().filter(|is_old| !**is_old).count() > 5
    );
}

#[test]
fn refuses_second_run_at_the_same_time() {
    let directory = create_directory(&[("class/a.pdf", ""), ("class/b.pdf", "")]);
    update_report(&directory, "class");
    let lock = fs::File::open(directory.path().join("out/.tic-tac-toe-lock")).unwrap();
    lock.lock().unwrap();
    let run = run_check(&directory, &["class", "--report", "out"]);
    assert!(run.status == Some(2) && run.stderr.contains("another run"), "{run:?}");
}
