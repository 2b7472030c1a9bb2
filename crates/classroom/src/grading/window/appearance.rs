//! Rules b and c: whether one mark has the correct shape, color and position.

use engine::draw::drawing::Primitive;
use engine::draw::geometry::Point;
use engine::game::rules::Player;

use crate::analysis::marks::{CENTER_TOLERANCE, Mark, find_stray_line};
use crate::analysis::shapes::{Shape, matches_player_color};
use crate::analysis::visibility::get_color;
use crate::grading::window::violation::{ViolationKind, describe_offset};

/// A letter's center depends on the font, so an offset up to this is `unsure`.
const MAX_UNSURE_LETTER_OFFSET: f64 = 20.0;

#[derive(Debug, PartialEq)]
pub enum AppearanceResult {
    Correct,
    Incorrect(ViolationKind),
    Inconclusive(String),
}

/// `new_primitives` is everything that the click drew, and `center` is the expected center of the
/// mark.
pub fn check_appearance(
    mark: &Mark,
    player: Player,
    center: Point,
    new_primitives: &[Primitive],
    is_last_move: bool,
) -> AppearanceResult {
    match mark.shape {
        Shape::Neither => return AppearanceResult::Incorrect(ViolationKind::WrongShape(player)),
        Shape::Unrecognized => {
            return AppearanceResult::Inconclusive(format!(
                "{player}'s mark is not a shape that check knows."
            ));
        }
        Shape::Mark(_) => {}
    }
    let mut colors = mark.items.iter().map(get_color);
    if !mark.has_color(|color| matches_player_color(player, color) != Some(false))
        && let Some(color) =
            colors.find(|&color| matches_player_color(player, color) == Some(false))
    {
        return AppearanceResult::Incorrect(ViolationKind::WrongColor(player, color));
    }
    let distance_from_center = mark.measure_offset(center);
    let offset = (mark.center.0 - center.0, mark.center.1 - center.1);
    if distance_from_center
        > if mark.is_text() { MAX_UNSURE_LETTER_OFFSET } else { CENTER_TOLERANCE }
    {
        return AppearanceResult::Incorrect(ViolationKind::OffCenter(player, offset));
    }
    if let Some(far_end) = find_stray_line(new_primitives, mark, is_last_move) {
        return AppearanceResult::Incorrect(ViolationKind::StrayLine(player, far_end));
    }

    if distance_from_center > CENTER_TOLERANCE {
        AppearanceResult::Inconclusive(format!(
            "The letter {player} is about {} from the center.",
            describe_offset(offset)
        ))
    } else if !mark.has_color(|color| matches_player_color(player, color) == Some(true)) {
        let color = get_color(&mark.items[0]).describe_color();
        AppearanceResult::Inconclusive(format!("The {player} is {color}, a borderline color."))
    } else if mark.has_extra_stroke {
        AppearanceResult::Inconclusive(format!(
            "The {player} has an extra stroke, inside its square."
        ))
    } else {
        AppearanceResult::Correct
    }
}
