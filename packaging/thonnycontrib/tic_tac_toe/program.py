"""Runs the tic-tac-toe program that came in the same wheel."""

from __future__ import annotations

import json
import subprocess
from importlib.metadata import files
from pathlib import Path
from typing import Any

# On Windows, a console program would otherwise open a black window.
NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
ERROR_STATUS = 2


def find_executable() -> Path:
    """Thonny installs plug-ins in a directory that is not on PATH."""
    for file in files("thonny-tic-tac-toe") or []:
        if file.name in ["tic-tac-toe", "tic-tac-toe.exe"]:
            return Path(str(file.locate())).resolve()
    raise FileNotFoundError("it is missing. Install the plug-in again")


def run_executable(arguments: list[str], file: Path) -> dict[str, Any] | str:
    """Runs the program to completion. Returns its `--json` result, or else its error output."""
    try:
        process = subprocess.run(
            [str(find_executable()), *arguments, "--", file.name],
            cwd=file.parent,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            creationflags=NO_CONSOLE,
            check=False,
        )
    except (OSError, ImportError) as error:
        return f"The tic-tac-toe program cannot be run: {error}"
    if "--json" in arguments and process.stdout and process.returncode != ERROR_STATUS:
        result: dict[str, Any] = json.loads(process.stdout)
        return result
    # The usage text does not apply to a menu command.
    return process.stderr.partition("\nUsage: ")[0]
