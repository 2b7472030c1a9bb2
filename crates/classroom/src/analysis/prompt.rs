//! Classifies a prompt by its wording, and chooses a likely input for it.

use std::collections::HashMap;

use crate::analysis::announcement_parser::{PlayerReference, find_player_references};
use crate::analysis::tokenizer::{
    MARK_NAMES, OTHER_NAMES, PLAYER_NAMES, WINNER_NAME, contains_word, has_any_word, is_number,
    split_words,
};
use crate::runner::protocol::Exception;

const HEADS_WORDS: &str = "head heads h cara pile kopf testa";
const TAILS_WORDS: &str = "tail tails t cruz face zahl croce";
const REPLAY_PHRASES: [&str; 7] =
    ["play again", "another game", "another round", "new game", "rematch", "replay", "restart"];
const SIZE_WORDS: &str = "size radius width thickness thick big";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PromptKind {
    Name,
    CoinCall,
    /// "Press Enter".
    Pause,
    /// "1. Play, 2. Quit".
    Menu,
    PlayAgain,
    YesOrNo,
    /// X or O.
    Mark,
    Color,
    /// "How many?"
    Number,
    Unknown,
}

/// Returns `prompt`. If that cannot be classified, prepends the lines that were printed before it.
pub fn build_prompt_text(prompt: &str, printed: &str) -> String {
    let mut prompt_text = anstream::adapter::strip_str(prompt).to_string();
    let printed = anstream::adapter::strip_str(printed).to_string();
    // A prompt of several lines can start with a message about the last move.
    if let Some((_, last_line)) = prompt_text.trim_end().rsplit_once('\n')
        && !matches!(classify_prompt(last_line), PromptKind::Unknown | PromptKind::YesOrNo)
    {
        return last_line.to_string();
    }
    let lines = printed.lines().rev().filter(|line| line.contains(char::is_alphabetic));
    for line in lines.take(3) {
        if classify_prompt(&prompt_text) != PromptKind::Unknown {
            break;
        }
        prompt_text = format!("{line}\n{prompt_text}");
    }
    prompt_text
}

pub fn get_last_line(prompt_text: &str) -> &str {
    prompt_text.lines().rfind(|line| line.contains(char::is_alphabetic)).unwrap_or_default()
}

pub fn classify_prompt(prompt_text: &str) -> PromptKind {
    let words = split_words(prompt_text);
    let has = |list: &str| has_any_word(&words, list);
    let is_yes_or_no = has("y yes") && has("n no");
    if has("name names nombre nom nome naam") && !is_yes_or_no {
        PromptKind::Name
    } else if has(HEADS_WORDS) && has(TAILS_WORDS) && has("or for 0 1 h")
        || has("heads") && has("tails")
    {
        PromptKind::CoinCall
    } else if REPLAY_PHRASES.iter().any(|phrase| words.join(" ").contains(phrase)) {
        PromptKind::PlayAgain
    } else if is_yes_or_no {
        PromptKind::YesOrNo
    } else if has("press hit") && has("enter return key") && !has("1 type") {
        PromptKind::Pause
    } else if has("x") && has("o") && (has("or") || prompt_text.contains('/')) {
        PromptKind::Mark
    } else if has("many") || has("players") && has("1") && has("2") && has("or") {
        PromptKind::Number
    } else if has("color colour") {
        PromptKind::Color
    } else if has("who") && has("plays is") {
        PromptKind::Name
    } else if has("coin toss flip") && has("call guess choose pick 0") {
        PromptKind::CoinCall
    } else if has_any_word(&split_words(get_last_line(prompt_text)), "ready shall") {
        PromptKind::YesOrNo
    } else if has("1") && has("2") && has("play start new") && has("quit exit") {
        PromptKind::Menu
    } else if has("symbol marker") {
        PromptKind::Mark
    } else {
        PromptKind::Unknown
    }
}

