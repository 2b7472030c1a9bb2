//! Records what a solution's code does during one click, in either language.

pub mod call;
pub mod execution;
pub mod panic;
pub mod probe;
pub mod recorder;
