//! Hints. Each one states a fact that the recorded steps prove. If they prove nothing, there is no
//! hint.

use engine::draw::color::WHITE;
use engine::draw::drawing::{Primitive, flatten_drawing};
use engine::draw::geometry::{Point, measure_distance};
use engine::game::grid::{Click, GRID, find_square, get_column_and_row, get_square_center};
use engine::game::rules::{Player, Rule};
use engine::trace::call::Call;

use crate::analysis::announcement::Announcement;
use crate::analysis::announcement_parser::mentions_winning;
use crate::analysis::canvas_observer::get_window_rect;
use crate::analysis::visibility::is_similar_color;
use crate::grading::window::session::Step;
use crate::grading::window::violation::{
    Cause, Violation, ViolationKind, describe_offset, format_point,
};
use crate::runner::python::facts::SourceFacts;
use crate::runner::source::SolutionSource;

/// The recorded steps of a counterexample.
struct HintContext<'a> {
    steps: &'a [Step],
    last_step: &'a Step,
    /// None for Rust.
    python_facts: Option<&'a SourceFacts>,
}

pub fn find_hint(violation: &Violation, steps: &[Step], source: &SolutionSource) -> Option<String> {
    let python_facts = source.get_python_program().map(|program| program.get_facts());
    let context = HintContext { steps, last_step: steps.last()?, python_facts };
    if let ViolationKind::RunError(_) = violation.kind {
        return context.explain_exception();
    }
    // The remaining hints can rely on the absence of a recorded call.
    if context.last_step.response.state.is_untraced {
        return None;
    }
    if let Some(hint) = context.explain_wrong_cell()
        && ![Rule::B, Rule::C, Rule::G].contains(&violation.rule)
    {
        return Some(hint);
    }
    match (violation.cause, &violation.kind, violation.rule) {
        (Some(Cause::RejectedClick(_)), ..) => context.explain_state_change(violation),
        (Some(Cause::Reset), ..) => None,
        (_, ViolationKind::OffCenter(player, offset), _) => {
            context.explain_off_center(*player, *offset)
        }
        (_, ViolationKind::StrayLine(..), _) => Some(context.explain_stray_line()),
        (_, ViolationKind::MovedTwice(_), _) => context.explain_unchanged_turn(),
        (_, ViolationKind::PlayedBoth, _) => context.explain_double_move(),
        (_, ViolationKind::BadAnnouncement(_, Announcement::Missing), _) => context
            .explain_hidden_announcement()
            .or_else(|| context.explain_missed_win(context.last_step)),
        (_, ViolationKind::PlayedIllegally(_), Rule::D) => {
            context.explain_pixel_arguments().or_else(|| context.explain_taken_square())
        }
        (_, ViolationKind::PlayedIllegally(_), Rule::E) => context.explain_move_after_end(),
        (_, ViolationKind::PlayedIllegally(_), Rule::G) => context.explain_outside_click(),
        _ => None,
    }
}

