//! Converts the grader's results to records.

use engine::draw::text::sanitize_text;

use crate::grading::assignment::Assignment;
use crate::grading::precondition::PreconditionError;
use crate::grading::result::{Criterion, EndingExample, GradeResult, Verdict};
use crate::report::details;
use crate::report::record::{
    EndingRecord, ErrorRecord, Location, Replay, RuleRecord, SolutionRecord, StudentRecord,
    VerdictKind,
};
use crate::report::snapshot::render_snapshot;
use crate::runner::protocol::Exception;
use crate::submission::student::Student;

/// The caller sets `file`, and the fields about how to run it. `name` is the file name that ran.
pub fn convert_result(
    result: &GradeResult,
    name: &str,
    assignment: Assignment,
    has_pictures: bool,
) -> SolutionRecord {
    let convert_error = |error: &PreconditionError| ErrorRecord {
        message: sanitize_text(&error.to_string()),
        is_other_assignment: matches!(
            error,
            PreconditionError::ConsoleProgram | PreconditionError::WindowProgram
        ),
        is_machine_fault: matches!(error, PreconditionError::MachineFault(_)),
        locations: error.get_exception().and_then(locate_exception).into_iter().collect(),
    };
    let convert_ending = |example: &EndingExample| EndingRecord {
        outcome: example.outcome_label.into(),
        messages: example
            .messages
            .iter()
            .take(9)
            .map(|message| sanitize_text(&message.chars().take(120).collect::<String>()))
            .collect(),
        svg: example
            .snapshot
            .as_ref()
            .filter(|_| has_pictures)
            .map(|snapshot| render_snapshot(snapshot, example.outcome_label, &[])),
    };
    let verdicts = assignment.list_criteria().into_iter().zip(&result.verdicts);
    SolutionRecord {
        name: sanitize_text(name),
        error: result.precondition_error.as_ref().map(convert_error),
        rules: verdicts
            .map(|(criterion, verdict)| {
                convert_verdict(criterion, verdict, name, assignment, has_pictures)
            })
            .collect(),
        notes: result.notes.iter().map(|note| sanitize_text(note)).collect(),
        summary: details::summarize_result(result, assignment),
        endings: result.ending_examples.iter().map(convert_ending).collect(),
        ..SolutionRecord::default()
    }
}

pub fn create_rule_record(criterion: Criterion, verdict: VerdictKind) -> RuleRecord {
    RuleRecord {
        name: criterion.name,
        description: criterion.description.into(),
        is_extra_credit: criterion.is_extra_credit,
        verdict,
        reason: None,
        details: Vec::new(),
        locations: Vec::new(),
        replay: None,
        svg: None,
    }
}

fn convert_verdict(
    criterion: Criterion,
    verdict: &Verdict,
    name: &str,
    assignment: Assignment,
    has_pictures: bool,
) -> RuleRecord {
    let failure = match verdict {
        Verdict::Pass => return create_rule_record(criterion, VerdictKind::Pass),
        Verdict::Unsure(reason) => {
            return RuleRecord {
                reason: Some(sanitize_text(reason)),
                ..create_rule_record(criterion, VerdictKind::Unsure)
            };
        }
        Verdict::Fail(failure) => failure,
    };
    let lines = failure
        .calls
        .iter()
        .map(|call| call.line)
        .chain(failure.return_line)
        .filter(|&line| line > 0);
    let mut locations: Vec<Location> =
        failure.exception.as_ref().and_then(locate_exception).into_iter().collect();
    for location in lines.map(|line| Location { file: sanitize_text(name), line }) {
        if !locations.contains(&location) {
            locations.push(location);
        }
    }
    let snapshot = failure.snapshot.as_ref().filter(|_| has_pictures);
    RuleRecord {
        details: details::list_details(failure, assignment),
        locations,
        replay: (assignment == Assignment::Window)
            .then(|| Replay { moves: failure.input.clone(), seed: failure.seed }),
        svg: snapshot
            .map(|snapshot| render_snapshot(snapshot, &failure.actual, &failure.marked_points)),
        ..create_rule_record(criterion, VerdictKind::Fail)
    }
}

fn locate_exception(exception: &Exception) -> Option<Location> {
    Some(Location { file: sanitize_text(&exception.file), line: exception.line? })
}

/// `solutions` has one record for each of `student.list_solutions()`. The best solution of the
/// current attempts counts.
pub fn build_student_record(student: &Student, solutions: Vec<SolutionRecord>) -> StudentRecord {
    let is_current: Vec<bool> =
        student.list_solutions().map(|(attempt, _)| attempt.is_current).collect();
    let select_best = |wants_current: bool| {
        (0..solutions.len())
            .rev()
            .filter(|&index| is_current[index] == wants_current)
            .max_by_key(|&index| rank_solution(&solutions[index]))
    };
    let counted_index = select_best(true).expect("the last attempt is current");
    let counted = &solutions[counted_index];

    let mut notes = Vec::new();
    if let Some(earlier) = select_best(false) {
        notes.push(format!("The latest of {} attempts counts.", student.attempts.len()));
        notes.extend(describe_better_attempt(&solutions[earlier], counted));
    }
    let current_count = is_current.iter().filter(|is_current| **is_current).count();
    if current_count > 1 {
        notes.push(format!("The best of {current_count} solutions counts: {}.", counted.name));
    }
    let current_attempts = student.attempts.iter().filter(|attempt| attempt.is_current);
    if current_attempts.clone().count() > 1 {
        notes.push("The order of the attempts is not known.".into());
    }
    notes.extend(
        current_attempts.flat_map(|attempt| &attempt.notes).map(|note| sanitize_text(note)),
    );
    StudentRecord {
        name: sanitize_text(&student.name),
        id: sanitize_text(&student.id),
        is_late: student.get_last_attempt().is_late,
        files: student.list_files(),
        solutions,
        counted_index,
        notes,
        ..StudentRecord::default()
    }
}

pub fn describe_better_attempt(earlier: &SolutionRecord, later: &SolutionRecord) -> Option<String> {
    let count = earlier.count_verdicts(VerdictKind::Pass);
    (count > later.count_verdicts(VerdictKind::Pass))
        .then(|| format!("An earlier attempt passed {count}."))
}

fn rank_solution(solution: &SolutionRecord) -> impl Ord {
    let required = solution.rules.iter().filter(|rule| !rule.is_extra_credit);
    (
        required.filter(|rule| rule.verdict == VerdictKind::Pass).count(),
        solution.count_verdicts(VerdictKind::Pass),
        solution.error.is_none(),
        solution.count_verdicts(VerdictKind::Unsure),
    )
}
