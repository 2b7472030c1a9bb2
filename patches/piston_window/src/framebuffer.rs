//! Fits a frame to the window, and paints only what differs from the frame before.

use tiny_skia::{IntRect, PixmapMut, Transform};

use crate::rasterizer::Rasterizer;
use crate::shapes::Shape;

/// With more dirty rectangles than this, a full repaint is faster.
const MAX_DIRTY_RECTS: usize = 100;

#[derive(Default)]
pub struct Framebuffer {
    /// In physical pixels. `scale_factor` of them are one logical pixel.
    width: u32,
    height: u32,
    scale_factor: f32,
    /// If None, a turtle step is a logical pixel.
    scene_size: Option<[f32; 2]>,
    /// Each shape has its bounds in pixels.
    shapes: Vec<(Shape, Option<IntRect>)>,
    /// The rectangles that must be repainted from the background up.
    dirty_rects: Vec<IntRect>,
    /// The indexes of new shapes. They are painted over the existing pixels, unless an older shape
    /// is above them.
    added: Vec<usize>,
    rasterizer: Rasterizer,
}

impl Framebuffer {
    /// Keeps the shapes, and so needs nothing from turtle: macOS and Windows do not return from
    /// the event loop while an edge of the window is being dragged.
    pub fn set_size(&mut self, width: u32, height: u32, scale_factor: f64) {
        if (self.width, self.height, self.scale_factor) != (width, height, scale_factor as f32) {
            (self.width, self.height, self.scale_factor) = (width, height, scale_factor as f32);
            self.invalidate_all();
        }
    }

    /// Returns whether `scene_size` has changed.
    pub fn set_scene_size(&mut self, scene_size: [f32; 2]) -> bool {
        let is_new = self.scene_size.replace(scene_size) != Some(scene_size);
        if is_new {
            self.invalidate_all();
        }
        is_new
    }

    pub fn invalidate_all(&mut self) {
        let shapes = std::mem::take(&mut self.shapes);
        self.set_shapes(shapes.into_iter().map(|(shape, _)| shape).collect());
        (self.dirty_rects, self.added) = (self.get_rect().into_iter().collect(), Vec::new());
    }

    /// Returns `None` before the window is open.
    pub fn get_rect(&self) -> Option<IntRect> {
        IntRect::from_xywh(0, 0, self.width, self.height)
    }

    pub fn is_dirty(&self) -> bool {
        !self.dirty_rects.is_empty() || !self.added.is_empty()
    }

    /// Converts the center of the physical pixel at (`x`, `y`) to the coordinates of the shapes.
    pub fn to_scene_point(&self, x: f64, y: f64) -> [f64; 2] {
        let Transform { sx, tx, ty, .. } = self.compute_transform();
        [(x, tx), (y, ty)].map(|(coordinate, center)| {
            (coordinate.floor() + 0.5 - f64::from(center)) / f64::from(sx)
        })
    }

    pub fn set_shapes(&mut self, frame: Vec<Shape>) {
        let old = std::mem::take(&mut self.shapes);
        self.dirty_rects.extend(self.added.drain(..).filter_map(|unpainted| old.get(unpainted)?.1));
        let mut rest = &old[..];
        for shape in frame {
            let Some(index) =
                rest.iter().take(MAX_DIRTY_RECTS).position(|(kept, _)| *kept == shape)
            else {
                let area = self.compute_pixel_bounds(&shape);
                self.added.extend(area.map(|_| self.shapes.len()));
                self.shapes.push((shape, area));
                continue;
            };
            self.dirty_rects
                .extend(rest[..index].iter().filter_map(|(_, removed_rect)| *removed_rect));
            let area = rest[index].1;
            let common = |new: &usize| self.shapes[*new].1?.intersect(&area?);
            self.dirty_rects.extend(self.added.iter().filter_map(common));
            self.shapes.push((shape, area));
            rest = &rest[index + 1..];
        }
        self.dirty_rects.extend(rest.iter().filter_map(|(_, removed_rect)| *removed_rect));
    }

