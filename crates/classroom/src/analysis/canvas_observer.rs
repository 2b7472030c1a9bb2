//! Compares a window's visible content before and after each click, to find marks and messages.

use std::collections::HashSet;

use engine::draw::color::WHITE;
use engine::draw::drawing::{Drawing, Primitive, flatten_drawing};
use engine::draw::geometry::{Point, Rect, measure_distance};
use engine::draw::text::Text;
use engine::game::grid::{Click, GRID};

use crate::analysis::marks::{self, Mark};
use crate::analysis::tokenizer::split_visible_lines;
use crate::analysis::visibility::{self, list_key_points};
use crate::runner::protocol::{FrameDuration, TextOutput};
use crate::runner::response::Response;

/// A mark outside the grid is a move only within this distance of the click. Others indicate whose
/// turn it is.
const MAX_CLICK_DISTANCE: f64 = 100.0;
/// This many strokes outside the grid can be text that is drawn with lines.
const MIN_WORD_STROKES: usize = 6;
/// The number of a last move's strokes that are searched for its mark.
const MAX_STROKE_COUNT: usize = 40;

#[derive(Clone, Default)]
pub struct CanvasObserver {
    /// The whole drawing, and its visible part.
    drawing: Drawing,
    pub visible_primitives: Drawing,
    /// The visible marks of earlier moves.
    pub marks: Vec<Mark>,
}

/// What one click changed.
#[derive(Default)]
pub struct CanvasDiff {
    pub marks: Vec<Mark>,
    pub new_primitives: Drawing,
    pub messages: Vec<String>,
    /// Texts that were erased immediately, or were never visible.
    pub hidden_texts: Vec<Text>,
    /// Whether there is a new image, or strokes that can be text, outside the grid.
    pub has_unreadable_drawing: bool,
    /// Whether the old marks were still visible in some frame of the response.
    pub has_shown_old_marks: bool,
    pub has_lost_mark: bool,
    /// Whether there were marks, and now there is an empty grid in their place.
    pub has_restarted: bool,
    /// The frame with the most new texts.
    pub representative_drawing: Drawing,
}

impl CanvasObserver {
    /// Also returns the program's startup messages.
    pub fn new(start: &Response) -> (CanvasObserver, Vec<String>) {
        let visible_primitives = filter_visible(&start.drawing, start);
        let messages = collect_messages(&visible_primitives, start);
        (
            CanvasObserver {
                drawing: start.drawing.clone(),
                visible_primitives,
                marks: Vec::new(),
            },
            messages,
        )
    }

    pub fn observe_click(&mut self, click: Click, response: &Response) -> CanvasDiff {
        let pauses = response
            .intermediate_frames
            .iter()
            .filter(|(_, duration)| *duration == FrameDuration::Paused);
        let frames: Vec<&Drawing> =
            pauses.map(|(frame, _)| frame).chain([&response.drawing]).collect();
        let mut visible_frames: Vec<Drawing> =
            frames.iter().map(|frame| filter_visible(frame, response)).collect();
        let added: Vec<Drawing> = visible_frames
            .iter()
            .map(|visible_frame| {
                visibility::subtract_drawing(&self.visible_primitives, visible_frame)
            })
            .collect();
        // A game can display its result briefly, and then reset itself.
        let last_index = visible_frames.len() - 1;
        let has_old_marks =
            |visible_frame: &Drawing| !filter_visible_marks(&self.marks, visible_frame).is_empty();
        let last_with_old_marks = visible_frames.iter().rposition(has_old_marks);
        let key_index = last_with_old_marks.unwrap_or(last_index);

        let found = marks::find_marks(&added[key_index]);
        let (mut new_marks, redrawn_marks) =
            self.partition_new_marks(found, &visible_frames[key_index]);
        let outside_marks = match click {
            Click::Left(x, y) => extract_decorations(&mut new_marks, (x, y)),
            Click::Right => std::mem::take(&mut new_marks),
        };

        // The last frame of a closed window is not visible.
        let readable = if response.state.has_ended { &added[..last_index] } else { &added[..] };
        let written =
            self.remove_move_letters(readable.concat(), new_marks.iter().chain(&redrawn_marks));
        let mut messages = collect_messages(&written, response);
        add_drawn_name(&mut messages, &outside_marks);
        let index_with_max_texts = (0..=last_index)
            .max_by_key(|&index| (collect_texts(&added[index]).len(), index == key_index));

        let count = self.marks.len();
        let hidden_texts = self.collect_hidden_texts(response, &readable.concat());
        self.drawing = response.drawing.clone();
        self.visible_primitives = visible_frames.swap_remove(last_index);
        self.marks.retain(|old| {
            redrawn_marks.iter().all(|mark| measure_distance(old.center, mark.center) > 3.0)
        });
        self.marks.extend(redrawn_marks);
        self.marks = filter_visible_marks(&self.marks, &self.visible_primitives);
        let has_lost_mark = self.marks.len() < count;
        let has_restarted = has_lost_mark
            && self.marks.is_empty()
            && visibility::has_grid(&self.visible_primitives);
        self.marks.extend(filter_visible_marks(&new_marks, &self.visible_primitives));
        CanvasDiff {
            marks: new_marks,
            has_unreadable_drawing: has_unreadable_drawing(&readable.concat()),
            new_primitives: added[key_index].clone(),
            messages,
            hidden_texts,
            has_shown_old_marks: last_with_old_marks.is_some(),
            has_lost_mark,
            has_restarted,
            representative_drawing: frames[index_with_max_texts.unwrap_or(last_index)].clone(),
        }
    }

