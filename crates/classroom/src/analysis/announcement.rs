//! Decides whether the result of a game was announced. It discards the messages that also occur at
//! other moves, and compares the rest across X's wins, O's wins and ties.

use std::collections::HashSet;

use crate::analysis::announcement_parser::{
    Claim, PlayerMapping, lacks_subject, mentions_winning, normalize_message, parse_claims,
    says_winner_lost,
};

/// The messages at the move that ended a game. `players.winner` is None at a tie.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FinalOutput {
    pub players: PlayerMapping,
    pub messages: Vec<String>,
    /// Set if there is output that a person might read as an announcement, and `check` cannot
    /// parse.
    pub unreadable_reason: Option<String>,
}

/// Each string quotes the relevant messages.
#[derive(Clone, Debug, PartialEq)]
pub enum Announcement {
    Correct,
    Missing,
    Incorrect(String),
    SameForBoth(String),
    /// The same messages at a win and at a tie.
    SameForTie(String),
    /// Holds the complete reason for `unsure`.
    Unclear(String),
}

/// A program's messages across many games.
#[derive(Clone, Default)]
pub struct MessageIndex {
    /// The patterns of the messages that occur during a game.
    baseline_patterns: HashSet<String>,
    /// The same messages as they were written. Most repeat, and finding a pattern is slow.
    baseline_messages: HashSet<String>,
    final_outputs: Vec<FinalOutput>,
}

impl MessageIndex {
    pub fn add_baseline_messages(&mut self, messages: &[String]) {
        for message in messages {
            if !self.baseline_messages.contains(message) {
                self.baseline_messages.insert(message.clone());
                self.baseline_patterns.insert(normalize_message(message));
            }
        }
    }

    pub fn add_final_output(&mut self, output: &FinalOutput) {
        if !self.final_outputs.contains(output) {
            self.final_outputs.push(output.clone());
        }
    }

    pub fn is_baseline_message(&self, message: &str) -> bool {
        let has_pattern = |text: &str| self.baseline_patterns.contains(&normalize_message(text));
        // Debug output can say "winner: None" during a game, and "winner: 0" at its end.
        self.baseline_messages.contains(message)
            || has_pattern(message)
            || has_pattern(&message.replace(char::is_numeric, " None "))
    }

    pub fn classify_announcement(&self, output: &FinalOutput) -> Announcement {
        let new_messages = self.filter_new_messages(output);
        if let Some(announcement) = classify_by_claims(output, &new_messages) {
            return announcement;
        }
        if let Some(unreadable_reason) = &output.unreadable_reason {
            return Announcement::Unclear(format!(
                "At {}, {unreadable_reason}.",
                describe_outcome(output)
            ));
        }
        if new_messages.is_empty() {
            // For example, a score that increases.
            return match output.messages.iter().find(|message| mentions_winning(message)) {
                Some(message) if message.contains(char::is_numeric) => {
                    self.describe_unclear(output, std::slice::from_ref(message))
                }
                _ => Announcement::Missing,
            };
        }
        if new_messages.iter().any(|message| lacks_subject(message)) {
            return self.describe_unclear(output, &new_messages);
        }
        for other in &self.final_outputs {
            let other_messages = self.filter_new_messages(other);
            let is_subset = new_messages.iter().all(|message| other_messages.contains(message));
            if is_subset && other.players.winner.is_some() != output.players.winner.is_some() {
                return Announcement::SameForTie(quote_messages(&new_messages));
            }
            if other_messages == new_messages && has_different_winner(output, other) {
                return Announcement::SameForBoth(quote_messages(&new_messages));
            }
        }
        self.describe_unclear(output, &new_messages)
    }

    fn filter_new_messages(&self, output: &FinalOutput) -> Vec<String> {
        output
            .messages
            .iter()
            .filter(|message| !self.is_baseline_message(message))
            .cloned()
            .collect()
    }

    fn describe_unclear(&self, output: &FinalOutput, new_messages: &[String]) -> Announcement {
        let mut reason =
            format!("At {} it says {}", describe_outcome(output), quote_messages(new_messages));
        let has_other_outcome = |other: &&FinalOutput| match output.players.winner {
            Some(_) => has_different_winner(output, other),
            None => other.players.winner.is_some(),
        };
        if let Some(other) = self.final_outputs.iter().find(has_other_outcome) {
            reason += &format!(
                ", and at {} {}",
                describe_outcome(other),
                quote_messages(&self.filter_new_messages(other))
            );
        }
        Announcement::Unclear(reason + ". A person must say whether that gives the result.")
    }
}

fn classify_by_claims(output: &FinalOutput, new_messages: &[String]) -> Option<Announcement> {
    let actual_winner = output.players.winner;
    let mut is_correct = false;
    let mut is_contradicted = new_messages.iter().any(|it| says_winner_lost(it, output.players));
    for message in new_messages {
        for claim in parse_claims(message, output.players) {
            // At a win, "no winner" can be the result of checking the other player.
            let is_negligible = claim == Claim { winner: None, is_unambiguous: false };
            if claim.winner == actual_winner {
                is_correct = true;
            } else if claim.is_unambiguous {
                return Some(Announcement::Incorrect(quote_messages(std::slice::from_ref(
                    message,
                ))));
            } else if !is_negligible {
                is_contradicted = true;
            }
        }
    }
    let is_correct = is_correct || is_correct_across_messages(output, new_messages);
    (is_correct && !is_contradicted).then_some(Announcement::Correct)
}

/// For example, "Winner:" followed by a separate "X".
fn is_correct_across_messages(output: &FinalOutput, new_messages: &[String]) -> bool {
    let mut winners = Vec::new();
    for pair in output
        .messages
        .windows(2)
        .filter(|pair| pair.iter().any(|message| new_messages.contains(message)))
    {
        let claims = parse_claims(&pair.join(" "), output.players);
        winners
            .extend(claims.iter().filter(|claim| claim.is_unambiguous).map(|claim| claim.winner));
    }
    !winners.is_empty() && winners.iter().all(|&winner| winner == output.players.winner)
}

/// The winners must differ in both mark and player number, where those are known.
fn has_different_winner(one: &FinalOutput, other: &FinalOutput) -> bool {
    let (Some(first), Some(second)) = (one.players.winner, other.players.winner) else {
        return false;
    };
    let mut differences = Vec::new();
    for mappings in [
        (one.players.plays_x, other.players.plays_x),
        (one.players.player_one, other.players.player_one),
    ] {
        if let (Some(first_mapping), Some(second_mapping)) = mappings {
            differences.push((first == first_mapping) != (second == second_mapping));
        }
    }
    !differences.is_empty() && !differences.contains(&false)
}

pub fn describe_outcome(output: &FinalOutput) -> &'static str {
    let PlayerMapping { winner, plays_x, .. } = output.players;
    match (winner, plays_x) {
        (None, _) => "a tie",
        (_, None) => "a win",
        _ if winner == plays_x => "X's win",
        _ => "O's win",
    }
}

fn quote_messages(messages: &[String]) -> String {
    if messages.is_empty() {
        return "nothing".to_string();
    }
    let shorten = |message: &String| message.trim().chars().take(80).collect::<String>();
    let quotes: Vec<String> =
        messages.iter().take(4).map(|message| format!("\"{}\"", shorten(message))).collect();
    quotes.join(" and ").replace('\n', " / ")
}
