"""Sends the grader's clicks to a program's window, and reports what it displays."""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from . import adapt_tk, adapt_turtle, errors, limits, protocol
from .calls import format_value, recorder
from .canvas import Canvas
from .clock import clock, is_main_thread
from .protocol import Restart

VARIABLES = [f"x{column}{row}" for row in "210" for column in "012"]
VARIABLES += ["x_is_playing", "flag_status"]

# In virtual time. The first applies only if no timer is pending.
SECONDS_BEFORE_CLICK = 5.0
SECONDS_AFTER_CLICK = 0.5
MIN_VISIBLE_SECONDS = 0.1
MAX_FRAME_COUNT = 40
# After this many `update` calls with no change, a program is waiting for a click.
IDLE_UPDATE_COUNT = 20
MAX_UPDATE_COUNT = 1000
DONT_WAIT = 2


class NestedMainloop(BaseException):
    """A handler called `done`, so the rest of it does not run while the window is open."""


class Window:
    def __init__(self) -> None:
        self.reset_state()
        # adapt_turtle.py sets these.
        self.flush_turtles: Callable[[], None] = lambda: None
        self.reset_turtle: Callable[[], None] = lambda: None
        clock.on_pause = self.handle_pause
        clock.serve_threads = self.serve_threads
        adapt_tk.install_hooks(self)
        adapt_turtle.install_hooks(self)

    def reset_state(self) -> None:
        self.roots: list[Any] = []
        self.screen: Any = None
        self.canvas: Canvas | None = None
        self.before_click: Callable[[], None] = lambda: None
        # The content that was last sent to the grader.
        self.drawing: list[str] = []
        self.texts: set[tuple[str, ...]] = set()
        # Counted since the last command.
        self.frame_count = 0
        self.update_count = 0
        self.items_at_update: list[str] = []
        # The number of the program's handlers that are running.
        self.handler_depth = 0
        self.is_quitting = False
        self.has_entered_event_loop = False
        self.is_in_left_click = False

    def close_windows(self) -> None:
        roots = self.roots
        self.reset_state()
        while roots:
            roots.pop().destroy()
        self.reset_turtle()

    def run_program(self, program: Callable[[], None]) -> NoReturn:
        try:
            program()
            # Thonny keeps a window open even if the program never enters its event loop.
            while self.roots and not self.has_entered_event_loop:
                self.handle_next_command()
        except (SystemExit, Restart):
            pass
        except BaseException as error:  # noqa: BLE001 - every error is reported
            self.report_error(error)
        self.send_exit()

    def send_exit(self) -> NoReturn:
        self.capture_before_clear()
        protocol.send_event("Ready", {"has_ended": True, "has_opened_window": bool(self.screen)})
        protocol.wait_for_restart()

    def run_handler(self, handler: Callable[[], Any]) -> Any:
        """As in Tk, an exception ends only the handler, and an exit ends the program."""
        self.handler_depth += 1
        try:
            return handler()
        # `Restart` cannot pass through Tk. It is raised again at the next command.
        except (NestedMainloop, Restart):
            return None
        except SystemExit:
            with suppress(Restart):
                self.send_exit()
        except BaseException as error:  # noqa: BLE001 - every error is reported
            self.report_error(error)
        finally:
            self.handler_depth -= 1

    def report_error(self, error: BaseException) -> None:
        # Turtle raises if it is used after its window has closed. That is harmless.
        if self.screen is None or self.canvas is not None:
            errors.send_exception(error)

    # The grader's commands.

    def handle_next_command(self) -> None:
        """Reports the result of the last command, and runs the next one."""
        clock.advance_time(SECONDS_AFTER_CLICK, with_timers=True)
        if not self.roots or (self.screen and not self.canvas):
            self.send_exit()
        if self.is_quitting:
            return
        self.send_state()
        command, *numbers = protocol.receive_line().split()
        limits.reset_cpu_budget()
        recorder.count = self.frame_count = self.update_count = 0
        clock.is_in_background = False
        if command == "wait":
            clock.advance_time(float(numbers[0]), with_timers=True)
            return
        if not clock.timers:
            clock.now += SECONDS_BEFORE_CLICK
        self.before_click()
        self.is_in_left_click = command == "left"
        if command == "left":
            self.send_click(1, float(numbers[0]), float(numbers[1]))
        else:
            # On a Mac, the right button is 2 before Tk 8.7.
            self.send_click(3 if self.handles_button(3) else 2, 0, 0)

    def send_click(self, button: int, x: float, y: float) -> None:
        for event in ["ButtonPress", "ButtonRelease"]:
            if self.canvas is not None:
                widget = self.canvas.widget
                widget.event_generate(
                    f"<{event}-{button}>",
                    x=round(x - widget.canvasx(0)),
                    y=round(-y - widget.canvasy(0)),
                    time=round(1000 * clock.now) % 2**31,
                )

    def handles_button(self, button: int) -> bool:
        if self.canvas is None:
            return False
        widget = self.canvas.widget
        events = {f"<{element}-{button}>" for element in ["Button", "ButtonRelease"]}
        events |= {"<Button>", "<ButtonRelease>"}
        tags = [tag for tag in widget.bindtags() if tag != "Canvas"]
        if any(events & set(widget.bind_class(tag)) for tag in tags):
            return True
        items = widget.find_all()
        tags = [*items, *{tag for item in items for tag in widget.gettags(item)}]
        return any(events & set(widget.tag_bind(tag)) for tag in tags)

    # The window's content.

    def send_state(self) -> None:
        turtles = self.send_frame("Final")
        state: dict[str, Any] = {
            "variables": list(self.read_shared_variables().items()),
            "has_opened_window": self.screen is not None,
            "has_timers": bool(clock.timers),
        }
        if clock.is_in_background:  # No command has been received yet.
            state["has_entered_event_loop"] = self.has_entered_event_loop
            state["handles_left_clicks"] = self.handles_button(1)
            state["handles_right_clicks"] = self.handles_button(3) or self.handles_button(2)
        if self.canvas is not None:
            state["size"] = self.get_size()
            state["background"] = self.canvas.to_hex_color(self.canvas.widget["background"])
        fields = protocol.to_json(state).removesuffix("}")
        protocol.send_raw_event("Ready", f'{fields},"turtles":[{",".join(turtles)}]}}')

    def read_shared_variables(self) -> dict[str, str]:
        shared = getattr(sys.modules["__main__"], "shared_variables", None)
        names = [name for name in VARIABLES if hasattr(shared, name)]
        return {name: format_value("?", getattr(shared, name)) for name in names}

    def get_size(self) -> list[int]:
        assert self.canvas is not None
        widget = self.canvas.widget
        requested = widget.tk.eval("dict get [dict merge {. {}} $headless::size] .").split()
        natural = [widget.winfo_reqwidth(), widget.winfo_reqheight()]
        return [int(length) for length in requested or natural]

    def send_frame(self, duration: str) -> list[str]:
        """Sends the visible drawing, and returns the shapes of the visible turtles."""
        if duration != "Instant":
            self.send_new_texts()
        if self.canvas is None:
            return []
        drawing, turtles = self.read_canvas()
        diff = protocol.encode_drawing_diff(self.drawing, drawing)
        protocol.send_raw_event("Drawing", f'{{"diff":{diff},"duration":"{duration}"}}')
        self.drawing = drawing
        return turtles

    def read_canvas(self) -> tuple[list[str], list[str]]:
        """Returns the primitives of the drawing, and those of the turtles' own shapes."""
        drawing: list[str] = []
        turtles: list[str] = []
        if self.canvas is not None:
            self.flush_turtles()
            items = self.canvas.list_items()
            shapes = {str(pen.turtle._item) for pen in self.screen.turtles() if is_small(pen)}
            for item, parts in zip(items, self.canvas.convert_items(items)):
                number, kind, _ = item.split(" ", 2)
                (turtles if number in shapes and kind == "polygon" else drawing).extend(parts)
        return drawing, turtles

    def encode_buffered_lines(self) -> list[str]:
        """After `tracer(0)`, a turtle keeps its current line off the canvas until `update`."""
        lines: list[str] = []
        if self.canvas is not None and self.screen._tracing != 1:
            x_scale, y_scale = self.screen.xscale, self.screen.yscale
            for pen in self.screen.turtles():
                points = [(x * x_scale, y * y_scale) for x, y in getattr(pen, "currentLine", [])]
                if len(points) > 1 and all(math.isfinite(x + y) for x, y in points):
                    lines += self.canvas.encode_lines(points, pen._pencolor, pen._pensize)
        return lines

    def send_new_texts(self) -> None:
        texts: list[tuple[str, ...]] = []
        for root in self.roots:
            is_turtle_root = self.canvas is not None and self.canvas.tk is root.tk
            skipped = self.canvas.widget if self.canvas and is_turtle_root else ""
            listed = root.tk.splitlist(root.tk.call("headless::list_texts", ".", skipped))
            parts = [str(part) for part in listed]
            widget_paths = [f"{id(root)}{widget_path}" for widget_path in parts[1::3]]
            texts += zip(parts[::3], widget_paths, parts[2::3])
        for kind, widget_path, text in texts:
            is_default = text.strip() in ["", "tk", "Python Turtle Graphics"]
            if (kind, widget_path, text) not in self.texts and not is_default:
                protocol.send_event("TextOutput", {kind: text[:1000]})
        self.texts = set(texts)

    def send_intermediate_frame(self, duration: str) -> None:
        if self.frame_count < MAX_FRAME_COUNT and is_main_thread():
            self.frame_count += 1
            self.send_frame(duration)

    # Callbacks from tkinter, turtle and the clock.

    def attach_screen(self, screen: Any, widget: Any) -> None:
        self.screen = screen
        self.canvas = Canvas(widget)
        # A window that was never shown takes no events until it exists.
        widget.winfo_id()
        widget.update_idletasks()

    def remove_root(self, root: Any) -> None:
        if self.canvas is not None and self.canvas.tk is root.tk:
            self.send_intermediate_frame("Instant")
            self.canvas = None
        if root in self.roots:
            self.roots.remove(root)

    def capture_before_clear(self) -> None:
        if self.is_in_left_click:
            self.send_intermediate_frame("Instant")

    def handle_pause(self, seconds: float) -> None:
        if seconds >= MIN_VISIBLE_SECONDS:
            self.send_intermediate_frame("Paused")

    def serve_threads(self) -> None:
        if self.roots:
            self.roots[0].tk.dooneevent(DONT_WAIT)

    def mainloop(self) -> None:
        # Nested event loops would grow the stack at every click.
        if self.handler_depth > 0 and self.has_entered_event_loop:
            raise NestedMainloop
        self.has_entered_event_loop = True
        while self.roots and not self.is_quitting:
            self.handle_next_command()
        self.is_quitting = False

    def quit_mainloop(self) -> None:
        self.is_quitting = self.has_entered_event_loop

    def handle_update(self) -> None:
        """Supports programs that use `while True: t.update()` instead of `t.done()`."""
        if self.handler_depth > 0 or self.canvas is None or not is_main_thread():
            return
        self.update_count += 1
        if self.update_count % IDLE_UPDATE_COUNT == 0:
            items = self.canvas.list_items()
            is_idle = items == self.items_at_update or self.update_count >= MAX_UPDATE_COUNT
            self.items_at_update = items
            if is_idle and self.handles_button(1):
                self.has_entered_event_loop = True
                self.handle_next_command()


def is_small(pen: Any) -> bool:
    """An enlarged turtle can be a mark."""
    return bool(max(map(abs, pen.shapesize()[:2])) <= 1.5)
