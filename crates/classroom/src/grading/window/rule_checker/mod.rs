//! Tracks the visible board, and checks each click against the rules. `check` and `compare` both
//! use it.

mod moves;
mod rejections;
mod results;

use engine::draw::drawing::Drawing;
use engine::draw::geometry::Point;
use engine::draw::text::Text;
use engine::game::grid::{Click, GRID, find_square, find_violated_rule, is_on_grid_line};
use engine::game::rules::{Board, Player, Rule, find_winner, is_over};

use crate::analysis::announcement::{FinalOutput, MessageIndex};
use crate::analysis::canvas_observer::{CanvasDiff, CanvasObserver};
use crate::analysis::marks::Mark;
use crate::analysis::prompt::PromptResponder;
use crate::grading::result::{ObservedBoard, Snapshot};
use crate::grading::window::violation::{Violation, ViolationKind};
use crate::runner::response::{Response, RunError};

const AUTO_RESTART_NOTE: &str =
    "A finished game restarts or closes, by itself or at the next left click.";

/// The findings for one click.
#[derive(Clone, Default)]
pub struct Findings {
    /// The rules that were observed to hold, with the player who moved or won.
    pub passed_rules: Vec<(Rule, Player)>,
    pub violations: Vec<Violation>,
    pub inconclusive_reasons: Vec<(Rule, String)>,
    /// The rules that were violated after an earlier violation made the game diverge.
    pub secondary_violations: Vec<Rule>,
    pub notes: Vec<String>,
    pub has_played: bool,
    /// The messages at a click that did not end the game.
    pub baseline_messages: Vec<String>,
    /// A tie that was announced while a square was free, and the number of marks then.
    pub early_tie: Option<(String, usize)>,
    pub game_over: Option<GameOverRecord>,
    pub hidden_texts: Vec<Text>,
}

/// The end of a game. Its announcement is checked later, against those of other games.
#[derive(Clone)]
pub struct GameOverRecord {
    pub final_output: FinalOutput,
    /// A template for the violation that a wrong announcement would be.
    pub violation: Violation,
    pub snapshot: Snapshot,
    pub has_diverged: bool,
    /// Whether the previous game had the same winner, so that its announcement can still be
    /// visible.
    pub is_same_winner: bool,
}

#[derive(Clone)]
pub struct RuleChecker {
    observer: CanvasObserver,
    seed: u64,
    handles_right_clicks: bool,
    /// The messages on an empty board, such as a scoreboard's labels.
    startup_messages: MessageIndex,
    last_winner: Option<Player>,
    /// The shared variables before this click.
    variables: Vec<(String, String)>,
    /// The input of any violation, and which of those clicks were rejected.
    clicks: Vec<Click>,
    rejected_clicks: Vec<(usize, Rule)>,
    game: GameModel,
    findings: Findings,
}

/// The state of one game.
#[derive(Clone)]
struct GameModel {
    /// The expected board, given which player was observed to make each move.
    board: Board,
    /// Every mark that was drawn, even if a banner has since covered it.
    observed_board: ObservedBoard,
    next_player: Player,
    first_player: Player,
    last_mark: Option<Mark>,
    early_tie: Option<String>,
    has_unrecognized_marks: bool,
    has_off_center_marks: bool,
    has_diverged: bool,
    /// Set when later clicks of this game cannot be checked.
    is_abandoned: bool,
}

impl GameModel {
    fn new() -> GameModel {
        GameModel {
            board: [None; 9],
            observed_board: ['.'; 9],
            next_player: Player::X,
            first_player: Player::X,
            last_mark: None,
            early_tie: None,
            has_unrecognized_marks: false,
            has_off_center_marks: false,
            has_diverged: false,
            is_abandoned: false,
        }
    }
}

/// Everything that was observed at one click.
struct Observation<'a> {
    response: &'a Response,
    diff: &'a CanvasDiff,
    previous_observer: &'a CanvasObserver,
    responder: &'a PromptResponder,
}

