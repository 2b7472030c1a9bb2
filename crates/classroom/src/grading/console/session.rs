//! Plays one console game: responds to the startup prompts, sends the moves, and records everything
//! that the program does.

use std::collections::HashMap;

use engine::game::rules::{Board, Player, is_over};

use crate::analysis::prompt::{PromptKind, PromptResponder, build_prompt_text, classify_prompt};
use crate::analysis::tokenizer::split_visible_lines;
use crate::grading::console::criterion::ConsoleCriterion;
use crate::grading::console::probes::{PromptProbe, PromptRole, create_settings};
use crate::grading::console::scenarios::Scenario;
use crate::runner::protocol::Prompt;
use crate::runner::response::{Response, RunError};
use crate::runner::solution::SolutionProcess;
use crate::runner::source::SolutionSource;

const MAX_PROMPT_COUNT: usize = 25;

/// Plays the games of one program, and remembers what it has learned about each prompt's site.
#[derive(Clone)]
pub struct ConsolePlayer<'a> {
    pub source: &'a SolutionSource,
    roles: HashMap<i64, PromptRole>,
    /// How many of the likely inputs to skip, because they end the program.
    pub skipped_input_counts: HashMap<i64, usize>,
}

pub struct GameTrace {
    pub scenario: Scenario,
    /// Whether the game had a process of its own.
    pub is_fresh: bool,
    /// Everything before the first move.
    pub startup: OutputSegment,
    /// The site of each prompt before the first move.
    pub startup_sites: Vec<i64>,
    /// The output between the call of the coin and the first move.
    pub output_after_call: String,
    /// The prompt for the call of the coin.
    pub coin_prompt: String,
    /// Its state at the first move.
    pub responder: PromptResponder,
    pub turns: Vec<Turn>,
}

/// What the program did between two moves, or before the first.
#[derive(Default)]
pub struct OutputSegment {
    /// It has no `text_outputs`, because `output` has that text.
    pub response: Response,
    /// Printed text and prompts.
    pub output: String,
    /// The same, with the input lines.
    pub transcript: String,
    pub inputs: Vec<String>,
    /// Whether the segment ends at a prompt for a move.
    pub asks_for_move: bool,
    /// Whether an input after the move was a guess.
    pub has_guessed: bool,
}

pub struct Turn {
    /// None if the entry is invalid.
    pub square: Option<usize>,
    /// Its first input is the entry.
    pub segment: OutputSegment,
}

struct ConsoleSession<'a, 'b> {
    player: &'b mut ConsolePlayer<'a>,
    solution: SolutionProcess,
    responder: PromptResponder,
    seed: u64,
    board: Board,
    /// Every line that was sent in this game.
    inputs: Vec<String>,
    /// The sites of the prompts that were answered between moves.
    turn_sites: Vec<i64>,
    segment: OutputSegment,
    /// The text that was printed since the last prompt.
    printed: String,
}

impl<'a> ConsolePlayer<'a> {
    pub fn new(source: &'a SolutionSource) -> ConsolePlayer<'a> {
        ConsolePlayer { source, roles: HashMap::new(), skipped_input_counts: HashMap::new() }
    }

    pub fn play_scenario(&mut self, scenario: &Scenario, is_fresh: bool) -> GameTrace {
        let seed = scenario.opening.seed;
        let (solution, start) =
            SolutionProcess::start_solution(self.source, create_settings(seed, !is_fresh));
        let mut session = ConsoleSession {
            player: self,
            solution,
            responder: PromptResponder::from_called_face(scenario.opening.called_face),
            seed,
            board: [None; 9],
            inputs: Vec::new(),
            turn_sites: Vec::new(),
            segment: OutputSegment::default(),
            printed: String::new(),
        };
        session.append_response(start);
        let mut trace = session.respond_to_startup_prompts(scenario, is_fresh);
        session.send_moves(&mut trace);
        trace
    }
}

impl GameTrace {
    /// Whether the runner ended the game, such as for an endless loop.
    pub fn was_stopped(&self) -> bool {
        let mut errors = self.list_segments().flat_map(|segment| &segment.response.run_error);
        errors.any(|error| !matches!(error, RunError::Exception(_)))
    }

    pub fn list_segments(&self) -> impl Iterator<Item = &OutputSegment> {
        [&self.startup].into_iter().chain(self.turns.iter().map(|turn| &turn.segment))
    }
}

impl OutputSegment {
    pub fn split_output(&self) -> Vec<String> {
        split_visible_lines(&self.output)
    }

    pub fn has_entered(&self, criterion: ConsoleCriterion) -> bool {
        self.response.entered_functions.iter().any(|name| criterion.has_function_name(name))
    }

    /// Returns the result of each call of the function for `criterion`.
    pub fn list_results(&self, criterion: ConsoleCriterion) -> Vec<&str> {
        let calls =
            self.response.calls.iter().filter(|call| criterion.has_function_name(&call.name));
        calls.filter_map(|call| call.result.as_deref()).collect()
    }

