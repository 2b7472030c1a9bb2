//! The command line. These tests have no display, so a usage error proves that no window was
//! opened.

use crate::support::build_command;
use crate::support::process::run_to_end;

fn assert_usage_error(arguments: &[&str], reason: &str) {
    let run = run_to_end(&mut build_command(arguments), "");
    assert_eq!(run.status, Some(2), "{arguments:?}: {run:?}");
    assert!(run.stderr.contains(reason), "{arguments:?}: {}", run.stderr);
}

#[test]
fn prints_help_and_version() {
    for arguments in [&["--help"][..], &["console", "--help"]] {
        assert!(
            run_to_end(&mut build_command(arguments), "")
                .stdout
                .contains("Examples:\n  tic-tac-toe ")
        );
    }
    let version = format!("tic-tac-toe {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(run_to_end(&mut build_command(&["--version"]), "").stdout, version);
}

#[test]
fn rejects_illegal_opening_moves() {
    for (list, reason) in [
        ("5,1,5", r#"move 3 is "5", but the square is taken"#),
        ("1, 4, 2, 5, 3, 9", r#"move 6 is "9", but the game is over"#),
        ("5,10", r#"move 2 is "10". That number is not from 1 to 9"#),
        ("-1", r#"move 1 is "-1". That number is not from 1 to 9"#),
        ("5 one", r#"move 2 is "one". That is not a number"#),
    ] {
        assert_usage_error(&["--moves", list], reason);
    }
    assert_usage_error(&["--moves", "5,", "1,", "1"], "move 3");
}

#[test]
fn rejects_malformed_lecture_moves() {
    for (list, reason) in [
        ("5,5,10", r#"move 3 is "10". That number is not from 1 to 9"#),
        ("-200:0,1:", r#"move 2 is "1:". A point is two numbers"#),
        ("r,nan:0", "A point is two numbers"),
        ("1e9:0", "from -10000 to 10000"),
        (&"r,".repeat(1001), "1000 moves at most"),
    ] {
        assert_usage_error(&["--explain", "--moves", list, "--trace"], reason);
    }
}

#[test]
fn rejects_invalid_check_and_compare_arguments() {
    assert_usage_error(&["check", "python", "--python", "no-such-python"], "is not Python 3.10");
    assert_usage_error(&["compare", "--python", "no-such-python"], "is not Python 3.10");
    assert_usage_error(&["--seed", "1", "check"], "takes none of the games' options");
    assert_usage_error(
        &["check", "--report", "docs"],
        "not an earlier report or an empty directory",
    );
    assert_usage_error(&["compare", "python/console_game.py"], "is a console program");
    assert_usage_error(&["--at-end"], "go with --explain or compare");
    assert_usage_error(&["--zoom", "2", "compare"], "Write the options after compare");
}

#[test]
fn documents_the_computers_mark_in_help() {
    assert!(
        run_to_end(&mut build_command(&["console", "--help"]), "")
            .stdout
            .contains("player 2 (x) at the console")
    );
}

#[test]
fn rejects_out_of_range_values() {
    for speed in ["0", "26", "-1", "2.5", "fast"] {
        assert_usage_error(&["--speed", speed], "from 1 (slowest) to 25");
    }
    for zoom in ["0.99", "4.01", "-2", "NaN", "inf", "1,5", ""] {
        assert_usage_error(&["--zoom", zoom], "from 1 to 4");
    }
    assert_usage_error(&["--seed", "-1"], "a whole number from 0 to");
    assert_usage_error(&["--computer", "hard"], "possible values: easy");
    assert_usage_error(&["--o-name", &"n".repeat(101)], "100 characters at most");
}

#[test]
fn rejects_window_options_for_console() {
    assert_usage_error(&["--zoom", "2", "console"], "takes only --computer, --seed and --trace");
    assert_usage_error(&["console", "--explain"], "unexpected argument '--explain'");
}

#[test]
#[cfg(target_os = "linux")]
fn reports_missing_display() {
    let run = run_to_end(&mut build_command(&[]), "");
    let message = "error: The window cannot be shown. There is no display: neither DISPLAY nor \
        WAYLAND_DISPLAY is set. Run the game from a desktop.\n\
        To play without one, run `cargo run -- console` or `tic-tac-toe console`.\n";
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (Some(1), "", message));
}

#[test]
fn lists_only_applicable_options_in_help() {
    for (command, foreign) in [("check", "--seed"), ("console", "--moves"), ("compare", "--x-name")]
    {
        let help = run_to_end(&mut build_command(&[command, "--help"]), "").stdout;
        assert!(help.contains("Usage:") && !help.contains(foreign), "{help}");
    }
}

#[test]
fn checks_only_the_rust_code_that_the_user_has() {
    let directory = tempfile::tempdir().unwrap();
    let assert_refused = |arguments: &[&str], reason: &str| {
        let run = run_to_end(build_command(arguments).current_dir(&directory), "");
        assert!(
            run.status == Some(2) && run.stdout.is_empty() && run.stderr.contains(reason),
            "{run:?}"
        );
    };
    assert_refused(&["check"], "Name the Python file");
    assert_refused(&["check", "--console"], "Name the Python file");
    std::fs::create_dir(directory.path().join("src")).unwrap();
    std::fs::write(directory.path().join("src/starter.rs"), "// Changed.").unwrap();
    assert_refused(&["check"], "`cargo run -- check`");
    assert_refused(&["check", "src/starter.rs"], "`cargo run -- check`");
    assert_refused(&["check", "a.py", "src/starter.rs"], "is Rust");
    let run = run_to_end(&mut build_command(&["check", "src/console.rs"]), "");
    assert!(run.stdout.starts_with("src/console.rs"), "{run:?}");
}
