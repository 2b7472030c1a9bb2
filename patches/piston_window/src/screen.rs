//! One open window and its pixels.

use std::error::Error;
use std::num::NonZeroU32;
use std::rc::Rc;

use softbuffer::{Context, Rect, SoftBufferError, Surface};
use tiny_skia::IntRect;
use winit::window::Window;

use crate::framebuffer::Framebuffer;

pub struct Screen {
    surface: Surface<Rc<Window>, Rc<Window>>,
    presented_rect: Option<IntRect>,
    /// X11 and Windows reuse one buffer, which is painted directly. Wayland and macOS return a
    /// different buffer each time, so there the pixels are stored here.
    own_pixels: Option<Vec<u32>>,
}

impl Screen {
    pub fn new(window: Window) -> Result<Self, Box<dyn Error>> {
        let window = Rc::new(window);
        Ok(Self {
            surface: Surface::new(&Context::new(window.clone())?, window)?,
            presented_rect: None,
            own_pixels: None,
        })
    }

    pub fn get_window(&self) -> &Window {
        self.surface.window()
    }

    /// Presents the changes in `framebuffer`, or all of it if the window was `exposed`.
    pub fn present_frame(
        &mut self,
        framebuffer: &mut Framebuffer,
        exposed: bool,
    ) -> Result<(), SoftBufferError> {
        let Some(full_rect) = framebuffer.get_rect().filter(|_| exposed || framebuffer.is_dirty())
        else {
            return Ok(());
        };
        if self.presented_rect != Some(full_rect) {
            self.surface
                .resize(to_damage_rect(full_rect).width, to_damage_rect(full_rect).height)?;
            self.own_pixels = None;
        }
        let mut buffer = self.surface.buffer_mut()?;
        if self.presented_rect == Some(full_rect) && buffer.age() != 1 && self.own_pixels.is_none()
        {
            self.own_pixels = Some(vec![0; buffer.len()]);
            framebuffer.invalidate_all();
        }
        let changed =
            framebuffer.paint_changes(self.own_pixels.as_deref_mut().unwrap_or(&mut buffer));
        if let Some(pixels) = &self.own_pixels {
            buffer.copy_from_slice(pixels);
        }
        self.presented_rect = Some(full_rect);
        // One damage rectangle, so that the compositor never displays a partial frame.
        buffer.present_with_damage(&[to_damage_rect(
            changed.filter(|_| !exposed).unwrap_or(full_rect),
        )])
    }
}

fn to_damage_rect(rect: IntRect) -> Rect {
    let length = |pixels: u32| NonZeroU32::new(pixels).expect("an area is not empty");
    Rect {
        x: rect.x() as u32,
        y: rect.y() as u32,
        width: length(rect.width()),
        height: length(rect.height()),
    }
}
