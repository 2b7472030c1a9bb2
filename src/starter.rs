//! The window assignment. It has the order and the names of the Python starter code. The letters in
//! the comments refer to the rules in ASSIGNMENT.md.

use crate::draw::t::Turtle;
use crate::game::rules::Player;

/// Called on a left click at (x, y). The center of the window is (0, 0), and y goes up.
pub fn mark(t: &mut Turtle, shared: &mut SharedVariables, x: f64, y: f64) {
    let (Some(column), Some(row)) = (snap_to_index(x), snap_to_index(y)) else {
        return; // g
    };
    if !shared.flag_status || !check_location(shared, column, row) {
        return; // e and d
    }
    let player = if shared.x_is_playing { Player::X } else { Player::O };
    assign_variables(shared, column, row, Some(player));
    shared.x_is_playing = !shared.x_is_playing; // a
    match player {
        Player::X => draw_x(t, get_center(column), get_center(row)), // b
        Player::O => draw_o(t, get_center(column), get_center(row)), // c
    }

    let bottom = [shared.x00, shared.x10, shared.x20];
    let middle = [shared.x01, shared.x11, shared.x21];
    let top = [shared.x02, shared.x12, shared.x22];
    if let Some(winner) = check_status(shared) {
        shared.flag_status = false;
        draw_winning_lines(t, [bottom, middle, top], winner);
        announce_result(t, &format!("{} wins!", t.name_of(winner))); // f
    } else if !bottom.contains(&None) && !middle.contains(&None) && !top.contains(&None) {
        shared.flag_status = false;
        t.set_pen_color("black");
        announce_result(t, "Tie");
    }
}

/// Converts an x to its column, or a y to its row: 0, 1 or 2. Returns `None` outside the grid.
fn snap_to_index(coordinate: f64) -> Option<usize> {
    if coordinate.abs() > 150.0 {
        return None;
    }
    let index = ((coordinate + 150.0) / 100.0) as usize;
    Some(index.min(2)) // The far border belongs to the last square.
}

fn get_center(index: usize) -> f64 {
    100.0 * index as f64 - 100.0
}

fn draw_x(t: &mut Turtle, x: f64, y: f64) {
    t.set_pen_color("red");
    draw_line(t, x - 30.0, y + 30.0, x + 30.0, y - 30.0);
    draw_line(t, x + 30.0, y + 30.0, x - 30.0, y - 30.0);
}

fn draw_o(t: &mut Turtle, x: f64, y: f64) {
    t.set_pen_color("green");
    t.pen_up();
    t.go_to(x, y - 35.0); // A circle starts at its edge.
    t.pen_down();
    t.circle(35.0);
}

/// One move can complete two lines of three.
fn draw_winning_lines(t: &mut Turtle, rows: [[Option<Player>; 3]; 3], winner: Player) {
    let winning_line = [Some(winner); 3];
    for i in [0, 1, 2] {
        if rows[i] == winning_line {
            draw_line(t, -142.0, get_center(i), 142.0, get_center(i));
        }
        if [rows[0][i], rows[1][i], rows[2][i]] == winning_line {
            draw_line(t, get_center(i), 142.0, get_center(i), -142.0);
        }
    }
    if [rows[0][0], rows[1][1], rows[2][2]] == winning_line {
        draw_line(t, -142.0, -142.0, 142.0, 142.0);
    }
    if [rows[2][0], rows[1][1], rows[0][2]] == winning_line {
        draw_line(t, -142.0, 142.0, 142.0, -142.0);
    }
}

fn draw_line(t: &mut Turtle, x1: f64, y1: f64, x2: f64, y2: f64) {
    t.pen_up();
    t.go_to(x1, y1);
    t.pen_down();
    t.go_to(x2, y2);
}

fn announce_result(t: &mut Turtle, text: &str) {
    t.pen_up();
    t.go_to(0.0, 175.0);
    t.set_font_size(24.0);
    t.write_centered(text);
}

