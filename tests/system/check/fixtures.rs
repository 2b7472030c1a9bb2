//! The solutions in tests/fixtures, and their expected verdicts.
//!
//! A fixture starts with `=== name | verdicts | text`. The verdicts are for the seven criteria: `p`
//! is pass, `F` is fail and `u` is unsure; `-` alone means that it cannot be graded. The text, if
//! any, must be in the report. A window fixture's code is placed above the Python version's
//! dividing line.
//!
//! `from NAME` starts with an earlier fixture instead, and edits it. `- old` and `+ new` replace a
//! text everywhere, with a backslash and `n` for a newline. `+ line`s followed by `after line`
//! insert lines. Any other line is added above the dividing line, where a second `def` replaces the
//! first.

use std::fs;

use crate::{create_directory, get_starter_code, parse_rows, run_check};

pub struct Fixture {
    pub name: String,
    pub code: String,
    pub verdicts: String,
    pub expected_text: String,
}

const DIVIDER: &str = "\n# -----";

pub fn load_window_fixtures() -> Vec<Fixture> {
    let text = concat!(
        include_str!("../../fixtures/window_correct.txt"),
        include_str!("../../fixtures/window_faulty.txt")
    );
    let texts = [text, include_str!("../../fixtures/window_styles.txt")];
    texts.into_iter().flat_map(|text| parse_fixtures(text, get_starter_code())).collect()
}

/// `suffix` is appended to each fixture that is not derived from another.
pub fn parse_fixtures(text: &str, suffix: &str) -> Vec<Fixture> {
    let mut fixtures: Vec<Fixture> = Vec::new();
    for section in text.split("\n=== ").skip(1) {
        let section = section.split("\nFaulty solutions").next().unwrap();
        let (heading, body) = section.split_once('\n').unwrap();
        let heading: Vec<&str> = heading.split(" | ").collect();
        let code = match body.strip_prefix("from ").and_then(|rest| rest.split_once('\n')) {
            Some((base, edits)) => apply_edits(
                &fixtures.iter().find(|fixture| fixture.name == base).unwrap().code,
                edits,
            ),
            None => format!("{body}{suffix}"),
        };
        let [name, verdicts, expected_text] =
            [0, 1, 2].map(|n| heading.get(n).unwrap_or(&"").to_string());
        fixtures.push(Fixture { name, code, verdicts, expected_text });
    }
    fixtures
}

fn apply_edits(base: &str, edits: &str) -> String {
    let (mut code, mut old, mut new) = (base.to_string(), None, String::new());
    for line in edits.lines() {
        let (from, to) = if let Some(text) = line.strip_prefix("- ") {
            old = Some(text.replace("\\n", "\n"));
            continue;
        } else if let Some(text) = line.strip_prefix("+ ") {
            let Some(old) = old.take() else {
                new += &format!("{text}\n");
                continue;
            };
            (old, text.replace("\\n", "\n"))
        } else if let Some(text) = line.strip_prefix("after ") {
            (format!("\n{text}\n"), format!("\n{text}\n{}", std::mem::take(&mut new)))
        } else {
            (DIVIDER.to_string(), format!("\n{line}{DIVIDER}"))
        };
        assert!(code.contains(&from), "there is no {from:?} to change in:\n{edits}");
        code = code.replace(&from, &to);
    }
    code
}

pub fn load_plain_solution() -> String {
    load_window_fixtures().swap_remove(0).code
}

/// Grades `fixtures` as one class, and reports every mismatch.
pub fn assert_verdicts(fixtures: &[Fixture], options: &[&str]) {
    let names: Vec<String> =
        (0..fixtures.len()).map(|index| format!("class/s{index:03}/answer.py")).collect();
    let codes = fixtures.iter().map(|fixture| &fixture.code);
    let files: Vec<_> = names.iter().map(String::as_str).zip(codes).collect();
    let directory = create_directory(&files);
    let output = run_check(&directory, &[&["class", "--report", "out"], options].concat());
    let read_file = |name: &str| {
        fs::read_to_string(directory.path().join("out").join(name)).expect(&output.stderr)
    };
    let rows = parse_rows(&read_file("grades.csv"));
    assert!(fixtures.len() > 50 && rows.len() == fixtures.len());

    let mut mismatches = Vec::new();
    for (fixture, [student, verdicts, note]) in fixtures.iter().zip(rows) {
        let page = read_file(&format!("students/{student}.html"));
        let feedback = unescape_html(page.split("<h2>Your code").next().unwrap());
        let is_graded = feedback.contains("<table>");
        let actual = if is_graded { verdicts.as_str() } else { "-" };
        // These two notes are true of many correct solutions.
        let is_common =
            ["No game reached", "No verdict depends"].iter().any(|it| note.starts_with(it));
        let has_note = !note.is_empty() && !is_common;
        let has_unexpected_note =
            actual == "ppppppp" && fixture.expected_text.is_empty() && has_note;
        if actual != fixture.verdicts
            || !feedback.contains(&fixture.expected_text)
            || has_unexpected_note
        {
            let Fixture { name, verdicts, expected_text, .. } = fixture;
            mismatches
                .push(format!("{name}: expected {verdicts} {expected_text}\n  {actual} {note}"));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

fn unescape_html(html: &str) -> String {
    let entities =
        [("&quot;", "\""), ("&#x27;", "'"), ("&#x2f;", "/"), ("&lt;", "<"), ("&gt;", ">")];
    entities.iter().fold(html.to_string(), |text, (entity, symbol)| text.replace(entity, symbol))
}

#[test]
fn grades_every_window_fixture() {
    assert_verdicts(&load_window_fixtures(), &[]);
}
