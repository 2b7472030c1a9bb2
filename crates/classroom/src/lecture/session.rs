//! One running solution in a lecture, with the history of its clicks.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io, mem};

use engine::draw::drawing::{Drawing, DrawingDiff};
use engine::draw::text::sanitize_text;
use engine::game::grid::Click;

use crate::grading::precondition::PreconditionError;
use crate::grading::window::preconditions;
use crate::grading::window::rule_checker::Findings;
use crate::grading::window::session::{Step, WindowSession};
use crate::lecture::click_grader::ClickGrader;
use crate::lecture::history::{ClickGrade, HistoryEntry};
use crate::lecture::syntax::{Language, SourceCode};
use crate::runner::python::PythonProgram;
use crate::runner::response::RunError;
use crate::runner::settings::RunSettings;
use crate::runner::source::{Program, SolutionSource};

pub struct PanelSession {
    source: SolutionSource,
    pub code: SourceCode,
    /// Set if the solution cannot be played.
    pub precondition_error: Option<PreconditionError>,
    /// The first entry is the startup, or the reset that began the oldest stored game.
    pub history: Vec<Rc<HistoryEntry>>,
    /// The drawing after the last entry.
    pub drawing: Drawing,
    seed: u64,
    session: WindowSession,
    grader: ClickGrader,
    /// Whether the process is ahead of `history`. A process cannot undo a click, so it is restarted
    /// and the clicks are replayed.
    needs_replay: bool,
    /// The student's own modules, with their modification times.
    imported_modules: Vec<(PathBuf, Option<SystemTime>)>,
}

impl PanelSession {
    pub fn from_rust(source: SolutionSource, text: &str, seed: u64) -> PanelSession {
        PanelSession::new(source, SourceCode::new(text, Language::Rust), seed)
    }

    pub fn from_python(program: PythonProgram, seed: u64) -> PanelSession {
        let code = SourceCode::new(&program.decode_source(), Language::Python);
        let interpreter = program.interpreter.clone();
        let session = PanelSession::new(SolutionSource::new(Program::Python(program)), code, seed);
        // The preconditions started the parser, which would stay idle for the whole lecture.
        interpreter.parser.stop_process();
        session
    }

    fn new(source: SolutionSource, code: SourceCode, seed: u64) -> PanelSession {
        let settings = RunSettings {
            seed,
            records_calls: true,
            records_lines: true,
            ..RunSettings::default()
        };
        let session = WindowSession::new(&source, settings);
        let mut response = session.startup.clone();
        let drawing = mem::take(&mut response.drawing);
        let startup = HistoryEntry {
            click: None,
            response,
            undo_diff: DrawingDiff::new(&drawing, &drawing),
            steps: Vec::new(),
            has_played: false,
            board: session.checker.get_board(),
            observed_board: session.checker.get_observed_board(),
            grade: Arc::new(ClickGrade::default().into()),
            is_skipped_on_replay: false,
        };
        let preconditions = preconditions::check_file(&source)
            .and_then(|()| preconditions::check_startup(&source, &session));
        let mut panel_session = PanelSession {
            grader: ClickGrader::new(source.clone()),
            source,
            code,
            precondition_error: preconditions.err(),
            history: vec![Rc::new(startup)],
            drawing,
            seed,
            session,
            needs_replay: false,
            imported_modules: Vec::new(),
        };
        panel_session.track_imported_modules();
        panel_session
    }

    pub fn get_current_entry(&self) -> &Rc<HistoryEntry> {
        self.history.last().expect("history is never empty")
    }

    pub fn get_previous_entry(&self) -> Option<&Rc<HistoryEntry>> {
        self.history.iter().rev().nth(1)
    }

    pub fn get_file_name(&self) -> String {
        self.source.get_python_program().map_or("starter.rs".into(), PythonProgram::get_file_name)
    }

    pub fn format_title(&self) -> String {
        sanitize_text(&format!("{}: {}", self.code.language, self.get_file_name()))
    }

