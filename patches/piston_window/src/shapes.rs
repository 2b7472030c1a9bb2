//! The drawing functions that turtle calls. They only record the shapes of one frame.

use types::Color;

use crate::message::{Highlight, Text};

pub mod types {
    /// Red, green, blue and alpha, each from 0 to 1.
    pub type Color = [f32; 4];
}

pub mod context {
    #[derive(Clone, Copy, Default)]
    pub struct Context {
        pub transform: super::NoTransform,
    }

    impl Context {
        /// Turtle uses this only to find the center. Zero keeps its shapes and the pointer relative
        /// to the center, so they stay correct during a resize.
        pub fn get_view_size(&self) -> [f64; 2] {
            [0.0, 0.0]
        }
    }
}

/// Turtle passes the transform along and never changes it.
#[derive(Clone, Copy, Default)]
pub struct NoTransform;

/// Positions are turtle steps from the window's center, with y downwards.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Background(Color),
    Lines { color: Color, radius: f32, points: Vec<[f32; 2]> },
    Polygon { color: Color, corners: Vec<[f32; 2]> },
    Text(Text),
}

/// One frame, from back to front.
#[derive(Default)]
pub struct G2d<'a> {
    shapes: Vec<Shape>,
    /// The number of lines and polygons that turtle has drawn.
    shape_count: usize,
    /// The texts that are not yet in `shapes`, sorted by `z_index`.
    texts: &'a [Text],
    highlights: &'a [Highlight],
}

impl<'a> G2d<'a> {
    pub(crate) fn new(texts: &'a [Text], highlights: &'a [Highlight]) -> Self {
        Self { texts, highlights, ..Self::default() }
    }

    pub(crate) fn into_shapes(mut self) -> Vec<Shape> {
        self.shapes.extend(self.texts.iter().map(to_text_shape));
        self.shapes
    }

    fn begin_shape(&mut self) {
        while let [text, rest @ ..] = self.texts
            && text.z_index <= self.shape_count
        {
            self.shapes.push(to_text_shape(text));
            self.texts = rest;
        }
        self.shape_count += 1;
    }
}

/// `z_index` is cleared, so that it does not affect the comparison between frames.
fn to_text_shape(text: &Text) -> Shape {
    Shape::Text(Text { z_index: 0, ..text.clone() })
}

pub fn clear(color: Color, frame: &mut G2d) {
    frame.shapes = vec![Shape::Background(color)];
    for &Highlight { edges: [left, bottom, right, top], color } in frame.highlights {
        let [red, green, blue] = color.map(|channel| f32::from(channel) / 255.0);
        let corners = vec![[left, -top], [right, -top], [right, -bottom], [left, -bottom]];
        frame.shapes.push(Shape::Polygon { color: [red, green, blue, 1.0], corners });
    }
}

pub fn line(color: Color, radius: f64, ends: [f64; 4], _: NoTransform, frame: &mut G2d) {
    let ([x1, y1, x2, y2], radius) = (ends.map(|end| end as f32), radius as f32);
    frame.begin_shape();
    match frame.shapes.last_mut() {
        // Connected lines are painted as one path, which is faster and leaves no seams.
        Some(Shape::Lines { color: last_color, radius: last_radius, points })
            if (*last_color, *last_radius, points.last()) == (color, radius, Some(&[x1, y1])) =>
        {
            points.push([x2, y2]);
        }
        _ => frame.shapes.push(Shape::Lines { color, radius, points: vec![[x1, y1], [x2, y2]] }),
    }
}

pub fn polygon(color: Color, corners: &[[f64; 2]], _: NoTransform, frame: &mut G2d) {
    let corners = corners.iter().map(|&[x, y]| [x as f32, y as f32]).collect();
    frame.begin_shape();
    frame.shapes.push(Shape::Polygon { color, corners });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merges_lines_unless_text_is_between() {
        let texts = [2, usize::MAX].map(|z_index| Text { z_index, ..Text::default() });
        let mut frame = G2d::new(&texts, &[]);
        for x in [0.0, 1.0, 2.0] {
            line([1.0; 4], 1.0, [x, 0.0, x + 1.0, 0.0], NoTransform, &mut frame);
        }
        let points = |shape: &Shape| match shape {
            Shape::Lines { points, .. } => points.len(),
            _ => 0,
        };
        assert_eq!(frame.into_shapes().iter().map(points).collect::<Vec<_>>(), [3, 0, 2, 0]);
    }
}
