"""Two items in Thonny's Tools menu. They run the tic-tac-toe program, which does the grading."""

# The 32-bit Thonny has Python 3.8. The plug-in must load there, to say that it is too old.
from __future__ import annotations

from pathlib import Path

from thonny import get_runner, get_workbench

from .view import TicTacToeView


def load_plugin() -> None:
    workbench = get_workbench()
    workbench.add_view(TicTacToeView, "Tic-tac-toe", "s")
    for name, label, handler in [
        ("check", "Check my tic-tac-toe", check_open_file),
        ("compare", "Compare my tic-tac-toe with Rust's", compare_open_file),
    ]:
        workbench.add_command(f"tic_tac_toe_{name}", "tools", label, handler, has_editor)


def has_editor() -> bool:
    return get_workbench().get_editor_notebook().get_current_editor() is not None


def check_open_file() -> None:
    run_on_open_file(["check", "--either", "--json"], "Checking {}...")


def compare_open_file() -> None:
    run_on_open_file(["compare"], "{} opens beside the Rust game, in a window of its own.")


def save_open_file() -> str | None:
    """Returns the path, or None if the student canceled.

    Thonny 4, Thonny 5 and Thonny's main branch all have these methods. They differ in what
    `save_file` returns, and in the name of their own function for this.
    """
    editor = get_workbench().get_editor_notebook().get_current_editor()
    if editor.save_file_enabled() and not editor.save_file():
        return None
    return str(editor.get_filename())


def run_on_open_file(command: list[str], progress_message: str) -> None:
    saved = save_open_file()
    if not saved:
        return
    file = Path(saved)
    view: TicTacToeView = get_workbench().show_view("TicTacToeView", set_focus=False)
    proxy = get_runner().get_backend_proxy()
    if proxy is None or not proxy.has_local_interpreter() or not file.is_file():
        view.show_message("This needs a file on this computer, and Thonny set to a local Python 3.")
        return
    view.show_message(progress_message.format(file.name))
    view.file = file
    view.python = proxy.get_target_executable()
    view.start_command(command)
