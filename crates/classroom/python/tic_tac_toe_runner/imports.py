"""Copies the student's modules into the mirror, and patches standard modules on import.

Nothing is imported in advance, so a missing import is still an error, and a file named turtle.py
still shadows the standard module.
"""

import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from . import LOADED_AT_START, files, protocol

adapters: dict[str, Callable[[Any], None]] = {}


def register_adapter(name: str, adapt: Callable[[Any], None]) -> None:
    adapters[name] = adapt
    if name in sys.modules:
        adapt(sys.modules[name])


class Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        for directory in sys.path if path is None else path:
            fetch_module(os.path.abspath(directory), name.rpartition(".")[2])
        if name not in adapters:
            return None
        spec: Any = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None or files.is_student_file(spec.origin):
            return None
        execute = spec.loader.exec_module

        def execute_and_adapt(module: ModuleType) -> None:
            execute(module)
            adapters[name](module)

        spec.loader.exec_module = execute_and_adapt
        return spec  # type: ignore[no-any-return]


def fetch_module(directory: str, name: str) -> None:
    if not files.is_within(directory, files.MIRROR):
        return
    for file in [name + ".py", name + ".pyw", name, os.path.join(name, "__init__.py")]:
        path = os.path.join(directory, file)
        files.fetch_path(path)
        kind = files.get_path_kind(path)
        if kind is not None:
            # Python has cached the directory's listing from before the copy.
            sys.path_importer_cache.pop(directory, None)
        if kind == "file" and file != name:
            is_standard = directory == files.SOLUTION_DIRECTORY and name in sys.stdlib_module_names
            relative = os.path.relpath(path, files.SOLUTION_DIRECTORY)
            protocol.send_event(
                "Imported", {"file": relative, "shadows_standard_module": is_standard}
            )


def install_hooks() -> None:
    sys.dont_write_bytecode = True
    sys.path[0] = files.SOLUTION_DIRECTORY
    # Built-in and frozen modules come before any file, as they do in Python.
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder())
    # The runner's own imports must not hide a name clash that Python would have.
    original_directory = files.get_original_path(files.SOLUTION_DIRECTORY)
    for name in set(sys.modules) - LOADED_AT_START:
        if files.get_path_kind(os.path.join(original_directory, name + ".py")) == "file":
            del sys.modules[name]
