//! Colors, with the names that Python's turtle accepts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Color(pub [u8; 3]);

pub const BLACK: Color = Color([0, 0, 0]);
pub const WHITE: Color = Color([255, 255, 255]);
pub const GRAY: Color = Color([96, 96, 96]);
/// Python's red and green. The turtle crate's own "red" and "green" are paler.
pub const RED: Color = Color([255, 0, 0]);
pub const GREEN: Color = Color([0, 128, 0]);

/// Each line has a name, its value, and the values of its numbered shades.
pub const COLOR_TABLE: &str = include_str!("colors.txt");

impl Color {
    /// Parses a name in any letter case, such as `Light Blue` or `gray40`, or hex, such as `#f80`.
    pub fn parse_name(text: &str) -> Option<Color> {
        let text = text.replace(' ', "").to_lowercase();
        if let Some(digits) = text.strip_prefix('#') {
            return parse_hex(digits);
        }
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let shade: Option<usize> = text[name.len()..].parse().ok();
        if let ("gray" | "grey", Some(percent @ 0..=100)) = (name, shade) {
            return Some(Color([(percent as f64 * 2.55).round() as u8; 3]));
        }
        let values =
            COLOR_TABLE.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))?;
        match shade {
            None if name == text => parse_hex(values.split(' ').next()?),
            Some(shade @ 1..) => parse_hex(values.split(' ').nth(shade)?),
            _ => None,
        }
    }

    /// Returns a description such as "black" or "#fa0505 (nearly red)".
    pub fn describe_color(self) -> String {
        let mut nearest = (u32::MAX, "");
        for line in COLOR_TABLE.lines().skip(1) {
            let name = line.split(' ').next().unwrap_or_default();
            let Some(Color(channels)) = Color::parse_name(name) else { continue };
            let difference =
                (0..3).map(|channel| u32::from(channels[channel].abs_diff(self.0[channel]))).sum();
            // Of two names for one color, the later is more common: cyan rather than aqua.
            if difference <= nearest.0 {
                nearest = (difference, name);
            }
        }
        match nearest {
            (0, name) => name.to_string(),
            (_, name) => format!("{self} (nearly {name})"),
        }
    }
}

/// `digits` has one to four digits for each of red, green and blue.
fn parse_hex(digits: &str) -> Option<Color> {
    if !matches!(digits.len(), 3 | 6 | 9 | 12) || !digits.chars().all(|c| c.is_ascii_hexdigit()) {
        return None;
    }
    let digits_per_channel = digits.len() / 3;
    let mut channels = [0; 3];
    for (index, channel) in channels.iter_mut().enumerate() {
        // Only the first two digits are used, and a single f means ff.
        let doubled =
            digits[index * digits_per_channel..(index + 1) * digits_per_channel].repeat(2);
        *channel = u8::from_str_radix(&doubled[..2], 16).ok()?;
    }
    Some(Color(channels))
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl From<Color> for String {
    fn from(color: Color) -> String {
        color.to_string()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a color. Use a name such as \"red\", or hex such as \"#ff8000\".")]
pub struct UnknownColorError(String);

impl TryFrom<String> for Color {
    type Error = UnknownColorError;

    fn try_from(text: String) -> Result<Color, UnknownColorError> {
        Color::parse_name(&text).ok_or(UnknownColorError(text))
    }
}
