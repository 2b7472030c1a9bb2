//! Facts about a file's source code, from Python's own parser. No pass or fail depends on them.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;

use crate::runner::python::source::read_code;

/// A file that cannot be read or parsed has the default facts.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SourceFacts {
    /// The top-level name of each imported module.
    pub imports: Vec<String>,
    /// The string constants that could be paths.
    pub strings: Vec<String>,
    pub reads_input: bool,
    pub uses_starter: bool,
    /// Whether it defines `mark` or `checkStatus`.
    pub defines_game: bool,
    /// A checksum of the syntax tree of each top-level function and class.
    pub definitions: HashMap<String, u32>,
    /// The first argument of each call of `onscreenclick`.
    pub click_handlers: Vec<String>,
    /// The lines at which the result of `check_status` is tested for truth.
    pub truth_tested_lines: Vec<u32>,
}

impl SourceFacts {
    pub fn has_window(&self) -> bool {
        self.uses_starter || self.imports.iter().any(|name| name == "turtle" || name == "tkinter")
    }
}

/// Runs facts.py in one process, which starts on first use.
pub struct SourceParser {
    python: PathBuf,
    script: PathBuf,
    process: Mutex<Option<Child>>,
}

impl SourceParser {
    pub fn new(python: PathBuf, script: PathBuf) -> SourceParser {
        SourceParser { python, script, process: Mutex::new(None) }
    }

    pub fn read_facts(&self, file: &Path) -> SourceFacts {
        read_code(file).map(|code| self.parse_code(&code)).unwrap_or_default()
    }

    pub fn parse_code(&self, code: &[u8]) -> SourceFacts {
        let mut process = self.process.lock().unwrap_or_else(PoisonError::into_inner);
        // Deeply nested code can crash the parser. The next file then starts a new process.
        self.request_facts(&mut process, code).unwrap_or_else(|_| {
            *process = None;
            SourceFacts::default()
        })
    }

    /// Whether `file` reads standard input, and neither it nor a module in its directory imports a
    /// window library.
    pub fn is_console_program(&self, file: &Path) -> bool {
        let facts = self.read_facts(file);
        let read_module =
            |module: &String| self.read_facts(&file.with_file_name(format!("{module}.py")));
        let mut modules: Vec<SourceFacts> = facts.imports.iter().map(read_module).collect();
        modules.push(facts);
        !modules.iter().any(SourceFacts::has_window)
            && modules.iter().any(|facts| facts.reads_input)
    }

    /// The next request starts it again.
    pub fn stop_process(&self) {
        // `wait` closes the standard input, which ends the script.
        if let Some(mut child) = self.process.lock().unwrap_or_else(PoisonError::into_inner).take()
        {
            child.wait().ok();
        }
    }

    fn request_facts(&self, process: &mut Option<Child>, code: &[u8]) -> io::Result<SourceFacts> {
        let child = match process {
            Some(child) => child,
            None => {
                let mut command = Command::new(&self.python);
                command.args(["-I", "-S"]).arg(&self.script);
                command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
                process.insert(command.spawn()?)
            }
        };
        let (Some(input), Some(output)) = (&mut child.stdin, &mut child.stdout) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        writeln!(input, "{}", code.len())?;
        input.write_all(code)?;
        let mut reply = String::new();
        BufReader::new(output).read_line(&mut reply)?;
        serde_json_lenient::from_str(&reply).map_err(io::Error::other)
    }
}

impl Drop for SourceParser {
    fn drop(&mut self) {
        self.stop_process();
    }
}
