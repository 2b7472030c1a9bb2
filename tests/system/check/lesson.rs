//! `--save` with `--explain` and `compare`: the code, the steps and the HTML page.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{PYTHON_REFERENCE, build_command, create_directory, run_to_end};

/// Saves a lecture on `code` to `name`, and returns the directory and the file's content.
fn save_lecture(command: &str, code: &str, moves: &str, name: &str) -> (TempDir, String) {
    let directory = create_directory(&[("a.py", code)]);
    let file = directory.path().join("a.py");
    let mut command =
        build_command(&[command, file.to_str().unwrap(), "--moves", moves, "--save", name]);
    command.args(std::env::var("PYTHON").iter().flat_map(|python| ["--python", python]));
    let run = run_to_end(command.current_dir(&directory), "");
    let content = fs::read_to_string(directory.path().join(name)).expect(&run.stderr);
    (directory, content)
}

fn edit_reference(old: &str, new: &str) -> String {
    assert!(PYTHON_REFERENCE.contains(old));
    PYTHON_REFERENCE.replace(old, new)
}

#[test]
fn replays_lesson_in_browser() {
    let markup = "</script><img src=x onerror=alert(1)>";
    let code = edit_reference("if winner is not None:", "if winner:").replace(
        "    shared = shared_variables\n    column",
        &format!(
            "    shared = shared_variables\n    text = '{markup}'\n    print(text)\n    column"
        ),
    );
    let (directory, page) = save_lecture("compare", &code, "200:0,1,4,2,5,3", "lesson.html");
    assert!(!page.contains(directory.path().to_str().unwrap()) && !page.contains(markup));
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("check/lesson.py");
    let run = run_to_end(
        Command::new("python3").arg(script).arg(directory.path().join("lesson.html")),
        "",
    );
    assert_eq!(run.status, Some(0), "{}", run.stderr);
}

#[test]
fn replaces_only_its_own_page() {
    let (directory, page) = save_lecture("--explain", PYTHON_REFERENCE, "5", "a.html");
    fs::write(directory.path().join("b.html"), "<!doctype html>My notes").unwrap();
    let save = |name| {
        let run =
            run_to_end(build_command(&["--explain", "--save", name]).current_dir(&directory), "");
        (run.status, fs::read_to_string(directory.path().join(name)).unwrap())
    };
    assert!(matches!(save("a.html"), (Some(0), content) if content != page));
    assert_eq!(save("b.html"), (Some(2), "<!doctype html>My notes".into()));
}

#[test]
fn saves_code_and_final_line_in_svg() {
    let (_, svg) = save_lecture("compare", PYTHON_REFERENCE, "5,5", "a.svg");
    for text in [
        ">▶ 21<",
        ">▶ 13<",
        ">return<",
        "check_location(1, 1) -&gt; False",
        "check_location(1, 1) -&gt; false",
    ] {
        assert!(svg.contains(text), "{text}");
    }
}

#[test]
fn truncates_long_loop_and_finishes_the_click() {
    let code = edit_reference(
        "    column, row =",
        "    for count in range(100_000):\n        pass\n    column, row =",
    );
    let (_, svg) = save_lecture("--explain", &code, "5", "a.svg");
    assert!(svg.contains("too long to trace: only its first 2000") && svg.contains("x11: 0"));
}

#[test]
fn names_the_side_that_broke_a_rule() {
    let (_, svg) =
        save_lecture("compare", &edit_reference("\"green\"", "\"blue\""), "5,1", "a.svg");
    assert!(svg.contains("Python and Rust differ: Python broke rule c"));
}
