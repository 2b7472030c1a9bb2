//! Rasterizes one shape, and computes the pixels that it covers.

use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, Rect, Stroke,
    Transform,
};

use crate::shapes::Shape;
use crate::text_renderer::{GlyphBitmap, TextRenderer};

#[derive(Default)]
pub struct Rasterizer {
    text_renderer: TextRenderer,
}

impl Rasterizer {
    /// `scene_transform` converts turtle steps to pixels.
    pub fn compute_bounds(&mut self, shape: &Shape, scene_transform: Transform) -> Option<Rect> {
        let to_pixel_bounds = |rect: Rect| rect.transform(scene_transform)?.outset(2.0, 2.0);
        match shape {
            Shape::Background(_) => Rect::from_ltrb(0.0, 0.0, 1e6, 1e6),
            Shape::Lines { radius, points, .. } => {
                to_pixel_bounds(build_path(points)?.bounds().outset(*radius, *radius)?)
            }
            Shape::Polygon { corners, .. } => to_pixel_bounds(build_path(corners)?.bounds()),
            Shape::Text(text) => {
                let mut corners = Vec::new();
                for (glyph, [x, y]) in self.text_renderer.render_text(text, scene_transform) {
                    let (right, bottom) =
                        (x + glyph.coverage.width() as i32, y + glyph.coverage.height() as i32);
                    corners.extend([[x as f32, y as f32], [right as f32, bottom as f32]]);
                }
                Some(build_path(&corners)?.bounds())
            }
        }
    }

    /// `pixels` is the region of the window whose top left pixel is `corner`.
    pub fn paint_shape(
        &mut self,
        shape: &Shape,
        scene_transform: Transform,
        pixels: &mut PixmapMut,
        corner: [i32; 2],
    ) {
        let to_region = Transform::from_translate(-corner[0] as f32, -corner[1] as f32);
        match shape {
            Shape::Background(color) => pixels.fill(to_bgra(*color)),
            Shape::Lines { color, radius, points } => {
                // tiny-skia draws a width of zero as one pixel.
                let Some(path) = build_path(points).filter(|_| *radius > 0.0) else { return };
                if let Some(rect) = snap_thin_line(&path, *radius, scene_transform) {
                    return pixels.fill_rect(rect, &create_paint(*color, false), to_region, None);
                }
                let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
                let stroke =
                    Stroke { width: 2.0 * radius, line_cap, line_join, ..Stroke::default() };
                let transform = scene_transform.post_concat(to_region);
                pixels.stroke_path(&path, &create_paint(*color, true), &stroke, transform, None);
            }
            Shape::Polygon { color, corners } => {
                let Some(path) = build_path(corners) else { return };
                let transform = scene_transform.post_concat(to_region);
                // As in Tk, a star that is drawn in one stroke has a hollow center.
                pixels.fill_path(
                    &path,
                    &create_paint(*color, true),
                    FillRule::EvenOdd,
                    transform,
                    None,
                );
            }
            Shape::Text(text) => {
                for (glyph, [x, y]) in self.text_renderer.render_text(text, scene_transform) {
                    blend_glyph(&glyph, [x - corner[0], y - corner[1]], text.color, pixels);
                }
            }
        }
    }
}

fn build_path(points: &[[f32; 2]]) -> Option<Path> {
    let ([x, y], rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(*x, *y);
    for [x, y] in rest {
        path.line_to(*x, *y);
    }
    path.finish()
}

/// Snaps a thin horizontal or vertical line to whole pixels. Otherwise it is blurred at most
/// scales.
fn snap_thin_line(path: &Path, radius: f32, scene_transform: Transform) -> Option<Rect> {
    let bounds = path.bounds();
    if radius > 0.5 || bounds.width().min(bounds.height()) > 0.0 {
        return None;
    }
    let (line, width) =
        (bounds.transform(scene_transform)?, (2.0 * radius * scene_transform.sx).round().max(1.0));
    let edge = |middle: f32| (middle - width / 2.0).round();
    let (right, bottom) = (edge(line.right()) + width, edge(line.bottom()) + width);
    Rect::from_ltrb(edge(line.left()), edge(line.top()), right, bottom)
}

/// tiny-skia writes the bytes red, green, blue, alpha. A window reads blue, green, red, unused.
fn to_bgra([red, green, blue, alpha]: [f32; 4]) -> Color {
    Color::from_rgba(blue, green, red, alpha).unwrap_or(Color::BLACK)
}

fn create_paint(color: [f32; 4], anti_alias: bool) -> Paint<'static> {
    let mut paint = Paint { anti_alias, ..Paint::default() };
    paint.set_color(to_bgra(color));
    paint
}

fn blend_glyph(
    glyph: &GlyphBitmap,
    [left, top]: [i32; 2],
    [red, green, blue]: [u8; 3],
    pixels: &mut PixmapMut,
) {
    let (width, height) = (pixels.width() as i32, pixels.height() as i32);
    let bytes = pixels.data_mut();
    for (y, row) in (top..height).zip(glyph.coverage.data().chunks(glyph.coverage.width() as usize))
    {
        for (x, &coverage) in (left..width).zip(row) {
            if coverage > 0 && x >= 0 && y >= 0 {
                let (coverage, start) = (u16::from(coverage), 4 * (y * width + x) as usize);
                let mix = |old: u8, new: u8| {
                    (u16::from(old) * (255 - coverage) + u16::from(new) * coverage) / 255
                };
                bytes[start] = mix(bytes[start], blue) as u8;
                bytes[start + 1] = mix(bytes[start + 1], green) as u8;
                bytes[start + 2] = mix(bytes[start + 2], red) as u8;
            }
        }
    }
}
