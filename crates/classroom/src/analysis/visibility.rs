//! Determines which primitives of a drawing are visible.

use std::collections::{HashMap, HashSet};

use engine::draw::color::Color;
use engine::draw::drawing::{Drawing, Primitive, flatten_drawing};
use engine::draw::geometry::{Circle, Line, Point, Rect};

/// A line of at least this width can cover other primitives.
const MIN_COVER_WIDTH: f64 = 10.0;
/// Only this many of the topmost covers are tested, which bounds the time for a drawing with many
/// dots.
const MAX_COVER_COUNT: usize = 200;

/// Returns the flattened primitives that are inside `window`, not covered, and not in the
/// `background` color.
pub fn filter_visible(drawing: &[Primitive], background: Color, window: Rect) -> Drawing {
    let flattened = flatten_drawing(drawing, 1.0);
    let mut covers: Vec<&Primitive> = Vec::new();
    let mut widths_above: HashMap<[i64; 4], f64> = HashMap::new();
    let mut erased_texts = HashSet::new();
    let mut visible = Vec::new();
    for (index, primitive) in flattened.iter().enumerate().rev() {
        let is_blank = is_similar_color(get_color(primitive), background);
        let is_hidden = match primitive {
            Primitive::Line(line) => {
                let width = widths_above.entry(quantize_bounds(primitive)).or_default();
                std::mem::replace(width, width.max(line.width)) >= line.width || is_blank
            }
            // Text in the background color is visible on a colored shape. Over the same text, it
            // erases that text.
            Primitive::Text(text) if is_blank => {
                erased_texts.insert((quantize_bounds(primitive), &text.content));
                let beneath = flattened[..index]
                    .iter()
                    .rfind(|other| covers_points(other, &[compute_center(primitive)]));
                beneath.is_none_or(|cover| is_similar_color(get_color(cover), background))
            }
            Primitive::Text(text) => {
                erased_texts.contains(&(quantize_bounds(primitive), &text.content))
            }
            _ => is_blank,
        };
        let points = list_key_points(primitive);
        let bounds = match primitive {
            Primitive::Text(text) => text.estimate_bounds(),
            _ => Rect::from_points(points.iter().copied()),
        };
        // A thick stroke does not hide the other strokes of its own mark.
        let can_cover = |cover: &Primitive| !matches!(cover, Primitive::Line(line) if line.color == get_color(primitive));
        if !is_hidden
            && window.overlaps_rect(&bounds.inflate_by(1.0))
            && !covers
                .iter()
                .take(MAX_COVER_COUNT)
                .any(|cover| can_cover(cover) && covers_points(cover, &points))
        {
            visible.push(primitive.clone());
        }
        if matches!(
            primitive,
            Primitive::Fill { .. } | Primitive::Line(Line { width: MIN_COVER_WIDTH.., .. })
        ) {
            covers.push(primitive);
        }
    }
    visible.reverse();
    visible
}

/// Whether the four inner lines of the starter's grid are there.
pub fn has_grid(visible_primitives: &[Primitive]) -> bool {
    let is_on_line = |point: Point| {
        visible_primitives.iter().any(|primitive| matches!(primitive, Primitive::Line(line) if line.measure_distance_to(point) < 3.0))
    };
    let offsets = [-135.0, -80.0, 20.0, 80.0, 135.0];
    [-50.0, 50.0].iter().all(|&line| {
        offsets.iter().all(|&offset| is_on_line((line, offset)) && is_on_line((offset, line)))
    })
}

/// Equal for primitives that look the same.
pub type PrimitiveKey = ([i64; 4], Color, String);

pub fn compute_key(primitive: &Primitive) -> PrimitiveKey {
    let content =
        if let Primitive::Text(text) = primitive { text.content.clone() } else { String::new() };
    (quantize_bounds(primitive), get_color(primitive), content)
}

/// Returns the primitives of `after` that are not in `before`, as a multiset difference.
pub fn subtract_drawing(before: &[Primitive], after: &[Primitive]) -> Drawing {
    let mut counts: HashMap<PrimitiveKey, usize> = HashMap::new();
    for primitive in before {
        *counts.entry(compute_key(primitive)).or_default() += 1;
    }
    let is_new = |primitive: &&Primitive| match counts.get_mut(&compute_key(primitive)) {
        Some(count) if *count > 0 => {
            *count -= 1;
            false
        }
        _ => true,
    };
    after.iter().filter(is_new).cloned().collect()
}

pub fn get_color(primitive: &Primitive) -> Color {
    match primitive {
        Primitive::Line(Line { color, .. })
        | Primitive::Circle(Circle { color, .. })
        | Primitive::Fill { color, .. } => *color,
        Primitive::Text(text) => text.color,
    }
}

/// Returns the endpoints, corners or center of `primitive`. For a large dot, returns points on its
/// edge.
pub fn list_key_points(primitive: &Primitive) -> Vec<Point> {
    match primitive {
        &Primitive::Line(line @ Line { from: (x, y), width, .. })
            if line.measure_length() < 1.0 && width >= MIN_COVER_WIDTH =>
        {
            let radius = width / 2.0;
            vec![(x - radius, y), (x + radius, y), (x, y - radius), (x, y + radius)]
        }
        Primitive::Line(line) => vec![line.from, line.to],
        Primitive::Fill { corners, .. } => corners.clone(),
        _ => vec![compute_center(primitive)],
    }
}

fn compute_center(primitive: &Primitive) -> Point {
    let Primitive::Text(text) = primitive else {
        return Rect::from_points(list_key_points(primitive)).get_center();
    };
    text.estimate_bounds().get_center()
}

/// Rounds to a tenth of a step. The direction of a line does not matter.
fn quantize_bounds(primitive: &Primitive) -> [i64; 4] {
    let [a, b] = match primitive {
        Primitive::Line(line) => [line.from, line.to],
        Primitive::Text(text) => [text.position, (text.size, text.align)],
        _ => {
            let bounds = Rect::from_points(list_key_points(primitive));
            [(bounds.left, bounds.bottom), (bounds.right, bounds.top)]
        }
    }
    .map(|(x, y)| ((x * 10.0).round() as i64, (y * 10.0).round() as i64));
    let (a, b) = (a.min(b), a.max(b));
    [a.0, a.1, b.0, b.1]
}

pub fn is_similar_color(a: Color, b: Color) -> bool {
    (0..3).all(|channel| a.0[channel].abs_diff(b.0[channel]) < 12)
}

fn covers_points(cover: &Primitive, points: &[Point]) -> bool {
    match cover {
        Primitive::Line(line) if line.width >= MIN_COVER_WIDTH => {
            points.iter().all(|&point| line.measure_distance_to(point) <= line.width / 2.0)
        }
        Primitive::Fill { corners, .. } => points.iter().all(|&point| is_inside(corners, point)),
        _ => false,
    }
}

pub fn list_edges(corners: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn is_inside(corners: &[Point], (x, y): Point) -> bool {
    let crosses_ray = |&((x1, y1), (x2, y2)): &(Point, Point)| {
        (y1 > y) != (y2 > y) && x < x1 + (x2 - x1) * (y - y1) / (y2 - y1)
    };
    list_edges(corners).filter(crosses_ray).count() % 2 == 1
}
