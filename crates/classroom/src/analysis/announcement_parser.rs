//! Finds claims such as "X wins" and "It's a tie" in a message. It matches a few patterns and has
//! no grammar. Anything else gives `unsure`.

use engine::game::rules::Player;

use crate::analysis::tokenizer::{
    MARK_NAMES, OTHER_NAMES, PLAYER_NAMES, WINNER_NAME, contains_word, is_number, split_words,
};

const WIN_WORDS: &str = "win wins won gana ganó gano gagne gagné gewinnt gewonnen vince vinto venceu \
    ganhou wint wygrywa wygrał выиграл победил menang kazandı thắng 获胜 赢了 赢 胜利 승리";
const WINNER_WORDS: &str = "winner victor victory victorious champion ganador gagnant vainqueur gewinner \
    sieger vincitore vencedor winnaar zwycięzca победитель pemenang kazanan";
const DEFEAT_WORDS: &str = "beat beats beaten defeats defeated against";
const LOSS_WORDS: &str = "lose loses lost loser";
const CONGRATULATION_WORDS: &str = "congratulations congrats congratulation";
const TIE_WORDS: &str = "tie tied draw stalemate cat cats empate unentschieden égalité nul pareggio \
    gelijkspel remis ничья 平局";
const PLAYER_WORDS: &str =
    "player p jugador joueur spieler giocatore jogador speler gracz игрок 玩家";
/// These words are ignored in a claim.
const FILLER_WORDS: &str = "the a an game match round this is has was and it its s you goes to for \
    over ends ended in with as our el es ha le est der ist hat das spiel il è é de heeft";
/// A sentence with one of these words is an instruction, a question, an earlier result or debug
/// output.
const HEDGE_WORDS: &str = "if can could will would may might must should did who whether check checking \
    needs need not no t none nobody neither false true yet first debug last previous";

/// A way to name a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayerReference {
    Mark(Player),
    /// 0 for player 1, and 1 for player 2.
    Index(usize),
    /// Probably that player: the first or second name that was asked for.
    LikelyIndex(usize),
    /// The starter's value for X, or a typo for the letter O.
    Zero,
    Winner,
}

/// Maps marks and player numbers to the players of one game, as far as they are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PlayerMapping {
    pub plays_x: Option<Player>,
    pub player_one: Option<Player>,
    pub winner: Option<Player>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claim {
    /// None for a tie.
    pub winner: Option<Player>,
    /// Only an unambiguous claim can cause a `fail`.
    pub is_unambiguous: bool,
}

impl PlayerMapping {
    pub fn resolve_reference(&self, name: PlayerReference) -> Option<Player> {
        match name {
            PlayerReference::Mark(Player::X) => self.plays_x,
            PlayerReference::Mark(Player::O) => self.plays_x.map(Player::other),
            PlayerReference::Index(0) | PlayerReference::LikelyIndex(0) => self.player_one,
            PlayerReference::Index(_) | PlayerReference::LikelyIndex(_) => {
                self.player_one.map(Player::other)
            }
            PlayerReference::Zero => {
                self.plays_x.filter(|&x| self.winner == Some(x)).map(Player::other)
            }
            PlayerReference::Winner => self.winner,
        }
    }
}

pub fn parse_claims(message: &str, players: PlayerMapping) -> Vec<Claim> {
    let mut claims = Vec::new();
    // Most messages are prompts, or rows of a board.
    let is_result_word = |word: &String| {
        [WIN_WORDS, WINNER_WORDS, DEFEAT_WORDS, CONGRATULATION_WORDS, TIE_WORDS]
            .iter()
            .any(|list| contains_word(list, word))
    };
    if !split_words(message).iter().any(is_result_word) {
        return claims;
    }
    for line in message.lines() {
        let is_statement = !line.contains('?') || line.contains(['!', '.']);
        // "X for the win!" can come before a move.
        let is_cheer = line.to_lowercase().contains("for the win");
        let can_be_unambiguous = is_statement && !is_cheer && !is_hedged(&split_words(line));
        for clause in split_clauses(line) {
            for claim in parse_clause(&clause, players) {
                claims.push(Claim {
                    is_unambiguous: claim.is_unambiguous && can_be_unambiguous,
                    ..claim
                });
            }
        }
    }
    // For example, a dialog's title and its text.
    if claims.is_empty() && message.trim().contains('\n') {
        claims = parse_clause(message, players);
        claims.iter_mut().for_each(|claim| claim.is_unambiguous = false);
    }
    claims
}

