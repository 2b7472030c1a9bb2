//! Derives the findings from all the recorded games of one program. It runs no code.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::analysis::announcement::{Announcement, FinalOutput, MessageIndex};
use crate::analysis::board_template::{
    BoardTemplate, LAYOUTS, MIN_SAMPLE_COUNT, Sample, TemplateError,
};
use crate::grading::console::criterion::ConsoleCriterion;
use crate::grading::console::dictionary::{self, get_initial_cells, list_changed_positions};
use crate::grading::console::findings::{Findings, GamePrefix, Violation};
use crate::grading::console::game_checker::{
    GameResult, ProgramModel, UNREADABLE_BOARD, check_game,
};
use crate::grading::console::scenarios::ScenarioKind;
use crate::grading::console::session::GameTrace;
use crate::grading::console::{coin, players, startup};
use crate::grading::result::{EndingExample, NOT_TESTED};
use crate::runner::protocol::Dictionary;

pub struct Evaluation<'a> {
    pub findings: Findings<'a>,
    pub ending_examples: Vec<EndingExample>,
}

pub fn evaluate_games(traces: &[GameTrace], is_python: bool) -> Evaluation<'_> {
    let mut findings = Findings::default();
    let model = learn_program_model(traces, &mut findings);
    let results: Vec<GameResult> =
        traces.par_iter().map(|trace| check_game(trace, &model)).collect();
    check_functions(&results, is_python, &mut findings);
    startup::check_startups(traces, &mut findings);
    coin::check_coin(&results, &mut findings);
    check_announcements(&results, &mut findings);
    let ending_examples = collect_ending_examples(&results);
    let letter_error = results.iter().find_map(|result| result.letter_error);
    merge_game_results(results, &mut findings);
    // Beside `fail` or `unsure`, this note would look like the cause.
    let has_passed = findings.violations.is_empty() && findings.inconclusive_reasons.is_empty();
    if let Some(error) = letter_error.filter(|_| has_passed) {
        let note =
            format!("No verdict depends on this: a letter in place of a position gives {error}");
        findings.notes.push(note);
    }
    Evaluation { findings, ending_examples }
}

fn learn_program_model<'a>(
    traces: &'a [GameTrace],
    findings: &mut Findings<'a>,
) -> ProgramModel<'a> {
    let mut dictionary = dictionary::find_changing_dictionary(traces);
    let games: Vec<&GameTrace> = traces.iter().filter(|it| is_sample(it, dictionary)).collect();
    let samples: Vec<Sample> = games
        .iter()
        .filter_map(|trace| trace.turns.first())
        .filter_map(|turn| Some(Sample { square: turn.square?, output: &turn.segment.output }))
        .collect();
    let template =
        (samples.len() >= MIN_SAMPLE_COUNT).then(|| BoardTemplate::learn_from_samples(&samples));
    let get_first_move = |index: usize| GamePrefix { trace: games[index], turn_count: 1 };
    match (&template, dictionary) {
        (Some(Err(TemplateError::Unreadable)), _) => {
            findings.add_inconclusive(ConsoleCriterion::PrintBoard, UNREADABLE_BOARD);
        }
        (Some(Err(TemplateError::NotShown(square))), Some(_)) => {
            let index = samples.iter().position(|sample| sample.square == *square).unwrap_or(0);
            findings.add_violation(
                ConsoleCriterion::PrintBoard,
                get_first_move(index),
                &format!("the board, with the move at {square}"),
                &format!("the mark was stored, but cell {square} does not show it"),
            );
        }
        (Some(Ok(_)), None) => {
            findings.add_violation(
                ConsoleCriterion::Board,
                get_first_move(0),
                "a dictionary with the keys 1 to 9 holds the mark",
                "the mark was shown, but none of the program's variables is such a dictionary",
            );
        }
        // A constant dictionary is the board only if the printed board is also constant.
        (_, None) => dictionary = dictionary::list_dictionaries(traces).find(|it| it.has_all_keys),
        _ => {}
    }
    let reason = match dictionary {
        None => Some("No dictionary from 1 to 9 was found.".to_string()),
        Some(Dictionary { name, has_all_keys: false, .. }) => {
            Some(format!("{name} holds only the positions that are taken."))
        }
        Some(_) => None,
    };
    findings.inconclusive_reasons.extend(reason.map(|reason| (ConsoleCriterion::Board, reason)));
    let template = template.and_then(Result::ok);
    if template.as_ref().is_some_and(|template| template.layout != LAYOUTS[0]) {
        let note =
            "The board is printed with 1, 2, 3 at the bottom. The assignment has them on top.";
        findings.notes.push(note.into());
    }
    ProgramModel {
        dictionary_name: dictionary.map(|dictionary| dictionary.name.as_str()),
        template,
        numbered_first_players: players::infer_first_players(traces),
    }
}

/// Whether `trace` shows the board after a first move that was played correctly.
fn is_sample(trace: &GameTrace, dictionary: Option<&Dictionary>) -> bool {
    let Some(turn) = trace.turns.first() else { return false };
    let is_stored = |Dictionary { name, .. }: &Dictionary| {
        dictionary::list_states(&turn.segment, name).last().is_some_and(|cells| {
            list_changed_positions(&get_initial_cells(trace, name), cells) == turn.square.as_slice()
        })
    };
    trace.scenario.kind == ScenarioKind::FirstMove
        && turn.segment.response.run_error.is_none()
        && dictionary.map_or(!turn.segment.is_refused(), is_stored)
}

