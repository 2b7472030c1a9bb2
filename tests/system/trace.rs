//! The traced copy of a Rust file: that it compiles, and the steps that it records.

include!(concat!(env!("OUT_DIR"), "/starter.rs"));
include!(concat!(env!("OUT_DIR"), "/syntax.rs"));
#[path = "../../src/solution.rs"]
mod solution;
#[path = "../fixtures/syntax.rs"]
mod untraced_syntax;

use std::sync::mpsc;

use engine::game::grid::Click;
use engine::game::names::Names;
use engine::game::state::Game;
use engine::trace::execution::{ExecutionTrace, StepState};
use engine::trace::recorder::{MAX_LINE_COUNT, record_events};
use engine::{draw, game};
use instrument::instrument_module;

const STARTER: &str = include_str!("../../src/starter.rs");

fn record_trace(run: impl FnOnce()) -> ExecutionTrace {
    let (sender, receiver) = mpsc::channel();
    record_events(true, move |event| sender.send(event).unwrap(), run);
    ExecutionTrace { events: receiver.into_iter().collect() }
}

/// Returns the steps of the first click of a game.
fn record_steps(click: Click) -> Vec<StepState> {
    let mut game = Game::new(solution::WINDOW_SOLUTION, &Names::default());
    let initial_state = StepState { drawing: game.t.drawing.clone(), ..StepState::default() };
    let mut steps = Vec::new();
    record_trace(|| game.handle_click(click))
        .visit_steps(initial_state, |state| steps.push(state.clone()));
    assert_eq!(steps.last().unwrap().drawing, game.t.drawing);
    steps
}

fn get_source_line(step: &StepState) -> &'static str {
    STARTER.lines().nth(step.line as usize - 1).unwrap().trim()
}

#[test]
fn computes_the_same_results_when_traced() {
    let trace =
        record_trace(|| assert_eq!(syntax::list_results(), untraced_syntax::list_results()));
    let mut locals = Vec::new();
    trace.visit_steps(StepState::default(), |state| {
        locals.extend(state.frames.last().unwrap().locals.clone())
    });
    for (name, value) in [("deferred", "3"), ("moved", "\"a\""), ("*first", "6"), ("top", "7")] {
        assert!(locals.contains(&(name.into(), value.into())), "{name}");
    }
    assert!(locals.iter().all(|(name, _)| name != "queue"));
}

#[test]
fn stops_at_return_for_click_outside() {
    let steps = record_steps(Click::Left(200.0, 0.0));
    assert_eq!(get_source_line(steps.last().unwrap()), "return; // g");
    let step = steps.iter().find(|step| get_source_line(step) == "return None;").unwrap();
    assert_eq!(step.frames[1].function, "snap_to_index");
    assert_eq!(step.frames[1].locals, [("coordinate".into(), "200.0".into())]);
}

#[test]
fn steps_over_helpers_and_draws_line_by_line() {
    let steps = record_steps(Click::on_square(1));
    let divider_line = STARTER.lines().position(|line| line.starts_with("// ---")).unwrap();
    assert!(steps.iter().all(|step| (step.line as usize) < divider_line));

    let step =
        steps.iter().find(|step| get_source_line(step).starts_with("assign_variables")).unwrap();
    assert_eq!(step.calls.last().unwrap().to_string(), "assign_variables(0, 2, Some(X))");
    assert_eq!(step.shared_variables, [("x02".into(), "Some(X)".into())]);
    assert_eq!(step.changed_names, ["x02"]);

    let has_drawn = |[before, after]: &&[StepState; 2]| before.drawing != after.drawing;
    let drawing_lines: Vec<_> =
        steps.array_windows().filter(has_drawn).map(|[_, step]| get_source_line(step)).collect();
    assert_eq!(drawing_lines, ["t.go_to(x2, y2);"; 2]);
}

#[test]
fn truncates_long_loop() {
    let trace =
        record_trace(|| assert_eq!(syntax::count_to(100_000), untraced_syntax::count_to(100_000)));
    assert!(trace.is_truncated());
    assert_eq!(trace.count_lines(), MAX_LINE_COUNT);
    assert!(!record_trace(|| assert_eq!(syntax::count_to(9), 9)).is_truncated());
}

#[test]
fn preserves_line_numbers() {
    let source = format!("\u{feff}{}", STARTER.replace('\n', "\r\n"));
    let module = instrument_module("starter", &source).unwrap();
    let find_line =
        |text: &str| text.lines().position(|line| line.contains("pub fn on_screen_click"));
    assert_eq!(find_line(&module), find_line(STARTER));
}

#[test]
fn lists_coverage_targets() {
    let source = "const EDGE: f64 = 140.0;\nfn mark(x: f64) {\n    if x > 10.5 {\n        draw(30.0);\n    }\n}\n\
                  fn draw(x: f64) { (-20.0..x).is_empty(); }";
    let module = instrument_module("starter", source).unwrap();
    assert!(module.contains("= (&[3, 4], &[140.0, 10.5, 20.0]);"), "{module}");
}

#[test]
fn declines_file_that_depends_on_its_location() {
    for source in [
        "mod shapes;",
        "use crate::console::flip_coin;",
        "use super::{draw, console};",
        "fn get_help() { println!(\"{}\", include_str!(\"help.txt\")); }",
        "fn mark( {",
    ] {
        assert_eq!(instrument_module("starter", source), None, "{source}");
    }
    assert!(
        instrument_module("starter", "use crate::{draw::t, game}; mod tests { use super::*; }")
            .is_some()
    );
}
