//! Splits output into lines and words.

use engine::game::rules::Player;

/// The names that `check` enters for X and O, and for players 1 and 2.
pub const MARK_NAMES: [&str; 2] = ["Xavier", "Olivia"];
pub const PLAYER_NAMES: [&str; 2] = ["Alice", "Bruno"];
/// For a prompt that does not identify a player.
pub const OTHER_NAMES: [&str; 2] = ["Carmen", "Dmitri"];
/// For a prompt that asks for the winner's name.
pub const WINNER_NAME: &str = "Winifred";

/// Returns the lines without escape sequences, and omits blank lines.
pub fn split_visible_lines(printed: &str) -> Vec<String> {
    let text = anstream::adapter::strip_str(printed).to_string();
    text.lines().filter(|line| !line.trim().is_empty()).map(String::from).collect()
}

pub fn parse_mark(text: &str) -> Option<Player> {
    let text = anstream::adapter::strip_str(text).to_string();
    match text.trim_matches([' ', '\'', '"', '_', '*', '\u{fe0f}']) {
        "x" | "X" | "×" | "✕" | "✖" | "✗" | "❌" | "Ｘ" => Some(Player::X),
        "o" | "O" | "○" | "◯" | "⭕" | "Ｏ" => Some(Player::O),
        _ => None,
    }
}

/// Returns the words in lower case, and splits words with a missing space: "playerX", "Player1",
/// "Xwins".
pub fn split_words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        let is_cjk_or_symbol = |character: char| character > '\u{2000}';
        if (previous.is_lowercase() && character.is_uppercase())
            || previous.is_numeric() != character.is_numeric()
            || is_cjk_or_symbol(previous) != is_cjk_or_symbol(character)
        {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        previous = character;
    }
    let typed_names = [MARK_NAMES, PLAYER_NAMES, OTHER_NAMES].concat();
    for word in typed_names.iter().map(|name| name.to_lowercase()).chain(["wins".to_string()]) {
        if spaced.contains(&word) {
            spaced = spaced.replace(&word, &format!(" {word} "));
        }
    }
    spaced = spaced.replace("playerx", "player x").replace("playero", "player o");
    let is_part_of_word =
        |character: char| character.is_alphanumeric() || "×✕✖❌○◯⭕".contains(character);
    let words = spaced.split(|character| !is_part_of_word(character));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// `list` is separated by spaces.
pub fn has_any_word(words: &[String], list: &str) -> bool {
    words.iter().any(|word| contains_word(list, word))
}

pub fn contains_word(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn is_number(word: &str) -> bool {
    word.chars().all(char::is_numeric)
}
