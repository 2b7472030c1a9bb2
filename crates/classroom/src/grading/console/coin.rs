//! Checks `flipCoin` across all games: its results, and which player then starts.

use crate::analysis::prompt::get_last_line;
use crate::analysis::tokenizer::{contains_word, has_any_word, split_words};
use crate::grading::console::criterion::ConsoleCriterion::{CheckStatus, FlipCoin};
use crate::grading::console::findings::{Findings, GamePrefix};
use crate::grading::console::game_checker::GameResult;
use crate::grading::console::players;
use crate::grading::console::scenarios::{SEED_COUNT, ScenarioKind};
use crate::grading::console::session::GameTrace;

const FACE_NAMES: [&str; 2] = ["heads", "tails"];
const FACE_WORDS: [&str; 2] = ["head heads", "tail tails"];
/// With only these words and a face, a sentence states the result of the flip.
const RESULT_WORDS: &str = "it s is was the coin flip toss result landed lands on shows came up";

/// One game's coin flip, and its effect.
struct Toss<'a> {
    trace: &'a GameTrace,
    /// The last 0 or 1 that `flipCoin` gave before the first move.
    coin: usize,
    is_player_1_first: bool,
    /// Whether the output after the call mentions heads, and tails.
    mentions_face: [bool; 2],
}

pub fn check_coin<'a>(results: &[GameResult<'a>], findings: &mut Findings<'a>) {
    let is_toss = |it: &&GameResult| {
        it.trace.scenario.kind == ScenarioKind::Coin && !it.trace.turns.is_empty()
    };
    let games: Vec<&GameResult> = results.iter().filter(is_toss).collect();
    let mut coins = Vec::new();
    for GameResult { trace, .. } in &games {
        match trace.startup.list_results(FlipCoin).last() {
            Some(&"0") => coins.push(0),
            Some(&"1") => coins.push(1),
            Some(&"True" | &"False") => {
                return findings.add_inconclusive(FlipCoin, "It gives True or False, for 1 or 0.");
            }
            Some(other) => {
                let game = GamePrefix::from_startup(trace);
                findings.add_violation(FlipCoin, game, "0 or 1", &format!("it gave {other}"));
                return;
            }
            None => {
                let reason = "It does not return before the first move.";
                return findings.add_inconclusive(FlipCoin, reason);
            }
        }
    }
    let find_statement =
        |game: &&GameResult<'a>| Some((game.trace, players::find_wrong_statement(game.trace)?));
    if let Some((trace, sentence)) = games.iter().find_map(find_statement) {
        let actual = format!("it said \"{sentence}\", and asked the other player to move");
        let game = GamePrefix::from_startup(trace);
        findings.add_violation(FlipCoin, game, "the player who starts is named", &actual);
    }
    let create_toss = |(game, &coin): (&&GameResult<'a>, &usize)| {
        let words = split_words(&game.trace.output_after_call);
        let mentions_face = FACE_WORDS.map(|list| has_any_word(&words, list));
        Some(Toss {
            trace: game.trace,
            coin,
            is_player_1_first: game.first_player? == 0,
            mentions_face,
        })
    };
    let tosses: Vec<Toss> = games.iter().zip(&coins).filter_map(create_toss).collect();
    let mut coin_findings = Findings::default();
    if coins.iter().all(|&coin| coin == coins[0]) {
        // With fewer seeds, equal results can be a coincidence.
        if coins.len() as u64 == 2 * SEED_COUNT {
            let game = GamePrefix::from_startup(games[0].trace);
            let actual = format!("it gave {} in all {} games", coins[0], results.len());
            let expected = "sometimes 0, and sometimes 1";
            findings.add_violation(FlipCoin, game, expected, &actual).needs_every_seed = true;
        }
    } else if 2 * tosses.len() > coins.len() {
        check_first_players(&tosses, &mut coin_findings);
    }

    // If only `checkStatus` tells the players apart, a contradiction can be either function's.
    let is_named = games.iter().all(|game| game.named_first_player.is_some());
    if !is_named && coin_findings.passed_criteria.is_empty() {
        let reason = "It cannot be told from the program's output which player is player 1.";
        findings.add_inconclusive(FlipCoin, reason);
        findings.add_inconclusive(CheckStatus, reason);
    } else {
        findings.merge_findings(coin_findings);
    }
}

