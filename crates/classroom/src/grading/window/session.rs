//! A running window program. The session sends clicks, responds to prompts, waits for timers, and
//! resets the board between games.

use engine::game::grid::{Click, find_violated_rule};
use engine::game::rules::{Rule, is_over};

use crate::analysis::announcement::{Announcement, MessageIndex};
use crate::analysis::canvas_observer::CanvasObserver;
use crate::analysis::prompt::{PromptResponder, build_prompt_text, classify_prompt};
use crate::analysis::visibility::has_grid;
use crate::grading::window::rule_checker::{Findings, GameOverRecord, RuleChecker};
use crate::runner::protocol::TextOutput;
use crate::runner::response::{Response, RunError};
use crate::runner::settings::RunSettings;
use crate::runner::solution::SolutionProcess;
use crate::runner::source::SolutionSource;

const MAX_PROMPT_COUNT: usize = 20;
/// In virtual time: the wait after any click, and the wait for output that is still missing.
const SHORT_WAIT_SECONDS: u32 = 2;
const LONG_WAIT_SECONDS: u32 = 30;

/// One click, with its response and findings.
#[derive(Clone)]
pub struct Step {
    pub click: Click,
    pub response: Response,
    pub findings: Findings,
}

pub struct WindowSession {
    source: SolutionSource,
    settings: RunSettings,
    solution: SolutionProcess,
    pub responder: PromptResponder,
    pub checker: RuleChecker,
    pub startup: Response,
    pub startup_messages: Vec<String>,
    /// From the latest response.
    has_timers: bool,
    pub has_been_clicked: bool,
}

impl WindowSession {
    /// Starts the program in an interpreter that has run it before, if one is idle.
    pub fn from_seed(source: &SolutionSource, seed: u64) -> WindowSession {
        WindowSession::new(
            source,
            RunSettings { seed, reuses_process: true, ..RunSettings::default() },
        )
    }

    pub fn new(source: &SolutionSource, settings: RunSettings) -> WindowSession {
        let (mut solution, startup) = SolutionProcess::start_solution(source, settings);
        let mut responder = PromptResponder::default();
        let mut startup = respond_to_prompts(&mut solution, &mut responder, startup);
        // For example, a title screen that is replaced by the grid.
        if startup.state.has_timers
            && !has_grid(&CanvasObserver::new(&startup).0.visible_primitives)
        {
            let later = solution.send_line(&format!("wait {LONG_WAIT_SECONDS}"));
            startup.append_response(respond_to_prompts(&mut solution, &mut responder, later));
        }
        let (checker, startup_messages) = RuleChecker::new(&startup, settings.seed);
        WindowSession {
            source: source.clone(),
            settings,
            solution,
            responder,
            checker,
            has_timers: startup.state.has_timers,
            startup,
            startup_messages,
            has_been_clicked: false,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.solution.has_ended()
    }

    pub fn restart_program(&mut self) {
        self.solution.stop_process();
        *self = WindowSession::new(&self.source, self.settings);
    }

    /// Resets with a right click, or restarts the program if that fails. Returns the messages that
    /// followed.
    pub fn reset_board(&mut self) -> Vec<String> {
        if self.has_been_clicked && !self.has_ended() {
            let reset_step = self.send_click(Click::Right);
            if self.checker.is_tracking_game() {
                self.checker.discard_clicks(usize::MAX);
                return reset_step.findings.baseline_messages;
            }
        }
        if self.has_been_clicked {
            self.restart_program();
        }
        self.startup_messages.clone()
    }

    /// Sends `clicks` until the checker can no longer track the game.
    pub fn play_clicks(&mut self, clicks: &[Click]) -> Vec<Step> {
        let mut steps = Vec::new();
        for &click in clicks {
            let can_restart = click == Click::Right && !self.has_ended();
            if self.checker.is_tracking_game() || can_restart {
                steps.push(self.send_click(click));
            } else {
                break;
            }
        }
        steps
    }

    pub fn send_click(&mut self, click: Click) -> Step {
        self.has_been_clicked = true;
        self.responder.is_winning_click = self.checker.would_win(click);
        let mut response = match click {
            Click::Left(x, y) => self.send_command(&format!("left {x} {y}")),
            Click::Right => {
                // A timer from the end of one game would otherwise fire during the next.
                if self.has_timers && is_over(&self.checker.get_board()) {
                    self.send_command(&format!("wait {LONG_WAIT_SECONDS}"));
                }
                self.send_command("right")
            }
        };
        if self.has_timers
            && let Some(seconds) = self.choose_wait_seconds(click, &response)
        {
            response.append_response(self.send_command(&format!("wait {seconds}")));
        }
        let findings = self.checker.check_click(click, &response, &self.responder);
        Step { click, response, findings }
    }

    /// Waits longer if a mark or an announcement is missing. After a correct announcement it does
    /// not wait, so that the next click comes before a timer can reset the game.
    fn choose_wait_seconds(&self, click: Click, response: &Response) -> Option<u32> {
        let provisional = self.checker.clone().check_click(click, response, &self.responder);
        let board = self.checker.get_board();
        let is_legal_move =
            matches!(click, Click::Left(x, y) if find_violated_rule(&board, (x, y)).is_none());
        let is_mark_complete =
            provisional.passed_rules.iter().any(|(rule, _)| matches!(rule, Rule::B | Rule::C));
        let is_announced = |game_over: &GameOverRecord| {
            MessageIndex::default().classify_announcement(&game_over.final_output)
                == Announcement::Correct
        };
        match &provisional.game_over {
            Some(game_over) if is_announced(game_over) && is_mark_complete => None,
            Some(_) => Some(LONG_WAIT_SECONDS),
            None if is_legal_move && !provisional.has_played => Some(LONG_WAIT_SECONDS),
            None => Some(SHORT_WAIT_SECONDS),
        }
    }

    fn send_command(&mut self, command: &str) -> Response {
        let response = self.solution.send_line(command);
        let response = respond_to_prompts(&mut self.solution, &mut self.responder, response);
        self.has_timers = response.state.has_timers;
        response
    }
}

fn respond_to_prompts(
    solution: &mut SolutionProcess,
    responder: &mut PromptResponder,
    mut response: Response,
) -> Response {
    responder.reset_prompt_counts();
    for _ in 0..MAX_PROMPT_COUNT {
        let Some(prompt) = response.prompt.clone() else { return response };
        let since_last_prompt = response
            .text_outputs
            .rsplit(|text_output| matches!(text_output, TextOutput::Prompted(..)))
            .next();
        let recent = Response {
            text_outputs: since_last_prompt.unwrap_or_default().to_vec(),
            ..Response::default()
        };
        let prompt_text = build_prompt_text(&prompt.text, &recent.collect_printed_text());
        let input_line = responder.choose_input(
            classify_prompt(&prompt_text),
            &prompt_text,
            prompt.expects_number,
        );
        response.text_outputs.push(TextOutput::Prompted(prompt.text, input_line.clone()));
        response.append_response(solution.send_line(&input_line));
    }
    if response.prompt.take().is_some() {
        solution.stop_process();
        response.state.has_ended = true;
        let reason = format!("the program asked over {MAX_PROMPT_COUNT} questions in a row");
        response.run_error = Some(RunError::Unresponsive(reason));
    }
    response
}
