//! Interprets keys, mouse buttons and touches.

use std::time::{Duration, Instant};

use input::{Key, MouseButton};
use winit::event::{ElementState, MouseButton as WinitButton, Touch, TouchPhase};
use winit::keyboard::{Key as WinitKey, ModifiersState, PhysicalKey};

use crate::buttons;

/// A touch that lasts this long is a right click.
const LONG_TOUCH: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct InputState {
    pub is_mac: bool,
    pub modifiers: ModifiersState,
    /// X11 reports the first repeat after a focus change as a new press. macOS flags every repeat,
    /// but can omit a release while Cmd is down.
    held_keys: Vec<PhysicalKey>,
    /// The button that the last left press was translated to.
    left_button: Option<MouseButton>,
    /// The ID and start time of the latest touch.
    last_touch: Option<(u64, Instant)>,
}

#[derive(Debug, PartialEq)]
pub enum KeyAction {
    Key(Key),
    Close,
    Ignore,
}

impl InputState {
    /// `is_fresh` is false for a repeat, or for a key that was down before the window had the
    /// focus.
    pub fn press_key(
        &mut self,
        logical_key: &WinitKey,
        physical_key: PhysicalKey,
        is_fresh: bool,
    ) -> KeyAction {
        if self.held_keys.contains(&physical_key) {
            return KeyAction::Ignore;
        }
        if !is_fresh && !self.is_mac {
            self.held_keys.push(physical_key);
        }
        let command = if self.is_mac { ModifiersState::SUPER } else { ModifiersState::CONTROL };
        let is_unmodified = (self.modifiers - ModifiersState::SHIFT).is_empty();
        match buttons::translate_key(logical_key, physical_key) {
            _ if !is_fresh => KeyAction::Ignore,
            key if is_unmodified || (Key::LCtrl..=Key::RGui).contains(&key) => KeyAction::Key(key),
            Key::Z if self.modifiers == command => KeyAction::Key(Key::Undo),
            Key::W | Key::Q if self.modifiers == command => KeyAction::Close,
            _ => KeyAction::Ignore,
        }
    }

    pub fn release_key(&mut self, physical_key: PhysicalKey) {
        self.held_keys.retain(|key| *key != physical_key);
    }

    /// Releases are not reported while the window has no focus.
    pub fn lose_focus(&mut self) {
        self.held_keys.clear();
    }

    pub fn translate_mouse_button(
        &mut self,
        button: WinitButton,
        state: ElementState,
    ) -> MouseButton {
        if button != WinitButton::Left {
            return buttons::translate_mouse_button(button);
        }
        if state.is_pressed() {
            let is_right = self.is_mac && self.modifiers.control_key();
            self.left_button = is_right.then_some(MouseButton::Right);
        }
        self.left_button.unwrap_or(MouseButton::Left)
    }

    /// Returns the clicked button when the touch ends.
    pub fn translate_touch(&mut self, touch: &Touch, now: Instant) -> Option<MouseButton> {
        match touch.phase {
            TouchPhase::Started => {
                self.last_touch = Some((touch.id, now));
                None
            }
            TouchPhase::Moved => None,
            phase => {
                let (_, start_time) = self.last_touch.take_if(|(id, _)| *id == touch.id)?;
                let is_long = now - start_time >= LONG_TOUCH;
                let button = if is_long { MouseButton::Right } else { MouseButton::Left };
                (phase == TouchPhase::Ended).then_some(button)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use winit::event::DeviceId;
    use winit::keyboard::KeyCode;

    use super::*;

    fn press_key(input_state: &mut InputState, text: &str, is_fresh: bool) -> KeyAction {
        input_state.press_key(&WinitKey::Character(text.into()), KeyCode::KeyR.into(), is_fresh)
    }

    #[test]
    fn handles_three_shortcuts_with_cmd_on_macos() {
        use ModifiersState as M;

        for (is_mac, command, other) in
            [(false, M::CONTROL, M::SUPER), (true, M::SUPER, M::CONTROL)]
        {
            for (modifiers, text, expected) in [
                (M::SHIFT, "R", KeyAction::Key(Key::R)),
                (command, "r", KeyAction::Ignore),
                (M::ALT, "2", KeyAction::Ignore),
                (command, "z", KeyAction::Key(Key::Undo)),
                (command | M::SHIFT, "Z", KeyAction::Ignore),
                (other, "z", KeyAction::Ignore),
                (command, "w", KeyAction::Close),
                (command, "q", KeyAction::Close),
                (other, "q", KeyAction::Ignore),
            ] {
                let mut input_state = InputState { is_mac, modifiers, ..InputState::default() };
                assert_eq!(
                    press_key(&mut input_state, text, true),
                    expected,
                    "{modifiers:?} {text}"
                );
            }
        }
    }

    #[test]
    fn ignores_key_held_before_focus() {
        let mut input_state = InputState::default();
        assert_eq!(press_key(&mut input_state, "r", false), KeyAction::Ignore);
        assert_eq!(press_key(&mut input_state, "r", true), KeyAction::Ignore);
        input_state.release_key(KeyCode::KeyR.into());
        assert_eq!(press_key(&mut input_state, "r", true), KeyAction::Key(Key::R));
    }

    #[test]
    fn treats_ctrl_click_as_right_click_on_macos() {
        for (is_mac, expected) in [(true, MouseButton::Right), (false, MouseButton::Left)] {
            let modifiers = ModifiersState::CONTROL;
            let mut input_state = InputState { is_mac, modifiers, ..InputState::default() };
            assert_eq!(
                input_state.translate_mouse_button(WinitButton::Left, ElementState::Pressed),
                expected
            );
            input_state.modifiers = ModifiersState::empty();
            assert_eq!(
                input_state.translate_mouse_button(WinitButton::Left, ElementState::Released),
                expected
            );
        }
    }

    #[test]
    fn translates_tap_and_long_touch() {
        use TouchPhase::*;

        let (mut input_state, start) = (InputState::default(), Instant::now());
        for (milliseconds, id, phase, expected) in [
            (0, 1, Started, None),
            (10, 1, Moved, None),
            (90, 1, Ended, Some(MouseButton::Left)),
            (100, 1, Started, None),
            (1100, 1, Ended, Some(MouseButton::Right)),
            (1200, 1, Started, None),
            (1210, 1, Cancelled, None),
            // One touch stays down while a second one taps.
            (2000, 1, Started, None),
            (4000, 2, Started, None),
            (4100, 2, Ended, Some(MouseButton::Left)),
            (5000, 1, Ended, None),
        ] {
            let (device_id, location) = (DeviceId::dummy(), (0.0, 0.0).into());
            let touch = Touch { device_id, phase, location, force: None, id };
            let now = start + Duration::from_millis(milliseconds);
            assert_eq!(input_state.translate_touch(&touch, now), expected, "at {milliseconds}");
        }
    }
}
