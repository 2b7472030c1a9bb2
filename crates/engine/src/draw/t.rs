//! The `t` that `mark` draws with. It has the turtle crate's method names, and the behavior of
//! Python's turtle. It only appends to a `Drawing`, so it needs no window.
//!
//! Each `alias` is a Python spelling. It makes the compiler suggest the Rust name.

use std::fmt::Display;

use crate::draw::color::{BLACK, Color};
use crate::draw::drawing::{Drawing, MAX_PRIMITIVE_COUNT, Primitive};
use crate::draw::geometry::{Circle, Line, Point};
use crate::draw::text::{CENTER, LEFT, Text};
use crate::trace::recorder::record_drawing;

/// The width of the scene, minus a margin.
pub const MAX_TEXT_WIDTH: f64 = 480.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Turtle {
    pub drawing: Drawing,
    /// Messages about invalid arguments.
    pub warnings: Vec<String>,
    /// The names that `name_of` returns for X and O.
    pub names: [String; 2],
    position: Point,
    /// In degrees: 0 is east, and 90 is north.
    heading: f64,
    is_down: bool,
    pen_size: f64,
    pen_color: Color,
    fill_color: Color,
    font_size: f64,
    fill_path: Option<FillPath>,
}

/// The path of the turtle since `begin_fill`.
#[derive(Clone, Debug, PartialEq)]
struct FillPath {
    /// The fill is inserted at this index of the drawing, below its own outline.
    index: usize,
    corners: Vec<Point>,
}

impl Turtle {
    pub fn new(names: [String; 2]) -> Turtle {
        Turtle {
            drawing: Vec::new(),
            warnings: Vec::new(),
            names,
            position: (0.0, 0.0),
            heading: 0.0,
            is_down: true,
            pen_size: 1.0,
            pen_color: BLACK,
            fill_color: BLACK,
            font_size: 8.0,
            fill_path: None,
        }
    }

    /// Clears the drawing. The turtle is then at (0, 0), facing east, with a thin black pen down.
    pub fn reset(&mut self) {
        *self = Turtle::new(self.names.clone());
        record_drawing(&self.drawing, 0);
    }

    #[doc(alias("penup", "pu", "up"))]
    pub fn pen_up(&mut self) {
        self.is_down = false;
    }

    #[doc(alias("pendown", "pd", "down"))]
    pub fn pen_down(&mut self) {
        self.is_down = true;
    }

    #[doc(alias("goto", "setpos", "setposition"))]
    #[track_caller]
    pub fn go_to(&mut self, x: f64, y: f64) {
        if !self.check_finite("go_to", "x", x) || !self.check_finite("go_to", "y", y) {
            return;
        }
        let (from, to) = (self.position, (x, y));
        if self.is_down {
            self.add_primitive(Primitive::Line(Line {
                from,
                to,
                width: self.pen_size,
                color: self.pen_color,
            }));
        }
        self.extend_fill_path(&[to]);
        self.position = to;
    }

    /// Goes to (0, 0), and faces east.
    #[track_caller]
    pub fn home(&mut self) {
        self.go_to(0.0, 0.0);
        self.set_heading(0.0);
    }

    #[doc(alias("fd"))]
    #[track_caller]
    pub fn forward(&mut self, distance: f64) {
        if !self.check_finite("forward", "distance", distance) {
            return;
        }
        let (sin, cos) = self.heading.to_radians().sin_cos();
        let (x, y) = self.position;
        self.go_to(x + distance * cos, y + distance * sin);
    }

    #[doc(alias("back", "bk"))]
    #[track_caller]
    pub fn backward(&mut self, distance: f64) {
        self.forward(-distance);
    }

    #[doc(alias("lt"))]
    pub fn left(&mut self, degrees: f64) {
        self.set_heading(self.heading + degrees);
    }

    #[doc(alias("rt"))]
    pub fn right(&mut self, degrees: f64) {
        self.left(-degrees);
    }

    #[doc(alias("setheading", "seth"))]
    pub fn set_heading(&mut self, degrees: f64) {
        if self.check_finite("set_heading", "degrees", degrees) {
            self.heading = degrees;
        }
    }

    /// The width of a line.
    #[doc(alias("pensize", "width"))]
    pub fn set_pen_size(&mut self, width: f64) {
        if self.check_finite("set_pen_size", "width", width) {
            self.pen_size = clamp_pen_width(width);
        }
    }

    /// Sets the colors of both the pen and the fill.
    pub fn color(&mut self, name: &str) {
        self.set_pen_color(name);
        self.set_fill_color(name);
    }

    /// A name that Python knows, in any case, or hex such as `"#ff8000"`.
    #[doc(alias("pencolor"))]
    pub fn set_pen_color(&mut self, name: &str) {
        if let Some(color) = self.parse_color(name) {
            self.pen_color = color;
        }
    }

