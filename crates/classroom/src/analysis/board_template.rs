//! Learns how a console program prints its board, by comparing its output after different first
//! moves. It then reads any board of that program, whatever its separators and symbols are.

use std::ops::Range;

use crate::analysis::tokenizer::split_visible_lines;

/// The squares in reading order: as in the assignment, and as on a number pad.
pub const LAYOUTS: [[usize; 9]; 2] = [[1, 2, 3, 4, 5, 6, 7, 8, 9], [7, 8, 9, 4, 5, 6, 1, 2, 3]];
/// With fewer first moves, a row need not be unchanged in most of them.
pub const MIN_SAMPLE_COUNT: usize = 7;
const MAX_CELL_BYTES: usize = 12;

/// The output after a first move on `square`. All samples are from games with the same startup.
pub struct Sample<'a> {
    pub square: usize,
    pub output: &'a str,
}

#[derive(Debug, PartialEq)]
pub enum TemplateError {
    /// The output does not show the mark on this square.
    NotShown(usize),
    Unreadable,
}

#[derive(Debug)]
pub struct BoardTemplate {
    /// From the first row to the last. None matches any line.
    lines: Vec<Option<Vec<Part>>>,
    /// The symbol of the samples' first move.
    symbol: String,
    /// The text of each square while it is free.
    free_texts: [String; 9],
    pub layout: [usize; 9],
}

#[derive(Debug)]
enum Part {
    Text(String),
    /// Holds the square's index.
    Cell(usize),
}

/// One board in some output.
#[derive(Clone)]
pub struct PrintedBoard {
    pub cells: [String; 9],
    pub line_range: Range<usize>,
}

/// A part of a line that one sample replaced.
struct Slot {
    line_index: usize,
    range: Range<usize>,
    square: usize,
    symbol: String,
}

impl BoardTemplate {
    pub fn learn_from_samples(samples: &[Sample]) -> Result<BoardTemplate, TemplateError> {
        let outputs = align_outputs(samples).ok_or(TemplateError::Unreadable)?;
        // Each row is empty in most samples. A line that names the move differs in all of them.
        let common_lines: Vec<Option<&String>> = (0..outputs[0].len())
            .map(|index| find_majority(outputs.iter().map(|lines| &lines[index]).collect()))
            .collect();
        let mut slots = Vec::new();
        for (sample, lines) in samples.iter().zip(&outputs) {
            for (line_index, (line, common_line)) in lines.iter().zip(&common_lines).enumerate() {
                let changes = common_line.map_or(Vec::new(), |common| list_changes(common, line));
                for (range, symbol) in changes {
                    slots.push(Slot { line_index, range, square: sample.square, symbol });
                }
            }
        }
        let Some(symbol) = find_majority(slots.iter().map(|slot| slot.symbol.clone()).collect())
        else {
            let is_constant =
                |sample: &Sample| mask_digits(sample.output) == mask_digits(samples[0].output);
            return Err(match samples.iter().all(is_constant) {
                true => TemplateError::NotShown(samples[0].square),
                false => TemplateError::Unreadable,
            });
        };
        slots.retain(|slot| slot.symbol == symbol);
        slots.sort_by_key(|slot| (slot.line_index, slot.range.start));
        // A program can print the board again before its next prompt.
        if slots.len() % samples.len() == 0 {
            slots.truncate(samples.len());
        }
        let Some(layout) = assign_squares(&mut slots, samples.len()) else {
            let counts: Vec<usize> =
                outputs.iter().map(|lines| lines.concat().matches(&symbol).count()).collect();
            let usual_count = find_majority(counts.clone()).unwrap_or(0);
            return Err(match counts.iter().position(|&count| count < usual_count) {
                Some(index) => TemplateError::NotShown(samples[index].square),
                None => TemplateError::Unreadable,
            });
        };

        let mut template =
            BoardTemplate { lines: Vec::new(), symbol, free_texts: Default::default(), layout };
        let (first_index, last_index) = (slots[0].line_index, slots[slots.len() - 1].line_index);
        for (common_line, index) in common_lines[first_index..=last_index].iter().zip(first_index..)
        {
            let row: Vec<&Slot> = slots.iter().filter(|slot| slot.line_index == index).collect();
            let parts = common_line.map(|line| template.split_into_parts(line, &row));
            template.lines.push(parts);
        }
        Ok(template)
    }

