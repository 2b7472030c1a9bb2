//! On Linux, Tk needs an X server even for a window that it never shows.

use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::runner::python::environment::restrict_variables;
use crate::runner::python::installation::Installation;

/// Prints the display number when the server is ready. The shell kills the server when its standard
/// input closes, which happens however this program exits.
const START_XVFB: &str = "Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 640x480x24 \
    </dev/null 2>/dev/null & exec >&-; trap '' INT TERM HUP; read -r line; kill $!; wait";

/// Starts Tk without showing a window. The status is 2 if Tk is missing, and 1 if it fails.
const PROBE_SCRIPT: &str = "
import os
try: import _tkinter
except ImportError: os._exit(2)
_tkinter.create()
os._exit(0)";

#[derive(Clone, Debug, thiserror::Error)]
pub enum DisplayError {
    #[error(
        "{0} has no turtle module, or no Tk. Install Thonny, or on Debian or Ubuntu run \
         `sudo apt install python3-tk`."
    )]
    NoTurtle(String),
    #[error(
        "A Python window needs a display, and there is none. Run this from a desktop, or install \
         Xvfb: on Debian or Ubuntu, `sudo apt install xvfb`."
    )]
    NoDisplay,
    #[error("Python cannot open a window on this machine, so nothing was tested. {0}")]
    TkFailed(String),
}

pub enum Display {
    /// The desktop's display.
    Existing,
    Xvfb {
        name: String,
        shell: Child,
    },
}

impl Display {
    /// Fails unless `python` can open a window on the display.
    pub fn find_or_start(python: &Installation) -> Result<Display, DisplayError> {
        if !python.has_turtle {
            return Err(DisplayError::NoTurtle(python.to_string()));
        }
        let display = Display::find_or_start_server()?;
        let mut command = Command::new(&python.path);
        restrict_variables(command.args(["-I", "-S", "-c", PROBE_SCRIPT]));
        display.configure_command(&mut command);
        let output = command.output().map_err(|error| DisplayError::TkFailed(error.to_string()))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        match output.status.code() {
            Some(0) => Ok(display),
            Some(2) => Err(DisplayError::NoTurtle(python.to_string())),
            _ => Err(DisplayError::TkFailed(stderr.lines().last().unwrap_or_default().into())),
        }
    }

    fn find_or_start_server() -> Result<Display, DisplayError> {
        let is_set = env::var_os("DISPLAY").is_some_and(|name| !name.is_empty());
        if is_set || cfg!(any(windows, target_os = "macos")) {
            return Ok(Display::Existing);
        }
        let mut command = Command::new("/bin/sh");
        command.args(["-c", START_XVFB]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut shell =
            command.stderr(Stdio::null()).spawn().map_err(|_| DisplayError::NoDisplay)?;
        let mut number = String::new();
        if let Some(output) = shell.stdout.take() {
            BufReader::new(output).read_line(&mut number).ok();
        }
        let display = Display::Xvfb { name: format!(":{}", number.trim()), shell };
        if number.is_empty() { Err(DisplayError::NoDisplay) } else { Ok(display) }
    }

    pub fn configure_command(&self, command: &mut Command) {
        if let Display::Xvfb { name, .. } = self {
            command.env("DISPLAY", name);
        }
        // An input method is slow to start, and is not needed.
        command.env("XMODIFIERS", "@im=none");
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Display::Xvfb { shell, .. } = self {
            // `wait` closes the shell's standard input.
            shell.wait().ok();
        }
    }
}
