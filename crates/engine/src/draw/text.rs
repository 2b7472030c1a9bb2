//! Text in a drawing, and the sanitizing that makes any text safe to display.

use serde::{Deserialize, Serialize};

use crate::draw::color::Color;
use crate::draw::geometry::{Point, Rect};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub content: String,
    /// As in Python, the y is at the bottom of descenders such as g and y.
    pub position: Point,
    /// The fraction of the width that is left of `position`: `LEFT`, `CENTER` or `RIGHT`.
    pub align: f64,
    pub size: f64,
    pub is_bold: bool,
    #[serde(default)]
    pub is_monospace: bool,
    pub color: Color,
    /// A wider text shrinks to this width.
    pub max_width: Option<f64>,
}

pub const LEFT: f64 = 0.0;
pub const CENTER: f64 = 0.5;
pub const RIGHT: f64 = 1.0;

/// In characters. The rest is not displayed.
const MAX_TEXT_LENGTH: usize = 1000;

// The metrics of Arial, Python's default font, as fractions of the font size.
const DESCENT: f64 = 0.21;
const CAP_HEIGHT: f64 = 0.72;
const LINE_HEIGHT: f64 = 1.15;

impl Text {
    pub fn new(content: &str, position: Point, align: f64, size: f64, color: Color) -> Text {
        Text {
            content: content.to_string(),
            position,
            align,
            size,
            is_bold: false,
            is_monospace: false,
            color,
            max_width: None,
        }
    }

    pub fn get_baseline(&self) -> f64 {
        self.position.1 + DESCENT * self.size
    }

    /// Estimates the bounding box of one line. It uses no font, so it is the same on every machine.
    pub fn estimate_bounds(&self) -> Rect {
        let measure_width =
            |content: &str| content.chars().map(estimate_character_width).sum::<f64>() * self.size;
        let start = self.position.0 - self.align * measure_width(&self.content);
        let right = start + measure_width(self.content.trim_end());
        let left = right - measure_width(self.content.trim());
        let is_lowercase = self.content.trim().chars().all(char::is_lowercase);
        let height = if is_lowercase { 0.52 } else { CAP_HEIGHT } * self.size;
        Rect { left, right, bottom: self.get_baseline(), top: self.get_baseline() + height }
    }

    /// Returns one sanitized text for each line. The last line is at `position`.
    pub fn split_lines(&self) -> Vec<Text> {
        let content: String = self.content.chars().take(MAX_TEXT_LENGTH).collect();
        let (x, y) = self.position;
        let mut lines = Vec::new();
        for (index_from_bottom, line) in content.rsplit('\n').enumerate() {
            let position = (x, y + LINE_HEIGHT * self.size * index_from_bottom as f64);
            lines.insert(0, Text { content: sanitize_text(line), position, ..*self });
        }
        lines
    }
}

fn estimate_character_width(character: char) -> f64 {
    match character {
        ' ' => 0.28,
        _ if character.is_lowercase() || character.is_numeric() => 0.55,
        _ => CAP_HEIGHT,
    }
}

/// Converts `text` to one line that is safe to display in a terminal, a window or a file.
pub fn sanitize_text(text: &str) -> String {
    let mut line = text.replace(char::is_whitespace, " ");
    line.retain(|character| !is_unsafe_character(character));
    line
}

/// Control characters, bidirectional overrides, and two code points that XML forbids.
pub fn is_unsafe_character(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}
