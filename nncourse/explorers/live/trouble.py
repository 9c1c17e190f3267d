"""A calm sentence in place of a traceback, when a learner's function fails in an explorer."""

import linecache
import sys
import traceback
from types import FrameType

LIBRARIES = {"nncourse", "numpy", "matplotlib", "contourpy", "PIL", *sys.stdlib_module_names}
LONGEST_REASON = 300


def explain(error: Exception) -> str:
    reason = f"{type(error).__name__}: {error}".removesuffix(": ")[:LONGEST_REASON]
    theirs = [step for step in traceback.walk_tb(error.__traceback__) if _is_learners(step[0])]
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