    #[doc(alias("fillcolor"))]
    pub fn set_fill_color(&mut self, name: &str) {
        if let Some(color) = self.parse_color(name) {
            self.fill_color = color;
        }
    }

    /// The center is `radius` to the turtle's left. The turtle ends as it began.
    #[track_caller]
    pub fn circle(&mut self, radius: f64) {
        let (sin, cos) = self.heading.to_radians().sin_cos();
        let (x, y) = self.position;
        let circle = Circle {
            center: (x - radius * sin, y + radius * cos),
            start: self.position,
            is_clockwise: radius < 0.0,
            width: self.pen_size,
            color: self.pen_color,
        };
        // The sum of finite values can overflow.
        if !self.check_finite("circle", "radius", radius)
            || !self.check_finite("circle", "center", circle.center.0 + circle.center.1)
        {
            return;
        }
        if self.is_down {
            self.add_primitive(Primitive::Circle(circle));
        }
        if self.fill_path.is_some() {
            self.extend_fill_path(&circle.compute_vertices(4.0));
        }
    }

    /// A disc of this width in the pen's color, whether the pen is up or down.
    #[track_caller]
    pub fn dot(&mut self, size: f64) {
        if !self.check_finite("dot", "size", size) {
            return;
        }
        let default_size = self.pen_size + self.pen_size.max(4.0);
        let width = if size == 0.0 { default_size } else { clamp_pen_width(size) };
        let position = self.position;
        self.add_primitive(Primitive::Line(Line {
            from: position,
            to: position,
            width,
            color: self.pen_color,
        }));
    }

    /// Starts a shape. The turtle's path from here is its outline, whether the pen is up or down.
    pub fn begin_fill(&mut self) {
        self.fill_path = Some(FillPath { index: self.drawing.len(), corners: vec![self.position] });
    }

    /// Fills the shape that `begin_fill` began.
    #[track_caller]
    pub fn end_fill(&mut self) {
        if let Some(FillPath { index, corners }) = self.fill_path.take()
            && corners.len() > 2
        {
            self.add_primitive(Primitive::Fill { corners, color: self.fill_color });
            self.drawing[index..].rotate_right(1);
            record_drawing(&self.drawing, index);
        }
    }

    /// In points, like the 24 in Python's `font=("Arial", 24)`.
    pub fn set_font_size(&mut self, points: f64) {
        if self.check_finite("set_font_size", "points", points) {
            self.font_size = points;
        }
    }

    /// Writes above and to the right of the turtle, whether its pen is up or down. It takes anything
    /// that `println!("{}", …)` would.
    #[track_caller]
    pub fn write(&mut self, text: impl Display) {
        self.add_primitive(Primitive::Text(self.create_text(text, LEFT)));
    }

    /// Python's `align="center"`. A text that is wider than the scene shrinks.
    #[track_caller]
    pub fn write_centered(&mut self, text: impl Display) {
        self.add_primitive(Primitive::Text(Text {
            max_width: Some(MAX_TEXT_WIDTH),
            ..self.create_text(text, CENTER)
        }));
    }

    fn create_text(&self, text: impl Display, align: f64) -> Text {
        let pixel_size = self.font_size * 4.0 / 3.0;
        Text::new(&text.to_string(), self.position, align, pixel_size, self.pen_color)
    }

    #[track_caller]
    fn add_primitive(&mut self, primitive: Primitive) {
        enforce_primitive_limit(self.drawing.len());
        self.drawing.push(primitive);
        record_drawing(&self.drawing, self.drawing.len() - 1);
    }

    #[track_caller]
    fn extend_fill_path(&mut self, points: &[Point]) {
        if let Some(fill_path) = &mut self.fill_path {
            enforce_primitive_limit(fill_path.corners.len());
            fill_path.corners.extend(points);
        }
    }

    fn parse_color(&mut self, name: &str) -> Option<Color> {
        match Color::try_from(name.to_string()) {
            Ok(color) => Some(color),
            Err(error) => {
                self.add_warning(error.to_string());
                None
            }
        }
    }

    /// Returns whether `value` is finite, and adds a warning if it is not.
    fn check_finite(&mut self, method: &str, parameter: &str, value: f64) -> bool {
        if !value.is_finite() {
            self.add_warning(format!(
                "{method}: `{parameter}` must be finite, but is {value}. Check for a division by zero."
            ));
        }
        value.is_finite()
    }

    fn add_warning(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

fn clamp_pen_width(width: f64) -> f64 {
    width.clamp(1.0, 1000.0)
}

/// `#[track_caller]`, here and on the callers, makes the panic name the student's line.
#[track_caller]
fn enforce_primitive_limit(count: usize) {
    assert!(count < MAX_PRIMITIVE_COUNT, "drew {MAX_PRIMITIVE_COUNT} lines. Is a loop endless?");
}
