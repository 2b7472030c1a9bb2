//! Messages during a game, and at its end.

use engine::draw::color::WHITE;
use engine::game::rules::{Player, Rule, find_winner};

use crate::analysis::announcement::FinalOutput;
use crate::analysis::announcement_parser::{PlayerMapping, mentions_winning, parse_claims};
use crate::analysis::canvas_observer::{CanvasDiff, collect_texts};
use crate::analysis::tokenizer::split_words;
use crate::grading::result::Snapshot;
use crate::grading::window::rule_checker::{
    AUTO_RESTART_NOTE, GameOverRecord, Observation, RuleChecker,
};
use crate::grading::window::violation::ViolationKind;

impl RuleChecker {
    pub(super) fn check_no_announcement(&mut self, diff: &CanvasDiff) {
        let mut winners = Vec::new();
        for message in diff
            .messages
            .iter()
            .filter(|message| !self.startup_messages.is_baseline_message(message))
        {
            for claim in parse_claims(message, self.get_player_mapping())
                .iter()
                .filter(|claim| claim.is_unambiguous)
            {
                // The word "draw" alone can be debug output.
                let is_drawn =
                    collect_texts(&diff.new_primitives).iter().any(|text| text.content == *message);
                if claim.winner.is_some() {
                    winners.push((claim.winner, message));
                } else if is_drawn || split_words(message) != ["draw"] {
                    self.game.early_tie = Some(message.clone());
                    let mark_count = self.game.board.iter().flatten().count();
                    self.findings.early_tie = Some((message.clone(), mark_count));
                }
            }
        }
        // Both players named as winners are the labels of a score.
        if let Some(&(first, message)) = winners.first()
            && winners.iter().all(|(winner, _)| *winner == first)
        {
            self.add_violation_and_abandon(Rule::F, ViolationKind::EarlyWin(message.clone()));
        } else if !self.game.has_diverged {
            self.findings.baseline_messages = diff.messages.clone();
        }
    }

    pub(super) fn record_game_over(&mut self, observation: &Observation) {
        let Observation { response, diff, .. } = observation;
        let winner = find_winner(&self.game.board);
        let has_hidden_announcement =
            diff.hidden_texts.iter().any(|text| mentions_winning(&text.content));
        let unreadable_reason = if diff.has_unreadable_drawing {
            Some("it draws something beside the grid that check cannot read")
        } else if response.state.has_ended && has_hidden_announcement {
            Some("it writes a message and closes its window at once")
        } else {
            None
        };
        let final_output = FinalOutput {
            players: self.get_player_mapping(),
            messages: diff.messages.clone(),
            unreadable_reason: unreadable_reason.map(String::from),
        };
        let background = response.state.background.unwrap_or(WHITE);
        self.findings.game_over = Some(GameOverRecord {
            final_output,
            violation: self.create_violation(Rule::F, ViolationKind::Exited),
            snapshot: Snapshot { drawing: diff.representative_drawing.clone(), background },
            has_diverged: self.game.has_diverged,
            is_same_winner: winner.is_some() && winner == self.last_winner,
        });
        self.last_winner = winner.or(self.last_winner);
        if diff.has_restarted || response.state.has_ended {
            self.findings.passed_rules.extend(winner.map(|player| (Rule::E, player)));
        }
        if diff.has_restarted {
            self.add_note(AUTO_RESTART_NOTE);
        }
    }

    fn get_player_mapping(&self) -> PlayerMapping {
        PlayerMapping {
            plays_x: Some(Player::X),
            // If O starts, "player 1" may well be O.
            player_one: Some(self.game.first_player)
                .filter(|&first_player| first_player == Player::X),
            winner: find_winner(&self.game.board),
        }
    }
}
