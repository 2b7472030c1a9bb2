//! A student's Python file, and the interpreter that runs it through `tic_tac_toe_runner`.

mod display;
mod environment;
pub mod facts;
pub mod installation;
pub mod source;

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use anyhow::Context;
use include_dir::{Dir, include_dir};

use crate::runner::python::display::{Display, DisplayError};
use crate::runner::python::facts::{SourceFacts, SourceParser};
use crate::runner::python::installation::Installation;
use crate::runner::python::source::read_code;
use crate::runner::settings::RunSettings;
use crate::runner::temporary_directory::TemporaryDirectory;

pub const PYTHON_REFERENCE: &str = include_str!("../../../../../python/window_game.py");

/// The runner's clock starts at a time that grows with the seed, and must be a valid date.
pub const SEED_COUNT: u64 = 10_000;

const PACKAGE: &str = "tic_tac_toe_runner";
static RUNNER: Dir = include_dir!("$CARGO_MANIFEST_DIR/python/tic_tac_toe_runner");

/// A Python installation with the runner package installed in `temporary_directory`.
pub struct Interpreter {
    pub installation: Installation,
    pub parser: SourceParser,
    /// Initialized when the first window is needed.
    display: OnceLock<Result<Display, DisplayError>>,
    pub temporary_directory: Arc<TemporaryDirectory>,
}

#[derive(Clone)]
pub struct PythonProgram {
    pub interpreter: Arc<Interpreter>,
    pub file: PathBuf,
    /// Bytes, because Python itself determines the encoding.
    pub code: Arc<[u8]>,
    /// If set, the program can read only this directory and Python's own files.
    pub visible_directory: Option<PathBuf>,
    facts: Arc<OnceLock<SourceFacts>>,
}

impl Interpreter {
    pub fn new(
        requested_path: Option<&Path>,
        temporary_directory: &Arc<TemporaryDirectory>,
    ) -> anyhow::Result<Arc<Interpreter>> {
        let installation = installation::find_python(requested_path)?;
        write_runner(temporary_directory).context("The temporary directory cannot be written")?;
        let script = temporary_directory.get_path()?.join(PACKAGE).join("facts.py");
        Ok(Arc::new(Interpreter {
            parser: SourceParser::new(installation.path.clone(), script),
            installation,
            display: OnceLock::new(),
            temporary_directory: temporary_directory.clone(),
        }))
    }

    /// Fails if this machine cannot run a turtle program.
    pub fn prepare_display(&self) -> anyhow::Result<()> {
        match self.display.get_or_init(|| Display::find_or_start(&self.installation)) {
            Ok(_) => Ok(()),
            Err(error) => Err(error.clone().into()),
        }
    }
}

fn write_runner(temporary_directory: &TemporaryDirectory) -> io::Result<()> {
    let directory = temporary_directory.get_path()?.join(PACKAGE);
    fs::create_dir(&directory)?;
    RUNNER.extract(directory)
}

impl PythonProgram {
    pub fn read_file(interpreter: &Arc<Interpreter>, file: &Path) -> io::Result<PythonProgram> {
        Ok(PythonProgram {
            interpreter: interpreter.clone(),
            code: read_code(file)?.into(),
            file: path::absolute(file)?,
            visible_directory: None,
            facts: Arc::default(),
        })
    }

    pub fn create_reference(interpreter: &Arc<Interpreter>) -> io::Result<PythonProgram> {
        let file =
            interpreter.temporary_directory.create_subdirectory()?.keep().join("window_game.py");
        fs::write(&file, PYTHON_REFERENCE)?;
        PythonProgram::read_file(interpreter, &file)
    }

    pub fn get_file_name(&self) -> String {
        self.file.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn get_facts(&self) -> &SourceFacts {
        self.facts.get_or_init(|| self.interpreter.parser.parse_code(&self.code))
    }

    pub fn is_console_program(&self) -> bool {
        !self.get_facts().has_window() && self.interpreter.parser.is_console_program(&self.file)
    }

    pub fn decode_source(&self) -> String {
        source::decode_source(&self.code)
    }

    /// `directory` is empty, and receives every file that the program writes.
    pub fn build_command(&self, directory: &Path, settings: RunSettings) -> io::Result<Command> {
        let interpreter = &self.interpreter;
        let mut command = Command::new(&interpreter.installation.path);
        command.current_dir(interpreter.temporary_directory.get_path()?);
        command.args(["-X", "utf8", "-c", &format!("import {PACKAGE}.main")]);
        command.args([interpreter.temporary_directory.get_path()?, directory, &self.file]);
        let seed = (settings.seed % SEED_COUNT).to_string();
        command.arg(&seed).arg(self.visible_directory.clone().unwrap_or_default());
        for (is_enabled, flag) in [
            (settings.is_console, "console"),
            (settings.records_calls, "calls"),
            (settings.records_lines, "lines"),
        ] {
            if is_enabled {
                command.arg(flag);
            }
        }

        environment::restrict_variables(&mut command);
        // Otherwise the order of a set would depend on which run started the interpreter.
        command.env("PYTHONHASHSEED", if settings.reuses_process { "0" } else { &seed });
        // Otherwise NumPy reserves memory for every core, and exceeds the memory limit.
        command.env("OPENBLAS_NUM_THREADS", "1");
        if let Some(Ok(display)) = interpreter.display.get() {
            display.configure_command(&mut command);
        }
        Ok(command)
    }
}