    /// A last move can also draw winning lines and banners, or clear the window. This replays it
    /// stroke by stroke, and returns each mark near `center` with the visible primitives at that
    /// time. Call it before `observe_click`.
    pub fn collect_intermediate_marks(
        &self,
        center: Point,
        response: &Response,
    ) -> Vec<(Mark, Drawing)> {
        let before = flatten_drawing(&self.drawing, 1.0);
        let mut found_marks = Vec::new();
        for drawing in
            response.intermediate_frames.iter().map(|(frame, _)| frame).chain([&response.drawing])
        {
            let drawn = visibility::subtract_drawing(&before, &flatten_drawing(drawing, 1.0));
            let ends = (1..=drawn.len()).filter(|&end| is_end_of_stroke(&drawn, end));
            for end in ends.take(MAX_STROKE_COUNT) {
                let visible_primitives = filter_visible(&drawn[..end], response);
                for mark in marks::find_marks(&visible_primitives) {
                    if measure_distance(mark.center, center) < 70.0 {
                        found_marks.push((mark, visible_primitives.clone()));
                    }
                }
            }
            if found_marks.iter().any(|(mark, _)| mark.get_player().is_some()) {
                break;
            }
        }
        found_marks
    }

    /// Some programs redraw every mark at each click, possibly with random offsets.
    fn partition_new_marks(
        &self,
        found: Vec<Mark>,
        visible_frame: &[Primitive],
    ) -> (Vec<Mark>, Vec<Mark>) {
        let remaining_marks = filter_visible_marks(&self.marks, visible_frame);
        found.into_iter().partition(|mark| {
            let is_among = |marks: &[Mark], radius: f64| {
                let is_near = |old: &Mark| measure_distance(old.center, mark.center) < radius;
                marks.iter().any(|old| old.shape == mark.shape && is_near(old))
            };
            let replaces_one = is_among(&self.marks, 25.0) && !is_among(&remaining_marks, 25.0);
            !is_among(&remaining_marks, 3.0) && !replaces_one
        })
    }

    /// A letter is a move if the game's marks are letters of that size, and otherwise a message.
    fn remove_move_letters<'a>(
        &self,
        mut visible_primitives: Drawing,
        moves: impl Iterator<Item = &'a Mark>,
    ) -> Drawing {
        let get_font_size = |mark: &Mark| collect_texts(&mark.items).first().map(|text| text.size);
        for mark in moves {
            if self.marks.len() < 2
                || self.marks.iter().any(|old| get_font_size(old) == get_font_size(mark))
            {
                visible_primitives.retain(|primitive| *primitive != mark.items[0]);
            }
        }
        visible_primitives
    }

    fn collect_hidden_texts(&self, response: &Response, known: &[Primitive]) -> Vec<Text> {
        let mut hidden_texts: Vec<Text> = Vec::new();
        for drawing in
            response.intermediate_frames.iter().map(|(other, _)| other).chain([&response.drawing])
        {
            for text in collect_texts(drawing) {
                let is_old = collect_texts(&self.drawing).contains(&text);
                let is_visible =
                    collect_texts(known).iter().any(|other| text.split_lines().contains(other));
                if !is_old && !is_visible && !hidden_texts.contains(text) {
                    hidden_texts.push(text.clone());
                }
            }
        }
        hidden_texts
    }
}

