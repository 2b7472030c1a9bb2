//! Drawings, the `t` that appends to them, and their output to a window or an SVG file.

pub mod color;
pub mod drawing;
pub mod geometry;
pub mod save;
pub mod screen;
pub mod svg;
pub mod t;
pub mod text;
