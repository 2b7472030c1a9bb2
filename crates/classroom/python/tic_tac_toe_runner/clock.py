"""A virtual clock. Time passes for the program, but nothing waits in real time."""

import threading
import time
from collections.abc import Callable
from typing import Any

from . import imports

real_sleep, real_monotonic = time.sleep, time.monotonic
real_wait, real_join = threading.Event.wait, threading.Thread.join

EPOCH = 1_800_000_000
# Each read advances the clock, so that a loop that polls it terminates.
SECONDS_PER_READ = 0.0005
# The limits per wait: for all timers, and for background timers that repeat forever.
MAX_FIRE_COUNT = 1000
MAX_BACKGROUND_FIRE_COUNT = 20
# In real seconds. A thread that runs longer without sleeping is ignored from then on.
THREAD_TIMEOUT = 2.0


class ScheduledTimer:
    """A Tk timer, or a sleeping thread."""

    def __init__(self, seconds: float, callback: Callable[[], None]) -> None:
        self.due_time = clock.now + seconds
        self.callback = callback
        self.thread = None if is_main_thread() else threading.current_thread()
        self.is_background = clock.is_in_background or self.thread is not None
        self.is_timer = False


class Clock:
    def __init__(self) -> None:
        self.restart_clock(0)
        self.ignored_threads: set[threading.Thread] = {threading.main_thread()}
        # The window sets these.
        self.on_pause: Callable[[float], None] = lambda seconds: None
        self.serve_threads: Callable[[], object] = lambda: None

    def restart_clock(self, seed: int) -> None:
        # A program can use any digit of the time as a random number, so each depends on `seed`.
        self.start_time = 1111.111111111 * seed
        self.now = 0.0
        self.timers: list[ScheduledTimer] = []
        self.is_in_background = True

    def read_time(self) -> float:
        self.now += SECONDS_PER_READ
        return self.start_time + self.now

    def sleep(self, seconds: float, /) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        if is_main_thread():
            self.on_pause(seconds)
            self.advance_time(seconds, with_timers=False)
        else:
            wake_event = threading.Event()
            self.timers.append(ScheduledTimer(seconds, wake_event.set))
            real_wait(wake_event)

    def advance_time(self, seconds: float, with_timers: bool) -> None:
        end = self.now + seconds
        background_fire_count = 0
        for _ in range(MAX_FIRE_COUNT):
            self.wait_for_threads()
            due = [entry for entry in self.timers if entry.due_time <= end]
            if not with_timers:
                due = [entry for entry in due if not entry.is_timer]
            if background_fire_count >= MAX_BACKGROUND_FIRE_COUNT:
                due = [entry for entry in due if not entry.is_background]
            if not due:
                break
            timer = min(due, key=lambda entry: entry.due_time)
            background_fire_count += timer.is_background
            self.fire_timer(timer)
        self.now = max(self.now, end)

    def fire_timer(self, timer: ScheduledTimer) -> None:
        self.on_pause(timer.due_time - self.now)
        self.now = max(self.now, timer.due_time)
        self.timers.remove(timer)
        # A timer that this one schedules inherits `is_background`.
        was_in_background = self.is_in_background
        self.is_in_background = timer.is_background
        timer.callback()
        self.is_in_background = was_in_background

    def wait_for_threads(self) -> None:
        """Waits until each of the program's threads has ended or is sleeping."""
        deadline = real_monotonic() + THREAD_TIMEOUT
        while awake := self.list_awake_threads():
            self.serve_threads()
            real_sleep(0.0001)
            if real_monotonic() > deadline:
                self.ignored_threads |= awake

    def list_awake_threads(self) -> set[threading.Thread]:
        asleep = {entry.thread for entry in list(self.timers) if not entry.is_timer}
        return {
            entry for entry in threading.enumerate() if entry not in asleep
        } - self.ignored_threads


clock = Clock()


def is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def wait_for_event(self: threading.Event, timeout: float | None = None) -> bool:
    """threading.Timer waits through this."""
    if timeout is None:
        return real_wait(self)
    if not self.is_set():
        clock.sleep(max(timeout, 0))
    return self.is_set()


def join_thread(self: threading.Thread, timeout: float | None = None) -> None:
    while timeout is None and self.is_alive():
        clock.sleep(0.1)
    real_join(self, 0)


def adapt_datetime(module: Any) -> None:
    class datetime(module.datetime):  # type: ignore[misc]
        @classmethod
        def now(cls, tz: Any = None) -> Any:
            return cls.fromtimestamp(time.time(), tz)

    module.datetime = datetime


def install_hooks() -> None:
    functions = vars(time)
    functions["sleep"] = clock.sleep
    functions["time"] = lambda: EPOCH + clock.read_time()
    functions["time_ns"] = lambda: int(time.time() * 1e9)
    for name in ["monotonic", "perf_counter"]:
        # A real monotonic clock does not start at zero.
        functions[name] = lambda: 10_000 + clock.read_time()
        functions[name + "_ns"] = lambda: int(time.monotonic() * 1e9)
    threading.Event.wait = wait_for_event  # type: ignore[method-assign]
    threading.Thread.join = join_thread  # type: ignore[method-assign]
    imports.register_adapter("datetime", adapt_datetime)
