//! Decides the verdicts for rules a to g, for a solution in either language.
//!
//! It plays many scenarios in one run of the program, with a right click (reset) between them. A
//! violation must be reproduced in a fresh process. If it is not, the reset is broken, and the
//! program is restarted for every scenario.

use engine::game::rules::{Player, Rule};
use rayon::prelude::*;

use crate::analysis::announcement::{MessageIndex, describe_outcome};
use crate::grading::precondition::PreconditionError;
use crate::grading::result::{EndingExample, GradeResult, Verdict};
use crate::grading::window::rule_checker::Findings;
use crate::grading::window::scenarios::{self, Scenario};
use crate::grading::window::session::{Step, WindowSession};
use crate::grading::window::shrinker::{Shrinker, check_announcement};
use crate::grading::window::violation::{Cause, Violation, ViolationKind};
use crate::grading::window::{coverage, feedback, preconditions, starter_code};
use crate::runner::response::RunError;
use crate::runner::source::SolutionSource;

/// The number of violations of one kind, each after a different disturbance, that are attributed.
const MAX_ATTRIBUTION_COUNT: usize = 8;
const MAX_NOTE_COUNT: usize = 5;

/// A grade, with the data that `compare` needs to give the same verdicts.
pub struct WindowAnalysis {
    pub result: GradeResult,
    pub message_index: MessageIndex,
    /// At most one for each rule.
    violations: Vec<Violation>,
}

/// The results of playing every scenario once.
struct ScenarioResults {
    all_findings: Vec<Findings>,
    message_index: MessageIndex,
    confirmed: Vec<(Violation, Vec<Step>)>,
    /// Violations that a fresh process did not reproduce.
    unconfirmed: Vec<Violation>,
}

pub fn analyze_solution(source: &SolutionSource) -> WindowAnalysis {
    let mut input_note = None;
    let mut analysis =
        try_analyze_solution(source, &mut input_note).unwrap_or_else(|error| WindowAnalysis {
            result: GradeResult::from_precondition_error(error),
            message_index: MessageIndex::default(),
            violations: Vec::new(),
        });
    let GradeResult { notes, verdicts, .. } = &mut analysis.result;
    notes.splice(..0, starter_code::describe_starter_changes(source));
    notes.extend(input_note.filter(|_| verdicts.iter().all(Verdict::is_unsure)));
    source.stop_idle_processes();
    analysis
}

/// Sets `input_note` if the program's startup has prompts.
fn try_analyze_solution(
    source: &SolutionSource,
    input_note: &mut Option<String>,
) -> Result<WindowAnalysis, PreconditionError> {
    preconditions::check_file(source)?;
    // An idle core starts a second interpreter meanwhile.
    let (mut first_session, second_session) = rayon::join_context(
        |_| WindowSession::from_seed(source, 0),
        |context| context.migrated().then(|| WindowSession::from_seed(source, 1)),
    );
    *input_note = preconditions::describe_startup_input(&first_session);
    preconditions::check_startup(source, &first_session)?;
    let opening = first_session.play_clicks(&scenarios::build_opening());
    preconditions::check_first_click(&opening[0], &first_session.startup_messages)?;
    let mut notes = preconditions::build_startup_notes(&first_session, &opening[0]);
    let has_guessed = first_session.responder.has_guessed;

    let sessions = [Some(first_session), second_session, None];
    let mut results = ScenarioResults::play_scenarios(source, sessions, &opening, true);
    let mut only_in_long_session = Vec::new();
    if !results.unconfirmed.is_empty() {
        only_in_long_session = results.unconfirmed;
        results = ScenarioResults::play_scenarios(source, [None, None, None], &opening, false);
    }
    // A long session can exceed a limit, or the number of rounds that was entered at a prompt.
    only_in_long_session
        .retain(|violation| !matches!(violation.kind, ViolationKind::RunError(_)) && !has_guessed);
    if results.confirmed.iter().all(|(violation, _)| violation.rule != Rule::A) {
        results.unconfirmed.extend(only_in_long_session);
    }

    for note in results.all_findings.iter().flat_map(|findings| &findings.notes) {
        if !notes.contains(note) && notes.len() < MAX_NOTE_COUNT {
            notes.push(note.clone());
        }
    }
    notes.extend(coverage::describe_unreached_lines(&source.list_unreached_lines()));
    let result = GradeResult {
        precondition_error: None,
        verdicts: Rule::ALL.map(|rule| results.decide_verdict(rule, source)).into(),
        notes,
        ending_examples: results.collect_ending_examples(),
    };
    let violations = results.confirmed.into_iter().map(|(violation, _)| violation).collect();
    Ok(WindowAnalysis { result, message_index: results.message_index, violations })
}

