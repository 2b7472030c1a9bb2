//! Parses the command line, and starts a game or a classroom tool.

mod cli;
mod solution;

// Defines `starter`, the traced copy of starter.rs, and `TARGETS`, which tells `check` where to click.
include!(concat!(env!("OUT_DIR"), "/starter.rs"));

use std::io::{self, ErrorKind, Write};
use std::panic;
use std::process::ExitCode;

use classroom::check;
use classroom::lecture::command::{Subject, run_lecture};
use classroom::runner::rust_server;
use classroom::runner::source::RustCode;
use engine::draw::screen;
use engine::draw::text::sanitize_text;
use engine::game::args::GameArgs;
use engine::game::rng::create_rng;
use engine::game::terminal::{INTERRUPTED_STATUS, Terminal};
use engine::game::window;
use engine::trace::panic::print_traced_panic;
use tic_tac_toe::solution::WINDOW_SOLUTION;
#[allow(unused_imports, reason = "the traced copy of starter.rs imports from these")]
use tic_tac_toe::{console, draw, game};

use crate::cli::{Cli, Command};
use crate::solution::WINDOW_SOLUTION as TRACED_SOLUTION;

const RUST_CODE: RustCode =
    RustCode { starter: include_str!("starter.rs"), console: include_str!("console.rs") };

fn main() -> ExitCode {
    // Turtle runs its window in a second process of this program, which never returns from `start`.
    piston_window::install_panic_hook(screen::error::print_window_error);
    turtle::start();

    match run_command(Cli::parse_or_exit()) {
        Ok(status) => status,
        Err(error) => {
            writeln!(io::stderr(), "error: {}", sanitize_text(&format!("{error:#}"))).ok();
            ExitCode::from(2)
        }
    }
}

/// An error means that the command could not run, and gives status 2.
fn run_command(cli: Cli) -> anyhow::Result<ExitCode> {
    let mut options = cli.options;
    match cli.command {
        None => match cli.explain {
            None if options.game_args.trace => {
                panic::set_hook(Box::new(print_traced_panic));
                window::play_game(TRACED_SOLUTION, &options)?;
            }
            None => window::play_game(WINDOW_SOLUTION, &options)?,
            Some(file) => {
                let subject = file.as_deref().map_or(Subject::Rust, Subject::Python);
                run_lecture(subject, RUST_CODE.starter, &cli.lecture_args, &options)?;
            }
        },
        Some(Command::Console { game_args }) => {
            return Ok(play_console_game(game_args.merge_args(options.game_args)));
        }
        Some(Command::Check(args)) => {
            if !check::run_check(&args, &RUST_CODE)? {
                return Ok(ExitCode::FAILURE);
            }
        }
        Some(Command::Compare { file, lecture_args, game_args, window_args }) => {
            options.game_args = game_args.merge_args(options.game_args);
            options.window_args = window_args;
            run_lecture(
                Subject::Both(file.as_deref()),
                RUST_CODE.starter,
                &lecture_args,
                &options,
            )?;
        }
        Some(Command::Serve { names, console, lines }) => {
            match console {
                Some(seed) => rust_server::serve_console(console::play_game, seed),
                None => rust_server::serve_window(TRACED_SOLUTION, &names, lines, TARGETS),
            }?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn play_console_game(game_args: GameArgs) -> ExitCode {
    let mut input = io::BufReader::new(io::stdin());
    let mut terminal = Terminal::new(&mut input);
    terminal.enable_line_editing();
    terminal.is_tracing = game_args.trace;
    let mut rng = create_rng(game_args.seed);
    match console::play_game(&mut terminal, &mut rng, game_args.computer) {
        Err(error) if error.kind() == ErrorKind::Interrupted => ExitCode::from(INTERRUPTED_STATUS),
        // A broken pipe means that the reader, such as `head`, has exited. That is not an error.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            writeln!(io::stderr(), "error: {error}").ok();
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
