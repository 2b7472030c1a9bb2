//! What happens to a window on a real desktop.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use engine::game::rng;
use rand::RngExt;
use x11rb::protocol::xproto::ConfigureWindowAux;

use crate::{EMPTY_BOARD, start_game};
use driver::*;

#[test]
fn closes_quietly_at_any_time() {
    let closes = env::var("CLOSES").map_or(60, |number| number.parse().unwrap());
    let (desktop, mut rng) = (Desktop::start_default(), rng::create_rng(Some(1)));
    for round in 0..closes {
        let arguments = [&[][..], &["--speed", "1"], &["--moves", "5,1,9"]][round % 3];
        let mut game = Game::launch_window(&desktop, &mut build_game_command(arguments));
        for _ in 0..rng.random_range(0..4) {
            game.click_squares(&[5, 1, 9, 3, 2, 8, 6, 4, 7]);
            game.click_point(RIGHT, (0.0, 0.0));
        }
        // The sleep only randomizes the time of the close.
        thread::sleep(Duration::from_micros(rng.random_range(0..80_000)));
        game.press_close_button();
        assert_eq!(game.wait_for_exit(), (Some(0), String::new()), "round {round}");
    }
}

#[test]
fn leaves_no_process_after_interrupt_or_kill() {
    let desktop = Desktop::start_default();
    for arguments in [&[][..], &["--speed", "1"]] {
        for (signal, process_index) in [("INT", None), ("KILL", Some(0)), ("KILL", Some(1))] {
            let mut game = start_game(&desktop, arguments);
            game.click_squares(&[1]);
            assert_eq!(game.list_processes().len(), 2);
            match process_index {
                Some(index) => game.signal_process(signal, game.list_processes()[index]),
                None => game.signal_all(signal),
            }
            assert_ne!(game.wait_for_exit().0, Some(0));
        }
    }
}

#[test]
fn survives_random_clicks_and_resizes() {
    let (desktop, mut rng) = (Desktop::start_default(), rng::create_rng(Some(1)));
    let mut game = start_game(&desktop, &[]);
    for _ in 0..2_000 {
        let (width, height) = game.get_size();
        let mut within = |length: u16| f64::from(length.min(400)) * rng.random_range(-0.4..0.4);
        let point = (within(width), within(height));
        let size = (rng.random_range(200..900), rng.random_range(200..900));
        match rng.random_range(0..10) {
            0 => game.click_point(RIGHT, point),
            1 => game.configure_window(ConfigureWindowAux::new().width(size.0).height(size.1)),
            _ => game.click_point(LEFT, point),
        }
    }
    game.resize_window(950, 500);
    game.click_point(RIGHT, (0.0, 0.0));
    game.click_squares(&[3, 2, 7, 8, 5]);
    game.wait_for_announcement(".OX .X. XO.", "X wins!");
    assert_eq!(game.get_size(), (950, 500));
    game.press_close_button();
    assert_eq!(game.wait_for_exit(), (Some(0), String::new()));
}

#[test]
fn repaints_after_shrink_minimize_and_cover() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    game.resize_window(1, 1);
    game.type_keys("5");
    wait_until_equal("O's turn", || game.get_title());
    game.resize_window(500, 500);
    game.wait_for_announcement("... .X. ...", "O's turn");

    game.send_to_window_manager("WM_CHANGE_STATE", [3, 0, 0, 0, 0]);
    wait_until_equal(0, || game.take_screenshot().pixels.len());
    game.send_to_window_manager("_NET_ACTIVE_WINDOW", [2, 0, 0, 0, 0]);
    game.wait_for_announcement("... .X. ...", "O's turn");

    desktop.cover_and_uncover();
    game.wait_for_announcement("... .X. ...", "O's turn");
    game.click_squares(&[1]);
    game.wait_for_announcement("O.. .X. ...", "X's turn");
}

#[test]
fn locates_click_without_pointer_motion() {
    let desktop = Desktop::start_default();
    // The first window only shows where the second will open.
    start_game(&desktop, &[]).move_pointer_to(get_square_center(3));
    let game = start_game(&desktop, &[]);
    desktop.press_button(LEFT);
    game.wait_for_announcement("..X ... ...", "O's turn");

    game.resize_window(700, 500);
    game.wait_for_announcement("..X ... ...", "O's turn");
    desktop.press_button(LEFT);
    game.wait_for_announcement(".OX ... ...", "X's turn");

    // Maximizing moves the window's corner too, and makes the squares 320 pixels wide.
    game.click_point(RIGHT, (140.0, -210.0));
    game.wait_for_announcement(EMPTY_BOARD, "X's turn");
    game.maximize_window();
    game.wait_for_announcement(EMPTY_BOARD, "X's turn");
    desktop.press_button(LEFT);
    game.wait_for_announcement("... ... ..X", "O's turn");
}

fn assert_window_error(command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 2), "{message}");
    assert!(message.contains(cause) && message.contains("tic-tac-toe console"), "{message}");
}

#[test]
fn reports_error_when_display_is_unreachable() {
    // A number far above any that the other tests' servers get.
    let dead_x11 = [("DISPLAY", "unix:4711"), ("WAYLAND_DISPLAY", "")];
    assert_window_error(
        build_game_command(&[]).envs(dead_x11),
        r#"DISPLAY ("unix:4711") is unreachable"#,
    );
    let dead_wayland = [
        ("DISPLAY", ""),
        ("WAYLAND_DISPLAY", "gone"),
        ("XDG_RUNTIME_DIR", env!("CARGO_TARGET_TMPDIR")),
    ];
    assert_window_error(
        build_game_command(&[]).envs(dead_wayland),
        r#"WAYLAND_DISPLAY ("gone") is unreachable"#,
    );
}

