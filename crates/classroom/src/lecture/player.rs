//! The state of a lecture, and its response to clicks and keys.

use std::time::Duration;

use engine::draw::drawing::Scene;
use engine::draw::geometry::Point;
use engine::draw::screen::{Input, Screen};
use engine::draw::text::sanitize_text;
use engine::game::args::WindowGameArgs;
use engine::game::events::{InputHandler, Origin};
use engine::game::grid::Click;
use engine::game::rules::{Board, Player, get_next_player};

use crate::lecture::session::PanelSession;
use crate::lecture::trace_printer::TracePrinter;
use crate::lecture::{heading, scene};

/// How often to check for a saved file, and for a finished grade.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

pub struct Lecture<'a> {
    options: &'a WindowGameArgs,
    /// Python is the first, and Rust the last.
    pub sessions: Vec<PanelSession>,
    /// The clicks that can be undone, and a stack of the clicks to play next.
    played_clicks: Vec<(Click, Origin)>,
    queued_clicks: Vec<(Click, Origin)>,
    /// The number of clicks before `played_clicks`.
    discarded_clicks: usize,
    /// The displayed step of the last click. None displays the whole click.
    step_index: Option<usize>,
    is_file_missing: bool,
    /// The displayed scene, and the click count at which it was built.
    shown_scene: Option<(Scene, usize)>,
    trace_printer: TracePrinter,
}

impl InputHandler for Lecture<'_> {
    /// A manual click keeps the rest of `--moves` in the queue.
    fn handle_click(&mut self, origin: Origin, click: Click) {
        self.queued_clicks.retain(|&(_, origin)| origin == Origin::Replay);
        self.play_click(origin, click);
    }

    fn undo_click(&mut self) -> Option<Origin> {
        let (click, origin) = self.played_clicks.pop()?;
        self.queued_clicks.push((click, origin));
        self.sessions.iter_mut().for_each(PanelSession::undo_click);
        self.step_index = None;
        Some(origin)
    }

    /// The computer does not move while queued clicks remain.
    fn get_board_if_o_is_next(&self) -> Option<Board> {
        let (_, last_origin) = self.played_clicks.last()?;
        let is_waiting = match self.queued_clicks.last() {
            Some((_, next)) => *last_origin == Origin::Replay || *next != Origin::Replay,
            None => false,
        };
        let board = self.sessions.last()?.get_current_entry().board;
        // If `mark` ignored the computer's click, another click would be ignored too.
        let is_computers_turn =
            get_next_player(&board) == Some(Player::O) && *last_origin != Origin::Computer;
        (is_computers_turn && !is_waiting).then_some(board)
    }

    fn convert_to_click(&self, point: Point) -> Option<Click> {
        scene::list_panels(self.sessions.len())
            .iter()
            .find_map(|panel| panel.convert_to_click(point))
    }

    fn show_scene(&mut self, screen: &mut Screen) {
        let mut scene = self.build_scene();
        scene.layers.push(vec![scene::build_footer(&self.format_key_help())]);
        let before =
            self.options.window_args.speed.and_then(|_| self.build_scene_before_animation(&scene));
        let is_animated = before.is_some();
        if let Some(before) = before {
            screen.show_scene(before);
            screen.finish_drawing();
        }
        let is_new = self.shown_scene.as_ref().is_none_or(|(shown, _)| *shown != scene);
        screen.show_scene(scene.clone());
        if is_new && !is_animated {
            screen.finish_drawing();
        }
        self.shown_scene = Some((scene, self.count_clicks()));
    }

    fn wait_for_input(&mut self, screen: &mut Screen) -> Option<Input> {
        loop {
            let input = screen.wait_for_input(POLL_INTERVAL);
            self.trace_printer.print_graded_clicks();
            match input {
                Some(Input::Next | Input::Point(_)) if screen.is_drawing() => {
                    screen.finish_drawing()
                }
                Some(Input::Back) => return Some(Input::Undo),
                Some(Input::NextLine) => {
                    let next = self.step_index.map_or(0, |index| index + 1);
                    self.step_index = (next < self.count_steps()).then_some(next);
                    return None;
                }
                Some(Input::PreviousLine) => {
                    let count = self.count_steps();
                    let previous = self.step_index.unwrap_or(count).saturating_sub(1);
                    self.step_index = (previous < count).then_some(previous);
                    return None;
                }
                Some(input) => return Some(input),
                None if self.reload_if_changed() || self.is_heading_outdated() => return None,
                None => {}
            }
        }
    }

    fn play_next_click(&mut self) {
        if let Some((click, origin)) = self.queued_clicks.pop() {
            self.play_click(origin, click);
        }
    }
}

