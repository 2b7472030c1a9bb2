//! Opens the window game, or saves it as SVG.

use std::time::Duration;

use crate::draw::screen::{Input, Screen};
use crate::draw::svg;
use crate::game::args::WindowGameArgs;
use crate::game::events::{self, InputHandler, Opponent, Origin};
use crate::game::extras::GameWithExtras;
use crate::game::grid::Click;
use crate::game::state::WindowSolution;
use crate::game::worker::Worker;

pub const SCENE_SIZE: (f64, f64) = (500.0, 500.0);
/// The time between two moves of `--moves`.
const REPLAY_INTERVAL: Duration = Duration::from_millis(500);

pub fn play_game<S: Clone + Default + Send + 'static>(
    solution: WindowSolution<S>,
    options: &WindowGameArgs,
) -> anyhow::Result<()> {
    let opening = options.window_args.parse_opening()?;
    let mut game = GameWithExtras::new(solution, options);
    if let Some(file) = &options.window_args.save {
        for click in opening {
            game.handle_click(Origin::Replay, click);
        }
        Opponent::new(options.game_args).take_turn(&mut game);
        return svg::save_svg(file, SCENE_SIZE, &game.build_position_scene());
    }
    let zoom = options.window_args.zoom.unwrap_or(1.0);
    let mut screen = Screen::open_window(SCENE_SIZE, zoom, options.window_args.speed);
    // The thread starts after the window, so that it shares the same core.
    let mut game = Worker::spawn_thread(game)?;
    let queued_input = replay_opening(&mut screen, &mut game, &opening);
    events::run_event_loop(&mut game, &mut screen, options.game_args, queued_input);
    Ok(())
}

/// Plays the moves of both players, `REPLAY_INTERVAL` apart, and returns the input that arrived
/// meanwhile. A restart or a close ends the replay immediately.
fn replay_opening(
    screen: &mut Screen,
    game: &mut impl InputHandler,
    opening: &[Click],
) -> Vec<Input> {
    let mut queued_input = Vec::new();
    for &click in opening {
        game.show_scene(screen);
        while let Some(input) = screen.wait_for_input(REPLAY_INTERVAL) {
            if matches!(input, Input::RightClick | Input::Restart | Input::Close) {
                return vec![input];
            }
            queued_input.push(input);
        }
        game.handle_click(Origin::Replay, click);
    }
    queued_input
}