    /// Updates the `pixels` of the previous call, and returns a rectangle that contains the
    /// changes.
    pub fn paint_changes(&mut self, pixels: &mut [u32]) -> Option<IntRect> {
        let (dirty_rects, added) =
            (std::mem::take(&mut self.dirty_rects), std::mem::take(&mut self.added));
        let rects = if dirty_rects.len() > MAX_DIRTY_RECTS {
            vec![self.get_rect()?]
        } else {
            merge_overlapping_rects(dirty_rects)
        };
        let mut changed = rects.iter().copied().reduce(unite_rects);
        let (bytes, transform) = (bytemuck::cast_slice_mut(pixels), self.compute_transform());
        let mut pixmap = PixmapMut::from_bytes(bytes, self.width, self.height)?;
        for (shape, area) in added.into_iter().map(|index| &self.shapes[index]) {
            if let Some(area) =
                area.filter(|area| !rects.iter().any(|dirty_rects| dirty_rects.contains(area)))
            {
                self.rasterizer.paint_shape(shape, transform, &mut pixmap, [0, 0]);
                changed = Some(unite_rects(area, changed.unwrap_or(area)));
            }
        }
        for &area in &rects {
            let (width, window) = (area.width() as usize, self.width as usize);
            let rows = &mut pixels[area.top() as usize * window..area.bottom() as usize * window];
            if width == window {
                self.paint_rect(area, rows);
                continue;
            }
            let mut region = vec![0; width * area.height() as usize];
            self.paint_rect(area, &mut region);
            for (row, new) in rows.chunks_mut(window).zip(region.chunks(width)) {
                row[area.left() as usize..area.right() as usize].copy_from_slice(new);
            }
        }
        changed
    }

    fn paint_rect(&mut self, area: IntRect, pixels: &mut [u32]) {
        let (bytes, transform) = (bytemuck::cast_slice_mut(pixels), self.compute_transform());
        let mut pixels = PixmapMut::from_bytes(bytes, area.width(), area.height())
            .expect("there are pixels for the area");
        for (shape, touched) in &self.shapes {
            if touched.is_some_and(|touched| touched.intersect(&area).is_some()) {
                self.rasterizer.paint_shape(
                    shape,
                    transform,
                    &mut pixels,
                    [area.left(), area.top()],
                );
            }
        }
    }

    /// Places the origin so that a line of width 1 at an integer coordinate covers whole pixels.
    fn compute_transform(&self) -> Transform {
        let scale = match self.scene_size {
            Some([width, height]) => (self.width as f32 / width).min(self.height as f32 / height),
            None => self.scale_factor,
        };
        let half_pixel = scale.round() % 2.0 / 2.0;
        let (x, y) = ((self.width / 2) as f32 + half_pixel, (self.height / 2) as f32 + half_pixel);
        Transform::from_scale(scale, scale).post_translate(x, y)
    }

    fn compute_pixel_bounds(&mut self, shape: &Shape) -> Option<IntRect> {
        let full_rect = self.get_rect()?;
        let bounds = self.rasterizer.compute_bounds(shape, self.compute_transform())?;
        bounds.intersect(&full_rect.to_rect())?.round()?.intersect(&full_rect)
    }
}

/// Merging avoids painting a pixel twice.
fn merge_overlapping_rects(rects: Vec<IntRect>) -> Vec<IntRect> {
    let mut disjoint: Vec<IntRect> = Vec::new();
    for mut area in rects {
        while let Some(index) = disjoint.iter().position(|other| other.intersect(&area).is_some()) {
            area = unite_rects(area, disjoint.swap_remove(index));
        }
        disjoint.push(area);
    }
    disjoint
}

