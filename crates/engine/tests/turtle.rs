//! The turtle `t`, and its colors.

use engine::draw::color::Color;
use engine::draw::drawing::{Primitive, flatten_drawing};
use engine::draw::geometry::{Line, Rect, measure_distance};
use engine::draw::t::Turtle;
use engine::game::rules::Player::{O, X};

fn new_turtle() -> Turtle {
    Turtle::new(Default::default())
}

fn get_last_line(t: &Turtle) -> Line {
    let Some(&Primitive::Line(line)) = t.drawing.last() else { panic!("no line: {t:?}") };
    line
}

#[test]
fn turns_in_degrees_and_draws_nothing_with_pen_up() {
    let mut t = new_turtle();
    t.pen_up();
    t.left(135.0);
    t.right(45.0);
    t.forward(10.0);
    t.pen_down();
    t.set_heading(180.0);
    t.backward(20.0);
    assert!(
        t.drawing.len() == 1 && measure_distance(get_last_line(&t).to, (20.0, 10.0)) < 1e-9,
        "{t:?}"
    );
}

#[test]
fn draws_circle_to_the_left() {
    for (heading, radius, center) in
        [(0.0, 60.0, (0.0, 60.0)), (90.0, 60.0, (-60.0, 0.0)), (0.0, -9.0, (0.0, -9.0))]
    {
        let mut t = new_turtle();
        t.set_heading(heading);
        t.circle(radius);
        t.drawing = flatten_drawing(&t.drawing, 4.0);
        let ends = t.drawing.iter().map(|primitive| {
            if let Primitive::Line(line) = primitive { line.to } else { panic!() }
        });
        assert!(measure_distance(Rect::from_points(ends).get_center(), center) < 0.1);
        assert!(measure_distance(get_last_line(&t).to, (0.0, 0.0)) < 1e-9);
    }
}

#[test]
fn parses_python_color_names() {
    for (name, hex) in [
        ("red", "#ff0000"),
        ("GREEN", "#008000"),
        ("Light Blue", "#add8e6"),
        ("red3", "#cd0000"),
        ("grey40", "#666666"),
        ("#F80", "#ff8800"),
        ("#12abEF", "#12abef"),
    ] {
        assert_eq!(Color::parse_name(name).unwrap().to_string(), hex);
    }
    for name in ["", "gren", "red5", "red0", "grey101", "#12", "#ééé", "#+1+1+1", "re", "9"] {
        assert_eq!(Color::parse_name(name), None, "{name}");
    }
}

#[test]
fn warns_once_about_invalid_arguments() {
    let mut t = new_turtle();
    for _ in 0..2 {
        t.set_pen_color("gren");
        t.go_to(f64::NAN, 0.0);
        t.circle(f64::INFINITY);
        t.set_pen_size(f64::NAN);
    }
    let warnings = std::mem::take(&mut t.warnings);
    assert!(warnings.len() == 4 && warnings[0].starts_with(r#""gren" is not a color."#));
    assert_eq!(warnings[1], "go_to: `x` must be finite, but is NaN. Check for a division by zero.");
    assert_eq!(t, new_turtle());
}

#[test]
fn draws_dot_with_pen_up_and_faces_east_at_home() {
    let mut t = new_turtle();
    t.pen_up();
    t.left(90.0);
    t.forward(5.0);
    t.home();
    t.forward(7.0);
    t.color("red");
    t.dot(20.0);
    let dot = Line { from: (7.0, 0.0), to: (7.0, 0.0), width: 20.0, color: Color([255, 0, 0]) };
    assert_eq!(t.drawing, [Primitive::Line(dot)]);
}

#[test]
fn inserts_fill_below_its_outline() {
    let mut t = new_turtle();
    t.dot(1.0);
    t.color("red");
    t.begin_fill();
    t.go_to(10.0, 0.0);
    t.pen_up();
    t.go_to(10.0, 10.0);
    t.set_fill_color("blue");
    t.end_fill();
    t.end_fill();
    let corners = vec![(0.0, 0.0), (10.0, 0.0), (10.0, 10.0)];
    assert_eq!(t.drawing[1], Primitive::Fill { corners, color: Color([0, 0, 255]) });
    assert_eq!((t.drawing.len(), get_last_line(&t).color), (3, Color([255, 0, 0])));
}

#[test]
fn fills_circle() {
    let mut t = new_turtle();
    t.begin_fill();
    t.circle(30.0);
    t.end_fill();
    let [Primitive::Fill { corners, .. }, Primitive::Circle(_)] = &t.drawing[..] else {
        panic!("{t:?}")
    };
    assert!(
        corners.iter().all(|&corner| (measure_distance(corner, (0.0, 30.0)) - 30.0).abs() < 1e-9)
    );
}

#[test]
fn writes_strings_and_players() {
    let mut t = new_turtle();
    t.write(format!("{X} wins"));
    t.write_centered(O);
    let [Primitive::Text(first), Primitive::Text(second)] = &t.drawing[..] else { panic!("{t:?}") };
    assert_eq!([&first.content, &second.content], ["X wins", "O"]);
}