fn check_first_players<'a>(tosses: &[Toss<'a>], findings: &mut Findings<'a>) {
    let first = &tosses[0];
    let first_game = GamePrefix::from_startup(first.trace);
    let is_constant = tosses.iter().all(|toss| toss.is_player_1_first == first.is_player_1_first);
    let Some((_, is_understood)) = first.trace.responder.coin_call else {
        if is_constant {
            let actual = "the same player starts, whatever the coin gives";
            findings.add_violation(FlipCoin, first_game, "the coin decides", actual);
        }
        let reason = "The coin decides who starts, but nobody is asked to call it.";
        return findings.add_inconclusive(FlipCoin, reason);
    };
    if let Some(face) = find_named_face(first)
        && tosses.iter().all(|toss| find_named_face(toss) == Some(face))
    {
        if tosses.iter().all(|toss| states_face(toss, face)) {
            let actual = format!("it says {}, whether flipCoin gives 0 or 1", FACE_NAMES[face]);
            findings.add_violation(FlipCoin, first_game, "the coin's real side is shown", &actual);
        }
        findings.add_inconclusive(FlipCoin, "It names the same side of the coin in every game.");
    }

    // The program decides which of 0 and 1 is heads.
    let declared_heads = infer_heads_from_output(tosses).or(infer_heads_from_prompt(first));
    // A program that flips twice can print one result and use the other.
    let follows_named_face = tosses.iter().all(|toss| find_named_face(toss).is_some())
        && tosses
            .iter()
            .any(|toss| find_named_face(toss) != Some(toss.trace.scenario.opening.called_face));
    let get_face = |toss: &Toss, heads: usize| match find_named_face(toss) {
        Some(face) if follows_named_face && toss.trace.startup.list_results(FlipCoin).len() > 1 => {
            face
        }
        _ => usize::from(toss.coin != heads),
    };
    let is_call_correct = |toss: &Toss, heads: usize| {
        toss.trace.scenario.opening.called_face == get_face(toss, heads)
    };
    let find_counterexample =
        |heads| tosses.iter().find(|toss| is_call_correct(toss, heads) != toss.is_player_1_first);
    let heads = declared_heads.unwrap_or(0);
    let Some(toss) = find_counterexample(heads) else {
        return findings.add_pass(FlipCoin);
    };

    let is_reversed = find_counterexample(1 - heads).is_none();
    let depends_only_on_coin =
        |coin| tosses.iter().all(|toss| toss.is_player_1_first == (toss.coin == coin));
    let flips_twice = toss.trace.startup.list_results(FlipCoin).len() > 1;
    let reason = if is_reversed && declared_heads.is_none() {
        "The program does not say which of 0 and 1 is heads."
    } else if is_reversed
        && players::find_named_player(get_last_line(&first.trace.coin_prompt)) == Some(1)
    {
        "It is player 2 who calls the coin."
    } else if !is_understood && !is_reversed {
        "The program may not have understood the spelling of the call."
    } else if (depends_only_on_coin(0) || depends_only_on_coin(1)) && does_call_matter(tosses) {
        "It seems to give who starts, and not the coin."
    } else if flips_twice && !follows_named_face && !does_call_matter(tosses) && !is_constant {
        "The coin is flipped more than once, and it cannot be told which flip counts."
    } else {
        let call = FACE_NAMES[toss.trace.scenario.opening.called_face];
        let coin = FACE_NAMES[get_face(toss, heads)];
        let (expected_player, actual_player) = if toss.is_player_1_first { (2, 1) } else { (1, 2) };
        let expected =
            format!("the call is {call} and the coin {coin}, so player {expected_player} starts");
        let actual = format!("player {actual_player} started");
        findings.add_violation(FlipCoin, GamePrefix::from_startup(toss.trace), &expected, &actual);
        return;
    };
    findings.add_inconclusive(FlipCoin, reason);
}

/// Whether, for one seed, the other call changes the first player.
fn does_call_matter(tosses: &[Toss]) -> bool {
    tosses.iter().any(|toss| {
        let has_same_seed =
            |other: &&Toss| other.trace.scenario.opening.seed == toss.trace.scenario.opening.seed;
        tosses
            .iter()
            .filter(has_same_seed)
            .any(|other| other.is_player_1_first != toss.is_player_1_first)
    })
}

/// A program can also echo the call, so the result is the face that it prints for both calls.
fn infer_heads_from_output(tosses: &[Toss]) -> Option<usize> {
    let is_always_named = |coin: usize, face: usize| {
        tosses.iter().filter(|toss| toss.coin == coin).all(|toss| toss.mentions_face[face])
    };
    let is_only =
        |coin, face: usize| is_always_named(coin, face) && !is_always_named(coin, 1 - face);
    (0..2).find(|&coin| is_only(coin, 0) && is_only(1 - coin, 1))
}

/// From "Enter 0 for heads, 1 for tails".
fn infer_heads_from_prompt(toss: &Toss) -> Option<usize> {
    let (call, _) = toss.trace.responder.coin_call.as_ref()?;
    let words = split_words(&toss.trace.coin_prompt);
    let offers_both = ["0", "1"].iter().all(|digit| words.iter().any(|word| word == digit));
    let entered: usize = call.parse().ok().filter(|&entered| entered < 2 && offers_both)?;
    Some(if toss.trace.scenario.opening.called_face == 0 { entered } else { 1 - entered })
}

/// Whether a whole sentence after the call is such as "Tail!" or "It is tails."
fn states_face(toss: &Toss, face: usize) -> bool {
    toss.trace.output_after_call.split(['\n', '.', '!']).any(|sentence| {
        let mut words = split_words(sentence);
        words.retain(|word| !contains_word(RESULT_WORDS, word));
        matches!(&words[..], [word] if contains_word(FACE_WORDS[face], word))
    })
}

/// Returns the face that is printed after the call, if exactly one is.
fn find_named_face(toss: &Toss) -> Option<usize> {
    (0..2).find(|&face| toss.mentions_face[face] && !toss.mentions_face[1 - face])
}
