//! Connects `starter.rs` to the engine, which cannot import it.
//!
//! This file is compiled twice. In the library, `crate::starter` is the student's file. In the
//! binary, it is the traced copy that `build.rs` generates.

use engine::game::state::{Variables, WindowSolution};

use crate::starter::{SharedVariables, check_status, on_screen_click};

pub const WINDOW_SOLUTION: WindowSolution<SharedVariables> =
    WindowSolution { on_screen_click, check_status, read_variables };

fn read_variables(shared: &SharedVariables) -> Variables {
    let SharedVariables { x00, x01, x02, x10, x11, x12, x20, x21, x22, .. } = *shared;
    Variables {
        board: [x02, x12, x22, x01, x11, x21, x00, x10, x20],
        x_is_playing: shared.x_is_playing,
        flag_status: shared.flag_status,
    }
}
