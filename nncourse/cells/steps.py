"""The code to run, in order, so that each exercise's name is bound to the answer that counts."""

import builtins
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from nncourse.cells.answers import Code
from nncourse.cells.code import checked_names, defined_names, needed_by, statements, without
from nncourse.cells.matching import Match
from nncourse.cells.notebook import Cell, Notebook, Role
from nncourse.cells.stubs import answer_names, stub


@dataclass(frozen=True)
class Step:
    """One cell's worth of code to run."""

    source: str
    role: Role  # the lesson's are SETUP and FIGURE, and the learner's ANSWER and OWN
    names: tuple[str, ...] = ()  # the exercises that it answers
    label: str = "the set-up"
    number: int = 0  # the cell's place in the learner's notebook
    # By exercise: names that later cells rebind, and that it is to see as they are after this one.
    kept: dict[str, list[str]] = field(default_factory=dict, hash=False)

    @property
    def answer(self) -> str | None:
        return self.names[0] if self.names else None


def plan_steps(
    lesson: Notebook, matches: list[Match], code: list[Code], chosen: dict[Cell, Code]
) -> list[Step]:
    """The set-up, a stub for each blank answer, and the learner's code."""
    setup = [Step(cell.source, Role.SETUP) for cell in lesson.having(Role.SETUP)]
    blank = [place for place in lesson.having(Role.ANSWER) if place not in chosen]
    stubs = [Step(stub(place), Role.ANSWER, (place.name,), place.name) for place in blank]
    given = set(vars(builtins)).union(*(defined_names(step.source) for step in setup))
    steps = _without_idle_figures(list(_as_in_notebook(matches, code, chosen)))
    return setup + stubs + _as_checked(_in_working_order(steps, given), matches, lesson)


def _as_in_notebook(
    matches: list[Match], code: list[Code], chosen: dict[Cell, Code]
) -> Iterator[Step]:
    pieces = {piece.match: piece for piece in code}
    settled: set[str] = set()
    for match in matches:
        if match.origin and match.role is Role.FIGURE:
            yield Step(match.origin.source, Role.FIGURE, (), match.label, match.number)
        if not (piece := pieces.get(match)):
            continue
        places = [place for place in chosen if chosen[place] is piece]
        too_late = [part for part in statements(piece.source) or () if part.binds & settled]
        source = without(piece.source, too_late)
        if places:
            names = tuple(place.name for place in places)
            yield Step(source, Role.ANSWER, names, match.label, match.number)
            settled.update(*map(answer_names, places))
        elif source:
            yield Step(source, Role.OWN, (), match.label, match.number)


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


def _as_checked(steps: list[Step], matches: list[Match], lesson: Notebook) -> list[Step]:
    """Answers are called after the last cell, but must see the helpers that their last check saw.

    Learners use a helper's name again for the next exercise, or write `sum = 0` further down.
    """
    parts = [statements(step.source) or () for step in steps]
    read_by_functions = {name for each in parts for p in each for name in p.uses - p.reads}
    exercises = {name for place in lesson.having(Role.ANSWER) for name in answer_names(place)}
    rebinds = [{n for p in each for n in p.binds} & read_by_functions - exercises for each in parts]
    last_check = {name: m.number for m in matches for name in checked_names(m.cell.source)}
    kept: list[dict[str, list[str]]] = [{} for _ in steps]
    for name, number in ((name, step.number) for step in steps for name in step.names):
        if last_check.get(name, 0) >= number:
            last = max(at for at, step in enumerate(steps) if step.number <= last_check[name])
            if later := set[str]().union(*rebinds[last + 1 :]):
                kept[last][name] = sorted(later)
    return [replace(step, kept=names) for step, names in zip(steps, kept, strict=True)]
