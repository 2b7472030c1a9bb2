//! The arguments of the classroom's commands. The field comments are the `--help` text.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct CheckArgs {
    /// Python files, or a class's directory or zip. Default: the Rust solution in this project
    pub files: Vec<PathBuf>,

    /// Grade the console assignment instead of the window assignment
    #[arg(long)]
    pub console: bool,

    /// Choose the assignment from the files' imports
    #[arg(long, conflicts_with = "console")]
    pub either: bool,

    /// Print a table for a spreadsheet, with a row for each file
    #[arg(long)]
    pub csv: bool,

    /// Print the whole result as JSON
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,

    /// Write grades.csv, an index page and a page for each student to this directory, or add to the
    /// report that is there
    #[arg(long, value_name = "DIRECTORY")]
    pub report: Option<PathBuf>,

    /// The Python to use, if not Thonny's or the one on the path
    #[arg(long, value_name = "PATH")]
    pub python: Option<PathBuf>,
}

/// The options that only `--explain` and `compare` take.
#[derive(Args, Default, PartialEq)]
pub struct LectureArgs {
    /// With --explain or compare: open on the last click of --moves
    #[arg(long)]
    pub at_end: bool,

    /// With --explain or compare: the Python to use, if not Thonny's or the one on the path
    #[arg(long, value_name = "PATH")]
    pub python: Option<PathBuf>,
}
