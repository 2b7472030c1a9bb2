//! Parses user input from a prompt or the command line.

use crate::draw::text::sanitize_text;

/// In characters.
pub const MAX_NAME_LENGTH: usize = 100;
/// The largest coordinate that `--moves` takes.
const MAX_COORDINATE: f64 = 10_000.0;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum InputError {
    #[error("A name can have {MAX_NAME_LENGTH} characters at most.")]
    NameTooLong,
    #[error("That is not a number. Enter one digit, from 1 to 9.")]
    NotANumber,
    #[error("That number is not from 1 to 9.")]
    SquareOutOfRange,
    #[error("That is neither heads nor tails.")]
    InvalidCoinCall,
    #[error("A point is two numbers from -{MAX_COORDINATE} to {MAX_COORDINATE}, as in -200:0.")]
    InvalidCoordinate,
}

/// Returns a name that is safe to display. It can be empty.
pub fn parse_name(text: &str) -> Result<String, InputError> {
    let name = sanitize_text(text);
    let name = name.trim();
    if name.chars().count() > MAX_NAME_LENGTH {
        return Err(InputError::NameTooLong);
    }
    Ok(name.to_string())
}

/// Appends `mark` to `name` if the other player has the same name.
pub fn disambiguate_name(name: &str, other_name: &str, mark: &str) -> String {
    if name == other_name { format!("{name} ({mark})") } else { name.to_string() }
}

/// Parses a square from 1 to 9.
pub fn parse_square(text: &str) -> Result<usize, InputError> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if digits.is_empty() || !digits.chars().all(|c| c.is_ascii_digit()) {
        return Err(InputError::NotANumber);
    }
    match text.parse() {
        Ok(square @ 1..=9) => Ok(square),
        _ => Err(InputError::SquareOutOfRange),
    }
}

/// Returns 0 for heads or 1 for tails.
pub fn parse_coin_call(text: &str) -> Result<u8, InputError> {
    match text.to_lowercase().as_str() {
        "0" | "h" | "head" | "heads" => Ok(0),
        "1" | "t" | "tail" | "tails" => Ok(1),
        _ => Err(InputError::InvalidCoinCall),
    }
}

pub fn parse_coordinate(text: &str) -> Result<f64, InputError> {
    match text.parse::<f64>() {
        Ok(number) if number.abs() <= MAX_COORDINATE => Ok(number),
        _ => Err(InputError::InvalidCoordinate),
    }
}
