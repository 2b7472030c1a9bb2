//! Measures `check` and the console game, from launch to exit.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use classroom::grading::console::scenarios::{self, Scenario};

use crate::table::{ALL, Column, RUST, Table, get_elapsed_ms};
use driver::Desktop;

const WINDOW_REFERENCE: &str = include_str!("../../../python/window_game.py");
const CONSOLE_REFERENCE: &str = "python/console_game.py";

pub fn measure_tools(table: &mut Table) {
    // Animated, as the starter is.
    let correct = WINDOW_REFERENCE.replace("t.tracer(0)", "");
    let faulty = correct.replace("not shared.flag_status or ", "");
    let in_steps = "for _ in range(360):\n        t.forward(0.61)\n        t.left(1)";
    let slow = correct.replace("t.circle(35)", in_steps);
    let closing = correct.replace("  # f\n", "\n        return t.bye()\n");
    let own_flag = correct.replace("shared.flag_status", "mark.is_on");
    let broken_restart = own_flag.replace("reset(0, 0)", "mark.is_on = True\nreset(0, 0)");

    // check runs Tk on this display, as it would on a desktop, and so does the bare launch.
    let desktop = Desktop::start_default();
    let check = |column: Column, arguments: &[&str]| {
        let mut command = column.build_command(&[&["check"], arguments].concat());
        measure_process(command.env("DISPLAY", &desktop.display))
    };
    let time_python = |code: &str| {
        measure_process(Command::new("python3").args(["-c", code]).env("DISPLAY", &desktop.display))
            .0
    };
    let row = format!("`check --console` beside check50: {} games, s", list_console_games().len());
    table.add_sample(&row, Column::Python, time_check50());
    for column in RUST.repeat(9) {
        table.add_sample(&row, column, check(column, &["--console", CONSOLE_REFERENCE]).0);
        table.add_sample(
            "a bare start of Python, ms",
            Column::Python,
            1000.0 * time_python("pass"),
        );
    }
    for column in RUST.repeat(5) {
        table.add_sample("`check`: the Rust `mark`, s", column, check(column, &[]).0);
    }
    for (row, codes, files, rounds) in [
        ("one right file", vec![&correct], 1, 5),
        ("one faulty file", vec![&faulty], 1, 5),
        ("an O in 360 steps", vec![&slow], 1, 3),
        ("a window that closes at a win", vec![&closing], 1, 3),
        ("a broken restart", vec![&broken_restart], 1, 3),
        ("30 files", vec![&correct, &faulty, &faulty], 30, 1),
        ("300 files", vec![&correct, &faulty, &faulty], 300, 1),
    ] {
        let directory = tempfile::tempdir().unwrap();
        for (number, code) in codes.iter().cycle().take(files).enumerate() {
            fs::write(directory.path().join(format!("{number}.py")), code).unwrap();
        }
        let class = directory.path().to_str().unwrap();
        let columns = if files == 300 { &RUST[..1] } else { &RUST[..] };
        for column in columns.repeat(rounds) {
            let (seconds, mib) = check(column, &[class]);
            table.add_sample(&format!("`check`: {row}, s"), column, seconds);
            if files == 1 {
                let seconds = time_python("import turtle; turtle.Screen()");
                table.add_sample("a bare turtle launch, s", Column::Python, seconds);
            } else {
                table.add_sample(&format!("`check`: {row}, most memory, MiB"), column, mib);
            }
        }
    }
    for column in ALL.repeat(9) {
        table.add_sample("console: a whole game, ms", column, time_console_game(column));
    }
}

fn list_console_games() -> Vec<Scenario> {
    let initial = scenarios::build_initial_scenarios();
    [scenarios::build_main_scenarios(initial[0].opening), initial].concat()
}

/// Returns the seconds that check50 takes to play the same games against the Python version.
fn time_check50() -> f64 {
    let [checks, solution] = [(); 2].map(|_| tempfile::tempdir().unwrap());
    let mut code = "import check50\n".to_string();
    for (number, game) in list_console_games().iter().enumerate() {
        let lines =
            [&["Ann".into(), "Bo".into(), game.opening.called_face.to_string()], &game.entries[..]]
                .concat();
        let typing: String =
            lines.iter().map(|line| format!(".stdin({line:?}, prompt=False)")).collect();
        code += &format!(
            "@check50.check()\ndef game_{number}():\n    'game {number}'\n    \
             check50.run('python3 game.py'){typing}.stdout('Game over!|not a number|is taken|not from 1').kill()\n"
        );
    }
    fs::write(checks.path().join("__init__.py"), code).unwrap();
    fs::write(checks.path().join(".cs50.yml"), "check50: true").unwrap();
    fs::copy(CONSOLE_REFERENCE, solution.path().join("game.py")).unwrap();
    let start_time = Instant::now();
    let mut command = Command::new("check50");
    command.arg(checks.path()).args(["--dev", "--output", "json"]).current_dir(&solution);
    let output = command.output().expect("check50 is needed: pip install check50");
    let seconds = start_time.elapsed().as_secs_f64();
    let results = String::from_utf8_lossy(&output.stdout);
    assert_eq!(
        results.matches(r#""passed": true"#).count(),
        list_console_games().len(),
        "{results}"
    );
    seconds
}

/// Returns the seconds, and the peak resident MiB of the process itself.
fn measure_process(command: &mut Command) -> (f64, f64) {
    let (start_time, mut peak_kib) = (Instant::now(), 0.0);
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status
            .split_once("VmHWM:")
            .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        peak_kib = peak.unwrap_or(peak_kib);
        sleep(Duration::from_millis(2));
    }
    assert!(matches!(child.wait().unwrap().code(), Some(0 | 1)));
    (start_time.elapsed().as_secs_f64(), peak_kib / 1024.0)
}

/// The input is piped.
fn time_console_game(column: Column) -> f64 {
    let mut command = Command::new(column.build_command(&[]).get_program());
    command.arg(if column == Column::Python { CONSOLE_REFERENCE } else { "console" });
    let start_time = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"Ann\nBo\n0\n7\n2\n5\n6\n3\n").unwrap();
    assert!(child.wait().unwrap().success());
    get_elapsed_ms(start_time)
}
