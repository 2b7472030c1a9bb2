//! Finds the marks in what a click drew.

use engine::draw::color::Color;
use engine::draw::drawing::{Drawing, Primitive};
use engine::draw::geometry::{Line, Point, Rect, measure_distance};
use engine::draw::text::Text;
use engine::game::grid::GRID;
use engine::game::rules::Player;

use crate::analysis::shapes::{
    MAX_MARK_SIZE, MIN_MARK_SIZE, Shape, classify_letter, classify_shape,
};
use crate::analysis::visibility::{get_color, list_key_points};

/// A mark is centered if its horizontal and vertical offsets are at most this.
pub const CENTER_TOLERANCE: f64 = 12.5;

#[derive(Clone, Debug)]
pub struct Mark {
    pub shape: Shape,
    pub center: Point,
    /// macOS renders a letter at three quarters of the size, which moves its center.
    pub center_on_macos: Point,
    /// Whether the shape was recognized only after a stroke was removed.
    pub has_extra_stroke: bool,
    pub items: Drawing,
}

impl Mark {
    fn new(shape: Shape, items: &[Primitive]) -> Mark {
        let center = compute_bounds(items).get_center();
        Mark {
            shape,
            center,
            center_on_macos: center,
            has_extra_stroke: false,
            items: items.to_vec(),
        }
    }

    pub fn get_player(&self) -> Option<Player> {
        if let Shape::Mark(player) = self.shape { Some(player) } else { None }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.items[..], [Primitive::Text(_)])
    }

    /// Returns the larger of the horizontal and vertical offsets, on the platform where that is
    /// smaller.
    pub fn measure_offset(&self, (x, y): Point) -> f64 {
        let offset = |center: Point| (center.0 - x).abs().max((center.1 - y).abs());
        offset(self.center).min(offset(self.center_on_macos))
    }

    /// Returns the center of the square that the mark is centered on, even outside the grid.
    pub fn find_centered_square(&self) -> Option<Point> {
        let round_to_square = |coordinate: f64| (coordinate / 100.0).round() * 100.0;
        let center = (round_to_square(self.center.0), round_to_square(self.center.1));
        (self.measure_offset(center) <= CENTER_TOLERANCE).then_some(center)
    }

    /// Whether the primitives with an accepted color form the whole shape. An outline or a shadow
    /// can have another color.
    pub fn has_color(&self, is_accepted: impl Fn(Color) -> bool) -> bool {
        let accepted: Drawing = self
            .items
            .iter()
            .filter(|primitive| is_accepted(get_color(primitive)))
            .cloned()
            .collect();
        accepted.len() == self.items.len()
            || (!accepted.is_empty() && classify_shape(&accepted) == self.shape)
    }
}

/// `visible_primitives` must be flattened.
pub fn find_marks(visible_primitives: &[Primitive]) -> Vec<Mark> {
    let mut marks = Vec::new();
    for primitive in visible_primitives {
        if let Primitive::Text(text) = primitive {
            marks.extend(recognize_letter(text));
        }
    }
    let (inside, outside): (Vec<_>, Vec<_>) = group_by_overlap(&filter_strokes(visible_primitives))
        .into_iter()
        .partition(|group| compute_bounds(group).overlaps_rect(&GRID));
    for groups in [inside, outside] {
        marks.extend(recognize_strokes(&groups.concat()));
    }
    marks
}

fn recognize_letter(text: &Text) -> Option<Mark> {
    let mut characters = text.content.trim().trim_end_matches('\u{fe0f}').chars();
    let character = characters.next().filter(|_| characters.next().is_none())?;
    Some(Mark {
        shape: classify_letter(character),
        center: text.estimate_bounds().get_center(),
        center_on_macos: Text { size: 0.75 * text.size, ..text.clone() }
            .estimate_bounds()
            .get_center(),
        has_extra_stroke: false,
        items: vec![Primitive::Text(text.clone())],
    })
}

/// Returns the far end of a line that joins `mark` to a point outside its square, which means that
/// the pen was down. If `is_last_move`, a line after the mark is ignored, because it can be a
/// winning line.
pub fn find_stray_line(
    visible_primitives: &[Primitive],
    mark: &Mark,
    is_last_move: bool,
) -> Option<Point> {
    let ends: Vec<Point> = mark.items.iter().flat_map(list_key_points).collect();
    let tolerance = if mark.is_text() { 70.0 } else { 1.0 };
    let touches = |point: Point| ends.iter().any(|&end| measure_distance(end, point) < tolerance);
    let is_outside_square =
        |(x, y): Point| (x - mark.center.0).abs().max((y - mark.center.1).abs()) > 55.0;
    for primitive in merge_collinear_lines(visible_primitives) {
        if mark.items.contains(&primitive) {
            if is_last_move {
                return None;
            }
            continue;
        }
        let Primitive::Line(line) = primitive else { continue };
        let is_grid_line = |a: f64, b: f64| a == b && [50.0, 150.0].contains(&a.abs());
        if is_grid_line(line.from.0, line.to.0) || is_grid_line(line.from.1, line.to.1) {
            continue;
        }
        for (near, far) in [(line.to, line.from), (line.from, line.to)] {
            if touches(near)
                && is_outside_square(far)
                && !is_outside_square(near)
                && line.measure_length() > 20.0
            {
                return Some(far);
            }
        }
    }
    None
}

