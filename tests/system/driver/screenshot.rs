//! Reads a game from its pixels.

use std::ops::RangeInclusive;

use engine::draw::geometry::Point;
use piston_window::TextRenderer;
use piston_window::message::Text;

pub const WHITE: u32 = 0xffffff;
pub const BLACK: u32 = 0x000000;
pub const RED: u32 = 0xff0000;
pub const GREEN: u32 = 0x008000;

/// Computed here, independently of the game's own code.
pub fn get_square_center(square: usize) -> Point {
    ([-100.0, 0.0, 100.0][(square - 1) % 3], [100.0, 0.0, -100.0][(square - 1) / 3])
}

#[derive(PartialEq)]
pub struct Screenshot {
    pub pixels: Vec<u32>,
    pub width: usize,
    /// The column and row of the pixel at (0, 0).
    pub origin: Point,
    /// Pixels per turtle step.
    pub scale: f64,
}

impl Screenshot {
    /// Returns `u32::MAX` for a point outside the screenshot.
    pub fn get_pixel(&self, x: f64, y: f64) -> u32 {
        let column = (self.origin.0 + x * self.scale).round();
        let row = (self.origin.1 - y * self.scale).round();
        let size = (self.width as f64, (self.pixels.len() / self.width) as f64);
        if (0.0..size.0).contains(&column) && (0.0..size.1).contains(&row) {
            self.pixels[row as usize * self.width + column as usize]
        } else {
            u32::MAX
        }
    }

    /// Returns the integer points of a region that are not white.
    pub fn list_drawn_points(
        &self,
        xs: RangeInclusive<i32>,
        ys: RangeInclusive<i32>,
    ) -> Vec<Point> {
        let points = ys.flat_map(|y| xs.clone().map(move |x| (f64::from(x), f64::from(y))));
        points.filter(|&(x, y)| self.get_pixel(x, y) != WHITE).collect()
    }

    pub fn list_points_in_square(&self, square: usize) -> Vec<Point> {
        let (x, y) = (get_square_center(square).0 as i32, get_square_center(square).1 as i32);
        self.list_drawn_points(x - 47..=x + 47, y - 47..=y + 47)
    }

    /// All eight lines, black, to within a pixel, on white. A winning line may cross them.
    pub fn has_grid(&self) -> bool {
        let near = [0.0, -1.0 / self.scale, 1.0 / self.scale];
        [-150.0, -50.0, 50.0, 150.0].iter().all(|&line| {
            [-140.0, -75.0, 25.0, 140.0].iter().all(|&position| {
                near.iter().any(|offset| self.get_pixel(line + offset, position) == BLACK)
                    && near.iter().any(|offset| self.get_pixel(position, line + offset) == BLACK)
                    && self.get_pixel(line + 4.0, position) == WHITE
            })
        })
    }

    /// Returns text such as "X.. .O. ...", with `?` for a square that is not a red X, a green O or
    /// empty.
    pub fn read_board(&self) -> String {
        if !self.has_grid() {
            return "no grid".to_string();
        }
        let read = |square: usize| {
            let (x, y) = get_square_center(square);
            let all = |color: u32, a: f64, b: f64| {
                let corners = [(a, b), (-b, a), (-a, -b), (b, -a)];
                corners.iter().all(|(dx, dy)| self.get_pixel(x + dx, y + dy) == color)
            };
            if all(RED, 27.0, 27.0) && all(RED, 10.0, 10.0) && all(WHITE, 32.0, 13.0) {
                'X'
            } else if all(GREEN, 32.0, 13.0) && all(GREEN, 13.0, 32.0) && all(WHITE, 18.0, 8.0) {
                'O'
            } else if self.list_points_in_square(square).is_empty() {
                '.'
            } else {
                '?'
            }
        };
        [1, 4, 7].map(|first| (first..first + 3).map(read).collect::<String>()).join(" ")
    }

    /// Whether the pixels above the grid are as wide as `text`. The title has the exact words.
    pub fn has_announcement(&self, text: &str) -> bool {
        self.has_text(text, 32.0, 160..=230)
    }

    pub fn has_key_help(&self) -> bool {
        self.has_text("1-9: play    R or right click: restart    U: undo", 15.0, -240..=-206)
    }

    fn has_text(&self, content: &str, size: f32, band: RangeInclusive<i32>) -> bool {
        let text =
            Text { content: content.into(), size, max_width: Some(480.0), ..Text::default() };
        let half = f64::from(TextRenderer::default().measure_text(&text).1) / 2.0;
        let xs = self.list_drawn_points(-245..=245, band).into_iter().map(|(x, _)| x);
        let (left, right) = (xs.clone().fold(0.0, f64::min), xs.fold(0.0, f64::max));
        [-left, right].iter().all(|extent| (half - 7.0..half + 2.0).contains(extent))
    }
}
