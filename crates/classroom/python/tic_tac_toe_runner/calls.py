"""Records each call of the assignment's functions, without changing the program."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from . import files, protocol
from .settings import IS_CONSOLE

# Per command, so that an infinite loop cannot flood the pipe.
MAX_CALL_COUNT = 1000


class Recorder:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.count = 0
        self.open_call_count = 0
        self.on_return: Callable[[FrameType], None] = lambda frame: None

    def start_recording(self, names: str) -> None:
        """`names` are in lower case, and have no underscores."""
        self.names = names.split()
        self.count = self.open_call_count = 0
        sys.settrace(self.on_call)

    def on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        code = frame.f_code
        if not files.is_student_file(code.co_filename) or self.count >= MAX_CALL_COUNT:
            return None
        name = get_function_name(frame) if code.co_name == "<lambda>" else code.co_name
        if name.lower().replace("_", "") not in self.names or frame.f_locals is frame.f_globals:
            return None
        self.count += 1
        self.open_call_count += 1
        frame.f_trace_lines = not IS_CONSOLE
        parameters = [
            parameter for parameter in code.co_varnames[: code.co_argcount] if parameter != "self"
        ]
        arguments = ", ".join(
            format_value(parameter, frame.f_locals.get(parameter)) for parameter in parameters
        )
        protocol.send_event(
            "Called",
            {"name": name, "arguments": arguments, "line": get_caller_line(frame)},
        )
        return self.create_frame_tracer()

    def create_frame_tracer(self) -> Any:
        """Traces one call. Python sends "return" even after an exception."""
        has_raised = False

        def trace_frame(frame: FrameType, event: str, value: Any) -> Any:
            nonlocal has_raised
            if event == "return":
                self.open_call_count -= 1
                if self.open_call_count == 0:
                    self.on_return(frame)
                result = None if has_raised else format_value("a dictionary", value)
                protocol.send_event(
                    "Returned", {"result": result, "line": get_solution_line(frame)}
                )
            has_raised = event == "exception"
            # A line after an exception shows that it was handled.
            frame.f_trace_lines |= has_raised
            return trace_frame

        return trace_frame


recorder = Recorder()


def get_function_name(frame: FrameType) -> str:
    if frame.f_code.co_name == "<lambda>":
        for name, value in list(frame.f_globals.items()):
            if getattr(value, "__code__", None) is frame.f_code:
                return name
    return frame.f_code.co_name


def get_solution_line(frame: FrameType) -> int:
    """Returns 0 if the line is in another file."""
    return frame.f_lineno if frame.f_code.co_filename == files.SOLUTION_COPY else 0


def get_caller_line(frame: FrameType) -> int:
    return get_solution_line(frame.f_back) if frame.f_back else 0


def format_value(name: str, value: Any) -> str:
    """Returns `name` for a dictionary or an address, which is long or varies."""
    if isinstance(value, dict):
        return name
    try:
        # An IntEnum or a NumPy integer is formatted as its integer value.
        is_whole_number = hasattr(value, "__index__") and not isinstance(value, bool)
        text = repr(int(value) if is_whole_number else value)
    except Exception:  # noqa: BLE001 - the program's own __repr__ may fail in any way
        return name
    return name if " at 0x" in text else text[:40]
