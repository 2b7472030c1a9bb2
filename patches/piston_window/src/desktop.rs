//! Handles winit's callbacks, and queues their input as the events that turtle reads.

use std::cell::Cell;
use std::collections::VecDeque;
use std::error::Error;
use std::time::{Duration, Instant};

use input::{Button, ButtonArgs, ButtonState, CloseArgs, Input, Key, Motion, ResizeArgs};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event::{ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window, WindowId};

use crate::buttons;
use crate::framebuffer::Framebuffer;
use crate::input_state::{InputState, KeyAction};
use crate::process::ExitGuard;
use crate::screen::Screen;

/// For this long after a resize, turtle can still request an earlier size.
const STALE_SIZE_PERIOD: Duration = Duration::from_millis(500);
/// A touchpad scrolls in pixels, and turtle counts in notches of a wheel.
const PIXELS_PER_NOTCH: f64 = 20.0;
/// The logical pixels that are reserved for the title bar, task bar or dock.
const RESERVED_SIZE: LogicalSize<f64> = LogicalSize::new(16.0, 100.0);

#[derive(Default)]
pub struct Desktop {
    title: String,
    is_title_new: bool,
    exit_on_esc: bool,
    /// Whether the program sends frames. The user then controls the window's size.
    pub(crate) has_scene: bool,
    pub(crate) framebuffer: Framebuffer,
    pub(crate) failure: Option<Box<dyn Error>>,
    pub(crate) inputs: VecDeque<Input>,
    pub(crate) is_closed: bool,
    screen: Option<Screen>,
    input_state: InputState,
    // These are applied in the next callback, because macOS loses the events of a change outside
    // one. The first size opens the window, so no event can report an earlier size.
    requested_size: Option<LogicalSize<u32>>,
    requested_maximized: Cell<Option<bool>>,
    requested_fullscreen: Cell<Option<bool>>,
    /// The window's top left corner on the desktop. Wayland does not report it.
    corner: PhysicalPosition<i32>,
    /// The last pointer position, and the window's corner at that time.
    pointer: Option<(PhysicalPosition<f64>, PhysicalPosition<i32>)>,
    /// The current size is last.
    recent_sizes: Vec<LogicalSize<u32>>,
    last_resize_time: Option<Instant>,
}

impl Desktop {
    pub(crate) fn new(title: String, exit_on_esc: bool) -> Self {
        let mut desktop = Self { title, exit_on_esc, ..Self::default() };
        desktop.input_state.is_mac = cfg!(target_os = "macos");
        desktop
    }

    fn get_window(&self) -> Option<&Window> {
        self.screen.as_ref().map(Screen::get_window)
    }

    pub(crate) fn is_unopened(&self) -> bool {
        self.screen.is_none() && !self.is_closed && self.requested_size.is_none()
    }

    /// Whether the next callback has anything to do.
    pub(crate) fn has_work(&self) -> bool {
        self.requested_size.is_some() || self.is_title_new || self.framebuffer.is_dirty()
    }

    pub(crate) fn set_title(&mut self, title: String) {
        self.is_title_new |= title != self.title;
        self.title = title;
    }

    pub(crate) fn request_size(&mut self, size: LogicalSize<u32>) {
        // Turtle requests every size that is reported to it, and requests an outdated size if a
        // program sets the title during a resize. Applying those would undo the user's resize.
        self.discard_old_sizes();
        if !self.recent_sizes.contains(&size) {
            self.recent_sizes.clear();
            self.requested_size = Some(size);
        }
    }

    fn discard_old_sizes(&mut self) {
        if self.last_resize_time.is_some_and(|time| time.elapsed() > STALE_SIZE_PERIOD) {
            self.recent_sizes.drain(..self.recent_sizes.len().saturating_sub(1));
        }
    }

    fn handle_resize(&mut self, size: PhysicalSize<u32>) {
        // Windows reports size zero for a minimized window, which turtle would then request.
        if size.width == 0 || size.height == 0 {
            return;
        }
        let scale_factor = self.get_window().map_or(1.0, Window::scale_factor);
        self.framebuffer.set_size(size.width, size.height, scale_factor);
        // Without a scene, turtle treats `draw_size` as logical pixels.
        let logical: LogicalSize<u32> = size.to_logical(scale_factor);
        let draw_size = if self.has_scene { size.into() } else { logical.into() };
        self.inputs.push_back(Input::Resize(ResizeArgs { window_size: logical.into(), draw_size }));
        self.discard_old_sizes();
        self.recent_sizes.push(logical);
        self.last_resize_time = Some(Instant::now());
        self.update_corner();
    }

    fn update_corner(&mut self) {
        if let Some(Ok(corner)) = self.get_window().map(Window::inner_position) {
            self.corner = corner;
        }
    }

