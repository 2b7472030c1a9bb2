//! A window, through the turtle crate. It displays scenes, and returns clicks and keys.

pub mod canvas;
pub mod error;
mod pen;

use std::collections::VecDeque;
use std::thread::sleep;
use std::time::{Duration, Instant};

use turtle::Event;
use turtle::event::{Key, MouseButton};

use crate::draw::drawing::Scene;
use crate::draw::geometry::Point;
use crate::draw::screen::canvas::Canvas;

// The turtle crate cannot block on input, so the screen polls: often after recent input, and rarely
// when idle, to save power.
const ACTIVE_POLL_INTERVAL: Duration = Duration::from_micros(150);
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(42);
const IDLE_DELAY: Duration = Duration::from_secs(1);
/// The time between two frames of an animation.
const FRAME_INTERVAL: Duration = Duration::from_millis(16);
/// Steps per second for each unit of `--speed`, as in the turtle crate.
const STEPS_PER_SECOND: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A left click, in scene coordinates.
    Point(Point),
    Square(usize),
    RightClick,
    Restart,
    Undo,
    Next,
    Back,
    NextLine,
    PreviousLine,
    Close,
}

pub struct Screen {
    canvas: Canvas,
    size: (f64, f64),
    speed: Option<i32>,
    scene: Scene,
    /// Pixels per step: when the scene was drawn, and at the window's current size.
    drawn_scale: f64,
    scale: f64,
    pointer: Point,
    /// The events that `is_closed` has read, and `wait_for_input` has not.
    unread_events: VecDeque<Event>,
    last_input_time: Instant,
    last_draw_time: Instant,
}

impl Screen {
    /// The window appears with the first scene.
    pub fn open_window(size: (f64, f64), zoom: f64, speed: Option<i32>) -> Screen {
        Screen {
            canvas: Canvas::open_window(size, zoom, speed.is_some()),
            size,
            speed,
            scene: Scene::default(),
            drawn_scale: 1.0,
            scale: 1.0,
            pointer: (0.0, 0.0),
            unread_events: VecDeque::new(),
            last_input_time: Instant::now(),
            last_draw_time: Instant::now(),
        }
    }

    /// If `speed` is set, `wait_for_input` animates the primitives that `scene` appends.
    pub fn show_scene(&mut self, scene: Scene) {
        if scene != self.scene {
            self.canvas.show_scene(&scene, self.drawn_scale, self.speed.is_some());
            self.scene = scene;
            self.last_draw_time = Instant::now();
        }
    }

    pub fn is_drawing(&self) -> bool {
        self.canvas.is_busy()
    }

    /// Does not consume any input.
    pub fn is_closed(&mut self) -> bool {
        self.unread_events.extend(std::iter::from_fn(|| self.canvas.poll_event()));
        self.unread_events.contains(&Event::WindowClosed)
    }

    /// Completes the current animation immediately.
    pub fn finish_drawing(&mut self) {
        if self.is_drawing() {
            self.canvas.advance_animation(f64::INFINITY);
        }
    }

    /// Runs the animation and returns the next input. Returns `None` if there is no input for
    /// `timeout` after the animation ends.
    pub fn wait_for_input(&mut self, timeout: Duration) -> Option<Input> {
        let start_time = Instant::now();
        loop {
            while let Some(event) =
                self.unread_events.pop_front().or_else(|| self.canvas.poll_event())
            {
                self.last_input_time = Instant::now();
                if let Some(input) = self.translate_event(event) {
                    return Some(input);
                }
            }
            if self.canvas.is_busy() {
                sleep(FRAME_INTERVAL.saturating_sub(self.last_draw_time.elapsed()));
                let speed = STEPS_PER_SECOND * f64::from(self.speed.unwrap_or(1));
                self.last_draw_time = Instant::now();
                self.canvas.advance_animation(speed * FRAME_INTERVAL.as_secs_f64());
            } else if self.drawn_scale != self.scale {
                // A larger circle needs more segments.
                self.drawn_scale = self.scale;
                self.canvas.show_scene(&self.scene, self.scale, false);
            } else if start_time.max(self.last_draw_time).elapsed() >= timeout {
                return None;
            } else {
                sleep(if self.last_input_time.elapsed() < IDLE_DELAY {
                    ACTIVE_POLL_INTERVAL
                } else {
                    IDLE_POLL_INTERVAL
                });
            }
        }
    }

    fn translate_event(&mut self, event: Event) -> Option<Input> {
        match event {
            Event::MouseMove { x, y } => self.pointer = (x, y),
            Event::WindowResized { width, height } => {
                self.scale = (f64::from(width) / self.size.0).min(f64::from(height) / self.size.1);
            }
            Event::MouseButtonPressed(MouseButton::Left) => {
                return Some(Input::Point(self.pointer));
            }
            Event::MouseButtonPressed(MouseButton::Right) => return Some(Input::RightClick),
            Event::KeyPressed(key) => return translate_key(key),
            Event::WindowClosed => return Some(Input::Close),
            _ => {}
        }
        None
    }
}

fn translate_key(key: Key) -> Option<Input> {
    Some(match key {
        Key::D1 | Key::NumPad1 => Input::Square(1),
        Key::D2 | Key::NumPad2 => Input::Square(2),
        Key::D3 | Key::NumPad3 => Input::Square(3),
        Key::D4 | Key::NumPad4 => Input::Square(4),
        Key::D5 | Key::NumPad5 => Input::Square(5),
        Key::D6 | Key::NumPad6 => Input::Square(6),
        Key::D7 | Key::NumPad7 => Input::Square(7),
        Key::D8 | Key::NumPad8 => Input::Square(8),
        Key::D9 | Key::NumPad9 => Input::Square(9),
        Key::R => Input::Restart,
        Key::U | Key::Undo => Input::Undo,
        Key::Space | Key::Right | Key::PageDown => Input::Next,
        Key::Left | Key::PageUp => Input::Back,
        Key::Down => Input::NextLine,
        Key::Up => Input::PreviousLine,
        _ => return None,
    })
}
