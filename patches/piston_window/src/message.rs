//! Messages from a program to its window. The title is the only free text that turtle forwards, so
//! a message is encoded as a title. Any other title is displayed unchanged.

use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    /// Keep displaying the last frame. Send this before any call that changes the drawing.
    Drawing,
    /// Show what the turtle has drawn, like Python's `t.update()`.
    Finished(Frame),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Turtle forwards a title only if it has changed, so each frame needs a unique number.
    pub number: u64,
    pub title: String,
    /// The width and height around (0, 0) that are scaled to fit the window. The program receives
    /// the window's size in physical pixels, and the pointer's position in scene coordinates.
    pub scene_size: [f32; 2],
    /// The initial window size as a multiple of `scene_size`, if the screen is large enough.
    pub zoom: f32,
    pub highlights: Vec<Highlight>,
    /// Sorted by `z_index`.
    pub texts: Vec<Text>,
}

/// The background of some text. It is below every text and shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Highlight {
    /// Left, bottom, right and top, with y upwards.
    pub edges: [f32; 4],
    pub color: [u8; 3],
}

/// One line of text. Lengths are turtle steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub content: String,
    /// A point on the baseline, with y upwards.
    pub position: [f32; 2],
    /// The fraction of the width that is left of `position`: 0.5 centers the text.
    pub align: f32,
    pub size: f32,
    /// A wider text shrinks to this width.
    pub max_width: Option<f32>,
    pub is_bold: bool,
    pub is_monospace: bool,
    pub color: [u8; 3],
    /// The number of the turtle's lines and polygons that are below it.
    pub z_index: usize,
}

/// No real title starts with a control character.
const MESSAGE_PREFIX: char = '\u{1}';

impl Message {
    pub fn to_title(&self) -> String {
        format!(
            "{MESSAGE_PREFIX}{}",
            serde_json_lenient::to_string(self).expect("the type serializes to JSON")
        )
    }

    pub(crate) fn from_title(title: &str) -> Option<Message> {
        serde_json_lenient::from_str(title.strip_prefix(MESSAGE_PREFIX)?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_trips_message_and_ignores_plain_title() {
        let message = Message::Finished(Frame { title: "\"李\"\n".into(), ..Frame::default() });
        assert_eq!(Message::from_title(&message.to_title()), Some(message));
        assert_eq!(Message::from_title("\"Drawing\""), None);
    }
}
