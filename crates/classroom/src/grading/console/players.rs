//! Determines who moves first, and with which mark.
//!
//! The names that `check` typed identify the players. If the output does not connect a name with
//! the first move, the numbers that `checkStatus` returns do.

use engine::game::rules::Player;

use crate::analysis::announcement_parser::{PlayerReference, find_player_references};
use crate::analysis::tokenizer::{
    OTHER_NAMES, PLAYER_NAMES, contains_word, has_any_word, split_visible_lines, split_words,
};
use crate::grading::console::criterion::ConsoleCriterion;
use crate::grading::console::scenarios::{Opening, ScenarioKind};
use crate::grading::console::session::GameTrace;

const START_WORDS: &str = "first start starts begin begins";
/// With only these words, `START_WORDS` and a name, a sentence says who starts.
const STATEMENT_WORDS: &str = "you will go goes make makes move moves play plays the game";

/// For each opening, returns the first player's index that most of its wins imply.
pub fn infer_first_players(traces: &[GameTrace]) -> Vec<(Opening, usize)> {
    let read_vote = |trace: &GameTrace| {
        let is_win = matches!(trace.scenario.kind, ScenarioKind::Coin | ScenarioKind::Win);
        let is_complete = is_win && trace.turns.len() == trace.scenario.entries.len();
        let results = trace.turns.last()?.segment.list_results(ConsoleCriterion::CheckStatus);
        let find_index = |it: &&str| ["1", "2"].iter().position(|n| *n == normalize_status(it));
        let winner_index = results.iter().find_map(find_index).filter(|_| is_complete)?;
        Some((trace.scenario.opening, (winner_index + trace.turns.len() + 1) % 2))
    };
    let mut votes: Vec<(Opening, usize)> = traces.iter().filter_map(read_vote).collect();
    let all_votes = votes.clone();
    // The most frequent vote for an opening comes first.
    votes.sort_by_cached_key(|vote| all_votes.iter().filter(|other| *other != vote).count());
    votes
}

/// Rust returns an `Ending` instead of the assignment's number.
pub fn normalize_status(result: &str) -> &str {
    match result {
        "Some(Tie)" => "0",
        "Some(Player1Won)" => "1",
        "Some(Player2Won)" => "2",
        number => number,
    }
}

/// Returns 0 if the output says that player 1 moves first, or 1 if player 2 does.
pub fn find_first_player(trace: &GameTrace, first_mark: Option<Player>) -> Option<usize> {
    let by_mark = || find_mark_owner(trace, first_mark?);
    let (index, is_typed_name) = find_prompted_player(trace).unzip();
    if is_typed_name == Some(true) {
        return index;
    }
    // A program can call whoever starts "player 1".
    match (index.or_else(by_mark), find_stated_player(trace)) {
        (Some(one), Some((other, _))) if one != other => None,
        (one, other) => one.or(other.map(|(index, _)| index)),
    }
}

/// Returns a sentence such as "Ann goes first", if the other player's name is in the first prompt.
pub fn find_wrong_statement(trace: &GameTrace) -> Option<String> {
    let (stated_index, sentence) = find_stated_player(trace)?;
    let mut words = split_words(&sentence);
    words.retain(|word| !contains_word(STATEMENT_WORDS, word) && !contains_word(START_WORDS, word));
    let is_contradicted = find_prompted_player(trace)? == (1 - stated_index, true);
    (is_contradicted && words.len() == 1).then_some(sentence)
}

/// Returns the mark that the output assigns to the first move.
pub fn find_announced_mark(trace: &GameTrace) -> Option<Player> {
    let prompt = list_prompt_lines(trace).into_iter().next()?;
    find_named_mark(&prompt).or_else(|| {
        let is_x = find_mark_owner(trace, Player::X)? == find_named_player(&prompt)?;
        Some(if is_x { Player::X } else { Player::O })
    })
}

/// Also returns whether the prompt has a name that `check` typed.
fn find_prompted_player(trace: &GameTrace) -> Option<(usize, bool)> {
    list_prompt_lines(trace).iter().find_map(|line| {
        let has_name = |name: &&str| line.to_lowercase().contains(&name.to_lowercase());
        Some((find_named_player(line)?, [PLAYER_NAMES, OTHER_NAMES].concat().iter().any(has_name)))
    })
}

/// Returns the last line of words before the first move, and then the nearby lines about a turn.
fn list_prompt_lines(trace: &GameTrace) -> Vec<String> {
    let has_words = |line: &String| line.contains(char::is_alphabetic);
    let mut lines = split_visible_lines(&trace.output_after_call).into_iter().rev();
    let last_line = lines.by_ref().take(2).find(has_words);
    let earlier_lines = lines.take_while(has_words).take(2);
    let is_about_turn = |line: &String| has_any_word(&split_words(line), "turn move");
    last_line.into_iter().chain(earlier_lines.filter(is_about_turn)).collect()
}

/// Reads a sentence such as "Ann goes first".
fn find_stated_player(trace: &GameTrace) -> Option<(usize, String)> {
    let text = anstream::adapter::strip_str(&trace.output_after_call).to_string();
    let is_about_start = |it: &&str| has_any_word(&split_words(it), START_WORDS);
    let mut sentences = text.split(['\n', '.', '!']).filter(is_about_start);
    sentences.find_map(|it| Some((find_named_player(it)?, it.trim().to_string())))
}

/// Reads text such as "Ann: 'o'", or "Name for O: Ann". The last such text is used, because marks
/// can be reassigned after the coin flip.
fn find_mark_owner(trace: &GameTrace, mark: Player) -> Option<usize> {
    let read_clause = |clause: &str| {
        let is_other_mark = find_named_mark(clause)? != mark;
        Some(find_named_player(clause)? ^ usize::from(is_other_mark))
    };
    split_visible_lines(&trace.startup.transcript).iter().rev().find_map(|line| {
        let clauses = line.replace(" and ", ",");
        clauses.rsplit([',', ';', '.', '|']).find_map(read_clause).or_else(|| read_clause(line))
    })
}

/// Returns the index of the player that `text` names, if it names exactly one.
pub fn find_named_player(text: &str) -> Option<usize> {
    let words = split_words(text);
    let mut player_indexes = Vec::new();
    for (word, name) in words.iter().zip(find_player_references(&words)) {
        // The "first player" is whoever starts.
        if let Some(
            PlayerReference::Index(player_index) | PlayerReference::LikelyIndex(player_index),
        ) = name
            && !contains_word("first second", word)
        {
            player_indexes.push(player_index);
        }
    }
    player_indexes.dedup();
    if let [player_index] = player_indexes[..] { Some(player_index) } else { None }
}

fn find_named_mark(text: &str) -> Option<Player> {
    let words = split_words(text);
    let has = |list: &str| has_any_word(&words, list);
    match (has("x"), has("o")) {
        (true, false) => Some(Player::X),
        (false, true) => Some(Player::O),
        _ => None,
    }
}
