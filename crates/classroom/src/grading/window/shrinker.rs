//! Analyzes a violation: finds its cause, shrinks its input, and reproduces it in a fresh process.

use engine::game::grid::Click;
use engine::game::rules::Rule;

use crate::analysis::announcement::{Announcement, MessageIndex};
use crate::grading::window::rule_checker::Findings;
use crate::grading::window::session::{Step, WindowSession};
use crate::grading::window::violation::{Cause, Violation, ViolationKind};
use crate::runner::response::RunError;
use crate::runner::settings::RunSettings;
use crate::runner::source::SolutionSource;

/// The number of shorter inputs to try: with a reset between them, and with a restart for each.
const MAX_ATTEMPTS_WITH_RESET: usize = 60;
const MAX_ATTEMPTS_WITH_RESTART: usize = 4;

pub struct Shrinker<'a> {
    pub source: &'a SolutionSource,
    pub message_index: &'a MessageIndex,
    /// Whether a right click is assumed to restore the initial state.
    pub trusts_reset: bool,
    /// A running session for each seed.
    pub sessions: Vec<(u64, WindowSession)>,
}

/// Adds the findings for rule f, given the program's messages at other moves in `message_index`.
pub fn check_announcement(findings: &mut Findings, message_index: &MessageIndex) {
    let Some(game_over) = &findings.game_over else { return };
    let announcement = message_index.classify_announcement(&game_over.final_output);
    let kind = match (game_over.final_output.players.winner, announcement) {
        (Some(winner), Announcement::Correct) => {
            return findings.passed_rules.push((Rule::F, winner));
        }
        (Some(winner), wrong @ Announcement::Incorrect(_)) => {
            ViolationKind::BadAnnouncement(winner, wrong)
        }
        (None, Announcement::Incorrect(text)) => {
            ViolationKind::EarlyWin(text.trim_matches('"').to_string())
        }
        // The assignment does not require a tie to be announced.
        (None, _) => return,
        _ if game_over.is_same_winner => return,
        (_, Announcement::Unclear(reason)) => {
            return findings.inconclusive_reasons.push((Rule::F, reason));
        }
        (Some(winner), missing) => ViolationKind::BadAnnouncement(winner, missing),
    };
    if game_over.has_diverged {
        findings.secondary_violations.push(Rule::F);
    } else {
        findings.violations.push(Violation { kind, ..game_over.violation.clone() });
    }
}

