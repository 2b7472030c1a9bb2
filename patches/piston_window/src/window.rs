//! The window as turtle's render loop sees it: a stream of events, with a frame between them.

use std::error::Error;
use std::thread;
use std::time::{Duration, Instant};

use input::{Event, IdleArgs, Loop};
use winit::dpi::LogicalSize;
use winit::event_loop::{DeviceEvents, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};

use crate::desktop::Desktop;
use crate::message::{Frame, Message};
use crate::process::{EXIT_DELAY, ExitGuard};
use crate::shapes::G2d;
use crate::shapes::context::Context;

// Nothing wakes this thread when the program has drawn, so it polls: often after input, and less
// often the longer it is idle. Input wakes it immediately.
const INPUT_POLL_INTERVAL: Duration = Duration::from_micros(150);
const FRAME_POLL_INTERVAL: Duration = Duration::from_millis(4);
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(250);
/// The window opens after this long, unless the program chooses its size or sends frames.
const SIZE_TIMEOUT: Duration = Duration::from_millis(80);

#[derive(Clone)]
pub struct WindowSettings {
    title: String,
    size: LogicalSize<u32>,
    exit_on_esc: bool,
}

impl WindowSettings {
    pub fn new(title: &str, size: (u32, u32)) -> Self {
        Self { title: title.to_owned(), size: to_logical_size(size), exit_on_esc: false }
    }

    pub fn exit_on_esc(mut self, exit: bool) -> Self {
        self.exit_on_esc = exit;
        self
    }

    pub fn build(self) -> Result<PistonWindow, String> {
        PistonWindow::from_settings(self).map_err(|error| error.to_string())
    }
}

/// X11 refuses a window without width or height.
fn to_logical_size((width, height): (u32, u32)) -> LogicalSize<u32> {
    LogicalSize::new(width.max(1), height.max(1))
}

pub struct PistonWindow {
    pub window: Backend,
    event_loop: EventLoop<()>,
    initial_size: LogicalSize<u32>,
    stage: Stage,
    last_input_time: Instant,
    last_frame_time: Instant,
    _exit_guard: ExitGuard,
}

/// Each iteration of turtle's loop reads the pending strokes before the title. A frame's last
/// strokes are therefore present only one iteration after its message.
enum Stage {
    /// The program sends no messages, and every iteration is a frame.
    Plain,
    Drawing,
    Announced(Frame),
    Complete(Frame),
    Shown,
}

/// Turtle reaches through `window.window.ctx`.
pub struct Backend {
    pub ctx: Desktop,
}

impl PistonWindow {
    fn from_settings(settings: WindowSettings) -> Result<Self, Box<dyn Error>> {
        let _exit_guard = ExitGuard;
        let mut builder = EventLoop::builder();
        #[cfg(target_os = "linux")]
        if is_only_x11_available() {
            winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
        }
        let event_loop = builder.build()?;
        event_loop.listen_device_events(DeviceEvents::Never);
        Ok(Self {
            window: Backend { ctx: Desktop::new(settings.title, settings.exit_on_esc) },
            event_loop,
            initial_size: settings.size,
            stage: Stage::Plain,
            last_input_time: Instant::now(),
            last_frame_time: Instant::now(),
            _exit_guard,
        })
    }

    pub fn draw_2d(&mut self, _: &Event, draw: impl FnOnce(Context, &mut G2d, &mut ())) {
        let desktop = &mut self.window.ctx;
        let mut shapes = match &self.stage {
            Stage::Plain => G2d::default(),
            Stage::Complete(frame) => G2d::new(&frame.texts, &frame.highlights),
            _ => return,
        };
        draw(Context::default(), &mut shapes, &mut ());
        desktop.framebuffer.set_shapes(shapes.into_shapes());

        if let Stage::Complete(frame) = &self.stage {
            if desktop.framebuffer.set_scene_size(frame.scene_size) {
                let [width, height] =
                    frame.scene_size.map(|length| (length * frame.zoom).round() as u32);
                desktop.request_size(to_logical_size((width, height)));
            }
            desktop.set_title(frame.title.clone());
            (self.stage, self.last_frame_time) = (Stage::Shown, Instant::now());
        } else if desktop.framebuffer.is_dirty() {
            self.last_frame_time = Instant::now();
        } else if desktop.is_unopened() && self.last_input_time.elapsed() > SIZE_TIMEOUT {
            desktop.request_size(self.initial_size);
        }
    }

    fn compute_poll_interval(&self) -> Duration {
        match self.stage {
            _ if self.window.ctx.has_work() => Duration::ZERO,
            Stage::Drawing => INPUT_POLL_INTERVAL,
            _ => IDLE_POLL_INTERVAL
                .min(INPUT_POLL_INTERVAL.max(self.last_input_time.elapsed() / 16))
                .min(FRAME_POLL_INTERVAL.max(self.last_frame_time.elapsed() / 8)),
        }
    }

    /// Runs winit until there is input, or until `timeout`.
    fn pump_events(&mut self, timeout: Duration) -> Result<(), Box<dyn Error>> {
        let status = self.event_loop.pump_app_events(Some(timeout), &mut self.window.ctx);
        match (self.window.ctx.failure.take(), status) {
            (Some(failure), _) => Err(failure),
            (None, PumpStatus::Exit(_)) => Err("the connection to the desktop was lost".into()),
            (None, PumpStatus::Continue) => Ok(()),
        }
    }
}

/// Winit uses Wayland whenever WAYLAND_DISPLAY is set, and allows no second attempt. WSL can set it
/// without a compositor, while an X server is available.
#[cfg(target_os = "linux")]
fn is_only_x11_available() -> bool {
    let variable = |name: &str| std::env::var_os(name).unwrap_or_default();
    let socket =
        std::path::Path::new(&variable("XDG_RUNTIME_DIR")).join(variable("WAYLAND_DISPLAY"));
    !variable("DISPLAY").is_empty()
        && variable("WAYLAND_SOCKET").is_empty()
        && std::os::unix::net::UnixStream::connect(socket).is_err()
}

impl Iterator for PistonWindow {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        if let Stage::Announced(frame) = &mut self.stage {
            self.stage = Stage::Complete(std::mem::take(frame));
        } else if self.window.ctx.inputs.is_empty() {
            if self.window.ctx.is_closed {
                // Winit finishes closing, and the program gets to see `WindowClosed`.
                self.pump_events(Duration::ZERO).ok()?;
                thread::sleep(EXIT_DELAY);
                return None;
            }
            // A panic is the only way to report a failure to turtle, which then exits with status
            // 1.
            if let Err(error) = self.pump_events(self.compute_poll_interval()) {
                panic!("{error}");
            }
        }
        Some(match self.window.ctx.inputs.pop_front() {
            Some(input) => {
                self.last_input_time = Instant::now();
                Event::Input(input, None)
            }
            None => Event::Loop(Loop::Idle(IdleArgs { dt: 0.0 })),
        })
    }
}

pub trait AdvancedWindow {
    fn set_title(&mut self, title: String);
    fn set_size(&mut self, size: (u32, u32));
}

impl AdvancedWindow for PistonWindow {
    fn set_title(&mut self, title: String) {
        self.stage = match Message::from_title(&title) {
            Some(Message::Drawing) => Stage::Drawing,
            Some(Message::Finished(frame)) => Stage::Announced(frame),
            None => return self.window.ctx.set_title(title),
        };
        self.window.ctx.has_scene = true;
    }

    fn set_size(&mut self, size: (u32, u32)) {
        if !self.window.ctx.has_scene {
            self.window.ctx.request_size(to_logical_size(size));
        }
    }
}
