//! Builds commands that can be pasted into the shell that ran this one.

use std::env;
use std::path::{Path, PathBuf};

use engine::draw::text::is_unsafe_character;

use crate::grading::assignment::Assignment;
use crate::report::record::{Replay, RuleRecord, SolutionRecord};

const PACKAGE_NAME: &str = "tic-tac-toe";

pub struct CommandBuilder {
    program: String,
    /// Empty, or the option with a space before it.
    python_option: String,
}

impl CommandBuilder {
    pub fn new(python_option: Option<&Path>) -> CommandBuilder {
        let python_option =
            python_option.map(|path| format!(" --python {}", quote_path(path))).unwrap_or_default();
        CommandBuilder { program: get_program_invocation(), python_option }
    }

    /// The command opens a window at the failing click.
    pub fn build_replay_command(
        &self,
        rule: &RuleRecord,
        solution: &SolutionRecord,
    ) -> Option<String> {
        let Replay { moves, seed } = rule.replay.as_ref()?;
        let view = if solution.is_rust {
            "--explain".to_string()
        } else {
            let seed_option = if *seed > 0 { format!(" --seed {seed}") } else { String::new() };
            format!("compare {}{}{seed_option}", quote_solution(solution)?, self.python_option)
        };
        // PowerShell would split an unquoted list.
        Some(format!("{} {view} --at-end --moves \"{moves}\"", self.program))
    }

    /// `assignment` is the one that `solution` was graded for.
    pub fn build_other_assignment_command(
        &self,
        solution: &SolutionRecord,
        assignment: Assignment,
    ) -> Option<String> {
        let option = if assignment == Assignment::Window { " --console" } else { "" };
        let file = quote_solution(solution).unwrap_or("FILE".into());
        solution
            .is_other_assignment()
            .then(|| format!("{} check{option} {file}{}", self.program, self.python_option))
    }
}

fn quote_solution(solution: &SolutionRecord) -> Option<String> {
    solution.runs_in_place.then(|| quote_path(Path::new(&solution.file)))
}

/// Returns this program's name in the form that it was started with.
fn get_program_invocation() -> String {
    let is_run_by_cargo = env::var("CARGO_PKG_NAME").is_ok_and(|name| name == PACKAGE_NAME);
    if is_run_by_cargo && let Some(project) = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from) {
        if env::current_dir().is_ok_and(|directory| directory.starts_with(&project)) {
            return "cargo run --".to_string();
        }
        return format!("cargo run --manifest-path {} --", quote_path(&project.join("Cargo.toml")));
    }
    let program_path = env::args_os().next().map(PathBuf::from).unwrap_or("tic-tac-toe".into());
    let text = program_path.to_string_lossy();
    let is_simple = |character: char| character.is_alphanumeric() || "-_./:".contains(character);
    if text.chars().all(|character| is_simple(character) || (cfg!(windows) && character == '\\')) {
        return text.into_owned();
    }
    // PowerShell needs the & before a quoted program. cmd.exe, which sets PROMPT, refuses it.
    let call_operator = if cfg!(windows) && env::var_os("PROMPT").is_none() { "& " } else { "" };
    format!("{call_operator}{}", quote_path(&program_path))
}

/// Quotes for bash, zsh and PowerShell. Double quotes also work in cmd.exe, but do not escape every
/// character.
fn quote_path(path: &Path) -> String {
    let text = path.display().to_string();
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    if text.contains(is_unsafe_character) {
        // Such a character must not reach the terminal, so it is escaped in the syntax of bash and
        // zsh.
        let escaped = text.bytes().flat_map(u8::escape_ascii).map(char::from);
        format!("$'{}'", escaped.collect::<String>())
    } else if cfg!(windows) && text.contains(['$', '`', '“', '”', '„']) {
        format!("'{}'", text.replace('\'', "''").replace('’', "’’").replace('‘', "‘‘"))
    } else if !cfg!(windows) && text.contains(['$', '`', '"', '\\', '!']) {
        format!("'{}'", text.replace('\'', r"'\''"))
    } else {
        format!("\"{text}\"")
    }
}
