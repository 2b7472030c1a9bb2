//! Detects changes to the starter code below the dividing line. They give notes, never a verdict.

use std::sync::OnceLock;

use crate::runner::python::PYTHON_REFERENCE;
use crate::runner::python::facts::SourceFacts;
use crate::runner::source::SolutionSource;

/// `SourceFacts::definitions` for the assignment's own starter code.
const STARTER_CHECKSUMS: [(&str, u32); 6] = [
    ("reset", 0x5d7e_238a),
    ("draw_grid", 0xf77d_0c4c),
    ("shared_variables", 0x0076_bc0b),
    ("assign_avariables", 0xff6a_37d8),
    ("check_location", 0x8171_f9a0),
    ("check_status", 0x3198_3a09),
];

pub fn describe_starter_changes(source: &SolutionSource) -> Option<String> {
    static REFERENCE_FACTS: OnceLock<SourceFacts> = OnceLock::new();
    let program = source.get_python_program()?;
    let facts = program.get_facts();
    if !has_starter(facts) {
        let note = "mark comes without the starter code, which belongs below it.";
        return has_mark(facts).then(|| note.to_string());
    }
    let parse_reference = || program.interpreter.parser.parse_code(PYTHON_REFERENCE.as_bytes());
    let describe_change = |(name, starter_checksum): (&str, u32)| match facts.definitions.get(name)
    {
        None => Some(format!("{name} is missing")),
        Some(&checksum) if checksum == starter_checksum => None,
        checksum
            if checksum == REFERENCE_FACTS.get_or_init(parse_reference).definitions.get(name) =>
        {
            None
        }
        Some(_) => Some(format!("{name} is different")),
    };
    let changes: Vec<String> = STARTER_CHECKSUMS.into_iter().filter_map(describe_change).collect();
    (!changes.is_empty())
        .then(|| format!("The code below the starter's line was changed: {}.", changes.join(", ")))
}

pub fn has_mark(facts: &SourceFacts) -> bool {
    facts.definitions.contains_key("mark")
}

pub fn is_mark_alone(facts: &SourceFacts) -> bool {
    has_mark(facts) && !has_starter(facts) && facts.click_handlers.is_empty()
}

pub fn has_lost_last_lines(facts: &SourceFacts) -> bool {
    has_starter(facts) && !facts.click_handlers.iter().any(|name| name == "mark")
}

fn has_starter(facts: &SourceFacts) -> bool {
    STARTER_CHECKSUMS.iter().any(|(name, _)| facts.definitions.contains_key(*name))
}
