//! The settings for one run of a solution.

#[derive(Clone, Copy, Debug, Default)]
pub struct RunSettings {
    pub is_console: bool,
    /// Seeds the solution's random number generator.
    pub seed: u64,
    /// Recording slows a Python window program down, so it is enabled only where the calls are
    /// displayed.
    pub records_calls: bool,
    /// Records an `ExecutionTrace` for each click. It requires `records_calls`.
    pub records_lines: bool,
    /// Runs the solution in a process that has run it before, if one is idle. All such
    /// runs of one solution must differ only in `seed`.
    pub reuses_process: bool,
}
