//! Checks that the Rust games and their Python versions behave the same.

#![cfg(target_os = "linux")]

// The traced copy of starter.rs records the helper calls.
include!(concat!(env!("OUT_DIR"), "/starter.rs"));
#[path = "../../src/solution.rs"]
mod solution;

use std::collections::HashSet;
use std::process::Command;

use classroom::analysis::prompt::PromptResponder;
use classroom::grading::window::rule_checker::RuleChecker;
use classroom::runner::python::{Interpreter, PythonProgram};
use classroom::runner::response::Response;
use classroom::runner::settings::RunSettings;
use classroom::runner::solution::SolutionProcess;
use classroom::runner::source::{Program, SolutionSource};
use classroom::runner::temporary_directory::TemporaryDirectory;
use driver::process::{ProcessOutput, run_to_end};
use driver::{PROJECT_ROOT, build_command, samples};
use engine::draw::drawing::Primitive;
use engine::game::grid::Click;
use engine::game::names::Names;
use engine::game::rng;
use engine::game::rules::{is_over, list_free_squares};
use engine::game::state::Game;
use engine::game::window::SCENE_SIZE;
use engine::trace::call::Call;
use engine::trace::recorder::collect_calls;
use rand::seq::IndexedRandom;
use tic_tac_toe::{console, draw, game};

use crate::solution::WINDOW_SOLUTION;

/// Describes the long lines and the texts. The two turtles approximate circles differently.
fn describe_drawing(drawing: &[Primitive]) -> Vec<String> {
    let describe = |primitive: &Primitive| match primitive {
        Primitive::Line(line) if line.measure_length() > 20.0 => {
            Some(format!("{line:.0?}").replace("-0,", "0,").replace("-0)", "0)"))
        }
        Primitive::Text(text) => Some(format!("{} {} {}", text.content, text.size, text.color)),
        _ => None,
    };
    drawing.iter().filter_map(describe).collect()
}

#[test]
fn draws_the_correct_mark_in_every_position() {
    let to_response = |drawing: &[Primitive]| {
        let mut response = Response { drawing: drawing.to_vec(), ..Response::default() };
        response.state.size = Some(SCENE_SIZE);
        response
    };
    let game = Game::new(WINDOW_SOLUTION, &Names::default());
    let (checker, _) = RuleChecker::new(&to_response(&game.t.drawing), 0);
    let (mut visited, mut stack) = (HashSet::new(), vec![(game, checker)]);
    while let Some((game, checker)) = stack.pop() {
        let board = checker.get_board();
        if !visited.insert(board) || is_over(&board) {
            continue;
        }
        for click in list_free_squares(board).map(Click::on_square) {
            let (mut game, mut checker) = (game.clone(), checker.clone());
            game.handle_click(click);
            let response = to_response(&game.t.drawing);
            let findings = checker.check_click(click, &response, &PromptResponder::default());
            assert!(findings.has_played && findings.violations.is_empty(), "{click} on {board:?}");
            stack.push((game, checker));
        }
    }
    assert_eq!(visited.len(), 5_478);
}

fn assert_window_versions_agree(games: &[Vec<Click>]) {
    let python = Interpreter::new(None, &TemporaryDirectory::new()).unwrap();
    python.prepare_display().unwrap();
    let source =
        SolutionSource::new(Program::Python(PythonProgram::create_reference(&python).unwrap()));
    let (mut reference, _) = SolutionProcess::start_solution(
        &source,
        RunSettings { records_calls: true, ..RunSettings::default() },
    );
    let texts = |calls: &[Call]| calls.iter().map(ToString::to_string).collect::<Vec<_>>();
    let as_python = |rust: String| {
        let rust = rust.replace("Some(X)", "0").replace("Some(O)", "1").replace("_var", "_avar");
        rust.replace("true", "True").replace("false", "False")
    };
    for clicks in games {
        let mut game = Game::new(WINDOW_SOLUTION, &Names::default());
        for &click in [Click::Right].iter().chain(clicks) {
            let calls = collect_calls(|| game.handle_click(click));
            let response = match click {
                Click::Left(x, y) => reference.send_line(&format!("left {x} {y}")),
                Click::Right => reference.send_line("right"),
            };
            let rust = format!("{:?}", (texts(&calls), game.read_variables().format_values()));
            let python = format!("{:?}", (texts(&response.calls), &response.state.variables));
            assert_eq!(as_python(rust), python, "{clicks:?}");
            assert_eq!(
                describe_drawing(&game.t.drawing),
                describe_drawing(&response.drawing),
                "{clicks:?}"
            );
        }
    }
}

