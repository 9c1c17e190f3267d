"""Answers with no single right result, judged by the properties that the task asks for."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from nncourse.checking.comparing import mutation, returned
from nncourse.checking.exercise import Attempt, Exercise
from nncourse.checking.verdict import Verdict

# Calls the learner's function and gives its result as a plain value.
Run = Callable[..., Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class Property(Exercise):
    """A function such as a random initializer. `test` raises a `Fault`, or says what it found."""

    kind = "code"
    draws_inputs = True

    truth: Callable[..., Any]
    test: Callable[[Run, np.random.Generator], str]

    def examine(self, attempt: Attempt, seed: int) -> Verdict:
        def run(*arguments: Any) -> Any:
            outcome = attempt.call(arguments)
            value = returned(outcome)
            if fault := mutation(inspect.signature(self.truth).bind(*arguments).arguments, outcome):
                raise fault
            return value

        return Verdict("correct", message=self.test(run, np.random.default_rng(seed)))


@dataclass(frozen=True, kw_only=True, eq=False)
class Value(Exercise):
    """A value such as weights set by hand. `test` raises a `Fault`, or says what it found."""

    kind = "code"

    test: Callable[[Any], str]

    def examine(self, attempt: Attempt, seed: int) -> Verdict:
        return Verdict("correct", message=self.test(attempt.read()))