impl<'a> Lecture<'a> {
    pub fn new(
        sessions: Vec<PanelSession>,
        clicks: Vec<Click>,
        options: &'a WindowGameArgs,
    ) -> Self {
        Lecture {
            options,
            sessions,
            played_clicks: Vec::new(),
            queued_clicks: clicks.into_iter().rev().map(|click| (click, Origin::Replay)).collect(),
            discarded_clicks: 0,
            step_index: None,
            is_file_missing: false,
            shown_scene: None,
            trace_printer: TracePrinter::default(),
        }
    }

    pub fn has_queued_clicks(&self) -> bool {
        !self.queued_clicks.is_empty()
    }

    /// Blocks until the last click is graded. Clicks are graded in order.
    pub fn wait_until_graded(&mut self) {
        for session in &self.sessions {
            session.get_current_entry().grade.wait();
        }
        self.trace_printer.print_graded_clicks();
    }

    pub fn format_heading(&self) -> String {
        if self.is_file_missing {
            return format!("{} was deleted, or cannot be read", self.sessions[0].format_title());
        }
        heading::format_heading(&self.sessions, self.discarded_clicks)
    }

    pub fn build_scene(&self) -> Scene {
        scene::build_scene(&self.sessions, self.step_index, &self.format_heading())
    }

    fn play_click(&mut self, origin: Origin, click: Click) {
        // Only the game before this restart is kept, which bounds the time to replay after an undo.
        if click == Click::Right
            && let Some(index) =
                self.played_clicks.iter().rposition(|(click, _)| *click == Click::Right)
        {
            self.played_clicks.drain(..=index);
            self.discarded_clicks += index + 1;
            self.sessions.iter_mut().for_each(|session| session.discard_history(index + 1));
        }
        self.played_clicks.push((click, origin));
        self.step_index = None;
        for session in &mut self.sessions {
            session.handle_click(click);
            if self.options.game_args.trace {
                self.trace_printer.queue_last_click(session);
            }
        }
    }

    /// Returns whether to redraw.
    fn reload_if_changed(&mut self) -> bool {
        let result = self.sessions[0].reload_if_changed();
        self.is_file_missing = result.is_err();
        let has_reloaded = result.unwrap_or(false);
        if has_reloaded {
            self.step_index = None;
        }
        has_reloaded
    }

    fn is_heading_outdated(&self) -> bool {
        let heading = sanitize_text(&self.format_heading());
        self.shown_scene.as_ref().is_some_and(|(scene, _)| scene.title != heading)
    }

    /// Returns the new notes with the old drawings, to display while the turtle is animated. Only
    /// the marks of a new click and the first grid of a single panel are animated.
    fn build_scene_before_animation(&self, scene: &Scene) -> Option<Scene> {
        let mut before = scene.clone();
        let drawings = &mut before.layers[..self.sessions.len()];
        match (&self.shown_scene, self.played_clicks.last()) {
            (None, None) if self.sessions.len() == 1 => drawings[0].clear(),
            (Some((shown, count)), Some((Click::Left(..), _))) if *count < self.count_clicks() => {
                drawings.clone_from_slice(&shown.layers[..self.sessions.len()]);
            }
            _ => return None,
        }
        Some(before)
    }

    fn count_clicks(&self) -> usize {
        self.discarded_clicks + self.played_clicks.len()
    }

    /// The side with fewer steps shows its final state while the other continues.
    fn count_steps(&self) -> usize {
        let count = |session: &PanelSession| session.get_current_entry().steps.len();
        self.sessions.iter().map(count).max().unwrap_or(0)
    }

    fn format_key_help(&self) -> String {
        let played_count = self.count_clicks();
        let mut parts =
            vec![format!("Click {played_count} of {}", played_count + self.queued_clicks.len())];
        if let Some(index) = self.step_index {
            parts[0] += &format!(", step {} of {}", index + 1, self.count_steps());
        }
        parts.extend(
            self.queued_clicks.last().map(|(click, _)| format!("Space or →: play {click}")),
        );
        parts.extend(
            ["←: back", "↓ ↑: step through the lines", "1-9: play", "R: restart"].map(String::from),
        );
        parts.join("      ")
    }
}
