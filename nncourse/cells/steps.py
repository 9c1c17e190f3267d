"""The code to run, in order, so that each exercise's name is bound to the answer that counts."""

import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass

from nncourse.cells.answers import Code
from nncourse.cells.code import defined_names, needed_by, statements, without
from nncourse.cells.matching import Match
from nncourse.cells.notebook import Cell, Notebook, Role
from nncourse.cells.stubs import answer_names, stub

CALL = re.compile(r"(?<![\w.])(\w+)\(")
TAKE_BACK = "globals().update({n: f for n, f in _given.items() if not callable(globals().get(n))})"


@dataclass(frozen=True)
class Step:
    """One cell's worth of code to run."""

    source: str
    role: Role  # the lesson's are SETUP and FIGURE, and the learner's ANSWER and OWN
    names: tuple[str, ...] = ()  # the exercises that it answers
    label: str = "the set-up"


def plan_steps(
    lesson: Notebook, matches: list[Match], code: list[Code], chosen: dict[Cell, Code]
) -> list[Step]:
    """The set-up, a stub for each blank answer, and the learner's code."""
    setup = [Step(cell.source, Role.SETUP) for cell in lesson.having(Role.SETUP)]
    blank = [place for place in lesson.having(Role.ANSWER) if place not in chosen]
    stubs = [Step(stub(place), Role.ANSWER, (place.name,), place.name) for place in blank]
    given = set(vars(builtins)).union(*(defined_names(step.source) for step in setup))
    steps = _without_idle_figures(list(_as_in_notebook(matches, code, chosen)))
    return setup + stubs + _keeping_functions(_in_working_order(steps, given), given)


def _as_in_notebook(
    matches: list[Match], code: list[Code], chosen: dict[Cell, Code]
) -> Iterator[Step]:
    pieces = {piece.match: piece for piece in code}
    settled: set[str] = set()
    for match in matches:
        if match.origin and match.role is Role.FIGURE:
            yield Step(match.origin.source, Role.FIGURE, (), match.label)
        if not (piece := pieces.get(match)):
            continue
        places = [place for place in chosen if chosen[place] is piece]
        too_late = [part for part in statements(piece.source) or () if part.binds & settled]
        source = without(piece.source, too_late)
        if places:
            yield Step(source, Role.ANSWER, tuple(place.name for place in places), match.label)
            settled.update(*map(answer_names, places))
        elif source:
            yield Step(source, Role.OWN, (), match.label)


def _without_idle_figures(steps: list[Step]) -> list[Step]:
    """A figure's cell runs only if an answer is worked out from something that it defines."""
    answers = {position for position, step in enumerate(steps) if step.names}
    needed = needed_by(answers, [step.source for step in steps])
    return [
        s for position, s in enumerate(steps) if s.role is not Role.FIGURE or position in needed
    ]


def _in_working_order(steps: list[Step], given: set[str]) -> list[Step]:
    """The learner's order, except that a cell moved above what it needs waits for it."""
    ordered: list[Step] = []
    first_to_define = {name: s for s in reversed(steps) for name in defined_names(s.source)}
    seen: set[Step] = set()

    def add(step: Step, depth: int = 0) -> None:
        if step in seen:
            return
        seen.add(step)
        needed = {name for part in statements(step.source) or () for name in part.reads}
        if depth < 20:  # no honest chain is longer
            for name in sorted((needed - given) & first_to_define.keys()):
                add(first_to_define[name], depth + 1)
        ordered.append(step)

    for step in steps:
        add(step)
    return ordered


def _keeping_functions(steps: list[Step], given: set[str]) -> list[Step]:
    """Answers are judged after the last cell. A `sum = 0` there must not break their `sum(...)`."""
    rebound = given & {name for step in steps for name in defined_names(step.source)}
    called = sorted({n for step in steps if rebound for n in CALL.findall(step.source)} & rebound)
    if not called:
        return steps
    keep = f"_given = dict({', '.join(f'{name}={name}' for name in called)})"
    return [Step(keep, Role.SETUP), *steps, Step(TAKE_BACK, Role.SETUP)]
