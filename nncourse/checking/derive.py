"""A formula, typed as text, that has to equal the true one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from nncourse.checking.calling import Outcome
from nncourse.checking.code import Mistake
from nncourse.checking.comparing import close, wrong_shape
from nncourse.checking.exercise import Attempt, Exercise
from nncourse.checking.formulas import Formula
from nncourse.checking.patterns import related
from nncourse.checking.trials import Case, Trial
from nncourse.checking.typesetting import typeset
from nncourse.checking.verdict import Fault, Verdict
from nncourse.checking.wording import block, type_of

# Two different formulas of the size that a person types do not agree at this many random points.
POINTS = 16


def signed(rng: np.random.Generator, *shape: int) -> Any:
    """Numbers of either sign, 0.3 to 2.5 in size, with one decimal: easy to work with by hand."""
    return (rng.choice([-1, 1], shape) * rng.uniform(0.3, 2.5, shape)).round(1)


@dataclass(frozen=True, kw_only=True, eq=False)
class Derive(Exercise):
    kind = "derive"

    truth: str
    symbols: tuple[str, ...] = ()  # none when the answer is a number worked out by hand
    # A value for each symbol, where `signed` numbers will not do: probabilities, matrices, counts.
    sample: Callable[[np.random.Generator], dict[str, Any]] | None = None
    mistakes: tuple[Mistake, ...] = ()
    tolerance: float = 1e-8

    def points(self) -> list[dict[str, Any]]:
        """The same for everyone: a formula that is right at all of them is right."""
        rng = np.random.default_rng(0)
        sample = self.sample or (lambda rng: {name: signed(rng) for name in self.symbols})
        return [sample(rng) for _ in range(POINTS if self.symbols else 1)]

    @cached_property
    def _cases(self) -> list[Case]:
        truth = Formula(self.truth, self.symbols)
        points = ({name: point[name] for name in self.symbols} for point in self.points())
        return [Case(at, truth.evaluate(at), ("your formula",), self.tolerance) for at in points]

    def examine(self, attempt: Attempt, seed: int) -> Verdict:
        formula = Formula(_text(attempt.read()), self.symbols)
        try:
            verdict = self._compare(formula)
        except Fault as fault:
            verdict = fault.verdict
        return replace(verdict, typeset=typeset(formula.tree))

    def _compare(self, formula: Formula) -> Verdict:
        def call(arguments: Sequence[Any]) -> Outcome:
            return Outcome(formula.evaluate(dict(zip(self.symbols, arguments, strict=True))))

        trials = [case.run(call) for case in self._cases]
        # A right formula may be 0/0 at a point where two of these short numbers happen to cancel.
        defined = [trial for trial in trials if trial.finite]
        trials = defined if len(defined) >= 0.8 * len(trials) else trials
        failed = [trial for trial in trials if not trial.passed]
        if not failed:
            subject = "Your formula equals the true one" if self.symbols else "That is the number"
            return Verdict("correct", message=f"{subject}.")
        known = (mistake for mistake in self.mistakes if self._explains(mistake, trials))
        cause = next(known, None) or related(trials)
        lines = [cause.message] if cause else []
        if self.symbols:
            lines.append(_counter_example(failed[0]))
        message = "\n".join(lines) or "That is not the number. Go through the arithmetic again."
        return Verdict("wrong", cause.kind if cause else None, message)

    def _explains(self, mistake: Mistake, trials: list[Trial]) -> bool:
        variant = Formula(mistake.variant, self.symbols)
        return all(
            close(trial.got["your formula"], variant.evaluate(trial.case.arguments), self.tolerance)
            for trial in trials
        )


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int | float | np.ndarray) and not np.ndim(value):
        return str(value)
    raise Fault(
        None, f'Write the formula in quotation marks, as in `"2 * x"`. This is {type_of(value)}.'
    )


def _counter_example(trial: Trial) -> str:
    got, want = trial.got["your formula"], trial.case.want["your formula"]
    lead = (
        wrong_shape("your formula", got.shape, want.shape) + " " if got.shape != want.shape else ""
    )
    values = trial.case.arguments | {"your formula": got, "true value": want}
    return f"{lead}Here is a point at which it differs from the true one.\n{block(values)}"
