//! `--explain` and `compare`: one or two solutions, with clicks and lines that the lecturer steps
//! through.

mod click_grader;
mod code_panel;
pub mod command;
mod heading;
mod history;
mod labels;
mod lesson;
mod notes;
mod outcome;
mod panel;
mod player;
mod scene;
mod session;
mod syntax;
mod text_grid;
mod trace_printer;
mod view;
