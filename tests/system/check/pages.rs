//! The pages of a report, and `--json`.

use std::fs;
use std::path::Path;

use crate::fixtures::load_plain_solution;
use crate::samples::*;
use crate::{build_check_command, create_directory, run_check, run_to_end};

#[test]
fn keeps_other_students_off_a_page() {
    let leaking_code = "import os\ndef announce(name): print('<b>', os.getcwd(), __file__); open(os.path.abspath('gone'))\n# -----";
    let directory = create_directory(&[
        ("private/first/game.py", load_plain_solution().replacen("# -----", leaking_code, 1)),
        ("private/second/game.py", load_plain_solution()),
    ]);
    run_check(&directory, &[directory.path().join("private").to_str().unwrap(), "--report", "out"]);
    let page = fs::read_to_string(directory.path().join("out/students/first.html")).unwrap();
    for expected_text in ["FileNotFoundError", "<svg", "&lt;b&gt;", r#"class="marked""#] {
        assert!(page.contains(expected_text), "{expected_text}");
    }
    let temporary = directory.path().file_name().unwrap().to_str().unwrap();
    for hidden in ["second", "private", temporary, "<b> ", "src=", "href="] {
        assert!(!page.contains(hidden), "{hidden}");
    }
    let grades = fs::read_to_string(directory.path().join("out/grades.csv")).unwrap();
    assert!(
        grades.starts_with("student,file,a,b,c,d,e,f,g,passed,note,id,late\n")
            && grades.ends_with("pass,7,,,\n")
    );
}

#[test]
fn widens_snapshot_for_long_text() {
    let long_message = format!("\" wins{}\"", "!".repeat(200));
    let directory =
        create_directory(&[("a.py", load_plain_solution().replace("\" wins!\"", &long_message))]);
    run_check(&directory, &["a.py", "--report", "out"]);
    let svg = fs::read_to_string(directory.path().join("out/pictures/a.0.svg")).unwrap();
    assert!(svg.contains(r#"viewBox="-480 -480 960 960""#), "{svg}");
}

#[test]
fn renders_pages_in_browser() {
    let script_solution = load_plain_solution()
        .replace("\" wins!\"", "\" wins! <script>document.title='ran'</script>\"");
    let directory = create_directory(&[
        ("class/<img src=x onerror=alert(1)>.py", script_solution.into()),
        ("class/faulty.py", build_faulty_solution()),
        ("class/picture.png", vec![]),
        ("class/vague1.py", load_plain_solution().replace("\" wins!\"", "\" rules\"").into()),
        (
            "class/vague2.py",
            format!("\n{}", load_plain_solution()).replace("\" wins!\"", "\" rules\"").into(),
        ),
    ]);
    run_check(&directory, &["class", "--report", "out"]);
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("check/browser.py");
    let run = crate::run_to_end(
        std::process::Command::new("python3").arg(script).arg(directory.path().join("out")),
        "",
    );
    assert_eq!(run.status, Some(0), "{}", run.stderr);
}

#[test]
fn hides_markers_files_and_environment_from_solution() {
    let code = "import os, sys\n\
        def attempt(action):\n    try: return action()\n    except OSError: return None\n\
        found = [attempt(lambda: os.listdir(path)) for path in ['.', '..', '../..', '../../..', ROOT]]\n\
        raise ValueError(found, attempt(lambda: open(ROOT + '/birch.py').read()), os.environ.get('TOKEN'), os.environ['USER'], \
        os.path.abspath('..'), os.path.expanduser('~'), open('names.txt').read())";
    let directory = create_directory(&[
        ("private/birch.py", "# Confidential"),
        ("private/names.txt", "Own data"),
        ("private/essay.docx", ""),
    ]);
    let root = directory.path().join("private");
    fs::write(
        root.join("alder.py"),
        format!("ROOT = bytes({:?}).decode()\n{code}", root.to_str().unwrap().as_bytes()),
    )
    .unwrap();
    let mut command = build_check_command(directory.path(), &["private", "--report", "out"]);
    run_to_end(command.env("TOKEN", "hunter2").env("USER", "marker").env("HOME", &root), "");
    let page = fs::read_to_string(directory.path().join("out/students/alder.html")).unwrap();
    let message = page.split("<h2>Your code").next().unwrap();
    assert!(message.contains("ValueError") && message.contains("Own data"), "{message}");
    for hidden in ["birch", "Confidential", "essay", "private", "hunter2", "marker&"] {
        assert!(!message.contains(hidden), "{hidden}: {message}");
    }
}

#[test]
fn shows_outside_click_and_syntax_error_line() {
    let directory = create_directory(&[
        ("class/g.py", build_faulty_solution()),
        ("class/syntax.py", b"x = 1\nif x\n    pass".into()),
    ]);
    run_check(&directory, &["class", "--report", "out"]);
    let read_page =
        |name: &str| fs::read_to_string(directory.path().join("out/students").join(name)).unwrap();
    assert!(
        read_page("syntax.html")
            .contains(r#"class="marked"><td class="quiet">error<td class="quiet number">2<"#)
    );
    let page = read_page("g.html");
    let parse_number = |text: &str, prefix: &str| -> f64 {
        text.split(prefix).nth(1).unwrap().split([' ', '"']).next().unwrap().parse().unwrap()
    };
    let dot = page.split("<line").find(|element| element.contains("#003cdc")).unwrap();
    assert!(
        parse_number(&page, "viewBox=\"") < parse_number(dot, "x1=\"")
            && parse_number(dot, "x1=\"") < -150.0
    );
}

#[test]
fn prints_versioned_json() {
    let directory = create_directory(&[
        ("class/ann_LATE_11_501_game.py", build_faulty_solution()),
        ("class/ann_LATE_11_502_notes.pdf", vec![]),
        ("class/bo_12_503_notes.pdf", vec![]),
    ]);
    let run = run_check(&directory, &["class", "--json"]);
    let json: serde_json_lenient::Value = serde_json_lenient::from_str(&run.stdout).unwrap();
    let rule = "/students/0/solutions/0/rules/6";
    for (pointer, expected) in [
        ("/version".to_string(), "1"),
        ("/assignment".into(), "\"window\""),
        ("/downloads/0/format".into(), "\"Canvas\""),
        ("/students/0/id".into(), "\"11\""),
        ("/students/0/is_late".into(), "true"),
        ("/students/0/files/1/role".into(), "\"ignored\""),
        (format!("{rule}/verdict"), "\"fail\""),
        (format!("{rule}/locations/0/file"), "\"game.py\""),
        (format!("{rule}/replay/seed"), "0"),
    ] {
        assert_eq!(json.pointer(&pointer).unwrap().to_string(), expected, "{pointer}");
    }
    // Every field is documented.
    let names = run
        .stdout
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix('"')?.split_once("\": ")?.0));
    for name in names {
        assert!(include_str!("../../../docs/json.md").contains(&format!("`{name}`")), "{name}");
    }
}
