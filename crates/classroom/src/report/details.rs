//! The explanation of a verdict, for the terminal, CSV and HTML.

use engine::draw::text::sanitize_text;

use crate::grading::assignment::Assignment;
use crate::grading::result::{Failure, GradeResult, ObservedBoard, Verdict};
use crate::report::record::Detail;

/// With more calls than this, only the first and last few are shown.
const MAX_SHOWN_CALLS: usize = 8;

pub fn list_details(failure: &Failure, assignment: Assignment) -> Vec<Detail> {
    let input = match &failure.input_description {
        Some(text) => format!("{}  ({text})", failure.input),
        None => failure.input.clone(),
    };
    let mut details = vec![
        (get_input_label(assignment), vec![input]),
        ("expected", vec![failure.expected.clone()]),
        ("happened", vec![failure.actual.clone()]),
        ("boards", failure.boards.map(format_boards).unwrap_or_default()),
        ("it showed", failure.transcript.clone()),
        ("earlier", failure.earlier_events.clone()),
        ("calls", format_calls(failure)),
        ("hint", failure.hint.iter().cloned().collect()),
    ];
    details.retain(|(_, lines)| lines.iter().any(|line| !line.is_empty()));
    for line in details.iter_mut().flat_map(|(_, lines)| lines) {
        *line = sanitize_text(&line.chars().take(300).collect::<String>());
    }
    details.into_iter().map(|(label, lines)| Detail { label: label.into(), lines }).collect()
}

fn get_input_label(assignment: Assignment) -> &'static str {
    match assignment {
        Assignment::Window => "clicks",
        Assignment::Console => "typed",
    }
}

fn format_boards((expected, actual): (ObservedBoard, ObservedBoard)) -> Vec<String> {
    let mut lines = vec!["expected    happened".to_string()];
    for (left, right) in expected.chunks(3).zip(actual.chunks(3)) {
        let [left, right] = [left, right].map(|row| format!("{} {} {}", row[0], row[1], row[2]));
        lines.push(format!(" {left}       {right}"));
    }
    for (symbol, meaning) in [('#', "one mark over another"), ('?', "neither an X nor an O")] {
        if actual.contains(&symbol) {
            lines.push(format!("{symbol} is {meaning}"));
        }
    }
    lines
}

fn format_calls(failure: &Failure) -> Vec<String> {
    let mut lines = Vec::new();
    for call in &failure.calls {
        lines.push(match call.line {
            0 => call.to_string(),
            line => format!("line {line}: {call}"),
        });
    }
    if lines.len() > MAX_SHOWN_CALLS {
        let omitted = 3..lines.len() - 4;
        lines.splice(omitted.clone(), [format!("and {} more, and then:", omitted.len())]);
    }
    lines.extend(failure.return_line.map(|line| format!("line {line}: mark returned")));
    lines
}

/// Returns one sentence for each finding. Criteria with the same reason share a sentence.
pub fn summarize_result(result: &GradeResult, assignment: Assignment) -> Vec<String> {
    let mut sentences: Vec<(Vec<String>, String)> = Vec::new();
    for (criterion, verdict) in assignment.list_criteria().into_iter().zip(&result.verdicts) {
        match verdict {
            _ if result.precondition_error.is_some() => {}
            Verdict::Pass => {}
            Verdict::Fail(failure) => {
                let label = format!(
                    "{} ({} {})",
                    criterion.name,
                    get_input_label(assignment),
                    failure.input
                );
                let period = if failure.actual.ends_with(['.', '?']) { "" } else { "." };
                sentences.push((vec![label], format!("{}{period}", failure.actual)));
            }
            Verdict::Unsure(reason) => {
                match sentences.iter_mut().find(|(_, text)| text == reason) {
                    Some((names, _)) => names.push(criterion.name),
                    None => sentences.push((vec![criterion.name], reason.clone())),
                }
            }
        }
    }
    let sentences = sentences.iter().map(|(names, text)| format!("{}: {text}", names.join(", ")));
    let all = result
        .precondition_error
        .iter()
        .map(ToString::to_string)
        .chain(sentences)
        .chain(result.notes.clone());
    all.map(|sentence| sanitize_text(&sentence)).collect()
}
