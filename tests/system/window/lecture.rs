//! `--explain` and `compare`.

use std::fs;
use std::path::Path;

use driver::*;

const PYTHON_REFERENCE: &str = include_str!("../../../python/window_game.py");
const AGREE: &str = "Python and Rust agree";
const LEFT_KEY: &str = "\u{ff51}";
const RIGHT_KEY: &str = "\u{ff53}";
const UP_KEY: &str = "\u{ff52}";
const DOWN_KEY: &str = "\u{ff54}";
const PAGE_UP: &str = "\u{ff55}";
const PAGE_DOWN: &str = "\u{ff56}";

/// The position of a board's center in the scene, and its scale.
type Board = (f64, f64, f64);
const SINGLE: Board = (-412.0, 88.0, 0.92);
const BOTH: [Board; 2] = [(-547.0, 150.0, 0.6), (129.0, 150.0, 0.6)];

fn open_lecture<'a>(desktop: &'a Desktop, arguments: &[&str]) -> Game<'a> {
    Game::launch_window(desktop, &mut build_game_command(arguments))
}

fn to_scene_point((x, y, scale): Board, point: (f64, f64)) -> (f64, f64) {
    (x + point.0 * scale, y + point.1 * scale)
}

/// Returns text such as "X.. .O. ...". It samples the lower part of each mark, where there is no
/// label.
fn read_marks(game: &Game, board: Board) -> String {
    let screenshot = game.capture_region((board.0, board.1), 150.0);
    let read = |square: usize| {
        let (x, y) = get_square_center(square);
        let get_pixel = |dx: f64, dy: f64| {
            let (x, y) = to_scene_point(board, (x + dx, y + dy));
            screenshot.get_pixel(x, y)
        };
        if get_pixel(-20.0, -20.0) == RED && get_pixel(20.0, -20.0) == RED {
            'X'
        } else if get_pixel(-14.0, -31.7) == GREEN {
            'O'
        } else {
            '.'
        }
    };
    [1, 4, 7].map(|first| (first..first + 3).map(read).collect::<String>()).join(" ")
}

#[track_caller]
fn wait_for_boards(game: &Game, boards: [&str; 2], title: &str) {
    let describe = || {
        format!(
            "{}, {}: {}",
            read_marks(game, BOTH[0]),
            read_marks(game, BOTH[1]),
            game.get_title()
        )
    };
    wait_until_equal(format!("{}, {}: {title}", boards[0], boards[1]), describe);
}

#[test]
fn steps_through_moves_and_back() {
    let desktop = Desktop::start_default();
    let mut game =
        open_lecture(&desktop, &["--explain", "--trace", "--moves", "1,1,-200:0,4,2,5,3,r,9"]);
    game.type_keys(&format!(" {RIGHT_KEY}{PAGE_DOWN}    "));
    let traces = [(); 7].map(|_| game.read_trace());
    assert!(
        traces[1].contains(
            "check_location(0, 2) -> false\n  played nothing: the square is taken (rule d)"
        )
    );
    assert!(
        traces[2]
            .contains("mark(-200, 0)\n  played nothing: the click is outside the grid (rule g)")
    );
    wait_until_equal("XXX OO. ...", || read_marks(&game, SINGLE));
    game.type_keys(&format!("{LEFT_KEY}{PAGE_UP}"));
    wait_until_equal("XX. O.. ...", || read_marks(&game, SINGLE));
    game.click_point(LEFT, to_scene_point(SINGLE, (120.0, 130.0)));
    assert!(game.read_trace().contains("mark(120, 130)"));
    wait_until_equal("XXO O.. ...", || read_marks(&game, SINGLE));
    // The dot is where the click fell.
    let (x, y) = to_scene_point(SINGLE, (120.0, 130.0));
    assert_eq!(game.capture_region((x, y), 9.0).get_pixel(x, y), 0x003cdc);
    game.type_keys("    ");
    wait_until_equal("... ... ..X", || read_marks(&game, SINGLE));
}

#[test]
fn draws_board_as_far_as_the_current_line() {
    let desktop = Desktop::start_default();
    let game = open_lecture(&desktop, &["compare", "--at-end", "--moves", "5,1"]);
    wait_for_boards(&game, ["O.. .X. ..."; 2], AGREE);
    game.type_keys(DOWN_KEY);
    wait_for_boards(&game, ["... .X. ..."; 2], AGREE);
    let count_current_lines = || {
        let screenshot = game.capture_region((0.0, 0.0), 675.0);
        let is_current = |x, y| screenshot.get_pixel(x, f64::from(y)) == 0xffe882;
        [-6.0, 670.0].map(|x| {
            (-310..33).filter(|&y| is_current(x, y) && !is_current(x, y + 3)).count().min(1)
        })
    };
    wait_until_equal([1, 1], count_current_lines);
    // From the first step, Left returns to the whole previous click.
    game.type_keys(&format!("{UP_KEY}{LEFT_KEY}{DOWN_KEY}"));
    wait_for_boards(&game, ["... ... ..."; 2], AGREE);
    game.type_keys(&format!(" {UP_KEY}"));
    wait_for_boards(&game, ["O.. .X. ..."; 2], AGREE);
    game.type_keys(&UP_KEY.repeat(25));
    wait_for_boards(&game, ["... .X. ..."; 2], AGREE);
}

