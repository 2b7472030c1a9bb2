//! Python's `print` and `input`, for the console game.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io::{self, BufRead, ErrorKind, IsTerminal, Read, Write};
use std::panic::Location;

use anstream::{AutoStream, ColorChoice};
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{Config, Editor};

use crate::game::rules::Player;
use crate::trace::call::Call;

/// The exit status that shells use for Ctrl+C.
pub const INTERRUPTED_STATUS: u8 = 130;

/// Only a wrong file or pipe reaches this limit.
pub const MAX_LINE_BYTES: u64 = 10_000;

const BYTE_ORDER_MARK: char = '\u{feff}';
/// Windows PowerShell saves files as UTF-16.
const UTF_16_BYTE_ORDER_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];
const INPUT_ENDED: &str = "The input ended before the game did.";

/// The `()` is a rustyline helper that does nothing. Without a helper, a prompt loses its colors.
type LineEditor = Editor<(), DefaultHistory>;

/// What the game reports to `check` while it runs.
pub enum TerminalEvent<'a> {
    Called(&'a Call),
    Returned(&'a Call),
    Board(&'a BTreeMap<usize, Option<Player>>),
    /// `line` is that of the call that prompts.
    Prompted {
        prompt: &'a str,
        line: u32,
    },
}

pub struct Terminal<'a> {
    reader: &'a mut dyn BufRead,
    /// Enables the arrow keys. None if the input is a file or a pipe.
    editor: Option<LineEditor>,
    is_first_line: bool,
    pub is_tracing: bool,
    pub listener: Option<fn(TerminalEvent)>,
}

impl<'a> Terminal<'a> {
    pub fn new(reader: &'a mut dyn BufRead) -> Terminal<'a> {
        Terminal { reader, editor: None, is_first_line: true, is_tracing: false, listener: None }
    }

    pub fn enable_line_editing(&mut self) {
        if !io::stdin().is_terminal() {
            return;
        }
        // Each line of a paste is one input.
        let config = Config::builder().bracketed_paste(false).build();
        // The editor shows no prompt unless it detects a terminal itself. Git Bash's terminal can
        // be a pipe.
        if let Ok(mut editor) = LineEditor::with_config(config)
            && editor.dimensions().is_some()
        {
            editor.set_helper(Some(()));
            self.editor = Some(editor);
        }
    }

    pub fn print_line(&mut self, text: &str) -> io::Result<()> {
        writeln!(anstream::stdout(), "{text}")
    }

    /// Calls `function`, records the call, and returns its result.
    #[track_caller]
    pub fn record_call<T: Debug + 'static>(
        &mut self,
        name: &str,
        arguments: &str,
        function: impl FnOnce() -> T,
    ) -> T {
        let mut call = Call {
            name: name.to_string(),
            arguments: arguments.to_string(),
            result: None,
            line: Location::caller().line(),
        };
        self.notify_listener(TerminalEvent::Called(&call));
        let result = function();
        call.result = (TypeId::of::<T>() != TypeId::of::<()>()).then(|| format!("{result:?}"));
        self.notify_listener(TerminalEvent::Returned(&call));
        self.print_trace(&call.to_string());
        result
    }

    pub fn record_board(&mut self, board: &BTreeMap<usize, Option<Player>>) {
        self.notify_listener(TerminalEvent::Board(board));
        self.print_trace(&format!("board = {board:?}"));
    }

    fn print_trace(&mut self, text: &str) {
        if self.is_tracing {
            // If standard output is closed, the next prompt reports the error.
            self.print_line(&format!("  [{text}]")).ok();
        }
    }

    fn notify_listener(&self, event: TerminalEvent) {
        if let Some(listener) = self.listener {
            listener(event);
        }
    }

    /// Shows `prompt`, and returns one line without its surrounding whitespace.
    #[track_caller]
    pub fn read_input(&mut self, prompt: &str) -> io::Result<String> {
        let line = match &mut self.editor {
            Some(editor) => edit_line(editor, prompt)?,
            None => self.read_line(prompt)?,
        };
        Ok(line.trim_start_matches(BYTE_ORDER_MARK).trim().to_string())
    }

    /// Like `read_input`, but skips empty lines.
    #[track_caller]
    pub fn read_nonempty_input(&mut self, prompt: &str) -> io::Result<String> {
        let mut line = self.read_input(prompt)?;
        while line.is_empty() {
            line = self.read_input(if self.editor.is_some() { prompt } else { "" })?;
        }
        Ok(line)
    }

    #[track_caller]
    fn read_line(&mut self, prompt: &str) -> io::Result<String> {
        match self.listener {
            Some(listener) => {
                listener(TerminalEvent::Prompted { prompt, line: Location::caller().line() })
            }
            None => write!(anstream::stdout(), "{prompt}")?,
        }
        io::stdout().flush()?;

        let mut line = Vec::new();
        let mut reader = self.reader.take(MAX_LINE_BYTES + 1);
        reader.read_until(b'\n', &mut line)?;
        let is_first_line = std::mem::take(&mut self.is_first_line);
        let message = if line.is_empty() {
            INPUT_ENDED.to_string()
        } else if is_first_line && UTF_16_BYTE_ORDER_MARKS.iter().any(|bom| line.starts_with(bom)) {
            "The input is in UTF-16. Save it as UTF-8.".to_string()
        } else if reader.limit() == 0 && !line.ends_with(b"\n") {
            format!("A line of input is longer than {MAX_LINE_BYTES} bytes.")
        } else {
            return Ok(String::from_utf8_lossy(&line).into_owned());
        };
        self.print_line("")?;
        Err(io::Error::other(message))
    }
}

fn edit_line(editor: &mut LineEditor, prompt: &str) -> io::Result<String> {
    let unstyled_prompt = anstream::adapter::strip_str(prompt).to_string();
    let has_color = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let displayed_prompt = if has_color { prompt } else { &unstyled_prompt };
    loop {
        match editor.readline(&(&unstyled_prompt, displayed_prompt)) {
            Ok(line) => return Ok(line),
            // Invalid UTF-8 discards only this line.
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {}
            Err(ReadlineError::Eof) => return Err(io::Error::other(INPUT_ENDED)),
            Err(ReadlineError::Interrupted) => return Err(ErrorKind::Interrupted.into()),
            Err(error) => return Err(io::Error::other(error)),
        }
    }
}