#[test]
fn falls_back_to_x11_without_compositor() {
    let desktop = Desktop::start_default();
    let mut command = Command::new("env");
    command
        .args(["WAYLAND_DISPLAY=gone", concat!("XDG_RUNTIME_DIR=", env!("CARGO_TARGET_TMPDIR"))]);
    Game::start_game(&desktop, command.arg(build_game_command(&[]).get_program()))
        .wait_for_announcement(EMPTY_BOARD, "X's turn");
}

#[test]
fn reports_unsupported_x_server() {
    for (options, remedy) in [
        (&["-screen", "0", "800x600x16"][..], "Set its color depth to 24"),
        (&["-screen", "0", "800x600x30"], "Set its color depth to 24"),
        (&["-extension", "RANDR"], "+extension RANDR"),
    ] {
        let desktop = Desktop::start_with_options(options);
        assert_window_error(
            build_game_command(&[]).env("DISPLAY", &desktop.display).env_remove("WAYLAND_DISPLAY"),
            remedy,
        );
    }
}

#[test]
fn keeps_memory_constant_across_undos() {
    let desktop = Desktop::start_default();
    let game = start_game(&desktop, &[]);
    let mut memory = Vec::new();
    for (rounds, last, board) in [(100, "9", "X.. ... ..O"), (1000, "8", "X.. ... .O.")] {
        game.type_keys(&format!("r1{}{last}", "5u".repeat(rounds)));
        game.wait_for_board(board, "X's turn");
        memory
            .push(game.list_processes().into_iter().map(processes::get_anonymous_mib).sum::<f64>());
    }
    // Leaked strokes would use 3 MiB here.
    assert!(memory[1] - memory[0] < 1.0, "{memory:?}");
}

#[test]
fn reports_missing_library() {
    let desktop = Desktop::start_default();
    // Wayland's library is loaded only after its socket has answered.
    let socket = env::temp_dir().join(format!("tic-tac-toe-socket-{}", std::process::id()));
    let _listener = UnixListener::bind(&socket).unwrap();
    // X11's libraries can be loaded by absolute path, so this breaks their dependencies instead.
    for (library, version, package) in [
        ("libxcb", 1, "libx11-xcb1"),
        ("libXrender", 1, "libxcursor1"),
        ("libxkbcommon", 0, "libxkbcommon-x11-0"),
        ("libxkbcommon-x11", 0, "libxkbcommon-x11-0"),
        ("libwayland-client", 0, "libwayland-client0"),
    ] {
        // An empty file of the same name, found first, cannot be loaded.
        let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(library);
        fs::create_dir_all(&directory).unwrap();
        fs::write(directory.join(format!("{library}.so")), "").unwrap();
        fs::write(directory.join(format!("{library}.so.{version}")), "").unwrap();
        let mut command = build_game_command(&[]);
        command.env("DISPLAY", &desktop.display).env("LD_LIBRARY_PATH", directory);
        command.env_remove("WAYLAND_DISPLAY");
        if library.contains("wayland") {
            command.env("WAYLAND_DISPLAY", &socket);
        }
        assert_window_error(&mut command, package);
    }
    fs::remove_file(socket).unwrap();
}

#[test]
fn plays_under_wayland() {
    let desktop = Desktop::start_default();
    let directory = env::temp_dir().join(format!("tic-tac-toe-wayland-{}", std::process::id()));
    fs::create_dir_all(&directory).unwrap();
    fs::set_permissions(&directory, fs::Permissions::from_mode(0o700)).unwrap();
    // Weston displays its output in an X window, so the same driver works.
    let mut weston = Command::new("weston");
    weston.args(["--backend=x11-backend.so", "--use-pixman", "--shell=kiosk-shell.so"]);
    weston.args(["--no-config", "--socket=test", "--width=700", "--height=600"]);
    let screen = Game::launch_window(&desktop, weston.env("XDG_RUNTIME_DIR", &directory));
    wait_until_equal(true, || directory.join("test").exists());

    let mut command = build_game_command(&[]);
    command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", directory.join("test"));
    let mut game = command.spawn().unwrap();
    wait_until_equal(EMPTY_BOARD, || screen.take_screenshot().read_board());
    screen.click_squares(&[3, 2, 7, 8]);
    // Weston paints the pointer into its picture.
    screen.move_pointer_to((200.0, 0.0));
    screen.type_keys("5");
    wait_until_equal(".OX .X. XO.", || screen.take_screenshot().read_board());
    wait_until_equal(true, || screen.take_screenshot().has_announcement("X wins!"));
    screen.click_point(RIGHT, (200.0, 0.0));
    wait_until_equal(EMPTY_BOARD, || screen.take_screenshot().read_board());
    screen.type_keys("\u{ff1b}");
    assert_eq!(game.wait().unwrap().code(), Some(0));
    fs::remove_dir_all(directory).unwrap();
}

#[test]
fn exits_when_closed_during_infinite_loop() {
    let desktop = Desktop::start_default();
    let mut game = Game::launch_window(
        &desktop,
        &mut std::process::Command::new(env!("CARGO_BIN_EXE_endless-game")),
    );
    game.type_keys("5");
    assert_eq!(game.read_trace(), "looping\n");
    game.press_close_button();
    assert_eq!(game.wait_for_exit(), (Some(0), String::new()));
}
