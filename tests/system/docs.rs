//! Checks the documentation against the source.

#[path = "../fixtures/habits.rs"]
mod habits;

use std::collections::HashMap;
use std::fs;
use std::path::Path;

const PROJECT_ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const GUIDE: &str = include_str!("../../ASSIGNMENT.md");

const PAGES: [&str; 14] = [
    "README.md",
    "ASSIGNMENT.md",
    "CHANGELOG.md",
    "patches/README.md",
    "docs/check.md",
    "docs/class.md",
    "docs/install.md",
    "docs/json.md",
    "docs/lecture.md",
    "docs/map.md",
    "docs/testing.md",
    "docs/thonny.md",
    "docs/options.md",
    "docs/speed.md",
];

fn strip_indentation(text: &str) -> String {
    text.lines().map(|line| line.trim().to_string() + "\n").collect()
}

#[test]
fn finds_every_guide_excerpt_in_the_source() {
    let rust = concat!(
        include_str!("../../src/starter.rs"),
        include_str!("../../crates/engine/src/game/events.rs"),
        include_str!("../fixtures/four_lines.rs")
    );
    let python = concat!(
        include_str!("../../python/window_game.py"),
        include_str!("../fixtures/window_faulty.txt")
    );
    let excerpts: Vec<&str> = GUIDE.split("```").skip(1).step_by(2).collect();
    assert!(excerpts.len() >= 10);
    for excerpt in excerpts {
        let (language, code) = excerpt.split_once('\n').unwrap();
        let source = if language.trim() == "rust" { rust } else { python };
        assert!(
            strip_indentation(source).contains(&strip_indentation(code)),
            "not in the source:\n{code}"
        );
    }
}

/// `habits` is a module of this test, so each snippet that it contains compiles.
#[test]
fn compiles_every_snippet_of_the_habits_table() {
    let section = GUIDE.split("### Python habits").nth(1).unwrap().split("\n#").next().unwrap();
    let rust_cells = section
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|row| row.split(" | ").nth(1).unwrap());
    let snippets: Vec<&str> =
        rust_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    assert!(snippets.len() >= 12);
    for snippet in snippets {
        assert!(
            include_str!("../fixtures/habits.rs").contains(&snippet.replace("\\|", "|")),
            "{snippet}"
        );
    }
}

/// The text and target of each `[text](target)` and `[text][label]` that is not on the web.
fn extract_links(page: &str) -> Vec<(&str, &str)> {
    let labels: HashMap<&str, &str> =
        page.lines().filter_map(|line| line.strip_prefix('[')?.split_once("]: ")).collect();
    let mut links = Vec::new();
    for (start, opener) in page.match_indices("](").chain(page.match_indices("][")) {
        let text = page[..start].rsplit('[').next().unwrap();
        let target = page[start + 2..].split([')', ']']).next().unwrap();
        links.push((text, if opener == "][" { labels[target] } else { target }));
    }
    links.retain(|(_, target)| !target.starts_with("https://"));
    links
}

#[test]
fn resolves_every_link() {
    assert!(extract_links(GUIDE).len() > 30);
    for page in PAGES {
        let markdown = fs::read_to_string(Path::new(PROJECT_ROOT).join(page)).unwrap();
        for (text, target) in extract_links(&markdown) {
            let file = Path::new(PROJECT_ROOT).join(page).with_file_name(target);
            assert!(file.exists(), "{page}: no {target}");
            if text.starts_with('`') {
                let (source, name) = (fs::read_to_string(file).unwrap(), text.trim_matches('`'));
                let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
                let name = name.trim_start_matches("t.");
                assert!(words.any(|word| word == name), "{page}: no {text} in {target}");
            }
        }
    }
}

/// The commands must work in bash, zsh and PowerShell. zsh takes a pasted `#` comment as arguments,
/// so each command is described in a table instead.
#[test]
fn uses_portable_shell_syntax() {
    let read_page = |page| fs::read_to_string(Path::new(PROJECT_ROOT).join(page)).unwrap();
    let pages = PAGES.map(read_page).concat();
    let mut commands: Vec<&str> =
        pages.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    commands.retain(|text| text.starts_with("cargo ") || text.starts_with("tic-tac-toe "));
    assert!(commands.len() > 10);
    for command in commands {
        let unquoted: String = command.split('"').step_by(2).collect();
        assert!(!unquoted.contains(['#', ',', '*', '<', '&']), "{command}");
    }
}
