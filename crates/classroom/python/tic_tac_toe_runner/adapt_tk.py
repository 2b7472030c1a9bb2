"""Patches the real tkinter, so that it shows no window and never waits for a user."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from . import files, imports, keyboard, protocol
from .clock import ScheduledTimer, clock

if TYPE_CHECKING:
    from .window import Window

# Fixed, because turtle's default window size is a fraction of the screen size.
SCREEN_SIZE = (1920, 1080)
# The button to press for each dialog type. It declines another game.
DIALOG_RESPONSES = {
    "yesno": "no",
    "yesnocancel": "no",
    "okcancel": "ok",
    "retrycancel": "cancel",
}

with open(os.path.join(os.path.dirname(__file__), "headless.tcl")) as script:
    HEADLESS_SCRIPT = script.read()


def install_hooks(window: "Window") -> None:
    imports.register_adapter("tkinter", lambda tkinter: adapt_tkinter(tkinter, window))
    imports.register_adapter("tkinter.simpledialog", adapt_dialogs)


def adapt_tkinter(tkinter: Any, window: "Window") -> None:
    adapt_windows(tkinter, window)
    adapt_waiting(tkinter, window)
    adapt_timers(tkinter)
    adapt_images(tkinter)


def adapt_windows(tkinter: Any, window: "Window") -> None:
    real_init, real_destroy = tkinter.Tk.__init__, tkinter.Tk.destroy

    def init_instance(root: Any, *args: Any, **kwargs: Any) -> None:
        try:
            real_init(root, *args, **kwargs)
        except tkinter.TclError as error:
            protocol.send_final_event("MachineFault", f"Tk cannot open a window: {error}")
        root.tk.eval(HEADLESS_SCRIPT)
        root.tk.createcommand("tk_messageBox", show_message_box)
        for chooser in ["chooseColor", "chooseDirectory", "getOpenFile", "getSaveFile"]:
            root.tk.createcommand(f"tk_{chooser}", lambda *options: "")
        # Another thread may call Tk only after `willdispatch`.
        root.tk.willdispatch()
        window.roots.append(root)

    def destroy_root(root: Any) -> None:
        window.remove_root(root)
        real_destroy(root)

    def call_handler(wrapper: Any, *args: Any) -> Any:
        def invoke_function() -> Any:
            return wrapper.func(*(wrapper.subst(*args) if wrapper.subst else args))

        return window.run_handler(invoke_function)

    tkinter.Tk.__init__ = init_instance
    tkinter.Tk.destroy = destroy_root
    tkinter.CallWrapper.__call__ = call_handler
    tkinter.Misc.winfo_screenwidth = lambda widget: SCREEN_SIZE[0]
    tkinter.Misc.winfo_screenheight = lambda widget: SCREEN_SIZE[1]


def show_message_box(*arguments: str) -> str:
    options = dict(zip(arguments[::2], arguments[1::2]))
    parts = [options.get(name, "") for name in ["-title", "-message", "-detail"]]
    clock.sleep(keyboard.RESPONSE_SECONDS)
    protocol.send_event("TextOutput", {"Dialog": "\n".join(filter(None, parts))[:1000]})
    return DIALOG_RESPONSES.get(options.get("-type", "ok"), "ok")


def adapt_waiting(tkinter: Any, window: "Window") -> None:
    def wait_window(widget: Any, window: Any = None) -> None:
        """Simulates a user who reads the program's dialog and closes it."""
        clock.sleep(keyboard.RESPONSE_SECONDS)
        (window or widget).destroy()

    def wait_variable(widget: Any, name: Any = None) -> None:
        """Returns as if a dialog's button had set the variable."""
        clock.sleep(keyboard.RESPONSE_SECONDS)

    tkinter.mainloop = lambda n=0: window.mainloop()
    tkinter.Misc.mainloop = lambda widget, n=0: window.mainloop()
    tkinter.Misc.quit = lambda widget: window.quit_mainloop()
    tkinter.Misc.update = lambda widget: window.handle_update()
    tkinter.Misc.wait_window = wait_window
    tkinter.Misc.wait_variable = tkinter.Misc.waitvar = wait_variable
    tkinter.Misc.wait_visibility = lambda widget, window=None: None


