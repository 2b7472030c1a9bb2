//! Clicks that must be rejected, and clicks on a grid line, which may be rejected.

use engine::draw::geometry::Point;
use engine::draw::text::Text;
use engine::game::grid::{find_square, get_square_center};
use engine::game::rules::{Rule, find_winner, is_over};

use crate::analysis::canvas_observer::collect_texts;
use crate::analysis::marks::Mark;
use crate::grading::window::rule_checker::{AUTO_RESTART_NOTE, Observation, RuleChecker};
use crate::grading::window::violation::ViolationKind;

impl RuleChecker {
    /// The click may play either adjacent square, or neither.
    pub(super) fn check_grid_line_click(&mut self, point: Point, observation: &Observation) {
        let is_outer = point.0.abs().max(point.1.abs()) == 150.0;
        let rule = if is_outer { Rule::G } else { Rule::A };
        let Some(mark) = observation.diff.marks.iter().find(|mark| mark.get_player().is_some())
        else {
            if let Some(run_error) = &observation.response.run_error {
                let note = format!("A click exactly on a line of the grid gives: {run_error}");
                if is_outer {
                    self.findings.inconclusive_reasons.push((Rule::G, note));
                } else {
                    self.findings.notes.push(note);
                }
            }
            // A move can have been stored without a visible mark.
            self.game.is_abandoned = !observation.diff.marks.is_empty()
                || observation.diff.has_restarted
                || (1..=9).any(|square| self.has_stored(square, observation));
            self.rejected_clicks.push((self.clicks.len() - 1, rule));
            return;
        };
        // An off-center mark does not identify a square.
        let Some(center) = mark.find_centered_square() else {
            self.game.is_abandoned = true;
            return;
        };
        let is_adjacent = |square: &usize| {
            let (x, y) = get_square_center(*square);
            (x - point.0).abs().max((y - point.1).abs()) <= 50.0
        };
        match find_square(center) {
            None => self.check_rejected_click(Rule::G, point, observation),
            Some(square) if self.game.board[square - 1].is_some() => {
                self.check_rejected_click(Rule::D, point, observation)
            }
            Some(square) if is_adjacent(&square) => self.check_move(square, point, observation),
            Some(_) => {
                self.record_new_marks(observation);
                self.add_violation_and_abandon(Rule::A, ViolationKind::WrongSquare);
            }
        }
    }

    pub(super) fn check_rejected_click(
        &mut self,
        rule: Rule,
        point: Point,
        observation: &Observation,
    ) {
        let Observation { response, diff, .. } = observation;
        let has_closed = response.state.has_ended && response.run_error.is_none();
        let winner = find_winner(&self.game.board);
        // A timer may restart the game a moment after this click has drawn on the old one.
        let has_played_after_end = diff.has_shown_old_marks && !diff.marks.is_empty();
        if (diff.has_restarted || has_closed) && !has_played_after_end {
            let is_button =
                |text: &&Text| text.estimate_bounds().inflate_by(40.0).contains_point(point);
            if rule == Rule::E {
                self.findings.passed_rules.extend(winner.map(|player| (rule, player)));
                return self.add_note(AUTO_RESTART_NOTE);
            } else if rule == Rule::G
                && collect_texts(&observation.previous_observer.visible_primitives)
                    .iter()
                    .any(is_button)
            {
                return;
            } else if diff.has_restarted {
                return self.add_violation_and_abandon(rule, ViolationKind::MarksErased);
            }
        }
        // An unrecognized shape indicates a rejected click, unless the game's marks are also
        // unrecognized.
        let is_move =
            |mark: &&Mark| mark.get_player().is_some() || self.game.has_unrecognized_marks;
        if let Some(mark) = diff.marks.iter().find(is_move) {
            self.record_new_marks(observation);
            let resembles_move = self.game.last_mark.as_ref().is_none_or(|last_mark| {
                last_mark.is_text() == mark.is_text() && mark.get_player().is_some()
            });
            if resembles_move || mark.find_centered_square().is_some() {
                return self
                    .add_violation_and_abandon(rule, ViolationKind::PlayedIllegally(mark.shape));
            }
            let reason = "A click that should play nothing drew something that may be a mark.";
            self.findings.inconclusive_reasons.push((rule, reason.to_string()));
            self.game.is_abandoned = true;
        } else if self.check_run_error(rule, observation) {
            self.game.is_abandoned = true;
        } else if rule == Rule::E {
            self.findings.passed_rules.extend(winner.map(|player| (rule, player)));
        } else {
            self.findings.passed_rules.push((rule, self.game.next_player));
            self.rejected_clicks.push((self.clicks.len() - 1, rule));
            if !is_over(&self.game.board) {
                self.check_no_announcement(diff);
            }
        }
    }
}