// ------------------------------------------------------------------------------------------------
// The starter code. The assignment gives the student everything below this line.

use crate::game::grid::Click;

/// Called on a right click, and once at the start.
pub fn reset(t: &mut Turtle, shared: &mut SharedVariables) {
    t.reset();
    draw_grid(t);
    t.set_pen_size(5.0);
    shared.x00 = None;
    shared.x01 = None;
    shared.x02 = None;
    shared.x10 = None;
    shared.x11 = None;
    shared.x12 = None;
    shared.x20 = None;
    shared.x21 = None;
    shared.x22 = None;
    shared.x_is_playing = true;
    shared.flag_status = true;
}

/// Each square is 100 by 100, and the grid runs from -150 to 150 both ways.
pub fn draw_grid(t: &mut Turtle) {
    for x in [-150.0, -50.0, 50.0, 150.0] {
        t.pen_up();
        t.go_to(x, 150.0);
        t.pen_down();
        t.go_to(x, -150.0);
    }
    for y in [150.0, 50.0, -50.0, -150.0] {
        t.pen_up();
        t.go_to(-150.0, y);
        t.pen_down();
        t.go_to(150.0, y);
    }
}

/// The state of a game. A cell is named by its column and then its row:
///
/// ```text
/// x02 | x12 | x22
/// x01 | x11 | x21
/// x00 | x10 | x20
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SharedVariables {
    pub x00: Option<Player>,
    pub x01: Option<Player>,
    pub x02: Option<Player>,
    pub x10: Option<Player>,
    pub x11: Option<Player>,
    pub x12: Option<Player>,
    pub x20: Option<Player>,
    pub x21: Option<Player>,
    pub x22: Option<Player>,
    pub x_is_playing: bool,
    /// True until the game is over.
    pub flag_status: bool,
}

/// Stores a value in the cell at column x, row y.
pub fn assign_variables(shared: &mut SharedVariables, x: usize, y: usize, value: Option<Player>) {
    match (x, y) {
        (0, 0) => shared.x00 = value,
        (0, 1) => shared.x01 = value,
        (0, 2) => shared.x02 = value,
        (1, 0) => shared.x10 = value,
        (1, 1) => shared.x11 = value,
        (1, 2) => shared.x12 = value,
        (2, 0) => shared.x20 = value,
        (2, 1) => shared.x21 = value,
        (2, 2) => shared.x22 = value,
        _ => {}
    }
}

/// True unless there is a mark at column x, row y.
pub fn check_location(shared: &SharedVariables, x: usize, y: usize) -> bool {
    match (x, y) {
        (0, 0) => shared.x00.is_none(),
        (0, 1) => shared.x01.is_none(),
        (0, 2) => shared.x02.is_none(),
        (1, 0) => shared.x10.is_none(),
        (1, 1) => shared.x11.is_none(),
        (1, 2) => shared.x12.is_none(),
        (2, 0) => shared.x20.is_none(),
        (2, 1) => shared.x21.is_none(),
        (2, 2) => shared.x22.is_none(),
        _ => true,
    }
}

/// The winner. A tie gives `None`, just as an unfinished game does.
pub fn check_status(shared: &SharedVariables) -> Option<Player> {
    for (a, b, c) in [
        (shared.x00, shared.x10, shared.x20),
        (shared.x01, shared.x11, shared.x21),
        (shared.x02, shared.x12, shared.x22),
        (shared.x00, shared.x01, shared.x02),
        (shared.x10, shared.x11, shared.x12),
        (shared.x20, shared.x21, shared.x22),
        (shared.x00, shared.x11, shared.x22),
        (shared.x02, shared.x11, shared.x20),
    ] {
        if a.is_some() && a == b && b == c {
            return a;
        }
    }
    None
}

/// Python's two `onscreenclick` lines.
pub fn on_screen_click(t: &mut Turtle, shared: &mut SharedVariables, click: Click) {
    match click {
        Click::Left(x, y) => mark(t, shared, x, y),
        Click::Right => reset(t, shared),
    }
}
