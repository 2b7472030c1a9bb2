//! The window game with a `mark` that never returns. It prints a line when it enters its loop.

use engine::game::args::WindowGameArgs;
use engine::game::grid::Click;
use engine::game::state::{Variables, WindowSolution};
use engine::game::window::play_game;

fn main() {
    let solution: WindowSolution<()> = WindowSolution {
        on_screen_click: |_, _, click| {
            if click != Click::Right {
                println!("looping\n");
                loop {
                    std::hint::spin_loop();
                }
            }
        },
        check_status: |_| None,
        read_variables: |_| Variables { board: [None; 9], x_is_playing: true, flag_status: true },
    };
    turtle::start();
    play_game(solution, &WindowGameArgs::default()).unwrap();
}
