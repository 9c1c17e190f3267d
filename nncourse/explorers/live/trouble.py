"""A calm sentence in place of a traceback, when a learner's function fails in an explorer."""

import linecache
import sys
import traceback
from collections.abc import Callable
from types import FrameType

import numpy as np

from nncourse.errors import CourseError

LIBRARIES = {"nncourse", "numpy", "matplotlib", "contourpy", "PIL", *sys.stdlib_module_names}
LONGEST_REASON = 300


def attempt(action: Callable[[], None]) -> str:
    """Do `action`. Return nothing if it succeeds, and otherwise what went wrong."""
    try:
        with np.errstate(all="ignore"):  # divergence is something to look at, not a warning
            action()
    except (Exception, SystemExit) as error:
        return _explain(error)
    return ""


def _explain(error: BaseException) -> str:
    reason = f"{type(error).__name__}: {error}".removesuffix(": ")[:LONGEST_REASON]
    theirs = [step for step in traceback.walk_tb(error.__traceback__) if _is_learners(step[0])]
    if not theirs and isinstance(error, CourseError):
        return str(error)
    if not theirs:
        return (
            f"This cannot be drawn ({reason}).\n"
            "If it uses a function of yours, check what that function returns."
        )
    frame, number = theirs[-1]
    name = frame.f_code.co_name
    if isinstance(error, NotImplementedError):
        return f"{name} is not written yet. Finish it, run its cell, and run this cell again."
    line = linecache.getline(frame.f_code.co_filename, number).strip()
    return (
        f"Your function {name} stopped at line {number} with {reason}\n    {line}\n"
        "Mend it, run its cell, and run this cell again."
    )


def _is_learners(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__", "").partition(".")[0] not in LIBRARIES