    pub fn handle_click(&mut self, click: Click) {
        if self.history[0].response.state.has_ended {
            return self.skip_click(click);
        }
        if mem::take(&mut self.needs_replay) {
            self.session.restart_program();
            let earlier = self.history[1..].iter().filter(|entry| !entry.is_skipped_on_replay);
            for click in earlier.filter_map(|entry| entry.click).collect::<Vec<_>>() {
                self.send_click(click);
            }
        }
        let Step { mut response, findings, .. } = self.send_click(click);
        let previous_drawing = mem::replace(&mut self.drawing, mem::take(&mut response.drawing));
        response.intermediate_frames = Vec::new();
        self.needs_replay = matches!(
            response.run_error,
            Some(RunError::LimitExceeded(_) | RunError::Unresponsive(_))
        );
        let has_played = findings.has_played;
        let findings =
            if self.precondition_error.is_none() { findings } else { Findings::default() };
        self.history.push(Rc::new(HistoryEntry {
            click: Some(click),
            steps: response.trace.list_steps(),
            response,
            undo_diff: DrawingDiff::new(&self.drawing, &previous_drawing),
            has_played,
            board: self.session.checker.get_board(),
            observed_board: self.session.checker.get_observed_board(),
            grade: self.grader.grade_click(findings),
            is_skipped_on_replay: self.needs_replay,
        }));
        self.track_imported_modules();
    }

    /// Counts `click` without sending it, for a program that did not start or has timed out.
    fn skip_click(&mut self, click: Click) {
        let mut entry = HistoryEntry::clone(self.get_current_entry());
        entry.click = Some(click);
        entry.response.trace = Default::default();
        entry.steps.clear();
        entry.response.calls.clear();
        entry.undo_diff = DrawingDiff::new(&self.drawing, &self.drawing);
        entry.grade = Arc::new(ClickGrade::default().into());
        self.history.push(Rc::new(entry));
    }

    pub fn undo_click(&mut self) {
        let can_undo = self.history.len() > 1;
        if let Some(entry) = self.history.pop_if(|_| can_undo) {
            entry.undo_diff.update_drawing(&mut self.drawing);
            self.needs_replay = true;
        }
    }

    /// Discards the first `click_count` clicks. The last of them is a reset, which becomes the
    /// first entry.
    pub fn discard_history(&mut self, click_count: usize) {
        self.history.drain(..click_count);
        self.session.checker.discard_clicks(click_count);
    }

    /// If the file or one of its modules has changed, restarts it and replays the clicks. Returns
    /// whether it did.
    pub fn reload_if_changed(&mut self) -> io::Result<bool> {
        let Some(old) = self.source.get_python_program() else { return Ok(false) };
        let program = PythonProgram::read_file(&old.interpreter, &old.file)?;
        let has_changed_module =
            self.imported_modules.iter().any(|(file, time)| get_modified_time(file) != *time);
        if program.code == old.code && !has_changed_module {
            return Ok(false);
        }
        let clicks: Vec<Click> = self.history[1..].iter().filter_map(|entry| entry.click).collect();
        *self = PanelSession::from_python(program, self.seed);
        for click in clicks {
            // After one timeout, the remaining clicks are skipped.
            if self.get_current_entry().is_skipped_on_replay {
                self.skip_click(click);
            } else {
                self.handle_click(click);
            }
        }
        Ok(true)
    }

    fn send_click(&mut self, click: Click) -> Step {
        // A program that has closed its window is restarted by a right click.
        if click == Click::Right && self.session.has_ended() {
            self.session.restart_program();
            return Step {
                click,
                response: self.session.startup.clone(),
                findings: Findings::default(),
            };
        }
        self.session.send_click(click)
    }

    fn track_imported_modules(&mut self) {
        let Some(program) = self.source.get_python_program() else { return };
        for import in self.get_current_entry().response.imports.clone() {
            let file = program.file.with_file_name(import.file);
            if self.imported_modules.iter().all(|(tracked_file, _)| *tracked_file != file) {
                self.imported_modules.push((file.clone(), get_modified_time(&file)));
            }
        }
    }
}

fn get_modified_time(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|metadata| metadata.modified()).ok()
}