impl WindowAnalysis {
    /// Returns the rule that `check` attributes `violation` to.
    pub fn get_attributed_rule(&self, violation: &Violation) -> Rule {
        let fails = |rule: Rule| self.violations.iter().any(|other| other.rule == rule);
        let is_lost_turn = |other: &Violation| other.rule == Rule::A && loses_turn(other);
        if loses_turn(violation) && self.violations.iter().any(is_lost_turn) {
            Rule::A
        } else if is_click_after_tie(violation) && fails(Rule::D) {
            Rule::D
        } else {
            violation.rule
        }
    }
}

impl ScenarioResults {
    fn play_scenarios(
        source: &SolutionSource,
        started_sessions: [Option<WindowSession>; 3],
        opening: &[Step],
        trusts_reset: bool,
    ) -> ScenarioResults {
        // A solution that exits at its first click gets no further scenarios.
        let has_closed = opening[0].response.state.has_ended;
        let mut scenario_groups = scenarios::build_scenario_groups();
        let compared_numbers = source.lock_state().targets.compared_numbers.clone();
        scenario_groups[0].extend(coverage::build_boundary_scenarios(&compared_numbers));
        let scenario_groups =
            scenario_groups.map(|group| if has_closed { Vec::new() } else { group });
        let played_groups: Vec<Vec<Findings>> = (scenario_groups, started_sessions)
            .into_par_iter()
            .enumerate()
            .map(|(seed, (scenarios, session))| {
                let mut session =
                    session.unwrap_or_else(|| WindowSession::from_seed(source, seed as u64));
                play_scenario_group(&mut session, &scenarios, trusts_reset)
            })
            .collect();
        let mut all_findings: Vec<Findings> =
            opening.iter().map(|step| step.findings.clone()).collect();
        all_findings.extend(played_groups.into_iter().flatten());
        let mut sessions = Vec::new();
        if !has_closed && !source.list_unreached_lines().is_empty() {
            let mut session = WindowSession::from_seed(source, 0);
            let scenarios = coverage::build_random_scenarios();
            all_findings.extend(play_scenario_group(&mut session, &scenarios, trusts_reset));
            sessions.push((0, session));
        }

        let mut message_index = MessageIndex::default();
        for findings in &all_findings {
            message_index.add_baseline_messages(&findings.baseline_messages);
            if let Some(game_over) = findings.game_over.as_ref().filter(|other| !other.has_diverged)
            {
                message_index.add_final_output(&game_over.final_output);
            }
        }
        all_findings.iter_mut().for_each(|findings| check_announcement(findings, &message_index));

        let mut shrinker =
            Shrinker { source, message_index: &message_index, trusts_reset, sessions };
        let candidates = attribute_violations(&all_findings, &mut shrinker);
        let mut confirmed: Vec<(Violation, Vec<Step>)> = Vec::new();
        let mut unconfirmed: Vec<Violation> = Vec::new();
        let mut is_forced_tie_permitted = false;
        for candidate in candidates {
            if is_forced_tie_permitted && candidate.kind == ViolationKind::StoppedAtForcedTie {
                continue;
            }
            let is_settled =
                confirmed.iter().any(|(violation, _)| violation.rule == candidate.rule);
            let was_tried = unconfirmed
                .iter()
                .any(|other| other.rule == candidate.rule && other.has_same_kind(&candidate));
            if is_settled || was_tried || (trusts_reset && !unconfirmed.is_empty()) {
                continue;
            }
            match shrinker.confirm_violation(&candidate) {
                Some((violation, _)) if violation.is_permitted() => is_forced_tie_permitted = true,
                Some(violations) => confirmed.push(violations),
                None => unconfirmed.push(candidate),
            }
        }
        ScenarioResults { all_findings, message_index, confirmed, unconfirmed }
    }