#[test]
fn window_versions_agree_in_every_position() {
    let (mut seen, mut games) = (HashSet::new(), Vec::new());
    let mut to_visit = vec![(Game::new(WINDOW_SOLUTION, &Names::default()), Vec::new())];
    while let Some((game, clicks)) = to_visit.pop() {
        if seen.insert(game.get_board()) {
            // Each position gets one more click, on a square that cycles from 1 to 9.
            games.push([&clicks[..], &[Click::on_square(seen.len() % 9 + 1)]].concat());
            for click in (1..=9).map(Click::on_square) {
                let mut next = game.clone();
                next.handle_click(click);
                to_visit.push((next, [&clicks[..], &[click]].concat()));
            }
        }
    }
    assert_eq!(seen.len(), 5_478);
    assert_window_versions_agree(&games);
}

#[test]
fn window_versions_agree_near_every_edge() {
    let mut coordinates = vec![0.0, -200.0, 250.0];
    for edge in [-150.0, -50.0, 50.0, 150.0] {
        coordinates.extend([-1.0, 0.0, 1.0].map(|offset| edge + offset));
    }
    let games =
        coordinates.iter().flat_map(|&x| coordinates.iter().map(move |&y| vec![Click::Left(x, y)]));
    assert_window_versions_agree(&games.collect::<Vec<_>>());
}

/// Runs the Python console game with the coin result that `seed` gives in Rust.
fn run_python_console(seed: u64, input: &str) -> ProcessOutput {
    let coin = console::flip_coin(&mut rng::create_rng(Some(seed)));
    let script = format!(
        "import random, runpy; random.randint = lambda low, high: {coin}; \
         runpy.run_path('python/console_game.py', run_name='__main__')"
    );
    run_to_end(
        Command::new("python3").args(["-X", "utf8", "-c", &script]).current_dir(PROJECT_ROOT),
        input,
    )
}

#[test]
fn python_console_reproduces_sample_runs() {
    for sample in [samples::WIN, samples::TIE] {
        assert_eq!(
            run_python_console(sample.seed, &sample.extract_input()).stdout,
            sample.extract_output()
        );
    }
}

#[test]
fn console_versions_agree_on_invalid_moves() {
    let words =
        "1|2|3|4|5|6|7|8|9| 5 |+3|07|0|10|-1|257|five|é|1.5|1 2|Heads|t|99999999999999999999";
    let words: Vec<&str> = words.split('|').collect();
    let mut endings = HashSet::new();
    for seed in 0..150 {
        let mut rng = rng::create_rng(Some(seed));
        let input: String =
            (0..80).map(|_| format!("{}\n", words.choose(&mut rng).unwrap())).collect();
        let input = format!("Zoë\n{}\n{input}", if seed == 7 { "Zoë" } else { "" });
        let rust = run_to_end(
            &mut build_command(&["console", "--seed", &seed.to_string()]),
            input.clone(),
        );
        assert_eq!(rust, run_python_console(seed, &input), "seed {seed}");
        endings.extend(
            rust.stdout
                .strip_suffix("\nGame over!\n")
                .and_then(|formatter| formatter.lines().last())
                .map(String::from),
        );
    }
    assert!(endings.is_superset(&["Zoë wins!", "Player2 wins!", "Tie"].map(String::from).into()));
}

#[test]
fn color_table_matches_tk() {
    use engine::draw::color::{COLOR_TABLE, Color};

    // Our shades 50 and 90 are 1/255 lighter than Tk's.
    let grays = (0..=100).filter(|n| ![50, 90].contains(n));
    let mut names: Vec<String> = grays.map(|n| format!("gray{n}")).collect();
    for line in COLOR_TABLE.lines().skip(1) {
        let (name, values) = line.split_once(' ').unwrap();
        names.extend((1..values.split(' ').count()).map(|n| format!("{name}{n}")));
        names.push(name.to_string());
    }
    let actual: String =
        names.iter().map(|name| format!("{}\n", Color::parse_name(name).unwrap())).collect();
    let script = "import sys, tkinter\nroot = tkinter.Tk()\nfor name in sys.stdin.read().split():\n    \
                  print('#' + bytes(part >> 8 for part in root.winfo_rgb(name)).hex())";
    let desktop = driver::Desktop::start_default();
    let mut python = Command::new("python3");
    assert_eq!(
        run_to_end(python.args(["-c", script]).env("DISPLAY", &desktop.display), names.join(" "))
            .stdout,
        actual
    );
}
