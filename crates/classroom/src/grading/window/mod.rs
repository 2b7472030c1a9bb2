//! The window assignment's grader. It sends clicks, and uses only what is visible or printed.

mod appearance;
mod coverage;
mod feedback;
pub mod grader;
mod hints;
pub mod preconditions;
pub mod rule_checker;
pub mod scenarios;
pub mod session;
pub mod shrinker;
mod starter_code;
pub mod violation;

use engine::game::rules::Rule;

use crate::grading::result::Criterion;

pub fn list_criteria() -> Vec<Criterion> {
    let to_criterion = |rule: Rule| Criterion {
        name: rule.get_letter().to_string(),
        description: rule.get_description(),
        is_extra_credit: false,
    };
    Rule::ALL.map(to_criterion).into()
}