impl Shrinker<'_> {
    /// A violation that occurs only after a reset is attributed to rule a. One that occurs only
    /// after a rejected click is attributed to the rule that rejects the click.
    pub fn attribute_violation(&mut self, violation: Violation) -> Violation {
        if let Some(reset_index) = violation.clicks.iter().rposition(|&click| click == Click::Right)
        {
            let game = &violation.clicks[reset_index + 1..];
            return match self.find_violation_of_same_rule(game, &violation) {
                _ if game.is_empty() => violation,
                Some(isolated) => self.attribute_violation(isolated),
                None => Violation { rule: Rule::A, cause: Some(Cause::Reset), ..violation },
            };
        }
        let can_be_side_effect = matches!(violation.rule, Rule::A | Rule::E | Rule::F);
        let last_index = violation.clicks.len() - 1;
        let Some(&(_, rule)) = violation.rejected_clicks.first().filter(|_| can_be_side_effect)
        else {
            return violation;
        };
        let is_kept = |index: &usize| !violation.rejected_clicks.contains(&(*index, rule));
        let remaining_clicks: Vec<Click> =
            (0..=last_index).filter(is_kept).map(|index| violation.clicks[index]).collect();
        match self.find_violation_of_same_rule(&remaining_clicks, &violation) {
            Some(undisturbed) => self.attribute_violation(undisturbed),
            None => Violation { rule, cause: Some(Cause::RejectedClick(rule)), ..violation },
        }
    }

    /// Reproduces `violation` in a fresh process with the fewest clicks, and returns it with the
    /// recorded steps.
    pub fn confirm_violation(&mut self, violation: &Violation) -> Option<(Violation, Vec<Step>)> {
        let shortest_clicks = self.shrink_input(violation);
        // Most violations do not depend on the seed, and seed 0 gives a shorter command.
        let mut candidates = vec![
            (&shortest_clicks, 0),
            (&shortest_clicks, violation.seed),
            (&violation.clicks, violation.seed),
        ];
        candidates.dedup();
        candidates
            .into_iter()
            .find_map(|(clicks, seed)| self.replay_clicks(clicks, seed, violation))
    }

    fn replay_clicks(
        &self,
        clicks: &[Click],
        seed: u64,
        original: &Violation,
    ) -> Option<(Violation, Vec<Step>)> {
        let settings = RunSettings { seed, records_calls: true, ..RunSettings::default() };
        let mut steps = WindowSession::new(self.source, settings).play_clicks(clicks);
        let violation = self
            .collect_violations(&mut steps)
            .into_iter()
            .find(|found| matches_violation(found, original))?;
        steps.truncate(violation.clicks.len());
        Some((Violation { rule: original.rule, cause: original.cause, ..violation }, steps))
    }

    /// Removes chunks of clicks, of decreasing size, while the same violation occurs.
    fn shrink_input(&mut self, violation: &Violation) -> Vec<Click> {
        let mut clicks = violation.clicks.clone();
        let is_slow_to_reproduce =
            matches!(violation.kind, ViolationKind::RunError(RunError::LimitExceeded(_)));
        if is_slow_to_reproduce || clicks.contains(&Click::Right) {
            return clicks;
        }
        let can_reset = self.trusts_reset && !self.get_session(violation.seed).has_ended();
        let mut remaining_attempts =
            if can_reset { MAX_ATTEMPTS_WITH_RESET } else { MAX_ATTEMPTS_WITH_RESTART };
        let mut chunk_size = clicks.len() - 1;
        while chunk_size > 0 {
            let mut start = 0;
            while start + chunk_size < clicks.len() && remaining_attempts > 0 {
                remaining_attempts -= 1;
                let candidate = [&clicks[..start], &clicks[start + chunk_size..]].concat();
                match self
                    .play_candidate(&candidate, violation.seed)
                    .iter()
                    .find(|found| matches_violation(found, violation))
                {
                    Some(shorter) => clicks = shorter.clicks.clone(),
                    None => start += chunk_size.div_ceil(2),
                }
            }
            chunk_size = if chunk_size > 4 { chunk_size / 2 } else { chunk_size.min(3) - 1 };
        }
        clicks
    }

    fn find_violation_of_same_rule(
        &mut self,
        clicks: &[Click],
        original: &Violation,
    ) -> Option<Violation> {
        if clicks.is_empty() {
            return None;
        }
        self.play_candidate(clicks, original.seed)
            .into_iter()
            .find(|violation| violation.rule == original.rule)
    }

    fn play_candidate(&mut self, clicks: &[Click], seed: u64) -> Vec<Violation> {
        let trusts_reset = self.trusts_reset;
        let session = self.get_session(seed);
        if !trusts_reset && session.has_been_clicked {
            session.restart_program();
        }
        session.reset_board();
        let mut steps = session.play_clicks(clicks);
        self.collect_violations(&mut steps)
    }

    fn collect_violations(&self, steps: &mut [Step]) -> Vec<Violation> {
        let mut violations = Vec::new();
        for step in steps {
            check_announcement(&mut step.findings, self.message_index);
            violations.extend(step.findings.violations.clone());
        }
        violations
    }

    fn get_session(&mut self, seed: u64) -> &mut WindowSession {
        let index = self.sessions.iter().position(|(session_seed, _)| *session_seed == seed);
        let index = index.unwrap_or_else(|| {
            self.sessions.push((seed, WindowSession::from_seed(self.source, seed)));
            self.sessions.len() - 1
        });
        &mut self.sessions[index].1
    }
}

/// `found` comes directly from the checker, and `attributed` can have a different rule.
fn matches_violation(found: &Violation, attributed: &Violation) -> bool {
    let has_same_cause = match attributed.cause {
        Some(Cause::RejectedClick(rule)) => {
            found.rejected_clicks.iter().any(|(_, rejecting_rule)| *rejecting_rule == rule)
        }
        Some(Cause::Reset) => found.clicks.contains(&Click::Right),
        None => found.rule == attributed.rule,
    };
    found.has_same_kind(attributed) && has_same_cause
}
