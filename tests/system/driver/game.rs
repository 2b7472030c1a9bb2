//! One running game.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use engine::draw::geometry::Point;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::*;

use super::{Desktop, Screenshot, get_square_center, processes, wait_until_equal};

pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 3;

pub struct Game<'a> {
    pub desktop: &'a Desktop,
    pub window: Window,
    /// The size of the scene that is scaled to fit the window. Python has none.
    pub scene_size: Option<(f64, f64)>,
    /// The offset in pixels of (0, 0), right of and below the window's center. Tk ignores its
    /// border when it centers the canvas.
    origin_offset: i16,
    process: Child,
    output: BufReader<ChildStdout>,
}

impl<'a> Game<'a> {
    /// Starts a game and waits for its grid.
    pub fn start_game(desktop: &'a Desktop, command: &mut Command) -> Game<'a> {
        let game = Game::launch_window(desktop, command);
        wait_until_equal(true, || game.capture_region((0.0, 0.0), 160.0).has_grid());
        game
    }

    /// Starts a game and waits only for its window.
    pub fn launch_window(desktop: &'a Desktop, command: &mut Command) -> Game<'a> {
        wait_until_equal(0, || desktop.list_windows().len());
        command.env("DISPLAY", &desktop.display).env_remove("WAYLAND_DISPLAY").process_group(0);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let is_python = command.get_program() == "python3";
        let is_lecture =
            command.get_args().any(|argument| argument == "--explain" || argument == "compare");
        let scene_size = if is_lecture { (1350.0, 668.0) } else { (500.0, 500.0) };
        let (scene_size, origin_offset) = if is_python { (None, 2) } else { (Some(scene_size), 0) };
        let mut game = Game { desktop, window: 0, scene_size, origin_offset, process, output };
        wait_until_equal(1, || desktop.list_windows().len());
        game.window = desktop.list_windows()[0];
        game
    }

    pub fn get_size(&self) -> (u16, u16) {
        let geometry = self.desktop.x.get_geometry(self.window).unwrap().reply().unwrap();
        (geometry.width, geometry.height)
    }

    /// Returns pixels per turtle step.
    pub fn get_scale(&self) -> f64 {
        let (width, height) = self.get_size();
        self.scene_size.map_or(1.0, |scene_size| {
            (f64::from(width) / scene_size.0).min(f64::from(height) / scene_size.1)
        })
    }

    pub fn get_title(&self) -> String {
        let title = self.desktop.get_property(self.window, "_NET_WM_NAME").unwrap();
        String::from_utf8(title.value).unwrap()
    }

    pub fn take_screenshot(&self) -> Screenshot {
        self.capture_region((0.0, 0.0), 250.0)
    }

    /// Captures the pixels within `radius` of a point. The result is empty if the window is not
    /// viewable.
    pub fn capture_region(&self, (x, y): Point, radius: f64) -> Screenshot {
        let ((width, height), origin) = (self.get_size(), self.to_window_pixel((0.0, 0.0)));
        let (left, top) = self.to_window_pixel((x - radius, y + radius));
        let (right, bottom) = self.to_window_pixel((x + radius, y - radius));
        let (left, top) = (left.max(0), top.max(0));
        let width = (right.min(width as i16) - left).max(1) as u16;
        let height = (bottom.min(height as i16) - top).max(1) as u16;
        let format = ImageFormat::Z_PIXMAP;
        let image = self.desktop.x.get_image(format, self.window, left, top, width, height, !0);
        let bytes = image.unwrap().reply().map(|image| image.data).unwrap_or_default();
        Screenshot {
            pixels: bytes.chunks(4).map(|p| u32::from_le_bytes([p[0], p[1], p[2], 0])).collect(),
            width: width.into(),
            origin: ((origin.0 - left).into(), (origin.1 - top).into()),
            scale: self.get_scale(),
        }
    }

    fn to_window_pixel(&self, (x, y): Point) -> (i16, i16) {
        let ((width, height), scale) = (self.get_size(), self.get_scale());
        let (x, y) = ((x * scale).round() as i16, (y * scale).round() as i16);
        (width as i16 / 2 + self.origin_offset + x, height as i16 / 2 + self.origin_offset - y)
    }

    pub fn to_screen_pixel(&self, point: Point) -> (i16, i16) {
        let (x, y) = self.to_window_pixel(point);
        let request = self.desktop.x.translate_coordinates(self.window, self.desktop.root, x, y);
        let position = request.unwrap().reply().unwrap();
        (position.dst_x, position.dst_y)
    }

    pub fn move_pointer_to(&self, point: Point) {
        let (x, y) = self.to_screen_pixel(point);
        self.desktop.move_pointer(x, y);
    }

    pub fn click_point(&self, button: u8, point: Point) {
        self.move_pointer_to(point);
        self.desktop.press_button(button);
    }

    /// Clicks on squares, with no pause.
    pub fn click_squares(&self, squares: &[usize]) {
        for &square in squares {
            self.click_point(LEFT, get_square_center(square));
        }
    }

    pub fn wait_for_focus(&self) {
        wait_until_equal(self.window, || {
            self.desktop.x.get_input_focus().unwrap().reply().unwrap().focus
        });
    }

    pub fn type_keys(&self, keys: &str) {
        self.wait_for_focus();
        for key in keys.chars() {
            self.desktop.press_key(key.into());
        }
    }

    /// Waits for a board like "X.. .O. ..." and a title.
    #[track_caller]
    pub fn wait_for_board(&self, board: &str, title: &str) {
        wait_until_equal(format!("{board}: {title}"), || {
            format!("{}: {}", self.take_screenshot().read_board(), self.get_title())
        });
    }

    /// Waits for a board, and for a text that is both above the grid and in the title.
    #[track_caller]
    pub fn wait_for_announcement(&self, board: &str, text: &str) {
        self.wait_for_board(board, text);
        wait_until_equal(true, || self.take_screenshot().has_announcement(text));
    }

    /// Waits for the next paragraph that `--trace` prints.
    pub fn read_trace(&mut self) -> String {
        let lines = self.output.by_ref().lines().map(Result::unwrap);
        lines.take_while(|line| !line.is_empty()).map(|line| line + "\n").collect()
    }

    /// Requests a size or a position, without waiting for it.
    pub fn configure_window(&self, change: ConfigureWindowAux) {
        self.desktop.x.configure_window(self.window, &change).unwrap();
        self.desktop.x.flush().unwrap();
    }

    pub fn resize_window(&self, width: u16, height: u16) {
        self.configure_window(
            ConfigureWindowAux::new().width(u32::from(width)).height(u32::from(height)),
        );
        wait_until_equal((width, height), || self.get_size());
    }

    pub fn send_to_window_manager(&self, kind: &str, data: [u32; 5]) {
        self.desktop.send_client_message(self.desktop.root, self.window, kind, data);
    }

    pub fn maximize_window(&self) {
        let state =
            |axis: &str| self.desktop.intern_atom(&format!("_NET_WM_STATE_MAXIMIZED_{axis}"));
        self.send_to_window_manager("_NET_WM_STATE", [1, state("HORZ"), state("VERT"), 0, 0]);
        wait_until_equal(1920, || self.get_size().0);
    }

    pub fn press_close_button(&self) {
        let data = [self.desktop.intern_atom("WM_DELETE_WINDOW"), 0, 0, 0, 0];
        self.desktop.send_client_message(self.window, self.window, "WM_PROTOCOLS", data);
    }

    /// Waits until no process or window remains. Returns the exit status and all unread output.
    pub fn wait_for_exit(&mut self) -> (Option<i32>, String) {
        wait_until_equal(0, || self.list_processes().len() + self.desktop.list_windows().len());
        let mut printed = String::new();
        let errors = self.process.stderr.take().unwrap();
        self.output.by_ref().chain(errors).read_to_string(&mut printed).unwrap();
        (self.process.wait().unwrap().code(), printed)
    }

    /// Solution processes have their own process groups.
    pub fn list_solution_processes(&self) -> Vec<u32> {
        let mut children = processes::list_children(self.process.id());
        children.retain(|child| !self.list_processes().contains(child));
        children
    }

    /// The game's own process comes first.
    pub fn list_processes(&self) -> Vec<u32> {
        let mut all = processes::list_group_members(self.process.id());
        all.sort_by_key(|&id| id != self.process.id());
        all
    }

    pub fn signal_process(&self, name: &str, process: u32) {
        processes::send_signal(name, &process.to_string());
    }

    pub fn signal_all(&self, name: &str) {
        processes::send_signal(name, &format!("-{}", self.process.id()));
    }

    pub fn measure_memory_mib(&self) -> f64 {
        self.list_processes().into_iter().map(processes::get_proportional_mib).sum()
    }

    pub fn measure_cpu_seconds(&self) -> f64 {
        self.list_processes().into_iter().map(processes::get_cpu_seconds).sum()
    }
}

impl Drop for Game<'_> {
    fn drop(&mut self) {
        if !self.list_processes().is_empty() {
            self.signal_all("KILL");
        }
        self.process.wait().unwrap();
    }
}
