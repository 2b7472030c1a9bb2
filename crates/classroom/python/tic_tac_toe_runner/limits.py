"""Stops a program that exceeds a time, memory or disk limit. docs/check.md lists them.

Times are CPU time, so a busy or suspended machine consumes none.
"""

import os
import sys
import threading
import time
from typing import NoReturn

from . import files, protocol
from .clock import clock, real_sleep
from .settings import RECORDS_CALLS

STARTUP_SECONDS = 5
COMMAND_SECONDS = 2
# For a window run of many games. A run that records calls is one game, or a lecture.
TOTAL_SECONDS = 30
MAX_MEMORY_MEGABYTES = 500
MAX_FILE_MEGABYTES = 50
MAX_FILE_COUNT = 1000
MEGABYTE = 1 << 20

MEMORY_LIMIT_MESSAGE = f"it used over {MAX_MEMORY_MEGABYTES} MB of memory"
DISK_LIMIT_MESSAGE = f"it wrote over {MAX_FILE_MEGABYTES} MB, or {MAX_FILE_COUNT} files"


class CpuBudget:
    seconds = STARTUP_SECONDS
    start_time = 0.0
    run_start_time = 0.0


def start_run() -> None:
    CpuBudget.start_time = CpuBudget.run_start_time = time.process_time()
    CpuBudget.seconds = STARTUP_SECONDS


def report_limit(reason: str) -> NoReturn:
    protocol.send_final_event("LimitExceeded", reason)


def reset_cpu_budget() -> None:
    CpuBudget.start_time = time.process_time()
    CpuBudget.seconds = COMMAND_SECONDS


def run_watchdog() -> None:
    parent_id = os.getppid()
    while os.getppid() == parent_id:
        real_sleep(0.05)
        if time.process_time() - CpuBudget.start_time > CpuBudget.seconds:
            report_limit(f"it was still busy after {CpuBudget.seconds} s")
        if time.process_time() - CpuBudget.run_start_time > TOTAL_SECONDS and not RECORDS_CALLS:
            protocol.send_final_event("TotalTimeExceeded", TOTAL_SECONDS)
        if len(files.written_paths) > MAX_FILE_COUNT:
            report_limit(DISK_LIMIT_MESSAGE)
        if files.count_written_bytes() > MAX_FILE_MEGABYTES * MEGABYTE:
            report_limit(DISK_LIMIT_MESSAGE)
        if get_peak_memory() > MAX_MEMORY_MEGABYTES * MEGABYTE:
            report_limit(MEMORY_LIMIT_MESSAGE)
    protocol.clean_up_and_exit()


if sys.platform == "win32":
    import ctypes
    import struct

    kernel = ctypes.WinDLL("kernel32")

    def get_peak_memory() -> int:
        layout = "II8N"  # PROCESS_MEMORY_COUNTERS
        counters = ctypes.create_string_buffer(struct.calcsize(layout))
        this_process = ctypes.c_void_p(kernel.GetCurrentProcess())
        kernel.K32GetProcessMemoryInfo(this_process, counters, len(counters))
        return int(struct.unpack(layout, counters.raw)[2])

    def set_system_limits() -> None:
        """A job object limits memory, and kills its processes when this one exits."""
        limit_memory, kill_on_close, extended_limits = 0x100, 0x2000, 9
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with only the flags and one limit set.
        limits = struct.pack(
            "qqINNINII6QNNNN",
            *[0, 0, limit_memory | kill_on_close, *[0] * 12],
            *[MAX_MEMORY_MEGABYTES * MEGABYTE, 0, 0, 0],
        )
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, extended_limits, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))

else:
    import resource

    def get_peak_memory() -> int:
        """macOS does not enforce RLIMIT_DATA. It reports bytes, and Linux kilobytes."""
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return peak if sys.platform == "darwin" else peak * 1024

    def set_system_limits() -> None:
        for kind, limit in [
            (resource.RLIMIT_DATA, MAX_MEMORY_MEGABYTES * MEGABYTE),
            (resource.RLIMIT_FSIZE, 2 * MAX_FILE_MEGABYTES * MEGABYTE),
            (resource.RLIMIT_CORE, 0),
        ]:
            try:
                resource.setrlimit(kind, (limit, limit))
            except (OSError, ValueError):
                pass  # The system's own limit is lower.


def install_hooks() -> None:
    set_system_limits()
    watchdog = threading.Thread(target=run_watchdog, daemon=True)
    clock.ignored_threads.add(watchdog)
    watchdog.start()
