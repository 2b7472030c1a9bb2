//! The report for a terminal: complete for one solution, or a table for several.

use engine::draw::text::sanitize_text;

use crate::grading::assignment::Assignment;
use crate::report::commands::CommandBuilder;
use crate::report::record::{Detail, SolutionRecord, StudentRecord};

pub fn format_results(
    students: &[StudentRecord],
    assignment: Assignment,
    commands: &CommandBuilder,
) -> String {
    let lines = match students {
        [student] if let [solution] = &student.solutions[..] => {
            let notes =
                student.notes.iter().chain(&solution.notes).map(|note| format!("note: {note}"));
            format_solution(solution, assignment, commands).into_iter().chain(notes).collect()
        }
        _ => format_table(students, assignment, commands),
    };
    lines.join("\n") + "\n"
}

fn format_solution(
    solution: &SolutionRecord,
    assignment: Assignment,
    commands: &CommandBuilder,
) -> Vec<String> {
    let file = sanitize_text(&solution.file);
    if let Some(error) = &solution.error {
        let command = commands.build_other_assignment_command(solution, assignment);
        let advice =
            command.map(|command| format!(" Check it with: {command}")).unwrap_or_default();
        return vec![format!("{file}: {}{advice}", error.message)];
    }
    let width = solution.rules.iter().map(|rule| rule.name.len()).max().unwrap_or(0);
    let indent = " ".repeat(11);
    let mut lines = vec![file];
    for rule in &solution.rules {
        lines.push(format!(
            "{:width$}  {:6}  {}",
            rule.name,
            rule.verdict.as_str(),
            rule.description
        ));
        lines.extend(rule.reason.iter().map(|reason| format!("{indent}{reason}")));
        let command = commands.build_replay_command(rule, solution);
        let command =
            command.map(|command| Detail { label: "see it".into(), lines: vec![command] });
        for detail in rule.details.iter().chain(&command) {
            let mut label = format!("{}:", detail.label);
            for text in &detail.lines {
                lines.push(format!("{indent}{:11}{text}", std::mem::take(&mut label)));
            }
        }
    }
    lines
}

/// The verdicts come before the file names, so that the columns align.
fn format_table(
    students: &[StudentRecord],
    assignment: Assignment,
    commands: &CommandBuilder,
) -> Vec<String> {
    let criteria = assignment.list_criteria();
    let format_cells = |words: Vec<&str>| -> String {
        let widths = criteria.iter().map(|criterion| criterion.name.len().max(6));
        words.iter().zip(widths).map(|(word, width)| format!("{word:width$} ")).collect()
    };
    let mut lines = vec![
        format_cells(criteria.iter().map(|criterion| criterion.name.as_str()).collect()) + "file",
    ];
    let solutions: Vec<&SolutionRecord> =
        students.iter().flat_map(|student| &student.solutions).collect();
    for solution in &solutions {
        let verdicts =
            format_cells(solution.rules.iter().map(|rule| rule.verdict.as_str()).collect());
        lines.push(verdicts + &sanitize_text(&solution.file));
    }
    for student in students {
        for (index, solution) in student.solutions.iter().enumerate() {
            let mut notes = student.list_sentences(index);
            notes.extend(commands.build_other_assignment_command(solution, assignment));
            notes.extend(
                solution
                    .rules
                    .iter()
                    .filter_map(|rule| commands.build_replay_command(rule, solution)),
            );
            if !notes.is_empty() {
                lines.push(format!("\n{}", sanitize_text(&solution.file)));
                lines.extend(notes.iter().map(|note| format!("  {note}")));
            }
        }
    }
    let passed = solutions.iter().filter(|solution| solution.passes_required_rules()).count();
    lines.push(format!("\n{passed} of {} pass every rule.", solutions.len()));
    lines
}