fn unite_rects(a: IntRect, b: IntRect) -> IntRect {
    let (left, top) = (a.left().min(b.left()), a.top().min(b.top()));
    let (right, bottom) = (a.right().max(b.right()), a.bottom().max(b.bottom()));
    IntRect::from_ltrb(left, top, right, bottom).expect("it holds two areas")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Text;

    const WHITE: Shape = Shape::Background([1.0; 4]);

    fn create_line(radius: f32, [x1, y1, x2, y2]: [f32; 4]) -> Shape {
        Shape::Lines { color: [0.0, 0.0, 0.0, 1.0], radius, points: vec![[x1, y1], [x2, y2]] }
    }

    fn create_text(content: &str, size: f32) -> Shape {
        Shape::Text(Text { content: content.to_string(), size, align: 0.5, ..Text::default() })
    }

    /// Returns the 100 by 100 pixels after each of `frames` is painted in order.
    fn paint_frames(scale_factor: f64, frames: &[&[Shape]]) -> Vec<u32> {
        let (mut framebuffer, mut pixels) = (Framebuffer::default(), vec![0; 100 * 100]);
        framebuffer.set_size(100, 100, scale_factor);
        for frame in frames {
            framebuffer.set_shapes(frame.to_vec());
            framebuffer.paint_changes(&mut pixels);
        }
        pixels
    }

    fn get_red_channel(pixels: &[u32], x: usize, y: usize) -> u8 {
        (pixels[y * 100 + x] >> 16) as u8
    }

    #[test]
    fn paints_thin_line_sharp_at_any_scale() {
        let frame = [WHITE, create_line(0.5, [0.0, -20.0, 0.0, 20.0])];
        for (scale, black) in [(0.7, 1), (1.0, 1), (1.3, 1), (2.0, 2), (2.16, 2)] {
            let framebuffer = paint_frames(scale, &[&frame]);
            let count =
                |red: u8| (0..100).filter(|&x| get_red_channel(&framebuffer, x, 50) == red).count();
            assert_eq!((count(0), count(255)), (black, 100 - black), "{scale}");
        }
    }

    #[test]
    fn repaints_below_removed_shape() {
        let beneath = create_line(3.0, [-40.0, 0.0, 40.0, 0.0]);
        let before = [
            WHITE,
            beneath.clone(),
            create_line(3.0, [0.0, -9.0, 5.0, 9.0]),
            create_text("Ágy", 30.0),
        ];
        let after = [WHITE, beneath, create_text("i", 30.0)];
        assert!(paint_frames(1.0, &[&before, &after]) == paint_frames(1.0, &[&after]));
        assert!(paint_frames(1.0, &[&after, &before]) == paint_frames(1.0, &[&before]));
    }

    #[test]
    fn keeps_z_order_of_inserted_shape() {
        let red = Shape::Polygon {
            color: [1.0, 0.0, 0.0, 1.0],
            corners: vec![[-9.0, -9.0], [9.0, -9.0], [0.0, 9.0]],
        };
        let after = [WHITE, create_line(3.0, [-40.0, 0.0, 40.0, 0.0]), red.clone()];
        let framebuffer = paint_frames(1.0, &[&[WHITE, red], &after]);
        assert_eq!([20, 50].map(|x| get_red_channel(&framebuffer, x, 50)), [0, 255]);
    }

    #[test]
    fn skips_unchanged_frame() {
        let frame = [WHITE, create_line(1.0, [0.0, 0.0, 9.0, 9.0]), create_text("a", 9.0)];
        let mut framebuffer = Framebuffer::default();
        framebuffer.set_size(10, 10, 1.0);
        framebuffer.set_shapes(frame.to_vec());
        assert!(framebuffer.is_dirty());
        framebuffer.paint_changes(&mut [0; 100]);
        framebuffer.set_shapes(frame.to_vec());
        assert!(!framebuffer.is_dirty());
    }

    #[test]
    fn fills_polygon() {
        let polygon = Shape::Polygon {
            color: [0.0, 0.0, 1.0, 1.0],
            corners: vec![[-20.0, -20.0], [20.0, -20.0], [0.0, 20.0]],
        };
        let framebuffer = paint_frames(1.0, &[&[WHITE], &[WHITE, polygon]]);
        assert_eq!(get_red_channel(&framebuffer, 50, 50), 0);
        assert_eq!(get_red_channel(&framebuffer, 32, 68), 255);
    }

    #[test]
    fn ignores_empty_and_non_finite_shapes() {
        let frame = [
            WHITE,
            create_line(0.0, [0.0, 0.0, 9.0, 9.0]),
            create_line(1.0, [f32::NAN, 0.0, 9.0, 9.0]),
            create_line(1.0, [1e30, 1e30, f32::INFINITY, 1e30]),
            Shape::Polygon { color: [0.0, 0.0, 0.0, 1.0], corners: vec![] },
            create_text("a", f32::NAN),
            create_text("a", 1e30),
        ];
        assert!(paint_frames(1.0, &[&frame]) == paint_frames(1.0, &[&[WHITE]]));
    }
}