    fn decide_verdict(&self, rule: Rule, source: &SolutionSource) -> Verdict {
        let confirmed = self.confirmed.iter().find(|(violation, _)| violation.rule == rule);
        let unconfirmed = self.unconfirmed.iter().find(|violation| violation.rule == rule);
        let unconfirmed_reason = unconfirmed.map(|violation| {
            let (moves, outcome) = (violation.format_moves(), violation.describe_actual());
            format!("Once, after other games and the clicks {moves}, {outcome}. It did not happen again.")
        });
        let mut reasons = self.all_findings.iter().flat_map(|it| &it.inconclusive_reasons);
        let other_reason = reasons.find(|(other, _)| *other == rule).map(|(_, it)| it.clone());
        Verdict::from_findings(
            confirmed.map(|(violation, steps)| feedback::build_failure(violation, steps, source)),
            unconfirmed_reason.or(other_reason),
            self.was_rule_observed(rule),
        )
    }

    fn was_rule_observed(&self, rule: Rule) -> bool {
        let passed_for = |player| {
            self.all_findings.iter().any(|findings| findings.passed_rules.contains(&(rule, player)))
        };
        let has_secondary_violations =
            self.all_findings.iter().any(|findings| findings.secondary_violations.contains(&rule));
        match rule {
            Rule::E | Rule::F => {
                passed_for(Player::X) && passed_for(Player::O) && !has_secondary_violations
            }
            // An X drawn over an X is invisible, so the rule must be observed for both players.
            Rule::D => passed_for(Player::X) && passed_for(Player::O),
            _ => passed_for(Player::X) || passed_for(Player::O),
        }
    }

    fn collect_ending_examples(&self) -> Vec<EndingExample> {
        let list_game_overs =
            || self.all_findings.iter().filter_map(|findings| findings.game_over.as_ref());
        let mut examples = Vec::new();
        for winner in [Some(Player::X), Some(Player::O), None] {
            let same_outcome = list_game_overs()
                .filter(|game_over| game_over.final_output.players.winner == winner);
            let simplest = same_outcome.min_by_key(|game_over| {
                (
                    game_over.has_diverged,
                    game_over.is_same_winner,
                    game_over.violation.measure_complexity(),
                )
            });
            examples.extend(simplest.map(|game_over| EndingExample {
                outcome_label: describe_outcome(&game_over.final_output),
                snapshot: Some(game_over.snapshot.clone()),
                messages: game_over.final_output.messages.clone(),
            }));
        }
        examples
    }
}

fn play_scenario_group(
    session: &mut WindowSession,
    scenarios: &[Scenario],
    trusts_reset: bool,
) -> Vec<Findings> {
    let baseline_messages = session.startup_messages.clone();
    let mut all_findings = vec![Findings { baseline_messages, ..Findings::default() }];
    let mut skipped_rules = Vec::new();
    for (rule, clicks) in scenarios {
        if skipped_rules.contains(rule) {
            continue;
        }
        if !trusts_reset && session.has_been_clicked {
            session.restart_program();
        }
        all_findings
            .push(Findings { baseline_messages: session.reset_board(), ..Findings::default() });
        if let Some(run_error) = &session.startup.run_error {
            all_findings.push(mark_all_inconclusive(&format!(
                "In another run, with a different random seed: {run_error}"
            )));
            break;
        }
        for step in session.play_clicks(clicks) {
            match &step.response.run_error {
                // Each infinite loop takes seconds to detect.
                Some(RunError::LimitExceeded(_)) => skipped_rules.push(*rule),
                Some(run_error @ RunError::Unresponsive(_)) => {
                    all_findings.push(mark_all_inconclusive(&format!(
                        "Not every game was played: {run_error}."
                    )));
                    return all_findings;
                }
                _ => {}
            }
            all_findings.push(step.findings);
        }
    }
    all_findings
}