fn merge_collinear_lines(visible_primitives: &[Primitive]) -> Drawing {
    let mut items: Drawing = Vec::new();
    for primitive in visible_primitives {
        match (items.last_mut(), primitive) {
            (Some(Primitive::Line(last)), Primitive::Line(next))
                if (last.to, last.width, last.color) == (next.from, next.width, next.color)
                    && (Line { to: next.to, ..*last }).measure_distance_to(last.to) < 0.001 =>
            {
                last.to = next.to;
            }
            _ => items.push(primitive.clone()),
        }
    }
    items
}

/// Returns the lines and fills that are small enough to be part of a mark.
pub fn filter_strokes(visible_primitives: &[Primitive]) -> Drawing {
    let mut strokes = merge_collinear_lines(visible_primitives);
    strokes.retain(|primitive| {
        let (width, height) = Rect::from_points(list_key_points(primitive)).get_size();
        !matches!(primitive, Primitive::Text(_)) && width.max(height) <= MAX_MARK_SIZE
    });
    strokes
}

/// Tries all `strokes` as one mark, and then in groups: they can include a highlight, a stray line
/// or a second mark.
fn recognize_strokes(strokes: &[Primitive]) -> Vec<Mark> {
    let recognize = |items: &[Primitive]| {
        Some(Mark::new(classify_shape(items), items)).filter(|mark| mark.get_player().is_some())
    };
    let (width, height) = compute_bounds(strokes).get_size();
    if width.max(height) < MIN_MARK_SIZE {
        return Vec::new();
    }
    // Otherwise an X inside an O would be recognized as an O.
    let is_long = |primitive: &Primitive| matches!(primitive, Primitive::Line(line) if line.measure_length() > 25.0);
    let (long, short): (Drawing, Drawing) = strokes.iter().cloned().partition(is_long);
    if let (Some(one), Some(other)) = (recognize(&long), recognize(&short))
        && one.shape != other.shape
    {
        return vec![one, other];
    }
    if let Some(mark) = recognize(strokes) {
        return vec![mark];
    }
    let get_square = |primitive: &Primitive| {
        let (x, y) = compute_bounds(std::slice::from_ref(primitive)).get_center();
        ((x / 100.0).round(), (y / 100.0).round())
    };
    let by_square_and_color =
        group_by_key(strokes, |primitive| (get_square(primitive), get_color(primitive)));
    let recognize_groups = |groups: Vec<Drawing>| {
        let marks: Vec<Mark> = groups.iter().filter_map(|group| recognize(group)).collect();
        // More than two in one square are dots of another shape.
        let is_crowded = |mark: &Mark| {
            marks.iter().filter(|other| measure_distance(other.center, mark.center) < 60.0).count()
                > 2
        };
        if marks.iter().any(is_crowded) { Vec::new() } else { marks }
    };
    let joins = |a: &Primitive, b: &Primitive| matches!((a, b), (Primitive::Line(a), Primitive::Line(b)) if a.to == b.from);
    let connected = strokes.chunk_by(joins).map(<[Primitive]>::to_vec).collect();
    let groupings = [
        connected,
        by_square_and_color,
        group_by_key(strokes, get_square),
        group_by_overlap(strokes),
        group_by_key(strokes, get_color),
    ];
    let best_marks =
        groupings.map(recognize_groups).into_iter().max_by_key(Vec::len).unwrap_or_default();
    if !best_marks.is_empty() {
        return best_marks;
    }
    for (first, last) in [(1, 0), (0, 1), (2, 0), (1, 1)] {
        let rest = strokes.get(first..strokes.len().saturating_sub(last));
        if let Some(mark) = rest.and_then(recognize) {
            return vec![Mark { has_extra_stroke: true, ..mark }];
        }
    }
    vec![Mark::new(classify_shape(strokes), strokes)]
}

fn group_by_key<Key: PartialEq>(
    items: &[Primitive],
    key: impl Fn(&Primitive) -> Key,
) -> Vec<Drawing> {
    let mut groups: Vec<(Key, Drawing)> = Vec::new();
    for primitive in items {
        let key = key(primitive);
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, group)) => group.push(primitive.clone()),
            None => groups.push((key, vec![primitive.clone()])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

fn group_by_overlap(items: &[Primitive]) -> Vec<Drawing> {
    let mut groups: Vec<(Rect, Drawing)> = Vec::new();
    for primitive in items {
        let (mut bounds, mut group) =
            (Rect::from_points(list_key_points(primitive)), vec![primitive.clone()]);
        while let Some(index) =
            groups.iter().position(|(other, _)| other.inflate_by(3.0).overlaps_rect(&bounds))
        {
            let (other, mut earlier) = groups.remove(index);
            bounds = Rect::from_points(
                [other, bounds].iter().flat_map(|a| [(a.left, a.bottom), (a.right, a.top)]),
            );
            earlier.append(&mut group);
            group = earlier;
        }
        groups.push((bounds, group));
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

fn compute_bounds(items: &[Primitive]) -> Rect {
    Rect::from_points(items.iter().flat_map(list_key_points))
}