/// For example "Congratulations Ann, you lose!", if Ann has won.
pub fn says_winner_lost(message: &str, players: PlayerMapping) -> bool {
    let (pattern, _) = encode_words(&split_words(message), players);
    players.winner.is_some_and(|winner| pattern.contains(&format!("{winner}L")))
}

/// Returns `line`, its sentences, and their clauses. "X wins: 3" is not split.
fn split_clauses(line: &str) -> Vec<String> {
    let mut clauses = vec![line.to_string()];
    for sentence in line.replace(" - ", ".").split(['.', '!', ';', '|', '—']) {
        clauses.push(sentence.to_string());
        let is_value = |word: &String| is_number(word) || contains_word("true false none", word);
        let after_colons = sentence.split(':').skip(1);
        if !after_colons
            .filter_map(|rest| split_words(rest).into_iter().next())
            .any(|word| is_value(&word))
        {
            clauses.extend(sentence.split([',', ':']).map(String::from));
        }
    }
    clauses
}

/// Encodes each word as a letter, and matches the letters against a few patterns.
fn parse_clause(clause: &str, players: PlayerMapping) -> Vec<Claim> {
    let words = split_words(clause);
    let has_phrase =
        |phrase: &str| format!(" {} ", words.join(" ")).contains(&format!(" {phrase} "));
    if ["nobody wins", "nobody won", "no one wins", "no one won", "no winner"]
        .into_iter()
        .any(has_phrase)
    {
        return vec![Claim { winner: None, is_unambiguous: false }];
    }
    if is_hedged(&words) {
        return Vec::new();
    }
    let (pattern, is_certain) = encode_words(&words, players);
    let mut claims = Vec::new();
    if pattern.contains('T') && !pattern.contains("T#") {
        claims
            .push(Claim { winner: None, is_unambiguous: pattern.chars().all(|kind| kind == 'T') });
    }
    for player in [Player::X, Player::O] {
        // N is this player, and M the other.
        let pattern = pattern.replace(&player.to_string(), "N").replace(['X', 'O'], "M");
        let is_exact = ["NW", "WN", "NR", "RN", "WyN", "NBM", "NWBM", "MByN"].contains(&&*pattern);
        let has = |subpattern: &str| {
            pattern.contains(subpattern) && !pattern.contains(&format!("{subpattern}#"))
        };
        if is_exact || ["NW", "RN", "NR", "NBM", "WyN", "CN"].into_iter().any(has) {
            claims.push(Claim { winner: Some(player), is_unambiguous: is_exact && is_certain });
        }
    }
    claims
}

/// Encodes players as X and O, a number as `#`, and an unknown word as `?`. Also returns whether
/// every player reference is certain.
fn encode_words(words: &[String], players: PlayerMapping) -> (String, bool) {
    let names = find_player_references(words);
    let mut pattern = String::new();
    for (index, (word, name)) in words.iter().zip(&names).enumerate() {
        let kind = match name.map(|name| players.resolve_reference(name)) {
            Some(Some(Player::X)) => 'X',
            Some(Some(Player::O)) => 'O',
            Some(None) => '?',
            // "X wins in 5 moves" is not a score.
            None if word == "in" && words.get(index + 1).is_some_and(|next| is_number(next)) => '?',
            None if contains_word(FILLER_WORDS, word) || contains_word(PLAYER_WORDS, word) => {
                continue;
            }
            None if contains_word(WIN_WORDS, word) => 'W',
            None if contains_word(WINNER_WORDS, word) => 'R',
            None if contains_word(DEFEAT_WORDS, word) => 'B',
            None if contains_word(CONGRATULATION_WORDS, word) => 'C',
            None if contains_word(TIE_WORDS, word) => 'T',
            None if contains_word(LOSS_WORDS, word) => 'L',
            None if word == "by" => 'y',
            None if is_number(word) => '#',
            None => '?',
        };
        // "Player 1 (X)" is one name.
        if !("XO".contains(kind) && pattern.ends_with(kind)) {
            pattern.push(kind);
        }
    }
    (pattern, !names.iter().any(|name| matches!(name, Some(PlayerReference::LikelyIndex(_)))))
}

