//! CPU affinity. Every turtle call passes through three threads in sequence. On Linux, waking a
//! thread on another core can take longer than the call itself.

#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// The cores that the program had before `pin_to_current_core`.
#[cfg(target_os = "linux")]
static ORIGINAL_CORES: std::sync::OnceLock<Option<CpuSet>> = std::sync::OnceLock::new();

/// Pins this thread to its core. Call it just before `Turtle::new`, whose window process inherits
/// the affinity.
pub fn pin_to_current_core() {
    #[cfg(target_os = "linux")]
    {
        ORIGINAL_CORES.get_or_init(|| sched_getaffinity(None).ok());
        let mut pinned = CpuSet::new();
        pinned.set(sched_getcpu());
        sched_setaffinity(None, &pinned).ok();
    }
}

/// Restores the original affinity while `spawn` runs, so that its threads and processes are not
/// pinned.
pub fn run_unpinned<T>(spawn: impl FnOnce() -> T) -> T {
    #[cfg(target_os = "linux")]
    if let (Some(Some(original)), Ok(pinned)) = (ORIGINAL_CORES.get(), sched_getaffinity(None)) {
        sched_setaffinity(None, original).ok();
        let result = spawn();
        sched_setaffinity(None, &pinned).ok();
        return result;
    }
    spawn()
}