pub fn collect_texts(drawing: &[Primitive]) -> Vec<&Text> {
    let mut texts = Vec::new();
    for primitive in drawing {
        if let Primitive::Text(text) = primitive {
            texts.push(text);
        }
    }
    texts
}

pub fn get_window_rect(response: &Response) -> Rect {
    let (width, height) = response.state.size.unwrap_or_default();
    Rect::from_centered_size(width, height)
}

fn filter_visible(drawing: &[Primitive], response: &Response) -> Drawing {
    visibility::filter_visible(
        drawing,
        response.state.background.unwrap_or(WHITE),
        get_window_rect(response),
    )
}

fn filter_visible_marks(marks: &[Mark], visible_frame: &[Primitive]) -> Vec<Mark> {
    let keys: HashSet<visibility::PrimitiveKey> =
        visible_frame.iter().map(visibility::compute_key).collect();
    let is_visible = |mark: &&Mark| {
        mark.items.iter().any(|primitive| keys.contains(&visibility::compute_key(primitive)))
    };
    marks.iter().filter(is_visible).cloned().collect()
}

fn is_end_of_stroke(items: &[Primitive], end: usize) -> bool {
    match (&items[end - 1], items.get(end)) {
        (Primitive::Line(line), Some(Primitive::Line(next))) => {
            line.to != next.from || line.color != next.color || next.measure_length() > 30.0
        }
        _ => true,
    }
}

/// Leaves only the moves in `marks`, and returns the marks outside the grid.
fn extract_decorations(marks: &mut Vec<Mark>, click: Point) -> Vec<Mark> {
    let is_on_grid = |mark: &Mark| GRID.inflate_by(15.0).contains_point(mark.center);
    let has_one_on_grid = marks.iter().any(is_on_grid);
    let (moves, outside_marks) = std::mem::take(marks).into_iter().partition(|mark| {
        is_on_grid(mark)
            || (!has_one_on_grid && measure_distance(mark.center, click) < MAX_CLICK_DISTANCE)
    });
    *marks = moves;
    // An unrecognized shape beside a recognized mark is a decoration, such as a highlight.
    if marks.iter().any(|mark| mark.get_player().is_some()) {
        marks.retain(|mark| mark.get_player().is_some());
    }
    outside_marks
}

/// A single X or O outside the grid can be the name in "X wins". A dot is only a decoration.
fn add_drawn_name(messages: &mut Vec<String>, outside_marks: &[Mark]) {
    if let [mark] = outside_marks
        && let Some(player) = mark.get_player()
        && mark.items.len() > 1
    {
        messages.push(format!("[{player}]"));
    }
}

fn has_unreadable_drawing(visible_primitives: &[Primitive]) -> bool {
    let is_outside = |primitive: &&Primitive| {
        list_key_points(primitive).iter().all(|&point| !GRID.inflate_by(5.0).contains_point(point))
    };
    let outside_stroke_count =
        marks::filter_strokes(visible_primitives).iter().filter(is_outside).count();
    outside_stroke_count >= MIN_WORD_STROKES
        || collect_texts(visible_primitives).iter().any(|text| text.content == "▣")
}

/// Returns the drawn texts and all other text output, without duplicates.
fn collect_messages(visible_primitives: &[Primitive], response: &Response) -> Vec<String> {
    let mut messages: Vec<String> =
        collect_texts(visible_primitives).iter().map(|text| text.content.clone()).collect();
    for text_output in &response.text_outputs {
        match text_output {
            TextOutput::Title(text)
            | TextOutput::Label(text)
            | TextOutput::Dialog(text)
            | TextOutput::Prompted(text, _) => {
                messages.push(text.clone());
            }
            TextOutput::Printed(_) => {}
        }
    }
    messages.extend(split_visible_lines(&response.collect_printed_text()));
    let mut known = HashSet::new();
    messages.retain(|message| !message.trim().is_empty() && known.insert(message.clone()));
    messages
}
