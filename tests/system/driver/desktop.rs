//! A private X server with a window manager.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use x11rb::connection::Connection;
use x11rb::protocol::damage::ConnectionExt as _;
use x11rb::protocol::xproto::*;
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

pub struct Desktop {
    pub display: String,
    pub x: RustConnection,
    pub root: Window,
    programs: [Child; 2],
}

/// Starts a program, and waits for the first line that it prints.
fn spawn_until_ready(command: &mut Command) -> (Child, String) {
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    (child, line.trim().to_string())
}

impl Desktop {
    pub fn start_default() -> Desktop {
        Desktop::start_with_options(&["-screen", "0", "1920x1600x24"])
    }

    /// `options` are passed to the X server.
    pub fn start_with_options(options: &[&str]) -> Desktop {
        let (server, number) = spawn_until_ready(
            Command::new("Xvfb").args(["-displayfd", "1", "-noreset"]).args(options),
        );
        let display = format!(":{number}");
        let config = concat!(env!("CARGO_MANIFEST_DIR"), "/driver/openbox.xml");
        let arguments = ["--config-file", config, "--startup", "echo ready"];
        let (manager, _) =
            spawn_until_ready(Command::new("openbox").args(arguments).env("DISPLAY", &display));
        let (x, screen) = x11rb::connect(Some(&display)).unwrap();
        x.damage_query_version(1, 1).unwrap().reply().unwrap();
        let root = x.setup().roots[screen].root;
        let desktop = Desktop { display, x, root, programs: [manager, server] };
        desktop.move_pointer(1, 1);
        desktop
    }

    pub fn intern_atom(&self, name: &str) -> Atom {
        self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    pub fn get_property(&self, window: Window, name: &str) -> Option<GetPropertyReply> {
        let request =
            self.x.get_property(false, window, self.intern_atom(name), AtomEnum::ANY, 0, 4096);
        request.unwrap().reply().ok()
    }

    pub fn list_windows(&self) -> Vec<Window> {
        let list = self.get_property(self.root, "_NET_CLIENT_LIST").unwrap();
        list.value32().into_iter().flatten().collect()
    }

    /// Sends what a window manager's buttons send. `to` is the root, or the window itself.
    pub fn send_client_message(&self, to: Window, about: Window, kind: &str, data: [u32; 5]) {
        let event = ClientMessageEvent::new(32, about, self.intern_atom(kind), data);
        let mask = if to == about { EventMask::NO_EVENT } else { EventMask::SUBSTRUCTURE_REDIRECT };
        self.x.send_event(false, to, mask, event).unwrap();
        self.x.flush().unwrap();
    }

    pub fn move_pointer(&self, x: i16, y: i16) {
        self.x.xtest_fake_input(MOTION_NOTIFY_EVENT, 0, 0, self.root, x, y, 0).unwrap();
        self.x.flush().unwrap();
    }

    pub fn press_button(&self, button: u8) {
        self.send_events([BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT], button);
    }

    /// For a letter or a digit, the symbol is its ASCII code.
    pub fn press_key(&self, symbol: Keysym) {
        let Setup { min_keycode: first, max_keycode: last, .. } = *self.x.setup();
        let map = self.x.get_keyboard_mapping(first, last - first + 1).unwrap().reply().unwrap();
        let mut keys = map.keysyms.chunks(map.keysyms_per_keycode.into());
        let code = first + keys.position(|symbols| symbols[0] == symbol).unwrap() as u8;
        self.send_events([KEY_PRESS_EVENT, KEY_RELEASE_EVENT], code);
    }

    /// `code` is an X11 key code, which identifies a physical key in any layout.
    pub fn set_key(&self, code: u8, is_down: bool) {
        let event = if is_down { KEY_PRESS_EVENT } else { KEY_RELEASE_EVENT };
        self.x.xtest_fake_input(event, code, 0, self.root, 0, 0, 0).unwrap().check().unwrap();
    }

    /// Presses the keys in order, then releases them all.
    pub fn press_chord(&self, codes: &[u8]) {
        codes.iter().for_each(|&code| self.set_key(code, true));
        codes.iter().rev().for_each(|&code| self.set_key(code, false));
    }

    fn send_events(&self, events: [u8; 2], detail: u8) {
        for event in events {
            self.x.xtest_fake_input(event, detail, 0, self.root, 0, 0, 0).unwrap();
        }
        self.x.flush().unwrap();
    }

    /// Puts a black window over the whole screen, and takes it away again.
    pub fn cover_and_uncover(&self) {
        let (id, class) = (self.x.generate_id().unwrap(), WindowClass::INPUT_OUTPUT);
        let options = CreateWindowAux::new().background_pixel(0).override_redirect(1);
        self.x.create_window(0, id, self.root, 0, 0, 4000, 4000, 0, class, 0, &options).unwrap();
        self.x.map_window(id).unwrap().check().unwrap();
        self.x.destroy_window(id).unwrap().check().unwrap();
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for program in &mut self.programs {
            // With SIGTERM, the server removes its socket.
            super::processes::send_signal("TERM", &program.id().to_string());
            program.wait().unwrap();
        }
    }
}
