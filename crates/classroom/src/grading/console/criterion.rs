//! The seven criteria of the console assignment.

use crate::grading::result::Criterion;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ConsoleCriterion {
    Board,
    PrintBoard,
    FlipCoin,
    Move,
    IsValid,
    CheckStatus,
    Extra,
}

impl ConsoleCriterion {
    pub const ALL: [ConsoleCriterion; 7] = [
        ConsoleCriterion::Board,
        ConsoleCriterion::PrintBoard,
        ConsoleCriterion::FlipCoin,
        ConsoleCriterion::Move,
        ConsoleCriterion::IsValid,
        ConsoleCriterion::CheckStatus,
        ConsoleCriterion::Extra,
    ];

    pub fn get_name(self) -> &'static str {
        match self {
            ConsoleCriterion::Board => "board",
            ConsoleCriterion::PrintBoard => "printBoard",
            ConsoleCriterion::FlipCoin => "flipCoin",
            ConsoleCriterion::Move => "move",
            ConsoleCriterion::IsValid => "isValid",
            ConsoleCriterion::CheckStatus => "checkStatus",
            ConsoleCriterion::Extra => "extra",
        }
    }

    fn get_description(self) -> &'static str {
        match self {
            ConsoleCriterion::Board => "A dictionary from 1 to 9 holds the marks",
            ConsoleCriterion::PrintBoard => "The board is shown at first, and after each move",
            ConsoleCriterion::FlipCoin => "It gives 0 or 1, and a right call lets player 1 start",
            ConsoleCriterion::Move => "The mover's mark goes there, and turns alternate",
            ConsoleCriterion::IsValid => "An invalid move changes nothing",
            ConsoleCriterion::CheckStatus => "It gives 1, 2 or 0 at the end, which is announced",
            ConsoleCriterion::Extra => "An invalid move is asked for again (extra credit)",
        }
    }

    pub fn from_function_name(name: &str) -> Option<ConsoleCriterion> {
        ConsoleCriterion::ALL.into_iter().find(|criterion| criterion.has_function_name(name))
    }

    /// Ignores letter case and underscores. Rust's `move` is `make_move`.
    pub fn has_function_name(self, name: &str) -> bool {
        let name = if name == "make_move" { "move" } else { name };
        let letters = name.bytes().filter(|&byte| byte != b'_').map(|b| b.to_ascii_lowercase());
        self.is_function() && letters.eq(self.get_name().bytes().map(|b| b.to_ascii_lowercase()))
    }

    pub fn is_function(self) -> bool {
        !matches!(self, ConsoleCriterion::Board | ConsoleCriterion::Extra)
    }
}

pub fn list_criteria() -> Vec<Criterion> {
    let to_criterion = |criterion: ConsoleCriterion| Criterion {
        name: criterion.get_name().to_string(),
        description: criterion.get_description(),
        is_extra_credit: criterion == ConsoleCriterion::Extra,
    };
    ConsoleCriterion::ALL.map(to_criterion).into()
}
