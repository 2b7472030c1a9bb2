//! The Rust solution's side of the protocol. It runs in a child process of this program.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::process::{self, Command};
use std::sync::mpsc::{self, Receiver};
use std::{env, thread};

use engine::draw::drawing::{DrawingDiff, Primitive};
use engine::game::computer::Computer;
use engine::game::grid::Click;
use engine::game::names::Names;
use engine::game::rng::{GameRng, create_rng};
use engine::game::state::{Game, WindowSolution};
use engine::game::terminal::{Terminal, TerminalEvent};
use engine::game::window::SCENE_SIZE;
use engine::trace::call::Call;
use engine::trace::execution::TraceEvent;
use engine::trace::panic::{PanicDescription, describe_panic};
use engine::trace::recorder::record_events;

use crate::runner::protocol::{
    CoverageTargets, Dictionary, Exception, FrameDuration, MESSAGE_PREFIX, Prompt, RunnerEvent,
    SolutionState,
};
use crate::runner::settings::RunSettings;

/// The same limit as for Python. Only Linux enforces it.
#[cfg(unix)]
const MAX_MEMORY_BYTES: u64 = 500 << 20;

pub fn build_command(names: &Names, settings: RunSettings) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.arg("serve");
    if settings.is_console {
        command.arg(format!("--console={}", settings.seed));
    }
    if settings.records_lines {
        command.arg("--lines");
    }
    command.args(names.x_name.iter().map(|name| format!("--x-name={name}")));
    command.args(names.o_name.iter().map(|name| format!("--o-name={name}")));
    Ok(command)
}

/// Serves the console game, whose `play_game` is passed in.
pub fn serve_console(
    play_game: fn(&mut Terminal, &mut GameRng, Option<Computer>) -> io::Result<()>,
    seed: u64,
) -> io::Result<()> {
    for (mut commands, next_seed) in start_server() {
        if next_seed.is_some() {
            send_event(&RunnerEvent::Restarted(0.0));
        }
        let mut terminal = Terminal::new(&mut commands);
        terminal.listener = Some(send_terminal_event);
        let mut rng = create_rng(next_seed.or(Some(seed)));
        // The panic hook reports a panic, and an error means that the input has ended.
        panic::catch_unwind(AssertUnwindSafe(|| play_game(&mut terminal, &mut rng, None))).ok();
        send_event(&RunnerEvent::Ready(SolutionState { has_ended: true, ..Default::default() }));
    }
    Ok(())
}

/// Prepares this process. Returns the parent's commands for each run, with its seed if it is a
/// restart.
fn start_server() -> Receiver<(BufReader<PipeReader>, Option<u64>)> {
    panic::set_hook(Box::new(send_panic));
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        setrlimit(Resource::Data, Rlimit { current: Some(MAX_MEMORY_BYTES), maximum: None }).ok();
    }
    // A separate thread detects that the parent has exited, even if the solution never returns.
    let (sender, runs) = mpsc::channel();
    thread::spawn(move || {
        let start_run = |seed: Option<u64>| {
            let (commands, writer) = io::pipe().ok()?;
            sender.send((BufReader::new(commands), seed)).ok().map(|()| writer)
        };
        let mut writer = start_run(None);
        for line in io::stdin().lines().map_while(Result::ok) {
            if let Some(seed) = line.strip_prefix(MESSAGE_PREFIX) {
                // Dropping the old writer ends the input of the old run.
                writer = start_run(seed.parse().ok());
            } else if let Some(writer) = &mut writer {
                writeln!(writer, "{line}").ok();
            }
        }
        process::exit(0);
    });
    runs
}

