//! Clicks that must play a square: rules a, b and c.

use engine::draw::drawing::Drawing;
use engine::draw::geometry::{Point, measure_distance};
use engine::game::grid::{find_square, get_column_and_row, get_square_center};
use engine::game::rules::{Player, Rule, can_be_won, find_winner, is_over};

use crate::analysis::marks::Mark;
use crate::analysis::visibility::get_color;
use crate::grading::window::appearance::{self, AppearanceResult};
use crate::grading::window::rule_checker::{AUTO_RESTART_NOTE, Observation, RuleChecker};
use crate::grading::window::violation::ViolationKind;
use crate::runner::response::RunError;

impl RuleChecker {
    pub(super) fn check_move(&mut self, square: usize, point: Point, observation: &Observation) {
        let is_first = self.game.board == [None; 9];
        let expected = self.game.next_player;
        // A program may declare a tie as soon as nobody can win.
        let may_be_over = self.game.early_tie.is_some() && !can_be_won(self.game.board, expected);
        self.game.board[square - 1] = Some(expected);
        let is_last = is_over(&self.game.board);

        let found_mark = self.find_played_mark(square, is_last, observation);
        if found_mark.is_some() || !is_last {
            self.record_move(
                square,
                is_last,
                found_mark.as_ref().map(|(mark, _)| mark),
                observation,
            );
        }
        let tested_rule = match find_winner(&self.game.board) {
            Some(_) => Rule::F,
            None if is_last => Rule::E,
            None => Rule::A,
        };
        if is_last && matches!(observation.response.run_error, Some(RunError::LimitExceeded(_))) {
            let run_error =
                observation.response.run_error.iter().map(ToString::to_string).collect::<String>();
            let reason = format!("At the end of a game, {run_error}");
            self.findings
                .inconclusive_reasons
                .extend([Rule::E, Rule::F].map(|rule| (rule, reason.clone())));
            return;
        }
        if is_last
            && observation.response.state.has_ended
            && observation.response.run_error.is_none()
        {
            self.add_note(AUTO_RESTART_NOTE);
        } else if self.check_run_error(tested_rule, observation) {
            self.game.has_diverged = true;
        }

        match found_mark {
            Some((mark, new_primitives)) => {
                self.check_played_mark(square, point, &mark, &new_primitives, is_first, observation)
            }
            // The mark was erased or covered before it could be observed.
            None if is_last && observation.diff.has_lost_mark => self.findings.has_played = true,
            None => return self.check_missing_move(square, may_be_over, observation),
        }
        if self.game.is_abandoned {
            return;
        }
        if let Some(text) = self.game.early_tie.take() {
            self.add_violation(Rule::E, ViolationKind::EarlyTie(text));
        }
        self.game.next_player = self.game.board[square - 1].unwrap_or(expected).other();
        if is_over(&self.game.board) {
            self.record_game_over(observation);
        } else {
            self.check_no_announcement(observation.diff);
            if observation.diff.has_restarted && self.findings.violations.is_empty() {
                self.add_violation_and_abandon(Rule::A, ViolationKind::MarksErased);
            }
        }
    }

    /// Returns the mark that a move drew, and the new primitives around it.
    fn find_played_mark(
        &self,
        square: usize,
        is_last: bool,
        observation: &Observation,
    ) -> Option<(Mark, Drawing)> {
        let center = get_square_center(square);
        let distance_from_center = |mark: &&Mark| measure_distance(mark.center, center);
        let nearest = observation
            .diff
            .marks
            .iter()
            .min_by(|a, b| distance_from_center(a).total_cmp(&distance_from_center(b)));
        let visible_mark =
            nearest.map(|mark| (mark.clone(), observation.diff.new_primitives.clone()));
        let is_correct = |(mark, new_primitives): &(Mark, Drawing)| {
            mark.get_player() == Some(self.game.next_player)
                && appearance::check_appearance(
                    mark,
                    self.game.next_player,
                    center,
                    new_primitives,
                    is_last,
                ) == AppearanceResult::Correct
        };
        let may_be_hidden = is_last || observation.diff.has_lost_mark;
        if !may_be_hidden || visible_mark.as_ref().is_some_and(is_correct) {
            return visible_mark;
        }
        let intermediate_marks =
            observation.previous_observer.collect_intermediate_marks(center, observation.response);
        let first_correct = intermediate_marks.iter().find(|candidate| is_correct(candidate));
        let first_recognized =
            intermediate_marks.iter().find(|(mark, _)| mark.get_player().is_some());
        first_correct.or(first_recognized).cloned().or(visible_mark)
    }

    /// Whether this click put a value into the square's shared variable.
    pub(super) fn has_stored(&self, square: usize, observation: &Observation) -> bool {
        let (column, row) = get_column_and_row(square);
        let variables = &observation.response.state.variables;
        let cell = variables.iter().find(|(name, _)| *name == format!("x{column}{row}"));
        cell.is_some_and(|cell| cell.1 != "None" && !self.variables.contains(cell))
    }

