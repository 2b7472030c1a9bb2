//! Drives the binary from outside, for the system tests and the benchmark: real X11 input goes in,
//! and pixels come out. Points are the turtle's: (0, 0) is the window's center, and y goes up.

#![cfg(target_os = "linux")]

mod desktop;
mod game;
#[path = "../../support/process.rs"]
pub mod process;
pub mod processes;
#[path = "../../support/samples.rs"]
pub mod samples;
mod screenshot;

use std::fmt::Debug;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, thread};

pub use desktop::Desktop;
pub use game::{Game, LEFT, RIGHT};
pub use screenshot::*;

pub const PROJECT_ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The binary under test: an installed one that `GAME` names, or this checkout's.
pub static EXECUTABLE: LazyLock<PathBuf> =
    LazyLock::new(|| env::var_os("GAME").map_or_else(|| build_executable("dev"), PathBuf::from));

/// Builds the root package's binary with `profile`, and returns its path. Cargo does not build it
/// for another package's tests.
pub fn build_executable(profile: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--profile", profile]).current_dir(PROJECT_ROOT);
    assert!(cargo.status().unwrap().success(), "cargo build failed");
    let directory = if profile == "dev" { "debug" } else { profile };
    let test_executable = env::current_exe().unwrap();
    let is_target_directory = |path: &&std::path::Path| path.join("CACHEDIR.TAG").exists();
    let target_directory = test_executable.ancestors().filter(is_target_directory).last().unwrap();
    target_directory.join(directory).join("tic-tac-toe")
}

/// The command runs in the project's root, with no display.
pub fn build_command(arguments: &[&str]) -> Command {
    let mut command = process::build_headless_command(&*EXECUTABLE, arguments);
    command.current_dir(PROJECT_ROOT);
    command
}

/// The command runs outside the checkout.
pub fn build_game_command(arguments: &[&str]) -> Command {
    let mut command = Command::new(&*EXECUTABLE);
    command.args(arguments).current_dir(env::temp_dir());
    command
}

pub fn build_python_command() -> Command {
    let mut command = Command::new("python3");
    command.arg("python/window_game.py").current_dir(PROJECT_ROOT);
    command
}

/// Waits until `get_actual` returns `expected`. The deadline only ends a failing test.
#[track_caller]
pub fn wait_until_equal<T: Debug + PartialEq<U>, U: Debug>(
    expected: U,
    mut get_actual: impl FnMut() -> T,
) {
    let deadline = Instant::now() + Duration::from_secs(300);
    loop {
        let actual = get_actual();
        if actual == expected {
            return;
        }
        assert!(Instant::now() < deadline, "waited for {expected:?}, but still saw {actual:?}");
        thread::sleep(Duration::from_millis(2));
    }
}
