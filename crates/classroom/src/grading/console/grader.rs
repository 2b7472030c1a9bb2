//! Grades the console assignment, for a solution in either language.
//!
//! The games share processes. Each game that causes a `fail` is then played again in a fresh
//! process, and that record replaces the first.

use rayon::prelude::*;

use crate::grading::console::criterion::ConsoleCriterion;
use crate::grading::console::evaluation::{Evaluation, evaluate_games};
use crate::grading::console::findings::{Findings, GamePrefix};
use crate::grading::console::scenarios::{self, Scenario, ScenarioKind};
use crate::grading::console::session::{ConsolePlayer, GameTrace};
use crate::grading::console::startup::{check_preconditions, play_initial_games};
use crate::grading::result::{GradeResult, NOT_TESTED, Verdict};
use crate::grading::startup::{check_file_content, describe_stop};
use crate::runner::source::SolutionSource;

/// Each endless loop takes seconds to detect, so a kind of scenario is dropped after this many.
const MAX_STOPPED_COUNT: usize = 2;
/// The optional scenarios are dropped after this much CPU time.
const MAX_CPU_SECONDS: f64 = 10.0;
/// After this many rounds of replays, every game gets a fresh process.
const MAX_REPLAY_ROUND_COUNT: usize = 4;

pub fn grade_solution(source: &SolutionSource) -> GradeResult {
    if let Some(Err(error)) = source.get_python_program().map(check_file_content) {
        return GradeResult::from_precondition_error(error);
    }
    let mut player = ConsolePlayer::new(source);
    let mut traces = play_initial_games(&mut player);
    let mut result = match check_preconditions(source, &traces) {
        Ok(()) => {
            traces.extend(play_main_games(&player, &traces));
            confirm_and_grade(&player, &mut traces)
        }
        Err(error) => GradeResult::from_precondition_error(error),
    };
    if result.verdicts.iter().all(Verdict::is_unsure) {
        let game = GamePrefix::from_whole_game(&traces[0]);
        result
            .notes
            .extend(describe_stop(&game.format_inputs(), game.get_transcript_tail().last()));
    }
    result
}

fn play_main_games(player: &ConsolePlayer, initial_traces: &[GameTrace]) -> Vec<GameTrace> {
    let is_playable = |trace: &&GameTrace| !trace.turns.is_empty() && !trace.was_stopped();
    let Some(trace) = initial_traces.iter().find(is_playable) else { return Vec::new() };
    let (even, odd): (Vec<_>, Vec<_>) = scenarios::build_main_scenarios(trace.scenario.opening)
        .into_iter()
        .enumerate()
        .partition(|(index, _)| index % 2 == 0);
    // The split is fixed, so the games do not depend on the number of cores.
    let mut traces: Vec<_> =
        [even, odd].into_par_iter().flat_map(|half| play_games(player.clone(), half)).collect();
    traces.sort_by_key(|(index, _)| *index);
    traces.into_iter().map(|(_, trace)| trace).collect()
}

fn play_games(
    mut player: ConsolePlayer,
    scenarios: Vec<(usize, Scenario)>,
) -> Vec<(usize, GameTrace)> {
    let (mut traces, mut stopped_kinds) = (Vec::new(), Vec::new());
    for (index, scenario) in scenarios {
        let stopped_count = stopped_kinds.iter().filter(|&&kind| kind == scenario.kind).count();
        let is_slow = player.source.lock_state().cpu_seconds > MAX_CPU_SECONDS;
        if stopped_count < MAX_STOPPED_COUNT && !(scenario.is_optional && is_slow) {
            let trace = player.play_scenario(&scenario, false);
            stopped_kinds.extend(trace.was_stopped().then_some(scenario.kind));
            traces.push((index, trace));
        }
    }
    traces
}

fn confirm_and_grade(player: &ConsolePlayer, traces: &mut [GameTrace]) -> GradeResult {
    let is_python = player.source.get_python_program().is_some();
    let mut round_count = 0;
    loop {
        let Evaluation { findings, ending_examples } = evaluate_games(traces, is_python);
        let needs_replay: Vec<bool> = traces
            .iter()
            .map(|trace| {
                let is_needed =
                    round_count == MAX_REPLAY_ROUND_COUNT || is_evidence(trace, &findings);
                !trace.is_fresh && is_needed
            })
            .collect();
        if !needs_replay.contains(&true) {
            let verdicts = ConsoleCriterion::ALL.map(|it| decide_verdict(it, &findings)).into();
            let notes = findings.notes;
            return GradeResult { precondition_error: None, verdicts, notes, ending_examples };
        }
        traces
            .par_iter_mut()
            .zip(needs_replay)
            .filter(|(_, is_needed)| *is_needed)
            .for_each(|(trace, _)| *trace = player.clone().play_scenario(&trace.scenario, true));
        round_count += 1;
    }
}

/// Whether a violation that will be reported depends on `trace`.
fn is_evidence(trace: &GameTrace, findings: &Findings) -> bool {
    let Scenario { kind, opening, .. } = trace.scenario;
    let is_first_of_seed = kind == ScenarioKind::Coin && opening.called_face == 0;
    let mut reported =
        ConsoleCriterion::ALL.into_iter().filter_map(|it| findings.find_shortest(it));
    reported.any(|violation| {
        std::ptr::eq(violation.game.trace, trace) || violation.needs_every_seed && is_first_of_seed
    })
}

fn decide_verdict(criterion: ConsoleCriterion, findings: &Findings) -> Verdict {
    let reasons = findings.inconclusive_reasons.iter().filter(|(other, _)| *other == criterion);
    let reason = reasons.min_by_key(|(_, reason)| reason == NOT_TESTED);
    Verdict::from_findings(
        findings.find_shortest(criterion).map(|violation| violation.to_failure()),
        reason.map(|(_, reason)| reason.clone()),
        findings.passed_criteria.contains(&criterion),
    )
}
