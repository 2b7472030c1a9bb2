//! Points, lines, circles and rectangles. Lengths are turtle steps, and y points up.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::draw::color::Color;

pub type Point = (f64, f64);

/// Has round caps, so a line of length 0 is a dot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub from: Point,
    pub to: Point,
    pub width: f64,
    pub color: Color,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Circle {
    pub center: Point,
    /// The point where the turtle starts and ends the circle.
    pub start: Point,
    pub is_clockwise: bool,
    pub width: f64,
    pub color: Color,
}

pub fn measure_distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// Returns the point at `fraction` of the distance from `a` to `b`.
pub fn interpolate_points(a: Point, b: Point, fraction: f64) -> Point {
    (a.0 * (1.0 - fraction) + b.0 * fraction, a.1 * (1.0 - fraction) + b.1 * fraction)
}

impl Line {
    pub fn measure_length(&self) -> f64 {
        measure_distance(self.from, self.to)
    }

    /// Returns the point at `fraction` (0 to 1) of the line's length.
    pub fn interpolate_point(&self, fraction: f64) -> Point {
        interpolate_points(self.from, self.to, fraction)
    }

    pub fn measure_distance_to(&self, point: Point) -> f64 {
        let (dx, dy) = (self.to.0 - self.from.0, self.to.1 - self.from.1);
        let dot_product = (point.0 - self.from.0) * dx + (point.1 - self.from.1) * dy;
        let fraction = dot_product / (dx * dx + dy * dy).max(f64::MIN_POSITIVE);
        measure_distance(point, self.interpolate_point(fraction.clamp(0.0, 1.0)))
    }
}

impl Circle {
    pub fn get_radius(&self) -> f64 {
        measure_distance(self.center, self.start)
    }

    /// Approximates the circle with a polygon whose last vertex is `start`. At `scale` pixels per
    /// step, the polygon is within a quarter of a pixel of the circle.
    pub fn compute_vertices(&self, scale: f64) -> Vec<Point> {
        let (x, y) = self.center;
        let (dx, dy) = (self.start.0 - x, self.start.1 - y);
        let segment_count = (4.5 * (self.get_radius() * scale).sqrt()).ceil().clamp(8.0, 360.0);
        let full_angle = if self.is_clockwise { -TAU } else { TAU };
        let mut corners = Vec::new();
        for segment_index in 1..=segment_count as u32 {
            let (sin, cos) = (full_angle * f64::from(segment_index) / segment_count).sin_cos();
            corners.push((x + dx * cos - dy * sin, y + dx * sin + dy * cos));
        }
        corners
    }
}

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
    pub top: f64,
}

impl Rect {
    /// The center is (0, 0).
    pub const fn from_centered_size(width: f64, height: f64) -> Rect {
        Rect { left: -width / 2.0, right: width / 2.0, bottom: -height / 2.0, top: height / 2.0 }
    }

    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Rect {
        let empty = Rect::from_centered_size(f64::NEG_INFINITY, f64::NEG_INFINITY);
        points.into_iter().fold(empty, |rect, (x, y)| Rect {
            left: rect.left.min(x),
            right: rect.right.max(x),
            bottom: rect.bottom.min(y),
            top: rect.top.max(y),
        })
    }

    pub fn get_center(&self) -> Point {
        ((self.left + self.right) / 2.0, (self.bottom + self.top) / 2.0)
    }

    pub fn get_size(&self) -> (f64, f64) {
        (self.right - self.left, self.top - self.bottom)
    }

    pub fn inflate_by(&self, margin: f64) -> Rect {
        Rect {
            left: self.left - margin,
            right: self.right + margin,
            bottom: self.bottom - margin,
            top: self.top + margin,
        }
    }

    pub fn contains_point(&self, point: Point) -> bool {
        self.clamp_point(point) == point
    }

    pub fn overlaps_rect(&self, other: &Rect) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.bottom < other.top
            && other.bottom < self.top
    }

    pub fn clamp_point(&self, (x, y): Point) -> Point {
        (x.max(self.left).min(self.right), y.max(self.bottom).min(self.top))
    }

    /// Returns the part of `line` that is inside the rectangle.
    pub fn clip_line(&self, line: Line) -> Option<Line> {
        let x_interval = find_interval_in_range(line.from.0, line.to.0, self.left, self.right)?;
        let y_interval = find_interval_in_range(line.from.1, line.to.1, self.bottom, self.top)?;
        let start_fraction = x_interval.0.max(y_interval.0).max(0.0);
        let end_fraction = x_interval.1.min(y_interval.1).min(1.0);
        if start_fraction > end_fraction {
            return None;
        }
        Some(Line {
            from: self.clamp_point(line.interpolate_point(start_fraction)),
            to: self.clamp_point(line.interpolate_point(end_fraction)),
            ..line
        })
    }
}

/// Returns the fractions of the distance from `from` to `to` at which a value enters and leaves
/// `low..=high`.
fn find_interval_in_range(from: f64, to: f64, low: f64, high: f64) -> Option<(f64, f64)> {
    if from.max(to) < low || from.min(to) > high {
        return None;
    }
    if from == to {
        return Some((0.0, 1.0));
    }
    let low_fraction = (low - from) / (to - from);
    let high_fraction = (high - from) / (to - from);
    Some((low_fraction.min(high_fraction), low_fraction.max(high_fraction)))
}
