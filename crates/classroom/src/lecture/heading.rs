//! A lecture's heading: whether the solutions follow the rules, and whether their boards match.

use engine::game::rules::Rule;

use crate::lecture::history::HistoryEntry;
use crate::lecture::session::PanelSession;

/// `discarded_clicks` is the number of clicks before the first history entry.
pub fn format_heading(sessions: &[PanelSession], discarded_clicks: usize) -> String {
    let find_ungraded =
        |session: &PanelSession| session.history.iter().position(|entry| !entry.is_graded());
    if let Some(index) = sessions.iter().filter_map(find_ungraded).min() {
        return format!("Grading click {}…", discarded_clicks + index);
    }
    let describe_violation = |subject: &str, (index, rule, description): (usize, Rule, &str)| {
        let (letter, click) = (rule.get_letter(), discarded_clicks + index);
        format!("{subject} broke rule {letter} at click {click}: {description}")
    };
    let describe_problem = |session: &PanelSession| {
        let language = session.code.language.to_string();
        match session.precondition_error {
            Some(_) => Some(format!("{language} cannot be played")),
            None => Some(describe_violation(&language, find_last_violation(session)?)),
        }
    };
    let mut problems: Vec<String> = sessions.iter().filter_map(describe_problem).collect();
    let [python, rust] = sessions else {
        return problems.pop().unwrap_or("What mark does with each click".to_string());
    };

    let board_difference =
        describe_board_difference(python.get_current_entry(), rust.get_current_entry());
    if let (Some(left), Some(right)) = (find_last_violation(python), find_last_violation(rust))
        && (left.0, left.1) == (right.0, right.1)
        && board_difference.is_none()
    {
        return if left == right {
            describe_violation("Python and Rust both", left)
        } else {
            problems.join(". ")
        };
    }
    if problems.is_empty() {
        problems.extend(board_difference);
    }
    if !problems.is_empty() {
        return format!("Python and Rust differ: {}", problems.join(". "));
    }
    let entries = sessions.iter().flat_map(|session| &session.history);
    match entries.rev().find_map(|entry| entry.grade.get()?.inconclusive_rule) {
        Some(rule) => {
            format!("The boards match, but rule {} needs manual review", rule.get_letter())
        }
        None => "Python and Rust agree".to_string(),
    }
}

/// Returns its index in the history, its rule and its description.
fn find_last_violation(session: &PanelSession) -> Option<(usize, Rule, &str)> {
    session.history.iter().enumerate().rev().find_map(|(index, entry)| {
        entry.get_violation().map(|(rule, description)| (index, *rule, description.as_str()))
    })
}

fn describe_board_difference(python: &HistoryEntry, rust: &HistoryEntry) -> Option<String> {
    let (left, right) = (python.observed_board, rust.observed_board);
    let index = (0..9).find(|&index| left[index] != right[index])?;
    let [left, right] = [left[index], right[index]].map(|cell| match cell {
        '.' => "empty".to_string(),
        '?' => "neither X nor O".to_string(),
        '#' => "both X and O".to_string(),
        mark => mark.to_string(),
    });
    Some(format!("square {} is {left} in Python, {right} in Rust", index + 1))
}