    /// X11 reports no motion when the window moves beneath a resting pointer.
    fn report_pointer(&mut self) {
        if let Some((position, previous_corner)) = self.pointer {
            let x = position.x + f64::from(previous_corner.x - self.corner.x);
            let y = position.y + f64::from(previous_corner.y - self.corner.y);
            self.inputs
                .push_back(Input::Move(Motion::MouseCursor(self.framebuffer.to_scene_point(x, y))));
        }
    }

    fn report_button(&mut self, button: impl Into<Button>, state: ElementState) {
        let state = if state.is_pressed() { ButtonState::Press } else { ButtonState::Release };
        let button = button.into();
        self.inputs.push_back(Input::Button(ButtonArgs { state, button, scancode: None }));
    }

    fn handle_key(&mut self, event: &KeyEvent, is_synthetic: bool) {
        let (logical_key, physical_key) = (&event.logical_key, event.physical_key);
        if !event.state.is_pressed() {
            self.input_state.release_key(physical_key);
            return self
                .report_button(buttons::translate_key(logical_key, physical_key), event.state);
        }
        match self.input_state.press_key(logical_key, physical_key, !event.repeat && !is_synthetic)
        {
            KeyAction::Close => self.close_window(),
            KeyAction::Key(Key::Escape) if self.exit_on_esc => self.close_window(),
            KeyAction::Key(Key::F11) if self.has_scene => {
                self.requested_fullscreen.set(self.get_window().map(|w| w.fullscreen().is_none()));
            }
            KeyAction::Key(key) => self.report_button(key, event.state),
            KeyAction::Ignore => {}
        }
    }

    fn close_window(&mut self) {
        if !std::mem::replace(&mut self.is_closed, true) {
            self.inputs.push_back(Input::Close(CloseArgs));
            self.screen = None;
        }
    }

    fn present_frame(&mut self, exposed: bool) {
        if let Some(screen) = &mut self.screen
            && let Err(error) = screen.present_frame(&mut self.framebuffer, exposed)
        {
            self.failure = Some(error.into());
        }
    }

    fn open_window(
        &mut self,
        event_loop: &ActiveEventLoop,
        size: LogicalSize<u32>,
    ) -> Result<(), Box<dyn Error>> {
        let mut attributes =
            Window::default_attributes().with_title(&self.title).with_inner_size(size);
        // Wayland has no primary screen.
        let monitor = event_loop.primary_monitor().or(event_loop.available_monitors().next());
        if let Some(monitor) = monitor.filter(|monitor| self.has_scene && monitor.size().width > 0)
        {
            let scale_factor = monitor.scale_factor();
            let screen: LogicalSize<f64> = monitor.size().to_logical(scale_factor);
            let (size, corner) = (
                fit_to_screen(size.cast(), screen),
                monitor.position().to_logical::<f64>(scale_factor),
            );
            // Windows would otherwise put a large window partly below the screen.
            let x = corner.x + (screen.width - size.width) / 2.0;
            let y = corner.y + (screen.height - RESERVED_SIZE.height - size.height) / 2.0;
            let corner = winit::dpi::LogicalPosition::new(x, y);
            attributes = attributes.with_inner_size(size).with_position(corner);
        }
        let window = event_loop.create_window(attributes)?;
        let size = window.inner_size();
        self.screen = Some(Screen::new(window)?);
        self.handle_resize(size);
        Ok(())
    }

    fn handle_event(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => self.present_frame(true),
            WindowEvent::Resized(size) => self.handle_resize(size),
            WindowEvent::Moved(_) => self.update_corner(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.close_window(),
            WindowEvent::Focused(focused) => {
                if !focused {
                    self.input_state.lose_focus();
                }
                self.inputs.push_back(Input::Focus(focused));
            }
            WindowEvent::CursorEntered { .. } => self.inputs.push_back(Input::Cursor(true)),
            WindowEvent::CursorLeft { .. } => self.inputs.push_back(Input::Cursor(false)),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some((position, self.corner));
                self.report_pointer();
            }
            // The only event when the pointer jumps to the same coordinates in a moved window.
            WindowEvent::AxisMotion { axis: 0 | 1, .. } => {
                self.pointer = self.pointer.map(|(position, _)| (position, self.corner));
            }
            WindowEvent::MouseInput { state, button, .. } => {
                // A press carries no position of its own.
                self.report_pointer();
                let button = self.input_state.translate_mouse_button(button, state);
                self.report_button(button, state);
            }
            // Winit suppresses the click that the system synthesizes from a touch.
            WindowEvent::Touch(touch) => {
                if let Some(button) = self.input_state.translate_touch(&touch, Instant::now()) {
                    let position =
                        self.framebuffer.to_scene_point(touch.location.x, touch.location.y);
                    self.inputs.push_back(Input::Move(Motion::MouseCursor(position)));
                    self.report_button(button, ElementState::Pressed);
                    self.report_button(button, ElementState::Released);
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(x, y) => [x.into(), y.into()],
                    MouseScrollDelta::PixelDelta(delta_pixels) => {
                        [delta_pixels.x, delta_pixels.y].map(|p| p / PIXELS_PER_NOTCH)
                    }
                };
                self.inputs.push_back(Motion::MouseScroll(notches).into());
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.input_state.modifiers = modifiers.state()
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                self.handle_key(&event, is_synthetic)
            }
            _ => {}
        }
    }
}