impl HintContext<'_> {
    fn explain_exception(&self) -> Option<String> {
        let exception = self.last_step.response.get_exception()?;
        if self.python_facts.is_none() && exception.message.contains("subtract with overflow") {
            let hint = "The result of a subtraction does not fit its type. A usize cannot be below \
                        0, so use i32 or f64 for a value that can be negative.";
            return Some(hint.to_string());
        }
        let has_starters_spelling =
            self.python_facts?.definitions.contains_key("assign_avariables");
        (exception.message.contains("'assign_variables' is not defined") && has_starters_spelling)
            .then(|| "The starter spells it assign_avariables.".to_string())
    }

    /// A solution may number the squares in its own way, if it does so for both helpers.
    fn explain_wrong_cell(&self) -> Option<String> {
        self.steps.iter().zip(1..).find_map(|(step, click_number)| {
            let Click::Left(x, y) = step.click else { return None };
            let (column, row) = get_column_and_row(find_square((x, y))?);
            let clicked = format!("{column}, {row}");
            let [store] = filter_calls(step, "assign")[..] else { return None };
            let (stored, _) = store.arguments.rsplit_once(", ")?;
            let was_checked =
                |cell: &str| filter_calls(step, "check_location").iter().any(|it| it.arguments == cell);
            (was_checked(&clicked) && !was_checked(stored) && !has_invalid_square(store)).then(|| {
                format!(
                    "Click {click_number} was in ({clicked}), but line {} stored its move in ({stored}).",
                    store.line
                )
            })
        })
    }

    fn explain_state_change(&self, violation: &Violation) -> Option<String> {
        for &(index, _) in &violation.rejected_clicks {
            let after = &self.steps[index].response.state.variables;
            let changed = after.iter().find(|(name, value)| match index.checked_sub(1) {
                Some(previous) => get_variable(&self.steps[previous], name) != Some(value),
                None => !["None", "True", "true"].contains(&value.as_str()),
            });
            if let Some((name, value)) = changed {
                let click = index + 1;
                return Some(format!("Click {click} drew no mark, but it set {name} to {value}."));
            }
        }
        None
    }

    fn explain_off_center(&self, player: Player, offset: Point) -> Option<String> {
        let Click::Left(x, y) = self.last_step.click else { return None };
        let center = get_square_center(find_square((x, y))?);
        let mark_center = (center.0 + offset.0, center.1 + offset.1);
        if measure_distance(mark_center, (x, y)) < 2.0 {
            return Some("The mark is centered on the click, and not on the square.".to_string());
        }
        let previous = self.steps.iter().rev().nth(1).map(|step| &step.response.drawing);
        let mut drawn = self.last_step.response.drawing.clone();
        drawn.retain(|primitive| previous.is_none_or(|previous| !previous.contains(primitive)));
        for primitive in flatten_drawing(&drawn, 1.0) {
            match primitive {
                Primitive::Text(text) if measure_distance(text.position, center) < 2.0 => {
                    let hint = "The letter was written at the center, but text is drawn above \
                                the turtle. Start lower.";
                    return Some(hint.to_string());
                }
                Primitive::Line(line)
                    if player == Player::O && measure_distance(line.from, center) < 0.5 =>
                {
                    // The side on which the circle lies depends on the turtle's heading.
                    return Some(format!(
                        "The circle was started at the center of the square, but a circle starts \
                         at its edge. With the turtle's heading at this click, start {} from the \
                         center.",
                        describe_offset((-offset.0, -offset.1))
                    ));
                }
                _ => {}
            }
        }
        None
    }

    fn explain_stray_line(&self) -> String {
        let pen_up_call = if self.python_facts.is_some() { "t.penup()" } else { "t.pen_up()" };
        format!("The turtle went that way with its pen down. {pen_up_call} lifts it.")
    }

    fn explain_unchanged_turn(&self) -> Option<String> {
        let [.., before, previous, _] = self.steps else {
            let value = get_variable(self.steps.first()?, "x_is_playing")?;
            return value
                .eq_ignore_ascii_case("true")
                .then(|| format!("x_is_playing was still {value} after X's move."));
        };
        let value = get_variable(previous, "x_is_playing")?;
        let is_ever_changed =
            self.steps.iter().any(|step| get_variable(step, "x_is_playing") != Some(value));
        (get_variable(before, "x_is_playing") == Some(value) && is_ever_changed).then(|| {
            format!(
                "x_is_playing was {value} before click {}, and still after it.",
                self.steps.len() - 1
            )
        })
    }

    fn explain_double_move(&self) -> Option<String> {
        let [first, second] = filter_calls(self.last_step, "assign")[..] else { return None };
        let lines = format!("lines {} and {}", first.line, second.line);
        Some(format!("One click stored two moves, at {lines}: both players' code ran."))
    }

    fn explain_hidden_announcement(&self) -> Option<String> {
        let response = &self.last_step.response;
        let text = self
            .last_step
            .findings
            .hidden_texts
            .iter()
            .find(|text| mentions_winning(&text.content))?;
        let reason = if !get_window_rect(response).overlaps_rect(&text.estimate_bounds()) {
            format!("at {}, outside the window", format_point(text.position))
        } else if is_similar_color(text.color, response.state.background.unwrap_or(WHITE)) {
            format!("in {}, like the background", text.color.describe_color())
        } else {
            "but wiped or covered it at once".to_string()
        };
        Some(format!("It wrote \"{}\" {reason}.", text.content))
    }

    /// `winning_step` is the click that completed a line.
    fn explain_missed_win(&self, winning_step: &Step) -> Option<String> {
        if let Some(hint) = self.explain_pixel_arguments() {
            return Some(hint);
        }
        let uses_helpers = self.steps.iter().any(|step| !step.response.calls.is_empty());
        let Some(status) = filter_calls(winning_step, "check_status").pop() else {
            let hint = "At the winning click, mark did not call check_status.";
            return uses_helpers.then(|| hint.to_string());
        };
        let line = status.line;
        let is_stored_later =
            winning_step.response.calls.last().is_some_and(|call| call.name.starts_with("assign"));
        match status.result.as_deref()? {
            "None" if is_stored_later => {
                Some(format!("check_status was called at line {line}, before the move was stored."))
            }
            "None" if self.steps.iter().all(|step| filter_calls(step, "assign").is_empty()) => {
                let is_empty = winning_step
                    .response
                    .state
                    .variables
                    .iter()
                    .take(9)
                    .all(|(_, value)| value == "None");
                is_empty.then(|| "No move was stored, so check_status sees an empty board.".into())
            }
            _ => self.explain_falsy_winner(status),
        }
    }

    fn explain_falsy_winner(&self, status: &Call) -> Option<String> {
        let line = status.line;
        if status.result.as_deref()? != "0"
            || !self.python_facts?.truth_tested_lines.contains(&line)
        {
            return None;
        }
        Some(format!(
            "At line {line}, check_status() gave 0 for X, and `if` takes 0 for False. Ask whether it \
             `is not None`."
        ))
    }

    fn explain_move_after_end(&self) -> Option<String> {
        if let Some(hint) = filter_calls(self.last_step, "check_status")
            .first()
            .and_then(|call| self.explain_falsy_winner(call))
        {
            return Some(hint);
        }
        let final_step = self.steps.iter().rfind(|step| step.findings.game_over.is_some())?;
        let flag = get_variable(final_step, "flag_status")?;
        if flag.eq_ignore_ascii_case("false") {
            return Some(format!("flag_status was {flag} at this click, but mark still drew."));
        }
        final_step.findings.game_over.as_ref()?.final_output.players.winner?;
        let describe_flag = || format!("After the winning click, flag_status was still {flag}.");
        self.explain_missed_win(final_step).or_else(|| Some(describe_flag()))
    }

    fn explain_pixel_arguments(&self) -> Option<String> {
        let is_inside =
            |step: &&Step| matches!(step.click, Click::Left(x, y) if GRID.contains_point((x, y)));
        let mut calls = self.steps.iter().filter(is_inside).flat_map(|step| &step.response.calls);
        let call = calls.find(|call| has_invalid_square(call))?;
        Some(format!(
            "Line {} called {}({}), but the helpers take a column and a row: 0, 1 or 2.",
            call.line, call.name, call.arguments
        ))
    }

    fn explain_taken_square(&self) -> Option<String> {
        let Some(call) = filter_calls(self.last_step, "check_location").pop() else {
            return Some("At this click, mark did not call check_location.".to_string());
        };
        let (line, result) = (call.line, call.result.as_deref()?);
        if result.eq_ignore_ascii_case("false") {
            Some(format!("check_location gave {result} at line {line}, but mark still drew."))
        } else if self.steps.iter().all(|step| filter_calls(step, "assign").is_empty()) {
            Some(format!("check_location gave {result}, because no move was stored."))
        } else {
            None
        }
    }

    fn explain_outside_click(&self) -> Option<String> {
        let call = filter_calls(self.last_step, "check_location")
            .into_iter()
            .find(|call| has_invalid_square(call))?;
        Some(format!(
            "There is no square ({}), and check_location calls any such square free.",
            call.arguments
        ))
    }
}

fn filter_calls<'a>(step: &'a Step, name: &str) -> Vec<&'a Call> {
    step.response.calls.iter().filter(|call| call.name.starts_with(name)).collect()
}

fn get_variable<'a>(step: &'a Step, name: &str) -> Option<&'a String> {
    let variables = &step.response.state.variables;
    variables.iter().find(|(variable_name, _)| variable_name == name).map(|(_, value)| value)
}

fn has_invalid_square(call: &Call) -> bool {
    let mut numbers =
        call.arguments.split(", ").take(2).filter_map(|argument| argument.parse::<f64>().ok());
    numbers.any(|number| ![0.0, 1.0, 2.0].contains(&number))
}
