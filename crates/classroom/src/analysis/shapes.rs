//! Classifies a shape as an X or an O, and a color as red or green.

use std::f64::consts::TAU;

use engine::draw::color::Color;
use engine::draw::drawing::Primitive;
use engine::draw::geometry::{Line, Point, Rect, measure_distance};
use engine::game::rules::Player;

use crate::analysis::visibility::list_edges;

/// The size range of a mark. A winning line is longer, and a small dot is smaller.
pub const MIN_MARK_SIZE: f64 = 8.0;
pub const MAX_MARK_SIZE: f64 = 190.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Mark(Player),
    /// Certainly neither: a stroke, a plus, a square, an arc or another letter.
    Neither,
    Unrecognized,
}

pub fn classify_letter(character: char) -> Shape {
    if "XxХх×✕✖✗✘❌╳⨉".contains(character) {
        Shape::Mark(Player::X)
    } else if "Oo0Оо○◯⭕〇".contains(character) {
        Shape::Mark(Player::O)
    } else if character.is_ascii() {
        Shape::Neither
    } else {
        Shape::Unrecognized
    }
}

/// Returns the lines, and the edges of the fills.
fn collect_outline(items: &[Primitive]) -> Vec<Line> {
    let mut lines = Vec::new();
    for primitive in items {
        match primitive {
            Primitive::Line(line) => lines.push(*line),
            &Primitive::Fill { ref corners, color } => {
                lines.extend(list_edges(corners).map(|(from, to)| Line {
                    from,
                    to,
                    width: 1.0,
                    color,
                }));
            }
            _ => {}
        }
    }
    lines
}

pub fn classify_shape(items: &[Primitive]) -> Shape {
    let lines = collect_outline(items);
    let sample_line = |line: &Line| {
        let (line, steps) = (*line, (line.measure_length() / 2.0).ceil().clamp(1.0, 100.0));
        (0..=steps as u32).map(move |step| line.interpolate_point(f64::from(step) / steps))
    };
    let points: Vec<Point> = lines.iter().flat_map(sample_line).collect();
    let bounds = Rect::from_points(points.iter().copied());
    let ((width, height), (x, y)) = (bounds.get_size(), bounds.get_center());
    if width.max(height) < MIN_MARK_SIZE {
        // One large dot is a filled O. A smaller one may only show where the click was.
        let is_disc = lines.iter().any(|line| line.width >= 24.0);
        return if is_disc { Shape::Mark(Player::O) } else { Shape::Unrecognized };
    }
    if width.max(height) <= MAX_MARK_SIZE && (0.4..2.5).contains(&(width / height)) {
        // Scaled to the range -1 to 1 on both axes.
        let normalized: Vec<Point> =
            points.iter().map(|p| (2.0 * (p.0 - x) / width, 2.0 * (p.1 - y) / height)).collect();
        if is_cross(&normalized) {
            return Shape::Mark(Player::X);
        } else if is_ring(&normalized) {
            return Shape::Mark(Player::O);
        }
    }
    let corners = lines.iter().filter(|line| line.measure_length() > 1.0).count();
    if (1..=5).contains(&corners) || is_arc(&points) { Shape::Neither } else { Shape::Unrecognized }
}

/// Whether `points` lie along the diagonals, and reach the center and all four corners.
fn is_cross(points: &[Point]) -> bool {
    let reaches = |(dx, dy): Point| points.iter().any(|(x, y)| x * dx > 0.55 && y * dy > 0.55);
    points.iter().all(|(x, y)| (x.abs() - y.abs()).abs() < 0.62)
        && points.iter().any(|(x, y)| x.hypot(*y) < 0.6)
        && [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].into_iter().all(reaches)
}

/// Whether `points` avoid the corners, mostly avoid the center, and cover every angle.
fn is_ring(points: &[Point]) -> bool {
    let radius = |(x, y): &&Point| x.hypot(*y);
    let mut angles: Vec<f64> =
        points.iter().filter(|p| radius(p) > 0.82).map(|(x, y)| y.atan2(*x)).collect();
    angles.sort_by(f64::total_cmp);
    angles.extend(angles.first().map(|first| first + TAU));
    points.iter().all(|point| radius(&point) < 1.16)
        && points.iter().filter(|point| radius(point) < 0.45).count() * 4 < points.len()
        && angles.len() > 8
        && angles.array_windows().all(|[first, second]| second - first < 48_f64.to_radians())
}

/// Whether `points` lie on the circle through three of them.
fn is_arc(points: &[Point]) -> bool {
    let [a, b, c] = [0, 1, 2].map(|third| points[third * points.len() / 3]);
    let ((bx, by), (cx, cy)) = ((b.0 - a.0, b.1 - a.1), (c.0 - a.0, c.1 - a.1));
    let (b2, c2, cross) = (bx * bx + by * by, cx * cx + cy * cy, 2.0 * (bx * cy - by * cx));
    let center = (a.0 + (cy * b2 - by * c2) / cross, a.1 + (bx * c2 - cx * b2) / cross);
    points
        .iter()
        .all(|&point| (measure_distance(point, center) - measure_distance(a, center)).abs() < 3.0)
}

/// Whether a color is a shade of the player's red or green. Returns `None` for a borderline hue.
pub fn matches_player_color(player: Player, Color(channels): Color) -> Option<bool> {
    let [red, green, blue] = channels.map(f64::from);
    let (max_channel, min_channel) = (red.max(green).max(blue), red.min(green).min(blue));
    // In degrees from red: green is 120, and pink is negative.
    let hue = (3_f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
    let (certain_hues, borderline_hues, min_saturation) = match player {
        Player::X => (-22.0..=17.0, -28.0..=27.0, 0.4),
        Player::O => (72.0..=162.0, 62.0..=178.0, 0.2),
    };
    match max_channel >= 50.0 && (max_channel - min_channel) / max_channel >= min_saturation {
        true if certain_hues.contains(&hue) => Some(true),
        true if borderline_hues.contains(&hue) => None,
        _ => Some(false),
    }
}
