"""Runs a student's file as Python would, and implements src/runner/protocol.rs for it."""

import sys

# These were loaded before any script ran, so no student's file shadows them.
LOADED_AT_START = set(sys.modules)
