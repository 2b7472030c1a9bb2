//! How the window's process starts and ends.

use std::time::Duration;
use std::{env, io, mem, panic, process, thread};

/// Longer than a program sleeps between two calls of `poll_event`.
pub const EXIT_DELAY: Duration = Duration::from_millis(60);

/// Optional. Call it just before `turtle::start()`. If the window then fails, `report` receives the
/// message instead of a panic, and the program exits with status 1.
pub fn install_panic_hook(report: fn(&str)) {
    // Turtle sets this in the copy of the program that runs the window.
    if env::var_os("RUN_TURTLE_CANVAS").is_none() {
        return;
    }
    panic::set_hook(Box::new(move |panic| {
        // The other thread only responds to the program, and panics only if the program was killed.
        if thread::current().name() == Some("main") {
            // The first line has only the location.
            let message = panic.to_string().lines().skip(1).collect::<Vec<_>>().join(" ");
            report(message.trim_start_matches("bug: could not build window: "));
            drop(ExitGuard);
        }
        process::exit(1);
    }));
}

/// Dropping this lets the window's process exit without a panic in the program.
///
/// Turtle panics if this process exits while the program is writing to it, but exits cleanly if the
/// program is waiting for a response. Responses use standard output, so holding its lock forever
/// blocks the program within one call.
pub struct ExitGuard;

impl Drop for ExitGuard {
    fn drop(&mut self) {
        mem::forget(io::stdout().lock());
        thread::sleep(EXIT_DELAY);
    }
}
