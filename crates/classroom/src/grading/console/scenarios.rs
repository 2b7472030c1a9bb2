//! The games that the console grader plays.

use engine::game::rng::{GameRng, create_rng};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::grading::games::{LATE_WINS, NEAR_MISSES, TIES, build_random_game, build_winning_games};

/// A fair coin gives one result for this many seeds once in eight million programs.
pub const SEED_COUNT: u64 = 24;

const INVALID_GAMES: [&str; 10] = [
    "5 0 1 9 3 2 8 6 4 7",
    "5 10 1 9 3 2 8 6 4 7",
    "5 -1 1 2 3 8",
    "5 5 1 2 3 8",
    "5 5 5 1",
    "5 0 0 1",
    "5 1 5 2 3 8",
    "5 1 0 10 -1 99 5 1 9 3 2 8 6 4 7",
    // Each square again, by the other player.
    "1 1 2 2 3 3 5 5 4 4 6 6 8 8 7 7 9",
    "9 9 1 -1 2 10 4 0 3 7",
];

/// It determines everything that a program does before the first move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    pub seed: u64,
    /// 0 to call heads, and 1 to call tails.
    pub called_face: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScenarioKind {
    /// One for each opening.
    Coin,
    /// One for each first move, from which the board's template is learned.
    FirstMove,
    Win,
    FullBoard,
    InvalidMove,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub kind: ScenarioKind,
    pub opening: Opening,
    /// The input for each move prompt.
    pub entries: Vec<String>,
    /// A random game, which a slow program does not get.
    pub is_optional: bool,
}

/// These test whether the program can be played. They include both results of the coin.
pub fn build_initial_scenarios() -> Vec<Scenario> {
    build_coin_scenarios(0..3)
}

/// `opening` is one with which the program reaches its first move.
pub fn build_main_scenarios(opening: Opening) -> Vec<Scenario> {
    let mut rng = create_rng(Some(0));
    let mut scenarios = build_coin_scenarios(3..SEED_COUNT);
    for square in 1..=9 {
        let squares = build_random_game(&[square], &mut rng);
        scenarios.push(create_scenario(ScenarioKind::FirstMove, opening, &squares));
    }
    // The two calls let each player start.
    for opening in list_openings(opening.seed..opening.seed + 1) {
        for squares in build_winning_games() {
            scenarios.push(create_scenario(ScenarioKind::Win, opening, &squares));
        }
        for squares in [&TIES[..], &LATE_WINS, &NEAR_MISSES].concat() {
            scenarios.push(create_scenario(ScenarioKind::FullBoard, opening, &squares));
        }
        for game in INVALID_GAMES {
            let entries: Vec<&str> = game.split(' ').collect();
            scenarios.push(create_scenario(ScenarioKind::InvalidMove, opening, &entries));
        }
    }
    scenarios.push(create_scenario(ScenarioKind::InvalidMove, opening, &["5", "a", "1"]));
    for opening in list_openings(0..17) {
        let squares = build_random_game(&[], &mut rng);
        let entries = insert_invalid_entry(&build_random_game(&[], &mut rng), &mut rng);
        let pair = [
            create_scenario(ScenarioKind::FullBoard, opening, &squares),
            create_scenario(ScenarioKind::InvalidMove, opening, &entries),
        ];
        scenarios.extend(pair.map(|scenario| Scenario { is_optional: true, ..scenario }));
    }
    scenarios
}

fn build_coin_scenarios(seeds: std::ops::Range<u64>) -> Vec<Scenario> {
    let games = build_winning_games();
    let create_game = |opening: Opening| {
        let squares = &games[(opening.seed as usize * 3 + opening.called_face) % games.len()];
        create_scenario(ScenarioKind::Coin, opening, squares)
    };
    list_openings(seeds).map(create_game).collect()
}

fn list_openings(seeds: std::ops::Range<u64>) -> impl Iterator<Item = Opening> {
    seeds.flat_map(|seed| [0, 1].map(|called_face| Opening { seed, called_face }))
}

fn create_scenario(kind: ScenarioKind, opening: Opening, entries: &[impl ToString]) -> Scenario {
    let entries = entries.iter().map(ToString::to_string).collect();
    Scenario { kind, opening, entries, is_optional: false }
}

/// The entry is a taken square, or a number that is out of range.
fn insert_invalid_entry(squares: &[usize], rng: &mut GameRng) -> Vec<i32> {
    let mut entries: Vec<i32> = squares.iter().map(|&square| square as i32).collect();
    let index = rng.random_range(0..entries.len());
    let invalid_entries = [&entries[..index], &[0, 10, 11, -5]].concat();
    entries.insert(index, *invalid_entries.choose(rng).expect("the list is not empty"));
    entries
}
