//! Places text in the rows and columns of a rectangle.

use engine::draw::color::Color;
use engine::draw::drawing::Primitive;
use engine::draw::geometry::Rect;
use engine::draw::text::{LEFT, Text, sanitize_text};
use textwrap::core::display_width;

/// The advance of the monospace font, as a fraction of the font size.
const CHARACTER_WIDTH: f64 = 0.602;
const ROW_HEIGHT: f64 = 1.2;

#[derive(Clone, Copy)]
pub struct TextGrid {
    pub rect: Rect,
    pub font_size: f64,
}

impl TextGrid {
    pub fn count_rows(&self) -> usize {
        (self.rect.get_size().1 / (ROW_HEIGHT * self.font_size)) as usize
    }

    pub fn count_columns(&self) -> usize {
        (self.rect.get_size().0 / (CHARACTER_WIDTH * self.font_size)) as usize
    }

    /// Returns the area of `row`, from `column` to the right edge.
    pub fn get_row_rect(&self, row: usize, column: usize) -> Rect {
        let get_top =
            |row: usize| (self.rect.top - ROW_HEIGHT * self.font_size * row as f64).round();
        let left = self.rect.left + CHARACTER_WIDTH * self.font_size * column as f64;
        Rect { left, right: self.rect.right, bottom: get_top(row + 1), top: get_top(row) }
    }

    pub fn create_text(
        &self,
        content: &str,
        row: usize,
        column: usize,
        color: Color,
        is_bold: bool,
    ) -> Primitive {
        let rect = self.get_row_rect(row, column);
        let content = sanitize_text(content);
        let position = (rect.left, rect.bottom + 0.05 * self.font_size);
        let text = Text::new(&content, position, LEFT, self.font_size, color);
        // A glyph from another font can be wider than its columns.
        let width = CHARACTER_WIDTH * self.font_size * display_width(&content) as f64;
        let max_width = (!content.is_ascii()).then_some(width + 1.0);
        Primitive::Text(Text { is_bold, is_monospace: true, max_width, ..text })
    }
}
