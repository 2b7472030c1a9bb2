//! The explanation of a failure, and the command that reproduces it.

use std::fs;

use crate::fixtures::{load_plain_solution, load_window_fixtures};
use crate::{create_directory, run_check, run_to_end};

#[test]
fn reports_shortest_clicks_calls_and_hint() {
    let code =
        load_plain_solution().replace("col, row):\n        return", "col, row):\n        pass");
    let directory = create_directory(&[("=my game.py", code)]);
    let report = run_check(&directory, &["=my game.py"]).stdout;
    let expected = "d  fail    A square is played once
           clicks:    5,5  (the center square, then the center square again)
           expected:  nothing, because the square is taken (rule d)
           happened:  an O was drawn on a taken square
           boards:    expected    happened
                       . . .       . . .
                       . X .       . # .
                       . . .       . . .
                      # is one mark over another
           earlier:   click 1, line 26: assign_avariables(1, 1, 0)
           calls:     line 20: check_location(1, 1) -> False
                      line 29: assign_avariables(1, 1, 1)
                      line 31: check_status() -> None
                      line 32: mark returned
           hint:      check_location gave False at line 20, but mark still drew.
           see it:    ";
    assert!(report.contains(expected), "{report}");

    let csv = run_check(&directory, &["=my game.py", "--csv"]).stdout;
    assert!(csv.starts_with("file,a,b,c,d,e,f,g,note\n'=my game.py,pass,pass,pass,fail,"), "{csv}");
    let table = run_check(&directory, &["=my game.py", "."]).stdout;
    assert!(
        table.contains("\npass   pass   pass   fail   pass   pass   pass   =my game.py\n"),
        "{table}"
    );
}

#[test]
fn omits_unproven_hint_and_equal_boards() {
    let directory = create_directory(&[(
        "a.py",
        load_plain_solution().replace("announce(\"XO\"[winner])", "pass"),
    )]);
    let report = run_check(&directory, &["a.py"]).stdout;
    assert!(report.contains("check_status() -> 0"), "{report}");
    assert!(!report.contains("hint:") && !report.contains("boards:"), "{report}");
}

#[test]
fn prints_command_that_reproduces_the_violation() {
    let name = "it's  my\u{202f}$game\t.py";
    for fixture in [
        "a red O",
        "a taken square costs the turn",
        "every refused click costs the turn",
        "a taken square raises",
        "the winner has no name",
        "a tie is announced at every move",
        "its count of moves outlives a restart",
        "a coin says who starts",
        "a click on the border is played beside the grid",
        "the winning mark is black, and is wiped for the announcement",
    ] {
        let fixture =
            load_window_fixtures().into_iter().find(|candidate| candidate.name == fixture).unwrap();
        let directory = create_directory(&[(name, &fixture.code)]);
        let report = run_check(&directory, &[name]).stdout;
        let rule = report
            .lines()
            .find_map(|line| line.strip_suffix(line.split_once("  fail  ")?.1))
            .unwrap();
        let command = report.lines().find_map(|line| line.trim().strip_prefix("see it:")).unwrap();
        let clicks = command.rsplit(' ').next().unwrap().split(',').count();

        let mut shell = std::process::Command::new("bash");
        let pasted = run_to_end(
            shell.args(["-c", &format!("{command} --save a.svg")]).current_dir(&directory),
            "",
        );
        let svg = fs::read_to_string(directory.path().join("a.svg")).expect(&pasted.stderr);
        let heading = format!("differ: Python broke rule {} at click {clicks}: ", &rule[..1]);
        assert!(svg.contains(&heading), "{}: {heading}\n{}", fixture.name, &svg[..700]);
    }
}

#[test]
fn compare_accepts_correct_solutions() {
    for name in [
        "a banner over the grid, and a winning line",
        "the board is cleared for the announcement",
        "letters",
    ] {
        let fixture =
            load_window_fixtures().into_iter().find(|fixture| fixture.name == name).unwrap();
        let directory = create_directory(&[("a.py", &fixture.code)]);
        let mut command = crate::build_command(&[
            "compare",
            "a.py",
            "--moves",
            "1,4,4,2,5,3,9",
            "--save",
            "a.svg",
        ]);
        run_to_end(command.current_dir(&directory), "");
        let svg = fs::read_to_string(directory.path().join("a.svg")).unwrap();
        assert!(svg.contains("Python and Rust agree"), "{name}: {}", &svg[..700]);
    }
}
