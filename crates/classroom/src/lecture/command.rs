//! Starts `--explain` or `compare`, in a window or for `--save`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use engine::draw::save::has_extension;
use engine::draw::screen::Screen;
use engine::draw::svg::save_svg;
use engine::game::args::WindowGameArgs;
use engine::game::events::{InputHandler, Opponent, run_event_loop};
use engine::game::grid::Click;

use crate::args::LectureArgs;
use crate::lecture::lesson::Lesson;
use crate::lecture::player::Lecture;
use crate::lecture::scene::SCENE_SIZE;
use crate::lecture::session::PanelSession;
use crate::runner::python::{Interpreter, PythonProgram};
use crate::runner::source::{Program, SolutionSource};
use crate::runner::temporary_directory::TemporaryDirectory;

/// The window opens as large as the screen allows, for a projector.
const DEFAULT_ZOOM: f64 = 4.0;

pub enum Subject<'a> {
    Rust,
    Python(&'a Path),
    /// Without a file, the Python side is the reference solution.
    Both(Option<&'a Path>),
}

/// `rust_text` is the source of the `starter.rs` that is compiled into this program.
pub fn run_lecture(
    subject: Subject,
    rust_text: &str,
    lecture_args: &LectureArgs,
    options: &WindowGameArgs,
) -> anyhow::Result<()> {
    let clicks = options.window_args.parse_lecture_moves()?;
    let temporary_directory = TemporaryDirectory::new();
    let seed = options.game_args.seed.unwrap_or(0);
    let start_python = |file| -> anyhow::Result<PanelSession> {
        Ok(PanelSession::from_python(load_program(file, lecture_args, &temporary_directory)?, seed))
    };
    let start_rust = || {
        PanelSession::from_rust(
            SolutionSource::new(Program::Rust(options.names.clone())),
            rust_text,
            seed,
        )
    };
    let sessions = match subject {
        Subject::Rust => vec![start_rust()],
        Subject::Python(file) => vec![start_python(Some(file))?],
        Subject::Both(file) => vec![start_python(file)?, start_rust()],
    };
    let result = present_lecture(sessions, clicks, lecture_args, options);
    // A background thread can still be grading, and would keep its processes and files.
    temporary_directory.clean_up();
    result
}

fn load_program(
    file: Option<&Path>,
    lecture_args: &LectureArgs,
    temporary_directory: &Arc<TemporaryDirectory>,
) -> anyhow::Result<PythonProgram> {
    let name = file.unwrap_or(Path::new("The Python version")).display();
    ensure!(
        !file.is_some_and(|file| has_extension(file, "rs")),
        "{name} is not a Python file. The Rust side is always src/starter.rs: in the project's \
         directory, run `cargo run -- --explain` or `cargo run -- compare`."
    );
    let python = Interpreter::new(lecture_args.python.as_deref(), temporary_directory)?;
    let program = match file {
        Some(file) => PythonProgram::read_file(&python, file),
        None => PythonProgram::create_reference(&python),
    };
    let program = program.with_context(|| format!("{name} cannot be read"))?;
    ensure!(
        !program.is_console_program(),
        "{name} is a console program, and has no window to show. `check --console` grades it."
    );
    python.prepare_display()?;
    Ok(program)
}

fn present_lecture(
    sessions: Vec<PanelSession>,
    clicks: Vec<Click>,
    lecture_args: &LectureArgs,
    options: &WindowGameArgs,
) -> anyhow::Result<()> {
    let mut lecture = Lecture::new(sessions, clicks, options);
    let window_args = &options.window_args;
    let Some(file) = &window_args.save else {
        while lecture_args.at_end && lecture.has_queued_clicks() {
            lecture.play_next_click();
        }
        let zoom = window_args.zoom.unwrap_or(DEFAULT_ZOOM);
        let mut screen = Screen::open_window(SCENE_SIZE, zoom, window_args.speed);
        run_event_loop(&mut lecture, &mut screen, options.game_args, Vec::new());
        return Ok(());
    };

    let is_html = has_extension(file, "html");
    let mut lesson = is_html.then(|| Lesson::new(&lecture.sessions));
    let mut opponent = Opponent::new(options.game_args);
    loop {
        lecture.wait_until_graded();
        if let Some(lesson) = &mut lesson {
            lesson.add_click(&lecture.sessions, &lecture.format_heading())?;
        }
        if lecture.has_queued_clicks() {
            lecture.play_next_click();
        } else if !opponent.take_turn(&mut lecture) {
            break;
        }
    }
    match lesson {
        Some(lesson) => lesson.save_html(file),
        None => save_svg(file, SCENE_SIZE, &lecture.build_scene()),
    }
}
