//! Displays scenes. If a scene only appends to the previous one, the turtle draws the new
//! primitives. Otherwise it clears the window and draws the whole scene.

use std::collections::VecDeque;

use piston_window::message::{self, Frame, Message};
use turtle::{Event, Turtle};

use crate::draw::color::Color;
use crate::draw::drawing::{Drawing, Primitive, Scene, flatten_drawing};
use crate::draw::geometry::Rect;
use crate::draw::screen::pen::Pen;
use crate::draw::text::{Text, sanitize_text};

/// Larger than any window. Clipping to it bounds the time that an animated turtle spends off
/// screen.
const DRAWABLE_RECT: Rect = Rect::from_centered_size(4000.0, 4000.0);

pub struct Canvas {
    pen: Pen,
    /// The last frame that was sent to the window.
    frame: Frame,
    /// The scenes that are not completely drawn, oldest first.
    pending_scenes: VecDeque<Scene>,
    /// For each layer, the lines and fills of the newest scene.
    strokes: Vec<Drawing>,
    /// For each layer, the turtle's shape count after each stroke that it has drawn.
    shape_counts: Vec<Vec<usize>>,
}

impl Canvas {
    pub fn open_window((width, height): (f64, f64), zoom: f64, shows_turtle: bool) -> Canvas {
        piston_window::affinity::pin_to_current_core();
        let mut turtle = Turtle::new();
        turtle.drawing_mut().set_title(&Message::Drawing.to_title());
        if !shows_turtle {
            turtle.hide();
        }
        let frame = Frame {
            scene_size: [width as f32, height as f32],
            zoom: zoom as f32,
            ..Frame::default()
        };
        Canvas {
            pen: Pen::new(turtle),
            frame,
            pending_scenes: VecDeque::new(),
            strokes: Vec::new(),
            shape_counts: Vec::new(),
        }
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.pen.turtle.drawing_mut().poll_event()
    }

    pub fn is_busy(&self) -> bool {
        !self.pending_scenes.is_empty()
    }

    /// `scale` is in pixels per step. If `is_animated` and `scene` only appends,
    /// `advance_animation` does the drawing.
    pub fn show_scene(&mut self, scene: &Scene, scale: f64, is_animated: bool) {
        let layers: Vec<Drawing> =
            scene.layers.iter().map(|layer| clip_drawing(layer, scale)).collect();
        let strokes: Vec<Drawing> =
            layers.iter().map(|layer| filter_strokes(layer).cloned().collect()).collect();
        let is_append_only = strokes.len() == self.strokes.len()
            && strokes.iter().zip(&self.strokes).all(|(new, old)| new.starts_with(old));
        self.strokes = strokes;
        self.pending_scenes.push_back(Scene {
            title: sanitize_text(&scene.title),
            layers,
            highlights: scene.highlights.clone(),
        });
        if is_append_only && is_animated {
            return;
        }
        self.send_message(Message::Drawing);
        if !is_append_only {
            self.pen.clear_drawing();
            self.shape_counts = vec![Vec::new(); self.strokes.len()];
        }
        self.pending_scenes.drain(..self.pending_scenes.len() - 1);
        self.draw_pending_scenes(f64::INFINITY);
    }

    /// Moves the turtle by at most `steps`.
    pub fn advance_animation(&mut self, steps: f64) {
        self.send_message(Message::Drawing);
        self.draw_pending_scenes(steps);
    }

    fn draw_pending_scenes(&mut self, steps: f64) {
        self.pen.remaining_steps = steps;
        while let Some(scene) = self.pending_scenes.front() {
            if !draw_new_strokes(scene, &mut self.pen, &mut self.shape_counts) {
                break;
            }
            self.frame.title = scene.title.clone();
            self.frame.texts = collect_texts(scene, &self.shape_counts);
            self.frame.highlights = scene.highlights.iter().map(to_window_highlight).collect();
            self.pending_scenes.pop_front();
        }
        self.frame.number += 1;
        self.send_message(Message::Finished(self.frame.clone()));
    }

    fn send_message(&mut self, message: Message) {
        self.pen.turtle.drawing_mut().set_title(&message.to_title());
    }
}

/// Draws the strokes that are not in `shape_counts`. Returns false if the pen ran out of steps
/// first.
fn draw_new_strokes(scene: &Scene, pen: &mut Pen, shape_counts: &mut [Vec<usize>]) -> bool {
    for (layer, shape_counts) in scene.layers.iter().zip(shape_counts) {
        for stroke in filter_strokes(layer).skip(shape_counts.len()) {
            if let Primitive::Fill { corners, color } = stroke {
                pen.fill_polygon(corners, *color);
            } else if let Primitive::Line(line) = stroke {
                let is_finished = pen.draw_line(*line);
                if !is_finished {
                    return false;
                }
            }
            shape_counts.push(pen.shape_count);
        }
    }
    true
}

fn clip_drawing(drawing: &[Primitive], scale: f64) -> Drawing {
    let clip = |primitive: Primitive| match primitive {
        Primitive::Line(line) => DRAWABLE_RECT.clip_line(line).map(Primitive::Line),
        Primitive::Text(text)
            if !(DRAWABLE_RECT.contains_point(text.position) && text.size.abs() < 1000.0) =>
        {
            None
        }
        other => Some(other),
    };
    flatten_drawing(drawing, scale).into_iter().filter_map(clip).collect()
}

fn filter_strokes(drawing: &[Primitive]) -> impl Iterator<Item = &Primitive> {
    drawing.iter().filter(|primitive| !matches!(primitive, Primitive::Text(_)))
}

/// The window renders text, as Tk does for Python's turtle. A text is below the strokes that follow
/// it in its layer.
fn collect_texts(scene: &Scene, shape_counts: &[Vec<usize>]) -> Vec<message::Text> {
    let mut texts = Vec::new();
    for (layer, shape_counts) in scene.layers.iter().zip(shape_counts) {
        let mut stroke_index = 0;
        for primitive in layer {
            let Primitive::Text(text) = primitive else {
                stroke_index += 1;
                continue;
            };
            let shapes_beneath =
                shape_counts.get(stroke_index).map_or(usize::MAX, |count| count.saturating_sub(1));
            texts.push(message::Text { z_index: shapes_beneath, ..to_window_text(text) });
        }
    }
    texts.sort_by_key(|text| text.z_index);
    texts
}

fn to_window_highlight((rect, color): &(Rect, Color)) -> message::Highlight {
    let edges = [rect.left, rect.bottom, rect.right, rect.top].map(|edge| edge as f32);
    message::Highlight { edges, color: color.0 }
}

pub fn to_window_text(text: &Text) -> message::Text {
    message::Text {
        content: text.content.clone(),
        position: [text.position.0 as f32, text.get_baseline() as f32],
        align: text.align as f32,
        size: text.size as f32,
        max_width: text.max_width.map(|max_width| max_width as f32),
        is_bold: text.is_bold,
        is_monospace: text.is_monospace,
        color: text.color.0,
        z_index: 0,
    }
}