/// `targets` has the fields of `CoverageTargets`. It is None if `solution` has no probes.
pub fn serve_window<S: Clone + Default>(
    solution: WindowSolution<S>,
    names: &Names,
    records_lines: bool,
    targets: Option<(&[u32], &[f64])>,
) -> io::Result<()> {
    let (commands, _) = start_server().recv().map_err(io::Error::other)?;
    let is_traced = targets.is_some();
    let (mark_lines, compared_numbers) = targets.unwrap_or_default();
    send_event(&RunnerEvent::CoverageTargets(CoverageTargets {
        mark_lines: mark_lines.iter().copied().collect(),
        compared_numbers: compared_numbers.to_vec(),
    }));
    let send_trace = if records_lines { send_trace_event } else { send_call_or_new_line };
    let mut game = Game::new(solution, names);
    send_game_state(&mut game, &[], is_traced);
    for command in commands.lines().map_while(Result::ok) {
        let before = game.t.drawing.clone();
        let numbers: Vec<f64> = command.split(' ').filter_map(|word| word.parse().ok()).collect();
        let click = match numbers[..] {
            [x, y] => Click::Left(x, y),
            _ => Click::Right,
        };
        record_events(true, send_trace, || game.handle_click(click));
        send_game_state(&mut game, &before, is_traced);
    }
    Ok(())
}

fn send_game_state<S: Clone + Default>(game: &mut Game<S>, before: &[Primitive], is_traced: bool) {
    let diff = DrawingDiff::new(before, &game.t.drawing);
    send_event(&RunnerEvent::Drawing { diff, duration: FrameDuration::Final });
    send_event(&RunnerEvent::Ready(SolutionState {
        variables: game.read_variables().format_values(),
        warnings: std::mem::take(&mut game.t.warnings),
        size: Some(SCENE_SIZE),
        is_untraced: !is_traced,
        has_opened_window: true,
        has_entered_event_loop: true,
        handles_left_clicks: true,
        handles_right_clicks: true,
        ..SolutionState::default()
    }));
}

fn send_call_or_new_line(event: TraceEvent) {
    thread_local! {
        static SENT_LINES: RefCell<BTreeSet<u32>> = const { RefCell::new(BTreeSet::new()) };
    }
    match event {
        TraceEvent::Line(line) if !SENT_LINES.with_borrow_mut(|lines| lines.insert(line)) => {}
        TraceEvent::Line(_) | TraceEvent::Truncated | TraceEvent::Call(_) => {
            send_trace_event(event)
        }
        _ => {}
    }
}

fn send_trace_event(event: TraceEvent) {
    if let TraceEvent::Call(call) = event {
        send_terminal_event(TerminalEvent::Called(&call));
        send_terminal_event(TerminalEvent::Returned(&call));
    } else {
        send_event(&RunnerEvent::Trace(event));
    }
}

fn send_terminal_event(event: TerminalEvent) {
    let runner_event = match event {
        TerminalEvent::Called(Call { name, arguments, line, .. }) => {
            RunnerEvent::Called { name: name.clone(), arguments: arguments.clone(), line: *line }
        }
        TerminalEvent::Returned(call) => {
            let result = call.result.clone().unwrap_or("()".to_string());
            RunnerEvent::Returned { result: Some(result), line: 0 }
        }
        TerminalEvent::Board(board) => {
            let cell = |position| match board.get(&position) {
                Some(Some(player)) => player.to_string(),
                _ => String::new(),
            };
            let cells = [1, 2, 3, 4, 5, 6, 7, 8, 9].map(cell);
            RunnerEvent::Dictionary(Dictionary {
                name: "board".to_string(),
                cells,
                has_all_keys: true,
            })
        }
        TerminalEvent::Prompted { prompt, line } => RunnerEvent::Prompted(Prompt {
            text: prompt.to_string(),
            expects_number: false,
            site: line.into(),
        }),
    };
    send_event(&runner_event);
}

fn send_panic(panic: &PanicHookInfo) {
    let PanicDescription { file_name: file, line, message } = describe_panic(panic);
    send_event(&RunnerEvent::Exception(Exception {
        kind: "panic".to_string(),
        message,
        file,
        line,
    }));
}

fn send_event(runner_event: &RunnerEvent) {
    let json = serde_json_lenient::to_string(runner_event).expect("the type serializes to JSON");
    io::stdout().write_all(format!("{MESSAGE_PREFIX}{json}\n").as_bytes()).ok();
}
