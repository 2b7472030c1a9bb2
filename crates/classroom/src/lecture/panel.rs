//! The layout of a panel, and the transformation of a solution's drawing into its viewport.

use engine::draw::color::{Color, WHITE};
use engine::draw::drawing::{Drawing, Primitive, flatten_drawing};
use engine::draw::geometry::{Circle, Line, Point, Rect};
use engine::draw::text::Text;
use engine::game::grid::Click;

use crate::lecture::text_grid::TextGrid;

/// The highlight color. Highlighted content is also bold or has a symbol.
pub const BLUE: Color = Color([0, 60, 220]);

pub struct Panel {
    pub view: Rect,
    /// The position of the solution's (0, 0) in the scene, and the length of its steps.
    pub origin: Point,
    pub scale: f64,
    /// Whether the board has coordinates, cell names and keys.
    pub has_labels: bool,
    pub notes: TextGrid,
    pub code: TextGrid,
}

/// The one panel of `--explain`.
pub const SINGLE: Panel = Panel {
    view: Rect { left: -672.0, right: -176.0, bottom: -82.0, top: 294.0 },
    origin: (-412.0, 88.0),
    scale: 0.92,
    has_labels: true,
    notes: TextGrid {
        rect: Rect { left: -668.0, right: -176.0, bottom: -316.0, top: -84.0 },
        font_size: 16.0,
    },
    code: TextGrid {
        rect: Rect { left: -168.0, right: 672.0, bottom: -310.0, top: 290.0 },
        font_size: 17.0,
    },
};

pub const PYTHON: Panel = create_half_panel(-672.0);
pub const RUST: Panel = create_half_panel(4.0);

/// The board is small and has no labels, which leaves the most room for code.
const fn create_half_panel(left: f64) -> Panel {
    let right = left + 668.0;
    Panel {
        view: Rect { left, right: left + 250.0, bottom: 38.0, top: 294.0 },
        origin: (left + 125.0, 150.0),
        scale: 0.6,
        has_labels: false,
        notes: TextGrid {
            rect: Rect { left: left + 256.0, right, bottom: 37.0, top: 290.0 },
            font_size: 15.0,
        },
        code: TextGrid { rect: Rect { left, right, bottom: -310.0, top: 33.0 }, font_size: 15.0 },
    }
}

impl Panel {
    /// Converts a point of the scene to a click, if it is on this panel's board.
    pub fn convert_to_click(&self, (x, y): Point) -> Option<Click> {
        let point = ((x - self.origin.0) / self.scale, (y - self.origin.1) / self.scale);
        self.view.contains_point((x, y)).then(|| Click::from_point(point))
    }

    pub fn to_scene_point(&self, (x, y): Point) -> Point {
        (self.origin.0 + x * self.scale, self.origin.1 + y * self.scale)
    }

    /// Returns the solution's drawing in scene coordinates, and the texts that do not fit in
    /// `view`.
    pub fn transform_drawing(
        &self,
        primitives: &[Primitive],
        background: Color,
    ) -> (Drawing, Vec<String>) {
        let mut drawing = Vec::new();
        let mut out_of_view = Vec::new();
        if background != WHITE {
            let Rect { left, right, bottom, top } = self.view;
            let corners = vec![(left, bottom), (right, bottom), (right, top), (left, top)];
            drawing.push(Primitive::Fill { corners, color: background });
        }
        for primitive in primitives {
            if let Primitive::Circle(circle) = primitive
                && let Some(transformed) = self.transform_visible_circle(circle)
            {
                drawing.push(Primitive::Circle(transformed));
                continue;
            }
            for flattened in flatten_drawing(std::slice::from_ref(primitive), 2.0) {
                match flattened {
                    Primitive::Line(line) => {
                        drawing.extend(self.transform_line(line).map(Primitive::Line))
                    }
                    Primitive::Fill { corners, color } => {
                        let clamp_to_view =
                            |corner| self.view.clamp_point(self.to_scene_point(corner));
                        drawing.push(Primitive::Fill {
                            corners: corners.into_iter().map(clamp_to_view).collect(),
                            color,
                        });
                    }
                    Primitive::Text(text) => match self.transform_text(&text) {
                        Some(transformed) => drawing.push(Primitive::Text(transformed)),
                        None if text.content.trim().is_empty()
                            || out_of_view.contains(&text.content) => {}
                        None => out_of_view.push(text.content),
                    },
                    Primitive::Circle(_) => {}
                }
            }
        }
        (drawing, out_of_view)
    }

    fn transform_visible_circle(&self, circle: &Circle) -> Option<Circle> {
        let transformed = Circle {
            center: self.to_scene_point(circle.center),
            start: self.to_scene_point(circle.start),
            width: circle.width * self.scale,
            ..*circle
        };
        self.view
            .inflate_by(-transformed.get_radius() - transformed.width)
            .contains_point(transformed.center)
            .then_some(transformed)
    }

    fn transform_line(&self, line: Line) -> Option<Line> {
        let width = (line.width * self.scale).min(self.view.get_size().1);
        let transformed = Line {
            from: self.to_scene_point(line.from),
            to: self.to_scene_point(line.to),
            width,
            ..line
        };
        self.view.inflate_by(-width / 2.0).clip_line(transformed)
    }

    /// A text that is too wide can shrink to half its size.
    fn transform_text(&self, text: &Text) -> Option<Text> {
        let position = self.to_scene_point(text.position);
        let left_limit = (position.0 - self.view.left) / text.align;
        let right_limit = (self.view.right - position.0) / (1.0 - text.align);
        let max_width = left_limit.min(right_limit);
        let transformed = Text {
            position,
            size: text.size * self.scale,
            max_width: Some(max_width),
            ..text.clone()
        };
        let bounds = transformed.estimate_bounds();
        let fits = self.view.contains_point(position)
            && bounds.top <= self.view.top
            && bounds.get_size().0 < 2.0 * max_width;
        fits.then_some(transformed)
    }
}
