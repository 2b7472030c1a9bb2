//! Features beyond the assignment: the turn line, the score and undo. Every move is a click, so it
//! goes through `mark`.

use std::collections::HashSet;

use crate::draw::color::{BLACK, Color, GRAY, GREEN, RED};
use crate::draw::drawing::{Primitive, Scene};
use crate::draw::geometry::Point;
use crate::draw::screen::Screen;
use crate::draw::t::MAX_TEXT_WIDTH;
use crate::draw::text::{CENTER, Text};
use crate::game::args::WindowGameArgs;
use crate::game::events::{InputHandler, Origin};
use crate::game::grid::Click;
use crate::game::rules::{Board, Player};
use crate::game::state::{Game, WindowSolution};
use crate::game::trace_output;
use crate::trace::recorder::collect_calls;

const KEY_HELP: &str = "1-9: play    R or right click: restart    U: undo";
const GAME_OVER_KEY_HELP: &str = "R or right click: restart";

pub struct GameWithExtras<S> {
    options: WindowGameArgs,
    game: Game<S>,
    /// The state before each move, and the origin of that move.
    undo_stack: Vec<(Game<S>, Origin)>,
    score: Score,
    printed_warnings: HashSet<String>,
}

#[derive(Default)]
struct Score {
    x_wins: u64,
    o_wins: u64,
    ties: u64,
}

impl<S: Clone + Default> InputHandler for GameWithExtras<S> {
    fn handle_click(&mut self, origin: Origin, click: Click) {
        let before = self.game.clone();
        let calls = collect_calls(|| self.game.handle_click(click));
        self.print_new_warnings();

        let has_drawn = self.game.t.drawing != before.t.drawing;
        let has_stored = self.game.get_board() != before.get_board();
        let mut trace_lines: Vec<String> = calls.iter().map(ToString::to_string).collect();
        if let Click::Left(x, y) = click
            && !has_stored
        {
            trace_lines.push(trace_output::describe_ignored_click(
                &before.get_board(),
                (x, y),
                has_drawn,
            ));
        }
        self.print_trace(
            &format!("{origin}: {}", trace_output::format_handler_call(click)),
            &trace_lines,
        );

        if !before.is_decided() && self.game.is_decided() {
            match self.game.find_winner() {
                Some(Player::X) => self.score.x_wins += 1,
                Some(Player::O) => self.score.o_wins += 1,
                None => self.score.ties += 1,
            }
        }
        if click == Click::Right {
            self.undo_stack.clear();
        } else if has_drawn || has_stored {
            self.undo_stack.push((before, origin));
        }
    }

    /// A finished game cannot be undone.
    fn undo_click(&mut self) -> Option<Origin> {
        if self.game.get_next_player().is_none() || self.undo_stack.is_empty() {
            let outcome = "undid nothing: the game has not begun, or is over (rule e)";
            self.print_trace("key: undo", &[outcome.to_string()]);
            return None;
        }
        let (game, origin) = self.undo_stack.pop()?;
        self.game = game;
        // Undo continues past the computer's move, so only the last step is traced.
        if origin != Origin::Computer {
            self.print_trace(
                "key: undo",
                &["restored the earlier drawing and variables".to_string()],
            );
        }
        Some(origin)
    }

    fn get_board_if_o_is_next(&self) -> Option<Board> {
        (self.game.get_next_player() == Some(Player::O)).then(|| self.game.get_board())
    }

    fn convert_to_click(&self, point: Point) -> Option<Click> {
        Some(Click::from_point(point))
    }

    fn show_scene(&mut self, screen: &mut Screen) {
        screen.show_scene(self.build_scene());
    }
}

impl<S: Clone + Default> GameWithExtras<S> {
    pub fn new(solution: WindowSolution<S>, options: &WindowGameArgs) -> Self {
        GameWithExtras {
            options: options.clone(),
            game: Game::new(solution, &options.names),
            undo_stack: Vec::new(),
            score: Score::default(),
            printed_warnings: HashSet::new(),
        }
    }

    /// The position, with the score and the key help below it.
    pub fn build_scene(&self) -> Scene {
        let x_label = self.options.names.format_with_mark(Player::X, "");
        let o_label = self.options.names.format_with_mark(Player::O, "");
        let Score { x_wins, o_wins, ties } = self.score;
        let score = format!("{x_label}: {x_wins}    {o_label}: {o_wins}    Ties: {ties}");
        let key_help =
            if self.game.get_next_player().is_some() { KEY_HELP } else { GAME_OVER_KEY_HELP };
        let mut scene = self.build_position_scene();
        scene.layers.push(vec![
            create_label(&score, -197.0, 20.0, BLACK),
            create_label(key_help, -231.0, 15.0, GRAY),
        ]);
        scene
    }

    /// What `mark` drew, and the turn line.
    pub fn build_position_scene(&self) -> Scene {
        let mut drawing = self.game.t.drawing.clone();
        let Some(player) = self.game.get_next_player() else {
            return Scene {
                title: self.find_announcement(),
                layers: vec![drawing],
                ..Scene::default()
            };
        };
        let title = self.options.names.format_with_mark(player, "'s turn");
        // The turn line is omitted if `mark` has written text at its position.
        let overlaps_turn_line = |text: &&Text| (150.0..215.0).contains(&text.position.1);
        if !collect_messages(&drawing).iter().any(overlaps_turn_line) {
            let color = if player == Player::X { RED } else { GREEN };
            drawing.push(create_label(&title, 175.0, 32.0, color));
        }
        Scene { title, layers: vec![drawing], ..Scene::default() }
    }

    /// Only `mark` announces a winner, so the title is the last text that it wrote in the last
    /// move.
    fn find_announcement(&self) -> String {
        let previous_count = self.undo_stack.last().map_or(0, |(game, _)| game.t.drawing.len());
        let new_primitives = self.game.t.drawing.get(previous_count..).unwrap_or_default();
        match collect_messages(new_primitives).last() {
            Some(text) => text.content.clone(),
            None => "Game over".to_string(),
        }
    }

    fn print_new_warnings(&mut self) {
        for warning in std::mem::take(&mut self.game.t.warnings) {
            if !self.printed_warnings.contains(&warning) {
                eprintln!("{warning}");
                self.printed_warnings.insert(warning);
            }
        }
    }

    fn print_trace(&self, heading: &str, trace_lines: &[String]) {
        if self.options.game_args.trace {
            trace_output::print_trace(
                heading,
                trace_lines,
                &self.game.read_variables().format_values(),
            );
        }
    }
}

/// Returns all texts except single characters, which can be marks.
fn collect_messages(drawing: &[Primitive]) -> Vec<&Text> {
    let mut messages = Vec::new();
    for primitive in drawing {
        if let Primitive::Text(text) = primitive
            && text.content.trim().chars().count() > 1
        {
            messages.push(text);
        }
    }
    messages
}

fn create_label(text_content: &str, y: f64, size: f64, color: Color) -> Primitive {
    let text = Text::new(text_content, (0.0, y), CENTER, size, color);
    Primitive::Text(Text { max_width: Some(MAX_TEXT_WIDTH), ..text })
}