    fn check_missing_move(&mut self, square: usize, may_be_over: bool, observation: &Observation) {
        let player = self.game.next_player;
        let is_stored = self.has_stored(square, observation);
        // Two off-center marks can be drawn at the same position.
        if self.game.has_off_center_marks || observation.response.run_error.is_some() {
            self.game.is_abandoned = true;
        } else if may_be_over {
            self.add_violation_and_abandon(Rule::A, ViolationKind::StoppedAtForcedTie);
        } else if is_stored && observation.diff.new_primitives.is_empty() {
            self.add_violation_and_abandon(
                get_appearance_rule(player),
                ViolationKind::Invisible(player),
            );
        } else if observation.diff.has_unreadable_drawing
            || !observation.diff.new_primitives.is_empty() && is_stored
        {
            let reason = format!("{player}'s move drew something, but check sees no mark in it.");
            self.findings
                .inconclusive_reasons
                .extend([Rule::A, get_appearance_rule(player)].map(|rule| (rule, reason.clone())));
            self.game.is_abandoned = true;
        } else if !observation.response.state.has_ended {
            self.add_violation_and_abandon(Rule::A, ViolationKind::PlayedNothing);
        }
    }

    /// Rule a, and then b or c.
    fn check_played_mark(
        &mut self,
        square: usize,
        point: Point,
        mark: &Mark,
        new_primitives: &Drawing,
        is_first: bool,
        observation: &Observation,
    ) {
        let center = get_square_center(square);
        let is_last = is_over(&self.game.board);
        let player = mark.get_player().unwrap_or(self.game.next_player);
        self.findings.has_played = true;

        let list_other_marks = || {
            observation.diff.marks.iter().filter(|other| !is_last && other.get_player().is_some())
        };
        if list_other_marks().any(|other| measure_distance(other.center, mark.center) > 60.0) {
            return self.add_violation_and_abandon(Rule::A, ViolationKind::PlayedSeveral);
        }
        if list_other_marks().any(|other| other.shape != mark.shape) {
            self.add_violation_and_abandon(Rule::A, ViolationKind::PlayedBoth);
            let both: Vec<&Mark> = list_other_marks()
                .filter(|other| other.find_centered_square() == Some(center))
                .collect();
            return both.iter().for_each(|other| {
                self.check_mark_appearance(other, center, new_primitives, is_last)
            });
        }

        let is_far = measure_distance(mark.center, center) > 95.0
            && measure_distance(mark.center, point) > 70.0;
        let is_elsewhere = mark.get_player().is_some()
            && (is_far || mark.find_centered_square().is_some_and(|other| other != center));
        let get_appearance = |mark: &Mark| (mark.shape, get_color(&mark.items[0]));
        let has_same_appearance = self
            .game
            .last_mark
            .as_ref()
            .is_some_and(|other| get_appearance(other) == get_appearance(mark));
        if is_elsewhere {
            self.add_violation(Rule::A, ViolationKind::WrongSquare);
            self.game.has_diverged = true;
        } else if player != self.game.next_player && is_first {
            self.add_violation(Rule::A, ViolationKind::OStarted);
        } else if player != self.game.next_player {
            self.add_violation(Rule::A, ViolationKind::MovedTwice(player));
            self.game.has_diverged = true;
        } else if has_same_appearance {
            self.findings
                .inconclusive_reasons
                .push((Rule::A, "The two players' marks look the same.".into()));
        } else if !is_first {
            self.findings.passed_rules.push((Rule::A, player));
        }
        self.game.board[square - 1] = Some(player);
        if is_first {
            self.game.first_player = player;
        }
        self.game.has_unrecognized_marks |= mark.get_player().is_none();
        self.game.last_mark = Some(mark.clone());
        let intended_center =
            if is_elsewhere { mark.find_centered_square().unwrap_or(mark.center) } else { center };
        self.check_mark_appearance(mark, intended_center, new_primitives, is_last);
    }

    fn check_mark_appearance(
        &mut self,
        mark: &Mark,
        center: Point,
        new_primitives: &Drawing,
        is_last: bool,
    ) {
        let player = mark.get_player().unwrap_or(self.game.next_player);
        let rule = get_appearance_rule(player);
        match appearance::check_appearance(mark, player, center, new_primitives, is_last) {
            AppearanceResult::Correct => self.findings.passed_rules.push((rule, player)),
            AppearanceResult::Inconclusive(reason) => {
                self.findings.inconclusive_reasons.push((rule, reason))
            }
            // At the last move, an unrecognized shape can be a correct mark with a winning line
            // through it.
            AppearanceResult::Incorrect(ViolationKind::WrongShape(_)) if is_last => {
                let reason = format!("At the end of a game, {player}'s mark cannot be recognized.");
                self.findings.inconclusive_reasons.push((rule, reason));
            }
            AppearanceResult::Incorrect(kind) => {
                self.game.has_off_center_marks |= matches!(kind, ViolationKind::OffCenter(..));
                // A mark's appearance does not depend on earlier moves.
                self.findings.violations.push(self.create_violation(rule, kind));
            }
        }
    }

    /// At the last move, other marks can be redrawn in a different color, or as an announcement.
    fn record_move(
        &mut self,
        square: usize,
        is_last: bool,
        mark: Option<&Mark>,
        observation: &Observation,
    ) {
        match mark {
            Some(mark) if is_last || observation.diff.marks.is_empty() => {
                let is_here =
                    find_square(mark.center) == Some(square) || mark.get_player().is_some();
                is_here.then(|| self.record_mark(mark));
            }
            _ => self.record_new_marks(observation),
        }
    }
}

fn get_appearance_rule(player: Player) -> Rule {
    if player == Player::X { Rule::B } else { Rule::C }
}
