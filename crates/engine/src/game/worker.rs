//! Runs `mark` in a second thread, so that closing the window ends the program even during an
//! infinite loop.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, process, thread};

use crate::draw::geometry::Point;
use crate::draw::screen::Screen;
use crate::game::events::{InputHandler, Origin};
use crate::game::grid::Click;
use crate::game::rules::Board;

const CLOSE_POLL_INTERVAL: Duration = Duration::from_millis(100);
/// In bytes: that of a main thread on Linux.
const STACK_SIZE: usize = 8 << 20;

pub struct Worker<H> {
    handler: Arc<Mutex<H>>,
    clicks: Sender<(Origin, Click)>,
    completions: Receiver<()>,
    is_busy: bool,
}

impl<H: InputHandler + Send + 'static> Worker<H> {
    pub fn spawn_thread(handler: H) -> io::Result<Worker<H>> {
        let (clicks, click_receiver) = mpsc::channel();
        let (completion_sender, completions) = mpsc::channel();
        let handler = Arc::new(Mutex::new(handler));
        let thread_handler = handler.clone();
        thread::Builder::new().name("mark".to_string()).stack_size(STACK_SIZE).spawn(
            move || {
                for (origin, click) in click_receiver {
                    lock_handler(&thread_handler).handle_click(origin, click);
                    completion_sender.send(()).ok();
                }
            },
        )?;
        Ok(Worker { handler, clicks, completions, is_busy: false })
    }
}

fn lock_handler<H>(handler: &Mutex<H>) -> MutexGuard<'_, H> {
    handler.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<H: InputHandler> InputHandler for Worker<H> {
    /// Only starts the click. The event loop calls `show_scene` next, which waits for it.
    fn handle_click(&mut self, origin: Origin, click: Click) {
        self.is_busy = self.clicks.send((origin, click)).is_ok();
    }

    fn show_scene(&mut self, screen: &mut Screen) {
        let is_busy = std::mem::take(&mut self.is_busy);
        while is_busy
            && self.completions.recv_timeout(CLOSE_POLL_INTERVAL) == Err(RecvTimeoutError::Timeout)
        {
            if screen.is_closed() {
                process::exit(0);
            }
        }
        lock_handler(&self.handler).show_scene(screen);
    }

    fn undo_click(&mut self) -> Option<Origin> {
        lock_handler(&self.handler).undo_click()
    }

    fn get_board_if_o_is_next(&self) -> Option<Board> {
        lock_handler(&self.handler).get_board_if_o_is_next()
    }

    fn convert_to_click(&self, point: Point) -> Option<Click> {
        lock_handler(&self.handler).convert_to_click(point)
    }
}