/// Shrinks a window, in proportion, until a screen has room for it.
fn fit_to_screen(size: LogicalSize<f64>, screen: LogicalSize<f64>) -> LogicalSize<f64> {
    let horizontal_factor = (screen.width - RESERVED_SIZE.width) / size.width;
    let factor = horizontal_factor
        .min((screen.height - RESERVED_SIZE.height) / size.height)
        .clamp(0.01, 1.0);
    LogicalSize::new(size.width * factor, size.height * factor)
}

/// What turtle calls on `window.window.ctx.window()`.
impl Desktop {
    pub fn window(&self) -> &Self {
        self
    }

    pub fn set_maximized(&self, maximized: bool) {
        self.requested_maximized.set(Some(maximized));
    }

    pub fn get_current_monitor(&self) {}

    pub fn set_fullscreen(&self, monitor: Option<()>) {
        self.requested_fullscreen.set(Some(monitor.is_some()));
    }
}

impl ApplicationHandler for Desktop {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.handle_event(event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(size) = self.requested_size.take().filter(|_| !self.is_closed) {
            match self.get_window().map(|window| window.request_inner_size(size)) {
                None => self.failure = self.open_window(event_loop, size).err(),
                Some(Some(granted)) => self.handle_resize(granted),
                Some(None) => {}
            }
        }
        if let Some(window) = self.get_window() {
            if let Some(maximized) = self.requested_maximized.take() {
                window.set_maximized(maximized);
            }
            if let Some(fullscreen) = self.requested_fullscreen.take() {
                window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
            }
        }
        self.present_frame(false);
        // The title is set last, so that redrawing the title bar does not delay the frame.
        if std::mem::take(&mut self.is_title_new)
            && let Some(window) = self.get_window()
        {
            window.set_title(&self.title);
        }
    }

    /// After Cmd-Q, macOS ends the process as soon as this returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        drop(ExitGuard);
    }
}

#[cfg(test)]
mod tests {
    use input::MouseButton;
    use winit::event::{DeviceId, Touch, TouchPhase};

    use super::*;

    #[test]
    fn ignores_zero_size_resize() {
        let mut desktop = Desktop::default();
        desktop.handle_event(WindowEvent::Resized(PhysicalSize::new(500, 400)));
        desktop.handle_event(WindowEvent::Resized(PhysicalSize::new(0, 0)));
        assert_eq!(desktop.inputs.len(), 1);
        assert_eq!(desktop.framebuffer.get_rect().map(|rect| rect.width()), Some(500));
    }

    #[test]
    fn defers_size_request_and_ignores_stale_size() {
        let mut desktop = Desktop::default();
        desktop.handle_event(WindowEvent::Resized(PhysicalSize::new(500, 400)));
        desktop.request_size(LogicalSize::new(500, 400));
        assert_eq!(desktop.requested_size, None);
        desktop.request_size(LogicalSize::new(600, 400));
        assert_eq!(desktop.requested_size, Some(LogicalSize::new(600, 400)));
    }

    #[test]
    fn clicks_at_touch_position() {
        let mut desktop = Desktop::default();
        desktop.framebuffer.set_scene_size([500.0, 500.0]);
        desktop.framebuffer.set_size(1600, 1000, 1.0);
        for phase in [TouchPhase::Started, TouchPhase::Ended] {
            let (device_id, location) = (DeviceId::dummy(), (1000.0, 300.0).into());
            desktop.handle_event(WindowEvent::Touch(Touch {
                device_id,
                phase,
                location,
                force: None,
                id: 7,
            }));
        }
        let button = |state| {
            Input::Button(ButtonArgs { state, button: MouseButton::Left.into(), scancode: None })
        };
        let moved = Input::Move(Motion::MouseCursor([100.25, -99.75]));
        assert_eq!(
            desktop.inputs,
            [moved, button(ButtonState::Press), button(ButtonState::Release)]
        );
    }
}
