//! Explains why a program does not start, for either assignment.

use crate::analysis::prompt::PromptResponder;
use crate::grading::precondition::PreconditionError;
use crate::runner::python::PythonProgram;
use crate::runner::response::{Response, RunError};

/// Fails if the file cannot be Python code.
pub fn check_file_content(program: &PythonProgram) -> Result<(), PreconditionError> {
    let starts_with_any =
        |prefixes: &[&[u8]]| prefixes.iter().any(|prefix| program.code.starts_with(prefix));
    if starts_with_any(&[b"\xff\xfe", b"\xfe\xff"]) {
        Err(PreconditionError::Utf16)
    } else if starts_with_any(&[b"PK\x03\x04", b"%PDF", b"{\\rtf"]) {
        Err(PreconditionError::Document)
    } else if program.decode_source().trim().is_empty() {
        Err(PreconditionError::Empty)
    } else {
        Ok(())
    }
}

/// The note for a solution that has no verdict but `unsure`. It is None if nothing was typed.
pub fn describe_stop(inputs: &str, last_line: Option<&String>) -> Option<String> {
    let ending = last_line.map(|line| format!(" The last line was \"{}\".", line.trim()));
    (!inputs.is_empty()).then(|| format!("check typed: {inputs}.{}", ending.unwrap_or_default()))
}

/// Python and Tk give some causes only as text, so those are recognized by their messages.
pub fn classify_startup_error(
    run_error: &RunError,
    startup: &Response,
    responder: &PromptResponder,
) -> PreconditionError {
    let RunError::Exception(exception) = run_error else {
        return PreconditionError::StartupFailed(run_error.clone());
    };
    let (message, run_error) = (&exception.message, run_error.clone());
    if let Some(import) = startup.imports.iter().find(|import| import.shadows_standard_module) {
        let file = import.file.clone();
        let module = file.split(['.', '/', '\\']).next().unwrap_or(&file).to_string();
        PreconditionError::ShadowedModule { file, module, run_error: Box::new(run_error) }
    } else if exception.kind == "UnicodeDecodeError" && exception.line.is_none()
        || exception.kind == "SyntaxError"
            && (message.contains("encoding") || message.contains("utf-8"))
    {
        PreconditionError::NotUtf8 { file: exception.file.clone() }
    } else if message.contains("couldn't open") || exception.kind == "FileNotFoundError" {
        PreconditionError::MissingFile(run_error)
    } else if responder.may_have_caused(exception) {
        PreconditionError::RejectedInput(run_error)
    } else {
        PreconditionError::StartupFailed(run_error)
    }
}
