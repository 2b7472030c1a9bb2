"""Run as a script, it saves the real signatures. Under `check`, it compares the replacements."""

import importlib
import inspect
import json
import sys
from inspect import Parameter

MODULES = ["builtins", "datetime", "getpass", "io", "os", "os.path", "random", "shutil", "sqlite3"]
MODULES += ["subprocess", "threading", "time", "tkinter", "tkinter.simpledialog", "turtle"]
MODULES += ["webbrowser"]
POSITIONAL_KINDS = [Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD]


def list_functions():
    for module_name in MODULES:
        for name, value in list(vars(importlib.import_module(module_name)).items()):
            if inspect.isclass(value):
                for member in dir(value):
                    yield f"{module_name}.{name}.{member}", getattr(value, member, None)
            else:
                yield f"{module_name}.{name}", value


def list_parameters(function):
    try:
        parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    except (TypeError, ValueError, AttributeError):
        return None
    return [[it.name, int(it.kind), it.default is Parameter.empty] for it in parameters]


def list_valid_calls(parameters):
    """Passes the required arguments, then all by position, and then all by name."""
    yield [0 for _, kind, is_required in parameters if is_required and kind in POSITIONAL_KINDS], {}
    args = [0 for _, kind, _ in parameters if kind in [*POSITIONAL_KINDS, Parameter.VAR_POSITIONAL]]
    yield args, {}
    args = [
        0 for name, kind, _ in parameters if kind == Parameter.POSITIONAL_ONLY or name == "self"
    ]
    named = [it for it in parameters[len(args) :] if it[1] != Parameter.VAR_POSITIONAL]
    yield args, {name: 0 for name, _, _ in named}


def check_replacements():
    import tkinter

    with open("signatures.json") as file:
        real_parameters = json.load(file)
    replaced_count, mismatches = 0, []
    for name, function in list_functions():
        is_replaced = str(getattr(function, "__module__", "")).startswith("tic_tac_toe_runner")
        if not is_replaced or real_parameters.get(name) is None:
            continue
        replaced_count += 1
        for args, kwargs in list_valid_calls(real_parameters[name]):
            try:
                inspect.signature(function).bind(*args, **kwargs)
            except TypeError:
                mismatches.append(name)
    assert replaced_count > 50 and not mismatches, (replaced_count, set(mismatches))

    # `after` takes keywords only where the real one does.
    root, received = tkinter.Tk(), []
    takes_keywords = real_parameters["tkinter.Misc.after"][-1][1] == Parameter.VAR_KEYWORD
    try:
        root.after(0, lambda text: received.append(text), text="x")
        sys.modules["tic_tac_toe_runner.clock"].clock.advance_time(1, with_timers=True)
    except TypeError:
        pass
    assert received == (["x"] if takes_keywords else [])
    root.destroy()


if __name__ == "__main__":
    with open("signatures.json", "w") as file:
        json.dump(
            {name: list_parameters(it) for name, it in list_functions() if callable(it)}, file
        )
