//! Runs a program to its end, with no display.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

#[derive(Debug, PartialEq)]
pub struct ProcessOutput {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn build_headless_command(executable: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(executable);
    command.args(arguments);
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        command.env_remove(variable);
    }
    command
}

pub fn run_to_end(command: &mut Command, input: impl Into<Vec<u8>>) -> ProcessOutput {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
    // The program may exit before it has read all its input.
    thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    ProcessOutput {
        status: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}