fn mark_all_inconclusive(reason: &str) -> Findings {
    Findings {
        inconclusive_reasons: Rule::ALL.map(|rule| (rule, reason.to_string())).into(),
        ..Findings::default()
    }
}

/// Attributes each violation to the rule that causes it. The simplest come first.
fn attribute_violations(all_findings: &[Findings], shrinker: &mut Shrinker) -> Vec<Violation> {
    let mut violations: Vec<&Violation> =
        all_findings.iter().flat_map(|findings| &findings.violations).collect();
    violations.sort_by_key(|violation| (is_disturbed(violation), violation.measure_complexity()));
    let mut candidates: Vec<Violation> = Vec::new();
    for (index, &violation) in violations.iter().enumerate() {
        let is_alike =
            |other: &&&Violation| other.rule == violation.rule && other.has_same_kind(violation);
        let earlier: Vec<&&Violation> = violations[..index].iter().filter(is_alike).collect();
        let is_known = earlier.iter().any(|other| !is_disturbed(other));
        let attempt_count = earlier.iter().filter(|other| is_disturbed(other)).count();
        // A lost turn can have two causes in one solution.
        let needs_attribution =
            !is_known || (violation.rule == Rule::A && !violation.rejected_clicks.is_empty());
        let is_new_disturbance =
            earlier.iter().all(|other| find_disturbance(other) != find_disturbance(violation));
        if needs_attribution
            && (is_new_disturbance
                || attempt_count < MAX_ATTRIBUTION_COUNT && shrinker.trusts_reset)
        {
            candidates.push(shrinker.attribute_violation(violation.clone()));
        }
    }

    // After a tie, only a taken square is left to click.
    if candidates.iter().any(|violation| violation.rule == Rule::D) {
        candidates.retain(|violation| !is_click_after_tie(violation));
    }
    // If both kinds of rejected click lose the turn, the violation is of rule a.
    let loses_turn_under =
        |rule| candidates.iter().any(|candidate| loses_turn(candidate) && candidate.rule == rule);
    if loses_turn_under(Rule::D) && loses_turn_under(Rule::G) {
        candidates
            .iter_mut()
            .filter(|candidate| candidate.cause.is_some())
            .for_each(|candidate| candidate.rule = Rule::A);
    }
    candidates.sort_by_key(|violation| (violation.cause.is_some(), violation.measure_complexity()));
    candidates
}

fn find_disturbance(violation: &Violation) -> Option<Cause> {
    if violation.format_moves().contains('r') {
        return Some(Cause::Reset);
    }
    violation.rejected_clicks.first().map(|&(_, rule)| Cause::RejectedClick(rule))
}

fn is_disturbed(violation: &Violation) -> bool {
    find_disturbance(violation).is_some()
}

fn loses_turn(violation: &Violation) -> bool {
    matches!(violation.cause, Some(Cause::RejectedClick(_)))
        && matches!(violation.kind, ViolationKind::MovedTwice(_) | ViolationKind::OStarted)
}

fn is_click_after_tie(violation: &Violation) -> bool {
    let is_repeated =
        violation.clicks.split_last().is_some_and(|(last, earlier)| earlier.contains(last));
    violation.rule == Rule::E && is_repeated && !violation.expected.contains(&'.')
}