#[test]
fn draws_faulty_click_before_it_is_graded() {
    let (desktop, directory) = (Desktop::start_default(), tempfile::tempdir().unwrap());
    let (file, blocker) = (directory.path().join("a.py"), directory.path().join("blocker"));
    // While `blocker` exists, the grader's new processes wait at startup.
    let wait = format!(
        "import os\nwhile os.access({blocker:?}, os.F_OK):\n    import select; select.select([], [], [], 0.05)\n"
    );
    fs::write(&file, wait + &PYTHON_REFERENCE.replace("not shared.flag_status or ", "")).unwrap();
    let game = open_lecture(
        &desktop,
        &["compare", file.to_str().unwrap(), "--at-end", "--moves", "1,4,2,5,3"],
    );
    wait_for_boards(&game, ["XXX OO. ..."; 2], AGREE);
    fs::write(&blocker, "").unwrap();
    game.type_keys("9");
    wait_for_boards(&game, ["XXX OO. ..O", "XXX OO. ..."], "Grading click 6…");
    fs::remove_file(&blocker).unwrap();
    wait_until_equal(true, || game.get_title().contains("Python broke rule e at click 6"));
}

#[test]
fn uses_memory_linear_in_clicks() {
    let (desktop, directory) = (Desktop::start_default(), tempfile::tempdir().unwrap());
    // Every click adds to the drawing. A copy of it for each click would take over 100 MiB.
    let file = directory.path().join("a.py");
    let code =
        "def mark(x, y):\n    t.tracer(0)\n    t.circle(400, 5, 20)\n    t.update()\n# -----";
    fs::write(&file, PYTHON_REFERENCE.replacen("# -----", code, 1)).unwrap();
    let measure_memory = |click_count: usize| {
        let moves = vec!["5"; click_count].join(",");
        let game = open_lecture(
            &desktop,
            &["--explain", file.to_str().unwrap(), "--at-end", "--moves", &moves],
        );
        processes::get_proportional_mib(game.list_processes()[0])
    };
    let growth = measure_memory(400) - measure_memory(1);
    assert!(growth < 40.0, "{growth} MiB");
}

#[test]
fn finishes_animation_on_space() {
    let desktop = Desktop::start_default();
    let game = open_lecture(&desktop, &["--explain", "--speed", "1", "--moves", "5"]);
    wait_until_equal(true, || has_line(&game, SINGLE, (-150.0, 140.0)));
    assert!(!has_line(&game, SINGLE, (20.0, -150.0)));
    game.type_keys(" ");
    // At this speed, the last line is over a minute away.
    wait_until_equal(true, || has_line(&game, SINGLE, (20.0, -150.0)));
    assert_eq!(read_marks(&game, SINGLE), "... ... ...");
    game.type_keys("  ");
    wait_until_equal("... .X. ...", || read_marks(&game, SINGLE));
    game.type_keys("r");
    wait_until_equal("... ... ...", || read_marks(&game, SINGLE));
    assert!(has_line(&game, SINGLE, (20.0, -150.0)));
}

/// Whether a line of the grid passes through a point.
fn has_line(game: &Game, board: Board, point: (f64, f64)) -> bool {
    let (x, y) = to_scene_point(board, point);
    let screenshot = game.capture_region((x, y), 4.0);
    let offsets = [-1.0, -0.5, 0.0, 0.5, 1.0];
    !screenshot.pixels.is_empty()
        && screenshot.get_pixel(x + 3.0, y + 3.0) == WHITE
        && offsets.iter().any(|offset| screenshot.get_pixel(x + offset, y + offset) == BLACK)
}

#[test]
fn opens_compare_without_animating_grids() {
    let desktop = Desktop::start_default();
    let game = open_lecture(&desktop, &["compare", "--speed", "1"]);
    wait_until_equal([true; 2], || BOTH.map(|board| has_line(&game, board, (20.0, -150.0))));
}

#[test]
fn reloads_on_module_change_and_reports_deletion() {
    let (desktop, directory) = (Desktop::start_default(), tempfile::tempdir().unwrap());
    let (file, helper) = (directory.path().join("a.py"), directory.path().join("inks.py"));
    fs::write(&helper, "X = 'red'").unwrap();
    fs::write(&file, format!("import inks\n{}", PYTHON_REFERENCE.replace("\"red\"", "inks.X")))
        .unwrap();
    let game = open_lecture(
        &desktop,
        &["--explain", file.to_str().unwrap(), "--at-end", "--moves", "5,1"],
    );
    wait_until_equal("O.. .X. ...", || read_marks(&game, SINGLE));
    fs::write(&helper, "X = 'blue'").unwrap();
    wait_until_equal("Python broke rule b at click 1: the X is blue", || game.get_title());
    fs::remove_file(&file).unwrap();
    wait_until_equal("Python: a.py was deleted, or cannot be read", || game.get_title());
}

