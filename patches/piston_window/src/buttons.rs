//! Translates winit's keys and mouse buttons to those of turtle.

use input::{Key, MouseButton};
use winit::event::MouseButton as WinitButton;
use winit::keyboard::{Key as WinitKey, KeyCode, NamedKey, PhysicalKey};

pub fn translate_mouse_button(button: WinitButton) -> MouseButton {
    match button {
        WinitButton::Left => MouseButton::Left,
        WinitButton::Right => MouseButton::Right,
        WinitButton::Middle => MouseButton::Middle,
        WinitButton::Back => MouseButton::X1,
        WinitButton::Forward => MouseButton::X2,
        WinitButton::Other(_) => MouseButton::Unknown,
    }
}

/// The physical keys for digits and letters on a US keyboard.
#[rustfmt::skip]
const US_LAYOUT: [(KeyCode, Key); 46] = {
    use KeyCode::*;
    [
        (Digit0, Key::D0), (Digit1, Key::D1), (Digit2, Key::D2), (Digit3, Key::D3),
        (Digit4, Key::D4), (Digit5, Key::D5), (Digit6, Key::D6), (Digit7, Key::D7),
        (Digit8, Key::D8), (Digit9, Key::D9),
        (Numpad0, Key::NumPad0), (Numpad1, Key::NumPad1), (Numpad2, Key::NumPad2),
        (Numpad3, Key::NumPad3), (Numpad4, Key::NumPad4), (Numpad5, Key::NumPad5),
        (Numpad6, Key::NumPad6), (Numpad7, Key::NumPad7), (Numpad8, Key::NumPad8),
        (Numpad9, Key::NumPad9),
        (KeyA, Key::A), (KeyB, Key::B), (KeyC, Key::C), (KeyD, Key::D), (KeyE, Key::E),
        (KeyF, Key::F), (KeyG, Key::G), (KeyH, Key::H), (KeyI, Key::I), (KeyJ, Key::J),
        (KeyK, Key::K), (KeyL, Key::L), (KeyM, Key::M), (KeyN, Key::N), (KeyO, Key::O),
        (KeyP, Key::P), (KeyQ, Key::Q), (KeyR, Key::R), (KeyS, Key::S), (KeyT, Key::T),
        (KeyU, Key::U), (KeyV, Key::V), (KeyW, Key::W), (KeyX, Key::X), (KeyY, Key::Y),
        (KeyZ, Key::Z),
    ]
};

/// Uses the logical key, so R is R on Dvorak too. Uses the physical key where a layout would
/// otherwise lack it: the French digit row, the number pad without NumLock, and non-Latin letters.
pub fn translate_key(logical_key: &WinitKey, physical_key: PhysicalKey) -> Key {
    let by_position = US_LAYOUT.iter().find(|(code, _)| physical_key == *code).map(|&(_, key)| key);
    let character = match logical_key {
        WinitKey::Character(text) => text.chars().next(),
        _ => None,
    };
    // The code of a printable key is its ASCII code.
    let ascii = |character: char| Key::from(u32::from(character.to_ascii_lowercase()));
    match (character, by_position, logical_key) {
        (_, Some(pad), _) if (Key::NumPad1..=Key::NumPad0).contains(&pad) => pad,
        (Some(character), ..) if character.is_ascii_alphanumeric() => ascii(character),
        (_, Some(digit), _) if (Key::D0..=Key::D9).contains(&digit) => digit,
        (Some(character), ..) if character.is_ascii() => ascii(character),
        // Latin layouts have all of A to Z somewhere. The other scripts begin here, with Greek.
        (Some('\u{370}'..), Some(key), _) => key,
        (.., WinitKey::Named(name)) => translate_named_key(*name, physical_key),
        _ => Key::Unknown,
    }
}

fn translate_named_key(name: NamedKey, physical_key: PhysicalKey) -> Key {
    use KeyCode::{AltRight, ControlRight, ShiftRight, SuperRight};

    let is_right_side =
        [ShiftRight, ControlRight, AltRight, SuperRight].iter().any(|k| physical_key == *k);
    let choose_side = |left: Key, right: Key| if is_right_side { right } else { left };
    match name {
        NamedKey::Shift => choose_side(Key::LShift, Key::RShift),
        NamedKey::Control => choose_side(Key::LCtrl, Key::RCtrl),
        NamedKey::Alt => choose_side(Key::LAlt, Key::RAlt),
        NamedKey::Super => choose_side(Key::LGui, Key::RGui),
        NamedKey::ArrowUp => Key::Up,
        NamedKey::ArrowDown => Key::Down,
        NamedKey::ArrowLeft => Key::Left,
        NamedKey::ArrowRight => Key::Right,
        NamedKey::Enter => Key::Return,
        NamedKey::Escape => Key::Escape,
        NamedKey::Space => Key::Space,
        NamedKey::Tab => Key::Tab,
        NamedKey::Backspace => Key::Backspace,
        NamedKey::Delete => Key::Delete,
        NamedKey::Insert => Key::Insert,
        NamedKey::Home => Key::Home,
        NamedKey::End => Key::End,
        NamedKey::PageUp => Key::PageUp,
        NamedKey::PageDown => Key::PageDown,
        NamedKey::CapsLock => Key::CapsLock,
        NamedKey::F1 => Key::F1,
        NamedKey::F2 => Key::F2,
        NamedKey::F3 => Key::F3,
        NamedKey::F4 => Key::F4,
        NamedKey::F5 => Key::F5,
        NamedKey::F6 => Key::F6,
        NamedKey::F7 => Key::F7,
        NamedKey::F8 => Key::F8,
        NamedKey::F9 => Key::F9,
        NamedKey::F10 => Key::F10,
        NamedKey::F11 => Key::F11,
        NamedKey::F12 => Key::F12,
        _ => Key::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn translates_digits_and_letters_on_every_layout() {
        for (text, physical_key, expected) in [
            ("r", KeyCode::KeyR, Key::R),
            ("R", KeyCode::KeyO, Key::R),
            ("p", KeyCode::KeyR, Key::P),
            ("к", KeyCode::KeyR, Key::R),
            ("ı", KeyCode::KeyR, Key::Unknown),
            ("é", KeyCode::Digit2, Key::D2),
            ("&", KeyCode::Digit1, Key::D1),
            ("7", KeyCode::Digit2, Key::D7),
            ("7", KeyCode::Numpad7, Key::NumPad7),
            ("0", KeyCode::Numpad0, Key::NumPad0),
        ] {
            assert_eq!(
                translate_key(&WinitKey::Character(text.into()), physical_key.into()),
                expected,
                "{text}"
            );
        }
        let page_up = WinitKey::Named(NamedKey::PageUp);
        assert_eq!(translate_key(&page_up, KeyCode::Numpad9.into()), Key::NumPad9);
        assert_eq!(translate_key(&page_up, KeyCode::PageUp.into()), Key::PageUp);
    }
}
