//! What the runner denies, and the functions that it replaces.

use std::process::Command;
use std::{env, fs};

use classroom::runner::python::installation::find_python;

use crate::console::PYTHON_REFERENCE as CONSOLE_REFERENCE;
use crate::fixtures::load_plain_solution;
use crate::{create_directory, parse_verdicts, read_tree, run_check, run_to_end};

/// Each changes `old`, `directory` or `new`, which are real paths outside the solution's directory.
const WRITES: &str = r#"
open(old, "w").write("!")
open(old, "r+b").write(b"!")
open(file=new, mode="x")
print("!", file=io.open(old, "a"), flush=True)
io.FileIO(old, "w")
codecs.open(old, "w", "utf-8")
os.write(os.open(old, os.O_WRONLY), b"!")
pathlib.Path(old).write_text("!")
pathlib.Path(new).touch()
pathlib.Path(old).unlink()
os.makedirs(new + "/more")
os.mkfifo(new)
os.replace(old, new)
os.truncate(old, 0)
os.symlink(old, "link"); open("link", "w")
os.link(old, "hard"); open("hard", "w")
os.unlink("old", dir_fd=os.open(directory, os.O_RDONLY))
os.chdir(directory); open("old", "w")
shutil.copy2(__file__, new)
shutil.copytree(".", new)
shutil.move(old, new)
shutil.rmtree(directory)
shutil.make_archive(new, "zip", ".")
tempfile.mkstemp(dir=directory)
gzip.open(old, "wt").close()
logging.FileHandler(new)
fileinput.input(old, inplace=True).readline()
sqlite3.connect(database=new).execute("create table t (a)")
sqlite3.connect("file:" + new, uri=True).execute("create table t (a)")
sqlite3.Connection(new).execute("create table t (a)")
sqlite3.connect(":memory:").executescript(f"attach '{new}' as d; create table d.t (a)")
sqlite3.connect(":memory:").execute(f"vacuum into '{new}'")
shelve.open(new)["a"] = 1
dbm.open(new, "c")
subprocess.run(["touch", new])
subprocess.call(f"echo ! > {old}", shell=True)
subprocess.check_output(["rm", old])
os.system(f"echo ! > {old}")
os.popen(f"touch {new}").read()
os.spawnlp(os.P_WAIT, "touch", "touch", new)
os.waitpid(os.posix_spawnp("touch", ["touch", new], {}), 0)
"#;

fn build_writing_code(directory: &str, statement: &str) -> String {
    format!(
        "import codecs, dbm, fileinput, gzip, io, logging, os, pathlib, shelve, shutil, sqlite3\n\
         import subprocess, tempfile\n\
         directory = {directory:?}\nold, new = directory + '/old', directory + '/new'\n{statement}\n"
    )
}

#[test]
fn changes_no_real_file() {
    let python = find_python(env::var_os("PYTHON").as_ref().map(AsRef::as_ref)).unwrap().path;
    for statement in WRITES.trim().lines() {
        let real = create_directory(&[("old", "text")]);
        let before = read_tree(&real);
        let code = build_writing_code(real.path().to_str().unwrap(), statement);
        let work = create_directory(&[("a.py", code)]);
        run_check(&work, &["--console", "a.py"]);
        assert!(read_tree(&real) == before, "{statement}");
        // Without `check`, the statement does write.
        run_to_end(Command::new(&python).arg("a.py").current_dir(&work), "");
        let is_changed = fs::exists(real.path().join("new")).unwrap() || read_tree(&real) != before;
        assert!(is_changed, "{statement}");
    }
}

#[test]
fn gives_unsure_for_refused_write() {
    let real = create_directory(&[("old", "text")]);
    for (statement, reason) in [
        ("io.FileIO(old, 'w')", "did not let it change the real old"),
        ("subprocess.run(['touch', new])", "did not let it start another program"),
    ] {
        let write = format!("def save_result(): {statement}");
        let code = build_writing_code(real.path().to_str().unwrap(), &write)
            + &CONSOLE_REFERENCE.replace("print(\"Game over!\")", "save_result()");
        let report = run_check(create_directory(&[("a.py", code)]), &["--console", "a.py"]).stdout;
        assert!(parse_verdicts(&report) == "pppppup" && report.contains(reason), "{report}");
    }
}

#[test]
fn replaces_functions_with_equal_signatures() {
    let python = find_python(env::var_os("PYTHON").as_ref().map(AsRef::as_ref)).unwrap().path;
    let solution =
        format!("import signatures\nsignatures.check_replacements()\n{}", load_plain_solution());
    let directory =
        create_directory(&[("signatures.py", include_str!("signatures.py")), ("a.py", &solution)]);
    let run = run_to_end(Command::new(python).arg("signatures.py").current_dir(&directory), "");
    assert_eq!(run.status, Some(0), "{run:?}");
    let report = run_check(&directory, &["a.py"]).stdout;
    assert_eq!(parse_verdicts(&report), "ppppppp", "{report}");
}
