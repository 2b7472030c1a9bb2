//! Keyboard layouts and shortcuts. The constants are X11 key codes.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use crate::{EMPTY_BOARD, start_game};
use driver::*;

const DIGIT_ROW: u8 = 9;
const PAD_7: u8 = 79;
const PAD_5: u8 = 84;
const Q: u8 = 24;
const W: u8 = 25;
const R: u8 = 27;
const U: u8 = 30;
const Z: u8 = 52;
const CTRL: u8 = 37;
const ALT: u8 = 64;
const SUPER: u8 = 133;

#[test]
fn handles_keys_on_every_layout() {
    let desktop = Desktop::start_default();
    for layout in ["us", "fr", "ru", "cz", "gr", "ara", "il", "th"] {
        assert!(
            Command::new("setxkbmap")
                .args(["-display", &desktop.display, layout])
                .status()
                .unwrap()
                .success()
        );
        let game = start_game(&desktop, &[]);
        game.wait_for_focus();
        for code in [DIGIT_ROW + 9, R, DIGIT_ROW + 2, DIGIT_ROW + 3, U, PAD_7, PAD_5] {
            desktop.press_chord(&[code]);
        }
        game.wait_for_board(".X. .X. O..", "O's turn");
    }
}

#[test]
fn ignores_shortcuts_except_undo_and_close() {
    let desktop = Desktop::start_default();
    for close in [W, Q] {
        let mut game = start_game(&desktop, &[]);
        game.type_keys("51");
        for chord in [[CTRL, R], [ALT, DIGIT_ROW + 2], [SUPER, U], [CTRL, DIGIT_ROW + 3], [CTRL, Z]]
        {
            desktop.press_chord(&chord);
        }
        game.type_keys("9");
        game.wait_for_board("... .X. ..O", "X's turn");
        desktop.press_chord(&[CTRL, close]);
        assert_eq!(game.wait_for_exit(), (Some(0), String::new()));
    }
}

#[test]
fn ignores_key_held_before_focus() {
    let desktop = Desktop::start_default();
    desktop.set_key(DIGIT_ROW + 1, true);
    let game = start_game(&desktop, &[]);
    game.wait_for_focus();
    // The key repeats after 0.66 s.
    sleep(Duration::from_millis(1200));
    desktop.set_key(DIGIT_ROW + 1, false);
    game.wait_for_announcement(EMPTY_BOARD, "X's turn");
    game.type_keys("51");
    game.wait_for_board("O.. .X. ...", "X's turn");
}
