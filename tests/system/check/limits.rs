//! The effect of `check` on the machine, and of the machine on `check`.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask};

use crate::fixtures::{load_plain_solution, load_window_fixtures};
use crate::machine::list_processes_using;
use crate::{build_check_command, create_directory, parse_verdicts, read_tree, run_to_end};
use driver::{Desktop, processes, wait_until_equal};

#[test]
fn cleans_up_after_exit_interrupt_and_kill() {
    // The power is computed in C, where Python's threads cannot interrupt it.
    for (signal, infinite_loop) in [
        (None, "while True: pass"),
        (Some("INT"), "9 ** 9 ** 9"),
        (Some("KILL"), "while True: pass"),
    ] {
        let code = format!("import turtle\nopen('started', 'w')\n{infinite_loop}");
        let (directory, temporary_directory) =
            (create_directory(&[("a.py", code)]), TempDir::new().unwrap());
        let mut command = build_check_command(directory.path(), &["a.py"]);
        let mut child = command
            .env("TMPDIR", temporary_directory.path())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until_equal(true, || {
            read_tree(&temporary_directory).iter().any(|(path, _)| path.ends_with("started"))
        });
        if let Some(signal) = signal {
            processes::send_signal(signal, &child.id().to_string());
        }
        child.wait().unwrap();
        wait_until_equal((0, 1), || {
            (
                list_processes_using(temporary_directory.path()).len(),
                read_tree(&temporary_directory).len(),
            )
        });
    }
}

#[test]
fn times_out_deadlock_as_unsure() {
    let code = "import threading, turtle\nlock = threading.Lock()\nlock.acquire()\nlock.acquire()";
    let report = run_to_end(
        &mut build_check_command(create_directory(&[("a.py", code)]).path(), &["a.py"]),
        "",
    );
    assert!(report.stdout.contains("did not respond for 30s"), "{}", report.stdout);
    assert_eq!((parse_verdicts(&report.stdout).as_str(), report.status), ("", Some(1)));
}

#[test]
fn keeps_verdicts_across_suspend() {
    let (directory, temporary_directory) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    // The solution sends nothing until `flag` exists, so `check` is suspended inside its timeout.
    let flag = directory.path().join("flag");
    let code = format!(
        "import os, select\nwhile not os.path.exists({flag:?}): select.select([], [], [], 0.05)\n{}",
        load_plain_solution()
    );
    fs::write(directory.path().join("a.py"), code).unwrap();
    let mut command = build_check_command(directory.path(), &["a.py"]);
    command.env("TMPDIR", temporary_directory.path()).stdout(Stdio::piped()).process_group(0);
    let child = command.spawn().unwrap();
    let has_solution_copy =
        || read_tree(&temporary_directory).iter().any(|(path, _)| path.ends_with("a.py"));
    wait_until_equal(true, has_solution_copy);
    processes::send_signal("STOP", &format!("-{}", child.id()));
    // Longer than the timeout of 30 s.
    sleep(Duration::from_secs(31));
    processes::send_signal("CONT", &format!("-{}", child.id()));
    sleep(Duration::from_millis(500));
    fs::write(flag, "").unwrap();
    let report = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(parse_verdicts(&report), "ppppppp", "{report}");
}

#[test]
fn maps_no_window() {
    let desktop = Desktop::start_default();
    let attributes = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    desktop.x.change_window_attributes(desktop.root, &attributes).unwrap().check().unwrap();
    let dialog = load_window_fixtures()
        .into_iter()
        .find(|fixture| fixture.name == "a dialog of its own")
        .unwrap();
    let focus_code = "root = t.getcanvas().winfo_toplevel()\nroot.deiconify(); root.lift(); root.focus_force()\n\
                 root.attributes('-topmost', True); t.listen(); t.textinput('Hi', 'Name?')\nt.done()";
    let directory = create_directory(&[("a.py", dialog.code.replace("t.done()", focus_code))]);
    let report = run_to_end(
        build_check_command(directory.path(), &["a.py"]).env("DISPLAY", &desktop.display),
        "",
    )
    .stdout;
    assert_eq!(parse_verdicts(&report), "ppppppp", "{report}");
    let events: Vec<Event> = std::iter::from_fn(|| desktop.x.poll_for_event().unwrap()).collect();
    assert!(events.iter().any(|event| matches!(event, Event::CreateNotify(_))));
    assert!(!events.iter().any(|event| matches!(event, Event::MapNotify(_))));
}
