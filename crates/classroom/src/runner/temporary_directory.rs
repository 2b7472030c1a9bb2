//! The temporary directory of one command. It is deleted on exit, and on Ctrl+C.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::{fs, io, process};

use engine::game::terminal::INTERRUPTED_STATUS;
use tempfile::TempDir;

use crate::runner::child_registry::kill_all_children;

pub struct TemporaryDirectory {
    /// Created on first use. A Rust solution never needs it.
    directory: OnceLock<io::Result<TempDir>>,
}

impl TemporaryDirectory {
    /// Also installs the Ctrl+C handler, which kills every child process and deletes the directory.
    pub fn new() -> Arc<TemporaryDirectory> {
        let temporary_directory = Arc::new(TemporaryDirectory { directory: OnceLock::new() });
        let weak = Arc::downgrade(&temporary_directory);
        // This fails only if SIGINT is ignored, as in a background job.
        ctrlc::try_set_handler(move || {
            weak.upgrade().map_or_else(kill_all_children, |directory| directory.clean_up());
            process::exit(INTERRUPTED_STATUS.into())
        })
        .ok();
        temporary_directory
    }

    pub fn get_path(&self) -> io::Result<&Path> {
        match self.directory.get_or_init(|| TempDir::with_prefix("tic-tac-toe-")) {
            Ok(directory) => Ok(directory.path()),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }

    pub fn create_subdirectory(&self) -> io::Result<TempDir> {
        TempDir::with_prefix_in("", self.get_path()?)
    }

    /// Fails if the directory has no room for another megabyte.
    pub fn check_free_space(&self) -> io::Result<()> {
        tempfile::tempfile_in(self.get_path()?)?.write_all(&vec![1; 1 << 20])
    }

    /// Kills every child process and deletes the directory. Call it only before exiting.
    pub fn clean_up(&self) {
        kill_all_children();
        if let Some(Ok(directory)) = self.directory.get() {
            // A process that is being killed can still create a file.
            for _attempt in 0..10 {
                fs::remove_dir_all(directory).ok();
            }
        }
    }
}
