"""One learner's notebook in a worker. When a worker is lost, another replays the cells."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from nncourse.checking.calling import Crash, Outcome, StandIns
from nncourse.checking.exercise import Lesson
from nncourse.remote.cells import STOPPED, CellError, CellResult, Runnable
from nncourse.remote.channel import Disconnected
from nncourse.remote.inert import TEST_CELL
from nncourse.remote.launching import Forker, Spawner
from nncourse.remote.limits import Limits, Stopped
from nncourse.remote.link import Link, explain_exit
from nncourse.remote.magics import as_python

T = TypeVar("T")
Trial = tuple[str, frozenset[str]]  # an answer, and the names that have stand-ins

BUDGET_MARGIN = 1.5  # a call somewhat over its `cpu_budget` finishes, and is told by how much
BUDGETED_CALLS = 4  # an answer with a `cpu_budget` has time for so many full calls
RESTART_SECONDS = 0.05  # the least that losing a worker costs, so that it cannot go on for ever


@dataclass
class _Step:
    """A cell, and what has been learnt about how to run it."""

    name: str
    source: str
    answer: str | None = None
    kept: Mapping[str, list[str]] = field(default_factory=dict)
    result: CellResult = field(default_factory=CellResult)
    before_line: int | None = None  # once it has been stopped, only this much is replayed
    translated: bool = False


class Session:
    """Made by `Server.run`. Nothing that the learner's code does makes a method raise."""

    def __init__(
        self,
        launcher: Forker | Spawner,
        limits: Limits,
        cells: Sequence[Runnable],
        lesson: Lesson | None,
    ) -> None:
        self._launcher, self._limits = launcher, limits
        self._given = dict(lesson.given) if lesson else {}
        self._exercises = {each.name: each for each in lesson.exercises} if lesson else {}
        self._cells = [
            _Step(f"<cell {number}>", cell.source, cell.answer, cell.kept)
            for number, cell in enumerate(cells)
        ]
        self._tests: list[_Step] = []
        self._link: Link | None = None
        self._closed = False
        self._spent = self._spent_on_own_cells = 0.0
        self._spent_on: dict[Trial, float] = defaultdict(float)
        self._stopped: dict[Trial, Outcome] = {}
        budgets = sum(map(self._budget, self._exercises))
        self._allowed = limits.submission_seconds + 2 * BUDGETED_CALLS * budgets

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def results(self) -> list[CellResult]:
        """What came of each cell."""
        return [step.result for step in self._cells]

    def answer(self, name: str) -> "RemoteAnswer":
        return RemoteAnswer(self, name)

    def test(self, source: str) -> CellResult:
        """Run an instructor's cell after all the others."""
        step = _Step(f"{TEST_CELL} {len(self._tests)}>", source)
        self.start()
        self._run(step, self._limits.answer_seconds)
        self._tests.append(step)
        return step.result

    def start(self) -> None:
        """Have a worker that has run all the cells, unless the submission's time is used up."""
        if self._closed:
            raise RuntimeError("This session is closed.")
        while self._link is None and self._spent < self._allowed:
            connection, scratch = self._launcher.start()
            try:
                self._link = Link(connection, scratch, self._limits)
            except BaseException:
                self._launcher.stop()
                connection.close()
                raise
            with contextlib.suppress(Disconnected):  # then the first cell finds that out
                self._link.send("given", self._given)
            self._run_all()
        if self._link is None:
            for step in self._cells:
                if step.result == CellResult():
                    step.result = _stopped_cell(self._out_of_time())

    def close(self) -> None:
        self._closed = True
        self._end_worker()

    def outcome(self, name: str, arguments: list[Any] | None, stand_ins: StandIns) -> Outcome:
        """Call an answer, or read it if `arguments` is None."""
        trial = (name, frozenset(stand_ins))
        if trial in self._stopped:
            return self._stopped[trial]
        self.start()
        budget, usual = self._budget(name), self._limits.answer_seconds
        left = usual + BUDGETED_CALLS * budget - self._spent_on[trial]
        limit = usual + BUDGET_MARGIN * budget
        lent = {**self._tripwires(name), **stand_ins}
        before = self._spent
        try:
            (outcome, defined), cpu_seconds = self._ask(
                lambda link: link.try_answer(name, arguments, lent), min(left, limit), limit
            )
        except Stopped as stop:
            self._stopped[trial] = Outcome(crash=Crash(STOPPED, str(stop)))
            return self._stopped[trial]
        self._spent_on[trial] += self._spent - before
        cell_crash = None if defined else self._cell_crash(name)
        return replace(outcome, crash=cell_crash or outcome.crash, cpu_seconds=cpu_seconds)

    def _run_all(self) -> None:
        for step in [*self._cells, *self._tests]:
            own = step.answer is None and not step.name.startswith(TEST_CELL)
            hurried = own and self._spent_on_own_cells > self._limits.own_cells_seconds
            before = self._spent
            if step.before_line is None or step.before_line > 1:
                self._run(step, self._limits.answer_seconds / (5 if hurried else 1))
            if own:
                self._spent_on_own_cells += self._spent - before
            if self._link is None:
                return
            if step.kept:
                with contextlib.suppress(Stopped, ValueError):  # the next request finds that out
                    self._link.send("keep", dict(step.kept))

    def _run(self, step: _Step, seconds: float) -> None:
        link = self._link
        try:
            result, _ = self._ask(
                lambda link: link.run_cell(step.name, step.source, step.before_line), seconds
            )
        except Stopped as stop:
            # As after an interrupt in Jupyter, what the cell had defined by then is kept.
            step.before_line = link.line_reached if link and step.before_line is None else 1
            step.result = _stopped_cell(str(stop), step.before_line)
            return
        if step.before_line is None:
            step.result = result
        if result.error and not step.translated and _does_not_parse(result.error):
            started = time.thread_time()
            source, step.source, step.translated = step.source, as_python(step.source), True
            self._spent += time.thread_time() - started
            if step.source.strip() != source.strip():
                self._run(step, seconds)

    def _ask(
        self, request: Callable[[Link], T], seconds: float, stated: float | None = None
    ) -> tuple[T, float]:
        """The worker's reply and CPU time. If it is stopped instead, it has been ended."""
        link, left = self._link, self._allowed - self._spent
        if link is None or left <= 0:
            self._end_worker()
            raise Stopped(self._out_of_time())
        overrun = f"it was still running after {stated or seconds:g} s; is there an endless loop?"
        link.watchdog.start(min(seconds, left), overrun if seconds < left else self._out_of_time())
        try:
            reply = request(link)
            link.watchdog.look_at_files()  # now, or the next cell would get the blame
        except Stopped as stop:
            self._spent += max(link.watchdog.spent(), RESTART_SECONDS)
            code = self._end_worker()
            if isinstance(stop, Disconnected):
                raise explain_exit(code, self._limits) from None
            raise
        self._spent += link.watchdog.spent()
        return reply, link.watchdog.cpu_seconds()

    def _end_worker(self) -> int | None:
        if self._link is None:
            return None
        link, self._link = self._link, None
        with link.connection:
            return self._launcher.stop()

    def _tripwires(self, name: str) -> StandIns:
        """Stand-ins that fail at once, for earlier answers that have already had to be stopped.

        Their time is then not lost again, and the judge goes on to try right versions of them.
        """

        def tripwire(*arguments: Any, **keywords: Any) -> None:
            raise RuntimeError("it calls an earlier answer that had to be stopped")

        uses = self._exercises[name].uses if name in self._exercises else ()
        return {used: tripwire for used in uses if (used, frozenset()) in self._stopped}

    def _cell_crash(self, name: str) -> Crash | None:
        """Why the cell that should have defined an answer did not."""
        for step in reversed(self._cells):
            if step.answer == name and (error := step.result.error):
                lines = dict(enumerate(step.source.split("\n"), start=1))
                line = lines.get(error.line or 0, "").strip()[:200]
                return Crash(error.name, error.message, name if line else "", line)
        return None

    def _budget(self, name: str) -> float:
        return (self._exercises[name].cpu_budget or 0.0) if name in self._exercises else 0.0

    def _out_of_time(self) -> str:
        return f"the notebook as a whole had used up its {self._allowed:g} s"


@dataclass(frozen=True)
class RemoteAnswer:
    """An `Answer` that lives in a worker."""

    session: Session
    name: str

    def read(self) -> Outcome:
        return self.session.outcome(self.name, None, {})

    def call(self, arguments: Sequence[Any], stand_ins: StandIns) -> Outcome:
        return self.session.outcome(self.name, list(arguments), stand_ins)

    def sibling(self, name: str) -> "RemoteAnswer":
        return RemoteAnswer(self.session, name)


def _stopped_cell(reason: str, line: int | None = None) -> CellResult:
    return CellResult(error=CellError(STOPPED, reason, line))


def _does_not_parse(error: CellError) -> bool:
    return error.name in ("SyntaxError", "IndentationError", "TabError")
