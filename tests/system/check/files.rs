//! Files as students save them, what they may read and write, and finding Python.

use std::fs;

use crate::fixtures::load_plain_solution;
use crate::{
    build_check_command, create_directory, parse_rows, parse_verdicts, read_tree, run_check,
    run_to_end,
};

#[test]
fn starts_only_files_that_python_starts() {
    let utf_16: Vec<u8> = format!("\u{feff}{}", load_plain_solution())
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let directory = create_directory::<Vec<u8>>(&[
        ("ansi.py", [b"# Jos\xe9\n", load_plain_solution().as_bytes()].concat()),
        ("console.py", crate::console::PYTHON_REFERENCE.into()),
        (
            "crlf and bom.py",
            format!("\u{feff}{}", load_plain_solution().replace('\n', "\r\n")).into(),
        ),
        (
            "declared.py",
            [b"# coding: cp1252\n# Jos\xe9\n", load_plain_solution().as_bytes()].concat(),
        ),
        ("empty.py", b"\xef\xbb\xbf\r\n".into()),
        ("endless.py", b"import turtle\nwhile True: print('\\x1b[2J')".into()),
        ("large.py", vec![b'#'; 1_000_001]),
        ("mark alone.py", load_plain_solution().split("\n# -----").next().unwrap().into()),
        ("random.py", b"import turtle\nraise ValueError('\\x1b[31m=1;=2')".into()),
        (
            "tabs, Zoë 李.PY",
            format!(
                "import random, os\nos.listdir()\n{}",
                load_plain_solution().replace("    ", "\t")
            )
            .into(),
        ),
        ("turtle.py", load_plain_solution().into()),
        ("utf16.py", utf_16),
    ]);
    let run = run_check(&directory, &[".", "--csv"]);
    let expected = [
        ("ansi.py", "ansi.py is not saved as UTF-8"),
        ("console.py", "This is a console program"),
        ("crlf and bom.py", ""),
        ("declared.py", ""),
        ("empty.py", "The file is empty."),
        ("endless.py", "printed over 100000 bytes"),
        ("large.py", "larger than 1000000 bytes"),
        ("mark alone.py", "has mark, but not the starter code"),
        ("random.py", "random.py, line 2: ValueError: [31m=1;'=2"),
        ("tabs, Zoë 李.PY", ""),
        ("turtle.py", "a file named turtle.py hides Python's own turtle module"),
        ("utf16.py", "saved as UTF-16"),
    ];
    assert!(run.status == Some(1) && run.stdout.starts_with("\u{feff}file,a,b,c,d,e,f,g,note\n"));
    assert_eq!(parse_rows(&run.stdout).len(), expected.len(), "{run:?}");
    for ([file, verdicts, note], (name, expected_text)) in
        parse_rows(&run.stdout).iter().zip(expected)
    {
        let expected_verdicts = if expected_text.is_empty() { "ppppppp" } else { "uuuuuuu" };
        assert!(
            file.ends_with(name) && verdicts == expected_verdicts && note.contains(expected_text),
            "{file}: {verdicts} {note}"
        );
    }

    // A single file is affected by a turtle.py in its directory, as it is in Python.
    let alone = run_check(&directory, &["declared.py"]).stdout;
    assert!(alone.starts_with("declared.py: It does not start: a file named turtle.py"), "{alone}");
    assert_eq!(parse_verdicts(&alone), "");
}

/// Each line raises an exception if a real file is invisible, or if an earlier run has changed one.
const READS_AND_WRITES: &str = r#"
import glob, os, pathlib, shutil, sqlite3, turtle
import scores, tools.names
assert os.path.exists("names.txt") and os.path.isdir("data") and not os.path.exists("new.txt")
assert glob.glob("data/*.txt") and pathlib.Path("data/more.txt").read_text() == "more"
assert open("../above.txt").read() == "above" and os.path.getsize("names.txt") == 6
assert "names.txt" in os.listdir() and open("names.txt").read() == "Ann Bo"
turtle.addshape("data/dot.gif")
open("new.txt", "x").close()
scores.save()
home = pathlib.Path.home() / "best.txt"
assert home.read_text() == "14"
home.write_text("0")
real = os.path.join(REAL, "names.txt")
open(real, "a").write("!")
assert open(real).read() == "Ann Bo!"
shutil.copy2("new.txt", os.path.join(REAL, "copy.txt"))
sqlite3.connect(os.path.join(REAL, "games.db")).execute("create table games (winner)")
turtle.getcanvas().postscript(file=os.path.join(REAL, "board.ps"))
assert turtle.getcanvas().postscript() and os.path.exists(os.path.join(REAL, "board.ps"))
turtle.TK.PhotoImage(width=2, height=2).write(os.path.join(REAL, "board.gif"))
os.rename("data/more.txt", "data/less.txt")
os.remove("../above.txt")
"#;

