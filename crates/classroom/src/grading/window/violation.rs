//! A violation of a rule, and its description.

use std::mem::discriminant;

use engine::draw::color::Color;
use engine::draw::geometry::Point;
use engine::game::grid::{Click, is_on_grid_line};
use engine::game::rules::{Player, Rule};

use crate::analysis::announcement::Announcement;
use crate::analysis::shapes::Shape;
use crate::grading::result::ObservedBoard;
use crate::runner::response::RunError;

#[derive(Clone, Debug)]
pub struct Violation {
    pub rule: Rule,
    pub kind: ViolationKind,
    /// The violation occurs at the last click.
    pub clicks: Vec<Click>,
    /// The index of each click that was correctly rejected, and the rule that rejects it.
    pub rejected_clicks: Vec<(usize, Rule)>,
    pub seed: u64,
    pub expected: ObservedBoard,
    pub actual: ObservedBoard,
    /// The same game has no violation without this.
    pub cause: Option<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    RejectedClick(Rule),
    Reset,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ViolationKind {
    RunError(RunError),
    Exited,
    // A move.
    PlayedNothing,
    /// It stopped at a tie that could no longer be won. This is permitted if it also occurs in a
    /// fresh game.
    StoppedAtForcedTie,
    PlayedSeveral,
    PlayedBoth,
    WrongSquare,
    OStarted,
    MovedTwice(Player),
    MarksErased,
    MarksAfterReset,
    // The appearance of a mark.
    Invisible(Player),
    WrongShape(Player),
    WrongColor(Player, Color),
    /// Holds the offset from the center.
    OffCenter(Player, Point),
    /// Holds the far end of the line.
    StrayLine(Player, Point),
    // A click that must be rejected.
    PlayedIllegally(Shape),
    // Announcements.
    EarlyWin(String),
    EarlyTie(String),
    BadAnnouncement(Player, Announcement),
}

impl Violation {
    pub fn has_same_kind(&self, other: &Violation) -> bool {
        discriminant(&self.kind) == discriminant(&other.kind)
    }

    pub fn is_permitted(&self) -> bool {
        self.kind == ViolationKind::StoppedAtForcedTie && self.cause.is_none()
    }

    /// Lower for input that is easier to read: fewer clicks, at the centers of squares.
    pub fn measure_complexity(&self) -> (usize, usize) {
        (self.format_moves().matches(':').count(), self.clicks.len())
    }

    pub fn format_moves(&self) -> String {
        self.clicks.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
    }

    pub fn describe_expected(&self) -> String {
        match (&self.kind, self.rule, self.cause) {
            (_, _, Some(Cause::RejectedClick(_))) => "the refused click changes nothing".into(),
            (_, _, Some(Cause::Reset)) => "the new game goes as a first game does".into(),
            (ViolationKind::MarksAfterReset, ..) => "an empty grid".into(),
            (ViolationKind::EarlyWin(_), ..) => "no winner".into(),
            (ViolationKind::EarlyTie(_), ..) => "no tie until the board is full".into(),
            (ViolationKind::BadAnnouncement(player, _), ..) => {
                format!("{player} is announced as the winner")
            }
            (ViolationKind::RunError(_) | ViolationKind::Exited, ..) => {
                "the program deals with the click, and goes on".into()
            }
            (_, Rule::B, _) => "a red X in the center of the square, and nothing else".into(),
            (_, Rule::C, _) => "a green O in the center of the square, and nothing else".into(),
            (_, Rule::A, _) => "the next player's mark in the square of the last click".into(),
            (_, Rule::D | Rule::G, _) if self.is_on_line(self.clicks.len() - 1) => {
                "a mark in a free square that touches the line, or nothing".into()
            }
            (_, rule, _) => format!("nothing, because {}", rule.describe_rejection()),
        }
    }

