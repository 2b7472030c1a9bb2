"""Lets the program modify no file. In a class, it can also read only its own submission.

The run directory holds a mirror of the file system, and the program runs in the mirror of its own
directory. The mirror starts empty. A file is copied on first access, so a large directory costs
nothing. A write to any other path also goes to the mirror, or sandbox.py refuses it.
"""

import builtins
import errno
import io
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from . import protocol
from .settings import RUN_DIRECTORY, SOLUTION_PATH, VISIBLE_DIRECTORY

MIRROR = os.path.join(RUN_DIRECTORY, "disk")
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

real_open, real_listdir, real_mkdir, real_stat = open, os.listdir, os.mkdir, os.stat

# Paths in the mirror, normalized with `os.path.normcase`.
fetched_paths: set[str] = set()
# Empty files that represent a directory entry until it is opened.
placeholders: set[str] = set()
written_paths: set[str] = set()
original_roots: dict[str, str] = {}


class HookState(threading.local):
    is_active = True


hooks = HookState()


@contextmanager
def suspend_hooks() -> Iterator[None]:
    was_active, hooks.is_active = hooks.is_active, False
    try:
        yield
    finally:
        hooks.is_active = was_active


def get_mirror_path(path: str) -> str:
    drive, rest = os.path.splitdrive(path)
    directory = os.path.join(MIRROR, "".join(filter(str.isalnum, drive)))
    original_roots[os.path.normcase(os.path.normpath(directory))] = drive + os.sep
    return os.path.normpath(os.path.join(directory, rest.lstrip(os.sep)))


def get_original_path(mirrored: str) -> str:
    if os.path.normcase(mirrored) in original_roots:
        return original_roots[os.path.normcase(mirrored)]
    directory, name = os.path.split(mirrored)
    return os.path.join(get_original_path(directory), name)


def is_within(path: str, directory: str) -> bool:
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(directory + os.sep))


SOLUTION_COPY = get_mirror_path(SOLUTION_PATH)
SOLUTION_DIRECTORY = os.path.dirname(SOLUTION_COPY)
HOME = get_mirror_path(os.path.abspath(os.path.expanduser("~")))
if VISIBLE_DIRECTORY:
    HOME = os.path.join(RUN_DIRECTORY, "home")


def is_student_file(file: str) -> bool:
    """Whether code from this file is the student's."""
    return file.startswith(MIRROR)


def list_student_frames(frame: FrameType | None) -> list[FrameType]:
    """The innermost frame comes first."""
    frames = []
    while frame is not None:
        if is_student_file(frame.f_code.co_filename):
            frames.append(frame)
        frame = frame.f_back
    return frames


def is_student_module(module: Any) -> bool:
    """A package without __init__.py has no file."""
    attributes = getattr(module, "__dict__", {})
    paths = [attributes.get("__file__"), *attributes.get("__path__", [])]
    return any(is_student_file(str(path)) for path in paths)


# The module search path without the working directory, and this package.
PYTHON_DIRECTORIES = [*filter(os.path.isabs, sys.path), os.path.dirname(__file__)]


def is_visible(path: str) -> bool:
    directories = [VISIBLE_DIRECTORY, *PYTHON_DIRECTORIES]
    return not VISIBLE_DIRECTORY or any(is_within(path, directory) for directory in directories)


def get_path_kind(path: str) -> str | None:
    try:
        kind = real_stat(path).st_mode & 0o170000
    except (OSError, ValueError):
        return None
    return {0o040000: "directory", 0o100000: "file"}.get(kind, "device")


def get_visible_kind(path: str) -> str | None:
    """The ancestors of a visible directory exist, but have no other entries."""
    if is_visible(path) or is_within(VISIBLE_DIRECTORY, path.rstrip(os.sep)):
        return get_path_kind(path)
    return None


@suspend_hooks()
def fetch_path(mirrored: str, is_placeholder: bool = False) -> None:
    """Copies a file or creates a directory in the mirror, on first access."""
    key = os.path.normcase(mirrored)
    needs_fetch = key not in fetched_paths or (key in placeholders and not is_placeholder)
    if not needs_fetch or not is_within(mirrored, MIRROR):
        return
    fetched_paths.add(key)
    placeholders.discard(key)
    fetch_path(os.path.dirname(mirrored))
    kind = "directory" if mirrored == MIRROR else get_visible_kind(get_original_path(mirrored))
    try:
        if kind == "directory":
            real_mkdir(mirrored)
        elif kind == "file" and is_placeholder:
            real_open(mirrored, "xb").close()
            placeholders.add(key)
        elif kind == "file":
            copy_to_mirror(mirrored)
    except OSError as error:
        # For any other cause, the program gets its own error for the missing file.
        check_disk_space(error)


