"""Records the lines, variables and drawing changes of each click, as engine::trace defines them."""

import reprlib
import sys
import time
from types import FrameType
from typing import TYPE_CHECKING, Any

from . import files, limits, protocol
from .calls import get_function_name, recorder
from .clock import clock

if TYPE_CHECKING:
    from .window import Window

# Limits per click. Each drawing change reads the whole canvas.
MAX_LINE_COUNT = 2000
MAX_DRAWING_CHANGE_COUNT = 500
HELPER_NAMES = ["assignavariables", "assignvariables", "checklocation", "checkstatus", "drawgrid"]
# Other values, such as turtles and functions, have no useful text.
DISPLAYED_TYPES = (bool, int, float, str, type(None), list, tuple, dict, set)

Values = dict[str, str]

formatter = reprlib.Repr()
formatter.maxlist = formatter.maxtuple = formatter.maxdict = 9


class LineTracer:
    def __init__(self, window: "Window") -> None:
        self.window = window
        self.is_active = False
        self.helper_depth = 0
        self.line_count = 0
        self.drawing_change_count = 0
        # What the grader has been sent.
        self.drawing: list[str] = []
        self.shared_values: Values = {}
        self.may_have_drawn = False
        sys.settrace(self.on_call)

    def start_click(self) -> None:
        self.is_active = True
        self.line_count = self.drawing_change_count = 0
        self.drawing = self.window.drawing
        self.shared_values = self.window.read_shared_variables()

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not files.is_student_file(frame.f_code.co_filename):
            self.may_have_drawn = True
            return None
        trace_call = recorder.on_call(frame, event, argument)
        name = get_function_name(frame)
        # A comprehension or a module has a name such as "<listcomp>".
        is_function = name == "<lambda>" or not name.startswith("<")
        is_in_solution = frame.f_code.co_filename == files.SOLUTION_COPY
        is_stepped_over = self.helper_depth > 0 or clock.is_in_background
        if not (self.is_active and is_function and is_in_solution) or is_stepped_over:
            return trace_call
        if name.lower().replace("_", "") in HELPER_NAMES:
            return self.create_helper_tracer(trace_call)
        self.send_global_changes()
        self.send_event({"Entered": name})
        return self.create_line_tracer(frame, trace_call)

    def create_helper_tracer(self, trace_call: Any) -> Any:
        self.helper_depth += 1

        def trace_helper(frame: FrameType, event: str, argument: Any) -> Any:
            if trace_call:
                trace_call(frame, event, argument)
            if event == "return":
                self.helper_depth -= 1
            return trace_helper

        return trace_helper

    def create_line_tracer(self, frame: FrameType, trace_call: Any) -> Any:
        # A global variable is displayed only after this function changes it.
        sent_values = read_globals(frame)

        def trace_line(frame: FrameType, event: str, argument: Any) -> Any:
            if trace_call:
                trace_call(frame, event, argument)
            if not self.is_active:
                frame.f_trace_lines = False
            elif event in ["line", "return"]:
                values = read_globals(frame) | format_values(frame.f_locals)
                self.send_changed_values("Local", values, sent_values)
                self.send_global_changes()
                if event == "line":
                    self.send_line(frame.f_lineno)
                else:
                    self.send_event("Exited")
            return trace_line

        return trace_line

    def send_line(self, line: int) -> None:
        self.line_count += 1
        if self.line_count > MAX_LINE_COUNT or self.drawing_change_count > MAX_DRAWING_CHANGE_COUNT:
            self.send_event("Truncated")
            self.is_active = False
        else:
            self.send_event({"Line": line})

    def send_global_changes(self) -> None:
        """Sends the changes to the shared variables and to the drawing."""
        self.send_changed_values("Shared", self.window.read_shared_variables(), self.shared_values)
        if not self.may_have_drawn:
            return
        start_time = time.process_time()
        drawing = self.window.read_canvas()[0] + self.window.encode_buffered_lines()
        if drawing != self.drawing:
            diff = protocol.encode_drawing_diff(self.drawing, drawing)
            protocol.send_raw_event("Trace", f'{{"Drawing":{diff}}}')
            self.drawing = drawing
            self.drawing_change_count += 1
        self.may_have_drawn = False
        # The time for tracing does not count against the program.
        limits.CpuBudget.start_time += time.process_time() - start_time

    def send_changed_values(self, kind: str, values: Values, sent_values: Values) -> None:
        for name, value in values.items():
            if sent_values.get(name) != value:
                sent_values[name] = value
                self.send_event({kind: [name, value]})

    def send_event(self, event: Any) -> None:
        protocol.send_event("Trace", event)


def read_globals(frame: FrameType) -> Values:
    """Returns the global variables that the frame's code refers to."""
    names = [name for name in frame.f_code.co_names if name in frame.f_globals]
    return format_values({name: frame.f_globals[name] for name in names})


def format_values(variables: dict[str, Any]) -> Values:
    values = {}
    for name, value in list(variables.items()):
        if type(value) in DISPLAYED_TYPES:
            try:
                values[name] = formatter.repr(value)
            except Exception:  # noqa: BLE001 - such as an integer with too many digits to print
                values[name] = "?"
    return values
