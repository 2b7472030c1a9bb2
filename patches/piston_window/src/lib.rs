//! The part of `piston_window` that the turtle crate uses, on `winit`, `softbuffer` and
//! `tiny-skia`. Apart from `affinity`, `message`, `install_panic_hook` and `TextRenderer`, the public names and
//! signatures are the ones that turtle calls.

pub mod affinity;
mod buttons;
mod desktop;
mod framebuffer;
mod input_state;
pub mod message;
mod process;
mod rasterizer;
mod screen;
mod shapes;
mod text_renderer;
mod window;

pub use input::{
    Button, ButtonArgs, ButtonState, ControllerAxisArgs, ControllerButton, Event, Input, Key,
    Motion, MouseButton, TouchArgs,
};
pub use process::install_panic_hook;
pub use shapes::{G2d, clear, context, line, polygon, types};
pub use text_renderer::TextRenderer;
pub use window::{AdvancedWindow, PistonWindow, WindowSettings};