def adapt_timers(tkinter: Any) -> None:
    """The real `after` checks the arguments, and the timer then moves to the virtual clock."""
    timers_by_id: dict[str, ScheduledTimer] = {}
    real_after, real_cancel = tkinter.Misc.after, tkinter.Misc.after_cancel

    def schedule_timer(self: Any, ms: Any, func: Any = None, *args: Any, **kw: Any) -> str | None:
        name = str(real_after(self, ms, bool if func is None else func, *args, **kw))
        script, _ = self.tk.splitlist(self.tk.call("after", "info", name))
        self.tk.call("after", "cancel", name)
        seconds = 0 if ms == "idle" else max(0, int(ms)) / 1000
        if func is None:
            clock.sleep(seconds)
            return None

        def fire_timer() -> None:
            del timers_by_id[name]
            # Destroying a widget deletes its commands.
            with suppress(tkinter.TclError):
                self.tk.call(script)

        timers_by_id[name] = ScheduledTimer(seconds, fire_timer)
        timers_by_id[name].is_timer = True
        clock.timers.append(timers_by_id[name])
        return name

    def cancel_timer(self: Any, id: Any) -> None:
        real_cancel(self, id)
        if (timer := timers_by_id.pop(id, None)) in clock.timers:
            clock.timers.remove(timer)

    tkinter.Misc.after = schedule_timer
    tkinter.Misc.after_cancel = cancel_timer


def adapt_images(tkinter: Any) -> None:
    """Tk opens these files itself."""
    real_init, real_icon = tkinter.Image.__init__, tkinter.Wm.wm_iconbitmap
    real_postscript, real_write = tkinter.Canvas.postscript, tkinter.PhotoImage.write

    def init_instance(image: Any, *args: Any, **kwargs: Any) -> None:
        files.redirect_path(kwargs.get("file"), "read")
        real_init(image, *args, **kwargs)

    def set_icon(root: Any, bitmap: Any = None, default: Any = None) -> Any:
        files.redirect_path(bitmap or default, "read")
        return real_icon(root, bitmap, default)

    def write_postscript(canvas: Any, cnf: Any = None, **kwargs: Any) -> Any:
        options = {**(cnf or {}), **kwargs}
        options["file"] = files.redirect_path(options.get("file"), "write")
        return real_postscript(canvas, options)

    def write_image(image: Any, filename: Any, *args: Any, **kwargs: Any) -> None:
        real_write(image, files.redirect_path(filename, "write"), *args, **kwargs)

    tkinter.Canvas.postscript = write_postscript
    tkinter.PhotoImage.write = write_image
    tkinter.Image.__init__ = init_instance
    tkinter.Wm.iconbitmap = tkinter.Wm.wm_iconbitmap = set_icon


def adapt_dialogs(simpledialog: Any) -> None:
    def ask_string(title: Any, prompt: Any, **options: Any) -> str:
        return keyboard.request_input(f"{title}\n{prompt}")

    def ask_float(title: Any, prompt: Any, **options: Any) -> float:
        number = float(keyboard.request_input(f"{title}\n{prompt}", expects_number=True))
        if options.get("minvalue") is not None:
            number = max(number, options["minvalue"])
        if options.get("maxvalue") is not None:
            number = min(number, options["maxvalue"])
        return float(number)

    def ask_integer(title: Any, prompt: Any, **options: Any) -> int:
        return int(ask_float(title, prompt, **options))

    simpledialog.askstring = ask_string
    simpledialog.askfloat = ask_float
    simpledialog.askinteger = ask_integer
