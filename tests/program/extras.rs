//! The turn line, undo, the score, the computer and `--save`, with no window. They hold for any
//! correct `mark`.

use std::fs;

use engine::draw::drawing::Primitive;
use engine::game::args::{GameArgs, WindowGameArgs};
use engine::game::computer::Computer;
use engine::game::events::{InputHandler, Opponent, Origin, undo_move};
use engine::game::extras::GameWithExtras;
use engine::game::grid::Click;
use engine::game::names::Names;
use tic_tac_toe::solution::WINDOW_SOLUTION;
use tic_tac_toe::starter::SharedVariables;

use crate::support::build_command;
use crate::support::process::{ProcessOutput, run_to_end};

fn play_keys(keys: &str, options: &WindowGameArgs) -> GameWithExtras<SharedVariables> {
    let mut extras = GameWithExtras::new(WINDOW_SOLUTION, options);
    let mut opponent = Opponent::new(options.game_args);
    for key in keys.replace(' ', "").chars() {
        match key {
            'u' => undo_move(&mut extras),
            _ => extras.handle_click(Origin::Key, Click::parse_move(&key.to_string()).unwrap()),
        }
        opponent.take_turn(&mut extras);
    }
    extras
}

fn collect_texts(extras: &GameWithExtras<SharedVariables>) -> Vec<String> {
    let text = |primitive: Primitive| {
        if let Primitive::Text(text) = primitive { Some(text.content) } else { None }
    };
    extras.build_scene().layers.concat().into_iter().filter_map(text).collect()
}

fn create_named_options(x: &str, o: &str) -> WindowGameArgs {
    WindowGameArgs {
        names: Names { x_name: Some(x.into()), o_name: Some(o.into()) },
        ..WindowGameArgs::default()
    }
}

#[test]
fn restores_the_same_scene_on_undo_and_restart() {
    let scene = |keys| play_keys(keys, &WindowGameArgs::default()).build_scene();
    assert_ne!(scene("51"), scene("5"));
    assert_eq!(scene("519uu"), scene("5"));
    assert_eq!(scene("51uuu"), scene(""));
    assert_eq!(scene("519ru"), scene(""));
    assert_eq!(scene("14253u"), scene("14253"));
}

#[test]
fn counts_each_finished_game_once() {
    let extras = play_keys(
        "142539u9r 14253r 142596r 51r 5193286477r 519328647r 519328647r",
        &WindowGameArgs::default(),
    );
    assert!(
        collect_texts(&extras).contains(&"X: 2    O: 1    Ties: 3".to_string()),
        "{:?}",
        collect_texts(&extras)
    );
}

#[test]
fn offers_undo_only_during_a_game() {
    let offers_undo = |keys| {
        collect_texts(&play_keys(keys, &WindowGameArgs::default())).concat().contains("undo")
    };
    assert_eq!(["5", "14253", "519328647"].map(offers_undo), [true, false, false]);
}

#[test]
fn shows_marks_beside_names() {
    let extras = play_keys("5", &create_named_options("Ann", "محمد"));
    assert_eq!(extras.build_scene().title, "محمد's turn (O)");
    assert!(collect_texts(&extras).contains(&"Ann (X): 0    محمد (O): 0    Ties: 0".to_string()));
}

#[test]
fn undoes_computer_reply_with_the_move() {
    let game_args = GameArgs { computer: Some(Computer::Perfect), ..GameArgs::default() };
    let options = WindowGameArgs { game_args, ..WindowGameArgs::default() };
    // Against a corner, only the center does not lose.
    assert_eq!(
        play_keys("12u", &options).build_scene(),
        play_keys("15", &WindowGameArgs::default()).build_scene()
    );
    assert!(
        collect_texts(&play_keys("124", &options)).contains(&"X: 0    O: 1    Ties: 0".to_string())
    );
}

fn run_save(arguments: &[&str], name: &str, old: Option<&str>) -> (ProcessOutput, String) {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join(name);
    old.inspect(|old| fs::write(&file, old).unwrap());
    let run = run_to_end(build_command(arguments).arg("--save").arg(&file), "");
    (run, fs::read_to_string(file).unwrap_or_default())
}

#[test]
fn saves_escaped_svg_without_display() {
    let (run, svg) = run_save(&["--x-name", "<b>&\u{ffff}\"", "--moves", "5,1"], "a.svg", None);
    assert_eq!((run.status, run.stdout + &run.stderr), (Some(0), String::new()));
    assert!(svg.starts_with("<svg") && svg.contains("&lt;b&gt;&amp;\"'s turn (X)"), "{svg}");
    assert!(!["<b>", "Ties", "restart", "x02"].iter().any(|text| svg.contains(text)), "{svg}");
}

#[test]
fn saves_labels_with_explain() {
    let (_, svg) = run_save(&["--explain", "--moves", "-200:0,5,r,1,1"], "a.SVG", None);
    for text in ["x02", "-150", "mark(-100, 100): column 0, row 2", "(rule d)", "x02: Some(X)"] {
        assert!(svg.contains(text), "{text}: {svg}");
    }
    assert!(svg.contains("x11: None") && !svg.contains("restart"), "{svg}");
}

#[test]
fn overwrites_only_svg_files() {
    for (name, old) in
        [("notes.txt", "<svg/>"), ("a.svg", "my notes"), ("a.svg", "<html><svg/>"), ("a.svg", "")]
    {
        let (run, content) = run_save(&[], name, Some(old));
        assert_eq!((run.status, content.as_str()), (Some(2), old), "{run:?}");
    }
    let (run, content) =
        run_save(&[], "a.svg", Some("\u{feff}<?xml version='1.0'?>\n<!-- old -->\n<svg/>"));
    assert!(run.status == Some(0) && content.contains("<line"), "{run:?}");
    assert!(run_save(&[], "no folder/a.svg", None).0.stderr.contains("cannot be written"));
}

#[test]
fn preserves_spaces_in_saved_text() {
    let (_, svg) = run_save(&["--x-name", "A  B"], "a.svg", None);
    assert!(svg.contains(">A  B's turn (X)</text>") && svg.contains(r#"xml:space="preserve""#));
    assert!(svg.contains(r#"fill-rule="evenodd""#));
}

#[test]
#[cfg(unix)]
fn keeps_old_file_when_save_fails() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("a.svg"), "<svg/>").unwrap();
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" --save a.svg"#]);
    let run = run_to_end(command.arg(build_command(&[]).get_program()).current_dir(&directory), "");
    assert!(run.stderr.contains("cannot be written"), "{run:?}");
    assert_eq!(fs::read_to_string(directory.path().join("a.svg")).unwrap(), "<svg/>");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[test]
fn rounds_points_to_pixels() {
    let (run, svg) = run_save(&["--explain", "--moves", "1e-300:1e-300"], "a.svg", None);
    assert!(run.status == Some(0) && svg.contains("mark(0, 0)"), "{run:?}");
}
