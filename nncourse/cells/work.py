"""A learner's work in one notebook: their answers, and the code to run to get at them."""

import builtins
from collections.abc import Iterator
from dataclasses import dataclass

from nncourse.cells.answers import Code, candidates, choose, learners_code
from nncourse.cells.code import defined_names, statements, without
from nncourse.cells.matching import Match, match_cells
from nncourse.cells.notebook import Cell, Notebook, Role
from nncourse.cells.stubs import answer_names, stub
from nncourse.cells.written import find_written, written_text


@dataclass(frozen=True)
class Step:
    """One cell's worth of code to run."""

    source: str
    role: Role  # SETUP, ANSWER or OWN
    names: tuple[str, ...]  # the exercises that it answers
    label: str


@dataclass(frozen=True)
class Work:
    steps: list[Step]  # once all have run, each exercise's name is bound to the answer that counts
    answers: dict[str, str]  # code, by exercise; blank ones are left out
    written: dict[str, str]
    notes: list[str]  # what was unusual; they never quote the learner
    places: dict[str, list[Match]]  # the cells that each answer came from
    matches: list[Match]

    @property
    def blank(self) -> bool:
        return not self.answers and not self.written


def find_work(notebook: Notebook, lesson: Notebook) -> Work:
    """The work in `notebook`, a learner's copy of `lesson`, which is a master or its release."""
    matches = match_cells(notebook, lesson)
    code = learners_code(matches, lesson)
    chosen: dict[Cell, Code] = {}
    notes: list[str] = []
    for place in lesson.having(Role.ANSWER):
        if rivals := candidates(place, code, matches):
            chosen[place] = choose(place, rivals, matches)
            notes += _answer_notes(place, chosen[place].match, len(rivals))
    written = find_written(matches, lesson)
    learners_steps = list(_learners_steps(code, chosen))
    return Work(
        steps=_lessons_steps(lesson, chosen) + _in_working_order(learners_steps, lesson),
        answers={place.name: piece.source for place, piece in chosen.items()},
        written={name: "\n\n".join(map(written_text, cells)) for name, cells in written.items()},
        notes=notes + list(_notebook_notes(matches, code, written, lesson)),
        places={place.name: [piece.match] for place, piece in chosen.items()} | written,
        matches=matches,
    )


def _lessons_steps(lesson: Notebook, chosen: dict[Cell, Code]) -> list[Step]:
    setup = [Step(cell.source, Role.SETUP, (), "the set-up") for cell in lesson.having(Role.SETUP)]
    blank = [place for place in lesson.having(Role.ANSWER) if place not in chosen]
    return setup + [Step(stub(place), Role.ANSWER, (place.name,), place.name) for place in blank]


def _learners_steps(code: list[Code], chosen: dict[Cell, Code]) -> Iterator[Step]:
    settled: set[str] = set()
    for piece in code:
        places = [place for place in chosen if chosen[place] is piece]
        too_late = [part for part in statements(piece.source) or () if part.binds & settled]
        if places:
            names = tuple(place.name for place in places)
            yield Step(without(piece.source, too_late), Role.ANSWER, names, piece.match.label)
            settled.update(*map(answer_names, places))
        elif source := without(piece.source, too_late):
            yield Step(source, Role.OWN, (), piece.match.label)


def _in_working_order(steps: list[Step], lesson: Notebook) -> list[Step]:
    """The learner's order, except that a cell moved above what it needs waits for it."""
    ordered: list[Step] = []
    first_to_define = {name: s for s in reversed(steps) for name in defined_names(s.source)}
    given = set(vars(builtins)).union(*(defined_names(c.source) for c in lesson.having(Role.SETUP)))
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


def _answer_notes(place: Cell, match: Match, rivals: int) -> Iterator[str]:
    if rivals > 1:
        yield f"{place.name} is answered in {rivals} cells; {match.label} counts."
    elif match.origin is not place:
        yield f"{place.name} was found by its name, in {match.label}."
    if match.cell.kind != "code":
        yield f"{place.name} was not in a code cell; it was read as code."


def _notebook_notes(
    matches: list[Match], code: list[Code], written: dict[str, list[Match]], lesson: Notebook
) -> Iterator[str]:
    if not any(match.cell.name for match in matches):
        yield "The cells' metadata was stripped; answers were found by cell id or by name."
    for place in lesson.having(Role.ANSWER, Role.EXPLAIN):
        copies = sum(match.origin is place for match in matches)
        attempts = sum(piece.match.origin is place for piece in code)
        if copies > 1 and attempts < 2:
            yield f"The cell for {place.name} was copied; the last copy that is not blank counts."
    for name, cells in written.items():
        if cells[0].role is not Role.EXPLAIN:
            yield f"The written answer {name} was found below its question, in {cells[0].label}."
    for piece in code:
        if piece.match.role in (Role.SETUP, Role.CHECK, Role.TEST, Role.FIGURE):
            yield f"Definitions added to {piece.match.label}, one of the lesson's, were kept."