impl RuleChecker {
    /// Also returns the program's startup messages.
    pub fn new(start: &Response, seed: u64) -> (RuleChecker, Vec<String>) {
        let (observer, messages) = CanvasObserver::new(start);
        let mut startup_messages = MessageIndex::default();
        startup_messages.add_baseline_messages(&messages);
        let checker = RuleChecker {
            observer,
            seed,
            handles_right_clicks: start.state.handles_right_clicks,
            startup_messages,
            last_winner: None,
            variables: start.state.variables.clone(),
            clicks: Vec::new(),
            rejected_clicks: Vec::new(),
            game: GameModel::new(),
            findings: Findings::default(),
        };
        (checker, messages)
    }

    pub fn get_board(&self) -> Board {
        self.game.board
    }

    pub fn get_observed_board(&self) -> ObservedBoard {
        self.game.observed_board
    }

    pub fn get_visible_primitives(&self) -> &Drawing {
        &self.observer.visible_primitives
    }

    pub fn is_tracking_game(&self) -> bool {
        !self.game.is_abandoned
    }

    pub fn would_win(&self, click: Click) -> bool {
        let mut board = self.game.board;
        if let Click::Left(x, y) = click
            && let Some(square) = find_square((x, y))
        {
            board[square - 1].get_or_insert(self.game.next_player);
        }
        find_winner(&board).is_some()
    }

    /// Removes the first `count` clicks from the input of later violations.
    pub fn discard_clicks(&mut self, count: usize) {
        let count = count.min(self.clicks.len());
        self.clicks.drain(..count);
        self.rejected_clicks.retain(|&(index, _)| index >= count);
        self.rejected_clicks.iter_mut().for_each(|(index, _)| *index -= count);
    }

    pub fn check_click(
        &mut self,
        click: Click,
        response: &Response,
        responder: &PromptResponder,
    ) -> Findings {
        let previous_observer = self.observer.clone();
        let diff = self.observer.observe_click(click, response);
        let observation =
            Observation { response, diff: &diff, previous_observer: &previous_observer, responder };
        self.clicks.push(click);
        self.findings.notes.extend(response.state.warnings.clone());
        self.findings.hidden_texts = diff.hidden_texts.clone();
        match click {
            Click::Right => self.check_reset(&observation),
            Click::Left(x, y) => self.check_left_click((x, y), &observation),
        }
        if response.state.has_ended {
            self.game.is_abandoned = true;
        }
        if responder.has_chosen_appearance {
            self.downgrade_appearance_violations();
        }
        self.variables = response.state.variables.clone();
        std::mem::take(&mut self.findings)
    }

    fn downgrade_appearance_violations(&mut self) {
        let is_about_appearance =
            |violation: &mut Violation| matches!(violation.rule, Rule::B | Rule::C);
        for violation in self.findings.violations.extract_if(.., is_about_appearance) {
            let reason = format!(
                "With the color or size that check typed, {}.",
                violation.describe_actual()
            );
            self.findings.inconclusive_reasons.push((violation.rule, reason));
        }
    }

    fn check_reset(&mut self, observation: &Observation) {
        if !self.handles_right_clicks {
            self.add_note("A right click does nothing, so no restart was tried.");
            self.game.is_abandoned = true;
            return;
        }
        // A timer can close the window after a game, before this click arrives.
        let Response { state, run_error, .. } = observation.response;
        if is_over(&self.game.board) && state.has_ended && run_error.is_none() {
            return self.add_note(AUTO_RESTART_NOTE);
        }
        self.game = GameModel::new();
        self.rejected_clicks.clear();
        self.startup_messages.add_baseline_messages(&observation.diff.messages);
        self.findings.baseline_messages = observation.diff.messages.clone();
        let remaining_marks = self.observer.marks.clone();
        remaining_marks.iter().for_each(|mark| self.record_mark(mark));
        if self.check_run_error(Rule::A, observation) {
            self.game.is_abandoned = true;
        } else if remaining_marks
            .iter()
            .any(|mark| mark.get_player().is_some() && GRID.contains_point(mark.center))
        {
            self.add_violation_and_abandon(Rule::A, ViolationKind::MarksAfterReset);
        }
    }