    fn split_into_parts(&mut self, line: &str, slots: &[&Slot]) -> Vec<Part> {
        let (mut parts, mut offset) = (Vec::new(), 0);
        for slot in slots {
            parts.push(Part::Text(line[offset..slot.range.start].to_string()));
            parts.push(Part::Cell(slot.square - 1));
            self.free_texts[slot.square - 1] = line[slot.range.clone()].to_string();
            offset = slot.range.end;
        }
        parts.push(Part::Text(line[offset..].to_string()));
        parts
    }

    /// `lines` come from `split_visible_lines`.
    pub fn find_boards(&self, lines: &[String]) -> Vec<PrintedBoard> {
        let lines: Vec<String> = lines.iter().map(|line| remove_brackets(line)).collect();
        let read_board = |(start, window): (usize, &[String])| {
            let mut cells = <[String; 9]>::default();
            let is_match = self.lines.iter().zip(window).all(|(parts, line)| {
                parts.as_ref().is_none_or(|parts| self.match_parts(parts, line, &mut cells))
            });
            is_match.then(|| PrintedBoard { cells, line_range: start..start + window.len() })
        };
        let boards: Vec<PrintedBoard> =
            lines.windows(self.lines.len()).enumerate().filter_map(read_board).collect();
        // With only spaces between the cells, a line next to the board can also match a row.
        let count_free = |board: &PrintedBoard| {
            (1..=9).filter(|&square| self.is_free_text(square, &board.cells[square - 1])).count()
        };
        let is_best = |board: &&PrintedBoard| {
            boards.iter().all(|other| {
                let distance = other.line_range.start.abs_diff(board.line_range.start);
                distance >= self.lines.len() || count_free(other) <= count_free(board)
            })
        };
        boards.iter().filter(is_best).cloned().collect()
    }

    /// Backtracks over the length of each cell. The known texts are tried first.
    fn match_parts(&self, parts: &[Part], line: &str, cells: &mut [String; 9]) -> bool {
        match parts {
            [] => line.is_empty(),
            [Part::Text(text), rest @ ..] => {
                line.strip_prefix(text).is_some_and(|line| self.match_parts(rest, line, cells))
            }
            [Part::Cell(index), rest @ ..] => {
                let known_texts = [&self.free_texts[*index], &self.symbol];
                let known_lengths =
                    known_texts.into_iter().filter(|text| line.starts_with(*text)).map(String::len);
                let max_letter_count = count_letters(&self.symbol).max(1);
                let is_cell = |length: &usize| {
                    line.get(..*length).is_some_and(|text| count_letters(text) <= max_letter_count)
                };
                let lengths = known_lengths.chain((1..=MAX_CELL_BYTES).filter(is_cell));
                let mut splits = lengths.map(|length| line.split_at(length));
                let split = splits.find(|(_, line)| self.match_parts(rest, line, cells));
                split.map(|(text, _)| cells[*index] = text.trim().to_string()).is_some()
            }
        }
    }

    /// Whether `text` correctly shows that `square` is free. A number must be the square's own.
    pub fn is_free_text(&self, square: usize, text: &str) -> bool {
        let is_usual = text == self.free_texts[square - 1].trim();
        let is_shared = self.free_texts.iter().filter(|free| free.trim() == text).count() > 4;
        match parse_digits(text) {
            _ if text == self.symbol.trim() => false,
            Some(number) => is_shared || number == square && (is_usual || !self.is_digit_symbol()),
            None => is_usual || text.is_empty(),
        }
    }

    /// Returns what `square` should show while it is free.
    pub fn get_free_text(&self, square: usize) -> String {
        let text = self.free_texts[square - 1].trim();
        if self.is_free_text(square, text) { text.to_string() } else { square.to_string() }
    }

    /// A program can print the players' numbers as their marks.
    pub fn is_digit_symbol(&self) -> bool {
        parse_digits(&self.symbol).is_some()
    }
}

/// Returns the number that the digits in `text` form.
pub fn parse_digits(text: &str) -> Option<usize> {
    text.chars().filter(char::is_ascii_digit).collect::<String>().parse().ok()
}