/// Returns pairs of inputs for heads and tails, most likely first, and whether the prompt specifies
/// the first pair.
fn list_coin_inputs(prompt_text: &str, expects_number: bool) -> (Vec<[String; 2]>, bool) {
    let words = split_words(prompt_text);
    let to_choice = |(word, name): (&String, Option<PlayerReference>)| {
        (is_number(word) && name.is_none()).then(|| word.clone())
    };
    let mut digits: Vec<String> =
        words.iter().zip(find_player_references(&words)).filter_map(to_choice).collect();
    digits.dedup();
    // "Heads or tails? 1 for tails, 0 for heads" pairs the last two of each.
    let find_last = |list: &str| words.iter().rposition(|word| contains_word(list, word));
    let is_tails_first =
        find_last(HEADS_WORDS) > find_last(TAILS_WORDS) && find_last(TAILS_WORDS).is_some();
    let find_spelling = |list: &str| {
        let mut spellings = prompt_text.split(|character: char| !character.is_alphabetic());
        spellings.rfind(|word| contains_word(list, &word.to_lowercase())).map(String::from)
    };

    let mut input_pairs = Vec::new();
    if let [.., first, second] = &digits[..] {
        let pair = [first.clone(), second.clone()];
        input_pairs.push(if is_tails_first { [second.clone(), first.clone()] } else { pair });
    } else if let (Some(heads), Some(tails)) = (find_spelling("h"), find_spelling("t")) {
        input_pairs.push([heads, tails]);
    }
    let is_explicit = !input_pairs.is_empty() || expects_number;
    if expects_number {
        input_pairs.push(["0", "1"].map(String::from));
    } else if let (Some(heads), Some(tails)) =
        (find_spelling(HEADS_WORDS), find_spelling(TAILS_WORDS))
    {
        input_pairs.push([heads, tails]);
    }
    for pair in [["0", "1"], ["H", "T"], ["heads", "tails"], ["h", "t"], ["Heads", "Tails"]] {
        input_pairs.push(pair.map(String::from));
    }
    (input_pairs, is_explicit)
}

/// Chooses the inputs for one run of a program.
#[derive(Clone, Default)]
pub struct PromptResponder {
    is_console: bool,
    /// 0 to call heads, and 1 to call tails.
    called_face: usize,
    /// The input for the call of the coin, and whether the prompt specified it.
    pub coin_call: Option<(String, bool)>,
    /// Whether it sent an input that the program might not expect.
    pub has_guessed: bool,
    /// Whether it sent a color or a size, which can affect the marks.
    pub has_chosen_appearance: bool,
    /// Whether the current click completes a line, so that a name prompt is for the winner.
    pub is_winning_click: bool,
    /// How many of the most likely inputs to skip.
    pub skipped_input_count: usize,
    names: Vec<&'static str>,
    prompt_counts: HashMap<String, usize>,
}

impl PromptResponder {
    pub fn from_called_face(called_face: usize) -> PromptResponder {
        PromptResponder { is_console: true, called_face, ..PromptResponder::default() }
    }

    /// A prompt that is repeated immediately gets a different input.
    pub fn choose_input(
        &mut self,
        prompt_kind: PromptKind,
        prompt_text: &str,
        expects_number: bool,
    ) -> String {
        let last_line = prompt_text.trim_end().lines().last().unwrap_or_default().to_string();
        let count = self.prompt_counts.entry(last_line).or_default();
        let attempt = *count + self.skipped_input_count;
        *count += 1;
        let words = split_words(prompt_text);
        let has = |list: &str| has_any_word(&words, list);
        let numbers: Vec<&String> = words.iter().filter(|word| is_number(word)).collect();
        self.has_chosen_appearance |= prompt_kind == PromptKind::Color || has(SIZE_WORDS);
        let choices: Vec<&str> = match prompt_kind {
            PromptKind::CoinCall => {
                return self.choose_coin_call(prompt_text, expects_number, attempt);
            }
            PromptKind::Pause if self.skipped_input_count == 0 => return String::new(),
            PromptKind::Name if !expects_number && self.skipped_input_count == 0 => {
                return self.choose_name(&words);
            }
            PromptKind::Menu => vec!["1", "2"],
            _ if prompt_kind == PromptKind::Number || expects_number || has("number age size") => {
                let default_number = if has("players people") {
                    "2"
                } else if has("1") {
                    "1"
                } else if let [minimum, _maximum] = &numbers[..] {
                    minimum
                } else {
                    "3"
                };
                vec![default_number, "2", "1", "5", "10", "100"]
            }
            PromptKind::PlayAgain => list_yes_no_inputs(prompt_text, "n no"),
            PromptKind::YesOrNo if has("computer ai cpu bot quit exit") => {
                list_yes_no_inputs(prompt_text, "n no")
            }
            PromptKind::YesOrNo => list_yes_no_inputs(prompt_text, "y yes"),
            PromptKind::Mark if prompt_text.contains(['X', 'O']) => vec!["X", "x", "O", "o"],
            PromptKind::Mark => vec!["x", "X", "o", "O"],
            PromptKind::Color if has("background screen window") => vec!["white"],
            PromptKind::Color if has("o 2") => vec!["green"],
            PromptKind::Color => vec!["red", "green"],
            _ if has("ready start begin want") && prompt_text.contains('?') => {
                list_yes_no_inputs(prompt_text, "y yes")
            }
            _ if attempt == 0 && self.names.len() < 2 => {
                self.has_guessed |= !has("player");
                return self.choose_name(&words);
            }
            _ => vec!["1", "", "yes", "y", "2", "X"],
        };
        self.has_guessed |=
            ![PromptKind::PlayAgain, PromptKind::YesOrNo].contains(&prompt_kind) || expects_number;
        choices[attempt % choices.len()].to_string()
    }

