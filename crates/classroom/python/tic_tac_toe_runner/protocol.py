"""The pipes to the grader: events go out, and commands and input lines come in."""

import io
import json
import os
import sys
from typing import Any, NoReturn

from .settings import TEMPORARY_ROOT

MESSAGE_PREFIX = "\x01tic-tac-toe"
# A program with a bare `except` in a loop can catch `Restart` forever.
MAX_RESTART_ATTEMPT_COUNT = 20


class Restart(BaseException):
    """Unwinds the program, because the grader has requested another run."""

    seed: int | None = None
    attempt_count = 0


class SharedWriter(io.BufferedWriter):
    """Holds events and printed text in their order, until the program blocks."""

    def close(self) -> None:
        pass

    def fileno(self) -> int:
        return 1


# The program may close or wrap its own streams, so these are copies.
incoming = os.fdopen(os.dup(0), encoding="utf-8")
output_descriptor = os.dup(1)
outgoing = SharedWriter(io.FileIO(output_descriptor, "w"), 1 << 16)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
to_json = json.JSONEncoder(ensure_ascii=False).encode
original_stdout: Any = None


def open_output_streams() -> None:
    global original_stdout
    os.dup2(output_descriptor, 1)
    original_stdout = io.TextIOWrapper(outgoing, "utf-8", "surrogateescape", write_through=True)
    stderr = io.TextIOWrapper(outgoing, "utf-8", "backslashreplace", write_through=True)
    vars(sys).update(stdout=original_stdout, __stdout__=original_stdout)
    vars(sys).update(stderr=stderr, __stderr__=stderr)


def send_event(kind: str, content: Any) -> None:
    send_raw_event(kind, to_json(content))


def encode_drawing_diff(old: list[str], new: list[str]) -> str:
    """Each element of `old` and `new` is one primitive, as JSON."""
    length = 0
    while length < min(len(old), len(new)) and old[length] == new[length]:
        length += 1
    return f'{{"common_prefix_length":{length},"added":[{",".join(new[length:])}]}}'


def send_raw_event(kind: str, content: str) -> None:
    # The program's own stream can have a buffer, and can bypass `outgoing`.
    has_own_stream = sys.stdout is not original_stdout
    if has_own_stream:
        flush_stream(sys.stdout)
    try:
        outgoing.write(f'{MESSAGE_PREFIX}{{"{kind}":{content}}}\n'.encode(errors="replace"))
    except OSError:
        clean_up_and_exit()
    if has_own_stream:
        flush_stream(outgoing)


def flush_stream(stream: Any) -> None:
    try:
        stream.flush()
    except (AttributeError, OSError, ValueError, RuntimeError):
        pass  # The program has closed or replaced the stream, or the grader has exited.


def receive_line() -> str:
    """Raises `Restart` if the grader requests another run, and at every call until it starts."""
    if Restart.seed is None:
        flush_stream(outgoing)
        line = incoming.readline()
        if not line:
            clean_up_and_exit()
        if not line.startswith(MESSAGE_PREFIX):
            return line.removesuffix("\n")
        Restart.seed, Restart.attempt_count = int(line.removeprefix(MESSAGE_PREFIX)), 0
    Restart.attempt_count += 1
    if Restart.attempt_count > MAX_RESTART_ATTEMPT_COUNT:
        send_final_event("LimitExceeded", "it could not be restarted")
    raise Restart


def wait_for_restart() -> NoReturn:
    while True:
        receive_line()


def send_final_event(kind: str, content: Any) -> NoReturn:
    """Sends an event after which the grader kills this process."""
    send_event(kind, content)
    flush_stream(outgoing)
    incoming.read()
    clean_up_and_exit()


real_exit = os._exit


def clean_up_and_exit() -> NoReturn:
    """Deletes the temporary files, because the grader has exited without doing so."""
    import shutil

    from . import files

    files.hooks.is_active = False
    os.chdir(os.path.dirname(TEMPORARY_ROOT))
    shutil.rmtree(TEMPORARY_ROOT, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(os.getpid(), 9)
    real_exit(0)
