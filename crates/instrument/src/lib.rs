//! Inserts calls of `engine::trace::probe` into Rust source text. No line number changes.
//!
//! The result must compile whenever the input does. A value is therefore read only directly after
//! it is bound or assigned, where a shared borrow is always allowed.

mod numbers;
mod places;
mod portability;
mod probes;

use syn::visit::Visit;

/// Returns `source` as an inline module called `name`, with probes. Its `COVERAGE_TARGETS` has the
/// lines of the probes in `mark`, and the numbers in comparisons. Returns `None` if `source` cannot
/// be parsed, or depends on its location in the library.
pub fn instrument_module(name: &str, source: &str) -> Option<String> {
    let source = source.trim_start_matches('\u{feff}');
    // Unlike `syn::parse_file`, this keeps byte offsets relative to `source`.
    let file: syn::File = syn::parse_str(source).ok()?;
    if !portability::is_portable(source.parse().ok()?, 0) {
        return None;
    }
    let mut inserter = probes::ProbeInserter::default();
    inserter.visit_file(&file);

    // The sort is stable, so edits at one offset keep the order in which they were made.
    inserter.edits.sort_by_key(|(range, _)| range.start);
    let mut code = format!("#[allow(warnings, clippy::all)] pub mod {name} {{ ");
    let mut offset = 0;
    for (range, text) in inserter.edits {
        code += &source[offset..range.start];
        code += &text;
        offset = range.end;
    }
    let (lines, numbers) = (inserter.mark_lines, numbers::list_compared_numbers(&file));
    let targets =
        format!("pub const COVERAGE_TARGETS: (&[u32], &[f64]) = (&{lines:?}, &{numbers:?});");
    Some(format!("{code}{}\n{targets} }}", &source[offset..]))
}
