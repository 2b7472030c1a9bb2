"""Sends the program's prompts to the grader, and returns the grader's input."""

import builtins
import io
import sys
import threading
from collections.abc import Callable
from functools import cache
from types import FrameType
from typing import Any

from . import files, imports, limits, protocol
from .calls import recorder
from .clock import clock, is_main_thread

# The virtual time that a response to a prompt takes.
RESPONSE_SECONDS = 1.0

prompt_listeners: list[Callable[[FrameType], None]] = []


def request_input(prompt: object, expects_number: bool = False) -> str:
    if not is_main_thread():  # A prompt in a background thread never gets input.
        clock.ignored_threads.add(threading.current_thread())
        threading.Event().wait()
    # Tracing would double the time of the runner's own code.
    trace_function = sys.gettrace()
    sys.settrace(None)
    try:
        return exchange_prompt(prompt, expects_number, sys._getframe())
    finally:
        sys.settrace(trace_function)


def exchange_prompt(prompt: object, expects_number: bool, frame: FrameType) -> str:
    for listener in prompt_listeners:
        listener(frame)
    clock.sleep(RESPONSE_SECONDS)
    frames = files.list_student_frames(frame)
    protocol.send_event(
        "Prompted",
        {
            "text": str(prompt)[-2000:],
            "expects_number": expects_number or (bool(frames) and is_converted(frames[0])),
            # It is a set, so that recursion does not change it.
            "site": hash(frozenset(it.f_lineno for it in frames)),
        },
    )
    line = protocol.receive_line()
    limits.reset_cpu_budget()
    recorder.count = 0
    return line


def is_converted(frame: FrameType) -> bool:
    """Whether the line that prompts also converts to a number, as in int(input(...))."""
    return frame.f_lineno in list_converting_lines(frame.f_code.co_filename)


@cache
def list_converting_lines(path: str) -> set[int]:
    import ast

    with open(path, "rb") as file:
        nodes = ast.walk(ast.parse(file.read()))
    return {
        node.args[0].lineno
        for node in nodes
        if isinstance(node, ast.Call) and node.args
        if getattr(node.func, "id", "") in ["int", "float", "eval"]
    }


class PromptStream(io.RawIOBase):
    """For a program that reads sys.stdin itself."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        line = (request_input("") + "\n").encode()
        buffer[: len(line)] = line
        return len(line)


def adapt_getpass(getpass: Any) -> None:
    getpass.getpass = lambda prompt="Password: ", stream=None, **options: request_input(prompt)


def open_input_stream() -> None:
    sys.stdin = io.TextIOWrapper(io.BufferedReader(PromptStream()), encoding="utf-8")


def install_hooks() -> None:
    def input(prompt: object = "", /) -> str:
        return request_input(prompt)

    builtins.input = input
    imports.register_adapter("getpass", adapt_getpass)
