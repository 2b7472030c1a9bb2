"""Prepares Python, and then runs the student's file once for each seed that the grader sends."""

import os
import sys
import time
from functools import cache
from types import CodeType, ModuleType
from typing import Any, NoReturn

from . import board, clock, errors, files, imports, keyboard, limits, protocol, rng, sandbox
from .calls import recorder
from .protocol import Restart
from .settings import (
    FIRST_SEED,
    IS_CONSOLE,
    RECORDS_CALLS,
    RECORDS_LINES,
    RUN_DIRECTORY,
    SOLUTION_PATH,
    TEMPORARY_ROOT,
)
from .snapshot import InterpreterSnapshot


def run_file() -> None:
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = files.SOLUTION_COPY
    sys.argv = [files.SOLUTION_COPY]
    exec(compile_file(), vars(main))  # noqa: S102 - running it is the purpose


@cache
def compile_file() -> CodeType:
    with open(files.SOLUTION_COPY, "rb") as file:
        source = file.read()
    check_source_encoding(source)
    # A run that confirms a failure records calls, so it has no probes.
    if not RECORDS_CALLS:
        from .coverage import compile_with_probes

        return compile_with_probes(source, files.SOLUTION_COPY)
    return compile(source, files.SOLUTION_COPY, "exec", dont_inherit=True)


def check_source_encoding(source: bytes) -> None:
    """`python file.py` rejects an invalid byte in a comment, and `compile` does not."""
    try:
        source.decode()
    except UnicodeDecodeError:
        from importlib.util import decode_source

        decode_source(source)


def prepare_interpreter() -> None:
    directories = [files.SOLUTION_DIRECTORY, os.path.dirname(SOLUTION_PATH)]
    home = os.path.abspath(os.path.expanduser("~"))
    directories += [files.get_mirror_path(home), files.MIRROR, home, RUN_DIRECTORY, TEMPORARY_ROOT]
    # A prefix as short as /usr is not private.
    directories += [prefix for prefix in [sys.prefix, sys.base_prefix] if prefix.count(os.sep) > 1]
    protocol.send_event("PrivatePaths", directories)
    for module in [limits, clock, rng, keyboard, files]:
        module.install_hooks()


class ConsoleRunner:
    def __init__(self) -> None:
        imports.register_adapter("tkinter", self.forbid_windows)
        recorder.on_return = board.search_after_return
        keyboard.prompt_listeners.append(board.search_at_prompt)

    def forbid_windows(self, tkinter: Any) -> None:
        def report_window(*args: Any, **kwargs: Any) -> None:
            protocol.send_event("Ready", {"has_ended": True, "has_opened_window": True})
            protocol.wait_for_restart()

        tkinter.Tk.__init__ = report_window

    def run_program(self) -> NoReturn:
        board.last_sent.clear()
        recorder.start_recording("printboard flipcoin move isvalid checkstatus")
        try:
            run_file()
        except (SystemExit, Restart):
            pass
        except BaseException as error:  # noqa: BLE001 - every error is reported
            errors.send_exception(error)
        self.send_exit()

    def send_exit(self) -> NoReturn:
        sys.settrace(None)
        board.search_at_prompt(sys._getframe())
        protocol.send_event("Ready", {"has_ended": True})
        protocol.wait_for_restart()

    def release_resources(self) -> None:
        pass


class WindowRunner:
    def __init__(self) -> None:
        from .window import Window

        self.window = Window()

    def run_program(self) -> NoReturn:
        if RECORDS_CALLS:
            names = "mark assignavariables assignvariables checklocation checkstatus"
            recorder.start_recording(names)
        if RECORDS_LINES:
            from .lines import LineTracer

            self.window.before_click = LineTracer(self.window).start_click
        self.window.run_program(run_file)

    def send_exit(self) -> NoReturn:
        self.window.send_exit()

    def release_resources(self) -> None:
        self.window.close_windows()


def serve_runs() -> NoReturn:
    prepare_interpreter()
    runner = ConsoleRunner() if IS_CONSOLE else WindowRunner()
    # Any other exit of this process is the machine's fault.
    vars(os)["_exit"] = lambda status: runner.send_exit()
    imports.install_hooks()
    sandbox.install_hooks()
    snapshot = InterpreterSnapshot()
    seed = FIRST_SEED
    while True:
        protocol.open_output_streams()
        keyboard.open_input_stream()
        clock.clock.restart_clock(seed)
        rng.set_seed(seed)
        limits.start_run()
        try:
            runner.run_program()
        except Restart:
            pass
        assert Restart.seed is not None
        runner.release_resources()
        snapshot.restore_interpreter()
        seed, Restart.seed = Restart.seed, None
        protocol.send_event("Restarted", time.process_time() - limits.CpuBudget.run_start_time)


serve_runs()