#[test]
fn keeps_one_game_of_history_before_restart() {
    let desktop = Desktop::start_default();
    let game = open_lecture(&desktop, &["--explain", "--computer", "perfect"]);
    game.type_keys("9r1r");
    game.type_keys(LEFT_KEY);
    wait_until_equal("X.. .O. ...", || read_marks(&game, SINGLE));
    game.type_keys(&(LEFT_KEY.repeat(9) + "3"));
    wait_until_equal("..X .O. ...", || read_marks(&game, SINGLE));
    game.type_keys("u7");
    wait_until_equal("... .O. X..", || read_marks(&game, SINGLE));
}

#[test]
fn sends_each_click_to_both_solutions() {
    let desktop = Desktop::start_default();
    let mut game = open_lecture(&desktop, &["compare", "--trace"]);
    wait_for_boards(&game, ["... ... ..."; 2], AGREE);
    game.click_point(LEFT, to_scene_point(BOTH[0], get_square_center(5)));
    game.click_point(LEFT, to_scene_point(BOTH[1], get_square_center(1)));
    game.type_keys("9");
    wait_for_boards(&game, ["O.. .X. ..X"; 2], AGREE);
    // The dot lies over the X, on both boards.
    for (x, y) in BOTH.map(|board| to_scene_point(board, get_square_center(9))) {
        assert_eq!(game.capture_region((x, y), 9.0).get_pixel(x, y), 0x003cdc);
    }
    assert!(
        game.read_trace().contains("check_location(1, 1) -> True\n  assign_avariables(1, 1, 0)\n")
    );
    assert!(
        game.read_trace()
            .contains("check_location(1, 1) -> true\n  assign_variables(1, 1, Some(X))\n")
    );

    // Only the game and its window share one core.
    let solutions = game.list_solution_processes();
    assert_eq!(
        solutions
            .iter()
            .map(|id| processes::get_allowed_cores(&id.to_string()))
            .collect::<Vec<_>>(),
        [(); 2].map(|_| processes::get_allowed_cores("self"))
    );
    assert!(
        game.list_processes()
            .iter()
            .all(|id| processes::get_allowed_cores(&id.to_string()).parse::<u32>().is_ok())
    );
    game.press_close_button();
    assert_eq!(game.wait_for_exit().0, Some(0));
    assert!(solutions.iter().all(|id| !Path::new(&format!("/proc/{id}")).exists()));
}

#[test]
fn reports_difference_and_replays_saved_file() {
    let (desktop, directory) = (Desktop::start_default(), tempfile::tempdir().unwrap());
    let file = directory.path().join("my game.py");
    let save = |old: &str, new: &str| {
        assert!(PYTHON_REFERENCE.contains(old));
        fs::write(&file, PYTHON_REFERENCE.replace(old, new)).unwrap();
    };
    save("not shared.flag_status or ", "");
    let game = open_lecture(&desktop, &["compare", file.to_str().unwrap()]);
    game.type_keys("142539");
    let differ = "Python and Rust differ: Python broke rule e at click 6: an O was drawn after the \
                  game had ended";
    wait_for_boards(&game, ["XXX OO. ..O", "XXX OO. ..."], differ);
    save("\"X wins!\" if", "\"O wins!\" if");
    wait_for_boards(
        &game,
        ["XXX OO. ..."; 2],
        r#"Python and Rust differ: Python broke rule f at click 5: X won, but it said "O wins!""#,
    );
    save("def mark", "def def");
    wait_until_equal("Python and Rust differ: Python cannot be played", || game.get_title());
    // Another style is no difference.
    save("\"X wins!\" if", "\"The winner is x\" if");
    wait_for_boards(&game, ["XXX OO. ..."; 2], AGREE);
    assert!(game.list_solution_processes().iter().all(|id| processes::get_allowed_cores(
        &id.to_string()
    ) == processes::get_allowed_cores(
        "self"
    )));
}

#[test]
fn continues_after_exception_and_infinite_loop() {
    let (desktop, directory) = (Desktop::start_default(), tempfile::tempdir().unwrap());
    let file = directory.path().join("a.py");
    let faulty_code =
        "    print('hello')\n    if x < -160: 1 / 0\n    while x > 160: pass\n    column, row =";
    fs::write(&file, PYTHON_REFERENCE.replace("    column, row =", faulty_code)).unwrap();
    let mut game = open_lecture(
        &desktop,
        &["compare", file.to_str().unwrap(), "--trace", "--moves", "5,-200:0,200:0,1"],
    );
    game.type_keys("    ");
    let differ = "Python and Rust differ: Python broke rule g at click 2: a.py, line 18: \
                  ZeroDivisionError: division by zero";
    wait_for_boards(&game, ["O.. .X. ..."; 2], differ);
    let traces = [(); 6].map(|_| game.read_trace());
    assert!(traces[0].contains("printed: hello"), "{traces:?}");
    assert!(traces[2].contains("✖ a.py, line 18: ZeroDivisionError"), "{traces:?}");
    assert!(traces[4].contains("Is a loop endless?"), "{traces:?}");
}