    /// Whether the first call of `isValid` refused the entry.
    pub fn is_refused(&self) -> bool {
        let results = self.list_results(ConsoleCriterion::IsValid);
        results.first().is_some_and(|result| ["False", "false", "None", "0"].contains(result))
    }
}

impl ConsoleSession<'_, '_> {
    fn respond_to_startup_prompts(&mut self, scenario: &Scenario, is_fresh: bool) -> GameTrace {
        let (mut startup_sites, mut coin_prompt, mut call_offset) = (Vec::new(), String::new(), 0);
        let mut coin_site = None;
        while startup_sites.len() < MAX_PROMPT_COUNT
            && let Some(prompt) = self.find_other_prompt()
        {
            let text = build_prompt_text(&prompt.text, &self.printed);
            let can_be_call = coin_site.is_none() && self.responder.has_named_both();
            let kind = match classify_prompt(&text) {
                _ if coin_site == Some(prompt.site) => PromptKind::CoinCall,
                PromptKind::Unknown if can_be_call => PromptKind::CoinCall,
                PromptKind::PlayAgain => PromptKind::YesOrNo,
                kind => kind,
            };
            let skipped_count = self.player.skipped_input_counts.get(&prompt.site);
            self.responder.skipped_input_count = skipped_count.copied().unwrap_or(0);
            let line = self.responder.choose_input(kind, &text, prompt.expects_number);
            if kind == PromptKind::CoinCall {
                (coin_site, call_offset) = (Some(prompt.site), self.segment.output.len());
                coin_prompt = text;
                if let Some((_, is_understood)) = &mut self.responder.coin_call {
                    *is_understood |= self.player.roles[&prompt.site] == PromptRole::Validating;
                }
            }
            startup_sites.push(prompt.site);
            self.send_line(&line);
        }
        self.responder.skipped_input_count = 0;
        GameTrace {
            scenario: scenario.clone(),
            is_fresh,
            output_after_call: self.segment.output[call_offset..].to_string(),
            startup: std::mem::take(&mut self.segment),
            startup_sites,
            coin_prompt,
            responder: self.responder.clone(),
            turns: Vec::new(),
        }
    }

    fn send_moves(&mut self, trace: &mut GameTrace) {
        let (mut mover, mut asks_for_move) = (Player::X, trace.startup.asks_for_move);
        for entry in &trace.scenario.entries {
            if !asks_for_move {
                break;
            }
            let is_free = |n: &usize| (1..=9).contains(n) && self.board[n - 1].is_none();
            let square = entry.parse().ok().filter(is_free);
            if let Some(square) = square {
                self.board[square - 1] = Some(mover);
                mover = mover.other();
            }
            self.send_line(entry);
            self.respond_between_moves(&trace.startup_sites);
            asks_for_move = self.segment.asks_for_move;
            trace.turns.push(Turn { square, segment: std::mem::take(&mut self.segment) });
        }
    }

    /// Responds to pauses and confirmations, until a move is asked for or the game has ended.
    fn respond_between_moves(&mut self, startup_sites: &[i64]) {
        self.responder.reset_prompt_counts();
        while self.segment.inputs.len() < MAX_PROMPT_COUNT
            && let Some(prompt) = self.find_other_prompt()
        {
            let text = build_prompt_text(&prompt.text, &self.printed);
            let kind = classify_prompt(&text);
            let is_confirmation =
                kind == PromptKind::YesOrNo && !self.segment.has_entered(ConsoleCriterion::Move);
            let is_understood = kind == PromptKind::Pause || is_confirmation;
            let is_for_next_game = match kind {
                PromptKind::PlayAgain => true,
                PromptKind::Name | PromptKind::CoinCall => startup_sites.contains(&prompt.site),
                _ => false,
            };
            let is_part_of_turn = is_understood || self.turn_sites.contains(&prompt.site);
            if is_for_next_game || is_over(&self.board) && !is_part_of_turn {
                return;
            }
            self.turn_sites.push(prompt.site);
            self.segment.has_guessed |= !is_understood;
            let line = self.responder.choose_input(kind, &text, prompt.expects_number);
            self.send_line(&line);
        }
    }

    /// Returns the pending prompt, unless it is for a move. Then it sets `asks_for_move`.
    fn find_other_prompt(&mut self) -> Option<Prompt> {
        let prompt = self.segment.response.prompt.as_ref()?;
        let probe = PromptProbe {
            source: self.player.source,
            seed: self.seed,
            earlier_inputs: &self.inputs,
        };
        let entry = self.player.roles.entry(prompt.site);
        let role = entry.or_insert_with(|| probe.find_role(prompt.site, &self.board));
        self.segment.asks_for_move = *role == PromptRole::Move;
        (!self.segment.asks_for_move).then(|| prompt.clone())
    }

    fn send_line(&mut self, line: &str) {
        self.inputs.push(line.to_string());
        self.segment.inputs.push(line.to_string());
        self.segment.transcript.extend([line, "\n"]);
        self.segment.output += "\n";
        let response = self.solution.send_line(line);
        self.append_response(response);
    }

    fn append_response(&mut self, response: Response) {
        self.printed = response.collect_printed_text();
        let prompt = response.prompt.as_ref().map_or("", |prompt| &prompt.text);
        self.segment.output.extend([&self.printed, prompt]);
        self.segment.transcript.extend([&self.printed, prompt]);
        self.segment.response.append_response(Response { text_outputs: Vec::new(), ..response });
    }
}
