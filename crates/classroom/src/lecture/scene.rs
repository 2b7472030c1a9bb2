//! Lays out a lecture's scene: the heading, and a panel for each solution.

use engine::draw::color::{BLACK, GRAY, WHITE};
use engine::draw::drawing::{Primitive, Scene};
use engine::draw::geometry::Line;
use engine::draw::text::{CENTER, Text, sanitize_text};

use crate::lecture::code_panel::build_code_panel;
use crate::lecture::labels::build_labels;
use crate::lecture::notes::build_notes;
use crate::lecture::outcome::{NoteStyle, describe_click, list_panel_notes};
use crate::lecture::panel::{self, Panel};
use crate::lecture::session::PanelSession;
use crate::lecture::view::PanelView;

/// This fits a 1366 by 768 screen at one pixel per unit.
pub const SCENE_SIZE: (f64, f64) = (1350.0, 668.0);
/// A longer heading is wrapped to two lines in a smaller font.
const MAX_HEADING_LENGTH: usize = 100;

pub fn list_panels(session_count: usize) -> &'static [Panel] {
    if session_count == 1 { &[panel::SINGLE] } else { &[panel::PYTHON, panel::RUST] }
}

/// The scene has a layer for each solution's drawing, and one for the annotations.
pub fn build_scene(sessions: &[PanelSession], step_index: Option<usize>, heading: &str) -> Scene {
    let mut scene = Scene { title: sanitize_text(heading), ..Scene::default() };
    let mut annotations = Vec::new();
    // The divider comes first, because a text is below the lines that follow it in its layer.
    if sessions.len() > 1 {
        let divider = Line { from: (0.0, 292.0), to: (0.0, -310.0), width: 1.0, color: GRAY };
        annotations.push(Primitive::Line(divider));
    }
    for (panel, session) in list_panels(sessions.len()).iter().zip(sessions) {
        let entry = session.get_current_entry();
        let view = PanelView::new(session, step_index);
        let background = entry.response.state.background.unwrap_or(WHITE);
        let (drawing, hidden_texts) = panel.transform_drawing(&view.state.drawing, background);
        annotations.extend(build_labels(panel, entry.click, &drawing, background));
        scene.layers.push(drawing);

        // The outcome belongs to the end of the click.
        let is_finished = step_index.is_none_or(|index| index + 1 >= entry.steps.len());
        let mut outcome = if is_finished { list_panel_notes(session) } else { Vec::new() };
        outcome.extend(
            hidden_texts
                .iter()
                .map(|text| (format!("wrote, out of view: {text}"), NoteStyle::Plain)),
        );
        let header = [session.format_title(), describe_click(entry.click)]
            .map(|text| (text, NoteStyle::Plain));
        annotations.extend(build_notes(panel.notes, &header, &view.state, &outcome));

        let (texts, highlights) = build_code_panel(panel.code, &session.code, &view);
        annotations.extend(texts);
        scene.highlights.extend(highlights);
    }

    let length = scene.title.chars().count();
    if length <= MAX_HEADING_LENGTH {
        annotations.push(create_centered_text(&scene.title, 302.0, 22.0, true));
    } else {
        let lines = textwrap::wrap(&scene.title, 130.max(length / 2 + 10));
        for (line, y) in lines.iter().zip([314.0, 295.0]) {
            annotations.push(create_centered_text(line, y, 17.0, true));
        }
    }
    scene.layers.push(annotations);
    scene
}

pub fn build_footer(content: &str) -> Primitive {
    create_centered_text(content, -332.0, 16.0, false)
}

fn create_centered_text(content: &str, y: f64, size: f64, is_bold: bool) -> Primitive {
    let text = Text::new(content, (0.0, y), CENTER, size, if is_bold { BLACK } else { GRAY });
    Primitive::Text(Text { is_bold, max_width: Some(SCENE_SIZE.0 - 20.0), ..text })
}
