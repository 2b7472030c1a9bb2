"""Reports an exception, with the innermost line of the student's code in its traceback."""

import errno
import os

from . import files, limits, protocol


def send_exception(error: BaseException) -> None:
    if isinstance(error, MemoryError):
        limits.report_limit(limits.MEMORY_LIMIT_MESSAGE)
    if isinstance(error, OSError):
        files.check_disk_space(error)
        if error.errno == errno.EFBIG:
            limits.report_limit(limits.DISK_LIMIT_MESSAGE)
    file, line = files.SOLUTION_COPY, None
    traceback = error.__traceback__
    while traceback is not None:
        if files.is_student_file(traceback.tb_frame.f_code.co_filename):
            file, line = traceback.tb_frame.f_code.co_filename, traceback.tb_lineno
        traceback = traceback.tb_next
    message = str(error)
    if isinstance(error, SyntaxError) and files.is_student_file(error.filename or ""):
        file, line, message = str(error.filename), error.lineno, error.msg
    protocol.send_event(
        "Exception",
        {
            "kind": type(error).__name__,
            "message": message[:500],
            "file": os.path.basename(file),
            "line": line,
        },
    )
