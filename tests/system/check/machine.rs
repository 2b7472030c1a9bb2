//! A fault of the machine is never the student's.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use driver::{Desktop, processes, wait_until_equal};
use tempfile::TempDir;

use crate::console::PYTHON_REFERENCE as CONSOLE_REFERENCE;
use crate::fixtures::load_plain_solution;
use crate::{
    build_check_command, create_directory, parse_verdicts, read_tree, run_check, run_to_end,
};

/// Returns the IDs of the processes that have `directory` in their arguments or environment.
pub fn list_processes_using(directory: &Path) -> Vec<String> {
    let mentions_directory = |file: &Path| {
        let content = fs::read(file).unwrap_or_default();
        String::from_utf8_lossy(&content).contains(directory.to_str().unwrap())
    };
    let processes = fs::read_dir("/proc").unwrap().flatten().filter(|process| {
        ["cmdline", "environ"].iter().any(|name| mentions_directory(&process.path().join(name)))
    });
    processes.map(|process| process.file_name().into_string().unwrap()).collect()
}

/// A run of `check` whose solution waits, in the middle of a game, until it is resumed.
struct PausedCheck {
    child: Child,
    directory: TempDir,
    temporary_directory: TempDir,
}

impl PausedCheck {
    /// `PAUSE` in `code` marks the statement that waits.
    fn start_check(
        code: &str,
        configure: impl FnOnce(&mut Command) -> &mut Command,
    ) -> PausedCheck {
        let [directory, temporary_directory] = [(); 2].map(|()| TempDir::new().unwrap());
        let flag = directory.path().join("flag");
        let definition = format!(
            "import os, select\ndef pause():\n    while not os.path.exists({flag:?}):\n        \
             open('paused', 'w').close(); select.select([], [], [], 0.05)\n"
        );
        fs::write(directory.path().join("a.py"), definition + &code.replace("PAUSE", "pause()"))
            .unwrap();
        let mut command = build_check_command(directory.path(), &["a.py"]);
        command.env("TMPDIR", temporary_directory.path()).stdout(Stdio::piped());
        let child = configure(&mut command).spawn().unwrap();
        wait_until_equal(true, || {
            read_tree(&temporary_directory).iter().any(|(path, _)| path.ends_with("paused"))
        });
        PausedCheck { child, directory, temporary_directory }
    }

    fn resume_check(self) -> String {
        fs::write(self.directory.path().join("flag"), "").unwrap();
        String::from_utf8(self.child.wait_with_output().unwrap().stdout).unwrap()
    }
}

#[test]
fn grades_again_after_process_is_killed() {
    let code =
        CONSOLE_REFERENCE.replace("    board[position] = M", "    PAUSE\n    board[position] = M");
    let check = PausedCheck::start_check(&code, |command| command.arg("--console"));
    let mut solution_ids = list_processes_using(check.temporary_directory.path());
    solution_ids.retain(|id| *id != check.child.id().to_string());
    assert!(!solution_ids.is_empty());
    processes::send_signal("STOP", &check.child.id().to_string());
    solution_ids.iter().for_each(|id| processes::send_signal("KILL", id));
    processes::send_signal("CONT", &check.child.id().to_string());
    let report = check.resume_check();
    assert_eq!(parse_verdicts(&report), "ppppppp", "{report}");
}

#[test]
fn gives_unsure_and_grades_again_later_if_every_process_is_killed() {
    let kill = "    import os; os.kill(os.getpid(), 9)\n    board[position] = M";
    let code = CONSOLE_REFERENCE.replace("    board[position] = M", kill);
    let directory = create_directory(&[("a.py", code)]);
    let arguments = ["--console", "a.py", "--report", "out"];
    let report = run_check(&directory, &arguments).stdout;
    assert!(report.contains("on two attempts its process ended with signal: 9"), "{report}");
    let grades = fs::read_to_string(directory.path().join("out/grades.csv")).unwrap();
    assert_eq!(grades.matches("unsure").count(), 7, "{grades}");
    let report = run_check(&directory, &arguments).stdout;
    assert!(report.contains("1 regraded"), "{report}");
}

#[test]
fn gives_unsure_if_x_server_exits() {
    let desktop = Desktop::start_default();
    let code =
        load_plain_solution().replace("def announce(name):", "def announce(name):\n    PAUSE");
    let check = PausedCheck::start_check(&code, |command| command.env("DISPLAY", &desktop.display));
    drop(desktop);
    let report = check.resume_check();
    assert!(report.contains("on two attempts Tk cannot open a window"), "{report}");
}

#[test]
fn gives_unsure_if_disk_is_full() {
    // Every write to this device fails as on a full disk.
    let write = "def announce(name):\n    open('/dev/full', 'wb', buffering=0).write(b'1')";
    let code = load_plain_solution().replace("def announce(name):", write);
    let report = run_check(create_directory(&[("a.py", code)]), &["a.py"]).stdout;
    assert!(report.contains("on two attempts the temporary directory is full"), "{report}");
}

#[test]
fn stops_before_grading_without_display() {
    let directory = create_directory(&[("a.py", "raise ValueError"), ("b.py", "import turtle")]);
    let run = run_to_end(build_check_command(directory.path(), &["."]).env("DISPLAY", ":987"), "");
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.lines().count()), (Some(2), "", 1));
    assert!(run.stderr.contains("couldn't connect to display"), "{run:?}");
}

#[test]
fn stops_before_grading_without_tk() {
    // A copy of the system's Python, with the standard library but not its extension modules.
    let python = fs::canonicalize("/usr/bin/python3").unwrap();
    let name = python.file_name().unwrap();
    let prefix = create_directory(&[("bin/a.py", "import turtle")]);
    let library = prefix.path().join("lib").join(name);
    fs::create_dir_all(library.join("lib-dynload")).unwrap();
    fs::copy(&python, prefix.path().join("bin/python")).unwrap();
    for entry in fs::read_dir(Path::new("/usr/lib").join(name)).unwrap().flatten() {
        symlink(entry.path(), library.join(entry.file_name())).ok();
    }
    let mut command = crate::build_command(&["check", "bin/a.py", "--python", "bin/python"]);
    let run = run_to_end(command.current_dir(&prefix), "");
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.lines().count()), (Some(2), "", 1));
    assert!(run.stderr.contains("has no turtle module, or no Tk"), "{run:?}");
}