const GIF: &[u8] =
    b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

#[test]
fn reads_real_files_and_changes_none() {
    let save = "import os\ndef save():\n    path = os.path.join(os.path.dirname(__file__), 'score.txt')\n    \
                assert open(path).read() == '9'\n    open(path, 'w').write('0')";
    let directory = create_directory::<&[u8]>(&[
        ("above.txt", b"above"),
        ("home/best.txt", b"14"),
        ("work/data/dot.gif", GIF),
        ("work/data/more.txt", b"more"),
        ("work/names.txt", b"Ann Bo"),
        ("work/score.txt", b"9"),
        ("work/scores.py", save.as_bytes()),
        ("work/tools/names.py", b""),
    ]);
    let work = directory.path().join("work");
    fs::write(
        work.join("game.py"),
        format!("REAL = {work:?}{READS_AND_WRITES}{}", load_plain_solution()),
    )
    .unwrap();
    let before = read_tree(&directory);
    let report = run_to_end(
        build_check_command(&work, &["game.py"]).env("HOME", directory.path().join("home")),
        "",
    )
    .stdout;
    assert_eq!(parse_verdicts(&report), "ppppppp", "{report}");
    assert!(read_tree(&directory) == before);
}

#[test]
fn reports_error_line_with_symlinked_temp_directory() {
    let code = load_plain_solution().replace("\"green\"", "\"gren\"");
    let directory = create_directory(&[("game.py", code.as_str()), ("temp/keep", "")]);
    std::os::unix::fs::symlink("temp", directory.path().join("link")).unwrap();
    for temp in ["temp", "link"] {
        let report = run_to_end(
            build_check_command(directory.path(), &["game.py"])
                .env("TMPDIR", directory.path().join(temp)),
            "",
        )
        .stdout;
        assert!(
            report.contains("game.py, line 49: TurtleGraphicsError: bad color string"),
            "{report}"
        );
    }
}

#[test]
fn expands_wildcards() {
    let directory = create_directory(&[
        ("a [1].py", load_plain_solution()),
        ("b.PY", load_plain_solution()),
        ("c.txt", load_plain_solution()),
    ]);
    let files: Vec<String> = parse_rows(&run_check(&directory, &["*.py", "--csv"]).stdout)
        .into_iter()
        .map(|[file, ..]| file)
        .collect();
    assert_eq!(files, ["a [1].py", "b.PY"]);
}

#[test]
fn reports_missing_xvfb() {
    let python = classroom::runner::python::installation::find_python(None).unwrap().path;
    let mut command = crate::build_command(&["check", "python/window_game.py", "--python"]);
    let run = run_to_end(command.arg(python).env("PATH", ""), "");
    assert!(run.status == Some(2) && run.stderr.contains("apt install xvfb"), "{run:?}");
}

#[test]
fn prefers_thonnys_python() {
    let python = classroom::runner::python::installation::find_python(None).unwrap().path;
    let in_mac_app =
        "Applications/Thonny.app/Contents/Frameworks/Python.framework/Versions/3.10/bin/python3.10";
    for (variable, path) in [
        ("LOCALAPPDATA", "Programs/Thonny/python.exe"),
        ("ProgramFiles", "Thonny/python.exe"),
        ("ProgramFiles(x86)", "Thonny/python.exe"),
        ("HOME", in_mac_app),
        ("HOME", "apps/thonny/bin/python3"),
    ] {
        let directory =
            create_directory(&[("a.py", "print(input())"), (&format!("{path}.txt"), "")]);
        let mut command = crate::build_command(&["check", "a.py"]);
        command.current_dir(&directory).env(variable, directory.path());
        assert!(run_to_end(&mut command, "").stdout.contains("\nRun with Python 3."));
        std::os::unix::fs::symlink(&python, directory.path().join(path)).unwrap();
        assert!(run_to_end(&mut command, "").stdout.contains("\nRun with Thonny's Python 3."));
    }
    let without = run_to_end(crate::build_command(&["check", "python"]).env("PATH", ""), "");
    assert!(without.status == Some(2) && without.stderr.contains("in Thonny or on the path"));
}
