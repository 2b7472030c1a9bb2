//! Renders a scene as SVG.

use std::path::Path;

use anyhow::ensure;
use piston_window::TextRenderer;
use svg::node::{Blob, element};
use svg::{Document, Node};

use crate::draw::drawing::{Primitive, Scene};
use crate::draw::geometry::Point;
use crate::draw::save::{has_extension, save_file};
use crate::draw::screen::canvas::to_window_text;
use crate::draw::text::{CENTER, LEFT, Text, sanitize_text};

pub fn save_svg(file: &Path, size: (f64, f64), scene: &Scene) -> anyhow::Result<()> {
    ensure!(
        has_extension(file, "svg"),
        "--save: the name {} must end in .svg or, with --explain or compare, in .html.",
        file.display()
    );
    save_file(file, &render_svg(size, scene), "an SVG picture", is_svg)
}

/// Whether the first element, after any declarations and comments, is `<svg`.
fn is_svg(prefix: &str) -> bool {
    let prefix = prefix.trim_start_matches('\u{feff}').trim_start();
    let first_tag = prefix.split('<').skip(1).find(|tag| !tag.starts_with(['?', '!']));
    prefix.starts_with('<') && first_tag.is_some_and(|tag| tag.starts_with("svg"))
}

pub fn render_svg((width, height): (f64, f64), scene: &Scene) -> String {
    let (left, top) = (-width / 2.0, -height / 2.0);
    let background = element::Rectangle::new().set("x", left).set("y", top).set("fill", "white");
    let mut document = Document::new()
        .set("viewBox", (left, top, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "DejaVu Sans, Verdana, sans-serif")
        .set("stroke-linecap", "round")
        .set("fill-rule", "evenodd")
        .add(element::Title::new(sanitize_text(&scene.title)))
        .add(background.set("width", width).set("height", height));
    for (rect, color) in &scene.highlights {
        let (width, height) = rect.get_size();
        let element = element::Rectangle::new().set("fill", color.to_string());
        let element =
            element.set("x", round_coordinate(rect.left)).set("y", round_coordinate(-rect.top));
        document.append(
            element.set("width", round_coordinate(width)).set("height", round_coordinate(height)),
        );
    }
    let mut text_renderer = None;
    for primitive in scene.layers.iter().flatten() {
        document.append(Blob::new(render_primitive(primitive, &mut text_renderer)));
    }
    document.to_string()
}

/// Returns SVG elements. `text_renderer` is created only if a text has a `max_width`.
pub fn render_primitive(primitive: &Primitive, text_renderer: &mut Option<TextRenderer>) -> String {
    match primitive {
        Primitive::Line(line) => element::Line::new()
            .set("x1", round_coordinate(line.from.0))
            .set("y1", round_coordinate(-line.from.1))
            .set("x2", round_coordinate(line.to.0))
            .set("y2", round_coordinate(-line.to.1))
            .set("stroke", line.color.to_string())
            .set("stroke-width", round_coordinate(line.width))
            .to_string(),
        Primitive::Circle(circle) => element::Circle::new()
            .set("cx", round_coordinate(circle.center.0))
            .set("cy", round_coordinate(-circle.center.1))
            .set("r", round_coordinate(circle.get_radius()))
            .set("fill", "none")
            .set("stroke", circle.color.to_string())
            .set("stroke-width", round_coordinate(circle.width))
            .to_string(),
        Primitive::Fill { corners, color } => element::Polygon::new()
            .set("points", flatten_points(corners))
            .set("fill", color.to_string())
            .to_string(),
        Primitive::Text(text) => {
            text.split_lines().iter().map(|line| render_text_line(line, text_renderer)).collect()
        }
    }
}

fn render_text_line(text: &Text, text_renderer: &mut Option<TextRenderer>) -> String {
    let size = match text.max_width {
        Some(_) => {
            f64::from(text_renderer.get_or_insert_default().measure_text(&to_window_text(text)).0)
        }
        None => text.size,
    };
    let anchor = match text.align {
        LEFT => "start",
        CENTER => "middle",
        _ => "end",
    };
    let mut element = element::Text::new(&text.content)
        .set("x", round_coordinate(text.position.0))
        .set("y", round_coordinate(-text.get_baseline()))
        .set("font-size", round_coordinate(size))
        .set("font-weight", if text.is_bold { "bold" } else { "normal" })
        .set("text-anchor", anchor)
        .set("xml:space", "preserve")
        .set("fill", text.color.to_string());
    if text.is_monospace {
        element.assign("font-family", "DejaVu Sans Mono, Menlo, Consolas, monospace");
    }
    // The library puts the content on its own line, and those newlines would render as spaces.
    element.to_string().replace('\n', "")
}

/// In SVG, y goes down.
fn flatten_points(points: &[Point]) -> Vec<f64> {
    points.iter().flat_map(|&(x, y)| [round_coordinate(x), round_coordinate(-y)]).collect()
}

/// Rounds to two decimals. Adding 0 converts -0 to 0.
fn round_coordinate(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}
