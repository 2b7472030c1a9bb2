"""A plug-in that does what a student does, inside the real Thonny. .ci/thonny runs it."""

import os
import subprocess
import sys
import time
import traceback
from pathlib import Path

from thonny import get_runner, get_workbench

REFERENCES = Path(__file__).parents[4] / "python"
HOMEWORK = Path(os.environ["HOMEWORK"])


def load_plugin():
    get_workbench().after(500, run_and_exit)


def run_and_exit():
    try:
        run_scenario()
    except BaseException:  # noqa: BLE001 - any of them fails the test
        (HOMEWORK / "result").write_text(traceback.format_exc())
    else:
        (HOMEWORK / "result").write_text("passed\n")
    get_runner().destroy_backend()
    os._exit(0)


def wait_until(is_done):
    deadline = time.time() + 60
    while not is_done():
        assert time.time() < deadline, get_report()
        get_workbench().update()
        time.sleep(0.01)


def get_report():
    return get_workbench().get_view("TicTacToeView").text.get("1.0", "end")


def invoke_menu_item(label):
    get_workbench().get_menu("tools").invoke(label)


def run_check():
    invoke_menu_item("Check my tic-tac-toe")
    # The menu item has returned before the verdicts are in, so the editor is free.
    assert get_report().startswith("Checking ")
    wait_until(lambda: "Run with" in get_report())
    assert get_runner().get_backend_proxy().get_target_executable() in get_report()


def open_copy(reference, name):
    (HOMEWORK / name).write_text((REFERENCES / reference).read_text())
    return get_workbench().get_editor_notebook().show_file(str(HOMEWORK / name))


def click_link(label):
    text = get_workbench().get_view("TicTacToeView").text
    starts = text.tag_ranges("link")[::2]
    index = next(start for start in starts if text.get(start, "end").startswith(label))
    text.see(index)
    get_workbench().update()
    x, y, *_ = text.bbox(index)
    for event in ["<Motion>", "<Button-1>", "<ButtonRelease-1>"]:
        text.event_generate(event, x=x + 2, y=y + 2)


def has_window(title):
    search = ["xdotool", "search", "--name", title]
    return subprocess.run(search, capture_output=True, check=False).returncode == 0


def run_scenario():
    wait_until(lambda: get_runner().is_waiting_toplevel_command())
    open_copy("console_game.py", "project.py")
    if sys.version_info < (3, 10):  # noqa: UP036 - CI also runs this on Python 3.8
        invoke_menu_item("Check my tic-tac-toe")
        wait_until(lambda: "install the 64-bit Thonny" in get_report())
        return
    run_check()
    assert get_report().count("  pass  ") == 7 and "flipCoin" in get_report(), get_report()

    code = open_copy("window_game.py", "my game.py").get_text_widget()
    run_check()
    assert get_report().count("  pass  ") == 7 and "X is red" in get_report(), get_report()

    # The change is not saved.
    index = code.search("return  # e and d", "1.0")
    code.insert(index, "pritn('taken'); ")
    run_check()
    assert "d  fail" in get_report() and "pritn" in (HOMEWORK / "my game.py").read_text()

    code.mark_set("insert", "1.0")
    click_link("line 21")
    assert code.index("insert").split(".")[0] == index.split(".")[0]
    if "SCREENSHOT" in os.environ:
        get_workbench().get_view("TicTacToeView").text.yview("4.0")
        get_workbench().update()
        subprocess.run(["import", "-window", "root", os.environ["SCREENSHOT"]], check=True)

    click_link("open this game")
    wait_until(lambda: has_window("Python broke rule d at click 2"))
    invoke_menu_item("Compare my tic-tac-toe with Rust's")
    wait_until(lambda: has_window("Python and Rust agree"))