fn is_hedged(words: &[String]) -> bool {
    let names = find_player_references(words);
    words.iter().zip(names).any(|(word, name)| name.is_none() && contains_word(HEDGE_WORDS, word))
}

/// Returns the player reference that each word is, if it is one.
pub fn find_player_references(words: &[String]) -> Vec<Option<PlayerReference>> {
    let get_word =
        |index: Option<usize>| index.and_then(|index| words.get(index)).map_or("", String::as_str);
    let has_other_name = words.iter().any(|word| parse_player_reference(word).is_some());
    let mut names = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let (before, after) = (get_word(index.checked_sub(1)), get_word(Some(index + 1)));
        let is_subject = contains_word(WIN_WORDS, after)
            || contains_word(WINNER_WORDS, before)
            || before == "is";
        let refers_to_player =
            contains_word(PLAYER_WORDS, before) || (is_subject && !has_other_name);
        names.push(match word.as_str() {
            "0" if refers_to_player => Some(PlayerReference::Zero),
            "1" if refers_to_player => Some(PlayerReference::Index(0)),
            "2" if refers_to_player => Some(PlayerReference::Index(1)),
            "one" if contains_word(PLAYER_WORDS, before) => Some(PlayerReference::Index(0)),
            "two" if contains_word(PLAYER_WORDS, before) => Some(PlayerReference::Index(1)),
            "first" if contains_word(PLAYER_WORDS, after) => Some(PlayerReference::LikelyIndex(0)),
            "second" if contains_word(PLAYER_WORDS, after) => Some(PlayerReference::LikelyIndex(1)),
            _ => parse_player_reference(word),
        });
    }
    names
}

fn parse_player_reference(word: &str) -> Option<PlayerReference> {
    let find_index =
        |names: [&str; 2]| names.iter().position(|name| name.eq_ignore_ascii_case(word));
    if contains_word("x х × ✕ ✖ ❌ xs cross crosses red", word) || find_index(MARK_NAMES) == Some(0)
    {
        Some(PlayerReference::Mark(Player::X))
    } else if contains_word("o о ○ ◯ ⭕ os circle circles noughts green", word)
        || find_index(MARK_NAMES).is_some()
    {
        Some(PlayerReference::Mark(Player::O))
    } else if word.eq_ignore_ascii_case(WINNER_NAME) {
        Some(PlayerReference::Winner)
    } else {
        find_index(PLAYER_NAMES)
            .map(PlayerReference::Index)
            .or(find_index(OTHER_NAMES).map(PlayerReference::LikelyIndex))
    }
}

/// Returns the same pattern for messages that differ only in a player or a number, such as "X's
/// turn" and "O's turn".
pub fn normalize_message(message: &str) -> String {
    let words = split_words(message);
    let mut pattern: Vec<&str> = Vec::new();
    for (word, name) in words.iter().zip(find_player_references(&words)) {
        let is_value = is_number(word) || contains_word("true false", word);
        pattern.push(if name.is_some() || is_value { "_" } else { word });
    }
    // A printed board or list gains marks during a game.
    let is_list = message.contains(['[', '|', '{']) || pattern.len() > 1;
    if is_list && pattern.iter().all(|word| ["_", "none"].contains(word)) {
        return String::new();
    }
    let suffix = if message.trim_end().ends_with('!') { "!" } else { "" };
    pattern.join(" ") + suffix
}

pub fn mentions_winning(message: &str) -> bool {
    split_words(message)
        .iter()
        .any(|word| contains_word(WIN_WORDS, word) || contains_word(WINNER_WORDS, word))
}

/// For example "wins!", which can follow a name that was written earlier.
pub fn lacks_subject(message: &str) -> bool {
    split_words(message).first().is_some_and(|word| contains_word("wins won is has", word))
}