/// Whether two outputs differ only in the square that holds a mark.
pub fn has_moved_mark(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| mask_digits(&split_visible_lines(text).concat()));
    let changes: Vec<_> = one.chars().zip(other.chars()).filter(|(a, b)| a != b).collect();
    let is_swap = |pair: &[(char, char)]| matches!(*pair, [(a, b), (c, d)] if (a, b) == (d, c) && a.is_alphabetic() != b.is_alphabetic());
    one.len() == other.len() && !changes.is_empty() && changes.chunks(2).all(is_swap)
}

fn count_letters(text: &str) -> usize {
    text.chars().filter(|character| character.is_alphanumeric()).count()
}

fn mask_digits(text: &str) -> String {
    text.replace(|character: char| character.is_ascii_digit(), "0")
}

/// Brackets can highlight the last move.
fn remove_brackets(line: &str) -> String {
    line.replace(['[', ']', '(', ')', '<', '>'], " ")
}

/// Returns equally many lines for each sample. If only some moves get a remark, it omits all prose.
fn align_outputs(samples: &[Sample]) -> Option<Vec<Vec<String>>> {
    let is_prose = |line: &String| {
        line.split(|character: char| !character.is_alphabetic()).any(|word| word.len() > 2)
    };
    [false, true].into_iter().find_map(|omits_prose| {
        let split_output = |sample: &Sample| -> Vec<String> {
            let lines = split_visible_lines(sample.output).into_iter();
            lines
                .filter(|line| !(omits_prose && is_prose(line)))
                .map(|line| remove_brackets(&line))
                .collect()
        };
        let outputs: Vec<Vec<String>> = samples.iter().map(split_output).collect();
        outputs.iter().all(|lines| lines.len() == outputs[0].len()).then_some(outputs)
    })
}

fn find_majority<T: PartialEq + Clone>(values: Vec<T>) -> Option<T> {
    let count_equal = |value: &T| values.iter().filter(|other| *other == value).count();
    values.iter().find(|value| 2 * count_equal(value) > values.len()).cloned()
}

/// Returns each range of `old` that `new` replaces, with its replacement.
fn list_changes(old: &str, new: &str) -> Vec<(Range<usize>, String)> {
    let mut changes: Vec<(Range<usize>, String)> = Vec::new();
    if old.chars().count() != new.chars().count() {
        let measure_common = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
            pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
        };
        let start = measure_common(&mut old.chars().zip(new.chars()));
        let suffix =
            measure_common(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
        return vec![(start..old.len() - suffix, new[start..new.len() - suffix].to_string())];
    }
    for ((offset, a), b) in old.char_indices().zip(new.chars()).filter(|((_, a), b)| a != b) {
        match changes.last_mut() {
            Some((range, text)) if range.end == offset => {
                range.end += a.len_utf8();
                text.push(b);
            }
            _ => changes.push((offset..offset + a.len_utf8(), b.to_string())),
        }
    }
    changes
}

/// Gives each slot the square that belongs there, and returns the layout. The slots are in reading
/// order. Returns None unless they form three rows.
fn assign_squares(slots: &mut [Slot], sample_count: usize) -> Option<[usize; 9]> {
    let is_overlapping = |[a, b]: &[Slot; 2]| {
        a.line_index == b.line_index && (a.range.end > b.range.start || a.range == b.range)
    };
    let row_lengths: Vec<usize> =
        slots.chunk_by(|a, b| a.line_index == b.line_index).map(<[Slot]>::len).collect();
    if row_lengths.len() != 3 || slots.array_windows().any(is_overlapping) {
        return None;
    }
    if row_lengths == [3; 3] {
        let layout = LAYOUTS.into_iter().rev().max_by_key(|layout| {
            slots.iter().zip(layout).filter(|(slot, square)| slot.square == **square).count()
        })?;
        slots.iter_mut().zip(layout).for_each(|(slot, square)| slot.square = square);
        return Some(layout);
    }
    // The program refuses some first moves, so their squares are never shown with a mark.
    let is_in_order = |layout: &[usize; 9]| {
        let find_index = |slot: &Slot| layout.iter().position(|&square| square == slot.square);
        slots.array_windows().all(|[a, b]| find_index(a) < find_index(b))
    };
    LAYOUTS.into_iter().find(is_in_order).filter(|_| slots.len() == sample_count)
}
