"""Exercises that ask for the learner's thinking, where no answer is marked wrong by the machine."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from nncourse.checking.exercise import Attempt, Exercise
from nncourse.checking.formulas import Formula
from nncourse.checking.verdict import Fault, Verdict
from nncourse.checking.wording import listed


@dataclass(frozen=True, kw_only=True, eq=False)
class Predict(Exercise):
    """A number or a choice, given before an experiment. Any real attempt earns the point."""

    kind = "predict"

    truth: str | float
    explanation: str
    options: tuple[str, ...] = ()  # none when the answer is a number
    within: float = 0.0  # how near to the truth a number counts as a hit

    def examine(self, attempt: Attempt, seed: int) -> Verdict:
        value = attempt.read()
        if isinstance(self.truth, str):
            guess = self._choice(value)
            hit, yours, true = guess == self.truth, f'"{guess}"', f'"{self.truth}"'
        else:
            number = _number(value)
            hit = abs(number - self.truth) <= self.within + 1e-9
            yours, true = f"{number:g}", f"{self.truth:g}"
        lead = f"You predicted {yours}, and the answer is {'about ' * bool(self.within)}{true}."
        if hit and yours == true:
            lead = f"You predicted {yours}, and so it is."
        elif hit:
            lead += " That is a good estimate."
        return Verdict("correct", message=f"{lead}\n{self.explanation}")

    def _choice(self, value: Any) -> str:
        if isinstance(value, bool):
            value = "yes" if value else "no"
        for option in self.options:
            if _bare(str(value)) == _bare(option):
                return option
        quoted = (f'"{option}"' for option in self.options)
        raise Fault(None, f"Choose one of {listed(quoted, 'or')}, with the quotation marks.")


@dataclass(frozen=True, kw_only=True, eq=False)
class Explain(Exercise):
    """A few sentences. The rubric is in the notebook's source, and the instructor marks them."""

    kind = "explain"

    def examine(self, attempt: Attempt, seed: int) -> Verdict:
        text = attempt.read()
        if not isinstance(text, str):
            raise Fault(None, "This question asks for a few sentences of text.")
        if text.strip().casefold() == "your answer here":
            raise Fault(None, "Write a few sentences in the answer cell.", "not_attempted")
        return Verdict(
            "correct",
            message="An answer is written. A person has to judge it: your instructor, or you, "
            "by asking whether it meets the points that the hints raise.",
        )


def _bare(choice: str) -> str:
    """A choice without its case, quotation marks, spaces or leading "the"."""
    return "".join(choice.casefold().strip().strip("\"'“”‘’.").removeprefix("the ").split())


def _number(value: Any) -> float:
    fault = Fault(None, "The prediction should be one number, such as `3` or `0.25`.")
    try:
        if isinstance(value, str):
            value = Formula(value.strip().removesuffix("%"), ()).evaluate({})
        if isinstance(value, bool) or np.ndim(value) or not math.isfinite(value):
            raise fault
    except (Fault, TypeError, ValueError, OverflowError):
        raise fault from None
    return float(value)