    fn check_left_click(&mut self, point: Point, observation: &Observation) {
        match (find_violated_rule(&self.game.board, point), find_square(point)) {
            _ if self.game.is_abandoned => self.update_board_only(observation),
            (None | Some(Rule::D), _) if is_on_grid_line(point) => {
                self.check_grid_line_click(point, observation)
            }
            (None, Some(square)) => self.check_move(square, point, observation),
            (rule, _) => self.check_rejected_click(rule.unwrap_or(Rule::G), point, observation),
        }
        // The program has started a new game by itself.
        if observation.diff.has_restarted {
            self.game = GameModel { is_abandoned: true, ..GameModel::new() };
            self.observer.marks.clone().iter().for_each(|mark| self.record_mark(mark));
        }
    }

    /// A lecture continues after a violation, and still needs the board.
    fn update_board_only(&mut self, observation: &Observation) {
        self.record_new_marks(observation);
        for mark in &observation.diff.marks {
            if let (Some(square), Some(player)) = (find_square(mark.center), mark.get_player()) {
                self.game.board[square - 1] = Some(player);
            }
        }
        self.findings.has_played = !observation.diff.marks.is_empty();
    }

    /// Records an exception, an exceeded limit or an exit against `rule`. Returns whether there was
    /// one.
    fn check_run_error(&mut self, rule: Rule, observation: &Observation) -> bool {
        if let Some(reason) =
            observation.response.run_error.as_ref().and_then(RunError::get_inconclusive_reason)
        {
            self.findings.inconclusive_reasons.push((rule, reason));
            return true;
        }
        match &observation.response.run_error {
            Some(run_error @ RunError::Exception(error))
                if observation.responder.may_have_caused(error) =>
            {
                let reason = format!("What check typed may have caused this: {run_error}");
                self.findings.inconclusive_reasons.push((rule, reason));
            }
            Some(run_error) => self.add_violation(rule, ViolationKind::RunError(run_error.clone())),
            None if observation.response.state.has_ended => {
                self.add_violation(rule, ViolationKind::Exited)
            }
            None => return false,
        }
        true
    }

    fn record_new_marks(&mut self, observation: &Observation) {
        observation.diff.marks.iter().for_each(|mark| self.record_mark(mark));
    }

    fn record_mark(&mut self, mark: &Mark) {
        let symbol = mark.get_player().map_or('?', get_symbol);
        if let Some(square) = find_square(mark.center) {
            let cell = &mut self.game.observed_board[square - 1];
            *cell = if [symbol, '.'].contains(cell) { symbol } else { '#' };
        }
    }

    fn create_violation(&self, rule: Rule, kind: ViolationKind) -> Violation {
        Violation {
            rule,
            kind,
            clicks: self.clicks.clone(),
            rejected_clicks: self.rejected_clicks.clone(),
            seed: self.seed,
            expected: self.game.board.map(|cell| cell.map_or('.', get_symbol)),
            actual: self.game.observed_board,
            cause: None,
        }
    }

    fn add_violation(&mut self, rule: Rule, kind: ViolationKind) {
        if self.game.has_diverged {
            self.findings.secondary_violations.push(rule);
        } else {
            self.findings.violations.push(self.create_violation(rule, kind));
        }
    }

    fn add_violation_and_abandon(&mut self, rule: Rule, kind: ViolationKind) {
        self.add_violation(rule, kind);
        self.game.is_abandoned = true;
    }

    fn add_note(&mut self, note: &str) {
        self.findings.notes.push(note.to_string());
    }
}

fn get_symbol(player: Player) -> char {
    if player == Player::X { 'X' } else { 'O' }
}
