//! Measures the window. The programs alternate, so that both run under the same load.

use std::thread::sleep;
use std::time::{Duration, Instant};

use engine::draw::geometry::Point;
use engine::game::rng;
use engine::game::rules::{Player, is_over, list_free_squares};
use rand::RngExt;
use rand::seq::IteratorRandom;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{ConnectionExt, ReportLevel};

use crate::table::{ALL, Column, RUST, Table, get_elapsed_ms};
use driver::*;

const ROUNDS: usize = 15;
const DOWN_KEY: u32 = 0xff54;
const X_WINS: [usize; 5] = [7, 2, 5, 6, 3];

pub fn measure_window(table: &mut Table) {
    let desktop = Desktop::start_with_options(&["-screen", "0", "1920x1080x24"]);
    let start = |column: Column, arguments: &[&str]| {
        Game::start_game(&desktop, &mut column.build_command(arguments))
    };
    for column in ALL.repeat(ROUNDS) {
        let start_time = Instant::now();
        let game = start(column, &[]);
        table.add_sample("launch to grid, ms", column, get_elapsed_ms(start_time));
        measure_game(&game, column, table);
    }
    for column in ALL {
        let game = start(column, &[]);
        game.maximize_window();
        sleep(Duration::from_millis(300));
        table.add_sample("memory when maximized, MiB", column, game.measure_memory_mib());
        if column != Column::Python {
            table.add_sample(
                "slowest of 1,000 mixed inputs, maximized, ms",
                column,
                time_slowest_input(&game, 1000, |point| point),
            );
        }
    }
    for column in ALL {
        measure_idle(&start(column, &[]), column, table);
    }
    for column in RUST {
        measure_long_session(&start(column, &[]), column, table);
    }
    for column in RUST {
        let game = start(column, &["--speed", "1"]);
        game.type_keys("519328647");
        table.add_sample("`--speed 1`: CPU, % of a core", column, measure_cpu_percent(&game, 5));
        table.add_sample(
            "`--speed 1`: restart, ms",
            column,
            time_input(&game, (0.0, 0.0), 45.0, || game.type_keys("r")),
        );
    }
}

pub fn measure_lecture(table: &mut Table) {
    let desktop = Desktop::start_with_options(&["-screen", "0", "1366x768x24"]);
    let directory = tempfile::tempdir().unwrap();
    let long_file = directory.path().join("long.py");
    let assignments: String =
        (0..200).map(|index| format!("\tv{index} = {index}  # 注释 строка {index}\n")).collect();
    let long_mark =
        format!("def mark(x, y):\n{assignments}\tfor i in range(100_000):\n\t\tpass\n# -----");
    std::fs::write(
        &long_file,
        include_str!("../../../python/window_game.py").replacen("# -----", &long_mark, 1),
    )
    .unwrap();
    for column in RUST {
        for (row, file, step_count) in [
            ("`compare`: a step, ms", "python/window_game.py", 28),
            (
                "`compare`: a step in 200 lines and a loop of 100,000, ms",
                long_file.to_str().unwrap(),
                400,
            ),
        ] {
            let game = Game::launch_window(
                &desktop,
                &mut column.build_command(&["compare", file, "--at-end", "--moves", "5"]),
            );
            game.wait_for_focus();
            wait_until_equal(true, || game.get_title().starts_with("Python and Rust"));
            for _ in 0..step_count {
                sleep(Duration::from_millis(30));
                watch_damage(
                    &game,
                    || game.desktop.press_key(DOWN_KEY),
                    |now, is_painted| {
                        if is_painted {
                            table.add_sample(row, column, now);
                        }
                        is_painted
                    },
                );
            }
        }
        let game = Game::launch_window(&desktop, &mut column.build_command(&["compare"]));
        sleep(Duration::from_secs(1));
        let on_left_board = |(x, y): Point| (0.6 * x - 547.0, 0.6 * y + 150.0);
        table.add_sample(
            "`compare`: slowest of 200 clicks and restarts, ms",
            column,
            time_slowest_input(&game, 200, on_left_board),
        );
    }
}

/// Calls `act`, then polls `is_done` with the elapsed milliseconds and whether the window was
/// repainted.
fn watch_damage(game: &Game, act: impl FnOnce(), mut is_done: impl FnMut(f64, bool) -> bool) {
    let x = &game.desktop.x;
    let damage = x.generate_id().unwrap();
    x.damage_create(damage, game.window, ReportLevel::RAW_RECTANGLES).unwrap().check().unwrap();
    let is_painted = || {
        let events = std::iter::from_fn(|| x.poll_for_event().unwrap());
        events.filter(|event| matches!(event, Event::DamageNotify(_))).count() > 0
    };
    is_painted();
    let start_time = Instant::now();
    act();
    loop {
        let is_painted = is_painted();
        if is_done(get_elapsed_ms(start_time), is_painted) {
            break;
        }
        sleep(Duration::from_micros(30));
    }
    x.damage_destroy(damage).unwrap();
}