def check_disk_space(error: OSError) -> None:
    if error.errno in [errno.ENOSPC, errno.EDQUOT]:
        protocol.send_final_event("MachineFault", "the temporary directory is full")


def copy_to_mirror(mirrored: str) -> None:
    with (
        real_open(get_original_path(mirrored), "rb") as old,
        real_open(mirrored, "wb") as new,
    ):
        while block := old.read(1 << 20):
            new.write(block)


@suspend_hooks()
def fetch_listing(mirrored: str) -> None:
    if is_within(mirrored, MIRROR) and get_path_kind(get_original_path(mirrored)) == "directory":
        for name in real_listdir(get_original_path(mirrored)):
            fetch_path(os.path.join(mirrored, name), is_placeholder=True)


def redirect_path(path: Any, purpose: str) -> Any:
    """Returns the path to use instead of `path`. `purpose` is read, list or write."""
    is_path = isinstance(path, (str, bytes, os.PathLike)) and path not in ["", os.devnull]
    if not is_path or not hooks.is_active:
        return path
    absolute = os.path.abspath(os.fsdecode(path))
    if not is_within(absolute, RUN_DIRECTORY):
        mirrored = get_mirror_path(absolute)
        is_changed = mirrored in written_paths
        is_redirected = purpose == "write" or is_changed or not is_visible(absolute)
        if get_path_kind(absolute) == "device" or not is_redirected:
            return path
        path = absolute = mirrored
    fetch_path(absolute)
    if purpose == "write":
        written_paths.add(absolute)
    if purpose == "list":
        fetch_listing(absolute)
    return path


class RedirectedFunction:
    """A function whose first arguments are paths.

    It is an object, because a function would become a method inside a class.
    """

    def __init__(self, real: Callable[..., Any], purpose: str, names: list[str]) -> None:
        self.real = real
        self.purpose = purpose
        self.names = names

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        purpose = self.get_purpose(args, kwargs)
        if purpose == "list" and not args and not kwargs:
            redirect_path(".", purpose)
        count = len(self.names)
        paths = [redirect_path(path, purpose) for path in args[:count]]
        for name in self.names:
            if name in kwargs:
                kwargs[name] = redirect_path(kwargs[name], purpose)
        return self.real(*paths, *args[count:], **kwargs)

    def get_purpose(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        if self.purpose != "open":
            return self.purpose
        mode = args[1] if len(args) > 1 else kwargs.get("mode", kwargs.get("flags", "r"))
        if isinstance(mode, int):
            return "write" if mode & WRITING_FLAGS else "read"
        return "write" if set(str(mode)) & set("wax+") else "read"


def redirect_functions(module: Any, functions: str, purpose: str, names: str = "path") -> None:
    for function in functions.split():
        if hasattr(module, function):
            real = getattr(module, function)
            setattr(module, function, RedirectedFunction(real, purpose, names.split()))


def install_hooks() -> None:
    redirect_functions(builtins, "open", "open", "file")
    redirect_functions(io, "open", "open", "file")
    redirect_functions(os, "open", "open")
    redirect_functions(os, "stat lstat access", "read")
    if sys.platform == "win32":  # Elsewhere these go through stat.
        redirect_functions(os.path, "exists lexists isfile isdir", "read")
    redirect_functions(os, "listdir scandir", "list")
    redirect_functions(os, "chdir mkdir mkfifo mknod rmdir remove unlink", "write")
    redirect_functions(os, "truncate chmod utime", "write")
    redirect_functions(os, "rename replace link symlink", "write", "src dst")
    # Tk reads its X authorization from the real home directory.
    os.environ.setdefault("XAUTHORITY", os.path.expanduser("~/.Xauthority"))
    os.environ.update(HOME=HOME, USERPROFILE=HOME, TMPDIR=RUN_DIRECTORY, TEMP=RUN_DIRECTORY)
    enter_mirror()


@suspend_hooks()
def enter_mirror() -> None:
    try:
        fetch_path(SOLUTION_COPY)
        os.makedirs(HOME, exist_ok=True)
        os.chdir(SOLUTION_DIRECTORY)
    except OSError as error:
        check_disk_space(error)
        raise


@suspend_hooks()
def reset_mirror() -> None:
    """Raises OSError on Windows if the program still has a file open."""
    if written_paths:
        import shutil

        os.chdir(os.path.dirname(RUN_DIRECTORY))
        shutil.rmtree(RUN_DIRECTORY)
        for paths in [fetched_paths, placeholders, written_paths]:
            paths.clear()
        real_mkdir(RUN_DIRECTORY)
        sys.path_importer_cache.clear()
        enter_mirror()


def count_written_bytes() -> int:
    paths = [path for path in list(written_paths) if get_path_kind(path) == "file"]
    try:
        return sum(real_stat(path).st_size for path in paths)
    except OSError:  # A file was deleted meanwhile.
        return 0
