//! The findings of the console games, and their conversion to counterexamples.

use crate::analysis::tokenizer::split_visible_lines;
use crate::grading::console::criterion::ConsoleCriterion;
use crate::grading::console::session::{GameTrace, OutputSegment};
use crate::grading::result::{Failure, ObservedBoard};

const TRANSCRIPT_LINES: usize = 9;

#[derive(Default)]
pub struct Findings<'a> {
    pub passed_criteria: Vec<ConsoleCriterion>,
    pub violations: Vec<Violation<'a>>,
    pub inconclusive_reasons: Vec<(ConsoleCriterion, String)>,
    pub notes: Vec<String>,
}

/// A game, up to and including one of its segments.
#[derive(Clone, Copy)]
pub struct GamePrefix<'a> {
    pub trace: &'a GameTrace,
    pub turn_count: usize,
}

#[derive(Clone)]
pub struct Violation<'a> {
    pub criterion: ConsoleCriterion,
    pub expected: String,
    pub actual: String,
    /// The violation occurs in its last segment.
    pub game: GamePrefix<'a>,
    /// The expected and the printed board.
    pub boards: Option<(ObservedBoard, ObservedBoard)>,
    /// Whether the wrong player moved.
    pub is_out_of_turn: bool,
    /// Whether it compares the games of all seeds.
    pub needs_every_seed: bool,
}

impl<'a> Findings<'a> {
    pub fn add_violation(
        &mut self,
        criterion: ConsoleCriterion,
        game: GamePrefix<'a>,
        expected: &str,
        actual: &str,
    ) -> &mut Violation<'a> {
        self.violations.push_mut(Violation {
            criterion,
            expected: expected.to_string(),
            actual: actual.to_string(),
            game,
            boards: None,
            is_out_of_turn: false,
            needs_every_seed: false,
        })
    }

    pub fn add_inconclusive(&mut self, criterion: ConsoleCriterion, reason: &str) {
        self.inconclusive_reasons.push((criterion, reason.to_string()));
    }

    pub fn add_pass(&mut self, criterion: ConsoleCriterion) {
        if !self.passed_criteria.contains(&criterion) {
            self.passed_criteria.push(criterion);
        }
    }

    pub fn merge_findings(&mut self, other: Findings<'a>) {
        other.passed_criteria.into_iter().for_each(|criterion| self.add_pass(criterion));
        self.violations.extend(other.violations);
        self.inconclusive_reasons.extend(other.inconclusive_reasons);
        self.notes.extend(other.notes);
    }

    /// Returns the violation of `criterion` that takes the fewest moves.
    pub fn find_shortest(&self, criterion: ConsoleCriterion) -> Option<&Violation<'a>> {
        let violations = self.violations.iter().filter(|it| it.criterion == criterion);
        violations.min_by_key(|violation| violation.game.turn_count)
    }
}

impl<'a> GamePrefix<'a> {
    pub fn from_startup(trace: &'a GameTrace) -> GamePrefix<'a> {
        GamePrefix { trace, turn_count: 0 }
    }

    pub fn from_whole_game(trace: &'a GameTrace) -> GamePrefix<'a> {
        GamePrefix { trace, turn_count: trace.turns.len() }
    }

    fn list_segments(self) -> impl Iterator<Item = &'a OutputSegment> {
        self.trace.list_segments().take(self.turn_count + 1)
    }

    pub fn get_last_segment(self) -> &'a OutputSegment {
        self.list_segments().last().expect("a game has a startup")
    }

    /// Returns the first invalid entry before the last one.
    pub fn find_earlier_invalid_entry(self) -> Option<&'a str> {
        let earlier_turns = &self.trace.turns[..self.turn_count.saturating_sub(1)];
        let turn = earlier_turns.iter().find(|turn| turn.square.is_none())?;
        Some(&turn.segment.inputs[0])
    }

    pub fn format_inputs(self) -> String {
        let inputs = self.list_segments().flat_map(|segment| &segment.inputs);
        let inputs: Vec<&str> =
            inputs.map(|line| if line.is_empty() { "(Enter)" } else { line }).collect();
        inputs.join(", ")
    }

    pub fn get_transcript_tail(self) -> Vec<String> {
        let transcript: String = self.list_segments().map(|it| it.transcript.as_str()).collect();
        let lines = split_visible_lines(&transcript);
        lines[lines.len().saturating_sub(TRANSCRIPT_LINES)..].to_vec()
    }
}

impl Violation<'_> {
    pub fn to_failure(&self) -> Failure {
        let response = &self.game.get_last_segment().response;
        Failure {
            input: self.game.format_inputs(),
            expected: self.expected.clone(),
            actual: self.actual.clone(),
            boards: self.boards,
            transcript: self.game.get_transcript_tail(),
            calls: response.calls.clone(),
            exception: response.get_exception().cloned(),
            ..Failure::default()
        }
    }
}
