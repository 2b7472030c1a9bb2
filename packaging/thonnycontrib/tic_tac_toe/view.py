"""The panel that shows the result of `check --json`, with links to lines and to failing games."""

from __future__ import annotations

import threading
import tkinter as tk
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from tkinter import ttk
from typing import TYPE_CHECKING, Any

from thonny import get_workbench

from . import program

if TYPE_CHECKING:
    from collections.abc import Callable

INDENT = " " * 11
POLL_MILLISECONDS = 50


class TicTacToeView(ttk.Frame):
    def __init__(self, master: tk.Misc) -> None:
        super().__init__(master)
        # These are the shell's fonts, which follow View, Increase font size.
        self.text = tk.Text(self, wrap="word", state="disabled", font="IOFont")
        scrollbar = ttk.Scrollbar(self, command=self.text.yview)
        self.text.configure(yscrollcommand=scrollbar.set, height=14, padx=6)
        scrollbar.pack(side="right", fill="y")
        self.text.pack(fill="both", expand=True)

        self.text.tag_configure("not passed", font="BoldIOFont")
        self.text.tag_configure("link", underline=True)
        self.text.tag_bind("link", "<Enter>", lambda _: self.text.configure(cursor="hand2"))
        self.text.tag_bind("link", "<Leave>", lambda _: self.text.configure(cursor=""))
        self.file = Path()
        self.python = ""
        self.link_count = 0
        self.pending_result: SimpleQueue[dict[str, Any] | str] | None = None

    def start_command(self, arguments: list[str]) -> None:
        """The program runs in a thread, so that the editor goes on working."""
        result: SimpleQueue[dict[str, Any] | str] = SimpleQueue()
        self.pending_result = result
        call = [*arguments, "--python", self.python], self.file
        threading.Thread(
            target=lambda: result.put(program.run_executable(*call)), daemon=True
        ).start()
        self.poll_result(result)

    def poll_result(self, result: SimpleQueue[dict[str, Any] | str]) -> None:
        if result is not self.pending_result:  # A later command has replaced this one.
            return
        if result.empty():
            self.after(POLL_MILLISECONDS, self.poll_result, result)
        elif isinstance(output := result.get(), dict):
            self.show_result(output)
        elif output:  # compare prints nothing on success.
            self.show_message(output)

    def show_message(self, message: str) -> None:
        self.pending_result = None
        self.link_count = 0
        self.text.configure(state="normal")
        self.text.delete("1.0", "end")
        self.add_text(message + "\n")

    def show_result(self, result: dict[str, Any]) -> None:
        solution = result["students"][0]["solutions"][0]
        self.show_message(solution["file"])
        if error := solution["error"]:
            self.add_text(error["message"] + "\n")
            self.add_location_links(error["locations"])
        else:
            width = max(len(rule["name"]) for rule in solution["rules"])
            for rule in solution["rules"]:
                self.add_rule(rule, width)
        for note in solution["notes"]:
            self.add_text(f"note: {note}\n")
        self.add_text(f"Run with {result['python']}.\n")

    def add_rule(self, rule: dict[str, Any], name_width: int) -> None:
        heading = f"{rule['name']:{name_width}}  {rule['verdict']:6}  {rule['description']}\n"
        self.add_text(heading, [] if rule["verdict"] == "pass" else ["not passed"])
        if rule["reason"]:
            self.add_text(f"{INDENT}{rule['reason']}\n")
        for detail in rule["details"]:
            lines = f"\n{INDENT * 2}".join(detail["lines"])
            self.add_text(f"{INDENT}{detail['label'] + ':':11}{lines}\n")
        self.add_location_links(rule["locations"])
        if replay := rule["replay"]:
            options = [f"--seed={replay['seed']}", "--at-end", f"--moves={replay['moves']}"]
            self.add_text(f"{INDENT}see it:    ")
            open_game = partial(self.start_command, ["compare", *options])
            self.add_link("open this game beside the Rust one", open_game)
            self.add_text("\n")

    def add_location_links(self, locations: list[dict[str, Any]]) -> None:
        for index, location in enumerate(locations):
            self.add_text("  " if index else f"{INDENT}go to:     ")
            name, line = location["file"], location["line"]
            label = f"line {line}" if name == self.file.name else f"{name}, line {line}"
            self.add_link(label, partial(show_line, self.file.with_name(name), line))
        if locations:
            self.add_text("\n")

    def add_link(self, label: str, follow_link: Callable[[], None]) -> None:
        self.link_count += 1
        tag = f"link {self.link_count}"
        self.text.tag_bind(tag, "<Button-1>", lambda _: follow_link())
        self.add_text(label, ["link", tag])

    def add_text(self, text: str, tags: list[str] | None = None) -> None:
        self.text.configure(state="normal")
        self.text.insert("end", text, tags or [])
        self.text.configure(state="disabled")


def show_line(file: Path, line: int) -> None:
    if file.is_file():
        get_workbench().get_editor_notebook().show_file_at_line(str(file), line)