    pub fn describe_actual(&self) -> String {
        let actual = self.kind.describe_kind();
        match self.cause {
            Some(Cause::RejectedClick(Rule::D)) => {
                format!("after a click on a taken square, {actual}")
            }
            Some(Cause::RejectedClick(Rule::G)) if self.has_rejected_click_outside() => {
                format!("after a click outside the grid, {actual}")
            }
            Some(Cause::RejectedClick(_)) => format!("after a click on a line, {actual}"),
            Some(Cause::Reset) => format!("after a restart, {actual}"),
            None if matches!(self.kind, ViolationKind::PlayedIllegally(_)) => match self.rule {
                Rule::D => format!("{actual} on a taken square"),
                Rule::E => format!("{actual} after the game had ended"),
                _ if self.is_on_line(self.clicks.len() - 1) => {
                    format!("{actual} outside the grid, for a click on its border")
                }
                _ => format!("{actual} for a click that is not inside the grid"),
            },
            None => actual,
        }
    }

    fn is_on_line(&self, click_index: usize) -> bool {
        matches!(self.clicks.get(click_index), Some(&Click::Left(x, y)) if is_on_grid_line((x, y)))
    }

    /// A click on the border also belongs to rule g, but is not outside.
    fn has_rejected_click_outside(&self) -> bool {
        self.rejected_clicks.iter().any(|&(index, rule)| rule == Rule::G && !self.is_on_line(index))
    }
}

impl ViolationKind {
    fn describe_kind(&self) -> String {
        match self {
            ViolationKind::RunError(run_error) => run_error.to_string(),
            ViolationKind::Exited => "the program exited, or closed its window".into(),
            ViolationKind::PlayedNothing => "a click in a free square played nothing".into(),
            ViolationKind::StoppedAtForcedTie => "it called a tie while a square was free".into(),
            ViolationKind::PlayedSeveral => "one click drew marks in several squares".into(),
            ViolationKind::PlayedBoth => "one click drew both an X and an O".into(),
            ViolationKind::WrongSquare => "the mark was drawn in another square".into(),
            ViolationKind::OStarted => "O moved first".into(),
            ViolationKind::MovedTwice(player) => format!("{player} moved twice in a row"),
            ViolationKind::MarksErased => "the earlier marks vanished".into(),
            ViolationKind::MarksAfterReset => "a right click left old marks on the grid".into(),
            ViolationKind::Invisible(player) => {
                format!("{player}'s move was stored, but no mark can be seen")
            }
            ViolationKind::WrongShape(player) => format!("the mark is not an {player}"),
            ViolationKind::WrongColor(player, color) => {
                format!("the {player} is {}", color.describe_color())
            }
            ViolationKind::OffCenter(player, offset) => {
                format!("the {player} is off center: {}", describe_offset(*offset))
            }
            ViolationKind::StrayLine(player, from) => {
                format!("a line joins the {player} to {}", format_point(*from))
            }
            ViolationKind::PlayedIllegally(Shape::Mark(player)) => format!("an {player} was drawn"),
            ViolationKind::PlayedIllegally(_) => "a mark was drawn".into(),
            ViolationKind::EarlyWin(text) => format!("nobody has won, but it said \"{text}\""),
            ViolationKind::EarlyTie(text) => format!("it said \"{text}\", and the game went on"),
            ViolationKind::BadAnnouncement(player, Announcement::Incorrect(text)) => {
                format!("{player} won, but it said {text}")
            }
            ViolationKind::BadAnnouncement(_, Announcement::SameForBoth(text)) => {
                format!("it says {text}, whoever wins")
            }
            ViolationKind::BadAnnouncement(player, Announcement::SameForTie(text)) => {
                format!("{player} won, but it said only {text}, as it does at a tie")
            }
            ViolationKind::BadAnnouncement(player, _) => {
                format!("{player} won, and that was not announced")
            }
        }
    }
}

/// Returns text such as "18 pixels left and 40 pixels up".
pub fn describe_offset((dx, dy): Point) -> String {
    let mut parts = Vec::new();
    for (pixels, negative_direction, positive_direction) in
        [(dx, "left", "right"), (dy, "down", "up")]
    {
        if pixels.abs() >= 3.0 {
            parts.push(format!(
                "{:.0} pixels {}",
                pixels.abs(),
                if pixels < 0.0 { negative_direction } else { positive_direction }
            ));
        }
    }
    parts.join(" and ")
}

pub fn format_point((x, y): Point) -> String {
    // Adding 0 converts -0 to 0.
    format!("x = {}, y = {}", x.round() + 0.0, y.round() + 0.0)
}
