"""Copies of the functions that a lesson gives to its answers, to run inside the worker.

Without a copy, each call of `sigmoid` in an answer is a round trip to the judge.
"""

import contextlib
from collections.abc import Callable
from functools import cache
from typing import Any

from nncourse.checking.calling import StandIns
from nncourse.grading.transcribe import CannotTranscribe, source_of


def local_copies(given: StandIns) -> str:
    """A cell for after the set-up. It replaces those of the functions that were imported there."""
    return "\n".join(_copy(name, function) for name, function in given.items())


@cache
def _copy(name: str, function: Callable[..., Any]) -> str:
    with contextlib.suppress(CannotTranscribe):
        # In a namespace of its own, as in the notebook, so that a crash in it is traced to the
        # student's line and nothing that they define affects it.
        module = f"import numpy as np\n{source_of(function, name)}"
        return (
            f"if {name!r} in globals():\n"
            f"    exec({module!r}, _given := {{}})\n"
            f"    {name} = _given[{name!r}]"
        )
    return ""