/// Returns the milliseconds from `act` to the last change of the pixels around `point`.
fn time_input(game: &Game, point: Point, radius: f64, act: impl FnOnce()) -> f64 {
    let (mut pixels, mut elapsed_ms) = (game.capture_region(point, radius), None);
    watch_damage(game, act, |now, is_painted| {
        if is_painted
            && let new_pixels = game.capture_region(point, radius)
            && new_pixels != pixels
        {
            (pixels, elapsed_ms) = (new_pixels, Some(now));
        }
        now > 250.0
    });
    elapsed_ms.expect("the input drew nothing")
}

fn time_click(game: &Game, square: usize, point: Point, radius: f64) -> f64 {
    game.move_pointer_to(get_square_center(square));
    sleep(Duration::from_millis(80));
    time_input(game, point, radius, || game.desktop.press_button(LEFT))
}

/// Plays one game and restarts it.
fn measure_game(game: &Game, column: Column, table: &mut Table) {
    sleep(Duration::from_millis(300));
    for (turn, square) in X_WINS.into_iter().enumerate() {
        let (row, point, radius) = match turn {
            0 | 2 => ("click to X, ms", get_square_center(square), 45.0),
            1 | 3 => ("click to O, ms", get_square_center(square), 45.0),
            _ => ("click to announcement, ms", (0.0, 195.0), 35.0),
        };
        table.add_sample(row, column, time_click(game, square, point, radius));
    }
    assert_eq!(game.take_screenshot().read_board(), ".OX .XO X..");
    let restart = time_input(game, (0.0, 0.0), 155.0, || game.desktop.press_button(RIGHT));
    table.add_sample("right click to new grid, ms", column, restart);
    table.add_sample("memory, MiB", column, game.measure_memory_mib());
}

/// Sends random moves, restarts and, in the plain game, undos. Each causes one repaint.
fn time_slowest_input(game: &Game, inputs: usize, to_scene: fn(Point) -> Point) -> f64 {
    let (mut rng, mut boards, mut slowest) = (rng::create_rng(Some(1)), vec![[None; 9]], 0.0_f64);
    let can_undo = game.scene_size == Some((500.0, 500.0));
    game.wait_for_focus();
    for _ in 0..inputs {
        let (mut board, moves, roll) =
            (boards[boards.len() - 1], boards.len() - 1, rng.random_range(0..20));
        let act: Box<dyn FnOnce()> = if is_over(&board) || (moves > 0 && roll == 0) {
            boards.truncate(1);
            Box::new(|| game.desktop.press_button(RIGHT))
        } else if can_undo && moves > 0 && roll < 6 {
            boards.pop();
            Box::new(|| game.desktop.press_key('u'.into()))
        } else {
            let square = list_free_squares(board).choose(&mut rng).unwrap();
            board[square - 1] = Some([Player::X, Player::O][moves % 2]);
            boards.push(board);
            game.move_pointer_to(to_scene(get_square_center(square)));
            Box::new(|| game.desktop.press_button(LEFT))
        };
        sleep(Duration::from_millis(10));
        watch_damage(game, act, |now, is_painted| {
            slowest = slowest.max(now);
            is_painted
        });
    }
    slowest
}

fn measure_cpu_percent(game: &Game, seconds: u64) -> f64 {
    let (used, start_time) = (game.measure_cpu_seconds(), Instant::now());
    sleep(Duration::from_secs(seconds));
    100.0 * (game.measure_cpu_seconds() - used) / start_time.elapsed().as_secs_f64()
}

fn measure_idle(game: &Game, column: Column, table: &mut Table) {
    sleep(Duration::from_secs(2));
    table.add_sample("at rest, % of a core", column, measure_cpu_percent(game, 58));
    if column != Column::Python {
        table.add_sample(
            "key after a minute's rest, ms",
            column,
            time_input(game, get_square_center(5), 45.0, || game.type_keys("5")),
        );
    }
}

fn measure_long_session(game: &Game, column: Column, table: &mut Table) {
    game.type_keys(&("5u".repeat(5000) + "9"));
    game.wait_for_board("... ... ..X", "O's turn");
    for square in [1, 2, 3, 4, 6] {
        game.type_keys("r");
        table.add_sample(
            "after 5,000 plays and undos: click to X, ms",
            column,
            time_click(game, square, get_square_center(square), 45.0),
        );
    }
    table.add_sample("after 5,000 plays and undos: memory, MiB", column, game.measure_memory_mib());
}
