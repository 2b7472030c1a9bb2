//! The command line. The comments on its fields are what `--help` prints.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use classroom::args::{CheckArgs, LectureArgs};
use engine::draw::text::sanitize_text;
use engine::game::args::{GameArgs, WindowArgs, WindowGameArgs};
use engine::game::names::Names;

const EXAMPLES: &str = "\
Examples:
  tic-tac-toe                              The window game
  tic-tac-toe --x-name Ann --computer easy
  tic-tac-toe --moves 5,1,9                Start from a position
  tic-tac-toe console                      The console game
  tic-tac-toe check my_game.py             Grade a solution against rules a to g
  tic-tac-toe check --console project.py   The same for the console assignment
  tic-tac-toe check class.zip --report out Grades, and a page for each student
  tic-tac-toe compare my_game.py           That solution beside the Rust one
  tic-tac-toe --explain --moves 5,5,r      For a class: one click at a time, explained

In the source directory, write `cargo run --` instead of `tic-tac-toe`.";

const CONSOLE_EXAMPLES: &str = "\
Examples:
  tic-tac-toe console
  tic-tac-toe console --computer perfect";

/// Tic-tac-toe in a turtle window, or at the console.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub options: WindowGameArgs,

    /// Show in the window what the code does with each click: the Rust `mark`, or this Python file
    #[arg(long, value_name = "FILE.py")]
    pub explain: Option<Option<PathBuf>>,

    #[command(flatten)]
    pub lecture_args: LectureArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play the console game, which needs no display
    #[command(after_help = CONSOLE_EXAMPLES)]
    Console {
        #[command(flatten)]
        game_args: GameArgs,
    },

    /// Grade a solution against the rules of its assignment
    Check(CheckArgs),

    /// Show a Python solution beside the Rust one, on the same clicks
    Compare {
        /// Default: the Python version that comes with this program
        file: Option<PathBuf>,

        #[command(flatten)]
        lecture_args: LectureArgs,

        #[command(flatten)]
        game_args: GameArgs,

        #[command(flatten)]
        window_args: WindowArgs,
    },

    /// Runs the Rust solution in a child process of `check`, `compare` or `--explain`
    #[command(hide = true)]
    Serve {
        #[command(flatten)]
        names: Names,

        /// Play the console game with this seed
        #[arg(long)]
        console: Option<u64>,

        /// Record each line that runs
        #[arg(long)]
        lines: bool,
    },
}

impl Cli {
    /// Parses the command line. If it is invalid, prints the cause and exits with status 2.
    pub fn parse_or_exit() -> Cli {
        let cli = Cli::parse_from(env::args_os().map(escape_negative_point));
        if let Some(reason) = cli.find_misplaced_option() {
            exit_with_usage_error(reason);
        }
        cli
    }

    /// Returns an error message if an option before a subcommand does not apply to that subcommand.
    fn find_misplaced_option(&self) -> Option<&'static str> {
        let WindowGameArgs { game_args, window_args, names } = &self.options;
        let has_game_options = *game_args != GameArgs::default();
        let has_lecture_options = self.lecture_args != LectureArgs::default();
        let has_window_options = *window_args != WindowArgs::default()
            || *names != Names::default()
            || self.explain.is_some()
            || has_lecture_options;
        match self.command {
            Some(Command::Console { .. }) if has_window_options => {
                Some("The console game takes only --computer, --seed and --trace.")
            }
            Some(Command::Check(_)) if has_window_options || has_game_options => {
                Some("Write the options after check. It takes none of the games' options.")
            }
            Some(Command::Compare { .. }) if has_window_options => {
                Some("Write the options after compare. It takes no names, and always explains.")
            }
            None if has_lecture_options && self.explain.is_none() => {
                Some("--at-end and --python go with --explain or compare.")
            }
            None if matches!(self.explain, Some(Some(_))) && *names != Names::default() => {
                Some("A Python file asks for its own names, so --explain FILE.py takes none.")
            }
            _ => None,
        }
    }
}

/// clap parses a point such as `-200:0` as an option, unless it starts with a space.
fn escape_negative_point(argument: OsString) -> OsString {
    let text = argument.to_string_lossy();
    if let Some((x, _)) = text.split_once(':')
        && x.starts_with('-')
        && x.parse::<f64>().is_ok()
    {
        return format!(" {text}").into();
    }
    argument
}

/// Prints `reason` in clap's format, and exits with status 2.
fn exit_with_usage_error(reason: &str) -> ! {
    Cli::command().error(ErrorKind::ValueValidation, sanitize_text(reason)).exit()
}
