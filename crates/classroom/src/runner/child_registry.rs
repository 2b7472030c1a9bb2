//! Tracks the running child processes, so that an interrupt can kill them all.

use std::collections::BTreeSet;
use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

static CHILD_IDS: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// The child gets no signals from this terminal, and opens no console window.
pub fn spawn_child(command: &mut Command) -> io::Result<Child> {
    cfg_select! {
        windows => {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
        }
        _ => {
            std::os::unix::process::CommandExt::process_group(command, 0);
        }
    }
    let mut child_ids = lock_child_ids();
    let child = command.spawn()?;
    child_ids.insert(child.id());
    Ok(child)
}

/// Also kills the child's descendants. On Windows, the Python runner's job object does that.
pub fn kill_child(child: &mut Child) {
    lock_child_ids().remove(&child.id());
    if cfg!(unix) {
        kill_process_tree(child.id());
    }
    child.kill().ok();
    child.wait().ok();
}

/// Call this only before exiting. It keeps the lock, so that no other thread spawns a child or
/// reports a result.
pub fn kill_all_children() {
    let child_ids = lock_child_ids();
    child_ids.iter().copied().for_each(kill_process_tree);
    std::mem::forget(child_ids);
}

fn lock_child_ids() -> MutexGuard<'static, BTreeSet<u32>> {
    CHILD_IDS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn kill_process_tree(id: u32) {
    cfg_select! {
        windows => {
            Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output().ok();
        }
        _ => {
            use rustix::process::{Pid, Signal, kill_process_group};
            if let Some(group) = Pid::from_raw(id as i32) {
                kill_process_group(group, Signal::KILL).ok();
            }
        }
    }
}
