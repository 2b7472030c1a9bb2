//! The console game at a real terminal, which tmux provides.

#![cfg(target_os = "linux")]

use std::process::Command;

use driver::samples::{TIE, WIN};
use driver::wait_until_equal;
use tempfile::TempDir;

struct Terminal(TempDir);

impl Terminal {
    fn start_game(seed: u64, no_color: &str) -> Terminal {
        let (terminal, game) = (Terminal(TempDir::new().unwrap()), driver::EXECUTABLE.display());
        let line = format!(
            "trap true INT; NO_COLOR={no_color} '{game}' console --seed {seed}; echo status $?; sleep 99"
        );
        terminal.run_tmux(&["new-session", "-d", "-x", "80", "-y", "150", "sh", "-c", &line]);
        terminal
    }

    fn run_tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"])
            .arg(self.0.path().join("socket"))
            .args(arguments);
        String::from_utf8(tmux.output().unwrap().stdout).unwrap()
    }

    fn capture_screen(&self) -> String {
        self.run_tmux(&["capture-pane", "-p"]).trim_end().to_string()
    }

    /// Waits for a prompt, and then presses keys by tmux's names for them.
    fn press_keys(&self, keys: &[&str]) {
        wait_until_equal(true, || {
            ["name:", "tails:", " ="].iter().any(|end| self.capture_screen().ends_with(end))
        });
        let before = self.capture_screen();
        self.run_tmux(&[&["send-keys"], keys].concat());
        wait_until_equal(true, || self.capture_screen().lines().count() > before.lines().count());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.run_tmux(&["kill-server"]);
    }
}

#[test]
fn prints_samples_in_color_unless_disabled() {
    for (sample, no_color) in [(WIN, ""), (TIE, "1")] {
        let terminal = Terminal::start_game(sample.seed, no_color);
        sample.extract_input().lines().for_each(|line| terminal.press_keys(&[line, "Enter"]));
        wait_until_equal(sample.text.replace(['«', '»'], "") + "status 0", || {
            terminal.capture_screen()
        });
        let colored = terminal.run_tmux(&["capture-pane", "-p", "-e"]);
        for fragment in ["next move: \x1b[31mx", "| \x1b[32mo"] {
            assert_eq!(colored.contains(fragment), no_color.is_empty(), "{colored:?}");
        }
    }
}

#[test]
fn supports_line_editing_paste_and_ctrl_c() {
    let terminal = Terminal::start_game(WIN.seed, "");
    terminal.press_keys(&["Jon", "Left", "h", "Enter"]);
    terminal.press_keys(&["Zoë\r0\r\r5\r"]);
    wait_until_equal(true, || terminal.capture_screen().ends_with("Zoë next move: x ="));
    assert!(terminal.capture_screen().contains("John next move: o =\nJohn next move: o = 5\n"));
    terminal.press_keys(&["C-c"]);
    wait_until_equal(true, || terminal.capture_screen().ends_with("status 130"));
}
