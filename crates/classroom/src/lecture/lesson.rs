//! `--save FILE.html`: a lecture as one page. Every state is computed here, and the page's script
//! only displays it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::ensure;
use engine::draw::color::{Color, WHITE};
use engine::draw::geometry::{Point, Rect};
use engine::draw::save::save_file;
use engine::draw::svg::render_primitive;
use engine::draw::text::sanitize_text;
use engine::game::grid::Click;
use engine::trace::execution::StepState;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, context};
use piston_window::TextRenderer;
use serde::Serialize;

use crate::lecture::outcome::{Note, describe_click, list_panel_notes};
use crate::lecture::session::PanelSession;
use crate::lecture::syntax::Token;
use crate::lecture::view::{build_final_state, build_initial_state, describe_calls};

const TEMPLATE: &str = include_str!("lesson.html");
const SCRIPT: &str = include_str!("lesson.js");
/// Identifies a page that `--save` may replace.
const GENERATOR: &str = r#"<meta name="generator" content="tic-tac-toe">"#;
const MAX_STEP_COUNT: usize = 100_000;
/// The part of the board that the page shows, less a margin for the click marker.
const MARKER_BOUNDS: Rect = Rect { left: -232.0, right: 232.0, bottom: -192.0, top: 232.0 };

pub struct Lesson {
    sources: Vec<SourceView>,
    /// The first is the startup.
    clicks: Vec<ClickView>,
    svg_elements: Vec<String>,
    svg_indexes: HashMap<String, usize>,
    text_renderer: Option<TextRenderer>,
    step_count: usize,
}

#[derive(Serialize)]
struct SourceView {
    title: String,
    lines: Vec<Vec<Token>>,
    /// The line to scroll to when no line has run.
    mark_line: u32,
}

#[derive(Serialize)]
struct ClickView {
    heading: String,
    description: String,
    marker: Option<Point>,
    panels: Vec<PanelClickView>,
}

#[derive(Serialize)]
struct PanelClickView {
    steps: Vec<StateView>,
    /// The state after the whole click.
    result: StateView,
    notes: Vec<Note>,
    background: Color,
}

/// A name, its value, and whether it was the last to change.
type VariableView = (String, String, bool);

#[derive(Serialize)]
struct StateView {
    line: u32,
    /// Ranges of indexes into `svg_elements`.
    drawing: Vec<(usize, usize)>,
    shared_variables: Vec<VariableView>,
    function: Option<String>,
    locals: Vec<VariableView>,
    annotations: BTreeMap<u32, String>,
}

impl Lesson {
    pub fn new(sessions: &[PanelSession]) -> Lesson {
        let to_source_view = |session: &PanelSession| SourceView {
            title: session.format_title(),
            lines: session.code.lines.clone(),
            mark_line: session.code.find_definition("mark", u32::MAX).unwrap_or(1),
        };
        Lesson {
            sources: sessions.iter().map(to_source_view).collect(),
            clicks: Vec::new(),
            svg_elements: Vec::new(),
            svg_indexes: HashMap::new(),
            text_renderer: None,
            step_count: 0,
        }
    }

    /// Adds the last click of `sessions`.
    pub fn add_click(&mut self, sessions: &[PanelSession], heading: &str) -> anyhow::Result<()> {
        let mut panels = Vec::new();
        for session in sessions {
            let mut steps = Vec::new();
            let trace = &session.get_current_entry().response.trace;
            trace.visit_steps(build_initial_state(session), |state| {
                steps.push(self.convert_state(state))
            });
            self.step_count += steps.len();
            let notes = list_panel_notes(session).into_iter().take(50);
            panels.push(PanelClickView {
                steps,
                result: self.convert_state(&build_final_state(session)),
                notes: notes.map(|(text, style)| (sanitize_text(&text), style)).collect(),
                background: session.get_current_entry().response.state.background.unwrap_or(WHITE),
            });
        }
        ensure!(
            self.step_count <= MAX_STEP_COUNT,
            "--save: a page can have {MAX_STEP_COUNT} steps at most. Give fewer --moves."
        );
        let click = sessions[0].get_current_entry().click;
        let marker = match click {
            Some(Click::Left(x, y)) => Some(MARKER_BOUNDS.clamp_point((x, y))),
            _ => None,
        };
        let (heading, description) = (sanitize_text(heading), describe_click(click));
        self.clicks.push(ClickView { heading, description, marker, panels });
        Ok(())
    }

    fn convert_state(&mut self, state: &StepState) -> StateView {
        let mut drawing: Vec<(usize, usize)> = Vec::new();
        for primitive in &state.drawing {
            let element = render_primitive(primitive, &mut self.text_renderer);
            let index = *self.svg_indexes.entry(element).or_insert_with_key(|element| {
                self.svg_elements.push(element.clone());
                self.svg_elements.len() - 1
            });
            match drawing.last_mut() {
                Some((_, end)) if *end == index => *end += 1,
                _ => drawing.push((index, index + 1)),
            }
        }
        let convert_variable = |(name, value): &(String, String)| {
            (sanitize_text(name), sanitize_text(value), state.changed_names.contains(name))
        };
        let frame = state.frames.last();
        StateView {
            line: state.line,
            drawing,
            shared_variables: state.shared_variables.iter().map(convert_variable).collect(),
            function: frame.map(|frame| sanitize_text(&frame.function)),
            locals: frame.iter().flat_map(|frame| &frame.locals).map(convert_variable).collect(),
            annotations: describe_calls(state),
        }
    }

    pub fn save_html(&self, file: &Path) -> anyhow::Result<()> {
        // With no `<` in it, the data cannot end its script element.
        let data = serde_json_lenient::to_string(&(&self.clicks, &self.svg_elements))?
            .replace('<', "\\u003c");
        let mut templates = Environment::new();
        templates.set_auto_escape_callback(|_| AutoEscape::Html);
        let values = context! { generator => GENERATOR, sources => Serde(&self.sources), data, script => SCRIPT };
        let page = templates.render_str(TEMPLATE, values)?;
        save_file(file, &page, "a page that --save wrote", |prefix| prefix.contains(GENERATOR))
    }
}
