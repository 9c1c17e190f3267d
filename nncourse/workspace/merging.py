"""A corrected lesson, with everything that the learner wrote in their older copy."""

import uuid
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from nncourse.cells import Cell, Notebook, Role, Work, find_work
from nncourse.cells.code import checked_names, defined_names
from nncourse.cells.matching import Match

Json = dict[str, Any]

REMOVED = "*The exercise `{name}` is no longer in the lesson. Your answer is kept below.*"
RESTUBBED = (
    "*The starting code of `{name}` was corrected after you began. Your answer is kept below; "
    "compare it with the new start:*\n\n```python\n{stub}\n```"
)


@dataclass(frozen=True)
class Merged:
    json: Json
    answers: int
    own_cells: int


def merge(copy: Notebook, lesson: Notebook) -> Merged:
    """Every cell that the learner changed is either put in its place, or kept beside it."""
    work = find_work(copy, lesson)
    course_text = {cell.digest for cell in lesson.cells}
    edited = [
        match
        for match in work.matches
        if match.cell.source.strip() and not (match.untouched or match.cell.digest in course_text)
    ]
    filled = _fill_places(work, edited, copy, lesson)
    placed = {match for matches in filled.values() for match in matches}
    own = set(edited) - placed

    above: dict[Cell, list[Json]] = defaultdict(list)
    below: dict[Cell | None, list[Json]] = defaultdict(list)
    anchor = None
    for match in work.matches:
        anchor = next((place for place in filled if match in filled[place]), match.origin or anchor)
        if match in own and (place := _superseded_in(match, anchor, filled, lesson)):
            above[place] += _as_own(match)
        elif match in own:
            below[anchor] += _as_own(match)

    cells = list(below[None])
    for place in lesson.cells:
        cells += above[place] + _in_place(place, filled.get(place), copy) + below[place]
    return Merged(lesson.json | {"cells": cells}, len(work.places), len(own))


def _fill_places(
    work: Work, edited: list[Match], copy: Notebook, lesson: Notebook
) -> dict[Cell, list[Match]]:
    """For each cell of the lesson, the learner's cells whose text goes into it."""
    filled: dict[Cell, list[Match]] = {}
    taken: set[Match] = set()
    places = lesson.having(Role.ANSWER, Role.EXPLAIN)
    found = [(place, work.places[place.name]) for place in places if place.name in work.places]
    # Cells that are in their place come first, in case one of them answers two exercises.
    for place, matches in sorted(found, key=lambda pair: pair[1][0].origin is not pair[0]):
        if matches[0] not in taken and matches[0].origin in (None, *places):
            filled[place] = matches
            taken.update(matches)
    for match in edited:
        origin = match.origin
        if origin is None or origin in filled or match in taken or match.cell.id != origin.id:
            continue
        uncorrected = copy.as_released.get(origin.id) == origin.digest
        if origin in places or (uncorrected and not origin.name):
            filled[origin] = [match]
    return filled


def _superseded_in(
    match: Match, anchor: Cell | None, filled: dict[Cell, list[Match]], lesson: Notebook
) -> Cell | None:
    """The place of the answer that this attempt lost to, if it must go above it to stay so."""
    names = defined_names(match.cell.source) if match.cell.kind == "code" else set()
    passed = lesson.cells[: lesson.cells.index(anchor) + 1] if anchor else ()
    checked = {name for cell in passed for name in checked_names(cell.source)}
    for place, (answer, *_) in filled.items():
        is_experiment = match.number > answer.number and place.name in checked
        if place.name in names and not is_experiment:
            return place
    return None


def _in_place(place: Cell, matches: list[Match] | None, copy: Notebook) -> list[Json]:
    if not matches:
        return [place.json]
    cell = place.json | {"source": "\n\n".join(match.cell.source for match in matches)}
    for match in matches:
        cell = _with_belongings(cell, match.cell)
    if place.role is Role.ANSWER and copy.as_released.get(place.id, place.digest) != place.digest:
        return [_new_cell("markdown", RESTUBBED.format(name=place.name, stub=place.source)), cell]
    return [cell]


def _as_own(match: Match) -> list[Json]:
    old = match.cell
    kind = old.kind if old.kind in ("code", "raw") else "markdown"
    cell = _with_belongings(_new_cell(kind, old.source), old)
    if match.role in (Role.CHECK, Role.TEST, Role.FIGURE):
        cell["metadata"]["tags"] = ["raises-exception"]
    if match.origin is None and old.role in (Role.ANSWER, Role.EXPLAIN):
        return [_new_cell("markdown", REMOVED.format(name=old.name)), cell]
    return [cell]


def _with_belongings(cell: Json, old: Cell) -> Json:
    """A cell's results and pasted pictures are part of the work."""
    outputs, pictures = old.json.get("outputs"), old.json.get("attachments")
    if cell["cell_type"] == "code":
        return cell | {"outputs": outputs} if isinstance(outputs, list) else cell
    if isinstance(pictures, dict):
        return cell | {"attachments": cell.get("attachments", {}) | pictures}
    return cell


def _new_cell(kind: str, source: str) -> Json:
    cell: Json = {"cell_type": kind, "id": uuid.uuid4().hex[:12], "metadata": {}, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell
