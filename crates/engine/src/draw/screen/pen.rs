//! Wraps the real turtle. Each turtle call is a round trip to the window's process, so calls that
//! change nothing are skipped.

use turtle::{Speed, Turtle};

use crate::draw::color::Color;
use crate::draw::geometry::{Line, Point, interpolate_points, measure_distance};

pub struct Pen {
    pub turtle: Turtle,
    /// The number of lines and fills that the turtle has drawn.
    pub shape_count: usize,
    /// The distance that the turtle may move before the next frame.
    pub remaining_steps: f64,
    position: Point,
    is_down: bool,
    width: Option<f64>,
    color: Option<Color>,
    /// Whether the turtle has drawn only a part of the current line.
    is_mid_line: bool,
}

impl Pen {
    pub fn new(mut turtle: Turtle) -> Pen {
        // The crate's own animation is a busy loop that cannot be interrupted.
        turtle.set_speed(Speed::instant());
        Pen {
            turtle,
            shape_count: 0,
            position: (0.0, 0.0),
            is_down: true,
            width: None,
            color: None,
            is_mid_line: false,
            remaining_steps: 0.0,
        }
    }

    pub fn clear_drawing(&mut self) {
        self.turtle.clear();
        self.shape_count = 0;
        self.is_mid_line = false;
    }

    /// Draws `line` as far as `remaining_steps` allows. Returns whether it is complete.
    pub fn draw_line(&mut self, line: Line) -> bool {
        if !self.is_mid_line && !self.move_toward(line.from, false) {
            return false;
        }
        if self.color != Some(line.color) {
            self.color = Some(line.color);
            self.turtle.set_pen_color(to_turtle_color(line.color));
        }
        if self.width != Some(line.width) {
            self.width = Some(line.width);
            // Python's pen size is a width, and this turtle's is a radius.
            self.turtle.set_pen_size(line.width / 2.0);
        }
        // This turtle draws no dot unless it moves.
        let end =
            if line.measure_length() < 0.01 { (line.from.0 + 0.01, line.from.1) } else { line.to };
        let has_arrived = self.move_toward(end, true);
        self.is_mid_line = !has_arrived;
        has_arrived
    }

    /// A fill is not animated, and uses no steps.
    pub fn fill_polygon(&mut self, corners: &[Point], color: Color) {
        let [first, others @ ..] = corners else { return };
        self.turtle.set_fill_color(to_turtle_color(color));
        self.go_to(*first, false);
        self.turtle.begin_fill();
        for &corner in others {
            self.go_to(corner, false);
        }
        self.turtle.end_fill();
        self.shape_count += 1;
    }

    /// Returns whether the turtle reached `target`.
    fn move_toward(&mut self, target: Point, is_down: bool) -> bool {
        let distance = measure_distance(self.position, target);
        if distance < 1e-6 {
            return true;
        }
        if self.remaining_steps <= 0.0 {
            return false;
        }
        let is_animated = self.remaining_steps.is_finite();
        if is_animated {
            self.turtle.turn_towards(target);
        }
        let fraction = (self.remaining_steps / distance).min(1.0);
        self.go_to(interpolate_points(self.position, target, fraction), is_down);
        self.remaining_steps -= distance;
        fraction == 1.0
    }

    fn go_to(&mut self, point: Point, is_down: bool) {
        if is_down && !self.is_down {
            self.turtle.pen_down();
        } else if !is_down && self.is_down {
            self.turtle.pen_up();
        }
        self.is_down = is_down;
        self.position = point;
        self.turtle.go_to(point);
        if is_down {
            self.shape_count += 1;
        }
    }
}

fn to_turtle_color(Color([red, green, blue]): Color) -> turtle::Color {
    turtle::Color::rgb(red.into(), green.into(), blue.into())
}
