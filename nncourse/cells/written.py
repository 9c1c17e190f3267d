"""Find a learner's written answers."""

from nncourse.cells.matching import Match
from nncourse.cells.notebook import Cell, Notebook, Role
from nncourse.cells.stubs import WRITTEN_STUB


def find_written(matches: list[Match], lesson: Notebook) -> dict[str, list[Match]]:
    """For each question that was answered, the cells that hold the answer."""
    found = {}
    for question, place in zip((None, *lesson.cells), lesson.cells, strict=False):
        if place.role is not Role.EXPLAIN:
            continue
        copies = [match for match in matches if match.origin is place and written_text(match)]
        if cells := copies[-1:] or _own_text_below(question, place, matches):
            found[place.name] = cells
    return found


def written_text(match: Match) -> str:
    text = "" if match.untouched else match.cell.source.replace(WRITTEN_STUB, "").strip()
    if match.origin and match.role is Role.TEXT:  # typed into the question's own cell
        question = match.origin.source.strip()
        text = text.removeprefix(question).strip() if text.startswith(question) else ""
    return text if text.strip("*_#. \n") else ""


def _own_text_below(question: Cell | None, place: Cell, matches: list[Match]) -> list[Match]:
    """The learner's own text between a question and the lesson's next cell."""
    found, below = [], False
    for match in matches:
        if match.origin:
            below = match.origin in (question, place)
        if (
            below
            and match.origin is not place
            and match.cell.kind != "code"
            and written_text(match)
        ):
            found.append(match)
    return found