/// Each of the five functions must be defined and called.
fn check_functions<'a>(results: &[GameResult<'a>], is_python: bool, findings: &mut Findings<'a>) {
    let segments = results.iter().flat_map(|result| result.trace.list_segments());
    let entered: Vec<&String> = segments.flat_map(|it| &it.response.entered_functions).collect();
    // A game that crashes or rejects its moves can end before the call.
    let complete_game = results
        .iter()
        .find(|result| result.move_count >= 5 && result.move_count == result.trace.turns.len());
    for criterion in ConsoleCriterion::ALL.into_iter().filter(|criterion| criterion.is_function()) {
        let name = criterion.get_name();
        match (entered.iter().find(|it| criterion.has_function_name(it)), complete_game) {
            (Some(spelling), _) if *spelling != name && is_python => {
                findings.notes.push(format!("The assignment's name for {spelling} is {name}."));
            }
            (Some(_), _) => {}
            (None, Some(result)) => {
                findings.add_violation(
                    criterion,
                    GamePrefix::from_whole_game(result.trace),
                    &format!("a function named {name} is defined and used"),
                    &format!("no {name} was called, in any of {} games", results.len()),
                );
            }
            (None, None) => findings.add_inconclusive(criterion, NOT_TESTED),
        }
    }
}

fn check_announcements<'a>(results: &[GameResult<'a>], findings: &mut Findings<'a>) {
    let mut message_index = MessageIndex::default();
    for result in results {
        message_index.add_baseline_messages(&result.baseline_messages);
        result.ending.iter().for_each(|(output, _)| message_index.add_final_output(output));
    }
    let mut announcements = HashMap::new();
    let mut announced_winners = HashSet::new();
    for (output, game) in results.iter().filter_map(|result| result.ending.as_ref()) {
        let classify = || message_index.classify_announcement(output);
        let actual = match announcements.entry(output).or_insert_with(classify) {
            Announcement::Correct => {
                announced_winners.insert(output.players.winner);
                continue;
            }
            Announcement::Unclear(reason) => {
                findings.add_inconclusive(ConsoleCriterion::CheckStatus, reason);
                continue;
            }
            Announcement::Missing => "it said nothing that it does not say at other moves".into(),
            Announcement::Incorrect(text) => format!("it said {text}"),
            Announcement::SameForBoth(text) => format!("it says {text}, whoever wins"),
            Announcement::SameForTie(text) => format!("it says {text}, at a win and a tie alike"),
        };
        let expected = format!("{} is announced", describe_outcome(output));
        findings.add_violation(ConsoleCriterion::CheckStatus, *game, &expected, &actual);
    }
    // A tie, and a win for each player.
    if announced_winners.len() == 3 {
        findings.add_pass(ConsoleCriterion::CheckStatus);
    }
}

fn merge_game_results<'a>(results: Vec<GameResult<'a>>, findings: &mut Findings<'a>) {
    let ends_at_forced_tie = results.iter().any(|result| result.ends_at_forced_tie);
    results.into_iter().for_each(|result| findings.merge_findings(result.findings));
    attribute_violations(findings, ends_at_forced_tie);
}

/// A violation that occurs only after an invalid move is attributed to `isValid`. One that occurs
/// anyway is not.
fn attribute_violations(findings: &mut Findings, ends_at_forced_tie: bool) {
    use ConsoleCriterion::{CheckStatus, IsValid, Move};
    let can_be_side_effect = |violation: &mut Violation| {
        violation.game.find_earlier_invalid_entry().is_some()
            && (violation.is_out_of_turn || [Move, CheckStatus].contains(&violation.criterion))
    };
    let disturbed: Vec<Violation> =
        findings.violations.extract_if(.., can_be_side_effect).collect();
    let undisturbed_count = findings.violations.len();
    for mut violation in disturbed {
        let occurs_anyway = findings.violations[..undisturbed_count].iter().any(|other| {
            other.criterion == violation.criterion
                || other.is_out_of_turn && violation.is_out_of_turn
        });
        if occurs_anyway || violation.criterion == CheckStatus && ends_at_forced_tie {
            continue;
        }
        if [Move, CheckStatus].contains(&violation.criterion) {
            let entry = violation.game.find_earlier_invalid_entry().unwrap_or_default();
            violation.actual = format!("after the invalid move {entry}, {}", violation.actual);
            violation.criterion = IsValid;
        }
        findings.violations.push(violation);
    }
}

fn describe_outcome(output: &FinalOutput) -> &'static str {
    match (output.players.winner, output.players.player_one) {
        (None, _) => "a tie",
        (_, None) => "a win",
        (winner, player_one) if winner == player_one => "player 1's win",
        _ => "player 2's win",
    }
}

fn collect_ending_examples(results: &[GameResult]) -> Vec<EndingExample> {
    let find_example = |outcome_label: &'static str| {
        let mut endings = results.iter().filter_map(|result| result.ending.as_ref());
        let (_, game) = endings.find(|(output, _)| describe_outcome(output) == outcome_label)?;
        Some(EndingExample { outcome_label, snapshot: None, messages: game.get_transcript_tail() })
    };
    let labels = ["player 1's win", "player 2's win", "a win", "a tie"];
    labels.into_iter().filter_map(find_example).collect()
}
