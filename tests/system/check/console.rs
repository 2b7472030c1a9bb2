//! `check --console`, on the solutions in tests/fixtures/console.txt.

use crate::fixtures::{Fixture, assert_verdicts, parse_fixtures};
use crate::{build_check_command, create_directory, parse_verdicts, run_check, run_to_end};

pub const PYTHON_REFERENCE: &str = include_str!("../../../python/console_game.py");

fn load_console_fixtures() -> Vec<Fixture> {
    let texts = [
        include_str!("../../fixtures/console.txt"),
        include_str!("../../fixtures/console_styles.txt"),
    ];
    texts.into_iter().flat_map(|text| parse_fixtures(text, "")).collect()
}

#[test]
fn grades_every_console_fixture() {
    assert_verdicts(&load_console_fixtures(), &["--console"]);
}

#[test]
fn notes_error_on_letter_once_and_only_without_failures() {
    let plain = load_console_fixtures().swap_remove(0).code.replace("flipCoin", "flip_coin");
    let faulty = plain.replace("continue", "break");
    let directory = create_directory(&[("plain.py", plain), ("faulty.py", faulty)]);
    let report = run_check(&directory, &["--console", "plain.py"]).stdout;
    let notes: Vec<&str> = report.lines().filter(|line| line.starts_with("note:")).collect();
    assert!(notes.len() == 2 && notes[1].contains("plain.py, line 45: ValueError"), "{report}");
    let report = run_check(&directory, &["--console", "faulty.py"]).stdout;
    assert!(report.contains("  fail  ") && !report.contains("ValueError"), "{report}");
}

#[test]
fn shows_expected_board_beside_printed_board() {
    let code = PYTHON_REFERENCE.replace("{board[c]}", "{board[b if b == 5 else c]}");
    let report = run_check(create_directory(&[("a.py", code)]), &["--console", "a.py"]).stdout;
    let expected = "happened:  cell 6 is free, but shows \"5\"
           boards:    expected    happened
                       1 2 3       1 2 3
                       4 5 6       4 5 5
                       7 8 9       7 8 9
";
    assert!(report.contains(expected), "{report}");
}

#[test]
fn ignores_extra_credit_in_the_exit_status() {
    let fixtures = load_console_fixtures();
    let fixture = fixtures.iter().find(|fixture| fixture.verdicts == "ppppppF").unwrap();
    let output = run_check(create_directory(&[("a.py", &fixture.code)]), &["--console", "a.py"]);
    assert_eq!((output.status, parse_verdicts(&output.stdout)), (Some(0), "ppppppF".into()));
}

#[test]
fn reports_input_transcript_and_calls() {
    let directory = create_directory(&[("a.py", PYTHON_REFERENCE.replace(", (3, 5, 7)]", "]"))]);
    let report = run_check(&directory, &["--console", "a.py"]).stdout;
    for evidence in [
        "typed:     Alice, Bruno, 0, 5, 1, 7, 2, 3\n",
        "has the diagonal 3, 5, 7, so the game ends with ",
        "happened:  checkStatus gave None, and another move was asked for\n",
        " next move: ",
        "---|---|---",
        "line 69: isValid(3) -> True\n",
        "line 105: checkStatus() -> None\n",
    ] {
        assert!(report.contains(evidence), "{evidence}\n{report}");
    }
    let csv = run_check(&directory, &["--console", "--csv", "a.py"]).stdout;
    let start = "file,board,printBoard,flipCoin,move,isValid,checkStatus,extra,note\na.py,pass,";
    assert!(csv.starts_with(start), "{csv}");
}

#[test]
fn suggests_console_option() {
    let directory = create_directory(&[("my project.py", PYTHON_REFERENCE)]);
    let report = run_check(&directory, &["my project.py"]).stdout;
    let (line, _) = report.split_once("\nRun with Python").unwrap();
    let (_, command) = line.split_once("Check it with: ").expect(line);
    let pasted = run_to_end(
        std::process::Command::new("sh").args(["-c", command]).current_dir(&directory),
        "",
    );
    assert_eq!((pasted.status, parse_verdicts(&pasted.stdout)), (Some(0), "ppppppp".to_string()));
    assert_eq!(
        run_to_end(&mut build_check_command(directory.path(), &["--either", "my project.py"]), "")
            .stdout,
        pasted.stdout
    );
}
