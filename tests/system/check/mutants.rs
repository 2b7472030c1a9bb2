//! Mutation tests of the grader. Each mutant of a correct solution must fail a rule, or be listed
//! in tests/fixtures/survivors.txt. An `unsure` mutant counts as a survivor.

use std::collections::BTreeSet;
use std::fs;

use crate::fixtures::load_plain_solution;
use crate::{parse_rows, run_check};

#[rustfmt::skip]
const SWAPS: [(&str, &str); 20] = [
    (" < ", " <= "), (" < ", " > "), (" > ", " >= "), (" > ", " < "), (" is not ", " is "),
    (" or ", " and "), (" not ", " "), (" + ", " - "), (" - ", " + "), (" * ", " + "),
    ("False", "True"), ("(col, row", "(row, col"), ("cx, cy", "cy, cx"), ("XO", "OX"),
    (" == ", " != "), (" in ", " not in "), (" and ", " or "), ("any(", "all("),
    ("red", "green"), ("green", "red"),
];

fn mutate_line(line: &str) -> Vec<String> {
    let replace_at = |offset: usize, old: &str, new: &str| {
        format!("{}{new}{}", &line[..offset], &line[offset + old.len()..])
    };
    let mut mutants = Vec::new();
    for (old, new) in SWAPS {
        if old == " in " && line.contains("for ") {
            continue;
        }
        mutants.extend(line.match_indices(old).map(|(offset, _)| replace_at(offset, old, new)));
    }
    let mut offset = 0;
    for number in line.split(|c: char| !c.is_ascii_digit()) {
        // A square or a player changes by 1, and a length by more than the grader's tolerance.
        if let Ok(value) = number.parse::<i32>() {
            let step = if value < 10 { 1 } else { 30 };
            mutants.extend(
                [value - step, value + step]
                    .map(|new| replace_at(offset, number, &new.to_string())),
            );
        }
        offset += number.len() + 1;
    }
    if line.starts_with(' ') && !line.ends_with(':') {
        mutants.push(line.replace(line.trim(), "pass"));
    }
    mutants
}

/// Returns the mutants of the selected lines that fail no rule, each prefixed with its verdicts.
fn find_survivors(
    code: &str,
    is_selected: impl Fn(usize, &str) -> bool,
    options: &[&str],
) -> BTreeSet<String> {
    let directory = tempfile::tempdir().unwrap();
    let lines: Vec<&str> = code.lines().collect();
    let mut names = Vec::new();
    for (index, line) in lines.iter().enumerate().filter(|(index, line)| is_selected(*index, line))
    {
        for mutant in mutate_line(line) {
            let code = [&lines[..index], &[&mutant], &lines[index + 1..]].concat().join("\n");
            fs::write(directory.path().join(format!("{:03}.py", names.len())), code).unwrap();
            names.push(format!("{} => {}", line.trim(), mutant.trim()));
        }
    }
    let rows = parse_rows(&run_check(&directory, &[&[".", "--csv"], options].concat()).stdout);
    assert!(names.len() > 100 && rows.len() == names.len(), "{} of {}", rows.len(), names.len());
    let uncaught = names.iter().zip(rows).filter(|(_, [_, verdicts, _])| !verdicts.contains('F'));
    uncaught.map(|(name, [_, verdicts, _])| format!("{verdicts} {name}")).collect()
}

fn assert_listed(survivors: BTreeSet<String>, heading: &str) {
    let all = include_str!("../../fixtures/survivors.txt");
    let section = all.split("\n== ").find(|section| section.starts_with(heading)).unwrap();
    let listed: BTreeSet<String> =
        section.lines().filter_map(|line| line.strip_prefix("    ")).map(String::from).collect();
    let differences: Vec<&str> =
        survivors.symmetric_difference(&listed).map(|mutant| &**mutant).collect();
    assert!(differences.is_empty(), "either new or now caught:\n{}", differences.join("\n"));
}

#[test]
fn catches_window_mutants() {
    let code = load_plain_solution();
    let divider = code.lines().position(|line| line.starts_with("# -")).unwrap();
    assert_listed(find_survivors(&code, |index, _| index < divider, &[]), "window");
}

#[test]
fn catches_console_mutants() {
    let reference = crate::console::PYTHON_REFERENCE;
    let find_line =
        |start: &str| reference.lines().position(|line| line.starts_with(start)).unwrap();
    let functions = find_line("ROWS")..find_line("def askName");
    let game = find_line("    call = askCoinCall")..find_line("if __name__");
    let is_selected = |index, line: &str| {
        (functions.contains(&index) || game.contains(&index))
            && !line.contains("\"\"\"")
            && !line.contains('#')
    };
    assert_listed(find_survivors(reference, is_selected, &["--console"]), "console");
}
