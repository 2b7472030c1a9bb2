//! The labels on a panel's board: coordinates, cell names, keys, and the last click.

use engine::draw::color::{Color, GRAY, WHITE};
use engine::draw::drawing::{Drawing, Primitive};
use engine::draw::geometry::Point;
use engine::draw::text::{CENTER, LEFT, RIGHT, Text};
use engine::game::grid::{Click, find_square, get_column_and_row, get_square_center};

use crate::analysis::canvas_observer::collect_texts;
use crate::lecture::panel::{BLUE, Panel};

const LABEL_SIZE: f64 = 15.0;

/// `drawing` is the solution's drawing, in scene coordinates.
pub fn build_labels(
    panel: &Panel,
    click: Option<Click>,
    drawing: &[Primitive],
    background: Color,
) -> Drawing {
    let click_point = match click {
        Some(Click::Left(x, y)) => Some((x, y)),
        _ => None,
    };
    let mut labels = Vec::new();
    if panel.has_labels {
        let is_dark = background.0.iter().map(|&channel| u32::from(channel)).sum::<u32>() < 380;
        let color = if is_dark { WHITE } else { GRAY };
        labels = build_axis_labels(panel, color);
        // Axis labels that overlap the solution's own texts are omitted.
        let texts = collect_texts(drawing);
        labels.retain(|label| {
            texts.iter().all(|text| !text.estimate_bounds().overlaps_rect(&label.estimate_bounds()))
        });
        for square in 1..=9 {
            let is_bold = click_point.and_then(find_square) == Some(square);
            let color = if is_bold && !is_dark { BLUE } else { color };
            for label in build_square_labels(panel, square, color) {
                let label = Text { is_bold, ..label };
                labels.extend(build_label_halo(&label, drawing, background));
                labels.push(label);
            }
        }
    }
    labels.extend(click_point.into_iter().flat_map(|point| build_click_marker(panel, point)));
    labels.into_iter().map(Primitive::Text).collect()
}

fn build_axis_labels(panel: &Panel, color: Color) -> Vec<Text> {
    let mut labels = Vec::new();
    for line in [-150.0, -50.0, 50.0, 150.0] {
        let label = line.to_string();
        let (x, y) = panel.to_scene_point((line, -150.0));
        labels.push(Text::new(&label, (x, y - LABEL_SIZE - 12.0), CENTER, LABEL_SIZE, color));
        let (x, y) = panel.to_scene_point((-150.0, line));
        labels.push(Text::new(&label, (x - 12.0, y - 0.57 * LABEL_SIZE), RIGHT, LABEL_SIZE, color));
    }
    labels
}

/// The name is in the top left corner and the key in the bottom right, so that neither touches a
/// mark or the label of another square.
fn build_square_labels(panel: &Panel, square: usize, color: Color) -> [Text; 2] {
    let (x, y) = get_square_center(square);
    let (column, row) = get_column_and_row(square);
    let (left, top) = panel.to_scene_point((x - 47.0, y + 50.0));
    let bottom_right = panel.to_scene_point((x + 47.0, y - 50.0));
    [
        Text::new(
            &format!("x{column}{row}"),
            (left, top - LABEL_SIZE - 1.0),
            LEFT,
            LABEL_SIZE,
            color,
        ),
        Text::new(&square.to_string(), bottom_right, RIGHT, LABEL_SIZE, color),
    ]
}

/// The marker is a text, so that it can move without a full redraw by the turtle.
fn build_click_marker(panel: &Panel, click: Point) -> [Text; 2] {
    let (x, y) = panel.view.inflate_by(-8.0).clamp_point(panel.to_scene_point(click));
    let create_disc = |size: f64, color| Text::new("●", (x, y - 0.47 * size), CENTER, size, color);
    [create_disc(22.0, WHITE), create_disc(17.0, BLUE)]
}

/// Returns copies of `label` in the background color, if a thick line such as a winning line
/// crosses it.
fn build_label_halo(label: &Text, drawing: &[Primitive], color: Color) -> Vec<Text> {
    let is_near_label = |primitive: &Primitive| match primitive {
        Primitive::Line(line) => {
            line.width > 2.0
                && label.estimate_bounds().inflate_by(line.width / 2.0).clip_line(*line).is_some()
        }
        _ => false,
    };
    let mut copies = Vec::new();
    if drawing.iter().any(is_near_label) {
        for dx in [-2.0, 0.0, 2.0] {
            for dy in [-2.0, 0.0, 2.0] {
                copies.push(Text {
                    position: (label.position.0 + dx, label.position.1 + dy),
                    color,
                    ..label.clone()
                });
            }
        }
    }
    copies
}
