//! Builds the counterexample for a confirmed violation.

use engine::draw::color::WHITE;
use engine::draw::geometry::Point;
use engine::game::grid::{Click, find_square, get_square_center};

use crate::grading::result::{Failure, Snapshot};
use crate::grading::window::hints;
use crate::grading::window::session::Step;
use crate::grading::window::violation::{Violation, ViolationKind, format_point};
use crate::runner::source::SolutionSource;

const SQUARE_NAMES: [&str; 9] = [
    "top left",
    "top middle",
    "top right",
    "middle left",
    "center",
    "middle right",
    "bottom left",
    "bottom middle",
    "bottom right",
];

/// `steps` has one element for each of `violation.clicks`.
pub fn build_failure(violation: &Violation, steps: &[Step], source: &SolutionSource) -> Failure {
    let last_step = &steps[steps.len() - 1];
    let response = &last_step.response;
    let background = response.state.background.unwrap_or(WHITE);
    let snapshot = match &last_step.findings.game_over {
        Some(game_over) => game_over.snapshot.clone(),
        None => Snapshot { drawing: response.drawing.clone(), background },
    };
    let earlier_steps = &steps[..steps.len() - 1];
    let mut actual = violation.describe_actual();
    if let Some(result) = earlier_steps
        .iter()
        .rev()
        .take_while(|step| step.click != Click::Right)
        .find_map(describe_early_result)
        && violation.kind == ViolationKind::PlayedNothing
    {
        actual += &format!("; it had {result}");
    }
    Failure {
        input: violation.format_moves(),
        input_description: Some(describe_clicks(&violation.clicks)),
        expected: violation.describe_expected(),
        actual,
        boards: Some((violation.expected, violation.actual))
            .filter(|(expected, actual)| expected != actual),
        transcript: Vec::new(),
        earlier_events: list_earlier_events(earlier_steps),
        calls: response.calls.clone(),
        return_line: response.return_line,
        exception: response.get_exception().cloned(),
        marked_points: list_marked_points(&violation.clicks),
        hint: hints::find_hint(violation, steps, source),
        snapshot: Some(snapshot),
        seed: violation.seed,
    }
}

fn list_earlier_events(steps: &[Step]) -> Vec<String> {
    let mut events = Vec::new();
    for (step, click_number) in steps.iter().zip(1..) {
        // A reset can store all nine cells.
        let calls = step.response.calls.iter().filter(|_| step.click != Click::Right);
        for call in calls.filter(|call| call.name.starts_with("assign")).take(2) {
            events.push(format!("click {click_number}, line {}: {call}", call.line));
        }
        let result = describe_early_result(step);
        events.extend(result.map(|result| format!("click {click_number}: {result}")));
    }
    events
}

/// Returns text such as `written "Tie", after 4 marks`.
fn describe_early_result(step: &Step) -> Option<String> {
    let (message, mark_count) = step.findings.early_tie.as_ref()?;
    Some(format!("written \"{message}\", after {mark_count} marks"))
}

fn list_marked_points(clicks: &[Click]) -> Vec<Point> {
    let to_point = |(index, click): (usize, &Click)| match *click {
        Click::Left(x, y) if index + 1 == clicks.len() || find_square((x, y)).is_none() => {
            Some((x, y))
        }
        _ => None,
    };
    clicks.iter().enumerate().filter_map(to_point).collect()
}

/// Returns text such as "the center square, then the center square again".
fn describe_clicks(clicks: &[Click]) -> String {
    let mut parts = Vec::new();
    for (index, &click) in clicks.iter().enumerate() {
        let is_new = !clicks[..index].contains(&click);
        parts.push(match click {
            Click::Right => "a right click".to_string(),
            Click::Left(x, y) => match find_square((x, y)) {
                Some(square) if get_square_center(square) != (x, y) => {
                    format!("the point {}", format_point((x, y)))
                }
                Some(square) if is_new => format!("the {} square", SQUARE_NAMES[square - 1]),
                Some(square) => format!("the {} square again", SQUARE_NAMES[square - 1]),
                None => format!("the point {}, outside the grid", format_point((x, y))),
            },
        });
    }
    // A long sequence is easier to read as numbers.
    if parts.len() > 3 {
        let restart = if clicks.contains(&Click::Right) { "; r is a right click" } else { "" };
        let has_points = clicks.iter().any(|click| click.to_string().contains(':'));
        let points = if has_points { "; X:Y is a point" } else { "" };
        return format!("squares, numbered 1 to 9 from the top left{restart}{points}");
    }
    parts.join(", then ")
}