    /// After this, a repeated prompt counts as new.
    pub fn reset_prompt_counts(&mut self) {
        self.prompt_counts.clear();
    }

    pub fn has_named_both(&self) -> bool {
        self.names.len() >= 2
    }

    /// Whether an input from this responder can have caused `exception`.
    pub fn may_have_caused(&self, exception: &Exception) -> bool {
        let is_value_error = contains_word("ValueError KeyError IndexError", &exception.kind);
        let quotes_name = self.names.iter().any(|name| exception.message.contains(name));
        let is_source_error =
            contains_word("SyntaxError ImportError ModuleNotFoundError", &exception.kind);
        !is_source_error
            && (quotes_name || self.has_guessed || (is_value_error && !self.names.is_empty()))
    }

    fn choose_coin_call(
        &mut self,
        prompt_text: &str,
        expects_number: bool,
        attempt: usize,
    ) -> String {
        let (input_pairs, is_explicit) = list_coin_inputs(prompt_text, expects_number);
        let call = input_pairs[attempt % input_pairs.len()][self.called_face].clone();
        // A program that rejects one spelling and accepts another has understood the call.
        self.coin_call = Some((call.clone(), is_explicit || attempt > 0));
        call
    }

    fn choose_name(&mut self, words: &[String]) -> String {
        let has = |list: &str| has_any_word(words, list);
        let find_index = |first: &str, second: &str| match (has(first), has(second)) {
            (true, false) => Some(0),
            (false, true) => Some(1),
            _ => None,
        };
        let player_index = find_index("1 first one", "2 second two");
        if has("names") && player_index.is_none() && find_index("x", "o").is_none() {
            self.names.extend(OTHER_NAMES);
            return OTHER_NAMES.join(if has("comma commas") { "," } else { " " });
        }
        let name = match (player_index, find_index("x", "o")) {
            _ if has("winner wins won") => WINNER_NAME,
            (None, None) if self.is_winning_click => WINNER_NAME,
            // At the console, player 1 is whoever is asked first, with either mark.
            (None, Some(_)) if self.is_console => PLAYER_NAMES[self.names.len() % 2],
            (None, Some(mark)) => MARK_NAMES[mark],
            (Some(player_index), _) => PLAYER_NAMES[player_index],
            _ => OTHER_NAMES[self.names.len() % 2],
        };
        self.names.push(name);
        name.to_string()
    }
}

/// Returns the spelling that `prompt_text` uses, then the other spellings in `inputs`.
fn list_yes_no_inputs<'a>(prompt_text: &'a str, inputs: &'a str) -> Vec<&'a str> {
    let spellings = prompt_text.split(|character: char| !character.is_alphabetic());
    let offered = spellings.filter(|word| contains_word(inputs, &word.to_lowercase()));
    offered.rev().chain(inputs.rsplit(' ')).collect()
}
