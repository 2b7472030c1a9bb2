"""The command-line arguments from src/runner/python/mod.rs."""

import os
import sys

# Symbolic links are resolved: on macOS the temporary directory is behind one.
TEMPORARY_ROOT, RUN_DIRECTORY = (os.path.realpath(directory) for directory in sys.argv[1:3])
SOLUTION_PATH = os.path.abspath(sys.argv[3])
FIRST_SEED = int(sys.argv[4])
# If set, the program can read only this directory and Python's own files.
VISIBLE_DIRECTORY = sys.argv[5] and os.path.abspath(sys.argv[5])
IS_CONSOLE = "console" in sys.argv[6:]
RECORDS_CALLS = "calls" in sys.argv[6:]
RECORDS_LINES = "lines" in sys.argv[6:]
