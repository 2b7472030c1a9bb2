"""Denies every write outside the run directory, and every new process.

files.py redirects the common writes into that directory first. This guards against accidents, and
is no security boundary: native code, such as a call through ctypes, raises no audit event.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from . import files, imports, protocol

# Every other event of `os` counts as a write to each of its path arguments.
READING_EVENTS = {"os.add_dll_directory", "os.fwalk", "os.getxattr", "os.listxattr", "os.walk"}
READING_EVENTS |= {"os.chdir", "os.listdir", "os.scandir"}
PATHLESS_EVENTS = {"os.putenv", "os.unsetenv"}
PROCESS_EVENTS = {"os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.system"}
PROCESS_EVENTS |= {"subprocess.Popen", "_posixsubprocess.fork_exec", "_winapi.CreateProcess"}
# These affect only the terminal or the speakers. `platform` runs "ver" on Windows.
HARMLESS_COMMANDS = {"afplay", "aplay", "clear", "cls", "color", "echo", "say", "title", "ver"}


def refuse_action(description: str) -> NoReturn:
    protocol.send_event("Refused", description)
    raise PermissionError(f"check does not let a program {description}")


def check_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    # This is by far the most frequent event.
    if event == "object.__getattr__" or not files.hooks.is_active:
        return
    if event == "open":
        path, _, flags = arguments
        # An open directory allows writes through `dir_fd`.
        can_write = flags & files.WRITING_FLAGS or files.get_path_kind(path) == "directory"
        check_path(path, "write" if can_write else "read")
    elif event in PROCESS_EVENTS:
        refuse_action("start another program")
    elif event == "sqlite3.connect":
        database = os.fsdecode(arguments[0])
        # A URI can name any file.
        if database.startswith("file:") and not database.startswith("file::memory:"):
            refuse_action("open a database by URI")
        check_path(database, "write")
    elif event in READING_EVENTS:
        check_path(arguments[0], "read")
    elif event.startswith(("os.", "_winapi.CopyFile")) and event not in PATHLESS_EVENTS:
        for argument in arguments:
            check_path(argument, "write")


def check_path(path: Any, purpose: str) -> None:
    if files.redirect_path(path, purpose) is path:
        return
    name = os.path.basename(os.fsdecode(path))
    if purpose == "write":
        refuse_action(f"change the real {name}")
    raise FileNotFoundError(2, "No such file or directory", name)


def run_harmless_command(command: Any) -> bool:
    """Returns false for any other command. The arguments of "echo" and "say" count as printed."""
    words = command if isinstance(command, (list, tuple)) else [command]
    text = " ".join(map(os.fsdecode, words)).strip()
    program, _, arguments = text.partition(" ")
    is_harmless = program.lower() in HARMLESS_COMMANDS and ">" not in text
    if is_harmless and program in ["echo", "say"]:
        print(arguments)
    return is_harmless


def run_shell_command(command: str) -> int:
    """Replaces `os.system`. It reports success, because a program rarely checks."""
    if not run_harmless_command(command) and ">" in os.fsdecode(command):
        refuse_action("write a file through a shell")
    return 0


def adapt_subprocess(subprocess: Any) -> None:
    def wrap_function(real: Any, create_result: Callable[[Any], Any]) -> Any:
        def run_command(*args: Any, **kwargs: Any) -> Any:
            command = args[0] if args else kwargs.get("args", "")
            is_done = run_harmless_command(command)
            return create_result(command) if is_done else real(*args, **kwargs)

        return run_command

    completed = subprocess.CompletedProcess
    subprocess.run = wrap_function(subprocess.run, lambda command: completed(command, 0, "", ""))
    subprocess.call = wrap_function(subprocess.call, lambda command: 0)


def adapt_sqlite(sqlite3: Any) -> None:
    """ATTACH and VACUUM INTO open a file with no audit event."""
    files.redirect_functions(sqlite3, "connect", "write", "database")
    redirected_connect = sqlite3.connect

    def authorize_action(action: int, name: str | None, *_: Any) -> Any:
        if action == sqlite3.SQLITE_ATTACH and name not in ["", ":memory:"]:
            refuse_action("attach a database")
        return sqlite3.SQLITE_OK

    def connect_database(*args: Any, **kwargs: Any) -> Any:
        connection = redirected_connect(*args, **kwargs)
        connection.set_authorizer(authorize_action)
        return connection

    sqlite3.connect = connect_database


def disable_functions(module: Any, functions: str) -> None:
    for function in functions.split():
        setattr(module, function, lambda *args, **kwargs: 0)


def install_hooks() -> None:
    vars(os)["system"] = run_shell_command
    if sys.platform == "win32":
        disable_functions(os, "startfile")
    for name, functions in [
        ("webbrowser", "open open_new open_new_tab"),
        ("winsound", "Beep PlaySound MessageBeep"),
    ]:
        imports.register_adapter(name, partial(disable_functions, functions=functions))
    imports.register_adapter("subprocess", adapt_subprocess)
    imports.register_adapter("sqlite3", adapt_sqlite)
    imports.register_adapter(
        "shutil", lambda shutil: files.redirect_functions(shutil, "copy2", "write", "src dst")
    )
    # These write with no audit event. Without them, `shelve` uses a database written in Python.
    sys.modules.update(dict.fromkeys(["_dbm", "_gdbm", "dbm.sqlite3"]))  # type: ignore[arg-type]
    sys.addaudithook(check_audit_event)
