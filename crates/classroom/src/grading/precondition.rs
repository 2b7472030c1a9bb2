//! The reasons why a solution cannot be graded at all.

use crate::runner::protocol::Exception;
use crate::runner::response::RunError;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PreconditionError {
    // The file.
    #[error("{0}")]
    NoSolution(String),
    #[error("The file cannot be read: {0}.")]
    Unreadable(String),
    #[error("The file is saved as UTF-16, which Python cannot read. Save it as UTF-8.")]
    Utf16,
    #[error("This is a document, and not Python code. Save the code from Thonny.")]
    Document,
    #[error("The file is empty.")]
    Empty,
    #[error("This is a console program, and opens no turtle window.")]
    ConsoleProgram,
    #[error("This is a window program, and not a console one.")]
    WindowProgram,

    #[error("It could not be graded, because on two attempts {0}. The machine may be the cause.")]
    MachineFault(String),

    // Startup, in either assignment.
    #[error("It does not start: {0}")]
    StartupFailed(RunError),
    #[error(
        "It does not start: a file named {file} hides Python's own {module} module. Rename that \
         file. Python says: {run_error}"
    )]
    ShadowedModule { file: String, module: String, run_error: Box<RunError> },
    #[error(
        "It does not start: {file} is not saved as UTF-8. Notepad calls that ANSI, and Python \
         rejects its accented letters. Save it as UTF-8."
    )]
    NotUtf8 { file: String },
    #[error("It does not start: it needs a picture or file that is not beside it. {0}")]
    MissingFile(RunError),
    #[error("It stopped after a question, perhaps because of what check typed. {0}")]
    RejectedInput(RunError),

    // The window assignment.
    #[error(
        "The file has mark, but not the starter code that calls it. Put mark above the starter's \
         line."
    )]
    MissingStarter,
    #[error(
        "The starter's last lines are missing, so the game never starts. The file must end with \
         reset(None,None), t.onscreenclick(mark,btn = 1), t.onscreenclick(reset,btn = 3) and \
         t.done()."
    )]
    MissingLastLines,
    #[error("The program opens no turtle window.")]
    NoWindow,
    #[error("The program exits, or closes its window, before the first click.")]
    ExitedBeforeClick,
    #[error("The window does not show the starter's grid, of 100-pixel squares from -150 to 150.")]
    NoGrid,
    #[error(
        "Nothing listens for left clicks. The starter ends with t.onscreenclick(mark,btn = 1)."
    )]
    NoClickHandler,
    #[error("At the first click, {0}")]
    FirstClickFailed(RunError),
    #[error("mark is still the starter's: it only draws a circle at the click.")]
    UnchangedMark,
    #[error("One click plays both X and O. check grades only games for two people.")]
    PlaysBothSides,
    #[error("It says \"{message}\", and the first click plays nothing. Try it by hand.")]
    TitleScreen { message: String },

    // The console assignment.
    #[error("It asks for a row and a column, and not for a position from 1 to 9.")]
    RowAndColumn,
    #[error("The program ends without asking anything.")]
    NoPrompt,
    #[error("check found no prompt at which a position from 1 to 9 is played.")]
    NoMovePrompt,
}

impl PreconditionError {
    pub fn get_exception(&self) -> Option<&Exception> {
        use PreconditionError::*;
        match self {
            StartupFailed(RunError::Exception(exception))
            | MissingFile(RunError::Exception(exception))
            | RejectedInput(RunError::Exception(exception))
            | FirstClickFailed(RunError::Exception(exception)) => Some(exception),
            _ => None,
        }
    }
}
