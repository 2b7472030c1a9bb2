//! Renders a solution's window as SVG, for a report.

use engine::draw::color::{Color, WHITE};
use engine::draw::drawing::{Primitive, Scene};
use engine::draw::geometry::{Line, Point, Rect};
use engine::draw::svg;

use crate::analysis::canvas_observer::collect_texts;
use crate::grading::result::Snapshot;

/// The distance from a snapshot's center to its edge: the minimum, and the maximum that a text can
/// extend it to.
const MIN_SNAPSHOT_EXTENT: f64 = 190.0;
const MAX_SNAPSHOT_EXTENT: f64 = 480.0;
const CLICK_COLOR: Color = Color([0, 60, 220]);

/// The viewport covers the grid, the texts and `clicks`, which are drawn as dots.
pub fn render_snapshot(snapshot: &Snapshot, title: &str, clicks: &[Point]) -> String {
    let mut extent = MIN_SNAPSHOT_EXTENT;
    for text in collect_texts(&snapshot.drawing).iter().flat_map(|text| text.split_lines()) {
        let bounds = text.estimate_bounds().inflate_by(0.6 * text.size);
        let edges = [bounds.left, bounds.right, bounds.bottom, bounds.top];
        let text_extent = edges.map(f64::abs).into_iter().fold(0.0, f64::max);
        if bounds.overlaps_rect(&Rect::from_centered_size(
            2.0 * MAX_SNAPSHOT_EXTENT,
            2.0 * MAX_SNAPSHOT_EXTENT,
        )) {
            extent = extent.max(text_extent.ceil().min(MAX_SNAPSHOT_EXTENT));
        }
    }
    let mut dots = Vec::new();
    for &(x, y) in clicks {
        extent = extent.max(x.abs().max(y.abs()) + 60.0);
        for (width, color) in [(22.0, WHITE), (16.0, CLICK_COLOR)] {
            dots.push(Primitive::Line(Line { from: (x, y), to: (x, y), width, color }));
        }
    }
    let corners = vec![(-extent, -extent), (extent, -extent), (extent, extent), (-extent, extent)];
    let background = vec![Primitive::Fill { corners, color: snapshot.background }];
    let scene = Scene {
        title: title.to_string(),
        layers: vec![background, snapshot.drawing.clone(), dots],
        ..Scene::default()
    };
    svg::render_svg((2.0 * extent, 2.0 * extent), &scene)
}
