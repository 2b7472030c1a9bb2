//! Finds the dictionary that holds the marks, among those that were recorded.

use crate::analysis::tokenizer::parse_mark;
use crate::grading::console::session::{GameTrace, OutputSegment};
use crate::runner::protocol::Dictionary;

pub type Cells = [String; 9];

/// Returns the dictionary that changes at the most moves. One with only some of the keys must get
/// marks at the played positions, because it can hold the players' names.
pub fn find_changing_dictionary(traces: &[GameTrace]) -> Option<&Dictionary> {
    let list_turns = || traces.iter().flat_map(|trace| &trace.turns);
    let count_changes = |dictionary: &Dictionary| -> usize {
        let scores = list_turns().filter_map(|turn| {
            let cells = list_states(&turn.segment, &dictionary.name).pop()?;
            // A copy of the previous board has no mark at the played position.
            let is_mark = |index: usize| {
                parse_mark(&cells[index]).is_some() || cells[index] != dictionary.cells[index]
            };
            let has_mark = turn.square.is_some_and(|square| is_mark(square - 1));
            Some(usize::from(has_mark) + usize::from(dictionary.has_all_keys))
        });
        scores.sum()
    };
    let mut candidates: Vec<&Dictionary> = list_dictionaries(traces).collect();
    candidates.sort_by_key(|dictionary| &dictionary.name);
    candidates.dedup_by_key(|dictionary| &dictionary.name);
    let scored = candidates.into_iter().map(|dictionary| (count_changes(dictionary), dictionary));
    let is_plausible = |(score, dictionary): &(usize, &Dictionary)| {
        *score > if dictionary.has_all_keys { 0 } else { list_turns().count() / 2 }
    };
    scored.filter(is_plausible).max_by_key(|(score, _)| *score).map(|(_, dictionary)| dictionary)
}

pub fn list_dictionaries(traces: &[GameTrace]) -> impl Iterator<Item = &Dictionary> {
    let segments = traces.iter().flat_map(GameTrace::list_segments);
    segments.flat_map(|segment| &segment.response.dictionaries)
}

/// Returns each recorded state of the dictionary `name`.
pub fn list_states<'a>(segment: &'a OutputSegment, name: &str) -> Vec<&'a Cells> {
    let dictionaries = segment.response.dictionaries.iter().filter(|it| it.name == name);
    dictionaries.map(|dictionary| &dictionary.cells).collect()
}

pub fn get_initial_cells(trace: &GameTrace, name: &str) -> Cells {
    list_states(&trace.startup, name).pop().cloned().unwrap_or_default()
}

pub fn list_changed_positions(before: &Cells, after: &Cells) -> Vec<usize> {
    (1..=9).filter(|position| after[position - 1] != before[position - 1]).collect()
}
