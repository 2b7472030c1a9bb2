//! Extracts marks, boards, prompts and announcements from a solution's output.

pub mod announcement;
pub mod announcement_parser;
pub mod board_template;
pub mod canvas_observer;
pub mod marks;
pub mod prompt;
pub mod shapes;
pub mod tokenizer;
pub mod visibility;
