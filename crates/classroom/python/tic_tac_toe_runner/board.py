"""Finds a console program's dictionaries with the keys 1 to 9, in any variable."""

import sys
from types import FrameType, FunctionType, ModuleType
from typing import Any

from . import files, protocol

POSITIONS = "123456789"
POSITION_SET = set(POSITIONS)
# A variable, its attribute, and that one's attribute: game.grid.cells.
MAX_DEPTH = 3
MAX_CONTAINER_SIZE = 50
# Skipped early, because the search runs several times for each move.
SKIPPED_TYPES = {bool, int, float, str, type(None), FunctionType}

last_sent: dict[str, Any] = {}
has_changed_since_prompt = False


def search_at_prompt(frame: FrameType) -> None:
    global has_changed_since_prompt
    send_changed_boards(frame)
    has_changed_since_prompt = False


def search_after_return(frame: FrameType) -> None:
    """The last move is followed by no prompt, and a local variable is gone at the exit."""
    global has_changed_since_prompt
    if not has_changed_since_prompt and "valid" not in frame.f_code.co_name.lower():
        has_changed_since_prompt = send_changed_boards(frame)


def send_changed_boards(frame: FrameType | None) -> bool:
    """Sends each dictionary that has changed, by variable name. Returns whether there was one."""
    found: dict[str, Any] = {}
    searched_globals = None
    for student_frame in files.list_student_frames(frame):
        if (variables := student_frame.f_locals) is not student_frame.f_globals:
            search_variables(variables, "", MAX_DEPTH, found)
        if student_frame.f_globals is not searched_globals:
            searched_globals = student_frame.f_globals
            search_variables(searched_globals, "", MAX_DEPTH, found)
    if searched_globals is None:
        search_variables(vars(sys.modules["__main__"]), "", MAX_DEPTH, found)
    has_changed = False
    for name, dictionary in found.items():
        if last_sent.get(name) != (state := describe_board(dictionary)):
            has_changed |= name in last_sent
            last_sent[name] = state
            protocol.send_event("Dictionary", {"name": name, **state})
    return has_changed


def describe_board(dictionary: dict[Any, Any]) -> dict[str, Any]:
    """If both 5 and "5" are keys, the older one counts."""
    cells = {str(key): format_cell(cell) for key, cell in reversed(dictionary.items())}
    return {
        "cells": [cells.get(position, "") for position in POSITIONS],
        "has_all_keys": cells.keys() >= POSITION_SET,
    }


def search_variables(
    variables: dict[Any, Any], prefix: str, depth: int, found: dict[str, Any]
) -> None:
    for key, value in list(variables.items()):
        if type(value) in SKIPPED_TYPES or str(key).endswith("__"):
            continue
        name = f"{prefix}{key}"
        if isinstance(value, dict) and is_board(value):
            found.setdefault(name, value)
        elif depth > 1:
            search_variables(list_members(value), name + ".", depth - 1, found)


def is_board(dictionary: dict[Any, Any]) -> bool:
    """A board can have only the taken keys, or an extra key from an invalid move."""
    if not 0 < len(dictionary) <= MAX_CONTAINER_SIZE:
        return False
    keys = set(map(str, dictionary))
    return keys <= POSITION_SET or keys >= POSITION_SET


def list_members(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict):
        return value if len(value) <= MAX_CONTAINER_SIZE else {}
    if isinstance(value, (list, tuple)):
        items = enumerate(value[:MAX_CONTAINER_SIZE])
        return {index: item for index, item in items if isinstance(item, dict)}
    if isinstance(value, ModuleType):
        return vars(value) if files.is_student_file(vars(value).get("__file__") or "") else {}
    attributes = dict(getattr(value, "__dict__", {}))
    for slot in getattr(type(value), "__slots__", []):
        attributes[slot] = getattr(value, slot, None)
    return attributes


def format_cell(cell: Any) -> str:
    if type(cell) in SKIPPED_TYPES:
        return str(cell)[:40]
    text = str(getattr(cell, "value", cell))
    return text.partition(" at 0x")[0][:40]
