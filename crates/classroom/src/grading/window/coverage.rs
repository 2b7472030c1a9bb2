//! Scenarios for one solution's own code: clicks beside its constants, and random games while some
//! line of `mark` has not run.

use engine::draw::geometry::Point;
use engine::game::grid::{Click, find_square, get_square_center};
use engine::game::rng::create_rng;
use engine::game::rules::{Board, Rule, get_next_player, is_over};
use rand::RngExt;

use crate::grading::games::build_random_game;
use crate::grading::window::scenarios::{CORNER_OFFSET, Scenario};

/// Smaller constants are columns and rows, and larger ones are outside the window.
const COORDINATE_RANGE: std::ops::RangeInclusive<f64> = 3.0..=300.0;
const MAX_COORDINATE_COUNT: usize = 48;
const RANDOM_GAME_COUNT: usize = 8;

/// Returns clicks one pixel to each side of each number, in every row and column.
pub fn build_boundary_scenarios(compared_numbers: &[f64]) -> Vec<Scenario> {
    // A solution may ignore the pixels next to a grid line.
    let is_near_line = |value: f64| [50.0, 150.0].iter().any(|line| (value - line).abs() < 3.0);
    let mut coordinates: Vec<f64> = compared_numbers
        .iter()
        .filter(|number| COORDINATE_RANGE.contains(number))
        .flat_map(|number| [number.round() - 1.0, number.round() + 1.0])
        .filter(|&value| !is_near_line(value))
        .flat_map(|value| [value, -value])
        .collect();
    coordinates.sort_by(f64::total_cmp);
    coordinates.dedup();
    let mut points: Vec<Point> = Vec::new();
    for &value in coordinates.iter().take(MAX_COORDINATE_COUNT) {
        points.extend([-100.0, 0.0, 100.0].into_iter().flat_map(|it| [(value, it), (it, value)]));
    }
    // Each game takes as many of the points as it can.
    let mut scenarios = Vec::new();
    while !points.is_empty() {
        let mut board: Board = [None; 9];
        let is_playable = |point: &mut Point| match find_square(*point) {
            _ if is_over(&board) => false,
            Some(square) if board[square - 1].is_some() => false,
            square => {
                square.inspect(|square| board[square - 1] = get_next_player(&board));
                true
            }
        };
        let clicks = points.extract_if(.., is_playable).map(|(x, y)| Click::Left(x, y));
        scenarios.push((Rule::A, clicks.collect()));
    }
    scenarios
}

/// Each move is at a random point of its square, and some are repeated.
pub fn build_random_scenarios() -> Vec<Scenario> {
    let mut rng = create_rng(Some(0));
    let build_scenario = |_| {
        let mut clicks = Vec::new();
        for (x, y) in build_random_game(&[], &mut rng).into_iter().map(get_square_center) {
            let [dx, dy] =
                [(); 2].map(|()| rng.random_range(-CORNER_OFFSET..CORNER_OFFSET).round());
            let repeat_count = if rng.random_ratio(1, 5) { 2 } else { 1 };
            clicks.extend([Click::Left(x + dx, y + dy)].repeat(repeat_count));
        }
        (Rule::A, clicks)
    };
    (0..RANDOM_GAME_COUNT).map(build_scenario).collect()
}

pub fn describe_unreached_lines(lines: &[u32]) -> Option<String> {
    let numbers: Vec<String> = lines.iter().take(20).map(ToString::to_string).collect();
    let noun = if lines.len() == 1 { "line" } else { "lines" };
    let suffix = if lines.len() > numbers.len() { " and more" } else { "" };
    (!lines.is_empty())
        .then(|| format!("No game reached {noun} {}{suffix} of mark.", numbers.join(", ")))
}
