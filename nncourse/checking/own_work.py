"""Grading has none of the course's functions but the given ones, so `check` refuses them too."""

import sys
from collections.abc import Sequence
from types import FrameType
from typing import Any

from nncourse.checking.calling import LocalAnswer, Outcome, StandIns

WITHHELD = ("nncourse.nn", "nncourse.data")


class NotebookAnswer(LocalAnswer):
    """An answer in a learner's notebook. A call from there into the course's code is an error."""

    def __init__(self, answer: LocalAnswer, given: StandIns) -> None:
        super().__init__(answer.name, answer.namespace)
        self.target = answer.target
        self._given = given

    def sibling(self, name: str) -> "NotebookAnswer":
        return NotebookAnswer(super().sibling(name), self._given)

    def call(self, arguments: Sequence[Any], stand_ins: StandIns) -> Outcome:
        if sys.getprofile():  # the learner is profiling, and there is room for one hook only
            return super().call(arguments, stand_ins)
        allowed = {getattr(f, "__code__", None) for f in (*self._given.values(), *arguments)}

        def refuse(frame: FrameType, event: str, _: Any) -> None:
            """Python calls this on entering a function. Its error shows at the learner's line."""
            if event != "call" or frame.f_globals.get("__package__") not in WITHHELD:
                return
            by_learner = frame.f_back and frame.f_back.f_globals is self.namespace
            if by_learner and frame.f_code not in allowed:
                raise RuntimeError(
                    f"{frame.f_globals['__package__']} is not available in grading, so this would "
                    "not count. Write this part yourself, or paste it from an earlier lesson."
                )

        sys.setprofile(refuse)
        try:
            return super().call(arguments, stand_ins)
        finally:
            sys.setprofile(None)
