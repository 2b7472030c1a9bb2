//! Explains why the window cannot open, where turtle and its libraries would panic.

use std::env;

pub fn print_window_error(message: &str) {
    eprintln!("error: The window cannot be shown. {}", explain_error(message));
    eprintln!("To play without one, run `cargo run -- console` or `tic-tac-toe console`.");
}

/// Converts a panic message to a cause and a remedy. The message is all that turtle passes on, and
/// it selects only the wording.
fn explain_error(message: &str) -> String {
    if message.contains("nor DISPLAY is set") {
        "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Run the game from a \
         desktop."
            .to_string()
    } else if message.contains("connection to X server") {
        describe_unreachable_display("DISPLAY")
    } else if message.contains("wayland compositor") {
        describe_unreachable_display("WAYLAND_DISPLAY")
    } else if message.contains("xlib's shared libraries") {
        describe_missing_library("libX11, libXcursor or libXi", "libx11-xcb1 libxcursor1 libxi6")
    } else if message.contains("libxkbcommon") {
        describe_missing_library("libxkbcommon or libxkbcommon-x11", "libxkbcommon-x11-0")
    } else if message.contains("wayland library") {
        describe_missing_library("libwayland-client", "libwayland-client0")
    } else if message.contains("Visual") {
        "The X server's color depth is not 24 bits. Set its color depth to 24.".to_string()
    } else if message.contains("XRandR") {
        "The X server lacks the RANDR extension. Start it with `+extension RANDR`.".to_string()
    } else {
        format!("The cause: {message}.")
    }
}

fn describe_unreachable_display(variable: &str) -> String {
    let value = env::var(variable).unwrap_or_default();
    format!("{variable} ({value:?}) is unreachable. Correct it, or run the game from a desktop.")
}

fn describe_missing_library(library: &str, packages: &str) -> String {
    format!(
        "A system library is missing: {library}. On Debian or Ubuntu, run \
         `sudo apt install {packages}`."
    )
}
