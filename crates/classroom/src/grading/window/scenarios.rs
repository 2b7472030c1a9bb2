//! The scenarios that the window grader plays.

use engine::game::grid::{Click, get_square_center};
use engine::game::rules::Rule;

use crate::grading::games::{LATE_WINS, NEAR_MISSES, TIES, build_winning_games};

/// The offset from a square's center to a point near its corner.
pub const CORNER_OFFSET: f64 = 47.0;
const JUST_OUTSIDE: f64 = 153.0;

const X_WINS: [usize; 5] = [1, 4, 2, 5, 3];
const O_WINS: [usize; 6] = [1, 4, 2, 5, 9, 6];

/// The rule that a scenario mainly tests, and its clicks.
pub type Scenario = (Rule, Vec<Click>);

/// The first clicks, which also test whether the program can be played.
pub fn build_opening() -> Vec<Click> {
    click_squares(&[5, 1, 9])
}

/// Returns three groups of similar length. Each has its own seed.
pub fn build_scenario_groups() -> [Vec<Scenario>; 3] {
    [build_move_scenarios(), build_ending_scenarios(), build_rejection_scenarios()]
}

fn click_squares(squares: &[usize]) -> Vec<Click> {
    squares.iter().map(|&square| Click::on_square(square)).collect()
}

fn build_move_scenarios() -> Vec<Scenario> {
    let mut scenarios = Vec::new();
    for (index, (dx, dy)) in [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].iter().enumerate()
    {
        let near_corner = |(x, y)| Click::Left(x + dx * CORNER_OFFSET, y + dy * CORNER_OFFSET);
        scenarios.push((Rule::A, TIES[index % 3].map(get_square_center).map(near_corner).to_vec()));
    }
    // A game after a reset must behave as it does in a fresh process.
    let (x_wins, o_wins, tie) =
        (click_squares(&X_WINS), click_squares(&O_WINS), click_squares(&TIES[0]));
    for (first, second) in [
        (&x_wins[..1], &tie),
        (&x_wins[..2], &click_squares(&LATE_WINS[0])),
        (&x_wins, &o_wins),
        (&x_wins, &tie),
        (&o_wins, &tie),
        (&tie, &x_wins),
    ] {
        scenarios.push((Rule::A, [first, &[Click::Right], second].concat()));
    }
    // On each line. The second click shows whose turn it then is.
    for line in [150.0, -150.0, 50.0, -50.0] {
        for click in [Click::Left(line, 0.0), Click::Left(0.0, line)] {
            scenarios.push((Rule::G, vec![click, Click::on_square(1)]));
        }
    }
    scenarios
}

fn build_ending_scenarios() -> Vec<Scenario> {
    let mut scenarios = Vec::new();
    for mut squares in build_winning_games() {
        let free: Vec<usize> = (1..=9).filter(|square| !squares.contains(square)).collect();
        squares.extend(free);
        scenarios.push((Rule::F, click_squares(&squares)));
    }
    scenarios.extend(LATE_WINS.map(|squares| (Rule::F, click_squares(&squares))));
    scenarios.extend(NEAR_MISSES.map(|squares| (Rule::F, click_squares(&squares))));
    scenarios
}

fn build_rejection_scenarios() -> Vec<Scenario> {
    let mut scenarios = vec![(Rule::D, click_squares(&[5, 5, 1, 1, 9]))];
    // The board is empty, so rule d cannot reject a click that the solution clamped into the grid.
    let outside = build_outside_clicks();
    scenarios.push((Rule::G, [&outside[..], &click_squares(&[5])].concat()));
    for tie in TIES {
        scenarios.push((Rule::E, click_squares(&[&tie[..], &[tie[8], tie[7]]].concat())));
        scenarios
            .push((Rule::D, click_squares(&tie.map(|square| [square; 2]).as_flattened()[..17])));
    }
    // A rejected click must have no later effect, so these games are played to the end.
    scenarios.push((Rule::D, click_squares(&[1, 1, 4, 1, 4, 2, 2, 5, 5, 3])));
    // One rejected click shifts a count of clicks by an odd number.
    let late_win = click_squares(&LATE_WINS[0]);
    scenarios.push((Rule::G, [&outside[..1], &late_win].concat()));
    scenarios.push((Rule::D, [&late_win[..1], &late_win].concat()));
    scenarios.push((Rule::D, click_squares(&[4, 1, 5, 2, 9, 9, 2, 3])));
    for (squares, points) in [&X_WINS[..], &O_WINS, &TIES[0]].into_iter().zip(outside.chunks(9)) {
        let pairs = points.iter().cycle().zip(click_squares(squares));
        scenarios.push((Rule::G, pairs.flat_map(|(&outside, inside)| [outside, inside]).collect()));
    }
    scenarios
}

/// Returns clicks just outside and far outside each edge, and beyond each corner.
fn build_outside_clicks() -> Vec<Click> {
    let near = [-100.0, 0.0, 100.0].map(|along| (JUST_OUTSIDE, along));
    let mut points = Vec::new();
    for (mut x, mut y) in
        [(200.0, 0.0), (320.0, 100.0), (JUST_OUTSIDE, JUST_OUTSIDE)].into_iter().chain(near)
    {
        for _edge in 0..4 {
            points.push(Click::Left(x + 0.0, y + 0.0)); // Adding 0 converts -0 to 0.
            (x, y) = (-y, x);
        }
    }
    points
}
