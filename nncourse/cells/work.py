"""A learner's work in one notebook: their answers, and the code to run to get at them."""

from collections.abc import Iterator
from dataclasses import dataclass

from nncourse.cells.answers import Code, candidates, choose, learners_code
from nncourse.cells.matching import Match, match_cells
from nncourse.cells.notebook import Cell, Notebook, Role
from nncourse.cells.steps import Step, plan_steps
from nncourse.cells.written import find_written, written_text

STRIPPED = "The cells' metadata was stripped; answers were found by cell id or by name."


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
    stripped = not any(match.cell.name for match in matches)
    notes = [STRIPPED] if stripped else []
    for place in lesson.having(Role.ANSWER):
        if rivals := candidates(place, code, matches):
            chosen[place] = choose(place, rivals, matches)
            notes += _answer_notes(place, chosen[place].match, len(rivals), stripped)
    written = find_written(matches, lesson)
    return Work(
        steps=plan_steps(lesson, matches, code, chosen),
        answers={place.name: piece.source for place, piece in chosen.items()},
        written={name: "\n\n".join(map(written_text, cells)) for name, cells in written.items()},
        notes=notes + list(_notebook_notes(matches, code, written, lesson)),
        places={place.name: [piece.match] for place, piece in chosen.items()} | written,
        matches=matches,
    )


def _answer_notes(place: Cell, match: Match, rivals: int, stripped: bool) -> Iterator[str]:
    if rivals > 1:
        yield f"{place.name} is answered in {rivals} cells; {match.label} counts."
    elif match.origin is not place and not stripped:
        yield f"{place.name} was found by its name, in {match.label}."
    if match.cell.kind != "code":
        yield f"{place.name} was not in a code cell; it was read as code."


def _notebook_notes(
    matches: list[Match], code: list[Code], written: dict[str, list[Match]], lesson: Notebook
) -> Iterator[str]:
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
