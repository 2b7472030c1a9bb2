//! A drawing is a value: a list of lines, circles, fills and texts. It needs no window, so it can
//! be stored for undo, analyzed by the grader, or saved. Lengths are turtle steps, and y points up.

use serde::{Deserialize, Serialize};

use crate::draw::color::Color;
use crate::draw::geometry::{Circle, Line, Point, Rect};
use crate::draw::text::Text;

/// In z-order, from back to front.
pub type Drawing = Vec<Primitive>;

/// Only an infinite loop reaches this limit, in either language.
pub const MAX_PRIMITIVE_COUNT: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Primitive {
    Line(Line),
    Circle(Circle),
    /// Uses the even-odd fill rule, as Tk does.
    Fill {
        corners: Vec<Point>,
        color: Color,
    },
    Text(Text),
}

/// A change to a drawing: it keeps the first `common_prefix_length` primitives, then appends `added`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DrawingDiff {
    pub common_prefix_length: usize,
    pub added: Drawing,
}

impl DrawingDiff {
    /// Returns the diff that changes `old` to `new`.
    pub fn new(old: &[Primitive], new: &[Primitive]) -> DrawingDiff {
        let common_prefix_length = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        DrawingDiff { common_prefix_length, added: new[common_prefix_length..].to_vec() }
    }

    pub fn update_drawing(&self, drawing: &mut Drawing) {
        drawing.truncate(self.common_prefix_length);
        drawing.extend_from_slice(&self.added);
    }
}

/// Replaces circles with lines, and splits texts into sanitized single lines.
pub fn flatten_drawing(drawing: &[Primitive], scale: f64) -> Drawing {
    let mut flattened = Vec::new();
    for primitive in drawing {
        match primitive {
            Primitive::Circle(circle) => {
                let Circle { width, color, .. } = *circle;
                let mut from = circle.start;
                for to in circle.compute_vertices(scale) {
                    flattened.push(Primitive::Line(Line { from, to, width, color }));
                    from = to;
                }
            }
            Primitive::Text(text) => {
                flattened.extend(text.split_lines().into_iter().map(Primitive::Text))
            }
            _ => flattened.push(primitive.clone()),
        }
    }
    flattened
}

/// The content of a window or an SVG file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub title: String,
    /// The lines of different layers do not overlap, so each layer can be extended independently.
    pub layers: Vec<Drawing>,
    /// Backgrounds for text. They are below every layer.
    pub highlights: Vec<(Rect, Color)>,
}
