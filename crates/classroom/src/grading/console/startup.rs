//! Finds input that takes a console program to its first move, and explains why none does.

use crate::analysis::tokenizer::{has_any_word, split_words};
use crate::grading::console::criterion::ConsoleCriterion;
use crate::grading::console::findings::{Findings, GamePrefix};
use crate::grading::console::probes::PromptProbe;
use crate::grading::console::scenarios::build_initial_scenarios;
use crate::grading::console::session::{ConsolePlayer, GameTrace};
use crate::grading::precondition::PreconditionError;
use crate::grading::startup::classify_startup_error;
use crate::runner::source::SolutionSource;

/// The number of other inputs to try at one prompt, and the number of prompts to try them at.
const MAX_ALTERNATIVE_COUNT: usize = 6;
const MAX_PROBED_PROMPT_COUNT: usize = 8;

/// If an input ends the program before its first move, `player` learns a different one.
pub fn play_initial_games(player: &mut ConsolePlayer) -> Vec<GameTrace> {
    let scenarios = build_initial_scenarios();
    let play_all = |player: &mut ConsolePlayer| {
        let mut traces: Vec<GameTrace> = Vec::new();
        for scenario in &scenarios {
            // Each endless loop takes seconds to detect.
            if traces.iter().filter(|trace| trace.was_stopped()).count() < 2 {
                traces.push(player.play_scenario(scenario, false));
            }
        }
        traces
    };
    let mut traces = play_all(player);
    if traces.iter().any(|trace| !trace.turns.is_empty() || trace.was_stopped()) {
        return traces;
    }
    let mut furthest = traces.swap_remove(0);
    while furthest.turns.is_empty()
        && let Some(trace) = find_better_input(player, &furthest)
    {
        furthest = trace;
    }
    play_all(player)
}

/// Returns a game that reaches a new prompt after a different input. The latest prompts come first.
fn find_better_input(player: &mut ConsolePlayer, trace: &GameTrace) -> Option<GameTrace> {
    for &site in trace.startup_sites.iter().rev().take(MAX_PROBED_PROMPT_COUNT) {
        if player.skipped_input_counts.contains_key(&site) {
            continue;
        }
        for count in 1..=MAX_ALTERNATIVE_COUNT {
            player.skipped_input_counts.insert(site, count);
            let other = player.play_scenario(&trace.scenario, false);
            let is_new = |site: &i64| !trace.startup_sites.contains(site);
            if !other.turns.is_empty() || other.startup_sites.iter().any(is_new) {
                return Some(other);
            }
        }
        player.skipped_input_counts.remove(&site);
    }
    None
}

/// Fails if no game reaches its first move, unless the program's own error is the cause.
pub fn check_preconditions(
    source: &SolutionSource,
    traces: &[GameTrace],
) -> Result<(), PreconditionError> {
    let first = &traces[0];
    if takes_row_and_column(source, first) {
        return Err(PreconditionError::RowAndColumn);
    }
    if traces.iter().any(|it| !it.turns.is_empty() || find_failed_criterion(it, traces).is_some()) {
        return Ok(());
    }
    let response = &first.startup.response;
    Err(match &response.run_error {
        _ if response.state.has_opened_window => PreconditionError::WindowProgram,
        Some(run_error) => classify_startup_error(run_error, response, &first.responder),
        None if first.startup.inputs.is_empty() => PreconditionError::NoPrompt,
        None => PreconditionError::NoMovePrompt,
    })
}

/// The probes are skipped if the whole game was played, and no prompt mentions a row.
fn takes_row_and_column(source: &SolutionSource, trace: &GameTrace) -> bool {
    let is_played = trace.turns.len() == trace.scenario.entries.len()
        && trace.turns.iter().all(|turn| !turn.segment.is_refused())
        && trace.turns.iter().any(|turn| !turn.segment.response.dictionaries.is_empty());
    let mentions_row = has_any_word(&split_words(&trace.startup.output), "row column");
    let inputs = &trace.startup.inputs;
    let is_row_prompt = |count: usize| {
        let seed = trace.scenario.opening.seed;
        PromptProbe { source, seed, earlier_inputs: &inputs[..count] }.takes_row_and_column()
    };
    (mentions_row || !is_played)
        && !trace.was_stopped()
        && (0..=inputs.len().min(MAX_PROBED_PROMPT_COUNT)).any(is_row_prompt)
}

/// Some games can end before their first move, such as those with one result of the coin.
pub fn check_startups<'a>(traces: &'a [GameTrace], findings: &mut Findings<'a>) {
    for trace in traces.iter().filter(|trace| trace.turns.is_empty()) {
        let run_error = trace.startup.response.run_error.as_ref();
        let actual = run_error.map_or("the game ended".into(), ToString::to_string);
        if let Some(criterion) = find_failed_criterion(trace, traces) {
            let game = GamePrefix::from_startup(trace);
            findings.add_violation(criterion, game, "the first move is asked for", &actual);
        } else {
            let reason = format!("Before the first move of one game: {actual}");
            findings.add_inconclusive(ConsoleCriterion::FlipCoin, &reason);
        }
    }
}

/// Returns the criterion that an error before the first move fails. Returns None if this machine or
/// the grader's input can have caused it, or if the file does not start at all.
fn find_failed_criterion(trace: &GameTrace, traces: &[GameTrace]) -> Option<ConsoleCriterion> {
    let response = &trace.startup.response;
    let run_error = response.run_error.as_ref()?;
    let function =
        response.error_function.as_deref().and_then(ConsoleCriterion::from_function_name);
    // `printBoard` does not depend on the input.
    let is_own_error =
        function == Some(ConsoleCriterion::PrintBoard) || is_independent_of_input(trace, traces);
    if run_error.get_inconclusive_reason().is_some() || !is_own_error {
        None
    } else if traces.iter().any(|other| !other.turns.is_empty()) {
        function.or(Some(ConsoleCriterion::FlipCoin))
    } else {
        function.or((!trace.startup.inputs.is_empty()).then_some(ConsoleCriterion::Move))
    }
}

fn is_independent_of_input(trace: &GameTrace, traces: &[GameTrace]) -> bool {
    let GameTrace { startup, responder, .. } = trace;
    let is_call_understood = responder.coin_call.as_ref().map(|(_, is_understood)| *is_understood);
    let is_suspect =
        startup.response.get_exception().is_some_and(|it| responder.may_have_caused(it));
    let proves_independence = |other: &GameTrace| match other.startup.inputs == startup.inputs {
        true => !other.turns.is_empty(),
        false => other.startup.response.run_error == startup.response.run_error,
    };
    !responder.has_guessed
        && match is_call_understood {
            Some(true) => !is_suspect || traces.iter().any(proves_independence),
            Some(false) => {
                traces.iter().any(|other| !other.turns.is_empty() && proves_independence(other))
            }
            None => !is_suspect,
        }
}
