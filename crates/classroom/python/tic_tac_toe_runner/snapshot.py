"""Undoes what one run of the program did to the interpreter, so that another run can follow."""

import builtins
import gc
import sys
import threading

from . import files, protocol


class InterpreterSnapshot:
    def __init__(self) -> None:
        self.builtins = dict(vars(builtins))
        self.search_path = list(sys.path)
        self.recursion_limit = sys.getrecursionlimit()
        self.threads = set(threading.enumerate())
        self.module_names = set(sys.modules)
        gc.freeze()

    def restore_interpreter(self) -> None:
        """If that is impossible, the grader replaces this process."""
        if set(threading.enumerate()) != self.threads:
            protocol.send_final_event("LimitExceeded", "a thread is still running")
        vars(builtins).update(self.builtins)
        sys.path[:] = self.search_path
        sys.setrecursionlimit(self.recursion_limit)
        vars(sys.modules["__main__"]).clear()
        for name in sys.modules.keys() - self.module_names:
            if files.is_student_module(sys.modules[name]):
                del sys.modules[name]
            else:
                self.module_names.add(name)
        # This closes the program's files. Tk aborts if another thread collects its objects.
        gc.collect()
        files.reset_mirror()
